#include "core/quadtree.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

enum { MAX_EXACT_LEVEL = 61 };

static uint64_t live_rows_of(const core_quadtree *tree, const core_quad *node)
{
    uint64_t rows = 0;
    for (int y = 0; node->is_leaf && y < 8; y++)
        rows |= (uint64_t)(node->bitmap >> 8 * y & 255 ? 1 : 0) << y;
    for (int q = 0; !node->is_leaf && node->level <= CORE_TILE_LEVEL && q < 4; q++) {
        if (!node->quarters[q]) continue;
        const uint64_t part =
            node->level == 1 ? 1 : core_quadtree_at(tree, node->quarters[q])->live_rows;
        rows |= q < 2 ? part : part << (1 << node->level) / 2;
    }
    return rows;
}

static bool is_empty(const core_quad *node)
{
    const uint32_t *quarters = node->quarters;
    return node->is_leaf ? !node->bitmap : !(quarters[0] | quarters[1] | quarters[2] | quarters[3]);
}

bool core_quadtree_add(core_quadtree *tree, core_quad node, gridstep_error *err)
{
    /* A file may spell out an empty square, but from here on only 0 is one. */
    for (int q = 0; !node.is_leaf && node.level > 1 && q < 4; q++)
        if (node.quarters[q] && is_empty(core_quadtree_at(tree, node.quarters[q])))
            node.quarters[q] = 0;
    node.live_rows = live_rows_of(tree, &node);
    core_quad *nodes = tree->count < UINT32_MAX
                           ? base_grow(tree->nodes, &tree->capacity, tree->count + 1, sizeof node)
                           : NULL;
    if (!nodes) return base_out_of_memory(err);
    tree->nodes = nodes;
    nodes[tree->count++] = node;
    return true;
}

/* The root, with the empty space around it removed. Otherwise a small pattern under a high root
 * would be measured from so far away that its position was rounded. */
static core_quad trimmed_root(const core_quadtree *tree)
{
    core_quad root = *core_quadtree_at(tree, tree->count);
    while (root.level > MAX_EXACT_LEVEL) {
        core_quad middle = {.level = (uint16_t)(root.level - 1)};
        for (int q = 0; q < 4; q++) {
            if (!root.quarters[q]) continue;
            const uint32_t *parts = core_quadtree_at(tree, root.quarters[q])->quarters;
            for (int p = 0; p < 4; p++)
                if (parts[p] && p != 3 - q) return root;
            middle.quarters[q] = parts[3 - q];
        }
        root = middle;
    }
    return root;
}

/* The bounds and population of a non-empty square, relative to its top left corner. */
typedef struct {
    long double low[CORE_AXES], size[CORE_AXES], population;
    long double tiles; /* its squares of 64x64 that have a live cell */
} measure;

static void include(measure *whole, measure part, long double x, long double y)
{
    const long double offsets[CORE_AXES] = {x, y};
    for (int axis = 0; axis < CORE_AXES; axis++) {
        const long double low = part.low[axis] + offsets[axis];
        if (whole->population == 0) whole->low[axis] = low;
        const long double ahead = low - whole->low[axis];
        whole->size[axis] = ahead < 0 ? fmaxl(part.size[axis], whole->size[axis] - ahead)
                                      : fmaxl(whole->size[axis], part.size[axis] + ahead);
        whole->low[axis] = fminl(whole->low[axis], low);
    }
    whole->population += part.population;
    whole->tiles += part.tiles;
}

static measure measure_leaf(const core_quad *leaf)
{
    uint64_t columns = leaf->bitmap;
    for (int half = 32; half >= 8; half /= 2) columns |= columns >> half;
    const unsigned lines[CORE_AXES] = {columns & 255, (unsigned)leaf->live_rows};
    measure whole = {.population = __builtin_popcountll(leaf->bitmap)};
    for (int axis = 0; leaf->bitmap && axis < CORE_AXES; axis++) {
        whole.low[axis] = __builtin_ctz(lines[axis]);
        whole.size[axis] = 32 - __builtin_clz(lines[axis]) - __builtin_ctz(lines[axis]);
    }
    return whole;
}

/* `known` is indexed by the nodes' numbers. */
static measure measure_node(const core_quad *node, const measure *known)
{
    static const measure cell = {.size = {1, 1}, .population = 1};
    measure whole = node->is_leaf ? measure_leaf(node) : (measure){0};
    const long double half = ldexpl(1, node->level - 1);
    for (int q = 0; !node->is_leaf && q < 4; q++)
        if (node->quarters[q])
            include(&whole, node->level == 1 ? cell : known[node->quarters[q]], q & 1 ? half : 0,
                    q & 2 ? half : 0);
    if (node->level <= CORE_TILE_LEVEL) whole.tiles = node->live_rows != 0;
    return whole;
}

/* The result is counted from the root's middle. */
static bool measure_tree(const core_quadtree *tree, measure *whole, gridstep_error *err)
{
    *whole = (measure){0};
    if (!tree->count) return true;
    measure *known = calloc(tree->count, sizeof *known);
    if (!known) return base_out_of_memory(err);
    for (size_t n = 1; n < tree->count; n++)
        known[n] = measure_node(core_quadtree_at(tree, n), known);
    const core_quad root = trimmed_root(tree);
    *whole = measure_node(&root, known);
    for (int axis = 0; whole->population > 0 && axis < CORE_AXES; axis++)
        whole->low[axis] -= ldexpl(1, root.level - 1);
    free(known);
    return true;
}

bool core_quadtree_bounds(const core_quadtree *tree, core_bounds *bounds, gridstep_error *err)
{
    measure m;
    if (!measure_tree(tree, &m, err)) return false;
    *bounds = (core_bounds){
        {m.low[CORE_X], m.low[CORE_Y]}, {m.size[CORE_X], m.size[CORE_Y]}, m.population};
    return true;
}

/* ---- Expanding ---- */

/* The tree's squares of 64x64 lie a row lower than tiles. So a first pass makes a tile of each,
 * less its last row, and a second gives that row to the tile below. */
typedef struct {
    const core_quadtree *tree;
    core_tiles *tiles;
    size_t *drawn; /* for each node, 1 more than a tile that the first pass made of it, or 0 */
    size_t sorted_count; /* the tiles from the first pass, which are sorted for the second */
    gridstep_error *err;
} expansion;

typedef bool square_fn(expansion *e, uint32_t number, int64_t x, int64_t y);

static void draw_bits(uint64_t *plane, int x, int y, uint64_t bits)
{
    if (y >= 0 && y < CORE_TILE_SIDE && x < CORE_TILE_SIDE)
        plane[y] |= x < 0 ? bits >> -x : bits << x;
}

/* Draws the part of a node that overlaps a tile. (x, y) is the node's corner relative to the
 * tile's. */
static void draw(const core_quadtree *tree, const core_quad *node, int x, int y, uint64_t *words)
{
    if (!(node->live_rows & core_bits_between(-y, CORE_TILE_SIDE - y))) return;
    for (int row = 0; node->is_leaf && row < 8; row++)
        draw_bits(words, x, y + row, node->bitmap >> 8 * row & 255);
    for (int q = 0; !node->is_leaf && q < 4; q++) {
        const uint32_t quarter = node->quarters[q];
        const int left = x + (q % 2 << node->level) / 2, top = y + (q / 2 << node->level) / 2;
        if (quarter && node->level > 1)
            draw(tree, core_quadtree_at(tree, quarter), left, top, words);
        for (size_t p = 0; node->level == 1 && quarter >> p; p++)
            draw_bits(words + p * CORE_TILE_SIDE, left, top, quarter >> p & 1);
    }
}

static bool add_square(expansion *e, uint32_t number, int64_t x, int64_t y)
{
    const core_quad *node = core_quadtree_at(e->tree, number);
    if (!(node->live_rows << 1)) return true;
    core_tiles *tiles = e->tiles;
    uint64_t *words = core_tiles_add(tiles, x, y, e->err);
    if (!words) return false;
    if (e->drawn[number])
        memcpy(words, tiles->words + tiles->tiles[e->drawn[number] - 1].first_word,
               core_tile_words(tiles) * sizeof *words);
    else
        draw(e->tree, node, 0, 1, words);
    e->drawn[number] = tiles->count;
    return true;
}

static bool add_last_row(expansion *e, uint32_t number, int64_t x, int64_t y)
{
    const core_quad *node = core_quadtree_at(e->tree, number);
    if (!(node->live_rows >> (CORE_TILE_SIDE - 1))) return true;
    const core_tile place = {x, y + CORE_TILE_SIDE};
    const core_tile *below = e->sorted_count ? bsearch(&place, e->tiles->tiles, e->sorted_count,
                                                       sizeof place, core_tile_order)
                                             : NULL;
    uint64_t *words = below ? e->tiles->words + below->first_word
                            : core_tiles_add(e->tiles, place.x, place.y, e->err);
    if (words) draw(e->tree, node, 0, 1 - CORE_TILE_SIDE, words);
    return words != NULL;
}

static bool each_square(expansion *e, const core_quad *node, int64_t x, int64_t y, square_fn *visit)
{
    const int64_t half = INT64_C(1) << (node->level - 1);
    bool ok = true;
    for (int q = 0; ok && q < 4; q++) {
        const uint32_t quarter = node->quarters[q];
        const int64_t left = x + q % 2 * half, top = y + q / 2 * half;
        if (!quarter) continue;
        ok = half == CORE_TILE_SIDE
                 ? visit(e, quarter, left, top)
                 : each_square(e, core_quadtree_at(e->tree, quarter), left, top, visit);
    }
    return ok;
}

static bool expand_large(expansion *e, const core_quad *root)
{
    const int64_t corner = -(INT64_C(1) << (root->level - 1));
    e->drawn = calloc(e->tree->count + 1, sizeof *e->drawn);
    bool ok = (e->drawn || base_out_of_memory(e->err)) &&
              each_square(e, root, corner, corner, add_square);
    free(e->drawn);
    core_tiles_sort(e->tiles);
    e->sorted_count = e->tiles->count;
    return ok && each_square(e, root, corner, corner, add_last_row);
}

/* A root that is no larger than a tile lies across the four round the origin. */
static bool expand_small(const expansion *e, const core_quad *root)
{
    const int corner = -(1 << (root->level - 1));
    for (int q = 0; q < 4; q++) {
        const int x = (q % 2 - 1) * CORE_TILE_SIDE, y = (q / 2 - 1) * CORE_TILE_SIDE;
        uint64_t *words = core_tiles_add(e->tiles, x, y, e->err);
        if (!words) return false;
        draw(e->tree, root, corner - x, corner + 1 - y, words);
    }
    core_tiles_clip(e->tiles, core_box_grown((core_box){0}, CORE_TILE_SIDE));
    return true;
}

static bool check_place(measure m, gridstep_error *err)
{
    m.low[CORE_Y]++;
    for (int axis = 0; axis < CORE_AXES; axis++)
        if (m.low[axis] < -CORE_MAX_COORDINATE ||
            m.low[axis] + m.size[axis] - 1 > CORE_MAX_COORDINATE)
            return base_invalid(
                err, "the pattern has cells more than 10^18 from 0; it is %.15Lg by %.15Lg cells",
                m.size[CORE_X], m.size[CORE_Y]);
    return true;
}

bool core_quadtree_expand(const core_quadtree *tree, core_tiles *tiles, gridstep_error *err)
{
    measure m;
    if (!measure_tree(tree, &m, err) || !core_tiles_check_memory(m.tiles, tiles->planes, err) ||
        !check_place(m, err))
        return false;
    if (m.population == 0) return true;
    const core_quad root = trimmed_root(tree);
    expansion e = {tree, tiles, .err = err};
    return root.level > CORE_TILE_LEVEL ? expand_large(&e, &root) : expand_small(&e, &root);
}

void core_quadtree_free(core_quadtree *tree)
{
    free(tree->nodes);
    *tree = (core_quadtree){0};
}
