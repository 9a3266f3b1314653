/* Pictures of a rule's cells, from a device or from the host. The result is the same. */
#ifndef SIM_CELL_PICTURES_H
#define SIM_CELL_PICTURES_H

#include "formats/formats.h"
#include "sim/stills.h"

/* The cells of a region that would have to be looked at. */
double sim_cells_within(const core_stats *stats, core_box region);

/* Cells off the rule's grid are dead. */
bool sim_render_cells(gridstep_sim *sim, const core_sampling *sampling, const core_colours *colours,
                      bool on_device, core_pixel *pixels, gridstep_error *err);

/* No side gets more than `longest` pixels. The caller frees *t even after a failure. An empty
 * region gives one dead cell. */
bool sim_cells_thumbnail(gridstep_sim *sim, core_box region, const formats_palette *palette,
                         int longest, thumbnail *t, gridstep_error *err);

/* Writes a PNG file, whole or not at all. */
bool sim_save_cells_picture(gridstep_sim *sim, const char *path, const formats_frame *frame,
                            gridstep_error *err);

#endif
