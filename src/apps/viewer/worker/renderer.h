/* Renders the pictures and gathers the viewer_info that the window shows. */
#ifndef VIEWER_RENDERER_H
#define VIEWER_RENDERER_H

#include "apps/viewer/worker/session.h"
#include "apps/viewer/worker/spacetime.h"

/* Start it as {0}, and end with viewer_renderer_free. */
typedef struct {
    viewer_info info;
    viewer_picture picture;
    viewer_spacetime spacetime;
    viewer_view view; /* of the last picture, as are the next two */
    uint64_t revision, step;
    uint64_t stats_revision;
    double cost; /* the seconds that a picture takes from stepping */
    double stats_cost, next_stats;
    bool lacks_row;  /* the space-time view may have no row for the present state */
    bool has_failed; /* the last picture failed, and the error was shown */
} viewer_renderer;

/* Call after each command, which may have taken steps back. */
void viewer_renderer_rewind(viewer_renderer *renderer, viewer_session *session);

/* Call after each batch of steps, which makes a row of a space-time view. */
void viewer_renderer_add_row(viewer_renderer *renderer, const viewer_session *session,
                             const viewer_view *view);

/* Sends the info to the window, and a picture if it would differ from the last. */
void viewer_renderer_publish(viewer_renderer *renderer, viewer_session *session,
                             const viewer_settings *settings);

/* Fills renderer->picture. */
bool viewer_renderer_draw(viewer_renderer *renderer, const viewer_session *session,
                          const viewer_view *view, gridstep_error *err);

/* The parameters with which a file would show what the view does. They point into *view and *slice.
 */
gridstep_save_params viewer_save_params(const viewer_renderer *renderer,
                                        const viewer_session *session, const viewer_view *view,
                                        base_str *slice);

void viewer_renderer_free(viewer_renderer *renderer);

#endif
