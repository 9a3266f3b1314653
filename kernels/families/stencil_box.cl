/* stencil_box.cl: many steps of a small or thin grid, held in a CPU's cache a box at a time.
 *
 * A work-item copies a box of each array into `scratch` (see stencil_box_layout.cl). Before each
 * step it fills the box's border as the boundaries say, so no read has to test for a side. A step
 * works in place: it goes forwards and puts each cell a border's thickness back along every axis,
 * and the next does the reverse. That halves the memory, and starts on what is still in the cache.
 *
 * Generated:
 *   BOX_VECTORS        from one array's box to the next
 *   BLOCK_X, BLOCK_Y   the vectors that are made together, so as to share their loads
 *   CONSTANTS, CONSTANT_ARRAYS, PLACE_OF_ARRAY_n   the other arrays: how many, which, and where */

#define HOLDS_SCALED 1
#define SHIFT AT(borders[0], borders[1], borders[2])

#define READ(slot, a, dx, dy, dz) from[slot * BOX_VECTORS + AT(i + dx, j + dy, dz)]
#undef LOOK
#define LOOK(buffer, a, dx, dy, dz) constants[PLACE_OF_##a * BOX_VECTORS + AT(i + dx, j + dy, dz)]

/* It may write past the box's last row or column, but nothing reads those values as cells. */
INLINE void update_block(WORLD, const box *b, global const numbers *from,
                         global const numbers *constants, global numbers *to, int x, int y, int z)
{
    const bool careful = true;
    numbers made[BLOCK_Y][BLOCK_X][SLOTS];
    EACH (j, BLOCK_Y)
        EACH (i, BLOCK_X) {
            const places at = places_of(world, b, x + i, y + j, z);
            numbers *const results = made[j][i];
            UPDATE
        }
    EACH (j, BLOCK_Y)
        EACH (i, BLOCK_X)
            EACH (slot, SLOTS) to[slot * BOX_VECTORS + AT(i, j, 0)] = made[j][i][slot];
}

/* `way` is 1 for forwards and -1 for backwards. */
INLINE void update_box(WORLD, const box *b, global numbers *now, global const numbers *constants,
                       long way)
{
    const int origin[3] = {0};
    const int blocks[] = {CEIL_DIV(b->vectors[0], BLOCK_X), CEIL_DIV(b->vectors[1], BLOCK_Y),
                          b->vectors[2]};
    long first[3];
    EACH (axis, 3) first[axis] = way < 0 ? blocks[axis] - 1 : 0;
    EACH_VECTOR (origin, blocks) {
        const long left = (first[0] + way * x) * BLOCK_X, top = (first[1] + way * y) * BLOCK_Y,
                   plane = first[2] + way * z, here = AT(left, top, plane);
        update_block(world, b, now + here, constants + here, now + here - way * SHIFT, left, top,
                     plane);
    }
}

INLINE bool has_fault(const box *b, global const numbers *now)
{
    numbers nan_flags = 0;
    ROLLED
    for (int slot = 0; IS_REAL && slot < SLOTS; slot++, now += BOX_VECTORS)
        EACH_VECTOR (b->low, b->high)
            nan_flags = check_finite(
                nan_flags, PICK(NUMBER, is_own(b, x, y, z), now[AT(x, y, z)], ALL(NUMBER, 0)));
    return is_flagged(nan_flags);
}

TASK_FUNCTION bool step_box(const task_context *given, task job, local void *memory)
{
    if (!job.is_wanted) return false;
    task_context own = *given, *const world = &own;
    const box b = box_of(world, job.number);
    array arrays[] = {SLOT_ARRAYS CONSTANT_ARRAYS};
    const array whole = {0, -1};
    global numbers *const constants = (global numbers *)job.scratch + 2 * SHIFT, *now = constants;
    global number *const staging = job.scratch + (ARRAYS * BOX_VECTORS + WIDTH) * WIDTH;
    ROLLED
    for (int slot = 0; slot < SLOTS; slot++)
        load_box(world, &b, job.in + slot * SLOT_STRIDE, whole, now + slot * BOX_VECTORS, staging);
    ROLLED
    for (int n = SLOTS; n < SLOTS + CONSTANTS; n++) {
        load_box(world, &b, world->constants, arrays[n], constants + n * BOX_VECTORS, staging);
        fill_border(&b, constants + n * BOX_VECTORS, arrays[n]);
    }
    IF_SCALED(scale_vectors(now - 2 * SHIFT, SLOTS * BOX_VECTORS));
    IF_SCALED(EACH (slot, SLOTS) arrays[slot] = scaled_array(arrays[slot]));
    bool is_bad = false;
    for (int left = job.steps, way = 1; left && !is_bad; left--, way = -way, world->time++) {
        EACH (slot, SLOTS) fill_border(&b, now + slot * BOX_VECTORS, arrays[slot]);
        update_box(world, &b, now, constants, way);
        now -= way * SHIFT;
        is_bad = (!FAULTS_PERSIST || left == 1) && has_fault(&b, now);
    }
    IF_SCALED(unscale_vectors(constants - 2 * SHIFT, SLOTS * BOX_VECTORS));
    ROLLED
    for (int slot = 0; slot < SLOTS; slot++)
        store_tile(world, &b, now + slot * BOX_VECTORS, job.out + slot * SLOT_STRIDE, staging);
    return is_bad;
}
