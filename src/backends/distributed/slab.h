/* One rank's share of a grid: a body and a hem, as cut.h explains, on that rank's device.
 *
 * In a round the rows that the hem shares with the body are copied to it. A thread then trades
 * halos with the other ranks, on a queue of its own, while the body takes K steps. Last the hem
 * takes those steps, and its edges are copied into the body. */
#ifndef DISTRIBUTED_SLAB_H
#define DISTRIBUTED_SLAB_H

#include "backends/distributed/cut.h"
#include "core/pattern.h"
#include "gridstep_slabs.h"
#include "runtime/options.h"

typedef enum { SLAB_BODY, SLAB_HEM, SLAB_PIECES } slab_piece;

typedef struct slab slab;

/* Rows that lie in both pieces. */
typedef struct {
    int64_t places[SLAB_PIECES], count;
} slab_stretch;

/* Where row 0 of an array is. */
typedef struct {
    device_buffer buffer;
    uint64_t offset;
} slab_address;

/* What differs between rules and models. A rule has one array, of rows in the plain layout. */
typedef struct {
    bool (*make)(slab *s, slab_piece piece, gridstep_error *err);
    bool (*build)(slab *s, slab_piece piece, gridstep_error *err);
    bool (*step)(slab *s, slab_piece piece, runtime_run *run, gridstep_error *err);
    /* The hem's rows, to read and write until its next step. */
    bool (*open_hem)(slab *s, int array, slab_address *address, gridstep_error *err);
    /* Enqueues a copy from the other piece. */
    bool (*copy)(slab *s, slab_piece to, int array, slab_stretch rows, gridstep_error *err);
    void (*destroy)(slab *s);
} slab_methods;

/* Rows of the hem that go to another rank, or come from it. */
typedef struct {
    int64_t place, count;
} slab_shipment;

/* The first member of each kind. */
struct slab {
    const slab_methods *methods;
    const gridstep_link *link;
    runtime_options options;
    device_context *device, *lane; /* the second queue is for the halos */
    double grid_bytes;             /* the least that all the bodies take */
    slab_cut cut;
    slab_rows rows[SLAB_PIECES], edges;

    /* From making the body. */
    uint64_t row_bytes[CORE_MAX_ARRAYS]; /* 0 for an array that is not cut */
    uint64_t changing, unchanging;       /* a bit for each of the others */
    uint64_t depth, work;                /* as in runtime_kernel */
    bool is_bit_portable;

    slab_shipment *shipments;
    gridstep_parcel *parcels; /* one for each of those */
    size_t parcel_count;
    device_pinned room; /* for their bytes */

    gridstep_report reports[SLAB_PIECES];
    gridstep_slab_costs costs;
    core_fault fault; /* the first in this rank's rows, with the cell counted in the whole grid */
    uint64_t fault_step;
};

/* These two take over the rest of the struct from `like`, which has a link, choices and a cut
 * without a halo. The caller destroys *out, even after a failure. */
bool slab_of_rule(const slab *like, const char *name, const char *file_text,
                  const core_domain *domain, slab **out, gridstep_error *err);
bool slab_of_model(const slab *like, const core_model *model, uint64_t seed, slab **out,
                   gridstep_error *err);

/* Accepts NULL. */
void slab_destroy(slab *s);

/* Opens the device and makes the body. */
bool slab_open(slab *s, gridstep_error *err);

/* The steps in a round that would suit this rank, if a step reads so many rows away. */
uint64_t slab_best_round(const slab *s, int reach);

/* Makes the hem. */
bool slab_set_halo(slab *s, uint64_t round, int64_t halo, gridstep_error *err);

/* Copies an array's edges from the hem to the body. */
bool slab_mend_edges(slab *s, int array, gridstep_error *err);

/* All ranks call the rest together. One that fails still does its part in every trade. */

/* Brings these arrays of the hem up to date. */
bool slab_fill_hem(slab *s, uint64_t arrays, gridstep_error *err);

/* Does what should not be timed. It is due whenever an array that steps do not change is new. */
bool slab_prepare(slab *s, gridstep_error *err);

/* The ranks all end after the same round: the last, or the first after one of them has failed, has
 * found a fault or is cancelled. Only the first of these counts as a failure. */
bool slab_step(slab *s, uint64_t first_step, runtime_run *run, gridstep_error *err);

/* ---- rule_slab.c ---- */

/* Replaces the cells with those of the soup or the box that are this rank's. */
bool slab_start(slab *s, const core_soup *soup, core_rows cells, core_box box, gridstep_error *err);
bool slab_census(slab *s, core_stats *stats, gridstep_error *err);

/* As core_rows, for a box whose rows are this rank's. */
bool slab_read_cells(slab *s, core_box box, uint64_t *rows, gridstep_error *err);

/* ---- model_slab.c ---- */

/* All ranks call this together. */
bool slab_init(slab *s, int array, bool reads_across, gridstep_error *err);

/* As in backend_fields_methods, with values counted in the whole grid. They are this rank's. */
bool slab_write(slab *s, int array, slab_span values, const void *from, gridstep_error *err);
bool slab_read(slab *s, int array, slab_span values, void *to, gridstep_error *err);
bool slab_find_fault(slab *s, core_fault *fault, gridstep_error *err);

/* The first finds min and max. The second is given the whole grid's, and finds hash and sum. */
bool slab_find_extremes(slab *s, int field, core_field_stats *stats, gridstep_error *err);
bool slab_add_up(slab *s, int field, core_field_stats *stats, gridstep_error *err);

/* Whether a fault comes before another, which may be none. */
bool slab_is_earlier(core_fault a, uint64_t a_step, core_fault b, uint64_t b_step);

#endif
