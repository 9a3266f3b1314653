#include "backends/reference/fields.h"

#include <math.h>
#include <stdlib.h>

#include "backends/reference/arrays.h"
#include "backends/reference/reference.h"
#include "base/memory.h"
#include "base/numbers.h"
#include "base/text.h"

static bool changes(const core_model *model, int array)
{
    return model->arrays[array].next != CORE_NONE;
}

static bool allocate(reference_fields *fields, gridstep_error *err)
{
    const core_model *model = fields->state.model;
    double needed = 0;
    for (int i = 0; i < core_all_arrays(model); i++)
        needed += (1 + changes(model, i)) * (double)core_array_bytes(model, i);

    bool ok = base_memory_fits(needed);
    for (int i = 0; ok && i < core_all_arrays(model); i++) {
        const size_t cells = (size_t)core_array_cells(model, i),
                     value_size = core_item_size(model, i);
        fields->state.arrays[i] = calloc(cells, value_size);
        if (changes(model, i)) fields->next[i] = calloc(cells, value_size);
        ok = fields->state.arrays[i] && (fields->next[i] || !changes(model, i));
    }
    return ok || base_fail(err, GRIDSTEP_NO_MEMORY,
                           "the reference needs %s of memory for the model's arrays, and this "
                           "machine has %s",
                           base_bytes(needed).text, base_bytes((double)base_memory_limit()).text);
}

bool reference_fields_make(reference_fields *fields, const core_model *model, uint64_t seed,
                           gridstep_error *err)
{
    *fields = (reference_fields){.state = {.model = model, .seed = seed}};
    core_ref roots[CORE_MAX_ARRAYS] = {0};
    for (int i = 0; i < model->field_count; i++) roots[i] = model->arrays[i].next;
    const bool ok =
        allocate(fields, err) &&
        reference_evaluator_make(&fields->update, &model->code, roots, model->field_count, err);
    if (!ok) reference_fields_free(fields);
    return ok;
}

void reference_fields_free(reference_fields *fields)
{
    for (int i = 0; i < CORE_MAX_ARRAYS; i++) {
        free(fields->state.arrays[i]);
        free(fields->next[i]);
    }
    reference_evaluator_free(&fields->update);
    *fields = (reference_fields){0};
}

bool reference_next_run(const core_model *model, int array, reference_run *run)
{
    run->first += run->count;
    if (run->first == core_array_cells(model, array)) return false;
    const int only = model->arrays[array].axis;
    int64_t rest = run->first;
    for (int axis = 0; axis < CORE_MAX_AXES; axis++) {
        const int64_t size = only == CORE_NONE || only == axis ? model->size[axis] : 1;
        run->start[axis] = rest % size;
        rest /= size;
        if (axis == 0) run->count = (int)BASE_MIN(size - run->start[0], REFERENCE_LONGEST_RUN);
    }
    return true;
}

bool reference_fields_init(reference_fields *fields, int array, gridstep_error *err)
{
    reference_state *state = &fields->state;
    const core_model *model = state->model;
    const core_ref root = model->arrays[array].init;
    reference_evaluator init;
    if (!reference_evaluator_make(&init, &model->code, &root, 1, err)) return false;
    state->time = 0;
    for (reference_run run = {0}; reference_next_run(model, array, &run);) {
        reference_evaluate(&init, state, run.start, run.count);
        reference_write(model, array, state->arrays[array], run.first, run.count,
                        init.values[root]);
    }
    reference_evaluator_free(&init);
    return true;
}

bool reference_fields_step(reference_fields *fields, uint64_t time)
{
    reference_state *state = &fields->state;
    const core_model *model = state->model;
    bool all_finite = true;
    state->time = time;
    for (reference_run run = {0}; reference_next_run(model, 0, &run);) {
        reference_evaluate(&fields->update, state, run.start, run.count);
        for (int i = 0; i < model->field_count; i++) {
            if (!changes(model, i)) continue;
            const core_bits *values = fields->update.values[model->arrays[i].next];
            all_finite &= reference_write(model, i, fields->next[i], run.first, run.count, values);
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

static bool is_below(double a, double b)
{
    return a < b || (a == b && signbit(a) && !signbit(b));
}

core_stats reference_fields_stats(const reference_fields *fields, int field, bool with_sums)
{
    const core_model *model = fields->state.model;
    const core_type type = core_array_type(model, field);
    const void *array = fields->state.arrays[field];
    core_stats stats = {.min = INFINITY, .max = -INFINITY};
    core_bits values[REFERENCE_LONGEST_RUN];
    for (reference_run run = {0}; reference_next_run(model, field, &run);) {
        reference_load(type, array, run.first, run.count, values);
        for (int i = 0; i < run.count; i++) {
            const double value = core_value_of(type, values[i]);
            if (!isfinite(value))
                return (core_stats){.has_nonfinite = true,
                                    .nonfinite_cell = run.first + i,
                                    .nonfinite_value = value};
            if (is_below(value, stats.min)) stats.min = value;
            if (is_below(stats.max, value)) stats.max = value;
            if (with_sums && values[i])
                stats.hash += reference_hash_group(field, run.start[0] + i, run.start[1],
                                                   run.start[2], values[i]);
        }
    }
    if (!with_sums) return stats;

    const int shift = core_mean_shift(type, stats.min, stats.max);
    core_sum sum = 0;
    for (reference_run run = {0}; reference_next_run(model, field, &run);) {
        reference_load(type, array, run.first, run.count, values);
        for (int i = 0; i < run.count; i++)
            sum += (int64_t)ldexp(core_value_of(type, values[i]), shift);
    }
    stats.mean = core_mean(sum, shift, core_array_cells(model, field));
    return stats;
}
