#include "sim/params.h"

#include <math.h>

#include "backends/reference/evaluate.h"

static bool evaluate(const core_model *model, core_ref formula, core_bits *bits,
                     gridstep_error *err)
{
    reference_evaluator evaluator;
    if (!reference_evaluator_make(&evaluator, &model->code, &formula, 1, err)) return false;
    reference_evaluate(&evaluator, &(reference_state){.model = model}, (int64_t[CORE_MAX_AXES]){0},
                       1);
    *bits = evaluator.values[formula][0];
    reference_evaluator_free(&evaluator);
    return true;
}

static bool derive(const core_model *model, core_param *param, gridstep_error *err)
{
    if (!param->is_derived) return true;
    if (!evaluate(model, param->formula, &param->bits, err)) return false;
    param->is_derived = !param->is_scalar;
    const double value = core_value_of(param->type, param->bits);
    return isfinite(value) ||
           base_invalid(err, "%s: the formula of '%s' gives %s", model->name,
                        *param->name ? param->name : "spacing", isnan(value) ? "NaN" : "infinity");
}

static bool derive_spacing(core_model *model, gridstep_error *err)
{
    for (int axis = 0; axis < model->axes && model->spacing_formula[axis] != CORE_NONE; axis++) {
        const core_ref formula = model->spacing_formula[axis];
        core_bits bits;
        if (!evaluate(model, formula, &bits, err)) return false;
        model->spacing[axis] = core_value_of(core_code_type(&model->code, formula), bits);
        if (!(model->spacing[axis] > 0))
            return base_invalid(err, "%s: the spacing along %c is %g, but it must be above 0",
                                model->name, "xyz"[axis], model -> spacing[axis]);
    }
    for (int i = model->param_count; i < core_all_params(model); i++)
        if (!derive(model, &model->params[i], err)) return false;
    return true;
}

bool sim_derive_params(core_model *model, gridstep_error *err)
{
    core_param *param = model->params, *end = param + model->param_count;
    for (; param < end && !param->is_scalar; param++)
        if (!derive(model, param, err)) return false;
    if (!derive_spacing(model, err)) return false;
    for (; param < end; param++)
        if (!derive(model, param, err)) return false;
    return true;
}

bool sim_adopt_params(core_model *model, gridstep_error *err)
{
    for (core_param *param = model->params; param < model->params + model->param_count; param++) {
        core_bits bits = 0;
        const bool has_formula = param->formula != CORE_NONE && !param->is_scalar;
        if (has_formula && !evaluate(model, param->formula, &bits, err)) return false;
        param->is_derived = has_formula && bits == param->bits;
    }
    return derive_spacing(model, err);
}

const core_param *sim_nonfinite_scalar(const core_model *model)
{
    for (int i = 0; model && i < model->param_count; i++) {
        const core_param *param = &model->params[i];
        if (!isfinite(core_value_of(param->type, param->bits))) return param;
    }
    return NULL;
}
