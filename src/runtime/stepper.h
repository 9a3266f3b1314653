/* The one stepper, for rules and models alike. It holds the two buffers, swaps their roles, and
 * enqueues launches back to back. */
#ifndef RUNTIME_STEPPER_H
#define RUNTIME_STEPPER_H

#include "runtime/options.h"

/* A callback that enqueues work after each step, given the buffer that holds the result. With one,
 * every launch takes a single step. */
typedef struct {
    bool (*enqueue)(void *context, device_buffer cells, gridstep_error *err);
    void *context;
} runtime_watch;

/* Start it with its device and strategy. Its owner allocates the two buffers. */
typedef struct {
    device_context *device;
    runtime_strategy strategy;
    device_buffer buffers[2];
    int current; /* the buffer that holds the latest step */
    uint64_t unmarked_launches;
    uint64_t steps_at_mark; /* the run's steps up to the last marked launch */
    runtime_watch watch;    /* {0} for none */

    device_buffer barrier_state; /* of kernels/common/grid_barrier.cl */
    uint64_t rounds;             /* in the next launch with the grid barrier */
    int time_outs;
} runtime_stepper;

/* The arguments for BARRIER_PARAMETERS in kernels/common/grid_barrier.cl; {0} for a plain launch.
 */
typedef struct {
    device_buffer barrier_state;
    uint64_t spins[2];
    size_t max_groups; /* that could run at once */
} runtime_barrier;

#define RUNTIME_BARRIER_ARGUMENTS(barrier)                                                         \
    DEVICE_BUFFER((barrier).barrier_state),                                                        \
        ((device_argument){(barrier).spins, sizeof(barrier).spins})

typedef struct {
    device_buffer in, out;
    uint64_t time;           /* the steps done before it, from the very start */
    bool marked;             /* to pass to device_launch */
    runtime_barrier barrier; /* with a state, the launch takes many rounds */
    uint32_t steps;          /* the callback may lower this */
    size_t groups;           /* the callback sets this */
    bool is_last;            /* the callback sets this if there is no use in enqueuing more */
} runtime_launch;

/* A stepping kernel. The stepper calls `enqueue` for each launch, and that calls device_launch. */
typedef struct {
    bool (*enqueue)(void *context, runtime_launch *launch, gridstep_error *err);
    void *context;
    uint32_t depth;        /* the most steps in a plain launch, or in a round */
    uint64_t work;         /* in a step; see device_profile.h */
    uint64_t bytes;        /* of cells in one buffer */
    bool syncs;            /* it can take many rounds, with the grid barrier */
    uint32_t plain_rounds; /* that even a plain launch may take; 0 counts as 1 */
} runtime_kernel;

/* A run calls runtime_stepper_enqueue any number of times, and then runtime_stepper_end, which
 * waits for the queue. */
bool runtime_stepper_enqueue(runtime_stepper *stepper, const runtime_kernel *kernel, uint64_t steps,
                             runtime_run *run, gridstep_error *err);
bool runtime_stepper_end(runtime_stepper *stepper, runtime_run *run, gridstep_error *err);

/* PoCL can be told to run more threads than there are cores, and then they cannot all spin. */
uint32_t runtime_usable_units(const device_profile *profile);

/* A barrier waits for about a second, and longer if the `work` before it is very long. */
uint64_t runtime_barrier_spins(const device_context *device, uint64_t work);

/* Releases the buffers. */
void runtime_stepper_close(runtime_stepper *stepper);

#endif
