/* Lists the files of one job. */
#include <string.h>

#include "apps/cli/job.h"
#include "apps/cli/summary.h"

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
    const char *first = gridstep_sim_field_name(l->job->sim, 0);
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
        .fits_picture = input && (base_is_dash(input) || base_has_extension(input, ".png")) &&
                        gridstep_sim_fits_picture(job->sim, job->last_step - job->first_step)};
    return cli_files_add_input(files, own, err) &&
           gridstep_sim_sources(job->sim, add_source, &(listing){.files = files, .job = job}, err);
}

/* A window may have no last step. Then a folder for each step cannot be there from the start, and
 * names are checked as they come. */
static cli_step_range steps_of(const cli_job *job)
{
    const cli_options *o = job->options;
    bool is_foreseen = o->every;
    for (size_t i = 0; i < job->outputs.count; i++)
        is_foreseen &= !(cli_template_in_folder(job->outputs.items[i].name) & CLI_STEP);
    is_foreseen |= o->has_steps || o->has_until;
    return (cli_step_range){.first = job->first_step,
                            .last = is_foreseen ? job->last_step : job->first_step};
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
                                  !(used & CLI_STEP) &&
                                  (cli_is_multiple(job->first_step, every) ||
                                   cli_steps_to_multiple(job->first_step, every) < steps)};
    /* With no steps to waste, a file that is too large need not keep the others from being written.
     */
    return (!steps || gridstep_sim_output_bytes(job->sim, item->pattern, &item->params,
                                                &output.bytes, err)) &&
           cli_files_add_output(files, job->index, output, err);
}

bool cli_job_list_files(const cli_job *job, const char *input, cli_files *files,
                        gridstep_error *err)
{
    const cli_options *o = job->options;
    files->params = cli_view_of(o);
    files->schedule.ranges[job->index / files->schedule.members_per_input] = steps_of(job);
    for (size_t i = 0; i < job->outputs.count; i++)
        if (!add_output(job, &job->outputs.items[i], files, err)) return false;
    const cli_output_file stats = {.option = "--stats", .name = cli_stats_name(o)};
    const cli_output_file recording = {
        .option = "-o",
        .name.text = o->golden,
        .holds_state = true,
        .bytes = gridstep_recording_bytes(job->sim, job->last_step - job->first_step, o->every)};
    return cli_files_add_output(files, job->index, stats, err) &&
           cli_files_add_output(files, job->index, recording, err) &&
           add_inputs(job, input, files, err);
}
