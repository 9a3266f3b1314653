/* Where a cohort's cells are: starting them, reading them, and moving them between the stores. */
#include "engine/rules/rule_cohort.h"

#include <math.h>
#include <stdlib.h>

static engine_plane plane_for(engine_rule_cohort *cohort, engine_tuning tuning)
{
    const bool is_forced = tuning.family && tuning.plane == ENGINE_CHEAPER;
    const bool may_have_tiles = !model_domain_has_bounds(&cohort->lineup.job.domain) &&
                                !is_forced && engine_sparse_plan(&cohort->sparse, &cohort->lineup);
    cohort->sparse.atlas.is_cramped = tuning.plane != ENGINE_CHEAPER;
    return may_have_tiles ? tuning.plane : ENGINE_BOXES;
}

bool engine_rule_cohort_open(engine_rule_cohort *cohort, const engine_member *members,
                             uint32_t count, device_context *device, const engine_choices *choices,
                             gridstep_error *err)
{
    *cohort = (engine_rule_cohort){.censuses = calloc(count, sizeof(model_census)),
                                   .tiles = calloc(count, sizeof(model_tiles)),
                                   .cell_updates = calloc(count, sizeof(double))};
    if (!cohort->censuses || !cohort->tiles || !cohort->cell_updates)
        return base_out_of_memory(err);
    if (!engine_lineup_make(&cohort->lineup, members, count, device, choices, err)) return false;
    cohort->count = count;
    cohort->bits = engine_bits_of(&cohort->lineup);
    cohort->plane = plane_for(cohort, choices->tuning);
    for (uint32_t i = 0; i < count; i++)
        cohort->tiles[i].planes = model_planes_for(members->rule->states);
    return true;
}

static void drop_tiles(engine_rule_cohort *cohort)
{
    for (uint32_t i = 0; i < cohort->count; i++) model_tiles_free(&cohort->tiles[i]);
    cohort->tiles_are_current = false;
}

void engine_rule_cohort_touch(engine_rule_cohort *cohort)
{
    cohort->census_is_current = false;
    if (cohort->tiles_are_current) drop_tiles(cohort);
}

void engine_rule_cohort_close(engine_rule_cohort *cohort)
{
    drop_tiles(cohort);
    engine_bits_close(&cohort->bits);
    engine_sparse_close(&cohort->sparse);
    engine_lineup_free(&cohort->lineup);
    free(cohort->censuses);
    free(cohort->tiles);
    free(cohort->cell_updates);
}

/* ---- Reading ---- */

bool engine_rule_cohort_census(engine_rule_cohort *cohort, gridstep_error *err)
{
    if (cohort->census_is_current) return true;
    engine_plain cells;
    cohort->visits_at_census = cohort->sparse.visits;
    cohort->census_is_current =
        cohort->is_sparse
            ? engine_sparse_census(&cohort->sparse, cohort->censuses, err)
            : engine_bits_plain(&cohort->bits, &cells, err) &&
                  engine_plain_census(&cohort->bits.ops, cells, true, cohort->censuses, err);
    return cohort->census_is_current;
}

static bool download(engine_rule_cohort *cohort, gridstep_error *err)
{
    if (!cohort->tiles_are_current)
        cohort->tiles_are_current =
            engine_atlas_download(&cohort->sparse.atlas, cohort->tiles, err);
    if (!cohort->tiles_are_current) drop_tiles(cohort);
    return cohort->tiles_are_current;
}

bool engine_rule_cohort_tiles(engine_rule_cohort *cohort, uint32_t member,
                              const model_tiles **tiles, gridstep_error *err)
{
    *tiles = cohort->is_sparse ? &cohort->tiles[member] : NULL;
    return !cohort->is_sparse || download(cohort, err);
}

typedef struct {
    engine_bits *bits;
    uint32_t member;
} boxed;

static bool read_box(void *holder, model_box box, uint64_t *rows, gridstep_error *err)
{
    const boxed *own = holder;
    engine_plain cells;
    return engine_bits_plain(own->bits, &cells, err) &&
           engine_plain_read(&own->bits->ops, cells, own->member, box, rows, err);
}

/* Whether the box has so few of the tiles that it is better fetched by itself. */
static bool is_small_part(const engine_rule_cohort *cohort, model_box box)
{
    const engine_atlas *atlas = &cohort->sparse.atlas;
    const uint32_t held = atlas->capacity - atlas->ledger.spare + atlas->ledger.taken;
    const double cells = model_box_area(model_box_grown(box, MODEL_TILE_SIDE / 2));
    return !cohort->tiles_are_current && !model_box_is_empty(box) &&
           4 * cells < (double)held * MODEL_TILE_SIDE * MODEL_TILE_SIDE;
}

static bool read_part(engine_rule_cohort *cohort, uint32_t member, model_box box, uint64_t *rows,
                      gridstep_error *err)
{
    model_tiles part = {.planes = cohort->tiles[member].planes};
    const bool ok = engine_atlas_download_box(&cohort->sparse.atlas, member, box, &part, err) &&
                    model_tiles_rows(&part).read(&part, box, rows, err);
    model_tiles_free(&part);
    return ok;
}

bool engine_rule_cohort_read(engine_rule_cohort *cohort, uint32_t member, model_box box,
                             uint64_t *rows, gridstep_error *err)
{
    if (!cohort->is_sparse) return read_box(&(boxed){&cohort->bits, member}, box, rows, err);
    if (is_small_part(cohort, box)) return read_part(cohort, member, box, rows, err);
    const model_rows source = model_tiles_rows(&cohort->tiles[member]);
    return download(cohort, err) && source.read(source.holder, box, rows, err);
}

/* ---- Changing over ---- */

static bool start_boxes(engine_rule_cohort *cohort, uint32_t first, uint32_t count,
                        const engine_start *starts, gridstep_error *err)
{
    cohort->safe_steps = cohort->lineup.job.grows ? 0 : UINT64_MAX;
    return engine_boxes_start(&cohort->bits, first, count, starts, err);
}

static bool gather_box(engine_rule_cohort *cohort, uint32_t member, model_box live,
                       gridstep_error *err)
{
    model_tiles *tiles = &cohort->tiles[member];
    return model_tiles_gather(
        tiles, (model_rows){read_box, &(boxed){&cohort->bits, member}, tiles->planes}, live, err);
}

/* Puts the host's tiles on the device, and frees the boxes. */
static bool move_to_tiles(engine_rule_cohort *cohort, gridstep_error *err)
{
    if (!engine_sparse_load(&cohort->sparse, cohort->tiles, err)) return false;
    engine_bits_empty(&cohort->bits);
    cohort->is_sparse = true;
    return true;
}

static bool move_to_boxes(engine_rule_cohort *cohort, const engine_start *starts,
                          gridstep_error *err)
{
    if (!start_boxes(cohort, 0, cohort->count, starts, err)) {
        if (cohort->is_sparse) engine_bits_empty(&cohort->bits);
        return false;
    }
    engine_atlas_empty(&cohort->sparse.atlas);
    engine_tile_totals_free(&cohort->sparse.totals);
    cohort->is_sparse = false;
    return true;
}

bool engine_rule_cohort_change(engine_rule_cohort *cohort, gridstep_error *err)
{
    engine_start *starts = calloc(cohort->count, sizeof *starts);
    bool ok = (starts || base_out_of_memory(err)) && engine_rule_cohort_census(cohort, err) &&
              (!cohort->is_sparse || download(cohort, err));
    for (uint32_t i = 0; ok && i < cohort->count; i++) {
        starts[i] = (engine_start){.cells = model_tiles_rows(&cohort->tiles[i]),
                                   .box = cohort->censuses[i].live};
        ok = cohort->is_sparse || gather_box(cohort, i, starts[i].box, err);
    }
    ok =
        ok && (cohort->is_sparse ? move_to_boxes(cohort, starts, err) : move_to_tiles(cohort, err));
    drop_tiles(cohort);
    free(starts);
    return ok;
}

/* ---- Starting ---- */

/* Soups are made in boxes. The other members get none, since theirs may be enormous. */
static bool gather_soups(engine_rule_cohort *cohort, const engine_start *starts,
                         gridstep_error *err)
{
    engine_start *soups = calloc(cohort->count + 1, sizeof *soups);
    if (!soups) return base_out_of_memory(err);
    bool has_soup = false;
    for (uint32_t i = 0; i < cohort->count; i++) {
        soups[i] = (engine_start){starts[i].soup, starts[i].states};
        has_soup |= starts[i].soup.threshold != 0;
    }
    cohort->bits.will_step = false;
    bool ok = !has_soup || start_boxes(cohort, 0, cohort->count, soups, err);
    for (uint32_t i = 0; ok && i < cohort->count; i++)
        ok = !soups[i].soup.threshold || gather_box(cohort, i, soups[i].soup.box, err);
    free(soups);
    return ok;
}

/* The atlas's kernels are built while a rule's circuit is searched for. */
static bool build_for_tiles(engine_rule_cohort *cohort, gridstep_error *err)
{
    const engine_ops *ops = &cohort->sparse.atlas.ops;
    if (ops->program || !engine_will_step(cohort->lineup.steps_to_come)) return true;
    base_text source = {0};
    families_atlas_source(&cohort->lineup.job.target, ops->group_size, &source);
    engine_build_ahead(ops->device, &source);
    base_text_free(&source);
    return engine_sparse_begin(&cohort->sparse, err);
}

static bool start_plane(engine_rule_cohort *cohort, const engine_start *starts, gridstep_error *err)
{
    engine_load load = {cohort->count};
    for (uint32_t i = 0; i < cohort->count; i++) {
        const model_box live = engine_start_box(&starts[i]);
        if (!starts[i].soup.threshold &&
            !model_tiles_gather(&cohort->tiles[i], starts[i].cells, live, err))
            return false;
        load.box_cells += model_box_area(engine_box_around(&cohort->lineup.members[i], live));
        load.awake_tiles += starts[i].soup.threshold
                                ? ceil(model_box_area(live) / MODEL_TILE_SIDE / MODEL_TILE_SIDE)
                                : (double)cohort->tiles[i].count;
    }
    if (cohort->plane != ENGINE_CHEAPER || !engine_starts_in_boxes(&cohort->sparse.window, load))
        return build_for_tiles(cohort, err) && gather_soups(cohort, starts, err) &&
               move_to_tiles(cohort, err);
    drop_tiles(cohort);
    return move_to_boxes(cohort, starts, err);
}

static bool replace_tiles(engine_rule_cohort *cohort, uint32_t first, uint32_t count,
                          const engine_start *starts, gridstep_error *err)
{
    bool ok = download(cohort, err);
    for (uint32_t i = 0; ok && i < count; i++) {
        model_tiles_free(&cohort->tiles[first + i]);
        ok = model_tiles_gather(&cohort->tiles[first + i], starts[i].cells, starts[i].box, err);
    }
    return ok && move_to_tiles(cohort, err);
}

bool engine_rule_cohort_start(engine_rule_cohort *cohort, uint32_t first, uint32_t count,
                              const engine_start *starts, gridstep_error *err)
{
    engine_rule_cohort_touch(cohort);
    bool ok;
    if (cohort->plane != ENGINE_BOXES && count == cohort->count)
        ok = start_plane(cohort, starts, err);
    else
        ok = (cohort->is_sparse ? replace_tiles : start_boxes)(cohort, first, count, starts, err);
    drop_tiles(cohort);
    return ok;
}
