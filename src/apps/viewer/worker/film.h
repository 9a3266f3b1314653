/* A film that was begun in the window. It shows what was in view then, though a volume's camera
 * follows the window's. */
#ifndef VIEWER_FILM_H
#define VIEWER_FILM_H

#include "apps/viewer/worker/renderer.h"

/* Start it as {0}. It must not move. */
typedef struct {
    gridstep_film *file; /* NULL unless it is being recorded */
    char *path;
    uint64_t frames;
    uint64_t documents; /* the session's, when it began */

    /* The file borrows these. */
    viewer_view view;
    gridstep_region region;
    base_str slice;
    char field[64];
} viewer_film;

/* The present state is the first frame. */
bool viewer_film_begin(viewer_film *film, const char *path, viewer_session *session,
                       const viewer_renderer *renderer, const viewer_view *view,
                       gridstep_error *err);

/* These show their own failures, after which the film is over. Each does nothing if there is no
 * film. The second ends it if another document has taken over. */
void viewer_film_add(viewer_film *film, viewer_session *session, const viewer_view *view);
void viewer_film_follow(viewer_film *film, viewer_session *session);
void viewer_film_end(viewer_film *film, viewer_session *session);

#endif
