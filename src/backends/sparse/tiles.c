#include "backends/sparse/tiles.h"

#include <stdlib.h>

#include "backends/checked_plans.h"
#include "backends/sparse/tile_changes.h"
#include "base/clock.h"

enum {
    FIRST_SPAN_TILES = 256, /* tile visits in the first span of rounds */
    ROUNDS_ALONE = 4,       /* in a launch of one group, which needs no barrier between them */
    MAX_SPAN_ROUNDS = 1024,
    LAST_ROUND = 1 << 30,
};

/* On a driver that is not known to allow the groups that were planned, the kernel is built while
 * the plan can still change. Any other failure is left for sparse_begin to report. */
static bool must_plan_again(device_context *device, const planner_window *window)
{
    if (device_describe(device)->is_tested || window->variant.group_size == 1) return false;
    base_text source = {0};
    device_program *program = NULL;
    gridstep_error err = {0};
    const bool is_built = planner_window_source(window, &source, &err) &&
                          runtime_build(device, &source, &program, &err);
    const bool must = !is_built && device_plan_again(device, &err);
    device_program_free(program);
    base_text_free(&source);
    gridstep_error_clear(&err);
    return must;
}

bool sparse_plan(sparse_tiles *sparse, const dense_config *config)
{
    *sparse = (sparse_tiles){0};
    planner_job job = config->job;
    planner_window *window = &sparse->window;
    do {
        job.target = device_within_limits(config->device, &job.target);
        if (!planner_plan_window(&job, runtime_pinned_family(&config->tuning), window))
            return false;
    } while (must_plan_again(config->device, window));
    if (!backend_trusts_tiles(config->device, &config->tuning, &job)) return false;
    sparse->pool = sparse_pool_of(config, dense_ops_group_size(sparse->window.variant));
    return true;
}

void sparse_close(sparse_tiles *sparse)
{
    sparse_pool_close(&sparse->pool);
    dense_kernels_close(&sparse->kernels);
    device_release(&sparse->table);
    device_release(&sparse->scratch);
    device_release(&sparse->member_visits);
    sparse_tile_totals_free(&sparse->totals);
}

bool sparse_load(sparse_tiles *sparse, const core_tiles *members, gridstep_error *err)
{
    if (!sparse_pool_load(&sparse->pool, members, err)) return false;
    sparse->round = sparse->round_steps = 0;
    sparse->awake = sparse->pool.capacity - sparse->pool.counters.free_count;
    sparse->span = BASE_CLAMP(FIRST_SPAN_TILES / sparse->awake, 2, MAX_SPAN_ROUNDS / 8);
    return true;
}

bool sparse_tiles_stats(sparse_tiles *sparse, core_stats *member_stats, gridstep_error *err)
{
    return sparse_tiles_count(&sparse->pool, &sparse->totals, sparse->round, member_stats, err);
}

/* ---- Preparing ---- */

static size_t max_groups(const sparse_tiles *sparse)
{
    const device_profile *target = &sparse->window.job.target;
    return target->tile_groups_per_unit * target->about.compute_units;
}

/* Each member's row says where its rule is, and how a window is planned. */
static bool upload_table(sparse_tiles *sparse, gridstep_error *err)
{
    const dense_config *config = sparse->pool.config;
    const planner_window *window = &sparse->window;
    dense_entry *entries = calloc(config->job.members, sizeof *entries);
    if (!entries) return base_out_of_memory(err);
    for (uint32_t i = 0; i < config->job.members; i++)
        entries[i] =
            (dense_entry){.data = sparse->kernels.data_of[config->rule_of[i]],
                          .size = {window->job.max_size[CORE_X], window->job.max_size[CORE_Y]},
                          .pitch = window->plan.pitch,
                          .strip_rows = window->plan.strip_rows,
                          .parity = config->members[i].starts_odd};
    device_release(&sparse->table);
    const bool ok = runtime_upload(config->device, entries, config->job.members * sizeof *entries,
                                   &sparse->table, err);
    free(entries);
    return ok;
}

bool sparse_begin(sparse_tiles *sparse, gridstep_error *err)
{
    if (sparse->kernels.program) return true;
    device_context *device = sparse->pool.ops.device;
    const planner_window *window = &sparse->window;
    const uint32_t members = sparse->pool.config->job.members;
    base_text source = {0};
    dense_kernels_close(&sparse->kernels);
    const bool ok = dense_kernels_open(&sparse->kernels, device, &window->job, window->family,
                                       window->variant, err) &&
                    upload_table(sparse, err) &&
                    runtime_reserve(device, max_groups(sparse) * window->scratch_bytes,
                                    &sparse->scratch, err) &&
                    (members == 1 || runtime_reserve(device, members * sizeof(uint32_t),
                                                     &sparse->member_visits, err)) &&
                    planner_window_source(window, &source, err) &&
                    runtime_build(device, &source, &sparse->kernels.program, err);
    base_text_free(&source);
    return ok;
}

/* Frees empty tiles when few are free, and grows the pool if that is not enough. Running out of
 * memory is an error only once the tiles of the next round are known not to fit.
 *
 * Waking all tiles adds empty ones beside them, and once those are freed the next change of round
 * length wakes all again. So the pool also grows when that has happened twice in a row. */
static bool make_room(sparse_tiles *sparse, bool is_stuck, bool woke_all, runtime_run *run,
                      gridstep_error *err)
{
    sparse_pool *pool = &sparse->pool;
    const sparse_counters *counters = &pool->counters;
    const bool starts_over = counters->stalled_at || sparse->round > LAST_ROUND;
    if (!starts_over && counters->free_count - counters->taken >= pool->capacity / 3) return true;
    if (starts_over) sparse->round = sparse->round_steps = 0;
    run->lost = !sparse_pool_collect(pool, sparse->round, err);
    const bool repeats = woke_all && sparse->freed_after_waking_all;
    sparse->freed_after_waking_all = woke_all;
    if (run->lost || (!is_stuck && !repeats && counters->free_count >= pool->capacity / 2))
        return !run->lost;
    sparse->freed_after_waking_all = false;

    gridstep_error cause = {0};
    const bool has_grown = sparse_pool_grow(pool, &cause);
    if (has_grown) sparse->round = sparse->round_steps = 0;
    const bool ok = has_grown || (cause.status == GRIDSTEP_NO_MEMORY && !is_stuck) ||
                    base_fail(err, cause.status, "%s", cause.message);
    gridstep_error_clear(&cause);
    return ok;
}

/* ---- Stepping ---- */

typedef struct {
    sparse_tiles *sparse;
    uint64_t first_time;
    size_t groups;
    const dense_counts *counts; /* or NULL */
    uint32_t first_row;
} span;

static size_t groups_for(const sparse_tiles *sparse)
{
    const uint64_t wanted = 2 * sparse->awake + 32;
    if (sparse->window.variant.group_size > 1) return BASE_MIN(wanted, max_groups(sparse));
    const uint64_t work = sparse->awake * sparse->window.plan.work * sparse->round_steps;
    return BASE_CLAMP(work / sparse->window.job.target.cpu.thread_tile_work,
                      sparse->window.variant.syncs ? 2U : 1U, max_groups(sparse));
}

static bool hash_round(const span *s, const runtime_launch *launch, uint64_t round,
                       gridstep_error *err)
{
#define ARGUMENTS                                                                                  \
    SPARSE_POOL_ARGUMENTS(pool), DEVICE_BUFFER(launch->out),                                       \
        DEVICE_U32(core_planes_for(config->rules[0]->states)), DEVICE_U32(!pool->stepper.current), \
        DEVICE_U32(round), DEVICE_BUFFER(s->counts->buffer),                                       \
        DEVICE_U64(row * config->job.members * DENSE_REPEAT_SUMS)
    sparse_pool *pool = &s->sparse->pool;
    const dense_config *config = pool->config;
    const dense_hashing how = s->counts->hashing;
    const uint64_t row = s->first_row + round - s->sparse->round;
    return sparse_pool_launch(pool, "sum_tile_moments", pool->capacity, DEVICE_ARGUMENTS(ARGUMENTS),
                              err) &&
           sparse_pool_launch(
               pool, "hash_tiles", pool->capacity,
               DEVICE_ARGUMENTS(ARGUMENTS, DEVICE_U64(how.key), DEVICE_U32(how.moves)), err);
#undef ARGUMENTS
}

static bool count_round(const span *s, const runtime_launch *launch, uint64_t round,
                        gridstep_error *err)
{
    sparse_pool *pool = &s->sparse->pool;
    const dense_config *config = pool->config;
    const uint64_t row = s->first_row + round - s->sparse->round;
    return sparse_pool_launch(
        pool, "count_round", s->sparse->awake + 1,
        DEVICE_ARGUMENTS(SPARSE_POOL_ARGUMENTS(pool), DEVICE_BUFFER(launch->in),
                         DEVICE_BUFFER(launch->out),
                         DEVICE_U32(core_planes_for(config->rules[0]->states)), DEVICE_U32(round),
                         DEVICE_BUFFER(s->counts->buffer), DEVICE_U64(row * config->job.members)),
        err);
}

/* The stepper's callback, which enqueues one launch. */
static bool launch_advance(void *context, runtime_launch *launch, gridstep_error *err)
{
    const span *s = context;
    sparse_tiles *sparse = s->sparse;
    const uint64_t round = sparse->round + (launch->time - s->first_time) / sparse->round_steps;
    launch->groups = s->groups;
    if (launch->barrier.barrier_state.handle)
        launch->groups = BASE_MIN(launch->groups, launch->barrier.max_groups);
    const bool ok = device_launch(
        sparse->kernels.program, "advance_tiles",
        (device_range){launch->groups, sparse->window.variant.group_size},
        DEVICE_ARGUMENTS(SPARSE_POOL_ARGUMENTS(&sparse->pool), DEVICE_BUFFER(launch->in),
                         DEVICE_BUFFER(launch->out), DEVICE_U32(sparse->pool.stepper.current),
                         DEVICE_BUFFER(sparse->scratch), DEVICE_U64(sparse->window.scratch_bytes),
                         DEVICE_BUFFER(sparse->kernels.data), DEVICE_BUFFER(sparse->table),
                         DEVICE_U32(round), DEVICE_U32(launch->steps),
                         DEVICE_U32(sparse->round_steps), DEVICE_U32(launch->time % 2),
                         DEVICE_BUFFER(sparse->member_visits),
                         RUNTIME_BARRIER_ARGUMENTS(launch->barrier)),
        launch->marked, err);
    return ok && (!s->counts ||
                  (s->counts->hashing.key ? hash_round : count_round)(s, launch, round, err));
}

/* A tile that slept through rounds of one length may change in a round of another. */
static bool wake_for(sparse_tiles *sparse, uint32_t steps, gridstep_error *err)
{
    if (steps == sparse->round_steps) return true;
    sparse->round_steps = steps;
    sparse->round += 2; /* past any that a tile is marked as woken for */
    return sparse_tiles_wake(&sparse->pool, steps, sparse->round, err);
}

static bool clear_visits(sparse_tiles *sparse, gridstep_error *err)
{
    const device_buffer visits = sparse->member_visits;
    return !visits.handle || device_clear(sparse->pool.ops.device, visits, visits.bytes, err);
}

/* `visits` are those of the span that has just ended. */
static bool count_updates(sparse_tiles *sparse, uint64_t visits, double *cell_updates,
                          gridstep_error *err)
{
    const double each = (double)sparse->round_steps * CORE_TILE_SIDE * CORE_TILE_SIDE;
    const device_buffer buffer = sparse->member_visits;
    if (!buffer.handle) {
        *cell_updates += each * (double)visits;
        return true;
    }
    uint32_t *own = malloc(buffer.bytes);
    const bool ok = own ? device_read(sparse->pool.ops.device, buffer, 0, own, buffer.bytes, err)
                        : base_out_of_memory(err);
    for (size_t i = 0; ok && i < buffer.bytes / sizeof *own; i++) cell_updates[i] += each * own[i];
    free(own);
    return ok;
}

/* Enqueues the rounds and waits. *rounds is lowered if the pool ran out of tiles. */
static bool take_rounds(sparse_tiles *sparse, runtime_run *run, const dense_counts *counts,
                        uint64_t *rounds, gridstep_error *err)
{
    sparse_pool *pool = &sparse->pool;
    const uint64_t awake = sparse->awake + 1;
    const uint64_t bytes = pool->stepper.buffers[0].bytes / pool->capacity;
    span s = {.sparse = sparse,
              .first_time = run->report->step + run->done,
              .groups = groups_for(sparse),
              .counts = counts,
              .first_row = counts ? dense_counts_row(counts, run->done) : 0};
    const bool syncs = sparse->window.variant.syncs;
    const bool is_alone = s.groups == 1 && sparse->round_steps > 1 && !syncs && !counts;
    const runtime_kernel kernel = {.enqueue = launch_advance,
                                   .context = &s,
                                   .depth = sparse->round_steps,
                                   .work = awake * sparse->window.plan.work,
                                   .bytes = awake * bytes,
                                   .syncs = syncs && !counts,
                                   .plain_rounds = is_alone ? ROUNDS_ALONE : 1};
    const int first_side = pool->stepper.current;
    const uint64_t visits = pool->counters.visits;
    runtime_run unwatched = {.steps = UINT64_MAX, .done = run->done, .report = run->report};
    run->lost = !runtime_stepper_enqueue(&pool->stepper, &kernel, *rounds * sparse->round_steps,
                                         &unwatched, err) ||
                !sparse_pool_read_counters(pool, err);
    if (run->lost) return false;
    if (pool->counters.stalled_at) *rounds = pool->counters.stalled_at - sparse->round;
    pool->stepper.current = first_side ^ (int)(*rounds % 2);
    sparse->round += (uint32_t)*rounds;
    if (*rounds) sparse_tiles_stepped(pool, sparse->round_steps, sparse->round);
    sparse->awake = pool->counters.counts[sparse->round % 3];
    sparse->visits += pool->counters.visits - visits;
    run->done += *rounds * sparse->round_steps;
    return true;
}

bool sparse_step_span(sparse_tiles *sparse, runtime_run *run, uint64_t limit,
                      const dense_counts *counts, double *cell_updates, gridstep_error *err)
{
    const uint64_t left = BASE_MIN(limit, run->steps - run->done);
    const uint32_t steps =
        (uint32_t)(counts ? counts->every : BASE_MIN(sparse->window.depth, left));
    if (steps == sparse->round_steps && !(counts && counts->hashing.key) &&
        !sparse->awake) { /* every tile sleeps, and so will for ever */
        run->done += left - left % steps;
        return true;
    }
    const sparse_counters *counters = &sparse->pool.counters;
    const double start = base_now();
    const uint32_t taken = counters->taken;
    uint64_t rounds = BASE_MIN(sparse->span, left / steps);
    const uint64_t visits = sparse->visits;
    const bool wakes_all =
        steps != sparse->round_steps && !sparse->pool.changes.bookmarks[steps].round;
    run->lost = !wake_for(sparse, steps, err) || !clear_visits(sparse, err) ||
                !take_rounds(sparse, run, counts, &rounds, err) ||
                !count_updates(sparse, sparse->visits - visits, cell_updates, err);
    if (run->lost) return false;

    const double seconds = base_now() - start;
    const uint64_t added = counters->taken - taken, free_limit = sparse->pool.capacity / 4;
    /* A span should end before the free tiles do, since running out wakes every tile. */
    if (seconds > 0.04 || added > free_limit) sparse->span = BASE_MAX(rounds / 2, 1);
    if (seconds < 0.01 && added < free_limit / 2 && rounds == sparse->span)
        sparse->span = BASE_MIN(2 * rounds, MAX_SPAN_ROUNDS);
    return make_room(sparse, rounds == 0, wakes_all, run, err);
}
