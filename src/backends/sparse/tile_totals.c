#include "backends/sparse/tile_totals.h"

#include <stdlib.h>
#include <string.h>

typedef struct sparse_tile_entry {
    uint64_t population, hash;
    uint32_t leaf; /* in its member's tree, plus 1; 0 if it has none yet */
} tile_entry;

/* A sum can be corrected by a difference, but a box cannot shrink that way. So the tiles' boxes are
 * the leaves of a binary tree: node i is the union of nodes 2i and 2i + 1, and node 1 is the root.
 */
typedef struct sparse_member_totals {
    uint64_t population, hash;
    core_box *nodes;
    size_t width, used; /* the leaves start at node `width` */
} member_totals;

void sparse_tile_totals_free(sparse_tile_totals *totals)
{
    for (uint32_t i = 0; i < totals->member_count; i++) free(totals->members[i].nodes);
    free(totals->members);
    free(totals->tiles);
    *totals = (sparse_tile_totals){0};
}

bool sparse_tile_totals_reset(sparse_tile_totals *totals, uint32_t members, uint32_t capacity,
                              gridstep_error *err)
{
    sparse_tile_totals_free(totals);
    totals->tiles = calloc(capacity, sizeof *totals->tiles);
    totals->members = calloc(members, sizeof *totals->members);
    if (!totals->tiles || !totals->members) return base_out_of_memory(err);
    totals->member_count = members;
    return true;
}

static core_box union_below(const core_box *nodes, size_t i)
{
    return core_box_union(nodes[2 * i], nodes[2 * i + 1]);
}

static bool widen(member_totals *m, gridstep_error *err)
{
    const size_t width = BASE_MAX(2 * m->width, 4);
    core_box *nodes = calloc(2 * width, sizeof *nodes);
    if (!nodes) return base_out_of_memory(err);
    if (m->used) memcpy(nodes + width, m->nodes + m->width, m->used * sizeof *nodes);
    for (size_t i = width - 1; i; i--) nodes[i] = union_below(nodes, i);
    free(m->nodes);
    m->nodes = nodes;
    m->width = width;
    return true;
}

/* Most changes stop a few levels up. */
static void set_leaf(member_totals *m, size_t leaf, core_box box)
{
    for (size_t i = m->width + leaf; memcmp(&m->nodes[i], &box, sizeof box) != 0; i /= 2) {
        m->nodes[i] = box;
        if (i == 1) break;
        box = union_below(m->nodes, i / 2);
    }
}

bool sparse_tile_totals_set(sparse_tile_totals *totals, uint32_t number, uint32_t member,
                            const dense_partial_stats *cells, gridstep_error *err)
{
    tile_entry *tile = &totals->tiles[number];
    member_totals *m = &totals->members[member];
    if (!tile->leaf) {
        if (m->used == m->width && !widen(m, err)) return false;
        tile->leaf = (uint32_t)++m->used;
    }
    core_stats now = {0};
    dense_partial_stats_add(&now, cells);
    m->population += now.population - tile->population;
    m->hash += now.hash - tile->hash;
    tile->population = now.population;
    tile->hash = now.hash;
    set_leaf(m, tile->leaf - 1, now.live);
    return true;
}

core_stats sparse_tile_totals_of(const sparse_tile_totals *totals, uint32_t member)
{
    const member_totals *m = &totals->members[member];
    if (!m->used) return (core_stats){0};
    return (core_stats){.live = m->nodes[1], .population = m->population, .hash = m->hash};
}
