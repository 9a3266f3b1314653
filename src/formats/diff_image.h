/* One labelled picture of two sets of values and their difference, with a cell marked. */
#ifndef FORMATS_DIFF_IMAGE_H
#define FORMATS_DIFF_IMAGE_H

#include "core/rule.h"

enum { DIFF_IMAGE_SIDE = 384 }; /* the maximum number of cells along a panel's side */

typedef struct {
    const char *title, *names[2];
    const char *extent; /* a description of the region shown */
    int width, height, mark[2];
    double *values[2];     /* by rows */
    bool *differs;         /* by more than is allowed */
    int digits[2];         /* significant digits that distinguish the values */
    const core_rule *rule; /* whose states the values are, or NULL */
} diff_image;

/* Writes a PNG file, whole or not at all. */
bool diff_image_save(const diff_image *t, const char *path, gridstep_error *err);

#endif
