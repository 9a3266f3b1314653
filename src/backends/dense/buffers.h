/* A box of cells for each member of a launch group, in the stepper's two buffers.
 *
 * Between launches the second buffer is free, so that is where the cells go when they are wanted
 * in the plain layout. A launch group therefore never takes more than two buffers. */
#ifndef DENSE_BUFFERS_H
#define DENSE_BUFFERS_H

#include "backends/dense/kernels.h"
#include "backends/dense/layout.h"
#include "runtime/stepper.h"

typedef enum {
    DENSE_PLAIN,    /* the current buffer is in the plain layout */
    DENSE_ARRANGED, /* it is in the family's layout */
    DENSE_BOTH      /* it is in the family's, and the other holds the same cells plain */
} dense_packing;

typedef struct {
    const dense_config *config;
    runtime_ops ops;
    dense_layout layout;
    dense_kernels kernels;
    runtime_stepper stepper;
    device_buffer table, scratch;
    device_buffer band_table, bands[2]; /* for bands.h: some rows, arranged and plain */
    dense_packing packing;
    bool will_step; /* so its stepping kernels may as well be built with the others */
    uint32_t steps_until_mend, steps_until_fold;
} dense_buffers;

/* Borrows the config and its device. It holds no cells until the first move. */
dense_buffers dense_buffers_of(const dense_config *config);

/* Gives up the cells and their memory, but keeps the programs. */
void dense_buffers_empty(dense_buffers *bits);
void dense_buffers_close(dense_buffers *bits);

/* The cells that the buffers hold of a member, without its rim. */
core_box dense_buffers_box(const dense_buffers *bits, uint32_t member);

/* Makes the buffers hold these boxes. With `keep` the cells that are in them stay; otherwise the
 * caller must fill dense_buffers_plain. On failure nothing has changed. Until the next step, what
 * is written to dense_buffers_plain counts. */
bool dense_buffers_move(dense_buffers *bits, const core_box *boxes, bool keep, gridstep_error *err);

/* The cells in the plain layout, until the next move or step. */
bool dense_buffers_plain(dense_buffers *bits, dense_plain *cells, gridstep_error *err);

/* The same, but what is written to them counts. */
bool dense_buffers_edit(dense_buffers *bits, dense_plain *cells, gridstep_error *err);

/* Runs the family's `arrange` or `restore` from one of a pair of buffers into the other. The
 * table's largest grid takes so many bytes. */
bool dense_buffers_convert(dense_buffers *bits, const char *kernel, const device_buffer pair[2],
                           int from, device_buffer table, uint64_t bytes, gridstep_error *err);

/* A run is one begin, which does what should not be timed, any number of enqueues, and then
 * runtime_stepper_end. */
bool dense_buffers_begin(dense_buffers *bits, gridstep_error *err);
bool dense_buffers_enqueue(dense_buffers *bits, uint64_t steps, runtime_run *run,
                           gridstep_error *err);

#endif
