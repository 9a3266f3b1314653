/* What a kernel counted of some of a grid's cells. */
#ifndef DENSE_PARTIAL_STATS_H
#define DENSE_PARTIAL_STATS_H

#include "core/pattern.h"

/* As in kernels/common/tally.cl. */
typedef struct {
    uint64_t population, hash;
    int64_t left, top, right, bottom;
} dense_partial_stats;

static inline void dense_partial_stats_add(core_stats *stats, const dense_partial_stats *t)
{
    if (!t->population) return;
    const core_box live = {{t->left, t->top}, {t->right - t->left + 1, t->bottom - t->top + 1}};
    stats->live = core_box_union(stats->live, live);
    stats->population += t->population;
    stats->hash += t->hash;
}

#endif
