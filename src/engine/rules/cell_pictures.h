/* Pictures of a rule's cells, from a device or from the host. The result is the same. */
#ifndef ENGINE_CELL_PICTURES_H
#define ENGINE_CELL_PICTURES_H

#include "engine/core/stills.h"
#include "formats/formats.h"

/* The cells of a region that would have to be looked at. */
double engine_cells_within(const model_census *census, model_box region);

/* Cells off the rule's grid are dead. */
bool engine_shoot_cells(gridstep_sim *sim, const model_lens *lens, const model_inks *inks,
                        bool on_device, model_pixel *pixels, gridstep_error *err);

/* No side gets more than `longest` pixels. The caller frees *t even after a failure. An empty
 * region gives one dead cell. */
bool engine_cells_thumbnail(gridstep_sim *sim, model_box region, const formats_palette *palette,
                            int longest, thumbnail *t, gridstep_error *err);

/* Writes a PNG file, whole or not at all. */
bool engine_save_cells_picture(gridstep_sim *sim, const char *path, const formats_frame *frame,
                               gridstep_error *err);

#endif
