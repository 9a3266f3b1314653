/* Finds rules, and remembers them so that the members of a sweep compile a rule file once. */
#ifndef ENGINE_RULE_CACHE_H
#define ENGINE_RULE_CACHE_H

#include "model/rule.h"

/* Start it as {0}. It does not notice a file changing, so it should not outlive one job. */
typedef struct {
    struct engine_cached_rule *entries;
    size_t count, capacity;
} engine_rule_cache;

/* As model_rule_find. */
bool engine_rule_cache_find(engine_rule_cache *cache, const char *text,
                            const model_rule_places *places, const model_rule **rule,
                            model_domain *domain, gridstep_error *err);

void engine_rule_cache_free(engine_rule_cache *cache);

#endif
