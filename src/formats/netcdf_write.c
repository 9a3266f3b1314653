/* Writes a series as one NetCDF-4 file. It takes its name with its first frame and then grows in
 * place, so a run that is killed leaves the frames before its last checkpoint. NetCDF cannot drop a
 * frame, so an older series is continued by copying those that stay. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "formats/netcdf_layout.h"
#include "formats/series.h"

enum { CLOSED = -1 };

typedef struct {
    const netcdf_library *nc;
    const char *path;
    netcdf_layout layout;
    base_output out; /* open from the first frame on */
    int file;
    size_t frames;

    uint64_t start;
    int older; /* the series that it continues, until the first frame */
    size_t older_frames;
} series_file;

/* HDF5 passes on no errno, so the status may only say that it failed. */
static bool check_status(const series_file *s, int status, gridstep_error *err)
{
    return status == NC_NOERR ||
           base_fail(err, GRIDSTEP_IO, "cannot write %s: %s", s->path, s->nc->strerror(status));
}

static int close_file(const series_file *s, int *file)
{
    const int status = *file == CLOSED ? NC_NOERR : s->nc->close(*file);
    *file = CLOSED;
    return status;
}

/* libnetcdf takes a relative path such as "http://a" for an address, and a backslash for a slash.
 * So it gets an absolute path, or where that has a backslash, another name of the same file. */
static int open_path(int (*opener)(const char *, int, int *), const char *path, int mode, int *file)
{
    char *absolute = realpath(path, NULL);
    const bool is_plain = absolute && !strchr(absolute, '\\');
    const int fd = absolute && !is_plain ? open(absolute, O_PATH | O_CLOEXEC) : -1;
    const int status = is_plain  ? opener(absolute, mode, file)
                       : fd >= 0 ? opener(base_strf("/proc/self/fd/%d", fd).text, mode, file)
                                 : errno;
    if (status) *file = CLOSED;
    if (fd >= 0) close(fd);
    free(absolute);
    return status;
}

/* ---- Variables, a chunk at a time ---- */

/* Writes a frame of a variable: from the view, or if that is NULL from the older file. */
static bool put_variable(const series_file *s, int id, const formats_view *view,
                         gridstep_error *err)
{
    const netcdf_variable *v = &s->layout.variables[id];
    void *values = formats_chunk_buffer(&v->array);
    bool ok = values || base_out_of_memory(err);
    for (uint64_t done = 0; ok && done < formats_block_values(v->array.block);) {
        const core_block chunk = formats_chunk_after(v->array.block, done);
        const netcdf_slab slab = netcdf_slab_of(v, s->frames, chunk);
        ok = (view ? netcdf_values(v, view, chunk, values, err)
                   : check_status(s, s->nc->get_vara(s->older, id, slab.start, slab.count, values),
                                  err)) &&
             check_status(s, s->nc->put_vara(s->file, id, slab.start, slab.count, values), err);
        done += formats_block_values(chunk);
    }
    free(values);
    return ok;
}

static bool put_frame(series_file *s, const formats_view *view, gridstep_error *err)
{
    for (int id = 0; id < s->layout.count; id++)
        if (s->layout.variables[id].has_time && !put_variable(s, id, view, err)) return false;
    s->frames++;
    return true;
}

/* Compares a variable that has no time with the older file's. */
static bool compare_with_older(const series_file *s, int id, const formats_view *view,
                               bool *differs, gridstep_error *err)
{
    const netcdf_variable *v = &s->layout.variables[id];
    void *own = formats_chunk_buffer(&v->array), *older = formats_chunk_buffer(&v->array);
    bool ok = (own && older) || base_out_of_memory(err);
    *differs = false;
    for (uint64_t done = 0; ok && !*differs && done < formats_block_values(v->array.block);) {
        const core_block chunk = formats_chunk_after(v->array.block, done);
        const netcdf_slab slab = netcdf_slab_of(v, 0, chunk);
        ok = netcdf_values(v, view, chunk, own, err) &&
             check_status(s, s->nc->get_vara(s->older, id, slab.start, slab.count, older), err);
        *differs = ok && memcmp(own, older,
                                formats_block_values(chunk) * core_type_size(v->array.type)) != 0;
        done += formats_block_values(chunk);
    }
    free(own);
    free(older);
    return ok;
}

/* ---- An older series ---- */

static bool open_older(series_file *s, const formats_view *view, gridstep_error *err)
{
    const int status = open_path(s->nc->open, s->path, NC_NOWRITE, &s->older);
    if (status) return formats_refuse_older(s->path, s->nc->strerror(status), err);
    if (!netcdf_has_layout(s->nc, s->older, &s->layout, &s->older_frames))
        return formats_refuse_older(s->path, "it has other variables, types or sizes", err);
    for (int id = 0; id < s->layout.count; id++) {
        bool differs = false;
        if (s->layout.variables[id].source == NETCDF_AXIS &&
            !compare_with_older(s, id, view, &differs, err))
            return false;
        if (differs) return formats_refuse_older(s->path, "it has other coordinates", err);
    }
    return true;
}

/* The steps rise, so the frames that stay come first. One that was cut short has NetCDF's fill for
 * its step, which is negative. */
static bool count_kept(const series_file *s, const formats_view *view, size_t *kept,
                       size_t *dropped, gridstep_error *err)
{
    for (size_t frame = 0; frame < s->older_frames; frame++) {
        int64_t step;
        if (!check_status(
                s, s->nc->get_vara(s->older, s->layout.count - 1, &frame, &(size_t){1}, &step),
                err))
            return false;
        if (step < 0) break;
        if (formats_keeps_frame((uint64_t)step, s->start, view->state.step)) *kept = frame + 1;
        *dropped += (uint64_t)step > s->start;
    }
    return true;
}

static bool warn_of_new_constants(const series_file *s, const formats_view *view,
                                  gridstep_error *err)
{
    for (int id = 0; id < s->layout.count; id++) {
        const netcdf_variable *v = &s->layout.variables[id];
        bool differs = false;
        if (v->source == NETCDF_ARRAY && !v->has_time &&
            !compare_with_older(s, id, view, &differs, err))
            return false;
        if (differs)
            base_warn(view->logger,
                      "%s: constant '%s' has changed since the earlier frames; the file has its "
                      "new values",
                      s->path, v->name);
    }
    return true;
}

/* ---- Writing ---- */

/* A write that fails can leave HDF5 unable to close the file, with all its frames, so none is begun
 * that might. */
static bool check_room(const series_file *s, uint64_t frames, gridstep_error *err)
{
    const uint64_t bytes = netcdf_bytes(&s->layout, frames, s->file == CLOSED);
    struct stat info;
    struct rlimit limit;
    if (fstat(fileno(s->out.stream), &info) == 0 && getrlimit(RLIMIT_FSIZE, &limit) == 0 &&
        (uint64_t)info.st_size + bytes > limit.rlim_cur)
        return base_fail(err, GRIDSTEP_IO, "cannot write %s: %s", s->path, strerror(EFBIG));
    return base_output_check_space(&s->out, bytes, err);
}

/* Writes all that comes before the first new frame. */
static bool begin(series_file *s, const formats_view *view, gridstep_error *err)
{
    size_t kept = 0, dropped = 0;
    bool ok =
        count_kept(s, view, &kept, &dropped, err) && base_output_open(&s->out, s->path, err) &&
        check_room(s, kept + 1, err) && base_output_lend(&s->out, err) &&
        check_status(s,
                     open_path(s->nc->create, s->out.temp_path, NC_NETCDF4 | NC_CLOBBER, &s->file),
                     err) &&
        check_status(s, netcdf_define(s->nc, s->file, &s->layout, &view->state.job), err);
    for (int id = 0; ok && id < s->layout.count; id++)
        if (!s->layout.variables[id].has_time) ok = put_variable(s, id, view, err);
    while (ok && s->frames < kept) ok = put_frame(s, NULL, err);
    ok = ok && (!kept || warn_of_new_constants(s, view, err));
    if (ok) formats_warn_of_dropped(view->logger, s->path, dropped, s->start);
    close_file(s, &s->older);
    return ok;
}

static bool add(void *series, const formats_view *view, gridstep_error *err)
{
    series_file *s = series;
    netcdf_lock();
    const bool ok = (s->file == CLOSED ? begin(s, view, err) : check_room(s, 1, err)) &&
                    put_frame(s, view, err) && check_status(s, s->nc->sync(s->file), err);
    netcdf_unlock();
    return ok && (s->out.is_published ? base_output_sync(&s->out, err)
                                      : base_output_publish(&s->out, err));
}

static bool finish(void *series, gridstep_error *err)
{
    series_file *s = series;
    if (s->file == CLOSED) return true;
    netcdf_lock();
    const bool ok = check_status(s, close_file(s, &s->file), err);
    netcdf_unlock();
    return base_output_close(&s->out, ok, err);
}

static void destroy(void *series)
{
    series_file *s = series;
    netcdf_lock();
    close_file(s, &s->older);
    close_file(s, &s->file);
    netcdf_unlock();
    base_output_discard(&s->out);
    free(s);
}

static bool create(const char *path, const formats_view *view, bool continues, void **series,
                   gridstep_error *err)
{
    if (!formats_block_values(view->region))
        return base_invalid(err,
                            "cannot write %s: its frames have one size, and the grid is unbounded; "
                            "choose a part with params->region",
                            path);
    const netcdf_library *nc = netcdf_load(path, err);
    if (!nc || !formats_check_area(path, view, core_box_of(view->region), err)) return false;
    series_file *s = *series = malloc(sizeof *s);
    if (!s) return base_out_of_memory(err);
    *s = (series_file){
        .nc = nc, .path = path, .file = CLOSED, .start = view->state.step, .older = CLOSED};
    netcdf_layout_of(view, &s->layout);
    netcdf_lock();
    const bool ok = !continues || open_older(s, view, err);
    netcdf_unlock();
    return ok;
}

static bool check(const char *path, gridstep_error *err)
{
    return netcdf_load(path, err) != NULL;
}

const formats_series_ops formats_netcdf_series = {
    .check = check, .create = create, .add = add, .finish = finish, .destroy = destroy};
