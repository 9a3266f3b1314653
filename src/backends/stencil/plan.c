/* Chooses a group's plan and layout, among those for which the device has room. */
#include "backends/checked_plans.h"
#include "backends/stencil/group.h"

/* Past this share, a device's memory may have too little left for the driver, and a slab's buffer
 * too little for tables and padding. */
#define FULL_SHARE 0.9

typedef struct {
    double all, largest; /* bytes, in all the buffers and in one */
} memory_need;

/* It also places the slots in that layout. */
static memory_need need_of(stencil_group *group, const codegen_layout *layout)
{
    const codegen_extent slots = stencil_place_slots(group, layout);
    const double size = (double)core_type_size(group->stencil.model->type);
    const double pairs = size * (double)slots.pairs, singles = size * (double)slots.singles,
                 constants = size * (double)group->constant_cells;
    return (memory_need){.all = 2 * pairs + singles + constants,
                         .largest = BASE_MAX(BASE_MAX(pairs, singles), constants)};
}

static bool fits(const device_profile *device, memory_need need)
{
    return need.all <= (double)device->about.memory &&
           (need.largest <= (double)device->about.largest_buffer || device->allows_larger_buffers);
}

planner_stencil_job stencil_job(const stencil_group *group)
{
    const device_profile *profile = runtime_profile_of(group->device, &group->tuning);
    return (planner_stencil_job){.target = device_within_limits(group->device, profile),
                                 .stencil = &group->stencil,
                                 .mode = runtime_mode_of(group->stepper.strategy),
                                 .steps_to_come = group->steps_to_come,
                                 .has_slow_subnormals = group->subnormals.are_slow};
}

/* A plan's kernels would not notice a float16 that overflows in a model of integers. */
static bool may_have_plan(const codegen_stencil *stencil)
{
    const core_model *model = stencil->model;
    if (!model->pass_count) return stencil->slots;
    return model->stages && stencil->field_slots &&
           (core_is_real(model->type) || !(stencil->own_types >> CORE_FLOAT16 & 1));
}

static const codegen_layout *layout_without_plan(const codegen_stencil *stencil)
{
    return stencil->model->pass_count ? &stencil->of_passes : &stencil->in_place;
}

bool stencil_build_if_untested(stencil_group *group, const base_text *source, size_t group_size,
                               device_program **program, gridstep_error *err)
{
    return device_describe(group->device)->is_tested || group_size <= 1 ||
           (base_text_ok(source, err) && device_build(group->device, source->data, program, err));
}

static bool find_plan(stencil_group *group, planner_stencil_job job, gridstep_error *err)
{
    planner_stencil_plan *plan = &group->plan;
    do {
        base_text_free(&plan->source);
        *plan = (planner_stencil_plan){0};
        if (!backend_plan_models(group->device, &group->tuning, job, plan, err)) return false;
        if (stencil_build_if_untested(group, &plan->source, plan->full.group_size, &group->program,
                                      err))
            return true;
    } while (device_plan_again(group->device, err));
    return false;
}

bool stencil_choose_plan(stencil_group *group, gridstep_error *err)
{
    const codegen_stencil *stencil = &group->stencil;
    planner_stencil_job job = stencil_job(group);
    const gridstep_device *about = &job.target.about;
    const memory_need twice = need_of(group, &stencil->out_of_place),
                      once = need_of(group, &stencil->in_place);
    job.must_be_in_place = !fits(&job.target, twice) ||
                           (twice.all > FULL_SHARE * (double)about->memory && once.all < twice.all);
    if (may_have_plan(stencil) && fits(&job.target, once) && !find_plan(group, job, err))
        return false;
    const memory_need need =
        need_of(group, group->plan.family ? planner_layout_of(stencil, &group->plan)
                                          : layout_without_plan(stencil));
    if (!fits(&job.target, need))
        return base_fail(err, GRIDSTEP_NO_MEMORY,
                         "the model needs %s of memory, in buffers of up to %s; %s has %s, and its "
                         "largest buffer is %s",
                         base_bytes(need.all).text, base_bytes(need.largest).text, about->name,
                         base_bytes((double)about->memory).text,
                         base_bytes((double)about->largest_buffer).text);
    return !stencil_steps_by_passes(group) ||
           (backend_check_passes(group->device, &group->tuning, &job, group->stepper.strategy,
                                 err) &&
            stencil_passes_open(group, &(planner_passes_options){0}, err));
}

/* Slabs are stepped by passes, and so have no plan. */
int64_t stencil_slab_rows(stencil_group *group)
{
    const codegen_stencil *stencil = &group->stencil;
    const gridstep_device *about = &runtime_profile_of(group->device, &group->tuning)->about;
    const memory_need need = need_of(group, layout_without_plan(stencil));
    const double share = (double)about->largest_buffer / need.largest;
    if (need.all > (double)about->memory || share >= 1) return 0;
    return (int64_t)(FULL_SHARE * share * (double)stencil->max_size[stencil->model->axes - 1]);
}
