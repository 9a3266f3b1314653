/* Volumes, isosurfaces and cubes from the device against those from the reference, which skips no
 * empty space. tests/cli/test_volumes.py checks what the pictures show. */
#include <math.h>

#include "backends/distributed/threads.h"
#include "check.h"
#include "rule_trial.h"
#include "sim/volume.h"

enum { MAX_SIDE = 72, PITCH = 4 * MAX_SIDE };

static bool small;

typedef struct {
    uint8_t bytes[MAX_SIDE * PITCH];
    gridstep_rendering shown;
} image;

static void render(gridstep_sim *sim, gridstep_render_params params, image *out)
{
    *out = (image){.shown.struct_size = sizeof out->shown};
    params.struct_size = sizeof params;
    check_ok(!gridstep_sim_render(sim, &params, out->bytes, sizeof out->bytes, &out->shown, &err));
}

/* Returns whether the picture shows more than an empty box does. */
static bool compare(gridstep_sim *const sims[2], gridstep_render_params p)
{
    static image got, wanted;
    render(sims[0], p, &got);
    render(sims[1], p, &wanted);
    assert_memory_equal(&got.shown, &wanted.shown, sizeof got.shown);
    for (size_t i = 0; i < sizeof got.bytes; i++)
        if (got.bytes[i] != wanted.bytes[i])
            check_fail("field %s, kind %d, seed %llu: byte %zu is %d, not %d", p.field,
                       p.view->kind, (unsigned long long)check_seed(), i, got.bytes[i],
                       wanted.bytes[i]);
    gridstep_view empty = *p.view;
    empty.kind = GRIDSTEP_VIEW_SURFACE;
    empty.has_level = 1;
    empty.level = 1.79e308;
    p.view = &empty;
    render(sims[1], p, &wanted);
    return memcmp(got.bytes, wanted.bytes, sizeof got.bytes) != 0;
}

/* Half of the angles look straight along an axis or a diagonal, where rays graze and tie. */
static gridstep_view random_view(uint64_t *random)
{
    static const double zooms[] = {0, 1, 1.6, 3, 12}, opacities[] = {0, 0, 0.1, 0.6, 30};
    const bool is_square = check_random(random, 2);
    gridstep_view view = {.struct_size = sizeof view};
    view.kind = check_random(random, 2) ? GRIDSTEP_VIEW_VOLUME : GRIDSTEP_VIEW_SURFACE;
    view.azimuth = is_square ? 45.0 * check_random(random, 8) - 30 : check_random(random, 360);
    view.elevation = is_square ? 90.0 * check_random(random, 3) - 115 : check_random(random, 60);
    view.zoom = zooms[check_random(random, BASE_COUNT(zooms))];
    view.opacity = opacities[check_random(random, BASE_COUNT(opacities))];
    view.shift[0] = check_random(random, 2) * 0.2;
    view.rays = small ? 1 : check_random(random, 4);
    view.has_level = check_random(random, 4) == 0;
    view.level = check_random(random, 3);
    return view;
}

static void compare_views(gridstep_sim *const sims[2], const char *field, int count)
{
    static const uint32_t backgrounds[] = {0, 0x102030FF, 0xFFFFFFFF, 0x80402080};
    static uint64_t draws;
    uint64_t random = check_seed() + 1000 * draws++;
    int shown = 0;
    for (int i = 0; i < count + 2; i++) {
        const gridstep_view view =
            i < 2 ? *GRIDSTEP_VIEW(.kind = i ? GRIDSTEP_VIEW_SURFACE : GRIDSTEP_VIEW_VOLUME)
                  : random_view(&random);
        gridstep_render_params p = {.field = field, .view = &view};
        for (int axis = 0; axis < 2; axis++)
            p.size[axis] = small ? 17 - 6 * (uint64_t)axis : 33 + check_random(&random, 40);
        p.pitch = check_random(&random, 2) * (uint64_t)PITCH;
        p.off_grid = backgrounds[check_random(&random, BASE_COUNT(backgrounds))];
        p.palette = gridstep_palette_name(check_random(&random, 10));
        p.range[1] = i >= 2 && check_random(&random, 4) == 0 ? 2 : 0;
        shown += compare(sims, p);
    }
    if (shown < 1 + count / 4) check_fail("only %d pictures of %s show anything", shown, field);
}

static void create_both(const gridstep_sim_params *params, gridstep_sim *sims[2])
{
    sims[0] = rule_trial_create(*params, (runtime_overrides){0}, TRIAL_CHEAPER);
    sims[1] = rule_trial_reference(*params);
}

static void destroy_both(gridstep_sim *const sims[2])
{
    for (int i = 0; i < 2; i++) gridstep_sim_destroy(sims[i]);
}

/* The values come from the host, since a kernel for each `init` would take long to build. */
typedef double value_fn(double x, double y, double z, uint64_t *random);

static void fill_both(gridstep_sim *const sims[2], const char *name, value_fn *value_at)
{
    const core_model *model = sims[0]->job.model;
    const int array = core_array_named(model, name, 0, model->array_count);
    const size_t bytes = core_array_bytes(model, array), item = core_item_size(model, array);
    int64_t size[CORE_MAX_AXES];
    core_array_size(model, array, size);
    char *values = test_malloc(bytes), *next = values;
    uint64_t random = check_seed();
    for (int z = 0; z < size[2]; z++)
        for (int y = 0; y < size[1]; y++)
            for (int x = 0; x < size[0]; x++, next += item) {
                const double value =
                    value_at((x + 0.5) / (double)size[0], (y + 0.5) / (double)size[1],
                             (z + 0.5) / (double)size[2], &random);
                memcpy(next, &(core_bits){core_bits_of(core_array_type(model, array), value)},
                       item);
            }
    for (int i = 0; i < 2; i++)
        check_ok(!gridstep_sim_set_field(sims[i], name, values, bytes, &err));
    test_free(values);
}

static double ball(double x, double y, double z, uint64_t *random)
{
    (void)random;
    return fmax(100 - 280 * hypot(hypot(x - 0.4, y - 0.6), z - 0.5), 0);
}

static double dipole(double x, double y, double z, uint64_t *random)
{
    return ball(x, y, z, random) - ball(x - 0.5, y + 0.4, z, random);
}

static double vast(double x, double y, double z, uint64_t *random)
{
    return 1.7e306 * dipole(x, y, z, random);
}

static double tiny(double x, double y, double z, uint64_t *random)
{
    return 1e-36 * ball(x, y, z, random);
}

static double far_from_zero(double x, double y, double z, uint64_t *random)
{
    return 2e9 + ball(x, y, z, random);
}

static double specks(double x, double y, double z, uint64_t *random)
{
    return check_random(random, ball(x, y, z, random) > 30 ? 3 : 2000)
               ? 0
               : 1 + check_random(random, 3);
}

static double spoilt(double x, double y, double z, uint64_t *random)
{
    return check_random(random, 300) ? ball(x, y, z, random) : x < 0.5 ? NAN : INFINITY;
}

static const char *const model =
    "size: [45, 26, 35]\nspacing: [1, 2, 0.5]\n"
    "fields: {u: 0, alive: {init: 0, type: uint8}, half: {init: 0, type: float16},\n"
    "  short: {init: 0, type: int16}}\n"
    "constants: {wall: 'x + y*z', depth: {init: 'z*z', axis: z}}\n"
    "update: u' = u[1,0,0] + 0*wall*depth;\n";

static void every_kind_of_array_matches_the_reference(void **state)
{
    (void)state;
    static const struct {
        const char *name;
        value_fn *values;
    } arrays[] = {{"u", dipole}, {"alive", specks}, {"wall", spoilt},  {"u", tiny},
                  {"depth"},     {"half", dipole},  {"short", dipole}, {"alive", ball}};
    gridstep_sim *sims[2];
    create_both(
        GRIDSTEP_SIM_PARAMS(.text = model, .size = {small ? 11 : 0, small ? 9 : 0, small ? 10 : 0}),
        sims);
    for (size_t i = 0; i < (small ? 3 : BASE_COUNT(arrays)); i++) {
        if (arrays[i].values) fill_both(sims, arrays[i].name, arrays[i].values);
        compare_views(sims, arrays[i].name, small ? 1 : 24);
    }
    destroy_both(sims);
}

static void extreme_values_and_shapes_match_the_reference(void **state)
{
    (void)state;
    static const struct {
        const char *type, *spacing;
        uint64_t size[3];
        value_fn *values;
    } cases[] = {{"float32", "1, 400, 500", {4500, 3, 2}, ball}, /* these two are shrunk */
                 {"uint8", "500, 500, 1", {2, 3, 2100}, specks},
                 {"float32", "1, 1, 1e-9", {20, 20, 1}, dipole},
                 {"int32", "1, 1, 1", {17, 16, 15}, far_from_zero},
                 {"float64", "1, 1, 1", {8, 25, 9}, vast}};
    const size_t count = BASE_COUNT(cases) - !device_describe(rule_trial_device())->has_float64;
    for (size_t i = 0; !small && i < count; i++) {
        const base_str text =
            base_strf("size: [1, 1, 1]\nspacing: [%s]\ntype: %s\nfields: {u: 0}\nupdate: u' = u;",
                      cases[i].spacing, cases[i].type);
        const uint64_t *size = cases[i].size;
        gridstep_sim *sims[2];
        create_both(GRIDSTEP_SIM_PARAMS(.text = text.text, .size = {size[0], size[1], size[2]}),
                    sims);
        fill_both(sims, "u", cases[i].values);
        compare_views(sims, "u", size[0] * size[2] > 4000 ? 1 : 8);
        destroy_both(sims);
    }
}

/* It is wider than a band is high, and takes several launches. */
static void a_region_in_a_large_picture_matches_the_reference(void **state)
{
    (void)state;
    if (small) return;
    gridstep_sim *sims[2];
    create_both(GRIDSTEP_SIM_PARAMS(.text = model), sims);
    fill_both(sims, "u", dipole);
    const gridstep_save_params *params =
        GRIDSTEP_SAVE_PARAMS(.region = &(gridstep_region){{9, 5, 7}, {30, 11, 20}},
                             .view =
                                 GRIDSTEP_VIEW(.kind = GRIDSTEP_VIEW_SURFACE, .size = {16384, 290},
                                               .zoom = 0.5, .shift = {0, 0.4}));
    core_pixel *pixels[2];
    for (int i = 0; i < 2; i++) {
        formats_view view;
        check_ok(sim_view(sims[i], params, &view, &err) &&
                 sim_volume_pixels(sims[i], &view, &pixels[i], &err));
    }
    assert_memory_equal(pixels[0], pixels[1], sizeof(core_pixel) * 16384 * 290);
    for (int i = 0; i < 2; i++) free(pixels[i]);
    destroy_both(sims);
}

/* A copy has no voxels from before, so it shows whether the original's are stale. */
static void compare_with_a_copy(gridstep_sim *sim)
{
    gridstep_sim *sims[] = {sim, NULL};
    check_ok(!gridstep_sim_copy(sim, NULL, 0, &sims[1], &err));
    assert_true(compare(
        sims, (gridstep_render_params){.size = {40, 40},
                                       .field = "u",
                                       .view = GRIDSTEP_VIEW(.kind = GRIDSTEP_VIEW_VOLUME)}));
    gridstep_sim_destroy(sims[1]);
}

static void pictures_follow_changes_on_one_device_and_on_ranks(void **state)
{
    (void)state;
    if (small) return;
    slab_threads *threads;
    gridstep_sim_params params = *GRIDSTEP_SIM_PARAMS(.text = model);
    gridstep_sim *sims[] = {rule_trial_create(params, (runtime_overrides){0}, TRIAL_CHEAPER), NULL};
    check_ok(slab_threads_start(2, (runtime_overrides){0}, &threads, &err) &&
             !gridstep_context_create(GRIDSTEP_CONTEXT_PARAMS(.comm = slab_threads_comm(threads)),
                                      &params.context, &err) &&
             !gridstep_sim_create(&params, &sims[1], &err));
    gridstep_context_destroy(params.context);
    for (int round = 0; round < 3; round++) {
        if (round < 2) fill_both(sims, "u", round ? dipole : ball);
        for (int i = 0; i < 2; i++) {
            if (round == 2) check_ok(!gridstep_sim_step(sims[i], 1, NULL, NULL, &err));
            compare_with_a_copy(sims[i]);
        }
    }
    compare_views(sims, "depth", 0);
    destroy_both(sims);
    slab_threads_end(threads);
}

static void bad_views_are_refused(void **state)
{
    (void)state;
    static const struct {
        gridstep_view view;
        const char *cause;
    } cases[] = {
        {{.kind = (gridstep_view_kind)3}, "no kind of view"},
        {{.azimuth = NAN}, "must be finite"},
        {{.has_level = 1, .level = INFINITY}, "must be finite"},
        {{.zoom = -1}, "zoom is from 0.01 to 1000, not -1"},
        {{.opacity = NAN}, "opacity"},
        {{.shift = {0, 1e9}}, "shift"},
        {{.rays = 5}, "rays is from 1 to 4"},
        {{.size = {1, 16385}}, "height"},
    };
    gridstep_sim *sim = rule_trial_reference(*GRIDSTEP_SIM_PARAMS(.text = model));
    for (size_t i = 0; i < BASE_COUNT(cases); i++) {
        gridstep_view view = cases[i].view;
        view.struct_size = sizeof view;
        view.kind = view.kind ? view.kind : GRIDSTEP_VIEW_VOLUME;
        check_fails(
            !gridstep_sim_check_save(sim, NULL, GRIDSTEP_SAVE_PARAMS(.view = &view), NULL, &err),
            GRIDSTEP_INVALID, cases[i].cause);
    }
    gridstep_sim_destroy(sim);
}

int main(int argc, char **argv)
{
    small = argc > 1 && strcmp(argv[1], "--small") == 0;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_of_array_matches_the_reference),
        cmocka_unit_test(extreme_values_and_shapes_match_the_reference),
        cmocka_unit_test(a_region_in_a_large_picture_matches_the_reference),
        cmocka_unit_test(pictures_follow_changes_on_one_device_and_on_ranks),
        cmocka_unit_test(bad_views_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
