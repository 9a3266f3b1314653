#include "formats/series.h"

#include <inttypes.h>
#include <sys/stat.h>

void formats_warn_of_dropped(base_logger logger, const char *path, size_t count, uint64_t start)
{
    if (count)
        base_warn(logger, "%s: the run goes on from step %" PRIu64 ", so %zu later %s dropped",
                  path, start, count, count == 1 ? "frame is" : "frames are");
}

bool formats_refuse_older(const char *path, const char *reason, gridstep_error *err)
{
    return base_invalid(err, "cannot add to %s: %s; remove it, or choose another name", path,
                        reason);
}

bool formats_check_series(const formats_series_ops *ops, const char *path, gridstep_error *err)
{
    struct stat info;
    if (stat(path, &info) == 0 && !S_ISREG(info.st_mode) && !S_ISDIR(info.st_mode))
        return base_invalid(err, "cannot write %s: a series needs a file, not a pipe or a device",
                            path);
    return ops->check(path, err);
}

bool formats_save_series(const formats_series_ops *ops, const char *path, const formats_view *view,
                         gridstep_error *err)
{
    void *series = NULL;
    const bool ok = formats_check_series(ops, path, err) &&
                    ops->create(path, view, false, &series, err) && ops->add(series, view, err) &&
                    (!ops->finish || ops->finish(series, err));
    if (series) ops->destroy(series);
    return ok;
}
