/* render_rays.cl: casts rays through voxels, for a volume_scene.
 *
 * It gives the bytes of src/backends/reference/rays.c, which explains the shading and skips no
 * bricks. So it only adds and multiplies, in the same order, and a sample's place depends on its
 * number alone. Generated: MODE, a volume_mode. */

#pragma OPENCL FP_CONTRACT OFF

typedef struct {
    global const volume_scene *restrict scene;
    global const ushort *restrict voxels;
    global const ushort2 *restrict bricks; /* the least and the greatest voxel of each */
    int3 count;
} volume;

/* `direction` has a length of 1 in the world, and `pace` is the same in voxels. */
typedef struct {
    float3 direction, pace, inverse;
    float entry, exit;
    int entry_axis;
} ray;

#define TRIPLE(member) vload3(0, v->scene->member)
#define OPAQUE 0.99f

INLINE float inner(float3 a, float3 b)
{
    const float3 product = a * b;
    return product.x + product.y + product.z;
}

INLINE float part(float3 a, int axis)
{
    return axis == 0 ? a.x : axis == 1 ? a.y : a.z;
}

INLINE float lesser(float a, float b)
{
    return a < b ? a : b;
}

INLINE float greater(float a, float b)
{
    return a > b ? a : b;
}

INLINE float inverse_root(float x)
{
    float root = as_float(0x5F375A86 - (as_int(x) >> 1));
    EACH (i, 3) root *= 1.5f - 0.5f * x * root * root;
    return root;
}

INLINE float inverse_of(float x)
{
    const float root = inverse_root(fabs(x));
    return copysign(root * root, x);
}

INLINE float4 colour_at(const volume *v, int voxel)
{
    return vload4(0, v->scene->colours[voxel >> VOXEL_COLOUR_SHIFT]);
}

INLINE float4 over(float4 front, float3 colour, float alpha)
{
    return front + (1 - front.w) * alpha * (float4)(colour, 1);
}

INLINE float3 lit(const volume *v, const ray *r, float3 colour, float3 normal)
{
    const float facing = inner(normal, r->direction);
    if (facing > 0) normal = -normal;
    float shine = greater(inner(normal, TRIPLE(highlight)), 0);
    EACH (i, 5) shine *= shine;
    const float diffuse = 0.55f * greater(inner(normal, TRIPLE(light)), 0) + 0.35f * fabs(facing);
    return colour * (0.36f + diffuse + 0.64f * (1 - inner(normal, normal))) + 0.2f * shine;
}

INLINE ushort2 brick_of(const volume *v, int3 voxel)
{
    const uint3 across = as_uint3(v->count + (VOLUME_BRICK - 1)) / VOLUME_BRICK;
    const uint3 at = as_uint3(voxel) / VOLUME_BRICK;
    return v->bricks[(at.z * across.y + at.y) * across.x + at.x];
}

/* ---- Smooth fields ---- */

/* A ray's samples, which lie at start + k * step. Voxels have their middles at whole numbers. */
typedef struct {
    float3 start, step, steps_per_voxel;
    float length; /* of a step in the world */
    int count;
} march;

INLINE march march_along(const volume *v, const ray *r)
{
    const float square = inner(r->pace, r->pace), span = r->exit - r->entry;
    march m;
    m.count = (int)(span * (square * inverse_root(square)) * v->scene->samples_per_voxel) + 1;
    m.length = span * inverse_of(m.count);
    m.start = TRIPLE(eye) + r->entry * r->pace - 0.5f;
    m.step = m.length * r->pace;
    m.steps_per_voxel = r->inverse * inverse_of(m.length);
    return m;
}

INLINE float3 within(const volume *v, float3 place)
{
    const float3 last = convert_float3(v->count - 1), above = place > 0 ? place : 0;
    return above < last ? above : last;
}

INLINE float3 sample_place(const volume *v, const march *m, float k)
{
    return within(v, m->start + k * m->step);
}

/* How many more samples are sure to lie in this one's brick. The margin covers rounding. */
INLINE int samples_left_in_brick(const march *m, float3 place)
{
    const float3 low = convert_float3(convert_int3(place) & -VOLUME_BRICK);
    const float3 wall = low + (m->step > 0 ? (float3)(VOLUME_BRICK - 0x1p-6f) : (float3)0x1p-6f);
    const float3 steps = (wall - place) * m->steps_per_voxel;
    return (int)greater(lesser(lesser(steps.x, steps.y), lesser(steps.z, 0x1p20f)), 0);
}

/* The gradient, and then the value. */
INLINE float4 interpolate(const volume *v, float3 place)
{
    const int3 at = convert_int3(place);
    const float3 f = place - convert_float3(at);
    const int3 next = (int3)(1, v->count.x, v->count.x * v->count.y) & (at + 1 < v->count);
    global const ushort *const own = v->voxels + ((at.z * v->count.y + at.y) * v->count.x + at.x);
    const int4 left = (int4)(own[0], own[next.y], own[next.z], own[next.y + next.z]);
    const int4 right = (int4)(own[next.x], own[next.x + next.y], own[next.x + next.z],
                              own[next.x + next.y + next.z]);
    if (any((left | right) >= VOXEL_NOT_FINITE)) return (float4)(0, 0, 0, VOXEL_NOT_FINITE);
    const float4 dx = convert_float4(right - left), rows = convert_float4(left) + f.x * dx;
    const float4 near = (float4)(dx.even, rows.even), dy = (float4)(dx.odd, rows.odd) - near;
    const float4 planes = near + f.y * dy;
    const float3 low = (float3)(planes.x, dy.z, planes.z);
    const float3 dz = (float3)(planes.y, dy.w, planes.w) - low, mixed = low + f.z * dz;
    return (float4)(mixed.xy, dz.z, mixed.z);
}

INLINE float3 normal_of(const volume *v, float3 gradient, float softness)
{
    const float3 slope = gradient * TRIPLE(voxels_per_unit);
    return slope * inverse_root(inner(slope, slope) + softness);
}

INLINE float4 cast_translucent(const volume *v, const ray *r, float phase)
{
    const march m = march_along(v, r);
    /* Rounding may take a sample just below its brick's least voxel. */
    const uint lowest = v->scene->clear[0] + (v->scene->clear[0] > 0), end = v->scene->clear[1];
    float4 sum = 0;
    for (int k = 0; k < m.count && sum.w < OPAQUE; k++) {
        const float3 place = sample_place(v, &m, k + phase);
        const ushort2 range = brick_of(v, convert_int3(place));
        if (range.x >= lowest && range.y < end) {
            k += samples_left_in_brick(&m, place);
            continue;
        }
        const float4 sample = interpolate(v, place), colour = colour_at(v, (int)sample.w);
        if (colour.w > 0)
            sum = over(sum, lit(v, r, colour.xyz, normal_of(v, sample.xyz, 0x1p28f)),
                       lesser(colour.w * m.length, 1));
    }
    return sum;
}

/* How many surfaces lie below a value; 3 for one that is not finite. */
INLINE int side_of(const volume *v, float value)
{
    if (value >= VOXEL_NOT_FINITE) return 3;
    return (value >= v->scene->levels[0]) + (value >= v->scene->levels[1]);
}

INLINE float4 shade_surface(const volume *v, const ray *r, float3 place, int from, int to)
{
    if (to == 3) return (float4)(colour_at(v, VOXEL_NOT_FINITE).xyz, 1);
    float slopes[3];
    ROLLED
    for (int axis = 0; axis < 3; axis++) {
        const float3 aside = (float3)(axis == 0, axis == 1, axis == 2);
        slopes[axis] =
            interpolate(v, within(v, place + aside)).w - interpolate(v, within(v, place - aside)).w;
    }
    const float3 gradient = (float3)(slopes[0], slopes[1], slopes[2]);
    const float3 colour = colour_at(v, (int)v->scene->levels[to > from ? from : from - 1]).xyz;
    return (float4)(lit(v, r, colour, normal_of(v, gradient, 0x1p-10f)), 1);
}

INLINE float4 cast_surface(const volume *v, const ray *r)
{
    const march m = march_along(v, r);
    const int side = side_of(v, interpolate(v, sample_place(v, &m, 0)).w);
    int k = 1, other = side;
    for (; side != 3 && k <= m.count; k++) {
        const float3 place = sample_place(v, &m, k);
        const ushort2 range = brick_of(v, convert_int3(place));
        if (side_of(v, range.x - 0.5f) == side && side_of(v, range.y + 0.5f) == side)
            k += samples_left_in_brick(&m, place);
        else if ((other = side_of(v, interpolate(v, place).w)) != side)
            break;
    }
    if (side != 3 && other == side) return 0;
    float before = k - 1, width = 1;
    ROLLED
    for (int i = 0; i < VOLUME_BISECTIONS; i++) {
        width *= 0.5f;
        if (side_of(v, interpolate(v, sample_place(v, &m, before + width)).w) == side)
            before += width;
    }
    return shade_surface(v, r, sample_place(v, &m, before + width), side, side == 3 ? 3 : other);
}

/* ---- Cubes ---- */

INLINE bool is_inside(const volume *v, int3 at)
{
    return all(as_uint3(at) < as_uint3(v->count));
}

INLINE uint voxel_at(const volume *v, int3 at)
{
    return v->voxels[(at.z * v->count.y + at.y) * v->count.x + at.x];
}

INLINE int is_solid(const volume *v, int3 at)
{
    return is_inside(v, at) && colour_at(v, voxel_at(v, at)).w > 0;
}

INLINE int3 unit(int axis)
{
    return (int3)(axis == 0, axis == 1, axis == 2);
}

INLINE float3 shade_cube(const volume *v, const ray *r, float3 colour, int3 at, int axis, float t)
{
    const float3 place = TRIPLE(eye) + t * r->pace - convert_float3(at);
    const int3 front = at + unit(axis) * (part(r->pace, axis) > 0 ? -1 : 1);
    int3 aside[2];
    float nearness[2], line = 0;
    EACH (i, 2) {
        const int along = (axis + 1 + i) % 3;
        const float share = part(place, along);
        const float gap = greater(share < 0.5f ? share : 1 - share, 0);
        const float pixels =
            v->scene->pixels_per_unit * inverse_of(t * part(TRIPLE(voxels_per_unit), along));
        aside[i] = unit(along) * (share < 0.5f ? -1 : 1);
        nearness[i] = 1 - 2 * gap;
        line = greater(line, lesser(greater(1.2f - gap * pixels, 0), 1) *
                                 lesser(greater(0.15f * pixels - 0.5f, 0), 1));
    }
    const float first = is_solid(v, front + aside[0]) * nearness[0];
    const float second = is_solid(v, front + aside[1]) * nearness[1];
    const float corner = is_solid(v, front + aside[0] + aside[1]) * nearness[0] * nearness[1];
    const float shadow = greater(first + second - 0.5f * first * second, corner);
    const float3 face = lit(v, r, colour, convert_float3(unit(axis))) * TRIPLE(face_tints[axis]) *
                        ((1 - 0.3f * shadow) * (1 - 0.35f * line));
    const float fog = greater(0.25f + 0.4f * (t - v->scene->centre_distance), 0);
    return face + fog * (TRIPLE(background) - face);
}

INLINE float3 times_at(const volume *v, const ray *r, int3 planes)
{
    return (convert_float3(planes) - TRIPLE(eye)) * r->inverse;
}

INLINE int earliest(float3 times)
{
    return times.x <= times.y && times.x <= times.z ? 0 : times.y <= times.z ? 1 : 2;
}

INLINE float4 cast_cubes(const volume *v, const ray *r)
{
    const int3 ahead = -(r->pace > 0), step = 2 * ahead - 1;
    int3 at = convert_int3(within(v, TRIPLE(eye) + r->entry * r->pace));
    int axis = r->entry_axis;
    float t = r->entry;
    float4 sum = 0;
    while (is_inside(v, at) && sum.w < OPAQUE) {
        const ushort2 range = brick_of(v, at);
        if (range.x >= v->scene->clear[0] && range.y < v->scene->clear[1]) {
            /* Takes every step that comes before the one out of the brick, with ties going to the
             * lower axis, as they do below. */
            const float3 walls = times_at(v, r, (at & -VOLUME_BRICK) + ahead * VOLUME_BRICK);
            const int out = earliest(walls);
            const float end = part(walls, out);
            EACH (i, VOLUME_BRICK - 1) {
                const float3 times = times_at(v, r, at + ahead);
                at += step & ((times < end) | ((times == end) & ((int3)(0, 1, 2) < out)));
            }
        } else {
            const float4 colour = colour_at(v, voxel_at(v, at));
            if (colour.w > 0) sum = over(sum, shade_cube(v, r, colour.xyz, at, axis, t), colour.w);
        }
        const float3 times = times_at(v, r, at + ahead);
        axis = earliest(times);
        t = part(times, axis);
        at += step * unit(axis);
    }
    return sum;
}

/* ---- Pixels ---- */

INLINE float4 cast(const volume *v, float x, float y, float phase)
{
    const float3 towards = TRIPLE(corner) + x * TRIPLE(right) + y * TRIPLE(down);
    ray r;
    r.direction = towards * inverse_root(inner(towards, towards));
    r.pace = r.direction * TRIPLE(voxels_per_unit);
    r.pace = fabs(r.pace) < 0x1p-20f ? 0x1p-20f : r.pace;
    r.inverse = (float3)(inverse_of(r.pace.x), inverse_of(r.pace.y), inverse_of(r.pace.z));
    const int3 is_rising = r.pace > 0;
    const float3 entries = times_at(v, &r, v->count & ~is_rising);
    const float3 exits = times_at(v, &r, v->count & is_rising);
    r.entry_axis = earliest(-entries);
    r.entry = part(entries, r.entry_axis);
    r.exit = part(exits, earliest(exits));
    if (r.entry >= r.exit) return 0;
    return MODE == VOLUME_TRANSLUCENT ? cast_translucent(v, &r, phase)
           : MODE == VOLUME_SURFACE   ? cast_surface(v, &r)
                                      : cast_cubes(v, &r);
}

INLINE float distance_by(global const float *line, float x, float y)
{
    return fabs(line[0] * x + line[1] * y + line[2]);
}

/* `near` has a bit for each edge that may reach the pixel. */
NOINLINE uint pixel_at(const volume *v, uint near, uint column, uint row)
{
    global const volume_scene *const s = v->scene;
    float4 sum = 0, lines[2] = {0, 0};
    for (uint j = 0; j < s->rays; j++)
        for (uint i = 0; i < s->rays; i++) {
            const float x = (i + 0.5f) * s->ray_spacing, y = (j + 0.5f) * s->ray_spacing;
            const float4 own = cast(v, column + x, row + y, (j + x) * s->ray_spacing);
            sum += own.w >= OPAQUE ? (float4)(own.xyz, 1) : own;
        }
    sum *= s->ray_spacing * s->ray_spacing;
    for (global const volume_edge *e = s->edges; near; e++, near >>= 1) {
        if (!(near & 1)) continue;
        const float x = column + 0.5f, y = row + 0.5f;
        const float away =
            greater(distance_by(e->across, x, y), distance_by(e->along, x, y) - e->half_length);
        const float alpha = lesser(s->line_reach - away, 1) * e->colour[3];
        if (alpha > 0 && e->is_hidden) lines[1] = over(lines[1], vload3(0, e->colour), alpha);
        if (alpha > 0 && !e->is_hidden) lines[0] = over(lines[0], vload3(0, e->colour), alpha);
    }
    sum = lines[0] + (1 - lines[0].w) * (sum + (1 - sum.w) * lines[1]);
    sum = over(sum, vload3(0, s->background), s->background[3]);
    if (sum.w < 0x1p-10f) return 0;
    const float4 bytes = (float4)(sum.xyz * inverse_of(sum.w), sum.w) * 255 + 0.5f;
    return as_uint(convert_uchar4(convert_int4(bytes < 255 ? bytes : 255)));
}

/* `pixels` starts at row `top`, and the tiles are counted from there. */
KERNEL void cast_rays(global uint *restrict pixels, global const volume_scene *restrict scene,
                      global const ushort *restrict voxels, global const ushort2 *restrict bricks,
                      uint top, uint first_tile)
{
    const volume v = {scene, voxels, bricks, convert_int3(vload3(0, scene->count))};
    const uint width = scene->size[0], across = (width + VOLUME_TILE - 1) / VOLUME_TILE;
    const uint tile = first_tile + get_group_id(0);
    const uint left = tile % across * VOLUME_TILE, upper = top + tile / across * VOLUME_TILE;
    uint near = 0;
    for (int e = 0; e < VOLUME_EDGES; e++)
        near |= (distance_by(scene->edges[e].across, left + VOLUME_TILE / 2,
                             upper + VOLUME_TILE / 2) < VOLUME_TILE + scene->line_reach)
                << e;
    /* A warp has 8 by 4 pixels, whose rays are more alike than those of a row. */
    for (uint n = get_local_id(0); n < VOLUME_TILE * VOLUME_TILE; n += GROUP) {
        const uint column = left + n % 8 + n / (8 * VOLUME_TILE) * 8;
        const uint row = upper + n / 8 % VOLUME_TILE;
        if (column < width && row < scene->size[1])
            pixels[(row - top) * width + column] = pixel_at(&v, near, column, row);
    }
}
