/* offsets.cl: finds where each offset leads near a side, once for all the reads that share it.
 * Generated: ALTERS_VALUES, whether any slot has a fixed or antisymmetric side, and IS_WIDE, from
 * planner_is_wide. */

#define NEEDS_LONG_INDEX (1L * MAX_X * MAX_Y > 0xFFFFFFFFL / MAX_Z)

#if NEEDS_LONG_INDEX
typedef long cell_index;
#else
typedef uint cell_index;
#endif

/* Where an offset along one axis leads, and what the boundary does to the value there. */
typedef struct {
    cell_index index;
    effect effect;
} resolved_offset;

INLINE resolved_offset resolve_offset(int place, int offset, int size, long stride,
                                      const edge sides[2])
{
    resolved_offset c = {0};
    cross(&place, offset, size, offset > 0 ? sides[1] : sides[0], &c.effect);
    c.index = place * stride;
#if PTX && IS_WIDE &&                                                                              \
    !NEEDS_LONG_INDEX /* or NVIDIA takes seconds to reason about every pair of reads */
    asm("mov.b32 %0, %0;" : "+r"(c.index));
#endif
    return c;
}

#if ALTERS_VALUES
#define WITH_BOUNDARY(c, inside) with_effect((c).effect, inside)
#else
#define WITH_BOUNDARY(c, inside) (inside)
#endif

/* Fills list[slot][REACH + offset], given the slots' `arrays`. */
#define RESOLVE_OFFSETS(list, A, axis, place, stride)                                              \
    EACH (slot, SLOTS)                                                                             \
        EACH (i, 2 * REACH_##A + 1)                                                                \
    list[slot][i] =                                                                                \
        resolve_offset(place, i - REACH_##A, SIZE_##A, stride, arrays[slot].edges + 2 * axis)
