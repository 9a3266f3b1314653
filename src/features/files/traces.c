/* Gives and writes the values of a model's probes. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "compiler/language/number.h"
#include "formats/npy_header.h"
#include "sim/sim.h"

static bool refuse_probe(const core_model *model, const char *name, gridstep_error *err)
{
    if (!model || !model->probes)
        return base_invalid(err, "params->trace needs a model that has 'probes'");
    if (!model->probe_count)
        return base_invalid(err, "the probes are sampled only with params->trace");
    base_text names = {0};
    for (int i = 0; i < model->probe_count; i++)
        base_text_add(&names, "%s%s", i ? ", " : "", model->probes[i].name);
    if (base_text_ok(&names, err))
        base_set_error(err, GRIDSTEP_INVALID, "the model has no probe '%s'; it has %s",
                       base_printable(name).text, names.data);
    base_text_free(&names);
    return false;
}

static bool find_trace(const gridstep_sim *sim, const char *name, gridstep_trace *trace,
                       gridstep_error *err)
{
    const core_model *model = sim->job.model;
    const sim_traces *all = &sim->traces;
    for (int i = 0; model && i < model->probe_count; i++) {
        if (strcmp(model->probes[i].name, name) != 0) continue;
        const int64_t start = core_probe_start(model, i);
        *trace = (gridstep_trace){
            .values = all->steps ? all->values + (size_t)start * core_type_size(model->type) : NULL,
            .first_step = all->steps ? all->first_step : sim->report.step + 1,
            .steps = all->steps,
            .points = (uint64_t)(core_probe_start(model, i + 1) - start),
            .pitch = all->row_bytes};
        return true;
    }
    return refuse_probe(model, name, err);
}

gridstep_status gridstep_sim_trace(const gridstep_sim *sim, const char *probe,
                                   gridstep_trace *trace, gridstep_error *err)
{
    gridstep_error inner = {0};
    gridstep_trace own;
    return base_return_status(find_trace(sim, probe, &own, &inner) &&
                                  sim_give_struct(trace, &own, sizeof own, &inner),
                              &inner, err);
}

void gridstep_sim_clear_traces(gridstep_sim *sim)
{
    free(sim->traces.values);
    sim->traces = (sim_traces){.row_bytes = sim->traces.row_bytes};
}

/* ---- Files ---- */

static const char *row_of(const gridstep_trace *trace, uint64_t row)
{
    return (const char *)trace->values + row * trace->pitch;
}

static bool write_npy(base_output *out, const gridstep_trace *trace, core_type type,
                      gridstep_error *err)
{
    npy_header header = npy_header_of(type);
    header.axes = 2;
    header.shape[0] = (int64_t)trace->steps;
    header.shape[1] = (int64_t)trace->points;
    if (!npy_write_header(out, &header, err)) return false;
    for (uint64_t row = 0; row < trace->steps; row++)
        fwrite(row_of(trace, row), header.item_size, trace->points, out->stream);
    return true;
}

static bool write_csv(base_output *out, const gridstep_trace *trace, core_type type,
                      const char *name, gridstep_error *err)
{
    fputs("step", out->stream);
    for (uint64_t i = 0; i < trace->points; i++) fprintf(out->stream, ",%s_%" PRIu64, name, i);
    for (uint64_t row = 0; row < trace->steps; row++) {
        fprintf(out->stream, "\n%" PRIu64, trace->first_step + row);
        for (int64_t i = 0; i < (int64_t)trace->points; i++)
            fprintf(out->stream, ",%s",
                    language_format_number(
                        type, core_bits_of(type, core_value_at(type, row_of(trace, row), i)))
                        .text);
        if (!base_output_check(out, err)) return false;
    }
    fputc('\n', out->stream);
    return true;
}

static bool save(const gridstep_sim *sim, const char *probe, const char *path, bool only_checks,
                 gridstep_error *err)
{
    gridstep_trace trace;
    if (!find_trace(sim, probe, &trace, err)) return false;
    const bool is_csv = base_has_extension(path, ".csv");
    if (!is_csv && !base_has_extension(path, ".npy"))
        return base_invalid(err, "%s: a trace is written as .npy or .csv", path);
    if (only_checks) return base_output_is_writable(path, err);
    const core_type type = sim->job.model->type;
    base_output out = {0};
    return base_output_open(&out, path, err) &&
           base_output_close(&out,
                             is_csv ? write_csv(&out, &trace, type, probe, err)
                                    : write_npy(&out, &trace, type, err),
                             err);
}

gridstep_status gridstep_sim_save_trace(const gridstep_sim *sim, const char *probe,
                                        const char *path, bool only_checks, gridstep_error *err)
{
    gridstep_error inner = {0};
    return base_return_status(save(sim, probe, path, only_checks, &inner), &inner, err);
}
