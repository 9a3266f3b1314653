#include "engine/rules/cell_camera.h"

#include "families/views.h"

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
           engine_load_lens(s->ops, lens, s->exposure.pixels + pixel_bytes, inks, sizeof *inks,
                            &s->exposure, err) &&
           device_clear(s->ops->device, s->ops->staging, tally_bytes, err);
}

static bool develop(const shot *s, model_pixel *pixels, gridstep_error *err)
{
    return device_launch(s->ops->view_program, "develop",
                         engine_camera_range(s->ops, engine_blocks_of(&s->exposure)),
                         DEVICE_ARGUMENTS(SHOT_ARGUMENTS(s)), false, err) &&
           engine_read_pixels(s->ops, &s->exposure, pixels, err);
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
