/* A change to some of a rule's cells. First a box is erased, and then single cells are set. */
#ifndef CORE_PATCH_H
#define CORE_PATCH_H

#include "core/rule.h"
#include "core/tiles.h"
#include "core/words.h"

typedef struct {
    core_box grid; /* it changes nothing outside this */
    core_box erased;
    core_tiles tiles; /* a last plane says which of their cells are set */
    core_box box;     /* of those */

    /* The lowest row of tiles is a list from left to right, of their indices plus 1. */
    size_t leftmost, last_found, *next, next_capacity;
} core_patch;

static inline core_patch core_patch_of(core_box grid, int states)
{
    return (core_patch){grid, .tiles.planes = core_planes_for(states) + 1};
}

/* Sets the word's `alive` cells, to state 0 too. It starts anywhere, but not above an earlier one.
 */
bool core_patch_add(core_patch *patch, const core_word *word, gridstep_error *err);

/* Makes the change to sorted tiles that are not borrowed, and leaves them sorted. */
bool core_patch_apply(const core_patch *patch, core_tiles *cells, gridstep_error *err);

void core_patch_free(core_patch *patch);

#endif
