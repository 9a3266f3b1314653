/* Rules, as plain data. A rule never changes once it is made, so simulations share it. */
#ifndef CORE_RULE_H
#define CORE_RULE_H

#include "base/input.h"
#include "core/domain.h"

enum { CORE_MAX_STATES = 256, CORE_MAX_RANGE = 500 };

/* In the first two kinds only state 1 counts as a neighbour. State 0 becomes 1 if it is born, state
 * 1 stays if it survives, and any other cell that is not 0 becomes (state + 1) % states. */
typedef enum {
    CORE_MAP,   /* any function of the 3x3 block: B/S, Hensel, MAP, W and Generations rules */
    CORE_RANGE, /* a function of a count over a wide neighbourhood: Larger than Life and HROT */
    CORE_TREE   /* any function of the states of the nearest cells: .rule files */
} core_rule_kind;

/* Bit n % 64 of word n / 64 says whether the middle cell is born or survives. From its high bit
 * down, n is NW N NE W C E SW S SE. */
typedef struct {
    uint64_t words[8];
} core_map;

static inline bool core_map_get(const core_map *map, unsigned block)
{
    return map->words[block / 64] >> block % 64 & 1;
}

typedef enum { CORE_SQUARE, CORE_DIAMOND, CORE_DISC } core_shape;

/* How far the neighbourhood extends to each side, `dy` rows from its middle. */
int core_range_reach(core_shape shape, int radius, int dy);

enum { CORE_BORN = 1, CORE_SURVIVES = 2 };

typedef struct {
    core_shape shape;
    uint32_t cells;    /* in the neighbourhood, always with the middle one */
    uint8_t *outcomes; /* CORE_BORN and CORE_SURVIVES, for each count of those from 0 to `cells` */
} core_range;

/* A decision diagram. Node n is entries n * states onwards. From the root, take the entry for the
 * state of each of NW NE SW SE N W E S C, or of N W E S C: the last gives the next state, and the
 * others a node with a lower number. Equal nodes are stored once. */
typedef struct {
    int cells; /* 9 or 5 */
    uint32_t node_count, root;
    uint32_t *entries;
    bool middle_first; /* C comes first and not last, which makes some large trees far smaller */
} core_tree;

/* The cell that is read i-th, from 0 for NW to 8 for SE by rows. */
static inline int core_tree_cell(const core_tree *tree, int i)
{
    if (tree->middle_first && i == 0) return 4;
    return "026813574"[9 - tree->cells + i - tree->middle_first] - '0';
}

/* What may be done to a neighbourhood without changing its outcome. */
enum { CORE_MIRROR_X = 1, CORE_MIRROR_Y = 2, CORE_QUARTER_TURN = 4 };

/* A map's block after one of those. */
unsigned core_block_image(unsigned block, unsigned symmetry);

typedef struct {
    core_rule_kind kind;
    int states, radius;
    unsigned symmetries;
    /* By the parity of the step that is being left. They act on cells as Golly stores them, so they
     * differ only for a rule with B0, and never bring an empty block to life. */
    core_map maps[2];
    core_range range;
    core_tree tree;

    char *name;                          /* canonical, without a grid's suffix */
    char *file_text;                     /* of the .rule file; NULL if the name says it all */
    char *path;                          /* that it was read from, or NULL */
    bool has_colours;                    /* the rule's own */
    uint8_t colours[CORE_MAX_STATES][3]; /* red, green and blue */
    _Atomic(int) holders;
} core_rule;

/* Whoever makes or holds a rule releases it. Both accept NULL. */
const core_rule *core_rule_hold(const core_rule *rule);
void core_rule_release(const core_rule *rule);

/* Whether they step every grid alike. */
bool core_rule_equal(const core_rule *a, const core_rule *b);

/* Whether empty space stays empty. */
bool core_rule_is_quiescent(const core_rule *rule);

/* Refuses a grid that the rule cannot run on. */
bool core_rule_check_domain(const core_rule *rule, const core_domain *domain, gridstep_error *err);

/* As core_domain_suffix, but also empty where Golly would give this rule another grid. */
base_label core_rule_suffix(const core_rule *rule, const core_domain *domain);

/* The bits that a state takes. */
static inline int core_planes_for(int states)
{
    return states <= 2 ? 1 : 32 - __builtin_clz((unsigned)states - 1);
}

/* A map that depends only on the middle cell and the count of the other eight. Bit n is set if a
 * cell with n live neighbours is born, or survives. */
typedef struct {
    uint16_t birth, survival;
} core_counts;

#define CORE_LIFE ((core_counts){.birth = 1 << 3, .survival = 1 << 2 | 1 << 3})

/* False if the map is not of that kind. */
bool core_map_counts(const core_map *map, core_counts *counts);
core_map core_map_of_counts(core_counts counts);

/* Parses a rule in any of Golly's spellings, or a built-in one's name, and opens no file. *domain
 * is the grid of its suffix, or the plane. */
bool core_rule_parse(const char *text, const core_rule **rule, core_domain *domain,
                     gridstep_error *err);

/* The rule files that follow the cells in a pattern file, each from a line "@RULE NAME" on. */
typedef struct {
    const char *text; /* NULL if there are none */
    const char *file; /* for messages, with the number of the text's first line */
    uint64_t line;
} core_embedded_rules;

/* How many of them have a table or a tree. Gives the name of the first. */
size_t core_embedded_count(const char *text, base_label *first_name);

/* Whether one of those is the rule that `spelling` names. It may have a grid's suffix. */
bool core_embedded_has(const char *text, const char *spelling);

/* The text of a rule that came from a pattern file, and NULL for any other. No folder has such a
 * rule, so a pattern that is written must carry it too. */
const char *core_rule_embedded_text(const core_rule *rule);

/* Where to search before GRIDSTEP_RULES and an installed Golly. Any may be NULL. */
typedef struct {
    const char *beside;
    const char *rules_dir; /* one, or several with colons between them */
    bool takes_paths;      /* the text is the user's own, so it may be the path of a rule file */
    core_embedded_rules embedded; /* these come before all else */
} core_rule_places;

/* Whether the path ends in .rule, .table or .tree. */
bool core_is_rule_path(const char *path);

/* As core_rule_parse, but also looks for a rule file. */
bool core_rule_find(const char *text, const core_rule_places *places, const core_rule **rule,
                    core_domain *domain, gridstep_error *err);

/* Compiles the contents of a .rule, .table or .tree file. `path` gives the rule its name, and is
 * not opened. */
bool core_rule_compile(const char *path, const char *text, size_t size, const core_rule **rule,
                       gridstep_error *err);

/* The same for a file that is open. */
bool core_rule_read(base_input *in, const core_rule **rule, gridstep_error *err);

/* Makes a rule again from its `name` and its `file_text`, which may be NULL. */
bool core_rule_remake(const char *name, const char *text, size_t size, const core_rule **rule,
                      gridstep_error *err);

#endif
