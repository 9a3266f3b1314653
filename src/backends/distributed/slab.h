/* One rank's share of a grid: an interior and a boundary region, as partition.h explains. Each is a
 * group of whichever backend would take the job on one device.
 *
 * Steps are taken K at a time. First the rows that the boundary region shares with the interior are
 * copied to it. A thread then exchanges halos with the other ranks, on a queue of its own, while
 * the interior takes K steps. Last the boundary region takes them, and its edges are copied back.
 *
 * A model with passes has only a padded interior, which passes.c steps. */
#ifndef DISTRIBUTED_SLAB_H
#define DISTRIBUTED_SLAB_H

#include "backends/distributed/partition.h"
#include "backends/distributed/reach.h"
#include "backends/pass_ops.h"
#include "base/clock.h"

typedef enum { SLAB_INTERIOR, SLAB_BOUNDARY, SLAB_PIECES } slab_piece;

/* Rows of the piece with the halo that go to another rank, or come from it. */
typedef struct {
    int64_t place, count;
} slab_message_rows;

/* The first value that a step made NaN or infinite. Its cell is counted in the whole grid. */
typedef struct {
    core_stats stats; /* without has_nonfinite if there is none */
    int field;
    uint64_t step;
} slab_nonfinite;

/* Start it with the first four members; the partition has no halo yet, unless the model has passes.
 * It owns the job. */
typedef struct {
    const gridstep_comm *comm;
    core_job job;
    runtime_options options;
    slab_partition partition;

    device_context *device, *halo_queue;
    const backend_ops *backend;
    core_job jobs[SLAB_PIECES];
    void *groups[SLAB_PIECES];
    slab_rows rows[SLAB_PIECES], edges;
    slab_piece with_halo;
    backend_info info;                   /* of the interior */
    uint64_t row_bytes[CORE_MAX_ARRAYS]; /* 0 for an array of which every rank has all */
    uint64_t changing, unchanging;       /* a bit for each of the other arrays */

    gridstep_message *messages;
    slab_message_rows *message_rows; /* one for each message */
    size_t message_count;
    device_pinned pinned; /* the messages' bytes */

    gridstep_report reports[SLAB_PIECES];
    gridstep_halo_costs costs;
    slab_nonfinite nonfinite;

    slab_pass_reach *pass_reach; /* NULL unless the model has passes */
    passes_state state;          /* these two are the same on every rank */
    backend_progress progress;
} slab;

/* Adds the time since *mark to a cost. */
static inline void slab_add_time(double *mark, double *cost)
{
    const double now = base_now();
    *cost += now - *mark;
    *mark = now;
}

/* ---- slab.c ---- */

/* Opens the device and makes the interior. Close the slab even if this fails. */
bool slab_open(slab *s, gridstep_error *err);
void slab_close(slab *s);

/* The K that would suit this rank, if a step reads so many rows away. */
uint64_t slab_best_interval(const slab *s, int reach);

/* Makes the messages and any boundary region, for K = `interval`. */
bool slab_set_halo(slab *s, uint64_t interval, int64_t halo, gridstep_error *err);

/* ---- cells.c: the backend's calls on this rank's rows, with places counted in the whole grid ----
 */

/* All ranks call this together for a model whose `init` reads across rows. */
bool slab_start(slab *s, int array, const core_start *start, bool reads_across,
                gridstep_error *err);
bool slab_read_cells(slab *s, core_box box, uint64_t *rows, gridstep_error *err);
bool slab_read(slab *s, int array, slab_span values, void *to, gridstep_error *err);
bool slab_write(slab *s, int array, slab_span values, const void *from, gridstep_error *err);
bool slab_reduce(slab *s, slab_piece piece, int field, backend_detail detail, core_stats *stats,
                 gridstep_error *err);
bool slab_set_params(slab *s, const core_param *params, size_t bytes, gridstep_error *err);

/* Steps one piece. If a row that it gets right is no longer finite, it stops and sets `nonfinite`.
 */
bool slab_step_piece(slab *s, slab_piece piece, uint64_t first_step, uint64_t steps,
                     gridstep_error *err);

/* Whether `a` comes before `b`, in time and then in the order of the fields and cells. */
bool slab_is_earlier(const slab_nonfinite *a, const slab_nonfinite *b);

/* ---- exchange.c ---- */

/* Copies an array's edges from the boundary region to the interior. */
bool slab_copy_edges(slab *s, int array, gridstep_error *err);

/* All ranks call the rest together. One that fails still does its part in every exchange. */

/* Brings the halos of some arrays up to date: one array, or any that steps change. `ok` is false if
 * this rank has failed already, and its error then stands. */
bool slab_exchange(slab *s, uint64_t arrays, bool ok, gridstep_error *err);

/* The same for any arrays, one after another. */
bool slab_fill_halos(slab *s, uint64_t arrays, gridstep_error *err);

/* Does what should not be timed. It is due whenever an array has been written. */
bool slab_prepare(slab *s, gridstep_error *err);

/* The ranks all end after the same exchange: the last, or the first after one of them has failed,
 * has made NaN or infinity, or is cancelled. Only the first of these counts as a failure. */
bool slab_step(slab *s, uint64_t first_step, runtime_run *run, gridstep_error *err);

/* ---- passes.c ---- */

/* slab_step for a model with passes. It leaves what happened in `state` and `progress`. After a
 * cancellation the ranks go on to the end of a step. */
bool slab_step_passes(slab *s, uint64_t first_step, runtime_run *run, gridstep_error *err);

/* Gives the values of this rank's points, for each step of the last such call. */
bool slab_read_trace(slab *s, void *to, gridstep_error *err);

#endif
