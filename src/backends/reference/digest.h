/* The step digest of docs/reference/snapshots.md, written from its definition. */
#ifndef REFERENCE_DIGEST_H
#define REFERENCE_DIGEST_H

#include "core/code.h"

/* The sum of the terms of `count` values, the first of which is a state's value number `first`. */
uint64_t reference_digest(core_type type, const void *values, uint64_t first, size_t count);

#endif
