/* Runs a rule on the device of $GRIDSTEP_DEVICE and on the reference, and fails if they differ. */
#ifndef TESTS_RULE_TRIAL_H
#define TESTS_RULE_TRIAL_H

#include "sim/build.h"

/* Where the cells of the unbounded plane are kept. */
typedef enum {
    TRIAL_CHEAPER, /* as in a real run; but a pinned family steps boxes */
    TRIAL_BOXES,
    TRIAL_TILES,   /* in a pool that starts with almost no free tiles */
    TRIAL_IN_TURNS /* changing between the two at every chance */
} trial_storage;

typedef struct {
    gridstep_sim_params params; /* without a device or strategy */
    runtime_overrides tuning;
    runtime_strategy strategy;
    uint64_t steps[2]; /* two calls, with the cells read in between */
    trial_storage storage;
} rule_trial;

typedef struct {
    gridstep_report report; /* without its strings, but for the strategy */
    uint64_t population;
} rule_outcome;

rule_outcome rule_trial_run(const rule_trial *trial);

/* The context that all trials share, and its device. */
gridstep_context *rule_trial_context(void);
device_context *rule_trial_device(void);

/* Whether the device takes NVIDIA's assembly, so that there is a second variant to test. */
bool rule_trial_has_ptx(void);

/* Whether weak_models.c changes the tests' models on this device. A family may then decline one,
 * and a copy such as `old' = u` is no longer a plain copy. */
bool rule_trial_is_weak(void);

/* The number in a config of the rule or stencil family of this name. */
uint32_t rule_trial_family(const char *name);

typedef enum {
    TRIAL_NATIVE,   /* as the device reports */
    TRIAL_PORTABLE, /* no vendor's assembly or subgroups, and 32-byte vectors */
    TRIAL_AVX512    /* as the device reports, but with the kernels for AVX-512 */
} trial_features;

/* The shared device's profile with these features. Unless `units` is 0 it has that many compute
 * units, and finds any work worth sharing between them, so that a small grid is cut up too. */
device_profile rule_trial_profile(trial_features features, uint32_t units);

/* Gives a profile tiny caches and short launches, so that a small model has many tiles, and a few
 * steps take several launches. */
void rule_trial_shrink(device_profile *profile);

/* Returns `tuning` with a profile that makes the plane take this storage. It points to *profile. */
runtime_overrides rule_trial_storage(runtime_overrides tuning, trial_storage storage,
                                     device_profile *profile);

/* Creates a simulation in the shared context. */
gridstep_sim *rule_trial_create(gridstep_sim_params params, runtime_overrides tuning,
                                trial_storage storage);
gridstep_sim *rule_trial_reference(gridstep_sim_params params);

/* Compares the cells or fields of any two simulations. */
void rule_trial_compare_cells(const char *what, gridstep_sim *sim, gridstep_sim *reference);

/* Compares a rule's cells and their statistics. `what` describes the case. */
void rule_trial_compare(const char *what, gridstep_sim *sim, gridstep_sim *reference);

#endif
