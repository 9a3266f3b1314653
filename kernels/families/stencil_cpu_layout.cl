/* stencil_cpu_layout.cl: the rows that stencil_cpu.cl steps, and how they are loaded and stored.
 *
 * A row is `length` vectors. Loading a vector's neighbours along x from between two others costs
 * double. So a row that is SEGMENTED is cut into a segment for each lane, and vector j holds cell j
 * of every segment: the neighbours are then the vectors before and after. REACH_X more vectors at
 * each end hold the cells just past the segments' ends, as if the row were a ring.
 *
 * Generated: SEGMENTED. */

/* From a cell to the next along x, in numbers; and from a vector's cells to the next one's. */
#define CELL_STEP (SEGMENTED ? WIDTH : 1)
#define VECTOR_STEP (SEGMENTED ? 1 : WIDTH)

/* Which of a row's cells vector j holds. */
INLINE V(int) cells_in(int j, int length)
{
    return j * VECTOR_STEP + LANES * (SEGMENTED ? length : 1);
}

INLINE void close_row(global number *row, int length)
{
    for (int i = 0; SEGMENTED && i < REACH_X; i++) {
        VECTOR_AT(row, -1 - i) = ROTATE_UP(VECTOR_AT(row, length - 1 - i));
        VECTOR_AT(row, length + i) = ROTATE_DOWN(VECTOR_AT(row, i));
    }
}

/* Segmenting goes through `staging`, and may touch WIDTH vectors past the end of either row. */
NOINLINE void load_row(global const cell *from, int size, int x, global number *row, int length,
                       global number *staging)
{
    global const number *flat = (global const number *)(from + x);
    if (!SEGMENTED || CELL_BITS == 8 || size - x < (length + 1) * WIDTH) {
        global number *to = SEGMENTED ? staging : row;
        flat = to;
        load_wrapped(from, size, x, to, length * WIDTH);
    }
    for (long j = 0; SEGMENTED && j < length; j += WIDTH)
        transpose(flat + j, length, row + j * WIDTH, WIDTH);
    close_row(row, length);
}

/* It goes backwards, so each segment's start overwrites what the segment before wrote past its end.
 */
NOINLINE void store_row(global const number *row, int length, int first, int count, global cell *to,
                        global number *staging)
{
    for (long j = (length - 1) / WIDTH * WIDTH; SEGMENTED && j >= 0; j -= WIDTH)
        transpose(row + j * WIDTH, WIDTH, staging + j, length);
    store_cells((SEGMENTED ? staging : row) + first, to, count);
}
