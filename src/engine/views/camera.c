#include "engine/views/camera.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "families/views.h"

enum { MOST_GPU_GROUPS = 1 << 14 };

device_range engine_camera_range(const engine_ops *ops, uint64_t items)
{
    if (!device_describe(ops->device)->is_gpu) return engine_ops_range(ops, items);
    const uint64_t groups = base_ceil_div(items, ops->group_size);
    return (device_range){BASE_CLAMP(groups, 1, MOST_GPU_GROUPS), ops->group_size};
}

static size_t blocks_of(const engine_exposure *e)
{
    return (size_t)e->count[MODEL_X] * e->count[MODEL_Y];
}

/* Puts the edges and then the colours behind the first `used` bytes, in one transfer. */
static bool load_lens(engine_ops *ops, const model_lens *lens, uint64_t used, const void *colours,
                      size_t colour_bytes, engine_exposure *e, gridstep_error *err)
{
    const uint64_t first = base_round_up(used, sizeof(int64_t));
    e->colours = first;
    for (int axis = 0; axis < MODEL_AXES; axis++) {
        e->count[axis] = (uint32_t)lens->count[axis];
        e->edges[axis] = e->colours;
        e->colours += sizeof(int64_t) * (e->count[axis] + 1);
    }
    const size_t bytes = e->colours - first + colour_bytes;
    char *tables = calloc(bytes, 1);
    if (!tables) return base_out_of_memory(err);
    for (int axis = 0; axis < MODEL_AXES; axis++)
        memcpy(tables + (e->edges[axis] - first), lens->edges[axis],
               sizeof(int64_t) * (e->count[axis] + 1));
    if (colours) memcpy(tables + (e->colours - first), colours, colour_bytes);
    const bool ok = engine_ops_reserve(ops, first + bytes, err) &&
                    device_write(ops->device, ops->staging, first, tables, bytes, err);
    free(tables);
    return ok;
}

static bool read_pixels(const engine_ops *ops, const engine_exposure *e, model_pixel *pixels,
                        gridstep_error *err)
{
    return device_read(ops->device, ops->staging, e->pixels, pixels, blocks_of(e) * sizeof *pixels,
                       err);
}

/* ---- Rules ---- */

typedef struct {
    engine_ops *ops;
    int planes;
    bool is_wide;
    engine_exposure exposure;
} shot;

#define SHOT_ARGUMENTS(s)                                                                          \
    DEVICE_BUFFER((s)->ops->staging), ENGINE_BY_VALUE((s)->exposure), DEVICE_U32((s)->planes),     \
        DEVICE_U32((s)->is_wide)

bool engine_camera_build(engine_ops *ops, gridstep_error *err)
{
    if (ops->view_program) return true;
    base_text source = {0};
    families_cells_view_source(ops->group_size, &source);
    return engine_build(ops->device, &source, &ops->view_program, err);
}

static bool begin(shot *s, const model_lens *lens, const model_inks *inks, gridstep_error *err)
{
    const uint64_t most_cells =
        base_saturating_mul(model_lens_longest(lens, MODEL_X), model_lens_longest(lens, MODEL_Y));
    s->is_wide = most_cells > UINT32_MAX / UINT8_MAX;
    const uint64_t pixel_bytes = model_lens_blocks(lens) * sizeof(model_pixel);
    const uint64_t tally_bytes = pixel_bytes * (s->planes > 1 ? 4 : 1) * (s->is_wide ? 2 : 1);
    s->exposure.pixels = tally_bytes == pixel_bytes ? 0 : tally_bytes;
    return engine_camera_build(s->ops, err) &&
           load_lens(s->ops, lens, s->exposure.pixels + pixel_bytes, inks, sizeof *inks,
                     &s->exposure, err) &&
           device_clear(s->ops->device, s->ops->staging, tally_bytes, err);
}

static bool develop(const shot *s, model_pixel *pixels, gridstep_error *err)
{
    return device_launch(s->ops->view_program, "develop",
                         engine_camera_range(s->ops, blocks_of(&s->exposure)),
                         DEVICE_ARGUMENTS(SHOT_ARGUMENTS(s)), false, err) &&
           read_pixels(s->ops, &s->exposure, pixels, err);
}

bool engine_shoot_box(engine_ops *ops, engine_plain cells, uint32_t member, const model_lens *lens,
                      const model_inks *inks, model_pixel *pixels, gridstep_error *err)
{
    const engine_entry *entry = &cells.entries[member];
    const model_box shown = model_box_intersect(model_lens_box(lens), engine_entry_box(entry));
    if (model_box_is_empty(shown)) {
        for (size_t i = 0; i < model_lens_blocks(lens); i++) pixels[i] = inks->states[0];
        return true;
    }
    const uint64_t left = (uint64_t)(shown.origin[MODEL_X] - entry->origin[MODEL_X]);
    const uint32_t part[4] = {
        (uint32_t)(left / 64), (uint32_t)(shown.origin[MODEL_Y] - entry->origin[MODEL_Y]),
        (uint32_t)base_ceil_div(left % 64 + (uint64_t)shown.size[MODEL_X], 64),
        (uint32_t)base_ceil_div((uint64_t)shown.size[MODEL_Y], 64)};
    shot s = {ops, cells.planes};
    if (!begin(&s, lens, inks, err)) return false;
    const bool by_rows = ops->group_size == 1 && s.planes == 1 && !s.is_wide;
    const uint64_t items = by_rows ? s.exposure.count[MODEL_Y] : (uint64_t)part[2] * part[3];
    return device_launch(ops->view_program, by_rows ? "expose_rows" : "expose_box",
                         engine_camera_range(ops, items),
                         DEVICE_ARGUMENTS(SHOT_ARGUMENTS(&s), DEVICE_BUFFER(cells.buffer),
                                          ENGINE_BY_VALUE(*entry), ENGINE_BY_VALUE(part)),
                         false, err) &&
           develop(&s, pixels, err);
}

bool engine_shoot_tiles(engine_atlas *atlas, uint32_t member, const model_lens *lens,
                        const model_inks *inks, model_pixel *pixels, gridstep_error *err)
{
    const int side = atlas->stepper.current;
    shot s = {&atlas->ops, model_planes_for(atlas->lineup->rules[0]->states)};
    return begin(&s, lens, inks, err) &&
           device_launch(
               s.ops->view_program, "expose_tiles", engine_camera_range(s.ops, atlas->capacity),
               DEVICE_ARGUMENTS(SHOT_ARGUMENTS(&s), DEVICE_BUFFER(atlas->stepper.buffers[side]),
                                DEVICE_BUFFER(atlas->tiles), DEVICE_U32(atlas->capacity),
                                DEVICE_U32(side), DEVICE_U32(member)),
               false, err) &&
           develop(&s, pixels, err);
}

/* ---- Fields ---- */

/* MEAN in kernels/ops/shoot_field.cl. */
static model_type mean_type(const engine_means *means)
{
    return model_is_real(means->type) ? means->type : MODEL_INT64;
}

static size_t table_bytes(const engine_means *means)
{
    return MODEL_LEVELS * model_type_size(mean_type(means)) + sizeof(model_palette);
}

/* Reads values of that type into doubles, the last first, so that they can share the memory. */
static bool read_doubles(const engine_means *means, uint64_t offset, size_t count, double unit,
                         double *values, gridstep_error *err)
{
    const model_type type = mean_type(means);
    const size_t size = model_type_size(type);
    if (!device_read(means->ops->device, means->ops->staging, offset, values, count * size, err))
        return false;
    for (size_t i = count; i--;) {
        model_bits bits = 0;
        memcpy(&bits, (const char *)values + i * size, size);
        values[i] = model_value_of(type, bits) * (model_is_real(type) ? 1 : unit);
    }
    return true;
}

static bool read_range(const engine_means *means, size_t groups, double range[2],
                       gridstep_error *err)
{
    double *ends = calloc(2 * groups, sizeof *ends);
    if (!ends) return base_out_of_memory(err);
    const bool ok = read_doubles(means, means->exposure.pixels, 2 * groups, 1, ends, err);
    range[0] = INFINITY;
    range[1] = -INFINITY;
    for (size_t i = 0; i < groups; i++) {
        range[0] = fmin(range[0], ends[2 * i]);
        range[1] = fmax(range[1], ends[2 * i + 1]);
    }
    free(ends);
    return ok;
}

static bool build_for(const engine_means *means, gridstep_error *err)
{
    engine_ops *ops = means->ops;
    if (ops->view_program) return true;
    base_text source = {0};
    families_field_view_source(means->type, ops->group_size, &source);
    return engine_build(ops->device, &source, &ops->view_program, err);
}

bool engine_means_take(engine_means *means, engine_array_place place, const formats_view *view,
                       const model_lens *lens, int64_t stride, double range[2], gridstep_error *err)
{
    engine_ops *ops = place.ops;
    *means = (engine_means){ops, view->type};
    engine_exposure *e = &means->exposure;
    const size_t blocks = model_lens_blocks(lens);
    const device_range launch = engine_camera_range(ops, blocks);
    e->pixels = blocks * model_type_size(mean_type(means));
    const uint64_t used =
        e->pixels + BASE_MAX(blocks * sizeof(model_pixel), launch.groups * 2 * sizeof(double));
    const int64_t along[] = {1, view->size[0], view->size[0] * view->size[1]};
    const int64_t steps[] = {along[formats_plane_axis(view, MODEL_X)],
                             along[formats_plane_axis(view, MODEL_Y)]};
    const uint64_t start = place.start + (uint64_t)(view->slice_at * along[view->slice_axis]);
    return build_for(means, err) && load_lens(ops, lens, used, NULL, table_bytes(means), e, err) &&
           device_launch(ops->view_program, "average", launch,
                         DEVICE_ARGUMENTS(DEVICE_BUFFER(ops->staging), ENGINE_BY_VALUE(*e),
                                          DEVICE_BUFFER(place.buffer), DEVICE_U64(start),
                                          ENGINE_BY_VALUE(steps), DEVICE_U32(stride)),
                         false, err) &&
           read_range(means, launch.groups, range, err);
}

bool engine_means_read(const engine_means *means, double *values, gridstep_error *err)
{
    return read_doubles(means, 0, blocks_of(&means->exposure), 1.0 / MODEL_MEAN_PARTS, values, err);
}

/* Numbers the values of a mean's type in their order. */
static model_bits bits_of_rank(model_type type, int64_t rank)
{
    if (!model_is_real(type) || rank >= 0) return (model_bits)rank;
    return (model_bits)~rank | UINT64_C(1) << (8 * model_type_size(type) - 1);
}

/* The least mean that reaches a level, or one greater than any. */
static model_bits threshold_of(model_type type, const double range[2], int level)
{
    const double unit = model_is_real(type) ? 1 : 1.0 / MODEL_MEAN_PARTS;
    int64_t high = model_is_real(type) ? (int64_t)model_bits_of(type, INFINITY) : INT64_C(1) << 52;
    for (int64_t low = -high; low < high;) {
        const int64_t middle = low + (int64_t)(((uint64_t)high - (uint64_t)low) / 2);
        if (model_level(range, model_value_of(type, bits_of_rank(type, middle)) * unit) < level)
            low = middle + 1;
        else
            high = middle;
    }
    return bits_of_rank(type, high);
}

bool engine_means_tint(const engine_means *means, const double range[2],
                       const model_palette *palette, model_pixel *pixels, gridstep_error *err)
{
    const engine_ops *ops = means->ops;
    const engine_exposure *e = &means->exposure;
    const size_t size = model_type_size(mean_type(means));
    char table[MODEL_LEVELS * sizeof(model_bits) + sizeof *palette];
    for (int level = 0; level < MODEL_LEVELS; level++)
        memcpy(table + (size_t)level * size,
               &(model_bits){threshold_of(mean_type(means), range, level)}, size);
    memcpy(table + MODEL_LEVELS * size, palette, sizeof *palette);
    return device_write(ops->device, ops->staging, e->colours, table, table_bytes(means), err) &&
           device_launch(ops->view_program, "tint", engine_camera_range(ops, blocks_of(e)),
                         DEVICE_ARGUMENTS(DEVICE_BUFFER(ops->staging), ENGINE_BY_VALUE(*e)), false,
                         err) &&
           read_pixels(ops, e, pixels, err);
}
