/* What a reduction finds in a rule's cells or in one field of a model. */
#ifndef CORE_STATS_H
#define CORE_STATS_H

#include "core/box.h"

__extension__ typedef __int128 core_sum __attribute__((aligned(8)));

/* Every part is the same in whatever order the cells are visited, and so on every device. */
typedef struct {
    core_box live; /* round a rule's live cells */
    uint64_t population;
    uint64_t hash;   /* the sum that docs/reference/reproducibility.md defines; a field's number is
                        its layer */
    bool lacks_hash; /* a tree has too many cells to list, so the hash is 0 */

    double min, max; /* with -0 below +0 */
    double mean;     /* core_mean of `sum` */
    core_sum sum;    /* exact, of trunc(value * 2^core_mean_shift) */

    /* The first value in C order that is NaN or infinite. If there is one, the rest is unknown. */
    bool has_nonfinite;
    int64_t nonfinite_cell;
    double nonfinite_value;
} core_stats;

/* The live cells' box and number. They are exact up to 2^63, and all 0 if there are none. */
typedef struct {
    long double origin[CORE_AXES], size[CORE_AXES], population;
} core_bounds;

#endif
