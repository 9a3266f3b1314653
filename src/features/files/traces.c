/* Gives and writes the values of a model's probes. */
#include <errno.h>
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

struct gridstep_trace_file {
    const gridstep_sim *sim;
    char probe[CORE_NAME_SIZE];
    bool is_csv;
    base_output out; /* closed once it has failed or is finished */
    /* A .npy starts with the number of its rows. A pipe cannot go back to fill that in, so its rows
     * wait in this temporary file. */
    FILE *spool;
    uint64_t points, steps, next_step;
};

static FILE *stream_of(const gridstep_trace_file *file)
{
    return file->spool ? file->spool : file->out.stream;
}

static void write_npy_header(const gridstep_trace_file *file)
{
    npy_header header = npy_header_of(file->sim->job.model->type);
    unsigned char bytes[NPY_HEADER_BYTES];
    header.axes = 2;
    header.shape[0] = (int64_t)file->steps;
    header.shape[1] = (int64_t)file->points;
    npy_format_header(&header, bytes);
    fwrite(bytes, 1, sizeof bytes, stream_of(file));
}

static void write_csv_header(const gridstep_trace_file *file)
{
    fputs("step", file->out.stream);
    for (uint64_t i = 0; i < file->points; i++)
        fprintf(file->out.stream, ",%s_%" PRIu64, file->probe, i);
    fputc('\n', file->out.stream);
}

static bool open_file(gridstep_trace_file *file, const char *probe, const char *path,
                      gridstep_error *err)
{
    gridstep_trace trace;
    if (!find_trace(file->sim, probe, &trace, err)) return false;
    snprintf(file->probe, sizeof file->probe, "%s", probe);
    file->points = trace.points;
    file->next_step = trace.first_step;
    file->is_csv = base_has_extension(path, ".csv");
    if (!file->is_csv && !base_has_extension(path, ".npy"))
        return base_invalid(err, "%s: a trace is written as .npy or .csv", path);
    if (!base_output_open(&file->out, path, err)) return false;
    if (!file->is_csv && !file->out.target && !(file->spool = base_scratch_file(err))) return false;
    (file->is_csv ? write_csv_header : write_npy_header)(file);
    return true;
}

gridstep_status gridstep_trace_file_create(const gridstep_sim *sim, const char *probe,
                                           const char *path, gridstep_trace_file **out,
                                           gridstep_error *err)
{
    gridstep_error inner = {0};
    gridstep_trace_file *file = calloc(1, sizeof *file);
    if (file) file->sim = sim;
    const bool ok = file ? open_file(file, probe, path, &inner) : base_out_of_memory(&inner);
    if (!ok) gridstep_trace_file_destroy(file);
    *out = ok ? file : NULL;
    return base_return_status(ok, &inner, err);
}

static void write_row(const gridstep_trace_file *file, const void *values)
{
    const core_type type = file->sim->job.model->type;
    FILE *to = stream_of(file);
    if (!file->is_csv) {
        fwrite(values, core_type_size(type), file->points, to);
        return;
    }
    fprintf(to, "%" PRIu64, file->next_step);
    for (int64_t i = 0; i < (int64_t)file->points; i++)
        fprintf(
            to, ",%s",
            language_format_number(type, core_bits_of(type, core_value_at(type, values, i))).text);
    fputc('\n', to);
}

static bool fail_to_write(const gridstep_trace_file *file, gridstep_error *err)
{
    return base_fail(err, GRIDSTEP_IO, "cannot write %s: %s%s", file->out.name, strerror(errno),
                     file->spool ? "; see $TMPDIR" : "");
}

static bool add(gridstep_trace_file *file, gridstep_error *err)
{
    gridstep_trace trace;
    if (!find_trace(file->sim, file->probe, &trace, err)) return false;
    /* A step that failed has no values. */
    if (!trace.steps && sim_has_failed(file->sim) && file->sim->report.step == file->next_step)
        return true;
    if (trace.first_step > file->next_step)
        return base_invalid(err, "%s: the values of step %" PRIu64 " are gone", file->out.name,
                            file->next_step);
    for (; file->next_step < trace.first_step + trace.steps; file->next_step++, file->steps++) {
        write_row(file,
                  (const char *)trace.values + (file->next_step - trace.first_step) * trace.pitch);
        if (!base_output_check(&file->out, err)) return false;
    }
    return !ferror(stream_of(file)) || fail_to_write(file, err);
}

gridstep_status gridstep_trace_file_add(gridstep_trace_file *file, gridstep_error *err)
{
    gridstep_error inner = {0};
    const bool ok =
        file->out.stream ? add(file, &inner) : base_invalid(&inner, "the trace's file is closed");
    if (!ok) base_output_discard(&file->out);
    return base_return_status(ok, &inner, err);
}

static bool complete_npy(gridstep_trace_file *file, gridstep_error *err)
{
    if (fseeko(stream_of(file), 0, SEEK_SET) != 0) return fail_to_write(file, err);
    write_npy_header(file);
    if (!file->spool) return true;
    if (fseeko(file->spool, 0, SEEK_SET) != 0) return fail_to_write(file, err);
    char bytes[BUFSIZ];
    while (!feof(file->spool) && !ferror(file->spool) && !ferror(file->out.stream))
        fwrite(bytes, 1, fread(bytes, 1, sizeof bytes, file->spool), file->out.stream);
    return !ferror(file->spool) || fail_to_write(file, err);
}

gridstep_status gridstep_trace_file_finish(gridstep_trace_file *file, gridstep_error *err)
{
    gridstep_error inner = {0};
    if (!file->out.stream) return GRIDSTEP_OK;
    const bool is_complete = add(file, &inner) && (file->is_csv || complete_npy(file, &inner));
    return base_return_status(base_output_close(&file->out, is_complete, &inner), &inner, err);
}

void gridstep_trace_file_destroy(gridstep_trace_file *file)
{
    if (!file) return;
    base_output_discard(&file->out);
    if (file->spool) fclose(file->spool);
    free(file);
}
