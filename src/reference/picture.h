/* The twins of kernels/ops/shoot_cells.cl and shoot_field.cl. They also draw whatever is on the
 * host already. */
#ifndef REFERENCE_PICTURE_H
#define REFERENCE_PICTURE_H

#include "model/code.h"
#include "model/lens.h"
#include "model/rows.h"

/* Colours each block. No cell outside `live` is alive. */
bool reference_shoot(model_rows cells, model_box live, const model_lens *lens,
                     const model_inks *inks, model_pixel *pixels, gridstep_error *err);

/* Finds the mean of each block from every `stride`th cell along both its axes. */
typedef struct {
    model_type type;
    model_lens lens;
    int64_t stride;
    double *means;
    double range[2]; /* of the finite cells so far; the wrong way round if there are none */
    int64_t cell[MODEL_AXES], block[MODEL_AXES]; /* the next */
    struct reference_running_mean *running;      /* for a row of blocks; the caller frees it */
} reference_averager;

/* Is given one with its first four members filled in. */
bool reference_averager_begin(reference_averager *a, gridstep_error *err);

/* Takes the next cell of the lens's box, in reading order. */
void reference_averager_add(reference_averager *a, double value);

#endif
