/* Settles which part of a simulation a file or a picture shows. */
#ifndef SIM_VIEW_H
#define SIM_VIEW_H

#include "formats/writers.h"
#include "sim/sim.h"

/* Checks the parameters without using the device. The view has no cells yet; and on an unbounded
 * grid, no region unless the parameters give one. */
bool sim_view_check(const gridstep_sim *sim, const gridstep_save_params *params, formats_view *view,
                    gridstep_error *err);

/* The whole view, of a simulation that is finite. It is valid until the cells change. */
bool sim_view(gridstep_sim *sim, const gridstep_save_params *params, formats_view *view,
              gridstep_error *err);

#endif
