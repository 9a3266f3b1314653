/* Adds up the partial statistics that the kernels return. */
#ifndef DENSE_PARTIAL_STATS_H
#define DENSE_PARTIAL_STATS_H

#include <kernels/shared/grid.h>

#include "core/pattern.h"

static inline void dense_partial_stats_add(core_stats *stats, const dense_partial_stats *t)
{
    if (!t->population) return;
    const core_box live = {{t->left, t->top}, {t->right - t->left + 1, t->bottom - t->top + 1}};
    stats->live = core_box_union(stats->live, live);
    stats->population += t->population;
    stats->hash += t->hash;
}

#endif
