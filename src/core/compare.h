/* Where two sets of cells differ. */
#ifndef CORE_COMPARE_H
#define CORE_COMPARE_H

#include "core/rows.h"

typedef struct {
    uint64_t cells;
    int64_t x, y; /* of the first in reading order */
    unsigned states[2];
} core_difference;

/* Each source's live cells lie in its box. They may have different numbers of planes. */
bool core_compare(const core_rows sources[2], const core_box live[2], core_difference *difference,
                  gridstep_error *err);

#endif
