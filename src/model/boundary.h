/* Writes a boundary out as code. A read that may leave the grid becomes "if the cell is at this
 * place, take that neighbour or this value instead". The neighbour is never farther away than the
 * read itself. */
#ifndef MODEL_BOUNDARY_H
#define MODEL_BOUNDARY_H

#include "model/stencil.h"

/* The reading of one array or temporary, by a reader that is on the grid. */
typedef struct {
    model_code *code;
    model_edge edges[MODEL_MOST_AXES][2]; /* no code is added for periodic and computed sides */
    const int64_t *least, *most;          /* the sides that the grid may have */

    /* Along each axis, the reader's int64 coordinate. Where that is MODEL_NONE, the reader is
     * `shift` cells from the cell that is being updated, and MODEL_AT_SIDE finds the sides. */
    model_ref places[MODEL_MOST_AXES];
    int32_t shift[MODEL_MOST_AXES];

    /* The value at an offset from the reader, and that of a fixed side. */
    model_ref (*value_at)(void *context, const int32_t offset[MODEL_MOST_AXES]);
    model_ref (*outside)(void *context, model_bits bits);
    void *context;
} model_boundary_read;

model_ref model_read_through(const model_boundary_read *read,
                             const int32_t offset[MODEL_MOST_AXES]);

/* model_read_through asks only for the offsets between this one and `offset`, along each axis. */
int32_t model_farthest_stand_in(model_edge_kind kind, int32_t offset);

static inline bool model_edges_equal(model_edge a, model_edge b)
{
    return a.kind == b.kind && a.outside == b.outside;
}

static inline bool model_edge_needs_code(model_edge_kind kind)
{
    return kind != MODEL_EDGE_PERIODIC && kind != MODEL_EDGE_COMPUTED;
}

/* Whether a read past the side can give anything but the value of some cell. */
static inline bool model_edge_alters_values(model_edge_kind kind)
{
    return kind == MODEL_EDGE_FIXED || kind == MODEL_EDGE_ANTISYMMETRIC;
}

#endif
