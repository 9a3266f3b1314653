/* What the stencil families share, private to this folder. */
#ifndef FAMILIES_STENCIL_SOURCE_H
#define FAMILIES_STENCIL_SOURCE_H

#include "families/source.h"
#include "families/stencils.h"

extern const families_stencil_entry families_stencil_gpu, families_stencil_cpu,
    families_stencil_direct;

/* A number for each direction of kernels/common/tiles.cl. */
typedef struct {
    uint64_t x, rows, planes;
} families_extent;

families_extent families_grid_extent(const codegen_stencil *stencil);
families_extent families_reach(const codegen_stencil *stencil);

void families_define(base_text *source, const char *name, uint64_t value);

/* Starts a program, up to and including stencil.cl. */
void families_start_stencil(const codegen_stencil *stencil, size_t group_size, size_t width,
                            base_text *source);

/* Adds EDGE_UPDATE and tiles.cl, and returns the number of tiles. */
uint64_t families_add_tiles(const codegen_stencil *stencil, families_extent tile,
                            base_text *source);

/* Adds stencil_direct.cl. */
families_launch families_add_direct(const codegen_stencil *stencil, size_t group_size,
                                    base_text *source);

#endif
