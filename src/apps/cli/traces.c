#include "apps/cli/traces.h"

#include <inttypes.h>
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

bool cli_traces_save(const cli_options *options, const gridstep_sim *sim, uint64_t index,
                     bool only_checks, gridstep_error *err)
{
    bool ok = true;
    for (size_t i = 0; ok && i < options->traces.count; i++) {
        const char *text = options->traces.items[i];
        const base_str probe = base_strf("%.*s", (int)strcspn(text, "="), text);
        base_text path = {0};
        cli_template_fill(cli_trace_name(options, i), (cli_numbers){.index = index}, &path);
        ok = base_text_ok(&path, err) &&
             gridstep_sim_save_trace(sim, probe.text, path.data, only_checks, err) == GRIDSTEP_OK &&
             (!only_checks || check_keeps_rows(sim, path.data, err));
        base_text_free(&path);
    }
    return ok;
}
