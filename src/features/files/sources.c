/* Lists the files that a simulation reads, besides its input. */
#include <stdlib.h>
#include <sys/stat.h>

#include "base/output.h"
#include "sim/inputs.h"
#include "sim/sim.h"

static bool list_arrays(const core_model *model, gridstep_source_fn *take, void *user,
                        gridstep_error *err)
{
    for (int i = 0; i < model->array_count; i++) {
        const core_array_spec *array = &model->arrays[i];
        const gridstep_source source = {.kind = array->file_place ? GRIDSTEP_SOURCE_MODEL_FILE
                                                                  : GRIDSTEP_SOURCE_INIT,
                                        .path = array->file,
                                        .field = i < model->field_count ? array->name : NULL};
        if (array->file && !array->is_saved && !take(user, &source, err)) return false;
    }
    for (int i = 0; i < model->table_count; i++) {
        const gridstep_source source = {GRIDSTEP_SOURCE_TABLE, model->tables[i].file};
        if (source.path && !take(user, &source, err)) return false;
    }
    return true;
}

static bool list_rule(const core_rule *rule, gridstep_source_fn *take, void *user,
                      gridstep_error *err)
{
    const gridstep_source source = {.kind = GRIDSTEP_SOURCE_RULE, .path = rule->path};
    return !rule->path || take(user, &source, err);
}

static bool list_named_rule(const gridstep_sim_params *params, gridstep_source_fn *take, void *user,
                            gridstep_error *err)
{
    gridstep_sim_params own = {0};
    if (!sim_take_struct(params, &own, sizeof own, err)) return false;
    if (!own.rule) return true;
    char *folder = base_folder_of(own.input ? own.input : "");
    if (!folder) return base_out_of_memory(err);
    const core_rule_places places = {
        .beside = folder, .rules_dir = own.rules_dir, .takes_paths = true};
    const core_rule *rule = NULL;
    gridstep_error ignored = {0};
    const bool ok = !core_rule_find(own.rule, &places, &rule, &(core_domain){0}, &ignored) ||
                    list_rule(rule, take, user, err);
    gridstep_error_clear(&ignored);
    core_rule_release(rule);
    free(folder);
    return ok;
}

gridstep_status gridstep_rule_sources(const gridstep_sim_params *params, gridstep_source_fn *take,
                                      void *user, gridstep_error *err)
{
    gridstep_error inner = {0};
    return base_return_status(list_named_rule(params, take, user, &inner), &inner, err);
}

static bool list_sim(const gridstep_sim *sim, gridstep_source_fn *take, void *user,
                     gridstep_error *err)
{
    return sim->job.model ? list_arrays(sim->job.model, take, user, err)
                          : list_rule(sim->job.rule, take, user, err);
}

gridstep_status gridstep_sim_sources(const gridstep_sim *sim, gridstep_source_fn *take, void *user,
                                     gridstep_error *err)
{
    gridstep_error inner = {0};
    return base_return_status(list_sim(sim, take, user, &inner), &inner, err);
}

static bool list_model_file(const char *path, gridstep_source_fn *take, void *user,
                            gridstep_error *err)
{
    /* An example names no files, and a pipe would have nothing left for the check itself. */
    struct stat info;
    if (stat(path, &info) != 0 || !S_ISREG(info.st_mode)) return true;
    base_input in = {0};
    core_model *model = NULL;
    gridstep_error ignored = {0};
    const bool is_valid = base_input_open(&in, path, &ignored) &&
                          sim_compile_model(&in, &(language_overrides){0}, &model, &ignored);
    const bool ok = !is_valid || list_arrays(model, take, user, err);
    gridstep_error_clear(&ignored);
    core_model_free(model);
    base_input_close(&in);
    return ok;
}

gridstep_status gridstep_model_sources(const char *path, gridstep_source_fn *take, void *user,
                                       gridstep_error *err)
{
    gridstep_error inner = {0};
    return base_return_status(list_model_file(path, take, user, &inner), &inner, err);
}
