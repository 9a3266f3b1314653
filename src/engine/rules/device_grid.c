/* A grid on an OpenCL device: one member of a cohort. */
#include <stdlib.h>

#include "engine/rules/cell_camera.h"
#include "engine/rules/patches.h"
#include "engine/rules/rule_cohort.h"

typedef struct {
    engine_grid base;
    engine_rule_cohort *cohort;
    uint32_t member;
    bool is_alone; /* and so owns its device and its cohort */
} device_grid;

static device_grid *own(void *grid)
{
    return grid;
}

/* Someone who has seen far-flung patterns run needs to know why this one does not. */
static bool explain_box(const device_grid *grid, gridstep_error *err)
{
    const engine_member *member = &grid->cohort->lineup.members[grid->member];
    const bool is_too_large = err->status == GRIDSTEP_NO_MEMORY || err->status == GRIDSTEP_INVALID;
    if (!is_too_large || grid->cohort->plane != ENGINE_BOXES ||
        model_domain_is_finite(&member->domain))
        return false;
    return base_fail(
        err, err->status, "%s (%s, the whole box round the live cells is stored)", err->message,
        model_domain_has_bounds(&member->domain) ? "on a tube" : "with a radius above 64");
}

static bool start(device_grid *grid, engine_start from, gridstep_error *err)
{
    from.states = grid->cohort->lineup.members[grid->member].rule->states;
    return engine_rule_cohort_start(grid->cohort, grid->member, 1, &from, err) ||
           explain_box(grid, err);
}

static bool load(engine_grid *grid, model_rows source, model_box box, gridstep_error *err)
{
    return start(own(grid), (engine_start){.cells = source, .box = box}, err);
}

static bool soup(engine_grid *grid, const model_soup *recipe, gridstep_error *err)
{
    return start(own(grid), (engine_start){*recipe}, err);
}

static bool step(engine_grid *grid, engine_run *run, gridstep_error *err)
{
    return engine_rule_cohort_step(own(grid)->cohort, run, err) || explain_box(own(grid), err);
}

static bool census(engine_grid *grid, model_census *result, gridstep_error *err)
{
    if (!engine_rule_cohort_census(own(grid)->cohort, err)) return false;
    *result = own(grid)->cohort->censuses[own(grid)->member];
    return true;
}

static bool read_rows(void *grid, model_box box, uint64_t *rows, gridstep_error *err)
{
    return engine_rule_cohort_read(own(grid)->cohort, own(grid)->member, box, rows, err);
}

static bool lend(void *grid, model_tiles *tiles, gridstep_error *err)
{
    const model_tiles *held;
    if (!engine_rule_cohort_tiles(own(grid)->cohort, own(grid)->member, &held, err)) return false;
    *tiles = model_tiles_borrow(held);
    return true;
}

static model_rows rows(engine_grid *grid)
{
    const engine_rule_cohort *cohort = own(grid)->cohort;
    const int states = cohort->lineup.members[own(grid)->member].rule->states;
    return (model_rows){read_rows, grid, model_planes_for(states), cohort->is_sparse ? lend : NULL};
}

static bool shoot(engine_grid *grid, const model_lens *lens, const model_inks *inks,
                  model_pixel *pixels, gridstep_error *err)
{
    engine_rule_cohort *cohort = own(grid)->cohort;
    const uint32_t member = own(grid)->member;
    if (cohort->is_sparse)
        return engine_shoot_tiles(&cohort->sparse.atlas, member, lens, inks, pixels, err);
    engine_plain cells;
    return engine_bits_plain(&cohort->bits, &cells, err) &&
           engine_shoot_box(&cohort->bits.ops, cells, member, lens, inks, pixels, err);
}

static bool patch(engine_grid *grid, const model_patch *change, gridstep_error *err)
{
    if (!own(grid)->is_alone) return base_invalid(err, "a member of a batch cannot be edited");
    return engine_patch_cohort(own(grid)->cohort, change, err) || explain_box(own(grid), err);
}

static bool count(engine_grid *grid, model_census *result, gridstep_error *err)
{
    engine_rule_cohort *cohort = own(grid)->cohort;
    if (cohort->census_is_current || cohort->is_sparse || !own(grid)->is_alone)
        return census(grid, result, err);
    engine_plain cells;
    return engine_bits_plain(&cohort->bits, &cells, err) &&
           engine_plain_census(&cohort->bits.ops, cells, false, result, err);
}

static void dismiss(engine_rule_cohort *cohort, device_context *device)
{
    engine_rule_cohort_close(cohort);
    free(cohort);
    device_close(device);
}

static void destroy(engine_grid *grid)
{
    if (own(grid)->is_alone) dismiss(own(grid)->cohort, grid->device);
    free(grid);
}

bool engine_member_grid(engine_rule_cohort *cohort, uint32_t member, engine_grid **out,
                        gridstep_error *err)
{
    static const engine_grid_methods methods = {load,    soup,  step,  census, rows,
                                                destroy, shoot, patch, count};
    device_grid *grid = malloc(sizeof *grid);
    if (!grid) return base_out_of_memory(err);
    *grid = (device_grid){
        {&methods, device_describe(cohort->lineup.device)->about.name, cohort->lineup.device},
        cohort,
        member};
    *out = &grid->base;
    return true;
}

bool engine_device_grid(const engine_problem *problem, const engine_choices *choices,
                        engine_grid **out, gridstep_error *err)
{
    engine_rule_cohort *cohort = calloc(1, sizeof *cohort);
    if (!cohort) return base_out_of_memory(err);
    device_context *device = NULL;
    const engine_member member = {problem->rule, problem->domain};
    if (!engine_open_device(choices, &device, err) ||
        !engine_rule_cohort_open(cohort, &member, 1, device, choices, err) ||
        !engine_member_grid(cohort, 0, out, err)) {
        dismiss(cohort, device);
        return false;
    }
    own(*out)->is_alone = true;
    return true;
}
