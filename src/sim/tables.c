#include "sim/tables.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include "backends/reference/convolve.h"
#include "backends/reference/evaluate.h"
#include "base/memory.h"
#include "core/convolution.h"
#include "sim/weights.h"

typedef formats_model_table contents;

static bool put_value(const core_model *model, const core_table *table, contents *to, int64_t at,
                      double value, gridstep_error *err)
{
    const core_type type = model->type;
    const double low = type == CORE_UINT8 ? 0 : INT32_MIN,
                 high = type == CORE_UINT8 ? UINT8_MAX : INT32_MAX;
    if (!core_is_real(type) && !(value >= low && value <= high && value == floor(value)))
        return base_invalid(err, "%s: '%s' has the value %g, which the model's %s cannot hold",
                            model->name, table->name, value, core_type_name(type));
    memcpy((char *)to->values + (size_t)at * core_type_size(type),
           &(core_bits){core_bits_of(type, value)}, core_type_size(type));
    return true;
}

/* ---- Formulas ---- */

static double formula_value(const core_model *model, const core_table *table,
                            const reference_evaluator *done, int64_t index)
{
    const core_ref formula = model->table_formulas[table->first_formula + index];
    return core_value_of(core_code_type(&model->code, formula), done->values[formula][0]);
}

static bool fill_line(const core_model *model, const core_table *table,
                      const reference_evaluator *done, contents *to, gridstep_error *err)
{
    const int axes = model->axes;
    const double count = floor(formula_value(model, table, done, table->formula_count - 1));
    *to = (contents){count >= 1 ? (int64_t)fmin(count, 0x1p40) : 0, axes};
    bool ok = formats_make_model_table(to, model->type, table->name, err);
    for (int64_t at = 0; ok && at < to->rows * axes; at++) {
        const int64_t point = at / axes;
        const double first = formula_value(model, table, done, at % axes),
                     last = formula_value(model, table, done, axes + at % axes);
        const double inner = first + (last - first) * (double)point / fmax(count - 1, 1);
        ok = put_value(model, table, to, at, point && point == to->rows - 1 ? last : inner, err);
    }
    return ok;
}

static bool fill_list(const core_model *model, const core_table *table,
                      const reference_evaluator *done, contents *to, gridstep_error *err)
{
    *to = (contents){table->formula_count / table->formula_columns, table->formula_columns};
    bool ok = formats_make_model_table(to, model->type, table->name, err);
    for (int64_t at = 0; ok && at < table->formula_count; at++)
        ok = put_value(model, table, to, at, formula_value(model, table, done, at), err);
    return ok;
}

static bool compute(const core_model *model, const core_table *table, contents *to,
                    gridstep_error *err)
{
    if (!table->formula_count)
        return base_invalid(err, "%s: the snapshot lacks the table '%s'", model->name, table->name);
    if (table->is_weights) return sim_compute_weights(model, table, to, err);
    reference_evaluator evaluator;
    if (!reference_evaluator_make(&evaluator, &model->code,
                                  model->table_formulas + table->first_formula,
                                  table->formula_count, err))
        return false;
    reference_evaluate(&evaluator, &(reference_state){.model = model}, (int64_t[CORE_MAX_AXES]){0},
                       1);
    const bool ok = (table->is_line ? fill_line : fill_list)(model, table, &evaluator, to, err);
    reference_evaluator_free(&evaluator);
    return ok;
}

/* ---- Checks ---- */

/* A single row or column stands for either, where the model needs the other. */
static bool fit_shape(const core_model *model, const core_table *table, contents *own,
                      gridstep_error *err)
{
    const int64_t columns = table->is_points ? model->axes : table->axes == 1 ? 1 : own->columns;
    if (own->columns == columns) return true;
    if (own->rows == columns && (own->rows == 1 || own->columns == 1)) {
        own->rows = own->columns;
        own->columns = columns;
        return true;
    }
    return base_invalid(
        err, "%s: '%s' has the shape (%" PRId64 ", %" PRId64 "), but %s",
        table->file ? table->file : model->name, table->name, own->rows, own->columns,
        table->is_points ? base_strf("points need (N, %d), with x first", model->axes).text
                         : "the model reads it with one index");
}

static bool check_points(const core_model *model, const core_table *table, const contents *own,
                         gridstep_error *err)
{
    for (int64_t at = 0; at < own->rows * own->columns; at++) {
        const double place = core_value_at(model->type, own->values, at);
        const int64_t axis = at % own->columns, last = model->size[axis] - 1;
        if (place >= 0 && place <= (double)last) continue;
        return base_invalid(
            err,
            "%s: point %" PRId64
            " of '%s' is off the grid: its %c is %.9g, and the cells are from 0 to %" PRId64,
            table->file ? table->file : model->name, at / own->columns, table->name, "xyz"[axis],
            place, last);
    }
    return true;
}

/* ---- Loading ---- */

static bool load_saved(const core_model *model, const core_table *table, sim_saved_tables saved,
                       contents *to, gridstep_error *err)
{
    contents found = {0};
    bool ok = snapshot_get_table(saved.archive, table->name, saved.type, &found, err);
    *to = (contents){found.rows, found.columns, .planes = found.planes};
    ok = ok && formats_make_model_table(to, model->type, table->name, err);
    for (int64_t at = 0; ok && at < to->rows * to->columns; at++)
        ok = put_value(model, table, to, at, core_value_at(saved.type, found.values, at), err);
    free(found.values);
    return ok;
}

static bool load(const core_model *model, core_table *table, sim_saved_tables saved,
                 base_logger logger, contents *to, gridstep_error *err)
{
    bool was_given = false;
    const bool is_saved =
        saved.archive && snapshot_has_table(saved.archive, table->name, &was_given) &&
        (table->file ? saved.hides_files && was_given : was_given || !saved.is_changed);
    table->is_given = is_saved ? was_given : table->file != NULL;
    const bool ok = is_saved      ? load_saved(model, table, saved, to, err)
                    : table->file ? formats_read_model_table(table, model->type, logger, to, err)
                                  : compute(model, table, to, err);
    if (table->is_weights) return ok && sim_fit_weights(model, table, to, err);
    return ok && fit_shape(model, table, to, err) &&
           (!table->is_points || check_points(model, table, to, err));
}

static bool join(core_model *model, const contents *all, gridstep_error *err)
{
    const size_t size = core_type_size(model->type);
    int64_t count = 0;
    for (int i = 0; i < model->table_count; i++) {
        core_param *shape = &model->params[model->tables[i].params];
        shape[CORE_TABLE_START].bits = (core_bits)count;
        shape[CORE_TABLE_ROWS].bits = (core_bits)all[i].rows;
        shape[CORE_TABLE_COLUMNS].bits = (core_bits)all[i].columns;
        count += all[i].rows * all[i].columns;
        if (model->tables[i].is_weights) count += core_convolution_of(model, i).coefficients;
    }
    core_table_values *values = base_memory_fits((double)count * (double)size)
                                    ? calloc(1, sizeof *values + (size_t)count * size)
                                    : NULL;
    if (!values) return base_out_of_memory(err);
    values->count = count;
    core_model_set_table_values(model, values);
    for (int i = 0; i < model->table_count; i++) {
        char *at =
            (char *)values->values + (size_t)core_table_shape(model, i, CORE_TABLE_START) * size;
        memcpy(at, all[i].values, (size_t)(all[i].rows * all[i].columns) * size);
        if (model->tables[i].is_weights && !reference_prepare_weights(model, i, at, err))
            return false;
    }
    values->hash = XXH3_64bits(values->values, (size_t)count * size);
    return true;
}

bool sim_load_tables(core_model *model, sim_saved_tables saved, base_logger logger,
                     gridstep_error *err)
{
    contents all[CORE_MAX_TABLES] = {0};
    bool ok = true;
    for (int i = 0; ok && i < model->table_count; i++)
        ok = load(model, &model->tables[i], saved, logger, &all[i], err);
    ok = ok && (model->table_count < 1 || join(model, all, err));
    for (int i = 0; i < CORE_MAX_TABLES; i++) free(all[i].values);
    return ok;
}
