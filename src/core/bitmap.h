/* The cells of a box, held on the host as the rows of rows.h. */
#ifndef CORE_BITMAP_H
#define CORE_BITMAP_H

#include "core/rows.h"

typedef struct {
    core_box box;
    int planes;
    uint64_t *words;
} core_bitmap;

static inline double core_bitmap_bytes(core_box box, int planes)
{
    return 8.0 * (double)core_row_words(box) * planes * (double)box.size[CORE_Y];
}

/* All the cells are 0. The caller frees *bitmap, even after a failure. */
bool core_bitmap_make(core_bitmap *bitmap, core_box box, int planes, gridstep_error *err);

/* Creates a bitmap, and fills it from `source`. */
bool core_bitmap_copy(core_bitmap *bitmap, core_rows source, core_box box, gridstep_error *err);

/* Sets the bits of `rows`, which show `box`, that are set in the bitmap. */
void core_bitmap_paste(const core_bitmap *bitmap, core_box box, uint64_t *rows);

core_rows core_bitmap_rows(core_bitmap *bitmap);
void core_bitmap_free(core_bitmap *bitmap);

#endif
