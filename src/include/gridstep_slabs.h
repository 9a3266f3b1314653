/* One bounded grid, cut into a slab for each of several ranks. Neither installed nor exported.
 *
 * Rank 0 gets an ordinary simulation, which passes each call on to the ranks that hold the cells.
 * The others only serve, and open no file. All must run the same build on the same kind of CPU.
 * Functions return false on failure, and `err` must not be NULL. */
#ifndef GRIDSTEP_SLABS_H
#define GRIDSTEP_SLABS_H

#include "gridstep_private.h"

/* Bytes on their way to or from another rank, whose own parcel has the same size. */
typedef struct {
    void *bytes;
    size_t size;
    int peer;
    bool is_outgoing;
} gridstep_parcel;

/* How the ranks reach each other. Any thread may make a call, but only one at a time. The calls do
 * not fail: a link that breaks ends the job. */
typedef struct {
    int rank, ranks;
    int local_rank, local_ranks; /* the same, on this machine */

    /* Moves all the parcels at once, and waits for them. Those from one rank to another arrive in
     * the order of their sending. */
    void (*trade)(void *user, const gridstep_parcel *parcels, size_t count);

    /* All ranks call this together. It gives each the same answer, true if any passed true. */
    bool (*any)(void *user, bool wish);
    void *user;
} gridstep_link;

/* For rank 0: gridstep_sim_create. Borrows the link. `profiler` watches this rank, or is NULL. The
 * simulation steps, measures and saves, and only one may live at a time. */
bool gridstep_slabs_create(const gridstep_link *link, const gridstep_sim_params *params,
                           gridstep_profiler *profiler, gridstep_sim **out, gridstep_error *err);

/* For the other ranks. It returns once rank 0, with no simulation left, dismisses them. */
void gridstep_slabs_serve(const gridstep_link *link);
void gridstep_slabs_dismiss(const gridstep_link *link);

/* What stepping has cost rank 0. */
typedef struct {
    uint64_t steps_per_exchange, halo_rows, exchanges;
    double interior, edges; /* the seconds of each */
    double transfers;       /* which run beside the interior */
    double waiting;         /* for those, once the interior was done */
} gridstep_slab_costs;

/* `sim` is from gridstep_slabs_create. */
gridstep_slab_costs gridstep_slabs_costs(gridstep_sim *sim);

#endif
