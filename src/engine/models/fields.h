/* The arrays of a model, and the stepping of them, on an OpenCL device or on the reference. */
#ifndef ENGINE_FIELDS_H
#define ENGINE_FIELDS_H

#include "engine/core/choices.h"
#include "engine/core/ops.h"
#include "model/stencil.h"

typedef struct {
    const model_stencil *model; /* borrowed */
    uint64_t seed;
} engine_model_problem;

typedef struct engine_fields engine_fields;

/* Where an array is on a device, until the next step. */
typedef struct {
    engine_ops *ops;
    device_buffer buffer;
    uint64_t start; /* in values */
} engine_array_place;

/* Values are in the model's type and in C order. */
typedef struct {
    /* Each array is started by one of these two, in the order of model_start_order. */
    bool (*init)(engine_fields *fields, int array, gridstep_error *err);
    bool (*write)(engine_fields *fields, int array, int64_t first, int64_t count,
                  const void *values, gridstep_error *err);

    /* Like `write`, it copies `count` values of an array, from its value `first` on. */
    bool (*read)(engine_fields *fields, int array, int64_t first, int64_t count, void *values,
                 gridstep_error *err);

    /* The first step has t = run->report->step. It ends early, and succeeds, once a step has made
     * a value NaN or infinite: then run->done counts that step, and *went_bad is set. */
    bool (*step)(engine_fields *fields, engine_run *run, bool *went_bad, gridstep_error *err);

    /* Looks at the fields, and not the constants. */
    bool (*find_fault)(engine_fields *fields, model_fault *fault, gridstep_error *err);

    /* The field's values must be finite. Asking again costs nothing. */
    bool (*census)(engine_fields *fields, int field, model_field_census *census,
                   gridstep_error *err);
    void (*destroy)(engine_fields *fields);

    /* These are NULL unless the arrays are on one device. */
    engine_array_place (*locate)(engine_fields *fields, int array);
    void (*reread_params)(engine_fields *fields); /* after the model's have changed */
} engine_fields_methods;

/* The first member of each kind. */
struct engine_fields {
    const engine_fields_methods *methods;
    const char *device_name;
    bool bit_portable; /* false if the device cannot round exactly as the reference does */
};

static inline bool engine_fields_write_all(engine_fields *fields, const model_stencil *model,
                                           int array, const void *values, gridstep_error *err)
{
    return fields->methods->write(fields, array, 0, model_array_cells(model, array), values, err);
}

/* As a formats_read_fn. */
static inline bool engine_fields_read(void *fields, int array, int64_t first, int64_t count,
                                      void *values, gridstep_error *err)
{
    return ((engine_fields *)fields)->methods->read(fields, array, first, count, values, err);
}

/* These check at once that the arrays fit in memory. */
bool engine_reference_fields(const engine_model_problem *problem, engine_fields **out,
                             gridstep_error *err);
bool engine_device_fields(const engine_model_problem *problem, const engine_choices *choices,
                          engine_fields **out, gridstep_error *err);

#endif
