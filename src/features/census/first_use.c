/* On a driver that gridstep has not been tested on, compares the ash of the first few soups with
 * what HashLife leaves of them. */
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include "features/census/census.h"

enum { CHECKED_SOUPS = 16 };

/* Long after the kernel has given up, so all that it took out at the box's edge has left. */
enum { LATE_STEP = 1 << 17 };

/* As census_settle_soup. */
static bool settle_on_host(const gridstep_census *census, uint64_t number, uint8_t *envelope,
                           uint8_t *cells, gridstep_error *err)
{
    const census_soups *soups = &census->search.soups;
    const uint32_t side = census_first_side(soups), width = 32 * soups->start[CORE_X];
    const uint32_t left = (side - width) / 64 * 32, top = (side - soups->start[CORE_Y]) / 2;
    const size_t count = (size_t)side * side;
    uint32_t words[CENSUS_MAX_SOUP_WORDS] = {0};
    census_draw_soup(soups, census->search.first_seed + number, words);
    memset(cells, 0, count);
    for (uint32_t i = 0; i < width * soups->start[CORE_Y]; i++)
        cells[(top + i / width) * side + left + i % width] = words[i / 32] >> i % 32 & 1;

    const gridstep_region box = {.size = {side, side}};
    gridstep_sim *sim = NULL;
    const bool ok = !gridstep_sim_create(
                        GRIDSTEP_SIM_PARAMS(.text = "o!", .rule = census->rule->name,
                                            .strategy = "hashlife", .context = census->context),
                        &sim, err) &&
                    !gridstep_sim_set_cells(sim, &box, cells, count, err) &&
                    !gridstep_sim_step(sim, LATE_STEP, NULL, NULL, err) &&
                    !gridstep_sim_get_cells(sim, &box, envelope, count, err) &&
                    !gridstep_sim_step(sim, 1, NULL, NULL, err) &&
                    !gridstep_sim_get_cells(sim, &box, cells, count, err);
    gridstep_sim_destroy(sim);
    for (size_t i = 0; ok && i < count; i++) envelope[i] |= cells[i];
    return ok;
}

static bool compare(gridstep_census *census, device_verdict *verdict, gridstep_error *err)
{
    const size_t side = census_first_side(&census->search.soups), count = side * side;
    uint8_t *got = calloc(3, count), *expected = got + count;
    bool ok = got || base_out_of_memory(err);
    *verdict = DEVICE_UNCHECKABLE;
    for (uint64_t number = 0; ok && number < CHECKED_SOUPS && *verdict != DEVICE_WRONG; number++) {
        bool is_plain;
        ok = census_settle_soup(&census->search, number, got, &is_plain, err) &&
             (!is_plain || settle_on_host(census, number, expected, expected + count, err));
        if (ok && is_plain)
            *verdict = memcmp(got, expected, count) == 0 ? DEVICE_RIGHT : DEVICE_WRONG;
    }
    free(got);
    return ok;
}

bool census_check_device(gridstep_census *census, gridstep_error *err)
{
    device_context *device = census->search.device;
    if (device_describe(device)->is_tested) return true;
    const char *rule = census->rule->name;
    const device_subject subject = {
        "for soups",
        XXH3_64bits_withSeed(rule, strlen(rule), census_first_side(&census->search.soups))};
    device_verdict verdict = device_verdict_on(device, subject);
    if (!verdict) {
        if (!compare(census, &verdict, err)) return false;
        device_keep_verdict(device, subject, verdict, NULL);
    }
    return verdict != DEVICE_WRONG || base_fail(err, GRIDSTEP_DEVICE,
                                                "on %s, a census would be wrong: update its "
                                                "driver, or use another of `gridstep devices`",
                                                device_describe(device)->about.name);
}
