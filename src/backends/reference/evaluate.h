/* Evaluates a model's nodes as core/code.h defines them. Each node is done for a run of cells
 * along x before the next, which spreads the cost of finding out what it is. */
#ifndef REFERENCE_EVALUATE_H
#define REFERENCE_EVALUATE_H

#include "core/model.h"

enum { REFERENCE_LONGEST_RUN = 128 };

/* What the nodes can see. */
typedef struct {
    const core_model *model; /* borrowed */
    void *arrays[CORE_MAX_ARRAYS];
    uint64_t seed, time;
} reference_state;

typedef struct {
    const core_code *code;
    bool *needed;                               /* by node */
    core_bits (*values)[REFERENCE_LONGEST_RUN]; /* by node, and then by cell of the latest run */
} reference_evaluator;

/* Prepares to evaluate `roots` and what they depend on. A root may be CORE_NONE. */
bool reference_evaluator_make(reference_evaluator *evaluator, const core_code *code,
                              const core_ref *roots, int root_count, gridstep_error *err);

/* Sets `values` for `count` cells along x from `start`. */
void reference_evaluate(reference_evaluator *evaluator, const reference_state *state,
                        const int64_t start[CORE_MAX_AXES], int count);

void reference_evaluator_free(reference_evaluator *evaluator);

#endif
