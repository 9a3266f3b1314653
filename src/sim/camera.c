#include "sim/camera.h"

#include <math.h>
#include <string.h>

#include "base/numbers.h"

enum { AXES = 3 };

/* In degrees. The camera looks along y at an azimuth of 0, with x to its right. */
#define DEFAULT_AZIMUTH 30.0
#define DEFAULT_ELEVATION 25.0
#define VIEW_ANGLE 30.0

/* Of the longest side. A thinner box would look the same, and cost the rays their precision. */
#define MIN_SIDE 1e-3

/* The box's middle is the world's origin, and its half diagonal the unit. */
typedef struct {
    double half[AXES];
    double right[AXES], up[AXES], back[AXES];
    double distance;
    double focal_length, middle[2]; /* in pixels */
} camera;

static double radians(double degrees)
{
    return fmod(degrees, 360) * M_PI / 180;
}

static double dot(const double a[AXES], const double b[AXES])
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/* It fits the sphere round the box, so that the box keeps its size as it turns. Zooming narrows the
 * view, and so never takes the eye into the box. */
static camera camera_for(const gridstep_view *view, const uint32_t size[2], const double extent[3])
{
    const double a = radians(DEFAULT_AZIMUTH + fmod(view->azimuth, 360));
    const double e = radians(BASE_CLAMP(DEFAULT_ELEVATION + view->elevation, -90, 90));
    const double side = BASE_MIN(size[0], size[1]), angle = radians(VIEW_ANGLE / 2);
    camera c = {
        .right = {cos(a), sin(a), 0},
        .up = {-sin(a) * sin(e), cos(a) * sin(e), cos(e)},
        .back = {sin(a) * cos(e), -cos(a) * cos(e), sin(e)},
        .distance = 1 / sin(angle),
        .focal_length = 0.98 * (view->zoom > 0 ? view->zoom : 1) * side / 2 / tan(angle),
        .middle = {size[0] / 2.0 + view->shift[0] * side, size[1] / 2.0 + view->shift[1] * side}};
    const double longest = fmax(fmax(extent[0], extent[1]), extent[2]);
    for (int axis = 0; axis < AXES; axis++) c.half[axis] = fmax(extent[axis] / longest, MIN_SIDE);
    const double radius = sqrt(dot(c.half, c.half));
    for (int axis = 0; axis < AXES; axis++) c.half[axis] /= radius;
    return c;
}

/* Gives a direction of length 1 in the world, from one that goes so far right, up and back. */
static void set_direction(const camera *c, const double own[AXES], float direction[AXES])
{
    for (int axis = 0; axis < AXES; axis++) {
        const double basis[] = {c->right[axis], c->up[axis], c->back[axis]};
        direction[axis] = (float)(dot(own, basis) / sqrt(dot(own, own)));
    }
}

/* ---- The outline ---- */

static void project(const camera *c, const double point[AXES], double pixel[2])
{
    const double scale = c->focal_length / (c->distance - dot(point, c->back));
    pixel[0] = c->middle[0] + scale * dot(point, c->right);
    pixel[1] = c->middle[1] - scale * dot(point, c->up);
}

/* Bits 0 and 1 of `corner` say at which ends of the next two axes it lies. */
static volume_edge edge_along(const camera *c, int axis, int corner)
{
    double point[AXES], from[2], to[2];
    bool is_seen = false;
    for (int i = 0; i < 2; i++) {
        const int other = (axis + 1 + i) % AXES, sign = corner >> i & 1 ? 1 : -1;
        point[other] = sign * c->half[other];
        is_seen |= sign * c->distance * c->back[other] > c->half[other];
    }
    point[axis] = -c->half[axis];
    project(c, point, from);
    point[axis] = c->half[axis];
    project(c, point, to);
    const double length = hypot(to[0] - from[0], to[1] - from[1]);
    const double angle = atan2(to[1] - from[1], to[0] - from[0]), dx = cos(angle), dy = sin(angle);
    const double x = (from[0] + to[0]) / 2, y = (from[1] + to[1]) / 2;
    return (volume_edge){.across = {(float)-dy, (float)dx, (float)(dy * x - dx * y)},
                         .along = {(float)dx, (float)dy, (float)(-dx * x - dy * y)},
                         .half_length = (float)(length / 2),
                         .is_hidden = !is_seen};
}

/* The edges that leave the first cell are red, green and blue for x, y and z. */
static void set_outline(volume_scene *scene, const camera *c)
{
    static const float axis_colours[AXES][3] = {
        {0.94F, 0.36F, 0.33F}, {0.42F, 0.78F, 0.38F}, {0.38F, 0.58F, 1}};
    const float *ground = scene->background;
    const float grey = (ground[0] + ground[1] + ground[2]) * ground[3] > 1.5F ? 0.25F : 0.8F;
    for (int n = 0; n < VOLUME_EDGES; n++) {
        const int axis = n / 4, corner = n % 4;
        volume_edge *edge = &scene->edges[n];
        *edge = edge_along(c, axis, corner);
        for (int i = 0; i < 3; i++) edge->colour[i] = corner ? grey : axis_colours[axis][i];
        edge->colour[3] = (corner ? 0.6F : 1) * (edge->is_hidden ? 0.6F : 1);
    }
    scene->line_reach = fmaxf(1.1F, 0.5F + (float)BASE_MIN(scene->size[0], scene->size[1]) / 1400);
}

void sim_aim_camera(volume_scene *scene, const gridstep_view *view, const double extent[3])
{
    const camera c = camera_for(view, scene->size, extent);
    for (int axis = 0; axis < AXES; axis++) {
        const double per_unit = scene->count[axis] / (2 * c.half[axis]);
        const double right = c.right[axis] / c.focal_length, down = -c.up[axis] / c.focal_length;
        scene->voxels_per_unit[axis] = (float)per_unit;
        scene->eye[axis] = (float)((c.distance * c.back[axis] + c.half[axis]) * per_unit);
        scene->right[axis] = (float)right;
        scene->down[axis] = (float)down;
        scene->corner[axis] = (float)(-c.back[axis] - c.middle[0] * right - c.middle[1] * down);
    }
    scene->pixels_per_unit = (float)c.focal_length;
    scene->centre_distance = (float)c.distance;
    /* The lamp moves with the camera, above it and to its left. */
    set_direction(&c, (const double[]){-0.4, 0.7, 0.59}, scene->light);
    set_direction(&c, (const double[]){-0.4, 0.7, 1.59}, scene->highlight);
    /* Tints tell a cube's faces apart where the lamp lights two of them alike. */
    static const float tints[AXES][3] = {{1, 0.84F, 0.86F}, {1, 0.92F, 0.92F}, {1, 1, 1}};
    memcpy(scene->face_tints, tints, sizeof tints);
    set_outline(scene, &c);
}
