/* window.cl: a tile of sparse.cl with HALO cells of its neighbours all round, which is enough to
 * take it through a round. Generated: HALO, from 1 to 64. */

#define WINDOW (64 + 2 * HALO)
#define WINDOW_WORDS ((WINDOW + 63) / 64)

typedef struct {
    INPUT ulong *cells;
    local const uint *around; /* the nine tiles */
    int top, bottom;          /* no row outside these holds anything */
    global uchar *scratch;    /* the group's own */
    member entry;             /* has the rule's data and parity, and the window's plan */
    global const uint *data;
    uint steps, parity;
} tile_window;

/* Word i of a row of the window. Its bits past the window's width are garbage. */
INLINE ulong window_word(const tile_window *w, uint row, uint plane, uint i)
{
    const uint y = row + 64 - HALO, word = 64 * plane + y % 64;
    local const uint *const line = w->around + y / 64 * 3;
    return straddle(w->cells[(ulong)line[i] * 64 * PLANES + word],
                    i < 2 ? w->cells[(ulong)line[i + 1] * 64 * PLANES + word] : 0, 64 - HALO);
}

/* The tile's own cells in a run of a window. */
INLINE ulong middle_of(ulong first, ulong second)
{
    return HALO == 64 ? second : straddle(first, second, HALO);
}

/* A family's file, or window_grid.cl, defines these:
 *   stepped        the type of what a work-item keeps of the result
 *   step_window    steps a window; all of a group's work-items call it together
 *   stepped_word   one row and plane of the tile itself, from the result */
