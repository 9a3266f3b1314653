/* Pictures of a rule's cells on an OpenCL device. */
#ifndef SPARSE_RENDER_H
#define SPARSE_RENDER_H

#include "backends/sparse/pool.h"
#include "runtime/image.h"

/* Builds the program of planner_cells_view_source, unless it is there. */
bool sparse_render_build(runtime_ops *ops, gridstep_error *err);

/* These two colour the blocks of a member, which must lie on its grid. */
bool sparse_render_box(runtime_ops *ops, dense_plain cells, uint32_t member,
                       const core_sampling *sampling, const core_colours *colours,
                       core_pixel *pixels, gridstep_error *err);
bool sparse_render_tiles(sparse_pool *pool, uint32_t member, const core_sampling *sampling,
                         const core_colours *colours, core_pixel *pixels, gridstep_error *err);

#endif
