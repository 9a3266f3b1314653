/* The single numbers that files carry beside their arrays: scalars, the time and the spacing. */
#ifndef FORMATS_SCALARS_H
#define FORMATS_SCALARS_H

#include "base/text.h"
#include "core/state.h"

/* The scalar named "time", or NULL if the step stands for the time. `model` may be NULL. */
const core_param *formats_time_scalar(const core_model *model);

/* These give the digits to read the same double back. */
base_str formats_number_text(double value);
base_str formats_time_text(const core_state *state);

#endif
