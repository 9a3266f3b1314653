/* Shared by the families that use kernels/families/life_rows.cl. */
#ifndef PLANNER_LIFE_ROWS_H
#define PLANNER_LIFE_ROWS_H

#include "planner/life.h"

/* The bytes of a row of `cells`, with its two extra vectors. A vector has `segments` bits. */
static inline uint64_t planner_row_bytes(uint64_t segments, int planes, uint64_t cells)
{
    return (base_ceil_div(cells, segments) + 2) * segments / 8 * (uint64_t)planes;
}

/* Starts a program whose rows run along `axis`, up to and including life_rows_layout.cl. */
bool planner_start_rows(const planner_job *job, planner_variant variant, uint64_t segments,
                        int axis, base_text *source, gridstep_error *err);

#endif
