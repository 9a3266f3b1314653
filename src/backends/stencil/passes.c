/* Steps a launch group of models that have passes. kernels/families/passes.cl explains why the host
 * can enqueue launches without knowing which passes they will run. */
#include <stdlib.h>
#include <string.h>

#include "backends/stencil/group.h"
#include "base/clock.h"

/* Launches between two looks at the states. At most twice as many come after the end. */
enum { FIRST_SPAN = 4, MAX_SPAN = 128 };

/* Gives the model no pass but the tick if it is only looked at, and else its update as a pass. */
static planner_passes plan_without_passes(planner_stencil_job job, const codegen_layout *layout,
                                          const planner_passes_options *options)
{
    codegen_stencil stencil = *job.stencil;
    core_model model = {0};
    memcpy(&model, stencil.model, offsetof(core_model, variants));
    core_store stores[CORE_MAX_ARRAYS];
    core_pass passes[2];
    codegen_update_as_passes(&model, stores, passes);
    model.passes = passes + options->only_looks;
    model.pass_count = 2 - options->only_looks;
    stencil.model = &model;
    job.stencil = &stencil;
    if (options->only_looks) job.mode = PLANNER_BLOCKED;
    return planner_plan_passes(&job, layout, options);
}

static bool are_same(const planner_passes_options *a, const planner_passes_options *b)
{
    return a->field_count == b->field_count &&
           memcmp(a->fields, b->fields, sizeof a->fields) == 0 && a->digests == b->digests &&
           a->fuses == b->fuses && a->only_looks == b->only_looks &&
           a->leaves_open == b->leaves_open;
}

static bool allocate(stencil_group *group, gridstep_error *err)
{
    stencil_passes *own = &group->passes;
    device_context *device = group->device;
    const size_t count = group->members.count, bytes = count * own->state_bytes;
    const size_t partials = 2 * count * (size_t)own->plan.reductions * own->plan.groups;
    own->copies = calloc(3, bytes);
    return (own->copies || base_out_of_memory(err)) &&
           device_allocate(device, bytes, &own->states[0], err) &&
           device_allocate(device, bytes, &own->states[1], err) &&
           device_allocate(device, partials * sizeof(passes_partial), &own->partials, err) &&
           device_allocate(device, count * sizeof(passes_flags), &own->flags, err) &&
           device_clear(device, own->flags, own->flags.bytes, err) &&
           runtime_reserve(device, own->plan.scratch_bytes, &own->scratch, err);
}

static bool try_to_open(stencil_group *group, const planner_passes_options *options,
                        gridstep_error *err)
{
    stencil_passes *own = &group->passes;
    const core_model *model = group->stencil.model;
    if (own->copies && are_same(&own->options, options)) return true;
    stencil_passes_close(own);
    planner_stencil_job job = stencil_job(group);
    if (job.mode == PLANNER_SYNCED && !group->tuning.profile)
        job.target.about.compute_units = runtime_usable_units(&job.target);
    own->options = *options;
    own->every = UINT64_MAX;
    own->plan = model->pass_count && !options->only_looks
                    ? planner_plan_passes(&job, group->layout, options)
                    : plan_without_passes(job, group->layout, options);
    own->state_bytes = sizeof(passes_state) +
                       sizeof(uint64_t) * (size_t)(core_all_params(model) + own->plan.observed + 1);
    if (base_text_ok(&own->plan.source, err) &&
        stencil_build_if_untested(group, &own->plan.source, own->plan.group_size, &own->program,
                                  err) &&
        allocate(group, err))
        return true;
    stencil_passes_close(own);
    return false;
}

bool stencil_passes_open(stencil_group *group, const planner_passes_options *options,
                         gridstep_error *err)
{
    while (!try_to_open(group, options, err))
        if (!device_plan_again(group->device, err)) return false;
    return true;
}

void stencil_passes_close(stencil_passes *passes)
{
    device_buffer *const buffers[] = {&passes->states[0], &passes->states[1], &passes->partials,
                                      &passes->flags,     &passes->traces,    &passes->scratch,
                                      &passes->rows};
    for (size_t i = 0; i < BASE_COUNT(buffers); i++) device_release(buffers[i]);
    device_program_free(passes->program);
    base_text_free(&passes->plan.source);
    free(passes->copies);
    free(passes->analysed);
    free(passes->host_partials);
    *passes = (stencil_passes){0};
}

/* ---- States ---- */

static passes_state *state_of(const stencil_group *group, int copy, size_t member)
{
    const stencil_passes *own = &group->passes;
    return (passes_state *)(own->copies +
                            ((size_t)copy * group->members.count + member) * own->state_bytes);
}

static uint64_t trace_width(const stencil_member *member)
{
    return (uint64_t)core_probe_start(member->model, member->model->probe_count);
}

/* Each member gets room for a trace of all the steps. */
static bool write_states(stencil_group *group, const backend_progress *members, uint64_t steps,
                         gridstep_error *err)
{
    uint64_t traced = 0;
    for (size_t i = 0; i < group->members.count; i++) {
        const stencil_member *member = group->members.at[i];
        passes_state *state = state_of(group, 0, i);
        *state = (passes_state){.time = (int64_t)members[i].step,
                                .flipped = member->flipped,
                                .trace = traced,
                                .round = state->round,
                                .time_outs = state->time_outs,
                                .status = members[i].is_stopped ? PASSES_STOPPED : PASSES_RUNNING};
        traced += steps * trace_width(member);
        uint64_t *params = (uint64_t *)(state + 1);
        for (int n = 0; n < core_all_params(member->model); n++)
            params[n] = member->model->params[n].bits;
    }
    const device_buffer to = group->passes.states[group->passes.current];
    return (!traced ||
            runtime_reserve(group->device, traced * core_type_size(group->stencil.model->type),
                            &group->passes.traces, err)) &&
           device_write(group->device, to, 0, state_of(group, 0, 0), to.bytes, err);
}

bool stencil_passes_read_trace(const stencil_group *group, size_t index, char *to,
                               gridstep_error *err)
{
    const stencil_member *member = group->members.at[index];
    const passes_state *state = state_of(group, 0, index);
    const uint64_t count = state->steps * trace_width(member),
                   size = core_type_size(member->model->type);
    return !count || device_read(group->device, group->passes.traces, (state->trace - count) * size,
                                 to, count * size, err);
}

/* The steps that every member has either taken or will never take; UINT64_MAX if none is running.
 */
static uint64_t common_steps(const stencil_group *group, int copy)
{
    uint64_t steps = UINT64_MAX;
    for (size_t i = 0; i < group->members.count; i++) {
        const passes_state *state = state_of(group, copy, i);
        if (state->status == PASSES_RUNNING) steps = BASE_MIN(steps, state->steps);
    }
    return steps;
}

/* The fewest steps that leave no member in the middle of one. */
static uint64_t nearest_goal(const stencil_group *group)
{
    uint64_t goal = 0;
    for (size_t i = 0; i < group->members.count; i++) {
        const passes_state *state = state_of(group, 0, i);
        goal =
            BASE_MAX(goal, state->steps + (!state->status && (state->pass || state->is_pending)));
    }
    return goal;
}

/* A step that fails counts as taken. Returns whether a NaN flag may be set. */
static bool take_state(stencil_member *member, const passes_state *state,
                       backend_progress *progress)
{
    if (progress->is_stopped) return false;
    core_model *model = member->model;
    const uint64_t *params = (const uint64_t *)(state + 1);
    for (int i = 0; i < model->param_count; i++) model->params[i].bits = params[i];
    member->flipped = state->flipped;
    backend_advance(progress, state->steps + (state->status > PASSES_STOPPED),
                    (double)core_array_cells(model, 0));
    progress->is_stopped = state->status != PASSES_RUNNING;
    progress->has_met_stop = state->status == PASSES_STOPPED;
    progress->failure = state->status == PASSES_FAILED ? model->passes[state->pass].message : NULL;
    return state->status == PASSES_NOT_FINITE;
}

/* ---- Launches ---- */

/* The kernel needs a row for every member, and the stepper's table has only those that run. */
static stencil_table *table_of(stencil_group *group)
{
    return stencil_steps_by_passes(group) ? &group->running : &group->chosen;
}

bool stencil_passes_launch(stencil_group *group, uint64_t goal, uint32_t max_passes, bool marked,
                           runtime_run *run, gridstep_error *err)
{
    stencil_passes *own = &group->passes;
    own->current ^= 1;
    run->report->launches++;
    const int first = own->options.only_looks ? group->stepper.current : 0;
    const uint64_t spins =
        own->plan.syncs ? runtime_barrier_spins(group->device, own->plan.work / max_passes) : 0;
    return device_launch(
        own->program, "advance",
        (device_range){own->plan.groups, own->plan.group_size, group->members.count},
        DEVICE_ARGUMENTS(
            DEVICE_BUFFER(group->stepper.buffers[first]),
            DEVICE_BUFFER(group->stepper.buffers[!first]), DEVICE_BUFFER(group->singles),
            DEVICE_BUFFER(group->constants), DEVICE_BUFFER(table_of(group)->rows),
            DEVICE_BUFFER(own->states[!own->current]), DEVICE_BUFFER(own->states[own->current]),
            DEVICE_BUFFER(own->partials), DEVICE_BUFFER(own->flags), DEVICE_BUFFER(own->traces),
            DEVICE_BUFFER(own->scratch), DEVICE_BUFFER(own->rows), DEVICE_U64(own->every),
            DEVICE_U64(goal), DEVICE_U32(max_passes), DEVICE_U64(spins)),
        marked, err);
}

static bool launch(stencil_group *group, uint64_t goal, bool marked, runtime_run *run,
                   gridstep_error *err)
{
    return stencil_passes_launch(group, goal, group->passes.plan.max_passes, marked, run, err);
}

/* The launches that should take the members from copy 0 of their states to the goal, or UINT64_MAX.
 * The last pass needs one more turn to end. */
static uint64_t launches_for(const stencil_group *group, uint64_t goal)
{
    const planner_passes *plan = &group->passes.plan;
    const uint64_t passes =
        base_saturating_mul(plan->passes_per_step, goal - common_steps(group, 0));
    const bool may_time_out = group->passes.time_outs > 0;
    return passes && passes < UINT64_MAX && !may_time_out ? passes / plan->max_passes + 1
                                                          : UINT64_MAX;
}

/* Enqueues until the members are seen to be at the goal, or are expected to get there. A marked
 * launch waits for the one before it, so the copy of the states that was enqueued before that has
 * arrived. With `cancelled`, it asks whether to go on. */
static bool enqueue(stencil_group *group, uint64_t goal, runtime_run *run,
                    gridstep_error *cancelled, gridstep_error *err)
{
    stencil_passes *own = &group->passes;
    const uint64_t max_span =
        BASE_CLAMP(device_describe(group->device)->pending_work / own->plan.work, 1, MAX_SPAN);
    uint64_t left = launches_for(group, goal), span = left < UINT64_MAX ? MAX_SPAN : FIRST_SPAN;
    for (uint64_t turn = 0;; turn++, span += span / 4) {
        span = BASE_CLAMP(span, 1, BASE_MIN(max_span, left));
        for (uint64_t i = 1; i < span; i++)
            if (!launch(group, goal, false, run, err)) return false;
        left -= span;
        if (!left) return launch(group, goal, false, run, err);
        const device_buffer states = own->states[own->current];
        if (!device_read_later(group->device, states, state_of(group, 1 + (int)(turn % 2), 0),
                               states.bytes, err) ||
            !launch(group, goal, true, run, err))
            return false;
        if (!turn) continue;
        const uint64_t steps = common_steps(group, 2 - (int)(turn % 2));
        if (steps >= goal || (cancelled && !runtime_run_continues(run, steps, cancelled)))
            return true;
        span = BASE_MAX(span, FIRST_SPAN);
    }
}

static void note_time_outs(stencil_group *group, gridstep_report *report)
{
    uint64_t all = 0;
    for (size_t i = 0; i < group->members.count; i++) all += state_of(group, 0, i)->time_outs;
    report->fallbacks += all - group->passes.time_outs;
    group->passes.time_outs = all;
}

/* Leaves the members' states in copy 0. After a cancellation they go on to the end of a step. */
static bool run_to(stencil_group *group, uint64_t goal, runtime_run *run, gridstep_error *cancelled,
                   gridstep_error *err)
{
    const stencil_passes *own = &group->passes;
    while (common_steps(group, 0) < goal) {
        const bool finishes = !run->skips_finish || group->stepper.strategy == RUNTIME_FINISH_EACH;
        run->report->finishes += finishes;
        if (!enqueue(group, goal, run, cancelled->status ? NULL : cancelled, err) ||
            (finishes && !device_finish(group->device, err)) ||
            !device_read(group->device, own->states[own->current], 0, state_of(group, 0, 0),
                         own->states->bytes, err))
            return false;
        note_time_outs(group, run->report);
        if (cancelled->status) goal = nearest_goal(group);
    }
    return true;
}

static bool run_all(stencil_group *group, runtime_run *run, gridstep_error *cancelled,
                    gridstep_error *err)
{
    if (group->stepper.strategy != RUNTIME_FINISH_EACH)
        return run_to(group, run->steps, run, cancelled, err);
    for (uint64_t done = 0; done < run->steps && common_steps(group, 0) == done; done++) {
        if (!run_to(group, done + 1, run, cancelled, err)) return false;
        if (cancelled->status || !runtime_run_continues(run, done + 1, cancelled)) break;
    }
    return true;
}

static bool prepare(stencil_group *group, gridstep_error *err)
{
    stencil_passes *own = &group->passes;
    stencil_table *table = table_of(group);
    if (!own->program && !device_build(group->device, own->plan.source.data, &own->program, err))
        return false;
    if (table == &group->running && group->is_running_known) return true;
    memcpy((void *)table->members.at, (const void *)group->members.at,
           group->members.count * sizeof(void *));
    table->members.count = group->members.count;
    if (!stencil_table_write(group, table, err)) return false;
    group->is_running_known |= table == &group->running;
    return true;
}

bool stencil_passes_begin(stencil_group *group, const backend_progress *members, uint64_t steps,
                          gridstep_error *err)
{
    if (!prepare(group, err)) return false;
    if (!steps) return true;
    group->reduced[0] = group->reduced[1] = 0;
    return write_states(group, members, steps, err);
}

static void report_work(const stencil_group *group, const runtime_run *run)
{
    const planner_passes *plan = &group->passes.plan;
    gridstep_report *report = run->report;
    const uint64_t steps = plan->passes_per_step ? plan->max_passes / plan->passes_per_step : 1;
    if (group->stepper.strategy != RUNTIME_FINISH_EACH)
        report->strategy = runtime_strategy_name(plan->syncs            ? RUNTIME_GLOBAL_SYNC
                                                 : plan->max_passes > 1 ? RUNTIME_BLOCKED
                                                                        : RUNTIME_QUEUED);
    report->work_groups = plan->groups * group->members.count;
    report->steps_per_launch =
        BASE_MAX(report->steps_per_launch, BASE_CLAMP(steps, 1, BASE_MAX(run->done, 1)));
    report->bytes_moved += (double)stencil_step_bytes(group) * (double)run->done;
}

bool stencil_passes_end(stencil_group *group, runtime_run *run, backend_progress *members,
                        gridstep_error *err)
{
    bool is_flagged = false;
    for (size_t i = 0; i < group->members.count; i++)
        is_flagged |= take_state(group->members.at[i], state_of(group, 0, i), &members[i]);
    run->done = nearest_goal(group);
    report_work(group, run);
    if (!is_flagged) return true;
    for (size_t i = 0; i < group->members.count; i++) state_of(group, 0, i)->round = 0;
    return device_clear(group->device, group->passes.flags, group->passes.flags.bytes, err);
}

bool stencil_passes_step(stencil_group *group, runtime_run *run, backend_progress *members,
                         gridstep_error *err)
{
    if (!stencil_passes_begin(group, members, run->steps, err)) return false;
    if (!run->steps) return true;
    gridstep_error cancelled = {0};
    const double start = base_now();
    run->lost = !run_all(group, run, &cancelled, err);
    run->report->seconds += base_now() - start;
    for (size_t i = 0; !run->lost && i < group->members.count; i++)
        run->lost = !stencil_passes_read_trace(group, i, members[i].trace, err);
    run->lost = run->lost || !stencil_passes_end(group, run, members, err);
    const bool ok = !run->lost && (!cancelled.status ||
                                   base_fail(err, cancelled.status, "%s", cancelled.message));
    gridstep_error_clear(&cancelled);
    return ok;
}

/* The observer's rows may not have been read yet, so this has a program and buffers of its own. */
bool stencil_passes_replay(stencil_group *group, stencil_list failed, gridstep_error *err)
{
    backend_progress *members = calloc(group->members.count, sizeof *members);
    if (!members) return base_out_of_memory(err);
    for (size_t i = 0, n = 0; i < group->members.count; i++) {
        stencil_member *member = group->members.at[i];
        members[i] = (backend_progress){.step = member->step,
                                        .is_stopped = n == failed.count || failed.at[n] != member};
        if (members[i].is_stopped) continue;
        n++;
        member->flipped = member->side ? UINT64_MAX : 0;
        member->side = 0;
        member->step++;
    }
    const stencil_passes observer = group->passes;
    group->passes = (stencil_passes){0};
    runtime_run run = {.steps = 1, .report = &(gridstep_report){0}};
    const bool ok = stencil_passes_open(group, &(planner_passes_options){0}, err) &&
                    stencil_passes_step(group, &run, members, err);
    stencil_passes_close(&group->passes);
    group->passes = observer;
    for (size_t i = 0; i < group->members.count; i++)
        group->members.at[i]->has_stopped &= members[i].is_stopped;
    free(members);
    return ok;
}
