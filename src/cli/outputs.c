#include "cli/outputs.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/numbers.h"
#include "base/text.h"
#include "cli/progress.h"
#include "cli/summary.h"

/* Adds what the placeholder at *at stands for, and moves past it. */
static bool add_placeholder(const char **at, uint64_t step, const char *field, base_text *name)
{
    uint64_t digits = 0;
    if (base_starts_with(*at, "{field")) {
        *at += strlen("{field");
        base_text_add(name, "%s", field ? field : "cells");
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

static bool fill_in(const char *pattern, uint64_t step, const char *field, base_text *name,
                    gridstep_error *err)
{
    for (const char *at = pattern;;) {
        const size_t plain = strcspn(at, "{");
        base_text_add(name, "%.*s", (int)plain, at);
        at += plain;
        if (!*at) return base_text_ok(name, err);
        if (!add_placeholder(&at, step, field, name))
            return base_invalid(err, "-o %s: braces must be {step}, {step:06} or {field}", pattern);
    }
}

bool cli_outputs_check(const cli_options *options, gridstep_error *err)
{
    bool ok = true;
    for (size_t i = 0; ok && i < options->output_count; i++) {
        const char *pattern = options->outputs[i];
        base_text name = {0};
        /* A folder that is named after a field has to wait until the fields are known. */
        const char *field = strstr(pattern, "{field}");
        ok = fill_in(pattern, 0, NULL, &name, err) &&
             ((field && strchr(field, '/')) || gridstep_check_output(name.data, err));
        base_text_free(&name);
    }
    return ok;
}

static bool add_output(cli_outputs *outputs, const char *pattern, gridstep_save_params params,
                       gridstep_error *err)
{
    cli_output *items =
        base_grow(outputs->items, &outputs->capacity, outputs->count + 1, sizeof *items);
    if (!items) return base_out_of_memory(err);
    outputs->items = items;
    cli_output *item = &items[outputs->count++];
    *item = (cli_output){pattern, params};
    base_text name = {0};
    const bool ok = fill_in(pattern, 0, params.field, &name, err) &&
                    gridstep_sim_check_save(outputs->sim, name.data, &params, err) &&
                    (!strstr(pattern, "{field}") || gridstep_check_output(name.data, err));
    base_text_free(&name);
    if (!ok || strstr(pattern, "{step") || !gridstep_history_suits(outputs->sim, pattern))
        return ok;
    return gridstep_history_create(outputs->sim, &params, BASE_MAX(outputs->options->every, 1),
                                   &item->history, err);
}

bool cli_outputs_open(cli_outputs *outputs, const cli_options *options, gridstep_sim *sim,
                      gridstep_error *err)
{
    *outputs = (cli_outputs){options, sim};
    gridstep_save_params params = options->save;
    params.region = options->region.size[0] ? &options->region : NULL;
    const uint64_t fields = params.field ? 0 : cli_report_of(sim).field_count;
    bool ok = gridstep_sim_check_save(sim, NULL, &params, err);
    for (size_t i = 0; ok && i < options->output_count; i++) {
        const char *pattern = options->outputs[i];
        if (!fields || !strstr(pattern, "{field}")) {
            ok = add_output(outputs, pattern, params, err);
            continue;
        }
        for (uint64_t field = 0; ok && field < fields; field++) {
            gridstep_save_params one = params;
            one.field = gridstep_sim_field_name(sim, field);
            ok = add_output(outputs, pattern, one, err);
        }
    }
    return ok;
}

static bool visit(const cli_outputs *outputs, const cli_output *item, uint64_t step, bool is_last,
                  gridstep_error *err)
{
    if (item->history && !gridstep_history_add(item->history, err)) return false;
    if (!is_last && (item->history || !cli_is_multiple(step, outputs->options->every))) return true;
    if (outputs->options->prints_data) cli_progress_erase();
    base_text name = {0};
    const bool ok = fill_in(item->pattern, step, item->params.field, &name, err) &&
                    (item->history ? gridstep_history_save(item->history, name.data, err)
                                   : gridstep_sim_save(outputs->sim, name.data, &item->params,
                                                       err) == GRIDSTEP_OK);
    base_text_free(&name);
    return ok;
}

bool cli_outputs_visit(cli_outputs *outputs, uint64_t step, bool is_last, gridstep_error *err)
{
    bool ok = true;
    for (size_t i = 0; i < outputs->count; i++) {
        gridstep_error later = {0};
        if (!visit(outputs, &outputs->items[i], step, is_last, ok ? err : &later)) ok = false;
        if (later.message) cli_fail(&later);
    }
    return ok;
}

uint64_t cli_outputs_wait(const cli_outputs *outputs, uint64_t step)
{
    uint64_t wait = UINT64_MAX;
    for (size_t i = 0; i < outputs->count; i++) {
        const gridstep_history *history = outputs->items[i].history;
        const uint64_t own = history ? gridstep_history_due(history) - step
                                     : cli_steps_to_multiple(step, outputs->options->every);
        wait = BASE_MIN(wait, own);
    }
    return wait;
}

void cli_outputs_free(cli_outputs *outputs)
{
    for (size_t i = 0; i < outputs->count; i++) gridstep_history_destroy(outputs->items[i].history);
    free(outputs->items);
    *outputs = (cli_outputs){0};
}
