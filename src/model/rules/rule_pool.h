/* Arrays of words, each stored once and known by its number, so that equal means identical. */
#ifndef MODEL_RULE_POOL_H
#define MODEL_RULE_POOL_H

#include "base/error.h"

/* Start it as {0}, add freely, and check `failed` at the end. */
typedef struct {
    uint32_t *words, *ends, *slots;
    size_t word_count, word_capacity, count, end_capacity, slot_count;
    bool failed; /* memory ran out */
} model_pool;

/* Numbers count up from 0. `words` must not lie in the pool. Once it has failed, this returns 0,
 * and nothing may be read from it. */
uint32_t model_pool_add(model_pool *pool, const uint32_t *words, size_t length);

void model_pool_free(model_pool *pool);

/* Valid until the next addition. */
static inline const uint32_t *model_pool_at(const model_pool *pool, uint32_t number)
{
    return pool->words + (number ? pool->ends[number - 1] : 0);
}

static inline size_t model_pool_length(const model_pool *pool, uint32_t number)
{
    return pool->ends[number] - (number ? pool->ends[number - 1] : 0);
}

/* A growing array of words, used in the same way. */
typedef struct {
    uint32_t *words;
    size_t count, capacity;
    bool failed;
} model_words;

void model_words_add(model_words *list, uint32_t word);

#endif
