/* init.cl: gives an array of a model its starting values. It needs a WIDTH of 1.
 * Generated: INITS, a block like UPDATE for each array, which ends with START; and FLUSHES, 1 for a
 * model that flushes subnormal numbers and has copies. */

#define READ(slot, a, dx, dy, dz) LOOK(input_buffer(world, slot), a, dx, dy, dz)
#define IF_CHOSEN(n) if (chosen == n)
#define START(a, value) store_numbers(to, a, a.start + n, value, 1)

NOINLINE void init_cells(task_context own, int chosen, global cell *to, int axis, portion cells)
{
    const task_context *world = &own;
    const bool careful = true;
    FOR_PORTION (n, cells) {
        places at = {n % SIZE_X, n / SIZE_X % SIZE_Y, n / SIZE_X / SIZE_Y};
        if (axis >= 0) at = (places){axis == 0 ? n : 0, axis == 1 ? n : 0, axis == 2 ? n : 0};
        INITS(IF_CHOSEN)
    }
}

/* `to` is one of the four buffers, and `axis` is the array's. */
KERNEL void init(global const cell *in, global cell *out, global cell *singles,
                 global const cell *constants, global const member *table, int chosen,
                 global cell *to, int axis)
{
    global const member *row = table + get_group_id(1);
    task_context own, *world = &own;
    enter(row, constants, world);
    own.in = in;
    own.out = out;
    own.singles = singles;
    /* Mesa's llvmpipe would read size[-1], even in a branch that is not taken. */
    const long side = axis == 0 ? own.size[0] : axis == 1 ? own.size[1] : own.size[2];
    init_cells(own, chosen, to, axis, portion_of(axis < 0 ? CELLS : side));
}

#if FLUSHES
KERNEL void flush_field(global cell *buffer, global const member *table, int field)
{
    global const member *row = table + get_group_id(1);
    task_context own, *world = &own;
    enter(row, 0, world);
    global cell *values = buffer + row->words[field];
    FOR_SHARE (n, CELLS)
        if (values[n] != 0 && fabs(values[n]) < MIN_NORMAL) values[n] = flush(values[n]);
}
#endif
