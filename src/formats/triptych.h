/* One labelled picture of two sets of values and their difference, with a cell marked. */
#ifndef FORMATS_TRIPTYCH_H
#define FORMATS_TRIPTYCH_H

#include "model/rule.h"

enum { TRIPTYCH_SIDE = 384 }; /* the most cells along a panel's side */

typedef struct {
    const char *title, *names[2];
    const char *extent; /* in words */
    int width, height, mark[2];
    double *values[2];      /* by rows */
    bool *differs;          /* by more than is allowed */
    int digits[2];          /* that tell values apart */
    const model_rule *rule; /* whose states the values are, or NULL */
} triptych;

/* Writes a PNG file, whole or not at all. */
bool triptych_save(const triptych *t, const char *path, gridstep_error *err);

#endif
