/* patches.cl: for kernels whose lanes each hold a small block ("patch") of cells in registers.
 *
 * Along each axis a patch is made of runs of cells, which never cross a side of the grid or a tile.
 *
 * Generated:
 *   PATCH_X, RUN_X   the cells along x in a patch, and in a run
 *   PACKET           the cells in one aligned load or store
 *   WALLED_*         1 if no slot wraps round that axis */

#if PACKET == 1
typedef cell packed;
#else
typedef JOIN(CELL, PACKET) packed;
#endif

typedef union {
    packed whole;
    cell each[PACKET];
} packet;

/* The coordinate of cell i of a patch. It is written so that the compiler can tell that most cells
 * cannot lie on a side. */
INLINE int place_in_patch(int first, int i, int run, int size, int slack)
{
    return (int)((uint)wrap(first + i / run * run, size, slack) / run * run) + i % run;
}

/* The coordinate to give to EDGE_UPDATE. A cell beyond a wall affects no other, so it need not
 * wrap. The compiler can then tell that most cells are not on a side, whatever the grid's size. */
#define APPARENT(A, unwrapped, place) (WALLED_##A ? (unwrapped) : (place))

/* Adds 0 to the coordinates of cell n, in a way that seems to depend on n. Otherwise the compiler
 * would copy the loop over a patch for each side that a cell might be on, before unrolling it. That
 * costs many registers, and seconds of build time. */
INLINE places varying(places at, int n, int cells)
{
    return (places){at.x + n / cells, at.y + n / cells, at.z + n / cells};
}

/* How many patches away cell i of a patch's row or column is, for an i that may lie outside it. */
INLINE int patches_away(int i, int patch_size)
{
    return i < 0 ? (i + 1) / patch_size - 1 : i / patch_size;
}

/* Lanes shuffle 32 bits at a time. */
#define NUMBER_WORDS (sizeof(number) / 4)
typedef union {
    number whole;
    uint words[NUMBER_WORDS];
} number_words;

/* The flag starts as zero, and is NaN from the first value that is not finite. */
INLINE number check_finite_one(number nan_flag, number value)
{
#if IS_REAL
    nan_flag = fma(value, (number)0, nan_flag);
#endif
    return nan_flag;
}
