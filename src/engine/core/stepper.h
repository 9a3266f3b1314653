/* The one stepper, for rules and models alike. It holds the two buffers, swaps their roles, and
 * enqueues launches back to back. */
#ifndef ENGINE_STEPPER_H
#define ENGINE_STEPPER_H

#include "engine/core/choices.h"

/* Enqueues work behind each step, given the buffer that will hold it. Launches are then of one. */
typedef struct {
    bool (*enqueue)(void *context, device_buffer cells, gridstep_error *err);
    void *context;
} engine_watch;

/* Start it with its device and strategy. Its owner allocates the two buffers. */
typedef struct {
    device_context *device;
    engine_strategy strategy;
    device_buffer buffers[2];
    int current; /* the one that holds the latest step */
    uint64_t unmarked_launches;
    uint64_t steps_at_mark; /* of the present run */
    engine_watch watch;     /* {0} for none */

    device_buffer board; /* of kernels/common/crew.cl */
    uint64_t rounds;     /* that make a launch with barriers neither short nor long */
    int time_outs;
} engine_stepper;

/* The arguments for CREW_PARAMETERS in kernels/common/crew.cl; {0} for a plain launch. */
typedef struct {
    device_buffer board;
    uint64_t spins[2];
    size_t most_groups; /* that could run at once */
} engine_crew;

#define ENGINE_CREW_ARGUMENTS(crew)                                                                \
    DEVICE_BUFFER((crew).board), ((device_argument){(crew).spins, sizeof(crew).spins})

typedef struct {
    device_buffer in, out;
    uint64_t time;    /* the steps done before it, from the very start */
    bool marked;      /* to pass to device_launch */
    engine_crew crew; /* with a board, it takes rounds of the kernel's depth, swapping in and out */
    uint32_t steps;   /* the kernel may lower this */
    size_t groups;    /* the kernel sets this */
    bool is_last;     /* the kernel sets this if there is no use in enqueuing more */
} engine_launch;

typedef struct {
    bool (*enqueue)(void *context, engine_launch *launch, gridstep_error *err);
    void *context;
    uint32_t depth;        /* the most steps in a plain launch, or in a round */
    uint64_t work;         /* in a step, as the bytes of a Life grid that would take as long */
    uint64_t bytes;        /* of cells in one buffer */
    bool syncs;            /* give it launches of many rounds */
    uint32_t plain_rounds; /* that even a plain launch may take; 0 counts as 1 */
} engine_kernel;

/* A run is any number of enqueues and then one end, which calls clFinish. */
bool engine_stepper_enqueue(engine_stepper *stepper, const engine_kernel *kernel, uint64_t steps,
                            engine_run *run, gridstep_error *err);
bool engine_stepper_end(engine_stepper *stepper, engine_run *run, gridstep_error *err);

/* Releases the buffers. */
void engine_stepper_close(engine_stepper *stepper);

/* What the families are told about a device, and about a strategy. */
families_target engine_target_of(const device_context *device, engine_tuning tuning);
families_pace engine_pace_of(engine_strategy strategy);

#endif
