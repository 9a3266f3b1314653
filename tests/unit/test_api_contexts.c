/* The parts of gridstep.h that join simulations: contexts, inputs in memory, regions and copies. */
#include <math.h>

#include "api.h"

static const char *const devices[] = {"auto", "reference"};

static const char model[] = "size: [9, 5, 4]\n"
                            "params: {k: 2}\n"
                            "constants: {c: {init: x + 1}}\n"
                            "fields: {u: {init: 100*z + 10*y + x}}\n"
                            "update: u' = u + k*c;\n";

static void simulations_share_a_context_and_outlive_it(void **state)
{
    (void)state;
    gridstep_context *context;
    gridstep_device device;
    check_done(gridstep_context_create(GRIDSTEP_CONTEXT_PARAMS(.device = "auto"), &context, &err));
    check_done(gridstep_context_device(context, &device, &err));
    gridstep_sim *sims[] = {create(GRIDSTEP_SIM_PARAMS(.input = "acorn", .context = context)),
                            create(GRIDSTEP_SIM_PARAMS(.text = model, .context = context))};
    gridstep_sim *none;
    check_invalid(gridstep_sim_create(
                      GRIDSTEP_SIM_PARAMS(.device = "reference", .context = context), &none, &err),
                  "the context's is 'auto'");
    gridstep_context_destroy(context);
    for (int i = 0; i < 2; i++) {
        gridstep_sim *judge;
        check_done(
            gridstep_sim_clone(sims[i], GRIDSTEP_SIM_PARAMS(.device = "reference"), &judge, &err));
        step(sims[i], 50);
        assert_int_not_equal(cells_that_differ(sims[i], judge), 0);
        step(judge, 50);
        assert_int_equal(cells_that_differ(sims[i], judge), 0);
        assert_string_equal(report_of(sims[i]).device, device.name);
        gridstep_sim_destroy(judge);
        gridstep_sim_destroy(sims[i]);
    }
}

static void write_text(const char *path, const char *text)
{
    FILE *file = fopen(path, "w");
    assert_true(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

static void a_context_reads_a_changed_file_again_unless_it_keeps_inputs(void **state)
{
    (void)state;
    const scratch_file file = scratch(".rle");
    for (uint64_t keeps = 0; keeps < 2; keeps++) {
        gridstep_context *context;
        check_done(gridstep_context_create(
            GRIDSTEP_CONTEXT_PARAMS(.device = "reference", .keep_inputs = keeps), &context, &err));
        const gridstep_sim_params *params =
            GRIDSTEP_SIM_PARAMS(.input = file.path, .context = context);
        write_text(file.path, "3o!\n");
        check_done(gridstep_sim_validate(params, &err));
        write_text(file.path, "5o!\n");
        gridstep_sim *sim = create(params);
        assert_int_equal(state_of(sim).population, keeps ? 3 : 5);
        gridstep_sim_destroy(sim);
        gridstep_context_destroy(context);
    }
    remove(file.path);
    check_invalid(gridstep_sim_validate(GRIDSTEP_SIM_PARAMS(.text = model, .rule = "B3/S23"), &err),
                  "params->rule is for patterns");
}

typedef struct {
    char bytes[1 << 14];
    size_t size;
} file_bytes;

static void save_to_memory(gridstep_sim *sim, const char *extension, file_bytes *out)
{
    const scratch_file file = scratch(extension);
    check_done(gridstep_sim_save(sim, file.path, NULL, &err));
    FILE *stream = fopen(file.path, "rb");
    if (!stream) check_fail("cannot open %s", file.path);
    out->size = fread(out->bytes, 1, sizeof out->bytes, stream);
    assert_true(feof(stream));
    fclose(stream);
    remove(file.path);
}

static void any_input_can_come_from_memory(void **state)
{
    (void)state;
    static const char *const extensions[] = {".rle", ".npy", ".png", ".snap"};
    gridstep_sim *soup =
        create(GRIDSTEP_SIM_PARAMS(.soup = 0.5, .size = {40, 30}, .device = "reference"));
    for (size_t i = 0; i < sizeof extensions / sizeof *extensions; i++) {
        file_bytes saved;
        save_to_memory(soup, extensions[i], &saved);
        gridstep_sim *again =
            create(GRIDSTEP_SIM_PARAMS(.data = saved.bytes, .data_size = saved.size,
                                       .size = {40, 30}, .device = "reference"));
        assert_int_equal(cells_that_differ(again, soup), 0);
        gridstep_sim_destroy(again);
    }
    gridstep_sim_destroy(soup);
}

/* They have no names, and each must still get its own constants. */
static void snapshots_in_memory_stay_apart_in_a_batch(void **state)
{
    (void)state;
    gridstep_sim *alone[2];
    file_bytes saved[2];
    gridstep_sim_params params[2];
    for (int i = 0; i < 2; i++) {
        const float value = 7.0F + (float)i;
        alone[i] = create(GRIDSTEP_SIM_PARAMS(.text = model, .device = "reference"));
        check_done(gridstep_sim_write(alone[i], "c", &(gridstep_region){{2, 0, 0}, {1, 1, 1}},
                                      &value, sizeof value, &err));
        save_to_memory(alone[i], ".snap", &saved[i]);
        params[i] = *GRIDSTEP_SIM_PARAMS(.data = saved[i].bytes, .data_size = saved[i].size);
    }
    const gridstep_sim_params *members[] = {&params[0], &params[1]};
    gridstep_batch *batch;
    check_done(
        gridstep_batch_create(GRIDSTEP_BATCH_PARAMS(.members = members, .count = 2), &batch, &err));
    check_done(gridstep_batch_step(batch, 3, NULL, NULL, &err));
    for (uint64_t i = 0; i < 2; i++) {
        step(alone[i], 3);
        assert_int_equal(cells_that_differ(alone[i], gridstep_batch_member(batch, i)), 0);
    }
    assert_int_equal(cells_that_differ(alone[0], alone[1]), 1);
    for (int i = 0; i < 2; i++) gridstep_sim_destroy(alone[i]);
    gridstep_batch_destroy(batch);
}

static void check_field_region(gridstep_sim *sim, gridstep_region r)
{
    float before[4][5][9], after[4][5][9], part[4 * 5 * 9];
    const size_t count = r.size[0] * r.size[1] * r.size[2], bytes = count * sizeof *part;
    check_done(gridstep_sim_read(sim, "u", NULL, before, sizeof before, &err));
    check_done(gridstep_sim_read(sim, "u", &r, part, bytes, &err));
    for (size_t i = 0; i < count; i++) {
        const size_t row = i / r.size[0];
        float *cell =
            &before[r.origin[2] + (int)(row / r.size[1])][r.origin[1] + (int)(row % r.size[1])]
                   [r.origin[0] + (int)(i % r.size[0])];
        assert_true(part[i] == *cell);
        part[i] = *cell += (float)(i + 1);
    }
    check_done(gridstep_sim_write(sim, "u", &r, part, bytes, &err));
    check_done(gridstep_sim_get_field(sim, "u", after, sizeof after, &err));
    assert_memory_equal(before, after, sizeof before);
}

static void regions_of_a_field_are_read_and_written(void **state)
{
    (void)state;
    uint64_t seed = check_seed();
    for (int d = 0; d < 2; d++) {
        gridstep_sim *sim = create(GRIDSTEP_SIM_PARAMS(.text = model, .device = devices[d]));
        for (int trial = 0; trial < 60; trial++) {
            gridstep_region r = {.size = {9, 5, 4}};
            for (int axis = 0; axis < 3; axis++) {
                if (check_random(&seed, 2)) continue;
                r.origin[axis] = check_random(&seed, (uint32_t)r.size[axis]);
                r.size[axis] =
                    1 + check_random(&seed, (uint32_t)(r.size[axis] - (uint64_t)r.origin[axis]));
            }
            check_field_region(sim, r);
        }
        float value = NAN;
        gridstep_region cell = {{8, 4, 3}, {1, 1, 1}};
        check_invalid(gridstep_sim_write(sim, "u", &cell, &value, 8, &err),
                      "is 4 bytes of float32");
        check_fails(!gridstep_sim_write(sim, "u", &cell, &value, 4, &err), GRIDSTEP_NOT_FINITE,
                    "(8, 4, 3)");
        assert_string_equal(report_of(sim).nonfinite_field, "u");
        assert_int_equal(report_of(sim).nonfinite_cell[2], 3);
        cell.origin[0] = 9;
        check_invalid(gridstep_sim_read(sim, "u", &cell, &value, 4, &err), "x runs from 0 to 8");
        gridstep_sim_destroy(sim);
    }
}

static void a_region_of_cells_is_replaced_and_the_rest_stays(void **state)
{
    (void)state;
    enum { SIDE = 160 };
    const gridstep_region all = {{-SIDE / 2, -SIDE / 2}, {SIDE, SIDE}},
                          part = {{-70, -3}, {131, 70}};
    static uint8_t before[SIDE][SIDE], after[SIDE][SIDE], cells[70][131];
    uint64_t seed = check_seed();
    for (int trial = 0; trial < 4; trial++) {
        gridstep_sim *sim = create(
            GRIDSTEP_SIM_PARAMS(.rule = "/2/3", .soup = 0.5, .soup_size = {SIDE},
                                .size = {trial < 2 ? SIDE : 0}, .device = devices[trial % 2]));
        check_done(gridstep_sim_read(sim, NULL, &all, before, sizeof before, &err));
        for (int y = 0; y < 70; y++)
            for (int x = 0; x < 131; x++)
                before[y + 77][x + 10] = cells[y][x] = (uint8_t)check_random(&seed, 3);
        check_done(gridstep_sim_write(sim, NULL, &part, cells, sizeof cells, &err));
        cells[0][0] = 3;
        check_invalid(gridstep_sim_write(sim, NULL, &part, cells, sizeof cells, &err),
                      "cell 0 is 3");
        check_done(gridstep_sim_get_cells(sim, &all, after[0], sizeof after, &err));
        assert_memory_equal(before, after, sizeof before);
        gridstep_sim_destroy(sim);
    }
}

static void a_copy_outlives_its_original_and_only_reads(void **state)
{
    (void)state;
    const gridstep_sim_params *jobs[] = {GRIDSTEP_SIM_PARAMS(.input = "acorn"),
                                         GRIDSTEP_SIM_PARAMS(.text = model)};
    for (int i = 0; i < 2; i++) {
        gridstep_sim *sim = create(jobs[i]), *copy;
        if (i) check_done(gridstep_sim_set_parameter(sim, "k", 5, &err));
        step(sim, 30);
        const uint64_t hash = state_of(sim).hash;
        check_done(gridstep_sim_copy(sim, NULL, 0, &copy, &err));
        step(sim, 10);
        const uint64_t later = state_of(sim).hash;
        gridstep_sim_destroy(sim);

        assert_int_equal(state_of(copy).hash, hash);
        assert_true(report_of(copy).copy_bytes > 0);
        check_invalid(gridstep_sim_step(copy, 1, NULL, NULL, &err), "a copy cannot be changed");
        sim = create(jobs[i]);
        check_invalid(gridstep_sim_restore(copy, sim, &err), "a copy cannot be changed");
        check_done(gridstep_sim_restore(sim, copy, &err));
        gridstep_sim_destroy(copy);
        step(sim, 10);
        assert_int_equal(report_of(sim).step, 40);
        assert_int_equal(state_of(sim).hash, later);
        gridstep_sim_destroy(sim);
    }
}

static void a_batch_gives_the_member_at_fault(void **state)
{
    (void)state;
    const gridstep_sim_params *members[] = {GRIDSTEP_SIM_PARAMS(.input = "acorn"),
                                            GRIDSTEP_SIM_PARAMS(.rule = "B9/S")};
    uint64_t failed = 0;
    gridstep_batch *batch;
    gridstep_error err = {0};
    assert_int_equal(gridstep_batch_create(GRIDSTEP_BATCH_PARAMS(.members = members, .count = 2,
                                                                 .device = "reference",
                                                                 .failed_member = &failed),
                                           &batch, &err),
                     GRIDSTEP_INVALID);
    assert_int_equal(failed, 1);
    assert_null(strstr(err.message, "member"));
    gridstep_error_clear(&err);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(simulations_share_a_context_and_outlive_it),
        cmocka_unit_test(a_context_reads_a_changed_file_again_unless_it_keeps_inputs),
        cmocka_unit_test(any_input_can_come_from_memory),
        cmocka_unit_test(snapshots_in_memory_stay_apart_in_a_batch),
        cmocka_unit_test(regions_of_a_field_are_read_and_written),
        cmocka_unit_test(a_region_of_cells_is_replaced_and_the_rest_stays),
        cmocka_unit_test(a_copy_outlives_its_original_and_only_reads),
        cmocka_unit_test(a_batch_gives_the_member_at_fault),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
