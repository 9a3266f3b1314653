/* A rule's slabs as one grid. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "backends/distributed/spread.h"

typedef struct {
    backend_grid base;
    slab_spread spread;
    core_box box;
    int planes;
    core_stats stats;
    bool is_counted;
} spread_grid;

static spread_grid *own(void *grid)
{
    return grid;
}

slab_spread *slab_spread_of_grid(backend_grid *grid)
{
    return &own(grid)->spread;
}

/* One rank after another, so that the source is read from the top down. */
static bool load(backend_grid *grid, core_rows cells, core_box box, gridstep_error *err)
{
    slab_spread *spread = &own(grid)->spread;
    const slab_errand errand = {{SLAB_START, .box = box, .planes = cells.planes}, .cells = cells};
    own(grid)->is_counted = spread->is_prepared = false;
    for (int rank = 0; rank < spread->cut.ranks; rank++)
        if (!slab_command(&spread->chief, rank, rank + 1, &errand, err)) return false;
    return true;
}

static bool soup(backend_grid *grid, const core_soup *recipe, gridstep_error *err)
{
    own(grid)->is_counted = own(grid)->spread.is_prepared = false;
    return slab_command_all(&own(grid)->spread, &(slab_errand){{SLAB_START, .soup = *recipe}}, err);
}

static bool step(backend_grid *grid, runtime_run *run, gridstep_error *err)
{
    own(grid)->is_counted = false;
    return slab_spread_step(&own(grid)->spread, run, core_box_area(own(grid)->box), err);
}

static void hear_census(void *context, int rank, const slab_answer *answer)
{
    core_stats *all = context;
    if (rank == 0) *all = (core_stats){0};
    all->live = core_box_union(all->live, answer->cells.live);
    all->population += answer->cells.population;
    all->hash += answer->cells.hash;
}

static bool stats(backend_grid *grid, core_stats *result, gridstep_error *err)
{
    spread_grid *g = own(grid);
    const slab_errand errand = {{SLAB_CENSUS}, .hear = hear_census, .context = &g->stats};
    g->is_counted = g->is_counted || slab_command_all(&g->spread, &errand, err);
    *result = g->stats;
    return g->is_counted;
}

static bool read_rows(void *grid, core_box box, uint64_t *rows, gridstep_error *err)
{
    spread_grid *g = own(grid);
    const core_box both = core_box_intersect(box, g->box);
    const int64_t top = g->box.origin[CORE_Y];
    const size_t pitch = core_row_words(box) * (size_t)g->planes;
    for (int64_t y = both.origin[CORE_Y], end; y < core_box_end(both, CORE_Y); y = end) {
        const int rank = slab_owner(&g->spread.cut, y - top);
        end = BASE_MIN(top + slab_body(&g->spread.cut, rank).end, core_box_end(both, CORE_Y));
        const slab_errand errand = {{SLAB_READ_CELLS,
                                     .output_size = (size_t)(end - y) * pitch * sizeof *rows,
                                     .box = {{box.origin[CORE_X], y}, {box.size[CORE_X], end - y}}},
                                    .output = rows + (size_t)(y - box.origin[CORE_Y]) * pitch};
        if (!slab_command(&g->spread.chief, rank, rank + 1, &errand, err)) return false;
    }
    return true;
}

static core_rows rows(backend_grid *grid)
{
    return (core_rows){read_rows, grid, own(grid)->planes};
}

static void destroy(backend_grid *grid)
{
    slab_spread_close(&own(grid)->spread);
    free(grid);
}

static bool can_split(const core_domain *domain, gridstep_error *err)
{
    if (!core_domain_is_finite(domain))
        return base_invalid(err, "cannot split an unbounded grid; give it a --size");
    if (core_domain_is_warped(domain))
        return base_invalid(err,
                            "cannot split the grid %s, whose sides are joined with a twist, a "
                            "shift or a turn; choose a --boundary, or use `gridstep run`",
                            core_domain_suffix(domain).text);
    return BASE_MAX(domain->axes[CORE_X].size, domain->axes[CORE_Y].size) <= PLANNER_MAX_SIDE ||
           base_invalid(err, "a side is limited to %" PRId64 " cells", PLANNER_MAX_SIDE);
}

static bool open_grid(spread_grid *grid, const backend_problem *problem,
                      const runtime_options *options, gridstep_error *err)
{
    const core_rule *rule = problem->rule;
    const core_axis down = problem->domain.axes[CORE_Y];
    const char *text = rule->file_text ? rule->file_text : "";
    char *input = base_format("%s %s", rule->name, text);
    if (!input) return base_out_of_memory(err);
    const slab_errand errand = {{SLAB_OPEN_RULE, strlen(input) + 1,
                                 .cut = {down.size, .wraps = down.boundary == CORE_PERIODIC},
                                 .domain = problem->domain, .reach = rule->radius},
                                input};
    input[strlen(rule->name)] = '\0';
    const bool ok = slab_spread_open(&grid->spread, options, errand, 0, "row", err);
    free(input);
    return ok;
}

bool slab_spread_grid(const backend_problem *problem, const runtime_options *options,
                      backend_grid **out, gridstep_error *err)
{
    static const backend_grid_methods methods = {
        .load = load, .soup = soup, .step = step, .stats = stats, .rows = rows, .destroy = destroy};
    if (!can_split(&problem->domain, err)) return false;
    spread_grid *grid = malloc(sizeof *grid);
    if (!grid) return base_out_of_memory(err);
    const core_box box = core_domain_extent(&problem->domain, (core_box){0});
    *grid = (spread_grid){
        .base.methods = &methods, .box = box, .planes = core_planes_for(problem->rule->states)};
    if (!open_grid(grid, problem, options, err)) {
        destroy(&grid->base);
        return false;
    }
    grid->base.device_name = grid->spread.device_name;
    *out = &grid->base;
    return true;
}
