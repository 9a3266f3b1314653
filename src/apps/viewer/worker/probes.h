/* Keeps the last values of a model's probes, for their plots. */
#ifndef VIEWER_PROBES_H
#define VIEWER_PROBES_H

#include "apps/viewer/messages.h"

/* Start it as {0}. */
typedef struct {
    viewer_probe of[VIEWER_MAX_PROBES];
    size_t count;
    uint64_t last_step; /* that they have */
} viewer_probes;

/* Takes the values that the simulation holds. If those do not follow on, it starts again. */
void viewer_probes_add(viewer_probes *probes, const gridstep_sim *sim);

#endif
