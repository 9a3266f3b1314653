/* The transitions of a rule table, and how they become a decision diagram. */
#ifndef CORE_RULES_RULE_TRANSITIONS_H
#define CORE_RULES_RULE_TRANSITIONS_H

#include "core/rules/rule_tree.h"

enum { CORE_SET_WORDS = CORE_MAX_STATES / 32 };

/* A bit for each state. */
typedef struct {
    uint32_t words[CORE_SET_WORDS];
} core_state_set;

static inline bool core_state_set_has(const uint32_t *words, uint32_t state)
{
    return words[state / 32] >> state % 32 & 1;
}

static inline void core_state_set_add(core_state_set *set, uint32_t state)
{
    set->words[state / 32] |= 1U << state % 32;
}

/* Zero it, and set `states` and `places`. */
typedef struct {
    int states;
    /* For each neighbour that the diagram reads, in its order: a digit, which is that neighbour's
     * place in a transition's ring, or '-' if the table ignores it. */
    const char *places;
    core_pool sets, tests;
    core_words firsts; /* the first test of each transition, in the table's order */
    size_t work;       /* the tests made so far, repeats included */
} core_transitions;

/* The number by which a transition names a set. */
uint32_t core_transitions_set(core_transitions *all, const core_state_set *set);

typedef struct {
    uint32_t middle, ring[8]; /* sets */
    uint32_t next;            /* a state */
    bool is_unordered;        /* the neighbours may match the ring in any order */
} core_transition;

/* It applies wherever no earlier one does. */
void core_transitions_add(core_transitions *all, const core_transition *transition);

/* Makes a diagram, which the caller frees, or refuses if it would be too large. */
bool core_transitions_compile(core_transitions *all, core_diagram *diagram, uint32_t *root,
                              gridstep_error *err);

void core_transitions_free(core_transitions *all);

#endif
