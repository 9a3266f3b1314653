#include "cli/outputs.h"

#include <inttypes.h>
#include <string.h>

#include "base/numbers.h"
#include "base/text.h"
#include "cli/cli.h"
#include "cli/progress.h"

/* Adds what the placeholder at *at stands for, and moves past it. */
static bool add_placeholder(const char **at, uint64_t step, base_text *name)
{
    uint64_t digits = 0;
    if (base_starts_with(*at, "{field")) {
        *at += strlen("{field");
        base_text_add(name, "cells");
    } else if (base_starts_with(*at, "{step")) {
        *at += strlen("{step");
        if (**at == ':') {
            ++*at;
            if (!base_scan_unsigned(at, 99, &digits)) return false;
            *at += **at == 'd'; /* as Python has it */
        }
        base_text_add(name, "%0*" PRIu64, (int)digits, step);
    }
    return *(*at)++ == '}';
}

static bool fill_in(const char *pattern, uint64_t step, base_text *name, gridstep_error *err)
{
    for (const char *at = pattern;;) {
        const size_t plain = strcspn(at, "{");
        base_text_add(name, "%.*s", (int)plain, at);
        at += plain;
        if (!*at) return base_text_ok(name, err);
        if (!add_placeholder(&at, step, name))
            return base_invalid(err, "-o %s: braces must be {step}, {step:06} or {field}", pattern);
    }
}

bool cli_outputs_check(const cli_options *options, gridstep_error *err)
{
    bool ok = true;
    for (size_t i = 0; ok && i < options->output_count; i++) {
        base_text name = {0};
        ok = fill_in(options->outputs[i], 0, &name, err) && gridstep_check_output(name.data, err);
        base_text_free(&name);
    }
    return ok;
}

bool cli_outputs_write(const cli_options *options, gridstep_sim *sim, uint64_t step,
                       gridstep_error *err)
{
    const gridstep_save_params params = {
        .struct_size = sizeof params,
        .region = options->region.size[0] ? &options->region : NULL,
        .scale = options->scale,
    };
    if (options->prints_data) cli_progress_erase();
    bool ok = true;
    for (size_t i = 0; i < options->output_count; i++) {
        base_text name = {0};
        gridstep_error later = {0}, *failure = ok ? err : &later;
        if (!fill_in(options->outputs[i], step, &name, failure) ||
            gridstep_sim_save(sim, name.data, &params, failure) != GRIDSTEP_OK)
            ok = false;
        if (later.message) cli_fail(&later);
        base_text_free(&name);
    }
    return ok;
}
