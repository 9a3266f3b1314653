#include "engine/core/ops.h"

enum { GROUPS_PER_UNIT = 8 };

bool engine_build(device_context *device, base_text *source, device_program **program,
                  gridstep_error *err)
{
    const bool ok = base_text_ok(source, err) && device_build(device, source->data, program, err);
    base_text_free(source);
    return ok;
}

void engine_build_ahead(device_context *device, const base_text *source)
{
    if (source->data && !source->failed) device_build_ahead(device, source->data);
}

void engine_ops_close(engine_ops *ops)
{
    device_release(&ops->staging);
    device_program_free(ops->program);
    device_program_free(ops->view_program);
}

device_range engine_share_range(const device_context *device, size_t group_size, uint64_t items,
                                size_t members)
{
    const uint64_t units = device_describe(device)->about.compute_units;
    const uint64_t most =
        base_ceil_div(BASE_MIN(units * GROUPS_PER_UNIT, ENGINE_MOST_GROUPS), members);
    return (device_range){BASE_CLAMP(items / group_size, 1, most), group_size, members};
}

device_range engine_ops_range(const engine_ops *ops, uint64_t items)
{
    return engine_share_range(ops->device, ops->group_size, items, 1);
}

bool engine_reserve(device_context *device, uint64_t bytes, device_buffer *buffer,
                    gridstep_error *err)
{
    if (bytes <= buffer->bytes) return true;
    device_buffer larger;
    if (!device_allocate(device, bytes, &larger, err)) return false;
    device_release(buffer);
    *buffer = larger;
    return true;
}

bool engine_ops_reserve(engine_ops *ops, uint64_t bytes, gridstep_error *err)
{
    return engine_reserve(ops->device, bytes, &ops->staging, err);
}

bool engine_upload(device_context *device, const void *from, size_t bytes, device_buffer *buffer,
                   gridstep_error *err)
{
    return !bytes || (device_allocate(device, bytes, buffer, err) &&
                      device_write(device, *buffer, 0, from, bytes, err));
}
