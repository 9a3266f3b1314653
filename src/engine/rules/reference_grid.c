/* The plain C reference as a grid. */
#include <stdlib.h>

#include "base/clock.h"
#include "engine/rules/grid.h"
#include "reference/plane.h"

typedef struct {
    engine_grid base;
    reference_grid box;    /* has the cells of a grid with bounds */
    reference_plane plane; /* and this those of the plane */
} host_grid;

static host_grid *own(void *grid)
{
    return grid;
}

static bool is_plane(const host_grid *grid)
{
    return !model_domain_has_bounds(&grid->box.domain);
}

static model_array array_of(const reference_grid *cells)
{
    return (model_array){cells->cells, cells->box, model_planes_for(cells->rule->states)};
}

static bool load(engine_grid *grid, model_rows source, model_box box, gridstep_error *err)
{
    reference_grid *cells = &own(grid)->box;
    if (!is_plane(own(grid)))
        return reference_clear(cells, box, err) &&
               model_array_fill(cells->cells, cells->box, source, err);
    model_tiles tiles;
    const bool ok = model_tiles_view(&tiles, source, box, err) &&
                    reference_plane_load(&own(grid)->plane, &tiles, err);
    model_tiles_free(&tiles);
    return ok;
}

static bool soup(engine_grid *grid, const model_soup *recipe, gridstep_error *err)
{
    reference_grid *cells = &own(grid)->box;
    if (!reference_clear(cells, recipe->box, err)) return false;
    reference_soup(cells, recipe);
    if (!is_plane(own(grid))) return true;
    model_array array = array_of(cells);
    return load(grid, model_array_rows(&array), array.box, err) &&
           reference_clear(cells, (model_box){0}, err);
}

/* The cells that the last step computed. */
static double cells_held(const host_grid *grid)
{
    if (!is_plane(grid)) return model_box_area(grid->box.box);
    double cells = 0;
    for (size_t i = 0; i < grid->plane.count; i++)
        cells += model_box_area(grid->plane.pieces[i].grid.box);
    return cells;
}

static bool step(engine_grid *grid, engine_run *run, gridstep_error *err)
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
        ok = engine_run_continues(run, ++run->done, err);
    }
    run->report->seconds += base_now() - start;
    return ok;
}

static bool census(engine_grid *grid, model_census *result, gridstep_error *err)
{
    (void)err;
    *result = is_plane(own(grid)) ? reference_plane_census(&own(grid)->plane)
                                  : reference_census(&own(grid)->box);
    return true;
}

static bool read_cells(const reference_grid *cells, model_box box, uint64_t *rows,
                       gridstep_error *err)
{
    model_array array = array_of(cells);
    return model_array_rows(&array).read(&array, box, rows, err);
}

static bool read_rows(void *grid, model_box box, uint64_t *rows, gridstep_error *err)
{
    if (!is_plane(grid)) return read_cells(&own(grid)->box, box, rows, err);
    const reference_plane *plane = &own(grid)->plane;
    bool ok = true;
    for (size_t i = 0; ok && i < plane->count; i++)
        ok = read_cells(&plane->pieces[i].grid, box, rows, err);
    return ok;
}

/* No two pieces share a tile. */
static bool lend(void *grid, model_tiles *tiles, gridstep_error *err)
{
    const reference_plane *plane = &own(grid)->plane;
    bool ok = true;
    for (size_t i = 0; ok && i < plane->count; i++) {
        model_array array = array_of(&plane->pieces[i].grid);
        model_tiles part;
        ok = model_tiles_view(&part, model_array_rows(&array), array.box, err) &&
             model_tiles_add_all(tiles, &part, err);
        model_tiles_free(&part);
    }
    model_tiles_sort(tiles);
    return ok;
}

static model_rows rows(engine_grid *grid)
{
    return (model_rows){read_rows, grid, model_planes_for(own(grid)->box.rule->states),
                        is_plane(own(grid)) ? lend : NULL};
}

static void destroy(engine_grid *grid)
{
    free(own(grid)->box.cells);
    reference_plane_free(&own(grid)->plane);
    free(grid);
}

bool engine_reference_grid(const engine_problem *problem, engine_grid **out, gridstep_error *err)
{
    static const engine_grid_methods methods = {load, soup, step, census, rows, destroy};
    host_grid *grid = malloc(sizeof *grid);
    if (!grid) return base_out_of_memory(err);
    *grid = (host_grid){{&methods, "reference"}, {problem->rule, problem->domain}, {problem->rule}};
    *out = &grid->base;
    return true;
}
