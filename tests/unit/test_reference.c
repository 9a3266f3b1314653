/* The reference, against facts that were known without it. */
#include "backends/reference/reference.h"
#include "check.h"

/* The known-answer vectors that come with the authors' Random123 library. */
static void philox_gives_the_published_answers(void **state)
{
    (void)state;
    static const struct {
        uint32_t counter[4];
        uint64_t key;
        uint32_t answer[4];
    } vectors[] = {
        {{0, 0, 0, 0}, 0, {0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8}},
        {{~0U, ~0U, ~0U, ~0U}, UINT64_MAX, {0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd}},
        {{0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344},
         0x299f31d0a4093822,
         {0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1}},
    };
    for (size_t i = 0; i < BASE_COUNT(vectors); i++) {
        uint32_t counter[4];
        memcpy(counter, vectors[i].counter, sizeof counter);
        reference_philox(counter, vectors[i].key);
        assert_memory_equal(counter, vectors[i].answer, sizeof counter);
    }
}

static void the_r_pentomino_settles_at_116_cells(void **state)
{
    (void)state;
    static const int cells[][2] = {{1, 0}, {2, 0}, {0, 1}, {1, 1}, {1, 2}};
    const core_map life = core_map_of_counts(CORE_LIFE);
    reference_grid grid = {.rule = &(core_rule){CORE_MAP, 2, 1, .maps = {life, life}}};
    check_ok(reference_clear(&grid, (core_box){.size = {3, 3}}, &err));
    for (size_t i = 0; i < BASE_COUNT(cells); i++)
        *reference_cell(&grid, cells[i][0], cells[i][1]) = 1;
    for (int step = 0; step < 1103; step++) check_ok(reference_step(&grid, &err));
    const core_stats stats = reference_stats(&grid);
    assert_int_equal(stats.population, 116);
    assert_int_equal(stats.live.size[CORE_X], 501);
    assert_int_equal(stats.live.size[CORE_Y], 525);
    free(grid.cells);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(philox_gives_the_published_answers),
        cmocka_unit_test(the_r_pentomino_settles_at_116_cells),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
