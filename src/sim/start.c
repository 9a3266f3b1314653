#include "sim/start.h"

#include <stdlib.h>
#include <string.h>

#include "core/dag/export.h"
#include "core/dag/measure.h"
#include "sim/life3d_input.h"
#include "sim/load.h"
#include "sim/model_input.h"

/* ---- Reading ---- */

static bool open_files(const core_model *model, sim_start *start, gridstep_error *err)
{
    start->files = calloc(CORE_MAX_ARRAYS, sizeof *start->files);
    bool ok = start->files || base_out_of_memory(err);
    for (int i = 0; ok && i < model->array_count; i++)
        ok = !model->arrays[i].file || model->arrays[i].is_saved ||
             sim_open_array_file(model, i, &start->files[i], err);
    return ok;
}

/* `in` is NULL if there is no input, and `a` unless it is a snapshot. */
static bool read_job(sim_inputs *inputs, const gridstep_sim_params *params, base_input *in,
                     archive *a, sim_streaming streaming, core_job *job, sim_start *start,
                     gridstep_error *err)
{
    if (!a && sim_is_life3d(params, in))
        return sim_life3d_read(inputs, params, in, job, &start->files, err);
    if (a ? snapshot_is_model(a) : in && sim_is_model(in)) {
        start->snapshot = a;
        return (a ? sim_model_resume(inputs, params, a, job, err)
                  : sim_model_read(inputs, params, in, job, err)) &&
               (!streaming || open_files(job->model, start, err));
    }
    if (params->stop && !sim_inputs_stop(inputs, params->stop, &start->stop, err)) return false;
    sim_rule_input *rule = start->rule = calloc(1, sizeof *rule);
    if (!rule) return base_out_of_memory(err);
    rule->inputs = inputs;
    const bool ok = a ? sim_rule_resume(rule, params, a, "", streaming != SIM_READ_ALL, err)
                      : sim_rule_read(rule, params, in, streaming == SIM_STREAM_ARRAYS, err);
    *job = rule->job;
    rule->job = (core_job){0};
    if (ok)
        job->needs_tree = core_needs_tree(rule->saved ? snapshot_cells_rows(rule->saved)
                                                      : core_cells_rows(&rule->pattern.cells),
                                          job->first_box);
    return ok;
}

bool sim_start_read(sim_inputs *inputs, const gridstep_sim_params *params, sim_streaming streaming,
                    core_job *job, sim_start *start, gridstep_error *err)
{
    if (!sim_has_input(params))
        return read_job(inputs, params, NULL, NULL, streaming, job, start, err);
    const size_t snapshots = inputs->snapshot_count;
    base_input in = {0};
    archive *a = NULL;
    const bool ok =
        sim_inputs_open(inputs, params, &in, err) &&
        (!archive_recognises(&in) || sim_inputs_snapshot(inputs, params, &in, &a, err)) &&
        read_job(inputs, params, &in, a, streaming, job, start, err);
    if (start->rule && !start->rule->saved) sim_inputs_close_snapshots(inputs, snapshots);
    base_input_close(&in);
    return ok;
}

void sim_start_free(sim_start *start)
{
    if (start->rule) sim_rule_input_free(start->rule);
    for (int i = 0; start->files && i < CORE_MAX_ARRAYS; i++) base_input_close(&start->files[i].in);
    sim_stop_release(start->stop);
    free(start->rule);
    free(start->files);
    *start = (sim_start){0};
}

/* ---- Starting ---- */

static bool fits_without_tree(const core_start *start, gridstep_error *err)
{
    return core_dag_can_list(start->cells.dag, start->box, err) &&
           (core_box_contains(CORE_MAX_BOX, start->box) ||
            base_invalid(
                err,
                "the pattern has cells more than 10^18 from 0, where only HashLife can step them"));
}

static bool cells_of(const sim_start *start, const core_job *job, core_start *cells,
                     gridstep_error *err)
{
    if (!start->parked) return sim_rule_start(start->rule, job, cells, err);
    *cells = (core_start){.states = job->rule->states,
                          .cells = sim_cells(start->parked).cells,
                          .box = job->first_box};
    return true;
}

static bool start_cells(sim_group *group, sim_start *const *starts, gridstep_error *err)
{
    core_start *cells = calloc(group->count, sizeof *cells);
    bool ok = cells || base_out_of_memory(err);
    for (size_t i = 0; ok && i < group->count; i++)
        ok = cells_of(starts[i], &group->sims[i]->job, &cells[i], err) &&
             (group->backend->can_jump || !cells[i].cells.dag || fits_without_tree(&cells[i], err));
    ok = ok && group->backend->start(group->cells, 0, 0, group->count, cells, err);
    for (size_t i = 0; ok && i < group->count; i++)
        ok = starts[i]->parked || sim_rule_finish(starts[i]->rule, &group->sims[i]->job, err);
    free(cells);
    return ok;
}

static int compare_files(const gridstep_sim *a, const gridstep_sim *b, int array)
{
    const core_model *p = a->job.model, *q = b->job.model;
    const int order = strcmp(p->arrays[array].file, q->arrays[array].file);
    return order ? order : memcmp(p->size, q->size, sizeof p->size);
}

static int by_file(const void *first, const void *second, void *array)
{
    const gridstep_sim *a = *(gridstep_sim *const *)first, *b = *(gridstep_sim *const *)second;
    const int order = compare_files(a, b, *(const int *)array);
    return order ? order : (a->member > b->member) - (a->member < b->member);
}

/* The members are sorted by file, so that those with the same get it from one reading. */
static bool start_array(sim_group *group, sim_start *const *starts, int array,
                        gridstep_sim **sorted, gridstep_sim **failed, gridstep_error *err)
{
    size_t count = 0;
    for (size_t i = 0; i < group->count; i++)
        if (group->sims[i]->job.model->arrays[array].file && !starts[i]->parked)
            sorted[count++] = group->sims[i];
    qsort_r((void *)sorted, count, sizeof(void *), by_file, &array);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && compare_files(sorted[first], sorted[end], array) == 0) end++;
        const sim_targets to = {sorted + first, end - first, array};
        const sim_start *start = starts[sorted[first]->member];
        const core_model *model = sorted[first]->job.model;
        formats_array_file unopened = {0};
        if (model->arrays[array].is_saved
                ? sim_load_saved_array(to, start->snapshot, "", model, array, err)
                : sim_load_array_file(to, start->files ? &start->files[array] : &unopened, err))
            continue;
        *failed = sorted[first];
        return false;
    }
    return sim_compute_array(group, array, err);
}

/* One that has failed takes no more steps, and its copy has only the fields. */
static bool load_parked(gridstep_sim *sim, const gridstep_sim *parked, gridstep_error *err)
{
    const core_state from = sim_cells(parked);
    const int arrays =
        sim_has_failed(sim) ? core_job_fields(&from.job) : core_job_arrays(&from.job);
    for (int i = 0; i < arrays; i++)
        if (!sim_load_array((sim_targets){&sim, 1, i}, &from, i, err)) return false;
    return true;
}

bool sim_start_group(sim_group *group, sim_start *const *starts, gridstep_sim **failed,
                     gridstep_error *err)
{
    const core_model *model = group->sims[0]->job.model;
    if (!model) return start_cells(group, starts, err);
    gridstep_sim **sorted = (gridstep_sim **)calloc(group->count, sizeof(void *));
    bool ok = sorted || base_out_of_memory(err);
    for (int n = 0; ok && n < model->array_count; n++)
        ok = start_array(group, starts, core_start_order(model, n), sorted, failed, err);
    free((void *)sorted);
    for (size_t i = 0; ok && i < group->count; i++) {
        group->sims[i]->has_changed = false;
        ok = (!starts[i]->parked || load_parked(group->sims[i], starts[i]->parked, err)) &&
             sim_find_nonfinite(group->sims[i], err);
    }
    return ok;
}
