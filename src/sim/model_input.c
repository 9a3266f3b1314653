#include "sim/model_input.h"

#include <stdlib.h>
#include <string.h>

#include "compiler/language/overrides.h"
#include "sim/params.h"
#include "sim/saved_constants.h"
#include "sim/tables.h"

/* Fails if the parameters hold what only a rule takes. */
static bool overrides_of(const gridstep_sim_params *params, const char *name,
                         language_overrides *overrides, gridstep_error *err)
{
    if (params->rule)
        return base_invalid(err, "params->rule is for patterns, and %s is a model", name);
    if (params->soup != 0 || params->soup_size[0])
        return base_invalid(err, "params->soup is for rules, and %s is a model", name);
    *overrides = (language_overrides){.boundary = params->boundary,
                                      .stop = params->stop,
                                      .samples_probes = params->trace,
                                      .set = params->set,
                                      .init = params->init};
    memcpy(overrides->size, params->size, sizeof overrides->size);
    return true;
}

bool sim_model_read(sim_inputs *inputs, const gridstep_sim_params *params, base_input *in,
                    core_job *job, gridstep_error *err)
{
    language_overrides overrides;
    job->seed = params->seed;
    return overrides_of(params, in->name, &overrides, err) &&
           sim_inputs_model(inputs, in, &overrides, &job->model, err) &&
           sim_derive_params(job->model, err) &&
           sim_load_tables(job->model, (sim_saved_tables){0},
                           (base_logger){params->on_warning, params->user}, err);
}

/* ---- Snapshots ---- */

/* A single side stands for all. */
static bool is_same_size(const uint64_t given[CORE_MAX_AXES], const uint64_t saved[CORE_MAX_AXES])
{
    for (int axis = 0; given[0] && axis < CORE_MAX_AXES; axis++)
        if (saved[axis] != (!given[1] && saved[axis] ? given[0] : given[axis])) return false;
    return true;
}

bool sim_model_source_of(const gridstep_sim_params *params, archive *a, sim_model_source *source,
                         gridstep_error *err)
{
    snapshot_model_source recipe;
    language_overrides given;
    if (!overrides_of(params, archive_name(a), &given, err) ||
        !snapshot_get_model_source(a, &recipe, err))
        return false;
    if (!is_same_size(given.size, recipe.size))
        return base_invalid(
            err,
            "params->size cannot change the size of the fields in %s; start the model "
            "anew, with params->init for arrays of the new size",
            archive_name(a));
    *source = (sim_model_source){recipe.text,
                                 {.boundary = given.boundary ? given.boundary : recipe.boundary,
                                  .stop = given.stop,
                                  .samples_probes = given.samples_probes,
                                  .is_stored = true,
                                  .stored_boundary = recipe.boundary},
                                 params->seed || params->has_seed ? params->seed : recipe.seed};
    memcpy(source->overrides.size, recipe.size, sizeof recipe.size);
    return true;
}

/* Its shape is checked now, so that no memory is found for an array that is not there. `file` tells
 * which members start alike, and two snapshots in memory may have one name. */
static bool mark_saved(core_model *model, int array, archive *a, gridstep_error *err)
{
    archive_array *stored;
    const bool ok = snapshot_open_array(a, "", model, array, &stored, err);
    archive_close_array(stored);
    model->arrays[array].is_saved = true;
    model->arrays[array].file = base_format("%p", (void *)a);
    return ok && (model->arrays[array].file || base_out_of_memory(err));
}

static bool restore(core_job *job, const gridstep_sim_params *params, archive *a,
                    gridstep_error *err)
{
    const base_logger logger = {params->on_warning, params->user};
    core_model *model = job->model;
    for (core_array_spec *array = model->arrays; array < model->arrays + model->array_count;
         array++) {
        free(array->file);
        free(array->file_place);
        array->file = array->file_place = NULL;
        array->origin = snapshot_get_origin(a, array->name);
    }
    for (core_table *table = model->tables; table < model->tables + model->table_count; table++) {
        free(table->file);
        table->file = NULL;
    }
    sim_saved_tables tables = {a, model->type};
    if (!snapshot_get_step(a, archive_manifest(a), &job->first_step, err) ||
        !snapshot_get_params(a, model, err) || !sim_adopt_params(model, err) ||
        !sim_load_tables(model, tables, logger, err))
        return false;
    core_param saved[CORE_MAX_PARAMS + CORE_MAX_HIDDEN_PARAMS];
    memcpy(saved, model->params, (size_t)core_all_params(model) * sizeof *saved);
    const language_overrides values = {.set = params->set, .init = params->init};
    core_model as_saved = *model;
    as_saved.params = saved;
    if (as_saved.table_values) as_saved.table_values->extra_refs++;
    tables.is_changed = params->set && *params->set;
    uint64_t stale;
    const bool ok = language_override_values(model, &values, err) &&
                    sim_derive_params(model, err) && sim_load_tables(model, tables, logger, err) &&
                    sim_find_stale_constants(model, logger, &as_saved, params->boundary != NULL, a,
                                             &stale, err);
    core_model_set_table_values(&as_saved, NULL);
    if (!ok) return false;
    for (int i = 0; i < model->array_count; i++)
        if (!model->arrays[i].file && !(stale >> i & 1) && !mark_saved(model, i, a, err))
            return false;
    if (model->lacks_boundary)
        base_warn(logger,
                  "%s: its model reads a temporary past a wall, and gives it no boundary; it goes "
                  "on as it ran, with `computed`",
                  archive_name(a));
    return true;
}

bool sim_model_resume(sim_inputs *inputs, const gridstep_sim_params *params, archive *a,
                      core_job *job, gridstep_error *err)
{
    sim_model_source source;
    if (!sim_model_source_of(params, a, &source, err)) return false;
    base_input in = base_input_of_memory(archive_name(a), source.text, strlen(source.text));
    job->seed = source.seed;
    return sim_inputs_model(inputs, &in, &source.overrides, &job->model, err) &&
           restore(job, params, a, err);
}

bool sim_saved_model(archive *a, bool with_probes, core_model **out, gridstep_error *err)
{
    sim_inputs inputs = {0};
    core_job job = {0};
    const bool ok =
        !snapshot_is_model(a) ||
        sim_model_resume(&inputs, &(gridstep_sim_params){.trace = with_probes}, a, &job, err);
    sim_inputs_free(&inputs);
    *out = job.model;
    return ok;
}
