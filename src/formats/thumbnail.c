#include "formats/thumbnail.h"

#include <stdlib.h>

static canvas_colour colour_at(const thumbnail *t, const thumbnail_scale *scale, int x, int y)
{
    const int at = y * t->width + x;
    return thumbnail_colour(t->colours
                                ? t->colours[at]
                                : scale->palette.levels[core_level(scale->range, t->values[at])]);
}

static canvas_colour mean_colour(const thumbnail *t, const thumbnail_scale *scale, canvas_box part)
{
    const int width = BASE_MAX(part.width, 1), count = width * BASE_MAX(part.height, 1);
    int sums[3] = {0};
    for (int n = 0; n < count; n++) {
        const canvas_colour colour = colour_at(t, scale, part.x + n % width, part.y + n / width);
        for (int i = 0; i < 3; i++) sums[i] += colour.rgb[i];
    }
    return (canvas_colour){
        {(uint8_t)(sums[0] / count), (uint8_t)(sums[1] / count), (uint8_t)(sums[2] / count)}};
}

void thumbnail_draw(const thumbnail *t, const thumbnail_scale *scale, canvas *c, canvas_box box)
{
    for (int y = 0; y < box.height; y++) {
        for (int x = 0; x < box.width; x++) {
            canvas_box part = {x * t->width / box.width, y * t->height / box.height};
            part.width = (x + 1) * t->width / box.width - part.x;
            part.height = (y + 1) * t->height / box.height - part.y;
            canvas_fill(c, (canvas_box){box.x + x, box.y + y, 1, 1}, mean_colour(t, scale, part));
        }
    }
}

void thumbnail_free(thumbnail *t)
{
    free(t->colours);
    free(t->values);
    *t = (thumbnail){0};
}
