/* tiles.cl: how the kernels that take several steps see a grid.
 *
 * They stream along its last axis, a plane at a time. A plane has rows, and a row runs along x. In
 * two dimensions a plane is a single row, and in one the whole grid is a single plane. A work-group
 * produces a tile of TILE_X by TILE_ROWS by TILE_PLANES cells, all three generated, and reads round
 * it as on a torus. */

#if AXES == 3
#define OF_ROWS(name) name##_Y
#define OF_PLANES(name) name##_Z
#define ROW_OFFSET(dy, dz) (dy)
#define PLANE_OFFSET(dy, dz) (dz)
#define PLACES(x, row, plane) ((places){x, ALL(int, row), ALL(int, plane)})
#else
#define OF_ROWS(name) name##_Z
#define OF_PLANES(name) name##_Y
#define ROW_OFFSET(dy, dz) 0
#define PLANE_OFFSET(dy, dz) (dy)
#define PLACES(x, row, plane) ((places){x, ALL(int, plane), ALL(int, 0)})
#endif

#define ROWS OF_ROWS(SIZE)
#define PLANES OF_PLANES(SIZE)
#define REACH_ROWS OF_ROWS(REACH)
#define REACH_PLANES OF_PLANES(REACH)
#define CARE_ROWS OF_ROWS(CARE)
#define CARE_PLANES OF_PLANES(CARE)

typedef struct {
    int x, row, plane;
} spot;

INLINE spot tile_corner(WORLD, uint tile)
{
    const uint across = CEIL_DIV(SIZE_X, TILE_X), down = CEIL_DIV(ROWS, TILE_ROWS);
    const spot corner = {tile % across * TILE_X, tile / across % down * TILE_ROWS,
                         tile / across / down * TILE_PLANES};
    return corner;
}

INLINE spot tile_size(WORLD, spot corner)
{
    const spot size = {min(TILE_X, SIZE_X - corner.x), min(TILE_ROWS, ROWS - corner.row),
                       min(TILE_PLANES, PLANES - corner.plane)};
    return size;
}

INLINE long row_index(WORLD, int slot, int row, int plane)
{
    return slot * SLOT_STRIDE + ((long)plane * ROWS + row) * SIZE_X;
}
