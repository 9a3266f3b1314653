/* The one stepper, for rules and models alike. It holds the two buffers, swaps their roles, and
 * enqueues launches back to back. */
#ifndef RUNTIME_STEPPER_H
#define RUNTIME_STEPPER_H

#include "runtime/options.h"

/* Enqueues work behind each step, given the buffer that will hold it. Launches are then of one. */
typedef struct {
    bool (*enqueue)(void *context, device_buffer cells, gridstep_error *err);
    void *context;
} runtime_watch;

/* Start it with its device and strategy. Its owner allocates the two buffers. */
typedef struct {
    device_context *device;
    runtime_strategy strategy;
    device_buffer buffers[2];
    int current; /* the one that holds the latest step */
    uint64_t unmarked_launches;
    uint64_t steps_at_mark; /* of the present run */
    runtime_watch watch;    /* {0} for none */

    device_buffer board; /* of kernels/common/crew.cl */
    uint64_t rounds;     /* that make a launch with barriers neither short nor long */
    int time_outs;
} runtime_stepper;

/* The arguments for CREW_PARAMETERS in kernels/common/crew.cl; {0} for a plain launch. */
typedef struct {
    device_buffer board;
    uint64_t spins[2];
    size_t most_groups; /* that could run at once */
} runtime_barrier;

#define RUNTIME_BARRIER_ARGUMENTS(crew)                                                            \
    DEVICE_BUFFER((crew).board), ((device_argument){(crew).spins, sizeof(crew).spins})

typedef struct {
    device_buffer in, out;
    uint64_t time; /* the steps done before it, from the very start */
    bool marked;   /* to pass to device_launch */
    runtime_barrier
        crew;       /* with a board, it takes rounds of the kernel's depth, swapping in and out */
    uint32_t steps; /* the kernel may lower this */
    size_t groups;  /* the kernel sets this */
    bool is_last;   /* the kernel sets this if there is no use in enqueuing more */
} runtime_launch;

typedef struct {
    bool (*enqueue)(void *context, runtime_launch *launch, gridstep_error *err);
    void *context;
    uint32_t depth;        /* the most steps in a plain launch, or in a round */
    uint64_t work;         /* in a step, as the bytes of a Life grid that would take as long */
    uint64_t bytes;        /* of cells in one buffer */
    bool syncs;            /* give it launches of many rounds */
    uint32_t plain_rounds; /* that even a plain launch may take; 0 counts as 1 */
} runtime_kernel;

/* A run is any number of enqueues and then one end, which calls clFinish. */
bool runtime_stepper_enqueue(runtime_stepper *stepper, const runtime_kernel *kernel, uint64_t steps,
                             runtime_run *run, gridstep_error *err);
bool runtime_stepper_end(runtime_stepper *stepper, runtime_run *run, gridstep_error *err);

/* Releases the buffers. */
void runtime_stepper_close(runtime_stepper *stepper);

/* What the families are told about a device, and about a strategy. */
planner_target runtime_target_of(const device_context *device, runtime_tuning tuning);
planner_pace runtime_pace_of(runtime_strategy strategy);

#endif
