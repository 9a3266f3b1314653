/* Plans, for devices and sizes that a test machine does not have. */
#include <string.h>

#include "check.h"
#include "planner/families.h"

/* main fits them. */
static device_profile cpu = {.is_cpu = true, .about.compute_units = 64, .largest_group = 4096};
static device_profile nvidia = {
    .has_ptx = true, .about.compute_units = 132, .largest_group = 1024, .local_memory = 48 << 10};
static device_profile other_gpu = {
    .about.compute_units = 1, .largest_group = 256, .local_memory = 32 << 10};
static device_profile tiny = {.about.compute_units = 4, .largest_group = 16};

static planner_job job_of(device_profile target, planner_mode mode, uint32_t width, uint32_t height)
{
    static core_rule life = {CORE_MAP, 2, 1};
    static const core_rule *const rule = &life;
    life.maps[0] = life.maps[1] = core_map_of_counts(CORE_LIFE);
    return (planner_job){.target = target,
                         .rules = &rule,
                         .rule_count = 1,
                         .mode = mode,
                         .members = 1,
                         .max_size = {width, height},
                         .min_size = {width, height},
                         .side_bits = {width, height},
                         .cells = (double)width * height};
}

static const char *family_for(device_profile target, uint32_t side)
{
    const planner_job job = job_of(target, PLANNER_FASTEST, side, side);
    planner_variant variant;
    return planner_choose(&job, &variant)->name;
}

static void the_family_follows_what_the_device_reports(void **state)
{
    (void)state;
    assert_string_equal(family_for(cpu, 16384), "life-cpu");
    assert_string_equal(family_for(nvidia, 16384), "life-gpu");
    assert_string_equal(family_for(other_gpu, 16384), "life-gpu");
    assert_string_equal(family_for(cpu, 64), "life-small");
    assert_string_equal(family_for(nvidia, 1024), "life-tile");
    assert_string_equal(family_for(nvidia, 4096), "life-tile");
    assert_string_equal(family_for(tiny, 16384), "life-cpu");
}

static void only_long_rows_take_the_wider_vectors(void **state)
{
    (void)state;
    device_profile xeon = cpu;
    xeon.has_avx512 = true;
    device_profile_fit(&xeon);
    static const uint32_t cases[][2] = {{1700, 7}, {2048, 4}, {16385, 33}}; /* side, vectors */
    for (size_t i = 0; i < BASE_COUNT(cases); i++) {
        const uint32_t side = cases[i][0];
        const planner_job job = job_of(xeon, PLANNER_SYNCED, side, side);
        planner_variant variant;
        const planner_family *family = planner_choose(&job, &variant);
        assert_int_equal(family->plan(&job, variant, side, side).pitch, cases[i][1]);
    }
}

static void a_cpu_takes_thin_grids_along_their_long_side(void **state)
{
    (void)state;
    static const uint32_t sizes[][2] = {{8, 1000}, {65, 100000}, {1000, 3}, {2000000000, 1}};
    for (size_t i = 0; i < BASE_COUNT(sizes); i++) {
        const planner_job job = job_of(cpu, PLANNER_FASTEST, sizes[i][0], sizes[i][1]);
        planner_variant variant;
        assert_string_equal(planner_choose(&job, &variant)->name, "life-thin");
    }
}

static void the_cpu_family_has_barriers_only_on_a_cpu(void **state)
{
    (void)state;
    const device_profile targets[] = {cpu, tiny};
    for (size_t t = 0; t < BASE_COUNT(targets); t++) {
        const planner_job job = job_of(targets[t], PLANNER_SYNCED, 16384, 16384);
        planner_variant variant;
        assert_string_equal(planner_choose(&job, &variant)->name, "life-cpu");
        assert_int_equal(variant.syncs, targets[t].is_cpu);
    }
}

static const char *family_for_steps(const char *text, uint64_t steps)
{
    planner_job job = job_of(nvidia, PLANNER_FASTEST, 16384, 16384);
    const core_rule *rule;
    check_ok(core_rule_find(text, &(core_rule_places){0}, &rule, &job.domain, &err));
    job.rules = &rule;
    job.is_brief = planner_is_brief(&job.target, steps, job.cells);
    planner_variant variant;
    const char *name = planner_choose(&job, &variant)->name;
    core_rule_release(rule);
    return name;
}

static void a_brief_job_gets_no_large_circuit(void **state)
{
    (void)state;
    const char *const tangle = "MAPA+OjQ+W2736MF7Y+r5yLy+nlGHwjG/M8HdUm7io7+ffPHTbNV8zBO4KusM49e64k"
                               "ZYdAZuEorMrCu6+OYyrkqQ";
    assert_string_equal(family_for_steps(tangle, 100), "tree-gpu");
    assert_string_equal(family_for_steps(tangle, 10000), "life-gpu");
    assert_string_equal(family_for_steps(tangle, 0), "life-gpu");
    assert_string_equal(family_for_steps("B36/S23", 100), "life-gpu");
}

static void a_brief_job_on_the_plane_needs_one_build(void **state)
{
    (void)state;
    planner_variant first;
    for (uint32_t side = 256; side <= 16384; side *= 2) {
        planner_job job = job_of(nvidia, PLANNER_FASTEST, side, side + 17);
        job.domain.axes[CORE_X].boundary = job.domain.axes[CORE_Y].boundary = CORE_FIXED;
        job.grows = job.is_brief = true;
        planner_variant variant;
        assert_string_equal(planner_choose(&job, &variant)->name, "life-tile");
        if (side == 256) first = variant;
        assert_int_equal(variant.code, first.code);
        assert_int_equal(variant.group_size, first.group_size);
    }
}

/* The grid's cells, as a share of those that an H200 computes or has the time to. */
static double share_kept(uint32_t width, uint32_t height)
{
    const planner_job job = job_of(nvidia, PLANNER_FASTEST, width, height);
    planner_variant variant;
    const planner_family *family = planner_choose(&job, &variant);
    const planner_plan plan = family->plan(&job, variant, width, height);
    const uint64_t turns = base_round_up(plan.pieces, nvidia.about.compute_units);
    const double piece = strcmp(family->name, "life-tile") == 0
                             ? 8 * (double)plan.work / (double)plan.pieces
                             : 128.0 * (double)variant.group_size * (plan.strip_rows + plan.depth);
    return job.cells / piece / (double)turns;
}

static void no_size_wastes_most_of_a_gpu(void **state)
{
    (void)state;
    for (uint32_t side = 4096; side < 500000; side += side / 29 + 1) {
        const double shares[] = {share_kept(side, side), share_kept(32 * side, side / 16),
                                 share_kept(side / 16, 32 * side)};
        for (size_t i = 0; i < BASE_COUNT(shares); i++)
            if (shares[i] < 0.45 || shares[i] > 1)
                check_fail("side %u, shape %zu: %g", side, i, shares[i]);
    }
}

static void check_plan(device_profile target, planner_mode mode, uint32_t width, uint32_t height)
{
    const planner_job job = job_of(target, mode, width, height);
    planner_variant variant;
    const planner_family *family = planner_choose(&job, &variant);
    const planner_plan plan = family->plan(&job, variant, width, height);
    const uint64_t plain_row = 8 * base_ceil_div(width, 64);
    assert_in_range(plan.buffer_bytes, plain_row * height, (plain_row + 96) * (height + 12));
    assert_in_range(plan.depth, 1, mode == PLANNER_ONE_STEP ? 1 : 1 << 16);
    assert_true(!plan.wrap_halo_steps || plan.wrap_halo_steps >= plan.depth);
    assert_in_range(variant.group_size, 1, target.largest_group);
    assert_in_range(plan.pieces * variant.group_size, 1, INT32_MAX);
    assert_true(plan.work > 0);
}

static void plans_hold_up_to_the_limits(void **state)
{
    (void)state;
    static const uint32_t sides[] = {1, 127, 4099, 65536, 1000003, PLANNER_MAX_SIDE};
    const device_profile targets[] = {cpu, nvidia, other_gpu};
    for (size_t t = 0; t < 4 * BASE_COUNT(targets); t++)
        for (size_t w = 0; w < BASE_COUNT(sides); w++)
            for (size_t h = 0; h < BASE_COUNT(sides); h++)
                check_plan(targets[t / 4], (planner_mode)(t % 4), sides[w], sides[h]);
}

int main(void)
{
    device_profile *const all[] = {&cpu, &nvidia, &other_gpu, &tiny};
    for (size_t i = 0; i < BASE_COUNT(all); i++) device_profile_fit(all[i]);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_family_follows_what_the_device_reports),
        cmocka_unit_test(only_long_rows_take_the_wider_vectors),
        cmocka_unit_test(a_cpu_takes_thin_grids_along_their_long_side),
        cmocka_unit_test(the_cpu_family_has_barriers_only_on_a_cpu),
        cmocka_unit_test(a_brief_job_gets_no_large_circuit),
        cmocka_unit_test(a_brief_job_on_the_plane_needs_one_build),
        cmocka_unit_test(no_size_wastes_most_of_a_gpu),
        cmocka_unit_test(plans_hold_up_to_the_limits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
