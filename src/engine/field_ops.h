/* Surveys of a model's fields on the device, by kernels/ops/survey.cl. */
#ifndef ENGINE_FIELD_OPS_H
#define ENGINE_FIELD_OPS_H

#include "engine/ops.h"
#include "model/stencil.h"

/* Where a field is. The buffer is borrowed. */
typedef struct {
    const model_stencil *model;
    int field;
    device_buffer buffer;
    uint64_t start; /* in cells */
} engine_field;

/* Fills in *fault only if the field has one. */
bool engine_field_find_fault(engine_ops *ops, engine_field field, model_fault *fault,
                             gridstep_error *err);
bool engine_field_census(engine_ops *ops, engine_field field, model_field_census *census,
                         gridstep_error *err);

#endif
