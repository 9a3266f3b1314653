/* Host memory. */
#ifndef BASE_MEMORY_H
#define BASE_MEMORY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The memory limit of this process: the smallest of the machine's, the container's and the ulimit.
 * Linux overcommits and kills the process later, so large allocations are checked here first. */
uint64_t base_memory_limit(void);

/* Whether `bytes` is within base_memory_limit. Small amounts cost no system call. */
bool base_memory_fits(double bytes);

/* Returns `array` with room for `count` items, or NULL, in which case `array` is unchanged. */
void *base_grow(void *array, size_t *capacity, size_t count, size_t item_size);

#endif
