/* Rules, as plain data. A rule never changes once it is made, so simulations share it. */
#ifndef MODEL_RULE_H
#define MODEL_RULE_H

#include "base/input.h"
#include "model/domain.h"

enum { MODEL_MOST_STATES = 256, MODEL_MOST_RANGE = 500 };

/* In the first two kinds only state 1 counts as a neighbour. State 0 becomes 1 if it is born, state
 * 1 stays if it survives, and any other cell that is not 0 becomes (state + 1) % states. */
typedef enum {
    MODEL_MAP,   /* any function of the 3x3 block: B/S, Hensel, MAP, W and Generations rules */
    MODEL_RANGE, /* a function of a count over a wide neighbourhood: Larger than Life and HROT */
    MODEL_TREE   /* any function of the states of the nearest cells: .rule files */
} model_rule_kind;

/* Bit n % 64 of word n / 64 says whether the middle cell is born or survives. From its high bit
 * down, n is NW N NE W C E SW S SE. */
typedef struct {
    uint64_t words[8];
} model_map;

static inline bool model_map_get(const model_map *map, unsigned block)
{
    return map->words[block / 64] >> block % 64 & 1;
}

typedef enum { MODEL_SQUARE, MODEL_DIAMOND, MODEL_DISC } model_shape;

/* How far the neighbourhood extends to each side, `dy` rows from its middle. */
int model_range_reach(model_shape shape, int radius, int dy);

enum { MODEL_BORN = 1, MODEL_SURVIVES = 2 };

typedef struct {
    model_shape shape;
    uint32_t cells; /* in the neighbourhood, always with the middle one */
    uint8_t
        *outcomes; /* MODEL_BORN and MODEL_SURVIVES, for each count of those from 0 to `cells` */
} model_range;

/* A decision diagram. Node n is entries n * states onwards. From the root, take the entry for the
 * state of each of NW NE SW SE N W E S C, or of N W E S C: the last gives the next state, and the
 * others a node with a lower number. Equal nodes are stored once. */
typedef struct {
    int cells; /* 9 or 5 */
    uint32_t node_count, root;
    uint32_t *entries;
    bool middle_first; /* C comes first and not last, which makes some large trees far smaller */
} model_tree;

/* The cell that is read i-th, from 0 for NW to 8 for SE by rows. */
static inline int model_tree_cell(const model_tree *tree, int i)
{
    if (tree->middle_first && i == 0) return 4;
    return "026813574"[9 - tree->cells + i - tree->middle_first] - '0';
}

/* What may be done to a neighbourhood without changing its outcome. */
enum { MODEL_MIRROR_X = 1, MODEL_MIRROR_Y = 2, MODEL_QUARTER_TURN = 4 };

/* A map's block after one of those. */
unsigned model_block_image(unsigned block, unsigned symmetry);

typedef struct {
    model_rule_kind kind;
    int states, radius;
    unsigned symmetries;
    /* By the parity of the step that is being left. They act on cells as Golly stores them, so they
     * differ only for a rule with B0, and never bring an empty block to life. */
    model_map maps[2];
    model_range range;
    model_tree tree;

    char *name;                            /* canonical, without a grid's suffix */
    char *file_text;                       /* of the .rule file; NULL if the name says it all */
    char *path;                            /* that it was read from, or NULL */
    bool has_colours;                      /* the rule's own */
    uint8_t colours[MODEL_MOST_STATES][3]; /* red, green and blue */
    _Atomic(int) holders;
} model_rule;

/* Whoever makes or holds a rule releases it. Both accept NULL. */
const model_rule *model_rule_hold(const model_rule *rule);
void model_rule_release(const model_rule *rule);

/* Whether they step every grid alike. */
bool model_rule_equal(const model_rule *a, const model_rule *b);

/* Whether empty space stays empty. */
bool model_rule_is_quiescent(const model_rule *rule);

/* Refuses a grid that the rule cannot run on. */
bool model_rule_check_domain(const model_rule *rule, const model_domain *domain,
                             gridstep_error *err);

/* As model_domain_suffix, but also empty where Golly would give this rule another grid. */
base_label model_rule_suffix(const model_rule *rule, const model_domain *domain);

/* The bits that a state takes. */
static inline int model_planes_for(int states)
{
    return states <= 2 ? 1 : 32 - __builtin_clz((unsigned)states - 1);
}

/* A map that depends only on the middle cell and the count of the other eight. Bit n is set if a
 * cell with n live neighbours is born, or survives. */
typedef struct {
    uint16_t birth, survival;
} model_counts;

#define MODEL_LIFE ((model_counts){.birth = 1 << 3, .survival = 1 << 2 | 1 << 3})

/* False if the map is not of that kind. */
bool model_map_counts(const model_map *map, model_counts *counts);
model_map model_map_of_counts(model_counts counts);

/* Parses a rule in any of Golly's spellings, or a built-in one's name, and opens no file. *domain
 * is the grid of its suffix, or the plane. */
bool model_rule_parse(const char *text, const model_rule **rule, model_domain *domain,
                      gridstep_error *err);

/* The rule files that follow the cells in a pattern file, each from a line "@RULE NAME" on. */
typedef struct {
    const char *text; /* NULL if there are none */
    const char *file; /* for messages, with the number of the text's first line */
    uint64_t line;
} model_embedded_rules;

/* How many of them have a table or a tree. Gives the name of the first. */
size_t model_embedded_count(const char *text, base_label *first_name);

/* Whether one of those is the rule that `spelling` names. It may have a grid's suffix. */
bool model_embedded_has(const char *text, const char *spelling);

/* The text of a rule that came from a pattern file, and NULL for any other. No folder has such a
 * rule, so a pattern that is written must carry it too. */
const char *model_rule_embedded_text(const model_rule *rule);

/* Where to search before GRIDSTEP_RULES and an installed Golly. Any may be NULL. */
typedef struct {
    const char *beside;
    const char *rules_dir; /* one, or several with colons between them */
    bool takes_paths;      /* the text is the user's own, so it may be the path of a rule file */
    model_embedded_rules embedded; /* these come before all else */
} model_rule_places;

/* Whether the path ends in .rule, .table or .tree. */
bool model_is_rule_path(const char *path);

/* As model_rule_parse, but also looks for a rule file. */
bool model_rule_find(const char *text, const model_rule_places *places, const model_rule **rule,
                     model_domain *domain, gridstep_error *err);

/* Compiles the contents of a .rule, .table or .tree file. `path` gives the rule its name, and is
 * not opened. */
bool model_rule_compile(const char *path, const char *text, size_t size, const model_rule **rule,
                        gridstep_error *err);

/* The same for a file that is open. */
bool model_rule_read(base_input *in, const model_rule **rule, gridstep_error *err);

/* Makes a rule again from its `name` and its `file_text`, which may be NULL. */
bool model_rule_remake(const char *name, const char *text, size_t size, const model_rule **rule,
                       gridstep_error *err);

#endif
