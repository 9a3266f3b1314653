/* What the families share that step kernels/families/life_rows.cl. */
#ifndef FAMILIES_LIFE_ROWS_H
#define FAMILIES_LIFE_ROWS_H

#include "families/life.h"

enum { FAMILIES_SEGMENTS = 8 * FAMILIES_VECTOR_BYTES };

/* Of a row of so many cells, with its two ends. */
static inline uint64_t families_row_bytes(int planes, uint64_t cells)
{
    return (base_ceil_div(cells, FAMILIES_SEGMENTS) + 2) * FAMILIES_VECTOR_BYTES * (uint64_t)planes;
}

/* Starts a program whose rows run along `axis`, up to and including life_rows_layout.cl. */
bool families_start_rows(const families_job *job, families_form form, int axis, base_text *source,
                         gridstep_error *err);

#endif
