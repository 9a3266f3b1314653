/* The arrays of a view as NumPy and NetCDF see them, each with its own shape. */
#ifndef FORMATS_ARRAYS_H
#define FORMATS_ARRAYS_H

#include "base/numbers.h"
#include "formats/npy_header.h"
#include "formats/writers.h"

/* A field, a constant, or a rule's cells. */
typedef struct {
    const char *name;
    int index;
    core_type type;
    bool is_constant;
    core_block block; /* its values within the view's region */
    int axis_count;
    int axes[CORE_MAX_AXES]; /* those along which it varies, in C order: x comes last */
} formats_array;

formats_array formats_array_of(const formats_view *view, int index);

npy_header formats_array_header(const formats_array *array);

/* The size of the view's first `count` arrays, saturating. With `spreads`, each covers the region.
 */
uint64_t formats_arrays_bytes(const formats_view *view, int count, bool spreads);

/* ---- Going through an array in constant memory ---- */

static inline uint64_t formats_block_values(core_block block)
{
    return base_saturating_mul(
        base_saturating_mul((uint64_t)block.size[0], (uint64_t)block.size[1]),
        (uint64_t)block.size[2]);
}

/* The chunk of a block that follows its first `done` values, which are those of earlier chunks. The
 * chunks run in C order, each has a few megabytes at most, and none is larger than the first. */
core_block formats_chunk_after(core_block block, uint64_t done);

/* Room for any chunk of the array, for the caller to free; or NULL. */
void *formats_chunk_buffer(const formats_array *array);

#endif
