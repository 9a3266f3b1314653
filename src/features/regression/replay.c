#include "features/regression/replay.h"

#include <stdlib.h>
#include <string.h>

#include "compiler/language/overrides.h"
#include "sim/rule_sim.h"
#include "sim/setup.h"
#include "sim/snapshot.h"

enum { WINDOW_VALUES = 1 << 12 };

bool regression_golden_open(regression_golden *golden, const char *path, gridstep_error *err)
{
    if (!base_input_open(&golden->in, path, err)) return false;
    if (!archive_recognises(&golden->in))
        return base_input_ok(&golden->in, err) &&
               base_invalid(err, "%s is not a recording; make one with `gridstep record`", path);
    return archive_open(&golden->in, &golden->archive, err) &&
           recording_get(golden->archive, &golden->recording, err) &&
           archive_verify(golden->archive, err) &&
           sim_saved_model(golden->archive, &golden->model, err);
}

void regression_golden_close(regression_golden *golden)
{
    core_model_free(golden->model);
    recording_free(&golden->recording);
    archive_close(golden->archive);
    base_input_close(&golden->in);
}

/* ---- Rules ---- */

static bool keeps_size(const core_domain *domain, const sim_setup *setup, const archive *a,
                       gridstep_error *err)
{
    for (int axis = 0; axis < CORE_AXES; axis++)
        if (domain->axes[axis].size != setup->pattern.domain.axes[axis].size)
            return base_invalid(err, "%s: --rule cannot change the size of the recorded grid",
                                archive_name(a));
    return true;
}

static bool open_rule(archive *a, const char *prefix, const gridstep_check_params *changes,
                      const runtime_options *options, gridstep_sim **out, gridstep_error *err)
{
    if (changes->model)
        return base_invalid(err, "--model is for a model's recording, and %s is of a rule",
                            archive_name(a));
    sim_rule_cache cache = {0};
    sim_setup setup;
    snapshot_cells *cells = NULL;
    const bool ok = sim_setup_resume(&changes->sim, a, &cache, &setup, err) &&
                    keeps_size(&setup.problem.domain, &setup, a, err) &&
                    snapshot_open_cells(a, prefix, &cells, err) &&
                    sim_rule_sim_new(&setup.problem, options, out, err) &&
                    sim_rule_load_saved(*out, a, cells, err);
    snapshot_close_cells(cells);
    sim_setup_free(&setup);
    sim_rule_cache_free(&cache);
    return ok;
}

/* ---- The model to replay ---- */

static bool compile_recorded(archive *a, const sim_resumption *how, core_model **out,
                             gridstep_error *err)
{
    base_input in = base_input_of_memory(archive_name(a), how->text, strlen(how->text));
    return language_read(&in, "", &how->overrides, out, err);
}

static bool compile_other(const char *path, const sim_resumption *how, core_model **out,
                          gridstep_error *err)
{
    base_input in;
    if (!formats_open(path, &in, err)) return false;
    language_overrides overrides = how->overrides;
    overrides.is_stored = false;
    const bool ok = (sim_is_model(&in) || base_invalid(err, "--model: %s is no model", path)) &&
                    sim_model_read(&in, &overrides, out, err);
    base_input_close(&in);
    return ok;
}

/* What --set changed for the recording holds for any model. Other values are the model's own, or
 * an edit to them would go unnoticed. */
static void carry_settings(const core_model *plain, const core_model *recorded, core_model *model)
{
    for (int i = 0; i < recorded->param_count; i++) {
        const core_param *set = &recorded->params[i];
        if (set->bits == plain->params[i].bits) continue;
        for (core_param *own = model->params; own < model->params + model->param_count; own++)
            if (strcmp(own->name, set->name) == 0 &&
                core_is_real(own->type) >= core_is_real(set->type))
                own->bits = core_bits_of(own->type, core_value_of(set->type, set->bits));
    }
}

static bool can_replay(const core_model *model, const regression_golden *golden, const char *name,
                       gridstep_error *err)
{
    const core_model *recorded = golden->model;
    const char *file = archive_name(golden->archive);
    if (model->axes != recorded->axes)
        return base_invalid(err, "%s has %d axes, but %s has %d", name, model->axes, file,
                            recorded->axes);
    if (model->type != recorded->type &&
        !(core_is_real(model->type) && core_is_real(recorded->type)))
        return base_invalid(err, "%s is %s, but %s is %s", name, core_type_name(model->type), file,
                            core_type_name(recorded->type));
    for (int i = 0; i < recorded->field_count; i++)
        if (regression_field_named(model, recorded->arrays[i].name) == CORE_NONE)
            return base_invalid(err, "%s lacks the field '%s', which %s has", name,
                                recorded->arrays[i].name, file);
    return true;
}

static bool compile(sim_model_sim *sim, const regression_golden *golden,
                    const gridstep_check_params *changes, gridstep_error *err)
{
    archive *a = golden->archive;
    sim_resumption how;
    if (!sim_model_resumption(&changes->sim, a, &how, err)) return false;
    sim->problem.seed = how.seed;
    core_model *plain = NULL;
    const bool ok = compile_recorded(a, &how, changes->model ? &plain : &sim->model, err) &&
                    (!changes->model || (compile_other(changes->model, &how, &sim->model, err) &&
                                         can_replay(sim->model, golden, changes->model, err)));
    if (ok) carry_settings(plain ? plain : sim->model, golden->model, sim->model);
    core_model_free(plain);
    return ok && language_override_values(sim->model,
                                          &(language_overrides){.set = changes->sim.set}, err);
}

/* ---- Its arrays ---- */

/* The recorded array that starts this one, or CORE_NONE. A constant that was computed is computed
 * again if anything has changed, as it may have. */
static int source_of(const core_model *model, int array, const regression_golden *golden,
                     bool is_changed)
{
    const core_model *recorded = golden->model;
    const core_array_spec *spec = &model->arrays[array];
    if (array < model->field_count) return regression_field_named(recorded, spec->name);
    const int found =
        regression_array_named(recorded, spec->name, recorded->field_count, recorded->array_count);
    const bool is_stale = is_changed && recording_computed(golden->archive, spec->name);
    return found == CORE_NONE || recorded->arrays[found].axis != spec->axis || is_stale ? CORE_NONE
                                                                                        : found;
}

static bool convert(sim_model_sim *sim, int array, archive_array *stored, core_type from,
                    gridstep_error *err)
{
    union {
        float narrow[WINDOW_VALUES];
        double wide[WINDOW_VALUES];
    } in, out;
    const size_t size = core_type_size(from);
    const int64_t cells = core_array_cells(sim->model, array);
    for (int64_t first = 0; first < cells; first += WINDOW_VALUES) {
        const int64_t count = BASE_MIN(cells - first, WINDOW_VALUES);
        if (!archive_read(stored, (uint64_t)first * size, &in, (size_t)count * size, err))
            return false;
        for (int64_t i = 0; i < count; i++)
            if (from == CORE_FLOAT32)
                out.wide[i] = in.narrow[i];
            else
                out.narrow[i] = (float)in.wide[i];
        if (!sim->fields->methods->write(sim->fields, array, first, count, &out, err)) return false;
    }
    return true;
}

static bool load(sim_model_sim *sim, int array, const regression_golden *golden, const char *prefix,
                 int source, gridstep_error *err)
{
    if (sim->model->type == golden->model->type)
        return sim_model_load_saved(sim, golden->archive, prefix, array, err);
    archive_array *stored;
    const bool ok =
        snapshot_open_array(golden->archive, prefix, golden->model, source, &stored, err) &&
        convert(sim, array, stored, golden->model->type, err);
    archive_close_array(stored);
    return ok;
}

static bool start_own(sim_model_sim *sim, int array, gridstep_error *err)
{
    if (!sim->model->arrays[array].file) return sim->fields->methods->init(sim->fields, array, err);
    formats_array_file file;
    const bool ok =
        sim_model_open_file(sim->model, array, &file, err) && sim_model_load_file(sim, &file, err);
    base_input_close(&file.in);
    return ok;
}

static bool start_arrays(sim_model_sim *sim, const regression_golden *golden, const char *prefix,
                         bool is_changed, gridstep_error *err)
{
    core_model *model = sim->model;
    bool ok = true;
    for (int n = 0; ok && n < model->array_count; n++) {
        const int i = core_start_order(model, n), source = source_of(model, i, golden, is_changed);
        core_array_spec *array = &model->arrays[i];
        if (source != CORE_NONE && !recording_computed(golden->archive, array->name))
            array->origin = CORE_GIVEN; /* for when it is recorded again */
        ok = source == CORE_NONE
                 ? start_own(sim, i, err)
                 : load(sim, i, golden, i < model->field_count ? prefix : "", source, err);
    }
    return ok && sim_model_inspect(sim, err);
}

static bool open_model(const regression_golden *golden, const char *prefix,
                       const gridstep_check_params *changes, const runtime_options *options,
                       gridstep_sim **out, gridstep_error *err)
{
    if (!sim_model_sim_new(options, out, err)) return false;
    sim_model_sim *sim = sim_as_model(*out);
    const bool is_changed = changes->model || (changes->sim.set && *changes->sim.set);
    return compile(sim, golden, changes, err) &&
           sim_model_open_fields(sim, sim->problem.seed, options, err) &&
           start_arrays(sim, golden, prefix, is_changed, err);
}

/* ---- Replays ---- */

bool regression_replay_open(regression_replay *replay, const regression_golden *golden,
                            size_t frame, const gridstep_check_params *changes, gridstep_error *err)
{
    const gridstep_sim_params *p = &changes->sim;
    const base_label prefix = recording_prefix(&golden->recording, frame);
    runtime_options options = {.warner = {p->on_warning, p->user}};
    if (!runtime_choose(p->device, p->strategy ? p->strategy : GRIDSTEP_RECORDING_STRATEGY,
                        &options, err) ||
        !(golden->model
              ? open_model(golden, prefix.text, changes, &options, &replay->sim, err)
              : open_rule(golden->archive, prefix.text, changes, &options, &replay->sim, err)))
        return false;
    replay->sim->report.step = golden->recording.frames[frame].step;
    replay->trace = regression_trace_of(replay->sim, golden->model);
    return true;
}

bool regression_replay_state(const regression_replay *replay, regression_state *state,
                             gridstep_error *err)
{
    gridstep_sim *sim = replay->sim;
    if (sim->report.model) {
        const sim_model_sim *own = sim_as_model(sim);
        *state = (regression_state){NULL, own->model, backend_fields_read, own->fields};
        return true;
    }
    core_stats stats;
    if (!sim_rule_stats(sim, &stats, err)) return false;
    const backend_problem *problem = &sim_as_rule(sim)->problem;
    *state = (regression_state){.domain = problem->domain, .rule = problem->rule};
    state->cells = sim_rule_rows(sim);
    if (stats.population) state->live = stats.live;
    return true;
}

void regression_replay_close(regression_replay *replay)
{
    regression_trace_close(&replay->trace);
    gridstep_sim_destroy(replay->sim);
    *replay = (regression_replay){0};
}
