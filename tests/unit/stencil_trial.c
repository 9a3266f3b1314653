#include "stencil_trial.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <unistd.h>

#include "backends/stencil/group.h"
#include "check.h"
#include "sim/batch.h"

static bool is_small;

stencil_trial_options stencil_trial_begin(int argc, char **argv)
{
    /* PoCL 3.1's vectoriser of work-items miscompiles some of the GPU's kernels. A CPU's own
     * kernels have one work-item in a group, so this changes nothing for them. */
    setenv("POCL_WORK_GROUP_METHOD", "loops", 0);
    is_small = argc == 2 && strcmp(argv[1], "--small") == 0;
    if (argc != 4 || strcmp(argv[1], "--part") != 0)
        return (stencil_trial_options){.is_small = is_small, .parts = 1};
    return (stencil_trial_options){.is_thorough = true,
                                   .part = strtoul(argv[2], NULL, 10),
                                   .parts = BASE_MAX(strtoul(argv[3], NULL, 10), 1)};
}

/* Member 4 has the first one's size and seed, and so shares its constant. */
static void vary_member(stencil_subject *s, size_t i, bool sizes_differ)
{
    gridstep_sim_params *params = &s->params[i];
    *params =
        (gridstep_sim_params){sizeof *params, s->path, .seed = s->random + i % 4, .set = s->set[i]};
    if (!i) return;
    static const int factors[MAX_MEMBERS] = {0, 13, 2, 12, 0, 40, 0};
    s->settings[i] = base_strf("p=%d", factors[i]);
    s->set[i][0] = factors[i] ? s->settings[i].text : NULL;
    for (int axis = 0; sizes_differ && i != 4 && axis < 3 && s->recipe->size[axis]; axis++)
        params->size[axis] =
            i == 3 ? 2 : 1 + check_random(&s->random, 2 * (uint32_t)s->recipe->size[axis]);
}

void stencil_subject_write(stencil_subject *s)
{
    snprintf(s->path, sizeof s->path, "/tmp/gridstep-XXXXXX.yaml");
    FILE *file = fdopen(mkstemps(s->path, strlen(".yaml")), "w");
    if (!file || fputs(s->yaml.data, file) < 0 || fclose(file) != 0)
        check_fail("cannot write %s", s->path);
    for (size_t i = 0; i < s->count; i++) vary_member(s, i, !s->recipe->is_periodic);
}

void stencil_subject_make(stencil_subject *s, const random_model_spec *recipe, size_t number,
                          size_t count)
{
    *s = (stencil_subject){recipe, check_seed() * 1000 + number, .count = count};
    random_model(recipe, &s->random, &s->yaml);
    stencil_subject_write(s);
}

void stencil_subject_free(stencil_subject *s)
{
    unlink(s->path);
    base_text_free(&s->yaml);
}

/* ---- Comparing ---- */

/* A NaN's sign and payload differ between devices, and only those. */
static bool are_same(core_type type, const uint8_t *a, const uint8_t *b)
{
    core_bits x = 0, y = 0;
    memcpy(&x, a, core_type_size(type));
    memcpy(&y, b, core_type_size(type));
    return x == y || (isnan(core_value_of(type, x)) && isnan(core_value_of(type, y)));
}

static void check_array(gridstep_sim *const pair[2], int array, const char *about)
{
    const core_model *model = pair[1]->job.model;
    const int64_t cells = core_array_cells(model, array);
    const size_t size = core_type_size(model->type);
    uint8_t *values[2];
    core_stats stats[2] = {0};
    for (int i = 0; i < 2; i++) {
        const core_state state = sim_cells(pair[i]);
        values[i] = test_malloc((size_t)cells * size);
        check_ok(state.read(state.owner, array, 0, cells, values[i], &err));
        if (array < model->field_count && pair[i]->nonfinite_field == CORE_NONE)
            check_ok(sim_reduce(pair[i], array, BACKEND_ALL, &stats[i], &err));
    }
    for (size_t n = 0; n < (size_t)cells; n++)
        if (!are_same(model->type, values[0] + n * size, values[1] + n * size))
            check_fail("at step %" PRIu64 ", value %zu of %s differs: %s", pair[0]->report.step, n,
                       model->arrays[array].name, about);
    assert_memory_equal(&stats[0], &stats[1], offsetof(core_stats, sum));
    test_free(values[0]);
    test_free(values[1]);
}

/* Returns whether they hold NaN or infinity. */
static bool check_same(gridstep_sim *tried, gridstep_sim *reference, const char *about)
{
    gridstep_sim *const pair[] = {tried, reference};
    if (tried->report.step != reference->report.step)
        check_fail("it is at step %" PRIu64 ", not %" PRIu64 ": %s", tried->report.step,
                   reference->report.step, about);
    assert_true(tried->report.cell_updates == reference->report.cell_updates);
    for (int array = 0; array < pair[1]->job.model->array_count; array++)
        check_array(pair, array, about);
    assert_int_equal(pair[0]->nonfinite_field, pair[1]->nonfinite_field);
    if (tried->nonfinite_field != CORE_NONE)
        assert_memory_equal(tried->report.nonfinite_cell, reference->report.nonfinite_cell,
                            sizeof tried->report.nonfinite_cell);
    return pair[0]->nonfinite_field != CORE_NONE;
}

/* ---- Trials ---- */

bool stencil_trial_start(stencil_trial *t, const stencil_subject *s, runtime_overrides tuning,
                         runtime_strategy strategy)
{
    const char *name = runtime_strategy_name(strategy);
    const gridstep_sim_params *members[MAX_MEMBERS];
    for (size_t i = 0; i < s->count; i++) members[i] = &s->params[i];
    const gridstep_batch_params all = {sizeof all, .members = members, .count = s->count,
                                       .context = rule_trial_context(), .strategy = name};
    gridstep_sim_params single = s->params[0];
    single.context = rule_trial_context();
    single.strategy = name;
    *t = (stencil_trial){s->count};
    gridstep_error refusal = {0};
    if (!(s->count > 1 ? sim_batch_create(&all, tuning, &t->batch, &refusal)
                       : sim_create(&single, tuning, &t->tried[0], &refusal))) {
        check_error(&refusal, GRIDSTEP_INVALID, "declines this model");
        return false;
    }
    for (size_t i = 0; i < s->count; i++) {
        if (t->batch) t->tried[i] = gridstep_batch_member(t->batch, i);
        single = s->params[i];
        single.device = "reference";
        check_ok(sim_create(&single, (runtime_overrides){0}, &t->references[i], &err));
    }
    const runtime_config config = tuning.config;
    /* A model that can have no plan is stepped by passes, whichever family is pinned. */
    const stencil_group *group = t->tried[0]->group->cells;
    if (config.family && !group->plan.family) check_fail("it has no plan:\n%s", s->yaml.data);
    const device_profile *profile = runtime_profile_of(rule_trial_device(), &tuning);
    t->about = base_format("%s, %s, depth %u, %u%% pieces, shape %u, PTX %d, %zu members\n%s",
                           config.family ? planner_stencil_family_at(config.family - 1)->name
                                         : "any family",
                           name, config.tunables.depth, config.tunables.pieces,
                           config.tunables.shape, profile->has_ptx, s->count, s->yaml.data);
    return true;
}

static void step_alone(gridstep_sim *sim, uint64_t steps)
{
    gridstep_error err = {0};
    const gridstep_status status = gridstep_sim_step(sim, steps, NULL, NULL, &err);
    if (status) check_error(&err, GRIDSTEP_NOT_FINITE, ": field '");
}

size_t stencil_trial_advance(stencil_trial *t, uint64_t steps)
{
    if (t->batch)
        check_ok(gridstep_batch_step(t->batch, steps, NULL, NULL, &err) == GRIDSTEP_OK);
    else
        step_alone(t->tried[0], steps);
    size_t bad = 0;
    for (size_t i = 0; i < t->count; i++) {
        step_alone(t->references[i], steps);
        bad += check_same(t->tried[i], t->references[i], t->about);
    }
    return bad;
}

gridstep_report stencil_trial_report(const stencil_trial *t)
{
    gridstep_report report = t->tried[0]->report;
    report.struct_size = sizeof report;
    if (t->batch) check_ok(gridstep_batch_report(t->batch, &report, &err) == GRIDSTEP_OK);
    return report;
}

/* Each member that holds NaN or infinity starts again from zeros, some steps behind the others. */
static void reset_failed(const stencil_trial *t)
{
    for (size_t i = 0; i < 2 * t->count; i++) {
        gridstep_sim *sim = (i % 2 ? t->tried : t->references)[i / 2];
        const core_model *model = sim->job.model;
        if (sim->nonfinite_field == CORE_NONE) continue;
        const size_t bytes = (size_t)core_array_cells(model, 0) * core_type_size(model->type);
        void *zeros = test_calloc(bytes, 1);
        for (int f = 0; f < model->field_count; f++)
            gridstep_sim_set_field(sim, model->arrays[f].name, zeros, bytes, NULL);
        test_free(zeros);
        assert_int_equal(sim->nonfinite_field, CORE_NONE);
    }
}

void stencil_trial_run(stencil_trial *t, const random_model_spec *recipe, runtime_strategy strategy)
{
    const random_growth growth = recipe->growth;
    stencil_trial_advance(t, 0);
    stencil_trial_advance(t, 5);
    if (!is_small || growth) {
        stencil_trial_advance(t, 1);
        assert_int_equal(stencil_trial_report(t).fallbacks, 0);
        setenv("GRIDSTEP_SPIN_LIMIT", "0", 1);
        stencil_trial_advance(t, 7);
        unsetenv("GRIDSTEP_SPIN_LIMIT");
        const size_t bad = stencil_trial_advance(t, growth == RANDOM_OVERFLOWING ? 500
                                                    : growth && !is_small        ? 40
                                                                                 : 3);
        if (growth == RANDOM_INFINITE_AT_PARAM)
            assert_in_range(bad, 2, t->count - 2);
        else
            assert_int_equal(bad, growth != RANDOM_BOUNDED);
        reset_failed(t);
        stencil_trial_advance(t, 4);
    }
    const gridstep_report report = stencil_trial_report(t);
    if (strategy < RUNTIME_BLOCKED) assert_int_equal(report.steps_per_launch, 1);
    if (strategy == RUNTIME_BLOCKED || strategy == RUNTIME_GLOBAL_SYNC)
        assert_true(report.steps_per_launch > 1);
    for (size_t i = 0; i < t->count; i++) gridstep_sim_destroy(t->references[i]);
    if (!t->batch) gridstep_sim_destroy(t->tried[0]);
    gridstep_batch_destroy(t->batch);
    free(t->about);
}

bool stencil_trial_start_fitting(stencil_trial *t, const stencil_subject *s,
                                 runtime_overrides tuning, runtime_strategy strategy)
{
    planner_tunables *tunables = &tuning.config.tunables;
    if (stencil_trial_start(t, s, tuning, strategy)) return true;
    for (tunables->shape = 0; tunables->depth >= 2; tunables->depth--)
        if (stencil_trial_start(t, s, tuning, strategy)) return true;
    return false;
}
