/* A .npy array of states, read only as its rows are asked for. */
#ifndef FORMATS_NPY_CELLS_H
#define FORMATS_NPY_CELLS_H

#include "core/bitmap.h"
#include "formats/npy_items.h"
#include "formats/scanner.h"

/* Start it as {0}, and end with npy_cells_free. */
typedef struct {
    npy_items items;
    core_pattern *pattern; /* gets its size, its grid and the states that are seen, but no cells */
    core_box box;
    core_bitmap row;
} npy_cells;

/* Reads the header. */
bool npy_cells_open(npy_cells *cells, base_input *in, core_pattern *pattern, gridstep_error *err);

/* The cells, with their corner here. Each row can be read once, from the top down. */
bool npy_cells_rows(npy_cells *cells, const int64_t corner[CORE_AXES], int planes, core_rows *rows,
                    gridstep_error *err);

/* Reads all the cells into the pattern, as an alternative to npy_cells_rows. */
bool npy_cells_read_all(npy_cells *cells, gridstep_error *err);

void npy_cells_free(npy_cells *cells);

/* Reads a whole array into the scanner's pattern. */
bool formats_read_npy(scanner *s);

#endif
