/* cells.cl: runs of cells, as a CPU's kernels for models hold them in vectors. */

#if WIDTH == 8
#define LANES ((int8)(0, 1, 2, 3, 4, 5, 6, 7))
#else
#define LANES ((int4)(0, 1, 2, 3))
#endif

#define VECTOR_AT(row, j) (*(global numbers *)((row) + (j) * (long)WIDTH))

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
    COPY_RUN(NUMBER, loose_numbers, loose_cells);
}

INLINE void store_cells(global const number *from, global cell *to, int count)
{
    COPY_RUN(CELL, loose_cells, loose_numbers);
}
