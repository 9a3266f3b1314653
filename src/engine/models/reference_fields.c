/* The plain C reference as the arrays of a model. */
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "engine/models/fields.h"
#include "reference/fields.h"

typedef struct {
    engine_fields base;
    reference_fields arrays;
    uint64_t counted; /* bit i says that censuses[i] holds */
    model_field_census censuses[];
} host_fields;

static reference_fields *arrays_of(engine_fields *fields)
{
    return &((host_fields *)fields)->arrays;
}

static reference_fields *arrays_to_change(engine_fields *fields)
{
    ((host_fields *)fields)->counted = 0;
    return arrays_of(fields);
}

static bool init(engine_fields *fields, int array, gridstep_error *err)
{
    return reference_fields_init(arrays_to_change(fields), array, err);
}

static bool write_array(engine_fields *fields, int array, int64_t first, int64_t count,
                        const void *values, gridstep_error *err)
{
    (void)err;
    const reference_state *state = &arrays_to_change(fields)->state;
    const size_t size = model_type_size(state->model->type);
    memcpy((char *)state->arrays[array] + (size_t)first * size, values, (size_t)count * size);
    return true;
}

static bool read_array(engine_fields *fields, int array, int64_t first, int64_t count, void *values,
                       gridstep_error *err)
{
    (void)err;
    const reference_state *state = &arrays_of(fields)->state;
    const size_t size = model_type_size(state->model->type);
    memcpy(values, (const char *)state->arrays[array] + (size_t)first * size, (size_t)count * size);
    return true;
}

static bool step(engine_fields *fields, engine_run *run, bool *went_bad, gridstep_error *err)
{
    reference_fields *arrays = arrays_to_change(fields);
    const double start = base_now();
    bool ok = true;
    *went_bad = false;
    while (ok && !*went_bad && run->done < run->steps) {
        *went_bad = !reference_fields_step(arrays, run->report->step + run->done++);
        run->report->cell_updates += (double)model_array_cells(arrays->state.model, 0);
        ok = *went_bad || engine_run_continues(run, run->done, err);
    }
    run->report->seconds += base_now() - start;
    return ok;
}

static bool find_fault(engine_fields *fields, model_fault *fault, gridstep_error *err)
{
    (void)err;
    *fault = reference_fields_fault(arrays_of(fields));
    return true;
}

static bool census(engine_fields *fields, int field, model_field_census *result,
                   gridstep_error *err)
{
    (void)err;
    host_fields *own = (host_fields *)fields;
    if (!(own->counted >> field & 1))
        own->censuses[field] = reference_fields_census(&own->arrays, field);
    own->counted |= UINT64_C(1) << field;
    *result = own->censuses[field];
    return true;
}

static void destroy(engine_fields *fields)
{
    reference_fields_free(arrays_of(fields));
    free(fields);
}

bool engine_reference_fields(const engine_model_problem *problem, engine_fields **out,
                             gridstep_error *err)
{
    static const engine_fields_methods methods = {init,       write_array, read_array, step,
                                                  find_fault, census,      destroy};
    host_fields *fields = calloc(1, sizeof *fields + (size_t)problem->model->field_count *
                                                         sizeof(model_field_census));
    if (!fields) return base_out_of_memory(err);
    fields->base = (engine_fields){&methods, "reference", .bit_portable = true};
    if (!reference_fields_make(&fields->arrays, problem->model, problem->seed, err)) {
        free(fields);
        return false;
    }
    *out = &fields->base;
    return true;
}
