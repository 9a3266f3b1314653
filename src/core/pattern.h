/* A starting state: what a file says, or a soup, and where it lands on a grid. */
#ifndef CORE_PATTERN_H
#define CORE_PATTERN_H

#include "core/cells.h"
#include "core/quadtree.h"
#include "core/rule.h"
#include "core/stats.h"

#define CORE_MAX_STEP ((uint64_t)INT64_MAX)

/* Where a state first appears in a file, for error messages. */
typedef struct {
    uint64_t line;            /* 0 in a file that has no lines */
    int64_t index[CORE_AXES]; /* the cell, in such a file */
    uint8_t state;
} core_state_location;

/* How a pattern meets a bounded grid. Golly treats each format in its own way. */
typedef enum {
    CORE_PLACE_AS_RLE, /* at its position, or else centred by its stated size */
    CORE_PLACE_AT_POSITION,
    CORE_PLACE_AT_ORIGIN /* unless it would not fit there, and then centred */
} core_placement;

/* Start it as {0}. */
typedef struct {
    core_cells cells;        /* counted from the top left corner of the pattern's own box */
    int64_t size[CORE_AXES]; /* that box as the file states it, which may be wrong */
    core_domain domain; /* the grid that the file gives apart from its rule, as an array does */
    core_placement placement;
    bool has_position;
    int64_t position[CORE_AXES];
    uint64_t step;
    char *rule; /* unparsed, because the user may override it; NULL if the file has none */
    uint64_t rule_line;
    bool is_rule_from_comment; /* a rule that the file states explicitly overrides it */
    char *rule_error;          /* an error that applies unless the user gives a rule, or NULL */
    base_text embedded_rules;  /* as in core_embedded_rules */
    uint64_t embedded_line;

    /* Set before reading, or 0 if unknown: the states of the rule that will run unless the file
     * names one. It distinguishes a picture of states from a mask, and states from coordinates. */
    int expected_states;

    uint8_t highest_state;
    /* [s] is the first cell whose state is above s */
    core_state_location first_above[CORE_MAX_STATES - 1];
    /* static; appended to the error for a high state under a two-state rule */
    const char *states_hint;

    char *name;         /* its title, or NULL */
    base_text comments; /* each with its line end */
} core_pattern;

void core_pattern_free(core_pattern *pattern);

/* Moves distinct tiles, in any order, into a pattern that has no cells, and leaves *tiles empty.
 * They keep their coordinates on any grid. The reader must still call core_pattern_note_state. */
void core_pattern_take_tiles(core_pattern *pattern, core_tiles *tiles);

/* The same for a dag, and for the nodes of a macrocell file, which stay as they are. */
bool core_pattern_take_dag(core_pattern *pattern, core_dag *dag, gridstep_error *err);
bool core_pattern_take_quadtree(core_pattern *pattern, const core_quadtree *tree,
                                gridstep_error *err);

/* Readers call this for each state that may be the highest so far. */
static inline void core_pattern_note_state(core_pattern *pattern, core_state_location location)
{
    while (pattern->highest_state < location.state)
        pattern->first_above[pattern->highest_state++] = location;
}

/* Fails, with the location, if `file` has a state that is too high for a rule with this many. */
bool core_pattern_check_states(const core_pattern *pattern, int states, const char *file,
                               gridstep_error *err);

static inline core_embedded_rules core_pattern_rules(const core_pattern *pattern, const char *file)
{
    return (core_embedded_rules){pattern->embedded_rules.data, file, pattern->embedded_line};
}

/* The grid that the file names, found without looking for its rule. */
core_domain core_pattern_grid(const core_pattern *pattern);

/* Where Golly puts the top left corner of the pattern's own box. */
void core_pattern_corner(const core_pattern *pattern, const core_domain *domain,
                         int64_t corner[CORE_AXES]);

/* Fails if live cells lie off the grid. The message gives their number, their box and a size
 * that fits. */
bool core_pattern_check_fits(const core_pattern *pattern, const core_domain *domain,
                             const char *file, gridstep_error *err);

/* Moves the cells to where Golly puts them. Returns how many fell off the grid. */
uint64_t core_pattern_place(core_pattern *pattern, const core_domain *domain);

/* Random cells, defined in docs/reference/reproducibility.md. */
typedef struct {
    core_box box;
    uint64_t threshold; /* the density in units of 2^-32, so 0 to 2^32 */
    uint64_t seed;
} core_soup;

/* A size of 0 means the whole of a bounded axis, or 16 cells. */
bool core_soup_place(core_soup *soup, double density, const int64_t size[CORE_AXES],
                     const core_domain *domain, gridstep_error *err);

#endif
