/* A model as bytes, for another rank. */
#ifndef DISTRIBUTED_PACK_H
#define DISTRIBUTED_PACK_H

#include "core/model.h"

/* The caller frees the bytes; NULL if memory ran out. */
void *slab_pack_model(const core_model *model, size_t *size);

/* Makes them a model again, without its text, files, formulas and messages. It has room for one
 * more table for each pass. The caller frees *out, even after a failure. */
bool slab_unpack_model(const void *bytes, core_model **out, gridstep_error *err);

#endif
