/* A box of a rule's cells on a device, at a bit a cell in each of the stepper's two buffers.
 *
 * Between launches the second buffer is free, so that is where the cells go when they are wanted
 * in the plain layout. A grid therefore never takes more than two buffers. */
#ifndef ENGINE_BITS_H
#define ENGINE_BITS_H

#include "engine/grid.h"
#include "engine/ops.h"
#include "engine/stepper.h"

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
    engine_stepper stepper;
    device_buffer scratch;
    engine_layout layout;
    uint32_t steps_until_mend;
} engine_bits;

/* Borrows the device. Close it even if this fails. */
bool engine_bits_open(engine_bits *bits, const engine_problem *problem, device_context *device,
                      gridstep_error *err);
void engine_bits_close(engine_bits *bits);

/* Makes the buffers hold `box`. With `keep` the cells that are in it stay; otherwise the caller
 * must fill engine_bits_plain. On failure nothing has changed. */
bool engine_bits_move(engine_bits *bits, model_box box, bool keep, gridstep_error *err);

/* The cells in the plain layout, until the next move or step. */
bool engine_bits_plain(engine_bits *bits, engine_plain *cells, gridstep_error *err);

/* A run is one begin, which does what should not be timed, any number of enqueues, and then
 * engine_stepper_end. */
bool engine_bits_begin(engine_bits *bits, gridstep_error *err);
bool engine_bits_enqueue(engine_bits *bits, uint64_t steps, engine_run *run, gridstep_error *err);

#endif
