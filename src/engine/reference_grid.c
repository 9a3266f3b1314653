/* The plain C reference as a grid. */
#include <stdlib.h>

#include "base/clock.h"
#include "engine/grid.h"
#include "reference/reference.h"

typedef struct {
    engine_grid base;
    reference_grid cells;
} host_grid;

static reference_grid *cells_of(void *grid)
{
    return &((host_grid *)grid)->cells;
}

static bool load(engine_grid *grid, model_rows source, model_box box, gridstep_error *err)
{
    reference_grid *cells = cells_of(grid);
    return reference_clear(cells, box, err) &&
           model_array_fill(cells->cells, cells->box, source, err);
}

static bool soup(engine_grid *grid, const model_soup *recipe, gridstep_error *err)
{
    if (!reference_clear(cells_of(grid), recipe->box, err)) return false;
    reference_soup(cells_of(grid), recipe);
    return true;
}

static bool step(engine_grid *grid, engine_run *run, gridstep_error *err)
{
    reference_grid *cells = cells_of(grid);
    const double start = base_now();
    bool ok = true;
    cells->step = run->report->step + run->done;
    while (ok && run->done < run->steps) {
        const model_box extent =
            model_domain_is_finite(&cells->domain)
                ? cells->box
                : model_domain_extent(&cells->domain, reference_live_box(cells));
        ok = reference_step(cells, err);
        if (!ok) break;
        run->report->cell_updates += model_box_area(extent);
        ok = engine_run_continues(run, ++run->done, err);
    }
    run->report->seconds += base_now() - start;
    return ok;
}

static bool census(engine_grid *grid, model_census *result, gridstep_error *err)
{
    (void)err;
    *result = reference_census(cells_of(grid));
    return true;
}

static bool read_rows(void *grid, model_box box, uint64_t *rows, gridstep_error *err)
{
    model_array array = {cells_of(grid)->cells, cells_of(grid)->box,
                         model_planes_for(cells_of(grid)->rule->states)};
    return model_array_rows(&array).read(&array, box, rows, err);
}

static model_rows rows(engine_grid *grid)
{
    return (model_rows){read_rows, grid, model_planes_for(cells_of(grid)->rule->states)};
}

static void destroy(engine_grid *grid)
{
    free(cells_of(grid)->cells);
    free(grid);
}

bool engine_reference_grid(const engine_problem *problem, engine_grid **out, gridstep_error *err)
{
    static const engine_grid_methods methods = {load, soup, step, census, rows, destroy};
    host_grid *grid = malloc(sizeof *grid);
    if (!grid) return base_out_of_memory(err);
    *grid =
        (host_grid){{&methods, "reference"}, {.rule = problem->rule, .domain = problem->domain}};
    *out = &grid->base;
    return true;
}
