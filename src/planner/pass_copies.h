/* Finds the fields that only hold another's last value, as `old' = u` does in a leapfrog scheme.
 *
 * A pass that reads u at an offset writes it to the other buffer, and so leaves its last value
 * behind. The copy is then read from there, and need not be written. The kernel does that from step
 * PASSES_PLAIN_STEPS of a run, and the host makes the real copy when the run ends. */
#ifndef PLANNER_PASS_COPIES_H
#define PLANNER_PASS_COPIES_H

#include "compiler/codegen/passes.h"

/* Whether a pass is outside every loop. */
bool planner_runs_once(const core_model *model, int pass);

/* The field that this one is such a copy of, or CORE_NONE. `all` has every pass's analysis. */
int planner_source_of_copy(const codegen_stencil *stencil, const codegen_pass *all, int field);

#endif
