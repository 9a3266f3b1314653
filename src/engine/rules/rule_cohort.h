/* Grids of rules that step in the same launches. A lone simulation is a cohort of one.
 *
 * The cells are in boxes or, on the unbounded plane, in tiles. Whichever is cheaper is used, and
 * the cohort changes over in mid-run; nothing outside can tell but by the time. */
#ifndef ENGINE_RULE_COHORT_H
#define ENGINE_RULE_COHORT_H

#include "engine/rules/boxes.h"
#include "engine/rules/changeover.h"
#include "engine/rules/grid.h"
#include "engine/rules/sparse.h"

typedef struct {
    engine_lineup lineup;
    uint32_t count;
    engine_plane plane; /* ENGINE_BOXES if it can have no tiles */
    engine_bits bits;
    engine_sparse sparse;
    bool is_sparse; /* the cells are in the latter */
    engine_changeover changeover;
    uint64_t safe_steps; /* that boxes may still take before the next look */

    model_census *censuses; /* the latest */
    bool census_is_current;
    uint64_t visits_at_census;
    model_tiles *tiles; /* on the host, of each member */
    bool tiles_are_current;
    double *cell_updates; /* of each member */
} engine_rule_cohort;

/* Borrows the device. Close it even if this fails. It has no cells until all are started. */
bool engine_rule_cohort_open(engine_rule_cohort *cohort, const engine_member *members,
                             uint32_t count, device_context *device, const engine_choices *choices,
                             gridstep_error *err);
void engine_rule_cohort_close(engine_rule_cohort *cohort);

/* Replaces the cells of `count` members, from `first` on. Soups only if that is all of them. */
bool engine_rule_cohort_start(engine_rule_cohort *cohort, uint32_t first, uint32_t count,
                              const engine_start *starts, gridstep_error *err);
bool engine_rule_cohort_step(engine_rule_cohort *cohort, engine_run *run, gridstep_error *err);
bool engine_rule_cohort_census(engine_rule_cohort *cohort, gridstep_error *err);

/* Fills `rows` as model_rows does. */
bool engine_rule_cohort_read(engine_rule_cohort *cohort, uint32_t member, model_box box,
                             uint64_t *rows, gridstep_error *err);

/* A member's tiles, until the next step or start; NULL while its cells are in a box. */
bool engine_rule_cohort_tiles(engine_rule_cohort *cohort, uint32_t member,
                              const model_tiles **tiles, gridstep_error *err);

/* For rule_steps.c: moves the cells to the other store. On failure they stay. */
bool engine_rule_cohort_change(engine_rule_cohort *cohort, gridstep_error *err);

/* Forgets the census and the tiles on the host. */
void engine_rule_cohort_touch(engine_rule_cohort *cohort);

/* One member as a grid, which borrows the cohort. In device_grid.c. */
bool engine_member_grid(engine_rule_cohort *cohort, uint32_t member, engine_grid **out,
                        gridstep_error *err);

#endif
