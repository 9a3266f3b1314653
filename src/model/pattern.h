/* A starting state: what a file says, or a soup, and where it lands on a grid. */
#ifndef MODEL_PATTERN_H
#define MODEL_PATTERN_H

#include "model/cells.h"
#include "model/rule.h"

#define MODEL_MAX_STEP ((uint64_t)INT64_MAX)

/* Where a file first goes above a state. */
typedef struct {
    uint64_t line;             /* 0 in a file that has no lines */
    int64_t index[MODEL_AXES]; /* the cell, in such a file */
    uint8_t state;
} model_sighting;

/* How a pattern meets a bounded grid. Golly treats each format in its own way. */
typedef enum {
    MODEL_PLACE_AS_RLE, /* at its position, or else centred by its stated size */
    MODEL_PLACE_AT_POSITION,
    MODEL_PLACE_AT_ORIGIN /* unless it would not fit there, and then centred */
} model_placement;

/* Start it as {0}. */
typedef struct {
    model_cells cells;        /* counted from the top left corner of the pattern's own box */
    int64_t size[MODEL_AXES]; /* that box as the file states it, which may be wrong */
    model_domain domain; /* the grid that the file gives apart from its rule, as an array does */
    model_placement placement;
    bool has_position;
    int64_t position[MODEL_AXES];
    uint64_t step;
    char *rule; /* unparsed, because the user may override it; NULL if the file has none */
    uint64_t rule_line;
    bool is_rule_from_comment; /* and so gives way to one that the file states */
    char *rule_fault; /* the message that refuses the file unless the user gives a rule, or NULL */
    base_text embedded_rules; /* as in model_embedded_rules */
    uint64_t embedded_line;

    /* Set before reading, or 0 if unknown: the states of the rule that will run unless the file
     * names one. It tells a picture of states from a mask, and states from coordinates. */
    int expected_states;

    uint8_t highest_state;
    model_sighting first_above[MODEL_MOST_STATES - 1]; /* each state below the highest */
    const char *states_hint; /* static; ends the message about one under a two-state rule */

    char *name;         /* its title, or NULL */
    base_text comments; /* each with its line end */
} model_pattern;

void model_pattern_free(model_pattern *pattern);

/* Makes distinct tiles, in any order, the cells of a pattern that has none, and leaves *tiles
 * empty. They stay where they are on any grid. The reader still says what states it saw. */
void model_pattern_take_tiles(model_pattern *pattern, model_tiles *tiles);

/* Readers call this for each state that may be the highest so far. */
static inline void model_pattern_saw(model_pattern *pattern, model_sighting sighting)
{
    while (pattern->highest_state < sighting.state)
        pattern->first_above[pattern->highest_state++] = sighting;
}

/* Says where `file` has a state that is too high for a rule with this many. */
bool model_pattern_check_states(const model_pattern *pattern, int states, const char *file,
                                gridstep_error *err);

static inline model_embedded_rules model_pattern_rules(const model_pattern *pattern,
                                                       const char *file)
{
    return (model_embedded_rules){pattern->embedded_rules.data, file, pattern->embedded_line};
}

/* The grid that the file names, found without looking for its rule. */
model_domain model_pattern_grid(const model_pattern *pattern);

/* Where Golly puts the top left corner of the pattern's own box. */
void model_pattern_corner(const model_pattern *pattern, const model_domain *domain,
                          int64_t corner[MODEL_AXES]);

/* Refuses a pattern that has live cells off the grid, with their number, their place and the cure.
 */
bool model_pattern_check_room(const model_pattern *pattern, const model_domain *domain,
                              const char *file, gridstep_error *err);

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
