#include "engine/tuning/rig.h"

#include <stdlib.h>

#include "engine/sim.h"

bool gridstep_rig_open(const char *device, gridstep_warning_fn *on_warning, gridstep_rig **out,
                       gridstep_error *err)
{
    gridstep_rig *rig = *out = calloc(1, sizeof *rig);
    if (!rig) return base_out_of_memory(err);
    engine_choices choices = {.warner = {on_warning}};
    rig->warner = choices.warner;
    return engine_choose(device, NULL, &choices, err) &&
           (engine_wants_reference(&choices) || engine_open_device(&choices, &rig->device, err));
}

void gridstep_rig_close(gridstep_rig *rig)
{
    if (rig) device_close(rig->device);
    free(rig);
}

const char *gridstep_rig_device(const gridstep_rig *rig)
{
    return rig->device ? device_describe(rig->device)->about.name : "reference";
}

bool gridstep_rig_create(gridstep_rig *rig, const gridstep_sim_params *params, gridstep_sim **out,
                         gridstep_error *err)
{
    gridstep_sim_params own = *params;
    own.device = rig->device ? "auto" : "reference";
    return engine_sim_create(&own, (engine_tuning){.device = rig->device}, out, err);
}
