/* Casts a pixel's rays through voxels, one plain step after another.
 *
 * Devices round division and square roots as they like, so both are made of products here. */
#include <math.h>
#include <string.h>

#include "backends/reference/volume.h"

enum { AXES = 3, RGB = 3, ALPHA = 3, SIDE_NOT_FINITE = 3 };

/* A ray stops once it has gathered this much alpha. */
#define OPAQUE 0.99F

typedef struct {
    float at[AXES];
} vector;

/* In a sum, red, green and blue are multiplied by alpha. */
typedef struct {
    float part[4];
} rgba;

typedef struct {
    const volume_scene *scene;
    const uint16_t *voxels;
    vector direction;     /* of length 1 in the world */
    vector pace, inverse; /* the same in voxels, and the inverses of its parts */
    float entry, exit;    /* the distances at which it meets the box */
    int entry_axis;
    int steps; /* between those two, for a smooth field */
    float step_length;
} ray;

/* ---- Arithmetic ---- */

static float inner(const float a[AXES], const float b[AXES])
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/* Halving the exponent gives a first guess, which Newton's method improves. */
static float inverse_root(float x)
{
    int32_t bits;
    memcpy(&bits, &x, sizeof bits);
    bits = 0x5F375A86 - (bits >> 1);
    float root;
    memcpy(&root, &bits, sizeof root);
    for (int i = 0; i < 3; i++) root *= 1.5F - 0.5F * x * root * root;
    return root;
}

static float inverse_of(float x)
{
    const float root = inverse_root(fabsf(x));
    return copysignf(root * root, x);
}

static int least_axis(vector v)
{
    return v.at[0] <= v.at[1] && v.at[0] <= v.at[2] ? 0 : v.at[1] <= v.at[2] ? 1 : 2;
}

/* ---- Colours ---- */

static rgba colour_of(const ray *r, int voxel)
{
    rgba colour;
    memcpy(colour.part, r->scene->colours[voxel >> VOXEL_COLOUR_SHIFT], sizeof colour);
    return colour;
}

static void add_behind(rgba *sum, const float colour[RGB], float alpha)
{
    const float weight = (1 - sum->part[ALPHA]) * alpha;
    for (int c = 0; c < RGB; c++) sum->part[c] += weight * colour[c];
    sum->part[ALPHA] += weight;
}

/* Blinn and Phong's shading of either side of a surface, with a lamp and a headlight. A short
 * normal is that of a nearly uniform region, which is lit evenly instead. */
static rgba lit(const ray *r, rgba colour, vector normal)
{
    const float facing = inner(normal.at, r->direction.at);
    for (int a = 0; facing > 0 && a < AXES; a++) normal.at[a] = -normal.at[a];
    float shine = BASE_MAX(inner(normal.at, r->scene->highlight), 0);
    for (int i = 0; i < 5; i++) shine *= shine;
    const float lamp = BASE_MAX(inner(normal.at, r->scene->light), 0);
    const float diffuse = 0.55F * lamp + 0.35F * fabsf(facing);
    const float brightness = 0.36F + diffuse + 0.64F * (1 - inner(normal.at, normal.at));
    for (int c = 0; c < RGB; c++) colour.part[c] = colour.part[c] * brightness + 0.2F * shine;
    return colour;
}

static int voxel_at(const ray *r, int x, int y, int z)
{
    const uint32_t *count = r->scene->count;
    return r->voxels[((size_t)z * count[1] + (size_t)y) * count[0] + (size_t)x];
}

static float within(const ray *r, int axis, float place)
{
    return BASE_CLAMP(place, 0, (float)(r->scene->count[axis] - 1));
}

/* ---- Smooth fields ---- */

/* In voxels, whose middles are at whole numbers. */
static vector sample_place(const ray *r, float k)
{
    vector place;
    for (int a = 0; a < AXES; a++) {
        const float start = r->scene->eye[a] + r->entry * r->pace.at[a] - 0.5F;
        place.at[a] = within(r, a, start + k * (r->step_length * r->pace.at[a]));
    }
    return place;
}

static float mix(float from, float to, float share)
{
    return from + share * (to - from);
}

/* Trilinear, along x first. */
static float interpolate(const ray *r, vector place, vector *gradient)
{
    int ends[AXES][2];
    float f[AXES], planes[2], along_x[2], along_y[2];
    for (int a = 0; a < AXES; a++) {
        ends[a][0] = (int)place.at[a];
        ends[a][1] = BASE_MIN(ends[a][0] + 1, (int)r->scene->count[a] - 1);
        f[a] = place.at[a] - (float)ends[a][0];
    }
    *gradient = (vector){0};
    for (int z = 0; z < 2; z++) {
        float rows[2], rises[2];
        for (int y = 0; y < 2; y++) {
            const int left = voxel_at(r, ends[0][0], ends[1][y], ends[2][z]);
            const int right = voxel_at(r, ends[0][1], ends[1][y], ends[2][z]);
            if (left == VOXEL_NOT_FINITE || right == VOXEL_NOT_FINITE) return VOXEL_NOT_FINITE;
            rows[y] = mix((float)left, (float)right, f[0]);
            rises[y] = (float)(right - left);
        }
        planes[z] = mix(rows[0], rows[1], f[1]);
        along_x[z] = mix(rises[0], rises[1], f[1]);
        along_y[z] = rows[1] - rows[0];
    }
    *gradient = (vector){{mix(along_x[0], along_x[1], f[2]), mix(along_y[0], along_y[1], f[2]),
                          planes[1] - planes[0]}};
    return mix(planes[0], planes[1], f[2]);
}

/* It is short where the square of the slope is small beside `softness`. */
static vector normal_of(const ray *r, vector gradient, float softness)
{
    for (int a = 0; a < AXES; a++) gradient.at[a] *= r->scene->voxels_per_unit[a];
    const float scale = inverse_root(inner(gradient.at, gradient.at) + softness);
    for (int a = 0; a < AXES; a++) gradient.at[a] *= scale;
    return gradient;
}

/* `phase` is where in each step the sample lies. */
static rgba cast_translucent(const ray *r, float phase)
{
    rgba sum = {0};
    for (int k = 0; k < r->steps && sum.part[ALPHA] < OPAQUE; k++) {
        vector gradient;
        const float value = interpolate(r, sample_place(r, (float)k + phase), &gradient);
        const rgba colour = colour_of(r, (int)value);
        if (colour.part[ALPHA] > 0)
            add_behind(&sum, lit(r, colour, normal_of(r, gradient, 0x1p28F)).part,
                       BASE_MIN(colour.part[ALPHA] * r->step_length, 1));
    }
    return sum;
}

static float value_at(const ray *r, vector place)
{
    return interpolate(r, place, &(vector){0});
}

/* How many of the surfaces lie below the value at a sample. */
static int side_at(const ray *r, float k)
{
    const float value = value_at(r, sample_place(r, k)), *levels = r->scene->levels;
    return value >= VOXEL_NOT_FINITE ? SIDE_NOT_FINITE
                                     : (value >= levels[0]) + (value >= levels[1]);
}

/* The interpolant's own gradient jumps at each voxel's face, which would show as facets. */
static vector smooth_gradient(const ray *r, vector place)
{
    vector gradient;
    for (int a = 0; a < AXES; a++) {
        vector ahead = place, behind = place;
        ahead.at[a] = within(r, a, place.at[a] + 1);
        behind.at[a] = within(r, a, place.at[a] - 1);
        gradient.at[a] = value_at(r, ahead) - value_at(r, behind);
    }
    return gradient;
}

static rgba cast_surface(const ray *r)
{
    const int side = side_at(r, 0);
    int k = 0, other = side;
    while (side != SIDE_NOT_FINITE && other == side && k < r->steps) other = side_at(r, (float)++k);
    rgba colour = colour_of(r, VOXEL_NOT_FINITE);
    if (other != SIDE_NOT_FINITE) {
        if (other == side) return (rgba){0};
        float before = (float)(k - 1), width = 1;
        for (int i = 0; i < VOLUME_BISECTIONS; i++) {
            width *= 0.5F;
            if (side_at(r, before + width) == side) before += width;
        }
        const vector gradient = smooth_gradient(r, sample_place(r, before + width));
        colour = lit(r, colour_of(r, (int)r->scene->levels[other > side ? side : side - 1]),
                     normal_of(r, gradient, 0x1p-10F));
    }
    colour.part[ALPHA] = 1;
    return colour;
}

/* ---- Cubes ---- */

typedef struct {
    int at[AXES];
} cube;

static bool is_inside(const ray *r, cube c)
{
    for (int a = 0; a < AXES; a++)
        if (c.at[a] < 0 || c.at[a] >= (int)r->scene->count[a]) return false;
    return true;
}

static rgba colour_of_cube(const ray *r, cube c)
{
    return is_inside(r, c) ? colour_of(r, voxel_at(r, c.at[0], c.at[1], c.at[2])) : (rgba){0};
}

static float solidity(const ray *r, cube c)
{
    return colour_of_cube(r, c).part[ALPHA] > 0 ? 1 : 0;
}

/* The face that the ray has met across `axis`, at distance t. It is darker beside the cubes that
 * stand before it, and along its edges if it is several pixels wide. It fades with distance. */
static rgba shade_cube(const ray *r, cube c, int axis, float t)
{
    const volume_scene *s = r->scene;
    cube front = c;
    front.at[axis] += r->pace.at[axis] > 0 ? -1 : 1;
    cube diagonal = front;
    float nearness[2], beside[2], line = 0;
    for (int i = 0; i < 2; i++) {
        const int a = (axis + 1 + i) % AXES;
        const float share = s->eye[a] + t * r->pace.at[a] - (float)c.at[a];
        const float gap = BASE_MAX(share < 0.5F ? share : 1 - share, 0);
        const float pixels = s->pixels_per_unit * inverse_of(t * s->voxels_per_unit[a]);
        cube next = front;
        diagonal.at[a] = next.at[a] += share < 0.5F ? -1 : 1;
        nearness[i] = 1 - 2 * gap;
        beside[i] = solidity(r, next) * nearness[i];
        const float own =
            BASE_CLAMP(1.2F - gap * pixels, 0, 1) * BASE_CLAMP(0.15F * pixels - 0.5F, 0, 1);
        line = BASE_MAX(line, own);
    }
    const float corner = solidity(r, diagonal) * nearness[0] * nearness[1];
    const float shadow = BASE_MAX(beside[0] + beside[1] - 0.5F * beside[0] * beside[1], corner);
    const float fog = BASE_MAX(0.25F + 0.4F * (t - s->centre_distance), 0);
    vector normal = {0};
    normal.at[axis] = 1;
    rgba colour = lit(r, colour_of_cube(r, c), normal);
    const float dimming = (1 - 0.3F * shadow) * (1 - 0.35F * line);
    for (int i = 0; i < RGB; i++)
        colour.part[i] =
            mix(colour.part[i] * s->face_tints[axis][i] * dimming, s->background[i], fog);
    return colour;
}

static float distance_to_plane(const ray *r, int axis, int plane)
{
    return ((float)plane - r->scene->eye[axis]) * r->inverse.at[axis];
}

/* Visits each cube on the ray's way, as Amanatides and Woo do. */
static rgba cast_cubes(const ray *r)
{
    cube c;
    for (int a = 0; a < AXES; a++)
        c.at[a] = (int)within(r, a, r->scene->eye[a] + r->entry * r->pace.at[a]);
    int axis = r->entry_axis;
    float t = r->entry;
    rgba sum = {0};
    while (is_inside(r, c) && sum.part[ALPHA] < OPAQUE) {
        const float alpha = colour_of_cube(r, c).part[ALPHA];
        if (alpha > 0) add_behind(&sum, shade_cube(r, c, axis, t).part, alpha);
        vector ahead;
        for (int a = 0; a < AXES; a++)
            ahead.at[a] = distance_to_plane(r, a, c.at[a] + (r->pace.at[a] > 0));
        axis = least_axis(ahead);
        t = ahead.at[axis];
        c.at[axis] += r->pace.at[axis] > 0 ? 1 : -1;
    }
    return sum;
}

/* ---- Pixels ---- */

/* False if the ray misses the box. */
static bool aim(ray *r, float x, float y)
{
    const volume_scene *s = r->scene;
    vector towards, before, exits;
    for (int a = 0; a < AXES; a++) towards.at[a] = s->corner[a] + x * s->right[a] + y * s->down[a];
    const float scale = inverse_root(inner(towards.at, towards.at));
    for (int a = 0; a < AXES; a++) {
        r->direction.at[a] = towards.at[a] * scale;
        const float pace = r->direction.at[a] * s->voxels_per_unit[a];
        r->pace.at[a] = fabsf(pace) < 0x1p-20F ? 0x1p-20F : pace;
        r->inverse.at[a] = inverse_of(r->pace.at[a]);
        const int side = (int)s->count[a], last = r->pace.at[a] > 0 ? side : 0;
        before.at[a] = -distance_to_plane(r, a, side - last);
        exits.at[a] = distance_to_plane(r, a, last);
    }
    r->entry_axis = least_axis(before);
    r->entry = -before.at[r->entry_axis];
    r->exit = exits.at[least_axis(exits)];
    if (r->entry >= r->exit) return false;
    const float square = inner(r->pace.at, r->pace.at), span = r->exit - r->entry;
    r->steps = (int)(span * (square * inverse_root(square)) * s->samples_per_voxel) + 1;
    r->step_length = span * inverse_of((float)r->steps);
    return true;
}

static rgba mean_of_rays(ray *r, volume_mode mode, float left, float top)
{
    const volume_scene *s = r->scene;
    rgba sum = {0};
    for (uint32_t j = 0; j < s->rays; j++) {
        for (uint32_t i = 0; i < s->rays; i++) {
            const float x = ((float)i + 0.5F) * s->ray_spacing;
            const float y = ((float)j + 0.5F) * s->ray_spacing;
            if (!aim(r, left + x, top + y)) continue;
            /* Each ray samples at other depths, which evens out the rings that steps leave. */
            const float phase = ((float)j + x) * s->ray_spacing;
            rgba own = mode == VOLUME_TRANSLUCENT ? cast_translucent(r, phase)
                       : mode == VOLUME_SURFACE   ? cast_surface(r)
                                                  : cast_cubes(r);
            if (own.part[ALPHA] >= OPAQUE) own.part[ALPHA] = 1;
            for (int c = 0; c <= ALPHA; c++) sum.part[c] += own.part[c];
        }
    }
    for (int c = 0; c <= ALPHA; c++) sum.part[c] *= s->ray_spacing * s->ray_spacing;
    return sum;
}

static rgba outline_at(const volume_scene *s, bool is_hidden, float x, float y)
{
    const float point[] = {x, y, 1};
    rgba sum = {0};
    for (const volume_edge *e = s->edges; e < s->edges + VOLUME_EDGES; e++) {
        if (e->is_hidden != is_hidden) continue;
        const float beyond = fabsf(inner(e->along, point)) - e->half_length;
        const float away = BASE_MAX(fabsf(inner(e->across, point)), beyond);
        const float alpha = BASE_MIN(s->line_reach - away, 1) * e->colour[ALPHA];
        if (alpha > 0) add_behind(&sum, e->colour, alpha);
    }
    return sum;
}

static rgba over(rgba front, rgba back)
{
    for (int c = 0; c <= ALPHA; c++)
        back.part[c] = front.part[c] + (1 - front.part[ALPHA]) * back.part[c];
    return back;
}

core_pixel reference_volume_pixel(const volume_scene *scene, volume_mode mode,
                                  const uint16_t *voxels, uint32_t column, uint32_t row)
{
    const float x = (float)column, y = (float)row;
    const rgba inside = mean_of_rays(&(ray){.scene = scene, .voxels = voxels}, mode, x, y);
    rgba sum = over(outline_at(scene, false, x + 0.5F, y + 0.5F),
                    over(inside, outline_at(scene, true, x + 0.5F, y + 0.5F)));
    add_behind(&sum, scene->background, scene->background[ALPHA]);
    if (sum.part[ALPHA] < 0x1p-10F) return 0;
    const float scale = inverse_of(sum.part[ALPHA]);
    core_pixel pixel = 0;
    for (int c = 0; c <= ALPHA; c++) {
        const float byte = (c < RGB ? sum.part[c] * scale : sum.part[c]) * 255 + 0.5F;
        pixel |= (core_pixel)BASE_MIN(byte, 255) << 8 * c;
    }
    return pixel;
}
