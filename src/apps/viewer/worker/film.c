#include "apps/viewer/worker/film.h"

#include <inttypes.h>
#include <stdlib.h>

#include "apps/viewer/regions.h"
#include "base/numbers.h"

static gridstep_region region_in_view(const viewer_view *view, const viewer_info *f)
{
    gridstep_region region = f->grid;
    for (int axis = 0; axis < (int)BASE_MIN(f->axes, 2); axis++) {
        const int own = viewer_grid_axis(view, axis);
        const int64_t last = viewer_camera_cell(&view->camera, axis, view->size[axis] - 1);
        region.origin[own] = viewer_camera_cell(&view->camera, axis, 0);
        region.size[own] = (uint64_t)(last - region.origin[own]) + 1;
    }
    return viewer_overlap(region, f->grid);
}

bool viewer_film_begin(viewer_film *film, const char *path, viewer_session *session,
                       const viewer_renderer *renderer, const viewer_view *view,
                       gridstep_error *err)
{
    *film = (viewer_film){.path = strdup(path),
                          .documents = session->documents,
                          .view = *view,
                          .region = region_in_view(view, &renderer->info)};
    gridstep_save_params params = viewer_save_params(renderer, session, &film->view, &film->slice);
    if (params.field) {
        snprintf(film->field, sizeof film->field, "%s", params.field);
        params.field = film->field;
    }
    if (film->region.size[0] && !params.view) params.region = &film->region;
    for (int axis = 0; axis < 2; axis++) film->view.solid.size[axis] = (uint64_t)view->size[axis];
    if (!film->path) return base_out_of_memory(err);
    if (gridstep_film_create(session->document->sim, path, &params, (unsigned)session->options->fps,
                             &film->file, err) != GRIDSTEP_OK) {
        viewer_film_end(film, session);
        return false;
    }
    viewer_film_add(film, session, view);
    return true;
}

void viewer_film_add(viewer_film *film, viewer_session *session, const viewer_view *view)
{
    if (!film->file || session->not_finite.status) return;
    gridstep_view *own = &film->view.solid;
    if (viewer_is_solid(view) && viewer_is_solid(&film->view)) {
        gridstep_view now = view->solid;
        memcpy(now.size, own->size, sizeof now.size);
        *own = now;
    }
    gridstep_error err = {0};
    if (gridstep_film_add(film->file, session->document->sim, &err) == GRIDSTEP_OK) {
        film->frames++;
        return;
    }
    viewer_session_show_error(session, &err);
    film->frames = 0;
    viewer_film_end(film, session);
}

void viewer_film_follow(viewer_film *film, viewer_session *session)
{
    if (film->documents != session->documents) viewer_film_end(film, session);
}

void viewer_film_end(viewer_film *film, viewer_session *session)
{
    gridstep_error err = {0};
    if (film->file && gridstep_film_finish(film->file, &err) != GRIDSTEP_OK) {
        viewer_session_show_error(session, &err);
    } else if (film->frames) {
        char *text = base_format("saved %s, with %" PRIu64 " frames", film->path, film->frames);
        if (text) viewer_notify_and_print(session->mailbox, VIEWER_NOTE, text);
        free(text);
    }
    gridstep_film_destroy(film->file);
    free(film->path);
    *film = (viewer_film){0};
}
