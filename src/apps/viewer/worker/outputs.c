#include "apps/viewer/worker/outputs.h"

#include "gridstep.h"

static uint64_t step_of(const viewer_outputs *r)
{
    return cli_report_of(r->job.sim).step;
}

static bool has_failed(const viewer_outputs *r)
{
    return cli_report_of(r->job.sim).has_failed;
}

void viewer_outputs_close(viewer_outputs *outputs)
{
    cli_job_free(&outputs->job);
    outputs->job = (cli_job){0};
}

static bool close_unless(bool ok, viewer_outputs *r)
{
    if (!ok) viewer_outputs_close(r);
    return ok;
}

bool viewer_outputs_open(viewer_outputs *outputs, const cli_options *options, gridstep_sim *sim,
                         gridstep_error *err)
{
    outputs->options = *options;
    if (!close_unless(cli_job_open(&outputs->job, &outputs->options, sim, 0, err), outputs))
        return false;
    outputs->stop = outputs->job.last_step;
    outputs->job.last_step = INT64_MAX; /* the window only pauses there */
    return viewer_outputs_write_due(outputs, err);
}

bool viewer_outputs_follow(viewer_outputs *outputs, gridstep_sim *sim, gridstep_error *err)
{
    const bool ok = !outputs->job.sim || cli_job_finish(&outputs->job, err);
    viewer_outputs_close(outputs);
    cli_options *o = &outputs->options;
    size_t kept = 0;
    for (size_t i = 0; i < o->outputs.count; i++) {
        const gridstep_file_kind kind = gridstep_file_kind_of(o->outputs.items[i]);
        if (kind != GRIDSTEP_FILE_FILM && kind != GRIDSTEP_FILE_SERIES)
            o->outputs.items[kept++] = o->outputs.items[i];
    }
    o->outputs.count = kept;
    o->stats = NULL;
    o->stats_every = 0;
    o->verify = o->has_steps = o->has_until = false;
    if (!kept) return ok;
    return close_unless(cli_job_open(&outputs->job, o, sim, 0, err), outputs) && ok;
}

static bool rewind_histories(viewer_outputs *r, uint64_t from, gridstep_error *err)
{
    for (size_t i = 0; i < r->job.outputs.count; i++) {
        gridstep_history *history = r->job.outputs.items[i].history;
        if (!history) continue;
        gridstep_history_rewind(history, from);
        if (!has_failed(r) && gridstep_history_add(history, err) != GRIDSTEP_OK) return false;
    }
    return true;
}

bool viewer_outputs_rewind(viewer_outputs *outputs, uint64_t from, gridstep_error *err)
{
    cli_job *job = &outputs->job;
    if (!close_unless(rewind_histories(outputs, from, err), outputs)) return false;
    if (!job->stats.out.target || job->stats.first_new_step <= from + 1) return true;
    return close_unless(cli_task_wait(&job->outputs.writer, err) &&
                            cli_stats_commit(&job->stats, err) &&
                            cli_stats_reopen(&job->stats, outputs->options.stats, from, err),
                        outputs) &&
           viewer_outputs_write_due(outputs, err);
}

uint64_t viewer_outputs_steps_until_due(const viewer_outputs *outputs)
{
    const uint64_t wait =
        outputs->job.sim ? cli_job_steps_until_due(&outputs->job, step_of(outputs)) : 0;
    return wait ? wait : UINT64_MAX;
}

bool viewer_outputs_write_due(viewer_outputs *outputs, gridstep_error *err)
{
    if (!outputs->job.sim || has_failed(outputs)) return true;
    const uint64_t step = step_of(outputs);
    if (outputs->options.quit && step == outputs->stop)
        return true; /* viewer_outputs_finish follows */
    return close_unless(cli_job_write_due(&outputs->job, step, false, err), outputs);
}

bool viewer_outputs_have_files(const viewer_outputs *outputs)
{
    return outputs->job.outputs.count > cli_outputs_films(&outputs->job.outputs);
}

bool viewer_keeps_all(const char *path)
{
    return gridstep_file_kind_of(path) == GRIDSTEP_FILE_SNAPSHOT ||
           base_has_extension(path, ".rle") || base_has_extension(path, ".mc");
}

bool viewer_outputs_keep_all(const viewer_outputs *outputs)
{
    for (size_t i = 0; i < outputs->job.outputs.count; i++)
        if (viewer_keeps_all(outputs->job.outputs.items[i].pattern)) return true;
    return false;
}

bool viewer_outputs_finish(viewer_outputs *outputs, gridstep_error *err)
{
    if (!outputs->job.sim) return true;
    return has_failed(outputs) ? cli_job_finish(&outputs->job, err)
                               : cli_job_write_due(&outputs->job, step_of(outputs), true, err);
}

bool viewer_outputs_verify(viewer_outputs *outputs, gridstep_error *err)
{
    if (!outputs->job.sim) return true;
    outputs->job.last_step = step_of(outputs);
    return cli_job_verify(&outputs->job, err);
}
