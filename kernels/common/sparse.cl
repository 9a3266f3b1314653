/* sparse.cl: the unbounded plane as tiles of 64x64 cells, of which only the occupied ones exist.
 *
 * A tile's cells are a word for each row of each plane in turn, at the same place in both of the
 * stepper's buffers. A hash table finds a tile by its coordinates, and nothing else links them.
 * Tile 0 is always empty and stands for every absent one. Free tiles are empty in both buffers, so
 * it makes no difference whether a reader finds one that is just being added.
 *
 * Each round has a number and a list of the tiles that are awake for it. One more list has the
 * tiles that have changed, for src/backends/sparse/tile_changes.h. kernels/shared/tile_pool.h has
 * the records. */

typedef sparse_tile tile;

/* `numbers` holds the lists of tiles, each `capacity` long. `slots` is the hash table. */
#define POOL_PARAMETERS                                                                            \
    global volatile sparse_counters *counters, global volatile tile *tiles,                        \
        global volatile uint *numbers, global volatile uint *slots, uint capacity, uint slot_mask

typedef struct {
    global volatile sparse_counters *counters;
    global volatile tile *tiles;
    global volatile uint *numbers, *slots;
    uint capacity, slot_mask;
} tile_pool;

#define TILE_POOL                                                                                  \
    {                                                                                              \
        counters, tiles, numbers, slots, capacity, slot_mask                                       \
    }

typedef struct {
    long x, y;
    uint member;
} tile_key;

/* Neighbours are numbered 0 to 8 in reading order, and the tile itself is 4. */
INLINE tile_key neighbour_key(const tile_pool *a, uint number, int neighbour)
{
    const tile_key s = {a->tiles[number].x + neighbour % 3 - 1,
                        a->tiles[number].y + neighbour / 3 - 1, a->tiles[number].member};
    return s;
}

INLINE uint first_slot(const tile_pool *a, tile_key s)
{
    const ulong mixed =
        s.x * 0x9E3779B97F4A7C15UL + s.y * 0xC2B2AE3D27D4EB4FUL + s.member * 0x165667B19E3779F9UL;
    return ((mixed ^ mixed >> 29) * 0xBF58476D1CE4E5B9UL >> 32) & a->slot_mask;
}

INLINE bool is_at(const tile_pool *a, uint number, tile_key s)
{
    return a->tiles[number].x == s.x && a->tiles[number].y == s.y &&
           a->tiles[number].member == s.member;
}

/* The table is at most half full, so every search ends. */
INLINE uint find_tile(const tile_pool *a, tile_key s)
{
    for (uint slot = first_slot(a, s);; slot = (slot + 1) & a->slot_mask) {
        const uint number = a->slots[slot];
        if (!number || is_at(a, number, s)) return number;
    }
}

/* Inserts a tile into the hash table, and returns whichever tile holds the key in the end. */
INLINE uint enter_tile(const tile_pool *a, uint number, tile_key s)
{
    for (uint slot = first_slot(a, s);; slot = (slot + 1) & a->slot_mask) {
        const uint holder = atomic_cmpxchg(a->slots + slot, 0, number);
        if (!holder || is_at(a, holder, s)) return holder ? holder : number;
    }
}

/* Returns 0 if no tile is free. If two work-items add the same key, one of the two tiles stays
 * unused until `collect`. */
INLINE uint add_tile(const tile_pool *a, tile_key s)
{
    const uint place = atomic_inc(&a->counters->taken);
    if (place >= a->counters->free_count) return 0;
    const uint number = a->numbers[place];
    a->tiles[number].x = s.x;
    a->tiles[number].y = s.y;
    a->tiles[number].member = s.member;
    fence_device(a->counters->unused);
    return enter_tile(a, number, s);
}

INLINE global volatile uint *list_of(const tile_pool *a, uint round)
{
    return a->numbers + (ulong)(SPARSE_AWAKE_LISTS + round % 2) * a->capacity;
}

INLINE global volatile uint *list_of_changes(const tile_pool *a)
{
    return a->numbers + (ulong)SPARSE_CHANGED_LIST * a->capacity;
}

/* Puts a tile on a round's list, adding it if it is absent. `number` is the tile's, or 0 if
 * unknown. */
NOINLINE void wake(const tile_pool *a, uint number, tile_key s, uint round)
{
    if (!number) number = find_tile(a, s);
    if (!number) number = add_tile(a, s);
    if (!number)
        atomic_xchg(&a->counters->stalled_at, round);
    else if (a->tiles[number].woken_for != round &&
             atomic_xchg(&a->tiles[number].woken_for, round) != round)
        list_of(a, round)[atomic_inc(&a->counters->counts[round % 3])] = number;
}

/* Takes some cells of a tile's row. Returns a bit for each of the left neighbour, the tile and the
 * right neighbour that is within `reach` of one. */
INLINE uint neighbours_across(ulong some, uint reach)
{
    return (some & low_bits(reach) ? 1 : 0) | (some ? 2 : 0) | (some >> (64 - reach) ? 4 : 0);
}
