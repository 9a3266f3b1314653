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

enum { DEVICE_MOST_UNSTORED = 8 };

struct device_context {
    device_entry entry;
    int other_holders;
    cl_context context;
    cl_command_queue queue;
    cl_event mark;                                  /* of the last marked launch */
    gridstep_profiler *profiler;                    /* NULL unless every command is to be timed */
    device_program *unstored[DEVICE_MOST_UNSTORED]; /* held until they go into the disk cache */
    size_t unstored_count;
    struct device_errand *ahead; /* a build on another thread, or NULL */
};

bool device_choose(const char *choice, base_warner warner, device_entry *chosen,
                   gridstep_error *err);

void device_drop_ahead(device_context *device);

/* The queue must be empty. */
void device_store_programs(device_context *device);

/* Waits for the last marked launch, if there is one, and makes `mark` the last. */
cl_int device_pass_mark(device_context *device, cl_event mark);

/* Turns the result of an OpenCL call into a message; `doing` completes "failed to ...". */
bool device_check(const device_context *device, cl_int code, const char *doing,
                  gridstep_error *err);

typedef enum { DEVICE_STEP, DEVICE_OTHER_KERNEL, DEVICE_TRANSFER } device_work;

/* Takes over an event, unless it is NULL. */
void device_profile_event(gridstep_profiler *profiler, cl_event event, device_work work);

/* These two accept NULL. The first waits for all the events that it has, and books them. */
void device_profile_drain(gridstep_profiler *profiler);
void device_profile_build(gridstep_profiler *profiler, double seconds, bool was_cached);

#endif
