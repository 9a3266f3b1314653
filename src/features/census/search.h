/* Runs a batch of soups on the device, and counts their ash on all cores. A soup that outgrows its
 * box starts again in one of twice the side. */
#ifndef CENSUS_SEARCH_H
#define CENSUS_SEARCH_H

#include "device/device.h"
#include "features/census/ash.h"
#include "features/census/soup.h"
#include "planner/soups.h"

enum { CENSUS_BOXES = 5, CENSUS_MAX_THREADS = 64 };

typedef struct {
    device_program *program; /* NULL until it is needed */
    planner_soups plan;
} census_box;

/* Start it with the first four. It borrows the device and the map. */
typedef struct {
    device_context *device;
    const core_map *map;
    census_soups soups;
    uint64_t first_seed;
    census_box boxes[CENSUS_BOXES];
    double idle_seconds; /* so far, that would have been no more with more soups */
    device_buffer starts, results, output, scratch;
    census_counter counters[CENSUS_MAX_THREADS];
} census_search;

/* Adds these soups' objects to the tally, and leaves in `numbers`, in order, the *count that did
 * not settle. After a failure the tally has the counts that it had. */
bool census_search_soups(census_search *search, uint64_t *numbers, size_t *count,
                         census_tally *tally, gridstep_error *err);

/* Of the smallest box that these soups start in. */
uint32_t census_first_side(const census_soups *soups);

/* Runs one soup in that box, and counts nothing. *is_plain tells whether it settled there with a
 * period of 1 or 2. If so, `envelope` gets a byte for each cell, which is 1 if that is ever alive.
 */
bool census_settle_soup(census_search *search, uint64_t number, uint8_t *envelope, bool *is_plain,
                        gridstep_error *err);

void census_free_search(census_search *search);

#endif
