#include "engine/rules/bits.h"

#include <stdlib.h>

enum { LOOPING_GROUPS_PER_UNIT = 8 };

engine_bits engine_bits_of(const engine_lineup *lineup)
{
    return (engine_bits){lineup, .ops.device = lineup->device,
                         .stepper = {lineup->device, lineup->strategy},
                         .will_step = engine_will_step(lineup->steps_to_come)};
}

void engine_bits_empty(engine_bits *bits)
{
    engine_stepper_close(&bits->stepper);
    device_release(&bits->table);
    device_release(&bits->scratch);
    device_release(&bits->band_table);
    device_release(&bits->bands[0]);
    device_release(&bits->bands[1]);
}

void engine_bits_close(engine_bits *bits)
{
    engine_bits_empty(bits);
    engine_kernels_close(&bits->kernels);
    engine_ops_close(&bits->ops);
    free(bits->arena.entries);
}

model_box engine_bits_box(const engine_bits *bits, uint32_t member)
{
    return model_domain_extent(&bits->lineup->members[member].domain,
                               engine_entry_box(&bits->arena.entries[member]));
}

/* ---- Moving ---- */

/* All that a move makes before it changes anything. Each buffer is {0} if the old one will do. */
typedef struct {
    engine_arena arena;
    engine_kernels kernels; /* has no family if the old ones will do */
    device_buffer table, buffers[2];
} fittings;

static bool fit_kernels(const engine_bits *bits, fittings *next, gridstep_error *err)
{
    const engine_arena *arena = &next->arena;
    const families_form old = bits->kernels.form, form = arena->form;
    if (arena->family == bits->kernels.family && form.group_size == old.group_size &&
        form.variant == old.variant && form.syncs == old.syncs)
        return true;
    return engine_kernels_open(&next->kernels, bits->ops.device, &arena->job, arena->family, form,
                               err);
}

static bool fit_table(const engine_bits *bits, fittings *next, gridstep_error *err)
{
    const uint64_t *data_of = (next->kernels.family ? next->kernels : bits->kernels).data_of;
    const uint32_t count = bits->lineup->job.members;
    for (uint32_t i = 0; i < count; i++)
        next->arena.entries[i].data = data_of[bits->lineup->rule_of[i]];
    return engine_upload(bits->ops.device, next->arena.entries, count * sizeof(engine_entry),
                         &next->table, err);
}

static bool fit_buffers(const engine_bits *bits, fittings *next, gridstep_error *err)
{
    const uint64_t held = bits->stepper.buffers[0].bytes;
    uint64_t bytes = next->arena.plan.buffer_bytes;
    if (bytes <= held) return true;
    /* A pattern that has outgrown its buffers once will do so again. */
    const uint64_t roomy = base_round_up(bytes + bytes / 4, 8);
    if (held && engine_arena_fits(bits->lineup, (double)roomy, held)) bytes = roomy;
    return device_allocate(bits->ops.device, bytes, &next->buffers[0], err) &&
           device_allocate(bits->ops.device, bytes, &next->buffers[1], err);
}

/* On a CPU a group takes several pieces, and so needs scratch space only once. */
static size_t plain_groups(const engine_arena *arena)
{
    const uint64_t looping = LOOPING_GROUPS_PER_UNIT * (uint64_t)arena->job.target.compute_units;
    return arena->form.group_size == 1 ? BASE_MIN(arena->plan.pieces, looping) : arena->plan.pieces;
}

static bool build_steps(const engine_arena *arena, device_context *device, engine_kernels *kernels,
                        gridstep_error *err)
{
    if (kernels->program) return true;
    base_text source = {0};
    const bool ok = arena->family->source(&arena->job, arena->form, &source, err) &&
                    engine_build(device, &source, &kernels->program, err);
    base_text_free(&source);
    return ok;
}

/* The other kernels are built while a rule's circuit is searched for. */
static bool build_first(engine_bits *bits, fittings *next, gridstep_error *err)
{
    if (bits->ops.program) return true;
    device_context *device = bits->ops.device;
    bits->ops.group_size = engine_ops_group_for(next->arena.form);
    base_text source = {0};
    families_ops_source(bits->ops.group_size, bits->lineup->seams.interval != 0, &source);
    if (bits->will_step) engine_build_ahead(device, &source);
    const bool ok = (!bits->will_step || build_steps(&next->arena, device, &next->kernels, err)) &&
                    engine_build(device, &source, &bits->ops.program, err);
    base_text_free(&source);
    return ok;
}

static engine_plain plain_in(const engine_arena *arena, device_buffer buffer, device_buffer table)
{
    return (engine_plain){buffer, table, arena->entries, arena->job.members,
                          model_planes_for(arena->job.rules[0]->states)};
}

static int plain_index(const engine_bits *bits)
{
    return bits->layout == ENGINE_PLAIN ? bits->stepper.current : !bits->stepper.current;
}

#define SWAP(type, a, b)                                                                           \
    do {                                                                                           \
        const type swapped = (a);                                                                  \
        (a) = (b);                                                                                 \
        (b) = swapped;                                                                             \
    } while (0)

/* Leaves in *next what is no longer wanted. */
static void move_in(engine_bits *bits, fittings *next)
{
    SWAP(engine_arena, bits->arena, next->arena);
    SWAP(device_buffer, bits->table, next->table);
    if (next->kernels.family) SWAP(engine_kernels, bits->kernels, next->kernels);
    for (int i = 0; i < 2; i++)
        if (next->buffers[i].handle)
            SWAP(device_buffer, bits->stepper.buffers[i], next->buffers[i]);
    bits->stepper.current = !plain_index(bits);
    bits->layout = ENGINE_PLAIN;
    bits->steps_until_fold = 0;
}

bool engine_bits_move(engine_bits *bits, const model_box *boxes, bool keep, gridstep_error *err)
{
    fittings next = {0};
    engine_plain old;
    const engine_arena *arena = &next.arena;
    bool ok =
        engine_arena_plan(bits->lineup, boxes, bits->stepper.buffers[0].bytes, &next.arena, err) &&
        fit_kernels(bits, &next, err) && fit_table(bits, &next, err) &&
        fit_buffers(bits, &next, err) &&
        engine_reserve(bits->ops.device, plain_groups(arena) * arena->plan.scratch_bytes,
                       &bits->scratch, err) &&
        build_first(bits, &next, err) && (!keep || engine_bits_plain(bits, &old, err));
    const device_buffer *pair = next.buffers[0].handle ? next.buffers : bits->stepper.buffers;
    ok = ok &&
         (!keep || engine_plain_crop(&bits->ops, old,
                                     plain_in(arena, pair[!plain_index(bits)], next.table), err));
    if (ok) move_in(bits, &next);

    /* OpenCL keeps what a pending launch uses until that is done. */
    free(next.arena.entries);
    engine_kernels_close(&next.kernels);
    device_release(&next.table);
    device_release(&next.buffers[0]);
    device_release(&next.buffers[1]);
    return ok;
}

/* ---- Layouts ---- */

static device_range share_range(const engine_bits *bits, uint64_t items)
{
    return engine_share_range(bits->ops.device, bits->arena.form.group_size, items,
                              bits->arena.job.members);
}

bool engine_bits_convert(engine_bits *bits, const char *kernel, const device_buffer pair[2],
                         int from, device_buffer table, uint64_t bytes, gridstep_error *err)
{
    return device_launch(bits->kernels.program, kernel, share_range(bits, bytes / 8),
                         DEVICE_ARGUMENTS(DEVICE_BUFFER(pair[from]), DEVICE_BUFFER(pair[!from]),
                                          DEVICE_BUFFER(table)),
                         false, err);
}

static bool convert(engine_bits *bits, const char *kernel, gridstep_error *err)
{
    return engine_bits_convert(bits, kernel, bits->stepper.buffers, bits->stepper.current,
                               bits->table, bits->arena.largest_bytes, err);
}

bool engine_bits_plain(engine_bits *bits, engine_plain *cells, gridstep_error *err)
{
    if (bits->layout == ENGINE_ARRANGED) {
        if (!convert(bits, "restore", err)) return false;
        bits->layout = ENGINE_BOTH;
    }
    *cells = plain_in(&bits->arena, bits->stepper.buffers[plain_index(bits)], bits->table);
    return true;
}

bool engine_bits_edit(engine_bits *bits, engine_plain *cells, gridstep_error *err)
{
    if (!engine_bits_plain(bits, cells, err)) return false;
    bits->stepper.current = plain_index(bits);
    bits->layout = ENGINE_PLAIN;
    bits->steps_until_fold = 0;
    return true;
}

static bool fold(engine_bits *bits, gridstep_error *err)
{
    engine_plain cells;
    if (!engine_bits_plain(bits, &cells, err)) return false;
    const int to = !plain_index(bits);
    if (!engine_plain_fold(&bits->ops, cells, bits->stepper.buffers[to], bits->lineup->seams, err))
        return false;
    bits->stepper.current = to;
    bits->layout = ENGINE_PLAIN;
    bits->steps_until_fold = bits->lineup->seams.interval;
    return true;
}

static bool arrange(engine_bits *bits, gridstep_error *err)
{
    if (bits->layout != ENGINE_PLAIN) return true;
    if (!build_steps(&bits->arena, bits->ops.device, &bits->kernels, err) ||
        !convert(bits, "arrange", err))
        return false;
    bits->stepper.current = !bits->stepper.current;
    bits->layout = ENGINE_BOTH;
    bits->steps_until_mend = 0;
    return true;
}

/* ---- Stepping ---- */

bool engine_bits_begin(engine_bits *bits, gridstep_error *err)
{
    if (bits->layout != ENGINE_PLAIN) return true;
    uint64_t word; /* reading it waits until the starting cells are made and arranged */
    return arrange(bits, err) &&
           device_read(bits->ops.device, bits->stepper.buffers[0], 0, &word, sizeof word, err);
}

static bool mend_for(engine_bits *bits, engine_launch *launch, gridstep_error *err)
{
    const uint32_t interval = bits->arena.plan.mend_interval;
    if (!interval) return true;
    launch->steps = BASE_MIN(launch->steps, interval);
    if (bits->steps_until_mend < launch->steps) {
        if (!device_launch(bits->kernels.program, "mend",
                           share_range(bits, bits->arena.job.most[MODEL_Y]),
                           DEVICE_ARGUMENTS(DEVICE_BUFFER(launch->in), DEVICE_BUFFER(bits->table)),
                           false, err))
            return false;
        bits->steps_until_mend = interval;
    }
    bits->steps_until_mend -= launch->steps;
    return true;
}

static bool advance(void *context, engine_launch *launch, gridstep_error *err)
{
    engine_bits *bits = context;
    const engine_arena *arena = &bits->arena;
    launch->groups = plain_groups(arena);
    if (launch->crew.board.handle)
        launch->groups = BASE_MIN(launch->groups, launch->crew.most_groups);
    if (!mend_for(bits, launch, err) ||
        !device_launch(
            bits->kernels.program, "advance",
            (device_range){launch->groups, arena->form.group_size},
            DEVICE_ARGUMENTS(DEVICE_BUFFER(launch->in), DEVICE_BUFFER(launch->out),
                             DEVICE_BUFFER(bits->scratch), DEVICE_U64(arena->plan.scratch_bytes),
                             DEVICE_BUFFER(bits->kernels.data), DEVICE_BUFFER(bits->table),
                             ((device_argument){arena->entries, sizeof *arena->entries}),
                             DEVICE_U32(arena->job.members), DEVICE_U32(arena->plan.pieces),
                             DEVICE_U32(launch->steps), DEVICE_U32(arena->plan.depth),
                             DEVICE_U32(launch->time % 2), ENGINE_CREW_ARGUMENTS(launch->crew)),
            launch->marked, err))
        return false;
    bits->layout = ENGINE_ARRANGED;
    return true;
}

bool engine_bits_enqueue(engine_bits *bits, uint64_t steps, engine_run *run, gridstep_error *err)
{
    const families_plan plan = bits->arena.plan;
    const engine_kernel kernel = {
        advance, bits, plan.depth, plan.work, plan.buffer_bytes, bits->arena.form.syncs};
    if (!bits->lineup->seams.interval)
        return arrange(bits, err) &&
               engine_stepper_enqueue(&bits->stepper, &kernel, steps, run, err);

    for (const uint64_t end = run->done + steps; run->done < end;) {
        const uint64_t before = run->done;
        if ((!bits->steps_until_fold && !fold(bits, err)) || !arrange(bits, err)) return false;
        const bool ok = engine_stepper_enqueue(
            &bits->stepper, &kernel, BASE_MIN(end - before, bits->steps_until_fold), run, err);
        bits->steps_until_fold -= (uint32_t)(run->done - before);
        if (!ok) return false;
    }
    return true;
}
