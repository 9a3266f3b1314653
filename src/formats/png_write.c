/* Writes a picture of cells in their states' colours. One that would be too large to open is
 * shrunk. */
#include "formats/formats.h"
#include "formats/picture.h"
#include "formats/shrink.h"

#define DIMMEST (96 / 255.0)

typedef struct {
    picture_size size;
    int planes;
    bool is_grey;
    picture *picture;
    uint8_t levels[PICTURE_LONGEST_SIDE];
} writer;

static bool put_row(void *context, int64_t y, const uint64_t *row, gridstep_error *err)
{
    (void)y;
    (void)err;
    writer *w = context;
    model_row_unpack(row, w->size.columns, w->planes, w->levels);
    return picture_put(w->picture, w->levels);
}

static bool put_shrunk_row(void *context, int64_t y, const uint8_t *pixels)
{
    (void)y;
    writer *w = context;
    for (int64_t x = 0; w->is_grey && x < w->size.columns; x++) w->levels[x] = pixels[3 * x];
    return picture_put(w->picture, w->is_grey ? w->levels : pixels);
}

bool formats_write_png(base_output *out, const formats_frame *frame, gridstep_error *err)
{
    /* A picture cannot be empty, so an empty plane shows one dead cell. */
    const model_box region =
        model_box_is_empty(frame->region) ? (model_box){.size = {1, 1}} : frame->region;
    const model_rule *rule = frame->rule;
    writer w = {picture_fit(region.size[MODEL_X], region.size[MODEL_Y], frame->scale, out->name,
                            frame->warner),
                frame->cells.planes, rule->states == 2 && !rule->has_colours};
    const shrink_job job = {frame->cells, region, frame->live, rule, w.size.shrink, DIMMEST};
    bool ok;
    if (w.size.shrink == 1)
        ok = picture_open_states(out, w.size, rule, &w.picture, err) &&
             model_each_row(frame->cells, region, put_row, &w, err);
    else
        ok = picture_open(out, w.size, w.is_grey ? PICTURE_GREY : PICTURE_RGB, &w.picture, err) &&
             shrink_cells(&job, put_shrunk_row, &w, err);
    ok = ok && picture_end(w.picture);
    picture_free(w.picture);
    return ok;
}
