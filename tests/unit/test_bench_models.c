/* Speeds can be compared with other programs' only while the workloads stay the same. */
#include "api.h"
#include "apps/cli/bench_cases.h"
#include "base/numbers.h"

static uint64_t hash_after_three_steps(const bench_case *what)
{
    base_text text = {0};
    what->write_text(&text);
    check_ok(base_text_ok(&text, &err));
    gridstep_sim *sim = create(
        what->size[2]
            ? GRIDSTEP_SIM_PARAMS(.text = text.data, .size = {44, 42, 9}, .device = "reference")
            : GRIDSTEP_SIM_PARAMS(.text = text.data, .size = {48, 44}, .device = "reference"));
    step(sim, 3);
    const uint64_t hash = state_of(sim).hash;
    gridstep_sim_destroy(sim);
    base_text_free(&text);
    return hash;
}

static void every_workload_keeps_its_hash(void **state)
{
    (void)state;
    static const struct {
        const char *name;
        uint64_t hash;
    } known[] = {
        {"acoustic-2d", 0x6b3100746c7db9c4},
        {"acoustic-3d", 0x28706e949e9a4967},
        {"fdtd-3d", 0x4d014dc2cf549dc3},
        {"shallow-water", 0x746b1b00090afaec},
        {"lbm-d2q9", 0x417e05ced7e1a832},
        {"lbm-d3q19", 0x3e6350ab073d16c5},
        {"lbm-d3q19-float16", 0xd0e9fcb159b38bf2},
        {"cahn-hilliard-rk4", 0x09bc408c8e03164a},
        {"cahn-hilliard-integrate", 0x09bc408c8e03164a},
        {"ising", 0xc1a6b6bff1dca431},
        {"lenia", 0xe8800b1bd0c67428},
    };
    size_t seen = 0;
    for (size_t i = 0; bench_case_at(i); i++) {
        const bench_case *what = bench_case_at(i);
        if (!what->write_text) continue;
        assert_true(seen < BASE_COUNT(known));
        assert_string_equal(what->name, known[seen].name);
        if (hash_after_three_steps(what) != known[seen++].hash) fail_msg("%s changed", what->name);
    }
    assert_int_equal(seen, BASE_COUNT(known));
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_workload_keeps_its_hash)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
