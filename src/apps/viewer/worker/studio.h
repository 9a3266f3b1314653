/* Makes the pictures and gathers the facts that the window shows. */
#ifndef VIEWER_STUDIO_H
#define VIEWER_STUDIO_H

#include "apps/viewer/worker/session.h"
#include "apps/viewer/worker/trail.h"

/* Start it as {0}, and end with viewer_studio_free. */
typedef struct {
    viewer_facts facts;
    viewer_picture picture;
    viewer_trail trail;
    viewer_look look; /* of the last picture, */
    uint64_t revision, step;
    uint64_t glance_revision;
    double cost; /* the seconds that a picture takes from stepping */
    double glance_cost, next_glance;
    bool lacks_row;  /* the trail may have none for the present state */
    bool has_failed; /* and has said so */
} viewer_studio;

/* Call after each command, which may have taken steps back. */
void viewer_studio_rewind(viewer_studio *studio, viewer_session *session);

/* Call after each batch of steps, which makes a row of a space-time view. */
void viewer_studio_trace(viewer_studio *studio, const viewer_session *session,
                         const viewer_look *look);

/* Sends the facts to the window, and a picture if it would differ from the last. */
void viewer_studio_publish(viewer_studio *studio, viewer_session *session, const viewer_wish *wish);

/* Fills studio->picture. */
bool viewer_studio_draw(viewer_studio *studio, const viewer_session *session,
                        const viewer_look *look, gridstep_error *err);

void viewer_studio_free(viewer_studio *studio);

#endif
