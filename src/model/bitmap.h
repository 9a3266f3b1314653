/* The cells of a box, held on the host as the rows of rows.h. */
#ifndef MODEL_BITMAP_H
#define MODEL_BITMAP_H

#include "model/rows.h"

typedef struct {
    model_box box;
    int planes;
    uint64_t *words;
} model_bitmap;

static inline double model_bitmap_bytes(model_box box, int planes)
{
    return 8.0 * (double)model_row_words(box) * planes * (double)box.size[MODEL_Y];
}

/* All the cells are 0. The caller frees *bitmap, even after a failure. */
bool model_bitmap_make(model_bitmap *bitmap, model_box box, int planes, gridstep_error *err);

/* Makes one, and fills it from `source`. */
bool model_bitmap_copy(model_bitmap *bitmap, model_rows source, model_box box, gridstep_error *err);

/* Sets the bits of `rows`, which show `box`, that are set in the bitmap. */
void model_bitmap_paste(const model_bitmap *bitmap, model_box box, uint64_t *rows);

model_rows model_bitmap_rows(model_bitmap *bitmap);
void model_bitmap_free(model_bitmap *bitmap);

#endif
