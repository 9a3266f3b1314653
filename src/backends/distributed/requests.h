/* How rank 0 has the ranks work on their slabs. It sends some of them a request, carries it out too
 * if it is among them, and takes a reply from each. */
#ifndef DISTRIBUTED_REQUESTS_H
#define DISTRIBUTED_REQUESTS_H

#include "backends/distributed/slab.h"

/* Each stands for the call of slab.h that has its name. */
typedef enum {
    SLAB_OPEN, /* its input is from slab_pack_job */
    SLAB_SET_HALO,
    SLAB_PREPARE,
    SLAB_STEP,
    SLAB_START,
    SLAB_READ_CELLS,
    SLAB_READ,
    SLAB_READ_TRACE,
    SLAB_WRITE,
    SLAB_REDUCE,
    SLAB_SET_PARAMS,
    SLAB_CLOSE,
    SLAB_DISMISS /* the only one without a reply */
} slab_task;

/* Plain bytes. A task uses the members that its call takes. */
typedef struct {
    slab_task task;
    size_t input_size, output_size; /* of the bytes that follow it, and that follow its reply */

    slab_partition partition;
    runtime_strategy strategy;
    bool is_model;
    bool needs_passes; /* a model that has none gets its update as one */
    core_domain domain;
    uint64_t seed;
    size_t device_at; /* where the device's name lies in the input */
    int reach;

    uint64_t first_step, steps;
    core_soup soup;
    core_box box;
    int planes, array;
    slab_span values;
    backend_detail detail;
    core_stats stats;
} slab_request;

typedef struct {
    core_box wanted; /* unless it is empty, this is no reply yet, but asks for cells of a start */
    gridstep_status status;
    char message[1024];

    uint64_t steps; /* the best between exchanges, or those taken */
    bool is_gpu;
    core_stats stats;
    slab_nonfinite nonfinite;
} slab_reply;

/* A rank, between requests. Start it with the first two members. */
typedef struct {
    const gridstep_comm *comm;
    runtime_options options; /* but for the device and the strategy, which SLAB_OPEN brings */
    slab slab;
} slab_rank;

/* A request, with what only rank 0 has of it. */
typedef struct {
    slab_request request;
    const void *input;
    void *output;     /* zeroed, for SLAB_READ_CELLS */
    core_rows cells;  /* for SLAB_START */
    runtime_run *run; /* for SLAB_STEP, whose progress it is told */
    /* Takes each reply that reports success, in the order of the ranks. May be NULL. */
    void (*on_reply)(void *context, int rank, const slab_reply *reply);
    void *context;
} slab_call;

/* Gives an opening request the job and the device's name. The caller frees the result, which is the
 * request's input; NULL if memory ran out. */
void *slab_pack_job(const core_job *job, const char *device, slab_request *request);

/* For rank 0. Of several failures, it reports the first. */
bool slab_send(slab_rank *root, int first_rank, int end_rank, const slab_call *call,
               gridstep_error *err);

/* gridstep_comm_serve, with a say in which kernels run. */
void slab_serve(const gridstep_comm *comm, runtime_overrides tuning);

#endif
