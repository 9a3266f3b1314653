/* Host memory. */
#ifndef BASE_MEMORY_H
#define BASE_MEMORY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The most that this process could use: the machine's memory, or its container's or ulimit's.
 * Linux grants more than it has and kills the process later, so large jobs ask here first. */
uint64_t base_memory_limit(void);

/* Whether this much is within that limit. Quick for small amounts. */
bool base_memory_has(double bytes);

/* Returns `array` with room for `count` items, or NULL, in which case `array` is unchanged. */
void *base_grow(void *array, size_t *capacity, size_t count, size_t item_size);

#endif
