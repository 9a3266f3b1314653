#include "core/patch.h"

#include <stdlib.h>

#include "base/memory.h"

/* Words mostly come from left to right, so the search goes on from the last tile found. */
static uint64_t *tile_at(core_patch *patch, int64_t x, int64_t y, gridstep_error *err)
{
    core_tiles *all = &patch->tiles;
    size_t *next = base_grow(patch->next, &patch->next_capacity, all->count + 1, sizeof *next);
    if (!next) {
        (void)base_out_of_memory(err);
        return NULL;
    }
    patch->next = next;
    if (patch->leftmost && all->tiles[patch->leftmost - 1].y != y)
        patch->leftmost = patch->last_found = 0;
    size_t *link = &patch->leftmost, found = patch->last_found;
    if (found && all->tiles[found - 1].x <= x) link = &found;
    while (*link && all->tiles[*link - 1].x < x) link = &next[*link - 1];
    if (!*link || all->tiles[*link - 1].x != x) {
        if (!core_tiles_add(all, x, y, err)) return NULL;
        next[all->count - 1] = *link;
        *link = all->count;
    }
    patch->last_found = *link;
    return all->words + all->tiles[*link - 1].first_word;
}

/* To the right for a positive distance. */
static uint64_t shifted(uint64_t bits, int64_t distance)
{
    return distance < 0 ? bits >> -distance : bits << distance;
}

bool core_patch_add(core_patch *patch, const core_word *word, gridstep_error *err)
{
    const core_box part = core_box_intersect(patch->grid, (core_box){{word->x, word->y}, {64, 1}});
    if (core_box_is_empty(part)) return true;
    const uint64_t kept = word->alive & core_bits_between(part.origin[CORE_X] - word->x,
                                                          core_box_end(part, CORE_X) - word->x);
    const int64_t top = core_tile_corner(word->y);
    const int planes = patch->tiles.planes - 1;
    for (int64_t x = core_tile_corner(word->x); x < word->x + 64; x += CORE_TILE_SIDE) {
        const uint64_t mask = shifted(kept, word->x - x);
        if (!mask) continue;
        uint64_t *words = tile_at(patch, x, top, err);
        if (!words) return false;
        words += word->y - top;
        for (int p = 0; p < planes; p++, words += CORE_TILE_SIDE)
            *words |= p < word->planes ? shifted(word->bits[p], word->x - x) & mask : 0;
        *words |= mask;
        const int first = __builtin_ctzll(mask), end = 64 - __builtin_clzll(mask);
        patch->box = core_box_union(patch->box, (core_box){{x + first, word->y}, {end - first, 1}});
    }
    return true;
}

static void erase(core_box box, core_tiles *cells)
{
    for (const core_tile *tile = cells->tiles; tile < cells->tiles + cells->count; tile++) {
        const core_box both = core_box_intersect(box, core_tile_box(tile));
        if (core_box_is_empty(both)) continue;
        const uint64_t columns =
            core_bits_between(both.origin[CORE_X] - tile->x, core_box_end(both, CORE_X) - tile->x);
        uint64_t *words = cells->words + tile->first_word;
        for (int p = 0; p < cells->planes; p++, words += CORE_TILE_SIDE)
            for (int64_t y = both.origin[CORE_Y]; y < core_box_end(both, CORE_Y); y++)
                words[y - tile->y] &= ~columns;
    }
}

bool core_patch_apply(const core_patch *patch, core_tiles *cells, gridstep_error *err)
{
    if (cells->count) erase(patch->erased, cells);
    const size_t sorted = cells->count, each = core_tile_words(cells);
    for (size_t t = 0; t < patch->tiles.count; t++) {
        const core_tile *tile = &patch->tiles.tiles[t];
        const core_tile *old =
            sorted ? bsearch(tile, cells->tiles, sorted, sizeof *tile, core_tile_order) : NULL;
        uint64_t *to =
            old ? cells->words + old->first_word : core_tiles_add(cells, tile->x, tile->y, err);
        if (!to) return false;
        const uint64_t *from = patch->tiles.words + tile->first_word;
        for (size_t i = 0; i < each; i++)
            to[i] = (to[i] & ~from[each + i % CORE_TILE_SIDE]) | from[i];
    }
    core_tiles_sort(cells);
    return true;
}

void core_patch_free(core_patch *patch)
{
    core_tiles_free(&patch->tiles);
    free(patch->next);
}
