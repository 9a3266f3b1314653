/* How kernels/families/stencil_gpu.cl holds a model, and what that takes. */
#ifndef FAMILIES_STENCIL_GPU_SHAPE_H
#define FAMILIES_STENCIL_GPU_SHAPE_H

#include "families/stencil_source.h"

enum { FAMILIES_MOST_REGISTERS = 255 }; /* in a lane */

typedef struct {
    uint64_t patch_x, patch_rows, lanes_x, lanes_rows;
} families_layout;

/* The names are the kernel's. */
typedef struct {
    families_layout form;
    uint64_t depth, lag, turn, ahead, boxes, letter, letters;
    uint64_t group, cells; /* the lanes, and the cells of a patch */
    families_extent run, tile;
    bool is_teamed, minds_sides;
    bool is_cached;                /* both buffers stay on the chip */
    uint64_t registers, allowance; /* that a lane needs at least, and that it is given */
    uint64_t unrolled;             /* as in a plan */
    /* A lane's work for each plane, weighted by cost: the instructions that it issues, the words
     * that it trades, and the bytes that it loads and stores. */
    double instructions, trades, bytes;
} families_gpu_shape;

/* All but the tile's planes. False if it does not fit, or would take too long to compile. */
bool families_make_gpu_shape(const families_stencil_job *job, families_layout form, uint64_t depth,
                             families_gpu_shape *shape);

/* The constants of the kernel's two files. */
void families_define_gpu_shape(const families_stencil_job *job, const families_gpu_shape *shape,
                               base_text *source);

#endif
