/* The files of -o. In mid-run they are written from a copy of the cells, while stepping goes on. */
#ifndef CLI_OUTPUTS_H
#define CLI_OUTPUTS_H

#include "apps/cli/files.h"
#include "apps/cli/options.h"
#include "apps/cli/task.h"
#include "base/output.h"
#include "gridstep.h"

/* An -o, or with {field} in its name one field of it. */
typedef struct {
    const char *pattern;
    cli_template name; /* the same, with what its placeholders stand for */
    gridstep_save_params params;
    gridstep_history *history; /* if it is a space-time picture */
    gridstep_film *film;       /* if it is one */
    gridstep_series *series;   /* likewise */
    uint64_t every;
    uint64_t frames; /* that a film gains at a time */
} cli_output;

/* Start it as {0}, and end with cli_outputs_free. */
typedef struct {
    const cli_options *options;
    gridstep_sim *sim;
    uint64_t index; /* in a sweep */
    cli_output *items;
    size_t count, capacity;
    base_output *log;       /* the --stats file, which must be on the disk before them; or NULL */
    const cli_files *files; /* of the whole command, checked before the first write */

    cli_task writer; /* writes one step's outputs from `copy` */
    gridstep_sim *copy;
} cli_outputs;

/* Finds a bad name, or an unwritable folder without placeholders, before a device is opened. */
bool cli_outputs_check(const cli_options *options, gridstep_error *err);

/* Refuses outputs that do not suit this simulation, so that the error comes before the run. */
bool cli_outputs_open(cli_outputs *outputs, const cli_options *options, gridstep_sim *sim,
                      uint64_t index, uint64_t steps, gridstep_error *err);

/* Writes the outputs that are due at this step, and goes on after one fails. A failure in the
 * background is returned by the next call; writer.has_failed shows it sooner. */
bool cli_outputs_write_due(cli_outputs *outputs, uint64_t step, bool is_last, gridstep_error *err);

/* Writes all but the films and series now, and leaves those open. */
bool cli_outputs_save(cli_outputs *outputs, gridstep_error *err);

/* Waits for the background write, and closes the films and series. cli_outputs_write_due does this
 * at the last step. */
bool cli_outputs_finish(cli_outputs *outputs, gridstep_error *err);

/* Adds the name of the first snapshot output to *name, for use as an INPUT. False if there is none.
 */
bool cli_outputs_find_snapshot(const cli_outputs *outputs, uint64_t step, base_text *name);

/* The number of steps from `step` until an output is due. */
uint64_t cli_outputs_steps_until_due(const cli_outputs *outputs, uint64_t step);

/* How many space-time pictures are being gathered, and how many films or series. */
size_t cli_outputs_histories(const cli_outputs *outputs);
size_t cli_outputs_films(const cli_outputs *outputs);

void cli_outputs_free(cli_outputs *outputs);

#endif
