/* A .rule file. A tree must lead only to nodes and states that exist, since kernels trust it. */
#include <stdlib.h>

#include "core/rule.h"
#include "fuzz.h"

static void check_tree(const core_rule *rule)
{
    const core_tree *tree = &rule->tree;
    const size_t states = (size_t)rule->states;
    uint8_t *levels = calloc(tree->node_count, 1);
    if (!levels || tree->root != tree->node_count - 1) abort();
    levels[tree->root] = (uint8_t)tree->cells;
    for (uint32_t node = tree->node_count; node-- > 0;) {
        for (size_t state = 0; state < states; state++) {
            const uint32_t entry = tree->entries[node * states + state];
            if (!levels[node] || entry >= (levels[node] == 1 ? states : node)) abort();
            if (levels[node] == 1) continue;
            if (levels[entry] && levels[entry] != levels[node] - 1) abort();
            levels[entry] = levels[node] - 1;
        }
    }
    free(levels);
}

void fuzz_one(const uint8_t *data, size_t size)
{
    gridstep_error err = {0};
    const core_rule *rule = NULL;
    if (core_rule_compile("fuzz.rule", (const char *)data, size, &rule, &err)) {
        if (rule->kind == CORE_TREE) check_tree(rule);
    } else if (err.status != GRIDSTEP_INVALID || !base_starts_with(err.message, "fuzz.rule:")) {
        abort();
    }
    core_rule_release(rule);
    gridstep_error_clear(&err);
}
