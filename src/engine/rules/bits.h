/* A box of cells for each member of a cohort, in the stepper's two buffers.
 *
 * Between launches the second buffer is free, so that is where the cells go when they are wanted
 * in the plain layout. A cohort therefore never takes more than two buffers. */
#ifndef ENGINE_BITS_H
#define ENGINE_BITS_H

#include "engine/core/stepper.h"
#include "engine/rules/arena.h"
#include "engine/rules/kernels.h"

typedef enum {
    ENGINE_PLAIN,    /* the current buffer is in the plain layout */
    ENGINE_ARRANGED, /* it is in the family's layout */
    ENGINE_BOTH      /* it is in the family's, and the other holds the same cells plain */
} engine_layout;

typedef struct {
    const engine_lineup *lineup;
    engine_ops ops;
    engine_arena arena;
    engine_kernels kernels;
    engine_stepper stepper;
    device_buffer table, scratch;
    device_buffer band_table, bands[2]; /* for bands.h: some rows, arranged and plain */
    engine_layout layout;
    bool will_step; /* so its stepping kernels may as well be built with the others */
    uint32_t steps_until_mend, steps_until_fold;
} engine_bits;

/* Borrows the lineup and its device. It holds no cells until the first move. */
engine_bits engine_bits_of(const engine_lineup *lineup);

/* Gives up the cells and their memory, but keeps the programs. */
void engine_bits_empty(engine_bits *bits);
void engine_bits_close(engine_bits *bits);

/* The cells that the buffers hold of a member, without its rim. */
model_box engine_bits_box(const engine_bits *bits, uint32_t member);

/* Makes the buffers hold these boxes. With `keep` the cells that are in them stay; otherwise the
 * caller must fill engine_bits_plain. On failure nothing has changed. Until the next step, what is
 * written to engine_bits_plain counts. */
bool engine_bits_move(engine_bits *bits, const model_box *boxes, bool keep, gridstep_error *err);

/* The cells in the plain layout, until the next move or step. */
bool engine_bits_plain(engine_bits *bits, engine_plain *cells, gridstep_error *err);

/* The same, but what is written to them counts. */
bool engine_bits_edit(engine_bits *bits, engine_plain *cells, gridstep_error *err);

/* Runs the family's `arrange` or `restore` from one of a pair of buffers into the other. The
 * table's largest grid takes so many bytes. */
bool engine_bits_convert(engine_bits *bits, const char *kernel, const device_buffer pair[2],
                         int from, device_buffer table, uint64_t bytes, gridstep_error *err);

/* A run is one begin, which does what should not be timed, any number of enqueues, and then
 * engine_stepper_end. */
bool engine_bits_begin(engine_bits *bits, gridstep_error *err);
bool engine_bits_enqueue(engine_bits *bits, uint64_t steps, engine_run *run, gridstep_error *err);

#endif
