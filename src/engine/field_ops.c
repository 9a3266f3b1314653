#include "engine/field_ops.h"

/* As in kernels/ops/survey.cl. */
typedef struct {
    int64_t least, greatest;
    uint64_t hash, first_fault;
    int64_t high_sum, low_sum;
} findings;

static bool survey(engine_ops *ops, engine_field f, bool second_pass, int shift, findings *all,
                   model_sum *sum, gridstep_error *err)
{
    findings groups[ENGINE_MOST_GROUPS];
    const device_range range = engine_ops_range(ops, (uint64_t)model_array_cells(f.model, f.field));
    if (!engine_ops_reserve(ops, sizeof groups, err) ||
        !device_launch(ops->program, "survey", range,
                       DEVICE_ARGUMENTS(DEVICE_BUFFER(f.buffer), DEVICE_U64(f.start),
                                        DEVICE_U64(f.field), DEVICE_U32(second_pass),
                                        DEVICE_U32(shift), DEVICE_BUFFER(ops->staging)),
                       false, err) ||
        !device_read(ops->device, ops->staging, 0, groups, range.groups * sizeof *groups, err))
        return false;

    *all = (findings){INT64_MAX, INT64_MIN, 0, UINT64_MAX};
    *sum = 0;
    for (const findings *group = groups; group < groups + range.groups; group++) {
        all->least = BASE_MIN(all->least, group->least);
        all->greatest = BASE_MAX(all->greatest, group->greatest);
        all->hash += group->hash;
        all->first_fault = BASE_MIN(all->first_fault, group->first_fault);
        *sum += (model_sum)group->high_sum * (INT64_C(1) << 32) + (uint64_t)group->low_sum;
    }
    return true;
}

bool engine_field_find_fault(engine_ops *ops, engine_field field, model_fault *fault,
                             gridstep_error *err)
{
    const model_type type = field.model->type;
    findings found;
    model_sum unused;
    if (!model_is_real(type)) return true;
    if (!survey(ops, field, false, 0, &found, &unused, err)) return false;
    if (found.first_fault == UINT64_MAX) return true;

    model_bits bits = 0;
    const size_t size = model_type_size(type);
    const uint64_t offset = (field.start + found.first_fault) * size;
    if (!device_read(ops->device, field.buffer, offset, &bits, size, err)) return false;
    *fault = (model_fault){field.field, (int64_t)found.first_fault, model_value_of(type, bits)};
    return true;
}

static double value_of_rank(model_type type, int64_t rank)
{
    if (!model_is_real(type)) return (double)rank;
    return rank < 0 ? -model_value_of(type, (uint64_t)~rank) : model_value_of(type, (uint64_t)rank);
}

bool engine_field_census(engine_ops *ops, engine_field field, model_field_census *census,
                         gridstep_error *err)
{
    const model_type type = field.model->type;
    findings found;
    model_sum sum;
    if (!survey(ops, field, false, 0, &found, &sum, err)) return false;
    census->min = value_of_rank(type, found.least);
    census->max = value_of_rank(type, found.greatest);
    const int shift = model_mean_shift(type, census->min, census->max);
    if (!survey(ops, field, true, shift, &found, &sum, err)) return false;
    census->hash = found.hash;
    census->mean = model_mean(sum, shift, model_array_cells(field.model, field.field));
    return true;
}
