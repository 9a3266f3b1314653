/* The plain C reference as the arrays of a model. */
#include <stdlib.h>
#include <string.h>

#include "backends/fields.h"
#include "backends/reference/fields.h"
#include "base/clock.h"

typedef struct {
    backend_fields base;
    reference_fields arrays;
    uint64_t counted; /* bit i says that censuses[i] holds */
    core_field_stats member_stats[];
} host_fields;

static reference_fields *arrays_of(backend_fields *fields)
{
    return &((host_fields *)fields)->arrays;
}

static reference_fields *arrays_to_change(backend_fields *fields)
{
    ((host_fields *)fields)->counted = 0;
    return arrays_of(fields);
}

static bool init(backend_fields *fields, int array, gridstep_error *err)
{
    return reference_fields_init(arrays_to_change(fields), array, err);
}

static bool write_array(backend_fields *fields, int array, int64_t first, int64_t count,
                        const void *values, gridstep_error *err)
{
    (void)err;
    const reference_state *state = &arrays_to_change(fields)->state;
    const size_t size = core_type_size(state->model->type);
    memcpy((char *)state->arrays[array] + (size_t)first * size, values, (size_t)count * size);
    return true;
}

static bool read_array(backend_fields *fields, int array, int64_t first, int64_t count,
                       void *values, gridstep_error *err)
{
    (void)err;
    const reference_state *state = &arrays_of(fields)->state;
    const size_t size = core_type_size(state->model->type);
    memcpy(values, (const char *)state->arrays[array] + (size_t)first * size, (size_t)count * size);
    return true;
}

static bool step(backend_fields *fields, runtime_run *run, bool *went_bad, gridstep_error *err)
{
    reference_fields *arrays = arrays_to_change(fields);
    const double start = base_now();
    bool ok = true;
    *went_bad = false;
    while (ok && !*went_bad && run->done < run->steps) {
        *went_bad = !reference_fields_step(arrays, run->report->step + run->done++);
        run->report->cell_updates += (double)core_array_cells(arrays->state.model, 0);
        ok = *went_bad || runtime_run_continues(run, run->done, err);
    }
    run->report->seconds += base_now() - start;
    return ok;
}

static bool find_fault(backend_fields *fields, core_fault *fault, gridstep_error *err)
{
    (void)err;
    *fault = reference_fields_fault(arrays_of(fields));
    return true;
}

static bool stats(backend_fields *fields, int field, core_field_stats *result, gridstep_error *err)
{
    (void)err;
    host_fields *own = (host_fields *)fields;
    if (!(own->counted >> field & 1))
        own->member_stats[field] = reference_fields_stats(&own->arrays, field);
    own->counted |= UINT64_C(1) << field;
    *result = own->member_stats[field];
    return true;
}

static void destroy(backend_fields *fields)
{
    reference_fields_free(arrays_of(fields));
    free(fields);
}

bool backend_reference_fields(const backend_model_problem *problem, backend_fields **out,
                              gridstep_error *err)
{
    static const backend_fields_methods methods = {init,       write_array, read_array, step,
                                                   find_fault, stats,       destroy};
    host_fields *fields =
        calloc(1, sizeof *fields + (size_t)problem->model->field_count * sizeof(core_field_stats));
    if (!fields) return base_out_of_memory(err);
    fields->base = (backend_fields){&methods, "reference", .bit_portable = true};
    if (!reference_fields_make(&fields->arrays, problem->model, problem->seed, err)) {
        free(fields);
        return false;
    }
    *out = &fields->base;
    return true;
}
