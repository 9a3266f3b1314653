#include "sim/shrink.h"

#include <math.h>
#include <stdlib.h>

#include "base/clock.h"

/* Fewer cells than these step in less time than a launch takes. */
#define MIN_DROPPED_CELLS 0x1p17

bool sim_should_shrink(const core_job *job, size_t count, size_t kept)
{
    /* Along an unbounded axis, tiles or a margin lie round the live cells. */
    const core_box held = core_domain_extent(&job->domain, core_box_grown(job->first_box, 64));
    return kept && 3 * kept <= 2 * count &&
           (double)(count - kept) * fmax(core_box_area(held), 4096) >= MIN_DROPPED_CELLS;
}

bool sim_kept_reserve(sim_kept *kept, size_t count, gridstep_error *err)
{
    kept->jobs = (const core_job **)calloc(count, sizeof(void *));
    kept->members = calloc(count, sizeof *kept->members);
    return (kept->jobs && kept->members) || base_out_of_memory(err);
}

void sim_kept_free(sim_kept *kept)
{
    free((void *)kept->jobs);
    free(kept->members);
}

static bool copy_cells(const sim_kept *kept, void *from, void **to, gridstep_error *err)
{
    const backend_ops *backend = kept->backend;
    core_start *starts = calloc(kept->count, sizeof *starts);
    bool ok = starts || base_out_of_memory(err);
    for (size_t i = 0; ok && i < kept->count; i++) {
        core_stats stats = {0};
        core_state state = {0};
        ok = backend->reduce(from, kept->members[i], 0, BACKEND_BOUNDS, &stats, err);
        backend->read(from, kept->members[i], &state);
        starts[i] = (core_start){.states = kept->jobs[i]->rule->states, .cells = state.cells};
        if (stats.population) starts[i].box = stats.live;
    }
    ok = ok &&
         backend->create(kept->jobs, kept->count, kept->options, to, &(backend_info){0}, err) &&
         backend->start(*to, 0, 0, kept->count, starts, err);
    free(starts);
    return ok;
}

bool sim_shrink_cells(const sim_kept *kept, void **cells, bool *has_shrunk, gridstep_error *err)
{
    void *smaller = NULL;
    gridstep_error cause = {0};
    *has_shrunk = copy_cells(kept, *cells, &smaller, &cause);
    void *unused = *has_shrunk ? *cells : smaller;
    if (unused) kept->backend->destroy(unused);
    if (*has_shrunk) *cells = smaller;
    const bool ok =
        cause.status != GRIDSTEP_DEVICE || base_fail(err, cause.status, "%s", cause.message);
    gridstep_error_clear(&cause);
    return ok;
}

/* ---- A launch group ---- */

void sim_leave_group(gridstep_sim *sim, gridstep_sim *copy)
{
    sim->host_cells = copy;
    sim->group = copy->group;
    sim->member = 0;
}

/* Moves the members that are kept to the front, in their order. */
static void renumber(sim_group *group, const sim_kept *kept)
{
    sim_drop_checkpoint(group);
    for (size_t i = 0; i < kept->count; i++) {
        gridstep_sim *sim = group->sims[kept->members[i]];
        group->sims[kept->members[i]] = group->sims[i];
        group->sims[i] = sim;
        sim->member = i;
    }
    group->count = kept->count;
    group->clock = group->sims[0]->report.step;
}

bool sim_shrink_group(sim_group *group, gridstep_report *report, gridstep_error *err)
{
    size_t left = 0;
    for (size_t i = 0; i < group->count; i++) left += !group->sims[i]->host_cells;
    if (!sim_should_shrink(&group->sims[0]->job, group->count, left)) return true;
    const double started_at = base_now();
    sim_kept kept = {.backend = group->backend, .options = &group->options};
    bool has_shrunk = false, ok = sim_kept_reserve(&kept, left, err);
    for (size_t i = 0; ok && i < group->count; i++) {
        if (group->sims[i]->host_cells) continue;
        kept.jobs[kept.count] = &group->sims[i]->job;
        kept.members[kept.count++] = i;
    }
    ok = ok && sim_shrink_cells(&kept, &group->cells, &has_shrunk, err);
    if (has_shrunk) renumber(group, &kept);
    sim_kept_free(&kept);
    report->seconds += base_now() - started_at;
    return ok;
}
