#include "runtime/volume.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "planner/render.h"
#include "runtime/image.h"

enum {
    BAND_PIXELS = 1 << 22, /* a larger picture is drawn in bands, to bound the device's memory */
    /* The most samples in a launch, for each compute unit. A display's watchdog allows two seconds,
     * which is 240 ns for each. */
    UNIT_SAMPLES = 1 << 23
};

/* ---- Voxels ---- */

static bool build_for(runtime_volume *volume, const runtime_array *array, gridstep_error *err)
{
    runtime_ops *ops = &volume->ops;
    if (ops->program && volume->type == array->type) return true;
    device_program_free(ops->program);
    ops->program = NULL;
    ops->device = array->device;
    ops->group_size = device_describe(array->device)->group_size;
    volume->type = array->type;
    base_text source = {0};
    planner_voxels_source(array->type, ops->group_size, &source);
    return runtime_build(ops->device, &source, &ops->program, err);
}

static device_range range_for_rows(const runtime_ops *ops, uint64_t rows)
{
    return runtime_ops_range(ops, rows * ops->group_size);
}

bool runtime_volume_measure(runtime_volume *volume, const runtime_array *array,
                            const volume_grid *grid, double range[2], gridstep_error *err)
{
    if (!build_for(volume, array, err)) return false;
    runtime_ops *ops = &volume->ops;
    const core_type type = core_is_real(array->type) ? core_widened(array->type) : CORE_INT64;
    const device_range launch = range_for_rows(ops, grid->size[1] * grid->size[2]);
    const size_t bytes = 2 * launch.groups * core_type_size(type);
    core_bits ends[2 * RUNTIME_MAX_GROUPS];
    if (!runtime_ops_reserve(ops, bytes, err) ||
        !device_launch(ops->program, "measure", launch,
                       DEVICE_ARGUMENTS(DEVICE_BUFFER(ops->staging), DEVICE_BUFFER(array->buffer),
                                        RUNTIME_BY_VALUE(array->layout), RUNTIME_BY_VALUE(*grid)),
                       false, err) ||
        !device_read(ops->device, ops->staging, 0, ends, bytes, err))
        return false;
    range[0] = INFINITY;
    range[1] = -INFINITY;
    for (size_t i = 0; i < 2 * launch.groups; i++) {
        core_bits bits = 0;
        memcpy(&bits, (const char *)ends + i * core_type_size(type), core_type_size(type));
        range[i % 2] = (i % 2 ? fmax : fmin)(range[i % 2], core_value_of(type, bits));
    }
    return true;
}

bool runtime_volume_load(runtime_volume *volume, const runtime_array *array,
                         const volume_grid *grid, const core_voxel_scale *scale,
                         gridstep_error *err)
{
    if (!build_for(volume, array, err)) return false;
    const runtime_ops *ops = &volume->ops;
    uint64_t voxels = 1, bricks = 1;
    for (int axis = 0; axis < 3; axis++) {
        voxels *= grid->count[axis];
        bricks *= base_ceil_div(grid->count[axis], VOLUME_BRICK);
    }
    const core_type real = core_voxel_arithmetic(array->type);
    const size_t size = core_type_size(real);
    const core_bits terms[] = {core_bits_of(real, scale->factor), core_bits_of(real, scale->offset),
                               core_bits_of(real, scale->slope)};
    return runtime_reserve(ops->device, voxels * sizeof(uint16_t), &volume->voxels, err) &&
           runtime_reserve(ops->device, bricks * 2 * sizeof(uint16_t), &volume->bricks, err) &&
           device_launch(ops->program, "make_voxels", range_for_rows(ops, voxels / grid->count[0]),
                         DEVICE_ARGUMENTS(DEVICE_BUFFER(volume->voxels),
                                          DEVICE_BUFFER(array->buffer),
                                          RUNTIME_BY_VALUE(array->layout), RUNTIME_BY_VALUE(*grid),
                                          DEVICE_U64(scale->base), {&terms[0], size},
                                          {&terms[1], size}, {&terms[2], size}),
                         false, err) &&
           device_launch(ops->program, "make_bricks", runtime_render_range(ops, bricks),
                         DEVICE_ARGUMENTS(DEVICE_BUFFER(volume->bricks),
                                          DEVICE_BUFFER(volume->voxels), RUNTIME_BY_VALUE(*grid)),
                         false, err);
}

/* ---- Rays ---- */

/* As if each ray crossed the box's diagonal, and could skip none of it. */
static uint64_t tiles_per_launch(const device_context *device, const volume_scene *scene)
{
    const double diagonal = hypot(hypot(scene->count[0], scene->count[1]), scene->count[2]);
    const double samples = VOLUME_TILE * VOLUME_TILE * scene->rays * scene->rays *
                           (diagonal * scene->samples_per_voxel + 1);
    return device_describe(device)->about.compute_units * (uint64_t)ceil(UNIT_SAMPLES / samples);
}

static bool cast_band(const runtime_volume *volume, const volume_scene *scene, volume_mode mode,
                      uint64_t top, uint64_t rows, gridstep_error *err)
{
    const runtime_ops *ops = &volume->ops;
    const uint64_t tiles =
        base_ceil_div(scene->size[0], VOLUME_TILE) * base_ceil_div(rows, VOLUME_TILE);
    const uint64_t most = tiles_per_launch(ops->device, scene);
    const size_t lanes = BASE_MIN(ops->group_size, (size_t)VOLUME_TILE * VOLUME_TILE);
    for (uint64_t first = 0; first < tiles; first += most)
        if (!device_launch(
                volume->rays[mode], "cast_rays",
                (device_range){BASE_MIN(most, tiles - first), lanes},
                DEVICE_ARGUMENTS(DEVICE_BUFFER(ops->staging), DEVICE_BUFFER(volume->scene),
                                 DEVICE_BUFFER(volume->voxels), DEVICE_BUFFER(volume->bricks),
                                 DEVICE_U32(top), DEVICE_U32(first)),
                false, err))
            return false;
    return true;
}

static bool read_band(const runtime_ops *ops, size_t row_bytes, uint64_t rows, uint8_t *pixels,
                      size_t pitch, gridstep_error *err)
{
    if (pitch == row_bytes)
        return device_read(ops->device, ops->staging, 0, pixels, rows * row_bytes, err);
    uint8_t *band = malloc(rows * row_bytes);
    const bool ok = band ? device_read(ops->device, ops->staging, 0, band, rows * row_bytes, err)
                         : base_out_of_memory(err);
    for (uint64_t y = 0; ok && y < rows; y++)
        memcpy(pixels + y * pitch, band + y * row_bytes, row_bytes);
    free(band);
    return ok;
}

bool runtime_volume_draw(runtime_volume *volume, const volume_scene *scene, volume_mode mode,
                         uint8_t *pixels, size_t pitch, gridstep_error *err)
{
    runtime_ops *ops = &volume->ops;
    if (!volume->rays[mode]) {
        base_text source = {0};
        planner_rays_source(mode, BASE_MIN(ops->group_size, (size_t)VOLUME_TILE * VOLUME_TILE),
                            &source);
        if (!runtime_build(ops->device, &source, &volume->rays[mode], err)) return false;
    }
    const size_t row_bytes = scene->size[0] * sizeof(core_pixel);
    const uint64_t height = scene->size[1];
    const uint64_t band = base_round_up(BAND_PIXELS / scene->size[0], VOLUME_TILE);
    bool ok = runtime_ops_reserve(ops, BASE_MIN(band, height) * row_bytes, err) &&
              runtime_reserve(ops->device, sizeof *scene, &volume->scene, err) &&
              device_write(ops->device, volume->scene, 0, scene, sizeof *scene, err);
    for (uint64_t top = 0; ok && top < height; top += band) {
        const uint64_t rows = BASE_MIN(band, height - top);
        ok = cast_band(volume, scene, mode, top, rows, err) &&
             read_band(ops, row_bytes, rows, pixels + top * pitch, pitch, err);
    }
    return ok;
}

void runtime_volume_close(runtime_volume *volume)
{
    runtime_ops_close(&volume->ops);
    for (size_t i = 0; i < BASE_COUNT(volume->rays); i++) device_program_free(volume->rays[i]);
    device_release(&volume->voxels);
    device_release(&volume->bricks);
    device_release(&volume->scene);
}
