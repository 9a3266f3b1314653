/* The calls with which a backend takes a model's passes one at a time, so that the model can be a
 * slab of a larger grid. The job is alone in its group. */
#ifndef BACKEND_PASS_OPS_H
#define BACKEND_PASS_OPS_H

#include <kernels/shared/passes.h>

#include "backends/backend.h"

/* What a pass found in some of the cells. */
typedef struct {
    bool is_not_finite;
    int count;
    passes_partial partials[CORE_MAX_REDUCTIONS];
} backend_pass_results;

/* The host's twin of `merge` in kernels/common/reductions.cl. Order does not matter to it. */
passes_partial backend_merge(passes_partial a, passes_partial b);

/* Fails if a grid of so many cells has too many for one of the model's sums. */
bool backend_check_sums(const core_model *model, int64_t cells, gridstep_error *err);

struct backend_pass_ops {
    /* Prepares for up to `steps` steps; with 0 it only builds. */
    bool (*begin)(void *group, const backend_progress *member, uint64_t steps, gridstep_error *err);

    /* Ends any pending pass. Then, unless `goal` steps have ended since `begin`, it goes on towards
     * the next pass over the cells. If it has run one, that is pending, `results` are its own, and
     * `locate` finds the arrays as it has left them. */
    bool (*advance)(void *group, uint64_t goal, runtime_run *run, passes_state *state,
                    backend_pass_results *results, gridstep_error *err);

    /* Replaces the pending pass's results. */
    bool (*set_results)(void *group, const backend_pass_results *results, gridstep_error *err);

    /* Leaves `run`, `member` and the job as `step` does, but keeps the probes' values
     * for `read_trace`. */
    bool (*end)(void *group, runtime_run *run, backend_progress *member, gridstep_error *err);
    bool (*read_trace)(void *group, void *to, gridstep_error *err);
};

#endif
