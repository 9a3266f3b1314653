/* Programs, buffers and launch ranges for the kernels that do not step, for rules and models alike.
 */
#ifndef RUNTIME_OPS_H
#define RUNTIME_OPS_H

#include "base/numbers.h"
#include "base/text.h"
#include "device/device.h"

typedef struct {
    device_context *device;
    device_program *program;
    size_t group_size;
    device_buffer staging;        /* results on their way to the host */
    device_program *view_program; /* of src/planner/render.h, built when first needed */
} runtime_ops;

enum { RUNTIME_MAX_GROUPS = 1024 }; /* in a range, for each member */

/* Builds a program, and frees its source. */
bool runtime_build(device_context *device, base_text *source, device_program **program,
                   gridstep_error *err);

/* See device_build_ahead. A source that has failed is left for runtime_build to report. */
void runtime_build_ahead(device_context *device, const base_text *source);

/* Makes a buffer at least this large, forgetting what it held if it must grow. */
bool runtime_reserve(device_context *device, uint64_t bytes, device_buffer *buffer,
                     gridstep_error *err);

/* runtime_reserve for ops->staging. */
bool runtime_ops_reserve(runtime_ops *ops, uint64_t bytes, gridstep_error *err);
void runtime_ops_close(runtime_ops *ops);

/* Makes a buffer with these contents, or none if there are none. */
bool runtime_upload(device_context *device, const void *from, size_t bytes, device_buffer *buffer,
                    gridstep_error *err);

/* The launch range for a kernel that spreads up to `items` of each member with FOR_SHARE. */
device_range runtime_share_range(const device_context *device, size_t group_size, uint64_t items,
                                 size_t members);

/* runtime_share_range for one member and the group size in `ops`. */
device_range runtime_ops_range(const runtime_ops *ops, uint64_t items);

#endif
