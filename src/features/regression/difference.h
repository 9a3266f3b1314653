/* Draws the cells round the first difference of two states. Only those cells are read. */
#ifndef REGRESSION_DIFFERENCE_H
#define REGRESSION_DIFFERENCE_H

#include "core/compare.h"

/* Writes params->picture, with the states' names above them. */
bool regression_draw_difference(const core_state states[2], const char *const names[2],
                                const gridstep_compare_params *params,
                                const gridstep_comparison *found, const char *title,
                                gridstep_error *err);

#endif
