/* A grid on an OpenCL device.
 *
 * Along an unbounded axis the device holds the live cells and a margin of dead ones. Life spreads
 * by one cell a step at most, so as many steps as the margin is wide can be queued blindly. Then
 * the live box is read back, and the stored box moves if it has to. */
#include <stdlib.h>

#include "base/clock.h"
#include "engine/bits.h"

typedef struct {
    engine_grid base;
    device_context *device;
    engine_bits bits;
    model_census census; /* the latest */
    bool census_is_current;
    uint64_t safe_steps; /* that may still be taken before the next look */
} device_grid;

static device_grid *own(void *grid)
{
    return grid;
}

static const model_domain *domain_of(const device_grid *grid)
{
    return &grid->bits.problem.domain;
}

/* A wide margin wastes work, and a narrow one needs frequent looks, each as dear as some steps. */
static int64_t margin_for(model_box live)
{
    return BASE_MIN(64 + BASE_MIN(live.size[MODEL_X], live.size[MODEL_Y]) / 32, 1024);
}

static model_box box_around(const device_grid *grid, model_box live)
{
    model_box box;
    for (int axis = 0; axis < MODEL_AXES; axis++) {
        const uint64_t least = (uint64_t)(live.size[axis] + 2 * margin_for(live));
        box.size[axis] = (int64_t)base_round_up(least, axis == MODEL_X ? FAMILIES_WIDTH_UNIT : 1);
        box.origin[axis] = live.origin[axis] - (box.size[axis] - live.size[axis]) / 2;
    }
    return model_domain_extent(domain_of(grid), box);
}

/* The least distance from the live cells to an unbounded side of the stored box. */
static int64_t present_margin(const device_grid *grid)
{
    const model_box live = grid->census.live, box = grid->bits.box;
    int64_t margin = INT64_MAX;
    for (int axis = 0; axis < MODEL_AXES; axis++) {
        if (domain_of(grid)->axes[axis].size) continue;
        margin = BASE_MIN(margin, live.origin[axis] - box.origin[axis]);
        margin = BASE_MIN(margin, model_box_end(box, axis) - model_box_end(live, axis));
    }
    return margin;
}

static bool start_afresh(device_grid *grid, model_box live, engine_plain *cells,
                         gridstep_error *err)
{
    if (!engine_bits_move(&grid->bits, box_around(grid, live), false, err)) return false;
    grid->census_is_current = false;
    grid->safe_steps = model_domain_is_finite(domain_of(grid)) ? UINT64_MAX : 0;
    return engine_bits_plain(&grid->bits, cells, err);
}

static bool load(engine_grid *grid, model_rows source, model_box box, gridstep_error *err)
{
    engine_plain cells;
    return start_afresh(own(grid), box, &cells, err) &&
           engine_ops_load(&own(grid)->bits.ops, source, box, cells, err);
}

static bool soup(engine_grid *grid, const model_soup *recipe, gridstep_error *err)
{
    engine_plain cells;
    return start_afresh(own(grid), recipe->box, &cells, err) &&
           engine_ops_soup(&own(grid)->bits.ops, recipe, cells, err);
}

static bool take_census(device_grid *grid, gridstep_error *err)
{
    engine_plain cells;
    if (!grid->census_is_current)
        grid->census_is_current = engine_bits_plain(&grid->bits, &cells, err) &&
                                  engine_ops_census(&grid->bits.ops, cells, &grid->census, err);
    return grid->census_is_current;
}

static bool census(engine_grid *grid, model_census *result, gridstep_error *err)
{
    if (!take_census(own(grid), err)) return false;
    *result = own(grid)->census;
    return true;
}

/* Sets safe_steps, which stays 0 only if no cell is alive. */
static bool follow_pattern(device_grid *grid, gridstep_error *err)
{
    if (!take_census(grid, err)) return false;
    if (!grid->census.population) return true;
    const model_box ideal = box_around(grid, grid->census.live);
    const bool must_move = present_margin(grid) < margin_for(grid->census.live) / 2 ||
                           model_box_area(grid->bits.box) > 2 * model_box_area(ideal);
    if (must_move && !engine_bits_move(&grid->bits, ideal, true, err)) return false;
    const uint64_t margin = (uint64_t)present_margin(grid), depth = grid->bits.plan.depth;
    grid->safe_steps = margin < depth ? margin : margin - margin % depth;
    return true;
}

static bool enqueue_run(device_grid *grid, engine_run *run, gridstep_error *err)
{
    while (run->done < run->steps) {
        if (!grid->safe_steps && !follow_pattern(grid, err)) return false;
        if (!grid->safe_steps) { /* an empty plane stays empty */
            run->done = run->steps;
            break;
        }
        const uint64_t before = run->done;
        grid->census_is_current = false;
        const bool ok = engine_bits_enqueue(
            &grid->bits, BASE_MIN(grid->safe_steps, run->steps - before), run, err);
        const model_box extent = model_domain_extent(domain_of(grid), grid->census.live);
        grid->safe_steps -= run->done - before;
        run->report->cell_updates += model_box_area(extent) * (double)(run->done - before);
        if (!ok) return false;
    }
    return true;
}

static bool step(engine_grid *grid, engine_run *run, gridstep_error *err)
{
    engine_bits *bits = &own(grid)->bits;
    if (!engine_bits_begin(bits, err)) return false;
    const double start = base_now();
    const bool enqueued = enqueue_run(own(grid), run, err);
    const bool ended = engine_stepper_end(&bits->stepper, run, err);
    run->report->seconds += base_now() - start;
    return enqueued && ended;
}

static bool read_rows(void *grid, model_box box, uint64_t *rows, gridstep_error *err)
{
    engine_plain cells;
    return engine_bits_plain(&own(grid)->bits, &cells, err) &&
           engine_ops_read(&own(grid)->bits.ops, cells, box, rows, err);
}

static void destroy(engine_grid *grid)
{
    engine_bits_close(&own(grid)->bits);
    device_close(own(grid)->device);
    free(grid);
}

bool engine_device_grid(const engine_problem *problem, const engine_choices *choices,
                        engine_grid **out, gridstep_error *err)
{
    static const engine_grid_methods methods = {load, soup, step, census, read_rows, destroy};
    device_grid *grid = calloc(1, sizeof *grid);
    if (!grid) return base_out_of_memory(err);
    if (!engine_open_device(choices, &grid->device, err) ||
        !engine_bits_open(&grid->bits, problem, grid->device, err)) {
        destroy(&grid->base);
        return false;
    }
    grid->base = (engine_grid){&methods, device_describe(grid->device)->about.name};
    *out = &grid->base;
    return true;
}
