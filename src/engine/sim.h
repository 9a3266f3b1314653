/* engine: simulations. It joins a model to a device and a kernel family, and implements gridstep.h.
 * Depends on every folder below it. All state is in a gridstep_sim. */
#ifndef ENGINE_SIM_H
#define ENGINE_SIM_H

#include "engine/grid.h"

struct gridstep_sim {
    engine_problem problem;
    engine_grid *grid;
    base_warner warner;
    base_label rule_name;
    gridstep_report report;
    bool lost; /* a failure left the cells unknown */
};

/* gridstep_sim_create with a say in which kernels run. */
bool engine_sim_create(const gridstep_sim_params *params, engine_tuning tuning, gridstep_sim **out,
                       gridstep_error *err);

/* Both fail if the cells are lost. */
bool engine_sim_has_cells(const gridstep_sim *sim, gridstep_error *err);
bool engine_sim_census(gridstep_sim *sim, model_census *census, gridstep_error *err);

static inline model_rows engine_sim_rows(gridstep_sim *sim)
{
    return (model_rows){sim->grid->methods->read, sim->grid};
}

/* Copies a caller's struct that starts with struct_size into `own`, which is zeroed and of this
 * release's size. What an older caller lacks keeps its default. */
bool engine_take_struct(const void *given, void *own, size_t own_size, gridstep_error *err);

#endif
