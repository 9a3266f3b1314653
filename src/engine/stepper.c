#include "engine/stepper.h"

families_target engine_target_of(const device_context *device, engine_tuning tuning)
{
    const device_info *info = device_describe(device);
    return (families_target){
        .is_cpu = info->is_cpu,
        .has_ptx = info->has_ptx && !tuning.portable,
        .compute_units = (uint32_t)info->about.compute_units,
        .largest_group = info->largest_group,
        .local_memory = info->local_memory,
    };
}

static bool finish(engine_stepper *stepper, engine_run *run, gridstep_error *err)
{
    run->report->finishes++;
    if (!device_finish(stepper->device, err)) run->lost = true;
    return !run->lost;
}

/* A pending launch takes memory and delays Ctrl-C, so no more than twice this many are pending:
 * at most 256, and on large grids only some tens of milliseconds' worth. */
static uint64_t launches_per_mark(const engine_stepper *stepper, const engine_kernel *kernel)
{
    const uint64_t work = UINT64_C(1) << (device_describe(stepper->device)->is_cpu ? 29 : 34);
    return BASE_CLAMP(work / kernel->work / kernel->depth, 1, 256);
}

static bool after_launch(engine_stepper *stepper, const engine_launch *launch, engine_run *run,
                         gridstep_error *err)
{
    stepper->current = !stepper->current;
    run->done += launch->steps;
    run->report->launches++;
    run->report->work_groups = launch->groups;
    run->report->steps_per_launch = BASE_MAX(run->report->steps_per_launch, launch->steps);

    const uint64_t finished = stepper->steps_at_mark;
    if (launch->marked) {
        stepper->steps_at_mark = run->done;
        stepper->unmarked_launches = 0;
    }
    if (stepper->strategy == ENGINE_FINISH_EACH)
        return finish(stepper, run, err) && engine_run_continues(run, run->done, err);
    return !launch->marked || engine_run_continues(run, finished, err);
}

bool engine_stepper_enqueue(engine_stepper *stepper, const engine_kernel *kernel, uint64_t steps,
                            engine_run *run, gridstep_error *err)
{
    const uint64_t end = run->done + steps, pace = launches_per_mark(stepper, kernel);
    while (run->done < end) {
        engine_launch launch = {
            .in = stepper->buffers[stepper->current],
            .out = stepper->buffers[!stepper->current],
            .time = run->report->step + run->done,
            .marked = ++stepper->unmarked_launches >= pace,
            .steps = (uint32_t)BASE_MIN(kernel->depth, end - run->done),
        };
        run->lost = !kernel->enqueue(kernel->context, &launch, err);
        if (run->lost || !after_launch(stepper, &launch, run, err)) return false;
        if (launch.is_last) break;
    }
    return true;
}

bool engine_stepper_end(engine_stepper *stepper, engine_run *run, gridstep_error *err)
{
    stepper->unmarked_launches = stepper->steps_at_mark = 0;
    return !run->lost && (stepper->strategy == ENGINE_FINISH_EACH || finish(stepper, run, err));
}
