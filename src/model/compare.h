/* Where two sets of cells differ. */
#ifndef MODEL_COMPARE_H
#define MODEL_COMPARE_H

#include "model/rows.h"

typedef struct {
    uint64_t cells;
    int64_t x, y; /* of the first in reading order */
    unsigned states[2];
} model_difference;

/* Each source's live cells lie in its box. They may have different numbers of planes. */
bool model_compare(const model_rows sources[2], const model_box live[2],
                   model_difference *difference, gridstep_error *err);

#endif
