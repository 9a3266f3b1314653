#include "apps/cli/handles.h"

#include "base/numbers.h"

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

bool cli_next_scalar(const gridstep_sim *sim, uint64_t *index, cli_scalar *scalar)
{
    gridstep_variable variable = {.struct_size = sizeof variable};
    for (const uint64_t count = cli_report_of(sim).variable_count; *index < count;) {
        gridstep_sim_variable(sim, (*index)++, &variable, NULL);
        if (variable.role != GRIDSTEP_SCALAR) continue;
        *scalar = (cli_scalar){.name = variable.name, .is_whole = variable.type == GRIDSTEP_INT32};
        return gridstep_sim_get_parameter(sim, variable.name, &scalar->value, NULL) == GRIDSTEP_OK;
    }
    return false;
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

bool cli_is_real(gridstep_type type)
{
    return type == GRIDSTEP_FLOAT16 || type == GRIDSTEP_FLOAT32 || type == GRIDSTEP_FLOAT64;
}

double cli_value_at(gridstep_type type, const void *values, uint64_t index)
{
    switch (type) {
    case GRIDSTEP_UINT8: return ((const uint8_t *)values)[index];
    case GRIDSTEP_INT8: return ((const int8_t *)values)[index];
    case GRIDSTEP_UINT16: return ((const uint16_t *)values)[index];
    case GRIDSTEP_INT16: return ((const int16_t *)values)[index];
    case GRIDSTEP_INT32: return ((const int32_t *)values)[index];
    case GRIDSTEP_FLOAT16: return base_half_value(((const uint16_t *)values)[index]);
    case GRIDSTEP_FLOAT32: return ((const float *)values)[index];
    default: return ((const double *)values)[index];
    }
}
