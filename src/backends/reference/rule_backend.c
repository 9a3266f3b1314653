/* The plain C reference as a grid. */
#include <stdlib.h>

#include "backends/grid.h"
#include "backends/reference/plane.h"
#include "base/clock.h"

typedef struct {
    backend_grid base;
    reference_grid box;    /* has the cells of a grid with bounds */
    reference_plane plane; /* and this those of the plane */
} host_grid;

static host_grid *own(void *grid)
{
    return grid;
}

static bool is_plane(const host_grid *grid)
{
    return !core_domain_has_bounds(&grid->box.domain);
}

static core_array array_of(const reference_grid *cells)
{
    return (core_array){cells->cells, cells->box, core_planes_for(cells->rule->states)};
}

static bool load(backend_grid *grid, core_rows source, core_box box, gridstep_error *err)
{
    reference_grid *cells = &own(grid)->box;
    if (!is_plane(own(grid)))
        return reference_clear(cells, box, err) &&
               core_array_fill(cells->cells, cells->box, source, err);
    core_tiles tiles;
    const bool ok = core_tiles_view(&tiles, source, box, err) &&
                    reference_plane_load(&own(grid)->plane, &tiles, err);
    core_tiles_free(&tiles);
    return ok;
}

static bool soup(backend_grid *grid, const core_soup *recipe, gridstep_error *err)
{
    reference_grid *cells = &own(grid)->box;
    if (!reference_clear(cells, recipe->box, err)) return false;
    reference_soup(cells, recipe);
    if (!is_plane(own(grid))) return true;
    core_array array = array_of(cells);
    return load(grid, core_array_rows(&array), array.box, err) &&
           reference_clear(cells, (core_box){0}, err);
}

/* The cells that the last step computed. */
static double cells_held(const host_grid *grid)
{
    if (!is_plane(grid)) return core_box_area(grid->box.box);
    double cells = 0;
    for (size_t i = 0; i < grid->plane.count; i++)
        cells += core_box_area(grid->plane.pieces[i].grid.box);
    return cells;
}

static bool step(backend_grid *grid, runtime_run *run, gridstep_error *err)
{
    host_grid *host = own(grid);
    const double start = base_now();
    bool ok = true;
    host->box.step = host->plane.step = run->report->step + run->done;
    while (ok && run->done < run->steps) {
        ok = is_plane(host) ? reference_plane_step(&host->plane, err)
                            : reference_step(&host->box, err);
        if (!ok) break;
        run->report->cell_updates += cells_held(host);
        ok = runtime_run_continues(run, ++run->done, err);
    }
    run->report->seconds += base_now() - start;
    return ok;
}

static bool stats(backend_grid *grid, core_stats *result, gridstep_error *err)
{
    (void)err;
    *result = is_plane(own(grid)) ? reference_plane_stats(&own(grid)->plane)
                                  : reference_stats(&own(grid)->box);
    return true;
}

static bool read_cells(const reference_grid *cells, core_box box, uint64_t *rows,
                       gridstep_error *err)
{
    core_array array = array_of(cells);
    return core_array_rows(&array).read(&array, box, rows, err);
}

static bool read_rows(void *grid, core_box box, uint64_t *rows, gridstep_error *err)
{
    if (!is_plane(grid)) return read_cells(&own(grid)->box, box, rows, err);
    const reference_plane *plane = &own(grid)->plane;
    bool ok = true;
    for (size_t i = 0; ok && i < plane->count; i++)
        ok = read_cells(&plane->pieces[i].grid, box, rows, err);
    return ok;
}

/* No two pieces share a tile. */
static bool lend(void *grid, core_tiles *tiles, gridstep_error *err)
{
    const reference_plane *plane = &own(grid)->plane;
    bool ok = true;
    for (size_t i = 0; ok && i < plane->count; i++) {
        core_array array = array_of(&plane->pieces[i].grid);
        core_tiles part;
        ok = core_tiles_view(&part, core_array_rows(&array), array.box, err) &&
             core_tiles_add_all(tiles, &part, err);
        core_tiles_free(&part);
    }
    core_tiles_sort(tiles);
    return ok;
}

static core_rows rows(backend_grid *grid)
{
    return (core_rows){read_rows, grid, core_planes_for(own(grid)->box.rule->states),
                       is_plane(own(grid)) ? lend : NULL};
}

static void destroy(backend_grid *grid)
{
    free(own(grid)->box.cells);
    reference_plane_free(&own(grid)->plane);
    free(grid);
}

bool backend_reference_grid(const backend_problem *problem, backend_grid **out, gridstep_error *err)
{
    static const backend_grid_methods methods = {load, soup, step, stats, rows, destroy};
    host_grid *grid = malloc(sizeof *grid);
    if (!grid) return base_out_of_memory(err);
    *grid = (host_grid){{&methods, "reference"}, {problem->rule, problem->domain}, {problem->rule}};
    *out = &grid->base;
    return true;
}
