#include "apps/viewer/worker/records.h"

#include "gridstep_private.h"

static uint64_t step_of(const viewer_records *r)
{
    return cli_report_of(r->job.sim).step;
}

static bool has_blown_up(const viewer_records *r)
{
    gridstep_fault fault;
    return gridstep_sim_fault(r->job.sim, &fault);
}

void viewer_records_close(viewer_records *records)
{
    cli_job_free(&records->job);
    records->job = (cli_job){0};
}

static bool close_unless(bool ok, viewer_records *r)
{
    if (!ok) viewer_records_close(r);
    return ok;
}

bool viewer_records_open(viewer_records *records, const cli_options *options, gridstep_sim *sim,
                         gridstep_error *err)
{
    records->options = *options;
    if (!close_unless(cli_job_open(&records->job, &records->options, sim, 0, err), records))
        return false;
    records->stop = records->job.last_step;
    records->job.last_step = INT64_MAX; /* the window only pauses there */
    return viewer_records_visit(records, err);
}

bool viewer_records_follow(viewer_records *records, gridstep_sim *sim, gridstep_error *err)
{
    const bool ok = !records->job.sim || cli_job_finish(&records->job, err);
    viewer_records_close(records);
    cli_options *o = &records->options;
    size_t kept = 0;
    for (size_t i = 0; i < o->output_count; i++)
        if (!gridstep_is_film(o->outputs[i])) o->outputs[kept++] = o->outputs[i];
    o->output_count = kept;
    o->stats = NULL;
    o->stats_every = 0;
    o->verify = o->has_steps = o->has_until = false;
    if (!kept) return ok;
    return close_unless(cli_job_open(&records->job, o, sim, 0, err), records) && ok;
}

static bool rewind_histories(viewer_records *r, uint64_t from, gridstep_error *err)
{
    for (size_t i = 0; i < r->job.outputs.count; i++) {
        gridstep_history *history = r->job.outputs.items[i].history;
        if (!history) continue;
        gridstep_history_rewind(history, from);
        if (!has_blown_up(r) && !gridstep_history_add(history, err)) return false;
    }
    return true;
}

bool viewer_records_rewind(viewer_records *records, uint64_t from, gridstep_error *err)
{
    cli_job *job = &records->job;
    if (!close_unless(rewind_histories(records, from, err), records)) return false;
    if (!job->stats.out.target || job->stats.first_new_step <= from + 1) return true;
    return close_unless(
               cli_errand_wait(&job->outputs.writer, err) &&
                   base_output_commit(&job->stats.out, err) &&
                   cli_stats_reopen(&job->stats, records->options.stats, job->sim, from, err),
               records) &&
           viewer_records_visit(records, err);
}

uint64_t viewer_records_wait(const viewer_records *records)
{
    const uint64_t wait = records->job.sim ? cli_job_wait(&records->job, step_of(records)) : 0;
    return wait ? wait : UINT64_MAX;
}

bool viewer_records_visit(viewer_records *records, gridstep_error *err)
{
    if (!records->job.sim || has_blown_up(records)) return true;
    const uint64_t step = step_of(records);
    if (records->options.quit && step == records->stop) return true; /* the last visit follows */
    return close_unless(cli_job_visit(&records->job, step, false, err), records);
}

bool viewer_records_have_files(const viewer_records *records)
{
    return records->job.outputs.count > cli_outputs_films(&records->job.outputs);
}

bool viewer_records_keep_all(const viewer_records *records)
{
    for (size_t i = 0; i < records->job.outputs.count; i++) {
        const char *name = records->job.outputs.items[i].pattern;
        if (gridstep_is_snapshot(name) || base_has_extension(name, ".rle")) return true;
    }
    return false;
}

bool viewer_records_finish(viewer_records *records, gridstep_error *err)
{
    if (!records->job.sim) return true;
    return has_blown_up(records) ? cli_job_finish(&records->job, err)
                                 : cli_job_visit(&records->job, step_of(records), true, err);
}

bool viewer_records_verify(viewer_records *records, gridstep_error *err)
{
    if (!records->job.sim) return true;
    records->job.last_step = step_of(records);
    return cli_job_verify(&records->job, err);
}
