#include "formats/canvas.h"

#include <png.h>
#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"
#include "base/output.h"
#include "formats/font.h"

bool canvas_create(canvas *c, int width, int height, canvas_colour background, gridstep_error *err)
{
    *c = (canvas){width, height, calloc((size_t)width * (size_t)height, sizeof *c->pixels)};
    if (!c->pixels) return base_out_of_memory(err);
    canvas_fill(c, (canvas_box){0, 0, width, height}, background);
    return true;
}

void canvas_fill(canvas *c, canvas_box box, canvas_colour colour)
{
    const int right = BASE_MIN(box.x + box.width, c->width);
    const int bottom = BASE_MIN(box.y + box.height, c->height);
    for (int y = BASE_MAX(box.y, 0); y < bottom; y++)
        for (int x = BASE_MAX(box.x, 0); x < right; x++)
            c->pixels[(size_t)y * (size_t)c->width + (size_t)x] = colour;
}

void canvas_text(canvas *c, int x, int y, canvas_pen pen, const char *text)
{
    const int s = pen.scale, length = (int)strlen(text) * FONT_ADVANCE;
    for (int along = 0; along < length; along++) {
        for (int down = 0; down < FONT_HEIGHT; down++) {
            if (!font_pixel_is_set(text[along / FONT_ADVANCE], along % FONT_ADVANCE, down))
                continue;
            canvas_fill(c,
                        pen.runs_up ? (canvas_box){x + down * s, y - (along + 1) * s, s, s}
                                    : (canvas_box){x + along * s, y + down * s, s, s},
                        pen.ink);
        }
    }
}

int canvas_text_width(const char *text, int scale)
{
    return *text ? ((int)strlen(text) * FONT_ADVANCE - 1) * scale : 0;
}

bool canvas_save(const canvas *c, const char *path, gridstep_error *err)
{
    base_output out;
    if (!base_output_open(&out, path, err)) return false;
    /* The fast way has no filters, which would hide from zlib that few colours repeat. */
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = (png_uint_32)c->width,
                       .height = (png_uint_32)c->height,
                       .format = PNG_FORMAT_RGB,
                       .flags = PNG_IMAGE_FLAG_FAST};
    if (png_image_write_to_stdio(&image, out.stream, 0, c->pixels, 0, NULL))
        return base_output_commit(&out, err);
    if (base_output_check(&out, err))
        base_set_error(err, GRIDSTEP_IO, "cannot write %s: %s", path, image.message);
    base_output_discard(&out);
    return false;
}
