/* gridstep_series: hands a simulation's steps to a format that holds many. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "formats/table.h"
#include "sim/view.h"

struct gridstep_series {
    char *path;
    gridstep_save_params params;
    const formats_series_ops *ops;
    void *file;
    core_job job;       /* whose shape every frame must have */
    uint64_t next_step; /* the first that may still be added */
    bool has_gone_back, is_over;
};

static bool has_content(const char *path)
{
    struct stat info;
    return stat(path, &info) == 0 && S_ISREG(info.st_mode) && info.st_size > 0;
}

static bool create(gridstep_series *s, const gridstep_sim *sim, const char *path,
                   const gridstep_save_params *params, gridstep_error *err)
{
    formats_view view;
    const formats_entry *format;
    if (gridstep_file_kind_of(path) != GRIDSTEP_FILE_SERIES)
        return base_invalid(err, "cannot write %s: end a series' name in .pvd or .nc", path);
    if ((params && !sim_take_struct(params, &s->params, sizeof s->params, err)) ||
        !sim_view_check(sim, &s->params, &view, err) ||
        !formats_choose(path, &sim->job, &format, err) || !core_job_copy(&sim->job, &s->job, err))
        return false;
    s->ops = format->series;
    s->path = strdup(path);
    if (!s->path) return base_out_of_memory(err);
    return formats_check_series(s->ops, path, err) &&
           s->ops->create(s->path, &view, view.state.step && has_content(path), &s->file, err);
}

gridstep_status gridstep_series_create(const gridstep_sim *sim, const char *path,
                                       const gridstep_save_params *params, gridstep_series **out,
                                       gridstep_error *err)
{
    gridstep_error inner = {0};
    gridstep_series *series = calloc(1, sizeof *series);
    const bool ok = series ? create(series, sim, path, params, &inner) : base_out_of_memory(&inner);
    if (!ok) gridstep_series_destroy(series);
    *out = ok ? series : NULL;
    return base_return_status(ok, &inner, err);
}

/* A copy shares its original's rule or code. */
static bool is_same_job(const core_job *a, const core_job *b)
{
    if (!a->model || !b->model) {
        const core_box none = {0};
        const core_block first = core_job_extent(a, none), second = core_job_extent(b, none);
        return a->rule == b->rule && memcmp(&first, &second, sizeof first) == 0;
    }
    return a->model->owner == (b->model->owner ? b->model->owner : b->model) &&
           memcmp(a->model->size, b->model->size, sizeof a->model->size) == 0;
}

static bool add_frame(gridstep_series *s, gridstep_sim *sim, gridstep_error *err)
{
    const uint64_t step = sim->report.step;
    if (s->is_over)
        return base_invalid(err, "cannot add to %s: it is finished, or has failed", s->path);
    if (!is_same_job(&s->job, &sim->job))
        return base_invalid(err, "cannot add to %s: it is of another simulation", s->path);
    if (step + 1 < s->next_step && !s->has_gone_back) {
        s->has_gone_back = true;
        base_warn(sim->logger, "%s: a series cannot go back, so it goes on after step %" PRIu64,
                  s->path, s->next_step - 1);
    }
    if (step < s->next_step) return true;
    formats_view view;
    if (!sim_view(sim, &s->params, &view, err)) return false;
    s->next_step = step + 1;
    s->is_over = !s->ops->add(s->file, &view, err);
    return !s->is_over;
}

gridstep_status gridstep_series_add(gridstep_series *series, gridstep_sim *sim, gridstep_error *err)
{
    gridstep_error inner = {0};
    return base_return_status(add_frame(series, sim, &inner), &inner, err);
}

gridstep_status gridstep_series_finish(gridstep_series *series, gridstep_error *err)
{
    gridstep_error inner = {0};
    const bool ok =
        series->is_over || !series->ops->finish || series->ops->finish(series->file, &inner);
    series->is_over = true;
    return base_return_status(ok, &inner, err);
}

void gridstep_series_destroy(gridstep_series *series)
{
    if (!series) return;
    if (series->file) series->ops->destroy(series->file);
    core_job_free(&series->job);
    free(series->path);
    free(series);
}
