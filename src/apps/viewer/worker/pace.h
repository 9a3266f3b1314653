/* How many steps to take between two pictures, and when. Pure arithmetic on times of base_now. */
#ifndef VIEWER_PACE_H
#define VIEWER_PACE_H

#include <stdint.h>

/* Start it as {0}. */
typedef struct {
    double speed;   /* steps a second, or infinity */
    double paid_to; /* the steps that were due up to this time have been taken */
    double ability; /* steps a second while stepping */
    uint64_t last;  /* the last batch's steps */

    double since, updates; /* of the rates being gathered */
    uint64_t steps;
    double steps_per_second, updates_per_second;
} viewer_pace;

/* Makes the first steps due now. */
void viewer_pace_start(viewer_pace *pace, double speed, double now);

/* One frame's worth of steps. */
uint64_t viewer_pace_stride(const viewer_pace *pace);

double viewer_pace_due_at(const viewer_pace *pace);

/* The steps to take now, given what a picture costs in seconds and the most that a launch took. */
uint64_t viewer_pace_batch(const viewer_pace *pace, double now, double picture_cost,
                           uint64_t launch);

void viewer_pace_count(viewer_pace *pace, uint64_t steps, double updates, double began, double now);

#endif
