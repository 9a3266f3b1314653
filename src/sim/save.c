/* Saves a simulation in the format that the table gives for a path, and checks that in advance. */
#include "formats/arrays.h"
#include "formats/comments.h"
#include "formats/ffmpeg.h"
#include "formats/table.h"
#include "sim/picture.h"
#include "sim/snapshot.h"

static bool take_params(const gridstep_save_params *given, gridstep_save_params *own,
                        gridstep_error *err)
{
    return !given || sim_take_struct(given, own, sizeof *own, err);
}

static bool save_snapshot(gridstep_sim *sim, const char *path, gridstep_error *err)
{
    archive_writer *w = NULL;
    const bool ok =
        archive_begin(&w, err) && sim_snapshot_add(sim, w, err) && archive_save(w, path, err);
    archive_writer_free(w);
    return ok;
}

static bool save(gridstep_sim *sim, const char *path, const gridstep_save_params *params,
                 gridstep_error *err)
{
    formats_view view;
    const formats_entry *format;
    if (!sim_has_cells(sim, err) || !sim_view_check(sim, params, &view, err) ||
        !formats_choose(path, &sim->job, &format, err))
        return false;
    if (format->kind == GRIDSTEP_FILE_SNAPSHOT) return save_snapshot(sim, path, err);
    if (format->kind == GRIDSTEP_FILE_FILM)
        return base_invalid(
            err, "cannot write %s: a film takes many steps; use gridstep_film_create", path);
    if (!sim_view(sim, params, &view, err)) return false;
    if (format->kind == GRIDSTEP_FILE_PICTURE) return sim_save_picture(sim, &view, path, err);
    if (format->series) return formats_save_series(format->series, path, &view, err);
    if (params->keep_comments && format->kind == GRIDSTEP_FILE_PATTERN)
        return formats_save_with_comments(path, &view, err);
    base_output out;
    return base_output_open(&out, path, err) &&
           base_output_close(&out, format->write(&out, &view, err), err);
}

gridstep_status gridstep_sim_save(gridstep_sim *sim, const char *path,
                                  const gridstep_save_params *params, gridstep_error *err)
{
    gridstep_error inner = {0};
    gridstep_save_params own = {0};
    return base_return_status(take_params(params, &own, &inner) && save(sim, path, &own, &inner),
                              &inner, err);
}

/* ---- Checking in advance ---- */

/* An array shows its region, and a pattern the live cells' box, whose size may change. */
static bool find_bytes(gridstep_sim *sim, const char *path, const formats_entry *format,
                       bool has_region, formats_view *view, uint64_t *bytes, gridstep_error *err)
{
    const core_job *job = &sim->job;
    *bytes = format->kind == GRIDSTEP_FILE_SNAPSHOT ? sim_snapshot_bytes(job, true) : 0;
    if (!format->is_dense) return true;
    const bool is_pattern = format->kind == GRIDSTEP_FILE_PATTERN;
    if (core_job_is_finite(job) || (has_region && !is_pattern)) {
        if (!is_pattern)
            *bytes = formats_arrays_bytes(view, formats_arrays_held(format, view), format->spreads);
        return formats_check_area(path, view, core_box_of(view->region), err);
    }
    core_state state;
    return sim_state(sim, &state, err) &&
           formats_check_area(
               path, view, is_pattern ? state.live : core_domain_extent(&job->domain, state.live),
               err);
}

gridstep_status gridstep_sim_check_save(gridstep_sim *sim, const char *path,
                                        const gridstep_save_params *params, uint64_t *bytes,
                                        gridstep_error *err)
{
    gridstep_error inner = {0};
    gridstep_save_params own = {0};
    formats_view view;
    const formats_entry *format;
    if (bytes) *bytes = 0;
    const bool ok =
        take_params(params, &own, &inner) && sim_view_check(sim, &own, &view, &inner) &&
        (!path ||
         (formats_choose(path, &sim->job, &format, &inner) &&
          (!bytes || find_bytes(sim, path, format, own.region != NULL, &view, bytes, &inner))));
    return base_return_status(ok, &inner, err);
}

gridstep_status gridstep_check_output(const char *path, const gridstep_region *region,
                                      gridstep_error *err)
{
    gridstep_error inner = {0};
    const formats_entry *format;
    const bool ok =
        (!region || sim_block_of_cells(region, &(core_block){0}, &inner)) &&
        (!path ||
         (formats_choose(path, NULL, &format, &inner) && base_output_is_writable(path, &inner) &&
          (!format->series || formats_check_series(format->series, path, &inner)) &&
          (format->kind != GRIDSTEP_FILE_FILM || ffmpeg_is_installed(path, &inner))));
    return base_return_status(ok, &inner, err);
}
