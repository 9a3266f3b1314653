/* Chooses a launch group's plan: the one that a test or the tuner asks for, else one that has won
 * on this device, else the families' own choice. */
#ifndef RUNTIME_PLANS_H
#define RUNTIME_PLANS_H

#include "runtime/options.h"
#include "runtime/tuned.h"

enum { RUNTIME_MAX_TRIALS = 128 };

/* The tuner's side of it. A setting that is declined, or that makes a plan which has been tried,
 * fails before anything is built. */
typedef struct runtime_trial {
    runtime_setting setting;

    /* Filled in by planning. */
    bool is_passed_over;
    runtime_work work;
    uint32_t family, depth;
    const char *family_name;
    bool syncs;
    uint64_t tried[RUNTIME_MAX_TRIALS]; /* the plans' hashes */
    size_t tried_count;
} runtime_trial;

/* May change the job's pace and knobs. */
bool runtime_plan_rules(const device_context *device, const runtime_tuning *tuning,
                        planner_job *job, const planner_entry **family, planner_form *form,
                        gridstep_error *err);

bool runtime_plan_models(const device_context *device, const runtime_tuning *tuning,
                         planner_stencil_job job, planner_stencil_plan *plan, gridstep_error *err);

#endif
