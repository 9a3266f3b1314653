/* Plans, for devices and sizes that a test machine does not have. */
#include "check.h"
#include "families/families.h"

static const families_target cpu = {true, false, 64, 4096}, nvidia = {false, true, 132, 1024},
                             other_gpu = {false, false, 1, 256}, tiny = {false, false, 4, 16};

static void the_form_follows_what_the_device_reports(void **state)
{
    (void)state;
    assert_string_equal(families_choose(&cpu)->name, "life-cpu");
    assert_string_equal(families_choose(&nvidia)->name, "life-gpu");
    assert_string_equal(families_choose(&other_gpu)->name, "life-gpu");
    assert_string_equal(families_choose(&tiny)->name, "life-cpu");
}

static void check_plan(const families_job *job, uint32_t width, uint32_t height)
{
    const families_entry *family = families_choose(&job->target);
    const families_plan plan = family->plan(job, width, height);
    const uint64_t plain_row = 8 * base_ceil_div(width, 64);
    assert_in_range(plan.buffer_bytes, plain_row * height, (plain_row + 96) * height);
    assert_in_range(plan.depth, 1, job->blocked ? 32 : 1);
    assert_true(!plan.mend_interval || plan.mend_interval >= plan.depth);
    assert_in_range(plan.strip_rows, 1, height + 1);
    assert_in_range(plan.groups * family->group_size(&job->target),
                    base_ceil_div(height, plan.strip_rows), INT32_MAX);
}

static void plans_hold_up_to_the_limits(void **state)
{
    (void)state;
    static const uint32_t sides[] = {1, 127, 4099, 65536, 1000003, FAMILIES_MAX_SIDE};
    const families_target targets[] = {cpu, nvidia, other_gpu};
    for (size_t t = 0; t < 2 * BASE_COUNT(targets); t++)
        for (size_t w = 0; w < BASE_COUNT(sides); w++)
            for (size_t h = 0; h < BASE_COUNT(sides); h++)
                check_plan(&(families_job){targets[t / 2], .blocked = t % 2}, sides[w], sides[h]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_form_follows_what_the_device_reports),
        cmocka_unit_test(plans_hold_up_to_the_limits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
