#include "core/rules/rule_pool.h"

#include <stdlib.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "base/memory.h"

/* The slot that holds these words' number plus one, or else the empty one that would. */
static uint32_t *slot_of(const core_pool *pool, const uint32_t *words, size_t length)
{
    const size_t bytes = length * sizeof *words;
    for (size_t i = XXH3_64bits(words, bytes);; i++) {
        uint32_t *slot = &pool->slots[i & (pool->slot_count - 1)];
        if (!*slot || (core_pool_length(pool, *slot - 1) == length &&
                       memcmp(core_pool_at(pool, *slot - 1), words, bytes) == 0))
            return slot;
    }
}

static bool make_room(core_pool *pool, size_t length)
{
    uint32_t *words =
        base_grow(pool->words, &pool->word_capacity, pool->word_count + length + 1, sizeof *words);
    if (words) pool->words = words;
    uint32_t *ends = base_grow(pool->ends, &pool->end_capacity, pool->count + 1, sizeof *ends);
    if (ends) pool->ends = ends;
    if (!words || !ends) return false;
    if (2 * pool->count < pool->slot_count) return true;

    free(pool->slots);
    pool->slot_count = pool->slot_count ? 4 * pool->slot_count : 256;
    pool->slots = calloc(pool->slot_count, sizeof *pool->slots);
    if (!pool->slots) return false;
    for (uint32_t i = 0; i < pool->count; i++)
        *slot_of(pool, core_pool_at(pool, i), core_pool_length(pool, i)) = i + 1;
    return true;
}

uint32_t core_pool_add(core_pool *pool, const uint32_t *words, size_t length)
{
    pool->failed = pool->failed || !make_room(pool, length);
    if (pool->failed) return 0;
    uint32_t *slot = slot_of(pool, words, length);
    if (!*slot) {
        memcpy(pool->words + pool->word_count, words, length * sizeof *words);
        pool->word_count += length;
        pool->ends[pool->count++] = (uint32_t)pool->word_count;
        *slot = (uint32_t)pool->count;
    }
    return *slot - 1;
}

void core_pool_free(core_pool *pool)
{
    free(pool->words);
    free(pool->ends);
    free(pool->slots);
    *pool = (core_pool){0};
}

void core_words_add(core_words *list, uint32_t word)
{
    if (list->count == list->capacity) {
        uint32_t *words = base_grow(list->words, &list->capacity, list->count + 1, sizeof *words);
        list->failed |= !words;
        if (!words) return;
        list->words = words;
    }
    list->words[list->count++] = word;
}
