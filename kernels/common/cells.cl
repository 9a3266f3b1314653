/* cells.cl: copies runs of cells between a grid and the numbers that a CPU's kernels step. */

/* The last vector overlaps the one before. */
#define COPY_RUN(TO_TYPE, to_vector, from_vector)                                                  \
    for (long i = 0; i < count - WIDTH; i += WIDTH)                                                \
        *(global to_vector *)(to + i) = TO(TO_TYPE, *(global const from_vector *)(from + i));      \
    if (count >= WIDTH)                                                                            \
        *(global to_vector *)(to + count - WIDTH) =                                                \
            TO(TO_TYPE, *(global const from_vector *)(from + count - WIDTH));                      \
    else                                                                                           \
        EACH (i, WIDTH - 1)                                                                        \
            if (i < count) to[i] = from[i];

INLINE void load_cells(global const cell *from, global number *to,
                       int count){COPY_RUN(NUMBER, loose_numbers, loose_cells)}

INLINE void store_cells(global const number *from, global cell *to, int count)
{
    COPY_RUN(CELL, loose_cells, loose_numbers)
}
