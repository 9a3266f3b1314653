/* Checkpoints along the present run. Any step since the first is found again by restoring the last
 * checkpoint before it and replaying the rest. Each edit has a checkpoint, since it cannot be
 * replayed. Their number and their memory are bounded. */
#ifndef VIEWER_TIMELINE_H
#define VIEWER_TIMELINE_H

#include "apps/viewer/worker/document.h"

enum { VIEWER_MAX_CHECKPOINTS = 256 };

typedef struct {
    viewer_backup *state;
    uint64_t step;
    bool is_edit; /* or the first */
} viewer_checkpoint;

/* Start it with viewer_timeline_restart. */
typedef struct {
    viewer_checkpoint checkpoints[VIEWER_MAX_CHECKPOINTS + 1]; /* in the order of their steps */
    size_t count;
    uint64_t end;     /* the last step that was seen */
    bool is_pending;  /* the present state was edited, and has no checkpoint yet */
    double stepping;  /* the seconds of it since a checkpoint was made or restored */
    double copy_cost; /* the seconds that the last one took to make */
} viewer_timeline;

/* Drops every checkpoint. */
void viewer_timeline_restart(viewer_timeline *timeline, uint64_t step);

/* Call after an edit, which drops the steps after it. */
void viewer_timeline_fork(viewer_timeline *timeline, uint64_t step);

/* Call before leaving the present state. */
void viewer_timeline_prepare(viewer_timeline *timeline, viewer_document *document);

/* Call after stepping for so long, towards a goal or UINT64_MAX. */
void viewer_timeline_advance(viewer_timeline *timeline, viewer_document *document, double seconds,
                             uint64_t goal);

/* Each is NULL if there is none: the last checkpoint up to a step, the first edit after a step, and
 * the last edit. */
const viewer_checkpoint *viewer_timeline_before(const viewer_timeline *timeline, uint64_t step);
const viewer_checkpoint *viewer_timeline_next_edit(const viewer_timeline *timeline, uint64_t step);
const viewer_checkpoint *viewer_timeline_last_edit(const viewer_timeline *timeline);

/* The first step that can be found again. */
uint64_t viewer_timeline_first(const viewer_timeline *timeline, uint64_t present);

#endif
