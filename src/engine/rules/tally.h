/* What a kernel counted of some of a grid's cells. */
#ifndef ENGINE_TALLY_H
#define ENGINE_TALLY_H

#include "model/pattern.h"

/* As in kernels/common/tally.cl. */
typedef struct {
    uint64_t population, hash;
    int64_t left, top, right, bottom;
} engine_tally;

static inline void engine_tally_add(model_census *census, const engine_tally *t)
{
    if (!t->population) return;
    const model_box live = {{t->left, t->top}, {t->right - t->left + 1, t->bottom - t->top + 1}};
    census->live = model_box_union(census->live, live);
    census->population += t->population;
    census->hash += t->hash;
}

#endif
