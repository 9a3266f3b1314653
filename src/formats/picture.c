#include "formats/picture.h"

#include <inttypes.h>
#include <png.h>
#include <stdlib.h>

#include "base/numbers.h"

enum {
    LEVELS = 256,
    RGB = 3,
    MAX_SHRUNK_PIXELS = 1 << 24, /* an overview should be quick to write and to open */
};

struct picture {
    base_output *out;
    gridstep_error *err;
    png_structp png;
    png_infop info;
    picture_size size;
    picture_kind kind;
    const core_rule *rule; /* if the levels are its states */
    const formats_palette *palette;
    uint8_t pixels[PICTURE_LONGEST_SIDE * RGB];
};

static picture_size size_at(int64_t width, int64_t height, uint64_t scale, uint64_t shrink)
{
    return (picture_size){(int64_t)scale, (int64_t)shrink,
                          (int64_t)base_ceil_div((uint64_t)width, shrink),
                          (int64_t)base_ceil_div((uint64_t)height, shrink)};
}

/* Shrinks by the smallest factor that fits. */
static picture_size shrunk(int64_t width, int64_t height)
{
    const uint64_t longest = (uint64_t)BASE_MAX(width, height);
    uint64_t low = base_ceil_div(longest, PICTURE_LONGEST_SIDE), high = longest;
    while (low < high) {
        const uint64_t middle = low + (high - low) / 2;
        const picture_size size = size_at(width, height, 1, middle);
        if (size.columns * size.rows > MAX_SHRUNK_PIXELS)
            low = middle + 1;
        else
            high = middle;
    }
    return size_at(width, height, 1, low);
}

picture_size picture_fit(int64_t width, int64_t height, uint64_t scale, const char *name,
                         base_logger logger)
{
    const uint64_t max_count = PICTURE_LONGEST_SIDE / (uint64_t)BASE_MAX(width, height);
    const picture_size size =
        max_count ? size_at(width, height, BASE_MIN(max_count, scale), 1) : shrunk(width, height);
    if (max_count < scale)
        base_warn(logger,
                  "%s: a picture's side is at most %d pixels, so the scale is %" PRId64 ":%" PRId64
                  " and the size %" PRId64 "x%" PRId64 "; choose a part with params->region",
                  name, PICTURE_LONGEST_SIDE, size.scale, size.shrink, size.columns * size.scale,
                  size.rows * size.scale);
    return size;
}

static void on_png_error(png_structp png, png_const_charp message)
{
    const picture *p = png_get_error_ptr(png);
    if (base_output_check(p->out, p->err))
        base_set_error(p->err, GRIDSTEP_IO, "cannot write %s: %s", p->out->name, message);
    png_longjmp(png, 1);
}

static void on_png_warning(png_structp png, png_const_charp message)
{
    (void)png;
    (void)message;
}

static void set_palette(const picture *p)
{
    png_color palette[LEVELS];
    for (int state = 0; state < p->rule->states; state++) {
        uint8_t rgb[RGB];
        formats_state_colour(p->palette, p->rule, (unsigned)state, rgb);
        palette[state] = (png_color){rgb[0], rgb[1], rgb[2]};
    }
    png_set_PLTE(p->png, p->info, palette, p->rule->states);
}

static void write_header(const picture *p)
{
    const bool has_palette = p->rule && !formats_is_grey(p->palette, p->rule);
    const int type = has_palette ? PNG_COLOR_TYPE_PALETTE : PNG_COLOR_TYPE_GRAY;
    png_init_io(p->png, p->out->stream);
    png_set_IHDR(p->png, p->info, (png_uint_32)(p->size.columns * p->size.scale),
                 (png_uint_32)(p->size.rows * p->size.scale), p->kind == PICTURE_BITS ? 1 : 8,
                 p->kind == PICTURE_RGB ? PNG_COLOR_TYPE_RGB : type, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    if (has_palette) set_palette(p);
    /* So few colours repeat exactly, and differences between pixels would hide that from zlib. */
    if (p->kind == PICTURE_RGB) png_set_filter(p->png, 0, PNG_FILTER_NONE);
    png_write_info(p->png, p->info);
    if (p->rule) png_write_chunk(p->png, (png_const_bytep)PICTURE_MARK, NULL, 0);
    png_set_packing(p->png);
}

/* libpng reports by longjmp. Each of these has its own setjmp, so no jump passes a clean-up. */
static bool put_header(picture *p)
{
    if (setjmp(png_jmpbuf(p->png))) return false;
    write_header(p);
    return true;
}

static bool put_pixels(picture *p)
{
    if (setjmp(png_jmpbuf(p->png))) return false;
    png_write_row(p->png, p->pixels);
    return true;
}

bool picture_end(picture *p)
{
    if (setjmp(png_jmpbuf(p->png))) return false;
    png_write_end(p->png, NULL);
    return true;
}

static bool open_any(base_output *out, picture_size size, picture_kind kind, const core_rule *rule,
                     const formats_palette *palette, picture **made, gridstep_error *err)
{
    picture *p = *made = malloc(sizeof *p);
    if (!p) return base_out_of_memory(err);
    *p = (picture){out, err, .size = size, .kind = kind, .rule = rule, .palette = palette};
    p->png = png_create_write_struct(PNG_LIBPNG_VER_STRING, p, on_png_error, on_png_warning);
    p->info = png_create_info_struct(p->png);
    return p->info ? put_header(p) : base_out_of_memory(err);
}

bool picture_open(base_output *out, picture_size size, picture_kind kind, picture **made,
                  gridstep_error *err)
{
    return open_any(out, size, kind, NULL, NULL, made, err);
}

bool picture_open_states(base_output *out, picture_size size, const core_rule *rule,
                         const formats_palette *palette, picture **made, gridstep_error *err)
{
    return open_any(out, size, rule->states == 2 ? PICTURE_BITS : PICTURE_GREY, rule, palette, made,
                    err);
}

bool picture_put(picture *p, const uint8_t *levels)
{
    const int channels = p->kind == PICTURE_RGB ? RGB : 1;
    uint8_t *pixel = p->pixels;
    for (int64_t x = 0; x < p->size.columns; x++) {
        const uint8_t *colour = &levels[channels * x];
        for (int64_t i = 0; i < p->size.scale; i++)
            for (int c = 0; c < channels; c++) *pixel++ = colour[c];
    }
    for (int64_t i = 0; i < p->size.scale; i++)
        if (!put_pixels(p) || !base_output_check(p->out, p->err)) return false;
    return true;
}

void picture_free(picture *p)
{
    if (p) png_destroy_write_struct(&p->png, &p->info);
    free(p);
}
