/* The blocks of a picture, from a device or from the host. The result is the same. */
#ifndef ENGINE_SHOTS_H
#define ENGINE_SHOTS_H

#include "engine/views/camera.h"
#include "formats/thumbnail.h"

/* Whether a file's picture of so many cells should be made on the device. The kernels take a CPU
 * seconds to build, so only if they shrink what would be a large transfer. */
static inline bool engine_is_worth_shooting(double cells, bool is_shrunk)
{
    return is_shrunk && cells > 0x1p24;
}

/* The cells of a region that would have to be looked at. */
double engine_cells_within(const model_census *census, model_box region);

/* Cells off the rule's grid are dead. */
bool engine_shoot_cells(gridstep_sim *sim, const model_lens *lens, const model_inks *inks,
                        bool on_device, model_pixel *pixels, gridstep_error *err);

/* The means of some blocks of the plane that a view shows. */
typedef struct {
    size_t blocks;
    double range[2]; /* of their finite cells; the wrong way round if there are none */
    double *values;  /* NULL while they are on the device */
    engine_means means;
} engine_field_shot;

/* `fields` is what the view reads, or NULL to work on the host. The caller frees shot->values, even
 * after a failure. */
bool engine_shoot_field(engine_fields *fields, const formats_view *view, const model_lens *lens,
                        engine_field_shot *shot, gridstep_error *err);
bool engine_fetch_means(engine_field_shot *shot, gridstep_error *err); /* into `values` */
bool engine_tint_field(const engine_field_shot *shot, const double range[2],
                       const model_palette *palette, model_pixel *pixels, gridstep_error *err);

/* No side gets more than `longest` pixels. The caller frees *t even after a failure. An empty
 * region gives one dead cell. */
bool engine_cells_thumbnail(gridstep_sim *sim, model_box region, const formats_palette *palette,
                            int longest, thumbnail *t, gridstep_error *err);
bool engine_field_thumbnail(engine_fields *fields, const formats_view *view, int longest,
                            thumbnail *t, gridstep_error *err);

/* These two write a PNG file, whole or not at all. In stills.c. */
bool engine_save_cells_picture(gridstep_sim *sim, const char *path, const formats_frame *frame,
                               gridstep_error *err);
bool engine_save_field_picture(engine_fields *fields, const char *path, const formats_view *view,
                               gridstep_error *err);

#endif
