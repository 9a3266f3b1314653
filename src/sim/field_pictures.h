/* Pictures of a field, from a device or from the host. The result is the same. */
#ifndef SIM_FIELD_PICTURES_H
#define SIM_FIELD_PICTURES_H

#include "backends/stencil/render.h"
#include "sim/stills.h"

/* The means of some blocks of the plane that a view shows. */
typedef struct {
    size_t blocks;
    double range[2]; /* of their finite cells; the wrong way round if there are none */
    double *values;  /* NULL while they are on the device */
    stencil_means means;
} sim_field_shot;

/* `fields` is what the view reads, or NULL to work on the host. The caller frees shot->values, even
 * after a failure. */
bool sim_render_field(backend_fields *fields, const formats_view *view,
                      const core_sampling *sampling, sim_field_shot *shot, gridstep_error *err);
bool sim_fetch_means(sim_field_shot *shot, gridstep_error *err); /* into `values` */
bool sim_tint_field(const sim_field_shot *shot, const double range[2], const core_palette *palette,
                    core_pixel *pixels, gridstep_error *err);

/* No side gets more than `longest` pixels. The caller frees *t even after a failure. */
bool sim_field_thumbnail(backend_fields *fields, const formats_view *view, int longest,
                         thumbnail *t, gridstep_error *err);

/* Writes a PNG file, whole or not at all. */
bool sim_save_field_picture(backend_fields *fields, const char *path, const formats_view *view,
                            gridstep_error *err);

#endif
