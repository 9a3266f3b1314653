/* A context: a device, with its queue and caches, that many simulations share. */
#ifndef SIM_CONTEXT_H
#define SIM_CONTEXT_H

#include "backends/backend.h"
#include "sim/inputs.h"

struct gridstep_context {
    size_t ref_count;
    char *choice;           /* of a device, as the user spelled it */
    device_context *device; /* NULL until it is needed */
    base_logger logger;
    gridstep_profiler *profiler;
    const gridstep_comm *comm;
    bool is_spreading; /* the ranks hold a grid, and can take no other */
    bool keeps_inputs; /* beyond the creation of one simulation or batch */
    sim_inputs inputs;
};

/* Holds the context that the parameters give, or creates one for their device and warnings. The
 * caller destroys *out, even after a failure. */
bool sim_context_for(const gridstep_sim_params *params, gridstep_context **out,
                     gridstep_error *err);

/* Opens the device, unless it is open. */
bool sim_context_open(gridstep_context *context, bool prefers_cpu, gridstep_error *err);

/* What a backend is told of the context and of the parameters' strategy, warnings and steps. */
bool sim_context_options(const gridstep_context *context, const gridstep_sim_params *params,
                         backend_options *options, gridstep_error *err);

#endif
