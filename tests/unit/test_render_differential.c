/* Pictures from the device against those from the reference, and against what they should show. */
#include <math.h>
#include <stdio.h>

#include "check.h"
#include "gridstep.h"
#include "rule_trial.h"
#include "sim/picture.h"

enum { MAX_SIDE = 96, OFF_GRID = 0x10203040 };

static bool small;

typedef struct {
    uint8_t rgba[MAX_SIDE * MAX_SIDE][4];
    gridstep_rendering shown;
} image;

static gridstep_sim *create(gridstep_sim_params params, bool is_reference)
{
    return is_reference ? rule_trial_reference(params)
                        : rule_trial_create(params, (runtime_overrides){0}, TRIAL_CHEAPER);
}

static gridstep_sim *create_from(const char *text, bool is_reference)
{
    return create(*GRIDSTEP_SIM_PARAMS(.text = text), is_reference);
}

static const image *render(gridstep_sim *sim, gridstep_render_params params, image *out)
{
    *out = (image){.shown.struct_size = sizeof out->shown};
    params.struct_size = sizeof params;
    params.off_grid = OFF_GRID;
    check_ok(gridstep_sim_render(sim, &params, *out->rgba, sizeof out->rgba, &out->shown, &err) ==
             GRIDSTEP_OK);
    return out;
}

/* Returns whether the picture has at least two colours besides that off the grid. */
static bool compare(gridstep_sim *const sims[2], gridstep_render_params p)
{
    static image got, wanted;
    render(sims[0], p, &got);
    render(sims[1], p, &wanted);
    assert_memory_equal(&got.shown, &wanted.shown, sizeof got.shown);
    const uint8_t *first = NULL;
    bool varies = false;
    for (size_t i = 0; i < p.size[0] * p.size[1]; i++) {
        if (memcmp(got.rgba[i], wanted.rgba[i], 4) != 0)
            check_fail("%s, seed %llu, scale %g: pixel %zu differs",
                       sims[0]->report.rule ? sims[0]->report.rule : sims[0]->report.model,
                       (unsigned long long)check_seed(), p.scale, i);
        if (got.rgba[i][3] != 255) continue;
        first = first ? first : got.rgba[i];
        varies |= memcmp(first, got.rgba[i], 4) != 0;
    }
    return varies;
}

/* It has the given cell somewhere in view, or else fits. */
static gridstep_render_params random_view(int64_t x, int64_t y, uint64_t *random)
{
    static const double scales[] = {0, 1, 0.5, 3, 7.3, 0.9, 0.23, 1 / 64.0, 0.011, 1e-4, 1e-17};
    gridstep_render_params p = {.origin = {x, y},
                                .scale = scales[check_random(random, BASE_COUNT(scales))],
                                .palette = gridstep_palette_name(check_random(random, 12)),
                                .lines = check_random(random, 2) * 0x8090A040};
    for (int axis = 0; axis < 2; axis++) {
        p.size[axis] = 1 + check_random(random, small ? 24 : MAX_SIDE);
        if (p.scale > 0)
            p.offset[axis] = check_random(random, 64 * (uint32_t)p.size[axis]) / -64.0 / p.scale;
    }
    return p;
}

/* ---- Rules ---- */

static void check_rule(gridstep_sim_params params, const char *family, trial_storage storage)
{
    uint64_t random = params.seed = check_seed();
    const runtime_overrides tuning = {.config.family = family ? rule_trial_family(family) : 0};
    gridstep_sim *const sims[] = {rule_trial_create(params, tuning, storage),
                                  rule_trial_reference(params)};
    int varied = 0;
    for (int round = 0; round < 2; round++) {
        varied += compare(sims, (gridstep_render_params){.size = {23, 19}});
        for (int i = 0; i < (small ? 2 : 60); i++)
            varied += compare(sims, random_view(check_random(&random, 60) - 30L, 3, &random));
        for (int i = 0; i < 2 && !round && !small; i++)
            check_ok(gridstep_sim_step(sims[i], 9, NULL, NULL, &err) == GRIDSTEP_OK);
    }
    assert_true(varied >= (small ? 2 : 40));
    rule_trial_compare("after its pictures", sims[0], sims[1]);
    for (int i = 0; i < 2; i++) gridstep_sim_destroy(sims[i]);
}

static void pictures_of_cells_match_the_reference(void **state)
{
    (void)state;
    check_rule(*GRIDSTEP_SIM_PARAMS(.soup = 0.3, .size = {331, 150}), "life-gpu", TRIAL_CHEAPER);
    check_rule(*GRIDSTEP_SIM_PARAMS(.soup = 0.3, .soup_size = {150, 70}, .rule = "345/2/4"), NULL,
               TRIAL_TILES);
    if (small) return;
    check_rule(*GRIDSTEP_SIM_PARAMS(.soup = 0.3, .size = {331, 150}), NULL, TRIAL_CHEAPER);
    check_rule(*GRIDSTEP_SIM_PARAMS(.soup = 0.3, .size = {33001, 40}), NULL, TRIAL_CHEAPER);
    check_rule(*GRIDSTEP_SIM_PARAMS(.soup = 0.3, .rule = "B3/S23:K130*,67"), NULL, TRIAL_CHEAPER);
    check_rule(*GRIDSTEP_SIM_PARAMS(.soup = 0.3, .soup_size = {200, 90}), NULL, TRIAL_TILES);
    check_rule(*GRIDSTEP_SIM_PARAMS(.soup = 0.3, .soup_size = {200, 90}, .rule = "345/2/4"), NULL,
               TRIAL_BOXES);
    check_rule(*GRIDSTEP_SIM_PARAMS(.soup = 0.6, .size = {99, 129}, .rule = "/2/200"), NULL,
               TRIAL_CHEAPER);
}

static void lone_cells_show_however_far_apart(void **state)
{
    (void)state;
    static image made;
    const char *text = "#Life 1.06\n-900000000000000000 -900000000000000000\n"
                       "899999999999999999 899999999999999999\n";
    for (int is_reference = 0; is_reference < 2; is_reference++) {
        gridstep_sim *sim = create_from(text, is_reference);
        render(sim, (gridstep_render_params){.size = {9, 9}}, &made);
        for (int i = 0; i < 81; i++) assert_int_equal(made.rgba[i][0], i % 80 ? 0 : 96);
        const int64_t far = 899999999999999998;
        render(sim, (gridstep_render_params){.size = {4, 4}, .origin = {far, far}, .scale = 2},
               &made);
        for (int i = 0; i < 16; i++)
            assert_int_equal(made.rgba[i][0], i >= 8 && i % 4 >= 2 ? 255 : 0);
        gridstep_sim_destroy(sim);
    }
}

/* The sums of colours in one block pass 2^32. */
static void a_full_block_keeps_its_colour(void **state)
{
    (void)state;
    if (small) return;
    static image made;
    gridstep_sim *const sims[] = {
        create(*GRIDSTEP_SIM_PARAMS(.soup = 1, .size = {4500}, .rule = "/2/3"), 0),
        create(*GRIDSTEP_SIM_PARAMS(.soup = 1, .size = {4500}, .rule = "/2/3"), 1)};
    const gridstep_render_params dot = {.size = {1, 1}, .palette = "ice"};
    compare(sims, dot);
    assert_in_range(render(sims[0], dot, &made)->rgba[0][2], 213, 255);
    for (int i = 0; i < 2; i++) gridstep_sim_destroy(sims[i]);
}

static void lines_and_margins_are_where_they_belong(void **state)
{
    (void)state;
    static image made;
    gridstep_sim *sim = create_from("x=2,y=1,rule=B3/S23:T2,1\nbo!", true);
    render(sim, (gridstep_render_params){.size = {10, 4}, .pitch = 44, .lines = 0xFF000033}, &made);
    assert_true(made.shown.scale == 4 && made.shown.offset[0] == -0.25);
    const uint8_t second_row[11][4] = {
        {16, 32, 48, 64},     {51, 0, 0, 255},      {0, 0, 0, 255},       {0, 0, 0, 255},
        {0, 0, 0, 255},       {255, 204, 204, 255}, {255, 255, 255, 255}, {255, 255, 255, 255},
        {255, 255, 255, 255}, {16, 32, 48, 64}};
    assert_memory_equal(made.rgba[11], second_row, sizeof second_row);
    assert_memory_equal(made.rgba[3], second_row[1], 4);
    gridstep_sim_destroy(sim);
}

/* ---- Models ---- */

static void check_means(gridstep_sim *const sims[2])
{
    double *means[2];
    size_t bytes = 0;
    for (int i = 0; i < 2; i++) {
        formats_view view;
        core_sampling sampling;
        core_image wanted;
        check_ok(sim_view(sims[i], &(gridstep_save_params){0}, &view, &err) &&
                 core_sampling_of_squares(&sampling, formats_picture_box(&view), 3, &err));
        bytes = core_sampling_blocks(&sampling) * sizeof(double);
        sim_image_for(&view, &wanted);
        wanted.sampling = &sampling;
        wanted.means = means[i] = test_malloc(bytes);
        check_ok(sim_draw(sims[i], &wanted, &err));
        core_sampling_free(&sampling);
    }
    assert_memory_equal(means[0], means[1], bytes);
    for (int i = 0; i < 2; i++) test_free(means[i]);
}

static void check_model(const char *type, const char *size, const char *init)
{
    char text[256];
    snprintf(text, sizeof text,
             "size: [%s]\ntype: %s\nfields: {u: '%s', v: 'x*y - z'}\nupdate: u' = u[1,0,0];\n",
             size, type, init);
    gridstep_sim *const sims[] = {create_from(text, false), create_from(text, true)};
    static const char *const slices[] = {NULL, "x=5", "y=0", "z=3"};
    uint64_t random = check_seed();
    int varied = compare(sims, (gridstep_render_params){.size = {9, 7}});
    for (int i = 0; i < (small ? 3 : 120); i++) {
        gridstep_render_params p = random_view(4, 4, &random);
        p.slice = slices[check_random(&random, 4)];
        p.field = check_random(&random, 4) ? NULL : "v";
        p.range[1] = check_random(&random, 2) * 100;
        varied += compare(sims, p);
    }
    assert_true(varied >= (small ? 1 : 30));
    check_means(sims);
    for (int i = 0; i < 2; i++) gridstep_sim_destroy(sims[i]);
}

static void pictures_of_fields_match_the_reference(void **state)
{
    (void)state;
    check_model("float32", small ? "19, 11, 5" : "131, 70, 19", "200*random() - 50");
    check_model("uint8", "37, 11, 5", "256*random()");
    if (small) return;
    check_model("int32", "131, 70, 19", "4e9*random() - 2e9");
    if (device_describe(rule_trial_device())->has_float64)
        check_model("float64", "131, 70, 19", "1.7e308*(2*random() - 1)");
}

static void a_field_has_the_colours_of_its_values(void **state)
{
    (void)state;
    static image made;
    const char *text = "size: [8]\nfields: {u: x - 2}\nupdate: u' = 1/u;\n";
    for (int is_reference = small; is_reference < 2; is_reference++) {
        gridstep_sim *sim = create_from(text, is_reference);
        uint8_t rgb[GRIDSTEP_COLOURS][3];
        check_ok(!gridstep_sim_colours(sim, "balance", rgb, &err));
        gridstep_render_params p = {.size = {4, 1}, .scale = 0.5, .palette = "balance"};
        render(sim, p, &made);
        assert_true(made.shown.range[0] == -5 && made.shown.range[1] == 5);
        for (int i = 0; i < 4; i++)
            assert_memory_equal(made.rgba[i], rgb[(int)((2 * i - 1.5 + 5) / 10 * 256)], 3);

        assert_int_equal(gridstep_sim_step(sim, 1, NULL, NULL, NULL), GRIDSTEP_NOT_FINITE);
        p.scale = 1;
        render(sim, p, &made);
        assert_true(made.shown.range[0] == -1 && made.shown.range[1] == 1);
        assert_memory_equal(made.rgba[2], ((uint8_t[]){255, 0, 255}), 3);
        assert_memory_equal(made.rgba[3], rgb[255], 3);
        gridstep_sim_destroy(sim);
    }
}

static void a_vast_block_is_sampled(void **state)
{
    (void)state;
    if (small) return;
    const char *text = "size: [1500, 1100]\nfields: {u: x % 2 + random()}\nupdate: u' = u;\n";
    gridstep_sim *const sims[] = {create_from(text, false), create_from(text, true)};
    static image made;
    const gridstep_render_params dot = {.size = {1, 1}};
    compare(sims, dot);
    assert_true(render(sims[0], dot, &made)->shown.range[1] <= 1);
    for (int i = 0; i < 2; i++) gridstep_sim_destroy(sims[i]);
}

static void bad_parameters_are_refused(void **state)
{
    (void)state;
    static const struct {
        gridstep_render_params params;
        const char *cause;
    } cases[] = {
        {{.size = {0, 1}}, "from 1 to 16384"},
        {{.size = {2, 2}, .pitch = 7}, "the pitch is 7"},
        {{.size = {2, 2}, .pitch = 9}, "16 bytes are too few"},
        {{.size = {1, 3}, .pitch = UINT64_MAX}, "too few"},
        {{.size = {2, 2}, .scale = -1}, "scale"},
        {{.size = {2, 2}, .offset = {0, NAN}}, "offset"},
        {{.size = {2, 2}, .origin = {INT64_MIN}}, "origin"},
        {{.size = {2, 2}, .palette = "jet"}, "no palette 'jet'; there are ocean, ember"},
        {{.size = {2, 2}, .field = "u"}, "a rule has only cells"},
    };
    gridstep_sim *sim = create(*GRIDSTEP_SIM_PARAMS(.input = "glider"), true);
    uint8_t pixels[16];
    for (size_t i = 0; i < BASE_COUNT(cases); i++) {
        gridstep_render_params p = cases[i].params;
        p.struct_size = sizeof p;
        check_fails(gridstep_sim_render(sim, &p, pixels, sizeof pixels, NULL, &err) == GRIDSTEP_OK,
                    GRIDSTEP_INVALID, cases[i].cause);
    }
    gridstep_sim_destroy(sim);
}

int main(int argc, char **argv)
{
    small = argc > 1 && strcmp(argv[1], "--small") == 0;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pictures_of_cells_match_the_reference),
        cmocka_unit_test(lone_cells_show_however_far_apart),
        cmocka_unit_test(a_full_block_keeps_its_colour),
        cmocka_unit_test(lines_and_margins_are_where_they_belong),
        cmocka_unit_test(pictures_of_fields_match_the_reference),
        cmocka_unit_test(a_field_has_the_colours_of_its_values),
        cmocka_unit_test(a_vast_block_is_sampled),
        cmocka_unit_test(bad_parameters_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
