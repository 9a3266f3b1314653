/* A copy of a simulation holds no constants, since they seldom change. Once one is painted, these
 * copies go with it, for undoing and for going back in time. */
#ifndef VIEWER_CONSTANTS_H
#define VIEWER_CONSTANTS_H

#include "apps/viewer/messages.h"

/* The values of all of a model's constants. It is shared, and never changes. */
typedef struct viewer_constants viewer_constants;

/* Both accept NULL. */
void viewer_constants_release(viewer_constants *constants);
uint64_t viewer_constants_bytes(const viewer_constants *constants);

/* What is known of one simulation's constants. Start it as {0}. */
typedef struct {
    viewer_constants *original; /* NULL until one is painted */
    viewer_constants *present;  /* NULL if they have been painted since the last copy */
    uint64_t painted;           /* a bit for each array that ever was */
} viewer_painted_constants;

void viewer_constants_free(viewer_painted_constants *own);

/* Call before painting the constant with this index among the arrays. */
bool viewer_constants_begin_edit(viewer_painted_constants *own, gridstep_sim *sim, uint64_t array,
                                 gridstep_error *err);

/* *out is NULL if none was ever painted. False if memory ran out. */
bool viewer_constants_copy(viewer_painted_constants *own, gridstep_sim *sim,
                           viewer_constants **out);

/* Takes what viewer_constants_copy gave. */
bool viewer_constants_restore(viewer_painted_constants *own, gridstep_sim *sim,
                              viewer_constants *from, gridstep_error *err);

/* Paints the cells that were painted in an older model on their namesakes, where those are alike.
 */
bool viewer_constants_inherit(viewer_painted_constants *own, gridstep_sim *sim,
                              viewer_painted_constants *old, gridstep_sim *old_sim,
                              gridstep_error *err);

#endif
