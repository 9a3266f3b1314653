/* A disk cache for things that are slow to make. Nothing here can fail: an entry that is damaged
 * is a miss, and one that cannot be written is dropped. Processes may share the folder. */
#ifndef BASE_CACHE_H
#define BASE_CACHE_H

#include <stdbool.h>
#include <stddef.h>

/* $GRIDSTEP_CACHE_DIR, else gridstep under $XDG_CACHE_HOME or ~/.cache, created if need be.
 * The caller frees it. NULL if there is no such folder. */
char *base_cache_folder(void);

/* `key` holds everything that the value depends on. The caller frees the result; NULL is a miss. */
void *base_cache_get(const char *key, size_t *size);

/* Returns false if the entry could not be written. */
bool base_cache_put(const char *key, const void *value, size_t size);

#endif
