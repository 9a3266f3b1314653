/* The search for the best plan. It changes one thing at a time: the family, then its shape, its
 * depth and its number of pieces. Each challenger must first reach the usual plan's hash. It then
 * takes turns with the champion, so that a machine whose speed drifts still ranks them truly. */
#include <math.h>
#include <stdio.h>

#include "features/tuning/rig.h"
#include "runtime/plans.h"
#include "sim/sim.h"

enum { TURNS = 3, MAX_FAMILIES = 16 };

#define HOPELESS 0.2   /* of the champion's rate */
#define CLEAR_WIN 1.03 /* in every turn */

typedef struct {
    gridstep_sim *sim;
    runtime_setting setting; /* with its family and pace filled in */
    uint32_t depth;
    gridstep_plan_result result;
} contender;

typedef struct {
    gridstep_rig *rig;
    gridstep_sim_params params;
    const gridstep_tune_params *how;
    runtime_trial trial;
    uint64_t steps; /* in a sample */
    uint64_t hash;  /* after the first */
    contender champion;
} search;

static bool tell(const search *s, const gridstep_plan_result *result, gridstep_error *err)
{
    return s->how->on_plan(s->how->user, result) || base_fail(err, GRIDSTEP_CANCELLED, "cancelled");
}

static bool goes_on(void *how, uint64_t steps_done)
{
    (void)steps_done;
    const gridstep_tune_params *own = how;
    return own->on_plan(own->user, NULL);
}

static bool enter(search *s, runtime_setting setting, contender *c, gridstep_error *err)
{
    runtime_trial *trial = &s->trial;
    trial->setting = setting;
    trial->is_passed_over = false;
    *c = (contender){.result.gain = 1};
    if (!sim_create(&s->params, (runtime_tuning){.device = s->rig->device, .trial = trial}, &c->sim,
                    err))
        return false;
    if (!trial->family)
        return base_invalid(err, "there is nothing to tune: it takes a bounded grid that changes");
    const planner_knobs knobs = setting.knobs;
    c->setting = setting.family ? setting : (runtime_setting){trial->family, PLANNER_FASTEST};
    c->depth = trial->depth;
    snprintf(c->result.plan, sizeof c->result.plan, "%s, %s, depth %u%.24s%.24s",
             trial->family_name,
             runtime_strategy_name(trial->syncs ? RUNTIME_GLOBAL_SYNC : RUNTIME_BLOCKED), c->depth,
             knobs.shape ? base_label_of(", shape %u", knobs.shape).text : "",
             knobs.pieces ? base_label_of(", %u%% pieces", knobs.pieces).text : "");
    return true;
}

static bool run(const search *s, contender *c, uint64_t steps, gridstep_error *err)
{
    const gridstep_report before = c->sim->report, *after = &c->sim->report;
    if (gridstep_sim_step(c->sim, steps, goes_on, (void *)s->how, err)) return false;
    c->result.rate =
        (after->cell_updates - before.cell_updates) / (after->seconds - before.seconds);
    return true;
}

/* Of whole launches, since the steps that are left over may be far slower. */
static bool sample(const search *s, contender *c, gridstep_error *err)
{
    return run(s, c, c->depth <= 4 * s->steps ? base_round_up(s->steps, c->depth) : s->steps, err);
}

static bool hash_of(const contender *c, uint64_t *hash, gridstep_error *err)
{
    gridstep_state state = {.struct_size = sizeof state};
    if (gridstep_sim_measure(c->sim, &state, err)) return false;
    *hash = state.hash;
    return true;
}

/* Doubles the usual plan's steps until they are enough for a sample. */
static bool begin(search *s, gridstep_error *err)
{
    contender *usual = &s->champion;
    if (!enter(s, (runtime_setting){0}, usual, err)) return false;
    const gridstep_report *report = &usual->sim->report;
    double seconds = 0;
    while (seconds < s->how->seconds / 2 && report->steps < UINT32_MAX) {
        const double before = report->seconds;
        if (!run(s, usual, BASE_MAX(report->steps, usual->depth), err)) return false;
        seconds = report->steps > usual->depth ? report->seconds - before : 0; /* it was cold */
    }
    s->steps = report->steps;
    return hash_of(usual, &s->hash, err) && tell(s, &usual->result, err);
}

/* Takes it to the step of the known hash, unless on the way it is twice seen to have no hope. */
static bool qualify(const search *s, contender *c, bool *has_hope, gridstep_error *err)
{
    const gridstep_report *report = &c->sim->report;
    const uint64_t stretch = base_round_up(s->steps / 32 + 1, c->depth);
    for (int slow = 0; report->steps < s->steps;) {
        if (!run(s, c, BASE_MIN(stretch, s->steps - report->steps), err)) return false;
        const double ratio = c->result.rate / s->champion.result.rate;
        c->result.gain = s->champion.result.gain * ratio;
        slow = ratio < HOPELESS ? slow + 1 : 0;
        if (slow == 2) return tell(s, &c->result, err);
    }
    uint64_t hash;
    *has_hope = true;
    return hash_of(c, &hash, err) &&
           (hash == s->hash || base_fail(err, GRIDSTEP_DEVICE, "it gave other cells")) &&
           (!report->fallbacks || base_fail(err, GRIDSTEP_DEVICE, "its barrier timed out"));
}

static bool duel(search *s, contender *c, bool *wins, gridstep_error *err)
{
    double ratios = 1;
    int turns = 0;
    for (*wins = true; *wins && turns < TURNS; turns++) {
        if (!sample(s, &s->champion, err) || !sample(s, c, err)) return false;
        const double ratio = c->result.rate / s->champion.result.rate;
        *wins = ratio >= CLEAR_WIN;
        ratios *= ratio;
    }
    c->result.gain = s->champion.result.gain * pow(ratios, 1.0 / turns);
    return tell(s, &c->result, err);
}

/* A plan that this device cannot run is no failure of the search. */
static bool excuse(const search *s, const contender *c, gridstep_error *cause, gridstep_error *err)
{
    const bool ok = cause->status != GRIDSTEP_CANCELLED;
    if (!ok)
        base_set_error(err, cause->status, "%s", cause->message);
    else if (!s->trial.is_passed_over)
        base_warn(s->rig->warner, "left out %s: %s", c->sim ? c->result.plan : "a plan",
                  cause->message);
    gridstep_error_clear(cause);
    return ok;
}

static bool challenge(search *s, runtime_setting setting, bool *wins, gridstep_error *err)
{
    contender c;
    gridstep_error cause = {0};
    *wins = false;
    bool has_hope = false;
    const bool ok = enter(s, setting, &c, &cause) && qualify(s, &c, &has_hope, &cause)
                        ? !has_hope || duel(s, &c, wins, err)
                        : excuse(s, &c, &cause, err);
    gridstep_sim_destroy(ok && *wins ? s->champion.sim : c.sim);
    if (ok && *wins) s->champion = c;
    return ok;
}

static bool vary_family(search *s, gridstep_error *err)
{
    bool wins, ok = true;
    for (uint32_t family = 1; ok && family <= MAX_FAMILIES; family++)
        ok = challenge(s, (runtime_setting){family, PLANNER_BLOCKED}, &wins, err) &&
             challenge(s, (runtime_setting){family, PLANNER_SYNCED}, &wins, err);
    return ok;
}

static bool vary_shape(search *s, gridstep_error *err)
{
    runtime_setting setting = s->champion.setting;
    bool wins;
    for (setting.knobs.shape = 1; setting.knobs.shape <= PLANNER_MAX_SHAPES; setting.knobs.shape++)
        if (!challenge(s, setting, &wins, err)) return false;
    return true;
}

/* Goes up a ladder of a knob's values from `start`, and then down, until two rungs in a row lose.
 */
static bool climb(search *s, runtime_setting *setting, uint32_t *knob, uint32_t start,
                  const uint32_t *ladder, int rungs, gridstep_error *err)
{
    for (int way = 1; way >= -1; way -= 2) {
        int losses = 0;
        for (int rung = way > 0 ? 0 : rungs - 1; rung >= 0 && rung < rungs && losses < 2;
             rung += way) {
            if (way > 0 ? ladder[rung] <= start : ladder[rung] >= start) continue;
            bool wins;
            *knob = ladder[rung];
            if (!challenge(s, *setting, &wins, err)) return false;
            losses = wins ? 0 : losses + !s->trial.is_passed_over;
        }
    }
    return true;
}

static bool vary_depth(search *s, gridstep_error *err)
{
    static const uint32_t depths[] = {2, 3, 4, 5, 6, 8, 10, 12, 16, 24, 32, 48, 64};
    runtime_setting setting = s->champion.setting;
    return climb(s, &setting, &setting.knobs.depth, s->champion.depth, depths, BASE_COUNT(depths),
                 err);
}

static bool vary_pieces(search *s, gridstep_error *err)
{
    static const uint32_t shares[] = {12, 25, 50, 75, 150, 200, 300, 400, 800};
    runtime_setting setting = s->champion.setting;
    return climb(s, &setting, &setting.knobs.pieces, 100, shares, BASE_COUNT(shares), err);
}

static bool keep(const search *s, gridstep_error *err)
{
    const double gain = s->champion.result.gain;
    return runtime_keep_tuned(s->rig->device, &s->trial.work,
                              gain > 1 ? s->champion.setting : (runtime_setting){0}, gain) ||
           base_fail(
               err, GRIDSTEP_IO,
               "cannot keep the plan: set GRIDSTEP_CACHE_DIR to a folder that can be written");
}

bool gridstep_rig_tune(gridstep_rig *rig, const gridstep_sim_params *params,
                       const gridstep_tune_params *how, gridstep_plan_result *best,
                       gridstep_error *err)
{
    if (!rig->device) return base_invalid(err, "the reference has no plans to tune");
    search s = {rig, *params, how};
    s.params.device = s.params.strategy = "auto";
    const bool ok = begin(&s, err) && vary_family(&s, err) && vary_shape(&s, err) &&
                    vary_depth(&s, err) && vary_pieces(&s, err) && keep(&s, err);
    *best = s.champion.result;
    gridstep_sim_destroy(s.champion.sim);
    return ok;
}
