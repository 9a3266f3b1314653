/* How kernels/families/stencil_gpu.cl holds a model, and what that takes. */
#ifndef PLANNER_STENCIL_GPU_SHAPE_H
#define PLANNER_STENCIL_GPU_SHAPE_H

#include "planner/stencil_source.h"

enum { PLANNER_MAX_REGISTERS = 255 }; /* in a lane */

typedef struct {
    uint64_t patch_x, patch_rows, lanes_x, lanes_rows;
} planner_layout;

/* The names are the kernel's. */
typedef struct {
    planner_layout form;
    uint64_t depth, lag, turn, ahead, boxes, letter, letters;
    uint64_t group, cells; /* the lanes, and the cells of a patch */
    planner_extent run, tile;
    bool is_teamed, minds_sides;
    bool is_cached;                /* both buffers stay on the chip */
    uint64_t registers, allowance; /* that a lane needs at least, and that it is given */
    uint64_t unrolled;             /* as in a plan */
    /* A lane's work for each plane, weighted by cost: the instructions that it issues, the words
     * that it trades, and the bytes that it loads and stores. */
    double instructions, trades, bytes;
} planner_gpu_shape;

/* All but the tile's planes. False if it does not fit, or would take too long to compile. */
bool planner_make_gpu_shape(const planner_stencil_job *job, planner_layout form, uint64_t depth,
                            planner_gpu_shape *shape);

/* The constants of the kernel's two files. */
void planner_define_gpu_shape(const planner_stencil_job *job, const planner_gpu_shape *shape,
                              base_text *source);

#endif
