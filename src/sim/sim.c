/* The calls that both kinds of simulation answer. */
#include "sim/sim.h"

#include <string.h>

#include "compiler/language/language.h"
#include "formats/formats.h"
#include "sim/snapshot.h"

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

bool sim_take_struct(const void *given, void *own, size_t own_size, gridstep_error *err)
{
    const size_t size = size_of_struct(given, own_size, err);
    if (size) memcpy(own, given, size);
    return size != 0;
}

bool sim_give_struct(void *given, const void *own, size_t own_size, gridstep_error *err)
{
    const size_t size = size_of_struct(given, own_size, err), skip = sizeof size;
    if (size) memcpy((char *)given + skip, (const char *)own + skip, size - skip);
    return size != 0;
}

gridstep_sim sim_begin(const sim_methods *methods, const runtime_options *options)
{
    const char *strategy =
        runtime_wants_reference(options)
            ? "reference"
            : runtime_strategy_name(options->strategy == RUNTIME_AUTO ? RUNTIME_BLOCKED
                                                                      : options->strategy);
    return (gridstep_sim){methods, options->warner, .report.strategy = strategy};
}

bool sim_keep_if(bool ok, gridstep_sim **sim)
{
    if (ok) return true;
    gridstep_sim_destroy(*sim);
    *sim = NULL;
    return false;
}

bool sim_open_input(const gridstep_sim_params *params, base_input *in, gridstep_error *err)
{
    if (!params->text) return formats_open(params->input, in, err);
    *in = base_input_of_memory(params->input ? params->input : "<text>", params->text,
                               strlen(params->text));
    return true;
}

bool sim_is_model(base_input *in)
{
    /* A table's title, such as "Generation: 5", would pass for the first key of a model. */
    if (in && (base_has_extension(in->name, ".csv") || base_has_extension(in->name, ".tsv")))
        return false;
    return in && (base_has_extension(in->name, ".yaml") || base_has_extension(in->name, ".yml") ||
                  language_recognises(in));
}

bool sim_of_input(const gridstep_sim_params *params, base_input *in, const runtime_options *options,
                  gridstep_sim **out, gridstep_error *err)
{
    if (!archive_recognises(in))
        return (sim_is_model(in) ? sim_model_sim_create : sim_rule_sim_create)(params, in, options,
                                                                               out, err);
    archive *a;
    const bool ok = archive_open(in, &a, err) && sim_resume(params, a, options, out, err);
    archive_close(a);
    return ok;
}

bool sim_create_with(const gridstep_sim_params *params, runtime_options options, gridstep_sim **out,
                     gridstep_error *err)
{
    *out = NULL;
    gridstep_sim_params p = {0};
    if (!sim_take_struct(params, &p, sizeof p, err)) return false;
    options.warner = (base_warner){p.on_warning, p.user};
    if (!runtime_choose(p.device, p.strategy, &options, err)) return false;
    if (!sim_has_input(&p))
        return sim_keep_if(sim_rule_sim_create(&p, NULL, &options, out, err), out);

    base_input in;
    if (!sim_open_input(&p, &in, err)) return false;
    const bool ok = sim_of_input(&p, &in, &options, out, err);
    base_input_close(&in);
    return sim_keep_if(ok, out);
}

bool sim_create(const gridstep_sim_params *params, runtime_tuning tuning, gridstep_sim **out,
                gridstep_error *err)
{
    return sim_create_with(params, (runtime_options){.tuning = tuning}, out, err);
}

bool gridstep_sim_create_for(const gridstep_sim_params *params, uint64_t steps,
                             gridstep_profiler *profiler, gridstep_sim **out, gridstep_error *err)
{
    return sim_create_with(params, (runtime_options){.profiler = profiler, .steps_to_come = steps},
                           out, err);
}

gridstep_status gridstep_sim_create(const gridstep_sim_params *params, gridstep_sim **out,
                                    gridstep_error *err)
{
    gridstep_error inner = {0};
    return base_outcome(sim_create(params, (runtime_tuning){0}, out, &inner), &inner, err);
}

bool gridstep_sim_fork_reference(gridstep_sim *sim, gridstep_sim **out, gridstep_error *err)
{
    *out = NULL;
    const runtime_options options = {"reference", .warner = sim->warner};
    const bool ok = sim_has_cells(sim, err) && sim->methods->fork(sim, &options, out, err);
    if (ok) (*out)->report.step = sim->report.step;
    return sim_keep_if(ok, out);
}

static bool is_lent(const gridstep_sim *sim)
{
    return sim->is_lent && *sim->is_lent;
}

void gridstep_sim_destroy(gridstep_sim *sim)
{
    if (sim && !is_lent(sim)) sim->methods->destroy(sim);
}

bool sim_has_cells(const gridstep_sim *sim, gridstep_error *err)
{
    return !sim->lost ||
           base_fail(err, GRIDSTEP_DEVICE, "the cells were lost when the device failed");
}

static bool step(gridstep_sim *sim, runtime_run *run, gridstep_error *err)
{
    if (is_lent(sim))
        return base_invalid(err, "a member steps only with its batch; use gridstep_batch_step");
    if (!sim_has_cells(sim, err)) return false;
    if (run->steps > CORE_MAX_STEP - sim->report.step)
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
    runtime_run run = {steps, .on_progress = on_progress, .user = user, .report = &sim->report};
    return base_outcome(step(sim, &run, &inner), &inner, err);
}

gridstep_status gridstep_sim_measure(gridstep_sim *sim, gridstep_state *state, gridstep_error *err)
{
    gridstep_error inner = {0};
    gridstep_state own = {0};
    const bool ok = sim_has_cells(sim, &inner) && sim->methods->measure(sim, &own, &inner) &&
                    sim_give_struct(state, &own, sizeof own, &inner);
    return base_outcome(ok, &inner, err);
}

gridstep_status gridstep_sim_report(const gridstep_sim *sim, gridstep_report *report,
                                    gridstep_error *err)
{
    gridstep_error inner = {0};
    return base_outcome(sim_give_struct(report, &sim->report, sizeof sim->report, &inner), &inner,
                        err);
}

bool gridstep_sim_check_save(gridstep_sim *sim, const char *path,
                             const gridstep_save_params *params, gridstep_error *err)
{
    gridstep_save_params own = {0};
    return (!params || sim_take_struct(params, &own, sizeof own, err)) &&
           sim->methods->check_save(sim, path, &own, err);
}

static bool save(gridstep_sim *sim, const char *path, const gridstep_save_params *params,
                 gridstep_error *err)
{
    if (!gridstep_is_snapshot(path)) return sim->methods->save(sim, path, params, err);
    archive_writer *w = NULL;
    const bool ok = sim->methods->check_save(sim, path, params, err) && archive_begin(&w, err) &&
                    sim_snapshot_add(sim, w, err) && archive_save(w, path, err);
    archive_writer_free(w);
    return ok;
}

gridstep_status gridstep_sim_save(gridstep_sim *sim, const char *path,
                                  const gridstep_save_params *params, gridstep_error *err)
{
    gridstep_error inner = {0};
    gridstep_save_params own = {0};
    const bool ok = (!params || sim_take_struct(params, &own, sizeof own, &inner)) &&
                    sim_has_cells(sim, &inner) && save(sim, path, &own, &inner);
    return base_outcome(ok, &inner, err);
}

bool gridstep_sim_compare(gridstep_sim *a, gridstep_sim *b, gridstep_difference *difference,
                          gridstep_error *err)
{
    *difference = (gridstep_difference){0};
    if (a->methods != b->methods) return base_invalid(err, "cannot compare a rule with a model");
    return sim_has_cells(a, err) && sim_has_cells(b, err) &&
           a->methods->compare(a, b, difference, err);
}
