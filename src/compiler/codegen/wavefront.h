/* A step as kernels/families/stencil_wavefront.cl takes it: a list of stages, each of which is one
 * loop over cells. A stage reads "values", which are arrays or the outputs of earlier stages, at
 * any offsets. So a temporary that is read at offsets is computed once.
 *
 * A "side" here is twice a direction of kernels/common/tiles.cl, plus 1 for its high end. */
#ifndef CODEGEN_WAVEFRONT_H
#define CODEGEN_WAVEFRONT_H

#include "compiler/codegen/stencil.h"

enum { CODEGEN_SIDES = 6, CODEGEN_MAX_STAGES = 64, CODEGEN_MAX_VALUES = 256 };

/* What a value has past a side that does not wrap. Unless those cells are computed like any other,
 * they are ghost cells, which are filled in afterwards. */
typedef struct {
    int depth; /* 0 if nothing is needed there */
    core_edge_kind kind;
    core_bits outside;
} codegen_wall;

typedef struct {
    core_ref node; /* in the model's `stages` */
    int stage;     /* that computes it; CORE_NONE if it is an array as the step starts */
    int array;
    int next;        /* the value that is this array in the next step */
    bool is_checked; /* for NaN and infinity after every step, and not only the last */
    codegen_wall walls[CODEGEN_SIDES];
    int halo[CODEGEN_SIDES]; /* how far outside a tile the step needs it */
} codegen_stored_value;

/* How far towards each side some reads go. That is negative if they all go the other way. */
typedef struct {
    int towards[CODEGEN_SIDES];
} codegen_reach;

typedef struct {
    int value;
    codegen_reach reach;
    codegen_reach shifted; /* of only those reads that have an offset along x */
} codegen_stage_input;

typedef struct {
    core_code code; /* in which a CORE_READ's index is that of an input */
    codegen_stage_input inputs[CORE_MAX_ARRAYS];
    int outputs[CORE_MAX_ARRAYS];    /* values */
    core_ref roots[CORE_MAX_ARRAYS]; /* their nodes */
    int input_count, output_count;
    int halo[CODEGEN_SIDES]; /* how far outside a tile it is computed */
    int past[CODEGEN_SIDES]; /* how far past a wall, at most */
    int operations, reads;   /* as in codegen_stencil */
    /* The largest spans of any input: of all its reads, and of those at an offset along x. Last,
     * the largest such offset. */
    int read_planes, held_planes, held_rows, held_cells;
} codegen_stage;

typedef struct {
    const codegen_stencil *stencil;
    codegen_stage stages[CODEGEN_MAX_STAGES];
    codegen_stored_value values[CODEGEN_MAX_VALUES]; /* the arrays come first */
    int stage_count, value_count, array_count;
    int operations;           /* of all the stages; at least 1 */
    int reach[CODEGEN_SIDES]; /* of a whole step */
    bool wraps[CODEGEN_SIDES / 2];
    /* For each direction: the most cells past a wall, and the deepest cell that a ghost copies.
     */
    int past[CODEGEN_SIDES / 2], mirrored[CODEGEN_SIDES / 2];
} codegen_wavefront;

/* NULL if the model has no such form, or if memory ran out. */
codegen_wavefront *codegen_wavefront_make(const codegen_stencil *stencil);
void codegen_wavefront_free(codegen_wavefront *wavefront);

/* The cells along a direction from the first that is read to the last. */
static inline int codegen_span(const codegen_reach *reach, int direction)
{
    const int low = 2 * direction, span = reach->towards[low] + reach->towards[low + 1] + 1;
    return span > 0 ? span : 0;
}

static inline bool codegen_has_ghosts(codegen_wall wall)
{
    return wall.depth && wall.kind != CORE_EDGE_COMPUTED;
}

static inline bool codegen_is_mirror(codegen_wall wall)
{
    return codegen_has_ghosts(wall) && wall.kind != CORE_EDGE_FIXED;
}

/* ---- Rings ---- */

/* The planes of values lie in rings, which they share as variables share registers. Cell (row,
 * plane) of a value lies `row_shift` and `plane_shift` back in its ring. */
typedef struct {
    int ring, plane_shift, row_shift;
} codegen_ring_place;

typedef struct {
    int steps;
    codegen_ring_place *places; /* of each value in each step, and then of the arrays at the end */
    int ring_count, lengths[CODEGEN_MAX_VALUES]; /* in planes */
    int planes, max_row_shift;                   /* over all the rings */
    /* For each output, the input of its stage that it is written over in every step, or CORE_NONE.
     * It then starts at that input's first plane and, unless that is further on, its first row. */
    int overwritten[CODEGEN_MAX_VALUES];
} codegen_rings;

/* For stages that each take `batch` planes at a time. False if memory ran out. The caller frees
 * `places` in any case. */
bool codegen_assign_rings(const codegen_wavefront *wavefront, int steps, int batch,
                          codegen_rings *rings);

/* For wavefront_stages.c: sets every halo, and the step's reach. */
void codegen_find_halos(codegen_wavefront *wavefront);

/* ---- Source ---- */

/* The macros for the tables of the rings and the arrays, and for one inclusion of
 * stencil_wavefront_stage.cl. */
void codegen_wavefront_tables(const codegen_wavefront *wavefront, const codegen_rings *rings,
                              base_text *source);
void codegen_wavefront_stage(const codegen_wavefront *wavefront, const codegen_rings *rings,
                             int number, bool can_scale, base_text *source);

#endif
