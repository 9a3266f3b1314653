/* How rank 0 has the ranks work on their slabs. It gives some of them an order, obeys it too if it
 * is among them, and hears an answer from each. */
#ifndef DISTRIBUTED_ORDERS_H
#define DISTRIBUTED_ORDERS_H

#include "backends/distributed/slab.h"

/* Each stands for the call of slab.h that has its name. */
typedef enum {
    SLAB_OPEN_RULE,  /* with its name, its file's text and the device, each with a zero */
    SLAB_OPEN_MODEL, /* with slab_pack_model and then the device */
    SLAB_SET_HALO,
    SLAB_PREPARE,
    SLAB_STEP,
    SLAB_START,
    SLAB_CENSUS,
    SLAB_READ_CELLS,
    SLAB_INIT,
    SLAB_WRITE,
    SLAB_READ,
    SLAB_FIND_FAULT,
    SLAB_FIND_EXTREMES,
    SLAB_ADD_UP,
    SLAB_DESTROY,
    SLAB_DISMISS /* the only one without an answer */
} slab_task;

/* Plain bytes. A task uses the members that its call takes. */
typedef struct {
    slab_task task;
    size_t input_size, output_size; /* of the bytes that follow it, and its answer */

    slab_cut cut;
    runtime_strategy strategy;
    core_domain domain;
    uint64_t seed;
    size_t device_at; /* in the input */
    int reach;

    uint64_t first_step, steps;
    core_soup soup;
    core_box box;
    int planes, array;
    slab_span values;
    core_field_stats stats;
} slab_order;

typedef struct {
    core_box wanted; /* unless it is empty, this only asks for those cells of a start */
    gridstep_status status;
    char message[1024];

    uint64_t steps; /* in the best round, or taken */
    bool is_gpu, is_bit_portable;
    core_stats cells;
    core_field_stats stats;
    core_fault fault;
    uint64_t fault_step;
} slab_answer;

/* A rank, between orders. Start it with its link. */
typedef struct {
    const gridstep_link *link;
    runtime_options options; /* but for the device and the strategy, which the order has */
    slab *slab;
    void *recipe; /* the input that it was opened with */
} slab_rank;

/* An order, and what only rank 0 has of it. */
typedef struct {
    slab_order order;
    const void *input;
    void *output;     /* zeroed, for SLAB_READ_CELLS */
    core_rows cells;  /* for SLAB_START */
    runtime_run *run; /* whose callback hears of SLAB_STEP */
    /* Takes each answer that tells of success, in the order of the ranks. May be NULL. */
    void (*hear)(void *context, int rank, const slab_answer *answer);
    void *context;
} slab_errand;

/* For rank 0. Of several failures, it tells the first. */
bool slab_command(slab_rank *chief, int first_rank, int end_rank, const slab_errand *errand,
                  gridstep_error *err);

/* gridstep_slabs_serve with a say in which kernels run. */
void slab_serve(const gridstep_link *link, runtime_tuning tuning);

#endif
