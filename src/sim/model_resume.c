/* Makes a model again from its snapshot. The snapshot has every array, so the files that the
 * model names are not read. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "compiler/language/overrides.h"
#include "sim/snapshot.h"

enum { WINDOW_VALUES = 1 << 18 };

/* A single side stands for all. */
static bool is_same_size(const uint64_t given[CORE_MAX_AXES], const uint64_t saved[CORE_MAX_AXES])
{
    for (int axis = 0; given[0] && axis < CORE_MAX_AXES; axis++)
        if (saved[axis] != (!given[1] && saved[axis] ? given[0] : given[axis])) return false;
    return true;
}

bool sim_model_resumption(const gridstep_sim_params *params, archive *a, sim_resumption *how,
                          gridstep_error *err)
{
    snapshot_recipe recipe;
    language_overrides given;
    if (!sim_model_overrides(params, archive_name(a), &given, err) ||
        !snapshot_get_recipe(a, &recipe, err))
        return false;
    if (!is_same_size(given.size, recipe.size))
        return base_invalid(err,
                            "--size cannot change the size of the fields in %s; start the model "
                            "anew, with --init for arrays of the new size",
                            archive_name(a));
    *how = (sim_resumption){recipe.text,
                            {.boundary = given.boundary ? given.boundary : recipe.boundary,
                             .is_stored = true,
                             .stored_boundary = recipe.boundary},
                            params->seed || params->has_seed ? params->seed : recipe.seed};
    memcpy(how->overrides.size, recipe.size, sizeof recipe.size);
    return true;
}

/* Its shape is checked now, so that no memory is found for an array that is not there. */
static bool mark_saved(core_model *model, int array, archive *a, gridstep_error *err)
{
    archive_array *stored;
    const bool ok = snapshot_open_array(a, "", model, array, &stored, err);
    archive_close_array(stored);
    model->arrays[array].is_saved = true;
    model->arrays[array].file = strdup(archive_name(a));
    return ok && (model->arrays[array].file || base_out_of_memory(err));
}

bool sim_model_restore(sim_model_sim *sim, const gridstep_sim_params *params, archive *a,
                       gridstep_error *err)
{
    core_model *model = sim->model;
    for (core_array_spec *array = model->arrays; array < model->arrays + model->array_count;
         array++) {
        free(array->file);
        free(array->file_place);
        array->file = array->file_place = NULL;
        array->origin = snapshot_get_origin(a, array->name);
    }
    if (!snapshot_get_step(a, archive_manifest(a), &sim->base.report.step, err) ||
        !snapshot_get_params(a, model, err))
        return false;
    core_param saved[CORE_MAX_PARAMS];
    memcpy(saved, model->params, (size_t)model->param_count * sizeof *saved);
    const language_overrides values = {.set = params->set, .init = params->init};
    core_model as_saved = *model;
    as_saved.params = saved;
    uint64_t stale;
    if (!language_override_values(model, &values, err) ||
        !sim_find_stale_constants(sim, &as_saved, params->boundary != NULL, a, &stale, err))
        return false;
    for (int i = 0; i < model->array_count; i++)
        if (!model->arrays[i].file && !(stale >> i & 1) && !mark_saved(model, i, a, err))
            return false;
    if (model->lacks_boundary)
        base_warn(sim->base.warner,
                  "%s: its model reads a temporary past a wall, and gives it no boundary; it goes "
                  "on as it ran, with `computed`",
                  archive_name(a));
    return true;
}

bool sim_model_read_saved(sim_model_sim *sim, const gridstep_sim_params *params, archive *a,
                          gridstep_error *err)
{
    sim_resumption how;
    if (!sim_model_resumption(params, a, &how, err)) return false;
    base_input in = base_input_of_memory(archive_name(a), how.text, strlen(how.text));
    sim->problem.seed = how.seed;
    return language_read(&in, "", &how.overrides, &sim->model, err) &&
           sim_model_restore(sim, params, a, err);
}

bool sim_saved_model(archive *a, core_model **out, gridstep_error *err)
{
    sim_model_sim sim = {0};
    const bool ok =
        !snapshot_is_model(a) || sim_model_read_saved(&sim, &(gridstep_sim_params){0}, a, err);
    *out = sim.model;
    return ok;
}

bool sim_model_load_saved(sim_model_sim *sim, archive *a, const char *prefix, int array,
                          gridstep_error *err)
{
    const int64_t cells = core_array_cells(sim->model, array);
    const size_t size = core_type_size(sim->model->type);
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
