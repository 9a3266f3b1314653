/* Lowers a boundary to code. A read that may leave the grid becomes a select on the cell's
 * position, between nearby cells or a fixed value. None of those cells is farther away than the
 * read itself. */
#ifndef CORE_BOUNDARY_H
#define CORE_BOUNDARY_H

#include "core/model.h"

/* A read of one array or temporary from a cell on the grid. */
typedef struct {
    core_code *code;
    core_edge edges[CORE_MAX_AXES][2];  /* no code is added for periodic and computed sides */
    const int64_t *min_size, *max_size; /* the range of sizes that the grid may have */

    /* Along each axis, the reader's int64 coordinate. Where that is CORE_NONE, the reader is
     * `shift` cells from the cell that is being updated, and CORE_AT_SIDE finds the sides. */
    core_ref places[CORE_MAX_AXES];
    int32_t shift[CORE_MAX_AXES];

    /* The value at an offset from the reader, and that of a cell there past a fixed side. */
    core_ref (*value_at)(void *context, const int32_t offset[CORE_MAX_AXES]);
    core_ref (*outside)(void *context, core_edge side, const int32_t offset[CORE_MAX_AXES]);
    void *context;
} core_boundary_read;

core_ref core_read_with_boundary(const core_boundary_read *read,
                                 const int32_t offset[CORE_MAX_AXES]);

/* core_read_with_boundary reads only offsets between `offset` and the result, along each axis. */
int32_t core_farthest_source(core_edge_kind kind, int32_t offset);

static inline bool core_edges_equal(core_edge a, core_edge b)
{
    return a.kind == b.kind && a.formula == b.formula && (a.formula || a.outside == b.outside);
}

static inline bool core_edge_needs_code(core_edge_kind kind)
{
    return kind != CORE_EDGE_PERIODIC && kind != CORE_EDGE_COMPUTED;
}

/* Whether a read past the side can give anything but the value of some cell. */
static inline bool core_edge_alters_values(core_edge_kind kind)
{
    return kind == CORE_EDGE_FIXED || kind == CORE_EDGE_ANTISYMMETRIC;
}

#endif
