/* stencil_cpu_layout.cl: the rows that stencil_cpu.cl steps, and the way to and from a grid's.
 *
 * A row is `length` vectors. Loading a vector's neighbours along x from between two others costs
 * double. So a row that is FOLDED is cut into a segment for each lane, and vector j holds cell j of
 * every segment: the neighbours are then the vectors before and after. REACH_X more vectors at each
 * end hold the cells just past the segments' ends, as if the row were a ring.
 *
 * Generated: FOLDED. */

/* From a cell to the next along x, in numbers; and from a vector's cells to the next one's. */
#define CELL_STEP (FOLDED ? WIDTH : 1)
#define VECTOR_STEP (FOLDED ? 1 : WIDTH)

/* Which of a row's cells vector j holds. */
INLINE V(int) cells_in(int j, int length)
{
    return j * VECTOR_STEP + LANES * (FOLDED ? length : 1);
}

INLINE void close_row(global number *row, int length)
{
    for (int i = 0; FOLDED && i < REACH_X; i++) {
        VECTOR_AT(row, -1 - i) = TURN_UP(VECTOR_AT(row, length - 1 - i));
        VECTOR_AT(row, length + i) = TURN_DOWN(VECTOR_AT(row, i));
    }
}

/* Folding goes through `spare`, and may touch WIDTH vectors past the end of either row. */
APART void load_row(global const cell *from, int size, int x, global number *row, int length,
                    global number *spare)
{
    global const number *flat = (global const number *)(from + x);
    if (!FOLDED || CELL_BITS == 8 || size - x < (length + 1) * WIDTH) {
        global number *to = FOLDED ? spare : row;
        flat = to;
        load_round(from, size, x, to, length * WIDTH);
    }
    for (long j = 0; FOLDED && j < length; j += WIDTH)
        transpose(flat + j, length, row + j * WIDTH, WIDTH);
    close_row(row, length);
}

/* Going backwards, each segment's start mends what the segment before wrote past its own end. */
APART void store_row(global const number *row, int length, int first, int count, global cell *to,
                     global number *spare)
{
    for (long j = (length - 1) / WIDTH * WIDTH; FOLDED && j >= 0; j -= WIDTH)
        transpose(row + j * WIDTH, WIDTH, spare + j, length);
    store_cells((FOLDED ? spare : row) + first, to, count);
}
