#include "sim/volume.h"

#include <math.h>
#include <string.h>

#include "backends/reference/volume.h"
#include "formats/spread.h"
#include "formats/thumbnail.h"
#include "sim/camera.h"
#include "sim/transfer_function.h"

/* A larger grid is shrunk. The side bounds the length of a ray, and the count the memory. */
enum { MAX_VOXEL_SIDE = 2048, MAX_VOXELS = 1 << 27 };

/* A small grid gets several samples in each voxel, up to so many along its longest side. */
enum { MIN_SAMPLES = 128 };

/* A grey from which both ends of the palettes stand out. */
#define FILE_BACKGROUND 0x30343DFF

/* ---- Voxels ---- */

static volume_grid grid_for(core_block block)
{
    volume_grid grid = {0};
    for (int64_t side = MAX_VOXEL_SIDE;; side -= MAX_VOXEL_SIDE / 32) {
        uint64_t voxels = 1;
        for (int axis = 0; axis < CORE_MAX_AXES; axis++) {
            grid.size[axis] = (uint64_t)block.size[axis];
            grid.count[axis] = (uint32_t)BASE_MIN(block.size[axis], side);
            voxels *= grid.count[axis];
        }
        if (voxels <= MAX_VOXELS) return grid;
    }
}

/* False if the backend has no buffer to show. */
static bool find_array(const gridstep_sim *sim, const formats_view *view, runtime_array *array)
{
    const sim_group *group = sim->group;
    if (!group->backend->find_array) return false;
    *array = group->backend->find_array(group->cells, sim->member, view->first_field);
    for (int axis = 0; axis < CORE_MAX_AXES; axis++)
        array->layout.start += (uint64_t)view->region.origin[axis] * array->layout.steps[axis];
    return true;
}

static bool measure(gridstep_sim *sim, const formats_view *view, gridstep_error *err)
{
    sim_voxel_cache *cache = &sim->group->voxels;
    const int field = view->first_field;
    if (cache->sim == sim && cache->changes == sim->changes && cache->array == field &&
        memcmp(&cache->block, &view->region, sizeof cache->block) == 0)
        return true;
    cache->sim = NULL;
    cache->has_voxels = false;
    cache->changes = sim->changes;
    cache->array = field;
    cache->block = view->region;
    cache->grid = grid_for(view->region);
    const core_state state = sim_cells(sim);
    formats_spread spread;
    runtime_array array;
    const bool ok =
        find_array(sim, view, &array)
            ? runtime_volume_measure(&cache->device, &array, &cache->grid, cache->range, err)
            : reference_measure(formats_spread_array(&spread, &state, field), field, view->region,
                                cache->range, err);
    if (ok) cache->sim = sim;
    return ok;
}

bool sim_measure_volume(gridstep_sim *sim, const formats_view *view, double range[2],
                        gridstep_error *err)
{
    if (!measure(sim, view, err)) return false;
    memcpy(range, sim->group->voxels.range, sizeof sim->group->voxels.range);
    return true;
}

static bool make_on_host(const gridstep_sim *sim, sim_voxel_cache *cache, gridstep_error *err)
{
    const uint32_t *count = cache->grid.count;
    free(cache->host);
    cache->host = malloc(sizeof *cache->host * count[0] * count[1] * count[2]);
    if (!cache->host) return base_out_of_memory(err);
    const core_state state = sim_cells(sim);
    formats_spread spread;
    return reference_make_voxels(formats_spread_array(&spread, &state, cache->array), cache->array,
                                 cache->block, &cache->grid, &cache->scale, cache->host, err);
}

static bool make_voxels(gridstep_sim *sim, const formats_view *view, const sim_transfer_function *f,
                        gridstep_error *err)
{
    sim_voxel_cache *cache = &sim->group->voxels;
    const core_voxel_scale *old = &cache->scale, *new = &f->scale;
    const bool takes_max = f->mode == VOLUME_CUBES; /* so that no lone live cell is lost */
    if (cache->has_voxels && cache->grid.takes_max == takes_max && old->base == new->base &&
        old->factor == new->factor && old->offset == new->offset && old->slope == new->slope)
        return true;
    cache->scale = *new;
    cache->grid.takes_max = takes_max;
    runtime_array array;
    cache->has_voxels = find_array(sim, view, &array)
                            ? runtime_volume_load(&cache->device, &array, &cache->grid, new, err)
                            : make_on_host(sim, cache, err);
    return cache->has_voxels;
}

/* ---- Pixels ---- */

static void set_geometry(volume_scene *scene, const formats_view *view, const volume_grid *grid,
                         const sim_volume_picture *picture)
{
    const double *spacing = view->state.job.model->spacing;
    const double widest = fmax(fmax(spacing[0], spacing[1]), spacing[2]);
    double extent[CORE_MAX_AXES];
    uint32_t longest = 1;
    for (int axis = 0; axis < CORE_MAX_AXES; axis++) {
        extent[axis] = (double)grid->size[axis] * (spacing[axis] / widest);
        scene->count[axis] = grid->count[axis];
        longest = BASE_MAX(longest, grid->count[axis]);
    }
    scene->samples_per_voxel = fmaxf((float)MIN_SAMPLES / (float)longest, 1);
    scene->size[0] = (uint32_t)picture->size[0];
    scene->size[1] = (uint32_t)picture->size[1];
    scene->rays = (uint32_t)BASE_MAX(view->volume.rays, 1);
    scene->ray_spacing = 1 / (float)scene->rays;
    for (int c = 0; c < 4; c++)
        scene->background[c] = (float)(picture->background >> (24 - 8 * c) & UINT8_MAX) / UINT8_MAX;
    sim_aim_camera(scene, &view->volume, extent);
}

bool sim_draw_volume(gridstep_sim *sim, const formats_view *view, sim_volume_picture *picture,
                     gridstep_error *err)
{
    if (!measure(sim, view, err)) return false;
    sim_voxel_cache *cache = &sim->group->voxels;
    volume_scene scene = {0};
    set_geometry(&scene, view, &cache->grid, picture);
    const sim_transfer_function f = sim_choose_transfer_function(view, cache->range, &scene);
    memcpy(picture->range, f.range, sizeof f.range);
    picture->level = f.level;
    if (!make_voxels(sim, view, &f, err)) return false;
    if (sim->group->backend->find_array)
        return runtime_volume_draw(&cache->device, &scene, f.mode, picture->pixels, picture->pitch,
                                   err);
    for (uint32_t y = 0; y < scene.size[1]; y++) {
        for (uint32_t x = 0; x < scene.size[0]; x++) {
            const core_pixel pixel = reference_volume_pixel(&scene, f.mode, cache->host, x, y);
            memcpy(picture->pixels + y * picture->pitch + x * sizeof pixel, &pixel, sizeof pixel);
        }
    }
    return true;
}

bool sim_volume_pixels(gridstep_sim *sim, const formats_view *view, core_pixel **pixels,
                       gridstep_error *err)
{
    const uint64_t *size = view->volume.size;
    *pixels = calloc(size[0] * size[1], sizeof **pixels);
    sim_volume_picture picture = {.size = {size[0], size[1]},
                                  .pitch = size[0] * sizeof **pixels,
                                  .background = FILE_BACKGROUND,
                                  .pixels = (uint8_t *)*pixels};
    return *pixels ? sim_draw_volume(sim, view, &picture, err) : base_out_of_memory(err);
}

bool sim_paint_volume(gridstep_sim *sim, const formats_view *view, canvas *c, gridstep_error *err)
{
    const uint64_t *size = view->volume.size;
    core_pixel *pixels;
    const bool ok =
        sim_volume_pixels(sim, view, &pixels, err) &&
        (c->pixels || canvas_create(c, (int)size[0], (int)size[1], (canvas_colour){0}, err));
    for (size_t i = 0; ok && i < size[0] * size[1]; i++) c->pixels[i] = thumbnail_colour(pixels[i]);
    free(pixels);
    return ok;
}
