/* init.cl: gives an array of a model its starting values. It needs a WIDTH of 1.
 * Generated: INITS, a block like UPDATE for each array, which sets results[0]. */

#define READ(slot, a, dx, dy, dz) LOOK(fields, a, dx, dy, dz)
#define IF_CHOSEN(n) if (chosen == n)

/* `to` is `fields` or `constants`, and `axis` is the array's. */
KERNEL void init(global const cell *fields, global const cell *constants, constant ulong *params,
                 ulong seed, int chosen, global cell *to, ulong start, ulong count, int axis)
{
    const surroundings world = {constants, params, seed, 0};
    const bool careful = true;
    FOR_SHARE (n, count) {
        places at = {n % SIZE_X, n / SIZE_X % SIZE_Y, n / SIZE_X / SIZE_Y};
        if (axis >= 0) at = (places){axis == 0 ? n : 0, axis == 1 ? n : 0, axis == 2 ? n : 0};
        number results[1] = {0};
        INITS(IF_CHOSEN)
        to[start + n] = results[0];
    }
}
