#include "backends/dense/buffers.h"

#include <stdlib.h>

enum { LOOPING_GROUPS_PER_UNIT = 8 };

dense_buffers dense_buffers_of(const dense_config *config)
{
    return (dense_buffers){config, .ops.device = config->device,
                           .stepper = {config->device, config->strategy},
                           .will_step = runtime_will_step(config->steps_to_come)};
}

void dense_buffers_empty(dense_buffers *bits)
{
    runtime_stepper_close(&bits->stepper);
    device_release(&bits->table);
    device_release(&bits->scratch);
    device_release(&bits->band_table);
    device_release(&bits->bands[0]);
    device_release(&bits->bands[1]);
}

void dense_buffers_close(dense_buffers *bits)
{
    dense_buffers_empty(bits);
    dense_kernels_close(&bits->kernels);
    runtime_ops_close(&bits->ops);
    free(bits->layout.entries);
}

core_box dense_buffers_box(const dense_buffers *bits, uint32_t member)
{
    return core_domain_extent(&bits->config->members[member].domain,
                              dense_entry_box(&bits->layout.entries[member]));
}

/* ---- Moving ---- */

/* All that a move makes before it changes anything. Each buffer is {0} if the old one will do. */
typedef struct {
    dense_layout layout;
    dense_kernels kernels; /* has no family if the old ones will do */
    device_buffer table, buffers[2];
} fittings;

static bool fit_kernels(const dense_buffers *bits, fittings *next, gridstep_error *err)
{
    const dense_layout *layout = &next->layout;
    const planner_form old = bits->kernels.form, form = layout->form;
    if (layout->family == bits->kernels.family && form.group_size == old.group_size &&
        form.variant == old.variant && form.syncs == old.syncs)
        return true;
    return dense_kernels_open(&next->kernels, bits->ops.device, &layout->job, layout->family, form,
                              err);
}

static bool fit_table(const dense_buffers *bits, fittings *next, gridstep_error *err)
{
    const uint64_t *data_of = (next->kernels.family ? next->kernels : bits->kernels).data_of;
    const uint32_t count = bits->config->job.members;
    for (uint32_t i = 0; i < count; i++)
        next->layout.entries[i].data = data_of[bits->config->rule_of[i]];
    return runtime_upload(bits->ops.device, next->layout.entries, count * sizeof(dense_entry),
                          &next->table, err);
}

static bool fit_buffers(const dense_buffers *bits, fittings *next, gridstep_error *err)
{
    const uint64_t held = bits->stepper.buffers[0].bytes;
    uint64_t bytes = next->layout.plan.buffer_bytes;
    if (bytes <= held) return true;
    /* A pattern that has outgrown its buffers once will do so again. */
    const uint64_t roomy = base_round_up(bytes + bytes / 4, 8);
    if (held && dense_layout_fits(bits->config, (double)roomy, held)) bytes = roomy;
    return device_allocate(bits->ops.device, bytes, &next->buffers[0], err) &&
           device_allocate(bits->ops.device, bytes, &next->buffers[1], err);
}

/* On a CPU a group takes several pieces, and so needs scratch space only once. */
static size_t plain_groups(const dense_layout *layout)
{
    const uint64_t looping = LOOPING_GROUPS_PER_UNIT * (uint64_t)layout->job.target.compute_units;
    return layout->form.group_size == 1 ? BASE_MIN(layout->plan.pieces, looping)
                                        : layout->plan.pieces;
}

static bool build_steps(const dense_layout *layout, device_context *device, dense_kernels *kernels,
                        gridstep_error *err)
{
    if (kernels->program) return true;
    base_text source = {0};
    const bool ok = layout->family->source(&layout->job, layout->form, &source, err) &&
                    runtime_build(device, &source, &kernels->program, err);
    base_text_free(&source);
    return ok;
}

/* The other kernels are built while a rule's circuit is searched for. */
static bool build_first(dense_buffers *bits, fittings *next, gridstep_error *err)
{
    if (bits->ops.program) return true;
    device_context *device = bits->ops.device;
    bits->ops.group_size = dense_ops_group_for(next->layout.form);
    base_text source = {0};
    planner_ops_source(bits->ops.group_size, bits->config->seams.interval != 0, &source);
    if (bits->will_step) runtime_build_ahead(device, &source);
    const bool ok = (!bits->will_step || build_steps(&next->layout, device, &next->kernels, err)) &&
                    runtime_build(device, &source, &bits->ops.program, err);
    base_text_free(&source);
    return ok;
}

static dense_plain plain_in(const dense_layout *layout, device_buffer buffer, device_buffer table)
{
    return (dense_plain){buffer, table, layout->entries, layout->job.members,
                         core_planes_for(layout->job.rules[0]->states)};
}

static int plain_index(const dense_buffers *bits)
{
    return bits->packing == DENSE_PLAIN ? bits->stepper.current : !bits->stepper.current;
}

#define SWAP(type, a, b)                                                                           \
    do {                                                                                           \
        const type swapped = (a);                                                                  \
        (a) = (b);                                                                                 \
        (b) = swapped;                                                                             \
    } while (0)

/* Leaves in *next what is no longer wanted. */
static void move_in(dense_buffers *bits, fittings *next)
{
    SWAP(dense_layout, bits->layout, next->layout);
    SWAP(device_buffer, bits->table, next->table);
    if (next->kernels.family) SWAP(dense_kernels, bits->kernels, next->kernels);
    for (int i = 0; i < 2; i++)
        if (next->buffers[i].handle)
            SWAP(device_buffer, bits->stepper.buffers[i], next->buffers[i]);
    bits->stepper.current = !plain_index(bits);
    bits->packing = DENSE_PLAIN;
    bits->steps_until_fold = 0;
}

bool dense_buffers_move(dense_buffers *bits, const core_box *boxes, bool keep, gridstep_error *err)
{
    fittings next = {0};
    dense_plain old;
    const dense_layout *layout = &next.layout;
    bool ok =
        dense_layout_plan(bits->config, boxes, bits->stepper.buffers[0].bytes, &next.layout, err) &&
        fit_kernels(bits, &next, err) && fit_table(bits, &next, err) &&
        fit_buffers(bits, &next, err) &&
        runtime_reserve(bits->ops.device, plain_groups(layout) * layout->plan.scratch_bytes,
                        &bits->scratch, err) &&
        build_first(bits, &next, err) && (!keep || dense_buffers_plain(bits, &old, err));
    const device_buffer *pair = next.buffers[0].handle ? next.buffers : bits->stepper.buffers;
    ok = ok &&
         (!keep || dense_plain_crop(&bits->ops, old,
                                    plain_in(layout, pair[!plain_index(bits)], next.table), err));
    if (ok) move_in(bits, &next);

    /* OpenCL keeps what a pending launch uses until that is done. */
    free(next.layout.entries);
    dense_kernels_close(&next.kernels);
    device_release(&next.table);
    device_release(&next.buffers[0]);
    device_release(&next.buffers[1]);
    return ok;
}

/* ---- Layouts ---- */

static device_range share_range(const dense_buffers *bits, uint64_t items)
{
    return runtime_share_range(bits->ops.device, bits->layout.form.group_size, items,
                               bits->layout.job.members);
}

bool dense_buffers_convert(dense_buffers *bits, const char *kernel, const device_buffer pair[2],
                           int from, device_buffer table, uint64_t bytes, gridstep_error *err)
{
    return device_launch(bits->kernels.program, kernel, share_range(bits, bytes / 8),
                         DEVICE_ARGUMENTS(DEVICE_BUFFER(pair[from]), DEVICE_BUFFER(pair[!from]),
                                          DEVICE_BUFFER(table)),
                         false, err);
}

static bool convert(dense_buffers *bits, const char *kernel, gridstep_error *err)
{
    return dense_buffers_convert(bits, kernel, bits->stepper.buffers, bits->stepper.current,
                                 bits->table, bits->layout.largest_bytes, err);
}

bool dense_buffers_plain(dense_buffers *bits, dense_plain *cells, gridstep_error *err)
{
    if (bits->packing == DENSE_ARRANGED) {
        if (!convert(bits, "restore", err)) return false;
        bits->packing = DENSE_BOTH;
    }
    *cells = plain_in(&bits->layout, bits->stepper.buffers[plain_index(bits)], bits->table);
    return true;
}

bool dense_buffers_edit(dense_buffers *bits, dense_plain *cells, gridstep_error *err)
{
    if (!dense_buffers_plain(bits, cells, err)) return false;
    bits->stepper.current = plain_index(bits);
    bits->packing = DENSE_PLAIN;
    bits->steps_until_fold = 0;
    return true;
}

static bool fold(dense_buffers *bits, gridstep_error *err)
{
    dense_plain cells;
    if (!dense_buffers_plain(bits, &cells, err)) return false;
    const int to = !plain_index(bits);
    if (!dense_plain_fold(&bits->ops, cells, bits->stepper.buffers[to], bits->config->seams, err))
        return false;
    bits->stepper.current = to;
    bits->packing = DENSE_PLAIN;
    bits->steps_until_fold = bits->config->seams.interval;
    return true;
}

static bool arrange(dense_buffers *bits, gridstep_error *err)
{
    if (bits->packing != DENSE_PLAIN) return true;
    if (!build_steps(&bits->layout, bits->ops.device, &bits->kernels, err) ||
        !convert(bits, "arrange", err))
        return false;
    bits->stepper.current = !bits->stepper.current;
    bits->packing = DENSE_BOTH;
    bits->steps_until_mend = 0;
    return true;
}

/* ---- Stepping ---- */

bool dense_buffers_begin(dense_buffers *bits, gridstep_error *err)
{
    if (bits->packing != DENSE_PLAIN) return true;
    uint64_t word; /* reading it waits until the starting cells are made and arranged */
    return arrange(bits, err) &&
           device_read(bits->ops.device, bits->stepper.buffers[0], 0, &word, sizeof word, err);
}

static bool mend_for(dense_buffers *bits, runtime_launch *launch, gridstep_error *err)
{
    const uint32_t interval = bits->layout.plan.mend_interval;
    if (!interval) return true;
    launch->steps = BASE_MIN(launch->steps, interval);
    if (bits->steps_until_mend < launch->steps) {
        if (!device_launch(bits->kernels.program, "mend",
                           share_range(bits, bits->layout.job.most[CORE_Y]),
                           DEVICE_ARGUMENTS(DEVICE_BUFFER(launch->in), DEVICE_BUFFER(bits->table)),
                           false, err))
            return false;
        bits->steps_until_mend = interval;
    }
    bits->steps_until_mend -= launch->steps;
    return true;
}

static bool advance(void *context, runtime_launch *launch, gridstep_error *err)
{
    dense_buffers *bits = context;
    const dense_layout *layout = &bits->layout;
    launch->groups = plain_groups(layout);
    if (launch->crew.board.handle)
        launch->groups = BASE_MIN(launch->groups, launch->crew.most_groups);
    if (!mend_for(bits, launch, err) ||
        !device_launch(
            bits->kernels.program, "advance",
            (device_range){launch->groups, layout->form.group_size},
            DEVICE_ARGUMENTS(DEVICE_BUFFER(launch->in), DEVICE_BUFFER(launch->out),
                             DEVICE_BUFFER(bits->scratch), DEVICE_U64(layout->plan.scratch_bytes),
                             DEVICE_BUFFER(bits->kernels.data), DEVICE_BUFFER(bits->table),
                             ((device_argument){layout->entries, sizeof *layout->entries}),
                             DEVICE_U32(layout->job.members), DEVICE_U32(layout->plan.pieces),
                             DEVICE_U32(launch->steps), DEVICE_U32(layout->plan.depth),
                             DEVICE_U32(launch->time % 2), RUNTIME_BARRIER_ARGUMENTS(launch->crew)),
            launch->marked, err))
        return false;
    bits->packing = DENSE_ARRANGED;
    return true;
}

bool dense_buffers_enqueue(dense_buffers *bits, uint64_t steps, runtime_run *run,
                           gridstep_error *err)
{
    const planner_plan plan = bits->layout.plan;
    const runtime_kernel kernel = {
        advance, bits, plan.depth, plan.work, plan.buffer_bytes, bits->layout.form.syncs};
    if (!bits->config->seams.interval)
        return arrange(bits, err) &&
               runtime_stepper_enqueue(&bits->stepper, &kernel, steps, run, err);

    for (const uint64_t end = run->done + steps; run->done < end;) {
        const uint64_t before = run->done;
        if ((!bits->steps_until_fold && !fold(bits, err)) || !arrange(bits, err)) return false;
        const bool ok = runtime_stepper_enqueue(
            &bits->stepper, &kernel, BASE_MIN(end - before, bits->steps_until_fold), run, err);
        bits->steps_until_fold -= (uint32_t)(run->done - before);
        if (!ok) return false;
    }
    return true;
}
