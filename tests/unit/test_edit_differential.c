/* Edits on the device against the same on the reference, and against what they should do. */
#include <math.h>
#include <stdio.h>
#include <unistd.h>

#include "check.h"
#include "features/editing/live.h"
#include "rule_trial.h"

static bool small;

static gridstep_sim *create(gridstep_sim_params params, runtime_tuning tuning, bool is_reference)
{
    gridstep_sim *sim;
    params.device = is_reference ? "reference" : NULL;
    if (!is_reference) tuning.device = rule_trial_device();
    check_ok(sim_create(&params, tuning, &sim, &err));
    return sim;
}

static gridstep_sim *on_reference(const gridstep_sim_params *params)
{
    return create(*params, (runtime_tuning){0}, true);
}

static void step(gridstep_sim *sim, uint64_t steps)
{
    check_ok(gridstep_sim_step(sim, steps, NULL, NULL, &err) == GRIDSTEP_OK);
}

static uint64_t hash_of(gridstep_sim *sim)
{
    gridstep_state state = {sizeof state};
    check_ok(gridstep_sim_measure(sim, &state, &err) == GRIDSTEP_OK);
    return state.hash;
}

static double value_at(gridstep_sim *sim, int64_t x, int64_t y, int64_t z)
{
    double value;
    check_ok(gridstep_sim_value(sim, NULL, (int64_t[]){x, y, z}, &value, &err));
    return value;
}

static void paste(gridstep_sim *sim, const char *text, int64_t x, int64_t y)
{
    gridstep_clip *clip;
    check_ok(gridstep_clip_parse(text, &clip, &err));
    check_ok(gridstep_sim_paste(sim, clip, (int64_t[]){x, y}, &err));
    gridstep_clip_destroy(clip);
}

static void paste_if_it_fits(gridstep_sim *sim, const char *text, int64_t x, int64_t y)
{
    gridstep_clip *clip;
    check_ok(gridstep_clip_parse(text, &clip, &err));
    gridstep_error refusal = {0};
    if (!gridstep_sim_paste(sim, clip, (int64_t[]){x, y}, &refusal))
        check_error(&refusal, GRIDSTEP_INVALID, "off the grid");
    gridstep_clip_destroy(clip);
}

static void check_rle(gridstep_sim *sim, const gridstep_region *region, const char *wanted)
{
    char *text;
    check_ok(gridstep_sim_rle(sim, region, &text, &err));
    assert_string_equal(text, wanted);
    free(text);
}

/* What it saves goes on as it does itself. */
static void check_resumes(gridstep_sim *sim)
{
    char path[] = "/tmp/gridstep-test-XXXXXX.snap";
    close(mkstemps(path, sizeof ".snap" - 1));
    check_ok(gridstep_sim_save(sim, path, NULL, &err) == GRIDSTEP_OK);
    gridstep_sim *resumed = on_reference(GRIDSTEP_SIM_PARAMS(.input = path));
    unlink(path);
    step(sim, small ? 1 : 5);
    step(resumed, small ? 1 : 5);
    assert_int_equal(hash_of(resumed), hash_of(sim));
    assert_int_equal(resumed->report.step, sim->report.step);
    gridstep_sim_destroy(resumed);
}

/* ---- Rules ---- */

static int64_t somewhere(uint64_t *random)
{
    return small ? check_random(random, 80) - 40L : check_random(random, 240) - 120L;
}

static void edit_at_random(gridstep_sim *sim, int kind, int64_t far, uint64_t random)
{
    const int64_t x = far + somewhere(&random), y = somewhere(&random);
    const gridstep_stroke stroke = {{x, y},
                                    {far + somewhere(&random), somewhere(&random)},
                                    check_random(&random, 3) * 2.5,
                                    check_random(&random, (uint32_t)sim->report.states)};
    if (kind == 0) check_ok(gridstep_sim_paint(sim, &stroke, &err));
    if (kind == 1) paste_if_it_fits(sim, "b2o70b3o$2o70bo$bo71bo!", x, y);
    if (kind == 2) check_ok(gridstep_sim_erase(sim, &(gridstep_region){{x, y}, {70, 45}}, &err));
}

static void check_rule(const char *rule, runtime_tuning tuning, int64_t far)
{
    uint64_t random = check_seed();
    const gridstep_sim_params params =
        *GRIDSTEP_SIM_PARAMS(.rule = rule, .soup = 0.3, .soup_size = {60}, .seed = random);
    gridstep_sim *sims[] = {create(params, tuning, false), create(params, tuning, true)};
    int changes = 0;
    for (int i = 0; i < (small ? 3 : 45); i++) {
        const uint64_t before = hash_of(sims[1]),
                       steps = small ? i == 1 : check_random(&random, 3) * 7;
        const int64_t cell[] = {check_random(&random, 60) - 30L, check_random(&random, 60) - 30L};
        for (int s = 0; s < 2; s++) edit_at_random(sims[s], i % 3, i == 30 ? far : 0, random);
        changes += hash_of(sims[1]) != before;
        if (i % 2) rule_trial_compare(rule, sims[0], sims[1]);
        for (int s = 0; s < 2; s++) step(sims[s], steps);
        gridstep_glance glances[2];
        for (int s = 0; s < 2; s++) check_ok(gridstep_sim_glance(sims[s], NULL, &glances[s], &err));
        assert_int_equal(glances[0].population, glances[1].population);
        assert_memory_equal(&glances[0].live, &glances[1].live, sizeof glances->live);
        uint8_t state;
        const gridstep_region one = {{cell[0], cell[1]}, {1, 1}};
        check_ok(gridstep_sim_get_cells(sims[1], &one, &state, 1, &err) == GRIDSTEP_OK);
        for (int s = 0; s < 2; s++) assert_true(value_at(sims[s], cell[0], cell[1], 0) == state);
    }
    assert_true(changes >= (small ? 1 : 5));

    gridstep_clip *clip;
    check_ok(gridstep_sim_copy(sims[0], &clip, &err));
    step(sims[0], small ? 1 : 3);
    check_ok(gridstep_sim_soup(sims[0], 0, NULL, 0, &err));
    assert_int_equal(hash_of(sims[0]), 0);
    check_ok(gridstep_sim_restore(sims[0], clip, &err));
    gridstep_clip_destroy(clip);
    rule_trial_compare(rule, sims[0], sims[1]);
    assert_int_equal(sims[0]->report.step, sims[1]->report.step);
    check_resumes(sims[0]);
    for (int s = 0; s < 2; s++) gridstep_sim_destroy(sims[s]);
}

static void edited_cells_match_the_reference(void **state)
{
    (void)state;
    const runtime_tuning usual = {0}, as_gpu = {.family = rule_trial_family("life-gpu")};
    const runtime_tuning tiles = {.plane = RUNTIME_TILES}, boxes = {.plane = RUNTIME_BOXES};
    check_rule("B3/S23:T131,90", as_gpu, 0);
    check_rule("B3/S23", tiles, CORE_MAX_COORDINATE - 1000);
    if (small) return;
    check_rule("B3/S23:K201*,190", usual, 0);
    check_rule("B3/S23:T0,150", usual, 3000);
    check_rule("B3/S23", (runtime_tuning){.plane = RUNTIME_IN_TURNS}, 1000000000000);
    check_rule("B013/S2346", tiles, 500);
    check_rule("345/2/4", tiles, 5000);
    check_rule("345/2/4", boxes, 700);
}

static void a_sleeping_or_empty_plane_wakes(void **state)
{
    (void)state;
    for (runtime_plane plane = RUNTIME_BOXES; plane <= RUNTIME_TILES && !small; plane++) {
        gridstep_sim *sim =
            create(*GRIDSTEP_SIM_PARAMS(.soup = 0), (runtime_tuning){.plane = plane}, 0);
        step(sim, 640);
        paste(sim, "2o$2o!", 0, 0);
        step(sim, 640);
        paste(sim, "bo$2bo$3o!", 10, 10);
        step(sim, 640);
        check_rle(sim, &(gridstep_region){{1, 1}, {999, 171}},
                  "#CXRLE Pos=1,1 Gen=1920\nx = 172, y = 171, rule = B3/S23\no169$170bo$171bo!\n");
        gridstep_sim_destroy(sim);
    }
}

static void strokes_have_their_shapes(void **state)
{
    (void)state;
    gridstep_sim *sim = on_reference(GRIDSTEP_SIM_PARAMS(.rule = "/2/4:T20,20"));
    check_ok(gridstep_sim_paint(sim, &(gridstep_stroke){{0, 0}, {7, 2}, 0, 3}, &err));
    check_rle(sim, NULL, "#CXRLE Pos=0,0 Gen=0\nx = 8, y = 3, rule = /2/4:T20,20\n2C$2.4C$6.2C!\n");
    check_ok(gridstep_sim_paint(sim, &(gridstep_stroke){{8, 1}, {8, 1}, 2, 1}, &err));
    check_ok(gridstep_sim_paint(sim, &(gridstep_stroke){{3, -99}, {3, 99}}, &err));
    check_rle(sim, NULL,
              "#CXRLE Pos=0,-1 Gen=0\nx = 10, y = 5, rule = /2/4:T20,20\n"
              "8.A$2C5.3A$2.C.2C4A$6.C3A$8.A!\n");
    assert_true(isnan(value_at(sim, 10, 0, 0)));

    const uint64_t hash = hash_of(sim);
    gridstep_clip *clip;
    check_ok(gridstep_clip_parse("x=1,y=1,rule=/2/9\nD!", &clip, &err));
    assert_string_equal(gridstep_clip_describe(clip).rule, "/2/9");
    check_fails(gridstep_sim_paste(sim, clip, (int64_t[]){0, 0}, &err), GRIDSTEP_INVALID,
                "state 4");
    check_fails(gridstep_sim_restore(sim, clip, &err), GRIDSTEP_INVALID, "not the state");
    check_fails(gridstep_sim_paint(sim, &(gridstep_stroke){.value = 4}, &err), GRIDSTEP_INVALID,
                "no state 4");
    assert_int_equal(hash_of(sim), hash);
    gridstep_clip_destroy(clip);
    check_ok(gridstep_clip_parse("3o!", &clip, &err));
    check_fails(gridstep_sim_paste(sim, clip, (int64_t[]){8, 0}, &err), GRIDSTEP_INVALID,
                "off the grid");
    gridstep_clip_destroy(clip);
    check_ok(gridstep_clip_parse("o!\n@RULE Seeds\n@TABLE\nn_states:2\nneighborhood:Moore\n"
                                 "symmetries:none\n",
                                 &clip, &err));
    assert_null(gridstep_clip_describe(clip).rule);
    check_fails(gridstep_sim_paste(sim, clip, (int64_t[]){0, 0}, &err), GRIDSTEP_INVALID, "@RULE");
    assert_int_equal(hash_of(sim), hash);
    gridstep_clip_destroy(clip);
    check_fails(gridstep_clip_parse("99999999o!", &clip, &err), GRIDSTEP_INVALID, "2^24");
    gridstep_sim_destroy(sim);

    sim = on_reference(GRIDSTEP_SIM_PARAMS(.input = "glider"));
    check_fails(gridstep_sim_paint(sim, &(gridstep_stroke){.to = {1L << 40}}, &err),
                GRIDSTEP_INVALID, "zoom in");
    check_fails(gridstep_sim_paint(sim, &(gridstep_stroke){.radius = 9999}, &err), GRIDSTEP_INVALID,
                "zoom in");
    gridstep_sim_destroy(sim);
}

static void a_pasted_pattern_comes_back(void **state)
{
    (void)state;
    const char *text = "#CXRLE Pos=-70,61 Gen=0\nx = 703, y = 5, rule = B3/S23\n"
                       "500bo200b2o$o300b99o$150bo2$o99bo!\n";
    gridstep_sim *sim = on_reference(GRIDSTEP_SIM_PARAMS(.soup = 0));
    paste(sim, text, -70, 61);
    check_rle(sim, NULL, text);
    gridstep_sim_destroy(sim);
}

static void a_soup_is_that_of_a_new_run(void **state)
{
    (void)state;
    gridstep_sim *sim = create(*GRIDSTEP_SIM_PARAMS(.input = "glider"), (runtime_tuning){0}, small);
    gridstep_sim *fresh =
        on_reference(GRIDSTEP_SIM_PARAMS(.soup = 0.4, .soup_size = {33}, .seed = 5));
    step(sim, 3);
    check_ok(gridstep_sim_soup(sim, 0.4, (uint64_t[3]){33}, 5, &err));
    rule_trial_compare("a soup", sim, fresh);
    assert_int_equal(sim->report.step, 0);
    gridstep_sim_destroy(sim);
    gridstep_sim_destroy(fresh);
}

/* Replaces it. */
static void succeed(gridstep_sim **sim, const gridstep_sim_params *params)
{
    gridstep_sim *heir;
    check_ok(gridstep_sim_succeed(*sim, params, &heir, &err));
    assert_string_equal(heir->report.device, (*sim)->report.device);
    gridstep_sim_destroy(*sim);
    *sim = heir;
}

static void cells_pass_to_another_rule(void **state)
{
    (void)state;
    for (int is_reference = small; is_reference < 2; is_reference++) {
        const char *text = "#CXRLE Pos=-4,0 Gen=7\nx=8,y=1,rule=/2/9\nABCDEFGH!";
        gridstep_sim *none,
            *sim = create(*GRIDSTEP_SIM_PARAMS(.text = text), (runtime_tuning){0}, is_reference);
        succeed(&sim, GRIDSTEP_SIM_PARAMS(.rule = "/2/6"));
        check_rle(sim, NULL, "#CXRLE Pos=-4,0 Gen=7\nx = 8, y = 1, rule = /2/6\nABCD4E!\n");
        check_fails(
            gridstep_sim_succeed(sim, GRIDSTEP_SIM_PARAMS(.rule = "/2/6:T6,6"), &none, &err),
            GRIDSTEP_INVALID, "off that grid");
        succeed(&sim, GRIDSTEP_SIM_PARAMS(.rule = "345/2/4:T6,6", .crop = 1));
        check_rle(sim, NULL, "#CXRLE Pos=-3,0 Gen=7\nx = 6, y = 1, rule = 345/2/4:T6,6\nB5C!\n");
        succeed(&sim, GRIDSTEP_SIM_PARAMS(.rule = "Life"));
        succeed(&sim, GRIDSTEP_SIM_PARAMS(.rule = "/2/6"));
        check_rle(sim, NULL, "#CXRLE Pos=-3,0 Gen=7\nx = 6, y = 1, rule = /2/6:T6,6\n6A!\n");
        check_fails(gridstep_sim_succeed(sim, GRIDSTEP_SIM_PARAMS(.rule = "B9/S"), &none, &err),
                    GRIDSTEP_INVALID, "B9/S");
        gridstep_sim_destroy(sim);
    }
}

/* ---- Models ---- */

static const char model[] = "size: [12, 9, 7]\nparams: {a: 0.5}\nfields: {u: '0', v: x}\n"
                            "constants: {c: a}\nupdate: u' = a*u[1,0,0] + c + t;\n";

static uint64_t edit_model(bool is_reference)
{
    gridstep_sim *sim =
        create(*GRIDSTEP_SIM_PARAMS(.text = model), (runtime_tuning){0}, is_reference);
    check_ok(gridstep_sim_paint(sim, &(gridstep_stroke){{0, 4, 3}, {3, 4, 3}, 1, 756}, &err));
    gridstep_glance glance;
    check_ok(gridstep_sim_glance(sim, NULL, &glance, &err));
    assert_true(glance.max == 756 && glance.mean == 4 * 5 + 1);
    step(sim, 1);
    assert_true(value_at(sim, 3, 4, 3) == 378.5 && isnan(value_at(sim, 3, 4, 7)));
    gridstep_clip *clip;
    check_ok(gridstep_sim_copy(sim, &clip, &err));

    check_fails(gridstep_sim_set_parameter(sim, "a", 1e39, &err) == GRIDSTEP_OK, GRIDSTEP_INVALID,
                "finite float32");
    check_ok(gridstep_sim_set_parameter(sim, "a", 1e30, &err) == GRIDSTEP_OK);
    assert_int_equal(gridstep_sim_step(sim, 9, NULL, NULL, NULL), GRIDSTEP_NOT_FINITE);
    assert_true(isinf(value_at(sim, 0, 0, 0)));
    check_ok(gridstep_sim_restore(sim, clip, &err));
    gridstep_clip_destroy(clip);
    step(sim, 1);
    assert_true(sim->report.step == 2 && value_at(sim, 2, 4, 3) == 378.5 / 2 + 0.5 + 1);

    check_ok(gridstep_sim_set_parameter(sim, "a", 0.25, &err) == GRIDSTEP_OK);
    check_resumes(sim);
    const uint64_t hash = hash_of(sim), steps = sim->report.step;
    const double kept = value_at(sim, 1, 4, 3);

    const char *changed = "size: [12, 9, 7]\nfields: {w: '3', u: '1'}\nupdate: w' = u;\n";
    succeed(&sim, GRIDSTEP_SIM_PARAMS(.text = changed));
    assert_true(sim->report.step == steps && value_at(sim, 1, 4, 3) == 3);
    step(sim, 1);
    assert_true(value_at(sim, 1, 4, 3) == kept);
    succeed(&sim, GRIDSTEP_SIM_PARAMS(.text = model, .size = {12, 9, 8}));
    assert_true(sim->report.step == 0 && value_at(sim, 1, 4, 3) == 0);
    gridstep_sim_destroy(sim);
    return hash;
}

static void edited_fields_match_the_reference(void **state)
{
    (void)state;
    assert_int_equal(edit_model(false), edit_model(true));
}

static void a_brush_fits_its_value_to_the_type(void **state)
{
    (void)state;
    gridstep_sim *sim = on_reference(GRIDSTEP_SIM_PARAMS(
            .text = "size: [5]\ntype: uint8\nparams: {n: 1}\nfields: {u: '9'}\nupdate: u' = n;\n"));
    const double given[] = {-3, 2.6, 1e9}, stored[] = {0, 3, 255, 9};
    for (int x = 0; x < 3; x++)
        check_ok(gridstep_sim_paint(sim, &(gridstep_stroke){{x}, {x}, 0, given[x]}, &err));
    for (int x = 0; x < 4; x++) assert_true(value_at(sim, x, 0, 0) == stored[x]);
    check_fails(gridstep_sim_set_parameter(sim, "n", 1.5, &err) == GRIDSTEP_OK, GRIDSTEP_INVALID,
                "whole number");
    gridstep_sim_destroy(sim);
}

int main(int argc, char **argv)
{
    small = argc > 1 && strcmp(argv[1], "--small") == 0;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(edited_cells_match_the_reference),
        cmocka_unit_test(a_sleeping_or_empty_plane_wakes),
        cmocka_unit_test(strokes_have_their_shapes),
        cmocka_unit_test(a_pasted_pattern_comes_back),
        cmocka_unit_test(a_soup_is_that_of_a_new_run),
        cmocka_unit_test(cells_pass_to_another_rule),
        cmocka_unit_test(edited_fields_match_the_reference),
        cmocka_unit_test(a_brush_fits_its_value_to_the_type),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
