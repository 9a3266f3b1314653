/* crossings.cl: where offsets lead near a side, found once for all the reads that share them.
 * Generated: ALTERS_VALUES, whether any slot has a fixed or antisymmetric side, and IS_WIDE, from
 * planner_is_wide. */

#define IS_VAST (1L * MAX_X * MAX_Y > 0xFFFFFFFFL / MAX_Z)

#if IS_VAST
typedef long cell_index;
#else
typedef uint cell_index;
#endif

/* For an offset along one axis. */
typedef struct {
    cell_index index;
    effect effect;
} crossing;

INLINE crossing find_crossing(int place, int offset, int size, long stride, const edge sides[2])
{
    crossing c = {0};
    cross(&place, offset, size, offset > 0 ? sides[1] : sides[0], &c.effect);
    c.index = place * stride;
#if PTX && IS_WIDE && !IS_VAST /* or NVIDIA takes seconds to reason about every pair of reads */
    asm("mov.b32 %0, %0;" : "+r"(c.index));
#endif
    return c;
}

#if ALTERS_VALUES
#define CROSSED(c, inside) with_effect((c).effect, inside)
#else
#define CROSSED(c, inside) (inside)
#endif

/* Fills list[slot][REACH + offset], given the slots' `arrays`. */
#define FIND_CROSSINGS(list, A, axis, place, stride)                                               \
    EACH (slot, SLOTS)                                                                             \
        EACH (i, 2 * REACH_##A + 1)                                                                \
    list[slot][i] =                                                                                \
        find_crossing(place, i - REACH_##A, SIZE_##A, stride, arrays[slot].edges + 2 * axis)
