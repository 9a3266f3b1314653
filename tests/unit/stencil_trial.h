/* Runs a model on the device of $GRIDSTEP_DEVICE and on the reference, alone or in a batch, and
 * fails if they differ: in a bit, in the statistics, or in the first NaN or infinity. */
#ifndef TESTS_STENCIL_TRIAL_H
#define TESTS_STENCIL_TRIAL_H

#include "random_model.h"
#include "rule_trial.h"

enum { MAX_MEMBERS = 7 };

typedef struct {
    bool is_small;      /* `--small`: keep to what a simulator can finish */
    bool is_thorough;   /* `--part I N` */
    size_t part, parts; /* its I and N */
} stencil_trial_options;

/* Reads the command line, and sets up the driver. */
stencil_trial_options stencil_trial_begin(int argc, char **argv);

/* A model in a file, and the members that vary it. */
typedef struct {
    const random_model_spec *recipe;
    uint64_t random;
    base_text yaml;
    char path[32];
    size_t count;
    gridstep_sim_params params[MAX_MEMBERS];
    base_str settings[MAX_MEMBERS];
    const char *set[MAX_MEMBERS][2];
} stencil_subject;

/* The members on the device, as a batch unless there is only one; and each alone on the reference.
 */
typedef struct {
    size_t count;
    gridstep_batch *batch;
    gridstep_sim *tried[MAX_MEMBERS], *references[MAX_MEMBERS];
    char *about;
} stencil_trial;

void stencil_subject_write(stencil_subject *s);

void stencil_subject_make(stencil_subject *s, const random_model_spec *recipe, size_t number,
                          size_t count);

void stencil_subject_free(stencil_subject *s);

/* False if the family declines. */
bool stencil_trial_start(stencil_trial *t, const stencil_subject *s, runtime_overrides tuning,
                         runtime_strategy strategy);

/* Returns how many members hold NaN or infinity. */
size_t stencil_trial_advance(stencil_trial *t, uint64_t steps);

gridstep_report stencil_trial_report(const stencil_trial *t);

/* In the third span, any barrier that has to wait gives up. */
void stencil_trial_run(stencil_trial *t, const random_model_spec *recipe,
                       runtime_strategy strategy);

/* A shape or depth that was drawn need not fit, so it tries the family's own shape, and then fewer
 * steps. */
bool stencil_trial_start_fitting(stencil_trial *t, const stencil_subject *s,
                                 runtime_overrides tuning, runtime_strategy strategy);

#endif
