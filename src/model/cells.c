#include "model/cells.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"

/* A gap of up to this many empty words is cheaper to store than a new span. */
enum { SMALL_GAP = 4 };

/* The bits of a word that are numbered from `low` up to but not including `high`. */
static uint64_t bits_between(int64_t low, int64_t high)
{
    if (low >= 64 || high <= 0 || low >= high) return 0;
    return (~UINT64_C(0) << BASE_MAX(low, 0)) & (~UINT64_C(0) >> (64 - BASE_MIN(high, 64)));
}

static bool add_words(model_cells *cells, size_t count, gridstep_error *err)
{
    const size_t total = cells->word_count + count;
    if (total > cells->word_capacity) {
        /* A device needs two more copies, so more than a third of the memory is hopeless. */
        const double bytes = (double)total * 8 + (double)cells->span_count * sizeof(model_span);
        const bool fits = base_memory_has(3 * bytes);
        uint64_t *words = fits ? base_grow(cells->words, &cells->word_capacity, total, 8) : NULL;
        if (!words)
            return base_fail(err, GRIDSTEP_NO_MEMORY,
                             "the pattern needs at least %s of memory, and this machine has %s",
                             base_bytes(3 * bytes).text,
                             base_bytes((double)base_memory_limit()).text);
        cells->words = words;
    }
    memset(cells->words + cells->word_count, 0, count * sizeof *cells->words);
    cells->word_count = total;
    return true;
}

static model_span *span_for(model_cells *cells, int64_t x, int64_t y)
{
    if (cells->span_count) {
        model_span *last = &cells->spans[cells->span_count - 1];
        if (last->y == y && (size_t)(x - last->x) / 64 <= last->words + SMALL_GAP) return last;
    }
    model_span *spans =
        base_grow(cells->spans, &cells->span_capacity, cells->span_count + 1, sizeof *spans);
    if (!spans) return NULL;
    cells->spans = spans;
    spans[cells->span_count] = (model_span){y, x - x % 64, cells->word_count, 0};
    return &spans[cells->span_count++];
}

/* Returns the word that holds cell (x, y), with room after it for a run of this length. */
static uint64_t *make_room(model_cells *cells, int64_t x, int64_t y, int64_t length,
                           gridstep_error *err)
{
    model_span *span = span_for(cells, x, y);
    if (!span) {
        (void)base_out_of_memory(err);
        return NULL;
    }
    const size_t words = base_ceil_div((uint64_t)(x - span->x + length), 64);
    if (words > span->words) {
        if (!add_words(cells, words - span->words, err)) return NULL;
        span->words = words;
    }
    return cells->words + span->first_word + (x - span->x) / 64;
}

bool model_cells_add_run(model_cells *cells, int64_t x, int64_t y, int64_t length,
                         gridstep_error *err)
{
    uint64_t *word = make_room(cells, x, y, length, err);
    if (!word) return false;
    for (int64_t low = x % 64; low + length > 0; low -= 64)
        *word++ |= bits_between(low, low + length);
    cells->live = model_box_union(cells->live, (model_box){{x, y}, {length, 1}});
    return true;
}

static void include_word(model_box *live, int64_t x, int64_t y, uint64_t bits)
{
    const int low = __builtin_ctzll(bits), high = 64 - __builtin_clzll(bits);
    *live = model_box_union(*live, (model_box){{x + low, y}, {high - low, 1}});
}

bool model_cells_add_word(model_cells *cells, int64_t x, int64_t y, uint64_t bits,
                          gridstep_error *err)
{
    if (!bits) return true;
    uint64_t *word = make_room(cells, x, y, 64, err);
    if (!word) return false;
    *word |= bits;
    include_word(&cells->live, x, y, bits);
    return true;
}

/* Which of the 64 cells from (x, y) are in the box. */
static uint64_t bits_inside(model_box box, int64_t x, int64_t y)
{
    if (y < box.origin[MODEL_Y] || y >= model_box_end(box, MODEL_Y)) return 0;
    return bits_between(box.origin[MODEL_X] - x, model_box_end(box, MODEL_X) - x);
}

uint64_t model_cells_clip(model_cells *cells, model_box keep)
{
    if (model_box_contains(keep, cells->live)) return 0;
    uint64_t removed = 0;
    cells->live = (model_box){0};
    for (const model_span *span = cells->spans; span < cells->spans + cells->span_count; span++) {
        for (size_t i = 0; i < span->words; i++) {
            uint64_t *word = &cells->words[span->first_word + i];
            const int64_t x = span->x + 64 * (int64_t)i;
            const uint64_t inside = bits_inside(keep, x, span->y);
            removed += (uint64_t)__builtin_popcountll(*word & ~inside);
            *word &= inside;
            if (*word) include_word(&cells->live, x, span->y, *word);
        }
    }
    return removed;
}

model_box model_cells_box(const model_cells *cells)
{
    model_box box = cells->live;
    for (int axis = 0; axis < MODEL_AXES; axis++) box.origin[axis] += cells->shift[axis];
    return box;
}

static size_t first_span_from(const model_cells *cells, int64_t y)
{
    size_t low = 0, high = cells->span_count;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (cells->spans[middle].y < y)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Sets bits from cell `at` on, which may be negative. All the set bits lie within the row. */
static void merge_word(uint64_t *row, int64_t at, uint64_t bits)
{
    if (at < 0) {
        row[0] |= bits >> -at;
        return;
    }
    const uint64_t spill = at % 64 ? bits >> (64 - at % 64) : 0;
    row[at / 64] |= bits << (at % 64);
    if (spill) row[at / 64 + 1] |= spill;
}

static bool read_cells(void *holder, model_box box, uint64_t *rows, gridstep_error *err)
{
    (void)err;
    const model_cells *cells = holder;
    for (int axis = 0; axis < MODEL_AXES; axis++) box.origin[axis] -= cells->shift[axis];
    const size_t end = first_span_from(cells, model_box_end(box, MODEL_Y));
    for (size_t s = first_span_from(cells, box.origin[MODEL_Y]); s < end; s++) {
        const model_span *span = &cells->spans[s];
        uint64_t *row = rows + (size_t)(span->y - box.origin[MODEL_Y]) * model_row_words(box);
        for (size_t i = 0; i < span->words; i++) {
            const int64_t x = span->x + 64 * (int64_t)i;
            const uint64_t bits = cells->words[span->first_word + i] & bits_inside(box, x, span->y);
            if (bits) merge_word(row, x - box.origin[MODEL_X], bits);
        }
    }
    return true;
}

model_rows model_cells_rows(model_cells *cells)
{
    return (model_rows){read_cells, cells, 1};
}

void model_cells_free(model_cells *cells)
{
    free(cells->spans);
    free(cells->words);
    *cells = (model_cells){0};
}
