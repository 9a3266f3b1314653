#include "sim/variables.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/text.h"
#include "sim/sim.h"

static gridstep_variable variable_at(const core_model *model, int index)
{
    if (index >= model->array_count) {
        const core_param *param = &model->params[index - model->array_count];
        return (gridstep_variable){.name = param->name,
                                   .role = param->is_scalar ? GRIDSTEP_SCALAR : GRIDSTEP_PARAMETER,
                                   .type = core_public_type(param->type),
                                   .size = {1, 1, 1},
                                   .bytes = core_type_size(param->type)};
    }
    const core_array_spec *array = &model->arrays[index];
    gridstep_variable variable = {
        .name = array->name,
        .role = index < model->field_count ? GRIDSTEP_FIELD : GRIDSTEP_CONSTANT,
        .type = core_public_type(core_array_type(model, index)),
        .bytes = core_array_bytes(model, index),
    };
    int64_t size[CORE_MAX_AXES];
    core_array_size(model, index, size);
    for (int axis = 0; axis < CORE_MAX_AXES; axis++) variable.size[axis] = (uint64_t)size[axis];
    return variable;
}

static bool describe(const gridstep_sim *sim, uint64_t index, gridstep_variable *given,
                     gridstep_error *err)
{
    if (index >= sim->report.variable_count)
        return base_invalid(err, "there is no variable %" PRIu64 "; the %s has %" PRIu64, index,
                            sim->job.model ? "model" : "rule", sim->report.variable_count);
    const gridstep_variable variable = variable_at(sim->job.model, (int)index);
    return sim_give_struct(given, &variable, sizeof variable, err);
}

gridstep_status gridstep_sim_variable(const gridstep_sim *sim, uint64_t index,
                                      gridstep_variable *variable, gridstep_error *err)
{
    gridstep_error inner = {0};
    return base_return_status(describe(sim, index, variable, &inner), &inner, err);
}

/* Looks among the variables from `first` to before `end`, which are each a `what`. */
static bool find(const core_model *model, const char *name, const char *what, int first, int end,
                 int *index, gridstep_error *err)
{
    for (*index = first; *index < end; ++*index)
        if (strcmp(name, variable_at(model, *index).name) == 0) return true;
    base_text names = {0};
    for (int i = first; i < end; i++)
        base_text_add(&names, "%s%s", i > first ? ", " : "", variable_at(model, i).name);
    if (base_text_ok(&names, err))
        base_set_error(err, GRIDSTEP_INVALID, "the model has no %s '%s'; it has %s", what,
                       base_printable(name).text, first < end ? names.data : "none");
    base_text_free(&names);
    return false;
}

bool sim_find_field(const core_model *model, const char *name, int *field, gridstep_error *err)
{
    *field = 0;
    return !name || find(model, name, "field", 0, model->field_count, field, err);
}

bool sim_find_array(const core_model *model, const char *name, int *array, gridstep_error *err)
{
    *array = 0;
    return !name || find(model, name, "field or constant", 0, model->array_count, array, err);
}

/* ---- Tables and probes ---- */

static gridstep_table table_at(const core_model *model, int index)
{
    const core_table *spec = &model->tables[index];
    const uint64_t columns = (uint64_t)core_table_shape(model, index, CORE_TABLE_COLUMNS);
    gridstep_table table = {
        .name = spec->name,
        .values = core_table_data(model, index),
        .type = core_public_type(model->type),
        .axes = spec->is_points || spec->axes == 2 || columns > 1 ? 2 : 1,
        .shape = {(uint64_t)core_table_shape(model, index, CORE_TABLE_ROWS), columns},
    };
    if (spec->is_weights) table.axes = (uint32_t)model->axes;
    for (int axis = 0; spec->is_weights && axis < model->axes; axis++)
        table.shape[model->axes - 1 - axis] = 2 * (uint64_t)spec->radius[axis] + 1;
    return table;
}

gridstep_status gridstep_sim_table(const gridstep_sim *sim, uint64_t index, gridstep_table *table,
                                   gridstep_error *err)
{
    gridstep_error inner = {0};
    const core_model *model = sim->job.model;
    if (!model || index >= (uint64_t)model->table_count)
        return base_return_status(base_invalid(&inner, "there is no table %" PRIu64, index), &inner,
                                  err);
    const gridstep_table own = table_at(model, (int)index);
    return base_return_status(sim_give_struct(table, &own, sizeof own, &inner), &inner, err);
}

const char *gridstep_sim_probe_name(const gridstep_sim *sim, uint64_t index)
{
    const core_model *model = sim->job.model;
    return model && index < (uint64_t)model->probe_count ? model->probes[index].name : NULL;
}

/* ---- Statistics ---- */

static bool reduce_field(gridstep_sim *sim, const char *name, int *field, core_stats *stats,
                         gridstep_error *err)
{
    return sim_is_of_model(sim, err) && sim_find_field(sim->job.model, name, field, err) &&
           sim_reduce(sim, *field, BACKEND_ALL, stats, err);
}

gridstep_status gridstep_sim_measure_field(gridstep_sim *sim, const char *name,
                                           gridstep_field *field, gridstep_error *err)
{
    gridstep_error inner = {0};
    int index;
    core_stats stats;
    if (!reduce_field(sim, name, &index, &stats, &inner))
        return base_return_status(false, &inner, err);
    const gridstep_field own = {.name = sim->job.model->arrays[index].name,
                                .min = stats.min,
                                .max = stats.max,
                                .mean = stats.mean};
    return base_return_status(sim_give_struct(field, &own, sizeof own, &inner), &inner, err);
}

typedef struct {
    core_type type;
    core_stats *stats;
    long double sum;
} constant_scan;

static bool scan_run(void *context, const void *values, int64_t count, gridstep_error *err)
{
    (void)err;
    constant_scan *scan = context;
    for (int64_t i = 0; i < count; i++) {
        const double value = core_value_at(scan->type, values, i);
        scan->stats->min = fmin(scan->stats->min, value);
        scan->stats->max = fmax(scan->stats->max, value);
        scan->sum += value;
    }
    return true;
}

/* Backends reduce only fields. */
static bool reduce_array(gridstep_sim *sim, const char *name, core_stats *stats,
                         gridstep_error *err)
{
    const core_model *model = sim->job.model;
    int array;
    if (!sim_is_of_model(sim, err) || !sim_find_array(model, name, &array, err)) return false;
    if (array < model->field_count) return sim_reduce(sim, array, BACKEND_ALL, stats, err);
    const core_state state = sim_cells(sim);
    core_block all = {0};
    core_array_size(model, array, all.size);
    *stats = (core_stats){.min = INFINITY, .max = -INFINITY};
    constant_scan scan = {.type = core_array_type(model, array), .stats = stats};
    const bool ok = core_state_each_run(&state, array, all, scan_run, &scan, err);
    stats->mean = (double)(scan.sum / core_array_cells(model, array));
    return ok;
}

gridstep_status gridstep_sim_stats(gridstep_sim *sim, const char *field, gridstep_stats *stats,
                                   gridstep_error *err)
{
    gridstep_error inner = {0};
    core_stats found = {0};
    const bool ok = sim->job.rule && !field ? sim_reduce(sim, 0, BACKEND_BOUNDS, &found, &inner)
                                            : reduce_array(sim, field, &found, &inner);
    const gridstep_stats own = {.extent = sim_region_of(core_job_extent(&sim->job, found.live)),
                                .live = sim_region_of(core_block_of(found.live)),
                                .population = found.population,
                                .min = found.min,
                                .max = found.max,
                                .mean = found.mean};
    return base_return_status(ok && sim_give_struct(stats, &own, sizeof own, &inner), &inner, err);
}

/* ---- Parameters ---- */

static bool find_parameter(const gridstep_sim *sim, const char *name, size_t *parameter,
                           gridstep_error *err)
{
    if (!sim->job.model) return base_invalid(err, "a rule has no parameters");
    const core_model *model = sim->job.model;
    int index;
    if (!find(model, name, "parameter", model->array_count, (int)sim->report.variable_count, &index,
              err))
        return false;
    *parameter = (size_t)(index - model->array_count);
    return true;
}

gridstep_status gridstep_sim_get_parameter(const gridstep_sim *sim, const char *name, double *value,
                                           gridstep_error *err)
{
    gridstep_error inner = {0};
    size_t index;
    const bool ok = find_parameter(sim, name, &index, &inner);
    const core_param *param = ok ? &sim->job.model->params[index] : NULL;
    if (param) *value = core_value_of(param->type, param->bits);
    return base_return_status(ok, &inner, err);
}

static bool set_parameter(gridstep_sim *sim, size_t index, double value, gridstep_error *err)
{
    core_param *param = &sim->job.model->params[index];
    const bool is_whole = value >= INT32_MIN && value <= INT32_MAX && value == floor(value);
    if (!core_is_real(param->type) && !is_whole)
        return base_invalid(err,
                            "'%s' is int32, so it must be a whole number of that range, not %g",
                            param->name, value);
    const core_bits bits = core_bits_of(param->type, value);
    if (!isfinite(core_value_of(param->type, bits)))
        return base_invalid(err, "'%s' must be a finite %s, not %g", param->name,
                            core_type_name(param->type), value);
    const core_param old = *param;
    param->bits = bits;
    param->is_derived = false;
    if (sim_update_params(sim, err)) return true;
    *param = old; /* with which the parameters that are derived from it were finite */
    gridstep_error ignored = {0};
    sim_update_params(sim, &ignored);
    gridstep_error_clear(&ignored);
    return false;
}

gridstep_status gridstep_sim_set_parameter(gridstep_sim *sim, const char *name, double value,
                                           gridstep_error *err)
{
    gridstep_error inner = {0};
    size_t index;
    const bool ok = find_parameter(sim, name, &index, &inner) && sim_can_change(sim, &inner) &&
                    set_parameter(sim, index, value, &inner);
    return base_return_status(ok, &inner, err);
}

const char *gridstep_sim_model_text(const gridstep_sim *sim)
{
    return sim->job.model ? sim->job.model->text : NULL;
}
