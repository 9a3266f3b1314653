#include "sim/snapshot.h"

#include "sim/rule_sim.h"

static bool put_facts(gridstep_sim *sim, json_t *state, gridstep_error *err)
{
    gridstep_state now = {0};
    return sim_has_cells(sim, err) && sim->methods->measure(sim, &now, err) &&
           archive_merge(state,
                         json_pack("{sI so}", "step", (json_int_t)sim->report.step, "hash",
                                   archive_hash(now.hash)),
                         err);
}

static json_t *pair_json(const int64_t pair[CORE_AXES])
{
    return json_pack("[II]", (json_int_t)pair[CORE_X], (json_int_t)pair[CORE_Y]);
}

static bool add_cells(gridstep_sim *sim, archive_writer *w, json_t *state, gridstep_error *err)
{
    core_stats stats;
    if (!sim_rule_stats(sim, &stats, err)) return false;
    const core_box live = stats.population ? stats.live : (core_box){0};
    return archive_merge(state,
                         json_pack("{sI s{so so}}", "population", (json_int_t)stats.population,
                                   "live", "origin", pair_json(live.origin), "size",
                                   pair_json(live.size)),
                         err) &&
           snapshot_add_cells(w, "", sim_rule_rows(sim), &sim_as_rule(sim)->problem.domain, live,
                              err);
}

static bool add_arrays(const sim_model_sim *sim, archive_writer *w, gridstep_error *err)
{
    for (int i = 0; i < sim->model->array_count; i++)
        if (!snapshot_add_array(w, "", sim->model, i, backend_fields_read, sim->fields, err))
            return false;
    return true;
}

bool sim_snapshot_add(gridstep_sim *sim, archive_writer *w, gridstep_error *err)
{
    json_t *manifest = archive_draft(w);
    if (!put_facts(sim, manifest, err)) return false;
    if (sim->report.rule) {
        const backend_problem *problem = &sim_as_rule(sim)->problem;
        return add_cells(sim, w, manifest, err) &&
               snapshot_put_rule(manifest, problem->rule, &problem->domain, err);
    }
    const sim_model_sim *own = sim_as_model(sim);
    return snapshot_put_model(manifest, own->model, own->problem.seed, err) &&
           add_arrays(own, w, err);
}

bool sim_resume(const gridstep_sim_params *params, archive *a, const runtime_options *options,
                gridstep_sim **out, gridstep_error *err)
{
    if (!snapshot_is_model(a)) return sim_rule_resume(params, a, options, out, err);
    if (!sim_model_sim_new(options, out, err)) return false;
    sim_model_sim *sim = sim_as_model(*out);
    return sim_model_read_saved(sim, params, a, err) &&
           sim_model_start(sim, a, sim->problem.seed, options, err);
}

static bool load_cells(gridstep_sim *sim, archive *a, gridstep_error *err)
{
    snapshot_cells *cells;
    bool ok = snapshot_open_cells(a, "", &cells, err);
    const core_box box = ok ? snapshot_cells_box(cells) : (core_box){0};
    ok = ok &&
         (core_box_contains(core_domain_extent(&sim_as_rule(sim)->problem.domain, box), box) ||
          base_invalid(err, "%s: its cells do not lie on this grid", archive_name(a))) &&
         sim_rule_load_saved(sim, a, cells, err);
    snapshot_close_cells(cells);
    return ok;
}

static bool load_fields(sim_model_sim *sim, archive *a, gridstep_error *err)
{
    sim->has_changed = true;
    for (int i = 0; i < sim->model->field_count; i++)
        if (!sim_model_load_saved(sim, a, "", i, err)) return false;
    return sim_model_inspect(sim, err);
}

static bool load_state(gridstep_sim *sim, archive *a, gridstep_error *err)
{
    sim->lost =
        !snapshot_get_step(a, archive_manifest(a), &sim->report.step, err) ||
        !(sim->report.rule ? load_cells(sim, a, err) : load_fields(sim_as_model(sim), a, err));
    return !sim->lost;
}

bool gridstep_sim_reload(gridstep_sim *sim, const char *path, gridstep_error *err)
{
    base_input in;
    if (!base_input_open(&in, path, err)) return false;
    archive *a;
    const bool ok = archive_open(&in, &a, err) && load_state(sim, a, err);
    archive_close(a);
    base_input_close(&in);
    return ok;
}
