/* The items of a .npy file in C order, whatever the file's own, in bounded memory. */
#ifndef FORMATS_NPY_ITEMS_H
#define FORMATS_NPY_ITEMS_H

#include "formats/npy_header.h"

/* Start it with an input whose header has been read, and that header. End with npy_items_free. */
typedef struct {
    base_input *in;
    npy_header header;
    int64_t taken;

    /* For Fortran order, which is transposed a band of rows at a time. */
    FILE *copy; /* of an input that is not a regular file */
    int fd;
    int64_t data_at, band_first, band_end;
    unsigned char *band;
} npy_items;

/* Valid until the next call of npy_items_take. */
typedef struct {
    const unsigned char *bytes;
    int64_t first, count;
} npy_run;

/* Takes from 1 to `max_count` of the remaining items. */
bool npy_items_take(npy_items *items, int64_t max_count, npy_run *run, gridstep_error *err);

/* Call it after the last item. Warns of trailing data, and verifies a gzip checksum. */
bool npy_items_end(npy_items *items, base_logger logger, gridstep_error *err);
void npy_items_free(npy_items *items);

bool npy_fail_as_short(const base_input *in, gridstep_error *err);

#endif
