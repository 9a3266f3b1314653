/* A model's arrays in host memory, and what lies past their edges. */
#ifndef REFERENCE_ARRAYS_H
#define REFERENCE_ARRAYS_H

#include "core/model.h"

/* These two move `count` values of a stored type, from value `first` on. Storing wraps. */
void reference_load(core_type type, const void *values, int64_t first, int count, core_bits *out);
void reference_store(core_type type, void *values, int64_t first, int count, const core_bits *in);

/* Reads an array for `count` cells along x from `start`. They may lie off the grid. */
void reference_read(const core_model *model, int array, const void *values,
                    const int64_t start[CORE_MAX_AXES], int count, core_bits *out);

#endif
