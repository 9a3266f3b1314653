/* patches.cl: for kernels whose lanes each hold a patch of cells, PATCH_X of them along x.
 *
 * Along each axis a patch is made of runs, which never straddle a side of the grid or of a tile.
 * Generated: RUN_X, the cells in one along x, PACKET, those in one aligned load or store; and
 * WALLED_*, set if no slot wraps round that axis. */

#if PACKET == 1
typedef cell packed;
#else
typedef JOIN(CELL, PACKET) packed;
#endif

typedef union {
    packed whole;
    cell each[PACKET];
} packet;

/* Where cell i of a patch is on the grid. From the way that this is put, the compiler learns that
 * most cells cannot lie on a side. */
INLINE int place_in_patch(int first, int i, int run, int size, int slack)
{
    return (int)((uint)wrap(first + i / run * run, size, slack) / run * run) + i % run;
}

/* The place to give to EDGE_UPDATE. Beyond a wall a cell matters to no other, so it need not wrap.
 * The compiler then learns the same as above, whatever the length of the side. */
#define SEEMING(A, unwrapped, place) (WALLED_##A ? (unwrapped) : (place))

/* Adds nothing to the place of cell n, in a single loop over a patch's cells. A place that did not
 * seem to vary would let the compiler copy that loop for each side that it might be on, before
 * unrolling it. That costs many registers, and seconds. */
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
} wording;

/* An alarm starts as zero, and is NaN from the first value that is not finite. */
INLINE number heed_one(number alarm, number value)
{
#if IS_REAL
    alarm = fma(value, (number)0, alarm);
#endif
    return alarm;
}
