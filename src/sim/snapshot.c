#include "sim/snapshot.h"

#include "core/dag/measure.h"
#include "formats/model_tables.h"
#include "formats/snapshot_cells.h"
#include "sim/load.h"

/* JSON's readers take no more than 64 bits, and a tree says it all anyway. */
static bool is_too_large_to_state(const core_stats *stats)
{
    return stats->population > INT64_MAX || core_reaches_horizon(stats->live);
}

static json_t *pair_json(const int64_t pair[CORE_AXES])
{
    return json_pack("[II]", (json_int_t)pair[CORE_X], (json_int_t)pair[CORE_Y]);
}

bool sim_snapshot_add(gridstep_sim *sim, archive_writer *w, gridstep_error *err)
{
    const core_job *job = &sim->job;
    json_t *manifest = archive_writer_manifest(w);
    core_stats total = {0};
    if (!sim_measure(sim, &total, err) ||
        !archive_merge(manifest,
                       json_pack(total.lacks_hash ? "{sI}" : "{sI so}", "step",
                                 (json_int_t)sim->report.step, "hash",
                                 total.lacks_hash ? NULL : archive_hash(total.hash)),
                       err))
        return false;
    const core_state state = sim_cells(sim);
    if (job->rule)
        return (is_too_large_to_state(&total) ||
                archive_merge(manifest,
                              json_pack("{sI s{so so}}", "population", (json_int_t)total.population,
                                        "live", "origin", pair_json(total.live.origin), "size",
                                        pair_json(total.live.size)),
                              err)) &&
               snapshot_add_cells(w, "", state.cells, &job->domain, total.live, err) &&
               snapshot_put_rule(manifest, job->rule, &job->domain, err);
    bool ok = snapshot_put_model(manifest, job->model, job->seed, err) &&
              snapshot_add_tables(w, job->model, err);
    for (int i = 0; ok && i < job->model->array_count; i++)
        ok = snapshot_add_array(w, "", job->model, i, state.read, state.owner, err);
    return ok;
}

uint64_t sim_snapshot_bytes(const core_job *job, bool with_constants)
{
    if (job->rule) {
        const core_box grid = core_domain_extent(&job->domain, (core_box){0});
        return snapshot_row_bytes(grid) * (uint64_t)grid.size[CORE_Y] *
               (uint64_t)core_planes_for(job->rule->states);
    }
    uint64_t bytes = 0;
    for (int i = 0; i < (with_constants ? core_job_arrays(job) : core_job_fields(job)); i++)
        bytes += core_array_bytes(job->model, i);
    return bytes;
}

/* ---- Going back to one ---- */

static bool load_cells(gridstep_sim *sim, archive *a, gridstep_error *err)
{
    snapshot_cells *cells;
    bool ok = snapshot_open_cells(a, "", &cells, err);
    const core_box box = ok ? snapshot_cells_box(cells) : (core_box){0};
    ok = ok &&
         (core_box_contains(core_domain_extent(&sim->job.domain, box), box) ||
          base_invalid(err, "%s: its cells do not lie on this grid", archive_name(a))) &&
         sim_load_cells(sim, (core_start){.cells = snapshot_cells_rows(cells), .box = box}, err) &&
         snapshot_check_cells(cells, err) &&
         (snapshot_highest_state(cells) < sim->job.rule->states ||
          base_invalid(err, "%s: it has states that this rule lacks", archive_name(a)));
    snapshot_close_cells(cells);
    return ok;
}

static bool load_fields(gridstep_sim *sim, archive *a, gridstep_error *err)
{
    for (int i = 0; i < sim->job.model->field_count; i++)
        if (!sim_load_saved_array((sim_targets){&sim, 1, i}, a, "", sim->job.model, i, err))
            return false;
    return snapshot_get_scalars(a, json_object_get(archive_manifest(a), "params"), sim->job.model,
                                err) &&
           sim_update_params(sim, err) && sim_find_nonfinite(sim, err);
}

gridstep_status gridstep_sim_load(gridstep_sim *sim, const char *path, gridstep_error *err)
{
    gridstep_error inner = {0};
    base_input in = {0};
    archive *a = NULL;
    uint64_t step;
    bool ok = sim_can_rewind(sim, &inner) && base_input_open(&in, path, &inner) &&
              archive_open(&in, &a, &inner) &&
              snapshot_get_step(a, archive_manifest(a), &step, &inner) &&
              (snapshot_is_model(a) == (sim->job.model != NULL) ||
               base_invalid(&inner, "%s is not a snapshot of this simulation", path));
    if (ok) {
        ok = (sim->job.model ? load_fields : load_cells)(sim, a, &inner);
        sim->is_lost = !ok;
        sim_set_step(sim, step);
    }
    archive_close(a);
    base_input_close(&in);
    return base_return_status(ok, &inner, err);
}
