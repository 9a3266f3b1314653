/* stencil_direct.cl: one step of any model, read straight from memory. It needs a WIDTH of 1.
 * Generated: CELLS_PER_ITEM. */

#define READ(slot, a, dx, dy, dz) LOOK(in, a, dx, dy, dz)

INLINE void update_from_memory(global const cell *in, surroundings world, places at, bool careful,
                               number results[SLOTS]){UPDATE}

#undef READ

KERNEL void advance_once(ADVANCE_PARAMETERS)
{
    if (follows_fault(faults, stamp)) return;
    const surroundings world = {constants, params, seed, time};
    bool is_bad = false;
    for (int i = 0; i < CELLS_PER_ITEM; i++) {
        const long n = ((long)get_group_id(0) * CELLS_PER_ITEM + i) * GROUP + get_local_id(0);
        if (n >= CELLS) break;
        const ulong row = CELLS > UINT_MAX ? n / SIZE_X : (uint)n / SIZE_X;
        const places at = {n - row * SIZE_X, AXES < 3 ? row : row % SIZE_Y,
                           AXES < 3 ? 0 : row / SIZE_Y};
        number results[SLOTS];
        if (is_near_side(at.x, 1, SIZE_X, max(REACH_X, CARE_X)) ||
            is_near_side(at.y, 1, SIZE_Y, max(REACH_Y, CARE_Y)) ||
            is_near_side(at.z, 1, SIZE_Z, max(REACH_Z, CARE_Z)))
            update_from_memory(in, world, at, true, results);
        else
            update_from_memory(in, world, at, false, results);
        UNROLLED
        for (int slot = 0; slot < SLOTS; slot++) {
            out[slot * SLOT_STRIDE + n] = results[slot];
            is_bad |= IS_BAD(results[slot]);
        }
    }
    if (is_bad) report_fault(faults, stamp);
}
