/* A model's arrays in host memory, and what lies past their edges. */
#ifndef REFERENCE_ARRAYS_H
#define REFERENCE_ARRAYS_H

#include "model/stencil.h"

/* These two move `count` values of a stored type, from value `first` on. Storing wraps. */
void reference_load(model_type type, const void *values, int64_t first, int count, model_bits *out);
void reference_store(model_type type, void *values, int64_t first, int count, const model_bits *in);

/* Reads an array for `count` cells along x from `start`. They may lie off the grid. */
void reference_read(const model_stencil *model, int array, const void *values,
                    const int64_t start[MODEL_MOST_AXES], int count, model_bits *out);

#endif
