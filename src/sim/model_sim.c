/* Creating, stepping and measuring the simulation of a model. */
#include "sim/model_sim.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "backends/maker.h"
#include "base/memory.h"
#include "sim/snapshot.h"

enum { WINDOW_VALUES = 1 << 20 };

static const sim_methods methods;

bool sim_model_sim_new(const runtime_options *options, gridstep_sim **out, gridstep_error *err)
{
    sim_model_sim *sim = malloc(sizeof *sim);
    if (!sim) return base_out_of_memory(err);
    *sim = (sim_model_sim){sim_begin(&methods, options), .fault.field = CORE_NONE};
    *out = &sim->base;
    return true;
}

void sim_model_describe(sim_model_sim *sim)
{
    gridstep_report *report = &sim->base.report;
    report->device = sim->fields->device_name;
    report->model = sim->model->name;
    report->bit_portable = sim->fields->bit_portable;
    report->axes = (uint64_t)sim->model->axes;
    report->field_count = (uint64_t)sim->model->field_count;
    report->variable_count = (uint64_t)sim->model->array_count + (uint64_t)sim->model->param_count;
}

bool sim_model_open_fields(sim_model_sim *sim, uint64_t seed, const runtime_options *options,
                           gridstep_error *err)
{
    const backend_model_problem problem = sim->problem = (backend_model_problem){sim->model, seed};
    const bool ok = options->maker ? options->maker->fields(&problem, options, &sim->fields, err)
                    : runtime_wants_reference(options)
                        ? backend_reference_fields(&problem, &sim->fields, err)
                        : backend_device_fields(&problem, options, &sim->fields, err);
    if (ok) sim_model_describe(sim);
    return ok;
}

bool sim_model_overrides(const gridstep_sim_params *params, const char *name,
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

bool sim_model_read(base_input *in, const language_overrides *overrides, core_model **out,
                    gridstep_error *err)
{
    const char *slash = strrchr(in->name, '/');
    char *folder = strndup(in->name, slash ? (size_t)(slash - in->name) + 1 : 0);
    const bool ok =
        folder ? language_read(in, folder, overrides, out, err) : base_out_of_memory(err);
    free(folder);
    return ok;
}

static bool new_staging(const core_model *model, int array, void **values, gridstep_error *err)
{
    const size_t bytes = sim_array_bytes(model, array);
    *values = base_memory_has((double)bytes) ? malloc(bytes) : NULL;
    return *values ||
           base_fail(err, GRIDSTEP_NO_MEMORY, "no memory for a copy of '%s', which is %s",
                     model->arrays[array].name, base_bytes((double)bytes).text);
}

/* Adds to a failure the line of the model that names the file. */
static bool blame_file(const core_array_spec *array, gridstep_error *err)
{
    const char *place = array->file_place;
    const int prefix = place ? (int)strcspn(place, "\n") : 0;
    return place &&
           base_fail(err, err->status, "%.*s%s%s", prefix, place, err->message, place + prefix);
}

bool sim_model_open_file(const core_model *model, int array, formats_array_file *file,
                         gridstep_error *err)
{
    return formats_open_array(model, array, file, err) || blame_file(&model->arrays[array], err);
}

bool sim_model_read_file(formats_array_file *file, base_warner warner, void **values,
                         gridstep_error *err)
{
    return new_staging(file->model, file->array, values, err) &&
           (formats_read_array(file, warner, *values, err) ||
            blame_file(&file->model->arrays[file->array], err));
}

bool sim_model_load_file(sim_model_sim *sim, formats_array_file *file, gridstep_error *err)
{
    const core_array_spec *spec = &sim->model->arrays[file->array];
    const int64_t cells = core_array_cells(sim->model, file->array);
    const int64_t window = BASE_MIN(cells, WINDOW_VALUES);
    void *values = malloc((size_t)window * core_type_size(sim->model->type));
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
bool sim_model_start(sim_model_sim *sim, archive *saved, uint64_t seed,
                     const runtime_options *options, gridstep_error *err)
{
    const core_model *model = sim->model;
    formats_array_file files[CORE_MAX_ARRAYS] = {0};
    bool ok = true;
    for (int i = 0; ok && i < model->array_count; i++)
        ok = !model->arrays[i].file || model->arrays[i].is_saved ||
             sim_model_open_file(model, i, &files[i], err);
    ok = ok && sim_model_open_fields(sim, seed, options, err);
    for (int n = 0; n < model->array_count; n++) {
        const int i = core_start_order(model, n);
        if (model->arrays[i].is_saved)
            ok = ok && sim_model_load_saved(sim, saved, "", i, err);
        else
            ok = ok && (files[i].model ? sim_model_load_file(sim, &files[i], err)
                                       : sim->fields->methods->init(sim->fields, i, err));
        base_input_close(&files[i].in);
    }
    return ok && sim_model_inspect(sim, err);
}

bool sim_model_sim_create(const gridstep_sim_params *params, base_input *in,
                          const runtime_options *options, gridstep_sim **out, gridstep_error *err)
{
    if (!sim_model_sim_new(options, out, err)) return false;
    sim_model_sim *sim = sim_as_model(*out);
    language_overrides overrides;
    return sim_model_overrides(params, in->name, &overrides, err) &&
           sim_model_read(in, &overrides, &sim->model, err) &&
           sim_model_start(sim, NULL, params->seed, options, err);
}

/* With code of its own, so that it may outlive the original. */
static bool copy_model(const core_model *model, core_model **out, gridstep_error *err)
{
    core_model *copy = *out = core_model_variant(model);
    if (!copy) return base_out_of_memory(err);
    copy->borrows_code = false;
    copy->code = (core_code){0};
    if (!core_model_keep_source(copy, model->text, model->boundary)) return base_out_of_memory(err);
    for (size_t i = 0; i < model->code.count; i++) core_code_add(&copy->code, model->code.nodes[i]);
    return !copy->code.failure || base_out_of_memory(err);
}

static bool copy_array(sim_model_sim *from, backend_fields *to, int array, gridstep_error *err)
{
    const int64_t cells = core_array_cells(from->model, array);
    void *values;
    const bool ok = new_staging(from->model, array, &values, err) &&
                    from->fields->methods->read(from->fields, array, 0, cells, values, err) &&
                    to->methods->write(to, array, 0, cells, values, err);
    free(values);
    return ok;
}

/* What can be computed again is, so that a comparison covers the `init` expressions too. */
static bool fork_sim(gridstep_sim *original, const runtime_options *options, gridstep_sim **out,
                     gridstep_error *err)
{
    sim_model_sim *from = sim_as_model(original);
    const core_model *model = from->model;
    if (!sim_model_is_finite(from, err) || !sim_model_sim_new(options, out, err)) return false;
    sim_model_sim *sim = sim_as_model(*out);
    bool ok = copy_model(model, &sim->model, err) &&
              sim_model_open_fields(sim, from->problem.seed, options, err);
    for (int n = 0; ok && n < model->array_count; n++) {
        const int i = core_start_order(model, n);
        ok = from->has_changed || model->arrays[i].file
                 ? copy_array(from, sim->fields, i, err)
                 : sim->fields->methods->init(sim->fields, i, err);
    }
    sim->has_changed = true;
    return ok;
}

base_label sim_cell_text(const core_model *model, int64_t cell)
{
    base_label text = {""};
    for (int axis = 0; axis < model->axes; cell /= model->size[axis++])
        text = base_label_of("%s%s%" PRId64, text.text, axis ? ", " : "", cell % model->size[axis]);
    return base_label_of("(%s)", text.text);
}

static bool is_finite_at(const sim_model_sim *sim, uint64_t step, gridstep_error *err)
{
    const core_fault *fault = &sim->fault;
    if (fault->field == CORE_NONE) return true;
    const char *infinity = fault->value < 0 ? "-inf" : "inf";
    return base_fail(err, GRIDSTEP_NOT_FINITE, "step %" PRIu64 ": field '%s' is %s at cell %s",
                     step, sim->model->arrays[fault->field].name,
                     isnan(fault->value) ? "NaN" : infinity,
                     sim_cell_text(sim->model, fault->cell).text);
}

bool sim_model_is_finite(const sim_model_sim *sim, gridstep_error *err)
{
    return is_finite_at(sim, sim->base.report.step, err);
}

bool gridstep_sim_fault(gridstep_sim *sim, gridstep_fault *fault)
{
    const sim_model_sim *own = sim_as_model(sim);
    if (!sim->report.model || own->fault.field == CORE_NONE) return false;
    const int64_t cell = own->fault.cell, *size = own->model->size;
    *fault = (gridstep_fault){own->model->arrays[own->fault.field].name,
                              {cell % size[0], cell / size[0] % size[1], cell / size[0] / size[1]}};
    return true;
}

bool sim_model_find_fault(sim_model_sim *sim, gridstep_error *err)
{
    if (!core_is_real(sim->model->type)) return true;
    core_fault fault;
    const bool ok = sim->fields->methods->find_fault(sim->fields, &fault, err);
    if (ok) sim->fault = fault;
    return ok;
}

bool sim_model_inspect(sim_model_sim *sim, gridstep_error *err)
{
    return sim_model_find_fault(sim, err) && sim_model_is_finite(sim, err);
}

static bool step(gridstep_sim *base, runtime_run *run, gridstep_error *err)
{
    sim_model_sim *sim = sim_as_model(base);
    if (!sim_model_is_finite(sim, err)) return false;
    if (!run->steps) return true;
    sim->has_changed = true;
    bool went_bad = false;
    const bool ok = sim->fields->methods->step(sim->fields, run, &went_bad, err);
    if (!went_bad) return ok;
    return sim_model_find_fault(sim, err) &&
           is_finite_at(sim, base->report.step + run->done, err) &&
           base_fail(err, GRIDSTEP_DEVICE, "the device reported NaN or infinity, but holds none");
}

static bool count_field(sim_model_sim *sim, int field, core_field_stats *stats, gridstep_error *err)
{
    return sim_model_is_finite(sim, err) &&
           sim->fields->methods->stats(sim->fields, field, stats, err);
}

static bool measure(gridstep_sim *base, gridstep_state *state, gridstep_error *err)
{
    sim_model_sim *sim = sim_as_model(base);
    for (int axis = 0; axis < CORE_MAX_AXES; axis++)
        state->extent.size[axis] = (uint64_t)sim->model->size[axis];
    for (int i = 0; i < sim->model->field_count; i++) {
        core_field_stats stats;
        if (!count_field(sim, i, &stats, err)) return false;
        state->hash += stats.hash;
    }
    return true;
}

bool sim_has_fields(const gridstep_sim *sim, gridstep_error *err)
{
    return sim->report.model ? sim_has_cells(sim, err)
                             : base_invalid(err, "a rule has cells, not fields");
}

static void destroy(gridstep_sim *base)
{
    sim_model_sim *sim = sim_as_model(base);
    if (sim->fields) sim->fields->methods->destroy(sim->fields);
    core_model_free(sim->model);
    free(sim);
}

static const sim_methods methods = {
    .step = step,
    .measure = measure,
    .check_save = sim_model_check_save,
    .save = sim_model_save,
    .fork = fork_sim,
    .compare = sim_model_compare,
    .destroy = destroy,
};
