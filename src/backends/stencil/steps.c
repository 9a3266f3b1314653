/* Steps a launch group of models, and finds the very step at which a member blew up.
 * kernels/common/tasks.cl explains the stamps. */
#include <string.h>

#include "backends/stencil/group.h"
#include "base/clock.h"

void stencil_stop(stencil_member *member, uint64_t step)
{
    member->side = stencil_side(member);
    member->step = step;
    member->has_stopped = true;
    member->group->is_running_known = false;
}

/* Through the host, since it is rare: the caller has mended a member that blew up. */
static bool change_sides(const stencil_member *member, gridstep_error *err)
{
    enum { PIECE = 1 << 16 };
    const stencil_group *c = member->group;
    const device_buffer *buffers = c->stepper.buffers;
    const uint64_t size = core_type_size(member->model->type);
    const uint64_t cells = (uint64_t)c->stencil.slots * codegen_array_stride(member->model, 0);
    char piece[PIECE];
    for (uint64_t at = member->offset * size, end = at + cells * size; at < end; at += PIECE) {
        const size_t bytes = BASE_MIN(end - at, PIECE);
        if (!device_read(c->device, buffers[member->side], at, piece, bytes, err) ||
            !device_write(c->device, buffers[!member->side], at, piece, bytes, err))
            return false;
    }
    return true;
}

bool stencil_resume(stencil_member *member, uint64_t step, gridstep_error *err)
{
    stencil_group *c = member->group;
    if (c->members.count == 1) c->stepper.current = member->side;
    if (member->side != c->stepper.current && !change_sides(member, err)) return false;
    member->lag = step - member->step;
    member->has_stopped = c->is_running_known = false;
    return true;
}

/* ---- Launches ---- */

/* Takes the members of a table from the buffer `side` to the other. */
static bool launch_table(stencil_group *c, const stencil_table *table, int side,
                         runtime_launch *launch, gridstep_error *err)
{
    const bool is_rest = c->plan.rest.kernel && launch->steps < c->plan.depth;
    if (c->plan.rest.kernel)
        launch->steps = is_rest ? 1 : launch->steps - launch->steps % c->plan.depth;
    const planner_launch *how = is_rest ? &c->plan.rest : &c->plan.full;
    const uint64_t tasks = table->tasks[is_rest];
    launch->groups = how->most_groups ? BASE_MIN(tasks, how->most_groups) : tasks;
    if (launch->crew.board.handle)
        launch->groups = BASE_MIN(launch->groups, launch->crew.most_groups);
    return device_launch(
        c->subnormals.uses_scaled ? c->subnormals.scaled : c->program, how->kernel,
        (device_range){launch->groups, how->group_size},
        DEVICE_ARGUMENTS(DEVICE_BUFFER(c->stepper.buffers[side]),
                         DEVICE_BUFFER(c->stepper.buffers[!side]), DEVICE_BUFFER(c->constants),
                         DEVICE_BUFFER(table->rows), DEVICE_BUFFER(c->scratch),
                         DEVICE_BUFFER(c->faults), DEVICE_U32(table->members.count),
                         DEVICE_U32(tasks), DEVICE_U64(launch->time), DEVICE_U32(side),
                         DEVICE_U32(launch->steps), RUNTIME_BARRIER_ARGUMENTS(launch->crew)),
        launch->marked, err);
}

static size_t stamp_bytes(const stencil_table *table)
{
    return 2 * sizeof(uint64_t) * table->members.count;
}

/* Copy 0 is read while the host waits, and 1 and 2 in turn while it does not. */
static uint64_t *stamps_of(const stencil_group *c, int copy)
{
    return c->stamps + 2 * c->members.count * (size_t)copy;
}

static uint64_t stamp_at(const uint64_t *stamps, size_t row)
{
    return stamps[2 * row] | stamps[2 * row + 1];
}

static size_t count_stamps(const uint64_t *stamps, const stencil_table *table)
{
    size_t count = 0;
    for (size_t row = 0; row < table->members.count; row++) count += stamp_at(stamps, row) != 0;
    return count;
}

static bool advance(void *context, runtime_launch *launch, gridstep_error *err)
{
    stencil_group *c = context;
    const stencil_table *table = &c->running;
    /* The stepper waits for each launch with barriers, and a marked launch waits for the one
     * before. Either way, the glimpse that went before that one has arrived. */
    const bool glimpses =
        (launch->marked || launch->crew.board.handle) && core_is_real(c->stencil.model->type);
    c->glimpse ^= glimpses;
    if ((glimpses && !device_read_later(c->device, c->faults, stamps_of(c, 1 + c->glimpse),
                                        stamp_bytes(table), err)) ||
        !launch_table(c, table, c->stepper.current, launch, err))
        return false;
    launch->is_last =
        glimpses && count_stamps(stamps_of(c, 1 + !c->glimpse), table) == table->members.count;
    return true;
}

/* Waits for the queue, and moves the stamps of a table's members to copy 0. */
static bool take_stamps(stencil_group *c, const stencil_table *table, gridstep_error *err)
{
    return device_read(c->device, c->faults, 0, c->stamps, stamp_bytes(table), err) &&
           (!count_stamps(c->stamps, table) ||
            device_clear(c->device, c->faults, stamp_bytes(table), err));
}

/* ---- Members that blew up ---- */

/* Takes those suspects that lie in one buffer up to `steps` further. One that goes bad stays where
 * it was, unless that was a single step: then it has found its end. */
static bool probe(stencil_group *c, stencil_list suspects, int side, uint32_t steps,
                  gridstep_error *err)
{
    stencil_list *chosen = &c->chosen.members;
    chosen->count = 0;
    for (size_t i = 0; i < suspects.count; i++) {
        stencil_member *member = suspects.at[i];
        member->addend = (int64_t)member->step;
        if (!member->has_stopped && member->side == side) chosen->at[chosen->count++] = member;
    }
    if (!chosen->count) return true;
    if (!stencil_table_write(c, &c->chosen, err) ||
        !launch_table(c, &c->chosen, side, &(runtime_launch){.steps = steps}, err) ||
        !take_stamps(c, &c->chosen, err))
        return false;
    for (size_t i = 0; i < chosen->count; i++) {
        stencil_member *member = chosen->at[i];
        const bool is_bad = stamp_at(c->stamps, i);
        if (is_bad && steps > 1) continue;
        member->side = !side;
        member->step += steps;
        member->has_stopped = is_bad;
    }
    return true;
}

/* The suspects are back at the start of their bad rounds. Halving the steps closes in on the bad
 * one, if the kernel can take any number. */
static bool replay(stencil_group *c, stencil_list suspects, gridstep_error *err)
{
    uint32_t within = c->plan.depth;
    while (within) {
        const uint32_t steps = c->plan.rest.kernel ? 1 : (within + 1) / 2;
        if (!probe(c, suspects, 0, steps, err) || !probe(c, suspects, 1, steps, err)) return false;
        within = steps > 1 ? steps : within - 1;
    }
    for (size_t i = 0; i < suspects.count; i++)
        if (!suspects.at[i]->has_stopped)
            return base_fail(err, GRIDSTEP_DEVICE,
                             "%s made a value that is not finite, but not when it took the same "
                             "steps again",
                             suspects.at[i]->base.device_name);
    return true;
}

static bool stop_the_bad(stencil_group *c, gridstep_error *err)
{
    if (!take_stamps(c, &c->running, err)) return false;
    stencil_list running = c->running.members, suspects = {running.at};
    for (size_t i = 0; i < running.count; i++) {
        const uint64_t stamp = stamp_at(c->stamps, i);
        if (!stamp) continue;
        stencil_member *member = suspects.at[suspects.count++] = running.at[i];
        member->side = (int)(stamp % 2);
        member->step = stamp / 2 - 1;
        c->is_running_known = false;
    }
    return !suspects.count || replay(c, suspects, err);
}

/* ---- Runs ---- */

static bool list_running(stencil_group *c, gridstep_error *err)
{
    stencil_list *running = &c->running.members;
    running->count = 0;
    for (size_t i = 0; i < c->members.count; i++) {
        stencil_member *member = c->members.at[i];
        member->addend = (int64_t)(0 - member->lag);
        if (!member->has_stopped) running->at[running->count++] = member;
    }
    memset(stamps_of(c, 1), 0, 4 * sizeof(uint64_t) * c->members.count);
    return c->is_running_known = stencil_table_write(c, &c->running, err);
}

/* A caller that keeps asking for the same few steps gets launches to suit, once those that are left
 * over have taken about as long as a build does. */
static void refit(stencil_group *c, uint64_t steps)
{
    if (steps != c->last_steps) c->leftover_seconds = 0;
    c->last_steps = steps;
    const bool is_due = c->leftover_seconds >= 1;
    c->leftover_seconds =
        is_due ? 0 : c->leftover_seconds + planner_leftover_seconds(&c->plan, steps);
    if (!is_due) return;
    planner_stencil_job job = stencil_job(c);
    job.steps_at_a_time = steps;
    if (!planner_stencil_refit(&job, &c->plan)) return;
    device_program_free(c->program);
    c->program = NULL;
    device_program_free(c->subnormals.scaled);
    c->subnormals = (stencil_subnormals){.are_slow = c->subnormals.are_slow};
    c->is_running_known = false;
}

/* Writing the table also waits for the starting values. */
static bool prepare(stencil_group *c, gridstep_error *err)
{
    return (c->program || (base_text_ok(&c->plan.source, err) &&
                           device_build(c->device, c->plan.source.data, &c->program, err))) &&
           (c->is_running_known || list_running(c, err));
}

/* Takes the run's steps in spans, between which the program may change. */
static bool enqueue(stencil_group *c, const runtime_kernel *kernel, runtime_run *run,
                    gridstep_error *err)
{
    const uint64_t end = run->done + run->steps;
    uint64_t goal;
    bool ok;
    do {
        const uint64_t before = run->done;
        uint64_t steps = end - before;
        ok = stencil_watch_subnormals(c, run, &steps, err) &&
             runtime_stepper_enqueue(&c->stepper, kernel, steps, run, err);
        goal = before + steps;
        if (c->subnormals.are_met) run->report->subnormal_steps += run->done - before;
    } while (ok && run->done == goal && goal < end);
    return ok;
}

bool stencil_group_step(stencil_group *c, runtime_run *run, gridstep_error *err)
{
    refit(c, run->steps);
    if (c->stencil.slots && !prepare(c, err)) return false;
    if (!c->running.members.count) {
        run->done = run->steps;
        return true;
    }
    c->surveyed[0] = c->surveyed[1] = 0;
    const uint64_t bytes =
        c->stencil.cells * (uint64_t)c->stencil.slots * core_type_size(c->stencil.model->type);
    /* Forming a crew and hearing from it takes as long as a few plain launches. */
    const bool syncs = c->plan.syncs && (c->stepper.strategy == RUNTIME_GLOBAL_SYNC ||
                                         run->steps > 8 * (uint64_t)c->plan.depth);
    const runtime_kernel kernel = {advance, c, c->plan.depth, c->plan.work, bytes, syncs};
    const double start = base_now();
    const bool enqueued = enqueue(c, &kernel, run, err);
    const bool ended = runtime_stepper_end(&c->stepper, run, err);
    run->report->seconds += base_now() - start;
    run->lost = !ended || !stop_the_bad(c, err);
    return !run->lost && enqueued;
}
