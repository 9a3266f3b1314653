/* Draws a field on the device, in two passes. The first finds the mean of each block and the range
 * of the values, and the second gives each mean its colour. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "backends/stencil/group.h"
#include "planner/render.h"
#include "runtime/image.h"

/* The means lie at the start of the staging buffer. */
typedef struct {
    runtime_ops *ops;
    core_type type;
    runtime_image image;
} stencil_means;

/* MEAN in kernels/ops/render_field.cl. */
static core_type mean_type(const stencil_means *means)
{
    return core_is_real(means->type) ? core_widened(means->type) : CORE_INT64;
}

static size_t table_bytes(const stencil_means *means)
{
    return CORE_LEVELS * core_type_size(mean_type(means)) + sizeof(core_palette);
}

/* Reads values of that type into doubles, the last first, so that they can share the memory. */
static bool read_doubles(const stencil_means *means, uint64_t offset, size_t count, double unit,
                         double *values, gridstep_error *err)
{
    const core_type type = mean_type(means);
    const size_t size = core_type_size(type);
    if (!device_read(means->ops->device, means->ops->staging, offset, values, count * size, err))
        return false;
    for (size_t i = count; i--;) {
        core_bits bits = 0;
        memcpy(&bits, (const char *)values + i * size, size);
        values[i] = core_value_of(type, bits) * (core_is_real(type) ? 1 : unit);
    }
    return true;
}

static bool read_range(const stencil_means *means, size_t groups, double range[2],
                       gridstep_error *err)
{
    double *ends = calloc(2 * groups, sizeof *ends);
    if (!ends) return base_out_of_memory(err);
    const bool ok = read_doubles(means, means->image.pixels, 2 * groups, 1, ends, err);
    range[0] = INFINITY;
    range[1] = -INFINITY;
    for (size_t i = 0; i < groups; i++) {
        range[0] = fmin(range[0], ends[2 * i]);
        range[1] = fmax(range[1], ends[2 * i + 1]);
    }
    free(ends);
    return ok;
}

static bool build_for(const stencil_means *means, stencil_group *group, gridstep_error *err)
{
    runtime_ops *ops = means->ops;
    if (ops->view_program && group->view_type == means->type) return true;
    device_program_free(ops->view_program);
    ops->view_program = NULL;
    group->view_type = means->type;
    base_text source = {0};
    planner_field_view_source(means->type, ops->group_size, &source);
    return runtime_build(ops->device, &source, &ops->view_program, err);
}

runtime_array stencil_find_array(void *group, size_t member, int array)
{
    const stencil_group *own = group;
    const stencil_member *holder = own->members.at[member];
    const core_type type = core_array_type(holder->model, array);
    int64_t size[CORE_MAX_AXES];
    core_array_size(holder->model, array, size);
    volume_layout layout = {.start = holder->starts[array] * core_type_size(holder->model->type) /
                                     core_type_size(type)};
    /* A step of 0 spreads a constant along the axes on which it does not vary. */
    for (int64_t axis = 0, step = 1; axis < CORE_MAX_AXES; step *= size[axis++])
        layout.steps[axis] = size[axis] > 1 ? (uint64_t)step : 0;
    return (runtime_array){own->device, stencil_buffer(holder, array), type, layout};
}

static bool take_means(stencil_means *means, stencil_group *group, const runtime_array *array,
                       core_image *image, gridstep_error *err)
{
    runtime_ops *ops = means->ops;
    const core_sampling *sampling = image->sampling;
    runtime_image *e = &means->image;
    const size_t blocks = core_sampling_blocks(sampling);
    const device_range launch = runtime_render_range(ops, blocks);
    e->pixels = blocks * core_type_size(mean_type(means));
    const uint64_t used =
        e->pixels + BASE_MAX(blocks * sizeof(core_pixel), launch.groups * 2 * sizeof(double));
    const uint64_t *along = array->layout.steps;
    const uint64_t steps[] = {along[core_plane_axis(image->slice_axis, CORE_X)],
                              along[core_plane_axis(image->slice_axis, CORE_Y)]};
    const uint64_t start =
        array->layout.start + (uint64_t)image->slice_at * along[image->slice_axis];
    return build_for(means, group, err) &&
           runtime_load_sampling(ops, sampling, used, NULL, table_bytes(means), e, err) &&
           device_launch(ops->view_program, "average", launch,
                         DEVICE_ARGUMENTS(DEVICE_BUFFER(ops->staging), RUNTIME_BY_VALUE(*e),
                                          DEVICE_BUFFER(array->buffer), DEVICE_U64(start),
                                          RUNTIME_BY_VALUE(steps),
                                          DEVICE_U32(core_image_stride(image))),
                         false, err) &&
           read_range(means, launch.groups, image->range, err);
}

/* Numbers the values of a mean's type in their order. */
static core_bits bits_of_rank(core_type type, int64_t rank)
{
    if (!core_is_real(type) || rank >= 0) return (core_bits)rank;
    return (core_bits)~rank | UINT64_C(1) << (8 * core_type_size(type) - 1);
}

/* The least mean that reaches a level, or one greater than any. */
static core_bits threshold_of(core_type type, const double range[2], int level)
{
    const double unit = core_is_real(type) ? 1 : 1.0 / CORE_MEAN_PARTS;
    int64_t high = core_is_real(type) ? (int64_t)core_bits_of(type, INFINITY) : INT64_C(1) << 52;
    for (int64_t low = -high; low < high;) {
        const int64_t middle = low + (int64_t)(((uint64_t)high - (uint64_t)low) / 2);
        if (core_level(range, core_value_of(type, bits_of_rank(type, middle)) * unit) < level)
            low = middle + 1;
        else
            high = middle;
    }
    return bits_of_rank(type, high);
}

static bool colour_means(const stencil_means *means, const double range[2],
                         const core_palette *palette, core_pixel *pixels, gridstep_error *err)
{
    const runtime_ops *ops = means->ops;
    const runtime_image *e = &means->image;
    const size_t size = core_type_size(mean_type(means));
    char table[CORE_LEVELS * sizeof(core_bits) + sizeof *palette];
    for (int level = 0; level < CORE_LEVELS; level++)
        memcpy(table + (size_t)level * size,
               &(core_bits){threshold_of(mean_type(means), range, level)}, size);
    memcpy(table + CORE_LEVELS * size, palette, sizeof *palette);
    return device_write(ops->device, ops->staging, e->colours, table, table_bytes(means), err) &&
           device_launch(
               ops->view_program, "colour_field", runtime_render_range(ops, runtime_blocks_of(e)),
               DEVICE_ARGUMENTS(DEVICE_BUFFER(ops->staging), RUNTIME_BY_VALUE(*e)), false, err) &&
           runtime_read_pixels(ops, e, pixels, err);
}

bool stencil_render(void *group, size_t member, core_image *image, gridstep_error *err)
{
    stencil_group *own = group;
    const runtime_array array = stencil_find_array(group, member, image->field);
    stencil_means means = {.ops = &own->ops, .type = array.type};
    if (!take_means(&means, own, &array, image, err)) return false;
    double range[2];
    core_image_colour_range(image, range);
    return (!image->means || read_doubles(&means, 0, runtime_blocks_of(&means.image),
                                          1.0 / CORE_MEAN_PARTS, image->means, err)) &&
           (!image->pixels || colour_means(&means, range, &image->palette, image->pixels, err));
}
