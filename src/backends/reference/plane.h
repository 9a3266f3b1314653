/* The unbounded plane for the reference. The plane is ruled into squares, and a square that has
 * live cells keeps a box round them. Every step computes afresh each cell within reach of one. */
#ifndef REFERENCE_PLANE_H
#define REFERENCE_PLANE_H

#include "backends/reference/reference.h"
#include "core/tiles.h"

/* Start it as {rule}. */
typedef struct {
    const core_rule *rule; /* borrowed */
    uint64_t step;
    struct reference_piece {
        int64_t square[CORE_AXES]; /* its corner */
        reference_grid grid;       /* whose box lies in the square */
    } * pieces;                    /* in reading order */
    size_t count, capacity;
} reference_plane;

/* After a failure of either the plane is unchanged. The tiles are sorted. */
bool reference_plane_load(reference_plane *plane, core_tiles *tiles, gridstep_error *err);
bool reference_plane_step(reference_plane *plane, gridstep_error *err);

core_stats reference_plane_stats(const reference_plane *plane);

/* Leaves it empty. */
void reference_plane_free(reference_plane *plane);

#endif
