/* Steps a lone simulation and gives a hash of every step: a rule's ordinary hash, or the digest of
 * a model's fields. A device makes the digests behind its launches, with no trip to the host. */
#ifndef ENGINE_TRACE_H
#define ENGINE_TRACE_H

#include "engine/core/ops.h"
#include "engine/sim.h"
#include "model/stencil.h"

enum { ENGINE_TRACE_BLOCK = 1024 };

typedef struct {
    gridstep_sim *sim;             /* borrowed */
    int fields[MODEL_MOST_ARRAYS]; /* those that count, in their order */
    int field_count;

    engine_ops ops; /* made at the first step; `staging` has a row of sums for each */
    device_buffer places;
    size_t groups;
    uint32_t rows;
    void *room; /* on the host, for those sums or for values */
} engine_trace;

/* `like` is the model whose fields count, which the simulation must have too; NULL for a rule. */
engine_trace engine_trace_of(gridstep_sim *sim, const model_stencil *like);

/* The most steps that are worth taking at once. */
uint64_t engine_trace_block(const engine_trace *trace);

/* As gridstep_sim_step, for up to that many. There is a hash for each step that was taken, also
 * after GRIDSTEP_CANCELLED and GRIDSTEP_NOT_FINITE. */
bool engine_trace_step(engine_trace *trace, uint64_t steps, uint64_t *hashes,
                       gridstep_progress_fn *on_progress, void *user, gridstep_error *err);

/* Before the simulation goes. Harmless on {0}. */
void engine_trace_close(engine_trace *trace);

#endif
