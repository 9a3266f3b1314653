/* The header of a .npy file, versions 1.0 to 3.0, and the numbers that follow it. */
#ifndef FORMATS_NPY_HEADER_H
#define FORMATS_NPY_HEADER_H

#include "base/input.h"

enum { NPY_MOST_AXES = 8 };

typedef struct {
    char kind; /* NumPy's letter: b, i, u, f or c */
    size_t item_size;
    bool big_endian, fortran_order;
    int axes;
    int64_t shape[NPY_MOST_AXES];
} npy_header;

/* Reads from the magic string up to the first item. */
bool npy_read_header(base_input *in, npy_header *header, gridstep_error *err);

/* An item's value. NaN for a complex number that is not real. */
long double npy_value(const npy_header *header, const unsigned char *item);

#endif
