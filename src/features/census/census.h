/* What a gridstep_census holds. */
#ifndef CENSUS_CENSUS_H
#define CENSUS_CENSUS_H

#include "base/lines.h"
#include "features/census/search.h"

/* What the first `soups` soups left. Start it as {0}. */
typedef struct {
    uint64_t soups;
    census_tally tally;
    uint64_t *unsettled; /* their seeds */
    size_t unsettled_count, unsettled_capacity;
} census_findings;

struct gridstep_census {
    gridstep_context *context;
    const gridstep_comm *comm; /* or NULL */
    const core_rule *rule;
    census_search search;
    census_findings found;
    size_t batch;                   /* of soups, as suits the time that the last took */
    gridstep_census_object *sorted; /* what gridstep_census_read last gave */
};

bool census_reserve_unsettled(census_findings *found, size_t more, gridstep_error *err);
void census_free_findings(census_findings *found);

/* Fails if the open device gets soups wrong. */
bool census_check_device(gridstep_census *census, gridstep_error *err);

/* Both add to *found the objects and the unsettled seeds of `count` soups, from number `first`. */
bool census_run_here(gridstep_census *census, uint64_t first, size_t count, census_findings *found,
                     gridstep_error *err);
bool census_run_shared(gridstep_census *census, uint64_t first, size_t count,
                       census_findings *found, gridstep_error *err);

/* The lines of a checkpoint that follow its settings. Reading adds to *found. */
enum { CENSUS_MAX_LINE = 4096 };
void census_write_findings(const census_findings *found, uint64_t first_seed, base_text *text);
bool census_read_findings(base_lines *lines, uint64_t first_seed, census_findings *found,
                          gridstep_error *err);

#endif
