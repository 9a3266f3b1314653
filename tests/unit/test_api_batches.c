/* Members that come and go, against simulations that run alone on the reference. */
#include "api.h"

enum { MAX_MEMBERS = 12, ROUNDS = 14 };

static const char model[] = "size: [9, 4]\n"
                            "params: {rate: 0.1}\n"
                            "scalars: {total: 0}\n"
                            "constants: {k: random()}\n"
                            "fields: {u: random()}\n"
                            "update: |\n"
                            "  u' = u + rate * k * u * u + random() / (t + 20);\n"
                            "  total' = total + grid_mean(u);\n"
                            "stop: total > 40\n";

static gridstep_sim_params params_of(uint64_t seed)
{
    static const char *const rules[] = {"B3/S23:T12,11", "B0123478/S34678:T12,11", "B3/S23"};
    static const char *const explodes[] = {"rate=50", NULL};
    const uint64_t kind = seed % 5;
    if (kind >= 3)
        return *GRIDSTEP_SIM_PARAMS(.text = model, .seed = seed, .set = seed % 3 ? NULL : explodes);
    return *GRIDSTEP_SIM_PARAMS(.rule = rules[kind], .soup = 0.4, .soup_size = {8}, .seed = seed,
                                .until_stable = seed % 4 > 0,
                                .stop = seed % 3 ? NULL : "population < 12");
}

static bool has_ended(const gridstep_sim *sim)
{
    return report_of(sim).stopped || report_of(sim).has_failed;
}

static void compare(gridstep_batch *batch, gridstep_sim *const *references, uint64_t count)
{
    assert_int_equal(gridstep_batch_count(batch), count);
    for (uint64_t i = 0; i < count; i++) {
        gridstep_sim *member = gridstep_batch_member(batch, i);
        const gridstep_report own = report_of(member), right = report_of(references[i]);
        assert_int_equal(own.step, right.step);
        assert_int_equal(own.stopped, right.stopped);
        assert_int_equal(own.has_failed, right.has_failed);
        assert_int_equal(own.period, right.period);
        assert_int_equal(own.start, right.start);
        assert_memory_equal(own.nonfinite_cell, right.nonfinite_cell, sizeof own.nonfinite_cell);
        if (!own.has_failed) assert_int_equal(state_of(member).hash, state_of(references[i]).hash);
    }
}

static gridstep_sim *reference_of(gridstep_sim_params params)
{
    params.device = "reference";
    return create(&params);
}

static void add_members(gridstep_batch *batch, gridstep_sim **references, uint64_t count,
                        uint64_t *seed)
{
    gridstep_sim_params params[MAX_MEMBERS];
    const gridstep_sim_params *list[MAX_MEMBERS];
    for (uint64_t i = 0; i < count; i++) {
        params[i] = params_of((*seed)++);
        list[i] = &params[i];
        references[i] = reference_of(params[i]);
    }
    check_done(gridstep_batch_add(batch, list, count, &err));
}

/* Some that have ended stay, and some that have not are removed. */
static void members_come_and_go(void **state)
{
    (void)state;
    uint64_t random = check_seed(), seed = check_seed(), count = 1, repeats = 0;
    const gridstep_sim_params first = params_of(seed++), bad = *GRIDSTEP_SIM_PARAMS(.rule = "B9");
    gridstep_sim *references[MAX_MEMBERS] = {reference_of(first)};
    gridstep_batch *batch;
    check_done(gridstep_batch_create(
        GRIDSTEP_BATCH_PARAMS(.members = (const gridstep_sim_params *[]){&first}, .count = 1),
        &batch, &err));
    for (int round = 0; round < ROUNDS; round++) {
        if (round % 4 == 1)
            check_invalid(
                gridstep_batch_add(batch, (const gridstep_sim_params *[]){&first, &bad}, 2, &err),
                "member 1");
        if (round % 3 != 1 && count < MAX_MEMBERS) {
            add_members(batch, &references[count], MAX_MEMBERS - count, &seed);
            count = MAX_MEMBERS;
        }

        const uint64_t steps = 1 + check_random(&random, 30);
        check_done(gridstep_batch_step(batch, steps, NULL, NULL, &err));
        for (uint64_t i = 0; i < count; i++)
            if (!has_ended(references[i]))
                gridstep_sim_step(references[i], steps, NULL, NULL, NULL);
        compare(batch, references, count);

        bool removes[MAX_MEMBERS];
        uint64_t kept = 0;
        for (uint64_t i = 0; i < count; i++) {
            removes[i] = check_random(&random, 10) < (has_ended(references[i]) ? 6 : 1);
            repeats += report_of(references[i]).period && report_of(references[i]).step > 30;
            if (removes[i]) gridstep_sim_destroy(references[i]);
            if (!removes[i]) references[kept++] = references[i];
        }
        check_done(gridstep_batch_remove(batch, removes, &err));
        compare(batch, references, count = kept);
    }
    assert_true(repeats > 0);
    while (count) gridstep_sim_destroy(references[--count]);
    gridstep_batch_destroy(batch);
}

static uint64_t launches_of_a_step(gridstep_batch *batch)
{
    gridstep_report before = {.struct_size = sizeof before}, after = before;
    check_done(gridstep_batch_report(batch, &before, &err));
    check_done(gridstep_batch_step(batch, 1, NULL, NULL, &err));
    check_done(gridstep_batch_report(batch, &after, &err));
    return after.launches - before.launches;
}

static void later_members_share_launches_and_a_batch_may_be_empty(void **state)
{
    (void)state;
    const gridstep_sim_params own = *GRIDSTEP_SIM_PARAMS(.text = model), *list[] = {&own, &own};
    gridstep_batch *batch;
    check_done(
        gridstep_batch_create(GRIDSTEP_BATCH_PARAMS(.members = list, .count = 2), &batch, &err));
    const uint64_t launches = launches_of_a_step(batch);
    check_done(gridstep_batch_add(batch, list, 2, &err));
    assert_int_equal(launches_of_a_step(batch), launches);

    check_done(gridstep_batch_remove(batch, (bool[]){true, true, true, true}, &err));
    assert_int_equal(launches_of_a_step(batch), 0);
    check_done(gridstep_batch_add(batch, list, 2, &err));
    assert_int_equal(launches_of_a_step(batch), launches);
    gridstep_batch_destroy(batch);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(members_come_and_go),
        cmocka_unit_test(later_members_share_launches_and_a_batch_may_be_empty),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
