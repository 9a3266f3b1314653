#include "model/quadtree.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/text.h"

enum { TILE_LEVEL = 6, TILE = 1 << TILE_LEVEL, MOST_EXACT_LEVEL = 61 };

/* A tree that takes no more than this to expand is expanded without asking what its grid needs. */
#define CHEAP_BYTES 0x1p25L

static uint64_t live_rows_of(const model_quadtree *tree, const model_quad *node)
{
    uint64_t rows = 0;
    for (int y = 0; node->is_leaf && y < 8; y++)
        rows |= (uint64_t)(node->bitmap >> 8 * y & 255 ? 1 : 0) << y;
    for (int q = 0; !node->is_leaf && node->level <= TILE_LEVEL && q < 4; q++) {
        if (!node->quarters[q]) continue;
        const uint64_t part =
            node->level == 1 ? 1 : model_quadtree_at(tree, node->quarters[q])->live_rows;
        rows |= q < 2 ? part : part << (1 << node->level) / 2;
    }
    return rows;
}

static bool is_empty(const model_quad *node)
{
    const uint32_t *quarters = node->quarters;
    return node->is_leaf ? !node->bitmap : !(quarters[0] | quarters[1] | quarters[2] | quarters[3]);
}

bool model_quadtree_add(model_quadtree *tree, model_quad node, gridstep_error *err)
{
    /* A file may spell out an empty square, but from here on only 0 is one. */
    for (int q = 0; !node.is_leaf && node.level > 1 && q < 4; q++)
        if (node.quarters[q] && is_empty(model_quadtree_at(tree, node.quarters[q])))
            node.quarters[q] = 0;
    node.live_rows = live_rows_of(tree, &node);
    model_quad *nodes = tree->count < UINT32_MAX
                            ? base_grow(tree->nodes, &tree->capacity, tree->count + 1, sizeof node)
                            : NULL;
    if (!nodes) return base_out_of_memory(err);
    tree->nodes = nodes;
    nodes[tree->count++] = node;
    return true;
}

/* The root's quarters. Empty space is peeled off round them, or a small pattern under a high root
 * would be measured from so far away that its place was rounded off. */
static model_quad peeled_root(const model_quadtree *tree)
{
    model_quad root = *model_quadtree_at(tree, tree->count);
    while (root.level > MOST_EXACT_LEVEL) {
        model_quad middle = {.level = (uint16_t)(root.level - 1)};
        for (int q = 0; q < 4; q++) {
            if (!root.quarters[q]) continue;
            const uint32_t *parts = model_quadtree_at(tree, root.quarters[q])->quarters;
            for (int p = 0; p < 4; p++)
                if (parts[p] && p != 3 - q) return root;
            middle.quarters[q] = parts[3 - q];
        }
        root = middle;
    }
    return root;
}

/* Of a square that is not empty, from its top left corner. */
typedef struct {
    long double low[MODEL_AXES], size[MODEL_AXES], population;
    long double tile_rows; /* rows of 64x64 squares that have a live cell */
} measure;

static void include(measure *whole, measure part, long double x, long double y)
{
    const long double offsets[MODEL_AXES] = {x, y};
    for (int axis = 0; axis < MODEL_AXES; axis++) {
        const long double low = part.low[axis] + offsets[axis];
        if (whole->population == 0) whole->low[axis] = low;
        const long double ahead = low - whole->low[axis];
        whole->size[axis] = ahead < 0 ? fmaxl(part.size[axis], whole->size[axis] - ahead)
                                      : fmaxl(whole->size[axis], part.size[axis] + ahead);
        whole->low[axis] = fminl(whole->low[axis], low);
    }
    whole->population += part.population;
    whole->tile_rows += part.tile_rows;
}

static measure measure_leaf(const model_quad *leaf)
{
    uint64_t columns = leaf->bitmap;
    for (int half = 32; half >= 8; half /= 2) columns |= columns >> half;
    const unsigned lines[MODEL_AXES] = {columns & 255, (unsigned)leaf->live_rows};
    measure whole = {.population = __builtin_popcountll(leaf->bitmap)};
    for (int axis = 0; leaf->bitmap && axis < MODEL_AXES; axis++) {
        whole.low[axis] = __builtin_ctz(lines[axis]);
        whole.size[axis] = 32 - __builtin_clz(lines[axis]) - __builtin_ctz(lines[axis]);
    }
    return whole;
}

/* `known` is indexed by the nodes' numbers. */
static measure measure_node(const model_quad *node, const measure *known)
{
    static const measure cell = {.size = {1, 1}, .population = 1};
    measure whole = node->is_leaf ? measure_leaf(node) : (measure){0};
    const long double half = ldexpl(1, node->level - 1);
    for (int q = 0; !node->is_leaf && q < 4; q++)
        if (node->quarters[q])
            include(&whole, node->level == 1 ? cell : known[node->quarters[q]], q & 1 ? half : 0,
                    q & 2 ? half : 0);
    if (node->level <= TILE_LEVEL) whole.tile_rows = __builtin_popcountll(node->live_rows);
    return whole;
}

/* The result is counted from the root's middle. */
static bool measure_tree(const model_quadtree *tree, measure *whole, gridstep_error *err)
{
    *whole = (measure){0};
    if (!tree->count) return true;
    measure *known = calloc(tree->count, sizeof *known);
    if (!known) return base_out_of_memory(err);
    for (size_t n = 1; n < tree->count; n++)
        known[n] = measure_node(model_quadtree_at(tree, n), known);
    const model_quad root = peeled_root(tree);
    *whole = measure_node(&root, known);
    for (int axis = 0; whole->population > 0 && axis < MODEL_AXES; axis++)
        whole->low[axis] -= ldexpl(1, root.level - 1);
    free(known);
    return true;
}

bool model_quadtree_outline(const model_quadtree *tree, model_outline *outline, gridstep_error *err)
{
    measure m;
    if (!measure_tree(tree, &m, err)) return false;
    *outline = (model_outline){
        {m.low[MODEL_X], m.low[MODEL_Y]}, {m.size[MODEL_X], m.size[MODEL_Y]}, m.population};
    return true;
}

/* A square in a strip of like squares that runs across the pattern. */
typedef struct {
    const model_quad *node;
    int64_t x;
} placed;

typedef struct {
    const model_quadtree *tree;
    model_cells *cells;
    gridstep_error *err;
    placed *stack; /* a strip for each level, each from left to right */
    size_t capacity;
} expansion;

static void draw_row(const model_quadtree *tree, const model_quad *node, int y, uint8_t *states)
{
    if (!(node->live_rows >> y & 1)) return;
    if (node->is_leaf) {
        for (int x = 0; x < 8; x++) states[x] = node->bitmap >> (8 * y + x) & 1;
        return;
    }
    const int half = 1 << (node->level - 1);
    for (int side = 0; side < 2; side++, states += half) {
        const uint32_t quarter = node->quarters[(y >= half ? 2 : 0) + side];
        if (half == 1)
            *states = (uint8_t)quarter;
        else if (quarter)
            draw_row(tree, model_quadtree_at(tree, quarter), y & (half - 1), states);
    }
}

static bool add_tiles(const expansion *e, size_t first, size_t end, int level, int64_t top)
{
    for (int y = 0; y < 1 << level; y++) {
        for (size_t i = first; i < end; i++) {
            const placed tile = e->stack[i];
            if (!(tile.node->live_rows >> y & 1)) continue;
            uint8_t states[TILE] = {0};
            draw_row(e->tree, tile.node, y, states);
            const int64_t skipped = BASE_MAX(-tile.x, 0); /* dead cells left of the box */
            if (!model_cells_add_states(e->cells, tile.x + skipped, top + y, states + skipped,
                                        (size_t)(TILE - skipped), e->err))
                return false;
        }
    }
    return true;
}

/* Splits the strip that ends the stack into its upper and its lower half, and adds those. */
static bool add_strip(expansion *e, size_t first, size_t end, int level, int64_t top)
{
    if (level <= TILE_LEVEL) return add_tiles(e, first, end, level, top);
    placed *stack = base_grow(e->stack, &e->capacity, end + 2 * (end - first), sizeof *stack);
    if (!stack) return base_out_of_memory(e->err);
    e->stack = stack;
    const int64_t half = INT64_C(1) << (level - 1);
    for (int lower = 0; lower < 2; lower++) {
        size_t next = end;
        for (size_t i = first; i < end; i++) {
            for (int side = 0; side < 2; side++) {
                const uint32_t quarter = e->stack[i].node->quarters[2 * lower + side];
                if (quarter)
                    e->stack[next++] =
                        (placed){model_quadtree_at(e->tree, quarter), e->stack[i].x + side * half};
            }
        }
        if (next > end && !add_strip(e, end, next, level - 1, top + lower * half)) return false;
    }
    return true;
}

/* Sizes past the range of a double included. */
static base_label bytes_text(long double bytes)
{
    return bytes < 0x1p70L ? base_bytes((double)bytes)
                           : base_label_of("%.1Le EiB", bytes / 0x1p60L);
}

static bool check_size(measure m, int planes, gridstep_error *err)
{
    const long double width = m.size[MODEL_X], height = m.size[MODEL_Y];
    /* A grid holds the whole box, twice. */
    const long double grid = 2 * ceill(width / 64) * height * 8 * planes;
    const long double held = m.tile_rows * (8.0L * planes + sizeof(model_span));
    if (held > CHEAP_BYTES && !base_memory_has((double)fminl(1.5L * grid, 0x1p70L)))
        return base_fail(err, GRIDSTEP_NO_MEMORY,
                         "the pattern is %.15Lg by %.15Lg cells and needs %s of memory, and this "
                         "machine has %s",
                         width, height, bytes_text(1.5L * grid).text,
                         base_bytes((double)base_memory_limit()).text);
    for (int axis = 0; axis < MODEL_AXES; axis++)
        if (m.low[axis] < -MODEL_MAX_COORDINATE ||
            m.low[axis] + m.size[axis] > MODEL_MAX_COORDINATE)
            return base_invalid(err,
                                "the pattern has cells more than 10^18 from 0; it is %.15Lg by "
                                "%.15Lg cells and would need %s of memory",
                                width, height, bytes_text(grid).text);
    return true;
}

bool model_quadtree_expand(const model_quadtree *tree, int planes, model_cells *cells,
                           int64_t corner[MODEL_AXES], gridstep_error *err)
{
    measure m;
    if (!measure_tree(tree, &m, err) || !check_size(m, planes, err)) return false;
    for (int axis = 0; axis < MODEL_AXES; axis++) corner[axis] = (int64_t)m.low[axis];
    if (m.population == 0) return true;

    const model_quad root = peeled_root(tree);
    const int64_t half = INT64_C(1) << (root.level - 1);
    expansion e = {tree, cells, err, malloc(sizeof *e.stack), 1};
    if (!e.stack) return base_out_of_memory(err);
    e.stack[0] = (placed){&root, -half - corner[MODEL_X]};
    const bool ok = add_strip(&e, 0, 1, root.level, -half - corner[MODEL_Y]);
    free(e.stack);
    return ok;
}

void model_quadtree_free(model_quadtree *tree)
{
    free(tree->nodes);
    *tree = (model_quadtree){0};
}
