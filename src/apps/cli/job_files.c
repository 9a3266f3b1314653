/* Lists the files of one job. */
#include <string.h>

#include "apps/cli/job.h"
#include "apps/cli/summary.h"
#include "apps/cli/traces.h"

/* Whether a picture of a rule's cells is sure to have a pixel for each, up to the last step. */
static bool fits_picture(const cli_job *job)
{
    const gridstep_report report = cli_report_of(job->sim);
    gridstep_stats stats = {.struct_size = sizeof stats};
    if (!report.rule || gridstep_sim_stats(job->sim, NULL, &stats, NULL) != GRIDSTEP_OK)
        return false;
    const double growth = 2 * (double)report.radius * (double)(job->last_step - job->first_step);
    for (int axis = 0; axis < 2; axis++)
        if ((double)stats.extent.size[axis] + (report.is_bounded[axis] ? 0 : growth) >
            GRIDSTEP_MAX_PICTURE_SIDE)
            return false;
    return true;
}

typedef struct {
    cli_files *files;
    const cli_job *job;
} listing;

/* A model's `file:` is a part of the model, which a second run must find as the first did. */
static bool add_source(void *user, const gridstep_source *source, gridstep_error *err)
{
    const listing *l = user;
    if (source->kind != GRIDSTEP_SOURCE_INIT || !source->field)
        return cli_files_add_source(l->files, source, err);
    const char *first = cli_field_name(l->job->sim, 0);
    return cli_files_add_input(
        l->files,
        (cli_input_file){.path = source->path,
                         .role = "the --init array",
                         .member = l->job->index,
                         .field = source->field,
                         .is_first_field = strcmp(source->field, first) == 0},
        err);
}

static bool add_inputs(const cli_job *job, const char *input, cli_files *files, gridstep_error *err)
{
    const cli_input_file own = {
        .path = input,
        .role = "the input",
        .member = job->index,
        .is_state = true,
        .fits_picture =
            input &&
            (base_is_dash(input) || (gridstep_file_kind_of(input) == GRIDSTEP_FILE_PICTURE)) &&
            fits_picture(job)};
    return cli_files_add_input(files, own, err) &&
           gridstep_sim_sources(job->sim, add_source, &(listing){.files = files, .job = job},
                                err) == GRIDSTEP_OK;
}

/* A window may have no last step. Then a folder for each step cannot be there from the start, and
 * names are checked as they come. */
static cli_step_range steps_of(const cli_job *job)
{
    const cli_options *o = job->options;
    bool has_known_steps = o->every;
    for (size_t i = 0; i < job->outputs.count; i++)
        has_known_steps &= !(cli_template_in_folder(job->outputs.items[i].name) & CLI_STEP);
    has_known_steps |= o->has_steps || o->has_until;
    return (cli_step_range){.first = job->first_step,
                            .last = has_known_steps ? job->last_step : job->first_step};
}

static bool add_output(const cli_job *job, const cli_output *item, cli_files *files,
                       gridstep_error *err)
{
    const uint64_t steps = job->last_step - job->first_step, every = job->options->every;
    const unsigned used = cli_template_in_folder(item->name) | cli_template_in_file(item->name);
    cli_output_file output = {.option = "-o",
                              .name = item->name,
                              .holds_state = true,
                              .field = item->params.field,
                              .is_rewritten =
                                  !(used & CLI_STEP) && !item->series &&
                                  (cli_is_multiple(job->first_step, every) ||
                                   cli_steps_to_multiple(job->first_step, every) < steps)};
    /* A run of no steps loses no work to a failure, so there a file that is too large need not keep
     * the others from being written. */
    return (!steps || gridstep_sim_check_save(job->sim, item->pattern, &item->params, &output.bytes,
                                              err) == GRIDSTEP_OK) &&
           (base_has_extension(item->pattern, ".pvd")
                ? cli_files_add_collection
                : cli_files_add_output)(files, job->index, output, err);
}

bool cli_job_list_files(const cli_job *job, const char *input, cli_files *files,
                        gridstep_error *err)
{
    const cli_options *o = job->options;
    files->params = cli_save_params(o);
    files->schedule.ranges[job->index / files->schedule.members_per_input] = steps_of(job);
    for (size_t i = 0; i < job->outputs.count; i++)
        if (!add_output(job, &job->outputs.items[i], files, err)) return false;
    for (size_t i = 0; i < o->traces.count; i++)
        if (!cli_files_add_output(
                files, job->index,
                (cli_output_file){.option = "--trace", .name = cli_trace_name(o, i)}, err))
            return false;
    const cli_output_file stats = {.option = "--stats", .name = cli_stats_name(o)};
    const cli_output_file recording = {
        .option = "-o",
        .name.text = o->recording,
        .holds_state = true,
        .bytes = gridstep_recording_bytes(job->sim, job->last_step - job->first_step, o->every)};
    return cli_files_add_output(files, job->index, stats, err) &&
           cli_files_add_output(files, job->index, recording, err) &&
           add_inputs(job, input, files, err);
}
