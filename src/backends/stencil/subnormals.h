/* Some CPUs are very slow at subnormal numbers. On those, a model's cells are sampled now and then,
 * and for as long as it pays, the steps are taken by a second program with the same bits, that of
 * kernels/common/scaled.cl. */
#ifndef STENCIL_SUBNORMALS_H
#define STENCIL_SUBNORMALS_H

#include "runtime/options.h"

struct stencil_group;

/* Start it as {0}. */
typedef struct {
    bool are_slow;       /* on this device, and in this model's type; if not, the rest is unused */
    bool are_met;        /* in the last sample, often enough to matter */
    bool uses_scaled;    /* for the launches to come */
    uint64_t steps, due; /* taken so far, and when the next sample is */
    double seconds_lost; /* to them before `scaled` was built, as estimated */
    device_program *scaled;
} stencil_subnormals;

/* Samples the cells if that is due, which waits for the queue. Lowers *steps, those left in the
 * run, to those that may be taken before the next call. */
bool stencil_watch_subnormals(struct stencil_group *group, const runtime_run *run, uint64_t *steps,
                              gridstep_error *err);

#endif
