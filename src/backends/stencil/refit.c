/* Plans a group again for a caller that keeps asking for the same few steps. That takes a build, so
 * it waits until the steps that do not fill a launch have taken about as long. */
#include "backends/stencil/group.h"

#define BUILD_SECONDS 1.0

static void take_plan(stencil_group *group, planner_stencil_plan plan)
{
    group->plan = plan;
    device_program_free(group->program);
    group->program = NULL;
    device_program_free(group->subnormals.scaled);
    group->subnormals = (stencil_subnormals){.are_slow = group->subnormals.are_slow};
    group->is_running_known = false;
}

/* A call that is a little shorter, such as the last before an output, is no reason to go back. */
static void restore_first_plan(stencil_group *group, uint64_t steps)
{
    stencil_refitting *own = &group->refitting;
    if (!own->first_plan.family || steps <= own->fitted_steps) return;
    base_text_free(&group->plan.source);
    take_plan(group, own->first_plan);
    own->first_plan = (planner_stencil_plan){0};
}

static bool plan_again(stencil_group *group, uint64_t steps, gridstep_error *err)
{
    stencil_refitting *own = &group->refitting;
    planner_stencil_job job = stencil_job(group);
    job.tunables = group->tuning.config.tunables;
    job.steps_at_a_time = steps;
    planner_stencil_plan other;
    if (!planner_stencil_refit(&job, &group->plan, &other)) return true;
    device_program *program = NULL;
    const bool ok =
        (other.scratch_bytes <= group->scratch.bytes ||
         (runtime_reserve(group->device, other.scratch_bytes, &group->scratch, err) &&
          device_clear(group->device, group->scratch, other.scratch_bytes, err))) &&
        stencil_build_if_untested(group, &other.source, other.full.group_size, &program, err);
    if (!ok) {
        base_text_free(&other.source);
        return device_plan_again(group->device, err); /* the present plan will do */
    }
    if (own->first_plan.family)
        base_text_free(&group->plan.source);
    else
        own->first_plan = group->plan;
    own->fitted_steps = steps;
    take_plan(group, other);
    group->program = program;
    return true;
}

bool stencil_refit(stencil_group *group, uint64_t steps, uint64_t total, gridstep_error *err)
{
    stencil_refitting *own = &group->refitting;
    if (!steps) return true;
    restore_first_plan(group, steps);
    if (steps != own->last_steps) own->leftover_seconds = 0;
    own->last_steps = steps;
    if (own->leftover_seconds >= BUILD_SECONDS) {
        own->leftover_seconds = 0;
        return plan_again(group, steps, err);
    }
    if (group->plan.rest_seconds > 0)
        own->leftover_seconds += (double)(steps % group->plan.depth) * group->plan.rest_seconds *
                                 (double)total / (double)steps;
    return true;
}
