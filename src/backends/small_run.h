/* Steps a small job on a device and on the reference, and compares the results. */
#ifndef BACKENDS_SMALL_RUN_H
#define BACKENDS_SMALL_RUN_H

#include "core/job.h"
#include "runtime/options.h"

typedef struct {
    core_job job;
    runtime_strategy strategy;
    runtime_overrides tuning;
    uint64_t steps;    /* if the reference can afford them */
    double operations; /* in a step */
} backend_small_run;

/* It is uncheckable if the family declines so small a grid, or the reference would take long. */
device_verdict backend_compare_small_run(device_context *device, const backend_small_run *small,
                                         gridstep_error *cause);

#endif
