#include "backends/checked_plans.h"

#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include "backends/backend.h"

/* The small grids are a few tiles of most kernels. Their steps fill two launches, where the
 * reference can do that in about a second. */
enum {
    RULE_WIDTH = 512,
    RULE_HEIGHT = 128,
    PLANE_SOUP = 100,
    RULE_STEPS = 67,
    MAX_MODEL_STEPS = 33
};
static const int64_t model_sides[CORE_MAX_AXES][CORE_MAX_AXES] = {
    {4096, 1, 1}, {256, 48, 1}, {64, 16, 16}};
#define WANTED_OPERATIONS 1e8
#define MAX_OPERATIONS 2e9

/* ---- Stepping a small job ---- */

/* What the job has come to. */
typedef struct {
    uint64_t step, hash;
} outcome;

/* Reals from 0.5 to 1, which suit a density or a depth, or else whole numbers from 0 to 2. */
static void fill_at_random(core_type type, int array, void *values, int64_t count)
{
    double *numbers = values;
    for (int64_t i = 0; i < count; i++) {
        const uint64_t bits = XXH3_64bits_withSeed(&i, sizeof i, (uint64_t)array);
        numbers[i] = core_is_real(type) ? 0.5 + (double)(bits >> 12) * 0x1p-53 : (double)(bits % 3);
    }
    core_convert_all(CORE_FLOAT64, type, values, count);
}

/* A field's own start may be 0 all over a small grid, which would prove nothing. */
static bool start_model(const backend_ops *backend, void *group, const core_model *model,
                        void *values, gridstep_error *err)
{
    bool ok = true;
    for (int n = 0; ok && n < model->array_count; n++) {
        const int array = core_start_order(model, n);
        if (array >= model->field_count && !model->arrays[array].file) {
            ok = backend->start(group, array, 0, 1, NULL, err);
            continue;
        }
        const int64_t count = core_array_cells(model, array);
        fill_at_random(core_array_type(model, array), array, values, count);
        ok = backend->write(group, 0, array, 0, count, values, err);
    }
    return ok;
}

static bool run_model(const backend_ops *backend, void *group, const core_model *model,
                      runtime_run *run, outcome *result, gridstep_error *err)
{
    const int64_t cells = core_array_cells(model, 0);
    void *values = calloc((size_t)cells, sizeof(double));
    backend_progress progress = {0};
    core_state state = {0};
    bool ok = (values || base_out_of_memory(err)) &&
              start_model(backend, group, model, values, err) &&
              backend->step(group, run, &progress, err);
    backend->read(group, 0, &state);
    result->step = progress.step;
    /* NaNs need not have the same bits. */
    for (int i = 0; ok && !progress.is_stopped && i < model->field_count; i++) {
        ok = state.read(state.owner, i, 0, cells, values, err);
        result->hash = XXH3_64bits_withSeed(values, core_array_bytes(model, i), result->hash);
    }
    free(values);
    return ok;
}

static bool run_rule(const backend_ops *backend, void *group, const core_job *job, runtime_run *run,
                     outcome *result, gridstep_error *err)
{
    const bool is_plane = !job->domain.axes[CORE_X].size;
    const int64_t sides[CORE_AXES] = {is_plane ? PLANE_SOUP : 0, is_plane ? PLANE_SOUP : 0};
    core_start start = {.states = job->rule->states};
    core_stats stats = {0};
    const bool ok = core_soup_place(&start.soup, 0.4, sides, &job->domain, err) &&
                    backend->start(group, 0, 0, 1, &start, err) &&
                    backend->step(group, run, &(backend_progress){0}, err) &&
                    backend->reduce(group, 0, 0, BACKEND_ALL, &stats, err);
    *result = (outcome){run->done, stats.hash};
    return ok;
}

static bool run_job(const core_job *job, const backend_options *options, uint64_t steps,
                    outcome *result, gridstep_error *err)
{
    const backend_ops *backend = backend_for(job, options);
    core_job own;
    void *group = NULL;
    runtime_run run = {.steps = steps, .report = &(gridstep_report){0}};
    const bool ok =
        core_job_copy(job, &own, err) &&
        backend->create((const core_job *[]){&own}, 1, options, &group, &(backend_info){0}, err) &&
        (own.model ? run_model(backend, group, own.model, &run, result, err)
                   : run_rule(backend, group, &own, &run, result, err));
    if (group) backend->destroy(group);
    core_job_free(&own);
    return ok;
}

typedef struct {
    core_job job;
    runtime_strategy strategy;
    runtime_overrides tuning;
    uint64_t steps;    /* if the reference can afford them */
    double operations; /* in a step */
} small_run;

/* It is uncheckable if the family declines so small a grid, or the reference would take long. */
static device_verdict compare(device_context *device, const small_run *small, gridstep_error *cause)
{
    if (small->operations > MAX_OPERATIONS) return DEVICE_UNCHECKABLE;
    const uint64_t affordable = (uint64_t)(WANTED_OPERATIONS / small->operations);
    const uint64_t steps =
        BASE_CLAMP(affordable, BASE_MAX(small->tuning.config.tunables.depth, 1), small->steps);
    const backend_options on_device = {
        .run = {.device = "", .strategy = small->strategy, .tuning = small->tuning},
        .device = device};
    const backend_options on_host = {.run = {.device = "reference", .strategy = RUNTIME_AUTO}};
    outcome got = {0}, expected = {0};
    gridstep_error_clear(cause);
    if (!run_job(&small->job, &on_device, steps, &got, cause))
        return cause->status == GRIDSTEP_DEVICE ? DEVICE_FAILED : DEVICE_UNCHECKABLE;
    if (!run_job(&small->job, &on_host, steps, &expected, cause)) return DEVICE_UNCHECKABLE;
    return got.step == expected.step && got.hash == expected.hash ? DEVICE_RIGHT : DEVICE_WRONG;
}

/* ---- Choosing the small job ---- */

/* It keeps the side's low bits, on which kernels choose their vectors. */
static int64_t small_side(int64_t side, int64_t wanted, int64_t unit)
{
    return BASE_MIN(side, wanted + side % unit);
}

static double neighbours_of(const core_rule *rule)
{
    return (2.0 * rule->radius + 1) * (2.0 * rule->radius + 1);
}

static small_run small_grid(const planner_job *job, uint32_t family)
{
    small_run small = {.job.rule = job->rules[0],
                       .strategy = RUNTIME_AUTO,
                       .tuning.config = {.family = family + 1, .mode = job->mode},
                       .steps = RULE_STEPS,
                       .operations = neighbours_of(job->rules[0])};
    for (int axis = 0; axis < CORE_AXES; axis++) {
        const core_axis given = job->domain.axes[axis];
        const int64_t wanted = axis == CORE_X ? RULE_WIDTH : RULE_HEIGHT;
        const int64_t side = small_side(given.size ? job->max_size[axis] : wanted, wanted, 32);
        small.job.domain.axes[axis] =
            (core_axis){.boundary = given.boundary == CORE_FIXED ? CORE_FIXED : CORE_PERIODIC,
                        .size = side < wanted ? wanted + side % 2 : side,
                        .outside = given.outside};
        small.operations *= (double)small.job.domain.axes[axis].size;
    }
    return small;
}

/* So small a soup stays in tiles. It is given the profile so that it is not checked in its turn. */
static small_run small_plane(const planner_job *job)
{
    return (small_run){.job = {.rule = job->rules[0], .domain = job->domain},
                       .strategy = job->mode == PLANNER_ONE_STEP ? RUNTIME_QUEUED : RUNTIME_BLOCKED,
                       .tuning.profile = &job->target,
                       .steps = RULE_STEPS,
                       .operations = neighbours_of(job->rules[0]) * RULE_WIDTH * RULE_HEIGHT};
}

static device_verdict compare_model(device_context *device, const planner_stencil_job *job,
                                    const planner_stencil_plan *plan, uint32_t family,
                                    gridstep_error *cause)
{
    core_model *model = core_model_variant(job->stencil->model);
    if (!model) return DEVICE_UNCHECKABLE;
    model->halo[0] = model->halo[1] = 0;
    for (int axis = 0; axis < model->axes; axis++)
        model->size[axis] = small_side(model->size[axis], model_sides[model->axes - 1][axis], 8);
    const uint32_t depth = plan->depth < MAX_MODEL_STEPS ? plan->depth : 0;
    small_run small = {.job.model = model,
                       .strategy = RUNTIME_AUTO,
                       .tuning.config = {.family = family + 1,
                                         .mode = job->mode,
                                         .tunables = {.shape = plan->shape, .depth = depth}},
                       .steps = depth ? 2 * (uint64_t)depth + 1 : MAX_MODEL_STEPS,
                       .operations =
                           (double)core_array_cells(model, 0) * (double)model->code.count};
    device_verdict verdict = compare(device, &small, cause);
    small.tuning.config.tunables.depth = 0;
    if (verdict == DEVICE_UNCHECKABLE && depth) verdict = compare(device, &small, cause);
    core_job_free(&small.job);
    return verdict;
}

/* ---- Planning ---- */

static bool needs_check(const device_context *device, const runtime_overrides *tuning)
{
    return !device_describe(device)->is_tested && !tuning->config.family && !tuning->trial &&
           !tuning->profile;
}

static bool is_bad(device_verdict verdict)
{
    return verdict == DEVICE_WRONG || verdict == DEVICE_FAILED;
}

/* A comparison that lowered the device's limit on groups tells nothing of the plan to come, which
 * is then DEVICE_UNCHECKED. This clears the cause. */
static device_verdict keep(device_context *device, device_subject subject, size_t old_limit,
                           device_verdict verdict, gridstep_error *cause)
{
    if (device_group_limit(device) < old_limit) verdict = DEVICE_UNCHECKED;
    if (verdict) device_keep_verdict(device, subject, verdict, cause->message);
    gridstep_error_clear(cause);
    return verdict;
}

static device_verdict judge_rule(device_context *device, const char *kernel, const small_run *small)
{
    const char *rule = small->job.rule->name;
    const core_axis *axes = small->job.domain.axes;
    const int64_t facts[] = {axes[CORE_X].boundary, axes[CORE_X].size, axes[CORE_Y].boundary,
                             axes[CORE_Y].size,     small->strategy,   small->tuning.config.mode};
    const device_subject subject = {
        kernel, XXH3_64bits_withSeed(rule, strlen(rule), XXH3_64bits(facts, sizeof facts))};
    const device_verdict known = device_verdict_on(device, subject);
    const size_t limit = device_group_limit(device);
    gridstep_error cause = {0};
    return known ? known : keep(device, subject, limit, compare(device, small, &cause), &cause);
}

bool backend_trusts_tiles(device_context *device, const runtime_overrides *tuning,
                          const planner_job *job)
{
    const small_run small = small_plane(job);
    device_verdict verdict = needs_check(device, tuning) ? DEVICE_UNCHECKED : DEVICE_RIGHT;
    while (!verdict) verdict = judge_rule(device, "for the plane's tiles", &small);
    return !is_bad(verdict);
}

static bool fail_for_all(const device_context *device, const char *job, gridstep_error *err)
{
    return base_fail(err, GRIDSTEP_DEVICE,
                     "on %s, no kernel gives the reference's cells for %s: update its driver, or "
                     "use another of `gridstep devices`",
                     device_describe(device)->about.name, job);
}

bool backend_plan_rules(device_context *device, const runtime_overrides *tuning, planner_job *job,
                        const planner_family **family, planner_variant *variant,
                        gridstep_error *err)
{
    for (const planner_job given = *job;;) {
        const device_profile target = device_within_limits(device, &job->target);
        *job = given;
        job->target = target;
        if (!runtime_plan_rules(device, tuning, job, family, variant, err))
            return target.excluded_families && fail_for_all(device, job->rules[0]->name, err);
        if (!needs_check(device, tuning)) return true;
        uint32_t index = 0;
        while (planner_family_at(index) != *family) index++;
        const small_run small = small_grid(job, index);
        const device_verdict verdict = judge_rule(device, (*family)->name, &small);
        if (verdict && !is_bad(verdict)) return true;
        job->target.excluded_families |= (uint32_t)is_bad(verdict) << index;
    }
}

static device_verdict judge_plan(device_context *device, const planner_stencil_job *job,
                                 const planner_stencil_plan *plan, uint32_t family)
{
    const device_subject subject = {plan->family->name,
                                    XXH3_64bits(plan->source.data, plan->source.length)};
    const device_verdict known = device_verdict_on(device, subject);
    const size_t limit = device_group_limit(device);
    gridstep_error cause = {0};
    return known ? known
                 : keep(device, subject, limit, compare_model(device, job, plan, family, &cause),
                        &cause);
}

bool backend_plan_models(device_context *device, const runtime_overrides *tuning,
                         planner_stencil_job job, planner_stencil_plan *plan, gridstep_error *err)
{
    const core_model *model = job.stencil->model;
    for (;;) {
        job.target = device_within_limits(device, &job.target);
        if (!runtime_plan_models(device, tuning, job, plan, err)) return false;
        if (!plan->family)
            return model->pass_count || !job.target.excluded_families ||
                   fail_for_all(device, model->name, err);
        if (!needs_check(device, tuning) || plan->source.failed) return true;
        uint32_t index = 0;
        while (planner_stencil_family_at(index) != plan->family) index++;
        const device_verdict verdict = judge_plan(device, &job, plan, index);
        if (verdict && !is_bad(verdict)) return true;
        job.target.excluded_families |= (uint32_t)is_bad(verdict) << index;
        base_text_free(&plan->source);
        *plan = (planner_stencil_plan){0};
    }
}
