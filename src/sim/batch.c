/* A batch hands each member to the roster of its kind, and keeps the rosters' launch groups in
 * step. */
#include "sim/batch.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/memory.h"
#include "sim/rule_sim.h"

enum { RULES, MODELS, KINDS };

/* On a device, slices are multiples of this, so that launches of several steps are full. */
enum { SLICE_UNIT = 32 };

typedef struct {
    sim_roster *roster;
    size_t index;
    uint64_t step; /* past the batch's only within a slice, or after one that failed */
} group;

struct gridstep_batch {
    runtime_options options;
    char *device_choice;
    device_context *device; /* NULL on the reference */
    sim_roster *rosters[KINDS];
    gridstep_sim **members;
    size_t count;
    group *groups;
    size_t cohort_count;
    uint64_t slice; /* the steps that each launch group takes in its turn */
    gridstep_report report;
    bool is_lent; /* the members are the caller's to use */
    bool lost;
};

/* ---- Creating ---- */

/* The bytes that are left for more members. */
typedef struct {
    uint64_t device, host;
} room;

/* Members on the plane grow, so half of the memory stays free. A launch group's cells lie in two
 * buffers.
 */
static room room_for(const gridstep_batch *batch, uint64_t limit)
{
    room r = {base_memory_limit() / 2, base_memory_limit() / 4};
    if (batch->device) {
        const gridstep_device *about = &device_describe(batch->device)->about;
        r.device = BASE_MIN(about->memory / 2, base_saturating_mul(about->largest_buffer, 2));
    }
    if (limit) r.device = BASE_MIN(r.device, limit);
    return r;
}

/* A guess on the safe side. A pattern waits on the host until the batch starts. */
static uint64_t host_bytes(gridstep_sim *sim, bool has_input, uint64_t device_bytes)
{
    if (sim->report.model) return 8192;
    const core_rule *rule = sim_as_rule(sim)->problem.rule;
    const uint64_t tree = sizeof(uint32_t) * rule->tree.node_count * (uint64_t)rule->states;
    const uint64_t tables =
        tree + rule->range.cells + (rule->file_text ? strlen(rule->file_text) : 0);
    return 4096 + tables + (has_input ? device_bytes / 2 : 0);
}

static bool open_roster(gridstep_batch *batch, int kind, gridstep_error *err)
{
    sim_roster **roster = &batch->rosters[kind];
    if (*roster) return true;
    if (!batch->device) return sim_lone_roster(&batch->options, roster, err);
    return (kind == RULES ? sim_rule_roster : sim_model_roster)(batch->device, &batch->options,
                                                                roster, err);
}

static bool agrees(const char *member, const char *batch, const char *what, gridstep_error *err)
{
    return !member || strcmp(member, batch) == 0 ||
           base_invalid(err, "its %s is '%s', but the batch's is '%s'", what, member, batch);
}

/* *out is NULL if there is no room for it. */
static bool add_member(gridstep_batch *batch, const gridstep_sim_params *given,
                       gridstep_shelf *shelf, room *left, gridstep_sim **out, gridstep_error *err)
{
    gridstep_sim_params params = {0};
    base_input input = {0};
    bool is_model = false;
    if (!sim_take_struct(given, &params, sizeof params, err) ||
        !agrees(params.device, batch->options.device, "device", err) ||
        !agrees(params.strategy, runtime_strategy_name(batch->options.strategy), "strategy", err) ||
        !sim_shelf_open(shelf, &params, &input, &is_model, err))
        return false;
    base_input *in = sim_has_input(&params) ? &input : NULL;
    const int kind = is_model ? MODELS : RULES;
    const uint64_t before = left->device;
    const bool ok = open_roster(batch, kind, err) &&
                    batch->rosters[kind]->methods->add(batch->rosters[kind], &params, in,
                                                       !batch->count, &left->device, out, err);
    base_input_close(&input);
    if (ok && *out) left->host -= BASE_MIN(left->host, host_bytes(*out, in, before - left->device));
    return ok;
}

static uint64_t whole_slice(const gridstep_batch *batch, double steps)
{
    const uint64_t unit = batch->device ? SLICE_UNIT : 1;
    return base_round_up((uint64_t)BASE_CLAMP(steps, 1, 0x1p40), unit);
}

/* Before anything has been timed: a moment's work for a device, if the rule is not too dear. */
static uint64_t first_slice(const gridstep_batch *batch, uint64_t bytes)
{
    double work = 0x1p22;
    if (batch->device) work = device_describe(batch->device)->is_cpu ? 0x1p28 : 0x1p34;
    return whole_slice(batch, BASE_MIN(work / (double)(bytes + 1), batch->device ? 4096 : 16));
}

static bool add_members(gridstep_batch *batch, const gridstep_batch_params *params,
                        gridstep_shelf *shelf, uint64_t *culprit, gridstep_error *err)
{
    const size_t most = BASE_MIN(params->count, RUNTIME_MAX_MEMBERS);
    batch->members = (gridstep_sim **)calloc(most, sizeof(gridstep_sim *));
    if (!batch->members) return base_out_of_memory(err);
    const room all = room_for(batch, params->memory);
    room left = all;
    for (gridstep_sim *sim = NULL; batch->count < most && left.host; sim = NULL) {
        if (!add_member(batch, params->members[batch->count], shelf, &left, &sim, err)) {
            *culprit = batch->count;
            return false;
        }
        if (!sim) break;
        sim->is_lent = &batch->is_lent;
        batch->members[batch->count++] = sim;
    }
    batch->slice = first_slice(batch, all.device - left.device);
    return true;
}

static bool start_roster(gridstep_batch *batch, sim_roster *roster, uint64_t *culprit,
                         gridstep_error *err)
{
    gridstep_sim *at_fault = NULL;
    if (!roster->methods->start(roster, &at_fault, err)) {
        for (size_t i = 0; i < batch->count; i++)
            if (batch->members[i] == at_fault) *culprit = i;
        return false;
    }
    group *groups =
        reallocarray(batch->groups, batch->cohort_count + roster->cohort_count + 1, sizeof *groups);
    if (!groups) return base_out_of_memory(err);
    batch->groups = groups;
    for (size_t i = 0; i < roster->cohort_count; i++)
        groups[batch->cohort_count++] = (group){roster, i};
    return true;
}

static bool open_device(gridstep_batch *batch, const gridstep_batch_params *params,
                        gridstep_error *err)
{
    gridstep_sim_params first = {0};
    if (!params->members || !params->count)
        return base_invalid(err, "a batch needs at least one member");
    if (!sim_take_struct(params->members[0], &first, sizeof first, err) ||
        !runtime_choose(params->device, params->strategy, &batch->options, err))
        return false;
    batch->options.warner = (base_warner){first.on_warning, first.user};
    batch->options.device = batch->device_choice = strdup(batch->options.device);
    if (!batch->device_choice) return base_out_of_memory(err);
    return runtime_wants_reference(&batch->options) ||
           runtime_open_device(&batch->options, &batch->device, err);
}

static bool fill(gridstep_batch *batch, const gridstep_batch_params *given, gridstep_shelf *shelf,
                 uint64_t *culprit, gridstep_error *err)
{
    gridstep_batch_params params = {0};
    if (!sim_take_struct(given, &params, sizeof params, err) || !open_device(batch, &params, err) ||
        !add_members(batch, &params, shelf, culprit, err))
        return false;
    for (int kind = 0; kind < KINDS; kind++)
        if (batch->rosters[kind] && !start_roster(batch, batch->rosters[kind], culprit, err))
            return false;
    batch->report = sim_begin(NULL, &batch->options).report;
    batch->report.device = batch->device ? device_describe(batch->device)->about.name : "reference";
    batch->report.bit_portable = true;
    for (size_t i = 0; i < batch->count; i++)
        batch->report.bit_portable &= batch->members[i]->report.bit_portable;
    batch->is_lent = true;
    return true;
}

static bool create(const gridstep_batch_params *params, runtime_options options,
                   gridstep_shelf *shelf, gridstep_batch **out, uint64_t *culprit,
                   gridstep_error *err)
{
    *out = NULL;
    *culprit = UINT64_MAX;
    gridstep_batch *batch = shelf ? calloc(1, sizeof *batch) : NULL;
    if (!batch) return base_out_of_memory(err);
    batch->options = options;
    if (fill(batch, params, shelf, culprit, err))
        *out = batch;
    else
        gridstep_batch_destroy(batch);
    return *out != NULL;
}

bool gridstep_wave_create(const gridstep_batch_params *params, gridstep_shelf *shelf,
                          gridstep_profiler *profiler, gridstep_batch **out, uint64_t *culprit,
                          gridstep_error *err)
{
    return create(params, (runtime_options){.profiler = profiler}, shelf, out, culprit, err);
}

bool sim_batch_create(const gridstep_batch_params *params, runtime_tuning tuning,
                      gridstep_batch **out, gridstep_error *err)
{
    gridstep_shelf *shelf = gridstep_shelf_create();
    uint64_t culprit;
    const bool ok = create(params, (runtime_options){.tuning = tuning}, shelf, out, &culprit, err);
    gridstep_shelf_destroy(shelf);
    if (ok || culprit == UINT64_MAX) return ok;
    return base_fail(err, err->status, "member %" PRIu64 ": %s", culprit, err->message);
}

gridstep_status gridstep_batch_create(const gridstep_batch_params *params, gridstep_batch **out,
                                      gridstep_error *err)
{
    gridstep_error inner = {0};
    return base_outcome(sim_batch_create(params, (runtime_tuning){0}, out, &inner), &inner, err);
}

void gridstep_batch_destroy(gridstep_batch *batch)
{
    if (!batch) return;
    batch->is_lent = false;
    for (int kind = 0; kind < KINDS; kind++)
        if (batch->rosters[kind]) batch->rosters[kind]->methods->destroy(batch->rosters[kind]);
    device_close(batch->device);
    free(batch->device_choice);
    free((void *)batch->members);
    free(batch->groups);
    free(batch);
}

uint64_t gridstep_batch_count(const gridstep_batch *batch)
{
    return batch->count;
}

gridstep_sim *gridstep_batch_member(gridstep_batch *batch, uint64_t index)
{
    return index < batch->count ? batch->members[index] : NULL;
}

gridstep_status gridstep_batch_report(const gridstep_batch *batch, gridstep_report *report,
                                      gridstep_error *err)
{
    gridstep_error inner = {0};
    return base_outcome(sim_give_struct(report, &batch->report, sizeof batch->report, &inner),
                        &inner, err);
}

/* ---- Stepping ---- */

static bool step_cohort(gridstep_batch *batch, group *c, runtime_run *run, gridstep_error *err)
{
    batch->report.step = c->step;
    const bool ok = c->roster->methods->step(c->roster, c->index, run, err);
    c->step += run->done;
    batch->lost = run->lost || (!ok && err->status == GRIDSTEP_DEVICE);
    return ok;
}

/* A slice should end soon after Ctrl-C, yet be long beside the wait at the end of each turn. */
static void fit_slice(gridstep_batch *batch, uint64_t steps, double seconds)
{
    const double wanted = BASE_CLAMP(0.001 * (double)batch->cohort_count, 0.2, 2);
    const double growth = wanted / BASE_MAX(seconds, wanted / 16);
    if (growth < 1 || steps == batch->slice)
        batch->slice = whole_slice(batch, growth * (double)steps);
}

/* The launch groups take turns, and the caller may stop only when all have had theirs. */
static bool step_in_slices(gridstep_batch *batch, runtime_run *run, gridstep_error *err)
{
    while (run->done < run->steps) {
        const uint64_t steps = BASE_MIN(batch->slice, run->steps - run->done);
        const uint64_t end = batch->report.steps + run->done + steps;
        const double start = base_now();
        for (group *c = batch->groups; c < batch->groups + batch->cohort_count; c++) {
            if (c->step >= end) continue;
            runtime_run turn = {end - c->step, .report = run->report};
            if (!step_cohort(batch, c, &turn, err)) return false;
        }
        fit_slice(batch, steps, base_now() - start);
        run->done += steps;
        if (!runtime_run_continues(run, run->done, err)) return false;
    }
    return true;
}

static bool can_step(const gridstep_batch *batch, uint64_t steps, gridstep_error *err)
{
    for (size_t i = 0; i < batch->count; i++) {
        const gridstep_sim *sim = batch->members[i];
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
    if (!can_step(batch, run->steps, err)) return false;
    if (!run->steps) return true;
    batch->is_lent = false;
    const bool ok = batch->cohort_count == 1 ? step_cohort(batch, batch->groups, run, err)
                                             : step_in_slices(batch, run, err);
    batch->is_lent = true;
    batch->report.step = batch->report.steps += run->done;
    if (!batch->lost) return ok;
    for (size_t i = 0; i < batch->count; i++) batch->members[i]->lost = true;
    err->status = GRIDSTEP_DEVICE;
    return false;
}

gridstep_status gridstep_batch_step(gridstep_batch *batch, uint64_t steps,
                                    gridstep_progress_fn *on_progress, void *user,
                                    gridstep_error *err)
{
    gridstep_error inner = {0};
    runtime_run run = {steps, .on_progress = on_progress, .user = user, .report = &batch->report};
    return base_outcome(step(batch, &run, &inner), &inner, err);
}
