/* gridstep_sim_identify: finds a pattern's cycle, and then goes round it for its populations and
 * its apgcode. */
#include "features/periods/cycle.h"
#include "features/periods/wechsler.h"
#include "formats/apgcode.h"
#include "sim/cycle_start.h"

/* The reference steps and reads a box this small sooner than a device can be asked to. */
enum { MAX_REFERENCE_AREA = 20000 };

static bool note_population(void *context, const gridstep_row *row)
{
    uint64_t *ends = context;
    ends[0] = BASE_MIN(ends[0], row->population);
    ends[1] = BASE_MAX(ends[1], row->population);
    return true;
}

/* It leaves the simulation at the start of its cycle again. */
static bool count_phases(periods_stepper *stepper, gridstep_sim *sim, gridstep_identity *identity,
                         gridstep_error *err)
{
    identity->population[0] = UINT64_MAX;
    gridstep_sim_observe(sim, 1, note_population, identity->population);
    const bool ok = periods_advance(stepper, sim, identity->period, err);
    gridstep_sim_observe(sim, 0, NULL, NULL);
    return ok;
}

/* *is_free becomes false if the pattern needs its grid's edges, and so is no object of the plane.
 */
static bool encode_phases(periods_stepper *stepper, gridstep_sim *sim, uint64_t period,
                          periods_code *code, bool *is_free, gridstep_error *err)
{
    core_block box;
    gridstep_sim *small = NULL;
    periods_shape shape = {0};
    bool ok = sim_extent(sim, &box, err) &&
              (core_box_area(core_box_of(box)) > MAX_REFERENCE_AREA ||
               sim_clone_endless(sim, GRIDSTEP_SIM_PARAMS(.device = "reference"), &small, err));
    if (small) sim = small;
    for (uint64_t phase = 0; ok && *is_free && phase < period; phase++) {
        ok = periods_shape_read(sim, &shape, err) && periods_advance(stepper, sim, 1, err);
        *is_free = periods_is_clear_of_edges(&shape, &sim->job.domain);
        /* With B0, only the even steps have a dead background. */
        if (!shape.phase) periods_improve_code(&shape, sim->job.rule->states, code);
    }
    periods_shape_free(&shape);
    gridstep_sim_destroy(small);
    return ok;
}

static bool name_object(periods_stepper *stepper, gridstep_sim *sim, gridstep_identity *identity,
                        gridstep_error *err)
{
    if (!periods_has_apgcodes(sim->job.rule)) return true;
    periods_code code = {""};
    const bool may_fit = identity->population[0] <= (uint64_t)APGCODE_STRIP * PERIODS_MAX_CODE;
    const core_axis *axes = sim->job.domain.axes;
    bool is_free = may_fit || (!axes[CORE_X].size && !axes[CORE_Y].size);
    if (may_fit && !encode_phases(stepper, sim, identity->period, &code, &is_free, err))
        return false;
    if (!is_free) return true;
    periods_write_apgcode(&code, identity->period, identity->kind == GRIDSTEP_SPACESHIP,
                          identity->population[0], identity->apgcode);
    identity->name = periods_name_of(sim->job.rule, identity->apgcode);
    return true;
}

static bool describe(periods_stepper *stepper, const periods_cycle *cycle,
                     gridstep_identity *identity, gridstep_error *err)
{
    identity->period = cycle->period;
    identity->start = cycle->repeat->report.step - cycle->period;
    memcpy(identity->displacement, cycle->displacement, sizeof cycle->displacement);
    if (!count_phases(stepper, cycle->repeat, identity, err)) return false;
    if (!identity->population[1]) identity->period = 1; /* even if the rule alternates */
    identity->kind = !identity->population[1]                           ? GRIDSTEP_DIES
                     : cycle->displacement[0] || cycle->displacement[1] ? GRIDSTEP_SPACESHIP
                     : cycle->period > 1                                ? GRIDSTEP_OSCILLATOR
                                                                        : GRIDSTEP_STILL_LIFE;
    return name_object(stepper, cycle->repeat, identity, err);
}

static bool identify(gridstep_sim *sim, const gridstep_identify_params *given,
                     gridstep_identity *identity, gridstep_error *err)
{
    gridstep_identify_params params = {0};
    if (given && !sim_take_struct(given, &params, sizeof params, err)) return false;
    if (!sim->job.rule)
        return base_invalid(err, "only a rule's pattern can be identified, and %s is a model",
                            sim->report.model);
    if (params.steps > UINT64_C(1) << 60) return base_invalid(err, "params->steps is at most 2^60");
    periods_stepper stepper = {params.on_progress, params.user};
    periods_cycle cycle;
    const bool ok = periods_find_cycle(&stepper, sim, params.steps, &cycle, err) &&
                    (!cycle.period || describe(&stepper, &cycle, identity, err));
    if (!cycle.period) identity->searched = cycle.searched;
    gridstep_sim_destroy(cycle.repeat);
    return ok;
}

gridstep_status gridstep_sim_identify(gridstep_sim *sim, const gridstep_identify_params *params,
                                      gridstep_identity *identity, gridstep_error *err)
{
    gridstep_error inner = {0};
    gridstep_identity own = {0};
    return base_return_status(identify(sim, params, &own, &inner) &&
                                  sim_give_struct(identity, &own, sizeof own, &inner),
                              &inner, err);
}
