/* A change to some of a rule's cells. First a box is erased, and then single cells are set. */
#ifndef MODEL_PATCH_H
#define MODEL_PATCH_H

#include "model/rule.h"
#include "model/tiles.h"
#include "model/words.h"

typedef struct {
    model_box grid; /* it changes nothing outside this */
    model_box erased;
    model_tiles tiles; /* a last plane says which of their cells are set */
    model_box box;     /* of those */

    /* The lowest row of tiles is a list from left to right, of their indices plus 1. */
    size_t leftmost, last_found, *next, next_capacity;
} model_patch;

static inline model_patch model_patch_of(model_box grid, int states)
{
    return (model_patch){grid, .tiles.planes = model_planes_for(states) + 1};
}

/* Sets the word's `alive` cells, to state 0 too. It starts anywhere, but not above an earlier one.
 */
bool model_patch_add(model_patch *patch, const model_word *word, gridstep_error *err);

/* Makes the change to sorted tiles that are not borrowed, and leaves them sorted. */
bool model_patch_apply(const model_patch *patch, model_tiles *cells, gridstep_error *err);

void model_patch_free(model_patch *patch);

#endif
