/* Reads a picture as a pattern, a cell a pixel. One that gridstep drew holds its states. Any other
 * must have two tones, of which the lighter is alive. */
#include <png.h>
#include <stdlib.h>
#include <string.h>

#include "formats/picture.h"
#include "formats/readers.h"

enum { RGBA = 4, MID_GREY = 128 * 1000 };

typedef struct {
    scanner *s;
    png_structp png;
    png_infop info;
    uint32_t width, height;
    bool is_marked;
    uint32_t tones[2]; /* in the order that they were met */
    int tone_count;
    /* Of the second tone's pixels. Interlacing gives them out of order. Untouched pages cost
     * nothing. */
    uint8_t bits[PICTURE_LONGEST_SIDE / 8 * PICTURE_LONGEST_SIDE];
    uint8_t row[PICTURE_LONGEST_SIDE * RGBA];
} reader;

static void on_error(png_structp png, png_const_charp message)
{
    const reader *r = png_get_error_ptr(png);
    base_set_error(r->s->err, GRIDSTEP_INVALID, "%s: the PNG is damaged: %s", r->s->in->name,
                   message);
    png_longjmp(png, 1);
}

static void on_warning(png_structp png, png_const_charp message)
{
    (void)png;
    (void)message;
}

static void on_read(png_structp png, png_bytep bytes, size_t count)
{
    base_input *in = png_get_io_ptr(png);
    for (size_t got; count; count -= got, bytes += got, in->at += got) {
        got = base_input_look(in, BASE_MIN(count, BASE_INPUT_LOOKAHEAD));
        if (!got) png_error(png, "it is cut short");
        memcpy(bytes, in->at, got);
    }
}

static int on_chunk(png_structp png, png_unknown_chunkp chunk)
{
    reader *r = png_get_user_chunk_ptr(png);
    r->is_marked |= memcmp(chunk->name, PICTURE_MARK, 4) == 0;
    return 1;
}

static bool read_states(reader *r)
{
    model_pattern *pattern = r->s->pattern;
    png_set_packing(r->png);
    png_read_update_info(r->png, r->info);
    for (uint32_t y = 0; y < r->height; y++) {
        png_read_row(r->png, r->row, NULL);
        for (uint32_t x = 0; x < r->width; x++)
            model_pattern_saw(pattern, (model_sighting){.index = {x, y}, .state = r->row[x]});
        if (!model_cells_add_states(&pattern->cells, 0, y, r->row, r->width, r->s->err))
            return false;
    }
    return true;
}

static bool take_pixel(reader *r, const uint8_t *rgba, uint32_t x, uint32_t y)
{
    const uint32_t tone = rgba[3] ? png_get_uint_32(rgba) : 0;
    int n = 0;
    while (n < r->tone_count && r->tones[n] != tone) n++;
    if (n == 2)
        return base_invalid(r->s->err,
                            "%s: the pixel at (%u, %u) has a third colour, but a picture of a "
                            "pattern has two; reduce it to black and white",
                            r->s->in->name, x, y);
    if (n == r->tone_count) r->tones[r->tone_count++] = tone;
    const size_t i = (size_t)y * r->width + x;
    if (n) r->bits[i / 8] |= (uint8_t)(1 << i % 8);
    return true;
}

static bool read_pass(reader *r, uint32_t left, uint32_t top, uint32_t across, uint32_t down)
{
    for (uint32_t y = top; y < r->height && left < r->width; y += down) {
        png_read_row(r->png, r->row, NULL);
        const uint8_t *pixel = r->row;
        for (uint32_t x = left; x < r->width; x += across, pixel += RGBA)
            if (!take_pixel(r, pixel, x, y)) return false;
    }
    return true;
}

/* In thousandths of a level. The transparent is darker than any colour. */
static int64_t lightness(uint32_t tone)
{
    return tone ? 299 * (int64_t)(tone >> 24) + 587 * (int64_t)(tone >> 16 & 255) +
                      114 * (int64_t)(tone >> 8 & 255)
                : -1;
}

static bool add_tones(reader *r)
{
    model_pattern *pattern = r->s->pattern;
    const bool is_first_alive =
        lightness(r->tones[0]) > (r->tone_count == 2 ? lightness(r->tones[1]) : MID_GREY);
    size_t i = 0, alive = 0;
    for (uint32_t y = 0; y < r->height; y++) {
        for (uint32_t x = 0; x < r->width; x++, i++)
            alive += r->row[x] = (r->bits[i / 8] >> i % 8 & 1) != is_first_alive;
        if (!model_cells_add_states(&pattern->cells, 0, y, r->row, r->width, r->s->err))
            return false;
    }
    pattern->highest_state = alive != 0;
    if (alive > i - i / 3)
        base_warn(r->s->warner,
                  "%s: most of the picture is light, and light is alive; invert it if the dark "
                  "pixels are the cells",
                  r->s->in->name);
    return true;
}

static bool read_tones(reader *r, bool is_interlaced)
{
    png_set_expand(r->png);
    png_set_scale_16(r->png);
    png_set_gray_to_rgb(r->png);
    png_set_add_alpha(r->png, 255, PNG_FILLER_AFTER);
    png_read_update_info(r->png, r->info);
    if (!is_interlaced) return read_pass(r, 0, 0, 1, 1) && add_tones(r);
    for (uint32_t pass = 0; pass < PNG_INTERLACE_ADAM7_PASSES; pass++)
        if (!read_pass(r, PNG_PASS_START_COL(pass), PNG_PASS_START_ROW(pass),
                       1U << PNG_PASS_COL_SHIFT(pass), 1U << PNG_PASS_ROW_SHIFT(pass)))
            return false;
    return add_tones(r);
}

static bool read_picture(reader *r)
{
    png_set_read_fn(r->png, r->s->in, on_read);
    png_set_user_limits(r->png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    /* Text and profiles would be unpacked for nothing. */
    png_set_keep_unknown_chunks(r->png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
    png_set_read_user_chunk_fn(r->png, r, on_chunk);
    png_read_info(r->png, r->info);
    int depth, type, interlace;
    png_get_IHDR(r->png, r->info, &r->width, &r->height, &depth, &type, &interlace, NULL, NULL);
    if (BASE_MAX(r->width, r->height) > PICTURE_LONGEST_SIDE)
        return base_invalid(r->s->err,
                            "%s: the picture is %ux%u and would need %s, but a side is limited to "
                            "%d pixels",
                            r->s->in->name, r->width, r->height,
                            base_bytes((double)r->width * r->height / 8).text,
                            PICTURE_LONGEST_SIDE);
    r->s->pattern->size[MODEL_X] = r->width;
    r->s->pattern->size[MODEL_Y] = r->height;
    const bool is_indexed =
        type == PNG_COLOR_TYPE_PALETTE || (type == PNG_COLOR_TYPE_GRAY && depth == 1);
    return r->is_marked && is_indexed && !interlace ? read_states(r) : read_tones(r, interlace);
}

/* All that a jump from libpng leaves behind is in *r. */
static bool catch_errors(reader *r)
{
    if (setjmp(png_jmpbuf(r->png))) return false;
    return read_picture(r);
}

bool formats_read_png(scanner *s)
{
    reader *r = calloc(1, sizeof *r);
    if (!r) return base_out_of_memory(s->err);
    r->s = s;
    r->png = png_create_read_struct(PNG_LIBPNG_VER_STRING, r, on_error, on_warning);
    r->info = png_create_info_struct(r->png);
    const bool ok = r->info ? catch_errors(r) : base_out_of_memory(s->err);
    png_destroy_read_struct(&r->png, &r->info, NULL);
    free(r);
    return ok;
}
