/* A way for kernels/families/stencil_pipeline.cl to step a model, and what that costs. */
#ifndef PLANNER_STENCIL_PIPELINE_COST_H
#define PLANNER_STENCIL_PIPELINE_COST_H

#include "compiler/codegen/pipeline.h"
#include "planner/stencil_source.h"

typedef struct {
    codegen_pipeline_shape shape;
    uint64_t lanes_x, lanes_rows;
    planner_extent tile;
    uint64_t unroll, prefetch_planes, register_limit;
    uint64_t unrolled; /* as in a plan */
    double cycles;     /* for each step */
} planner_pipeline_design;

/* The width of a tile, if this many lanes of each row store nothing; 0 if that is too many. */
uint64_t planner_pipeline_tile_x(const codegen_stencil *stencil,
                                 const planner_pipeline_design *design, int halo_lanes);

/* Arranges the lanes and cuts the grid for this loop. False if it does not fit, or would take too
 * long to compile. */
bool planner_design_pipeline(const planner_stencil_job *job, const codegen_pipeline *pipeline,
                             planner_pipeline_design *design);

#endif
