#include "formats/shrink.h"

#include <stdlib.h>
#include <string.h>

#include "formats/colours.h"
#include "model/words.h"

enum { RGB = 3 };

/* The live cells under a pixel. */
typedef struct {
    uint64_t count, sums[RGB];
} block;

typedef struct {
    const shrink_job *job;
    shrink_row_fn *visit;
    void *context;
    int64_t columns, y; /* y is the row of pixels being made */
    block *blocks;
    uint8_t *pixels;
    uint8_t colours[MODEL_MOST_STATES][RGB];
} painter;

/* Along an axis; the last pixel may have fewer. */
static double cells_under(const shrink_job *job, int axis, int64_t pixel)
{
    return (double)BASE_MIN(job->shrink, job->region.size[axis] - pixel * job->shrink);
}

static void paint(const painter *p, int64_t x, uint8_t *pixel)
{
    const shrink_job *job = p->job;
    const block *b = &p->blocks[x];
    const double cells = cells_under(job, MODEL_X, x) * cells_under(job, MODEL_Y, p->y);
    const double strength = job->dimmest + (1 - job->dimmest) * (double)b->count / cells;
    for (int c = 0; c < RGB; c++) {
        const double mean = (double)b->sums[c] / (double)b->count;
        pixel[c] = (uint8_t)(0.5 + strength * mean + (1 - strength) * p->colours[0][c]);
    }
}

/* Hands over the rows before row y. */
static bool advance(painter *p, int64_t y)
{
    for (; p->y < y; p->y++) {
        for (int64_t x = 0; x < p->columns; x++) {
            memcpy(p->pixels + RGB * x, p->colours[0], RGB);
            if (!p->blocks[x].count) continue;
            paint(p, x, p->pixels + RGB * x);
            p->blocks[x] = (block){0};
        }
        if (!p->visit(p->context, p->y, p->pixels)) return false;
    }
    return true;
}

/* Adds all the cells of a block that share a state at once. */
static bool add_word(void *context, const model_word *word, gridstep_error *err)
{
    (void)err;
    painter *p = context;
    const int64_t shrink = p->job->shrink, x = word->x - p->job->region.origin[MODEL_X],
                  y = word->y - p->job->region.origin[MODEL_Y];
    if (y >= (p->y + 1) * shrink && !advance(p, y / shrink)) return false;
    for (uint64_t left = word->alive; left;) {
        const int first = __builtin_ctzll(left);
        const int64_t column = (x + first) / shrink;
        unsigned state;
        const uint64_t taken = model_word_alike(word, first, &state) &
                               model_bits_between(first, (column + 1) * shrink - x);
        const uint64_t count = (uint64_t)__builtin_popcountll(taken);
        p->blocks[column].count += count;
        for (int c = 0; c < RGB; c++) p->blocks[column].sums[c] += count * p->colours[state][c];
        left &= ~taken;
    }
    return true;
}

bool shrink_cells(const shrink_job *job, shrink_row_fn *visit, void *context, gridstep_error *err)
{
    const int64_t *size = job->region.size;
    const size_t columns = base_ceil_div((uint64_t)size[MODEL_X], (uint64_t)job->shrink);
    painter p = {job,
                 visit,
                 context,
                 (int64_t)columns,
                 .blocks = calloc(columns, sizeof(block)),
                 .pixels = calloc(columns, RGB)};
    for (int state = 0; state < job->rule->states; state++)
        formats_state_colour(job->rule, (unsigned)state, p.colours[state]);
    const bool ok = ((p.blocks && p.pixels) || base_out_of_memory(err)) &&
                    model_each_word(job->cells, model_box_intersect(job->region, job->live),
                                    add_word, &p, err) &&
                    advance(&p, (size[MODEL_Y] - 1) / job->shrink + 1);
    free(p.blocks);
    free(p.pixels);
    return ok;
}
