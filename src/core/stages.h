/* A whole step as one graph, in which each temporary is computed once. A model's own code writes a
 * temporary out again for each offset at which it is read. This form has the same bits, and is for
 * kernels that keep such values and pass them between cells.
 *
 * Every node has a value at each cell of a grid that goes on past its sides. Along an axis that
 * wraps, those cells are the grid's own, coordinates included. Along any other, coordinates run on,
 * and a CORE_READ is needed only on the grid. CORE_READ has no offset here, and there is no
 * CORE_AT_SIDE. Two more operations take their place:
 *
 *   CORE_OFFSET     its argument at `offset` from the cell
 *   CORE_BOUNDARY   its first argument, but past side `index` (low x, high x, low y, ...) what a
 *                   boundary of the core_edge_kind `bits` makes of that. Past a fixed side, this is
 *                   the second argument. It is needed up to offset[0] cells past the side.
 *
 * So several steps are one graph too, with each field's CORE_READ standing for its `next` of the
 * step before. */
#ifndef CORE_STAGES_H
#define CORE_STAGES_H

#include "core/model.h"

/* Makes stages of a draft, in which every read has a CORE_BOUNDARY for each side. Those may be
 * periodic, or `computed` for a coordinate that runs on. *out is NULL if some values wrap along an
 * axis and others do not. False if memory ran out. */
bool core_stages_finish(const core_stages *draft, core_stages **out);

/* Whether a field's next value only passes on a stepped field's. It is then finite if that was. */
bool core_stages_copies(const core_stages *stages, int field);

#endif
