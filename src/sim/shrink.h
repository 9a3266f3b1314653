/* A backend steps every member of a group of rules, even those that have stopped. So once a third
 * of them have, the rest move to a smaller group, and the device spends its time on those alone. */
#ifndef SIM_SHRINK_H
#define SIM_SHRINK_H

#include "sim/sim.h"

/* Whether it pays to leave out all but `kept` of `count` members that are like this job. */
bool sim_should_shrink(const core_job *job, size_t count, size_t kept);

/* Some members of a backend's group. */
typedef struct {
    const backend_ops *backend;
    const backend_options *options;
    size_t count;
    const core_job **jobs;
    size_t *members; /* their places in the old group */
} sim_kept;

/* Makes room for `count`, and leaves the list empty. Free it even after a failure. */
bool sim_kept_reserve(sim_kept *kept, size_t count, gridstep_error *err);
void sim_kept_free(sim_kept *kept);

/* Replaces *cells with a group of only those, whose clock is to be the first one's step. It is no
 * failure if there is no room for both; then *has_shrunk is false. */
bool sim_shrink_cells(const sim_kept *kept, void **cells, bool *has_shrunk, gridstep_error *err);

/* Takes a member out of its group. It takes over the copy of its cells. */
void sim_leave_group(gridstep_sim *sim, gridstep_sim *copy);

/* Drops the members that have left, if that pays. */
bool sim_shrink_group(sim_group *group, gridstep_report *report, gridstep_error *err);

#endif
