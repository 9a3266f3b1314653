/* Writes a picture in which every cell shows, in its state's colour. */
#include "formats/picture.h"
#include "formats/writers.h"

typedef struct {
    int64_t width;
    int planes;
    picture *picture;
    uint8_t levels[PICTURE_LONGEST_SIDE];
} writer;

static bool put_row(void *context, int64_t y, const uint64_t *row, gridstep_error *err)
{
    (void)y;
    (void)err;
    writer *w = context;
    core_row_unpack(row, w->width, w->planes, w->levels);
    return picture_put(w->picture, w->levels);
}

bool formats_write_png(base_output *out, const formats_view *view, gridstep_error *err)
{
    const core_box region = formats_picture_box(view);
    const picture_size size =
        picture_fit(region.size[CORE_X], region.size[CORE_Y], view->scale, out->name, view->logger);
    writer w = {size.columns, view->state.cells.planes};
    const bool ok =
        picture_open_states(out, size, view->state.job.rule, view->palette, &w.picture, err) &&
        core_each_row(view->state.cells, region, put_row, &w, err) && picture_end(w.picture);
    picture_free(w.picture);
    return ok;
}
