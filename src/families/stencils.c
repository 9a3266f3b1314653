/* The list of stencil families, the pieces that they share, and the direct one. */
#include <inttypes.h>

#include "families/stencil_source.h"

const families_stencil_entry *families_stencil_at(size_t index)
{
    static const families_stencil_entry *const all[] = {
        &families_stencil_gpu, &families_stencil_cpu, &families_stencil_direct};
    return index < BASE_COUNT(all) ? all[index] : NULL;
}

families_stencil_plan families_stencil_choose(const families_stencil_job *job)
{
    families_stencil_plan plan = {0};
    size_t i = 0;
    while (!families_stencil_at(i)->suits(&job->target) ||
           !families_stencil_at(i)->plan(job, &plan))
        i++;
    return plan;
}

static families_extent extent_of(int axes, uint64_t x, uint64_t y, uint64_t z)
{
    return axes == 3 ? (families_extent){x, y, z} : (families_extent){x, z, y};
}

families_extent families_grid_extent(const codegen_stencil *stencil)
{
    const int64_t *size = stencil->model->size;
    return extent_of(stencil->model->axes, (uint64_t)size[0], (uint64_t)size[1], (uint64_t)size[2]);
}

families_extent families_reach(const codegen_stencil *stencil)
{
    const int *reach = stencil->reach;
    return extent_of(stencil->model->axes, (uint64_t)reach[0], (uint64_t)reach[1],
                     (uint64_t)reach[2]);
}

void families_define(base_text *source, const char *name, uint64_t value)
{
    base_text_add(source, "#define %s %" PRIu64 "\n", name, value);
}

void families_start_stencil(const codegen_stencil *stencil, size_t group_size, size_t width,
                            base_text *source)
{
    families_define(source, "GROUP", group_size);
    families_define(source, "WIDTH", width);
    codegen_stencil_constants(stencil, source);
    families_add_file(source, "share.cl");
    families_add_file(source, "mixing.cl");
    families_add_file(source, "values.cl");
    families_add_file(source, "stencil.cl");
}

uint64_t families_add_tiles(const codegen_stencil *stencil, families_extent tile, base_text *source)
{
    codegen_stencil_edge_update(stencil, source);
    families_define(source, "TILE_X", tile.x);
    families_define(source, "TILE_ROWS", tile.rows);
    families_define(source, "TILE_PLANES", tile.planes);
    families_add_file(source, "tiles.cl");
    const families_extent grid = families_grid_extent(stencil);
    return base_ceil_div(grid.x, tile.x) * base_ceil_div(grid.rows, tile.rows) *
           base_ceil_div(grid.planes, tile.planes);
}

size_t families_stencil_group_size(const families_target *target)
{
    return target->is_cpu ? 1 : BASE_MIN(256, target->largest_group);
}

void families_stencil_ops_source(const codegen_stencil *stencil, size_t group_size,
                                 base_text *source)
{
    families_start_stencil(stencil, group_size, 1, source);
    codegen_stencil_inits(stencil, source);
    families_add_file(source, "init.cl");
    families_add_file(source, "survey.cl");
}

families_launch families_add_direct(const codegen_stencil *stencil, size_t group_size,
                                    base_text *source)
{
    const uint64_t cells = (uint64_t)model_array_cells(stencil->model, 0);
    const uint64_t per_item = group_size == 1 ? 1024 : BASE_CLAMP(cells >> 19, 1, 4);
    families_define(source, "CELLS_PER_ITEM", per_item);
    families_add_file(source, "stencil_direct.cl");
    return (families_launch){"advance_once", base_ceil_div(cells, per_item * group_size),
                             group_size};
}

static bool suits_all(const families_target *target)
{
    (void)target;
    return true;
}

static bool plan_direct(const families_stencil_job *job, families_stencil_plan *plan)
{
    const size_t group_size = families_stencil_group_size(&job->target);
    *plan = (families_stencil_plan){.depth = 1};
    families_start_stencil(job->stencil, group_size, 1, &plan->source);
    codegen_stencil_update(job->stencil, &plan->source);
    plan->full = plan->rest = families_add_direct(job->stencil, group_size, &plan->source);
    return true;
}

const families_stencil_entry families_stencil_direct = {"stencil-direct", suits_all, plan_direct};
