/* Arithmetic on blocks of cells. A size of 0 along z counts as 1. */
#ifndef VIEWER_REGIONS_H
#define VIEWER_REGIONS_H

#include "gridstep.h"

/* The cells between two corners. */
gridstep_region viewer_region_between(const int64_t a[3], const int64_t b[3]);

/* What two regions share. Its sizes are 0 if that is nothing. */
gridstep_region viewer_overlap(gridstep_region a, gridstep_region b);

/* UINT64_MAX if they are more. */
uint64_t viewer_cells_of(const gridstep_region *region);

bool viewer_region_holds(const gridstep_region *outer, const gridstep_region *inner);
bool viewer_region_has(const gridstep_region *region, const int64_t cell[3]);

#endif
