/* A model's fields, constants and parameters by name. */
#ifndef SIM_VARIABLES_H
#define SIM_VARIABLES_H

#include "core/model.h"

/* A NULL name is the first field. The second finds constants too. */
bool sim_find_field(const core_model *model, const char *name, int *field, gridstep_error *err);
bool sim_find_array(const core_model *model, const char *name, int *array, gridstep_error *err);

#endif
