/* The cells of one step as the host sees them, whether they lie on a device, on other ranks, in a
 * file or in memory. Writers, comparisons, copies and pictures all read them through this. */
#ifndef CORE_STATE_H
#define CORE_STATE_H

#include "core/job.h"

/* Copies `count` values of a field or constant, in C order, from its value `first` on. */
typedef bool core_read_fn(void *owner, int array, int64_t first, int64_t count, void *values,
                          gridstep_error *err);

/* It borrows everything, and is valid until the cells change. */
typedef struct {
    core_job job; /* a file's has only what the file says: a grid, or sizes, a type and names */
    uint64_t step;

    /* A rule's states come as bit planes, which are eight times smaller than bytes for Life. */
    core_rows cells;
    core_box live; /* holds all that are not 0 */

    /* A model's values come in their own type. */
    core_read_fn *read;
    void *owner;
    int64_t origin[CORE_MAX_AXES]; /* what a comparison calls the first cell */
} core_state;

/* Receives the next `count` values, which lie in one row. */
typedef bool core_run_fn(void *context, const void *values, int64_t count, gridstep_error *err);

/* Goes through a block of a model's array in C order, in constant memory. */
bool core_state_each_run(const core_state *state, int array, core_block block, core_run_fn *take,
                         void *context, gridstep_error *err);

/* Copies a block of any array to `values` in C order. A rule's state takes a byte. */
bool core_state_read(const core_state *state, int array, core_block block, void *values,
                     gridstep_error *err);

/* The place of a cell in C order. */
static inline int64_t core_index_of(const int64_t size[CORE_MAX_AXES],
                                    const int64_t cell[CORE_MAX_AXES])
{
    return (cell[2] * size[1] + cell[1]) * size[0] + cell[0];
}

/* The values of an array from `first` up to `end`, in host memory. */
typedef struct {
    int64_t first, end;
    size_t item_size;
    void *values;
} core_values;

/* A core_read_fn whose owner is a span for each array. It fails outside the span. */
bool core_values_read(void *spans, int array, int64_t first, int64_t count, void *values,
                      gridstep_error *err);

#endif
