/* Applies a patch to a rule's cells where they lie on the device. */
#ifndef DENSE_EDIT_H
#define DENSE_EDIT_H

#include "backends/dense/buffers.h"
#include "core/patch.h"

/* A box as the kernels take it. */
typedef struct {
    int64_t left, top, right, bottom;
} dense_sides;

/* The sides of a box, counted from (x, y). */
dense_sides dense_sides_of(core_box box, int64_t x, int64_t y);

/* Builds the kernels, and puts the patch's tiles in the staging buffer for them. */
bool dense_patch_upload(runtime_ops *ops, const core_patch *patch, gridstep_error *err);

/* For a lone member, whose box holds the cells that the patch sets. */
bool dense_patch_box(dense_buffers *buffers, const core_patch *patch, gridstep_error *err);

#endif
