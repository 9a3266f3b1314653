/* Chooses a cohort's plan: the one that a test or the tuner asks for, else one that has won on this
 * device, else the families' own choice. */
#ifndef ENGINE_PLANS_H
#define ENGINE_PLANS_H

#include "engine/core/choices.h"
#include "engine/core/winners.h"

enum { ENGINE_MOST_TRIALS = 128 };

/* The tuner's side of it. A setting that is declined, or that makes a plan which has been tried,
 * fails before anything is built. */
typedef struct engine_trial {
    engine_setting setting;

    /* Filled in by planning. */
    bool is_passed_over;
    engine_work work;
    uint32_t family, depth;
    const char *family_name;
    bool syncs;
    uint64_t tried[ENGINE_MOST_TRIALS]; /* the plans' hashes */
    size_t tried_count;
} engine_trial;

/* May change the job's pace and knobs. */
bool engine_plan_rules(const device_context *device, const engine_tuning *tuning, families_job *job,
                       const families_entry **family, families_form *form, gridstep_error *err);

bool engine_plan_models(const device_context *device, const engine_tuning *tuning,
                        families_stencil_job job, families_stencil_plan *plan, gridstep_error *err);

#endif
