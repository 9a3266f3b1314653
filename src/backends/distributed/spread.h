/* Rank 0's view of a grid that is spread over the ranks. */
#ifndef DISTRIBUTED_SPREAD_H
#define DISTRIBUTED_SPREAD_H

#include "backends/distributed/orders.h"
#include "backends/maker.h"

/* What rules and models have in common. */
typedef struct {
    slab_rank chief;
    slab_cut cut;
    const char *device_name;
    bool is_bit_portable, is_prepared;
    core_fault fault; /* the first that stepping made */
} slab_spread;

/* Has the ranks open their slabs. The errand has its task and what is special to it, with the
 * cut's rows and whether it wraps. A halo is at least `least_halo`. `unit` is the word for rows.
 * Close the spread even if this fails. */
bool slab_spread_open(slab_spread *spread, const runtime_options *options, slab_errand errand,
                      int least_halo, const char *unit, gridstep_error *err);
void slab_spread_close(slab_spread *spread);

bool slab_command_all(slab_spread *spread, const slab_errand *errand, gridstep_error *err);

/* After a fault it succeeds, and run->done counts the step that made it. */
bool slab_spread_step(slab_spread *spread, runtime_run *run, double cells, gridstep_error *err);

/* For runtime_maker, whose context is the link. */
bool slab_spread_grid(const backend_problem *problem, const runtime_options *options,
                      backend_grid **out, gridstep_error *err);
bool slab_spread_fields(const backend_model_problem *problem, const runtime_options *options,
                        backend_fields **out, gridstep_error *err);

slab_spread *slab_spread_of_grid(backend_grid *grid);
slab_spread *slab_spread_of_fields(backend_fields *fields);

/* gridstep_slabs_create with a say in which kernels run. */
bool slab_create(const gridstep_link *link, const gridstep_sim_params *params,
                 runtime_options options, gridstep_sim **out, gridstep_error *err);

#endif
