/* Cells as a picture in which a pixel stands for a square block of them. It has the mean colour of
 * the block's live cells, faded by how empty the block is. */
#ifndef FORMATS_SHRINK_H
#define FORMATS_SHRINK_H

#include "model/rows.h"
#include "model/rule.h"

typedef struct {
    model_rows cells;
    model_box region; /* not empty */
    model_box live;   /* no cell outside it is alive, so only this is read */
    const model_rule *rule;
    int64_t shrink; /* a block's side */
    double dimmest; /* the strength, from 0 to 1, of a block with a lone cell */
} shrink_job;

/* Receives a row of pixels, as red, green and blue. Returning false ends the picture. */
typedef bool shrink_row_fn(void *context, int64_t y, const uint8_t *pixels);

/* Makes every row from the top down. */
bool shrink_cells(const shrink_job *job, shrink_row_fn *visit, void *context, gridstep_error *err);

#endif
