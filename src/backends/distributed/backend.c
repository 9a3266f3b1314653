/* The distributed backend, as rank 0 sees it: one bounded grid, cut into a slab for each rank. Each
 * call goes as a request to the ranks that hold the cells. It knows nothing of MPI.
 *
 * It also takes a model that is too large for a device's largest buffer, with threads for ranks.
 * They step it by passes, which needs the least memory, and ends them all at the same step. */
#include <math.h>
#include <stdlib.h>

#include "backends/distributed/plan.h"
#include "backends/distributed/threads.h"
#include "backends/distributed/traces.h"

enum { MAX_INTERVAL = 1 << 16 };

typedef struct {
    slab_rank root;
    slab_threads *threads; /* NULL if the ranks are the caller's */
    const core_job *job;
    slab_partition partition;
    slab_reach reach;
    bool is_open, is_prepared;
    slab_nonfinite nonfinite; /* the first that stepping made */
} distributed_group;

static bool send_all(distributed_group *own, const slab_call *call, gridstep_error *err)
{
    return slab_send(&own->root, 0, own->partition.ranks, call, err);
}

static bool accepts(const core_job *job, const backend_options *options)
{
    (void)job;
    return options->comm || options->slab_rows;
}

/* Each rank checks its own slab. */
static uint64_t memory(const core_job *job, const core_job *earlier)
{
    (void)job;
    (void)earlier;
    return 0;
}

/* ---- Creating ---- */

/* What the ranks say of their slabs. */
typedef struct {
    uint64_t interval;
    int gpus;
} openings;

static void on_opening(void *context, int rank, const slab_reply *reply)
{
    (void)rank;
    openings *all = context;
    all->interval = BASE_MIN(all->interval, reply->steps);
    all->gpus += reply->is_gpu;
}

/* Leaves *interval alone if the variable is not set. */
static bool read_interval(uint64_t *interval, gridstep_error *err)
{
    const char *text = getenv("GRIDSTEP_HALO_STEPS"), *rest = text;
    return !text || !*text ||
           (base_scan_unsigned(&rest, MAX_INTERVAL, interval) && !*rest && *interval) ||
           base_invalid(err, "GRIDSTEP_HALO_STEPS is '%s', but must be a whole number from 1 to %d",
                        base_printable(text).text, MAX_INTERVAL);
}

static bool open_slabs(distributed_group *own, const runtime_options *options, openings *all,
                       gridstep_error *err)
{
    slab_call call = {{SLAB_OPEN, .partition = own->partition, .strategy = options->strategy,
                       .needs_passes = own->threads != NULL, .reach = own->reach.update},
                      .on_reply = on_opening,
                      .context = all};
    void *input = slab_pack_job(own->job, options->device, &call.request);
    call.input = input;
    own->is_open = input != NULL;
    const bool ok = input ? send_all(own, &call, err) : base_out_of_memory(err);
    free(input);
    return ok;
}

/* Takes the fewest slabs that have at most `max_rows` with their halos. */
static bool start_threads(distributed_group *own, int64_t max_rows, gridstep_error *err)
{
    slab_partition *p = &own->partition;
    for (int ranks = 2; ranks <= SLAB_MAX_THREADS; ranks++) {
        if (!slab_plan(own->job, &own->root.options, ranks, p, &own->reach, err)) return false;
        p->halo = BASE_MAX(p->halo, own->reach.update);
        if ((p->rows + ranks - 1) / ranks + 2 * p->halo > max_rows) continue;
        if (!slab_threads_start(ranks, own->root.options.tuning, &own->threads, err)) return false;
        own->root.comm = slab_threads_comm(own->threads);
        return true;
    }
    return base_invalid(err, "no slab with its halo would fit");
}

static bool create(const core_job *const *jobs, size_t count, const backend_options *options,
                   void **group, backend_info *info, gridstep_error *err)
{
    (void)count;
    distributed_group *own = *group = malloc(sizeof *own);
    if (!own) return base_out_of_memory(err);
    *own = (distributed_group){.root = {options->comm, options->run}, .job = jobs[0]};
    own->root.options.steps_to_come = 0; /* the other ranks do not know it, and must plan alike */
    uint64_t interval = 0;
    openings all = {.interval = MAX_INTERVAL};
    if (!(options->comm ? slab_plan(own->job, &options->run, options->comm->ranks, &own->partition,
                                    &own->reach, err)
                        : start_threads(own, options->slab_rows, err)) ||
        !read_interval(&interval, err) || !open_slabs(own, &options->run, &all, err))
        return false;
    if (all.gpus && all.gpus < own->partition.ranks)
        base_warn(options->run.logger,
                  "only %d of the %d ranks have a GPU, and they will wait for the others; see "
                  "`gridstep devices` on each machine",
                  all.gpus, own->partition.ranks);
    if (!interval) interval = all.interval;
    if (own->root.slab.pass_reach) interval = 1;
    own->partition.halo = BASE_MAX(own->partition.halo, (int64_t)interval * own->reach.update);
    const bool ok = send_all(
        own, &(slab_call){{SLAB_SET_HALO, .partition = own->partition, .steps = interval}}, err);
    *info = (backend_info){.device_name = device_describe(own->root.slab.device)->about.name,
                           .halos = own->root.slab.costs};
    return ok;
}

static void destroy(void *group)
{
    distributed_group *own = group;
    gridstep_error ignored = {0};
    if (own->is_open) send_all(own, &(slab_call){{SLAB_CLOSE}}, &ignored);
    gridstep_error_clear(&ignored);
    slab_threads_end(own->threads);
    free(own);
}

/* ---- Starting, reading and writing ---- */

static bool start(void *group, int array, size_t first, size_t count, const core_start *starts,
                  gridstep_error *err)
{
    (void)first;
    (void)count;
    distributed_group *own = group;
    slab_call call = {{SLAB_START, .reach = own->reach.inits[array], .array = array}};
    own->is_prepared = false;
    const core_model *model = own->job->model;
    if (model)
        return model->arrays[array].file ||
               (slab_can_compute(model, &own->reach, array, err) && send_all(own, &call, err));
    call.request.soup = starts->soup;
    if (starts->soup.threshold) return send_all(own, &call, err);
    call.request.box = starts->box;
    call.request.planes = starts->cells.planes;
    call.cells = starts->cells;
    /* One rank after another, so that the source is read from the top down. */
    for (int rank = 0; rank < own->partition.ranks; rank++)
        if (!slab_send(&own->root, rank, rank + 1, &call, err)) return false;
    return true;
}

static bool read_rows(void *group, core_box box, uint64_t *rows, gridstep_error *err)
{
    distributed_group *own = group;
    const core_box grid = core_domain_extent(&own->job->domain, (core_box){0});
    const core_box both = core_box_intersect(box, grid);
    const int64_t top = grid.origin[CORE_Y];
    const size_t pitch = core_row_words(box) * (size_t)core_planes_for(own->job->rule->states);
    for (int64_t y = both.origin[CORE_Y], end; y < core_box_end(both, CORE_Y); y = end) {
        const int rank = slab_owner(&own->partition, y - top);
        end = BASE_MIN(top + slab_interior(&own->partition, rank).end, core_box_end(both, CORE_Y));
        const slab_call call = {{SLAB_READ_CELLS,
                                 .output_size = (size_t)(end - y) * pitch * sizeof *rows,
                                 .box = {{box.origin[CORE_X], y}, {box.size[CORE_X], end - y}}},
                                .output = rows + (size_t)(y - box.origin[CORE_Y]) * pitch};
        if (!slab_send(&own->root, rank, rank + 1, &call, err)) return false;
    }
    return true;
}

/* Gives each rank its share of a read or a write. Every rank has all of an array that is not cut.
 */
static bool share_out(distributed_group *own, slab_call call, gridstep_error *err)
{
    const slab_partition *partition = &own->partition;
    const slab_span all = call.request.values;
    const int64_t width = core_row_values(own->job->model, call.request.array);
    const bool writes = call.request.task == SLAB_WRITE;
    for (slab_span share = {all.first}; share.first < all.end; share.first = share.end) {
        const int rank = width ? slab_owner(partition, share.first / width) : 0;
        share.end = width ? BASE_MIN(slab_interior(partition, rank).end * width, all.end) : all.end;
        const size_t size =
            (size_t)slab_length(share) * core_item_size(own->job->model, call.request.array);
        call.request.values = share;
        *(writes ? &call.request.input_size : &call.request.output_size) = size;
        if (!slab_send(&own->root, rank, writes && !width ? partition->ranks : rank + 1, &call,
                       err))
            return false;
        if (writes)
            call.input = (const char *)call.input + size;
        else
            call.output = (char *)call.output + size;
    }
    return true;
}

static bool read_values(void *group, int array, int64_t first, int64_t count, void *values,
                        gridstep_error *err)
{
    const slab_request request = {SLAB_READ, .array = array, .values = {first, first + count}};
    return share_out(group, (slab_call){request, .output = values}, err);
}

static void read_state(void *group, size_t member, core_state *state)
{
    (void)member;
    const distributed_group *own = group;
    state->owner = group;
    if (own->job->model)
        state->read = read_values;
    else
        state->cells = (core_rows){read_rows, group, core_planes_for(own->job->rule->states)};
}

static bool write_values(void *group, size_t member, int array, int64_t first, int64_t count,
                         const void *values, gridstep_error *err)
{
    (void)member;
    distributed_group *own = group;
    const slab_request request = {SLAB_WRITE, .array = array, .values = {first, first + count}};
    own->is_prepared = false;
    return share_out(own, (slab_call){request, .input = values}, err);
}

static bool update_params(void *group, gridstep_error *err)
{
    distributed_group *own = group;
    const core_model *model = own->job->model;
    const size_t size = (size_t)core_all_params(model) * sizeof *model->params;
    return send_all(own, &(slab_call){{SLAB_SET_PARAMS, size}, .input = model->params}, err);
}

/* ---- Reducing ---- */

static bool is_below(double a, double b)
{
    return a < b || (a == b && signbit(a) && !signbit(b));
}

/* The ranks' rows come in C order, so the first value that is not finite is the first reported. */
static void on_stats(void *context, int rank, const slab_reply *reply)
{
    core_stats *all = context;
    const core_stats *part = &reply->stats;
    if (rank == 0 || (part->has_nonfinite && !all->has_nonfinite)) {
        *all = *part;
        return;
    }
    all->live = core_box_union(all->live, part->live);
    all->population += part->population;
    all->hash += part->hash;
    all->sum += part->sum;
    if (is_below(part->min, all->min)) all->min = part->min;
    if (is_below(all->max, part->max)) all->max = part->max;
}

static bool reduce(void *group, size_t member, int field, backend_detail detail, core_stats *stats,
                   gridstep_error *err)
{
    (void)member;
    distributed_group *own = group;
    const core_model *model = own->job->model;
    /* The ranks have then stopped at different steps, so what was found stands for good. */
    if (own->nonfinite.stats.has_nonfinite) {
        *stats = field == own->nonfinite.field ? own->nonfinite.stats : (core_stats){0};
        return true;
    }
    slab_call call = {{SLAB_REDUCE, .array = field, .detail = model ? BACKEND_BOUNDS : detail},
                      .on_reply = on_stats,
                      .context = stats};
    if (!send_all(own, &call, err)) return false;
    if (!model || detail == BACKEND_BOUNDS) return true;
    call.request.detail = BACKEND_SUMS;
    call.request.stats = *stats;
    if (!send_all(own, &call, err)) return false;
    stats->mean = core_mean(stats->sum,
                            core_mean_shift(core_array_type(model, field), stats->min, stats->max),
                            core_array_cells(model, field));
    return true;
}

/* ---- Stepping ---- */

static void on_steps(void *context, int rank, const slab_reply *reply)
{
    (void)rank;
    slab_reply *all = context;
    all->steps = reply->steps;
    if (slab_is_earlier(&reply->nonfinite, &all->nonfinite)) all->nonfinite = reply->nonfinite;
}

/* The counts are rank 0's, and what describes one launch is its interior's. */
static void move_counts(slab *s, gridstep_report *to)
{
    const gridstep_report *interior = &s->reports[SLAB_INTERIOR],
                          *boundary = &s->reports[SLAB_BOUNDARY];
    const gridstep_report *main = interior->launches ? interior : boundary;
    if (main->strategy) to->strategy = main->strategy;
    to->work_groups = main->work_groups;
    to->steps_per_launch = BASE_MAX(to->steps_per_launch, main->steps_per_launch);
    to->launches += interior->launches + boundary->launches;
    to->finishes += interior->finishes + boundary->finishes;
    to->fallbacks += interior->fallbacks + boundary->fallbacks;
    to->bytes_moved += interior->bytes_moved + boundary->bytes_moved;
    to->halos = s->costs;
    memset(s->reports, 0, sizeof s->reports);
}

/* Every rank has the same scalars and has stopped for the same reason, so rank 0's stand for all.
 */
static bool end_passes(distributed_group *own, backend_progress *member, gridstep_error *err)
{
    const slab *s = &own->root.slab;
    core_model *model = own->job->model;
    memcpy(model->params, s->jobs[SLAB_INTERIOR].model->params,
           (size_t)model->param_count * sizeof *model->params);
    member->is_stopped = s->progress.is_stopped;
    member->has_met_stop = s->progress.has_met_stop;
    if (s->state.status == PASSES_FAILED) member->failure = model->passes[s->state.pass].message;
    /* A step that was cut short leaves halos that the first pass may need. */
    own->is_prepared = !member->is_stopped;
    return slab_gather_traces(&own->root, model, s->state.steps, member->trace, err);
}

static bool step(void *group, runtime_run *run, backend_progress *member, gridstep_error *err)
{
    distributed_group *own = group;
    if (!own->is_prepared && !send_all(own, &(slab_call){{SLAB_PREPARE}}, err)) return false;
    own->is_prepared = true;
    slab_reply all = {0};
    const slab_call call = {{SLAB_STEP, .first_step = member->step, .steps = run->steps},
                            .run = run,
                            .on_reply = on_steps,
                            .context = &all};
    const double started_at = base_now();
    run->lost = !send_all(own, &call, err);
    run->report->seconds += base_now() - started_at;
    move_counts(&own->root.slab, run->report);
    if (run->lost) return false;

    own->nonfinite = all.nonfinite;
    member->is_stopped = all.nonfinite.stats.has_nonfinite;
    run->done = member->is_stopped ? all.nonfinite.step - member->step : all.steps;
    run->lost = own->root.slab.pass_reach && !end_passes(own, member, err);
    if (run->lost) return false;
    const core_block grid = core_job_extent(own->job, (core_box){0});
    backend_advance(member, run->done, core_box_area(core_box_of(grid)) * (double)grid.size[2]);
    return member->is_stopped || run->done == run->steps ||
           base_fail(err, GRIDSTEP_CANCELLED, "cancelled");
}

const backend_ops distributed_backend = {
    .accepts = accepts,
    .memory = memory,
    .create = create,
    .destroy = destroy,
    .start = start,
    .step = step,
    .read = read_state,
    .write = write_values,
    .reduce = reduce,
    .update_params = update_params,
};
