#include "cli/outputs.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/numbers.h"
#include "base/text.h"
#include "cli/names.h"
#include "cli/progress.h"
#include "cli/summary.h"

/* The name that an -o has at this step. */
static bool name_of(const cli_outputs *outputs, const cli_output *item, uint64_t step,
                    base_text *name, gridstep_error *err)
{
    const char *field = item->params.field ? item->params.field : "cells";
    const cli_blanks blanks = {&step, outputs->options->is_sweep ? &outputs->index : NULL, field};
    return cli_fill_in("-o", item->pattern, blanks, name, err);
}

static bool check_name(const cli_options *options, const char *pattern, uint64_t index,
                       gridstep_error *err)
{
    /* A folder that is named after a field has to wait until the fields are known. */
    base_text name = {0};
    const bool ok =
        name_of(&(cli_outputs){options, .index = index}, &(cli_output){pattern}, 0, &name, err) &&
        (cli_names_folder(pattern, "{field") || gridstep_check_output(name.data, err));
    base_text_free(&name);
    return ok;
}

bool cli_outputs_check(const cli_options *options, uint64_t members, gridstep_error *err)
{
    for (size_t i = 0; i < options->output_count; i++) {
        const char *pattern = options->outputs[i];
        if (options->is_sweep && !cli_check_indexed("-o", pattern, err)) return false;
        for (uint64_t index = 0; index < (cli_names_folder(pattern, "{index") ? members : 1);
             index++)
            if (!check_name(options, pattern, index, err)) return false;
    }
    return true;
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
    const bool ok =
        name_of(outputs, item, 0, &name, err) &&
        gridstep_sim_check_save(outputs->sim, name.data, &params, err) &&
        (!strstr(pattern, "{field}") || (outputs->index && !cli_names_folder(pattern, "{field")) ||
         gridstep_check_output(name.data, err));
    base_text_free(&name);
    if (!ok || strstr(pattern, "{step") || !gridstep_history_suits(outputs->sim, pattern))
        return ok;
    return gridstep_history_create(outputs->sim, &params, BASE_MAX(outputs->options->every, 1),
                                   &item->history, err);
}

bool cli_outputs_open(cli_outputs *outputs, const cli_options *options, gridstep_sim *sim,
                      uint64_t index, gridstep_error *err)
{
    *outputs = (cli_outputs){options, sim, index};
    const gridstep_save_params params = cli_view_of(options);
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
    const bool ok = name_of(outputs, item, step, &name, err) &&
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

size_t cli_outputs_histories(const cli_outputs *outputs)
{
    size_t count = 0;
    for (size_t i = 0; i < outputs->count; i++) count += outputs->items[i].history != NULL;
    return count;
}

void cli_outputs_free(cli_outputs *outputs)
{
    for (size_t i = 0; i < outputs->count; i++) gridstep_history_destroy(outputs->items[i].history);
    free(outputs->items);
    *outputs = (cli_outputs){0};
}
