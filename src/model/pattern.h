/* A starting state: what a file says, or a soup, and where it lands on a grid. */
#ifndef MODEL_PATTERN_H
#define MODEL_PATTERN_H

#include "model/cells.h"
#include "model/rule.h"

#define MODEL_MAX_STEP ((uint64_t)INT64_MAX)

/* Start it as {0}. */
typedef struct {
    model_cells cells;        /* counted from the top left corner of the pattern's own box */
    int64_t size[MODEL_AXES]; /* that box as the file states it, which may be wrong */
    model_domain domain; /* the grid that the file gives apart from its rule, as an array does */
    bool has_position;
    int64_t position[MODEL_AXES];
    uint64_t step;
    char *rule; /* unparsed, because the user may override it; NULL if the file has none */
    uint64_t rule_line;
} model_pattern;

void model_pattern_free(model_pattern *pattern);

/* Moves the cells to where Golly puts them. Returns how many fell off the grid. */
uint64_t model_pattern_place(model_pattern *pattern, const model_domain *domain);

/* Random cells, defined in docs/reproducibility.md. */
typedef struct {
    model_box box;
    uint64_t threshold; /* the density in units of 2^-32, so 0 to 2^32 */
    uint64_t seed;
} model_soup;

/* A size of 0 means the whole of a bounded axis, or 16 cells. */
bool model_soup_place(model_soup *soup, double density, const int64_t size[MODEL_AXES],
                      const model_domain *domain, gridstep_error *err);

/* What is known about a state without looking at its cells one by one. */
typedef struct {
    model_box live;
    uint64_t population, hash;
} model_census;

#endif
