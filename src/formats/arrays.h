/* The arrays of a view as NumPy and NetCDF see them, each with its own shape. */
#ifndef FORMATS_ARRAYS_H
#define FORMATS_ARRAYS_H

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

#endif
