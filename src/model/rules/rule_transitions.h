/* The transitions of a rule table, and how they become a decision diagram. */
#ifndef MODEL_RULE_TRANSITIONS_H
#define MODEL_RULE_TRANSITIONS_H

#include "model/rules/rule_tree.h"

enum { MODEL_SET_WORDS = MODEL_MOST_STATES / 32 };

/* A bit for each state. */
typedef struct {
    uint32_t words[MODEL_SET_WORDS];
} model_state_set;

static inline bool model_state_set_has(const uint32_t *words, uint32_t state)
{
    return words[state / 32] >> state % 32 & 1;
}

static inline void model_state_set_add(model_state_set *set, uint32_t state)
{
    set->words[state / 32] |= 1U << state % 32;
}

/* Start it as {0} with these first two filled in. */
typedef struct {
    int states;
    /* For each neighbour that the diagram reads, in its order: a digit, which is that neighbour's
     * place in a transition's ring, or '-' if the table ignores it. */
    const char *places;
    model_pool sets, tests;
    model_words firsts; /* the first test of each transition, in the table's order */
    size_t work;        /* the tests made so far, repeats included */
} model_transitions;

/* The number by which a transition names a set. */
uint32_t model_transitions_set(model_transitions *all, const model_state_set *set);

typedef struct {
    uint32_t middle, ring[8]; /* sets */
    uint32_t next;            /* a state */
    bool is_unordered;        /* the neighbours may match the ring in any order */
} model_transition;

/* It applies wherever no earlier one does. */
void model_transitions_add(model_transitions *all, const model_transition *transition);

/* Makes a diagram, which the caller frees, or refuses if it would be too large. */
bool model_transitions_compile(model_transitions *all, model_diagram *diagram, uint32_t *root,
                               gridstep_error *err);

void model_transitions_free(model_transitions *all);

#endif
