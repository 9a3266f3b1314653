/* The one stepper, for rules and models alike. It holds the two buffers, swaps their roles, and
 * enqueues launches back to back. */
#ifndef ENGINE_STEPPER_H
#define ENGINE_STEPPER_H

#include "device/device.h"
#include "engine/grid.h"

/* Its owner allocates and releases the buffers. */
typedef struct {
    device_context *device;
    engine_strategy strategy;
    device_buffer buffers[2];
    int current; /* the one that holds the latest step */
    uint64_t unmarked_launches;
    uint64_t steps_at_mark; /* of the present run */
} engine_stepper;

typedef struct {
    device_buffer in, out;
    uint64_t time;  /* the steps done before it, from the very start */
    bool marked;    /* to pass to device_launch */
    uint32_t steps; /* the kernel may lower this */
    size_t groups;  /* the kernel sets this */
    bool is_last;   /* the kernel sets this if there is no use in enqueuing more */
} engine_launch;

typedef struct {
    bool (*enqueue)(void *context, engine_launch *launch, gridstep_error *err);
    void *context;
    uint32_t depth; /* the most steps in a launch */
    uint64_t work;  /* in a step, as the bytes of a Life grid that would take as long */
} engine_kernel;

/* A run is any number of enqueues and then one end, which calls clFinish. */
bool engine_stepper_enqueue(engine_stepper *stepper, const engine_kernel *kernel, uint64_t steps,
                            engine_run *run, gridstep_error *err);
bool engine_stepper_end(engine_stepper *stepper, engine_run *run, gridstep_error *err);

/* What the families are told about a device. */
families_target engine_target_of(const device_context *device, engine_tuning tuning);

#endif
