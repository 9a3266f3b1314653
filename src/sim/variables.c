/* A model's fields, constants and parameters, as gridstep.h offers them. */
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "sim/model_sim.h"

static const core_model *model_of(const gridstep_sim *sim)
{
    return ((const sim_model_sim *)sim)->model;
}

const char *gridstep_sim_field_name(const gridstep_sim *sim, uint64_t index)
{
    return model_of(sim)->arrays[index].name;
}

static gridstep_variable variable_at(const core_model *model, int index)
{
    if (index >= model->array_count) {
        const core_param *param = &model->params[index - model->array_count];
        return (gridstep_variable){.name = param->name,
                                   .role = GRIDSTEP_PARAMETER,
                                   .type = sim_public_type(param->type),
                                   .size = {1, 1, 1},
                                   .bytes = core_type_size(param->type)};
    }
    const core_array_spec *array = &model->arrays[index];
    gridstep_variable variable = {
        .name = array->name,
        .role = index < model->field_count ? GRIDSTEP_FIELD : GRIDSTEP_CONSTANT,
        .type = sim_public_type(model->type),
        .bytes = sim_array_bytes(model, index),
    };
    for (int axis = 0; axis < CORE_MAX_AXES; axis++)
        variable.size[axis] =
            array->axis == CORE_NONE || array->axis == axis ? (uint64_t)model->size[axis] : 1;
    return variable;
}

static bool describe(const gridstep_sim *sim, uint64_t index, gridstep_variable *given,
                     gridstep_error *err)
{
    if (index >= sim->report.variable_count)
        return base_invalid(err, "there is no variable %" PRIu64 "; the %s has %" PRIu64, index,
                            sim->report.model ? "model" : "rule", sim->report.variable_count);
    const gridstep_variable variable = variable_at(model_of(sim), (int)index);
    return sim_give_struct(given, &variable, sizeof variable, err);
}

gridstep_status gridstep_sim_variable(const gridstep_sim *sim, uint64_t index,
                                      gridstep_variable *variable, gridstep_error *err)
{
    gridstep_error inner = {0};
    return base_outcome(describe(sim, index, variable, &inner), &inner, err);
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
                       base_excerpt(name).text, first < end ? names.data : "none");
    base_text_free(&names);
    return false;
}

bool sim_find_field(const core_model *model, const char *name, int *field, gridstep_error *err)
{
    *field = 0;
    return !name || find(model, name, "field", 0, model->field_count, field, err);
}

/* ---- Arrays ---- */

static bool find_array(const gridstep_sim *sim, const char *name, size_t bytes, int *array,
                       gridstep_error *err)
{
    if (!sim_has_fields(sim, err)) return false;
    const core_model *model = model_of(sim);
    *array = 0;
    if (name && !find(model, name, "field or constant", 0, model->array_count, array, err))
        return false;
    const size_t needed = sim_array_bytes(model, *array);
    return bytes == needed ||
           base_invalid(err, "'%s' is %zu bytes of %s, but the array is %zu bytes",
                        model->arrays[*array].name, needed, core_type_name(model->type), bytes);
}

gridstep_status gridstep_sim_get_field(gridstep_sim *sim, const char *name, void *values,
                                       size_t bytes, gridstep_error *err)
{
    gridstep_error inner = {0};
    int array;
    const bool ok = find_array(sim, name, bytes, &array, &inner) &&
                    backend_fields_read(sim_as_model(sim)->fields, array, 0,
                                        core_array_cells(model_of(sim), array), values, &inner);
    return base_outcome(ok, &inner, err);
}

static bool set_array(sim_model_sim *sim, int array, const void *values, gridstep_error *err)
{
    if (array >= sim->model->field_count && sim->base.is_lent)
        return base_invalid(err,
                            "the members of a batch share their constants; make '%s' a field "
                            "with no update",
                            sim->model->arrays[array].name);
    sim->has_changed = true;
    sim->model->arrays[array].origin = CORE_GIVEN;
    sim->base.lost = !backend_fields_write_all(sim->fields, sim->model, array, values, err);
    return !sim->base.lost && sim_model_inspect(sim, err);
}

gridstep_status gridstep_sim_set_field(gridstep_sim *sim, const char *name, const void *values,
                                       size_t bytes, gridstep_error *err)
{
    gridstep_error inner = {0};
    int array;
    const bool ok = find_array(sim, name, bytes, &array, &inner) &&
                    set_array(sim_as_model(sim), array, values, &inner);
    return base_outcome(ok, &inner, err);
}

static bool measure(sim_model_sim *sim, const char *name, gridstep_field *given,
                    gridstep_error *err)
{
    int index;
    core_field_stats stats;
    if (!sim_find_field(sim->model, name, &index, err) || !sim_model_is_finite(sim, err) ||
        !sim->fields->methods->stats(sim->fields, index, &stats, err))
        return false;
    const gridstep_field field = {sizeof field, sim->model->arrays[index].name, stats.min,
                                  stats.max, stats.mean};
    return sim_give_struct(given, &field, sizeof field, err);
}

gridstep_status gridstep_sim_measure_field(gridstep_sim *sim, const char *name,
                                           gridstep_field *field, gridstep_error *err)
{
    gridstep_error inner = {0};
    const bool ok = sim_has_fields(sim, &inner) && measure(sim_as_model(sim), name, field, &inner);
    return base_outcome(ok, &inner, err);
}

/* ---- Parameters ---- */

static bool find_parameter(const gridstep_sim *sim, const char *name, size_t *parameter,
                           gridstep_error *err)
{
    if (!sim->report.model) return base_invalid(err, "a rule has no parameters");
    const core_model *model = model_of(sim);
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
    const core_param *param = ok ? &model_of(sim)->params[index] : NULL;
    if (param) *value = core_value_of(param->type, param->bits);
    return base_outcome(ok, &inner, err);
}

static bool set_parameter(sim_model_sim *sim, size_t index, double value, gridstep_error *err)
{
    core_param *param = &sim->model->params[index];
    const bool is_whole = value >= INT32_MIN && value <= INT32_MAX && value == floor(value);
    if (!core_is_real(param->type) && !is_whole)
        return base_invalid(err,
                            "'%s' is int32, so it must be a whole number of that range, not %g",
                            param->name, value);
    const core_bits bits = core_bits_of(param->type, value);
    if (!isfinite(core_value_of(param->type, bits)))
        return base_invalid(err, "'%s' must be a finite %s, not %g", param->name,
                            core_type_name(param->type), value);
    param->bits = bits;
    sim->has_changed = true;
    if (sim->fields->methods->reread_params) sim->fields->methods->reread_params(sim->fields);
    return true;
}

gridstep_status gridstep_sim_set_parameter(gridstep_sim *sim, const char *name, double value,
                                           gridstep_error *err)
{
    gridstep_error inner = {0};
    size_t index;
    const bool ok = find_parameter(sim, name, &index, &inner) &&
                    set_parameter(sim_as_model(sim), index, value, &inner);
    return base_outcome(ok, &inner, err);
}
