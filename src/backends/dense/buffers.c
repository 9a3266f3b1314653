#include "backends/dense/buffers.h"

#include <stdlib.h>

#include "planner/source.h"

dense_buffers dense_buffers_of(const dense_config *config)
{
    return (dense_buffers){.config = config,
                           .ops.device = config->device,
                           .stepper = {.device = config->device, .strategy = config->strategy},
                           .will_step = runtime_will_step(config->steps_to_come)};
}

void dense_buffers_empty(dense_buffers *buffers)
{
    runtime_stepper_close(&buffers->stepper);
    device_release(&buffers->table);
    device_release(&buffers->spare_table);
    device_release(&buffers->scratch);
    device_release(&buffers->band_table);
    device_release(&buffers->bands[0]);
    device_release(&buffers->bands[1]);
}

void dense_buffers_close(dense_buffers *buffers)
{
    dense_buffers_empty(buffers);
    dense_kernels_close(&buffers->kernels);
    runtime_ops_close(&buffers->ops);
    free(buffers->layout.entries);
}

core_box dense_buffers_box(const dense_buffers *buffers, uint32_t member)
{
    return core_domain_extent(&buffers->config->members[member].domain,
                              dense_entry_box(&buffers->layout.entries[member]));
}

/* ---- Moving ---- */

/* All that a move makes before it changes anything. Each buffer is {0} if the old one will do. */
typedef struct {
    dense_layout layout;
    dense_kernels kernels; /* has no family if the old ones will do */
    device_buffer buffers[2];
} pending_move;

static bool prepare_kernels(const dense_buffers *buffers, pending_move *next, gridstep_error *err)
{
    const dense_layout *layout = &next->layout;
    const planner_variant old = buffers->kernels.variant, variant = layout->variant;
    if (layout->family == buffers->kernels.family && variant.group_size == old.group_size &&
        variant.code == old.code && variant.syncs == old.syncs)
        return true;
    return dense_kernels_open(&next->kernels, buffers->ops.device, &layout->job, layout->family,
                              variant, err);
}

static bool prepare_table(dense_buffers *buffers, pending_move *next, gridstep_error *err)
{
    const uint64_t *data_of = (next->kernels.family ? next->kernels : buffers->kernels).data_of;
    const uint32_t count = buffers->config->job.members;
    for (uint32_t i = 0; i < count; i++)
        next->layout.entries[i].data = data_of[buffers->config->rule_of[i]];
    const size_t bytes = count * sizeof(dense_entry);
    return runtime_reserve(buffers->ops.device, bytes, &buffers->spare_table, err) &&
           device_write(buffers->ops.device, buffers->spare_table, 0, next->layout.entries, bytes,
                        err);
}

static bool prepare_buffers(const dense_buffers *buffers, pending_move *next, gridstep_error *err)
{
    const uint64_t held = buffers->stepper.buffers[0].bytes;
    uint64_t bytes = next->layout.plan.buffer_bytes;
    if (bytes <= held) return true;
    /* A pattern that has outgrown its buffers once will do so again. To allocate takes a GPU as
     * long as hundreds of steps of a small box, so such a box gets room from the start. */
    const planner_job *job = &buffers->config->job;
    const uint64_t room = job->grows ? BASE_MIN(3 * bytes, job->target.box_room_bytes) : 0;
    const uint64_t generous = base_round_up(bytes + BASE_MAX(room, held ? bytes / 4 : 0), 8);
    if (dense_layout_fits(buffers->config, (double)generous, held)) bytes = generous;
    return device_allocate(buffers->ops.device, bytes, &next->buffers[0], err) &&
           device_allocate(buffers->ops.device, bytes, &next->buffers[1], err);
}

/* On a CPU a group takes several pieces, and so needs scratch space only once. */
static size_t plain_groups(const dense_layout *layout)
{
    const uint64_t looping =
        layout->job.target.groups_per_unit * layout->job.target.about.compute_units;
    return layout->variant.group_size == 1 ? BASE_MIN(layout->plan.pieces, looping)
                                           : layout->plan.pieces;
}

static bool build_steps(const dense_layout *layout, device_context *device, dense_kernels *kernels,
                        gridstep_error *err)
{
    if (kernels->program) return true;
    base_text source = {0};
    const bool ok = layout->family->source(&layout->job, layout->variant, &source, err) &&
                    runtime_build(device, &source, &kernels->program, err);
    base_text_free(&source);
    return ok;
}

/* Builds the programs at the first move. The one for kernels/ops is built on another thread during
 * the search for the rule's circuit. */
static bool build_first(dense_buffers *buffers, pending_move *next, gridstep_error *err)
{
    if (buffers->ops.program) return true;
    device_context *device = buffers->ops.device;
    buffers->ops.group_size = dense_ops_group_size(next->layout.variant);
    base_text source = {0};
    planner_ops_source(buffers->ops.group_size, buffers->config->halo_plan.interval != 0, &source);
    if (buffers->will_step) runtime_build_ahead(device, &source);
    const bool ok =
        (!buffers->will_step || build_steps(&next->layout, device, &next->kernels, err)) &&
        runtime_build(device, &source, &buffers->ops.program, err);
    base_text_free(&source);
    return ok;
}

static dense_plain plain_in(const dense_layout *layout, device_buffer buffer, device_buffer table)
{
    return (dense_plain){buffer, table, layout->entries, layout->job.members,
                         core_planes_for(layout->job.rules[0]->states)};
}

static int plain_index(const dense_buffers *buffers)
{
    return buffers->packing == DENSE_PLAIN ? buffers->stepper.current : !buffers->stepper.current;
}

#define SWAP(type, a, b)                                                                           \
    do {                                                                                           \
        const type swapped = (a);                                                                  \
        (a) = (b);                                                                                 \
        (b) = swapped;                                                                             \
    } while (0)

/* Leaves the old layout, kernels and buffers in *next, to be freed. */
static void commit_move(dense_buffers *buffers, pending_move *next)
{
    SWAP(dense_layout, buffers->layout, next->layout);
    SWAP(device_buffer, buffers->table, buffers->spare_table);
    if (next->kernels.family) SWAP(dense_kernels, buffers->kernels, next->kernels);
    for (int i = 0; i < 2; i++)
        if (next->buffers[i].handle)
            SWAP(device_buffer, buffers->stepper.buffers[i], next->buffers[i]);
    buffers->stepper.current = !plain_index(buffers);
    buffers->packing = DENSE_PLAIN;
    buffers->halo_steps_left = 0;
}

/* On a driver that is not known to allow the groups that were planned, the kernels are built while
 * the plan can still change. */
static bool build_if_untested(dense_buffers *buffers, pending_move *next, gridstep_error *err)
{
    device_context *device = buffers->ops.device;
    return device_describe(device)->is_tested || !next->kernels.family ||
           next->layout.variant.group_size == 1 ||
           build_steps(&next->layout, device, &next->kernels, err);
}

static bool try_move(dense_buffers *buffers, const core_box *boxes, bool keep, gridstep_error *err)
{
    pending_move next = {0};
    dense_plain old;
    const dense_layout *layout = &next.layout;
    bool ok =
        dense_layout_plan(buffers->config, boxes, buffers->stepper.buffers[0].bytes, &next.layout,
                          err) &&
        prepare_kernels(buffers, &next, err) && build_if_untested(buffers, &next, err) &&
        prepare_table(buffers, &next, err) && prepare_buffers(buffers, &next, err) &&
        runtime_reserve(buffers->ops.device, plain_groups(layout) * layout->plan.scratch_bytes,
                        &buffers->scratch, err) &&
        build_first(buffers, &next, err) && (!keep || dense_buffers_plain(buffers, &old, err));
    const device_buffer *pair = next.buffers[0].handle ? next.buffers : buffers->stepper.buffers;
    ok = ok &&
         (!keep || dense_plain_crop(
                       &buffers->ops, old,
                       plain_in(layout, pair[!plain_index(buffers)], buffers->spare_table), err));
    if (ok) commit_move(buffers, &next);

    /* OpenCL keeps what a pending launch uses until that is done. */
    free(next.layout.entries);
    dense_kernels_close(&next.kernels);
    device_release(&next.buffers[0]);
    device_release(&next.buffers[1]);
    return ok;
}

bool dense_buffers_move(dense_buffers *buffers, const core_box *boxes, bool keep,
                        gridstep_error *err)
{
    while (!try_move(buffers, boxes, keep, err))
        if (!device_plan_again(buffers->ops.device, err)) return false;
    return true;
}

/* ---- Layouts ---- */

static device_range share_range(const dense_buffers *buffers, uint64_t items)
{
    return runtime_share_range(buffers->ops.device, buffers->layout.variant.group_size, items,
                               buffers->layout.job.members);
}

bool dense_buffers_convert(dense_buffers *buffers, const char *kernel, const device_buffer pair[2],
                           int from, device_buffer table, uint64_t bytes, gridstep_error *err)
{
    return device_launch(buffers->kernels.program, kernel, share_range(buffers, bytes / 8),
                         DEVICE_ARGUMENTS(DEVICE_BUFFER(pair[from]), DEVICE_BUFFER(pair[!from]),
                                          DEVICE_BUFFER(table)),
                         false, err);
}

static bool convert(dense_buffers *buffers, const char *kernel, gridstep_error *err)
{
    return dense_buffers_convert(buffers, kernel, buffers->stepper.buffers,
                                 buffers->stepper.current, buffers->table,
                                 buffers->layout.largest_bytes, err);
}

bool dense_buffers_plain(dense_buffers *buffers, dense_plain *cells, gridstep_error *err)
{
    if (buffers->packing == DENSE_PACKED) {
        if (!convert(buffers, "unpack", err)) return false;
        buffers->packing = DENSE_BOTH;
    }
    *cells =
        plain_in(&buffers->layout, buffers->stepper.buffers[plain_index(buffers)], buffers->table);
    return true;
}

bool dense_buffers_edit(dense_buffers *buffers, dense_plain *cells, gridstep_error *err)
{
    if (!dense_buffers_plain(buffers, cells, err)) return false;
    buffers->stepper.current = plain_index(buffers);
    buffers->packing = DENSE_PLAIN;
    buffers->halo_steps_left = 0;
    return true;
}

bool dense_buffers_count(dense_buffers *buffers, const dense_counts *counts, uint32_t row,
                         gridstep_error *err)
{
    const dense_layout *layout = &buffers->layout;
    dense_plain cells;
    if (counts->hashing.key && layout->family->is_plain)
        return dense_plain_hash(
            &buffers->ops,
            plain_in(layout, buffers->stepper.buffers[buffers->stepper.current], buffers->table),
            counts, row, err);
    if (counts->hashing.key)
        return dense_buffers_plain(buffers, &cells, err) &&
               dense_plain_hash(&buffers->ops, cells, counts, row, err);
    if (!layout->family->has_count || buffers->config->halo_plan.interval)
        return dense_buffers_plain(buffers, &cells, err) &&
               dense_plain_count(&buffers->ops, cells, counts->buffer, row, err);
    /* A work-item takes several words, since each work-group ends with an atomic addition. */
    return device_launch(
        buffers->kernels.program, "count_packed", share_range(buffers, layout->largest_bytes / 64),
        DEVICE_ARGUMENTS(DEVICE_BUFFER(buffers->stepper.buffers[buffers->stepper.current]),
                         DEVICE_BUFFER(buffers->table), DEVICE_BUFFER(counts->buffer),
                         DEVICE_U64((uint64_t)row * layout->job.members)),
        false, err);
}

static bool fill_halo(dense_buffers *buffers, gridstep_error *err)
{
    dense_plain cells;
    if (!dense_buffers_plain(buffers, &cells, err)) return false;
    const int to = !plain_index(buffers);
    if (!dense_plain_fill_halo(&buffers->ops, cells, buffers->stepper.buffers[to],
                               buffers->config->halo_plan, err))
        return false;
    buffers->stepper.current = to;
    buffers->packing = DENSE_PLAIN;
    buffers->halo_steps_left = buffers->config->halo_plan.interval;
    return true;
}

static bool pack(dense_buffers *buffers, gridstep_error *err)
{
    if (buffers->packing != DENSE_PLAIN) return true;
    if (!build_steps(&buffers->layout, buffers->ops.device, &buffers->kernels, err) ||
        !convert(buffers, "pack", err))
        return false;
    buffers->stepper.current = !buffers->stepper.current;
    buffers->packing = DENSE_BOTH;
    buffers->wrap_halo_steps_left = 0;
    return true;
}

/* ---- Stepping ---- */

bool dense_buffers_begin(dense_buffers *buffers, gridstep_error *err)
{
    if (buffers->packing != DENSE_PLAIN) return true;
    uint64_t word; /* reading it waits until the starting cells are made and packed */
    return pack(buffers, err) && device_read(buffers->ops.device, buffers->stepper.buffers[0], 0,
                                             &word, sizeof word, err);
}

static bool renew_wrap_halo(dense_buffers *buffers, runtime_launch *launch, gridstep_error *err)
{
    const uint32_t interval = buffers->layout.plan.wrap_halo_steps;
    if (!interval) return true;
    launch->steps = BASE_MIN(launch->steps, interval);
    if (buffers->wrap_halo_steps_left < launch->steps) {
        if (!device_launch(
                buffers->kernels.program, "fill_wrap_halo",
                share_range(buffers, buffers->layout.job.max_size[CORE_Y]),
                DEVICE_ARGUMENTS(DEVICE_BUFFER(launch->in), DEVICE_BUFFER(buffers->table)), false,
                err))
            return false;
        buffers->wrap_halo_steps_left = interval;
    }
    buffers->wrap_halo_steps_left -= launch->steps;
    return true;
}

/* The stepper's callback, which enqueues one launch. */
static bool launch_advance(void *context, runtime_launch *launch, gridstep_error *err)
{
    dense_buffers *buffers = context;
    const dense_layout *layout = &buffers->layout;
    launch->groups = plain_groups(layout);
    launch->is_last = buffers->takes_one_launch;
    if (launch->barrier.barrier_state.handle)
        launch->groups = BASE_MIN(launch->groups, launch->barrier.max_groups);
    if (!renew_wrap_halo(buffers, launch, err) ||
        !device_launch(buffers->kernels.program, "advance",
                       (device_range){launch->groups, layout->variant.group_size},
                       DEVICE_ARGUMENTS(
                           DEVICE_BUFFER(launch->in), DEVICE_BUFFER(launch->out),
                           DEVICE_BUFFER(buffers->scratch), DEVICE_U64(layout->plan.scratch_bytes),
                           DEVICE_BUFFER(buffers->kernels.data), DEVICE_BUFFER(buffers->table),
                           ((device_argument){layout->entries, sizeof *layout->entries}),
                           DEVICE_U32(layout->job.members), DEVICE_U32(layout->plan.pieces),
                           DEVICE_U32(launch->steps), DEVICE_U32(layout->plan.depth),
                           DEVICE_U32(launch->time % 2),
                           RUNTIME_BARRIER_ARGUMENTS(launch->barrier)),
                       launch->marked, err))
        return false;
    buffers->packing = DENSE_PACKED;
    return true;
}

bool dense_buffers_enqueue(dense_buffers *buffers, uint64_t steps, runtime_run *run,
                           gridstep_error *err)
{
    const planner_plan plan = buffers->layout.plan;
    /* The host waits for a launch with barriers, which a few steps between counts are not worth. */
    const bool is_short = run->skips_finish && steps <= 8 * (uint64_t)plan.depth;
    const runtime_kernel kernel = {.enqueue = launch_advance,
                                   .context = buffers,
                                   .depth = plan.depth,
                                   .work = plan.work,
                                   .bytes = plan.buffer_bytes,
                                   .syncs = buffers->layout.variant.syncs && !is_short};
    if (!buffers->config->halo_plan.interval)
        return pack(buffers, err) &&
               runtime_stepper_enqueue(&buffers->stepper, &kernel, steps, run, err);

    for (const uint64_t end = run->done + steps; run->done < end;) {
        const uint64_t before = run->done;
        if ((!buffers->halo_steps_left && !fill_halo(buffers, err)) || !pack(buffers, err))
            return false;
        const bool ok = runtime_stepper_enqueue(
            &buffers->stepper, &kernel, BASE_MIN(end - before, buffers->halo_steps_left), run, err);
        buffers->halo_steps_left -= (uint32_t)(run->done - before);
        if (!ok) return false;
    }
    return true;
}
