#include "backends/dense/render.h"

#include "planner/render.h"

bool dense_render_build(runtime_ops *ops, gridstep_error *err)
{
    if (ops->view_program) return true;
    base_text source = {0};
    planner_cells_view_source(ops->group_size, &source);
    return runtime_build(ops->device, &source, &ops->view_program, err);
}

bool dense_render_begin(dense_render *r, const core_image *image, gridstep_error *err)
{
    const core_sampling *sampling = image->sampling;
    const uint64_t max_cells = base_saturating_mul(core_sampling_longest(sampling, CORE_X),
                                                   core_sampling_longest(sampling, CORE_Y));
    r->is_wide = max_cells > UINT32_MAX / UINT8_MAX;
    const uint64_t pixel_bytes = core_sampling_blocks(sampling) * sizeof(core_pixel);
    const uint64_t sum_bytes = pixel_bytes * (r->planes > 1 ? 4 : 1) * (r->is_wide ? 2 : 1);
    r->image.pixels = sum_bytes == pixel_bytes ? 0 : sum_bytes;
    return dense_render_build(r->ops, err) &&
           runtime_load_sampling(r->ops, sampling, r->image.pixels + pixel_bytes, &image->colours,
                                 sizeof image->colours, &r->image, err) &&
           device_clear(r->ops->device, r->ops->staging, sum_bytes, err);
}

bool dense_render_end(const dense_render *r, core_image *image, gridstep_error *err)
{
    return device_launch(r->ops->view_program, "colour_cells",
                         runtime_render_range(r->ops, runtime_blocks_of(&r->image)),
                         DEVICE_ARGUMENTS(DENSE_RENDER_ARGUMENTS(r)), false, err) &&
           runtime_read_pixels(r->ops, &r->image, image->pixels, err);
}

bool dense_render_box(runtime_ops *ops, dense_plain cells, uint32_t member, core_image *image,
                      gridstep_error *err)
{
    const core_sampling *sampling = image->sampling;
    const dense_entry *entry = &cells.entries[member];
    const core_box shown = core_box_intersect(core_sampling_box(sampling), dense_entry_box(entry));
    if (core_box_is_empty(shown)) {
        for (size_t i = 0; i < core_sampling_blocks(sampling); i++)
            image->pixels[i] = image->colours.states[0];
        return true;
    }
    const uint64_t left = (uint64_t)(shown.origin[CORE_X] - entry->origin[CORE_X]);
    const uint32_t part[4] = {(uint32_t)(left / 64),
                              (uint32_t)(shown.origin[CORE_Y] - entry->origin[CORE_Y]),
                              (uint32_t)base_ceil_div(left % 64 + (uint64_t)shown.size[CORE_X], 64),
                              (uint32_t)base_ceil_div((uint64_t)shown.size[CORE_Y], 64)};
    dense_render r = {ops, cells.planes};
    if (!dense_render_begin(&r, image, err)) return false;
    const bool by_rows = ops->group_size == 1 && r.planes == 1 && !r.is_wide;
    const uint64_t items = by_rows ? r.image.count[CORE_Y] : (uint64_t)part[2] * part[3];
    return device_launch(ops->view_program, by_rows ? "sum_rows" : "sum_box",
                         runtime_render_range(ops, items),
                         DEVICE_ARGUMENTS(DENSE_RENDER_ARGUMENTS(&r), DEVICE_BUFFER(cells.buffer),
                                          RUNTIME_BY_VALUE(*entry), RUNTIME_BY_VALUE(part)),
                         false, err) &&
           dense_render_end(&r, image, err);
}
