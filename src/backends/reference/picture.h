/* The twins of kernels/ops/render_cells.cl and render_field.cl. They also draw whatever is on the
 * host already. */
#ifndef REFERENCE_PICTURE_H
#define REFERENCE_PICTURE_H

#include "core/code.h"
#include "core/rows.h"
#include "core/sampling.h"

/* Colours each block. No cell outside `live` is alive. */
bool reference_render(core_rows cells, core_box live, const core_sampling *sampling,
                      const core_colours *colours, core_pixel *pixels, gridstep_error *err);

/* Finds the mean of each block from every `stride`th cell along both its axes. */
typedef struct {
    core_type type;
    core_sampling sampling;
    int64_t stride;
    double *means;
    double range[2]; /* of the finite cells so far; the wrong way round if there are none */
    int64_t cell[CORE_AXES], block[CORE_AXES]; /* the next */
    struct reference_running_mean *running;    /* for a row of blocks; the caller frees it */
} reference_averager;

/* Is given one with its first four members filled in. */
bool reference_averager_begin(reference_averager *a, gridstep_error *err);

/* Takes the next cell of the sampling grid's box, in reading order. */
void reference_averager_add(reference_averager *a, double value);

#endif
