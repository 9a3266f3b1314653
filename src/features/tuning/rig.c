#include "features/tuning/rig.h"

#include <stdlib.h>

#include "sim/sim.h"

bool gridstep_rig_open(const char *device, gridstep_warning_fn *on_warning, gridstep_rig **out,
                       gridstep_error *err)
{
    gridstep_rig *rig = *out = calloc(1, sizeof *rig);
    if (!rig) return base_out_of_memory(err);
    runtime_options options = {.warner = {on_warning}};
    rig->warner = options.warner;
    return runtime_choose(device, NULL, &options, err) &&
           (runtime_wants_reference(&options) || runtime_open_device(&options, &rig->device, err));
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
    return sim_create(&own, (runtime_tuning){.device = rig->device}, out, err);
}
