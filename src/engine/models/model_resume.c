/* Makes a model again from its snapshot. Nothing is computed from an `init` or read from the files
 * that the model names: the snapshot has every array. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "engine/snapshot.h"
#include "language/overrides.h"

enum { WINDOW_VALUES = 1 << 18 };

/* A single side stands for all. */
static bool is_same_size(const uint64_t given[MODEL_MOST_AXES],
                         const uint64_t saved[MODEL_MOST_AXES])
{
    for (int axis = 0; given[0] && axis < MODEL_MOST_AXES; axis++)
        if (saved[axis] != (!given[1] && saved[axis] ? given[0] : given[axis])) return false;
    return true;
}

bool engine_model_resumption(const gridstep_sim_params *params, archive *a, engine_resumption *how,
                             gridstep_error *err)
{
    snapshot_recipe recipe;
    language_overrides given;
    if (!engine_model_overrides(params, archive_name(a), &given, err) ||
        !snapshot_get_recipe(a, &recipe, err))
        return false;
    if (!is_same_size(given.size, recipe.size))
        return base_invalid(err,
                            "--size cannot change the size of the fields in %s; start the model "
                            "anew, with --init for arrays of the new size",
                            archive_name(a));
    *how = (engine_resumption){recipe.text,
                               {.boundary = given.boundary ? given.boundary : recipe.boundary},
                               params->seed || params->has_seed ? params->seed : recipe.seed};
    memcpy(how->overrides.size, recipe.size, sizeof recipe.size);
    return true;
}

/* Sets reads[p] for each parameter that the updates read, or else the constants' `init`. */
static bool find_readers(const model_stencil *model, bool of_updates, bool reads[MODEL_MOST_PARAMS])
{
    bool *needed = calloc(model->code.count, sizeof *needed);
    if (!needed) return false;
    for (int i = of_updates ? 0 : model->field_count; i < model->array_count; i++) {
        const model_array_spec *array = &model->arrays[i];
        const model_ref root = of_updates ? array->next : array->init;
        if (root != MODEL_NONE && (of_updates || array->is_saved)) needed[root] = true;
    }
    model_code_mark(&model->code, needed);
    for (size_t i = 0; i < model->code.count; i++)
        if (needed[i] && model->code.nodes[i].op == MODEL_PARAM)
            reads[model->code.nodes[i].index] = true;
    free(needed);
    return true;
}

/* A new value cannot reach back into what was computed at the start. */
static bool warn_of_changes(const engine_model_sim *sim, const model_param *saved, const char *name,
                            gridstep_error *err)
{
    const model_stencil *model = sim->model;
    bool in_updates[MODEL_MOST_PARAMS] = {0}, in_constants[MODEL_MOST_PARAMS] = {0};
    if (!find_readers(model, true, in_updates) || !find_readers(model, false, in_constants))
        return base_out_of_memory(err);
    for (int i = 0; i < model->param_count; i++)
        if (model->params[i].bits != saved[i].bits && (in_constants[i] || !in_updates[i]))
            base_warn(sim->base.warner, "%s: %s, so a new '%s' has no effect%s", name,
                      in_constants[i] ? "its constants keep their saved values"
                                      : "its fields are past their start",
                      saved[i].name, in_updates[i] ? " on them" : "");
    return true;
}

/* Its shape is checked now, so that no memory is found for an array that is not there. */
static bool mark_saved(model_stencil *model, int array, archive *a, gridstep_error *err)
{
    archive_array *stored;
    const bool ok = snapshot_open_array(a, "", model, array, &stored, err);
    archive_close_array(stored);
    model->arrays[array].is_saved = true;
    model->arrays[array].file = strdup(archive_name(a));
    return ok && (model->arrays[array].file || base_out_of_memory(err));
}

bool engine_model_restore(engine_model_sim *sim, const gridstep_sim_params *params, archive *a,
                          gridstep_error *err)
{
    model_stencil *model = sim->model;
    for (model_array_spec *array = model->arrays; array < model->arrays + model->array_count;
         array++) {
        free(array->file);
        free(array->file_place);
        array->file = array->file_place = NULL;
    }
    if (!snapshot_get_step(a, archive_manifest(a), &sim->base.report.step, err) ||
        !snapshot_get_params(a, model, err))
        return false;
    model_param saved[MODEL_MOST_PARAMS];
    memcpy(saved, model->params, (size_t)model->param_count * sizeof *saved);
    const language_overrides values = {.set = params->set, .init = params->init};
    if (!language_override_values(model, &values, err)) return false;
    for (int i = 0; i < model->array_count; i++)
        if (!model->arrays[i].file && !mark_saved(model, i, a, err)) return false;
    return !params->set || !*params->set || warn_of_changes(sim, saved, archive_name(a), err);
}

bool engine_model_read_saved(engine_model_sim *sim, const gridstep_sim_params *params, archive *a,
                             gridstep_error *err)
{
    engine_resumption how;
    if (!engine_model_resumption(params, a, &how, err)) return false;
    base_input in = base_input_of_memory(archive_name(a), how.text, strlen(how.text));
    sim->problem.seed = how.seed;
    return language_read(&in, "", &how.overrides, &sim->model, err) &&
           engine_model_restore(sim, params, a, err);
}

bool engine_saved_model(archive *a, model_stencil **out, gridstep_error *err)
{
    engine_model_sim sim = {0};
    const bool ok =
        !snapshot_is_model(a) || engine_model_read_saved(&sim, &(gridstep_sim_params){0}, a, err);
    *out = sim.model;
    return ok;
}

bool engine_model_load_saved(engine_model_sim *sim, archive *a, const char *prefix, int array,
                             gridstep_error *err)
{
    const int64_t cells = model_array_cells(sim->model, array);
    const size_t size = model_type_size(sim->model->type);
    void *window = malloc((size_t)BASE_MIN(cells, WINDOW_VALUES) * size);
    archive_array *stored = NULL;
    bool ok = window ? snapshot_open_array(a, prefix, sim->model, array, &stored, err)
                     : base_out_of_memory(err);
    for (int64_t first = 0; ok && first < cells; first += WINDOW_VALUES) {
        const int64_t count = BASE_MIN(cells - first, WINDOW_VALUES);
        ok = archive_read(stored, (uint64_t)first * size, window, (size_t)count * size, err) &&
             sim->fields->methods->write(sim->fields, array, first, count, window, err);
    }
    ok = ok && archive_check_array(stored, err);
    archive_close_array(stored);
    free(window);
    return ok;
}
