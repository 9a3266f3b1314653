/* Steps a slab of a model that has passes. After each pass over the cells, the ranks merge what
 * they found and exchange halos. So they all have the same scalars, and take the same jumps. */
#include "backends/distributed/slab.h"
#include "base/clock.h"

/* Its size is fixed, since a rank that has failed does not know which pass the others ran. */
typedef struct {
    bool has_failed;
    backend_pass_results results;
} summary;

static void transfer(const gridstep_comm *comm, int peer, bool is_outgoing, summary *bytes)
{
    comm->exchange(comm->user, &(gridstep_message){bytes, sizeof *bytes, peer, is_outgoing}, 1);
}

static void merge(summary *all, const summary *more)
{
    all->has_failed |= more->has_failed;
    all->results.is_not_finite |= more->results.is_not_finite;
    for (int i = 0; i < all->results.count; i++)
        all->results.partials[i] =
            backend_merge(all->results.partials[i], more->results.partials[i]);
}

/* An all-reduce by recursive doubling. Each rank past the largest power of 2 leaves its part to one
 * below it. */
static void merge_over_ranks(const gridstep_comm *comm, summary *own)
{
    int width = 1;
    while (width <= comm->ranks / 2) width *= 2;
    const int partner = comm->rank ^ width;
    if (comm->rank >= width) {
        transfer(comm, partner, true, own);
        transfer(comm, partner, false, own);
        return;
    }
    summary other;
    if (partner < comm->ranks) {
        transfer(comm, partner, false, &other);
        merge(own, &other);
    }
    for (int bit = 1; bit < width; bit *= 2) {
        const gridstep_message both[] = {{own, sizeof *own, comm->rank ^ bit, true},
                                         {&other, sizeof other, comm->rank ^ bit, false}};
        comm->exchange(comm->user, both, BASE_COUNT(both));
        merge(own, &other);
    }
    if (partner < comm->ranks) transfer(comm, partner, true, own);
}

/* Runs a pass, unless *ok is false already. Returns false if any rank had failed by the end of it.
 */
static bool take_pass(slab *s, uint64_t goal, runtime_run *run, bool *ok, gridstep_error *err)
{
    const struct backend_pass_ops *ops = s->backend->passes;
    void *group = s->groups[SLAB_INTERIOR];
    double mark = base_now();
    summary all = {0};
    *ok = *ok && ops->advance(group, goal, run, &s->state, &all.results, err);
    all.has_failed = !*ok;
    slab_add_time(&mark, &s->costs.interior);
    merge_over_ranks(s->comm, &all);
    slab_add_time(&mark, &s->costs.waiting);
    if (all.has_failed || !s->state.is_pending) return !all.has_failed;

    *ok = ops->set_results(group, &all.results, err);
    const uint64_t arrays = s->pass_reach[s->state.pass].sends;
    if (!arrays) return true;
    *ok = slab_exchange(s, arrays, *ok, err);
    s->costs.exchanges++;
    return true;
}

bool slab_step_passes(slab *s, uint64_t first_step, runtime_run *run, gridstep_error *err)
{
    const struct backend_pass_ops *ops = s->backend->passes;
    const passes_state *state = &s->state;
    runtime_run own = {.steps = run->steps, .report = &s->reports[SLAB_INTERIOR]};
    s->state = (passes_state){0};
    s->progress = (backend_progress){.step = first_step};
    if (!run->steps) return true;
    bool ok = ops->begin(s->groups[SLAB_INTERIOR], &s->progress, run->steps, err);
    for (uint64_t goal = run->steps; !state->status && state->steps < goal;) {
        const uint64_t before = state->steps;
        if (!take_pass(s, goal, &own, &ok, err)) return ok;
        if (state->steps == before) continue;
        const bool stops = run->on_progress && !run->on_progress(run->user, state->steps);
        if (s->comm->any(s->comm->user, stops))
            goal = BASE_MIN(goal, state->steps + (state->pass || state->is_pending));
    }
    ok = ok && ops->end(s->groups[SLAB_INTERIOR], &own, &s->progress, err);
    run->done = s->progress.step - first_step;
    return ok;
}

bool slab_read_trace(slab *s, void *to, gridstep_error *err)
{
    return s->backend->passes->read_trace(s->groups[SLAB_INTERIOR], to, err);
}
