/* stencil_direct.cl: one step of any model, read straight from memory. It needs a WIDTH of 1.
 *
 * Generated:
 *   CELLS_PER_ITEM
 *   MEETS_FIXED   whether any slot has a fixed side
 *   IS_WIDE       1 for an update too long to compile twice. Every cell then counts as near a side,
 *                 which costs little where loads set the pace. */

#define IS_VAST (1L * MOST_X * MOST_Y > 0xFFFFFFFFL / MOST_Z)

/* Each READ is kept to a few operations, since a wide stencil has hundreds to compile. */
#define READ(slot, a, dx, dy, dz)                                                                  \
    ((number)here[slot * SLOT_STRIDE + ((long)dz * SIZE_Y + dy) * SIZE_X + dx])

INLINE void update_inner(WORLD, global const LIVE cell *here, places at, number results[SLOTS])
{
    const bool careful = false;
    UPDATE
}

#undef READ

#if IS_VAST
typedef long cell_index;
#else
typedef uint cell_index;
#endif

/* Where an offset along one axis leads. */
typedef struct {
    cell_index index;
    bool is_outside;
    number outside;
} crossing;

INLINE crossing find_crossing(int place, int offset, int size, long stride, edge low, edge high)
{
    crossing c = {0, false, 0};
    cross(&place, offset, size, offset > 0 ? high : low, &c.is_outside, &c.outside);
    c.index = place * stride;
#if PTX && IS_WIDE && !IS_VAST /* or NVIDIA takes seconds to reason about every pair of reads */
    asm("mov.b32 %0, %0;" : "+r"(c.index));
#endif
    return c;
}

INLINE number unless_outside(const crossing *c, number inside)
{
    const number outside = c->outside;
    return c->is_outside ? outside : inside;
}

#if !MEETS_FIXED
#define unless_outside(c, inside) (inside)
#endif

#define ACROSS(field, x, y, z)                                                                     \
    unless_outside(                                                                                \
        &z, unless_outside(&y, unless_outside(&x, (number)(field)[z.index + y.index + x.index])))
#define READ(slot, a, dx, dy, dz)                                                                  \
    ACROSS(in + slot * SLOT_STRIDE, xs[slot][REACH_X + dx], ys[slot][REACH_Y + dy],                \
           zs[slot][REACH_Z + dz])

INLINE void update_near_side(WORLD, global const LIVE cell *in, places at, number results[SLOTS])
{
    const array arrays[SLOTS] = {SLOT_ARRAYS};
    crossing xs[SLOTS][2 * REACH_X + 1], ys[SLOTS][2 * REACH_Y + 1], zs[SLOTS][2 * REACH_Z + 1];
    EACH (slot, SLOTS) {
        const edge *e = arrays[slot].edges;
        EACH (i, 2 * REACH_X + 1)
            xs[slot][i] = find_crossing(at.x, i - REACH_X, SIZE_X, 1, e[0], e[1]);
        EACH (i, 2 * REACH_Y + 1)
            ys[slot][i] = find_crossing(at.y, i - REACH_Y, SIZE_Y, SIZE_X, e[2], e[3]);
        EACH (i, 2 * REACH_Z + 1)
            zs[slot][i] =
                find_crossing(at.z, i - REACH_Z, SIZE_Z, (long)SIZE_X * SIZE_Y, e[4], e[5]);
    }
    const bool careful = true;
    UPDATE
}

#undef READ

APART bool take_stretch(const surroundings *given, task job, local void *room)
{
    if (!job.is_wanted) return false;
    const surroundings own = *given, *const world = &own;
    bool is_bad = false;
    for (int i = 0; i < CELLS_PER_ITEM; i++) {
        const long n = ((long)job.number * CELLS_PER_ITEM + i) * GROUP + get_local_id(0);
        if (n >= CELLS) break;
        const ulong row = IS_VAST ? n / SIZE_X : (uint)n / SIZE_X;
        const places at = {n - row * SIZE_X, AXES < 3 ? row : row % SIZE_Y,
                           AXES < 3 ? 0 : row / SIZE_Y};
        number results[SLOTS];
        if (IS_WIDE || is_near_side(at.x, 1, SIZE_X, max(REACH_X, CARE_X)) ||
            is_near_side(at.y, 1, SIZE_Y, max(REACH_Y, CARE_Y)) ||
            is_near_side(at.z, 1, SIZE_Z, max(REACH_Z, CARE_Z)))
            update_near_side(world, job.in, at, results);
        else
            update_inner(world, job.in + n, at, results);
        UNROLLED
        for (int slot = 0; slot < SLOTS; slot++) {
            job.out[slot * SLOT_STRIDE + n] = results[slot];
            is_bad |= IS_BAD(results[slot]);
        }
    }
    return is_bad;
}
