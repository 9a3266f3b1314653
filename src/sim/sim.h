/* engine: simulations. It joins a model to a device and a kernel family, and implements gridstep.h.
 * Depends on every folder below it. All state is in a gridstep_sim. */
#ifndef SIM_SIM_H
#define SIM_SIM_H

#include "base/input.h"
#include "gridstep_private.h"
#include "runtime/options.h"

/* What differs between a rule's simulation and a model's. sim.c has checked the callers' structs,
 * and that the cells are not lost. */
typedef struct {
    bool (*step)(gridstep_sim *sim, runtime_run *run, gridstep_error *err);
    bool (*measure)(gridstep_sim *sim, gridstep_state *state, gridstep_error *err);
    bool (*check_save)(gridstep_sim *sim, const char *path, const gridstep_save_params *params,
                       gridstep_error *err);
    bool (*save)(gridstep_sim *sim, const char *path, const gridstep_save_params *params,
                 gridstep_error *err);
    /* The caller destroys *out after a failure. */
    bool (*fork)(gridstep_sim *sim, const runtime_options *options, gridstep_sim **out,
                 gridstep_error *err);
    bool (*compare)(gridstep_sim *a, gridstep_sim *b, gridstep_difference *difference,
                    gridstep_error *err);
    void (*destroy)(gridstep_sim *sim);
} sim_methods;

/* The first member of each kind. */
struct gridstep_sim {
    const sim_methods *methods;
    base_warner warner;
    gridstep_report report;
    bool lost;           /* a failure left the cells unknown */
    const bool *is_lent; /* a member's: true except while its batch is at work on it */
};

/* gridstep_sim_create with the choices that its parameters do not make. */
bool sim_create_with(const gridstep_sim_params *params, runtime_options options, gridstep_sim **out,
                     gridstep_error *err);

/* The same with only a say in which kernels run. */
bool sim_create(const gridstep_sim_params *params, runtime_tuning tuning, gridstep_sim **out,
                gridstep_error *err);

static inline bool sim_has_input(const gridstep_sim_params *params)
{
    return params->input || params->text;
}

/* Opens whichever of those it has. */
bool sim_open_input(const gridstep_sim_params *params, base_input *in, gridstep_error *err);

/* Whether an input holds a model rather than a pattern, unless it is a snapshot. `in` may be NULL.
 */
bool sim_is_model(base_input *in);

/* Whichever kind the input is, or is a snapshot of. The caller destroys *out after a failure. */
bool sim_of_input(const gridstep_sim_params *params, base_input *in, const runtime_options *options,
                  gridstep_sim **out, gridstep_error *err);

/* The two kinds. The caller destroys *out after a failure. Only a rule's `in` may be NULL. */
bool sim_rule_sim_create(const gridstep_sim_params *params, base_input *in,
                         const runtime_options *options, gridstep_sim **out, gridstep_error *err);
bool sim_model_sim_create(const gridstep_sim_params *params, base_input *in,
                          const runtime_options *options, gridstep_sim **out, gridstep_error *err);

/* The common part of a new simulation. */
gridstep_sim sim_begin(const sim_methods *methods, const runtime_options *options);

/* Returns `ok`. Without it, *sim is destroyed and becomes NULL. */
bool sim_keep_if(bool ok, gridstep_sim **sim);

/* Fails if the cells are lost. */
bool sim_has_cells(const gridstep_sim *sim, gridstep_error *err);

/* Copies a caller's struct that starts with struct_size into `own`, which is zeroed and of this
 * release's size. What an older caller lacks keeps its default. */
bool sim_take_struct(const void *given, void *own, size_t own_size, gridstep_error *err);

/* Fills in as much as the caller's struct has room for, and leaves its struct_size alone. */
bool sim_give_struct(void *given, const void *own, size_t own_size, gridstep_error *err);

#endif
