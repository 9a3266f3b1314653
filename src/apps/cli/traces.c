#include "apps/cli/traces.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "apps/cli/handles.h"

cli_template cli_trace_name(const cli_options *options, size_t which)
{
    return (cli_template){.text = strchr(options->traces.items[which], '=') + 1,
                          .placeholders = options->command == CLI_SWEEP ? CLI_INDEX : 0};
}

bool cli_traces_check(const cli_options *options, gridstep_error *err)
{
    for (size_t i = 0; i < options->traces.count; i++) {
        const char *text = options->traces.items[i], *equals = strchr(text, '=');
        if (!equals || equals == text || !equals[1])
            return base_invalid(err, "--trace: expected PROBE=FILE, not '%s'",
                                base_printable(text).text);
        if (options->command == CLI_SWEEP &&
            !cli_template_check("--trace", cli_trace_name(options, i), err))
            return false;
    }
    return true;
}

/* A run that goes on from a checkpoint has only its own steps to write. */
static bool check_keeps_rows(const gridstep_sim *sim, const char *path, gridstep_error *err)
{
    const uint64_t step = cli_report_of(sim).step;
    struct stat info;
    return !step || stat(path, &info) != 0 || !S_ISREG(info.st_mode) ||
           base_invalid(err,
                        "--trace %s: the run starts at step %" PRIu64
                        ", so it would lose the earlier steps in that file; give another name",
                        path, step);
}

uint64_t cli_traces_bytes(const cli_options *options)
{
    if (!options->traces.count) return 0;
    return options->command == CLI_SWEEP ? 1 << 20 : 16 << 20;
}

bool cli_traces_open(cli_traces *traces, const cli_options *options, gridstep_sim *sim,
                     uint64_t index, gridstep_error *err)
{
    *traces = (cli_traces){
        .sim = sim,
        .files = (gridstep_trace_file **)calloc(options->traces.count + 1, sizeof(void *)),
        .keeps_values = options->verify};
    bool ok = traces->files || base_out_of_memory(err);
    for (size_t i = 0; ok && i < options->traces.count; i++) {
        const char *text = options->traces.items[i];
        const base_str probe = base_strf("%.*s", (int)strcspn(text, "="), text);
        gridstep_trace trace = {.struct_size = sizeof trace};
        base_text path = {0};
        cli_template_fill(cli_trace_name(options, i), (cli_numbers){.index = index}, &path);
        ok = base_text_ok(&path, err) &&
             gridstep_sim_trace(sim, probe.text, &trace, err) == GRIDSTEP_OK &&
             gridstep_trace_file_create(sim, probe.text, path.data, &traces->files[traces->count++],
                                        err) == GRIDSTEP_OK &&
             check_keeps_rows(sim, path.data, err);
        if (trace.pitch) traces->max_steps = cli_traces_bytes(options) / trace.pitch + 1;
        base_text_free(&path);
    }
    return ok;
}

bool cli_traces_write(cli_traces *traces, gridstep_error *err)
{
    for (size_t i = 0; i < traces->count; i++)
        if (gridstep_trace_file_add(traces->files[i], err) != GRIDSTEP_OK) return false;
    if (traces->count && !traces->keeps_values) gridstep_sim_clear_traces(traces->sim);
    return true;
}

bool cli_traces_finish(cli_traces *traces, gridstep_error *err)
{
    for (size_t i = 0; i < traces->count; i++)
        if (gridstep_trace_file_finish(traces->files[i], err) != GRIDSTEP_OK) return false;
    return true;
}

void cli_traces_free(cli_traces *traces)
{
    for (size_t i = 0; i < traces->count; i++) gridstep_trace_file_destroy(traces->files[i]);
    free((void *)traces->files);
    *traces = (cli_traces){0};
}
