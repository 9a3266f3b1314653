/* A request for a picture of a rule's cells or of a field, and its result. A device and the host
 * give the same bits for it. */
#ifndef CORE_IMAGE_H
#define CORE_IMAGE_H

#include "core/sampling.h"

typedef struct {
    const core_sampling *sampling;
    core_pixel *pixels; /* gets a colour for each block, unless it is NULL */

    core_colours colours; /* of a rule */

    /* The rest is for a field. */
    int field;
    int slice_axis; /* the picture shows the plane where this axis has the coordinate slice_at */
    int64_t slice_at;
    core_palette palette;
    double given_range[2]; /* the values at the palette's ends; equal for those that are shown */
    bool diverges;         /* the palette's middle then stands for 0 */
    double *means;         /* gets the mean of each block, unless it is NULL */
    double
        range[2]; /* gets that of the finite values shown; the wrong way round if there are none */
} core_image;

/* The grid's axis that runs along a picture's CORE_X or CORE_Y. */
static inline int core_plane_axis(int slice_axis, int axis)
{
    return axis + (axis >= slice_axis);
}

/* Turns a range of values into that of the colours, unless one is `given`. */
static inline void core_settle_range(const double given[2], bool diverges, double range[2])
{
    if (given[0] < given[1]) {
        range[0] = given[0];
        range[1] = given[1];
    } else if (range[0] > range[1]) {
        range[0] = range[1] = 0;
    } else if (diverges && range[0] < 0 && range[1] > 0) {
        range[1] = BASE_MAX(range[1], -range[0]);
        range[0] = -range[1];
    }
    for (int i = 0; i < 2; i++) range[i] += 0; /* whichever zero was met first, it is now +0 */
}

/* The range of an image's colours, once that of its values is known. */
static inline void core_image_colour_range(const core_image *image, double range[2])
{
    range[0] = image->range[0];
    range[1] = image->range[1];
    core_settle_range(image->given_range, image->diverges, range);
}

/* A block's mean is taken from every so many cells along both axes, since one work-item sums it and
 * must not keep a display's GPU for long. */
static inline int64_t core_image_stride(const core_image *image)
{
    enum { MAX_SAMPLES = 1 << 20 };
    const uint64_t width = core_sampling_longest(image->sampling, CORE_X);
    const uint64_t height = core_sampling_longest(image->sampling, CORE_Y);
    uint64_t stride = 1;
    while (base_ceil_div(width, stride) * base_ceil_div(height, stride) > MAX_SAMPLES) stride++;
    return (int64_t)stride;
}

#endif
