#include "sim/sim.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "backends/reference/reference.h"
#include "base/text.h"
#include "sim/context.h"
#include "sim/params.h"

/* ---- Lifetime ---- */

const char *sim_strategy_name(const runtime_options *options)
{
    if (runtime_wants_reference(options)) return "reference";
    return runtime_strategy_name(options->strategy == RUNTIME_AUTO ? RUNTIME_BLOCKED
                                                                   : options->strategy);
}

static void describe_job(const core_job *job, gridstep_report *report)
{
    const core_model *model = job->model;
    report->step = job->first_step;
    report->grid = sim_region_of(core_job_extent(job, CORE_MAX_BOX));
    for (int axis = 0; axis < CORE_MAX_AXES; axis++)
        report->is_bounded[axis] = model || axis >= CORE_AXES || job->domain.axes[axis].size;
    if (model) {
        report->model = model->name;
        report->axes = (uint64_t)model->axes;
        report->has_passes = model->pass_count > 0;
        report->has_stop =
            model->pass_count && model->passes[model->pass_count - 1].kind == CORE_PASS_STOP;
        report->field_count = (uint64_t)model->field_count;
        report->variable_count = (uint64_t)model->array_count + (uint64_t)model->param_count;
    } else {
        report->axes = CORE_AXES;
        report->states = (uint64_t)job->rule->states;
        report->radius = (uint64_t)job->rule->radius;
        report->has_colours = job->rule->has_colours;
    }
}

bool sim_new(core_job *job, const runtime_options *options, gridstep_sim **out, gridstep_error *err)
{
    gridstep_sim *sim = calloc(1, sizeof *sim + (size_t)core_job_fields(job) * sizeof *sim->known);
    if (sim && job->rule)
        sim->rule_name =
            base_format("%s%s", job->rule->name, core_rule_suffix(job->rule, &job->domain).text);
    if (!sim || (job->rule && !sim->rule_name)) {
        free(sim);
        core_job_free(job);
        return base_out_of_memory(err);
    }
    sim->job = *job;
    *job = (core_job){0};
    sim->logger = options->logger;
    sim->nonfinite_field = CORE_NONE;
    sim->report = (gridstep_report){.rule = sim->rule_name, .strategy = sim_strategy_name(options)};
    describe_job(&sim->job, &sim->report);
    const core_model *model = sim->job.model;
    if (model)
        sim->traces.row_bytes =
            (size_t)core_probe_start(model, model->probe_count) * core_type_size(model->type);
    *out = sim;
    return true;
}

void sim_free(gridstep_sim *sim)
{
    if (!sim) return;
    core_job_free(&sim->job);
    free(sim->rule_name);
    base_text_free(&sim->exact);
    free(sim->traces.values);
    sim_stop_release(sim->stop);
    sim_drop_repeat(sim);
    gridstep_sim_destroy(sim->host_cells);
    free(sim);
}

bool sim_group_new(const backend_ops *backend, gridstep_context *context, gridstep_sim *const *sims,
                   size_t count, sim_group **out, gridstep_error *err)
{
    /* Its two lists follow it, in one block of memory. */
    sim_group *group = malloc(sizeof *group + count * (sizeof *group->progress + sizeof(void *)));
    if (!group) return base_out_of_memory(err);
    *group = (sim_group){.backend = backend,
                         .context = context,
                         .clock = sims[0]->job.first_step,
                         .count = count,
                         .owned = count,
                         .progress = (backend_progress *)(group + 1)};
    group->sims = (gridstep_sim **)(group->progress + count);
    for (size_t i = 0; i < count; i++) {
        group->sims[i] = sims[i];
        sims[i]->group = group;
        sims[i]->member = i;
    }
    if (context) context->ref_count++;
    if (context && context->comm) context->is_spreading = true;
    *out = group;
    return true;
}

static void end_group(sim_group *group, bool frees_members)
{
    sim_drop_checkpoint(group);
    sim_drop_search(group);
    sim_voxel_cache_close(&group->voxels);
    if (group->cells) group->backend->destroy(group->cells);
    for (size_t i = 0; i < group->owned; i++) {
        group->sims[i]->group = NULL;
        if (frees_members) sim_free(group->sims[i]);
    }
    if (group->context) group->context->is_spreading = false;
    gridstep_context_destroy(group->context);
    free(group);
}

void sim_group_destroy(sim_group *group)
{
    end_group(group, true);
}

void sim_group_disband(sim_group *group)
{
    end_group(group, false);
}

void gridstep_sim_destroy(gridstep_sim *sim)
{
    if (sim && sim->is_in_batch) return;
    if (sim && sim->group)
        sim_group_destroy(sim->group);
    else
        sim_free(sim);
}

bool sim_keep_if(bool ok, gridstep_sim **sim)
{
    if (ok) return true;
    gridstep_sim_destroy(*sim);
    *sim = NULL;
    return false;
}

/* ---- Checks ---- */

bool sim_has_cells(const gridstep_sim *sim, gridstep_error *err)
{
    return !sim->is_lost ||
           base_fail(err, GRIDSTEP_DEVICE, "the cells were lost when the device failed");
}

bool sim_has_failed(const gridstep_sim *sim)
{
    return sim->nonfinite_field != CORE_NONE || sim->failure ||
           sim_nonfinite_scalar(sim->job.model);
}

static const char *nonfinite_name(double value)
{
    return isnan(value) ? "NaN" : value < 0 ? "-inf" : "inf";
}

bool sim_is_finite(const gridstep_sim *sim, gridstep_error *err)
{
    const gridstep_report *report = &sim->report;
    if (sim->failure)
        return base_fail(err, GRIDSTEP_NOT_CONVERGED, "step %" PRIu64 ": %s", report->step,
                         sim->failure);
    if (sim->nonfinite_field == CORE_NONE) {
        const core_param *scalar = sim_nonfinite_scalar(sim->job.model);
        return !scalar || base_fail(err, GRIDSTEP_NOT_FINITE, "step %" PRIu64 ": scalar '%s' is %s",
                                    report->step, scalar->name,
                                    nonfinite_name(core_value_of(scalar->type, scalar->bits)));
    }
    const double value = sim->known[sim->nonfinite_field].stats.nonfinite_value;
    base_str cell = {""};
    for (uint64_t axis = 0; axis < report->axes; axis++)
        cell = base_strf("%s%s%" PRId64, cell.text, axis ? ", " : "", report->nonfinite_cell[axis]);
    return base_fail(err, GRIDSTEP_NOT_FINITE, "step %" PRIu64 ": field '%s' is %s at cell (%s)",
                     report->step, report->nonfinite_field, nonfinite_name(value), cell.text);
}

bool sim_is_rule(const gridstep_sim *sim, gridstep_error *err)
{
    return sim->job.rule
               ? sim_has_cells(sim, err)
               : base_invalid(err, "a model has fields, not cells; get and set them by name");
}

bool sim_is_of_model(const gridstep_sim *sim, gridstep_error *err)
{
    return sim->job.model ? sim_has_cells(sim, err)
                          : base_invalid(err, "a rule has cells, not fields");
}

bool sim_can_change(const gridstep_sim *sim, gridstep_error *err)
{
    if (sim->host_cells)
        return base_invalid(err, "a member cannot be changed %s; clone it",
                            sim->report.stopped ? "once it has stopped"
                                                : "until its batch has stepped again");
    return sim->group->backend->step ||
           base_invalid(err, "a copy cannot be changed; restore it into a simulation, or clone it");
}

bool sim_can_rewind(const gridstep_sim *sim, gridstep_error *err)
{
    return sim_can_change(sim, err) &&
           (!sim->is_in_batch || base_invalid(err, "a member keeps to the steps of its batch"));
}

/* ---- Reading ---- */

bool sim_reduce(gridstep_sim *sim, int field, backend_detail detail, core_stats *stats,
                gridstep_error *err)
{
    const sim_group *group = sim->group;
    sim_known_stats *known = &sim->known[field];
    if (!sim_has_cells(sim, err) || (detail == BACKEND_ALL && !sim_is_finite(sim, err)))
        return false;
    if (known->detail < detail) {
        if (!group->backend->reduce(group->cells, sim->member, field, detail, stats, err))
            return false;
        if (!stats->population) stats->live = (core_box){0};
        *known = (sim_known_stats){*stats, detail};
    }
    *stats = known->stats;
    return true;
}

bool sim_measure(gridstep_sim *sim, core_stats *total, gridstep_error *err)
{
    uint64_t hash = 0;
    for (int i = 0; i < core_job_fields(&sim->job); i++) {
        if (!sim_reduce(sim, i, BACKEND_ALL, total, err)) return false;
        hash += total->hash;
    }
    const core_model *model = sim->job.model;
    for (int i = 0, layer = core_job_fields(&sim->job); model && i < model->param_count; i++) {
        const core_param *param = &model->params[i];
        if (param->is_scalar && param->bits)
            hash += reference_hash_group(layer, 0, 0, 0, param->bits);
        layer += param->is_scalar;
    }
    total->hash = hash;
    return true;
}

core_state sim_cells(const gridstep_sim *sim)
{
    core_state state = {.job = sim->job, .step = sim->report.step};
    sim->group->backend->read(sim->group->cells, sim->member, &state);
    return state;
}

bool sim_state(gridstep_sim *sim, core_state *state, gridstep_error *err)
{
    core_stats stats = {0};
    if (!(sim->job.rule ? sim_reduce(sim, 0, BACKEND_BOUNDS, &stats, err)
                        : sim_has_cells(sim, err)))
        return false;
    *state = sim_cells(sim);
    state->live = stats.live;
    return true;
}

bool sim_extent(gridstep_sim *sim, core_block *extent, gridstep_error *err)
{
    core_stats stats = {0};
    const bool ok =
        core_job_is_finite(&sim->job) || sim_reduce(sim, 0, BACKEND_BOUNDS, &stats, err);
    *extent = core_job_extent(&sim->job, stats.live);
    return ok;
}

gridstep_status gridstep_sim_measure(gridstep_sim *sim, gridstep_state *state, gridstep_error *err)
{
    gridstep_error inner = {0};
    core_stats total = {0};
    const bool ok = sim_measure(sim, &total, &inner);
    const gridstep_state own = {.extent = sim_region_of(core_job_extent(&sim->job, total.live)),
                                .population = total.population,
                                .hash = total.hash,
                                .lacks_hash = total.lacks_hash};
    return base_return_status(ok && sim_give_struct(state, &own, sizeof own, &inner), &inner, err);
}

gridstep_status gridstep_sim_report(const gridstep_sim *sim, gridstep_report *report,
                                    gridstep_error *err)
{
    gridstep_error inner = {0};
    gridstep_report own = sim->report;
    own.has_failed = sim_has_failed(sim);
    own.has_stop |= sim->stop || own.until_stable;
    if (sim->job.model) {
        own.table_count = (uint64_t)sim->job.model->table_count;
        memcpy(own.spacing, sim->job.model->spacing, sizeof own.spacing);
    }
    return base_return_status(sim_give_struct(report, &own, sizeof own, &inner), &inner, err);
}

/* ---- Changing ---- */

void sim_forget_stats(gridstep_sim *sim)
{
    sim->has_changed = true;
    sim->changes++;
    for (int i = 0; i < core_job_fields(&sim->job); i++) sim->known[i].detail = 0;
}

void sim_drop_repeat(gridstep_sim *sim)
{
    if (!sim->repeat) return;
    gridstep_sim_destroy(sim->repeat->origin);
    gridstep_sim_destroy(sim->repeat->at_end);
    sim_sightings_free(&sim->repeat->seen);
    core_tiles_free(&sim->repeat->ahead);
    free(sim->repeat);
    sim->repeat = NULL;
}

void sim_drop_search(sim_group *group)
{
    sim_search *search = &group->search;
    if (search->cells) search->backend->destroy(search->cells);
    free(search->jobs);
    free(search->members);
    *search = (sim_search){0};
}

/* Steps before a change are not the past of the cells after it. */
static void forget_steps(gridstep_sim *sim)
{
    if (!sim->report.until_stable) return;
    sim_drop_search(sim->group);
    sim_drop_repeat(sim);
    sim->report.period = sim->report.start = 0;
}

void sim_touch(gridstep_sim *sim)
{
    sim_forget_stats(sim);
    forget_steps(sim);
    sim_drop_checkpoint(sim->group);
}

void sim_drop_checkpoint(sim_group *group)
{
    gridstep_sim **copies = group->checkpoint.copies;
    for (size_t i = 0; copies && i < group->count; i++) gridstep_sim_destroy(copies[i]);
    free((void *)copies);
    group->checkpoint.copies = NULL;
}

void sim_set_step(gridstep_sim *sim, uint64_t step)
{
    forget_steps(sim);
    sim->report.step = step;
    sim->report.stopped = false;
    sim->failure = NULL;
    sim->traces.steps = 0;
}

bool sim_update_params(gridstep_sim *sim, gridstep_error *err)
{
    const sim_group *group = sim->group;
    sim->has_changed = true;
    return sim_derive_params(sim->job.model, err) &&
           (!group->backend->update_params || group->backend->update_params(group->cells, err));
}

bool sim_find_nonfinite(gridstep_sim *sim, gridstep_error *err)
{
    const core_model *model = sim->job.model;
    if (!model) return true;
    core_stats stats = {0};
    int field = -1;
    while (!stats.has_nonfinite && ++field < model->field_count)
        if (core_is_real(core_array_type(model, field)) &&
            !sim_reduce(sim, field, BACKEND_BOUNDS, &stats, err))
            return false;
    sim->nonfinite_field = stats.has_nonfinite ? field : CORE_NONE;
    sim->report.nonfinite_field = stats.has_nonfinite ? model->arrays[field].name : NULL;
    int64_t cell = stats.nonfinite_cell;
    for (int axis = 0; axis < CORE_MAX_AXES; cell /= model->size[axis++])
        sim->report.nonfinite_cell[axis] = cell % model->size[axis];
    return true;
}
