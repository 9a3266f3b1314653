/* Steps a lone simulation and gives a hash of every step: a rule's ordinary hash, or the digest of
 * a model's fields and scalars. */
#ifndef REGRESSION_TRACE_H
#define REGRESSION_TRACE_H

#include "sim/sim.h"

typedef struct {
    gridstep_sim *sim;           /* borrowed */
    const core_model *like;      /* borrowed */
    int fields[CORE_MAX_ARRAYS]; /* those that count, in their order */
    int field_count;
} regression_trace;

/* `like` is the model whose fields and scalars count, which the simulation must have too; NULL for
 * a rule. */
regression_trace regression_trace_of(gridstep_sim *sim, const core_model *like);

/* The most steps that can be taken at once: many if the backend makes the digests, and else one. */
uint64_t regression_trace_block(const regression_trace *trace);

/* As gridstep_sim_step, for up to that many. There is a hash for each step that was taken, also
 * after GRIDSTEP_CANCELLED and GRIDSTEP_NOT_FINITE. */
bool regression_trace_step(const regression_trace *trace, uint64_t steps, uint64_t *hashes,
                           gridstep_progress_fn *on_progress, void *user, gridstep_error *err);

#endif
