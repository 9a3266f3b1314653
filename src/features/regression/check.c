/* Replays a recording. The hashes find the first step that is not the same; from there the replay
 * is compared cell by cell with the stored frames, and between those with a witness: the recorded
 * rule or model, believed for as long as it gives the recorded hashes. */
#include <string.h>
#include <strings.h>

#include "features/regression/replay.h"
#include "sim/model_sim.h"

typedef struct {
    const gridstep_check_params *params;
    gridstep_check_result *result;
    regression_golden golden;
    uint64_t first, last; /* steps */
    regression_replay subject, witness;
    int discredited; /* witnesses: first the one on the device, and then the reference */
} checker;

static uint64_t step_of(const regression_replay *replay)
{
    return replay->sim->report.step;
}

static uint64_t recorded_hash(const checker *c, uint64_t step)
{
    return c->golden.recording.hashes[step - c->first - 1];
}

static uint64_t frame_step(const checker *c, size_t frame)
{
    return c->golden.recording.frames[frame].step;
}

/* The first that is not before this step. */
static size_t frame_from(const checker *c, uint64_t step)
{
    size_t frame = 0;
    while (frame_step(c, frame) < step) frame++;
    return frame;
}

static bool has_recorded_type(const checker *c)
{
    return !c->golden.model || c->golden.model->type == sim_as_model(c->subject.sim)->model->type;
}

/* ---- Stepping ---- */

typedef struct {
    const checker *c;
    uint64_t from;
} leg;

static bool tell(void *context, uint64_t done)
{
    const leg *l = context;
    const gridstep_check_params *params = l->c->params;
    return !params->on_progress || params->on_progress(params->user, l->from + done - l->c->first,
                                                       l->c->last - l->c->first);
}

/* With `hashes` it takes single steps, and otherwise as many at once as its strategy does. */
static bool advance(const checker *c, regression_replay *replay, uint64_t steps, uint64_t *hashes,
                    gridstep_error *err)
{
    leg l = {c, step_of(replay)};
    if (!tell(&l, 0)) return base_fail(err, GRIDSTEP_CANCELLED, "cancelled");
    return hashes ? regression_trace_step(&replay->trace, steps, hashes, tell, &l, err)
                  : gridstep_sim_step(replay->sim, steps, tell, &l, err) == GRIDSTEP_OK;
}

/* A subject that blows up has merely differed. */
static bool advance_subject(checker *c, uint64_t steps, uint64_t *hashes, gridstep_error *err)
{
    if (advance(c, &c->subject, steps, hashes, err)) return true;
    if (err->status != GRIDSTEP_NOT_FINITE) return false;
    snprintf(c->result->blow_up, sizeof c->result->blow_up, "%s", err->message);
    gridstep_error_clear(err);
    return true;
}

static bool restart(checker *c, gridstep_error *err)
{
    regression_replay_close(&c->subject);
    *c->result->blow_up = '\0';
    return regression_replay_open(&c->subject, &c->golden, 0, c->params, err);
}

/* Goes up to step `end`, or somewhat past *stray, the first that is not as recorded (else 0). */
static bool follow_hashes(checker *c, uint64_t end, uint64_t *stray, gridstep_error *err)
{
    uint64_t hashes[REGRESSION_TRACE_BLOCK];
    *stray = 0;
    while (!*stray && step_of(&c->subject) < end) {
        /* Short blocks at first, since a changed model mostly differs at once. */
        const uint64_t before = step_of(&c->subject), worth = 1 + 7 * (before - c->first);
        const uint64_t most = BASE_MIN(worth, regression_trace_block(&c->subject.trace));
        if (!advance_subject(c, BASE_MIN(most, end - before), hashes, err)) return false;
        for (uint64_t step = before + 1; !*stray && step <= step_of(&c->subject); step++)
            if (hashes[step - before - 1] != recorded_hash(c, step)) *stray = step;
        if (!*stray && *c->result->blow_up) *stray = step_of(&c->subject);
    }
    return true;
}

/* ---- Witnesses ---- */

static bool try_witness(checker *c, uint64_t step, bool *is_proved, gridstep_error *err)
{
    const gridstep_check_params plain = {.sim.device =
                                             c->discredited ? "reference" : c->params->sim.device};
    uint64_t hash = 0;
    const bool ok =
        (c->witness.sim ||
         regression_replay_open(&c->witness, &c->golden, frame_from(c, step) - 1, &plain, err)) &&
        advance(c, &c->witness, step - 1 - step_of(&c->witness), NULL, err) &&
        advance(c, &c->witness, 1, &hash, err);
    *is_proved = ok && hash == recorded_hash(c, step);
    if (ok || err->status == GRIDSTEP_CANCELLED) return ok;
    gridstep_error_clear(err); /* whatever stopped it, the check stands without it */
    return true;
}

/* Leaves a witness at this step, which is no frame's, or none. */
static bool call_witness(checker *c, uint64_t step, gridstep_error *err)
{
    const char *device = c->params->sim.device;
    if (device && strcasecmp(device, "reference") == 0)
        c->discredited = BASE_MAX(c->discredited, 1);
    for (; c->discredited < 2; c->discredited++) {
        bool is_proved;
        if (!try_witness(c, step, &is_proved, err)) return false;
        if (is_proved) break;
        regression_replay_close(&c->witness);
    }
    return true;
}

/* ---- Comparing ---- */

static bool compare_with(checker *c, regression_state expected, gridstep_error *err)
{
    const gridstep_compare_params *params = &c->params->compare;
    gridstep_check_result *result = c->result;
    regression_state states[2] = {expected};
    if (!regression_replay_state(&c->subject, &states[1], err) ||
        !regression_states_compare(states, params, &result->found, err))
        return false;
    if (!result->found.cells)
        result->largest_allowed = BASE_MAX(result->largest_allowed, result->found.largest);
    if (!result->found.cells || !params->picture) return true;
    states[0].name = "expected";
    states[1].name = "got";
    base_text title = {0};
    base_text_add(&title, "%s, step %" PRIu64 ": ", c->golden.in.name, step_of(&c->subject));
    result->has_picture = base_text_ok(&title, err) &&
                          regression_states_draw(states, params, &result->found, title.data, err);
    base_text_free(&title);
    return result->has_picture;
}

static bool compare_with_frame(checker *c, size_t frame, gridstep_error *err)
{
    regression_state_file file = {0};
    const bool ok = regression_state_open_saved(&file, c->golden.archive,
                                                recording_prefix(&c->golden.recording, frame).text,
                                                c->golden.model, err) &&
                    compare_with(c, file.state, err);
    regression_state_close(&file);
    return ok;
}

/* Compares the subject with what was recorded of its step, if that can be known. */
static bool compare(checker *c, bool *is_known, gridstep_error *err)
{
    const uint64_t step = step_of(&c->subject);
    const size_t frame = frame_from(c, step);
    *is_known = true;
    if (frame_step(c, frame) == step) return compare_with_frame(c, frame, err);
    if (!call_witness(c, step, err)) return false;
    *is_known = c->witness.sim != NULL;
    regression_state expected;
    return !*is_known ||
           (regression_replay_state(&c->witness, &expected, err) && compare_with(c, expected, err));
}

static void conclude(checker *c, gridstep_verdict verdict, uint64_t step)
{
    c->result->verdict = verdict;
    c->result->step = step;
}

static bool has_differed(const checker *c)
{
    return c->result->found.cells || *c->result->blow_up;
}

/* ---- The passes ---- */

/* Compares the frames from this one on, until one differs. */
static bool follow_frames(checker *c, size_t frame, size_t end, gridstep_error *err)
{
    for (; frame < end && !has_differed(c); frame++)
        if (!advance_subject(c, frame_step(c, frame) - step_of(&c->subject), NULL, err) ||
            (step_of(&c->subject) == frame_step(c, frame) && !compare_with_frame(c, frame, err)))
            return false;
    return true;
}

/* From the subject's step on, only the frames are known. */
static bool go_on_unproved(checker *c, bool is_exact, gridstep_error *err)
{
    const uint64_t step = step_of(&c->subject);
    const size_t next = frame_from(c, step);
    c->result->found = (gridstep_comparison){0};
    c->result->has_unproved_steps = !is_exact;
    if (!follow_frames(c, next, is_exact ? next + 1 : c->golden.recording.frame_count, err))
        return false;
    if (is_exact && step_of(&c->subject) == frame_step(c, next))
        c->result->frame_step = frame_step(c, next);
    if (is_exact)
        conclude(c, GRIDSTEP_UNPROVED, step);
    else if (has_differed(c))
        conclude(c, GRIDSTEP_DIFFERS, step_of(&c->subject));
    return true;
}

/* The subject is at the first step that was not as recorded. */
static bool follow_cells(checker *c, gridstep_error *err)
{
    const bool is_exact = !c->params->compare.has_tolerance && has_recorded_type(c);
    for (bool is_suspect = true;;) {
        const uint64_t step = step_of(&c->subject);
        bool is_known = true;
        if (is_suspect && !compare(c, &is_known, err)) return false;
        if (!is_known) return go_on_unproved(c, is_exact, err);
        if (has_differed(c) || is_exact)
            conclude(c, has_differed(c) ? GRIDSTEP_DIFFERS : GRIDSTEP_UNREPEATABLE, step);
        if (c->result->verdict || step == c->last) return true;
        uint64_t hash = 0;
        if (!advance_subject(c, 1, &hash, err)) return false;
        is_suspect = hash != recorded_hash(c, step + 1) || *c->result->blow_up;
    }
}

static bool check_each_step(checker *c, gridstep_error *err)
{
    uint64_t stray, again;
    if (!restart(c, err) || !follow_hashes(c, c->last, &stray, err)) return false;
    if (!stray) {
        /* The hashes are short, and this costs little. */
        if (!compare_with_frame(c, c->golden.recording.frame_count - 1, err)) return false;
        if (has_differed(c)) conclude(c, GRIDSTEP_DIFFERS, c->last);
        return true;
    }
    if (step_of(&c->subject) == stray) return follow_cells(c, err);
    if (!restart(c, err) || !follow_hashes(c, stray, &again, err)) return false;
    if (again == stray) return follow_cells(c, err);
    conclude(c, GRIDSTEP_UNREPEATABLE, stray);
    return true;
}

/* Single steps leave most of such a strategy's kernels untried. */
static bool check_at_pace(checker *c, gridstep_error *err)
{
    const char *strategy = c->subject.sim->report.strategy;
    if (c->result->verdict || (strcmp(strategy, runtime_strategy_name(RUNTIME_BLOCKED)) != 0 &&
                               strcmp(strategy, runtime_strategy_name(RUNTIME_GLOBAL_SYNC)) != 0))
        return true;
    if (!restart(c, err) || !follow_frames(c, 1, c->golden.recording.frame_count, err))
        return false;
    if (has_differed(c)) conclude(c, GRIDSTEP_DIFFERS_AT_PACE, step_of(&c->subject));
    return true;
}

static bool update(checker *c, const char *path, gridstep_error *err)
{
    const gridstep_check_params *p = c->params;
    const bool is_changed = p->model || p->sim.rule || (p->sim.set && *p->sim.set);
    if (!p->update || (!c->result->verdict && !is_changed)) return true;
    const uint64_t steps = c->last - c->first;
    gridstep_recorder *recorder = NULL;
    regression_replay_close(&c->subject);
    c->result->is_updated =
        regression_replay_open(&c->subject, &c->golden, 0, p, err) &&
        gridstep_recorder_create(c->subject.sim, steps, c->golden.recording.every, &recorder,
                                 err) &&
        gridstep_recorder_step(recorder, steps, tell, &(leg){c, c->first}, err) == GRIDSTEP_OK &&
        gridstep_recorder_save(recorder, path, err);
    gridstep_recorder_destroy(recorder);
    return c->result->is_updated ||
           base_fail(err, err->status, "%s is left as it was: %s", path, err->message);
}

bool gridstep_check(const char *path, const gridstep_check_params *params,
                    gridstep_check_result *result, gridstep_error *err)
{
    *result = (gridstep_check_result){0};
    checker c = {params, result};
    bool ok = regression_golden_open(&c.golden, path, err);
    if (ok) {
        result->steps = recording_steps(&c.golden.recording);
        c.first = frame_step(&c, 0);
        c.last = c.first + result->steps;
    }
    ok = ok && check_each_step(&c, err);
    result->predates_walls = ok && c.golden.model && c.golden.recording.predates_walls &&
                             sim_as_model(c.subject.sim)->model->bounds_computed_values;
    regression_replay_close(&c.witness);
    ok = ok && check_at_pace(&c, err) && update(&c, path, err);
    regression_replay_close(&c.subject);
    regression_golden_close(&c.golden);
    return ok;
}
