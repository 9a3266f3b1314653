#include "apps/cli/outputs.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "apps/cli/cli.h"
#include "apps/cli/late_signal.h"
#include "apps/cli/progress.h"
#include "apps/cli/signals.h"
#include "apps/cli/summary.h"
#include "base/memory.h"
#include "base/numbers.h"
#include "base/text.h"

/* Without --every, a film has no more frames than this after its first. */
enum { DEFAULT_FRAMES = 250 };

/* ---- Before the run ---- */

static cli_template template_of(const cli_options *options, const char *pattern, const char *field)
{
    return (cli_template){.text = pattern,
                          .placeholders = CLI_STEP | CLI_FIELD |
                                          (options->command == CLI_SWEEP ? CLI_INDEX : 0),
                          .field = field ? field : "cells"};
}

/* The name that an -o has at this step. */
static bool name_of(const cli_outputs *outputs, const cli_output *item, uint64_t step,
                    base_text *name, gridstep_error *err)
{
    cli_template_fill(item->name, (cli_numbers){.index = outputs->index, .step = step}, name);
    return base_text_ok(name, err);
}

static bool check_name(cli_template name, gridstep_error *err)
{
    if (!cli_template_check("-o", name, err)) return false;
    const gridstep_file_kind kind = gridstep_file_kind_of(name.text);
    if ((kind == GRIDSTEP_FILE_FILM || kind == GRIDSTEP_FILE_SERIES) && strstr(name.text, "{step"))
        return base_invalid(err, "-o %s: a %s holds many steps, so its name has no {step}",
                            name.text, kind == GRIDSTEP_FILE_FILM ? "film" : "series");
    if (cli_template_in_folder(name)) return true;
    base_text path = {0};
    cli_template_fill(name, (cli_numbers){0}, &path);
    const bool ok =
        base_text_ok(&path, err) && gridstep_check_output(path.data, NULL, err) == GRIDSTEP_OK;
    base_text_free(&path);
    return ok;
}

bool cli_outputs_check(const cli_options *options, gridstep_error *err)
{
    /* The fields are not known yet, so the shortest possible name stands in for {field}. */
    for (size_t i = 0; i < options->outputs.count; i++)
        if (!check_name(template_of(options, options->outputs.items[i], "_"), err)) return false;
    return true;
}

static bool add_output(cli_outputs *outputs, const char *pattern, gridstep_save_params params,
                       uint64_t steps, gridstep_error *err)
{
    cli_output *items =
        base_grow(outputs->items, &outputs->capacity, outputs->count + 1, sizeof *items);
    if (!items) return base_out_of_memory(err);
    outputs->items = items;
    cli_output *item = &items[outputs->count++];
    *item = (cli_output){.pattern = pattern,
                         .name = template_of(outputs->options, pattern, params.field),
                         .params = params,
                         .every = outputs->options->every};
    const bool is_film = gridstep_file_kind_of(pattern) == GRIDSTEP_FILE_FILM;
    if (is_film && !item->every) item->every = BASE_MAX(base_ceil_div(steps, DEFAULT_FRAMES), 1);
    const double orbit = fabs(outputs->options->view.orbit);
    item->frames = !steps && orbit > 0 ? (uint64_t)fmax(round(360 / orbit), 1) : 1;
    base_text name = {0};
    const bool ok =
        name_of(outputs, item, 0, &name, err) &&
        gridstep_sim_check_save(outputs->sim, name.data, &params, NULL, err) == GRIDSTEP_OK &&
        (!is_film ||
         gridstep_film_create(outputs->sim, name.data, &params, (unsigned)outputs->options->fps,
                              &item->film, err) == GRIDSTEP_OK) &&
        (gridstep_file_kind_of(pattern) != GRIDSTEP_FILE_SERIES ||
         gridstep_series_create(outputs->sim, name.data, &params, &item->series, err) ==
             GRIDSTEP_OK);
    base_text_free(&name);
    if (!ok || strstr(pattern, "{step") || cli_report_of(outputs->sim).axes != 1 ||
        gridstep_file_kind_of(pattern) != GRIDSTEP_FILE_PICTURE)
        return ok;
    return gridstep_history_create(outputs->sim, &params, BASE_MAX(outputs->options->every, 1),
                                   &item->history, err) == GRIDSTEP_OK;
}

bool cli_outputs_open(cli_outputs *outputs, const cli_options *options, gridstep_sim *sim,
                      uint64_t index, uint64_t steps, gridstep_error *err)
{
    *outputs = (cli_outputs){options, sim, index};
    const gridstep_save_params params = cli_save_params(options);
    const uint64_t fields = params.field ? 0 : cli_report_of(sim).field_count;
    bool ok = gridstep_sim_check_save(sim, NULL, &params, NULL, err) == GRIDSTEP_OK;
    for (size_t i = 0; ok && i < options->outputs.count; i++) {
        const char *pattern = options->outputs.items[i];
        if (!fields || !strstr(pattern, "{field}")) {
            ok = add_output(outputs, pattern, params, steps, err);
            continue;
        }
        for (uint64_t field = 0; ok && field < fields; field++) {
            gridstep_save_params one = params;
            one.field = cli_field_name(sim, field);
            ok = add_output(outputs, pattern, one, steps, err);
        }
    }
    return ok;
}

/* ---- Writing ---- */

typedef enum { IN_MID_RUN, AT_THE_END, ON_REQUEST } write_reason;

/* Keeps the first failure of several, and prints the others. */
static void keep_first_error(bool *ok, gridstep_error *own, gridstep_error *err)
{
    if (own->status && !*ok) cli_fail(own);
    if (own->status) *ok = base_return_status(false, own, err) == GRIDSTEP_OK;
}

static bool is_due(const cli_output *item, uint64_t step)
{
    return !item->history && cli_is_multiple(step, item->every);
}

/* A signal ends a turn round a state that stands still, and the film keeps the frames so far. */
static bool add_frames(const cli_output *item, gridstep_sim *from, gridstep_error *err)
{
    for (uint64_t i = 0; i < item->frames && !(i && cli_signal()); i++)
        if (gridstep_film_add(item->film, from, err) != GRIDSTEP_OK) return false;
    return true;
}

static bool write_one(const cli_outputs *outputs, const cli_output *item, gridstep_sim *from,
                      gridstep_error *err)
{
    if (item->film) return add_frames(item, from, err);
    const cli_numbers numbers = {.index = outputs->index, .step = cli_report_of(from).step};
    base_text name = {0};
    bool is_input = false;
    bool ok = cli_files_check_write(outputs->files, item->pattern, item->params.field, numbers,
                                    &is_input, err);
    if (item->series) return ok && gridstep_series_add(item->series, from, err) == GRIDSTEP_OK;
    gridstep_save_params params = item->params;
    params.keep_comments = is_input;
    ok = ok && name_of(outputs, item, numbers.step, &name, err) &&
         (item->history ? gridstep_history_save(item->history, name.data, err) == GRIDSTEP_OK
                        : gridstep_sim_save(from, name.data, &params, err) == GRIDSTEP_OK);
    base_text_free(&name);
    return ok;
}

static bool has_frames(const cli_output *item)
{
    return item->film || item->series;
}

static bool is_wanted(const cli_output *item, write_reason when, uint64_t step)
{
    return when == AT_THE_END || (when == ON_REQUEST ? !has_frames(item) : is_due(item, step));
}

static bool holds_step(const char *path)
{
    const gridstep_file_kind kind = gridstep_file_kind_of(path);
    return kind == GRIDSTEP_FILE_SNAPSHOT || kind == GRIDSTEP_FILE_PATTERN;
}

static bool publish_log(const cli_outputs *outputs, gridstep_error *err)
{
    return !outputs->log || base_output_publish(outputs->log, err);
}

/* A file that stores its step must never reach the disk before the --stats rows up to that step, or
 * a run resumed from it would lack those rows. Without `has_log`, flushing the rows has failed and
 * *err says why; then only the other files are written. */
static bool write_all(const cli_outputs *outputs, gridstep_sim *from, write_reason when,
                      bool has_log, gridstep_error *err)
{
    has_log = has_log && (!outputs->log || base_output_sync(outputs->log, err));
    bool ok = has_log;
    const bool is_watched = when == AT_THE_END && !cli_signal();
    for (size_t i = 0; i < outputs->count; i++) {
        const cli_output *item = &outputs->items[i];
        gridstep_error own = {0};
        cli_late_signal watch = {.must_finish = holds_step(item->pattern)};
        if (is_watched) cli_late_signal_watch(&watch);
        if (is_wanted(item, when, cli_report_of(from).step) &&
            (has_log || !holds_step(item->pattern)))
            write_one(outputs, item, from, &own);
        cli_late_signal_watch(NULL);
        keep_first_error(&ok, &own, err);
    }
    return ok;
}

/* A cli_task_fn. */
static bool write_copy(void *context, gridstep_error *err)
{
    cli_outputs *outputs = context;
    const bool ok = write_all(outputs, outputs->copy, IN_MID_RUN, true, err);
    gridstep_sim_destroy(outputs->copy);
    outputs->copy = NULL;
    return ok;
}

/* Copies the cells for writing in the background, except in three cases: a sweep has too many
 * members to copy, no one process may hold a distributed grid, and output to a terminal would mix
 * with the progress bar. */
static bool take_copy(cli_outputs *outputs, uint64_t step, gridstep_error *err)
{
    const cli_options *options = outputs->options;
    if (options->command == CLI_SWEEP || options->launcher ||
        (options->prints_data && isatty(STDOUT_FILENO)))
        return true;
    gridstep_output *due = calloc(outputs->count, sizeof *due);
    size_t count = 0;
    for (size_t i = 0; due && i < outputs->count; i++) {
        const cli_output *item = &outputs->items[i];
        if (is_due(item, step)) due[count++] = (gridstep_output){item->pattern, &item->params};
    }
    const bool ok =
        !due || gridstep_sim_copy(outputs->sim, due, count, &outputs->copy, err) == GRIDSTEP_OK;
    free(due);
    return ok;
}

static bool write_outputs(cli_outputs *outputs, uint64_t step, bool is_last, gridstep_error *err)
{
    bool has_work = is_last && outputs->count;
    for (size_t i = 0; i < outputs->count; i++) {
        const cli_output *item = &outputs->items[i];
        if (item->history && gridstep_history_add(item->history, err) != GRIDSTEP_OK) return false;
        has_work |= is_due(item, step);
    }
    if (!has_work) return true;
    if (!cli_task_wait(&outputs->writer, err)) return false;
    if (outputs->options->prints_data) cli_progress_erase();
    const bool has_log = publish_log(outputs, err);
    if (has_log && !is_last && !take_copy(outputs, step, err)) return false;
    if (!outputs->copy)
        return write_all(outputs, outputs->sim, is_last ? AT_THE_END : IN_MID_RUN, has_log, err);
    cli_task_start(&outputs->writer, write_copy, outputs);
    return true;
}

/* A failure ends the run, and the films and series with it. */
bool cli_outputs_write_due(cli_outputs *outputs, uint64_t step, bool is_last, gridstep_error *err)
{
    bool ok = write_outputs(outputs, step, is_last, err);
    gridstep_error own = {0};
    if (!ok || is_last) cli_outputs_finish(outputs, &own);
    keep_first_error(&ok, &own, err);
    return ok;
}

bool cli_outputs_save(cli_outputs *outputs, gridstep_error *err)
{
    return cli_task_wait(&outputs->writer, err) &&
           write_all(outputs, outputs->sim, ON_REQUEST, publish_log(outputs, err), err);
}

bool cli_outputs_finish(cli_outputs *outputs, gridstep_error *err)
{
    bool ok = cli_task_wait(&outputs->writer, err);
    for (size_t i = 0; i < outputs->count; i++) {
        gridstep_error own = {0};
        if (outputs->items[i].film) gridstep_film_finish(outputs->items[i].film, &own);
        if (outputs->items[i].series) gridstep_series_finish(outputs->items[i].series, &own);
        keep_first_error(&ok, &own, err);
    }
    return ok;
}

/* ---- Questions ---- */

bool cli_outputs_find_snapshot(const cli_outputs *outputs, uint64_t step, base_text *name)
{
    for (size_t i = 0; i < outputs->count; i++) {
        const cli_output *item = &outputs->items[i];
        if (gridstep_file_kind_of(item->pattern) != GRIDSTEP_FILE_SNAPSHOT) continue;
        gridstep_error ignored = {0};
        if (*item->pattern == '-') base_text_add(name, "./");
        const bool ok = name_of(outputs, item, step, name, &ignored);
        gridstep_error_clear(&ignored);
        return ok;
    }
    return false;
}

uint64_t cli_outputs_steps_until_due(const cli_outputs *outputs, uint64_t step)
{
    uint64_t wait = UINT64_MAX;
    for (size_t i = 0; i < outputs->count; i++) {
        const gridstep_history *history = outputs->items[i].history;
        const uint64_t own = history ? gridstep_history_due(history) - step
                                     : cli_steps_to_multiple(step, outputs->items[i].every);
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

size_t cli_outputs_films(const cli_outputs *outputs)
{
    size_t count = 0;
    for (size_t i = 0; i < outputs->count; i++) count += has_frames(&outputs->items[i]);
    return count;
}

void cli_outputs_free(cli_outputs *outputs)
{
    gridstep_error late = {0};
    if (!cli_task_wait(&outputs->writer, &late)) cli_fail(&late);
    for (size_t i = 0; i < outputs->count; i++) {
        gridstep_history_destroy(outputs->items[i].history);
        gridstep_film_destroy(outputs->items[i].film);
        gridstep_series_destroy(outputs->items[i].series);
    }
    free(outputs->items);
    *outputs = (cli_outputs){0};
}
