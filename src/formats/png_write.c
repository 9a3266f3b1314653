/* Writes a picture of cells in their states' colours. One that would be too large to open is
 * shrunk. A pixel then has the mean colour of its block's live cells, faded by how empty the block
 * is. */
#include <stdlib.h>

#include "formats/colours.h"
#include "formats/formats.h"
#include "formats/picture.h"

enum { RGB = 3 };

#define DIMMEST (96 / 255.0) /* a block with a single live cell still shows */

/* Reading more than this for one picture would take hours. */
#define MOST_CELLS 0x1p42

/* The live cells under a pixel. */
typedef struct {
    uint64_t count, sums[RGB];
} block;

typedef struct {
    model_box region;
    int planes, channels;
    picture_size size;
    picture *picture;
    uint8_t colours[MODEL_MOST_STATES][RGB];
    uint8_t pixels[PICTURE_LONGEST_SIDE * RGB];
    block blocks[PICTURE_LONGEST_SIDE];
} writer;

static bool put_row(void *context, int64_t y, const uint64_t *row, gridstep_error *err)
{
    (void)y;
    (void)err;
    writer *w = context;
    model_row_unpack(row, w->region.size[MODEL_X], w->planes, w->pixels);
    return picture_put(w->picture, w->pixels);
}

static void add_state(const writer *w, block *b, unsigned state, uint64_t count)
{
    b->count += count;
    for (int c = 0; c < RGB; c++) b->sums[c] += count * w->colours[state][c];
}

/* Adds the cells from x up to `end`, all those of a word that share a state at once. */
static void add_cells(const writer *w, const uint64_t *row, int64_t x, int64_t end, block *b)
{
    const size_t words = model_row_words(w->region);
    for (int64_t taken; x < end; x += taken) {
        taken = BASE_MIN(64 - x % 64, end - x);
        for (uint64_t left = ~UINT64_C(0) >> (64 - taken) << x % 64; left;) {
            uint64_t alike = left;
            unsigned state = 0;
            for (int p = 0; p < w->planes; p++) {
                const uint64_t word = row[(size_t)p * words + (size_t)x / 64];
                const uint64_t bit = word >> __builtin_ctzll(left) & 1;
                state |= (unsigned)bit << p;
                alike &= ~(word ^ -bit);
            }
            if (state) add_state(w, b, state, (uint64_t)__builtin_popcountll(alike));
            left &= ~alike;
        }
    }
}

static void paint(const writer *w, block b, int64_t cells, uint8_t *pixel)
{
    const double strength = b.count ? DIMMEST + (1 - DIMMEST) * (double)b.count / (double)cells : 0;
    for (int c = 0; c < w->channels; c++) {
        const double mean = (double)b.sums[c] / (double)BASE_MAX(b.count, 1);
        pixel[c] = (uint8_t)(0.5 + strength * mean + (1 - strength) * w->colours[0][c]);
    }
}

static bool put_shrunk_row(void *context, int64_t y, const uint64_t *row, gridstep_error *err)
{
    (void)err;
    writer *w = context;
    const int64_t width = w->region.size[MODEL_X], shrink = w->size.shrink;
    for (int64_t x = model_row_find(row, width, w->planes, 0, 0); x < width;) {
        const int64_t pixel = x / shrink, end = BASE_MIN((pixel + 1) * shrink, width);
        add_cells(w, row, x, end, &w->blocks[pixel]);
        x = model_row_find(row, width, w->planes, end, 0);
    }
    if ((y + 1) % shrink && y + 1 < w->region.size[MODEL_Y]) return true;

    for (int64_t i = 0; i < w->size.columns; i++) {
        const int64_t cells = BASE_MIN(shrink, width - i * shrink) * (y % shrink + 1);
        paint(w, w->blocks[i], cells, &w->pixels[i * w->channels]);
        w->blocks[i] = (block){0};
    }
    return picture_put(w->picture, w->pixels);
}

static bool open_picture(writer *w, base_output *out, const model_rule *rule, gridstep_error *err)
{
    if (w->size.shrink == 1) return picture_open_states(out, w->size, rule, &w->picture, err);
    const bool is_grey = rule->states == 2 && !rule->has_colours;
    w->channels = is_grey ? 1 : RGB;
    for (int state = 0; state < rule->states; state++)
        formats_state_colour(rule, (unsigned)state, w->colours[state]);
    return picture_open(out, w->size, is_grey ? PICTURE_GREY : PICTURE_RGB, &w->picture, err);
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
    w->planes = frame->cells.planes;
    w->size = picture_fit(region.size[MODEL_X], region.size[MODEL_Y], frame->scale, out->name,
                          frame->warner);
    const bool ok = open_picture(w, out, frame->rule, err) &&
                    model_each_row(frame->cells, region,
                                   w->size.shrink > 1 ? put_shrunk_row : put_row, w, err) &&
                    picture_end(w->picture);
    picture_free(w->picture);
    free(w);
    return ok;
}
