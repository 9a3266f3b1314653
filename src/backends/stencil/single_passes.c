/* Takes a model's passes one launch at a time, and lets the caller change what lies between two. */
#include <stdlib.h>

#include "backends/stencil/group.h"

/* The member's state, as the last launch left it. */
static passes_state *state_of(const stencil_group *group)
{
    return (passes_state *)group->passes.copies;
}

static bool analyse(stencil_group *group, gridstep_error *err)
{
    stencil_passes *own = &group->passes;
    if (own->host_partials) return true;
    const int count = group->stencil.model->pass_count;
    if (!own->analysed) own->analysed = calloc((size_t)count, sizeof *own->analysed);
    bool ok = own->analysed != NULL;
    for (int i = 0; ok && i < count; i++)
        ok = codegen_analyse_pass(&group->stencil, &group->stencil.model->passes[i],
                                  &own->analysed[i]);
    if (ok) own->host_partials = malloc(own->partials.bytes);
    return own->host_partials || base_out_of_memory(err);
}

static bool begin(void *group, const backend_progress *member, uint64_t steps, gridstep_error *err)
{
    return stencil_passes_open(group, &(planner_passes_options){.leaves_open = true}, err) &&
           analyse(group, err) && stencil_flush_sources(group, steps, member, err) &&
           stencil_passes_begin(group, member, steps, err);
}

/* Where the pending pass's partial results are, in bytes. */
static uint64_t partials_offset(const stencil_group *group)
{
    return state_of(group)->turn * group->passes.partials.bytes / 2;
}

static size_t partials_bytes(const stencil_group *group, int reductions)
{
    return (size_t)reductions * group->passes.plan.groups * sizeof(passes_partial);
}

static bool read_partials(stencil_group *group, backend_pass_results *results, gridstep_error *err)
{
    const stencil_passes *own = &group->passes;
    if (!results->count) return true;
    if (!device_read(group->device, own->partials, partials_offset(group), own->host_partials,
                     partials_bytes(group, results->count), err))
        return false;
    const size_t groups = own->plan.groups;
    for (size_t i = 0; i < (size_t)results->count * groups; i++) {
        passes_partial *all = &results->partials[i / groups];
        *all = i % groups ? backend_merge(*all, own->host_partials[i]) : own->host_partials[i];
    }
    return true;
}

static bool advance(void *context, uint64_t goal, runtime_run *run, passes_state *state,
                    backend_pass_results *results, gridstep_error *err)
{
    stencil_group *group = context;
    const stencil_passes *own = &group->passes;
    uint32_t nan_flags[2];
    run->report->finishes++;
    if (!stencil_passes_launch(group, goal, 1, false, run, err) ||
        !device_read(group->device, own->states[own->current], 0, state_of(group), own->state_bytes,
                     err) ||
        !device_read(group->device, own->flags, 0, nan_flags, sizeof nan_flags, err))
        return false;
    *state = *state_of(group);
    *results = (backend_pass_results){0};
    if (!state->is_pending) return true;
    const codegen_pass *pass = &own->analysed[state->pass];
    group->members.at[0]->flipped =
        state->flipped ^ codegen_flips_with_copies(group->layout, pass->flips);
    results->is_not_finite = nan_flags[state->turn];
    results->count = pass->reductions;
    return read_partials(group, results, err);
}

/* The first work-group gets the results, and the others those of no cells. */
static bool set_results(void *context, const backend_pass_results *results, gridstep_error *err)
{
    const stencil_group *group = context;
    const stencil_passes *own = &group->passes;
    const size_t groups = own->plan.groups;
    for (size_t i = 0; i < (size_t)results->count * groups; i++)
        own->host_partials[i] =
            i % groups ? (passes_partial){.top = INT64_MIN} : results->partials[i / groups];
    const uint32_t flag = 1;
    return (!results->count ||
            device_write(group->device, own->partials, partials_offset(group), own->host_partials,
                         partials_bytes(group, results->count), err)) &&
           (!results->is_not_finite ||
            device_write(group->device, own->flags, state_of(group)->turn * sizeof flag, &flag,
                         sizeof flag, err));
}

static bool end(void *group, runtime_run *run, backend_progress *member, gridstep_error *err)
{
    const bool ok = stencil_passes_end(group, run, member, err);
    /* That has reported the plan's launches, which may take several passes. */
    run->report->steps_per_launch = 1;
    run->report->strategy = runtime_strategy_name(RUNTIME_FINISH_EACH);
    return ok;
}

static bool read_trace(void *group, void *to, gridstep_error *err)
{
    return stencil_passes_read_trace(group, 0, to, err);
}

const struct backend_pass_ops stencil_pass_ops = {
    .begin = begin,
    .advance = advance,
    .set_results = set_results,
    .end = end,
    .read_trace = read_trace,
};
