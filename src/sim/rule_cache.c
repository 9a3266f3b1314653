#include "sim/rule_cache.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

/* Past this only rule files are kept: a search through thousands would cost more than parsing. */
enum { MAX_NOTATIONS = 64 };

typedef struct sim_cached_rule {
    char *key;
    const core_rule *rule;
    core_domain domain;
} entry;

static char *key_of(const char *text, const core_rule_places *places)
{
    const char *beside = places->beside ? places->beside : "";
    const char *embedded = places->embedded.text ? places->embedded.text : "";
    return base_format("%d %zu %zu %zu %s%s%s%s", places->takes_paths, strlen(text), strlen(beside),
                       strlen(embedded), text, beside, embedded,
                       places->rules_dir ? places->rules_dir : "");
}

/* Takes over the key. Being unable to remember is no failure. */
static void remember(sim_rule_cache *cache, entry found)
{
    entry *entries =
        cache->count < MAX_NOTATIONS || found.rule->file_text
            ? base_grow(cache->entries, &cache->capacity, cache->count + 1, sizeof found)
            : NULL;
    if (!entries) {
        free(found.key);
        return;
    }
    core_rule_hold(found.rule);
    cache->entries = entries;
    cache->entries[cache->count++] = found;
}

bool sim_rule_cache_find(sim_rule_cache *cache, const char *text, const core_rule_places *places,
                         const core_rule **rule, core_domain *domain, gridstep_error *err)
{
    char *key = key_of(text, places);
    if (!key) return base_out_of_memory(err);
    for (size_t i = 0; i < cache->count; i++) {
        if (strcmp(cache->entries[i].key, key) != 0) continue;
        *rule = core_rule_hold(cache->entries[i].rule);
        *domain = cache->entries[i].domain;
        free(key);
        return true;
    }
    if (!core_rule_find(text, places, rule, domain, err)) {
        free(key);
        return false;
    }
    remember(cache, (entry){key, *rule, *domain});
    return true;
}

void sim_rule_cache_free(sim_rule_cache *cache)
{
    for (size_t i = 0; i < cache->count; i++) {
        free(cache->entries[i].key);
        core_rule_release(cache->entries[i].rule);
    }
    free(cache->entries);
    *cache = (sim_rule_cache){0};
}
