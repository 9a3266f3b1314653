/* The interface of the formats that hold a frame for each of many steps. */
#ifndef FORMATS_SERIES_H
#define FORMATS_SERIES_H

#include "formats/writers.h"

/* `series` is what `create` made. */
typedef struct {
    /* Whether the path could be written, as far as the format has a say. */
    bool (*check)(const char *path, gridstep_error *err);

    /* Writes nothing. It borrows the path, and the view need have no cells. With `continues`, the
     * path holds an older series, whose frames up to the view's step are to be kept. The caller
     * destroys *series unless it is NULL, even after a failure. */
    bool (*create)(const char *path, const formats_view *view, bool continues, void **series,
                   gridstep_error *err);

    /* Once it returns, the file has its name and the frame is on the disk. Each view has the shape
     * of the first and a later step. It is not called again after a failure. */
    bool (*add)(void *series, const formats_view *view, gridstep_error *err);

    /* Optional: closes the file. */
    bool (*finish)(void *series, gridstep_error *err);
    void (*destroy)(void *series);
} formats_series_ops;

extern const formats_series_ops formats_pvd_series, formats_netcdf_series;

/* Whether a frame of an older series stays in one that starts from step `start` and whose own
 * first frame is of step `first`. */
static inline bool formats_keeps_frame(uint64_t step, uint64_t start, uint64_t first)
{
    return step <= start && step < first;
}

/* Warns that so many frames after step `start` are not kept, unless there are none. */
void formats_warn_of_dropped(base_logger logger, const char *path, size_t count, uint64_t start);

/* Fails with `reason` why the older series at this path cannot be continued. */
bool formats_refuse_older(const char *path, const char *reason, gridstep_error *err);

/* Checks what every series needs of its path, and then what the format does. */
bool formats_check_series(const formats_series_ops *ops, const char *path, gridstep_error *err);

/* Writes a series of one frame, which replaces any older one. */
bool formats_save_series(const formats_series_ops *ops, const char *path, const formats_view *view,
                         gridstep_error *err);

#endif
