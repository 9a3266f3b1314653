/* A batch's members of one kind, rules or models, on one OpenCL device.
 *
 * Members that one program can step make a cohort. A cohort lies in one arena, found through a
 * table of offsets, and steps in shared launches. */
#ifndef ENGINE_ROSTER_H
#define ENGINE_ROSTER_H

#include "engine/sim.h"

/* A kernel's second dimension counts members, and NVIDIA allows no more there. */
enum { ENGINE_MOST_MEMBERS = 65535 };

typedef struct engine_roster engine_roster;

typedef struct {
    /* Reads a member, without using the device. *room is the bytes of the device that are left, and
     * loses what the member needs. If that is more than there is, *out is NULL and nothing has
     * changed; but with `is_first`, a member is taken whatever it needs. The roster owns *out.
     * `in` is NULL if the member has no input. */
    bool (*add)(engine_roster *roster, const gridstep_sim_params *params, base_input *in,
                bool is_first, uint64_t *room, gridstep_sim **out, gridstep_error *err);

    /* Forms the cohorts and gives every member its starting cells. From then on a member answers
     * every call of a simulation but step and destroy. A model that starts with a value that is not
     * finite is no failure here. On failure, *culprit is the member at fault if there is one. */
    bool (*start)(engine_roster *roster, gridstep_sim **culprit, gridstep_error *err);

    /* Takes one cohort run->steps further. run->report is the batch's, and its `step` counts the
     * steps since the start; each member's own step, steps and cell_updates are brought up to date
     * here. A member that makes NaN or infinity stops at that step, as a lone simulation does, and
     * says so when it is measured; the others go on, and this succeeds. */
    bool (*step)(engine_roster *roster, size_t cohort, engine_run *run, gridstep_error *err);

    void (*destroy)(engine_roster *roster); /* with its members */
} engine_roster_methods;

/* The first member of each kind. */
struct engine_roster {
    const engine_roster_methods *methods;
    size_t cohort_count; /* after `start` */
};

/* These borrow the device. */
bool engine_rule_roster(device_context *device, const engine_choices *choices, engine_roster **out,
                        gridstep_error *err);
bool engine_model_roster(device_context *device, const engine_choices *choices, engine_roster **out,
                         gridstep_error *err);

#endif
