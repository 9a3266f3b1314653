#include "engine/models/field_camera.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "families/views.h"

/* MEAN in kernels/ops/shoot_field.cl. */
static model_type mean_type(const engine_means *means)
{
    return model_is_real(means->type) ? means->type : MODEL_INT64;
}

static size_t table_bytes(const engine_means *means)
{
    return MODEL_LEVELS * model_type_size(mean_type(means)) + sizeof(model_palette);
}

/* Reads values of that type into doubles, the last first, so that they can share the memory. */
static bool read_doubles(const engine_means *means, uint64_t offset, size_t count, double unit,
                         double *values, gridstep_error *err)
{
    const model_type type = mean_type(means);
    const size_t size = model_type_size(type);
    if (!device_read(means->ops->device, means->ops->staging, offset, values, count * size, err))
        return false;
    for (size_t i = count; i--;) {
        model_bits bits = 0;
        memcpy(&bits, (const char *)values + i * size, size);
        values[i] = model_value_of(type, bits) * (model_is_real(type) ? 1 : unit);
    }
    return true;
}

static bool read_range(const engine_means *means, size_t groups, double range[2],
                       gridstep_error *err)
{
    double *ends = calloc(2 * groups, sizeof *ends);
    if (!ends) return base_out_of_memory(err);
    const bool ok = read_doubles(means, means->exposure.pixels, 2 * groups, 1, ends, err);
    range[0] = INFINITY;
    range[1] = -INFINITY;
    for (size_t i = 0; i < groups; i++) {
        range[0] = fmin(range[0], ends[2 * i]);
        range[1] = fmax(range[1], ends[2 * i + 1]);
    }
    free(ends);
    return ok;
}

static bool build_for(const engine_means *means, gridstep_error *err)
{
    engine_ops *ops = means->ops;
    if (ops->view_program) return true;
    base_text source = {0};
    families_field_view_source(means->type, ops->group_size, &source);
    return engine_build(ops->device, &source, &ops->view_program, err);
}

bool engine_means_take(engine_means *means, engine_array_place place, const formats_view *view,
                       const model_lens *lens, int64_t stride, double range[2], gridstep_error *err)
{
    engine_ops *ops = place.ops;
    *means = (engine_means){ops, view->type};
    engine_exposure *e = &means->exposure;
    const size_t blocks = model_lens_blocks(lens);
    const device_range launch = engine_camera_range(ops, blocks);
    e->pixels = blocks * model_type_size(mean_type(means));
    const uint64_t used =
        e->pixels + BASE_MAX(blocks * sizeof(model_pixel), launch.groups * 2 * sizeof(double));
    const int64_t along[] = {1, view->size[0], view->size[0] * view->size[1]};
    const int64_t steps[] = {along[formats_plane_axis(view, MODEL_X)],
                             along[formats_plane_axis(view, MODEL_Y)]};
    const uint64_t start = place.start + (uint64_t)(view->slice_at * along[view->slice_axis]);
    return build_for(means, err) &&
           engine_load_lens(ops, lens, used, NULL, table_bytes(means), e, err) &&
           device_launch(ops->view_program, "average", launch,
                         DEVICE_ARGUMENTS(DEVICE_BUFFER(ops->staging), ENGINE_BY_VALUE(*e),
                                          DEVICE_BUFFER(place.buffer), DEVICE_U64(start),
                                          ENGINE_BY_VALUE(steps), DEVICE_U32(stride)),
                         false, err) &&
           read_range(means, launch.groups, range, err);
}

bool engine_means_read(const engine_means *means, double *values, gridstep_error *err)
{
    return read_doubles(means, 0, engine_blocks_of(&means->exposure), 1.0 / MODEL_MEAN_PARTS,
                        values, err);
}

/* Numbers the values of a mean's type in their order. */
static model_bits bits_of_rank(model_type type, int64_t rank)
{
    if (!model_is_real(type) || rank >= 0) return (model_bits)rank;
    return (model_bits)~rank | UINT64_C(1) << (8 * model_type_size(type) - 1);
}

/* The least mean that reaches a level, or one greater than any. */
static model_bits threshold_of(model_type type, const double range[2], int level)
{
    const double unit = model_is_real(type) ? 1 : 1.0 / MODEL_MEAN_PARTS;
    int64_t high = model_is_real(type) ? (int64_t)model_bits_of(type, INFINITY) : INT64_C(1) << 52;
    for (int64_t low = -high; low < high;) {
        const int64_t middle = low + (int64_t)(((uint64_t)high - (uint64_t)low) / 2);
        if (model_level(range, model_value_of(type, bits_of_rank(type, middle)) * unit) < level)
            low = middle + 1;
        else
            high = middle;
    }
    return bits_of_rank(type, high);
}

bool engine_means_tint(const engine_means *means, const double range[2],
                       const model_palette *palette, model_pixel *pixels, gridstep_error *err)
{
    const engine_ops *ops = means->ops;
    const engine_exposure *e = &means->exposure;
    const size_t size = model_type_size(mean_type(means));
    char table[MODEL_LEVELS * sizeof(model_bits) + sizeof *palette];
    for (int level = 0; level < MODEL_LEVELS; level++)
        memcpy(table + (size_t)level * size,
               &(model_bits){threshold_of(mean_type(means), range, level)}, size);
    memcpy(table + MODEL_LEVELS * size, palette, sizeof *palette);
    return device_write(ops->device, ops->staging, e->colours, table, table_bytes(means), err) &&
           device_launch(ops->view_program, "tint", engine_camera_range(ops, engine_blocks_of(e)),
                         DEVICE_ARGUMENTS(DEVICE_BUFFER(ops->staging), ENGINE_BY_VALUE(*e)), false,
                         err) &&
           engine_read_pixels(ops, e, pixels, err);
}
