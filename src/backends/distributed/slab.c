/* Makes a slab's two pieces and its messages, and frees them. */
#include "backends/distributed/slab.h"

#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include "backends/distributed/points.h"
#include "backends/distributed/submodel.h"

/* A device checks only its own rank's slab, and Linux would grant them all and then kill one. */
static bool fits_machine(const slab *s, gridstep_error *err)
{
    const double memory = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    const int ranks = s->comm->local_ranks;
    const double needed = (double)s->backend->memory(&s->job, NULL) / s->partition.ranks * ranks;
    return ranks == 1 || !device_describe(s->device)->is_cpu || needed <= memory ||
           base_fail(err, GRIDSTEP_NO_MEMORY,
                     "the slabs of this machine's %d ranks need %s of memory, and it has %s", ranks,
                     base_bytes(needed).text, base_bytes(memory).text);
}

static bool make_piece(slab *s, slab_piece piece, gridstep_error *err)
{
    core_job *job = &s->jobs[piece];
    const slab_rows *rows = &s->rows[piece];
    *job = (core_job){
        .rule = core_rule_retain(s->job.rule), .domain = s->job.domain, .seed = s->job.seed};
    if (job->rule) {
        job->part = core_domain_extent(&job->domain, (core_box){0});
        job->part.origin[CORE_Y] += rows->spans[0].first;
        job->part.size[CORE_Y] = slab_rows_length(rows);
    } else if (!slab_submodel(s->job.model, rows, &job->model, err) ||
               (s->pass_reach &&
                !slab_add_passes(s->job.model, s->pass_reach, rows,
                                 slab_interior(&s->partition, s->comm->rank), job->model, err))) {
        return false;
    }
    return s->backend->create((const core_job *[]){job}, 1,
                              &(backend_options){s->options, s->device}, &s->groups[piece],
                              piece == SLAB_INTERIOR ? &s->info : &(backend_info){0}, err);
}

static bool measure_rows(slab *s, gridstep_error *err)
{
    for (int i = 0; i < (s->job.rule ? 1 : core_all_arrays(s->job.model)); i++) {
        backend_rows rows;
        if (!s->backend->locate(s->groups[SLAB_INTERIOR], i, &rows, err)) return false;
        s->row_bytes[i] = rows.row_bytes;
        const bool changes = s->job.rule || s->job.model->arrays[i].next != CORE_NONE;
        if (rows.row_bytes) *(changes ? &s->changing : &s->unchanging) |= UINT64_C(1) << i;
    }
    return true;
}

static bool plan_passes(slab *s, gridstep_error *err)
{
    s->with_halo = SLAB_INTERIOR;
    s->rows[SLAB_INTERIOR] = slab_padded(&s->partition, s->comm->rank);
    return slab_reach_of_passes(s->job.model, &s->pass_reach, err) &&
           slab_keep_own_points(s->job.model, s->pass_reach, &s->partition, s->comm->rank, err);
}

bool slab_open(slab *s, gridstep_error *err)
{
    const bool has_passes = s->job.model && s->job.model->pass_count;
    s->with_halo = SLAB_BOUNDARY;
    s->rows[SLAB_INTERIOR] = (slab_rows){{slab_interior(&s->partition, s->comm->rank)}, 1};
    s->backend = backend_for(&s->job, &(backend_options){s->options});
    if (!s->backend->locate || (has_passes && !s->backend->passes))
        return base_invalid(err, "cannot split this grid between ranks");
    if (has_passes && !plan_passes(s, err)) return false;
    const int index = device_in_turn(s->options.device, s->comm->local_rank);
    const base_str number = base_strf("%d", index);
    return device_open(index >= 0 ? number.text : s->options.device, s->options.logger,
                       s->options.profiler, &s->device, err) &&
           fits_machine(s, err) && make_piece(s, SLAB_INTERIOR, err) && measure_rows(s, err);
}

/* An exchange costs a fixed time, mostly waits for the queue, and 6 K reach rows of boundary
 * region. Their sum for each step is least where the two are equal. On a thin slab that would be
 * most of the work. */
uint64_t slab_best_interval(const slab *s, int reach)
{
    const device_profile *info = device_describe(s->device);
    const double fixed_work = info->exchange_work * (double)info->about.compute_units;
    const uint64_t rows = (uint64_t)slab_rows_length(&s->rows[SLAB_INTERIOR]);
    const uint64_t spread = (uint64_t)BASE_MAX(reach, 1), depth = BASE_MAX(s->info.depth, 1);
    const double row_work = (double)BASE_MAX(s->info.work, 1) / (double)rows;
    const uint64_t best = (uint64_t)sqrt(fixed_work / (6 * (double)spread * row_work));
    const uint64_t interval = BASE_CLAMP(rows / 8 / spread, 1, BASE_MAX(best + depth / 2, depth));
    return interval < depth ? interval : interval - interval % depth;
}

/* The most bytes that a row takes in one exchange. */
static uint64_t widest_row(const slab *s)
{
    uint64_t together = 0, alone = 0;
    for (int i = 0; i < CORE_MAX_ARRAYS; i++) {
        if (s->changing >> i & 1) together += s->row_bytes[i];
        alone = BASE_MAX(alone, s->row_bytes[i]);
    }
    return BASE_MAX(together, alone);
}

/* Lists the rows that one rank's halo has of another's interior. Without lists, it only
 * counts them. */
static void list_messages(slab *s, int from, int to)
{
    const slab_rows wanted = (s->pass_reach ? slab_padded : slab_boundary)(&s->partition, to);
    const bool is_outgoing = from == s->comm->rank;
    for (int i = 0; i < wanted.count; i++) {
        const slab_span rows = slab_overlap(wanted.spans[i], slab_interior(&s->partition, from));
        if (!slab_length(rows)) continue;
        const size_t n = s->message_count++;
        if (!s->messages) continue;
        s->message_rows[n] = (slab_message_rows){slab_place_of(&s->rows[s->with_halo], rows.first),
                                                 slab_length(rows)};
        s->messages[n] = (gridstep_message){NULL, (size_t)slab_length(rows) * widest_row(s),
                                            is_outgoing ? to : from, is_outgoing};
    }
}

static void list_all_messages(slab *s)
{
    const int own = s->comm->rank;
    s->message_count = 0;
    for (int peer = 0; peer < s->partition.ranks; peer++) {
        if (peer == own) continue;
        list_messages(s, peer, own);
        list_messages(s, own, peer);
    }
}

static bool make_messages(slab *s, gridstep_error *err)
{
    list_all_messages(s);
    s->message_rows = calloc(s->message_count + 1, sizeof *s->message_rows);
    s->messages = calloc(s->message_count + 1, sizeof *s->messages);
    if (!s->message_rows || !s->messages) return base_out_of_memory(err);
    list_all_messages(s);
    size_t bytes = 0;
    for (size_t i = 0; i < s->message_count; i++) bytes += s->messages[i].size;
    if (!device_open_sibling(s->device, &s->halo_queue, err) ||
        !device_pin(s->halo_queue, bytes, &s->pinned, err))
        return false;
    char *at = s->pinned.bytes;
    for (size_t i = 0; i < s->message_count; at += s->messages[i++].size) s->messages[i].bytes = at;
    return true;
}

bool slab_set_halo(slab *s, uint64_t interval, int64_t halo, gridstep_error *err)
{
    s->partition.halo = halo;
    s->costs = (gridstep_halo_costs){interval, (uint64_t)halo};
    if (s->pass_reach) return !halo || s->partition.ranks == 1 || make_messages(s, err);
    s->edges = slab_edges(&s->partition, s->comm->rank);
    s->rows[SLAB_BOUNDARY] = slab_boundary(&s->partition, s->comm->rank);
    return !s->edges.count || (make_messages(s, err) && make_piece(s, SLAB_BOUNDARY, err));
}

void slab_close(slab *s)
{
    device_unpin(s->halo_queue, s->pinned);
    free(s->messages);
    free(s->message_rows);
    free(s->pass_reach);
    for (slab_piece piece = 0; piece < SLAB_PIECES; piece++) {
        if (s->groups[piece]) s->backend->destroy(s->groups[piece]);
        core_job_free(&s->jobs[piece]);
    }
    core_job_free(&s->job);
    device_close(s->halo_queue);
    device_close(s->device);
    *s = (slab){0};
}
