/* render_voxels.cl: turns an array into the voxels of volume.h, with the roundings of
 * src/backends/reference/voxels.c. A work-group takes whole rows.
 *
 * Generated: VALUE, which holds any CELL; and REAL, the type in which that is scaled. */

#define FOR_ROWS(row, rows)                                                                        \
    for (ulong row = share_start(rows, get_group_id(0)),                                           \
               rows_end = share_start(rows, get_group_id(0) + 1);                                  \
         row < rows_end; row++)

/* Each group leaves the least and the greatest of its finite values. */
KERNEL void measure(global VALUE *restrict ranges, global const CELL *restrict values,
                    volume_layout at, volume_grid grid)
{
    VALUE low = HIGHEST, high = -HIGHEST;
    FOR_ROWS (row, grid.size[1] * grid.size[2]) {
        global const CELL *const cells =
            values + at.start + row % grid.size[1] * at.steps[1] + row / grid.size[1] * at.steps[2];
        for (ulong x = get_local_id(0); x < (at.steps[0] ? grid.size[0] : 1); x += GROUP) {
            const VALUE value = VALUE_AT(cells, x);
            if (value < low && IS_FINITE(value)) low = value;
            if (value > high && IS_FINITE(value)) high = value;
        }
    }

    local VALUE lows[GROUP], highs[GROUP];
    lows[get_local_id(0)] = low;
    highs[get_local_id(0)] = high;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) == 0) {
        for (int i = 1; i < GROUP; i++) {
            low = min(low, lows[i]);
            high = max(high, highs[i]);
        }
        ranges[2 * get_group_id(0)] = low;
        ranges[2 * get_group_id(0) + 1] = high;
    }
}

/* As core_voxel_scale. */
typedef struct {
    long base;
    REAL factor, offset, slope;
} scale;

INLINE uint voxel_of(VALUE value, scale s)
{
    const REAL exact = ((REAL)(IS_REAL ? value : value - s.base) * s.factor - s.offset) * s.slope;
    const REAL inside = exact > 0 ? exact < VOXEL_MAX ? exact : VOXEL_MAX : 0;
    return IS_FINITE(value) ? (int)(inside + 0.5f) : VOXEL_NOT_FINITE;
}

INLINE uint shrink(global const CELL *values, const volume_layout *at, const volume_grid *grid,
                   scale s, const ulong voxel[3])
{
    ulong first[3], end[3], cells = 1, sum = 0;
    EACH (axis, 3) {
        first[axis] = voxel[axis] * grid->size[axis] / grid->count[axis];
        end[axis] = (voxel[axis] + 1) * grid->size[axis] / grid->count[axis];
        cells *= end[axis] - first[axis];
    }
    uint most = 0;
    for (ulong z = first[2]; z < end[2]; z++)
        for (ulong y = first[1]; y < end[1]; y++)
            for (ulong x = first[0]; x < end[0]; x++) {
                const ulong index = x * at->steps[0] + y * at->steps[1] + z * at->steps[2];
                const uint own = voxel_of(VALUE_AT(values, index), s);
                most = max(most, own);
                sum += own;
            }
    return grid->takes_max || most == VOXEL_NOT_FINITE ? most : sum / cells;
}

KERNEL void make_voxels(global ushort *restrict voxels, global const CELL *restrict values,
                        volume_layout at, volume_grid grid, long base, REAL factor, REAL offset,
                        REAL slope)
{
    const scale s = {base, factor, offset, slope};
    bool is_plain = at.steps[0] == 1;
    EACH (axis, 3) is_plain &= grid.size[axis] == grid.count[axis];
    FOR_ROWS (row, (ulong)grid.count[1] * grid.count[2]) {
        const uint y = (uint)row % grid.count[1], z = (uint)row / grid.count[1];
        global ushort *const out = voxels + row * grid.count[0];
        if (is_plain) {
            global const CELL *const cells = values + at.start + y * at.steps[1] + z * at.steps[2];
            for (ulong x = get_local_id(0); x < grid.count[0]; x += GROUP)
                out[x] = voxel_of(VALUE_AT(cells, x), s);
            continue;
        }
        for (ulong x = get_local_id(0); x < grid.count[0]; x += GROUP) {
            const ulong voxel[3] = {x, y, z};
            out[x] = shrink(values + at.start, &at, &grid, s, voxel);
        }
    }
}

/* A brick's range includes the next voxel along each axis, which samples in it also read. */
KERNEL void make_bricks(global ushort2 *restrict bricks, global const ushort *restrict voxels,
                        volume_grid grid)
{
    const uint3 count = (uint3)(grid.count[0], grid.count[1], grid.count[2]);
    const uint3 across = (count + (VOLUME_BRICK - 1)) / VOLUME_BRICK;
    FOR_SHARE (brick, across.x * across.y * across.z) {
        const uint row = (uint)brick / across.x;
        const uint3 first =
            (uint3)((uint)brick % across.x, row % across.y, row / across.y) * VOLUME_BRICK;
        const uint3 end = min(first + (VOLUME_BRICK + 1), count);
        ushort8 lows = VOXEL_NOT_FINITE, highs = 0;
        for (uint z = first.z; z < end.z; z++)
            for (uint y = first.y; y < end.y; y++) {
                global const ushort *const own = voxels + (z * count.y + y) * count.x;
                uint x = first.x;
                if (x + 8 <= end.x) {
                    lows = min(lows, vload8(0, own + x));
                    highs = max(highs, vload8(0, own + x));
                    x += 8;
                }
                for (; x < end.x; x++) {
                    lows = min(lows, (ushort8)own[x]);
                    highs = max(highs, (ushort8)own[x]);
                }
            }
        const ushort4 low = min(lows.lo, lows.hi), high = max(highs.lo, highs.hi);
        bricks[brick] = (ushort2)(min(min(low.x, low.y), min(low.z, low.w)),
                                  max(max(high.x, high.y), max(high.z, high.w)));
    }
}
