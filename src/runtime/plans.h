/* Chooses a launch group's plan: from a pinned config or the tuner's candidate if there is one,
 * else from a config tuned on this device, else as the families choose. */
#ifndef RUNTIME_PLANS_H
#define RUNTIME_PLANS_H

#include "runtime/options.h"
#include "runtime/tuned.h"

enum { RUNTIME_MAX_TRIALS = 128 };

/* The tuner's candidate config, and what planning made of it. A config that is declined, or that
 * makes a plan which has already been tried, fails before anything is built. */
typedef struct runtime_trial {
    runtime_config setting;

    /* Filled in by planning. */
    bool is_skipped;
    runtime_workload work;
    uint32_t family, depth;
    const char *family_name;
    bool syncs;
    uint64_t tried[RUNTIME_MAX_TRIALS]; /* the plans' hashes */
    size_t tried_count;
} runtime_trial;

/* The rule family that `tuning` pins, or NULL. */
const planner_family *runtime_pinned_family(const runtime_overrides *tuning);

/* May change the job's mode and tunables. */
bool runtime_plan_rules(const device_context *device, const runtime_overrides *tuning,
                        planner_job *job, const planner_family **family, planner_variant *variant,
                        gridstep_error *err);

/* A model with passes must have stages, and may be left with a plan that has no family. */
bool runtime_plan_models(const device_context *device, const runtime_overrides *tuning,
                         planner_stencil_job job, planner_stencil_plan *plan, gridstep_error *err);

#endif
