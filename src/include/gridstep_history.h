/* For the viewer, which can go back in time. Private, as gridstep_private.h is. */
#ifndef GRIDSTEP_HISTORY_H
#define GRIDSTEP_HISTORY_H

#include "gridstep_private.h"

/* Call when the simulation was edited or put to another step. Drops the rows from `step` on. If the
 * rest do not lead up to the present step, the history starts again from that. */
void gridstep_history_rewind(gridstep_history *history, uint64_t step);

#endif
