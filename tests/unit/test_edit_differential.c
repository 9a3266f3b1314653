/* Edits on the device against the same on the reference, and against what they should do. */
#include <math.h>
#include <stdio.h>
#include <unistd.h>

#include "check.h"
#include "rule_trial.h"

#define STROKE(...) (&(gridstep_stroke){sizeof(gridstep_stroke), __VA_ARGS__})

static bool small;

static gridstep_sim *create(gridstep_sim_params params, bool is_reference)
{
    return is_reference ? rule_trial_reference(params)
                        : rule_trial_create(params, (runtime_overrides){0}, TRIAL_CHEAPER);
}

static gridstep_sim *on_reference(const gridstep_sim_params *params)
{
    return rule_trial_reference(*params);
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
    gridstep_variable first = {sizeof first, .type = GRIDSTEP_UINT8};
    if (sim->report.model) check_ok(!gridstep_sim_variable(sim, 0, &first, &err));
    const gridstep_region cell = {{x, y, z}, {1, 1, 1}};
    float real;
    uint8_t state;
    const bool is_real = first.type == GRIDSTEP_FLOAT32;
    check_ok(is_real ? !gridstep_sim_read(sim, NULL, &cell, &real, sizeof real, &err)
                     : !gridstep_sim_read(sim, NULL, &cell, &state, sizeof state, &err));
    return is_real ? real : (double)state;
}

static void paste(gridstep_sim *sim, const char *text, int64_t x, int64_t y)
{
    gridstep_pattern *pattern;
    check_ok(!gridstep_pattern_parse(text, &pattern, &err));
    check_ok(!gridstep_sim_paste(sim, pattern, (int64_t[]){x, y}, &err));
    gridstep_pattern_destroy(pattern);
}

static void paste_if_it_fits(gridstep_sim *sim, const char *text, int64_t x, int64_t y)
{
    gridstep_pattern *pattern;
    check_ok(!gridstep_pattern_parse(text, &pattern, &err));
    gridstep_error refusal = {0};
    if (gridstep_sim_paste(sim, pattern, (int64_t[]){x, y}, &refusal))
        check_error(&refusal, GRIDSTEP_INVALID, "off the grid");
    gridstep_pattern_destroy(pattern);
}

static void check_rle(gridstep_sim *sim, const gridstep_region *region, const char *wanted)
{
    char *text;
    check_ok(!gridstep_sim_rle(sim, region, &text, &err));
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
    const gridstep_stroke stroke = {sizeof stroke,
                                    {x, y},
                                    {far + somewhere(&random), somewhere(&random)},
                                    check_random(&random, 3) * 2.5,
                                    check_random(&random, (uint32_t)sim->report.states)};
    if (kind == 0) check_ok(!gridstep_sim_paint(sim, &stroke, &err));
    if (kind == 1) paste_if_it_fits(sim, "b2o70b3o$2o70bo$bo71bo!", x, y);
    if (kind == 2) check_ok(!gridstep_sim_erase(sim, &(gridstep_region){{x, y}, {70, 45}}, &err));
}

static void check_rule(const char *rule, const char *family, trial_storage storage, int64_t far)
{
    uint64_t random = check_seed();
    const gridstep_sim_params params =
        *GRIDSTEP_SIM_PARAMS(.rule = rule, .soup = 0.3, .soup_size = {60}, .seed = random);
    const runtime_overrides tuning = {.config.family = family ? rule_trial_family(family) : 0};
    gridstep_sim *sims[] = {rule_trial_create(params, tuning, storage),
                            rule_trial_reference(params)};
    int changes = 0;
    for (int i = 0; i < (small ? 3 : 45); i++) {
        const uint64_t before = hash_of(sims[1]),
                       steps = small ? i == 1 : check_random(&random, 3) * 7;
        const int64_t cell[] = {check_random(&random, 60) - 30L, check_random(&random, 60) - 30L};
        for (int s = 0; s < 2; s++) edit_at_random(sims[s], i % 3, i == 30 ? far : 0, random);
        changes += hash_of(sims[1]) != before;
        if (i % 2) rule_trial_compare(rule, sims[0], sims[1]);
        for (int s = 0; s < 2; s++) step(sims[s], steps);
        gridstep_stats stats[2] = {{sizeof *stats}, {sizeof *stats}};
        for (int s = 0; s < 2; s++) check_ok(!gridstep_sim_stats(sims[s], NULL, &stats[s], &err));
        assert_int_equal(stats[0].population, stats[1].population);
        assert_memory_equal(&stats[0].live, &stats[1].live, sizeof stats->live);
        uint8_t state;
        const gridstep_region one = {{cell[0], cell[1]}, {1, 1}};
        check_ok(gridstep_sim_get_cells(sims[1], &one, &state, 1, &err) == GRIDSTEP_OK);
        for (int s = 0; s < 2; s++) assert_true(value_at(sims[s], cell[0], cell[1], 0) == state);
    }
    assert_true(changes >= (small ? 1 : 5));

    gridstep_sim *copy;
    check_ok(!gridstep_sim_copy(sims[0], NULL, 0, &copy, &err));
    step(sims[0], small ? 1 : 3);
    check_ok(!gridstep_sim_soup(sims[0], 0, NULL, 0, &err));
    assert_int_equal(hash_of(sims[0]), 0);
    check_ok(!gridstep_sim_restore(sims[0], copy, &err));
    gridstep_sim_destroy(copy);
    rule_trial_compare(rule, sims[0], sims[1]);
    assert_int_equal(sims[0]->report.step, sims[1]->report.step);
    check_resumes(sims[0]);
    for (int s = 0; s < 2; s++) gridstep_sim_destroy(sims[s]);
}

static void edited_cells_match_the_reference(void **state)
{
    (void)state;
    check_rule("B3/S23:T131,90", "life-gpu", TRIAL_CHEAPER, 0);
    check_rule("B3/S23", NULL, TRIAL_TILES, CORE_MAX_COORDINATE - 1000);
    if (small) return;
    check_rule("B3/S23:K201*,190", NULL, TRIAL_CHEAPER, 0);
    check_rule("B3/S23:T0,150", NULL, TRIAL_CHEAPER, 3000);
    check_rule("B3/S23", NULL, TRIAL_IN_TURNS, 1000000000000);
    check_rule("B013/S2346", NULL, TRIAL_TILES, 500);
    check_rule("345/2/4", NULL, TRIAL_TILES, 5000);
    check_rule("345/2/4", NULL, TRIAL_BOXES, 700);
}

static void a_sleeping_or_empty_plane_wakes(void **state)
{
    (void)state;
    for (trial_storage storage = TRIAL_BOXES; storage <= TRIAL_TILES && !small; storage++) {
        gridstep_sim *sim =
            rule_trial_create(*GRIDSTEP_SIM_PARAMS(.soup = 0), (runtime_overrides){0}, storage);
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
    check_ok(!gridstep_sim_paint(sim, STROKE({0, 0}, {7, 2}, 0, 3), &err));
    check_rle(sim, NULL, "#CXRLE Pos=0,0 Gen=0\nx = 8, y = 3, rule = /2/4:T20,20\n2C$2.4C$6.2C!\n");
    check_ok(!gridstep_sim_paint(sim, STROKE({8, 1}, {8, 1}, 2, 1), &err));
    check_ok(!gridstep_sim_paint(sim, STROKE({3, -99}, {3, 99}), &err));
    check_rle(sim, NULL,
              "#CXRLE Pos=0,-1 Gen=0\nx = 10, y = 5, rule = /2/4:T20,20\n"
              "8.A$2C5.3A$2.C.2C4A$6.C3A$8.A!\n");
    assert_true(value_at(sim, 10, 0, 0) == 0);

    const uint64_t hash = hash_of(sim);
    gridstep_pattern *pattern;
    check_ok(!gridstep_pattern_parse("x=1,y=1,rule=/2/9\nD!", &pattern, &err));
    assert_string_equal(gridstep_pattern_rule(pattern), "/2/9");
    check_fails(!gridstep_sim_paste(sim, pattern, (int64_t[]){0, 0}, &err), GRIDSTEP_INVALID,
                "state 4");
    check_fails(!gridstep_sim_paint(sim, STROKE(.value = 4), &err), GRIDSTEP_INVALID, "no state 4");
    assert_int_equal(hash_of(sim), hash);
    gridstep_pattern_destroy(pattern);
    check_ok(!gridstep_pattern_parse("3o!", &pattern, &err));
    check_fails(!gridstep_sim_paste(sim, pattern, (int64_t[]){8, 0}, &err), GRIDSTEP_INVALID,
                "off the grid");
    gridstep_pattern_destroy(pattern);
    check_ok(!gridstep_pattern_parse("o!\n@RULE Seeds\n@TABLE\nn_states:2\nneighborhood:Moore\n"
                                     "symmetries:none\n",
                                     &pattern, &err));
    assert_null(gridstep_pattern_rule(pattern));
    check_fails(!gridstep_sim_paste(sim, pattern, (int64_t[]){0, 0}, &err), GRIDSTEP_INVALID,
                "@RULE");
    assert_int_equal(hash_of(sim), hash);
    gridstep_pattern_destroy(pattern);
    check_fails(!gridstep_pattern_parse("99999999o!", &pattern, &err), GRIDSTEP_INVALID, "2^24");
    gridstep_sim_destroy(sim);

    sim = on_reference(GRIDSTEP_SIM_PARAMS(.input = "glider"));
    check_fails(!gridstep_sim_paint(sim, STROKE(.to = {1L << 40}), &err), GRIDSTEP_INVALID,
                "zoom in");
    check_fails(!gridstep_sim_paint(sim, STROKE(.radius = 9999), &err), GRIDSTEP_INVALID,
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
    gridstep_sim *sim = create(*GRIDSTEP_SIM_PARAMS(.input = "glider"), small);
    gridstep_sim *fresh =
        on_reference(GRIDSTEP_SIM_PARAMS(.soup = 0.4, .soup_size = {33}, .seed = 5));
    step(sim, 3);
    check_ok(!gridstep_sim_soup(sim, 0.4, (uint64_t[3]){33}, 5, &err));
    rule_trial_compare("a soup", sim, fresh);
    assert_int_equal(sim->report.step, 0);
    gridstep_sim_destroy(sim);
    gridstep_sim_destroy(fresh);
}

static void replace(gridstep_sim **sim, const gridstep_sim_params *params)
{
    gridstep_sim *clone;
    check_ok(!gridstep_sim_clone(*sim, params, &clone, &err));
    assert_string_equal(clone->report.device, (*sim)->report.device);
    gridstep_sim_destroy(*sim);
    *sim = clone;
}

static void cells_pass_to_another_rule(void **state)
{
    (void)state;
    for (int is_reference = small; is_reference < 2; is_reference++) {
        const char *text = "#CXRLE Pos=-4,0 Gen=7\nx=8,y=1,rule=/2/9\nABCDEFGH!";
        gridstep_sim *none, *sim = create(*GRIDSTEP_SIM_PARAMS(.text = text), is_reference);
        replace(&sim, GRIDSTEP_SIM_PARAMS(.rule = "/2/6"));
        check_rle(sim, NULL, "#CXRLE Pos=-4,0 Gen=7\nx = 8, y = 1, rule = /2/6\nABCD4E!\n");
        check_fails(!gridstep_sim_clone(sim, GRIDSTEP_SIM_PARAMS(.rule = "/2/6:T6,6"), &none, &err),
                    GRIDSTEP_INVALID, "off that grid");
        replace(&sim, GRIDSTEP_SIM_PARAMS(.rule = "345/2/4:T6,6", .crop = 1));
        check_rle(sim, NULL, "#CXRLE Pos=-3,0 Gen=7\nx = 6, y = 1, rule = 345/2/4:T6,6\nB5C!\n");
        replace(&sim, GRIDSTEP_SIM_PARAMS(.rule = "Life"));
        replace(&sim, GRIDSTEP_SIM_PARAMS(.rule = "/2/6"));
        check_rle(sim, NULL, "#CXRLE Pos=-3,0 Gen=7\nx = 6, y = 1, rule = /2/6:T6,6\n6A!\n");
        check_fails(!gridstep_sim_clone(sim, GRIDSTEP_SIM_PARAMS(.rule = "B9/S"), &none, &err),
                    GRIDSTEP_INVALID, "B9/S");
        gridstep_sim_destroy(sim);
    }
}

/* ---- Models ---- */

static const char model[] = "size: [12, 9, 7]\nparams: {a: 0.5}\nfields: {u: '0', v: x}\n"
                            "constants: {c: a}\nupdate: u' = a*u[1,0,0] + c + t;\n";

static uint64_t edit_model(bool is_reference)
{
    gridstep_sim *sim = create(*GRIDSTEP_SIM_PARAMS(.text = model), is_reference);
    check_ok(!gridstep_sim_paint(sim, STROKE({0, 4, 3}, {3, 4, 3}, 1, 756), &err));
    gridstep_stats stats = {sizeof stats};
    check_ok(!gridstep_sim_stats(sim, NULL, &stats, &err));
    assert_true(stats.max == 756 && stats.mean == 4 * 5 + 1);
    step(sim, 1);
    assert_true(value_at(sim, 3, 4, 3) == 378.5);
    float value;
    check_fails(!gridstep_sim_read(sim, NULL, &(gridstep_region){{3, 4, 7}, {1, 1, 1}}, &value,
                                   sizeof value, &err),
                GRIDSTEP_INVALID, "grid");
    gridstep_sim *copy;
    check_ok(!gridstep_sim_copy(sim, NULL, 0, &copy, &err));

    check_fails(gridstep_sim_set_parameter(sim, "a", 1e39, &err) == GRIDSTEP_OK, GRIDSTEP_INVALID,
                "finite float32");
    check_ok(gridstep_sim_set_parameter(sim, "a", 1e30, &err) == GRIDSTEP_OK);
    assert_int_equal(gridstep_sim_step(sim, 9, NULL, NULL, NULL), GRIDSTEP_NOT_FINITE);
    assert_true(isinf(value_at(sim, 0, 0, 0)));
    check_ok(!gridstep_sim_restore(sim, copy, &err));
    gridstep_sim_destroy(copy);
    step(sim, 1);
    assert_true(sim->report.step == 2 && value_at(sim, 2, 4, 3) == 378.5 / 2 + 0.5 + 1);

    check_ok(gridstep_sim_set_parameter(sim, "a", 0.25, &err) == GRIDSTEP_OK);
    check_resumes(sim);
    const uint64_t hash = hash_of(sim), steps = sim->report.step;
    const double kept = value_at(sim, 1, 4, 3);

    const char *changed = "size: [12, 9, 7]\nfields: {w: '3', u: '1'}\nupdate: w' = u;\n";
    replace(&sim, GRIDSTEP_SIM_PARAMS(.text = changed));
    assert_true(sim->report.step == steps && value_at(sim, 1, 4, 3) == 3);
    step(sim, 1);
    assert_true(value_at(sim, 1, 4, 3) == kept);
    replace(&sim, GRIDSTEP_SIM_PARAMS(.text = model, .size = {12, 9, 8}));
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
        check_ok(!gridstep_sim_paint(sim, STROKE({x}, {x}, 0, given[x]), &err));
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
