/* Tiles to a tree in which equal squares are one node. */
#include <stdlib.h>
#include <string.h>

#include "core/quadtree.h"

enum { BITMAP_LEVEL = 3, FIRST_SLOTS = 1024 };

typedef struct {
    core_quadtree *tree;
    const core_tiles *tiles;
    bool has_bitmaps;
    uint32_t *slots; /* a hash table of the nodes' numbers, at most half full */
    size_t slot_count;
    bool has_failed;
    gridstep_error *err;
} builder;

/* ---- Hash consing ---- */

static uint32_t *slot_for(const builder *b, const core_quad *node)
{
    uint64_t hash = node->level;
    for (int q = 0; q < 4; q++) {
        hash = (hash + node->quarters[q]) * 0x9e3779b97f4a7c15;
        hash ^= hash >> 32;
    }
    for (;; hash++) {
        uint32_t *slot = &b->slots[hash & (b->slot_count - 1)];
        if (!*slot) return slot;
        const core_quad *other = core_quadtree_at(b->tree, *slot);
        if (other->level == node->level &&
            memcmp(other->quarters, node->quarters, sizeof node->quarters) == 0)
            return slot;
    }
}

static bool make_room(builder *b)
{
    if (2 * b->tree->count < b->slot_count) return true;
    free(b->slots);
    b->slot_count = BASE_MAX(2 * b->slot_count, FIRST_SLOTS);
    b->slots = calloc(b->slot_count, sizeof *b->slots);
    if (!b->slots) return base_out_of_memory(b->err);
    for (size_t n = 1; n <= b->tree->count; n++)
        *slot_for(b, core_quadtree_at(b->tree, n)) = (uint32_t)n;
    return true;
}

/* The number of a node that is not empty, or 0 after a failure. */
static uint32_t number_of(builder *b, core_quad node)
{
    b->has_failed = b->has_failed || !make_room(b);
    if (b->has_failed) return 0;
    uint32_t *slot = slot_for(b, &node);
    if (*slot) return *slot;
    b->has_failed = !core_quadtree_add(b->tree, node, b->err);
    if (!b->has_failed) *slot = (uint32_t)b->tree->count;
    return *slot;
}

/* ---- Within 64x64 cells ---- */

typedef struct {
    uint64_t planes[8][CORE_TILE_SIDE], alive[CORE_TILE_SIDE];
} square;

/* At level 0, the cell's state. */
static uint32_t small_node(builder *b, const square *s, int level, int x, int y)
{
    const int side = 1 << level;
    uint64_t alive = 0;
    for (int row = y; row < y + side; row++) alive |= s->alive[row];
    if (!(alive & core_bits_between(x, x + side))) return 0;
    core_quad node = {.level = (uint16_t)level};
    if (level == 0) {
        uint32_t state = 0;
        for (int p = 0; p < b->tiles->planes; p++)
            state |= (uint32_t)(s->planes[p][y] >> x & 1) << p;
        return state;
    }
    node.is_leaf = b->has_bitmaps && level == BITMAP_LEVEL;
    for (int row = 0; node.is_leaf && row < side; row++)
        node.bitmap |= (s->alive[y + row] >> x & 255) << 8 * row;
    for (int q = 0; !node.is_leaf && q < 4; q++)
        node.quarters[q] = small_node(b, s, level - 1, x + q % 2 * side / 2, y + q / 2 * side / 2);
    return number_of(b, node);
}

/* The tree's squares lie a row lower than tiles, so a tile's top row is a part of its own. */
typedef struct {
    int64_t corner[CORE_AXES]; /* of the square, from the root's middle */
    const core_tile *tile;
} part;

static uint32_t square_node(builder *b, const part *parts, size_t count)
{
    square s;
    memset(s.planes, 0, (size_t)b->tiles->planes * sizeof s.planes[0]);
    memset(s.alive, 0, sizeof s.alive);
    for (const part *own = parts; own < parts + count; own++) {
        const bool is_top_row = own->corner[CORE_Y] != own->tile->y;
        const uint64_t *words = b->tiles->words + own->tile->first_word;
        for (int p = 0; p < b->tiles->planes; p++, words += CORE_TILE_SIDE) {
            if (is_top_row)
                s.planes[p][CORE_TILE_SIDE - 1] = words[0];
            else
                memcpy(s.planes[p], words + 1, (CORE_TILE_SIDE - 1) * sizeof *words);
        }
    }
    for (int p = 0; p < b->tiles->planes; p++)
        for (int y = 0; y < CORE_TILE_SIDE; y++) s.alive[y] |= s.planes[p][y];
    return small_node(b, &s, CORE_TILE_LEVEL, 0, 0);
}

/* ---- Larger squares ---- */

/* Partitions the parts at `middle`, and returns how many come before it. */
static size_t split(part *parts, size_t count, int axis, int64_t middle)
{
    size_t before = 0;
    for (size_t i = 0; i < count; i++) {
        if (parts[i].corner[axis] >= middle) continue;
        const part moved = parts[i];
        parts[i] = parts[before];
        parts[before++] = moved;
    }
    return before;
}

/* (x, y) is the square's middle. */
static uint32_t large_node(builder *b, part *parts, size_t count, int level, int64_t x, int64_t y)
{
    if (!count || b->has_failed) return 0;
    if (level == CORE_TILE_LEVEL) return square_node(b, parts, count);
    const size_t upper = split(parts, count, CORE_Y, y);
    const size_t starts[] = {0, split(parts, upper, CORE_X, x), upper,
                             upper + split(parts + upper, count - upper, CORE_X, x), count};
    const int64_t reach = INT64_C(1) << (level - 2);
    core_quad node = {.level = (uint16_t)level};
    uint32_t any = 0;
    for (int q = 0; q < 4; q++) {
        node.quarters[q] = large_node(b, parts + starts[q], starts[q + 1] - starts[q], level - 1,
                                      q & 1 ? x + reach : x - reach, q & 2 ? y + reach : y - reach);
        any |= node.quarters[q];
    }
    return any ? number_of(b, node) : 0;
}

static int root_level(const part *parts, size_t count)
{
    int64_t bits = CORE_TILE_SIDE - 1;
    for (const part *own = parts; own < parts + count; own++)
        for (int axis = 0; axis < CORE_AXES; axis++)
            bits |= own->corner[axis] < 0 ? -1 - own->corner[axis] : own->corner[axis];
    return 65 - __builtin_clzll((uint64_t)bits);
}

bool core_quadtree_build(core_quadtree *tree, const core_tiles *tiles, bool has_bitmaps,
                         gridstep_error *err)
{
    part *parts = calloc(2 * tiles->count + 1, sizeof *parts);
    if (!parts) return base_out_of_memory(err);
    size_t count = 0;
    for (size_t i = 0; i < tiles->count; i++) {
        const core_tile *tile = &tiles->tiles[i];
        parts[count++] = (part){{tile->x, tile->y}, tile};
        if (core_tile_alive(tiles, tile, 0))
            parts[count++] = (part){{tile->x, tile->y - CORE_TILE_SIDE}, tile};
    }
    builder b = {tree, tiles, has_bitmaps, .err = err};
    large_node(&b, parts, count, root_level(parts, count), 0, 0);
    free(b.slots);
    free(parts);
    return !b.has_failed;
}
