#include "backends/reference/render.h"

#include <math.h>
#include <stdlib.h>

#include "backends/reference/picture.h"

static bool take_run(void *context, const void *values, int64_t count, gridstep_error *err)
{
    (void)err;
    reference_averager *a = context;
    for (int64_t i = 0; i < count; i++)
        reference_averager_add(a, core_value_at(a->type, values, i));
    return true;
}

/* Where every block is one cell there is nothing to average, and that is most pictures. */
static bool copy_run(void *context, const void *values, int64_t count, gridstep_error *err)
{
    (void)err;
    reference_averager *a = context;
    double low = a->range[0], high = a->range[1];
    for (int64_t i = 0; i < count; i++) {
        const double value = a->means[i] = core_value_at(a->type, values, i);
        if (!isfinite(value)) continue;
        low = BASE_MIN(low, value);
        high = BASE_MAX(high, value);
    }
    a->means += count;
    a->range[0] = low;
    a->range[1] = high;
    return true;
}

static bool average(const core_state *state, core_image *image, double *means, gridstep_error *err)
{
    const core_box box = core_sampling_box(image->sampling);
    core_block block = {.size = {1, 1, 1}};
    block.origin[image->slice_axis] = image->slice_at;
    for (int axis = 0; axis < CORE_AXES; axis++) {
        block.origin[core_plane_axis(image->slice_axis, axis)] = box.origin[axis];
        block.size[core_plane_axis(image->slice_axis, axis)] = box.size[axis];
    }
    reference_averager a = {.type = core_array_type(state->job.model, image->field),
                            .sampling = *image->sampling,
                            .stride = core_image_stride(image)};
    a.means = means;
    const bool is_shrunk = core_box_area(box) > (double)core_sampling_blocks(image->sampling);
    const bool ok =
        reference_averager_begin(&a, err) &&
        core_state_each_run(state, image->field, block, is_shrunk ? take_run : copy_run, &a, err);
    memcpy(image->range, a.range, sizeof a.range);
    free(a.running);
    return ok;
}

bool reference_render_image(const core_state *state, core_image *image, gridstep_error *err)
{
    if (!state->job.model)
        return reference_render(state->cells, state->live, image->sampling, &image->colours,
                                image->pixels, err);
    const size_t blocks = core_sampling_blocks(image->sampling);
    double *means = image->means ? image->means : calloc(blocks, sizeof *means), range[2];
    const bool ok = means ? average(state, image, means, err) : base_out_of_memory(err);
    core_image_colour_range(image, range);
    for (size_t i = 0; ok && image->pixels && i < blocks; i++)
        image->pixels[i] = image->palette.levels[core_level(range, means[i])];
    if (means != image->means) free(means);
    return ok;
}
