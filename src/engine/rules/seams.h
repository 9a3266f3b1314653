/* The kernels know only axes that wrap plainly or are fixed. Any other gets a rim of copies at both
 * ends, which kernels/ops/fold.cl fills with the cells from across the seam.
 *
 * If the rule cannot tell the copies from a real continuation of the grid, they step truly too, and
 * a wide rim lasts for many steps. That is so across a shift, and across a mirror or a turn that
 * the rule is symmetric under. Otherwise the rim is filled before every step. */
#ifndef ENGINE_SEAMS_H
#define ENGINE_SEAMS_H

#include "model/rule.h"

typedef enum {
    ENGINE_WRAP,
    ENGINE_TWIST,
    ENGINE_MIRROR,
    ENGINE_CLAMP,
    ENGINE_REFLECT,
    ENGINE_SPHERE
} engine_seam;

typedef struct {
    engine_seam kinds[MODEL_AXES];
    uint32_t rim[MODEL_AXES];
    uint32_t interval; /* the steps that a rim lasts; 0 if there is none */
} engine_seams;

/* `symmetries` are those that the rule, or all the rules, have. */
engine_seams engine_seams_of(const model_domain *domain, int radius, unsigned symmetries);

/* Whether grids of these kinds can share kernels and a rim, whatever their sizes. */
bool engine_same_seams(const model_domain *a, const model_domain *b);

#endif
