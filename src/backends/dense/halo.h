/* Plans the halo of a grid whose boundaries the kernels do not know.
 *
 * The kernels handle only axes that wrap plainly or are fixed. Any other axis gets a halo of copies
 * at both ends, which kernels/ops/fill_halo.cl fills from across the boundary. If the rule cannot
 * tell the copies from a real continuation of the grid, they step correctly too, and a wide halo
 * lasts for many steps. That holds across a shift, and across a mirror or a rotation that the rule
 * is symmetric under. Otherwise the halo is filled before every step. */
#ifndef DENSE_HALO_H
#define DENSE_HALO_H

#include <kernels/shared/grid.h>

#include "core/rule.h"

typedef struct {
    dense_boundary kinds[CORE_AXES];
    uint32_t width[CORE_AXES];
    uint32_t interval; /* the steps that a halo lasts; 0 if there is none */
} dense_halo;

/* `symmetries` are the ones that all the launch group's rules have. */
dense_halo dense_halo_of(const core_domain *domain, int radius, unsigned symmetries);

/* Whether two grids' boundaries let them share kernels and a halo, whatever their sizes. */
bool dense_same_boundaries(const core_domain *a, const core_domain *b);

#endif
