/* Launches kernels, and checks that each enqueued command worked.
 *
 * A command that fails while it runs says so only through a negative status in its own event.
 * clFinish and later commands may succeed all the same. So every command gets an event, and
 * whatever waits for the device then reads the status of each command up to the one it waited for.
 *
 * On NVIDIA's driver an event adds half to the cost of a launch, but there a kernel that fails
 * makes all later commands fail. So launches that repeat a kernel get no event, and the next event
 * covers them. */
#include <inttypes.h>

#include "base/numbers.h"
#include "base/text.h"
#include "device/opencl.h"

static device_command *command_at(device_context *device, size_t i)
{
    return &device->pending.ring[(device->pending.oldest + i) % DEVICE_MAX_PENDING];
}

static void drop_oldest(device_context *device)
{
    device_pending *p = &device->pending;
    clReleaseEvent(command_at(device, 0)->event);
    p->oldest = (p->oldest + 1) % DEVICE_MAX_PENDING;
    p->count--;
    if (p->marked) p->marked--;
}

void device_drain(device_context *device)
{
    clFinish(device->queue);
    while (device->pending.count) drop_oldest(device);
    device->pending.ends_without_event = false;
}

static base_str describe(device_command command)
{
    return command.work == DEVICE_STEP || command.work == DEVICE_OTHER_KERNEL
               ? base_strf("run the kernel %s", command.name)
               : base_strf("%s", command.name);
}

/* No driver says when a watchdog was the cause. */
static const char *advice_for(const device_context *device)
{
    return device->entry.profile.is_gpu && device->failure != CL_OUT_OF_HOST_MEMORY
               ? ". If this GPU drives a display, its watchdog stops any launch that takes a few "
                 "seconds; params->strategy queued has the shortest"
               : "";
}

/* The status is never GRIDSTEP_NO_MEMORY, which would tell the caller that the cells are still
 * good. */
bool device_is_usable(const device_context *device, gridstep_error *err)
{
    return device->failure == CL_SUCCESS ||
           base_fail(err, GRIDSTEP_DEVICE,
                     "%s failed to %s, and the cells are lost: OpenCL error %d%s",
                     device->entry.profile.about.name, describe(device->failed_command).text,
                     device->failure, advice_for(device));
}

/* Marks the device as failed: the buffers' contents are unknown, and OpenCL does not promise that
 * the context still works. Pending reads must end before the caller frees the memory that they
 * fill. */
static bool fail(device_context *device, cl_int code, device_command command, gridstep_error *err)
{
    device->failure = code;
    device->failed_command = command;
    device_drain(device);
    return device_is_usable(device, err);
}

static cl_int status_of(cl_event event)
{
    cl_int status;
    const cl_int code =
        clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
    return code == CL_SUCCESS ? status : code;
}

/* CL_COMPLETE or an error. A driver may bring an event up to date after those of later commands. */
static cl_int final_status_of(cl_event event)
{
    const cl_int status = status_of(event);
    if (status <= CL_COMPLETE) return status;
    const cl_int code = clWaitForEvents(1, &event), later = status_of(event);
    return later < CL_COMPLETE ? later : code;
}

/* Checks the `count` oldest commands, after a wait for the last of them that returned `waited`. */
static bool check_oldest(device_context *device, size_t count, cl_int waited, gridstep_error *err)
{
    for (; count; count--) {
        const device_command oldest = *command_at(device, 0);
        const cl_int status = final_status_of(oldest.event);
        if (status != CL_COMPLETE) return fail(device, status, oldest, err);
        drop_oldest(device);
    }
    const device_command wait = {.work = DEVICE_TRANSFER, .name = "finish its work"};
    return waited == CL_SUCCESS || fail(device, waited, wait, err);
}

static bool wait_for_oldest(device_context *device, size_t count, gridstep_error *err)
{
    cl_int code = clFlush(device->queue);
    if (code == CL_SUCCESS && count)
        code = clWaitForEvents(1, &command_at(device, count - 1)->event);
    return check_oldest(device, count, code, err);
}

/* False if this kernel may be launched now with no event of its own. */
static bool needs_event(device_context *device, cl_kernel kernel)
{
    const size_t count = device->pending.count;
    return !device->entry.profile.is_nvidia || device->profiler || !count ||
           command_at(device, count - 1)->kernel != kernel;
}

bool device_track(device_context *device, cl_int code, device_command command, gridstep_error *err)
{
    if (code != CL_SUCCESS) return device_check(device, code, describe(command).text, err);
    device->pending.ends_without_event = !command.event;
    if (!command.event) return true;
    *command_at(device, device->pending.count++) = command;
    device_profiler_add_event(device->profiler, command.event, command.work);
    return device->pending.count < DEVICE_MAX_PENDING ||
           wait_for_oldest(device, DEVICE_MAX_PENDING / 2, err);
}

bool device_track_blocking(device_context *device, cl_int code, device_command command,
                           gridstep_error *err)
{
    return device_track(device, code, command, err) &&
           check_oldest(device, device->pending.count, CL_SUCCESS, err);
}

/* Waits for the last marked launch, checks every command up to it, and marks the newest. */
static bool move_mark(device_context *device, gridstep_error *err)
{
    const bool ok = wait_for_oldest(device, device->pending.marked, err);
    device->pending.marked = device->pending.count;
    return ok;
}

/* Kernels count groups in 32 bits, and NVIDIA's cards in 31. */
static bool can_number(const device_context *device, device_range range, gridstep_error *err)
{
    const device_profile *profile = &device->entry.profile;
    const uint64_t limit = BASE_MIN(profile->largest_launch / range.group_size, INT32_MAX);
    return range.groups <= limit ||
           base_fail(err, GRIDSTEP_DEVICE,
                     "the grid needs %zu work-groups in a launch, and %s can have %" PRIu64
                     ": use a smaller grid, or another of `gridstep devices`",
                     range.groups, profile->about.name, limit);
}

bool device_launch(device_program *program, const char *kernel_name, device_range range,
                   const device_argument *arguments, bool marked, gridstep_error *err)
{
    device_context *device = program->device;
    if (program->group_size) range.group_size = BASE_MIN(range.group_size, program->group_size);
    if (!device_is_usable(device, err) || !can_number(device, range, err)) return false;
    cl_int code = CL_SUCCESS;
    cl_kernel kernel = device_find_kernel(program, kernel_name, &code);
    for (cl_uint i = 0; code == CL_SUCCESS && arguments[i].value; i++)
        code = clSetKernelArg(kernel, i, arguments[i].size, arguments[i].value);
    const size_t items[] = {range.groups * range.group_size, range.members};
    const size_t group[] = {range.group_size, 1};
    device_command launch = {.work = base_starts_with(kernel_name, DEVICE_STEPPING_PREFIX)
                                         ? DEVICE_STEP
                                         : DEVICE_OTHER_KERNEL,
                             .name = kernel_name,
                             .kernel = kernel};
    cl_event *event = marked || needs_event(device, kernel) ? &launch.event : NULL;
    if (code == CL_SUCCESS)
        code = clEnqueueNDRangeKernel(device->queue, kernel, range.members ? 2 : 1, NULL, items,
                                      group, 0, NULL, event);
    return device_track(device, code, launch, err) && (!marked || move_mark(device, err));
}

static bool end_with_event(device_context *device, gridstep_error *err)
{
    if (!device->pending.ends_without_event) return true;
    device_command marker = *command_at(device, device->pending.count - 1);
    const cl_int code = clEnqueueMarkerWithWaitList(device->queue, 0, NULL, &marker.event);
    return code == CL_SUCCESS ? device_track(device, code, marker, err)
                              : fail(device, code, marker, err);
}

bool device_finish(device_context *device, gridstep_error *err)
{
    return device_is_usable(device, err) && end_with_event(device, err) &&
           check_oldest(device, device->pending.count, clFinish(device->queue), err);
}
