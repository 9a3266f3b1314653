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

#if WIDTH == 8
#define TURN_UP(v) (v).s70123456
#define TURN_DOWN(v) (v).s12345670
#define ZIP_LOW(a, b) (numbers)(a.s0, b.s0, a.s1, b.s1, a.s4, b.s4, a.s5, b.s5)
#define ZIP_HIGH(a, b) (numbers)(a.s2, b.s2, a.s3, b.s3, a.s6, b.s6, a.s7, b.s7)
#else
#define TURN_UP(v) (v).s3012
#define TURN_DOWN(v) (v).s1230
#define ZIP_LOW(a, b) (numbers)(a.s0, b.s0, a.s2, b.s2)
#define ZIP_HIGH(a, b) (numbers)(a.s1, b.s1, a.s3, b.s3)
#endif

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

/* Turns a square of numbers about its diagonal. Only its first move crosses a vector's middle,
 * which is the dear kind. */
INLINE void transpose(global const number *from, long from_pitch, global number *to, long to_pitch)
{
    enum { HALF = WIDTH / 2 };
    numbers rows[WIDTH], zipped[WIDTH];
    EACH (i, HALF) {
        const numbers upper = *(global const loose_numbers *)(from + i * from_pitch);
        const numbers lower = *(global const loose_numbers *)(from + (HALF + i) * from_pitch);
        rows[i] = (numbers)(upper.lo, lower.lo);
        rows[HALF + i] = (numbers)(upper.hi, lower.hi);
    }
    EACH (round, HALF / 2) {
        EACH (i, HALF) {
            const int first = i + i / (HALF / 2) * (HALF / 2);
            zipped[2 * i] = ZIP_LOW(rows[first], rows[first + HALF / 2]);
            zipped[2 * i + 1] = ZIP_HIGH(rows[first], rows[first + HALF / 2]);
        }
        EACH (i, WIDTH) rows[i] = zipped[i];
    }
    EACH (i, WIDTH) *(global loose_numbers *)(to + i * to_pitch) = rows[i];
}

/* Takes cells from x on, round the end of the grid's row as often as it takes. Folding goes through
 * `spare`, and may touch WIDTH vectors past the end of either row. */
APART void load_row(global const cell *from, int size, int x, global number *row, int length,
                    global number *spare)
{
    global const number *flat = (global const number *)(from + x);
    if (!FOLDED || CELL_BITS == 8 || size - x < (length + 1) * WIDTH) {
        global number *to = FOLDED ? spare : row;
        flat = to;
        for (int left = length * WIDTH, run; left; left -= run, to += run, x = 0)
            load_cells(from + x, to, run = min(left, size - x));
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
