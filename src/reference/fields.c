#include "reference/fields.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/numbers.h"
#include "base/text.h"
#include "reference/arrays.h"
#include "reference/reference.h"

static bool changes(const model_stencil *model, int array)
{
    return model->arrays[array].next != MODEL_NONE;
}

static bool allocate(reference_fields *fields, gridstep_error *err)
{
    const model_stencil *model = fields->state.model;
    const size_t value_size = model_type_size(model->type);
    double needed = 0;
    for (int i = 0; i < model->array_count; i++)
        needed +=
            (1 + changes(model, i)) * (double)model_array_cells(model, i) * (double)value_size;

    bool ok = base_memory_has(needed);
    for (int i = 0; ok && i < model->array_count; i++) {
        const size_t cells = (size_t)model_array_cells(model, i);
        fields->state.arrays[i] = calloc(cells, value_size);
        if (changes(model, i)) fields->next[i] = calloc(cells, value_size);
        ok = fields->state.arrays[i] && (fields->next[i] || !changes(model, i));
    }
    return ok || base_fail(err, GRIDSTEP_NO_MEMORY,
                           "the reference needs %s of memory for the model's arrays, and this "
                           "machine has %s",
                           base_bytes(needed).text, base_bytes((double)base_memory_limit()).text);
}

bool reference_fields_make(reference_fields *fields, const model_stencil *model, uint64_t seed,
                           gridstep_error *err)
{
    *fields = (reference_fields){.state = {.model = model, .seed = seed}};
    model_ref roots[MODEL_MOST_ARRAYS] = {0};
    for (int i = 0; i < model->field_count; i++) roots[i] = model->arrays[i].next;
    const bool ok =
        allocate(fields, err) &&
        reference_evaluator_make(&fields->update, &model->code, roots, model->field_count, err);
    if (!ok) reference_fields_free(fields);
    return ok;
}

void reference_fields_free(reference_fields *fields)
{
    for (int i = 0; i < MODEL_MOST_ARRAYS; i++) {
        free(fields->state.arrays[i]);
        free(fields->next[i]);
    }
    reference_evaluator_free(&fields->update);
    *fields = (reference_fields){0};
}

/* Some values of an array that are side by side along x. */
typedef struct {
    int64_t start[MODEL_MOST_AXES];
    int64_t first; /* in C order */
    int count;
} cell_run;

/* Moves on through an array from {0}, and returns false at its end. */
static bool next_run(const model_stencil *model, int array, cell_run *run)
{
    run->first += run->count;
    if (run->first == model_array_cells(model, array)) return false;
    const int only = model->arrays[array].axis;
    int64_t rest = run->first;
    for (int axis = 0; axis < MODEL_MOST_AXES; axis++) {
        const int64_t size = only == MODEL_NONE || only == axis ? model->size[axis] : 1;
        run->start[axis] = rest % size;
        rest /= size;
        if (axis == 0) run->count = (int)BASE_MIN(size - run->start[0], REFERENCE_LONGEST_RUN);
    }
    return true;
}

bool reference_fields_init(reference_fields *fields, int array, gridstep_error *err)
{
    reference_state *state = &fields->state;
    const model_stencil *model = state->model;
    const model_ref root = model->arrays[array].init;
    reference_evaluator init;
    if (!reference_evaluator_make(&init, &model->code, &root, 1, err)) return false;
    state->time = 0;
    for (cell_run run = {0}; next_run(model, array, &run);) {
        reference_evaluate(&init, state, run.start, run.count);
        reference_store(model->type, state->arrays[array], run.first, run.count, init.values[root]);
    }
    reference_evaluator_free(&init);
    return true;
}

/* The place of the first value that is NaN or infinite, or else `count`. */
static int count_finite(model_type type, const model_bits *values, int count)
{
    if (!model_is_real(type)) return count;
    const model_bits exponent = model_bits_of(type, INFINITY);
    int i = 0;
    while (i < count && (values[i] & exponent) != exponent) i++;
    return i;
}

bool reference_fields_step(reference_fields *fields, uint64_t time)
{
    reference_state *state = &fields->state;
    const model_stencil *model = state->model;
    bool all_finite = true;
    state->time = time;
    for (cell_run run = {0}; next_run(model, 0, &run);) {
        reference_evaluate(&fields->update, state, run.start, run.count);
        for (int i = 0; i < model->field_count; i++) {
            if (!changes(model, i)) continue;
            const model_bits *values = fields->update.values[model->arrays[i].next];
            reference_store(model->type, fields->next[i], run.first, run.count, values);
            all_finite &= count_finite(model->type, values, run.count) == run.count;
        }
    }
    for (int i = 0; i < model->field_count; i++) {
        if (!changes(model, i)) continue;
        void *old = state->arrays[i];
        state->arrays[i] = fields->next[i];
        fields->next[i] = old;
    }
    return all_finite;
}

model_fault reference_fields_fault(const reference_fields *fields)
{
    const model_stencil *model = fields->state.model;
    model_bits values[REFERENCE_LONGEST_RUN];
    for (int field = 0; field < model->field_count; field++) {
        for (cell_run run = {0}; next_run(model, field, &run);) {
            reference_load(model->type, fields->state.arrays[field], run.first, run.count, values);
            const int i = count_finite(model->type, values, run.count);
            if (i < run.count)
                return (model_fault){field, run.first + i, model_value_of(model->type, values[i])};
        }
    }
    return (model_fault){.field = MODEL_NONE};
}

static bool is_below(double a, double b)
{
    return a < b || (a == b && signbit(a) && !signbit(b));
}

model_field_census reference_fields_census(const reference_fields *fields, int field)
{
    const model_stencil *model = fields->state.model;
    const void *array = fields->state.arrays[field];
    model_field_census census = {.min = INFINITY, .max = -INFINITY};
    model_bits values[REFERENCE_LONGEST_RUN];
    for (cell_run run = {0}; next_run(model, field, &run);) {
        reference_load(model->type, array, run.first, run.count, values);
        for (int i = 0; i < run.count; i++) {
            const double value = model_value_of(model->type, values[i]);
            if (is_below(value, census.min)) census.min = value;
            if (is_below(census.max, value)) census.max = value;
            if (values[i])
                census.hash += reference_hash_group(field, run.start[0] + i, run.start[1],
                                                    run.start[2], values[i]);
        }
    }

    const int shift = model_mean_shift(model->type, census.min, census.max);
    model_sum sum = 0;
    for (cell_run run = {0}; next_run(model, field, &run);) {
        reference_load(model->type, array, run.first, run.count, values);
        for (int i = 0; i < run.count; i++)
            sum += (int64_t)ldexp(model_value_of(model->type, values[i]), shift);
    }
    census.mean = model_mean(sum, shift, model_array_cells(model, field));
    return census;
}
