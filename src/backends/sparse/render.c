#include "backends/sparse/render.h"

#include "planner/render.h"

typedef struct {
    runtime_ops *ops;
    int planes;
    bool is_wide;
    runtime_image image;
} shot;

#define SHOT_ARGUMENTS(s)                                                                          \
    DEVICE_BUFFER((s)->ops->staging), RUNTIME_BY_VALUE((s)->image), DEVICE_U32((s)->planes),       \
        DEVICE_U32((s)->is_wide)

bool sparse_render_build(runtime_ops *ops, gridstep_error *err)
{
    if (ops->view_program) return true;
    base_text source = {0};
    planner_cells_view_source(ops->group_size, &source);
    return runtime_build(ops->device, &source, &ops->view_program, err);
}

static bool begin(shot *s, const core_sampling *sampling, const core_colours *colours,
                  gridstep_error *err)
{
    const uint64_t most_cells = base_saturating_mul(core_sampling_longest(sampling, CORE_X),
                                                    core_sampling_longest(sampling, CORE_Y));
    s->is_wide = most_cells > UINT32_MAX / UINT8_MAX;
    const uint64_t pixel_bytes = core_sampling_blocks(sampling) * sizeof(core_pixel);
    const uint64_t tally_bytes = pixel_bytes * (s->planes > 1 ? 4 : 1) * (s->is_wide ? 2 : 1);
    s->image.pixels = tally_bytes == pixel_bytes ? 0 : tally_bytes;
    return sparse_render_build(s->ops, err) &&
           runtime_load_sampling(s->ops, sampling, s->image.pixels + pixel_bytes, colours,
                                 sizeof *colours, &s->image, err) &&
           device_clear(s->ops->device, s->ops->staging, tally_bytes, err);
}

static bool develop(const shot *s, core_pixel *pixels, gridstep_error *err)
{
    return device_launch(s->ops->view_program, "develop",
                         runtime_render_range(s->ops, runtime_blocks_of(&s->image)),
                         DEVICE_ARGUMENTS(SHOT_ARGUMENTS(s)), false, err) &&
           runtime_read_pixels(s->ops, &s->image, pixels, err);
}

bool sparse_render_box(runtime_ops *ops, dense_plain cells, uint32_t member,
                       const core_sampling *sampling, const core_colours *colours,
                       core_pixel *pixels, gridstep_error *err)
{
    const dense_entry *entry = &cells.entries[member];
    const core_box shown = core_box_intersect(core_sampling_box(sampling), dense_entry_box(entry));
    if (core_box_is_empty(shown)) {
        for (size_t i = 0; i < core_sampling_blocks(sampling); i++) pixels[i] = colours->states[0];
        return true;
    }
    const uint64_t left = (uint64_t)(shown.origin[CORE_X] - entry->origin[CORE_X]);
    const uint32_t part[4] = {(uint32_t)(left / 64),
                              (uint32_t)(shown.origin[CORE_Y] - entry->origin[CORE_Y]),
                              (uint32_t)base_ceil_div(left % 64 + (uint64_t)shown.size[CORE_X], 64),
                              (uint32_t)base_ceil_div((uint64_t)shown.size[CORE_Y], 64)};
    shot s = {ops, cells.planes};
    if (!begin(&s, sampling, colours, err)) return false;
    const bool by_rows = ops->group_size == 1 && s.planes == 1 && !s.is_wide;
    const uint64_t items = by_rows ? s.image.count[CORE_Y] : (uint64_t)part[2] * part[3];
    return device_launch(ops->view_program, by_rows ? "expose_rows" : "expose_box",
                         runtime_render_range(ops, items),
                         DEVICE_ARGUMENTS(SHOT_ARGUMENTS(&s), DEVICE_BUFFER(cells.buffer),
                                          RUNTIME_BY_VALUE(*entry), RUNTIME_BY_VALUE(part)),
                         false, err) &&
           develop(&s, pixels, err);
}

bool sparse_render_tiles(sparse_pool *pool, uint32_t member, const core_sampling *sampling,
                         const core_colours *colours, core_pixel *pixels, gridstep_error *err)
{
    const int side = pool->stepper.current;
    shot s = {&pool->ops, core_planes_for(pool->config->rules[0]->states)};
    return begin(&s, sampling, colours, err) &&
           device_launch(
               s.ops->view_program, "expose_tiles", runtime_render_range(s.ops, pool->capacity),
               DEVICE_ARGUMENTS(SHOT_ARGUMENTS(&s), DEVICE_BUFFER(pool->stepper.buffers[side]),
                                DEVICE_BUFFER(pool->tiles), DEVICE_U32(pool->capacity),
                                DEVICE_U32(side), DEVICE_U32(member)),
               false, err) &&
           develop(&s, pixels, err);
}
