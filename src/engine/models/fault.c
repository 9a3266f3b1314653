/* Where a model blew up, for programs that need it in parts rather than as a message. */
#include "engine/models/model_sim.h"

bool gridstep_sim_fault(gridstep_sim *sim, gridstep_fault *fault)
{
    const engine_model_sim *own = engine_as_model(sim);
    if (!sim->report.model || own->fault.field == MODEL_NONE) return false;
    const int64_t cell = own->fault.cell, *size = own->model->size;
    *fault = (gridstep_fault){own->model->arrays[own->fault.field].name,
                              {cell % size[0], cell / size[0] % size[1], cell / size[0] / size[1]}};
    return true;
}
