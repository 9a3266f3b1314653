/* Creating, stepping and measuring the simulation of a model. */
#include "engine/models/model_sim.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "engine/maker.h"
#include "engine/snapshot.h"

enum { WINDOW_VALUES = 1 << 20 };

static const engine_sim_methods methods;

bool engine_model_sim_new(const engine_choices *choices, gridstep_sim **out, gridstep_error *err)
{
    engine_model_sim *sim = malloc(sizeof *sim);
    if (!sim) return base_out_of_memory(err);
    *sim = (engine_model_sim){engine_sim_begin(&methods, choices), .fault.field = MODEL_NONE};
    *out = &sim->base;
    return true;
}

void engine_model_describe(engine_model_sim *sim)
{
    gridstep_report *report = &sim->base.report;
    report->device = sim->fields->device_name;
    report->model = sim->model->name;
    report->bit_portable = sim->fields->bit_portable;
    report->axes = (uint64_t)sim->model->axes;
    report->field_count = (uint64_t)sim->model->field_count;
    report->variable_count = (uint64_t)sim->model->array_count + (uint64_t)sim->model->param_count;
}

bool engine_model_open_fields(engine_model_sim *sim, uint64_t seed, const engine_choices *choices,
                              gridstep_error *err)
{
    const engine_model_problem problem = sim->problem = (engine_model_problem){sim->model, seed};
    const bool ok = choices->maker ? choices->maker->fields(&problem, choices, &sim->fields, err)
                    : engine_wants_reference(choices)
                        ? engine_reference_fields(&problem, &sim->fields, err)
                        : engine_device_fields(&problem, choices, &sim->fields, err);
    if (ok) engine_model_describe(sim);
    return ok;
}

bool engine_model_overrides(const gridstep_sim_params *params, const char *name,
                            language_overrides *overrides, gridstep_error *err)
{
    if (params->rule) return base_invalid(err, "--rule is for patterns, and %s is a model", name);
    if (params->soup != 0 || params->soup_size[0])
        return base_invalid(err, "--soup is for rules, and %s is a model", name);
    *overrides = (language_overrides){
        .boundary = params->boundary, .set = params->set, .init = params->init};
    memcpy(overrides->size, params->size, sizeof overrides->size);
    return true;
}

bool engine_model_read(base_input *in, const language_overrides *overrides, model_stencil **out,
                       gridstep_error *err)
{
    const char *slash = strrchr(in->name, '/');
    char *folder = strndup(in->name, slash ? (size_t)(slash - in->name) + 1 : 0);
    const bool ok =
        folder ? language_read(in, folder, overrides, out, err) : base_out_of_memory(err);
    free(folder);
    return ok;
}

static bool new_staging(const model_stencil *model, int array, void **values, gridstep_error *err)
{
    const size_t bytes = engine_array_bytes(model, array);
    *values = base_memory_has((double)bytes) ? malloc(bytes) : NULL;
    return *values ||
           base_fail(err, GRIDSTEP_NO_MEMORY, "no memory for a copy of '%s', which is %s",
                     model->arrays[array].name, base_bytes((double)bytes).text);
}

/* Adds to a failure the line of the model that names the file. */
static bool blame_file(const model_array_spec *array, gridstep_error *err)
{
    const char *place = array->file_place;
    const int prefix = place ? (int)strcspn(place, "\n") : 0;
    return place &&
           base_fail(err, err->status, "%.*s%s%s", prefix, place, err->message, place + prefix);
}

bool engine_model_open_file(const model_stencil *model, int array, formats_array_file *file,
                            gridstep_error *err)
{
    return formats_open_array(model, array, file, err) || blame_file(&model->arrays[array], err);
}

bool engine_model_read_file(formats_array_file *file, base_warner warner, void **values,
                            gridstep_error *err)
{
    return new_staging(file->model, file->array, values, err) &&
           (formats_read_array(file, warner, *values, err) ||
            blame_file(&file->model->arrays[file->array], err));
}

bool engine_model_load_file(engine_model_sim *sim, formats_array_file *file, gridstep_error *err)
{
    const model_array_spec *spec = &sim->model->arrays[file->array];
    const int64_t cells = model_array_cells(sim->model, file->array);
    const int64_t window = BASE_MIN(cells, WINDOW_VALUES);
    void *values = malloc((size_t)window * model_type_size(sim->model->type));
    npy_items items = {&file->in, file->header};
    bool ok = values || base_out_of_memory(err);
    for (int64_t first = 0; ok && first < cells; first += window) {
        const int64_t count = BASE_MIN(cells - first, window);
        ok = (formats_read_values(file, &items, count, values, err) || blame_file(spec, err)) &&
             sim->fields->methods->write(sim->fields, file->array, first, count, values, err);
    }
    ok = ok && (npy_items_end(&items, sim->base.warner, err) || blame_file(spec, err));
    npy_items_free(&items);
    free(values);
    return ok;
}

/* The files are opened first, so that a wrong one costs no wait for the device. */
bool engine_model_start(engine_model_sim *sim, archive *saved, uint64_t seed,
                        const engine_choices *choices, gridstep_error *err)
{
    const model_stencil *model = sim->model;
    formats_array_file files[MODEL_MOST_ARRAYS] = {0};
    bool ok = true;
    for (int i = 0; ok && i < model->array_count; i++)
        ok = !model->arrays[i].file || model->arrays[i].is_saved ||
             engine_model_open_file(model, i, &files[i], err);
    ok = ok && engine_model_open_fields(sim, seed, choices, err);
    for (int n = 0; n < model->array_count; n++) {
        const int i = model_start_order(model, n);
        if (model->arrays[i].is_saved)
            ok = ok && engine_model_load_saved(sim, saved, "", i, err);
        else
            ok = ok && (files[i].model ? engine_model_load_file(sim, &files[i], err)
                                       : sim->fields->methods->init(sim->fields, i, err));
        base_input_close(&files[i].in);
    }
    return ok && engine_model_inspect(sim, err);
}

bool engine_model_sim_create(const gridstep_sim_params *params, base_input *in,
                             const engine_choices *choices, gridstep_sim **out, gridstep_error *err)
{
    if (!engine_model_sim_new(choices, out, err)) return false;
    engine_model_sim *sim = engine_as_model(*out);
    language_overrides overrides;
    return engine_model_overrides(params, in->name, &overrides, err) &&
           engine_model_read(in, &overrides, &sim->model, err) &&
           engine_model_start(sim, NULL, params->seed, choices, err);
}

/* With code of its own, so that it may outlive the original. */
static bool copy_model(const model_stencil *model, model_stencil **out, gridstep_error *err)
{
    model_stencil *copy = *out = model_stencil_variant(model);
    if (!copy) return base_out_of_memory(err);
    copy->borrows_code = false;
    copy->code = (model_code){0};
    if (!model_stencil_keep_source(copy, model->text, model->boundary))
        return base_out_of_memory(err);
    for (size_t i = 0; i < model->code.count; i++)
        model_code_add(&copy->code, model->code.nodes[i]);
    return !copy->code.failure || base_out_of_memory(err);
}

static bool copy_array(engine_model_sim *from, engine_fields *to, int array, gridstep_error *err)
{
    const int64_t cells = model_array_cells(from->model, array);
    void *values;
    const bool ok = new_staging(from->model, array, &values, err) &&
                    from->fields->methods->read(from->fields, array, 0, cells, values, err) &&
                    to->methods->write(to, array, 0, cells, values, err);
    free(values);
    return ok;
}

/* What can be computed again is, so that a comparison covers the `init` expressions too. */
static bool fork_sim(gridstep_sim *original, const engine_choices *choices, gridstep_sim **out,
                     gridstep_error *err)
{
    engine_model_sim *from = engine_as_model(original);
    const model_stencil *model = from->model;
    if (!engine_model_is_finite(from, err) || !engine_model_sim_new(choices, out, err))
        return false;
    engine_model_sim *sim = engine_as_model(*out);
    bool ok = copy_model(model, &sim->model, err) &&
              engine_model_open_fields(sim, from->problem.seed, choices, err);
    for (int n = 0; ok && n < model->array_count; n++) {
        const int i = model_start_order(model, n);
        ok = from->has_changed || model->arrays[i].file
                 ? copy_array(from, sim->fields, i, err)
                 : sim->fields->methods->init(sim->fields, i, err);
    }
    sim->has_changed = true;
    return ok;
}

base_label engine_cell_text(const model_stencil *model, int64_t cell)
{
    base_label text = {""};
    for (int axis = 0; axis < model->axes; cell /= model->size[axis++])
        text = base_label_of("%s%s%" PRId64, text.text, axis ? ", " : "", cell % model->size[axis]);
    return base_label_of("(%s)", text.text);
}

static bool is_finite_at(const engine_model_sim *sim, uint64_t step, gridstep_error *err)
{
    const model_fault *fault = &sim->fault;
    if (fault->field == MODEL_NONE) return true;
    const char *infinity = fault->value < 0 ? "-inf" : "inf";
    return base_fail(err, GRIDSTEP_NOT_FINITE, "step %" PRIu64 ": field '%s' is %s at cell %s",
                     step, sim->model->arrays[fault->field].name,
                     isnan(fault->value) ? "NaN" : infinity,
                     engine_cell_text(sim->model, fault->cell).text);
}

bool engine_model_is_finite(const engine_model_sim *sim, gridstep_error *err)
{
    return is_finite_at(sim, sim->base.report.step, err);
}

bool gridstep_sim_fault(gridstep_sim *sim, gridstep_fault *fault)
{
    const engine_model_sim *own = engine_as_model(sim);
    if (!sim->report.model || own->fault.field == MODEL_NONE) return false;
    const int64_t cell = own->fault.cell, *size = own->model->size;
    *fault = (gridstep_fault){own->model->arrays[own->fault.field].name,
                              {cell % size[0], cell / size[0] % size[1], cell / size[0] / size[1]}};
    return true;
}

bool engine_model_find_fault(engine_model_sim *sim, gridstep_error *err)
{
    if (!model_is_real(sim->model->type)) return true;
    model_fault fault;
    const bool ok = sim->fields->methods->find_fault(sim->fields, &fault, err);
    if (ok) sim->fault = fault;
    return ok;
}

bool engine_model_inspect(engine_model_sim *sim, gridstep_error *err)
{
    return engine_model_find_fault(sim, err) && engine_model_is_finite(sim, err);
}

static bool step(gridstep_sim *base, engine_run *run, gridstep_error *err)
{
    engine_model_sim *sim = engine_as_model(base);
    if (!engine_model_is_finite(sim, err)) return false;
    if (!run->steps) return true;
    sim->has_changed = true;
    bool went_bad = false;
    const bool ok = sim->fields->methods->step(sim->fields, run, &went_bad, err);
    if (!went_bad) return ok;
    return engine_model_find_fault(sim, err) &&
           is_finite_at(sim, base->report.step + run->done, err) &&
           base_fail(err, GRIDSTEP_DEVICE, "the device reported NaN or infinity, but holds none");
}

static bool count_field(engine_model_sim *sim, int field, model_field_census *census,
                        gridstep_error *err)
{
    return engine_model_is_finite(sim, err) &&
           sim->fields->methods->census(sim->fields, field, census, err);
}

static bool measure(gridstep_sim *base, gridstep_state *state, gridstep_error *err)
{
    engine_model_sim *sim = engine_as_model(base);
    for (int axis = 0; axis < MODEL_MOST_AXES; axis++)
        state->extent.size[axis] = (uint64_t)sim->model->size[axis];
    for (int i = 0; i < sim->model->field_count; i++) {
        model_field_census census;
        if (!count_field(sim, i, &census, err)) return false;
        state->hash += census.hash;
    }
    return true;
}

bool engine_sim_has_fields(const gridstep_sim *sim, gridstep_error *err)
{
    return sim->report.model ? engine_sim_has_cells(sim, err)
                             : base_invalid(err, "a rule has cells, not fields");
}

static void destroy(gridstep_sim *base)
{
    engine_model_sim *sim = engine_as_model(base);
    if (sim->fields) sim->fields->methods->destroy(sim->fields);
    model_stencil_free(sim->model);
    free(sim);
}

static const engine_sim_methods methods = {
    .step = step,
    .measure = measure,
    .check_save = engine_model_check_save,
    .save = engine_model_save,
    .fork = fork_sim,
    .compare = engine_model_compare,
    .destroy = destroy,
};
