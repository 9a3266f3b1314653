#include "sim/park.h"

#include <stdlib.h>
#include <string.h>

#include "core/dag/measure.h"
#include "sim/search_ahead.h"
#include "sim/shrink.h"

/* A model's constants are copied only for a snapshot. There is no copy if memory is short. */
static bool copy_member(gridstep_sim *sim, gridstep_sim **copy, gridstep_error *err)
{
    const gridstep_output snapshot = {.path = "member.snap"};
    const size_t outputs = sim->job.model && !sim_has_failed(sim);
    return gridstep_sim_copy(sim, &snapshot, outputs, copy, err) == GRIDSTEP_OK &&
           (*copy || base_fail(err, GRIDSTEP_NO_MEMORY, "no memory for a copy of a member"));
}

static bool copy_members(const sim_members *members, const bool *removes, gridstep_sim **copies,
                         gridstep_error *err)
{
    for (size_t i = 0; i < members->count; i++) {
        gridstep_sim *sim = members->sims[i];
        if (removes && removes[i]) continue;
        if (!sim_has_cells(sim, err)) return false;
        if (!sim->host_cells && !copy_member(sim, &copies[i], err)) return false;
    }
    for (size_t i = 0; i < members->group_count; i++)
        if (!sim_search_suspend(members->groups[i], err)) return false;
    return true;
}

void sim_park_again(gridstep_sim *sim)
{
    sim_leave_group(sim, sim->host_cells);
    sim->report.device = sim->host_cells->report.device;
    sim->is_lost = false;
    memcpy(sim->known, sim->host_cells->known,
           (size_t)core_job_fields(&sim->job) * sizeof *sim->known);
}

bool sim_park(sim_members *members, const bool *removes, gridstep_error *err)
{
    gridstep_sim **copies = (gridstep_sim **)calloc(members->count + 1, sizeof(void *));
    if (!copies) return base_out_of_memory(err);
    const bool ok = copy_members(members, removes, copies, err);
    for (size_t i = 0; !ok && i < members->count; i++) gridstep_sim_destroy(copies[i]);
    if (ok) {
        sim_members_disband(members);
        size_t kept = 0;
        for (size_t i = 0; i < members->count; i++) {
            gridstep_sim *sim = members->sims[i];
            if (removes && removes[i]) {
                sim_free(sim);
                continue;
            }
            if (copies[i]) sim->host_cells = copies[i];
            sim_park_again(sim);
            members->sims[kept++] = sim;
        }
        members->count = kept;
    }
    free((void *)copies);
    return ok;
}

bool sim_prepare_parked(gridstep_sim *sim, gridstep_error *err)
{
    core_state state;
    if (!sim_state(sim->host_cells, &state, err)) return false;
    sim->job.first_step = sim->report.step;
    sim->job.first_box = state.live;
    sim->job.needs_tree = sim->job.rule && core_needs_tree(state.cells, state.live);
    sim->group = NULL;
    return true;
}

void sim_unpark(gridstep_sim *sim)
{
    if (sim->job.rule && !sim_is_running(sim)) {
        sim_leave_group(sim, sim->host_cells);
        return;
    }
    gridstep_sim_destroy(sim->host_cells);
    sim->host_cells = NULL;
}
