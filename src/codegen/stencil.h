/* A model's code as OpenCL C. Only numbers and our own names are printed, never a user's text. */
#ifndef CODEGEN_STENCIL_H
#define CODEGEN_STENCIL_H

#include "base/text.h"
#include "model/stencil.h"

/* What a kernel family needs to know about a model. The fields that change are its `slots`; they
 * lie one after another in each of the two buffers, and all other arrays in a third. */
typedef struct {
    const model_stencil *model; /* borrowed */
    int slots;
    int slot_of[MODEL_MOST_ARRAYS];       /* MODEL_NONE for an array that never changes */
    uint64_t start[MODEL_MOST_ARRAYS];    /* in its buffer, in cells */
    uint64_t slot_stride, constant_cells; /* in cells */

    int reach[MODEL_MOST_AXES]; /* the farthest that the update reads a slot */
    int care[MODEL_MOST_AXES];  /* a cell this near a side cannot take the grid for a torus */
    /* Among reads that leave the cell's line along the last axis: the slots, and the greatest
     * offset along that axis. */
    uint64_t sideways_slots;
    int sideways_plane;

    int reads;           /* distinct ones, in one cell's update */
    int operations;      /* in one cell's update, roughly weighted by cost */
    bool uses_place;     /* the update reads a coordinate or a constant */
    bool faults_persist; /* a value that is not finite makes its own next value so too */
    bool divides_float32;

    /* The update again, reading only a torus: each boundary has become a choice between cells.
     * `edge_code.failure` is set if that is too large. */
    model_code edge_code;
    model_ref edge_next[MODEL_MOST_ARRAYS];
    int edge_operations; /* 0 if it equals the plain update */
} codegen_stencil;

/* Free the result with codegen_stencil_free, even after a failure. */
bool codegen_stencil_study(const model_stencil *model, codegen_stencil *stencil,
                           gridstep_error *err);
void codegen_stencil_free(codegen_stencil *stencil);

/* For stencil.c: fills in edge_code and edge_next from the nodes that are `needed`. */
void codegen_stencil_lower_edges(codegen_stencil *stencil, const bool *needed);

/* These add the macros that kernels/common/stencil.cl documents. */
void codegen_stencil_constants(const codegen_stencil *stencil, base_text *source);
void codegen_stencil_inits(const codegen_stencil *stencil, base_text *source);
void codegen_stencil_update(const codegen_stencil *stencil, base_text *source);
void codegen_stencil_edge_update(const codegen_stencil *stencil, base_text *source);

#endif
