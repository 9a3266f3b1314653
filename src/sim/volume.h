/* Pictures of a model with three axes as a volume or an isosurface. The device draws an array that
 * lies in one of its buffers, and the host any other. The bytes are the same. */
#ifndef SIM_VOLUME_H
#define SIM_VOLUME_H

#include "formats/canvas.h"
#include "sim/view.h"

typedef struct {
    uint64_t size[2], pitch;
    uint32_t background; /* as 0xRRGGBBAA */
    uint8_t *pixels;
    double range[2], level; /* are set, as in gridstep_rendering */
} sim_volume_picture;

bool sim_draw_volume(gridstep_sim *sim, const formats_view *view, sim_volume_picture *picture,
                     gridstep_error *err);

/* Finds the range of the finite values shown, which is the wrong way round if there are none. */
bool sim_measure_volume(gridstep_sim *sim, const formats_view *view, double range[2],
                        gridstep_error *err);

/* Draws it for a file, at the view's own size. The caller frees *pixels, even after a failure. */
bool sim_volume_pixels(gridstep_sim *sim, const formats_view *view, core_pixel **pixels,
                       gridstep_error *err);

/* The same on a canvas, which it creates if that has no pixels yet. */
bool sim_paint_volume(gridstep_sim *sim, const formats_view *view, canvas *c, gridstep_error *err);

#endif
