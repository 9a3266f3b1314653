/* The program that hashes each step of a recording. One serves every model of a type. */
#ifndef FAMILIES_DIGEST_H
#define FAMILIES_DIGEST_H

#include "base/text.h"
#include "model/code.h"

/* `group_size` is a power of two. */
void families_digest_source(model_type type, size_t group_size, base_text *source);

#endif
