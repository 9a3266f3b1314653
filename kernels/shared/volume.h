/* A picture of a volume is made in two stages. An array's values become voxels of 15 bits, which
 * are kept while only the camera moves. Then a ray is cast through those for each pixel. */
#ifndef SHARED_VOLUME_H
#define SHARED_VOLUME_H

#ifndef KERNEL_SOURCE
#include "types.h"
#endif

enum {
    VOXEL_MAX = 0x7FFF,
    VOXEL_NOT_FINITE = 0x8000,
    VOXEL_COLOUR_SHIFT = 7, /* from a voxel to its place in the table of colours */
    VOLUME_COLOURS = (VOXEL_NOT_FINITE >> VOXEL_COLOUR_SHIFT) + 1,
    VOLUME_EDGES = 12,
    VOLUME_BISECTIONS = 6, /* of the step in which a ray crosses a surface */
    VOLUME_BRICK = 8,      /* voxels along the side of a brick, which a ray may skip as a whole */
    VOLUME_TILE = 16       /* pixels along the side of a work-group's part of the picture */
};

/* What the rays look for. The kernels know these by number. */
typedef enum { VOLUME_TRANSLUCENT, VOLUME_SURFACE, VOLUME_CUBES } volume_mode;

/* Along an axis, voxel i has the cells from i * size / count up to (i + 1) * size / count. */
typedef struct {
    uint64_t size[3];
    uint32_t count[3];
    uint32_t takes_max; /* of its cells, and not their mean */
} volume_grid;
ASSERT_SIZE(volume_grid, 40);

/* Cell (x, y, z) of those shown is value start + x * steps[0] + y * steps[1] + z * steps[2]. */
typedef struct {
    uint64_t start, steps[3];
} volume_layout;
ASSERT_SIZE(volume_layout, 32);

/* An edge of the box, in pixels. Each triple is a, b and c of a * x + b * y + c. */
typedef struct {
    float across[3], along[3]; /* the distance from its line, and from its middle along that */
    float half_length;
    float colour[4];
    uint32_t is_hidden; /* the volume lies in front of it */
} volume_edge;

/* The box has a half diagonal of 1 in the world's units. Colours are red, green, blue and alpha,
 * from 0 to 1. */
typedef struct {
    uint32_t count[3], size[2]; /* of voxels, and of pixels */
    uint32_t rays;              /* along a pixel's side */
    float ray_spacing;          /* 1 / rays */

    float eye[3];                       /* in voxels */
    float corner[3], right[3], down[3]; /* pixel (x, y) looks along corner + x * right + y * down */
    float voxels_per_unit[3];
    float samples_per_voxel;
    float pixels_per_unit; /* at a distance of 1 */
    float centre_distance;
    float light[3], highlight[3]; /* towards the lamp, and half way from there to the eye */
    float face_tints[3][3];       /* factors on the colour of a cube's faces across x, y and z */

    float levels[2];   /* the voxel values of two surfaces, the lower first */
    uint32_t clear[2]; /* voxels from the first up to the second have an alpha of 0 */
    float background[4];
    float line_reach; /* how far from an edge a pixel has some of its colour */
    volume_edge edges[VOLUME_EDGES];
    float colours[VOLUME_COLOURS][4]; /* in a translucent volume, alpha is for a unit of length */
} volume_scene;
ASSERT_SIZE(volume_scene, 4884);

#endif
