/* No cut and no flipped bit makes a snapshot load as anything but what it was. */
#include <stdio.h>
#include <unistd.h>

#include "check.h"
#include "core/bitmap.h"
#include "sim/snapshot.h"

enum { MAX_BYTES = 4096 };

typedef struct {
    unsigned char bytes[MAX_BYTES];
    size_t size;
} file;

static char path[] = "/tmp/gridstep-test-XXXXXX.snap";

static file saved(gridstep_sim *sim)
{
    check_ok(gridstep_sim_save(sim, path, NULL, &err) == GRIDSTEP_OK);
    file f;
    FILE *stream = fopen(path, "rb");
    if (!stream) check_fail("cannot open %s", path);
    f.size = fread(f.bytes, 1, sizeof f.bytes, stream);
    fclose(stream);
    assert_in_range(f.size, 1, MAX_BYTES - 1);
    return f;
}

/* NULL if it was refused, as it should be: as bad input, by name. */
static gridstep_sim *load(const file *f, size_t size)
{
    gridstep_error err = {0};
    gridstep_sim *sim = NULL;
    const gridstep_sim_params *params =
        GRIDSTEP_SIM_PARAMS(.input = "f.snap", .data = f->bytes, .data_size = size,
                            .device = "reference");
    if (gridstep_sim_create(params, &sim, &err) == GRIDSTEP_OK) return sim;
    check_error(&err, GRIDSTEP_INVALID, "f.snap: ");
    gridstep_sim_destroy(sim);
    return NULL;
}

static void check_same(gridstep_sim *a, gridstep_sim *b)
{
    gridstep_comparison difference;
    check_ok(!gridstep_sim_compare(a, b, NULL, &difference, &err));
    assert_int_equal(difference.cells, 0);
    assert_int_equal(a->report.step, b->report.step);
}

static void check_damage(const gridstep_sim_params *params)
{
    gridstep_sim *sim, *later;
    check_ok(gridstep_sim_create(params, &sim, &err) == GRIDSTEP_OK);
    check_ok(gridstep_sim_step(sim, 3, NULL, NULL, &err) == GRIDSTEP_OK);
    file f = saved(sim);
    later = load(&f, f.size);
    if (!later) check_fail("a sound snapshot was refused");
    check_ok(gridstep_sim_step(later, 1, NULL, NULL, &err) == GRIDSTEP_OK);

    for (size_t size = 0; size < f.size; size++) assert_null(load(&f, size));
    size_t harmless = 0;
    for (size_t bit = 0; bit < 8 * f.size; bit++) {
        f.bytes[bit / 8] ^= (unsigned char)(1 << bit % 8);
        gridstep_sim *loaded = load(&f, f.size);
        f.bytes[bit / 8] ^= (unsigned char)(1 << bit % 8);
        if (!loaded) continue;
        harmless++;
        check_same(loaded, sim);
        check_ok(gridstep_sim_step(loaded, 1, NULL, NULL, &err) == GRIDSTEP_OK);
        check_same(loaded, later);
        gridstep_sim_destroy(loaded);
    }
    /* They are in fields of the ZIP that mean nothing here, such as a member's permissions. */
    assert_in_range(harmless, 0, f.size);
    gridstep_sim_destroy(sim);
    gridstep_sim_destroy(later);
}

static void damage_to_a_grid_is_found(void **state)
{
    (void)state;
    check_damage(GRIDSTEP_SIM_PARAMS(.rule = "23/3/3:T11,5", .soup = 0.6, .device = "reference"));
}

static void damage_to_the_plane_is_found(void **state)
{
    (void)state;
    check_damage(GRIDSTEP_SIM_PARAMS(.input = "glider", .device = "reference"));
}

static void damage_to_a_model_is_found(void **state)
{
    (void)state;
    check_damage(GRIDSTEP_SIM_PARAMS(.input = "heat", .size = {4, 3}, .device = "reference"));
}

static core_box random_box(uint64_t *seed)
{
    core_box box;
    box.origin[CORE_X] = check_random(seed, 2) ? check_random(seed, 200) : 64;
    box.origin[CORE_Y] = check_random(seed, 4);
    box.size[CORE_X] = 1 + check_random(seed, 250);
    box.size[CORE_Y] = 1 + check_random(seed, 4);
    return box;
}

static void a_bitmap_shows_any_box_as_an_array_does(void **state)
{
    (void)state;
    uint64_t seed = check_seed();
    for (int trial = 0; trial < 500; trial++) {
        uint8_t cells[1000], expected[1000] = {0}, got[1000] = {0};
        for (size_t i = 0; i < sizeof cells; i++) cells[i] = (uint8_t)check_random(&seed, 8);
        core_array array = {cells, random_box(&seed), 3};
        const core_box shown = random_box(&seed);
        core_bitmap bitmap;
        check_ok(core_bitmap_copy(&bitmap, core_array_rows(&array), array.box, &err));
        check_ok(core_array_fill(expected, shown, core_array_rows(&array), &err));
        check_ok(core_array_fill(got, shown, core_bitmap_rows(&bitmap), &err));
        assert_memory_equal(got, expected, sizeof got);
        core_bitmap_free(&bitmap);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(damage_to_a_grid_is_found),
        cmocka_unit_test(damage_to_the_plane_is_found),
        cmocka_unit_test(damage_to_a_model_is_found),
        cmocka_unit_test(a_bitmap_shows_any_box_as_an_array_does),
    };
    const int fd = mkstemps(path, sizeof ARCHIVE_EXTENSION - 1);
    if (fd < 0) return 1;
    close(fd);
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    unlink(path);
    return failures;
}
