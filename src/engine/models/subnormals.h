/* Some CPUs are very slow at subnormal numbers. On those, a model's cells are sampled now and then,
 * and for as long as it pays, the steps are taken by a second program with the same bits, that of
 * kernels/common/scaled.cl. */
#ifndef ENGINE_SUBNORMALS_H
#define ENGINE_SUBNORMALS_H

#include "engine/core/choices.h"

struct engine_model_cohort;

/* Start it as {0}. */
typedef struct {
    bool are_slow;       /* on this device, and in this model's type; if not, the rest is unused */
    bool are_met;        /* in the last sample, often enough to matter */
    bool uses_scaled;    /* for the launches to come */
    uint64_t steps, due; /* taken so far, and when the next sample is */
    double seconds_lost; /* to them before `scaled` was built, as estimated */
    device_program *scaled;
} engine_subnormals;

/* Samples the cells if that is due, which waits for the queue. Lowers *steps, those left in the
 * run, to those that may be taken before the next call. */
bool engine_watch_subnormals(struct engine_model_cohort *cohort, const engine_run *run,
                             uint64_t *steps, gridstep_error *err);

#endif
