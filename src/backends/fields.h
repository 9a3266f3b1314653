/* The arrays of a model, and the stepping of them, on an OpenCL device or on the reference. */
#ifndef BACKENDS_FIELDS_H
#define BACKENDS_FIELDS_H

#include "core/model.h"
#include "runtime/ops.h"
#include "runtime/options.h"

typedef struct {
    const core_model *model; /* borrowed */
    uint64_t seed;
} backend_model_problem;

typedef struct backend_fields backend_fields;

/* Where an array is on a device, until the next step. */
typedef struct {
    runtime_ops *ops;
    device_buffer buffer;
    uint64_t start; /* in values */
} backend_array_place;

/* Values are in the model's type and in C order. */
typedef struct {
    /* Each array is started by one of these two, in the order of core_start_order. */
    bool (*init)(backend_fields *fields, int array, gridstep_error *err);
    bool (*write)(backend_fields *fields, int array, int64_t first, int64_t count,
                  const void *values, gridstep_error *err);

    /* Like `write`, it copies `count` values of an array, from its value `first` on. */
    bool (*read)(backend_fields *fields, int array, int64_t first, int64_t count, void *values,
                 gridstep_error *err);

    /* The first step has t = run->report->step. It ends early, and succeeds, once a step has made
     * a value NaN or infinite: then run->done counts that step, and *went_bad is set. */
    bool (*step)(backend_fields *fields, runtime_run *run, bool *went_bad, gridstep_error *err);

    /* Looks at the fields, and not the constants. */
    bool (*find_fault)(backend_fields *fields, core_fault *fault, gridstep_error *err);

    /* The field's values must be finite. Asking again costs nothing. */
    bool (*stats)(backend_fields *fields, int field, core_field_stats *stats, gridstep_error *err);
    void (*destroy)(backend_fields *fields);

    /* These are NULL unless the arrays are on one device. */
    backend_array_place (*locate)(backend_fields *fields, int array);
    void (*reread_params)(backend_fields *fields); /* after the model's have changed */
} backend_fields_methods;

/* The first member of each kind. */
struct backend_fields {
    const backend_fields_methods *methods;
    const char *device_name;
    bool bit_portable; /* false if the device cannot round exactly as the reference does */
};

static inline bool backend_fields_write_all(backend_fields *fields, const core_model *model,
                                            int array, const void *values, gridstep_error *err)
{
    return fields->methods->write(fields, array, 0, core_array_cells(model, array), values, err);
}

/* As a formats_read_fn. */
static inline bool backend_fields_read(void *fields, int array, int64_t first, int64_t count,
                                       void *values, gridstep_error *err)
{
    return ((backend_fields *)fields)->methods->read(fields, array, first, count, values, err);
}

/* These check at once that the arrays fit in memory. */
bool backend_reference_fields(const backend_model_problem *problem, backend_fields **out,
                              gridstep_error *err);
bool backend_device_fields(const backend_model_problem *problem, const runtime_options *options,
                           backend_fields **out, gridstep_error *err);

#endif
