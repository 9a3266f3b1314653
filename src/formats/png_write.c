/* Writes a picture with live cells white on black. One that would be too large to open is shrunk,
 * and then a pixel's brightness shows how full its block of cells is. */
#include <inttypes.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>

#include "formats/formats.h"

enum {
    LONGEST_SIDE = 16384,
    DIMMEST = 96 /* a block with a single live cell still shows */
};

/* Reading more than this for one picture would take hours. */
#define MOST_CELLS 0x1p42

typedef struct {
    base_output *out;
    gridstep_error *err;
    png_structp png;
    png_infop info;
    model_box region;
    int64_t scale, shrink; /* at most one of them is above 1 */
    int64_t width, height; /* in pixels */
    uint8_t pixels[LONGEST_SIDE];
    uint64_t counts[LONGEST_SIDE]; /* of live cells under the row of pixels being made */
} writer;

static void on_png_error(png_structp png, png_const_charp message)
{
    const writer *w = png_get_error_ptr(png);
    if (base_output_check(w->out, w->err))
        base_set_error(w->err, GRIDSTEP_IO, "cannot write %s: %s", w->out->name, message);
    png_longjmp(png, 1);
}

static void on_png_warning(png_structp png, png_const_charp message)
{
    (void)png;
    (void)message;
}

/* libpng reports by longjmp. Each call into it has its own setjmp, so no jump crosses our code. */
static bool put_header(writer *w)
{
    if (setjmp(png_jmpbuf(w->png))) return false;
    png_init_io(w->png, w->out->stream);
    png_set_IHDR(w->png, w->info, (png_uint_32)w->width, (png_uint_32)w->height,
                 w->shrink > 1 ? 8 : 1, PNG_COLOR_TYPE_GRAY, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_write_info(w->png, w->info);
    png_set_packing(w->png);
    return true;
}

static bool put_pixels(writer *w)
{
    if (setjmp(png_jmpbuf(w->png))) return false;
    png_write_row(w->png, w->pixels);
    return true;
}

static bool put_end(writer *w)
{
    if (setjmp(png_jmpbuf(w->png))) return false;
    png_write_end(w->png, NULL);
    return true;
}

static bool put_enlarged_row(void *context, int64_t y, const uint64_t *row, gridstep_error *err)
{
    (void)y;
    (void)err;
    writer *w = context;
    uint8_t *pixel = w->pixels;
    for (int64_t x = 0; x < w->region.size[MODEL_X]; x++)
        for (int64_t i = 0; i < w->scale; i++) *pixel++ = model_row_get(row, x);
    for (int64_t i = 0; i < w->scale; i++)
        if (!put_pixels(w)) return false;
    return true;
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
    const int64_t width = w->region.size[MODEL_X], shrink = w->shrink;
    for (int64_t x = model_row_find(row, width, 0, true); x < width;) {
        const int64_t pixel = x / shrink, end = BASE_MIN((pixel + 1) * shrink, width);
        w->counts[pixel] += count_between(row, x, end);
        x = model_row_find(row, width, end, true);
    }
    if ((y + 1) % shrink && y + 1 < w->region.size[MODEL_Y]) return true;

    for (int64_t i = 0; i < w->width; i++) {
        const int64_t cells = BASE_MIN(shrink, width - i * shrink) * (y % shrink + 1);
        const uint64_t above_dimmest = w->counts[i] * (255 - DIMMEST) / (uint64_t)cells;
        w->pixels[i] = (uint8_t)(w->counts[i] ? DIMMEST + above_dimmest : 0);
        w->counts[i] = 0;
    }
    return put_pixels(w);
}

static bool choose_size(writer *w, const formats_frame *frame)
{
    /* A picture cannot be empty, so an empty plane shows one dead cell. */
    w->region = model_box_is_empty(frame->region) ? (model_box){.size = {1, 1}} : frame->region;
    if (model_box_area(w->region) > MOST_CELLS)
        return base_invalid(w->err, "cannot write %s: a picture's region is limited to 2^42 cells",
                            w->out->name);
    const uint64_t width = (uint64_t)w->region.size[MODEL_X];
    const uint64_t height = (uint64_t)w->region.size[MODEL_Y], longest = BASE_MAX(width, height);
    const uint64_t shrink = base_ceil_div(longest, LONGEST_SIDE);
    const uint64_t scale = BASE_CLAMP(LONGEST_SIDE / longest, 1, frame->scale);
    w->shrink = (int64_t)shrink;
    w->scale = (int64_t)scale;
    w->width = (int64_t)base_ceil_div(width * scale, shrink);
    w->height = (int64_t)base_ceil_div(height * scale, shrink);
    if (shrink > 1 || scale < frame->scale)
        base_warn(frame->warner,
                  "%s: a picture's side is at most %d pixels, so the scale is %" PRIu64 ":%" PRIu64
                  "; choose a part with --region",
                  w->out->name, LONGEST_SIDE, scale, shrink);
    return true;
}

bool formats_write_png(base_output *out, const formats_frame *frame, gridstep_error *err)
{
    writer *w = calloc(1, sizeof *w);
    if (!w) return base_out_of_memory(err);
    w->out = out;
    w->err = err;
    w->png = png_create_write_struct(PNG_LIBPNG_VER_STRING, w, on_png_error, on_png_warning);
    w->info = png_create_info_struct(w->png);
    const bool ok = (w->info || base_out_of_memory(err)) && choose_size(w, frame) &&
                    put_header(w) &&
                    model_each_row(frame->cells, w->region,
                                   w->shrink > 1 ? put_shrunk_row : put_enlarged_row, w, err) &&
                    put_end(w);
    png_destroy_write_struct(&w->png, &w->info);
    free(w);
    return ok;
}
