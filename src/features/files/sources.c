/* The files that a simulation reads, and the sizes of those that it writes. */
#include <stdlib.h>
#include <sys/stat.h>

#include "formats/picture.h"
#include "formats/snapshot_cells.h"
#include "gridstep_files.h"
#include "gridstep_regression.h"
#include "sim/model_sim.h"
#include "sim/rule_sim.h"

/* ---- Files that are read ---- */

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
    return true;
}

static bool list_rule(const core_rule *rule, gridstep_source_fn *take, void *user,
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
    const core_rule_places places = {
        .beside = folder, .rules_dir = params->rules_dir, .takes_paths = true};
    const core_rule *rule = NULL;
    gridstep_error ignored = {0};
    const bool ok = !core_rule_find(params->rule, &places, &rule, &(core_domain){0}, &ignored) ||
                    list_rule(rule, take, user, err);
    gridstep_error_clear(&ignored);
    core_rule_release(rule);
    free(folder);
    return ok;
}

bool gridstep_sim_sources(gridstep_sim *sim, gridstep_source_fn *take, void *user,
                          gridstep_error *err)
{
    return sim->report.model ? list_arrays(sim_as_model(sim)->model, take, user, err)
                             : list_rule(sim_as_rule(sim)->problem.rule, take, user, err);
}

bool gridstep_model_sources(const char *path, gridstep_source_fn *take, void *user,
                            gridstep_error *err)
{
    /* An example names no files, and a pipe would have nothing left for the check itself. */
    struct stat info;
    if (stat(path, &info) != 0 || !S_ISREG(info.st_mode)) return true;
    base_input in = {0};
    core_model *model = NULL;
    gridstep_error ignored = {0};
    const bool is_valid = base_input_open(&in, path, &ignored) &&
                          sim_model_read(&in, &(language_overrides){0}, &model, &ignored);
    const bool ok = !is_valid || list_arrays(model, take, user, err);
    gridstep_error_clear(&ignored);
    core_model_free(model);
    base_input_close(&in);
    return ok;
}

/* ---- Sizes ---- */

/* Of one state in a snapshot. A recording stores the constants only once. */
static uint64_t state_bytes(gridstep_sim *sim, bool with_constants)
{
    if (sim->report.rule) {
        const backend_problem *problem = &sim_as_rule(sim)->problem;
        const core_box grid = core_domain_extent(&problem->domain, (core_box){0});
        return snapshot_row_bytes(grid) * (uint64_t)grid.size[CORE_Y] *
               (uint64_t)core_planes_for(problem->rule->states);
    }
    const core_model *model = sim_as_model(sim)->model;
    uint64_t bytes = 0;
    for (int i = 0; i < (with_constants ? model->array_count : model->field_count); i++)
        bytes += sim_array_bytes(model, i);
    return bytes;
}

/* Both formats take a byte a cell: an array for its region, and plaintext for the live cells' box.
 */
static bool cells_bytes(gridstep_sim *sim, const char *path, const gridstep_region *region,
                        uint64_t *bytes, gridstep_error *err)
{
    const bool is_array = base_has_extension(path, ".npy");
    if (!is_array && !base_has_extension(path, ".cells")) return true;
    const formats_frame frame = {.domain = sim_as_rule(sim)->problem.domain};
    const bool has_region = is_array && region;
    const bool is_fixed = has_region || core_domain_is_finite(&frame.domain);
    core_stats stats = {0};
    if (!is_fixed && !sim_rule_stats(sim, &stats, err)) return false;
    const core_box box = has_region ? sim_box_of(region)
                         : is_array ? core_domain_extent(&frame.domain, stats.live)
                                    : stats.live;
    if (is_fixed)
        *bytes = base_saturating_mul((uint64_t)box.size[CORE_X], (uint64_t)box.size[CORE_Y]);
    return formats_check_area(&(base_output){.name = (char *)path}, &frame, box, err);
}

static bool fields_bytes(gridstep_sim *sim, const char *path, const gridstep_save_params *params,
                         uint64_t *bytes, gridstep_error *err)
{
    formats_view view;
    if (!sim_model_view(sim_as_model(sim), params, &view, err)) return false;
    const int64_t fields =
        base_has_extension(path, ".vti") ? view.field_count : base_has_extension(path, ".npy");
    const int64_t *size = view.region.size;
    *bytes = (uint64_t)(fields * size[0] * size[1] * size[2]) * core_type_size(view.type);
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
    if (steps > GRIDSTEP_RECORDING_MAX_STEPS || between + 2 > GRIDSTEP_RECORDING_MAX_FRAMES)
        return 0;
    return state_bytes(sim, true) + (1 + between) * state_bytes(sim, false) +
           steps * sizeof(uint64_t);
}

bool gridstep_sim_fits_picture(gridstep_sim *sim, uint64_t steps)
{
    gridstep_state state = {.struct_size = sizeof state};
    if (!sim->report.rule || gridstep_sim_measure(sim, &state, NULL) != GRIDSTEP_OK) return false;
    const backend_problem *problem = &sim_as_rule(sim)->problem;
    for (int axis = 0; axis < CORE_AXES; axis++) {
        const double growth =
            problem->domain.axes[axis].size ? 0 : 2.0 * problem->rule->radius * (double)steps;
        if ((double)state.extent.size[axis] + growth > PICTURE_LONGEST_SIDE) return false;
    }
    return true;
}
