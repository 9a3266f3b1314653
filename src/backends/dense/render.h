/* Draws a rule's cells on the device, in two passes. The first adds up the cells of each block, and
 * the second turns the sums into colours. Only the first depends on how the cells are stored. */
#ifndef DENSE_RENDER_H
#define DENSE_RENDER_H

#include "backends/dense/plain.h"
#include "core/image.h"
#include "runtime/image.h"

typedef struct {
    runtime_ops *ops;
    int planes;
    bool is_wide; /* a block has so many cells that its sums take 64 bits */
    runtime_image image;
} dense_render;

/* The first arguments of the kernels of both passes. */
#define DENSE_RENDER_ARGUMENTS(r)                                                                  \
    DEVICE_BUFFER((r)->ops->staging), RUNTIME_BY_VALUE((r)->image), DEVICE_U32((r)->planes),       \
        DEVICE_U32((r)->is_wide)

/* Builds the program that draws and edits cells, unless it is there. */
bool dense_render_build(runtime_ops *ops, gridstep_error *err);

/* These go before the first pass, given `ops` and `planes`, and after it. */
bool dense_render_begin(dense_render *r, const core_image *image, gridstep_error *err);
bool dense_render_end(const dense_render *r, core_image *image, gridstep_error *err);

/* The whole picture of a member's box. */
bool dense_render_box(runtime_ops *ops, dense_plain cells, uint32_t member, core_image *image,
                      gridstep_error *err);

#endif
