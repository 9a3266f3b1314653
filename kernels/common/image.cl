/* image.cl: the blocks of a picture, as in src/core/sampling.h, and the buffer in which it is made.
 */

#define PART(type, buffer, place) ((global type *)((buffer) + (place)))
#define EDGES(buffer, e, axis) PART(const long, buffer, (e).edges[axis])

/* Runs its body for this work-item's share of a rectangle, with one division for a whole row. */
#define FOR_SHARE_2D(i, columns, j, rows)                                                          \
    for (ulong                                                                                     \
             share_n = share_start((ulong)(columns) * (rows), get_group_id(0)) + get_local_id(0),  \
             share_end = share_start((ulong)(columns) * (rows), get_group_id(0) + 1);              \
         share_n < share_end;)                                                                     \
        for (uint j = share_n / (columns), i = share_n - (ulong)j * (columns);                     \
             i < (columns) && share_n < share_end; i += GROUP, share_n += GROUP)
