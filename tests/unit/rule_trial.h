/* Runs a rule on the device of $GRIDSTEP_DEVICE and on the reference, and fails if they differ. */
#ifndef TESTS_RULE_TRIAL_H
#define TESTS_RULE_TRIAL_H

#include "sim/rule_sim.h"

typedef struct {
    gridstep_sim_params params; /* without a device or strategy */
    runtime_tuning tuning;
    runtime_strategy strategy;
    uint64_t steps[2]; /* two calls, with the cells read in between */
} rule_trial;

typedef struct {
    gridstep_report report; /* without its strings, but for the strategy */
    uint64_t population;
} rule_outcome;

rule_outcome rule_trial_run(const rule_trial *trial);

/* The device that all trials share. */
device_context *rule_trial_device(void);

/* Whether the device takes NVIDIA's assembly, so that there is a second form to test. */
bool rule_trial_has_ptx(void);

/* The family of this name. */
const planner_entry *rule_trial_family(const char *name);

/* Compares the cells and their census. `what` describes the case. */
void rule_trial_compare(const char *what, gridstep_sim *sim, gridstep_sim *reference);

#endif
