#include "sim/batch.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/clock.h"
#include "sim/build.h"
#include "sim/context.h"
#include "sim/park.h"
#include "sim/step.h"

/* On a device, a turn is a multiple of so many steps, so that launches of several are full. */
enum { TURN_UNIT = 32 };

struct gridstep_batch {
    sim_members members;
    const device_context *device; /* NULL on the reference */
    uint64_t turn;                /* the steps that each group takes at a time */
    gridstep_report report;
    char device_name[sizeof(gridstep_device){0}.name];
};

static uint64_t whole_turn(const gridstep_batch *batch, double steps)
{
    return base_round_up((uint64_t)BASE_CLAMP(steps, 1, 0x1p40), batch->device ? TURN_UNIT : 1);
}

/* Before anything has been timed: a moment's work for the device, if the rule is not too costly. */
static uint64_t first_turn(const gridstep_batch *batch)
{
    double work = 0x1p22;
    if (batch->device) work = device_describe(batch->device)->batch_work;
    return whole_turn(
        batch, BASE_MIN(work / (double)(batch->members.bytes + 1), batch->device ? 4096 : 16));
}

/* Call it whenever the members or their groups have changed. */
static void adopt_members(gridstep_batch *batch)
{
    const sim_members *members = &batch->members;
    batch->device = members->context->device;
    batch->turn = first_turn(batch);
    batch->report.step = batch->report.steps = 0;
    batch->report.bit_portable = true;
    if (members->count)
        snprintf(batch->device_name, sizeof batch->device_name, "%s",
                 members->sims[0]->report.device);
    for (size_t i = 0; i < members->count; i++) {
        members->sims[i]->is_in_batch = true;
        batch->report.bit_portable &= members->sims[i]->report.bit_portable;
    }
}

/* `first` is the number of the first member that the caller has given. */
static bool blame_member(const sim_members *members, size_t first, uint64_t *failed_member,
                         gridstep_error *err)
{
    if (members->failed == UINT64_MAX || members->failed < first) return false;
    if (failed_member) *failed_member = members->failed - first;
    return !failed_member && base_fail(err, err->status, "member %" PRIu64 ": %s",
                                       members->failed - first, err->message);
}

bool sim_batch_create(const gridstep_batch_params *params, runtime_overrides tuning,
                      gridstep_batch **out, gridstep_error *err)
{
    gridstep_batch_params own = {0};
    *out = NULL;
    if (!sim_take_struct(params, &own, sizeof own, err)) return false;
    if (own.failed_member) *own.failed_member = UINT64_MAX;
    gridstep_batch *batch = calloc(1, sizeof *batch);
    if (!batch) return base_out_of_memory(err);
    if (!sim_build_batch(&own, tuning, &batch->members, err)) {
        blame_member(&batch->members, 0, own.failed_member, err);
        gridstep_batch_destroy(batch);
        return false;
    }
    batch->report.device = batch->device_name;
    batch->report.strategy = batch->members.strategy;
    adopt_members(batch);
    *out = batch;
    return true;
}

gridstep_status gridstep_batch_create(const gridstep_batch_params *params, gridstep_batch **out,
                                      gridstep_error *err)
{
    gridstep_error inner = {0};
    return base_return_status(sim_batch_create(params, (runtime_overrides){0}, out, &inner), &inner,
                              err);
}

void gridstep_batch_destroy(gridstep_batch *batch)
{
    if (!batch) return;
    sim_members_free(&batch->members);
    free(batch);
}

uint64_t gridstep_batch_count(const gridstep_batch *batch)
{
    return batch->members.count;
}

gridstep_sim *gridstep_batch_member(gridstep_batch *batch, uint64_t index)
{
    return index < batch->members.count ? batch->members.sims[index] : NULL;
}

gridstep_status gridstep_batch_report(const gridstep_batch *batch, gridstep_report *report,
                                      gridstep_error *err)
{
    gridstep_error inner = {0};
    return base_return_status(sim_give_struct(report, &batch->report, sizeof batch->report, &inner),
                              &inner, err);
}

/* ---- Changing the members ---- */

static bool park(gridstep_batch *batch, const bool *removes, gridstep_error *err)
{
    if (batch->members.context->comm)
        return base_invalid(err, "the members of a batch on several ranks cannot change");
    if (!sim_park(&batch->members, removes, err)) return false;
    adopt_members(batch);
    return true;
}

gridstep_status gridstep_batch_remove(gridstep_batch *batch, const bool *removes,
                                      gridstep_error *err)
{
    gridstep_error inner = {0};
    return base_return_status(park(batch, removes, &inner), &inner, err);
}

static bool add(gridstep_batch *batch, const gridstep_sim_params *const *members, uint64_t count,
                gridstep_error *err)
{
    const size_t first = batch->members.count;
    if (!park(batch, NULL, err)) return false;
    if (!sim_add_to_batch(&batch->members, members, BASE_MIN(count, RUNTIME_MAX_MEMBERS), err))
        return blame_member(&batch->members, first, NULL, err);
    adopt_members(batch);
    return true;
}

gridstep_status gridstep_batch_add(gridstep_batch *batch, const gridstep_sim_params *const *members,
                                   uint64_t count, gridstep_error *err)
{
    gridstep_error inner = {0};
    return base_return_status(add(batch, members, count, &inner), &inner, err);
}

/* ---- Stepping ---- */

/* A group whose members have all stopped counts as having taken the steps. */
static bool step_group(gridstep_batch *batch, size_t index, runtime_run *run, gridstep_error *err)
{
    const bool ok = sim_group_step(batch->members.groups[index], run, err);
    if (ok) run->done = run->steps;
    batch->members.groups[index]->batch_steps += run->done;
    return ok;
}

/* A turn should end soon after Ctrl-C, yet be long beside the wait at the end of each. */
static void fit_turn(gridstep_batch *batch, uint64_t steps, double seconds)
{
    const double wanted = BASE_CLAMP(0.001 * (double)batch->members.group_count, 0.2, 2);
    const double growth = wanted / BASE_MAX(seconds, wanted / 16);
    if (growth < 1 || steps == batch->turn) batch->turn = whole_turn(batch, growth * (double)steps);
}

static bool any_runs(const gridstep_batch *batch)
{
    for (size_t i = 0; i < batch->members.group_count; i++)
        if (sim_any_runs(batch->members.groups[i])) return true;
    return false;
}

/* The caller may stop only when all the groups have had their turn. */
static bool step_in_turns(gridstep_batch *batch, runtime_run *run, gridstep_error *err)
{
    while (run->done < run->steps) {
        const uint64_t left = run->steps - run->done;
        const uint64_t steps = any_runs(batch) ? BASE_MIN(batch->turn, left) : left;
        const uint64_t end = batch->report.steps + run->done + steps;
        const double started_at = base_now();
        for (size_t i = 0; i < batch->members.group_count; i++) {
            const uint64_t own = batch->members.groups[i]->batch_steps;
            runtime_run turn = {.steps = end - own, .report = run->report};
            if (own < end && !step_group(batch, i, &turn, err)) return false;
        }
        fit_turn(batch, steps, base_now() - started_at);
        run->done += steps;
        if (!runtime_run_continues(run, run->done, err)) return false;
    }
    return true;
}

static bool can_step(const gridstep_batch *batch, uint64_t steps, gridstep_error *err)
{
    for (size_t i = 0; i < batch->members.count; i++) {
        const gridstep_sim *sim = batch->members.sims[i];
        if (!sim_has_cells(sim, err))
            return base_fail(err, err->status, "member %zu: %s", i, err->message);
        if (steps > CORE_MAX_STEP - BASE_MAX(sim->report.step, batch->report.steps))
            return base_invalid(err, "member %zu: the step count would pass its limit of 2^63 - 1",
                                i);
    }
    return true;
}

static bool step(gridstep_batch *batch, runtime_run *run, gridstep_error *err)
{
    if (!batch->members.group_count && !add(batch, NULL, 0, err)) return false;
    if (!can_step(batch, run->steps, err)) return false;
    const bool ok = batch->members.group_count == 1 ? step_group(batch, 0, run, err)
                                                    : step_in_turns(batch, run, err);
    batch->report.step = batch->report.steps += run->done;
    for (size_t i = 0; !ok && err->status == GRIDSTEP_DEVICE && i < batch->members.count; i++)
        batch->members.sims[i]->is_lost = true;
    return ok;
}

gridstep_status gridstep_batch_step(gridstep_batch *batch, uint64_t steps,
                                    gridstep_progress_fn *on_progress, void *user,
                                    gridstep_error *err)
{
    gridstep_error inner = {0};
    runtime_run run = {steps, .on_progress = on_progress, .user = user, .report = &batch->report};
    return base_return_status(step(batch, &run, &inner), &inner, err);
}
