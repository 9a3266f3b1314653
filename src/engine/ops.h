/* What is done to cells on the device other than stepping them: the kernels of kernels/ops, and
 * transfers. All of it works on the plain layout, and so serves every family. */
#ifndef ENGINE_OPS_H
#define ENGINE_OPS_H

#include "device/device.h"
#include "model/pattern.h"

/* Cells in the plain layout. The buffer is borrowed. */
typedef struct {
    device_buffer buffer;
    model_box box;
} engine_plain;

typedef struct {
    device_context *device;
    device_program *program;
    size_t group_size;
    device_buffer staging; /* results on their way to the host */
} engine_ops;

enum { ENGINE_MOST_GROUPS = 1024 }; /* in an engine_ops_range */

/* Builds a program, and frees its source. */
bool engine_build(device_context *device, base_text *source, device_program **program,
                  gridstep_error *err);

/* Makes `staging` at least this large. */
bool engine_ops_reserve(engine_ops *ops, uint64_t bytes, gridstep_error *err);
void engine_ops_close(engine_ops *ops);

/* The launch for a kernel that spreads this many items with FOR_SHARE. */
device_range engine_ops_range(const engine_ops *ops, uint64_t items);

/* These three write every cell of `to`. */
bool engine_ops_load(engine_ops *ops, model_rows cells, model_box box, engine_plain to,
                     gridstep_error *err);
bool engine_ops_soup(engine_ops *ops, const model_soup *soup, engine_plain to, gridstep_error *err);
bool engine_ops_crop(engine_ops *ops, engine_plain from, engine_plain to, gridstep_error *err);

bool engine_ops_census(engine_ops *ops, engine_plain cells, model_census *census,
                       gridstep_error *err);

/* Fills `rows` as model_rows does. */
bool engine_ops_read(engine_ops *ops, engine_plain cells, model_box box, uint64_t *rows,
                     gridstep_error *err);

#endif
