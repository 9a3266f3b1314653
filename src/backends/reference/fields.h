/* Starts, steps and measures a model's arrays. */
#ifndef REFERENCE_FIELDS_H
#define REFERENCE_FIELDS_H

#include "backends/reference/evaluate.h"

typedef struct {
    reference_state state;
    void *next[CORE_MAX_ARRAYS]; /* a second copy of each field that changes */
    reference_evaluator update;
} reference_fields;

/* Every value starts as 0. On failure there is nothing to free. */
bool reference_fields_make(reference_fields *fields, const core_model *model, uint64_t seed,
                           gridstep_error *err);

/* Some values of an array that are side by side along x. */
typedef struct {
    int64_t start[CORE_MAX_AXES];
    int64_t first; /* in C order */
    int count;
} reference_run;

/* Moves on through an array from {0}, and returns false at its end. */
bool reference_next_run(const core_model *model, int array, reference_run *run);

/* Sets an array from its `init`. */
bool reference_fields_init(reference_fields *fields, int array, gridstep_error *err);

/* Takes the step that follows `time` others. Returns whether all the values it made are finite. */
bool reference_fields_step(reference_fields *fields, uint64_t time);

/* Without sums, the hash and the mean are 0. */
core_stats reference_fields_stats(const reference_fields *fields, int field, bool with_sums);

void reference_fields_free(reference_fields *fields);

#endif
