/* vectors.cl: loads, stores and transposes the vectors of a CPU's kernels for models. */

#if WIDTH == 16
#define ROTATE_UP(v) (v).sf0123456789abcde
#define ROTATE_DOWN(v) (v).s123456789abcdef0
#define ZIP(u, v, i) u.s##i, v.s##i
#define ZIP_LOW(u, v)                                                                              \
    (numbers)(ZIP(u, v, 0), ZIP(u, v, 1), ZIP(u, v, 2), ZIP(u, v, 3), ZIP(u, v, 8), ZIP(u, v, 9),  \
              ZIP(u, v, a), ZIP(u, v, b))
#define ZIP_HIGH(u, v)                                                                             \
    (numbers)(ZIP(u, v, 4), ZIP(u, v, 5), ZIP(u, v, 6), ZIP(u, v, 7), ZIP(u, v, c), ZIP(u, v, d),  \
              ZIP(u, v, e), ZIP(u, v, f))
#elif WIDTH == 8
#define ROTATE_UP(v) (v).s70123456
#define ROTATE_DOWN(v) (v).s12345670
#define ZIP_LOW(a, b) (numbers)(a.s0, b.s0, a.s1, b.s1, a.s4, b.s4, a.s5, b.s5)
#define ZIP_HIGH(a, b) (numbers)(a.s2, b.s2, a.s3, b.s3, a.s6, b.s6, a.s7, b.s7)
#else
#define ROTATE_UP(v) (v).s3012
#define ROTATE_DOWN(v) (v).s1230
#define ZIP_LOW(a, b) (numbers)(a.s0, b.s0, a.s2, b.s2)
#define ZIP_HIGH(a, b) (numbers)(a.s1, b.s1, a.s3, b.s3)
#endif

/* Intel's CPU runtime takes shuffles apart into single lanes, and puts a long chain of them
 * together again badly. It leaves the instruction alone. */
#if defined(SPIR_VECTOR_BITS) && HAS_AVX512 && (WIDTH == 16 || (WIDTH == 8 && CELL_BITS == 64))
#if WIDTH == 16
#define PERMUTE(u, v, lanes) AS(NUMBER, x86_permute_16(as_int16(u), lanes, as_int16(v)))
#else
#define PERMUTE(u, v, lanes) as_double8(x86_permute_8(as_long8(u), TO(long, lanes), as_long8(v)))
#endif
#define ZIPPED_LANES (LANES % 2 * WIDTH + LANES / 2 + LANES / (WIDTH / 2) * (WIDTH / 4))
#define HALF_LANES (LANES + LANES / (WIDTH / 2) * (WIDTH / 2))
#undef ZIP_LOW
#undef ZIP_HIGH
#define ZIP_LOW(u, v) PERMUTE(u, v, ZIPPED_LANES)
#define ZIP_HIGH(u, v) PERMUTE(u, v, ZIPPED_LANES + WIDTH / 4)
#define LOW_HALVES(u, v) PERMUTE(u, v, HALF_LANES)
#define HIGH_HALVES(u, v) PERMUTE(u, v, HALF_LANES + WIDTH / 2)
#else
#define LOW_HALVES(u, v) (numbers)(u.lo, v.lo)
#define HIGH_HALVES(u, v) (numbers)(u.hi, v.hi)
#endif

#define VECTOR_AT(row, j) (*(global numbers *)((row) + (j) * (long)WIDTH))

/* As `wrap`, for places that are no more than `size` off the grid. */
INLINE V(int) wrap_near(V(int) at, int size)
{
    return at + (size & (at < 0)) - (size & (at >= size));
}

/* The last vector overlaps the one before. */
#define COPY_RUN(TO_TYPE, to_vector, from_vector)                                                  \
    for (long i = 0; i < count - WIDTH; i += WIDTH)                                                \
        *(global to_vector *)(to + i) = TO(TO_TYPE, *(global const from_vector *)(from + i));      \
    if (count >= WIDTH)                                                                            \
        *(global to_vector *)(to + count - WIDTH) =                                                \
            TO(TO_TYPE, *(global const from_vector *)(from + count - WIDTH));                      \
    else                                                                                           \
        EACH (i, WIDTH - 1)                                                                        \
            if (i < count) to[i] = from[i]

INLINE void load_cells(global const cell *from, global number *to, int count)
{
    COPY_RUN(NUMBER, unaligned_numbers, unaligned_cells);
}

INLINE void store_cells(global const number *from, global cell *to, int count)
{
    COPY_RUN(CELL, unaligned_cells, unaligned_numbers);
}

/* Loads `count` cells from x on, wrapping round a row of `size` as often as needed. */
INLINE void load_wrapped(global const cell *row, int size, int x, global number *to, int count)
{
    for (int run; count; count -= run, to += run, x = 0)
        load_cells(row + x, to, run = min(count, size - x));
}

/* Transposes WIDTH x WIDTH numbers. Only the first move crosses the middle of a vector, which is
 * slow. */
INLINE void transpose(global const number *from, long from_pitch, global number *to, long to_pitch)
{
    enum { HALF = WIDTH / 2 };
    numbers rows[WIDTH], zipped[WIDTH];
    EACH (i, HALF) {
        const numbers upper = *(global const unaligned_numbers *)(from + i * from_pitch);
        const numbers lower = *(global const unaligned_numbers *)(from + (HALF + i) * from_pitch);
        rows[i] = LOW_HALVES(upper, lower);
        rows[HALF + i] = HIGH_HALVES(upper, lower);
    }
    EACH (round, HALF / 4 + 1) {
        EACH (i, HALF) {
            const int first = i + i / (HALF / 2) * (HALF / 2);
            zipped[2 * i] = ZIP_LOW(rows[first], rows[first + HALF / 2]);
            zipped[2 * i + 1] = ZIP_HIGH(rows[first], rows[first + HALF / 2]);
        }
        EACH (i, WIDTH) rows[i] = zipped[i];
    }
    EACH (i, WIDTH) *(global unaligned_numbers *)(to + i * to_pitch) = rows[i];
}
