/* The members that hold a rule's cells, for their writer and their reader. */
#ifndef FORMATS_SNAPSHOT_CELLS_H
#define FORMATS_SNAPSHOT_CELLS_H

#include "core/tiles.h"
#include "formats/snapshot.h"

/* The bytes that are moved at once, unless a single row has more. */
enum { SNAPSHOT_BAND_BYTES = 1 << 20 };

typedef struct {
    base_label name;
    npy_header header;
} snapshot_member;

static inline size_t snapshot_row_bytes(core_box grid)
{
    return base_ceil_div((uint64_t)grid.size[CORE_X], 8);
}

static inline snapshot_member snapshot_packed(const char *prefix, core_box grid, int planes)
{
    return (snapshot_member){
        base_label_of("%scells_packed", prefix),
        {'u', 1, .axes = 3,
         .shape = {planes, grid.size[CORE_Y], (int64_t)snapshot_row_bytes(grid)}}};
}

static inline snapshot_member snapshot_tiles(const char *prefix, int64_t count, int planes)
{
    return (snapshot_member){
        base_label_of("%stiles_packed", prefix),
        {'u', 1, .axes = 4, .shape = {count, planes, CORE_TILE_SIDE, CORE_TILE_SIDE / 8}}};
}

static inline snapshot_member snapshot_origins(const char *prefix, int64_t count)
{
    return (snapshot_member){base_label_of("%stile_origins", prefix),
                             {'i', 8, .axes = 2, .shape = {count, CORE_AXES}}};
}

#endif
