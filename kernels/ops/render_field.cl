/* render_field.cl: colours the blocks of a picture of a field, by their means.
 *
 * The means start the buffer. Each is summed by one work-item, in the order and with the roundings
 * of src/backends/reference/picture.c. Generated:
 * MEAN, a real type that holds a CELL if IS_REAL, and otherwise long; and LEVELS and MEAN_PARTS,
 * from src/core/sampling.h. */

typedef struct {
    MEAN low, high;
} range;

INLINE void widen(range *r, MEAN low, MEAN high)
{
    r->low = low < r->low ? low : r->low;
    r->high = high > r->high ? high : r->high;
}

INLINE MEAN mean_of(global const CELL *corner, uint columns, uint rows, ulong2 steps, range *seen)
{
    const long count = columns * rows;
    if (count == 1) {
        if (IS_FINITE((MEAN)VALUE_AT(corner, 0)))
            widen(seen, VALUE_AT(corner, 0), VALUE_AT(corner, 0));
        return IS_REAL ? VALUE_AT(corner, 0) : (MEAN)VALUE_AT(corner, 0) * MEAN_PARTS;
    }
#if IS_REAL
    const MEAN weight = (MEAN)((1L << 52) / count) * 0x1p-53f;
    const MEAN base = VALUE_AT(corner, 0) * weight;
#else
    const MEAN weight = 1, base = 0;
#endif
    MEAN sum = 0;
    for (uint y = 0; y < rows; y++) {
        MEAN row = 0;
        for (uint x = 0; x < columns; x++) {
            const MEAN value = VALUE_AT(corner, x * steps.x + y * steps.y);
            row += value * weight - base;
            if (IS_FINITE(value)) widen(seen, value, value);
        }
        sum += row;
    }
#if IS_REAL
    return VALUE_AT(corner, 0) + sum + sum;
#else
    return sum / count * MEAN_PARTS + sum % count * MEAN_PARTS / count;
#endif
}

INLINE uint samples_in(uint side, uint stride)
{
    return stride > 1 ? (side + stride - 1) / stride : side;
}

/* The plane's cell (x, y) is value start + x * steps.x + y * steps.y. Each group leaves the range
 * of its finite cells where the pixels will be. */
KERNEL void average(global uchar *buffer, runtime_image e, global const CELL *restrict values,
                    ulong start, ulong2 steps, uint stride)
{
    global const long *const xs = EDGES(buffer, e, 0), *const ys = EDGES(buffer, e, 1);
    range seen = {HIGHEST, -HIGHEST};
    FOR_SHARE_2D (i, e.count[0], j, e.count[1]) {
        global MEAN *const mean = (global MEAN *)buffer + (ulong)j * e.count[0] + i;
        *mean = mean_of(values + start + xs[i] * steps.x + ys[j] * steps.y,
                        samples_in(xs[i + 1] - xs[i], stride),
                        samples_in(ys[j + 1] - ys[j], stride), steps * stride, &seen);
    }

    local range ranges[GROUP];
    ranges[get_local_id(0)] = seen;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) == 0) {
        for (int i = 1; i < GROUP; i++) widen(&seen, ranges[i].low, ranges[i].high);
        PART(range, buffer, e.pixels)[get_group_id(0)] = seen;
    }
}

/* The host finds the smallest mean that reaches each level, so the result does not depend on how a
 * device divides. The guess only shortens the search. */
KERNEL void colour_field(global uchar *buffer, runtime_image e)
{
    global const MEAN *const thresholds = PART(const MEAN, buffer, e.colours);
    global const uint *const palette = (global const uint *)(thresholds + LEVELS);
    const MEAN second = thresholds[1];
    const float slope = (LEVELS - 2) / (float)(thresholds[LEVELS - 1] - second);
    FOR_SHARE (block, (ulong)e.count[0] * e.count[1]) {
        const MEAN mean = ((global const MEAN *)buffer)[block];
        const float guess = 1 + (float)(mean - second) * slope;
        int level = guess > 0 ? guess < LEVELS ? (int)guess : LEVELS - 1 : 0;
        while (level > 0 && mean < thresholds[level]) level--;
        while (level < LEVELS - 1 && mean >= thresholds[level + 1]) level++;
        PART(uint, buffer, e.pixels)[block] = palette[IS_FINITE(mean) ? level : LEVELS];
    }
}
