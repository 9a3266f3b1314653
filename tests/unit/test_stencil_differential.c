/* Every stencil family against the reference, on random models: the same bits, the same census,
 * and the same first fault. It uses the device of $GRIDSTEP_DEVICE. `--small` keeps to what a
 * simulator can finish, and `--part I N` runs every Nth model from the Ith. */
#include <inttypes.h>
#include <math.h>

#include "check.h"
#include "engine/fields.h"
#include "language/language.h"
#include "random_model.h"

static bool small;
static size_t part, parts = 1;

static const random_recipe recipes[] = {
    {"float32", {9, 7}, 1, 1, .is_rich = true},
    {"uint8", {12, 5, 6}, 1, 1},
    {"float64", {37}, 2, 2, .temper = RANDOM_SPIKING},
    {"float32", {2, 1}, 2, 3},
    /* The rest are too large for a simulator. */
    {"float32", {1028, 37}, 1, 1, .is_periodic = true},
    {"float32", {523, 29}, 2, 1, .temper = RANDOM_EXPLODING},
    {"float64", {515, 23}, 1, 2, .is_rich = true},
    {"int32", {67, 31}, 2, 1, .is_rich = true},
    {"float32", {1300}, 1, 8, .is_rich = true},
    {"float32", {68, 65, 11}, 1, 1, .is_periodic = true, .temper = RANDOM_SPIKING},
    {"float64", {33, 31, 3}, 1, 1},
    {"float32", {19, 41}, 1, 8},
    {"float32", {31, 17}, 2, 0, .is_periodic = true, .is_rich = true},
};

typedef struct {
    engine_fields *fields;
    gridstep_report report;
    bool went_bad;
} subject;

static subject start(const engine_model_problem *problem, bool on_device)
{
    const char *choice = getenv("GRIDSTEP_DEVICE");
    subject s = {0};
    check_ok(on_device ? engine_device_fields(problem, &(engine_choices){choice ? choice : "auto"},
                                              &s.fields, &err)
                       : engine_reference_fields(problem, &s.fields, &err));
    for (int n = 0; n < problem->model->array_count; n++)
        check_ok(s.fields->methods->init(s.fields, model_start_order(problem->model, n), &err));
    return s;
}

static void advance(subject *s, uint64_t steps)
{
    engine_run run = {steps, .report = &s->report};
    check_ok(s->fields->methods->step(s->fields, &run, &s->went_bad, &err));
    s->report.step += run.done;
}

/* A NaN's sign and payload differ between devices, and only those. */
static bool are_same(model_type type, const uint8_t *a, const uint8_t *b)
{
    model_bits x = 0, y = 0;
    memcpy(&x, a, model_type_size(type));
    memcpy(&y, b, model_type_size(type));
    return x == y || (isnan(model_value_of(type, x)) && isnan(model_value_of(type, y)));
}

static void check_array(const model_stencil *model, int array, const subject pair[2],
                        const char *about)
{
    const int64_t cells = model_array_cells(model, array);
    const size_t size = model_type_size(model->type);
    uint8_t *values[2];
    model_field_census census[2] = {{0}};
    for (int i = 0; i < 2; i++) {
        engine_fields *fields = pair[i].fields;
        values[i] = test_malloc((size_t)cells * size);
        check_ok(fields->methods->read(fields, array, 0, cells, values[i], &err));
        if (array < model->field_count && !pair[i].went_bad)
            check_ok(fields->methods->census(fields, array, &census[i], &err));
    }
    for (size_t n = 0; n < (size_t)cells; n++)
        if (!are_same(model->type, values[0] + n * size, values[1] + n * size))
            check_fail("at step %" PRIu64 ", value %zu of %s differs: %s", pair[0].report.step, n,
                       model->arrays[array].name, about);
    assert_memory_equal(&census[0], &census[1], sizeof census[0]);
    test_free(values[0]);
    test_free(values[1]);
}

static void check_same(const model_stencil *model, const subject pair[2], const char *about)
{
    assert_int_equal(pair[0].report.step, pair[1].report.step);
    assert_int_equal(pair[0].went_bad, pair[1].went_bad);
    for (int array = 0; array < model->array_count; array++) check_array(model, array, pair, about);
    model_fault faults[2];
    for (int i = 0; i < 2; i++)
        check_ok(pair[i].fields->methods->find_fault(pair[i].fields, &faults[i], &err));
    assert_int_equal(faults[0].field, faults[1].field);
    if (pair[0].went_bad) assert_int_equal(faults[0].cell, faults[1].cell);
}

static void run_trial(const engine_model_problem *problem, const random_recipe *recipe,
                      const char *yaml)
{
    char *about = base_format("%s, depth %u, %u strips\n%s", problem->tuning.stencil_family->name,
                              problem->tuning.depth, problem->tuning.strips, yaml);
    subject pair[2] = {start(problem, true), start(problem, false)};
    check_same(problem->model, pair, about);
    const uint64_t stretches[] = {5, 1, recipe->temper ? 500 : 12};
    for (size_t i = 0; i < (small && !recipe->temper ? 1 : 3) && !pair[0].went_bad; i++) {
        advance(&pair[0], stretches[i]);
        advance(&pair[1], stretches[i]);
        check_same(problem->model, pair, about);
    }
    assert_int_equal(pair[0].went_bad, recipe->temper != RANDOM_TAME);
    const bool takes_several = problem->strategy == ENGINE_BLOCKED;
    assert_true(takes_several ? pair[0].report.steps_per_launch > 1
                              : pair[0].report.steps_per_launch == 1);
    for (int i = 0; i < 2; i++) pair[i].fields->methods->destroy(pair[i].fields);
    free(about);
}

/* Whether the family takes this model with the least that OpenCL promises of a GPU. */
static bool accepts(const engine_model_problem *problem)
{
    codegen_stencil stencil;
    check_ok(codegen_stencil_study(problem->model, &stencil, &err));
    const families_stencil_job job = {{false, false, 1, 256, 32 << 10}, &stencil, true, 1, 2};
    families_stencil_plan plan = {0};
    const bool accepted = problem->tuning.stencil_family->plan(&job, &plan);
    base_text_free(&plan.source);
    codegen_stencil_free(&stencil);
    return accepted;
}

static void every_family_matches_the_reference(void **state)
{
    (void)state;
    size_t models = 0, trials[8] = {0};
    for (size_t r = part; r < (small ? 4 : BASE_COUNT(recipes)); r += parts, models++) {
        uint64_t random = check_seed() * 1000 + r;
        base_text yaml = {0};
        random_model(&recipes[r], &random, &yaml);
        base_input in = base_input_of_memory("model", yaml.data, yaml.length);
        model_stencil *model;
        check_ok(language_read(&in, "", &(language_overrides){0}, &model, &err));
        for (size_t f = 0; families_stencil_at(f); f++) {
            engine_model_problem problem = {model, random, ENGINE_BLOCKED};
            if (!families_stencil_at(f + 1))
                problem.strategy = r % 2 ? ENGINE_QUEUED : ENGINE_FINISH_EACH;
            problem.tuning.stencil_family = families_stencil_at(f);
            problem.tuning.depth = 2 + check_random(&random, 3);
            problem.tuning.strips = check_random(&random, 4);
            if (!accepts(&problem)) continue;
            run_trial(&problem, &recipes[r], yaml.data);
            trials[f]++;
        }
        model_stencil_free(model);
        base_text_free(&yaml);
    }
    for (size_t f = 0; families_stencil_at(f); f++) {
        print_message("%s: %zu of %zu models\n", families_stencil_at(f)->name, trials[f], models);
        assert_true(2 * (trials[f] + 1) > models); /* or declining them all would pass */
    }
}

int main(int argc, char **argv)
{
    small = argc == 2 && strcmp(argv[1], "--small") == 0;
    if (argc == 4 && strcmp(argv[1], "--part") == 0) {
        part = strtoul(argv[2], NULL, 10);
        parts = BASE_MAX(strtoul(argv[3], NULL, 10), 1);
    }
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_family_matches_the_reference)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
