/* The plane's tiles against the reference when a run stops often, so that only the tiles that
 * changed are counted again and woken. */
#include <stdio.h>

#include "check.h"
#include "gridstep.h"
#include "rule_trial.h"
#include "sim/batch.h"

enum { MEMBERS = 3 };

static bool small;

static gridstep_sim *create(gridstep_sim_params params, trial_storage storage)
{
    return rule_trial_create(params, (runtime_overrides){0}, storage);
}

static void step(gridstep_sim *sim, uint64_t steps)
{
    check_ok(gridstep_sim_step(sim, steps, NULL, NULL, &err) == GRIDSTEP_OK);
}

static void draw_line(gridstep_sim *sim, uint64_t random)
{
    gridstep_stroke stroke = {sizeof stroke, .value = check_random(&random, 2),
                              .radius = check_random(&random, 3)};
    for (int axis = 0; axis < 2; axis++) {
        stroke.from[axis] = (int64_t)check_random(&random, 100) - 50;
        stroke.to[axis] = stroke.from[axis] + check_random(&random, 9);
    }
    check_ok(!gridstep_sim_paint(sim, &stroke, &err));
}

/* A few lengths come again and again, as those of --stats and --every do. */
static void check_stops(gridstep_sim_params params, uint32_t longest, int stops, uint64_t *random)
{
    /* A pool that is asked for starts with no free tiles, and so is collected far more often. */
    const trial_storage storage = check_random(random, 3) ? TRIAL_CHEAPER : TRIAL_TILES;
    gridstep_sim *both[] = {create(params, storage), rule_trial_reference(params)};
    uint64_t lengths[3];
    for (int i = 0; i < 3; i++) lengths[i] = 1 + check_random(random, longest);
    for (int stop = 0; stop < stops; stop++) {
        const uint64_t steps = lengths[check_random(random, 3)];
        const bool edits = !small && !check_random(random, 40);
        for (int i = 0; i < 2; i++) {
            step(both[i], steps);
            if (edits) draw_line(both[i], *random);
        }
        if (check_random(random, 3) || stop == stops - 1)
            rule_trial_compare(both[0]->report.rule, both[0], both[1]);
    }
    for (int i = 0; i < 2; i++) gridstep_sim_destroy(both[i]);
}

static gridstep_sim_params soup_of(const char *rule, uint64_t side, uint64_t seed)
{
    return *GRIDSTEP_SIM_PARAMS(.rule = rule, .soup = 0.35, .soup_size = {side, side},
                                .seed = seed);
}

static void soups_with_many_stops_match_the_reference(void **state)
{
    (void)state;
    uint64_t random = check_seed();
    if (small) {
        check_stops(soup_of("B3/S23", 12, random), 2, 18, &random);
        return;
    }
    for (int i = 0; i < 6; i++) check_stops(soup_of("B3/S23", 60, random), 45, 70, &random);
    for (int i = 0; i < 2; i++) {
        check_stops(soup_of("B013/S2346", 20, random), 5, 30, &random); /* its maps alternate */
        check_stops(soup_of("345/2/4", 16, random), 7, 30, &random);
        check_stops(soup_of("R2,C0,M1,S6..11,B7..9,NM", 24, random), 8, 20, &random);
    }
}

/* A gun's stream sleeps through rounds of 30 steps but no others, and a pulsar through some. */
static void oscillators_with_many_stops_match_the_reference(void **state)
{
    (void)state;
    uint64_t random = check_seed();
    for (int i = 0; i < 4 && !small; i++)
        check_stops(*GRIDSTEP_SIM_PARAMS(.input = i % 2 ? "pulsar" : "gosper-gun"), 70, 40,
                    &random);
}

/* Single steps take a ship near a tile that none of them disturbs, but that a long round will. */
static void a_long_round_after_many_short_ones_matches_the_reference(void **state)
{
    (void)state;
    if (small) return;
    uint64_t random = check_seed();
    const gridstep_sim_params params = *GRIDSTEP_SIM_PARAMS(.input = "lwss");
    gridstep_sim *both[] = {create(params, TRIAL_CHEAPER), rule_trial_reference(params)};
    for (int turn = 0; turn < 30; turn++) {
        const uint32_t singles = 70 + check_random(&random, 40);
        for (int i = 0; i < 2; i++) {
            for (uint32_t n = 0; n < singles; n++) step(both[i], 1);
            step(both[i], 30);
        }
        rule_trial_compare("a ship", both[0], both[1]);
    }
    for (int i = 0; i < 2; i++) gridstep_sim_destroy(both[i]);
}

static void members_are_counted_apart(void **state)
{
    (void)state;
    gridstep_sim_params all[MEMBERS];
    const gridstep_sim_params *members[MEMBERS];
    gridstep_sim *references[MEMBERS];
    for (int i = 0; i < MEMBERS; i++) {
        all[i] = soup_of("B3/S23", small ? 8 : 40, check_seed() + (uint64_t)i);
        members[i] = &all[i];
        references[i] = rule_trial_reference(all[i]);
    }
    gridstep_batch *batch;
    check_ok(gridstep_batch_create(GRIDSTEP_BATCH_PARAMS(.members = members, .count = MEMBERS,
                                                         .device = getenv("GRIDSTEP_DEVICE")),
                                   &batch, &err) == GRIDSTEP_OK);
    const uint64_t steps = small ? 1 : 40;
    for (int stop = 0; stop < (small ? 2 : 25); stop++) {
        check_ok(gridstep_batch_step(batch, steps, NULL, NULL, &err) == GRIDSTEP_OK);
        for (int i = 0; i < MEMBERS; i++) {
            step(references[i], steps);
            rule_trial_compare("a member", gridstep_batch_member(batch, (size_t)i), references[i]);
        }
    }
    gridstep_batch_destroy(batch);
    for (int i = 0; i < MEMBERS; i++) gridstep_sim_destroy(references[i]);
}

/* Among many tiles, those of a small region are fetched by themselves. */
static void a_region_of_many_tiles_matches_the_reference(void **state)
{
    (void)state;
    enum { SIDE = 8, CELLS = 100 };
    char text[SIDE * SIDE * 32] = "#Life 1.06\n";
    for (int i = 0; i < SIDE * SIDE; i++)
        snprintf(text + strlen(text), sizeof text - strlen(text), "%d %d\n", i % SIDE * 65 - 260,
                 i / SIDE * 63 - 250);
    const gridstep_sim_params params = *GRIDSTEP_SIM_PARAMS(.text = text, .rule = "B1/S/3");
    gridstep_sim *both[] = {create(params, TRIAL_TILES), rule_trial_reference(params)};
    for (int i = 0; i < 2 && !small; i++) step(both[i], 5);
    uint64_t random = check_seed(), live = 0;
    for (int n = 0; n < (small ? 3 : 40); n++) {
        gridstep_region region = {.size = {CELLS, 1 + check_random(&random, CELLS), 1}};
        for (int axis = 0; axis < 2; axis++)
            region.origin[axis] = (int64_t)check_random(&random, 500) - 300;
        uint8_t cells[2][CELLS * CELLS];
        const size_t bytes = region.size[0] * region.size[1];
        for (int i = 0; i < 2; i++)
            check_ok(gridstep_sim_get_cells(both[i], &region, cells[i], bytes, &err) ==
                     GRIDSTEP_OK);
        assert_memory_equal(cells[0], cells[1], bytes);
        for (size_t i = 0; i < bytes; i++) live += cells[0][i] != 0;
    }
    assert_true(live > 0);
    for (int i = 0; i < 2; i++) gridstep_sim_destroy(both[i]);
}

int main(int argc, char **argv)
{
    small = argc > 1 && strcmp(argv[1], "--small") == 0;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(soups_with_many_stops_match_the_reference),
        cmocka_unit_test(oscillators_with_many_stops_match_the_reference),
        cmocka_unit_test(a_long_round_after_many_short_ones_matches_the_reference),
        cmocka_unit_test(members_are_counted_apart),
        cmocka_unit_test(a_region_of_many_tiles_matches_the_reference),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
