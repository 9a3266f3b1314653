/* A grid on an OpenCL device: one member of a launch group. */
#include <stdlib.h>

#include "backends/sparse/group.h"
#include "backends/sparse/patches.h"
#include "backends/sparse/render.h"

typedef struct {
    backend_grid base;
    sparse_group *group;
    uint32_t member;
    bool is_alone; /* and so owns its device and its launch group */
} device_grid;

static device_grid *own(void *grid)
{
    return grid;
}

/* Someone who has seen far-flung patterns run needs to know why this one does not. */
static bool explain_box(const device_grid *grid, gridstep_error *err)
{
    const dense_member *member = &grid->group->config.members[grid->member];
    const bool is_too_large = err->status == GRIDSTEP_NO_MEMORY || err->status == GRIDSTEP_INVALID;
    if (!is_too_large || grid->group->plane != RUNTIME_BOXES ||
        core_domain_is_finite(&member->domain))
        return false;
    return base_fail(
        err, err->status, "%s (%s, the whole box round the live cells is stored)", err->message,
        core_domain_has_bounds(&member->domain) ? "on a tube" : "with a radius above 64");
}

static bool start(device_grid *grid, dense_start from, gridstep_error *err)
{
    from.states = grid->group->config.members[grid->member].rule->states;
    return sparse_group_start(grid->group, grid->member, 1, &from, err) || explain_box(grid, err);
}

static bool load(backend_grid *grid, core_rows source, core_box box, gridstep_error *err)
{
    return start(own(grid), (dense_start){.cells = source, .box = box}, err);
}

static bool soup(backend_grid *grid, const core_soup *recipe, gridstep_error *err)
{
    return start(own(grid), (dense_start){*recipe}, err);
}

static bool step(backend_grid *grid, runtime_run *run, gridstep_error *err)
{
    return sparse_group_step(own(grid)->group, run, err) || explain_box(own(grid), err);
}

static bool stats(backend_grid *grid, core_stats *result, gridstep_error *err)
{
    if (!sparse_group_stats(own(grid)->group, err)) return false;
    *result = own(grid)->group->member_stats[own(grid)->member];
    return true;
}

static bool read_rows(void *grid, core_box box, uint64_t *rows, gridstep_error *err)
{
    return sparse_group_read(own(grid)->group, own(grid)->member, box, rows, err);
}

static bool lend(void *grid, core_tiles *tiles, gridstep_error *err)
{
    const core_tiles *held;
    if (!sparse_group_tiles(own(grid)->group, own(grid)->member, &held, err)) return false;
    *tiles = core_tiles_borrow(held);
    return true;
}

static core_rows rows(backend_grid *grid)
{
    const sparse_group *group = own(grid)->group;
    const int states = group->config.members[own(grid)->member].rule->states;
    return (core_rows){read_rows, grid, core_planes_for(states), group->is_sparse ? lend : NULL};
}

static bool shoot(backend_grid *grid, const core_sampling *sampling, const core_colours *colours,
                  core_pixel *pixels, gridstep_error *err)
{
    sparse_group *group = own(grid)->group;
    const uint32_t member = own(grid)->member;
    if (group->is_sparse)
        return sparse_render_tiles(&group->sparse.pool, member, sampling, colours, pixels, err);
    dense_plain cells;
    return dense_buffers_plain(&group->bits, &cells, err) &&
           sparse_render_box(&group->bits.ops, cells, member, sampling, colours, pixels, err);
}

static bool patch(backend_grid *grid, const core_patch *change, gridstep_error *err)
{
    if (!own(grid)->is_alone) return base_invalid(err, "a member of a batch cannot be edited");
    return sparse_patch_group(own(grid)->group, change, err) || explain_box(own(grid), err);
}

static bool count(backend_grid *grid, core_stats *result, gridstep_error *err)
{
    sparse_group *group = own(grid)->group;
    if (group->stats_are_current || group->is_sparse || !own(grid)->is_alone)
        return stats(grid, result, err);
    dense_plain cells;
    return dense_buffers_plain(&group->bits, &cells, err) &&
           dense_plain_stats(&group->bits.ops, cells, false, result, err);
}

static void dismiss(sparse_group *group, device_context *device)
{
    sparse_group_close(group);
    free(group);
    device_close(device);
}

static void destroy(backend_grid *grid)
{
    if (own(grid)->is_alone) dismiss(own(grid)->group, grid->device);
    free(grid);
}

bool sparse_member_grid(sparse_group *group, uint32_t member, backend_grid **out,
                        gridstep_error *err)
{
    static const backend_grid_methods methods = {load,    soup,  step,  stats, rows,
                                                 destroy, shoot, patch, count};
    device_grid *grid = malloc(sizeof *grid);
    if (!grid) return base_out_of_memory(err);
    *grid = (device_grid){
        {&methods, device_describe(group->config.device)->about.name, group->config.device},
        group,
        member};
    *out = &grid->base;
    return true;
}

bool backend_device_grid(const backend_problem *problem, const runtime_options *options,
                         backend_grid **out, gridstep_error *err)
{
    sparse_group *group = calloc(1, sizeof *group);
    if (!group) return base_out_of_memory(err);
    device_context *device = NULL;
    const dense_member member = {problem->rule, problem->domain};
    if (!runtime_open_device(options, &device, err) ||
        !sparse_group_open(group, &member, 1, device, options, err) ||
        !sparse_member_grid(group, 0, out, err)) {
        dismiss(group, device);
        return false;
    }
    own(*out)->is_alone = true;
    return true;
}
