#include "engine/rules/sparse.h"

#include <stdlib.h>

#include "base/clock.h"
#include "engine/rules/tile_changes.h"

enum {
    TILES_AT_FIRST = 256, /* to visit in the first stretch, if there are so few */
    ROUNDS_ALONE = 4,     /* in a launch of one group, which needs no barrier between them */
    LONGEST_STRETCH = 1024,
    LAST_ROUND = 1 << 30,
    WORK_PER_THREAD = 1 << 22, /* in a round, that is worth waking a CPU's thread for */
};

bool engine_sparse_plan(engine_sparse *sparse, const engine_lineup *lineup)
{
    *sparse = (engine_sparse){0};
    if (!families_plan_window(&lineup->job, lineup->tuning.family, &sparse->window)) return false;
    sparse->atlas = engine_atlas_of(lineup, engine_ops_group_for(sparse->window.form));
    return true;
}

void engine_sparse_close(engine_sparse *sparse)
{
    engine_atlas_close(&sparse->atlas);
    engine_kernels_close(&sparse->kernels);
    device_release(&sparse->table);
    device_release(&sparse->scratch);
    device_release(&sparse->member_visits);
    engine_tile_totals_free(&sparse->totals);
}

bool engine_sparse_load(engine_sparse *sparse, const model_tiles *members, gridstep_error *err)
{
    if (!engine_atlas_load(&sparse->atlas, members, err)) return false;
    sparse->round = sparse->round_steps = 0;
    sparse->awake = sparse->atlas.capacity - sparse->atlas.ledger.spare;
    sparse->stretch = BASE_CLAMP(TILES_AT_FIRST / sparse->awake, 2, LONGEST_STRETCH / 8);
    return true;
}

bool engine_sparse_census(engine_sparse *sparse, model_census *censuses, gridstep_error *err)
{
    return engine_tiles_count(&sparse->atlas, &sparse->totals, sparse->round, censuses, err);
}

/* ---- Preparing ---- */

static size_t most_groups(const engine_sparse *sparse)
{
    const families_target *target = &sparse->window.job.target;
    return (target->is_cpu ? 4 : 8) * (size_t)target->compute_units;
}

/* Each member's line says where its rule is, and how a window is planned. */
static bool upload_table(engine_sparse *sparse, gridstep_error *err)
{
    const engine_lineup *lineup = sparse->atlas.lineup;
    const families_window *window = &sparse->window;
    engine_entry *entries = calloc(lineup->job.members, sizeof *entries);
    if (!entries) return base_out_of_memory(err);
    for (uint32_t i = 0; i < lineup->job.members; i++)
        entries[i] = (engine_entry){.data = sparse->kernels.data_of[lineup->rule_of[i]],
                                    .size = {window->job.most[MODEL_X], window->job.most[MODEL_Y]},
                                    .pitch = window->plan.pitch,
                                    .strip_rows = window->plan.strip_rows,
                                    .parity = lineup->members[i].starts_odd};
    device_release(&sparse->table);
    const bool ok = engine_upload(lineup->device, entries, lineup->job.members * sizeof *entries,
                                  &sparse->table, err);
    free(entries);
    return ok;
}

bool engine_sparse_begin(engine_sparse *sparse, gridstep_error *err)
{
    if (sparse->kernels.program) return true;
    device_context *device = sparse->atlas.ops.device;
    const families_window *window = &sparse->window;
    const uint32_t members = sparse->atlas.lineup->job.members;
    base_text source = {0};
    engine_kernels_close(&sparse->kernels);
    const bool ok = engine_kernels_open(&sparse->kernels, device, &window->job, window->family,
                                        window->form, err) &&
                    upload_table(sparse, err) &&
                    engine_reserve(device, most_groups(sparse) * window->scratch_bytes,
                                   &sparse->scratch, err) &&
                    (members == 1 || engine_reserve(device, members * sizeof(uint32_t),
                                                    &sparse->member_visits, err)) &&
                    families_window_source(window, &source, err) &&
                    engine_build(device, &source, &sparse->kernels.program, err);
    base_text_free(&source);
    return ok;
}

/* Frees what it can when few tiles are spare, and grows if that is not enough. Failing to find the
 * memory matters only once the tiles that the next round needs are known not to fit.
 *
 * Waking all tiles adds empty ones beside them, and after those are freed the next change of length
 * wakes all again. So it also grows when that has happened twice in a row. */
static bool make_room(engine_sparse *sparse, bool is_stuck, bool woke_all, engine_run *run,
                      gridstep_error *err)
{
    engine_atlas *atlas = &sparse->atlas;
    const engine_ledger *ledger = &atlas->ledger;
    const bool starts_over = ledger->stalled_at || sparse->round > LAST_ROUND;
    if (!starts_over && ledger->spare - ledger->taken >= atlas->capacity / 3) return true;
    if (starts_over) sparse->round = sparse->round_steps = 0;
    run->lost = !engine_atlas_collect(atlas, sparse->round, err);
    const bool repeats = woke_all && sparse->freed_after_waking_all;
    sparse->freed_after_waking_all = woke_all;
    if (run->lost || (!is_stuck && !repeats && ledger->spare >= atlas->capacity / 2))
        return !run->lost;
    sparse->freed_after_waking_all = false;

    gridstep_error cause = {0};
    const bool has_grown = engine_atlas_grow(atlas, &cause);
    if (has_grown) sparse->round = sparse->round_steps = 0;
    const bool ok = has_grown || (cause.status == GRIDSTEP_NO_MEMORY && !is_stuck) ||
                    base_fail(err, cause.status, "%s", cause.message);
    gridstep_error_clear(&cause);
    return ok;
}

/* ---- Stepping ---- */

typedef struct {
    engine_sparse *sparse;
    uint64_t first_time;
    size_t groups;
} stretch;

static size_t groups_for(const engine_sparse *sparse)
{
    const uint64_t wanted = 2 * sparse->awake + 32;
    if (sparse->window.form.group_size > 1) return BASE_MIN(wanted, most_groups(sparse));
    const uint64_t work = sparse->awake * sparse->window.plan.work * sparse->round_steps;
    return BASE_CLAMP(work / WORK_PER_THREAD, sparse->window.form.syncs ? 2U : 1U,
                      most_groups(sparse));
}

static bool advance(void *context, engine_launch *launch, gridstep_error *err)
{
    const stretch *s = context;
    engine_sparse *sparse = s->sparse;
    const uint64_t round = sparse->round + (launch->time - s->first_time) / sparse->round_steps;
    launch->groups = s->groups;
    if (launch->crew.board.handle)
        launch->groups = BASE_MIN(launch->groups, launch->crew.most_groups);
    return device_launch(
        sparse->kernels.program, "advance_tiles",
        (device_range){launch->groups, sparse->window.form.group_size},
        DEVICE_ARGUMENTS(ENGINE_ATLAS_ARGUMENTS(&sparse->atlas), DEVICE_BUFFER(launch->in),
                         DEVICE_BUFFER(launch->out), DEVICE_U32(sparse->atlas.stepper.current),
                         DEVICE_BUFFER(sparse->scratch), DEVICE_U64(sparse->window.scratch_bytes),
                         DEVICE_BUFFER(sparse->kernels.data), DEVICE_BUFFER(sparse->table),
                         DEVICE_U32(round), DEVICE_U32(launch->steps),
                         DEVICE_U32(sparse->round_steps), DEVICE_U32(launch->time % 2),
                         DEVICE_BUFFER(sparse->member_visits), ENGINE_CREW_ARGUMENTS(launch->crew)),
        launch->marked, err);
}

/* What slept through rounds of one length need not through those of another. */
static bool wake_for(engine_sparse *sparse, uint32_t steps, gridstep_error *err)
{
    if (steps == sparse->round_steps) return true;
    sparse->round_steps = steps;
    sparse->round += 2; /* past any that a tile is marked as woken for */
    return engine_tiles_wake(&sparse->atlas, steps, sparse->round, err);
}

static bool clear_visits(engine_sparse *sparse, gridstep_error *err)
{
    const device_buffer visits = sparse->member_visits;
    return !visits.handle || device_clear(sparse->atlas.ops.device, visits, visits.bytes, err);
}

/* `visits` are those of the stretch that has just ended. */
static bool count_updates(engine_sparse *sparse, uint64_t visits, gridstep_report *report,
                          double *cell_updates, gridstep_error *err)
{
    const double each = (double)sparse->round_steps * MODEL_TILE_SIDE * MODEL_TILE_SIDE;
    const device_buffer buffer = sparse->member_visits;
    report->cell_updates += each * (double)visits;
    if (!buffer.handle) {
        *cell_updates += each * (double)visits;
        return true;
    }
    uint32_t *own = malloc(buffer.bytes);
    const bool ok = own ? device_read(sparse->atlas.ops.device, buffer, 0, own, buffer.bytes, err)
                        : base_out_of_memory(err);
    for (size_t i = 0; ok && i < buffer.bytes / sizeof *own; i++) cell_updates[i] += each * own[i];
    free(own);
    return ok;
}

/* Queues the rounds, waits, and returns in *rounds how many had room to run. */
static bool take_rounds(engine_sparse *sparse, engine_run *run, uint64_t *rounds,
                        gridstep_error *err)
{
    engine_atlas *atlas = &sparse->atlas;
    const uint64_t awake = sparse->awake + 1;
    const uint64_t bytes = atlas->stepper.buffers[0].bytes / atlas->capacity;
    stretch s = {sparse, run->report->step + run->done, groups_for(sparse)};
    const bool is_alone = s.groups == 1 && sparse->round_steps > 1 && !sparse->window.form.syncs;
    const engine_kernel kernel = {advance,
                                  &s,
                                  sparse->round_steps,
                                  awake * sparse->window.plan.work,
                                  awake * bytes,
                                  sparse->window.form.syncs,
                                  is_alone ? ROUNDS_ALONE : 1};
    const int first_side = atlas->stepper.current;
    const uint64_t visits = atlas->ledger.visits;
    engine_run blind = {UINT64_MAX, run->done, .report = run->report};
    run->lost = !engine_stepper_enqueue(&atlas->stepper, &kernel, *rounds * sparse->round_steps,
                                        &blind, err) ||
                !engine_atlas_read_ledger(atlas, err);
    if (run->lost) return false;
    if (atlas->ledger.stalled_at) *rounds = atlas->ledger.stalled_at - sparse->round;
    atlas->stepper.current = first_side ^ (int)(*rounds % 2);
    sparse->round += (uint32_t)*rounds;
    if (*rounds) engine_tiles_stepped(atlas, sparse->round_steps, sparse->round);
    sparse->awake = atlas->ledger.counts[sparse->round % 3];
    sparse->visits += atlas->ledger.visits - visits;
    run->done += *rounds * sparse->round_steps;
    return true;
}

bool engine_sparse_stretch(engine_sparse *sparse, engine_run *run, double *cell_updates,
                           gridstep_error *err)
{
    const uint64_t left = run->steps - run->done;
    const uint32_t steps = (uint32_t)BASE_MIN(sparse->window.depth, left);
    if (steps == sparse->round_steps && !sparse->awake) { /* all sleep, and so for ever */
        run->done += left - left % steps;
        return true;
    }
    const engine_ledger *ledger = &sparse->atlas.ledger;
    const double start = base_now();
    const uint32_t taken = ledger->taken;
    uint64_t rounds = BASE_MIN(sparse->stretch, left / steps);
    const uint64_t visits = sparse->visits;
    const bool wakes_all =
        steps != sparse->round_steps && !sparse->atlas.changes.bookmarks[steps].round;
    run->lost = !wake_for(sparse, steps, err) || !clear_visits(sparse, err) ||
                !take_rounds(sparse, run, &rounds, err) ||
                !count_updates(sparse, sparse->visits - visits, run->report, cell_updates, err);
    if (run->lost) return false;

    const double seconds = base_now() - start;
    const uint64_t added = ledger->taken - taken, room = sparse->atlas.capacity / 4;
    /* It should end before the spare tiles do, since running out wakes every tile. */
    if (seconds > 0.04 || added > room) sparse->stretch = BASE_MAX(rounds / 2, 1);
    if (seconds < 0.01 && added < room / 2 && rounds == sparse->stretch)
        sparse->stretch = BASE_MIN(2 * rounds, LONGEST_STRETCH);
    return make_room(sparse, rounds == 0, wakes_all, run, err);
}
