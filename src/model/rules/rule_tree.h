/* Decision diagrams while they are being built. */
#ifndef MODEL_RULE_TREE_H
#define MODEL_RULE_TREE_H

#include "model/rule.h"
#include "model/rules/rule_pool.h"

enum { MODEL_MOST_ENTRIES = 1 << 24 };

/* A node is its level and then its entries. Level 1 gives states, and the root's is 5 or 9. */
typedef struct {
    int states;
    bool middle_first;
    model_pool nodes;
} model_diagram;

static inline uint32_t model_diagram_add(model_diagram *diagram, const uint32_t *node)
{
    return model_pool_add(&diagram->nodes, node, (size_t)diagram->states + 1);
}

static inline size_t model_diagram_entries(const model_diagram *diagram)
{
    return diagram->nodes.word_count - diagram->nodes.count;
}

/* Makes `rule` the simplest that does what `root` does. `symmetries` are already known to hold. */
bool model_rule_set_diagram(model_rule *rule, model_diagram *diagram, uint32_t root,
                            unsigned symmetries, gridstep_error *err);

#endif
