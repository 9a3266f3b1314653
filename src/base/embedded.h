/* Files compiled into the library by embed.c. */
#ifndef BASE_EMBEDDED_H
#define BASE_EMBEDDED_H

#include <stddef.h>
#include <string.h>

typedef struct {
    const char *name; /* without its folder; NULL ends a table */
    const char *data; /* followed by a zero byte */
    size_t size;
} base_embedded;

static inline const base_embedded *base_embedded_find(const base_embedded *table, const char *name)
{
    for (; table->name; table++)
        if (strcmp(table->name, name) == 0) return table;
    return NULL;
}

#endif
