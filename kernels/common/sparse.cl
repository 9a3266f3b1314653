/* sparse.cl: the unbounded plane as tiles of 64x64 cells, of which only the occupied ones exist.
 *
 * A tile's cells are a word for each row of each plane in turn, at the same place in both of the
 * stepper's buffers. A hash table finds a tile by its coordinates, and nothing else links them.
 * Tile 0 is always empty and stands for every absent one. Free tiles are empty in both buffers, so
 * it makes no difference whether a reader finds one that is just being added.
 *
 * Each round has a number and a list of the tiles that are awake for it. One more list has the
 * tiles that have changed, for src/backends/sparse/tile_changes.h. The structs are in atlas.c and
 * atlas.h there too. */

typedef struct {
    long x, y;     /* in tiles */
    ulong rows[2]; /* those that are not empty, in each buffer */
    uint member;
    uint woken_for;  /* the last round on whose list it was put */
    uint changed_in; /* the last round that changed it, if it is on the list of changes; else 0 */
    uint disturbed;  /* a bit for each neighbour that those changes were within any round's reach of
                      */
} tile;

typedef struct {
    ulong visits;      /* the lists' lengths, summed */
    uint counts[3];    /* of the lists of this round, the next and the one after, by round % 3 */
    uint spare, taken; /* the free list's length, and how many were asked of it */
    uint stalled_at;   /* if not 0, the round whose list lacks tiles for want of room */
    uint found;        /* by `census` */
    uint changed;      /* the length of the list of changes */
    uint unused[2];
} ledger;

/* `numbers` is the free list, the lists of even and odd rounds, and the list of changes, each
 * `capacity` long. */
#define ATLAS_PARAMETERS                                                                           \
    global volatile ledger *book, global volatile tile *tiles, global volatile uint *numbers,      \
        global volatile uint *slots, uint capacity, uint slot_mask

typedef struct {
    global volatile ledger *book;
    global volatile tile *tiles;
    global volatile uint *numbers, *slots;
    uint capacity, slot_mask;
} atlas;

#define ATLAS                                                                                      \
    {                                                                                              \
        book, tiles, numbers, slots, capacity, slot_mask                                           \
    }

typedef struct {
    long x, y;
    uint member;
} site;

/* Neighbours are numbered 0 to 8 in reading order, and the tile itself is 4. */
INLINE site site_near(const atlas *a, uint number, int neighbour)
{
    const site s = {a->tiles[number].x + neighbour % 3 - 1, a->tiles[number].y + neighbour / 3 - 1,
                    a->tiles[number].member};
    return s;
}

INLINE uint first_slot(const atlas *a, site s)
{
    const ulong mixed =
        s.x * 0x9E3779B97F4A7C15UL + s.y * 0xC2B2AE3D27D4EB4FUL + s.member * 0x165667B19E3779F9UL;
    return ((mixed ^ mixed >> 29) * 0xBF58476D1CE4E5B9UL >> 32) & a->slot_mask;
}

INLINE bool is_at(const atlas *a, uint number, site s)
{
    return a->tiles[number].x == s.x && a->tiles[number].y == s.y &&
           a->tiles[number].member == s.member;
}

/* The table is at most half full, so every search ends. */
INLINE uint find_tile(const atlas *a, site s)
{
    for (uint slot = first_slot(a, s);; slot = (slot + 1) & a->slot_mask) {
        const uint number = a->slots[slot];
        if (!number || is_at(a, number, s)) return number;
    }
}

/* Returns whichever tile holds the site in the end. */
INLINE uint enter_tile(const atlas *a, uint number, site s)
{
    for (uint slot = first_slot(a, s);; slot = (slot + 1) & a->slot_mask) {
        const uint holder = atomic_cmpxchg(a->slots + slot, 0, number);
        if (!holder || is_at(a, holder, s)) return holder ? holder : number;
    }
}

/* If two work-items add a tile at one site, the loser's lies unused until `collect`. */
INLINE uint add_tile(const atlas *a, site s)
{
    const uint place = atomic_inc(&a->book->taken);
    if (place >= a->book->spare) return 0;
    const uint number = a->numbers[place];
    a->tiles[number].x = s.x;
    a->tiles[number].y = s.y;
    a->tiles[number].member = s.member;
    fence_device(a->book->unused);
    return enter_tile(a, number, s);
}

INLINE global volatile uint *list_of(const atlas *a, uint round)
{
    return a->numbers + (ulong)(1 + round % 2) * a->capacity;
}

INLINE global volatile uint *list_of_changes(const atlas *a)
{
    return a->numbers + 3UL * a->capacity;
}

/* `number` is what find_tile gave for the site. */
APART void wake(const atlas *a, uint number, site s, uint round)
{
    if (!number) number = find_tile(a, s);
    if (!number) number = add_tile(a, s);
    if (!number)
        atomic_xchg(&a->book->stalled_at, round);
    else if (a->tiles[number].woken_for != round &&
             atomic_xchg(&a->tiles[number].woken_for, round) != round)
        list_of(a, round)[atomic_inc(&a->book->counts[round % 3])] = number;
}

/* A bit for each of three tiles side by side that has one of these cells of the middle one within
 * `reach`. */
INLINE uint neighbours_across(ulong some, uint reach)
{
    return (some & low_bits(reach) ? 1 : 0) | (some ? 2 : 0) | (some >> (64 - reach) ? 4 : 0);
}
