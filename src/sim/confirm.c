#include "sim/confirm.h"

#include <stdlib.h>

#include "base/clock.h"
#include "base/numbers.h"
#include "core/words.h"
#include "sim/cycle_start.h"

enum {
    MAX_SHARED_STEPS = 2048, /* a clone that needs more would hold the others up */
    MAX_COLLISIONS = 8
};

/* ---- Comparing ---- */

typedef struct {
    core_rows earlier;
    int64_t moved[CORE_AXES];
    bool differs;
} comparison;

static bool compare_word(void *context, const core_word *word, gridstep_error *err)
{
    comparison *c = context;
    uint64_t bits[BASE_COUNT(word->bits)] = {0};
    const core_box box = {{word->x - c->moved[CORE_X], word->y - c->moved[CORE_Y]}, {64, 1}};
    if (!c->earlier.read(c->earlier.owner, box, bits, err)) return false;
    for (int plane = 0; plane < word->planes; plane++)
        c->differs |= (bits[plane] & word->alive) != word->bits[plane];
    return true;
}

/* Whether the second of two host copies repeats the first, cell by cell. */
static bool is_repeat(void *unused, gridstep_sim *first, gridstep_sim *second, bool *repeats,
                      gridstep_error *err)
{
    (void)unused;
    const core_job *job = &first->job;
    core_stats a, b;
    if (!sim_reduce(first, 0, BACKEND_BOUNDS, &a, err) ||
        !sim_reduce(second, 0, BACKEND_BOUNDS, &b, err))
        return false;
    const bool is_odd = (second->report.step - first->report.step) % 2;
    comparison c = {.earlier = sim_cells(first).cells,
                    .differs = a.population != b.population ||
                               (a.population && is_odd && core_rule_alternates(job->rule))};
    for (int axis = 0; axis < CORE_AXES; axis++) {
        if (backend_may_move(&job->domain, axis))
            c.moved[axis] = b.live.origin[axis] - a.live.origin[axis];
        c.differs |= c.moved[axis] % 2 && core_rule_depends_on_place(job->rule);
    }
    const bool ok =
        c.differs || core_each_word(sim_cells(second).cells, b.live, compare_word, &c, err);
    *repeats = !c.differs;
    return ok;
}

static bool copy_of(gridstep_sim *sim, gridstep_sim **copy, gridstep_error *err)
{
    return gridstep_sim_copy(sim, NULL, 0, copy, err) == GRIDSTEP_OK;
}

/* Takes over `last`, which is NULL if the cells did not repeat. Two states had one hash then, so
 * the search starts again with another key. */
static bool conclude(sim_group *group, sim_repeat *repeat, gridstep_sim *last, gridstep_error *err)
{
    repeat->at_end = last;
    if (last) return true;
    repeat->found = (sim_candidate){0};
    sim_drop_search(group);
    group->collisions++;
    return ++repeat->collisions % MAX_COLLISIONS ||
           base_fail(err, GRIDSTEP_DEVICE, "the hashes keep showing repeats that the cells lack");
}

static bool relay_cancel(void *run, uint64_t done)
{
    (void)done;
    const runtime_run *own = run;
    return !own->on_progress || own->on_progress(own->user, 0);
}

/* ---- One member by itself ---- */

static bool advance(void *context, gridstep_sim *clone, uint64_t steps, gridstep_error *err)
{
    runtime_run *run = context;
    const bool ok = gridstep_sim_step(clone, steps, relay_cancel, run, err) == GRIDSTEP_OK;
    sim_add_launches(run->report, &clone->report);
    return ok;
}

/* The hashes may have left the start open. */
static bool confirm_alone(sim_group *group, gridstep_sim *sim, runtime_run *run,
                          gridstep_error *err)
{
    sim_repeat *repeat = sim->repeat;
    const sim_cycle_ops ops = {group->context, run, advance, is_repeat};
    sim_candidate cycle = repeat->found;
    cycle.low += repeat->origin->report.step;
    cycle.high += repeat->origin->report.step;
    gridstep_sim *last;
    return sim_find_cycle_start(&ops, sim->report.step <= cycle.low ? sim : repeat->origin, cycle,
                                &last, err) &&
           conclude(group, repeat, last, err);
}

/* ---- Several in shared launches ---- */

typedef struct {
    gridstep_sim *sim;
    gridstep_sim *first; /* a host copy of the cycle's start, once its clone has been there */
    uint64_t due;        /* the clones' steps until its next copy; UINT64_MAX after the second */
} trial;

/* The group owns the clones even after a failure, unless *clones is NULL. */
static bool clone_together(const sim_group *group, const trial *trials, size_t count,
                           sim_group **clones, gridstep_error *err)
{
    gridstep_sim **sims = (gridstep_sim **)calloc(count, sizeof(void *));
    const core_job **jobs = (const core_job **)calloc(count, sizeof(void *));
    core_start *starts = calloc(count, sizeof *starts);
    bool ok = (sims && jobs && starts) || base_out_of_memory(err);
    for (size_t i = 0; ok && i < count; i++) {
        core_state state = {0};
        core_job job = {0};
        ok = sim_state(trials[i].sim, &state, err) && core_job_copy(&state.job, &job, err);
        job.first_step = state.step;
        job.first_box = state.live;
        ok = ok && sim_new(&job, &group->options.run, &sims[i], err);
        if (!ok) break;
        sims[i]->report.device = trials[i].sim->report.device;
        jobs[i] = &sims[i]->job;
        starts[i] =
            (core_start){.states = jobs[i]->rule->states, .cells = state.cells, .box = state.live};
    }
    const backend_ops *backend = group->backend;
    ok = ok && sim_group_new(backend, group->context, sims, count, clones, err);
    for (size_t i = 0; !ok && sims && i < count; i++) sim_free(sims[i]);
    ok =
        ok &&
        backend->create(jobs, count, &group->options, &(*clones)->cells, &(backend_info){0}, err) &&
        backend->start((*clones)->cells, 0, 0, count, starts, err);
    free((void *)sims);
    free((void *)jobs);
    free(starts);
    return ok;
}

static bool step_clones(sim_group *clones, uint64_t steps, runtime_run *run, gridstep_error *err)
{
    gridstep_report work = {.step = clones->sims[0]->report.step};
    runtime_run own = {.steps = steps,
                       .on_progress = relay_cancel,
                       .user = run,
                       .report = &work,
                       .skips_finish = true};
    const bool ok = clones->backend->step(clones->cells, &own, clones->progress, err);
    for (size_t i = 0; i < clones->count; i++) {
        clones->sims[i]->report.step += steps;
        sim_forget_stats(clones->sims[i]);
    }
    sim_add_launches(run->report, &work);
    return ok;
}

static bool take_copy(sim_group *group, trial *t, gridstep_sim *clone, gridstep_error *err)
{
    sim_repeat *repeat = t->sim->repeat;
    t->due = t->first ? UINT64_MAX : t->due + repeat->found.period;
    if (!t->first) return copy_of(clone, &t->first, err);
    gridstep_sim *last = NULL;
    bool repeats = false;
    const bool ok = copy_of(clone, &last, err) && is_repeat(NULL, t->first, last, &repeats, err);
    sim_keep_if(ok && repeats, &last);
    return ok && conclude(group, repeat, last, err);
}

static bool confirm_together(sim_group *group, trial *trials, size_t count, runtime_run *run,
                             gridstep_error *err)
{
    sim_group *clones = NULL;
    bool ok = clone_together(group, trials, count, &clones, err);
    for (size_t i = 0; ok && i < count; i++)
        clones->progress[i] = (backend_progress){.step = clones->sims[i]->report.step};
    for (uint64_t done = 0, next = 0; ok && next != UINT64_MAX;) {
        ok = next == done || step_clones(clones, next - done, run, err);
        done = next;
        next = UINT64_MAX;
        for (size_t i = 0; ok && i < count; i++) {
            ok = trials[i].due != done || take_copy(group, &trials[i], clones->sims[i], err);
            next = BASE_MIN(next, trials[i].due);
        }
    }
    for (size_t i = 0; i < count; i++) gridstep_sim_destroy(trials[i].first);
    if (clones) sim_group_destroy(clones);
    return ok;
}

static bool is_unconfirmed(const gridstep_sim *sim)
{
    return sim->repeat && sim->repeat->found.period && !sim->repeat->at_end && sim_is_running(sim);
}

bool sim_confirm_repeats(sim_group *group, runtime_run *run, gridstep_error *err)
{
    const double started_at = base_now();
    trial *trials = calloc(group->count, sizeof *trials);
    size_t count = 0;
    bool ok = trials || base_out_of_memory(err);
    for (size_t i = 0; ok && i < group->count; i++) {
        gridstep_sim *sim = group->sims[i];
        if (!is_unconfirmed(sim)) continue;
        const sim_candidate found = sim->repeat->found;
        const uint64_t start = sim->repeat->origin->report.step + found.low, now = sim->report.step;
        if (group->count > 1 && found.low == found.high && now <= start &&
            start + found.period - now <= MAX_SHARED_STEPS)
            trials[count++] = (trial){.sim = sim, .due = start - now};
        else
            ok = confirm_alone(group, sim, run, err);
    }
    ok = ok && (!count || confirm_together(group, trials, count, run, err));
    free(trials);
    run->report->seconds += base_now() - started_at;
    return ok;
}
