/* The shape in which kernels/families/stencil_gpu.cl holds a model, and what that shape costs. */
#ifndef PLANNER_STENCIL_GPU_SHAPE_H
#define PLANNER_STENCIL_GPU_SHAPE_H

#include "planner/stencil_source.h"

typedef struct {
    uint64_t patch_x, patch_rows, lanes_x, lanes_rows;
} planner_layout;

/* The members are named after the kernel's constants. */
typedef struct {
    planner_layout layout;
    uint64_t depth, lag, unroll_planes, ahead, buffers, message_numbers, messages;
    uint64_t group, cells; /* the lanes, and the cells of a patch */
    planner_extent run, tile;
    bool shifts_x, shifts_rows;
    uint64_t packet; /* the cells in one load or store */
    uint64_t pieces; /* how many of those take the place of one at a round width */
    bool rows_in_subgroup, always_checks_sides;
    bool is_cached;                     /* both buffers stay on the chip */
    uint64_t registers, register_limit; /* that a lane needs at least, and that it is given */
    uint64_t unrolled;                  /* as in a plan */
    /* A lane's work for each plane, weighted by cost: the instructions that it issues, the words
     * that it exchanges, and the bytes that it loads and stores. */
    double instructions, exchanges, bytes;
    double extra_pieces; /* its stores beyond those of a round width */
} planner_gpu_shape;

/* Fills in all but the tile's planes. False if it does not fit, or would take too long to compile.
 */
bool planner_make_gpu_shape(const planner_stencil_job *job, planner_layout layout, uint64_t depth,
                            planner_gpu_shape *shape);

/* The constants of the kernel's two files. */
void planner_define_gpu_shape(const planner_stencil_job *job, const planner_gpu_shape *shape,
                              base_text *source);

#endif
