#include "apps/cli/handles.h"

bool cli_create_sim(gridstep_sim_params params, gridstep_profiler *profiler,
                    const gridstep_comm *comm, gridstep_sim **out, gridstep_error *err)
{
    const bool ok =
        gridstep_context_create(
            GRIDSTEP_CONTEXT_PARAMS(.device = params.device, .on_warning = params.on_warning,
                                    .user = params.user, .profiler = profiler, .comm = comm),
            &params.context, err) == GRIDSTEP_OK &&
        gridstep_sim_create(&params, out, err) == GRIDSTEP_OK;
    gridstep_context_destroy(params.context);
    return ok;
}

const char *cli_field_name(const gridstep_sim *sim, uint64_t index)
{
    gridstep_variable field = {.struct_size = sizeof field};
    gridstep_sim_variable(sim, index, &field, NULL);
    return field.name;
}

gridstep_report cli_report_of(const gridstep_sim *sim)
{
    gridstep_report report = {.struct_size = sizeof report};
    gridstep_sim_report(sim, &report, NULL);
    return report;
}

gridstep_report cli_report_of_batch(const gridstep_batch *batch)
{
    gridstep_report report = {.struct_size = sizeof report};
    gridstep_batch_report(batch, &report, NULL);
    return report;
}
