#include "formats/scalars.h"

#include <float.h>
#include <inttypes.h>
#include <langinfo.h>
#include <stdlib.h>
#include <string.h>

const core_param *formats_time_scalar(const core_model *model)
{
    for (int i = 0; model && i < model->param_count; i++)
        if (model->params[i].is_scalar && strcmp(model->params[i].name, "time") == 0)
            return &model->params[i];
    return NULL;
}

base_str formats_number_text(double value)
{
    base_str own = base_strf("%.*g", DBL_DIG, value);
    if (strtod(own.text, NULL) != value) own = base_strf("%.*g", DBL_DECIMAL_DIG, value);
    const char *mark = nl_langinfo(RADIXCHAR), *at = strstr(own.text, mark);
    return at ? base_strf("%.*s.%s", (int)(at - own.text), own.text, at + strlen(mark)) : own;
}

base_str formats_time_text(const core_state *state)
{
    const core_param *time = formats_time_scalar(state->job.model);
    return time ? formats_number_text(core_value_of(time->type, time->bits))
                : base_strf("%" PRIu64, state->step);
}
