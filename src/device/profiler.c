/* Divides the wall time between phases. The caller says which phase it is in. The time that
 * OpenCL's events show in kernels and transfers, and the time in the compiler, is moved out of that
 * phase. */
#include <stdlib.h>

#include "base/clock.h"
#include "base/numbers.h"
#include "device/opencl.h"

/* More than the stepper leaves pending, so that reading the oldest does not stall the queue. */
enum { MAX_EVENTS = 2048 };

typedef struct {
    cl_event event;
    device_work work;
} pending;

struct gridstep_profiler {
    gridstep_profile profile;
    gridstep_phase phase;
    double since; /* when the phase's time was last recorded */
    double taken; /* moved out of the phase since then */
    pending ring[MAX_EVENTS];
    size_t oldest, count;
};

gridstep_profiler *gridstep_profiler_create(double started_at)
{
    gridstep_profiler *profiler = calloc(1, sizeof *profiler);
    if (profiler) profiler->since = started_at;
    return profiler;
}

/* A device's clock is not the host's, so no more is taken than has passed. */
static double take(gridstep_profiler *p, gridstep_phase part, double seconds)
{
    const double left = base_now() - p->since - p->taken;
    seconds = BASE_CLAMP(seconds, 0, left);
    p->profile.seconds[part] += seconds;
    p->taken += seconds;
    return seconds;
}

/* 0 for a command that failed. */
static double duration_of(cl_event event)
{
    cl_ulong start, end;
    if (clWaitForEvents(1, &event) ||
        clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof start, &start, NULL) ||
        clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL))
        return 0;
    return end > start ? 1e-9 * (double)(end - start) : 0;
}

/* A kernel that makes a soup or counts cells for an output is part of that phase. */
static void record_oldest(gridstep_profiler *p)
{
    const pending oldest = p->ring[p->oldest];
    const double seconds = duration_of(oldest.event);
    clReleaseEvent(oldest.event);
    p->oldest = (p->oldest + 1) % MAX_EVENTS;
    p->count--;
    if (oldest.work == DEVICE_TRANSFER)
        take(p, GRIDSTEP_TRANSFERS, seconds);
    else if (oldest.work == DEVICE_STEP)
        p->profile.stepping_kernels += take(p, GRIDSTEP_KERNELS, seconds);
    else if (p->phase == GRIDSTEP_GAPS)
        take(p, GRIDSTEP_KERNELS, seconds);
}

void device_profiler_drain(gridstep_profiler *profiler)
{
    while (profiler && profiler->count) record_oldest(profiler);
}

void device_profiler_add_event(gridstep_profiler *profiler, cl_event event, device_work work)
{
    if (!profiler) return;
    clRetainEvent(event);
    if (profiler->count == MAX_EVENTS) record_oldest(profiler);
    profiler->ring[(profiler->oldest + profiler->count++) % MAX_EVENTS] = (pending){event, work};
}

void device_profiler_add_build(gridstep_profiler *profiler, double seconds, bool was_cached)
{
    if (!profiler) return;
    take(profiler, GRIDSTEP_BUILD, seconds);
    profiler->profile.compilations += !was_cached;
}

void gridstep_profiler_enter(gridstep_profiler *profiler, gridstep_phase phase)
{
    if (!profiler) return;
    device_profiler_drain(profiler);
    const double now = base_now();
    profiler->profile.seconds[profiler->phase] += now - profiler->since - profiler->taken;
    profiler->since = now;
    profiler->taken = 0;
    profiler->phase = phase;
}

gridstep_profile gridstep_profiler_read(gridstep_profiler *profiler)
{
    gridstep_profiler_enter(profiler, profiler->phase);
    return profiler->profile;
}

void gridstep_profiler_destroy(gridstep_profiler *profiler)
{
    free(profiler);
}
