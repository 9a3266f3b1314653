/* The files of -o. In mid-run they are written from a copy of the cells, while stepping goes on. */
#ifndef CLI_OUTPUTS_H
#define CLI_OUTPUTS_H

#include "apps/cli/errand.h"
#include "apps/cli/files.h"
#include "apps/cli/options.h"
#include "base/output.h"
#include "gridstep_private.h"

/* An -o, or with {field} in its name one field of it. */
typedef struct {
    const char *pattern;
    cli_template name; /* the same, with what its placeholders stand for */
    gridstep_save_params params;
    gridstep_history *history; /* if it is a space-time picture */
    gridstep_film *film;       /* if it is one */
    uint64_t every;
} cli_output;

/* Start it as {0}, and end with cli_outputs_free. */
typedef struct {
    const cli_options *options;
    gridstep_sim *sim;
    uint64_t index; /* in a sweep */
    cli_output *items;
    size_t count, capacity;
    base_output *log;       /* that must never be behind them on the disk; or NULL */
    const cli_files *files; /* of the whole command, and checked before the first visit */

    cli_errand writer; /* of one step's outputs, from one copy */
    gridstep_sim *copy;
} cli_outputs;

/* Finds a bad name, or an unwritable folder without placeholders, before a device is opened. */
bool cli_outputs_check(const cli_options *options, gridstep_error *err);

/* Finds what does not suit this simulation before the run rather than after it. */
bool cli_outputs_open(cli_outputs *outputs, const cli_options *options, gridstep_sim *sim,
                      uint64_t index, uint64_t steps, gridstep_error *err);

/* Does what is due at this step. Writes every output that it can, even after one fails. A failure
 * may come to light only at the next visit; writer.has_failed tells of it sooner. */
bool cli_outputs_visit(cli_outputs *outputs, uint64_t step, bool is_last, gridstep_error *err);

/* Writes all but the films now, and leaves those open. */
bool cli_outputs_save(cli_outputs *outputs, gridstep_error *err);

/* Waits for what is being written, and ends the films. The last visit does this too. */
bool cli_outputs_finish(cli_outputs *outputs, gridstep_error *err);

/* Names the first snapshot among them as an INPUT, if there is one. */
bool cli_outputs_find_snapshot(const cli_outputs *outputs, uint64_t step, base_text *name);

/* How many steps after this one something is due. */
uint64_t cli_outputs_wait(const cli_outputs *outputs, uint64_t step);

/* How many space-time pictures are being gathered, and how many films. */
size_t cli_outputs_histories(const cli_outputs *outputs);
size_t cli_outputs_films(const cli_outputs *outputs);

void cli_outputs_free(cli_outputs *outputs);

#endif
