/* The one path from a view to pixels, for the viewer, PNG files and thumbnails. The backend draws
 * where it can and where that pays, and otherwise the host does. The bits are the same. */
#ifndef SIM_PICTURE_H
#define SIM_PICTURE_H

#include "formats/thumbnail.h"
#include "sim/view.h"

/* A request for the view's field, plane and colours. The caller adds the sampling and the outputs.
 */
void sim_image_for(const formats_view *view, core_image *image);

/* Draws by the backend if it can. */
bool sim_draw(gridstep_sim *sim, core_image *image, gridstep_error *err);

/* Whether a picture for a file, with no side longer than `longest`, is drawn by the backend. */
bool sim_draws_on_device(const gridstep_sim *sim, const formats_view *view, int64_t longest);

/* A rule's cells, for a reader that wants only this box. If that is a small part of a pattern, they
 * do not offer its tiles, which would bring all of them to the host. */
core_rows sim_cells_within(const gridstep_sim *sim, const core_state *state, core_box box);

/* A volume's thumbnail is a square, and counts a pixel as a cell. */
static inline int sim_volume_thumbnail_side(const formats_view *view, int longest)
{
    return (int)BASE_MIN((uint64_t)longest, view->volume.size[0]);
}

/* No side gets more than `longest` pixels. The caller frees *t, even after a failure. */
bool sim_thumbnail(gridstep_sim *sim, const formats_view *view, int longest, thumbnail *t,
                   gridstep_error *err);

/* Writes a PNG file, whole or not at all. `sim` is NULL for a view of values in memory. */
bool sim_save_picture(gridstep_sim *sim, const formats_view *view, const char *path,
                      gridstep_error *err);

#endif
