#include "reference/picture.h"

#include <math.h>
#include <stdlib.h>

#include "model/words.h"

enum { RGB = 3 };

/* ---- Rules ---- */

/* The live cells of a block. */
typedef struct {
    uint64_t count, sums[RGB];
} tally;

typedef struct {
    const model_lens *lens;
    const model_inks *inks;
    int planes;
    model_pixel *pixels;
    tally *tallies;      /* of the row of blocks being made */
    int64_t row, column; /* that row, and the block of the last cell */
} painter;

static model_pixel colour_of(const painter *p, const tally *t, uint64_t cells)
{
    const model_pixel ground = p->inks->states[0];
    if (!t->count) return ground;
    const uint64_t shade = p->inks->shades[t->count * MODEL_DENSITIES / cells];
    if (p->planes == 1) return (model_pixel)shade;
    const uint64_t whole = t->count * MODEL_FULL_STRENGTH;
    uint8_t rgb[RGB];
    for (int c = 0; c < RGB; c++) {
        const uint64_t rest = (whole - shade * t->count) * model_pixel_part(ground, c);
        rgb[c] = (uint8_t)((shade * t->sums[c] + rest + whole / 2) / whole);
    }
    return model_pixel_of(rgb);
}

static void finish_row(painter *p)
{
    const uint64_t height = model_lens_side(p->lens, MODEL_Y, p->row++);
    for (int64_t i = 0; i < p->lens->count[MODEL_X]; i++) {
        const uint64_t cells = base_saturating_mul(model_lens_side(p->lens, MODEL_X, i), height);
        *p->pixels++ = colour_of(p, &p->tallies[i], cells);
        p->tallies[i] = (tally){0};
    }
}

/* Adds all the cells of a block that share a state at once. */
static bool add_word(void *context, const model_word *word, gridstep_error *err)
{
    (void)err;
    painter *p = context;
    const int64_t *edges = p->lens->edges[MODEL_X];
    while (word->y >= p->lens->edges[MODEL_Y][p->row + 1]) finish_row(p);
    for (uint64_t left = word->alive; left;) {
        const int first = __builtin_ctzll(left);
        if (word->x + first < edges[p->column]) p->column = 0;
        while (word->x + first >= edges[p->column + 1]) p->column++;
        unsigned state;
        const uint64_t taken = model_word_alike(word, first, &state) &
                               model_bits_between(first, edges[p->column + 1] - word->x);
        const uint64_t count = (uint64_t)__builtin_popcountll(taken);
        tally *t = &p->tallies[p->column];
        t->count += count;
        for (int c = 0; c < RGB; c++)
            t->sums[c] += count * model_pixel_part(p->inks->states[state], c);
        left &= ~taken;
    }
    return true;
}

bool reference_shoot(model_rows cells, model_box live, const model_lens *lens,
                     const model_inks *inks, model_pixel *pixels, gridstep_error *err)
{
    painter p = {lens, inks, cells.planes, pixels,
                 calloc((size_t)lens->count[MODEL_X], sizeof(tally))};
    if (!p.tallies) return base_out_of_memory(err);
    const bool ok =
        model_each_word(cells, model_box_intersect(model_lens_box(lens), live), add_word, &p, err);
    while (ok && p.row < lens->count[MODEL_Y]) finish_row(&p);
    free(p.tallies);
    return ok;
}

/* ---- Fields ---- */

/* Reals are summed as weighted differences from the first, so that the sum neither overflows nor
 * disturbs equal values. */
typedef struct reference_running_mean {
    double first, weight, row, rows;
    int64_t count;
} running_mean;

/* A double holds enough bits that rounding twice gives float32's own sum or product. */
static double rounded(const reference_averager *a, double value)
{
    return a->type == MODEL_FLOAT32 ? (float)value : value;
}

static void start_block(const reference_averager *a, running_mean *m, double first)
{
    uint64_t count = 1;
    for (int axis = 0; axis < MODEL_AXES; axis++)
        count *=
            base_ceil_div(model_lens_side(&a->lens, axis, a->block[axis]), (uint64_t)a->stride);
    const uint64_t share = (UINT64_C(1) << 52) / count;
    *m = (running_mean){first, rounded(a, (double)share) * 0x1p-53, .count = (int64_t)count};
}

static void add_value(const reference_averager *a, running_mean *m, double value)
{
    if (model_is_real(a->type))
        value = rounded(a, rounded(a, value * m->weight) - rounded(a, m->first * m->weight));
    m->row = rounded(a, m->row + value);
}

static double mean_of(const reference_averager *a, const running_mean *m)
{
    if (model_is_real(a->type)) return rounded(a, rounded(a, m->first + m->rows) + m->rows);
    const int64_t sum = (int64_t)m->rows, whole = sum / m->count;
    const int64_t parts = sum % m->count * MODEL_MEAN_PARTS / m->count;
    return (double)whole + (double)parts / MODEL_MEAN_PARTS;
}

bool reference_averager_begin(reference_averager *a, gridstep_error *err)
{
    a->range[0] = INFINITY;
    a->range[1] = -INFINITY;
    for (int axis = 0; axis < MODEL_AXES; axis++) a->cell[axis] = a->lens.edges[axis][0];
    a->running = calloc((size_t)a->lens.count[MODEL_X], sizeof *a->running);
    return a->running || base_out_of_memory(err);
}

static void end_row(reference_averager *a)
{
    const bool ends_blocks = ++a->cell[MODEL_Y] == a->lens.edges[MODEL_Y][a->block[MODEL_Y] + 1];
    for (running_mean *m = a->running; m < a->running + a->lens.count[MODEL_X]; m++) {
        m->rows = rounded(a, m->rows + m->row);
        m->row = 0;
        if (ends_blocks) *a->means++ = mean_of(a, m);
    }
    a->block[MODEL_Y] += ends_blocks;
    a->block[MODEL_X] = 0;
    a->cell[MODEL_X] = a->lens.edges[MODEL_X][0];
}

void reference_averager_add(reference_averager *a, double value)
{
    running_mean *m = &a->running[a->block[MODEL_X]];
    const int64_t *edges = a->lens.edges[MODEL_X] + a->block[MODEL_X];
    const int64_t x = a->cell[MODEL_X] - edges[0],
                  y = a->cell[MODEL_Y] - a->lens.edges[MODEL_Y][a->block[MODEL_Y]];
    if (!x && !y) start_block(a, m, value);
    if (a->stride == 1 || (x % a->stride == 0 && y % a->stride == 0)) {
        add_value(a, m, value);
        if (isfinite(value)) {
            a->range[0] = BASE_MIN(a->range[0], value);
            a->range[1] = BASE_MAX(a->range[1], value);
        }
    }
    if (++a->cell[MODEL_X] == edges[1] && ++a->block[MODEL_X] == a->lens.count[MODEL_X]) end_row(a);
}
