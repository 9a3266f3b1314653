/* Starts the cells of the sparse backend, and moves them between tiles and boxes. */
#include <math.h>
#include <stdlib.h>

#include "backends/sparse/group.h"

static void drop_tiles(sparse_group *group)
{
    for (uint32_t i = 0; i < group->dense.count; i++) core_tiles_free(&group->tiles[i]);
    group->tiles_are_current = false;
}

void sparse_group_touch(sparse_group *group)
{
    group->dense.stats_detail = 0;
    if (group->tiles_are_current) drop_tiles(group);
}

bool sparse_group_download(sparse_group *group, gridstep_error *err)
{
    if (!group->tiles_are_current)
        group->tiles_are_current = sparse_pool_download(&group->sparse.pool, group->tiles, err);
    if (!group->tiles_are_current) drop_tiles(group);
    return group->tiles_are_current;
}

bool sparse_group_reduce(sparse_group *group, gridstep_error *err)
{
    dense_group *dense = &group->dense;
    if (dense->stats_detail >= BACKEND_ALL) return true;
    group->visits_at_stats = group->sparse.visits;
    if (!group->is_tiled) return dense_group_reduce(dense, BACKEND_ALL, err);
    if (!sparse_tiles_stats(&group->sparse, dense->stats, err)) return false;
    dense->stats_detail = BACKEND_ALL;
    return true;
}

/* ---- Switching ---- */

static bool start_boxes(sparse_group *group, const core_start *starts, gridstep_error *err)
{
    return dense_backend.start(&group->dense, 0, 0, group->dense.count, starts, err);
}

/* Copies a member's box to the host's tiles. */
static bool gather_box(sparse_group *group, uint32_t member, core_box live, gridstep_error *err)
{
    core_state state;
    dense_backend.read(&group->dense, member, &state);
    return core_tiles_gather(&group->tiles[member], state.cells, live, err);
}

/* Puts the host's tiles on the device, and frees the boxes. */
static bool move_to_tiles(sparse_group *group, gridstep_error *err)
{
    if (!sparse_load(&group->sparse, group->tiles, err)) return false;
    dense_buffers_empty(&group->dense.buffers);
    group->is_tiled = true;
    return true;
}

static bool move_to_boxes(sparse_group *group, const core_start *starts, gridstep_error *err)
{
    if (!start_boxes(group, starts, err)) {
        if (group->is_tiled) dense_buffers_empty(&group->dense.buffers);
        return false;
    }
    sparse_pool_empty(&group->sparse.pool);
    sparse_tile_totals_free(&group->sparse.totals);
    group->is_tiled = false;
    return true;
}

bool sparse_group_switch(sparse_group *group, gridstep_error *err)
{
    core_start *starts = calloc(group->dense.count, sizeof *starts);
    bool ok = (starts || base_out_of_memory(err)) && sparse_group_reduce(group, err) &&
              (!group->is_tiled || sparse_group_download(group, err));
    for (uint32_t i = 0; ok && i < group->dense.count; i++) {
        starts[i] = (core_start){.cells = core_tiles_rows(&group->tiles[i]),
                                 .box = group->dense.stats[i].live};
        ok = group->is_tiled || gather_box(group, i, starts[i].box, err);
    }
    ok = ok && (group->is_tiled ? move_to_boxes(group, starts, err) : move_to_tiles(group, err));
    drop_tiles(group);
    free(starts);
    return ok;
}

/* ---- Starting ---- */

/* Soups are made in boxes. The other members get none, since theirs could be enormous. */
static bool gather_soups(sparse_group *group, const core_start *starts, gridstep_error *err)
{
    core_start *soups = calloc(group->dense.count + 1, sizeof *soups);
    if (!soups) return base_out_of_memory(err);
    bool has_soup = false;
    for (uint32_t i = 0; i < group->dense.count; i++) {
        soups[i] = (core_start){starts[i].soup, starts[i].states};
        has_soup |= starts[i].soup.threshold != 0;
    }
    group->dense.buffers.will_step = false;
    bool ok = !has_soup || start_boxes(group, soups, err);
    for (uint32_t i = 0; ok && i < group->dense.count; i++)
        ok = !soups[i].soup.threshold || gather_box(group, i, soups[i].soup.box, err);
    free(soups);
    return ok;
}

/* The tile pool's kernels are built while a rule's circuit is searched for. */
static bool build_for_tiles(sparse_group *group, gridstep_error *err)
{
    const runtime_ops *ops = &group->sparse.pool.ops;
    if (ops->program || !runtime_will_step(group->dense.config.steps_to_come)) return true;
    base_text source = {0};
    planner_pool_source(&group->dense.config.job.target, ops->group_size, &source);
    runtime_build_ahead(ops->device, &source);
    base_text_free(&source);
    return sparse_begin(&group->sparse, err);
}

static bool start_plane(sparse_group *group, const core_start *starts, gridstep_error *err)
{
    sparse_workload load = {group->dense.count};
    for (uint32_t i = 0; i < group->dense.count; i++) {
        const core_box live = core_start_box(&starts[i]);
        if (!starts[i].soup.threshold &&
            !core_tiles_gather(&group->tiles[i], starts[i].cells, live, err))
            return false;
        load.box_cells += core_box_area(dense_box_around(&group->dense.config.members[i], live));
        load.awake_tiles += starts[i].soup.threshold
                                ? ceil(core_box_area(live) / CORE_TILE_SIDE / CORE_TILE_SIDE)
                                : (double)group->tiles[i].count;
    }
    if (!sparse_starts_in_boxes(&group->sparse.window, load))
        return build_for_tiles(group, err) && gather_soups(group, starts, err) &&
               move_to_tiles(group, err);
    drop_tiles(group);
    return move_to_boxes(group, starts, err);
}

static bool replace_tiles(sparse_group *group, uint32_t first, uint32_t count,
                          const core_start *starts, gridstep_error *err)
{
    bool ok = sparse_group_download(group, err);
    for (uint32_t i = 0; ok && i < count; i++) {
        core_tiles_free(&group->tiles[first + i]);
        ok = core_tiles_gather(&group->tiles[first + i], starts[i].cells, starts[i].box, err);
    }
    return ok && move_to_tiles(group, err);
}

bool sparse_start(void *group, int array, size_t first, size_t count, const core_start *starts,
                  gridstep_error *err)
{
    sparse_group *own = group;
    sparse_group_touch(own);
    const bool is_all = count == own->dense.count;
    if (!own->dense.can_use_tiles || (!is_all && !own->is_tiled))
        return dense_backend.start(&own->dense, array, first, count, starts, err);
    const bool ok = is_all ? start_plane(own, starts, err)
                           : replace_tiles(own, (uint32_t)first, (uint32_t)count, starts, err);
    drop_tiles(own);
    return ok;
}
