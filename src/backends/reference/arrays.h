/* A model's arrays in host memory, and what lies past their edges. */
#ifndef REFERENCE_ARRAYS_H
#define REFERENCE_ARRAYS_H

#include "core/model.h"

/* These two move `count` values of a stored type, from value `first` on. Storing wraps. */
void reference_load(core_type type, const void *values, int64_t first, int count, core_bits *out);
void reference_store(core_type type, void *values, int64_t first, int count, const core_bits *in);

/* Stores values of the type that the model computes in. Returns whether all are then finite. */
bool reference_write(const core_model *model, int array, void *values, int64_t first, int count,
                     const core_bits *in);

/* The place of the first value that is NaN or infinite, or else `count`. */
int reference_count_finite(core_type type, const core_bits *values, int count);

/* Moves *at to the cell that stands for it, or else returns the fixed side that it is past. Only
 * that side has a say, however far past it is. A change of sign flips *negates. */
const core_edge *reference_resolve(const core_edge edges[2], int64_t size, int64_t *at,
                                   bool *negates);

/* Reads an array for `count` cells along x from `start`. They may lie off the grid. */
void reference_read(const core_model *model, int array, const void *values,
                    const int64_t start[CORE_MAX_AXES], int count, core_bits *out);

#endif
