#include "sim/build.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "sim/context.h"
#include "sim/park.h"
#include "sim/start.h"

/* A member that has been read, and is not yet in a group. */
typedef struct {
    const backend_ops *backend;
    sim_start start;
} pending;

typedef struct {
    gridstep_context *context;
    backend_options options;
    sim_streaming streaming;
    sim_members *members;
    pending *pending; /* one for each member */
} builder;

static device_context *open_device(gridstep_context *context, bool prefers_cpu, gridstep_error *err)
{
    return sim_context_open(context, prefers_cpu, err) ? context->device : NULL;
}

static bool reserve(builder *b, size_t capacity, gridstep_error *err)
{
    sim_members *members = b->members;
    gridstep_sim **sims =
        (gridstep_sim **)realloc((void *)members->sims, capacity * sizeof(void *));
    if (sims) members->sims = sims;
    free((void *)members->groups);
    members->groups = (sim_group **)calloc(capacity, sizeof(void *));
    b->pending = calloc(capacity, sizeof *b->pending);
    return (sims && members->groups && b->pending) || base_out_of_memory(err);
}

static bool begin(builder *b, const gridstep_sim_params *shared, runtime_overrides tuning,
                  size_t capacity, gridstep_error *err)
{
    sim_members *members = b->members;
    *members = (sim_members){.failed = UINT64_MAX};
    if (!reserve(b, capacity, err) || !sim_context_for(shared, &members->context, err))
        return false;
    b->context = members->context;
    if (!sim_context_options(b->context, shared, &b->options, err)) return false;
    b->options.run.tuning = tuning;
    b->options.memory = shared->memory;
    b->options.is_batch = capacity > 1;
    b->options.open_device = open_device;
    b->options.context = b->context;
    members->strategy = sim_strategy_name(&b->options.run);
    b->context->inputs.keeps_bytes = b->context->keeps_inputs || !b->streaming;
    return !b->context->comm || (capacity == 1 && !b->context->is_spreading) ||
           base_invalid(err, "the ranks hold only one simulation at a time");
}

static void swap_models(const builder *b)
{
    struct sim_cached_model *own = b->members->compiled.models;
    b->members->compiled.models = b->context->inputs.models;
    b->context->inputs.models = own;
}

static void end(builder *b)
{
    for (size_t i = 0; b->pending && i < b->members->count; i++)
        sim_start_free(&b->pending[i].start);
    free(b->pending);
    if (b->context) sim_inputs_close_snapshots(&b->context->inputs, 0);
    if (b->context && !b->context->keeps_inputs) {
        swap_models(b);
        sim_inputs_free(&b->context->inputs);
    }
    b->members->options = b->options;
}

/* ---- Members ---- */

static runtime_strategy recording_strategy(const core_job *job, const backend_options *options)
{
    const uint64_t steps = options->run.steps_to_come;
    const bool is_large =
        job->needs_tree || (steps > GRIDSTEP_RECORDING_MAX_STEPS && steps < CORE_MAX_STEP);
    return is_large && backend_for(job, options)->can_jump ? RUNTIME_HASHLIFE : RUNTIME_QUEUED;
}

static bool can_find_repeats(const builder *b, const core_job *job, gridstep_error *err)
{
    if (job->model)
        return base_invalid(err,
                            "params->until_stable is for rules, and %s is a model; end its run "
                            "with a condition in params->stop",
                            job->model->name);
    return !b->context->comm ||
           base_invalid(err, "params->until_stable cannot search a grid that is spread over ranks");
}

static bool open_device_for(builder *b, const backend_ops *backend, const core_job *job,
                            gridstep_error *err)
{
    const bool prefers_cpu = backend->prefers_cpu && backend->prefers_cpu(job, &b->options);
    const bool ok = !backend->uses_device || sim_context_open(b->context, prefers_cpu, err);
    b->options.device = b->context->device;
    return ok;
}

/* Takes over the job and the start, even on failure. */
static bool add_job(builder *b, const gridstep_sim_params *params, core_job *job, sim_start *start,
                    gridstep_error *err)
{
    sim_members *members = b->members;
    if (params->will_record && !params->strategy && !b->options.is_batch)
        b->options.run.strategy = recording_strategy(job, &b->options);
    const backend_ops *backend = backend_for(job, &b->options);
    runtime_options run = b->options.run;
    run.logger = (base_logger){params->on_warning, params->user};
    if (!sim_new(job, &run, &members->sims[members->count], err)) {
        sim_start_free(start);
        return false;
    }
    members->sims[members->count]->report.until_stable = params->until_stable != 0;
    members->sims[members->count]->stop = sim_stop_retain(start->stop);
    b->pending[members->count++] = (pending){backend, *start};
    const core_job *own = &members->sims[members->count - 1]->job;
    return (!params->until_stable || can_find_repeats(b, own, err)) &&
           open_device_for(b, backend, own, err);
}

/* *is_read tells a failure of the member from one of the device. */
static bool add_member(builder *b, const gridstep_sim_params *params, bool *is_read,
                       gridstep_error *err)
{
    core_job job = {0};
    sim_start start = {0};
    *is_read = sim_start_read(&b->context->inputs, params, b->streaming, &job, &start, err);
    if (*is_read) return add_job(b, params, &job, &start, err);
    sim_start_free(&start);
    core_job_free(&job);
    return false;
}

/* ---- Groups ---- */

/* Room for the lists of one group. */
typedef struct {
    gridstep_sim **sims;
    const core_job **jobs;
    sim_start **starts;
    bool *selected;
    size_t count;
} selection;

/* Lists the members that are to step with member `first`. */
static void select_members(const builder *b, size_t first, selection *s)
{
    const backend_ops *backend = b->pending[first].backend;
    size_t candidates = 0;
    for (size_t i = first; i < (backend->select ? b->members->count : first + 1); i++) {
        gridstep_sim *sim = b->members->sims[i];
        if (sim->group || b->pending[i].backend != backend) continue;
        s->sims[candidates] = sim;
        s->jobs[candidates] = &sim->job;
        s->starts[candidates] = &b->pending[i].start;
        s->selected[candidates++] = i == first;
    }
    if (candidates > 1) backend->select(s->jobs, candidates, &b->options, s->selected);
    s->count = 0;
    for (size_t i = 0; i < candidates; i++) {
        if (!s->selected[i]) continue;
        s->sims[s->count] = s->sims[i];
        s->jobs[s->count] = s->jobs[i];
        s->starts[s->count++] = s->starts[i];
    }
}

/* Tries again, with the grid in slabs. *err has the first failure. */
static bool create_in_slabs(const builder *b, const core_job *job, sim_group *group,
                            backend_info *info, gridstep_error *err)
{
    backend_options options = b->options;
    options.slab_rows = info->slab_rows;
    group->backend->destroy(group->cells);
    group->backend = backend_for(job, &options);
    group->options = options;
    gridstep_error second = {0};
    const bool ok = group->backend->create(&job, 1, &options, &group->cells, info, &second);
    if (ok) gridstep_error_clear(err);
    if (!ok)
        base_fail(err, second.status == GRIDSTEP_INVALID ? err->status : second.status,
                  "%s; and in slabs: %s", err->message, second.message);
    gridstep_error_clear(&second);
    return ok;
}

static bool create_group(builder *b, const backend_ops *backend, const selection *s,
                         gridstep_error *err)
{
    sim_group *group;
    if (!sim_group_new(backend, b->context, s->sims, s->count, &group, err)) return false;
    b->members->groups[b->members->group_count++] = group;
    group->options = b->options;
    backend_info info = {0};
    if (backend->uses_device) info.device_name = device_describe(b->options.device)->about.name;
    if (!backend->create(s->jobs, s->count, &b->options, &group->cells, &info, err) &&
        (!info.slab_rows || !create_in_slabs(b, s->jobs[0], group, &info, err)))
        return false;
    for (size_t i = 0; i < s->count; i++) {
        gridstep_report *report = &s->sims[i]->report;
        report->device = info.device_name;
        report->bit_portable = true;
        report->halos = info.halos;
        report->can_jump = group->backend->can_jump;
    }
    return true;
}

static bool start_groups(builder *b, gridstep_error *err)
{
    sim_members *members = b->members;
    const size_t count = members->count;
    selection s = {(gridstep_sim **)calloc(count, sizeof(void *)),
                   (const core_job **)calloc(count, sizeof(void *)),
                   (sim_start **)calloc(count, sizeof(void *)), calloc(count, sizeof(bool))};
    bool ok = (s.sims && s.jobs && s.starts && s.selected) || base_out_of_memory(err);
    gridstep_sim *failed = NULL;
    for (size_t first = 0; ok && first < count; first++) {
        if (members->sims[first]->group) continue;
        select_members(b, first, &s);
        failed = s.count == 1 ? s.sims[0] : NULL;
        ok = create_group(b, b->pending[first].backend, &s, err) &&
             sim_start_group(s.sims[0]->group, s.starts, &failed, err);
        for (size_t i = 0; i < s.count; i++) sim_start_free(s.starts[i]);
    }
    for (size_t i = 0; !ok && i < count; i++)
        if (members->sims[i] == failed) members->failed = i;
    free((void *)s.sims);
    free((void *)s.jobs);
    free((void *)s.starts);
    free(s.selected);
    return ok;
}

/* ---- Batches ---- */

/* The members that run until stable. With more, their hashes outgrow the host's caches. */
enum { MAX_SEARCHES = 4096 };

/* Members on the plane grow, so half of the memory stays free. A group's cells lie in two buffers.
 */
static uint64_t room_for_cells(const builder *b, uint64_t limit)
{
    uint64_t room = base_memory_limit() / 2;
    if (b->options.device) {
        const gridstep_device *about = &device_describe(b->options.device)->about;
        room = BASE_MIN(about->memory / 2, base_saturating_mul(about->largest_buffer, 2));
    }
    return limit ? BASE_MIN(room, limit) : room;
}

/* A guess on the safe side. A pattern waits on the host until the batch starts. */
static uint64_t host_bytes(const core_job *job, bool has_input, uint64_t cell_bytes)
{
    const core_rule *rule = job->rule;
    if (!rule) return 8192;
    const uint64_t tree = sizeof(uint32_t) * rule->tree.node_count * (uint64_t)rule->states;
    const uint64_t tables =
        tree + rule->range.cells + (rule->file_text ? strlen(rule->file_text) : 0);
    return sizeof(sim_rule_input) + tables + (has_input ? cell_bytes / 2 : 0);
}

static bool agrees(const char *member, const char *batch, const char *what, gridstep_error *err)
{
    return !member || strcmp(member, batch) == 0 ||
           base_invalid(err, "its %s is '%s', but the batch's is '%s'", what, member, batch);
}

static bool take_member(const builder *b, const gridstep_sim_params *given,
                        gridstep_sim_params *own, gridstep_error *err)
{
    return sim_take_struct(given, own, sizeof *own, err) &&
           agrees(own->device, b->context->choice, "device", err) &&
           agrees(own->strategy, runtime_strategy_name(b->options.run.strategy), "strategy", err) &&
           (!own->context || own->context == b->context ||
            base_invalid(err, "its context is not the batch's"));
}

/* What the members so far take. */
typedef struct {
    uint64_t host_bytes, searches;
} load;

/* The search for a repeat has cells of its own, hashes, and two host copies. */
static uint64_t device_bytes(const gridstep_sim *sim)
{
    return sim->report.until_stable ? 2 * sim->cell_bytes : sim->cell_bytes;
}

static void add_load(sim_members *members, const gridstep_sim *sim, bool has_input, load *taken)
{
    members->bytes += device_bytes(sim);
    taken->searches += sim->report.until_stable;
    taken->host_bytes += host_bytes(&sim->job, has_input, sim->cell_bytes) +
                         (sim->report.until_stable ? sim->cell_bytes + 16384 : 0);
}

static bool add_members(builder *b, const gridstep_sim_params *const *more, size_t capacity,
                        gridstep_error *err)
{
    sim_members *members = b->members;
    load taken = {0};
    members->bytes = 0;
    for (size_t i = 0; i < members->count; i++) add_load(members, members->sims[i], true, &taken);
    while (members->count < capacity && taken.searches < MAX_SEARCHES &&
           taken.host_bytes < base_memory_limit() / 4 &&
           b->context->inputs.snapshot_count < SIM_MAX_SNAPSHOTS) {
        const size_t i = members->count;
        gridstep_sim_params params = {0};
        bool is_read = false;
        if (!take_member(b, *more++, &params, err) || !add_member(b, &params, &is_read, err)) {
            if (!is_read) members->failed = i;
            return false;
        }
        gridstep_sim *sim = members->sims[i];
        sim->cell_bytes =
            b->pending[i].backend->memory(&sim->job, i ? &members->sims[i - 1]->job : NULL);
        if (i && members->bytes + device_bytes(sim) > room_for_cells(b, members->limit)) {
            sim_start_free(&b->pending[i].start);
            sim_free(members->sims[--members->count]);
            break;
        }
        add_load(members, sim, sim_has_input(&params), &taken);
    }
    return true;
}

bool sim_build_batch(const gridstep_batch_params *params, runtime_overrides tuning,
                     sim_members *out, gridstep_error *err)
{
    gridstep_sim_params shared = {0};
    out->failed = UINT64_MAX;
    if (!params->members || !params->count)
        return base_invalid(err, "a batch needs at least one member");
    if (!sim_take_struct(params->members[0], &shared, sizeof shared, err)) return false;
    const bool goes_far =
        shared.expected_steps >= BACKEND_FAR_STEPS && !shared.stop && !shared.until_stable;
    shared = (gridstep_sim_params){.device = params->device,
                                   .strategy = params->strategy,
                                   .on_warning = shared.on_warning,
                                   .user = shared.user,
                                   .context = params->context,
                                   .expected_steps = goes_far ? shared.expected_steps : 0,
                                   .memory = shared.memory};
    const size_t capacity = BASE_MIN(params->count, RUNTIME_MAX_MEMBERS);
    builder b = {.streaming = SIM_READ_ALL, .members = out};
    bool ok = begin(&b, &shared, tuning, capacity, err);
    out->limit = params->memory;
    ok = ok && add_members(&b, params->members, capacity, err) && start_groups(&b, err);
    end(&b);
    return ok;
}

static bool add_parked(builder *b, gridstep_error *err)
{
    for (size_t i = 0; i < b->members->count; i++) {
        gridstep_sim *sim = b->members->sims[i];
        if (!sim_prepare_parked(sim, err)) return false;
        b->pending[i] = (pending){backend_for(&sim->job, &b->options), {.parked = sim->host_cells}};
        /* A member that began alone may have had another backend. */
        if (!b->members->options.is_batch)
            sim->cell_bytes = b->pending[i].backend->memory(&sim->job, NULL);
        if (!open_device_for(b, b->pending[i].backend, &sim->job, err)) return false;
    }
    return true;
}

bool sim_add_to_batch(sim_members *members, const gridstep_sim_params *const *more, size_t count,
                      gridstep_error *err)
{
    const size_t parked = members->count;
    const size_t capacity = parked + BASE_MIN(count, RUNTIME_MAX_MEMBERS - parked);
    builder b = {members->context, members->options, SIM_READ_ALL, members};
    b.options.is_batch |= capacity > 1;
    members->failed = UINT64_MAX;
    b.context->inputs.keeps_bytes = true;
    if (!b.context->keeps_inputs) swap_models(&b);
    const bool ok = reserve(&b, capacity + 1, err) && add_parked(&b, err) &&
                    add_members(&b, more, capacity, err) && start_groups(&b, err);
    end(&b);
    if (!ok) sim_members_disband(members);
    while (!ok && members->count > parked) sim_free(members->sims[--members->count]);
    for (size_t i = 0; i < parked; i++) (ok ? sim_unpark : sim_park_again)(members->sims[i]);
    return ok;
}

/* ---- Lone simulations ---- */

static bool end_alone(builder *b, bool ok, gridstep_sim **out)
{
    sim_members *members = b->members;
    end(b);
    *out = ok ? members->sims[0] : NULL;
    if (ok) members->count = members->group_count = 0;
    sim_members_free(members);
    return ok;
}

bool sim_create(const gridstep_sim_params *params, runtime_overrides tuning, gridstep_sim **out,
                gridstep_error *err)
{
    gridstep_sim_params own = {0};
    *out = NULL;
    if (!sim_take_struct(params, &own, sizeof own, err)) return false;
    builder b = {.streaming =
                     own.context && own.context->comm ? SIM_STREAM_ARRAYS : SIM_STREAM_SNAPSHOTS,
                 .members = &(sim_members){0}};
    const bool ok = begin(&b, &own, tuning, 1, err) && add_member(&b, &own, &(bool){false}, err) &&
                    start_groups(&b, err) && sim_is_finite(b.members->sims[0], err);
    return end_alone(&b, ok, out);
}

gridstep_status gridstep_sim_create(const gridstep_sim_params *params, gridstep_sim **out,
                                    gridstep_error *err)
{
    gridstep_error inner = {0};
    return base_return_status(sim_create(params, (runtime_overrides){0}, out, &inner), &inner, err);
}

bool sim_create_empty(core_job *job, const gridstep_sim_params *params, gridstep_sim **out,
                      gridstep_error *err)
{
    builder b = {.members = &(sim_members){0}};
    bool ok = begin(&b, params, (runtime_overrides){0}, 1, err) &&
              add_job(&b, params, job, &(sim_start){0}, err);
    core_job_free(job);
    if (ok) {
        gridstep_sim *sim = b.members->sims[0];
        const selection alone = {.sims = &sim, .jobs = (const core_job *[]){&sim->job}, .count = 1};
        ok = create_group(&b, b.pending->backend, &alone, err);
        sim->has_changed = true;
    }
    return end_alone(&b, ok, out);
}

gridstep_status gridstep_sim_validate(const gridstep_sim_params *params, gridstep_error *err)
{
    gridstep_error inner = {0};
    gridstep_sim_params own = {0};
    builder b = {.streaming = SIM_READ_ALL, .members = &(sim_members){0}};
    core_job job = {0};
    sim_start start = {0};
    const bool ok = sim_take_struct(params, &own, sizeof own, &inner) &&
                    begin(&b, &own, (runtime_overrides){0}, 1, &inner) &&
                    sim_start_read(&b.context->inputs, &own, b.streaming, &job, &start, &inner);
    sim_start_free(&start);
    core_job_free(&job);
    end(&b);
    sim_members_free(b.members);
    return base_return_status(ok, &inner, err);
}
