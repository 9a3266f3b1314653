/* Writes a picture with live cells white on black. One that would be too large to open is shrunk,
 * and then a pixel's brightness shows how full its block of cells is. */
#include <stdlib.h>

#include "formats/formats.h"
#include "formats/picture.h"

enum { DIMMEST = 96 }; /* a block with a single live cell still shows */

/* Reading more than this for one picture would take hours. */
#define MOST_CELLS 0x1p42

typedef struct {
    model_box region;
    picture_size size;
    picture *picture;
    uint8_t pixels[PICTURE_LONGEST_SIDE];
    uint64_t counts[PICTURE_LONGEST_SIDE]; /* of live cells under the row of pixels being made */
} writer;

static bool put_row(void *context, int64_t y, const uint64_t *row, gridstep_error *err)
{
    (void)y;
    (void)err;
    writer *w = context;
    for (int64_t x = 0; x < w->region.size[MODEL_X]; x++) w->pixels[x] = model_row_get(row, x);
    return picture_put(w->picture, w->pixels);
}

static uint64_t count_between(const uint64_t *row, int64_t x, int64_t end)
{
    uint64_t count = 0;
    while (x < end) {
        const int64_t taken = BASE_MIN(64 - x % 64, end - x);
        count += (uint64_t)__builtin_popcountll(row[x / 64] >> (x % 64) << (64 - taken));
        x += taken;
    }
    return count;
}

static bool put_shrunk_row(void *context, int64_t y, const uint64_t *row, gridstep_error *err)
{
    (void)err;
    writer *w = context;
    const int64_t width = w->region.size[MODEL_X], shrink = w->size.shrink;
    for (int64_t x = model_row_find(row, width, 1, 0, 0); x < width;) {
        const int64_t pixel = x / shrink, end = BASE_MIN((pixel + 1) * shrink, width);
        w->counts[pixel] += count_between(row, x, end);
        x = model_row_find(row, width, 1, end, 0);
    }
    if ((y + 1) % shrink && y + 1 < w->region.size[MODEL_Y]) return true;

    for (int64_t i = 0; i < w->size.columns; i++) {
        const int64_t cells = BASE_MIN(shrink, width - i * shrink) * (y % shrink + 1);
        const uint64_t above_dimmest = w->counts[i] * (255 - DIMMEST) / (uint64_t)cells;
        w->pixels[i] = (uint8_t)(w->counts[i] ? DIMMEST + above_dimmest : 0);
        w->counts[i] = 0;
    }
    return picture_put(w->picture, w->pixels);
}

bool formats_write_png(base_output *out, const formats_frame *frame, gridstep_error *err)
{
    /* A picture cannot be empty, so an empty plane shows one dead cell. */
    const model_box region =
        model_box_is_empty(frame->region) ? (model_box){.size = {1, 1}} : frame->region;
    if (model_box_area(region) > MOST_CELLS)
        return base_invalid(err, "cannot write %s: a picture's region is limited to 2^42 cells",
                            out->name);
    writer *w = calloc(1, sizeof *w);
    if (!w) return base_out_of_memory(err);
    w->region = region;
    w->size = picture_fit(region.size[MODEL_X], region.size[MODEL_Y], frame->scale, out->name,
                          frame->warner);
    const bool is_shrunk = w->size.shrink > 1;
    const bool ok =
        picture_open(out, w->size, is_shrunk ? PICTURE_GREY : PICTURE_BITS, &w->picture, err) &&
        model_each_row(frame->cells, region, is_shrunk ? put_shrunk_row : put_row, w, err) &&
        picture_end(w->picture);
    picture_free(w->picture);
    free(w);
    return ok;
}
