/* Where the parts of a picture lie in the one buffer in which it is rendered. */
#ifndef SHARED_IMAGE_H
#define SHARED_IMAGE_H

#ifndef KERNEL_SOURCE
#include "types.h"
#endif

typedef struct {
    uint64_t edges[2], colours, pixels; /* offsets in bytes; src/core/sampling.h has the edges */
    uint32_t count[2];                  /* of blocks, along x and y */
} runtime_image;
ASSERT_SIZE(runtime_image, 40);

#endif
