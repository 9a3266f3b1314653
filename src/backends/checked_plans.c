#include "backends/checked_plans.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include "backends/small_run.h"

/* The small grids are a few tiles of most kernels. Their steps fill two launches, where the
 * reference can do that in about a second. */
enum {
    RULE_WIDTH = 512,
    RULE_HEIGHT = 128,
    RULE_STEPS = 67,
    MAX_MODEL_STEPS = 33,
    PASSES_STEPS = 3
};
static const int64_t model_sides[CORE_MAX_AXES][CORE_MAX_AXES] = {
    {4096, 1, 1}, {256, 48, 1}, {64, 16, 16}};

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

static backend_small_run small_grid(const planner_job *job, uint32_t family)
{
    backend_small_run small = {
        .job.rule = job->rules[0],
        .strategy = RUNTIME_AUTO,
        .tuning.config = {.family = family + 1, .mode = job->mode, .tunables = job->tunables},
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
static backend_small_run small_plane(const planner_job *job)
{
    return (backend_small_run){
        .job = {.rule = job->rules[0], .domain = job->domain},
        .strategy = job->mode == PLANNER_ONE_STEP ? RUNTIME_QUEUED : RUNTIME_BLOCKED,
        .tuning.profile = &job->target,
        .steps = RULE_STEPS,
        .operations = neighbours_of(job->rules[0]) * RULE_WIDTH * RULE_HEIGHT};
}

/* NULL if memory ran out. */
static core_model *small_model(const core_model *given)
{
    core_model *model = core_model_variant(given);
    if (!model) return NULL;
    model->halo[0] = model->halo[1] = 0;
    for (int axis = 0; axis < model->axes; axis++)
        model->size[axis] = small_side(model->size[axis], model_sides[model->axes - 1][axis], 8);
    return model;
}

static double operations_of(const core_model *model)
{
    return (double)core_array_cells(model, 0) * (double)model->code.count;
}

static device_verdict compare_model(device_context *device, const planner_stencil_job *job,
                                    const planner_stencil_plan *plan, uint32_t family,
                                    gridstep_error *cause)
{
    core_model *model = small_model(job->stencil->model);
    if (!model) return DEVICE_UNCHECKABLE;
    const uint32_t depth = plan->depth < MAX_MODEL_STEPS ? plan->depth : 0;
    backend_small_run small = {
        .job.model = model,
        .strategy = RUNTIME_AUTO,
        .tuning.config = {.family = family + 1,
                          .mode = job->mode,
                          .tunables = {.shape = plan->shape, .depth = depth}},
        .steps = depth ? 2 * (uint64_t)depth + 1 : MAX_MODEL_STEPS,
        .operations = operations_of(model)};
    device_verdict verdict = backend_compare_small_run(device, &small, cause);
    small.tuning.config.tunables.depth = 0;
    if (verdict == DEVICE_UNCHECKABLE && depth)
        verdict = backend_compare_small_run(device, &small, cause);
    core_job_free(&small.job);
    return verdict;
}

/* Gives the model its own copy of its tables, with each point wrapped onto its grid. */
static bool move_points(core_model *model)
{
    if (!model->table_values) return true;
    const size_t bytes = (size_t)model->table_values->count * core_type_size(model->type);
    core_table_values *copy = calloc(1, sizeof *copy + bytes);
    if (!copy) return false;
    copy->count = model->table_values->count;
    memcpy(copy->values, model->table_values->values, bytes);
    core_model_set_table_values(model, copy);
    for (int table = 0; table < model->table_count; table++) {
        if (!model->tables[table].is_points) continue;
        char *at = (char *)core_table_data(model, table);
        for (int64_t i = 0; i < core_table_shape(model, table, CORE_TABLE_ROWS) * model->axes;
             i++) {
            const double last = (double)model->size[i % model->axes] - 1,
                         place = core_value_at(model->type, at, 0);
            const core_bits moved =
                core_bits_of(model->type, last > 0 ? fmod(fabs(place), last) : 0);
            at = mempcpy(at, &moved, core_type_size(model->type));
        }
    }
    return true;
}

/* Each loop takes one turn, since it might never end on another grid or from another start. */
static device_verdict compare_passes(device_context *device, const planner_stencil_job *job,
                                     runtime_strategy strategy, gridstep_error *cause)
{
    device_profile without_families = job->target;
    without_families.excluded_families = UINT32_MAX;
    core_model *model = small_model(job->stencil->model);
    core_pass *passes = calloc((size_t)job->stencil->model->pass_count, sizeof *passes);
    device_verdict verdict = DEVICE_UNCHECKABLE;
    if (model && passes && move_points(model)) {
        for (int i = 0; i < model->pass_count; i++) {
            passes[i] = model->passes[i];
            if (passes[i].kind == CORE_PASS_JUMP && passes[i].target <= i) passes[i].target = i + 1;
        }
        model->passes = passes;
        const backend_small_run small = {.job.model = model,
                                         .strategy = strategy,
                                         .tuning.profile = &without_families,
                                         .steps = PASSES_STEPS,
                                         .operations = operations_of(model)};
        verdict = backend_compare_small_run(device, &small, cause);
    }
    core_model_free(model);
    free(passes);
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

static device_verdict judge_rule(device_context *device, const char *kernel,
                                 const backend_small_run *small)
{
    const char *rule = small->job.rule->name;
    const core_axis *axes = small->job.domain.axes;
    const int64_t facts[] = {axes[CORE_X].boundary,
                             axes[CORE_X].size,
                             axes[CORE_Y].boundary,
                             axes[CORE_Y].size,
                             small->strategy,
                             small->tuning.config.mode,
                             small->tuning.config.tunables.shape,
                             small->tuning.config.tunables.depth};
    const device_subject subject = {
        kernel, XXH3_64bits_withSeed(rule, strlen(rule), XXH3_64bits(facts, sizeof facts))};
    const device_verdict known = device_verdict_on(device, subject);
    const size_t limit = device_group_limit(device);
    gridstep_error cause = {0};
    return known ? known
                 : keep(device, subject, limit, backend_compare_small_run(device, small, &cause),
                        &cause);
}

bool backend_trusts_tiles(device_context *device, const runtime_overrides *tuning,
                          const planner_job *job)
{
    const backend_small_run small = small_plane(job);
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
        backend_small_run small = small_grid(job, index);
        device_verdict verdict = judge_rule(device, (*family)->name, &small);
        small.tuning.config.tunables = (planner_tunables){0}; /* which may not suit a small grid */
        if (verdict == DEVICE_UNCHECKABLE) verdict = judge_rule(device, (*family)->name, &small);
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

bool backend_check_passes(device_context *device, const runtime_overrides *tuning,
                          const planner_stencil_job *job, runtime_strategy strategy,
                          gridstep_error *err)
{
    const core_model *model = job->stencil->model;
    if (!needs_check(device, tuning) || !model->pass_count) return true;
    const char *text = model->text ? model->text : ""; /* a rank's slab has none */
    const int64_t facts[] = {model->type, model->axes, (int64_t)model->code.count, strategy};
    const device_subject subject = {
        "for passes", XXH3_64bits_withSeed(text, strlen(text), XXH3_64bits(facts, sizeof facts))};
    device_verdict verdict = device_verdict_on(device, subject);
    while (!verdict) {
        const size_t limit = device_group_limit(device);
        gridstep_error cause = {0};
        verdict =
            keep(device, subject, limit, compare_passes(device, job, strategy, &cause), &cause);
    }
    return !is_bad(verdict) || fail_for_all(device, model->name, err);
}
