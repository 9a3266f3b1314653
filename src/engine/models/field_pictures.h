/* Pictures of a field, from a device or from the host. The result is the same. */
#ifndef ENGINE_FIELD_PICTURES_H
#define ENGINE_FIELD_PICTURES_H

#include "engine/core/stills.h"
#include "engine/models/field_camera.h"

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

/* No side gets more than `longest` pixels. The caller frees *t even after a failure. */
bool engine_field_thumbnail(engine_fields *fields, const formats_view *view, int longest,
                            thumbnail *t, gridstep_error *err);

/* Writes a PNG file, whole or not at all. */
bool engine_save_field_picture(engine_fields *fields, const char *path, const formats_view *view,
                               gridstep_error *err);

#endif
