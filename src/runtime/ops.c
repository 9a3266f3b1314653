#include "runtime/ops.h"

bool runtime_build(device_context *device, base_text *source, device_program **program,
                   gridstep_error *err)
{
    const bool ok = base_text_ok(source, err) && device_build(device, source->data, program, err);
    base_text_free(source);
    return ok;
}

void runtime_build_ahead(device_context *device, const base_text *source)
{
    if (source->data && !source->failed) device_build_ahead(device, source->data);
}

void runtime_ops_close(runtime_ops *ops)
{
    device_release(&ops->staging);
    device_program_free(ops->program);
    device_program_free(ops->view_program);
}

device_range runtime_share_range(const device_context *device, size_t group_size, uint64_t items,
                                 size_t members)
{
    const device_profile *profile = device_describe(device);
    const uint64_t units = profile->about.compute_units;
    const uint64_t limit =
        base_ceil_div(BASE_MIN(units * profile->groups_per_unit, RUNTIME_MAX_GROUPS), members);
    return (device_range){BASE_CLAMP(items / group_size, 1, limit), group_size, members};
}

device_range runtime_ops_range(const runtime_ops *ops, uint64_t items)
{
    return runtime_share_range(ops->device, ops->group_size, items, 1);
}

bool runtime_reserve(device_context *device, uint64_t bytes, device_buffer *buffer,
                     gridstep_error *err)
{
    if (bytes <= buffer->bytes) return true;
    device_buffer larger;
    if (!device_allocate(device, bytes, &larger, err)) return false;
    device_release(buffer);
    *buffer = larger;
    return true;
}

bool runtime_ops_reserve(runtime_ops *ops, uint64_t bytes, gridstep_error *err)
{
    return runtime_reserve(ops->device, bytes, &ops->staging, err);
}

bool runtime_upload(device_context *device, const void *from, size_t bytes, device_buffer *buffer,
                    gridstep_error *err)
{
    return !bytes || (device_allocate(device, bytes, buffer, err) &&
                      device_write(device, *buffer, 0, from, bytes, err));
}
