/* The kernels know only axes that wrap plainly or are fixed. Any other gets a rim of copies at both
 * ends, which kernels/ops/fold.cl fills with the cells from across the seam.
 *
 * If the rule cannot tell the copies from a real continuation of the grid, they step truly too, and
 * a wide rim lasts for many steps. That is so across a shift, and across a mirror or a turn that
 * the rule is symmetric under. Otherwise the rim is filled before every step. */
#ifndef DENSE_HALO_H
#define DENSE_HALO_H

#include "core/rule.h"

typedef enum {
    DENSE_WRAP,
    DENSE_TWIST,
    DENSE_MIRROR,
    DENSE_CLAMP,
    DENSE_REFLECT,
    DENSE_SPHERE
} dense_seam;

typedef struct {
    dense_seam kinds[CORE_AXES];
    uint32_t rim[CORE_AXES];
    uint32_t interval; /* the steps that a rim lasts; 0 if there is none */
} dense_seams;

/* `symmetries` are those that the rule, or all the rules, have. */
dense_seams dense_seams_of(const core_domain *domain, int radius, unsigned symmetries);

/* Whether grids of these kinds can share kernels and a rim, whatever their sizes. */
bool dense_same_seams(const core_domain *a, const core_domain *b);

#endif
