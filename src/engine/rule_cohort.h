/* Grids of rules that step in the same launches. A lone simulation is a cohort of one.
 *
 * Along an unbounded axis the device holds the live cells and a margin of dead ones. Life spreads
 * by the rule's radius in a step at most, so as many steps as the margin allows can be queued
 * blindly. Then the live boxes are read back, and the stored ones move if they have to. */
#ifndef ENGINE_RULE_COHORT_H
#define ENGINE_RULE_COHORT_H

#include "engine/bits.h"
#include "engine/grid.h"

typedef struct {
    engine_bits bits;
    uint32_t count;
    model_census *censuses; /* the latest */
    model_box *boxes;       /* room to plan a move in */
    double *cell_updates;   /* of each member */
    bool census_is_current;
    uint64_t safe_steps; /* that may still be taken before the next look */
} engine_rule_cohort;

/* Borrows the device. Close it even if this fails. It has no cells until all are started. */
bool engine_rule_cohort_open(engine_rule_cohort *cohort, const engine_member *members,
                             uint32_t count, device_context *device, const engine_choices *choices,
                             gridstep_error *err);
void engine_rule_cohort_close(engine_rule_cohort *cohort);

/* Replaces the cells of `count` members, from `first` on. */
bool engine_rule_cohort_start(engine_rule_cohort *cohort, uint32_t first, uint32_t count,
                              const engine_start *starts, gridstep_error *err);
bool engine_rule_cohort_step(engine_rule_cohort *cohort, engine_run *run, gridstep_error *err);
bool engine_rule_cohort_census(engine_rule_cohort *cohort, gridstep_error *err);

/* The box that the device holds for these live cells. */
model_box engine_box_around(const engine_member *member, model_box live);

/* One member as a grid, which borrows the cohort. In device_grid.c. */
bool engine_member_grid(engine_rule_cohort *cohort, uint32_t member, engine_grid **out,
                        gridstep_error *err);

#endif
