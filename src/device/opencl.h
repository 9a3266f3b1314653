/* What the files of this folder share. */
#ifndef DEVICE_OPENCL_H
#define DEVICE_OPENCL_H

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <CL/cl_ext.h>

#include "device/device.h"

typedef struct {
    cl_device_id id;
    device_info info;
} device_entry;

typedef enum { DEVICE_STEP, DEVICE_OTHER_KERNEL, DEVICE_COPY, DEVICE_TRANSFER } device_work;

typedef struct {
    cl_event event;
    device_work work;
    const char *name; /* a kernel's; for other work it completes "failed to ..." */
    cl_kernel kernel; /* or NULL */
} device_command;

/* The latter is more than the stepper leaves pending, so a full ring does not stall it. */
enum { DEVICE_MAX_UNSTORED = 8, DEVICE_MAX_PENDING = 2048 };

/* The commands that are not yet known to have worked. */
typedef struct {
    device_command ring[DEVICE_MAX_PENDING];
    size_t oldest, count;
    size_t marked;           /* how many of them there are up to the last marked launch */
    bool ends_without_event; /* the newest launch has none, and so is not in the ring */
} device_pending;

struct device_context {
    device_entry entry;
    int other_holders;
    cl_context context;
    cl_command_queue queue;
    device_pending pending;
    cl_int failure; /* CL_SUCCESS until a command has failed while it ran */
    device_command failed_command;
    gridstep_profiler *profiler;                   /* NULL unless every command is to be timed */
    device_program *unstored[DEVICE_MAX_UNSTORED]; /* held until they go into the disk cache */
    size_t unstored_count;
    struct device_errand *ahead; /* a build on another thread, or NULL */
};

bool device_choose(const char *choice, base_warner warner, device_entry *chosen,
                   gridstep_error *err);

void device_drop_ahead(device_context *device);

/* The queue must be empty. */
void device_store_programs(device_context *device);

/* Turns the result of an OpenCL call into a message; `doing` completes "failed to ...". */
bool device_check(const device_context *device, cl_int code, const char *doing,
                  gridstep_error *err);

/* ---- queue.c ---- */

/* Comes before each command. Fails for good once one has failed while it ran. */
bool device_is_usable(const device_context *device, gridstep_error *err);

/* False if this kernel may be launched now with no event of its own. */
bool device_needs_event(device_context *device, cl_kernel kernel);

/* One of these comes after each command, with what the call that enqueued it returned, and takes
 * over its event. The second is for a call that waited, and checks every command up to this one. */
bool device_track(device_context *device, cl_int code, device_command command, gridstep_error *err);
bool device_track_blocking(device_context *device, cl_int code, device_command command,
                           gridstep_error *err);

/* Waits for the last marked launch, checks every command up to it, and marks the newest. */
bool device_pass_mark(device_context *device, gridstep_error *err);

/* Waits for the queue, and forgets its commands unchecked. */
void device_drain(device_context *device);

/* ---- nvidia.c ---- */

enum { DEVICE_MAX_PLATFORMS = 32 };

typedef struct {
    cl_platform_id ids[DEVICE_MAX_PLATFORMS];
    cl_uint count;
} device_platforms;

/* Whether the user has said which drivers to use, with OCL_ICD_VENDORS. */
bool device_vendors_are_chosen(void);

/* Unless so, appends the platforms of NVIDIA's driver that are not in the list. */
void device_add_nvidia_platforms(device_platforms *platforms);

/* What to say if that found the driver with no GPU; otherwise NULL. */
const char *device_nvidia_problem(void);

/* Whether the machine has such a GPU, and the user has not hidden it. */
bool device_expects_nvidia_gpu(void);

/* ---- profiler.c ---- */

/* These accept a NULL profiler. The second waits for all the events that it has, and books them. */
void device_profile_event(gridstep_profiler *profiler, cl_event event, device_work work);
void device_profile_drain(gridstep_profiler *profiler);
void device_profile_build(gridstep_profiler *profiler, double seconds, bool was_cached);

#endif
