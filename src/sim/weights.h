/* Computes and checks the weights of convolutions, which are kept as tables. */
#ifndef SIM_WEIGHTS_H
#define SIM_WEIGHTS_H

#include "formats/model_tables.h"

/* From their `radius` and `init`. */
bool sim_compute_weights(const core_model *model, const core_table *table, formats_model_table *to,
                         gridstep_error *err);

/* Checks their shape and values, wherever those are from, and sets the table's radius. */
bool sim_fit_weights(const core_model *model, core_table *table, formats_model_table *own,
                     gridstep_error *err);

#endif
