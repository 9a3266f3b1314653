/* The search for the best plan. It changes one thing at a time: the kernel family, then its shape,
 * its depth and its number of pieces. Each candidate must first reach the default plan's hash. It
 * is then timed in turns with the best so far, so that a machine whose speed drifts still ranks
 * them. */
#include <math.h>
#include <stdio.h>

#include "runtime/plans.h"
#include "sim/build.h"
#include "sim/context.h"

enum { TURNS = 3, MAX_FAMILIES = 16 };

#define TOO_SLOW 0.2   /* of the best rate */
#define CLEAR_WIN 1.03 /* in every turn */

typedef struct {
    gridstep_sim *sim;
    runtime_config setting; /* with its family and pace filled in */
    uint32_t depth;
    gridstep_plan_result result;
} candidate;

typedef struct {
    gridstep_sim_params params; /* with a context, which the search holds */
    gridstep_tune_params how;
    runtime_trial trial;
    uint64_t steps; /* in a sample */
    uint64_t hash;  /* after the first */
    candidate best;
} search;

static bool report_plan(const search *s, const gridstep_plan_result *result, gridstep_error *err)
{
    return !s->how.on_plan || s->how.on_plan(s->how.user, result) ||
           base_fail(err, GRIDSTEP_CANCELLED, "cancelled");
}

static bool should_continue(void *how, uint64_t steps_done)
{
    (void)steps_done;
    const gridstep_tune_params *own = how;
    return !own->on_plan || own->on_plan(own->user, NULL);
}

static bool create_candidate(search *s, runtime_config setting, candidate *c, gridstep_error *err)
{
    runtime_trial *trial = &s->trial;
    trial->setting = setting;
    trial->is_skipped = false;
    *c = (candidate){.result.gain = 1};
    if (!sim_create(&s->params, (runtime_overrides){.trial = trial}, &c->sim, err)) return false;
    if (!trial->family)
        return base_invalid(err, "there is nothing to tune: it takes a bounded grid that changes");
    const planner_tunables tunables = setting.tunables;
    c->setting = setting.family ? setting : (runtime_config){trial->family, PLANNER_FASTEST};
    c->depth = trial->depth;
    snprintf(c->result.plan, sizeof c->result.plan, "%s, %s, depth %u%.24s%.24s",
             trial->family_name,
             runtime_strategy_name(trial->syncs ? RUNTIME_GLOBAL_SYNC : RUNTIME_BLOCKED), c->depth,
             tunables.shape ? base_strf(", shape %u", tunables.shape).text : "",
             tunables.pieces ? base_strf(", %u%% pieces", tunables.pieces).text : "");
    return true;
}

static bool run(const search *s, candidate *c, uint64_t steps, gridstep_error *err)
{
    const gridstep_report before = c->sim->report, *after = &c->sim->report;
    if (gridstep_sim_step(c->sim, steps, should_continue, (void *)&s->how, err)) return false;
    c->result.rate =
        (after->cell_updates - before.cell_updates) / (after->seconds - before.seconds);
    return true;
}

/* Of whole launches, since the steps that are left over may be far slower. */
static bool sample(const search *s, candidate *c, gridstep_error *err)
{
    return run(s, c, c->depth <= 4 * s->steps ? base_round_up(s->steps, c->depth) : s->steps, err);
}

static bool hash_of(const candidate *c, uint64_t *hash, gridstep_error *err)
{
    gridstep_state state = {.struct_size = sizeof state};
    if (gridstep_sim_measure(c->sim, &state, err)) return false;
    *hash = state.hash;
    return true;
}

/* Doubles the default plan's steps until they are enough for a sample. */
static bool begin(search *s, gridstep_error *err)
{
    candidate *first = &s->best;
    if (!create_candidate(s, (runtime_config){0}, first, err)) return false;
    const gridstep_report *report = &first->sim->report;
    double seconds = 0;
    while (seconds < s->how.seconds / 2 && report->steps < UINT32_MAX) {
        const double before = report->seconds;
        if (!run(s, first, BASE_MAX(report->steps, first->depth), err)) return false;
        seconds = report->steps > first->depth ? report->seconds - before : 0; /* it was cold */
    }
    s->steps = report->steps;
    return hash_of(first, &s->hash, err) && report_plan(s, &first->result, err);
}

/* Takes it to the step of the known hash, unless on the way it is twice far too slow. */
static bool qualify(const search *s, candidate *c, bool *is_fast_enough, gridstep_error *err)
{
    const gridstep_report *report = &c->sim->report;
    const uint64_t span = base_round_up(s->steps / 32 + 1, c->depth);
    for (int slow = 0; report->steps < s->steps;) {
        if (!run(s, c, BASE_MIN(span, s->steps - report->steps), err)) return false;
        const double ratio = c->result.rate / s->best.result.rate;
        c->result.gain = s->best.result.gain * ratio;
        slow = ratio < TOO_SLOW ? slow + 1 : 0;
        if (slow == 2) return report_plan(s, &c->result, err);
    }
    uint64_t hash;
    *is_fast_enough = true;
    return hash_of(c, &hash, err) &&
           (hash == s->hash || base_fail(err, GRIDSTEP_DEVICE, "it gave other cells")) &&
           (!report->fallbacks || base_fail(err, GRIDSTEP_DEVICE, "its barrier timed out"));
}

static bool time_in_turns(search *s, candidate *c, bool *wins, gridstep_error *err)
{
    double ratios = 1;
    int turns = 0;
    for (*wins = true; *wins && turns < TURNS; turns++) {
        if (!sample(s, &s->best, err) || !sample(s, c, err)) return false;
        const double ratio = c->result.rate / s->best.result.rate;
        *wins = ratio >= CLEAR_WIN;
        ratios *= ratio;
    }
    c->result.gain = s->best.result.gain * pow(ratios, 1.0 / turns);
    return report_plan(s, &c->result, err);
}

/* A plan that this device cannot run is no failure of the search. */
static bool skip(const search *s, const candidate *c, gridstep_error *cause, gridstep_error *err)
{
    const bool ok = cause->status != GRIDSTEP_CANCELLED;
    if (!ok)
        base_set_error(err, cause->status, "%s", cause->message);
    else if (!s->trial.is_skipped)
        base_warn(s->params.context->logger, "left out %s: %s", c->sim ? c->result.plan : "a plan",
                  cause->message);
    gridstep_error_clear(cause);
    return ok;
}

static bool try_config(search *s, runtime_config setting, bool *wins, gridstep_error *err)
{
    candidate c;
    gridstep_error cause = {0};
    *wins = false;
    bool is_fast_enough = false;
    const bool ok =
        create_candidate(s, setting, &c, &cause) && qualify(s, &c, &is_fast_enough, &cause)
            ? !is_fast_enough || time_in_turns(s, &c, wins, err)
            : skip(s, &c, &cause, err);
    gridstep_sim_destroy(ok && *wins ? s->best.sim : c.sim);
    if (ok && *wins) s->best = c;
    return ok;
}

static bool vary_family(search *s, gridstep_error *err)
{
    bool wins, ok = true;
    for (uint32_t family = 1; ok && family <= MAX_FAMILIES; family++)
        ok = try_config(s, (runtime_config){family, PLANNER_BLOCKED}, &wins, err) &&
             try_config(s, (runtime_config){family, PLANNER_SYNCED}, &wins, err);
    return ok;
}

static bool vary_shape(search *s, gridstep_error *err)
{
    runtime_config setting = s->best.setting;
    bool wins;
    for (setting.tunables.shape = 1; setting.tunables.shape <= PLANNER_MAX_SHAPES;
         setting.tunables.shape++)
        if (!try_config(s, setting, &wins, err)) return false;
    return true;
}

/* Tries the values above `start`, and then those below, each until two in a row lose. */
static bool scan(search *s, runtime_config *setting, uint32_t *tunable, uint32_t start,
                 const uint32_t *values, int count, gridstep_error *err)
{
    for (int direction = 1; direction >= -1; direction -= 2) {
        int losses = 0;
        for (int i = direction > 0 ? 0 : count - 1; i >= 0 && i < count && losses < 2;
             i += direction) {
            if (direction > 0 ? values[i] <= start : values[i] >= start) continue;
            bool wins;
            *tunable = values[i];
            if (!try_config(s, *setting, &wins, err)) return false;
            losses = wins ? 0 : losses + !s->trial.is_skipped;
        }
    }
    return true;
}

static bool vary_depth(search *s, gridstep_error *err)
{
    static const uint32_t depths[] = {2, 3, 4, 5, 6, 8, 10, 12, 16, 24, 32, 48, 64};
    runtime_config setting = s->best.setting;
    return scan(s, &setting, &setting.tunables.depth, s->best.depth, depths, BASE_COUNT(depths),
                err);
}

static bool vary_pieces(search *s, gridstep_error *err)
{
    static const uint32_t shares[] = {12, 25, 50, 75, 150, 200, 300, 400, 800};
    runtime_config setting = s->best.setting;
    return scan(s, &setting, &setting.tunables.pieces, 100, shares, BASE_COUNT(shares), err);
}

static bool keep(const search *s, gridstep_error *err)
{
    const double gain = s->best.result.gain;
    return runtime_keep_tuned(s->params.context->device, &s->trial.work,
                              gain > 1 ? s->best.setting : (runtime_config){0}, gain) ||
           base_fail(
               err, GRIDSTEP_IO,
               "cannot keep the plan: set GRIDSTEP_CACHE_DIR to a folder that can be written");
}

static bool tune(search *s, gridstep_error *err)
{
    if (runtime_wants_reference(&(runtime_options){.device = s->params.context->choice}))
        return base_invalid(err, "the reference has no plans to tune");
    if (!(s->how.seconds > 0)) return base_invalid(err, "a sample must take some seconds");
    s->params.strategy = "auto";
    return begin(s, err) && vary_family(s, err) && vary_shape(s, err) && vary_depth(s, err) &&
           vary_pieces(s, err) && keep(s, err);
}

gridstep_status gridstep_tune(const gridstep_sim_params *params, const gridstep_tune_params *how,
                              gridstep_plan_result *best, gridstep_error *err)
{
    gridstep_error inner = {0};
    gridstep_context *context = NULL;
    search s = {0};
    bool ok = sim_take_struct(params, &s.params, sizeof s.params, &inner) &&
              sim_take_struct(how, &s.how, sizeof s.how, &inner) &&
              sim_context_for(&s.params, &context, &inner);
    s.params.context = context;
    ok = ok && tune(&s, &inner);
    *best = s.best.result;
    gridstep_sim_destroy(s.best.sim);
    gridstep_context_destroy(context);
    return base_return_status(ok, &inner, err);
}
