/* The files that a simulation reads, and the sizes of those that it writes. */
#include <stdlib.h>
#include <sys/stat.h>

#include "engine/models/model_sim.h"
#include "engine/rules/rule_sim.h"
#include "formats/picture.h"
#include "formats/snapshot_cells.h"
#include "gridstep_files.h"
#include "gridstep_regression.h"

/* ---- Files that are read ---- */

static bool list_arrays(const model_stencil *model, gridstep_source_fn *take, void *user,
                        gridstep_error *err)
{
    for (int i = 0; i < model->array_count; i++) {
        const model_array_spec *array = &model->arrays[i];
        const gridstep_source source = {.kind = array->file_place ? GRIDSTEP_SOURCE_MODEL_FILE
                                                                  : GRIDSTEP_SOURCE_INIT,
                                        .path = array->file,
                                        .field = i < model->field_count ? array->name : NULL};
        if (array->file && !array->is_saved && !take(user, &source, err)) return false;
    }
    return true;
}

static bool list_rule(const model_rule *rule, gridstep_source_fn *take, void *user,
                      gridstep_error *err)
{
    const gridstep_source source = {.kind = GRIDSTEP_SOURCE_RULE, .path = rule->path};
    return !rule->path || take(user, &source, err);
}

bool gridstep_rule_sources(const gridstep_sim_params *params, const char *input,
                           gridstep_source_fn *take, void *user, gridstep_error *err)
{
    if (!params->rule) return true;
    char *folder = base_folder_of(input ? input : "");
    if (!folder) return base_out_of_memory(err);
    const model_rule_places places = {
        .beside = folder, .rules_dir = params->rules_dir, .takes_paths = true};
    const model_rule *rule = NULL;
    gridstep_error ignored = {0};
    const bool ok = !model_rule_find(params->rule, &places, &rule, &(model_domain){0}, &ignored) ||
                    list_rule(rule, take, user, err);
    gridstep_error_clear(&ignored);
    model_rule_release(rule);
    free(folder);
    return ok;
}

bool gridstep_sim_sources(gridstep_sim *sim, gridstep_source_fn *take, void *user,
                          gridstep_error *err)
{
    return sim->report.model ? list_arrays(engine_as_model(sim)->model, take, user, err)
                             : list_rule(engine_as_rule(sim)->problem.rule, take, user, err);
}

bool gridstep_model_sources(const char *path, gridstep_source_fn *take, void *user,
                            gridstep_error *err)
{
    /* An example names no files, and a pipe would have nothing left for the check itself. */
    struct stat info;
    if (stat(path, &info) != 0 || !S_ISREG(info.st_mode)) return true;
    base_input in = {0};
    model_stencil *model = NULL;
    gridstep_error ignored = {0};
    const bool is_valid = base_input_open(&in, path, &ignored) &&
                          engine_model_read(&in, &(language_overrides){0}, &model, &ignored);
    const bool ok = !is_valid || list_arrays(model, take, user, err);
    gridstep_error_clear(&ignored);
    model_stencil_free(model);
    base_input_close(&in);
    return ok;
}

/* ---- Sizes ---- */

/* Of one state in a snapshot. A recording stores the constants only once. */
static uint64_t state_bytes(gridstep_sim *sim, bool with_constants)
{
    if (sim->report.rule) {
        const engine_problem *problem = &engine_as_rule(sim)->problem;
        const model_box grid = model_domain_extent(&problem->domain, (model_box){0});
        return snapshot_row_bytes(grid) * (uint64_t)grid.size[MODEL_Y] *
               (uint64_t)model_planes_for(problem->rule->states);
    }
    const model_stencil *model = engine_as_model(sim)->model;
    uint64_t bytes = 0;
    for (int i = 0; i < (with_constants ? model->array_count : model->field_count); i++)
        bytes += engine_array_bytes(model, i);
    return bytes;
}

/* Both formats take a byte a cell: an array for its region, and plaintext for the live cells' box.
 */
static bool cells_bytes(gridstep_sim *sim, const char *path, const gridstep_region *region,
                        uint64_t *bytes, gridstep_error *err)
{
    const bool is_array = base_has_extension(path, ".npy");
    if (!is_array && !base_has_extension(path, ".cells")) return true;
    const formats_frame frame = {.domain = engine_as_rule(sim)->problem.domain};
    const bool has_region = is_array && region;
    const bool is_fixed = has_region || model_domain_is_finite(&frame.domain);
    model_census census = {0};
    if (!is_fixed && !engine_rule_census(sim, &census, err)) return false;
    const model_box box = has_region ? engine_box_of(region)
                          : is_array ? model_domain_extent(&frame.domain, census.live)
                                     : census.live;
    if (is_fixed)
        *bytes = base_saturating_mul((uint64_t)box.size[MODEL_X], (uint64_t)box.size[MODEL_Y]);
    return formats_check_area(&(base_output){.name = (char *)path}, &frame, box, err);
}

static bool fields_bytes(gridstep_sim *sim, const char *path, const gridstep_save_params *params,
                         uint64_t *bytes, gridstep_error *err)
{
    formats_view view;
    if (!engine_model_view(engine_as_model(sim), params, &view, err)) return false;
    const int64_t fields =
        base_has_extension(path, ".vti") ? view.field_count : base_has_extension(path, ".npy");
    const int64_t *size = view.region.size;
    *bytes = (uint64_t)(fields * size[0] * size[1] * size[2]) * model_type_size(view.type);
    return true;
}

bool gridstep_sim_output_bytes(gridstep_sim *sim, const char *path,
                               const gridstep_save_params *params, uint64_t *bytes,
                               gridstep_error *err)
{
    *bytes = gridstep_is_snapshot(path) ? state_bytes(sim, true) : 0;
    return gridstep_is_snapshot(path) ||
           (sim->report.rule ? cells_bytes(sim, path, params->region, bytes, err)
                             : fields_bytes(sim, path, params, bytes, err));
}

uint64_t gridstep_recording_bytes(gridstep_sim *sim, uint64_t steps, uint64_t every)
{
    const uint64_t start = sim->report.step;
    const uint64_t between = every && steps ? (start + steps - 1) / every - start / every : 0;
    /* The recorder refuses these, and its message is the more useful one. */
    if (steps > GRIDSTEP_RECORDING_MOST_STEPS || between + 2 > GRIDSTEP_RECORDING_MOST_FRAMES)
        return 0;
    return state_bytes(sim, true) + (1 + between) * state_bytes(sim, false) +
           steps * sizeof(uint64_t);
}

bool gridstep_sim_fits_picture(gridstep_sim *sim, uint64_t steps)
{
    gridstep_state state = {.struct_size = sizeof state};
    if (!sim->report.rule || gridstep_sim_measure(sim, &state, NULL) != GRIDSTEP_OK) return false;
    const engine_problem *problem = &engine_as_rule(sim)->problem;
    for (int axis = 0; axis < MODEL_AXES; axis++) {
        const double growth =
            problem->domain.axes[axis].size ? 0 : 2.0 * problem->rule->radius * (double)steps;
        if ((double)state.extent.size[axis] + growth > PICTURE_LONGEST_SIDE) return false;
    }
    return true;
}
