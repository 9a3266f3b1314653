#include "compiler/language/unit.h"

bool language_add_hidden(const language_unit *unit, language_offset place, core_type type,
                         int *param)
{
    core_model *model = unit->model;
    if (model->hidden_params == CORE_MAX_HIDDEN_PARAMS)
        return language_fail(
            unit->source, place,
            "a model can have at most %d reductions, loops and stages of scalars together",
            CORE_MAX_HIDDEN_PARAMS);
    *param = model->param_count + model->hidden_params++;
    model->params[*param] = (core_param){.type = type, .formula = CORE_NONE};
    return true;
}

core_ref language_read_param(core_model *model, int param)
{
    return core_code_add(&model->code,
                         (core_node){CORE_PARAM, model->params[param].type, .index = param});
}
