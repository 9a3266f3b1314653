/* The OpenCL objects behind device.h, and the functions that this folder's files share. */
#ifndef DEVICE_OPENCL_H
#define DEVICE_OPENCL_H

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <CL/cl_ext.h>

#include "device/device.h"

typedef struct {
    cl_device_id id;
    device_profile profile;
} device_entry;

typedef enum { DEVICE_STEP, DEVICE_OTHER_KERNEL, DEVICE_COPY, DEVICE_TRANSFER } device_work;

typedef struct {
    cl_event event;
    device_work work;
    const char *name; /* a kernel's; for other work it completes "failed to ..." */
    cl_kernel kernel; /* or NULL */
} device_command;

/* DEVICE_MAX_PENDING is more than the stepper leaves pending, so a full ring does not stall it. */
enum { DEVICE_MAX_UNSTORED = 8, DEVICE_MAX_RECENT = 32, DEVICE_MAX_PENDING = 2048 };

/* The commands that are not yet known to have worked. */
typedef struct {
    device_command ring[DEVICE_MAX_PENDING];
    size_t oldest, count;
    size_t marked;           /* how many of them there are up to the last marked launch */
    bool ends_without_event; /* the newest launch has none, and so is not in the ring */
} device_pending;

enum { DEVICE_MAX_VERDICTS = 64 };

typedef struct {
    uint64_t subject; /* its hash */
    device_verdict verdict;
} device_known_verdict;

struct device_context {
    device_entry entry;
    base_logger logger;
    cl_context context;
    cl_command_queue queue;
    device_pending pending;
    cl_int failure; /* CL_SUCCESS until a command has failed while it ran */
    device_command failed_command;
    gridstep_profiler *profiler;                   /* NULL unless every command is to be timed */
    device_program *unstored[DEVICE_MAX_UNSTORED]; /* held until they go into the disk cache */
    size_t unstored_count;
    /* Newest first. A later simulation then need not load them from the disk again. */
    device_program *recent[DEVICE_MAX_RECENT];
    struct device_build_task *ahead; /* a build on another thread, or NULL */
    size_t group_limit;              /* 0 until a kernel has allowed less than it was built for */
    bool must_plan_again;
    device_known_verdict verdicts[DEVICE_MAX_VERDICTS]; /* a ring */
    size_t verdict_count;
};

enum { DEVICE_MAX_KERNELS = 16 };

/* The names of the kernels that step start with this. */
#define DEVICE_STEPPING_PREFIX "advance"

typedef struct {
    cl_kernel handle;
    const char *name;
} device_kernel;

struct device_program {
    device_context *device;
    cl_program handle;
    char *key; /* in the disk cache */
    int extra_refs;
    size_t group_size; /* the largest in its source, once its kernels are known to allow it */
    device_kernel kernels[DEVICE_MAX_KERNELS];
    size_t kernel_count;
};

/* Fails if nothing can be trusted to the device, and otherwise may set its arithmetic_fault. */
bool device_self_test(device_context *device, gridstep_error *err);

/* device_build, without regard to the kernels' limits. */
bool device_build_as_written(device_context *device, const char *source, device_program **out,
                             gridstep_error *err);

/* Creates the kernel at its first use. Sets *code on failure. */
cl_kernel device_find_kernel(device_program *program, const char *name, cl_int *code);

bool device_choose(const char *choice, base_logger logger, device_entry *chosen,
                   gridstep_error *err);

void device_drop_ahead(device_context *device);

/* Writes the programs in `unstored` to the disk cache. The queue must be empty. */
void device_store_programs(device_context *device);

/* Turns the result of an OpenCL call into a message; `doing` completes "failed to ...". */
bool device_check(const device_context *device, cl_int code, const char *doing,
                  gridstep_error *err);

/* ---- queue.c ---- */

/* Call this before each command. Once a command has failed while it ran, this always fails. */
bool device_is_usable(const device_context *device, gridstep_error *err);

/* Call one of these after each command, with the result of the call that enqueued it. They take
 * over its event. The second is for a blocking call, and checks every command up to this one. */
bool device_track(device_context *device, cl_int code, device_command command, gridstep_error *err);
bool device_track_blocking(device_context *device, cl_int code, device_command command,
                           gridstep_error *err);

/* Waits for the queue, and forgets its commands unchecked. */
void device_drain(device_context *device);

/* ---- nvidia.c ---- */

enum { DEVICE_MAX_PLATFORMS = 32 };

typedef struct {
    cl_platform_id ids[DEVICE_MAX_PLATFORMS];
    cl_uint count;
} device_platforms;

/* Whether the user has said which drivers to use, with OCL_ICD_VENDORS. */
bool device_vendors_are_set(void);

/* Appends the platforms of NVIDIA's driver that are not in the list, unless OCL_ICD_VENDORS is set.
 */
void device_add_nvidia_platforms(device_platforms *platforms);

/* A message if NVIDIA's driver was found but has no GPU; otherwise NULL. */
const char *device_nvidia_problem(void);

/* Whether the machine has an NVIDIA GPU, and the user has not hidden it. */
bool device_expects_nvidia_gpu(void);

/* ---- profiler.c ---- */

/* These accept a NULL profiler. The second waits for all its events, and records their times. */
void device_profiler_add_event(gridstep_profiler *profiler, cl_event event, device_work work);
void device_profiler_drain(gridstep_profiler *profiler);
void device_profiler_add_build(gridstep_profiler *profiler, double seconds, bool was_cached);

#endif
