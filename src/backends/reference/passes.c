#include "backends/reference/passes.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "backends/reference/arrays.h"
#include "backends/reference/convolve.h"

/* ---- Reductions, from their definition in docs/reference/reproducibility.md ---- */

static core_bits real_sum(core_type type, const core_bits *values, int64_t count)
{
    const int min_exponent = type == CORE_FLOAT64 ? -1074 : -149;
    double largest = 0;
    for (int64_t i = 0; i < count; i++) {
        const double value = core_value_of(type, values[i]);
        if (!isfinite(value)) return core_bits_of(type, NAN);
        largest = fmax(largest, fabs(value));
    }
    const int top = largest == 0 ? 0 : (ilogb(largest) - min_exponent) / 32;
    const int unit = 32 * BASE_MAX(top - 2, 0) + min_exponent;
    core_sum sum = 0;
    for (int64_t i = 0; i < count; i++)
        sum += (core_sum)ldexp(core_value_of(type, values[i]), -unit);
    return core_bits_of(type, ldexp(type == CORE_FLOAT64 ? (double)sum : (float)sum, unit));
}

static bool is_below(core_type type, core_bits a, core_bits b)
{
    if (!core_is_real(type)) return (int64_t)a < (int64_t)b;
    const double p = core_value_of(type, a), q = core_value_of(type, b);
    return p < q || (p == q && signbit(p) && !signbit(q));
}

static core_bits reduce(core_store_kind kind, core_type type, const core_bits *values,
                        int64_t count)
{
    if (kind == CORE_TO_SUM && core_is_real(type)) return real_sum(type, values, count);
    core_bits result = values[0];
    for (int64_t i = 1; i < count; i++) {
        if (kind == CORE_TO_SUM)
            result += values[i];
        else if (isnan(core_value_of(type, values[i])) ||
                 (kind == CORE_TO_MIN ? is_below(type, values[i], result)
                                      : is_below(type, result, values[i])))
            result = values[i];
    }
    return result;
}

/* ---- One pass ---- */

typedef struct {
    reference_fields *fields;
    core_model *model;
    const core_pass *pass;
    bool is_finite; /* all that the user named and that it has stored */
} runner;

/* Prepares for the pass's cells, or for the rest of it. */
static bool make_evaluator(const runner *r, bool for_cells, reference_evaluator *evaluator,
                           gridstep_error *err)
{
    core_ref roots[CORE_MAX_ARRAYS + CORE_MAX_PARAMS + CORE_MAX_HIDDEN_PARAMS + 1];
    int count = 0;
    for (int i = 0; i < r->pass->store_count; i++)
        if (core_is_at_cells(r->pass, r->pass->stores[i]) == for_cells)
            roots[count++] = r->pass->stores[i].value;
    roots[count++] = for_cells ? CORE_NONE : r->pass->condition;
    return reference_evaluator_make(evaluator, &r->model->code, roots, count, err);
}

/* `terms` has room for every cell of each reduction. */
static void store_run(runner *r, const reference_evaluator *evaluator, reference_run run,
                      core_bits *terms)
{
    const core_model *model = r->model;
    for (int i = 0; i < r->pass->store_count; i++) {
        const core_store store = r->pass->stores[i];
        const core_bits *values = evaluator->values[store.value];
        if (core_is_reduction(store)) {
            memcpy(terms + run.first, values, (size_t)run.count * sizeof *values);
            terms += core_array_cells(model, 0);
        }
        if (store.kind != CORE_TO_ARRAY) continue;
        r->is_finite &= reference_write(model, store.index, r->fields->next[store.index], run.first,
                                        run.count, values) ||
                        store.index >= model->field_count;
    }
}

static void end_cells(const runner *r, const core_bits *terms)
{
    const int64_t cells = core_array_cells(r->model, 0);
    for (int i = 0; i < r->pass->store_count; i++) {
        const core_store store = r->pass->stores[i];
        if (core_is_reduction(store)) {
            core_param *result = &r->model->params[store.index];
            result->bits = reduce(store.kind, result->type, terms, cells);
            terms += cells;
        }
        if (store.kind != CORE_TO_ARRAY) continue;
        void *old = r->fields->state.arrays[store.index];
        r->fields->state.arrays[store.index] = r->fields->next[store.index];
        r->fields->next[store.index] = old;
    }
}

static bool visit_cells(runner *r, gridstep_error *err)
{
    if (r->pass->kind == CORE_PASS_CONVOLVE)
        return reference_convolve(&r->fields->state, r->pass, err);
    size_t reductions = 0;
    for (int i = 0; i < r->pass->store_count; i++)
        reductions += core_is_reduction(r->pass->stores[i]);
    core_bits *terms =
        calloc(reductions * (size_t)core_array_cells(r->model, 0) + 1, sizeof *terms);
    reference_evaluator evaluator = {0};
    const bool ok = terms ? make_evaluator(r, true, &evaluator, err) : base_out_of_memory(err);
    for (reference_run run = {0}; ok && reference_next_run(r->model, 0, &run);) {
        reference_evaluate(&evaluator, &r->fields->state, run.start, run.count);
        store_run(r, &evaluator, run, terms);
    }
    if (ok) end_cells(r, terms);
    reference_evaluator_free(&evaluator);
    free(terms);
    return ok;
}

/* The corners of a point count in C order. Gives the cell at one, and its weight in the model's
 * type. */
static double weight_of(const core_model *model, const void *point, int corner,
                        int64_t cell[CORE_MAX_AXES])
{
    const core_type type = model->type;
    double weight = 1;
    for (int axis = 0; axis < model->axes; axis++) {
        const double place = core_value_at(type, point, axis), fraction = place - floor(place);
        const bool is_high = corner >> axis & 1;
        const double factor =
            is_high ? fraction : core_value_of(type, core_bits_of(type, 1 - fraction));
        weight = core_value_of(type, core_bits_of(type, weight * factor));
        cell[axis] = (int64_t)place + is_high;
    }
    return weight;
}

static void visit_point(runner *r, reference_evaluator *evaluator, const void *point)
{
    core_model *model = r->model;
    const core_store store = *r->pass->stores;
    for (int corner = 0; corner < 1 << model->axes; corner++) {
        int64_t cell[CORE_MAX_AXES] = {0};
        const double weight = weight_of(model, point, corner, cell);
        if (weight < CORE_MIN_WEIGHT) continue;
        model->params[r->pass->weight].bits = core_bits_of(model->type, weight);
        reference_evaluate(evaluator, &r->fields->state, cell, 1);
        const core_bits *value = evaluator->values[store.value];
        if (store.kind == CORE_TO_SCALAR) {
            model->params[store.index].bits = *value;
        } else {
            r->is_finite &=
                reference_write(model, store.index, r->fields->state.arrays[store.index],
                                core_index_of(model->size, cell), 1, value);
        }
    }
}

/* A sample goes to *trace, which moves on. */
static bool visit_points(runner *r, char **trace, gridstep_error *err)
{
    core_model *model = r->model;
    const core_pass *pass = r->pass;
    const size_t size = core_type_size(model->type);
    reference_evaluator evaluator;
    if (!make_evaluator(r, true, &evaluator, err)) return false;
    const char *point = core_table_data(model, pass->points);
    for (int64_t i = 0; i < core_table_shape(model, pass->points, CORE_TABLE_ROWS); i++) {
        core_bits *sum =
            pass->kind == CORE_PASS_SAMPLE ? &model->params[pass->stores->index].bits : NULL;
        if (sum) *sum = 0;
        model->params[pass->number].bits = (core_bits)i;
        visit_point(r, &evaluator, point + (size_t)(i * model->axes) * size);
        if (sum) *trace = mempcpy(*trace, sum, size);
    }
    reference_evaluator_free(&evaluator);
    return true;
}

static bool set_scalars(runner *r, bool *holds, gridstep_error *err)
{
    reference_evaluator evaluator;
    if (!make_evaluator(r, false, &evaluator, err)) return false;
    reference_evaluate(&evaluator, &r->fields->state, (int64_t[CORE_MAX_AXES]){0}, 1);
    for (int i = 0; i < r->pass->store_count; i++) {
        const core_store store = r->pass->stores[i];
        if (core_is_at_cells(r->pass, store)) continue;
        core_param *param = &r->model->params[store.index];
        param->bits = evaluator.values[store.value][0];
        r->is_finite &= !param->is_scalar || reference_count_finite(param->type, &param->bits, 1);
    }
    *holds = r->pass->condition != CORE_NONE && evaluator.values[r->pass->condition][0];
    reference_evaluator_free(&evaluator);
    return true;
}

bool reference_passes_step(reference_fields *fields, core_model *model, backend_progress *member,
                           gridstep_error *err)
{
    fields->state.time = member->step;
    for (int next = 0; next < model->pass_count && !member->is_stopped;) {
        const core_pass *pass = &model->passes[next++];
        runner r = {fields, model, pass, true};
        bool holds;
        if ((core_pass_has_cells(pass) &&
             !(core_pass_has_points(pass) ? visit_points(&r, &member->trace, err)
                                          : visit_cells(&r, err))) ||
            !set_scalars(&r, &holds, err))
            return false;
        fields->state.time += pass->kind == CORE_PASS_TICK;
        if (holds && pass->kind == CORE_PASS_JUMP) next = pass->target;
        member->failure = holds && pass->kind == CORE_PASS_FAIL ? pass->message : NULL;
        member->has_met_stop = holds && pass->kind == CORE_PASS_STOP;
        member->is_stopped = !r.is_finite || member->failure || member->has_met_stop;
    }
    return true;
}
