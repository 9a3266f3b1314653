/* The header of a .npy file, versions 1.0 to 3.0, and the numbers that follow it. */
#ifndef FORMATS_NPY_HEADER_H
#define FORMATS_NPY_HEADER_H

#include "base/input.h"
#include "base/output.h"
#include "base/text.h"
#include "core/code.h"

#define FORMATS_NPY_MAGIC "\x93NUMPY"

/* The data that we write starts at a multiple of 64 bytes. Any of our shapes fits in this much. */
enum { NPY_MAX_AXES = 8, NPY_HEADER_BYTES = 128 };

typedef struct {
    char kind; /* NumPy's letter: b, i, u, f or c */
    size_t item_size;
    bool big_endian, fortran_order;
    int axes;
    int64_t shape[NPY_MAX_AXES];
} npy_header;

/* Reads from the magic string up to the first item. */
bool npy_read_header(base_input *in, npy_header *header, gridstep_error *err);

/* Sets the kind, the item size and the byte order from the Python text that follows `'descr':`.
 * False unless an item is one boolean or number. */
bool npy_parse_dtype(const char *text, npy_header *header);

/* An item's value. NaN for a complex number that is not real. */
long double npy_value(const npy_header *header, const unsigned char *item);

/* The header of values as this machine stores them, in C order. The shape is left to fill in. */
npy_header npy_header_of(core_type type);

/* As Python prints it: "(3,)" or "(4, 3)". */
base_str npy_shape_text(const npy_header *header);

/* The size of the data, saturating at UINT64_MAX. */
uint64_t npy_data_bytes(const npy_header *header);

/* Formats a version 1.0 header. */
void npy_format_header(const npy_header *header, unsigned char bytes[NPY_HEADER_BYTES]);

/* Writes the header, after checking that the disk has room for the array. */
bool npy_write_header(base_output *out, const npy_header *header, gridstep_error *err);

#endif
