/* Interns arrays of words: each is stored once and identified by its number. */
#ifndef CORE_RULES_RULE_POOL_H
#define CORE_RULES_RULE_POOL_H

#include "base/error.h"

/* Start it as {0}, add freely, and check `failed` at the end. */
typedef struct {
    uint32_t *words, *ends, *slots;
    size_t word_count, word_capacity, count, end_capacity, slot_count;
    bool failed; /* memory ran out */
} core_pool;

/* Numbers count up from 0. `words` must not lie in the pool. Once it has failed, this returns 0,
 * and nothing may be read from it. */
uint32_t core_pool_add(core_pool *pool, const uint32_t *words, size_t length);

void core_pool_free(core_pool *pool);

/* Valid until the next addition. */
static inline const uint32_t *core_pool_at(const core_pool *pool, uint32_t number)
{
    return pool->words + (number ? pool->ends[number - 1] : 0);
}

static inline size_t core_pool_length(const core_pool *pool, uint32_t number)
{
    return pool->ends[number] - (number ? pool->ends[number - 1] : 0);
}

/* A growing array of words. Start it as {0}, and check `failed` at the end. */
typedef struct {
    uint32_t *words;
    size_t count, capacity;
    bool failed;
} core_words;

void core_words_add(core_words *list, uint32_t word);

#endif
