/* The live cells of a pattern file, held at a bit a cell where they are dense and at no cost where
 * there are none, so that reading a file never depends on the size of its box. */
#ifndef MODEL_CELLS_H
#define MODEL_CELLS_H

#include "model/rows.h"

/* Consecutive words of one row. */
typedef struct {
    int64_t y, x; /* of bit 0 of the first word; x is a multiple of 64 */
    size_t first_word, words;
} model_span;

/* Start it as {0}. */
typedef struct {
    model_span *spans; /* in reading order */
    uint64_t *words;
    size_t span_count, span_capacity, word_count, word_capacity;
    model_box live;            /* as the cells were added */
    int64_t shift[MODEL_AXES]; /* added to every cell on the way out */
} model_cells;

/* Adds `length` live cells from (x, y), which is not negative and not before any earlier cell. */
bool model_cells_add_run(model_cells *cells, int64_t x, int64_t y, int64_t length,
                         gridstep_error *err);

/* The same for 64 cells of any states, from an x that is a multiple of 64. */
bool model_cells_add_word(model_cells *cells, int64_t x, int64_t y, uint64_t bits,
                          gridstep_error *err);

/* Removes the cells outside `keep`, which is not shifted. Returns how many they were. */
uint64_t model_cells_clip(model_cells *cells, model_box keep);

/* The live cells' box and the cells themselves, shifted. */
model_box model_cells_box(const model_cells *cells);
model_rows model_cells_rows(model_cells *cells);

void model_cells_free(model_cells *cells);

#endif
