#include "sim/search_ahead.h"

#include <stdlib.h>

#include "backends/reference/reference.h"
#include "backends/reference/repeat_hash.h"
#include "base/clock.h"
#include "base/numbers.h"
#include "core/dag/measure.h"
#include "sim/shrink.h"

/* A block takes about this long, which makes the wait at its end cheap. */
#define BLOCK_SECONDS 0.1

enum {
    FIRST_BLOCK = 8,      /* in steps */
    MAX_HASHES = 1 << 18, /* in a block, unless it has only MIN_MAX_BLOCK steps */
    MIN_MAX_BLOCK = 32,
    ALL_SIGHTINGS = 1 << 20, /* the sizes of a group's sightings together, within these bounds: */
    MIN_SIGHTINGS = 1 << 8,
    MAX_SIGHTINGS = 1 << 17
};

static bool is_sought(const gridstep_sim *sim)
{
    return sim->repeat && !sim->repeat->found.period && sim_is_running(sim);
}

static uint64_t key_of(const sim_group *group)
{
    return reference_absorb(0, group->collisions) | 1;
}

static void note_hash(sim_repeat *repeat, uint64_t hash)
{
    repeat->found = sim_sightings_add(&repeat->seen, hash);
    if (repeat->found.period) sim_sightings_free(&repeat->seen);
}

/* ---- Starting ---- */

/* HashLife gains nothing where every step is wanted, so its tiles stand in for it. */
static bool choose_backend(const sim_group *group, sim_search *search, gridstep_error *err)
{
    search->backend = group->backend;
    search->options = group->options;
    if (!group->backend->can_jump) return true;
    backend_options *options = &search->options;
    const core_job *job = search->jobs;
    options->is_batch = true;
    options->run.strategy = RUNTIME_AUTO;
    options->run.steps_to_come = BASE_MIN(options->run.steps_to_come, BACKEND_FAR_STEPS - 1);
    search->backend = backend_for(job, options);
    return backend_open_device(
        options, search->backend->prefers_cpu && search->backend->prefers_cpu(job, options), err);
}

static bool can_list(const core_state *state, gridstep_error *err)
{
    return !state->cells.dag ||
           (!core_needs_tree(state->cells, state->live) &&
            core_box_contains(CORE_MAX_BOX, state->live)) ||
           base_invalid(err, "params->until_stable looks at every step, and this pattern is so "
                             "large that only HashLife can step it");
}

static bool start_at_origin(gridstep_sim *sim, size_t sightings, uint64_t key, core_start *start,
                            gridstep_error *err)
{
    sim_repeat *repeat = sim->repeat;
    core_state state;
    uint64_t hash;
    sim_sightings_free(&repeat->seen);
    if (!sim_state(repeat->origin, &state, err) || !can_list(&state, err) ||
        !reference_repeat_hash(&state, key, &hash, err) ||
        !sim_sightings_make(&repeat->seen, sightings, core_rule_alternates(sim->job.rule), err))
        return false;
    note_hash(repeat, hash);
    *start = (core_start){.cells = state.cells, .box = state.live};
    return true;
}

static bool add_member(sim_search *search, gridstep_sim *sim, size_t sightings, uint64_t key,
                       core_start *start, gridstep_error *err)
{
    sim_repeat *repeat = sim->repeat;
    if (repeat->ahead_key == key) {
        start->cells = core_tiles_rows(&repeat->ahead);
        core_tiles_measure(&repeat->ahead, &start->box);
    } else if (!start_at_origin(sim, sightings, key, start, err)) {
        return false;
    }
    start->states = sim->job.rule->states;
    core_job *job = &search->jobs[search->count];
    *job = sim->job;
    job->first_step = repeat->origin->report.step + repeat->seen.steps - 1;
    job->first_box = start->box;
    job->needs_tree = false;
    search->members[search->count++] = (sim_sought){sim, job};
    return true;
}

static void forget_suspended(const sim_group *group)
{
    for (size_t i = 0; i < group->count; i++) {
        sim_repeat *repeat = group->sims[i]->repeat;
        if (!repeat) continue;
        core_tiles_free(&repeat->ahead);
        repeat->ahead_key = 0;
    }
}

static bool begin(sim_group *group, gridstep_error *err)
{
    sim_search *search = &group->search;
    const size_t count = group->count;
    *search = (sim_search){.jobs = calloc(count, sizeof *search->jobs),
                           .members = calloc(count, sizeof *search->members),
                           .block = FIRST_BLOCK};
    core_start *starts = calloc(count, sizeof *starts);
    const core_job **jobs = (const core_job **)calloc(count, sizeof(void *));
    size_t sightings = MAX_SIGHTINGS;
    while (sightings > MIN_SIGHTINGS && sightings * count > ALL_SIGHTINGS) sightings /= 2;
    bool ok = (search->jobs && search->members && starts && jobs) || base_out_of_memory(err);
    for (size_t i = 0; ok && i < count; i++) {
        jobs[i] = &search->jobs[i];
        ok = !is_sought(group->sims[i]) || add_member(search, group->sims[i], sightings,
                                                      key_of(group), &starts[search->count], err);
    }
    ok = ok && choose_backend(group, search, err) &&
         search->backend->create(jobs, search->count, &search->options, &search->cells,
                                 &(backend_info){0}, err) &&
         search->backend->start(search->cells, 0, 0, search->count, starts, err);
    forget_suspended(group);
    free(starts);
    free((void *)jobs);
    return ok;
}

static bool read_member(const sim_search *search, size_t index, core_state *state,
                        gridstep_error *err)
{
    core_stats stats;
    if (!search->backend->reduce(search->cells, index, 0, BACKEND_BOUNDS, &stats, err))
        return false;
    *state = (core_state){.job = *search->members[index].job};
    if (stats.population) state->live = stats.live;
    search->backend->read(search->cells, index, state);
    return true;
}

bool sim_search_suspend(sim_group *group, gridstep_error *err)
{
    const sim_search *search = &group->search;
    bool ok = true;
    for (size_t i = 0; ok && i < search->count; i++) {
        const gridstep_sim *sim = search->members[i].sim;
        if (!is_sought(sim)) continue;
        core_state state;
        sim->repeat->ahead.planes = core_planes_for(sim->job.rule->states);
        sim->repeat->ahead_key = key_of(group);
        ok = read_member(search, i, &state, err) &&
             core_tiles_gather(&sim->repeat->ahead, state.cells, state.live, err);
    }
    if (ok) sim_drop_search(group);
    if (!ok) forget_suspended(group);
    return ok;
}

/* ---- Stepping ---- */

/* For a backend that has no step_hashed. */
static bool step_and_hash(const sim_search *search, runtime_run *run, uint64_t key,
                          backend_progress *progress, gridstep_error *err)
{
    const backend_ops *backend = search->backend;
    for (; run->done < run->steps; run->done++, run->report->step++) {
        runtime_run one = {.steps = 1, .report = run->report, .skips_finish = true};
        if (!backend->step(search->cells, &one, progress, err)) return false;
        for (size_t i = 0; i < search->count; i++) {
            core_state state;
            if (!read_member(search, i, &state, err) ||
                !reference_repeat_hash(&state, key, &progress[i].rows[run->done].hash, err))
                return false;
        }
    }
    return true;
}

static bool take_block(sim_search *search, uint64_t key, gridstep_report *work, gridstep_error *err)
{
    const uint64_t steps = search->block;
    backend_number *rows = calloc(search->count * steps, sizeof *rows);
    backend_progress *progress = calloc(search->count, sizeof *progress);
    bool ok = (rows && progress) || base_out_of_memory(err);
    for (size_t i = 0; ok && i < search->count; i++)
        progress[i] = (backend_progress){.step = search->members[i].job->first_step + search->steps,
                                         .rows = rows + i * steps};
    work->step = search->members->job->first_step + search->steps;
    runtime_run run = {.steps = steps, .report = work, .skips_finish = true};
    ok = ok && (search->backend->step_hashed
                    ? search->backend->step_hashed(search->cells, &run, key, progress, err)
                    : step_and_hash(search, &run, key, progress, err));
    search->steps += steps;
    for (size_t i = 0; ok && i < search->count; i++) {
        const gridstep_sim *sim = search->members[i].sim;
        const uint64_t wanted = is_sought(sim) ? steps : 0;
        for (uint64_t n = 0; n < wanted && !sim->repeat->found.period; n++)
            note_hash(sim->repeat, rows[i * steps + n].hash);
    }
    free(rows);
    free(progress);
    return ok;
}

/* A block is no longer than a quarter of the search so far, since the end of the last is wasted. */
static void fit_block(sim_search *search, double seconds)
{
    const uint64_t most =
        BASE_CLAMP(MAX_HASHES / (search->count + 1), MIN_MAX_BLOCK, BACKEND_MAX_ROWS);
    if (seconds > 2 * BLOCK_SECONDS) search->block = BASE_MAX(search->block / 2, 2);
    if (seconds < BLOCK_SECONDS / 2 && 8 * search->block <= search->steps)
        search->block = BASE_MIN(2 * search->block, most);
}

static bool shrink(sim_group *group, gridstep_error *err)
{
    sim_search *search = &group->search;
    size_t left = 0;
    for (size_t i = 0; i < search->count; i++) left += is_sought(search->members[i].sim);
    if (!left) sim_drop_search(group);
    if (!left || !sim_should_shrink(search->members->job, search->count, left)) return true;
    sim_kept kept = {.backend = search->backend, .options = &search->options};
    bool has_shrunk = false, ok = sim_kept_reserve(&kept, left, err);
    for (size_t i = 0; ok && i < search->count; i++) {
        if (!is_sought(search->members[i].sim)) continue;
        kept.jobs[kept.count] = search->members[i].job;
        kept.members[kept.count++] = i;
    }
    ok = ok && sim_shrink_cells(&kept, &search->cells, &has_shrunk, err);
    for (size_t i = 0; has_shrunk && i < left; i++)
        search->members[i] = search->members[kept.members[i]];
    if (has_shrunk) search->count = left;
    sim_kept_free(&kept);
    return ok;
}

bool sim_search_on(sim_group *group, gridstep_report *report, gridstep_error *err)
{
    sim_search *search = &group->search;
    gridstep_report work = {0};
    bool ok = search->cells || begin(group, err);
    const double started_at = base_now();
    ok = ok && take_block(search, key_of(group), &work, err);
    if (ok) fit_block(search, base_now() - started_at);
    ok = ok && shrink(group, err);
    if (!ok) sim_drop_search(group);
    sim_add_launches(report, &work);
    report->seconds += base_now() - started_at;
    return ok;
}
