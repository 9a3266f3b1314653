/* The program that hashes each step of a recording. One serves every model of a type. */
#ifndef PLANNER_DIGEST_H
#define PLANNER_DIGEST_H

#include "base/text.h"
#include "core/code.h"

/* `group_size` is a power of two. */
void planner_digest_source(core_type type, size_t group_size, base_text *source);

#endif
