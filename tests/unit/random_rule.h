/* Random radius-1 rules of each kind, which tend neither to fill a grid nor to empty it. */
#ifndef TESTS_RANDOM_RULE_H
#define TESTS_RANDOM_RULE_H

#include "base/text.h"

/* Each adds a rule's spelling to `text`. `birth` is put before the other birth counts. */
void random_rule_lists(uint64_t *random, const char *birth, int neighbours, base_text *text);
void random_rule_hensel(uint64_t *random, base_text *text);
void random_rule_map(uint64_t *random, bool has_b0, base_text *text);

/* A tree in which a neighbour matters only by which of some classes its state is in. */
typedef struct {
    int states, classes;
    int neighbours;          /* 4 or 8 */
    int memory;              /* the nodes of each level; 0 for a tree that only counts each class */
    bool has_birth_on_empty; /* empty space comes to life */
} random_tree;

/* Adds the text of a .rule file. */
void random_rule_tree(uint64_t *random, const char *name, random_tree shape, base_text *text);

#endif
