/* The calls that both kinds of simulation answer. */
#include "engine/sim.h"

#include <string.h>

#include "engine/snapshot.h"
#include "formats/formats.h"
#include "language/language.h"

const char *gridstep_version(void)
{
    return GRIDSTEP_VERSION;
}

/* The size of a caller's struct, or 0 if it is not one that this release knows. */
static size_t size_of_struct(const void *given, size_t own_size, gridstep_error *err)
{
    size_t size = 0;
    if (given) memcpy(&size, given, sizeof size);
    if (size > sizeof size && size <= own_size && size % sizeof size == 0) return size;
    base_set_error(err, GRIDSTEP_INVALID, "%s",
                   size > own_size
                       ? "struct_size is too large; is libgridstep older than its header?"
                       : "set struct_size to the size of its struct");
    return 0;
}

bool engine_take_struct(const void *given, void *own, size_t own_size, gridstep_error *err)
{
    const size_t size = size_of_struct(given, own_size, err);
    if (size) memcpy(own, given, size);
    return size != 0;
}

bool engine_give_struct(void *given, const void *own, size_t own_size, gridstep_error *err)
{
    const size_t size = size_of_struct(given, own_size, err), skip = sizeof size;
    if (size) memcpy((char *)given + skip, (const char *)own + skip, size - skip);
    return size != 0;
}

gridstep_sim engine_sim_begin(const engine_sim_methods *methods, const engine_choices *choices)
{
    const char *strategy =
        engine_wants_reference(choices)
            ? "reference"
            : engine_strategy_name(choices->strategy == ENGINE_AUTO ? ENGINE_BLOCKED
                                                                    : choices->strategy);
    return (gridstep_sim){methods, choices->warner, .report.strategy = strategy};
}

bool engine_keep_if(bool ok, gridstep_sim **sim)
{
    if (ok) return true;
    gridstep_sim_destroy(*sim);
    *sim = NULL;
    return false;
}

bool engine_open_input(const gridstep_sim_params *params, base_input *in, gridstep_error *err)
{
    if (!params->text) return formats_open(params->input, in, err);
    *in = base_input_of_memory(params->input ? params->input : "<text>", params->text,
                               strlen(params->text));
    return true;
}

bool engine_is_model(base_input *in)
{
    /* A table's title, such as "Generation: 5", would pass for the first key of a model. */
    if (in && (base_has_extension(in->name, ".csv") || base_has_extension(in->name, ".tsv")))
        return false;
    return in && (base_has_extension(in->name, ".yaml") || base_has_extension(in->name, ".yml") ||
                  language_recognises(in));
}

bool engine_sim_of_input(const gridstep_sim_params *params, base_input *in,
                         const engine_choices *choices, gridstep_sim **out, gridstep_error *err)
{
    if (!archive_recognises(in))
        return (engine_is_model(in) ? engine_model_sim_create
                                    : engine_rule_sim_create)(params, in, choices, out, err);
    archive *a;
    const bool ok = archive_open(in, &a, err) && engine_resume(params, a, choices, out, err);
    archive_close(a);
    return ok;
}

bool engine_sim_create_with(const gridstep_sim_params *params, engine_choices choices,
                            gridstep_sim **out, gridstep_error *err)
{
    *out = NULL;
    gridstep_sim_params p = {0};
    if (!engine_take_struct(params, &p, sizeof p, err)) return false;
    choices.warner = (base_warner){p.on_warning, p.user};
    if (!engine_choose(p.device, p.strategy, &choices, err)) return false;
    if (!engine_has_input(&p))
        return engine_keep_if(engine_rule_sim_create(&p, NULL, &choices, out, err), out);

    base_input in;
    if (!engine_open_input(&p, &in, err)) return false;
    const bool ok = engine_sim_of_input(&p, &in, &choices, out, err);
    base_input_close(&in);
    return engine_keep_if(ok, out);
}

bool engine_sim_create(const gridstep_sim_params *params, engine_tuning tuning, gridstep_sim **out,
                       gridstep_error *err)
{
    return engine_sim_create_with(params, (engine_choices){.tuning = tuning}, out, err);
}

bool gridstep_sim_create_for(const gridstep_sim_params *params, uint64_t steps,
                             gridstep_profiler *profiler, gridstep_sim **out, gridstep_error *err)
{
    return engine_sim_create_with(
        params, (engine_choices){.profiler = profiler, .steps_to_come = steps}, out, err);
}

gridstep_status gridstep_sim_create(const gridstep_sim_params *params, gridstep_sim **out,
                                    gridstep_error *err)
{
    gridstep_error inner = {0};
    return base_outcome(engine_sim_create(params, (engine_tuning){0}, out, &inner), &inner, err);
}

bool gridstep_sim_fork_reference(gridstep_sim *sim, gridstep_sim **out, gridstep_error *err)
{
    *out = NULL;
    const engine_choices choices = {"reference", .warner = sim->warner};
    const bool ok = engine_sim_has_cells(sim, err) && sim->methods->fork(sim, &choices, out, err);
    if (ok) (*out)->report.step = sim->report.step;
    return engine_keep_if(ok, out);
}

static bool is_lent(const gridstep_sim *sim)
{
    return sim->is_lent && *sim->is_lent;
}

void gridstep_sim_destroy(gridstep_sim *sim)
{
    if (sim && !is_lent(sim)) sim->methods->destroy(sim);
}

bool engine_sim_has_cells(const gridstep_sim *sim, gridstep_error *err)
{
    return !sim->lost ||
           base_fail(err, GRIDSTEP_DEVICE, "the cells were lost when the device failed");
}

static bool step(gridstep_sim *sim, engine_run *run, gridstep_error *err)
{
    if (is_lent(sim))
        return base_invalid(err, "a member steps only with its batch; use gridstep_batch_step");
    if (!engine_sim_has_cells(sim, err)) return false;
    if (run->steps > MODEL_MAX_STEP - sim->report.step)
        return base_invalid(err, "the step count would pass its limit of 2^63 - 1");
    const bool ok = sim->methods->step(sim, run, err);
    sim->report.step += run->done;
    sim->report.steps += run->done;
    sim->lost = run->lost || (!ok && err->status == GRIDSTEP_DEVICE && run->done);
    if (sim->lost) err->status = GRIDSTEP_DEVICE;
    return ok;
}

gridstep_status gridstep_sim_step(gridstep_sim *sim, uint64_t steps,
                                  gridstep_progress_fn *on_progress, void *user,
                                  gridstep_error *err)
{
    gridstep_error inner = {0};
    engine_run run = {steps, .on_progress = on_progress, .user = user, .report = &sim->report};
    return base_outcome(step(sim, &run, &inner), &inner, err);
}

gridstep_status gridstep_sim_measure(gridstep_sim *sim, gridstep_state *state, gridstep_error *err)
{
    gridstep_error inner = {0};
    gridstep_state own = {0};
    const bool ok = engine_sim_has_cells(sim, &inner) && sim->methods->measure(sim, &own, &inner) &&
                    engine_give_struct(state, &own, sizeof own, &inner);
    return base_outcome(ok, &inner, err);
}

gridstep_status gridstep_sim_report(const gridstep_sim *sim, gridstep_report *report,
                                    gridstep_error *err)
{
    gridstep_error inner = {0};
    return base_outcome(engine_give_struct(report, &sim->report, sizeof sim->report, &inner),
                        &inner, err);
}

bool gridstep_sim_check_save(gridstep_sim *sim, const char *path,
                             const gridstep_save_params *params, gridstep_error *err)
{
    gridstep_save_params own = {0};
    return (!params || engine_take_struct(params, &own, sizeof own, err)) &&
           sim->methods->check_save(sim, path, &own, err);
}

static bool save(gridstep_sim *sim, const char *path, const gridstep_save_params *params,
                 gridstep_error *err)
{
    if (!gridstep_is_snapshot(path)) return sim->methods->save(sim, path, params, err);
    archive_writer *w = NULL;
    const bool ok = sim->methods->check_save(sim, path, params, err) && archive_begin(&w, err) &&
                    engine_snapshot_add(sim, w, err) && archive_save(w, path, err);
    archive_writer_free(w);
    return ok;
}

gridstep_status gridstep_sim_save(gridstep_sim *sim, const char *path,
                                  const gridstep_save_params *params, gridstep_error *err)
{
    gridstep_error inner = {0};
    gridstep_save_params own = {0};
    const bool ok = (!params || engine_take_struct(params, &own, sizeof own, &inner)) &&
                    engine_sim_has_cells(sim, &inner) && save(sim, path, &own, &inner);
    return base_outcome(ok, &inner, err);
}

bool gridstep_sim_compare(gridstep_sim *a, gridstep_sim *b, gridstep_difference *difference,
                          gridstep_error *err)
{
    *difference = (gridstep_difference){0};
    if (a->methods != b->methods) return base_invalid(err, "cannot compare a rule with a model");
    return engine_sim_has_cells(a, err) && engine_sim_has_cells(b, err) &&
           a->methods->compare(a, b, difference, err);
}
