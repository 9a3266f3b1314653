/* The roster for the reference, where there is nothing for members to share. */
#include <stdlib.h>

#include "base/memory.h"
#include "sim/batch.h"
#include "sim/model_sim.h"

typedef struct {
    sim_roster base;
    const runtime_options *options;
    gridstep_sim **members;
    size_t count, capacity;
} lone_roster;

static lone_roster *own(sim_roster *roster)
{
    return (lone_roster *)roster;
}

/* The reference holds every cell twice, and a rule's in a byte. */
static bool find_need(gridstep_sim *sim, uint64_t *bytes, gridstep_error *err)
{
    *bytes = 0;
    if (sim->report.model) {
        const core_model *model = sim_as_model(sim)->model;
        for (int i = 0; i < model->array_count; i++)
            *bytes += sim_array_bytes(model, i) * (i < model->field_count ? 2 : 1);
        return true;
    }
    gridstep_state state = {.struct_size = sizeof state};
    if (gridstep_sim_measure(sim, &state, err) != GRIDSTEP_OK) return false;
    *bytes = 2 * state.extent.size[0] * state.extent.size[1];
    return true;
}

static bool create(const lone_roster *roster, const gridstep_sim_params *params, base_input *in,
                   gridstep_sim **out, gridstep_error *err)
{
    runtime_options options = *roster->options;
    options.warner = (base_warner){params->on_warning, params->user};
    if (sim_of_input(params, in, &options, out, err)) return true;
    if (err->status != GRIDSTEP_NOT_FINITE) return false;
    gridstep_error_clear(err);
    return true;
}

static bool add(sim_roster *base, const gridstep_sim_params *params, base_input *in, bool is_first,
                uint64_t *room, gridstep_sim **out, gridstep_error *err)
{
    lone_roster *roster = own(base);
    gridstep_sim *sim = *out = NULL;
    gridstep_sim **members =
        base_grow(roster->members, &roster->capacity, roster->count + 1, sizeof(gridstep_sim *));
    if (!members) return base_out_of_memory(err);
    roster->members = members;
    uint64_t need = 0;
    const bool ok = create(roster, params, in, &sim, err) && find_need(sim, &need, err);
    if (!ok || (need > *room && !is_first)) {
        gridstep_sim_destroy(sim);
        return ok;
    }
    *room -= BASE_MIN(need, *room);
    *out = members[roster->count++] = sim;
    return true;
}

static bool start(sim_roster *roster, gridstep_sim **culprit, gridstep_error *err)
{
    (void)culprit;
    (void)err;
    roster->cohort_count = own(roster)->count;
    return true;
}

static bool step(sim_roster *roster, size_t group, runtime_run *run, gridstep_error *err)
{
    gridstep_sim *sim = own(roster)->members[group];
    const gridstep_report before = sim->report, *after = &sim->report;
    gridstep_error inner = {0};
    const gridstep_status status =
        gridstep_sim_step(sim, run->steps, run->on_progress, run->user, &inner);
    run->done = status == GRIDSTEP_NOT_FINITE ? run->steps : after->steps - before.steps;
    run->report->seconds += after->seconds - before.seconds;
    run->report->cell_updates += after->cell_updates - before.cell_updates;
    if (status == GRIDSTEP_NOT_FINITE) gridstep_error_clear(&inner);
    return base_outcome(!inner.status, &inner, err) == GRIDSTEP_OK;
}

static void destroy(sim_roster *roster)
{
    for (size_t i = 0; i < own(roster)->count; i++) gridstep_sim_destroy(own(roster)->members[i]);
    free((void *)own(roster)->members);
    free(roster);
}

bool sim_lone_roster(const runtime_options *options, sim_roster **out, gridstep_error *err)
{
    static const sim_roster_methods methods = {add, start, step, destroy};
    lone_roster *roster = malloc(sizeof *roster);
    if (!roster) return base_out_of_memory(err);
    *roster = (lone_roster){{&methods}, options};
    *out = &roster->base;
    return true;
}
