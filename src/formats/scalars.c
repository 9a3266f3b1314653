#include "formats/scalars.h"

#include <float.h>
#include <inttypes.h>
#include <string.h>

#include "base/c_locale.h"

const core_param *formats_time_scalar(const core_model *model)
{
    for (int i = 0; model && i < model->param_count; i++)
        if (model->params[i].is_scalar && strcmp(model->params[i].name, "time") == 0)
            return &model->params[i];
    return NULL;
}

base_str formats_number_text(double value)
{
    const base_str own = base_strf("%.*g", DBL_DIG, value);
    return base_strtod(own.text, NULL) == value ? own : base_strf("%.*g", DBL_DECIMAL_DIG, value);
}

base_str formats_time_text(const core_state *state)
{
    const core_param *time = formats_time_scalar(state->job.model);
    return time ? formats_number_text(core_value_of(time->type, time->bits))
                : base_strf("%" PRIu64, state->step);
}
