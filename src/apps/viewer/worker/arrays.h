/* Reads a rule's cells and a model's fields and constants alike, by their index in a viewer_view.
 */
#ifndef VIEWER_ARRAYS_H
#define VIEWER_ARRAYS_H

#include "apps/viewer/messages.h"
#include "apps/viewer/regions.h"

/* A rule's cells are a field of bytes with no name. Past the last array the role is 0. */
gridstep_variable viewer_array(const gridstep_sim *sim, uint64_t index);

size_t viewer_item_size(const gridstep_variable *array);

/* The part of an array that holds a region of the grid. A constant may have only one axis. */
gridstep_region viewer_array_region(const gridstep_variable *array, gridstep_region region);

/* Gives the values of a region, as viewer_array_region has it. The caller frees them. NULL after a
 * failure. */
void *viewer_read(gridstep_sim *sim, const gridstep_variable *array, const gridstep_region *region,
                  gridstep_error *err);

/* The value of one cell, or NaN if it is off the grid. */
double viewer_value_at(gridstep_sim *sim, uint64_t index, const int64_t cell[3]);

/* The values at evenly spaced cells of a line, from one end to the other; NaN off the grid. */
void viewer_sample_line(gridstep_sim *sim, uint64_t index, const int64_t from[3],
                        const int64_t to[3], size_t count, float *values);

#endif
