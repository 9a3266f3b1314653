/* The one stepper. It owns the two buffers, swaps their roles, and enqueues launches back to back.
 *
 * Between launches the second buffer is free, so that is where the cells go when they are wanted
 * in the plain layout. A grid therefore never takes more than two buffers. */
#ifndef ENGINE_STEPPER_H
#define ENGINE_STEPPER_H

#include "engine/grid.h"
#include "engine/ops.h"

typedef enum {
    ENGINE_PLAIN,    /* the current buffer is in the plain layout */
    ENGINE_ARRANGED, /* it is in the family's layout */
    ENGINE_BOTH      /* it is in the family's, and the other holds the same cells plain */
} engine_layout;

typedef struct {
    engine_problem problem;
    engine_ops ops;
    families_job job;
    const families_entry *family;
    device_program *program; /* built when first needed, so converting a file does without it */

    model_box box; /* the cells that the buffers hold */
    families_plan plan;
    device_buffer buffers[2], scratch;
    int current;
    engine_layout layout;
    uint32_t steps_until_mend;

    uint64_t unmarked_launches;
    uint64_t steps_at_mark; /* of the present run */
} engine_stepper;

/* Borrows the device. Close it even if this fails. */
bool engine_stepper_open(engine_stepper *stepper, const engine_problem *problem,
                         device_context *device, gridstep_error *err);
void engine_stepper_close(engine_stepper *stepper);

/* Makes the buffers hold `box`. With `keep` the cells that are in it stay; otherwise the caller
 * must fill engine_stepper_plain. On failure the stepper is unchanged. */
bool engine_stepper_move(engine_stepper *stepper, model_box box, bool keep, gridstep_error *err);

/* The cells in the plain layout, until the next move or step. */
bool engine_stepper_plain(engine_stepper *stepper, engine_plain *cells, gridstep_error *err);

/* A run is one begin, which does what should not be timed, any number of enqueues, and one end,
 * which calls clFinish. */
bool engine_stepper_begin(engine_stepper *stepper, gridstep_error *err);
bool engine_stepper_enqueue(engine_stepper *stepper, uint64_t steps, engine_run *run,
                            gridstep_error *err);
bool engine_stepper_end(engine_stepper *stepper, engine_run *run, gridstep_error *err);

#endif
