#include "sim/weights.h"

#include <inttypes.h>
#include <math.h>

#include "backends/reference/arrays.h"
#include "backends/reference/evaluate.h"
#include "base/numbers.h"
#include "core/convolution.h"

static double value_of(const reference_evaluator *done, core_ref formula, int cell)
{
    return core_value_of(core_code_type(done->code, formula), done->values[formula][cell]);
}

static bool find_shape(const core_model *model, const core_table *table,
                       reference_evaluator *evaluator, formats_model_table *to, gridstep_error *err)
{
    reference_evaluate(evaluator, &(reference_state){.model = model}, (int64_t[CORE_MAX_AXES]){0},
                       1);
    int64_t sides[] = {1, 1, 1};
    for (int axis = 0; axis < model->axes; axis++) {
        const double radius =
            value_of(evaluator, model->table_formulas[table->first_formula + 1 + axis], 0);
        if (!(radius >= 0 && radius <= CORE_MAX_WEIGHTS_RADIUS && radius == floor(radius)))
            return base_invalid(
                err, "%s: the radius of '%s' is %.9g, but it must be a whole number from 0 to %d",
                model->name, table->name, radius, CORE_MAX_WEIGHTS_RADIUS);
        sides[axis] = 2 * (int64_t)radius + 1;
    }
    *to = (formats_model_table){sides[1] * sides[2], sides[0], .planes = sides[2]};
    return to->rows * to->columns <= CORE_MAX_TABLE_VALUES ||
           base_invalid(
               err, "%s: '%s' would have more than 2^24 weights, which in 3D is a radius of 127",
               model->name, table->name);
}

static void fill(const core_model *model, core_ref init, reference_evaluator *evaluator,
                 const formats_model_table *to)
{
    const int64_t height = to->rows / to->planes;
    for (int64_t row = 0; row < to->rows; row++)
        for (int64_t column = 0; column < to->columns; column += REFERENCE_LONGEST_RUN) {
            const int64_t offset[] = {column - to->columns / 2, row % height - height / 2,
                                      row / height - to->planes / 2};
            const int count = (int)BASE_MIN(to->columns - column, REFERENCE_LONGEST_RUN);
            reference_evaluate(evaluator, &(reference_state){.model = model}, offset, count);
            core_bits bits[REFERENCE_LONGEST_RUN];
            for (int i = 0; i < count; i++)
                bits[i] = core_bits_of(model->type, value_of(evaluator, init, i));
            reference_store(model->type, to->values, row * to->columns + column, count, bits);
        }
}

bool sim_compute_weights(const core_model *model, const core_table *table, formats_model_table *to,
                         gridstep_error *err)
{
    const core_ref *formulas = model->table_formulas + table->first_formula;
    reference_evaluator evaluator;
    if (!reference_evaluator_make(&evaluator, &model->code, formulas, table->formula_count, err))
        return false;
    const bool ok = find_shape(model, table, &evaluator, to, err) &&
                    formats_make_model_table(to, model->type, table->name, err);
    if (ok) fill(model, *formulas, &evaluator, to);
    reference_evaluator_free(&evaluator);
    return ok;
}

static bool check_values(const core_model *model, const core_table *table, const char *source,
                         const formats_model_table *own, gridstep_error *err)
{
    for (int64_t at = 0; at < own->rows * own->columns; at++) {
        const double value = core_value_at(model->type, own->values, at);
        if (isfinite(value)) continue;
        base_str offset = {""};
        for (int axis = 0; axis < model->axes; at /= 2 * table->radius[axis++] + 1)
            offset = base_strf("%s%s%c = %" PRId64, offset.text, axis ? ", " : "", "xyz"[axis],
                               at % (2 * table->radius[axis] + 1) - table->radius[axis]);
        return base_invalid(err, "%s: the weight of '%s' at %s is %s", source, table->name,
                            offset.text, isnan(value) ? "NaN" : "infinite");
    }
    return true;
}

bool sim_fit_weights(const core_model *model, core_table *table, formats_model_table *own,
                     gridstep_error *err)
{
    const char *source = table->file ? table->file : model->name;
    if (model->axes == 1 && own->columns == 1) {
        own->columns = own->rows;
        own->rows = 1;
    }
    const int64_t planes = BASE_MAX(own->planes, 1);
    const int64_t sides[] = {own->columns, own->rows / planes, planes};
    /* A grid of numbers has two axes, even if it is one row. */
    bool has_axes = own->rows % planes == 0 && (!own->axes || own->axes == model->axes ||
                                                (own->axes == 2 && model->axes == 1));
    for (int axis = model->axes; axis < CORE_MAX_AXES; axis++) has_axes &= sides[axis] == 1;
    if (!has_axes)
        return base_invalid(err, "%s: the weights '%s' must have %d %s, as the model has", source,
                            table->name, model->axes, model->axes == 1 ? "axis" : "axes");
    for (int axis = 0; axis < CORE_MAX_AXES; axis++) {
        if (sides[axis] % 2 == 0 || sides[axis] / 2 > CORE_MAX_WEIGHTS_RADIUS)
            return base_invalid(err,
                                "%s: the weights '%s' have a side of %" PRId64
                                " along %c, but it must be odd, and at most %d",
                                source, table->name, sides[axis], "xyz"[axis],
                                2 * CORE_MAX_WEIGHTS_RADIUS + 1);
        table->radius[axis] = (int)(sides[axis] / 2);
    }
    return check_values(model, table, source, own, err);
}
