/* A batch's members of one kind, rules or models, on one OpenCL device.
 *
 * Members that one program can step make a launch group. A launch group lies in one arena, found
 * through a table of offsets, and steps in shared launches. */
#ifndef SIM_ROSTER_H
#define SIM_ROSTER_H

#include "sim/sim.h"

typedef struct sim_roster sim_roster;

typedef struct {
    /* Reads a member, without using the device. *room is the bytes of the device that are left, and
     * loses what the member needs. If that is more than there is, *out is NULL and nothing has
     * changed; but with `is_first`, a member is taken whatever it needs. The roster owns *out.
     * `in` is NULL if the member has no input. */
    bool (*add)(sim_roster *roster, const gridstep_sim_params *params, base_input *in,
                bool is_first, uint64_t *room, gridstep_sim **out, gridstep_error *err);

    /* Forms the launch groups and gives every member its starting cells. From then on a member
     * answers every call of a simulation but step and destroy. A model that starts with a value
     * that is not finite is no failure here. On failure, *culprit is the member at fault if there
     * is one. */
    bool (*start)(sim_roster *roster, gridstep_sim **culprit, gridstep_error *err);

    /* Takes one launch group run->steps further. run->report is the batch's, and its `step` counts
     * the steps since the start; each member's own step, steps and cell_updates are brought up to
     * date here. A member that makes NaN or infinity stops at that step, as a lone simulation does,
     * and says so when it is measured; the others go on, and this succeeds. */
    bool (*step)(sim_roster *roster, size_t group, runtime_run *run, gridstep_error *err);

    void (*destroy)(sim_roster *roster); /* with its members */
} sim_roster_methods;

/* The first member of each kind. */
struct sim_roster {
    const sim_roster_methods *methods;
    size_t cohort_count; /* after `start` */
};

/* These borrow the device. */
bool sim_rule_roster(device_context *device, const runtime_options *options, sim_roster **out,
                     gridstep_error *err);
bool sim_model_roster(device_context *device, const runtime_options *options, sim_roster **out,
                      gridstep_error *err);

#endif
