/* The plans that the stencil families make for devices that are not here. */
#include "check.h"
#include "planner/stencil_source.h"
#include "sim/build.h"

/* main fits them. */
static device_profile some_cpu = {.is_cpu = true, .about.compute_units = 2};
static device_profile some_gpu = {
    .has_ptx = true, .about.compute_units = 100, .largest_group = 1024, .local_memory = 48 << 10};

/* The caller destroys the simulation, which holds the model, after freeing the stencil. */
static gridstep_sim *analyse(const char *example, const core_model **model,
                             codegen_stencil *stencil)
{
    const gridstep_sim_params params = {sizeof params, example, .size = {2048, 2048},
                                        .device = "reference"};
    gridstep_sim *sim;
    check_ok(sim_create(&params, (runtime_overrides){0}, &sim, &err));
    *model = sim->job.model;
    check_ok(codegen_stencil_analyse(model, 1, stencil, &err));
    return sim;
}

/* Without a depth if the family declines. */
static planner_stencil_plan plan_with(const planner_stencil_family *family,
                                      const codegen_stencil *stencil, planner_tunables tunables)
{
    planner_stencil_job job = {
        .target = some_gpu, .tunables = tunables, .stencil = stencil, .mode = PLANNER_BLOCKED};
    planner_stencil_plan plan = {0};
    family->plan(&job, &plan);
    base_text_free(&plan.source);
    return plan;
}

static void the_families_for_a_gpu_honour_their_tunables(void **state)
{
    (void)state;
    const core_model *model;
    codegen_stencil stencil;
    gridstep_sim *sim = analyse("heat", &model, &stencil);
    const planner_stencil_family *const both[] = {&planner_stencil_block, &planner_stencil_gpu};
    for (size_t f = 0; f < BASE_COUNT(both); f++) {
        assert_int_equal(plan_with(both[f], &stencil, (planner_tunables){.depth = 5}).depth, 5);
        assert_int_equal(plan_with(both[f], &stencil, (planner_tunables){.depth = 5000}).depth, 0);
        assert_int_equal(plan_with(both[f], &stencil, (planner_tunables){.shape = 99}).depth, 0);
        const double preferred = plan_with(both[f], &stencil, (planner_tunables){0}).cycles;
        assert_true(plan_with(both[f], &stencil, (planner_tunables){.shape = 7}).cycles >
                    preferred);
    }
    uint64_t tasks[3];
    for (uint32_t i = 0; i < BASE_COUNT(tasks); i++) {
        const planner_stencil_plan plan =
            plan_with(&planner_stencil_gpu, &stencil, (planner_tunables){1, 4, 50U << i});
        tasks[i] = planner_stencil_tasks(&plan.full, model);
    }
    assert_true(tasks[0] < tasks[1] && tasks[1] < tasks[2]);
    codegen_stencil_free(&stencil);
    gridstep_sim_destroy(sim);
}

static uint32_t depth_for(const char *example, planner_mode mode, uint64_t steps_to_come)
{
    const core_model *model;
    codegen_stencil stencil;
    gridstep_sim *sim = analyse(example, &model, &stencil);
    const planner_stencil_job job = {
        .target = some_gpu, .stencil = &stencil, .mode = mode, .steps_to_come = steps_to_come};
    planner_stencil_plan plan = planner_stencil_choose(&job);
    base_text_free(&plan.source);
    codegen_stencil_free(&stencil);
    gridstep_sim_destroy(sim);
    return plan.depth;
}

/* The walls of `wave` make its loop several times as long as that of `heat`. */
static void only_a_short_job_avoids_a_slow_build(void **state)
{
    (void)state;
    assert_int_equal(depth_for("wave", PLANNER_FASTEST, 100), 1);
    assert_true(depth_for("wave", PLANNER_FASTEST, 10000000) > 1);
    assert_true(depth_for("wave", PLANNER_FASTEST, 0) > 1);
    assert_true(depth_for("wave", PLANNER_BLOCKED, 100) > 1);
    assert_true(depth_for("heat", PLANNER_FASTEST, 100) > 1);
}

static const char *family_on_a_cpu(const char *example, const uint64_t size[3], uint64_t *tasks)
{
    gridstep_sim *sim;
    check_ok(sim_create(GRIDSTEP_SIM_PARAMS(.input = example, .size = {size[0], size[1], size[2]},
                                            .device = "reference"),
                        (runtime_overrides){0}, &sim, &err));
    const core_model *model = sim->job.model;
    codegen_stencil stencil;
    check_ok(codegen_stencil_analyse(&model, 1, &stencil, &err));
    const planner_stencil_job job = {
        .target = some_cpu, .stencil = &stencil, .mode = PLANNER_FASTEST};
    planner_stencil_plan plan = planner_stencil_choose(&job);
    *tasks = planner_stencil_tasks(&plan.full, model);
    base_text_free(&plan.source);
    codegen_stencil_free(&stencil);
    gridstep_sim_destroy(sim);
    return plan.family->name;
}

/* For one thread with AVX-512. The plan has no source. */
static planner_stencil_plan plan_on_a_cpu(const char *text)
{
    gridstep_sim *sim;
    check_ok(sim_create(GRIDSTEP_SIM_PARAMS(.text = text, .device = "reference"),
                        (runtime_overrides){0}, &sim, &err));
    const core_model *model = sim->job.model;
    codegen_stencil stencil;
    check_ok(codegen_stencil_analyse(&model, 1, &stencil, &err));
    planner_stencil_job job = {.target = some_cpu, .stencil = &stencil, .mode = PLANNER_FASTEST};
    job.target.has_avx512 = true;
    job.target.about.compute_units = 1;
    device_profile_fit(&job.target);
    planner_stencil_plan plan = planner_stencil_choose(&job);
    base_text_free(&plan.source);
    codegen_stencil_free(&stencil);
    gridstep_sim_destroy(sim);
    return plan;
}

/* Between walls a halo costs no time, but its room in the scratch must still be bounded. */
static void a_cpu_takes_a_small_walled_solid_in_several_steps(void **state)
{
    (void)state;
    const planner_stencil_plan plan =
        plan_on_a_cpu("size: [48, 48, 48]\nboundary: fixed\norder: 8\nconstants: {c: 0.1}\n"
                      "fields: {u: {}, old: {}}\nupdate: u' = 2*u - old + c*laplace(u); old' = u;");
    assert_true(plan.depth > 1);
    assert_true(plan.scratch_bytes <= 16 << 20);
}

/* A wavefront would take most of a minute to build for these. */
static void a_cpu_takes_far_diagonal_reads_in_rows(void **state)
{
    (void)state;
    const planner_stencil_plan plan = plan_on_a_cpu(
        "size: [128, 128, 128]\nfields: {u: {}}\nupdate: u' = u[8,8,8] + u[-8,-8,-8];");
    assert_string_equal(plan.family->name, "stencil-cpu");
    assert_int_equal(plan.scratch_bytes, 0);
}

static void a_cpu_takes_small_and_thin_grids_in_boxes(void **state)
{
    (void)state;
    static const struct {
        const char *example;
        uint64_t size[3];
        const char *family;
        bool is_cut;
    } cases[] = {
        {"heat", {128, 128}, "stencil-box"},
        {"heat", {1024, 1024}, "stencil-cpu", true},
        {"heat", {3, 100000}, "stencil-box", true},
        {"wave", {100000, 4}, "stencil-box", true},
        {"heat-3d", {4, 256, 256}, "stencil-box", true},
    };
    for (size_t i = 0; i < BASE_COUNT(cases); i++) {
        uint64_t tasks;
        assert_string_equal(family_on_a_cpu(cases[i].example, cases[i].size, &tasks),
                            cases[i].family);
        assert_int_equal(tasks > 1, cases[i].is_cut);
    }
}

int main(void)
{
    device_profile_fit(&some_cpu);
    device_profile_fit(&some_gpu);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_families_for_a_gpu_honour_their_tunables),
        cmocka_unit_test(only_a_short_job_avoids_a_slow_build),
        cmocka_unit_test(a_cpu_takes_a_small_walled_solid_in_several_steps),
        cmocka_unit_test(a_cpu_takes_far_diagonal_reads_in_rows),
        cmocka_unit_test(a_cpu_takes_small_and_thin_grids_in_boxes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
