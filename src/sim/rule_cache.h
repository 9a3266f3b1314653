/* Finds rules, and remembers them so that the members of a sweep compile a rule file once. */
#ifndef SIM_RULE_CACHE_H
#define SIM_RULE_CACHE_H

#include "core/rule.h"

/* Start it as {0}. It does not notice a file changing, so it should not outlive one job. */
typedef struct {
    struct sim_cached_rule *entries;
    size_t count, capacity;
} sim_rule_cache;

/* As core_rule_find. */
bool sim_rule_cache_find(sim_rule_cache *cache, const char *text, const core_rule_places *places,
                         const core_rule **rule, core_domain *domain, gridstep_error *err);

void sim_rule_cache_free(sim_rule_cache *cache);

#endif
