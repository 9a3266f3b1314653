/* Steps a lone simulation and gives a hash of every step: a rule's ordinary hash, or the digest of
 * a model's fields. A device makes the digests behind its launches, with no trip to the host. */
#ifndef REGRESSION_TRACE_H
#define REGRESSION_TRACE_H

#include "core/model.h"
#include "runtime/ops.h"
#include "sim/sim.h"

enum { REGRESSION_TRACE_BLOCK = 1024 };

typedef struct {
    gridstep_sim *sim;           /* borrowed */
    int fields[CORE_MAX_ARRAYS]; /* those that count, in their order */
    int field_count;

    runtime_ops ops; /* made at the first step; `staging` has a row of sums for each */
    device_buffer places;
    size_t groups;
    uint32_t rows;
    void *room; /* on the host, for those sums or for values */
} regression_trace;

/* `like` is the model whose fields count, which the simulation must have too; NULL for a rule. */
regression_trace regression_trace_of(gridstep_sim *sim, const core_model *like);

/* The most steps that are worth taking at once. */
uint64_t regression_trace_block(const regression_trace *trace);

/* As gridstep_sim_step, for up to that many. There is a hash for each step that was taken, also
 * after GRIDSTEP_CANCELLED and GRIDSTEP_NOT_FINITE. */
bool regression_trace_step(regression_trace *trace, uint64_t steps, uint64_t *hashes,
                           gridstep_progress_fn *on_progress, void *user, gridstep_error *err);

/* Before the simulation goes. Harmless on {0}. */
void regression_trace_close(regression_trace *trace);

#endif
