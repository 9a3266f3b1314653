/* Where a launch group's cells are: starting them, reading them, and moving them between the
 * stores. */
#include "backends/sparse/group.h"

#include <math.h>
#include <stdlib.h>

static runtime_plane plane_for(sparse_group *group, runtime_tuning tuning)
{
    const bool is_forced = tuning.family && tuning.plane == RUNTIME_CHEAPER;
    const bool may_have_tiles = !core_domain_has_bounds(&group->config.job.domain) && !is_forced &&
                                sparse_plan(&group->sparse, &group->config);
    group->sparse.pool.is_cramped = tuning.plane != RUNTIME_CHEAPER;
    return may_have_tiles ? tuning.plane : RUNTIME_BOXES;
}

bool sparse_group_open(sparse_group *group, const dense_member *members, uint32_t count,
                       device_context *device, const runtime_options *options, gridstep_error *err)
{
    *group = (sparse_group){.member_stats = calloc(count, sizeof(core_stats)),
                            .tiles = calloc(count, sizeof(core_tiles)),
                            .cell_updates = calloc(count, sizeof(double))};
    if (!group->member_stats || !group->tiles || !group->cell_updates)
        return base_out_of_memory(err);
    if (!dense_config_make(&group->config, members, count, device, options, err)) return false;
    group->count = count;
    group->bits = dense_buffers_of(&group->config);
    group->plane = plane_for(group, options->tuning);
    for (uint32_t i = 0; i < count; i++)
        group->tiles[i].planes = core_planes_for(members->rule->states);
    return true;
}

static void drop_tiles(sparse_group *group)
{
    for (uint32_t i = 0; i < group->count; i++) core_tiles_free(&group->tiles[i]);
    group->tiles_are_current = false;
}

void sparse_group_touch(sparse_group *group)
{
    group->stats_are_current = false;
    if (group->tiles_are_current) drop_tiles(group);
}

void sparse_group_close(sparse_group *group)
{
    drop_tiles(group);
    dense_buffers_close(&group->bits);
    sparse_close(&group->sparse);
    dense_config_free(&group->config);
    free(group->member_stats);
    free(group->tiles);
    free(group->cell_updates);
}

/* ---- Reading ---- */

bool sparse_group_stats(sparse_group *group, gridstep_error *err)
{
    if (group->stats_are_current) return true;
    dense_plain cells;
    group->visits_at_stats = group->sparse.visits;
    group->stats_are_current =
        group->is_sparse
            ? sparse_tiles_stats(&group->sparse, group->member_stats, err)
            : dense_buffers_plain(&group->bits, &cells, err) &&
                  dense_plain_stats(&group->bits.ops, cells, true, group->member_stats, err);
    return group->stats_are_current;
}

static bool download(sparse_group *group, gridstep_error *err)
{
    if (!group->tiles_are_current)
        group->tiles_are_current = sparse_pool_download(&group->sparse.pool, group->tiles, err);
    if (!group->tiles_are_current) drop_tiles(group);
    return group->tiles_are_current;
}

bool sparse_group_tiles(sparse_group *group, uint32_t member, const core_tiles **tiles,
                        gridstep_error *err)
{
    *tiles = group->is_sparse ? &group->tiles[member] : NULL;
    return !group->is_sparse || download(group, err);
}

typedef struct {
    dense_buffers *bits;
    uint32_t member;
} boxed;

static bool read_box(void *holder, core_box box, uint64_t *rows, gridstep_error *err)
{
    const boxed *own = holder;
    dense_plain cells;
    return dense_buffers_plain(own->bits, &cells, err) &&
           dense_plain_read(&own->bits->ops, cells, own->member, box, rows, err);
}

/* Whether the box has so few of the tiles that it is better fetched by itself. */
static bool is_small_part(const sparse_group *group, core_box box)
{
    const sparse_pool *pool = &group->sparse.pool;
    const uint32_t held = pool->capacity - pool->counters.spare + pool->counters.taken;
    const double cells = core_box_area(core_box_grown(box, CORE_TILE_SIDE / 2));
    return !group->tiles_are_current && !core_box_is_empty(box) &&
           4 * cells < (double)held * CORE_TILE_SIDE * CORE_TILE_SIDE;
}

static bool read_part(sparse_group *group, uint32_t member, core_box box, uint64_t *rows,
                      gridstep_error *err)
{
    core_tiles part = {.planes = group->tiles[member].planes};
    const bool ok = sparse_pool_download_box(&group->sparse.pool, member, box, &part, err) &&
                    core_tiles_rows(&part).read(&part, box, rows, err);
    core_tiles_free(&part);
    return ok;
}

bool sparse_group_read(sparse_group *group, uint32_t member, core_box box, uint64_t *rows,
                       gridstep_error *err)
{
    if (!group->is_sparse) return read_box(&(boxed){&group->bits, member}, box, rows, err);
    if (is_small_part(group, box)) return read_part(group, member, box, rows, err);
    const core_rows source = core_tiles_rows(&group->tiles[member]);
    return download(group, err) && source.read(source.holder, box, rows, err);
}

/* ---- Changing over ---- */

static bool start_boxes(sparse_group *group, uint32_t first, uint32_t count,
                        const dense_start *starts, gridstep_error *err)
{
    group->safe_steps = group->config.job.grows ? 0 : UINT64_MAX;
    return dense_boxes_start(&group->bits, first, count, starts, err);
}

static bool gather_box(sparse_group *group, uint32_t member, core_box live, gridstep_error *err)
{
    core_tiles *tiles = &group->tiles[member];
    return core_tiles_gather(
        tiles, (core_rows){read_box, &(boxed){&group->bits, member}, tiles->planes}, live, err);
}

/* Puts the host's tiles on the device, and frees the boxes. */
static bool move_to_tiles(sparse_group *group, gridstep_error *err)
{
    if (!sparse_load(&group->sparse, group->tiles, err)) return false;
    dense_buffers_empty(&group->bits);
    group->is_sparse = true;
    return true;
}

static bool move_to_boxes(sparse_group *group, const dense_start *starts, gridstep_error *err)
{
    if (!start_boxes(group, 0, group->count, starts, err)) {
        if (group->is_sparse) dense_buffers_empty(&group->bits);
        return false;
    }
    sparse_pool_empty(&group->sparse.pool);
    sparse_tile_totals_free(&group->sparse.totals);
    group->is_sparse = false;
    return true;
}

bool sparse_group_change(sparse_group *group, gridstep_error *err)
{
    dense_start *starts = calloc(group->count, sizeof *starts);
    bool ok = (starts || base_out_of_memory(err)) && sparse_group_stats(group, err) &&
              (!group->is_sparse || download(group, err));
    for (uint32_t i = 0; ok && i < group->count; i++) {
        starts[i] = (dense_start){.cells = core_tiles_rows(&group->tiles[i]),
                                  .box = group->member_stats[i].live};
        ok = group->is_sparse || gather_box(group, i, starts[i].box, err);
    }
    ok = ok && (group->is_sparse ? move_to_boxes(group, starts, err) : move_to_tiles(group, err));
    drop_tiles(group);
    free(starts);
    return ok;
}

/* ---- Starting ---- */

/* Soups are made in boxes. The other members get none, since theirs may be enormous. */
static bool gather_soups(sparse_group *group, const dense_start *starts, gridstep_error *err)
{
    dense_start *soups = calloc(group->count + 1, sizeof *soups);
    if (!soups) return base_out_of_memory(err);
    bool has_soup = false;
    for (uint32_t i = 0; i < group->count; i++) {
        soups[i] = (dense_start){starts[i].soup, starts[i].states};
        has_soup |= starts[i].soup.threshold != 0;
    }
    group->bits.will_step = false;
    bool ok = !has_soup || start_boxes(group, 0, group->count, soups, err);
    for (uint32_t i = 0; ok && i < group->count; i++)
        ok = !soups[i].soup.threshold || gather_box(group, i, soups[i].soup.box, err);
    free(soups);
    return ok;
}

/* The tile pool's kernels are built while a rule's circuit is searched for. */
static bool build_for_tiles(sparse_group *group, gridstep_error *err)
{
    const runtime_ops *ops = &group->sparse.pool.ops;
    if (ops->program || !runtime_will_step(group->config.steps_to_come)) return true;
    base_text source = {0};
    planner_pool_source(&group->config.job.target, ops->group_size, &source);
    runtime_build_ahead(ops->device, &source);
    base_text_free(&source);
    return sparse_begin(&group->sparse, err);
}

static bool start_plane(sparse_group *group, const dense_start *starts, gridstep_error *err)
{
    sparse_workload load = {group->count};
    for (uint32_t i = 0; i < group->count; i++) {
        const core_box live = dense_start_box(&starts[i]);
        if (!starts[i].soup.threshold &&
            !core_tiles_gather(&group->tiles[i], starts[i].cells, live, err))
            return false;
        load.box_cells += core_box_area(dense_box_around(&group->config.members[i], live));
        load.awake_tiles += starts[i].soup.threshold
                                ? ceil(core_box_area(live) / CORE_TILE_SIDE / CORE_TILE_SIDE)
                                : (double)group->tiles[i].count;
    }
    if (group->plane != RUNTIME_CHEAPER || !sparse_starts_in_boxes(&group->sparse.window, load))
        return build_for_tiles(group, err) && gather_soups(group, starts, err) &&
               move_to_tiles(group, err);
    drop_tiles(group);
    return move_to_boxes(group, starts, err);
}

static bool replace_tiles(sparse_group *group, uint32_t first, uint32_t count,
                          const dense_start *starts, gridstep_error *err)
{
    bool ok = download(group, err);
    for (uint32_t i = 0; ok && i < count; i++) {
        core_tiles_free(&group->tiles[first + i]);
        ok = core_tiles_gather(&group->tiles[first + i], starts[i].cells, starts[i].box, err);
    }
    return ok && move_to_tiles(group, err);
}

bool sparse_group_start(sparse_group *group, uint32_t first, uint32_t count,
                        const dense_start *starts, gridstep_error *err)
{
    sparse_group_touch(group);
    bool ok;
    if (group->plane != RUNTIME_BOXES && count == group->count)
        ok = start_plane(group, starts, err);
    else
        ok = (group->is_sparse ? replace_tiles : start_boxes)(group, first, count, starts, err);
    drop_tiles(group);
    return ok;
}
