/* Changes some of the cells of a cohort of one, where they lie on the device. */
#include "engine/rules/patches.h"

#include <stdlib.h>

#include "engine/rules/cell_camera.h"

/* Lays out the tiles in the staging buffer, as kernels/ops/patch.cl wants them. */
static bool stage(engine_ops *ops, const model_tiles *tiles, gridstep_error *err)
{
    int64_t(*corners)[MODEL_AXES] = calloc(tiles->count, sizeof *corners);
    if (!corners) return base_out_of_memory(err);
    for (size_t i = 0; i < tiles->count; i++) {
        corners[i][MODEL_X] = tiles->tiles[i].x;
        corners[i][MODEL_Y] = tiles->tiles[i].y;
    }
    const size_t word_bytes = tiles->count * model_tile_words(tiles) * sizeof *tiles->words;
    const size_t corner_bytes = tiles->count * sizeof *corners;
    const bool ok = engine_ops_reserve(ops, word_bytes + corner_bytes, err) &&
                    device_write(ops->device, ops->staging, 0, tiles->words, word_bytes, err) &&
                    device_write(ops->device, ops->staging, word_bytes, corners, corner_bytes, err);
    free(corners);
    return ok;
}

static bool prepare(engine_ops *ops, const model_patch *patch, gridstep_error *err)
{
    return engine_camera_build(ops, err) && (!patch->tiles.count || stage(ops, &patch->tiles, err));
}

typedef struct {
    int64_t left, top, right, bottom;
} sides;

static sides sides_of(model_box box, int64_t x, int64_t y)
{
    return (sides){box.origin[MODEL_X] - x, box.origin[MODEL_Y] - y,
                   model_box_end(box, MODEL_X) - x, model_box_end(box, MODEL_Y) - y};
}

/* ---- Boxes ---- */

/* Cells far from the box go into tiles instead, if the rule can have them. */
static bool reach(engine_rule_cohort *cohort, model_box wanted, gridstep_error *err)
{
    const model_box held = engine_bits_box(&cohort->bits, 0);
    if (model_box_contains(held, wanted)) return true;
    const model_box larger =
        engine_box_around(cohort->lineup.members, model_box_union(held, wanted));
    if (cohort->plane != ENGINE_BOXES && model_box_area(larger) > 2 * model_box_area(held) + 0x1p24)
        return engine_rule_cohort_change(cohort, err);
    return engine_bits_move(&cohort->bits, &larger, true, err);
}

static bool patch_box(engine_rule_cohort *cohort, const model_patch *patch, gridstep_error *err)
{
    engine_bits *bits = &cohort->bits;
    engine_ops *ops = &bits->ops;
    engine_plain cells;
    if (!prepare(ops, patch, err) || !engine_bits_edit(bits, &cells, err)) return false;
    if (cohort->lineup.job.grows) cohort->safe_steps = 0;

    const model_box erased = model_box_intersect(patch->erased, engine_bits_box(bits, 0));
    const engine_entry entry = *cells.entries;
    const sides box = sides_of(erased, entry.origin[MODEL_X], entry.origin[MODEL_Y]);
    const size_t count = patch->tiles.count;
    return (model_box_is_empty(erased) ||
            device_launch(ops->view_program, "erase_box",
                          engine_camera_range(ops, (uint64_t)model_box_area(erased) / 64),
                          DEVICE_ARGUMENTS(DEVICE_BUFFER(cells.buffer), ENGINE_BY_VALUE(entry),
                                           DEVICE_U32(cells.planes), ENGINE_BY_VALUE(box)),
                          false, err)) &&
           (!count ||
            device_launch(ops->view_program, "patch_box",
                          engine_camera_range(ops, count * MODEL_TILE_SIDE),
                          DEVICE_ARGUMENTS(DEVICE_BUFFER(cells.buffer), ENGINE_BY_VALUE(entry),
                                           DEVICE_U32(cells.planes), DEVICE_BUFFER(ops->staging),
                                           DEVICE_U32(count)),
                          false, err));
}

/* ---- Tiles ---- */

static bool make_room(engine_sparse *sparse, size_t tiles, gridstep_error *err)
{
    engine_atlas *atlas = &sparse->atlas;
    if (!engine_atlas_read_ledger(atlas, err)) return false;
    if (atlas->ledger.spare >= atlas->ledger.taken + tiles) return true;
    sparse->round = sparse->round_steps = 0;
    bool ok = engine_atlas_collect(atlas, 0, err);
    while (ok && atlas->ledger.spare < tiles) ok = engine_atlas_grow(atlas, err);
    return ok;
}

static bool patch_tiles(engine_sparse *sparse, const model_patch *patch, gridstep_error *err)
{
    engine_atlas *atlas = &sparse->atlas;
    engine_ops *ops = &atlas->ops;
    const size_t count = patch->tiles.count;
    if (!make_room(sparse, count, err) || !prepare(ops, patch, err)) return false;
    engine_atlas_drop_bookmarks(atlas);
    sparse->round_steps = 0;
    sparse->awake += count;

    const int side = atlas->stepper.current, planes = patch->tiles.planes - 1;
    const device_buffer cells = atlas->stepper.buffers[side];
    const sides box = sides_of(patch->erased, 0, 0);
    return (model_box_is_empty(patch->erased) ||
            device_launch(
                ops->view_program, "erase_tiles", engine_camera_range(ops, atlas->capacity),
                DEVICE_ARGUMENTS(ENGINE_ATLAS_ARGUMENTS(atlas), DEVICE_BUFFER(cells),
                                 DEVICE_U32(side), DEVICE_U32(planes), ENGINE_BY_VALUE(box)),
                false, err)) &&
           device_launch(ops->view_program, "patch_tiles", engine_camera_range(ops, count),
                         DEVICE_ARGUMENTS(ENGINE_ATLAS_ARGUMENTS(atlas), DEVICE_BUFFER(cells),
                                          DEVICE_U32(side), DEVICE_U32(planes),
                                          DEVICE_BUFFER(ops->staging), DEVICE_U32(count)),
                         false, err) &&
           engine_atlas_read_ledger(atlas, err);
}

bool engine_patch_cohort(engine_rule_cohort *cohort, const model_patch *patch, gridstep_error *err)
{
    if (!cohort->is_sparse && !reach(cohort, patch->box, err)) return false;
    engine_rule_cohort_touch(cohort);
    return cohort->is_sparse ? patch_tiles(&cohort->sparse, patch, err)
                             : patch_box(cohort, patch, err);
}
