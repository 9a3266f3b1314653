#include "engine/regression/trace.h"

#include <stdlib.h>

#include "engine/models/model_cohort.h"
#include "engine/models/model_sim.h"
#include "engine/regression/state.h"
#include "families/digest.h"
#include "reference/digest.h"

enum { WINDOW_VALUES = 1 << 14 };

engine_trace engine_trace_of(gridstep_sim *sim, const model_stencil *like)
{
    engine_trace trace = {sim, .field_count = like ? like->field_count : 0};
    for (int i = 0; i < trace.field_count; i++)
        trace.fields[i] = engine_field_named(engine_as_model(sim)->model, like->arrays[i].name);
    return trace;
}

/* NULL unless it is a model on a device. */
static engine_model_member *member_of(const engine_trace *trace)
{
    engine_fields *fields = trace->field_count ? engine_as_model(trace->sim)->fields : NULL;
    return fields && fields->methods == &engine_member_methods ? (engine_model_member *)fields
                                                               : NULL;
}

uint64_t engine_trace_block(const engine_trace *trace)
{
    return member_of(trace) ? ENGINE_TRACE_BLOCK : 1;
}

/* ---- On the host ---- */

static bool hash_on_host(engine_trace *trace, uint64_t *hash, gridstep_error *err)
{
    gridstep_state state = {0};
    if (!trace->field_count) {
        const bool ok = trace->sim->methods->measure(trace->sim, &state, err);
        *hash = state.hash;
        return ok;
    }
    const engine_model_sim *sim = engine_as_model(trace->sim);
    const int64_t cells = model_array_cells(sim->model, 0);
    if (!trace->room) trace->room = malloc(WINDOW_VALUES * sizeof(double));
    if (!trace->room) return base_out_of_memory(err);
    *hash = 0;
    for (int i = 0; i < trace->field_count; i++) {
        for (int64_t first = 0; first < cells; first += WINDOW_VALUES) {
            const int64_t count = BASE_MIN(cells - first, WINDOW_VALUES);
            if (!engine_fields_read(sim->fields, trace->fields[i], first, count, trace->room, err))
                return false;
            *hash += reference_digest(sim->model->type, trace->room, (uint64_t)(i * cells + first),
                                      (size_t)count);
        }
    }
    return true;
}

/* ---- On a device ---- */

/* A CPU's thread needs a long stretch to be worth waking, and a GPU's work-item a few loads. */
static bool open_device_part(engine_trace *trace, const engine_model_member *member,
                             gridstep_error *err)
{
    const engine_model_cohort *cohort = member->cohort;
    const model_stencil *model = member->model;
    const uint64_t cells = (uint64_t)model_array_cells(model, 0);
    const size_t asked =
        cohort->tuning.digest_group ? cohort->tuning.digest_group : cohort->ops.group_size;
    const size_t group_size = (size_t)1 << (63 - __builtin_clzll(asked));
    trace->ops = (engine_ops){cohort->device, .group_size = group_size};
    trace->groups = engine_ops_range(&trace->ops, cells / (group_size == 1 ? 1 << 15 : 4)).groups;
    trace->groups = BASE_MAX(trace->groups, base_ceil_div(cells, INT32_MAX));

    uint64_t places[MODEL_MOST_ARRAYS];
    for (int i = 0; i < trace->field_count; i++)
        places[i] = 2 * member->starts[trace->fields[i]] +
                    (model->arrays[trace->fields[i]].next == MODEL_NONE);
    const size_t bytes = ENGINE_TRACE_BLOCK * trace->groups * sizeof(uint64_t);
    base_text source = {0};
    families_digest_source(model->type, group_size, &source);
    return engine_build(cohort->device, &source, &trace->ops.program, err) &&
           engine_ops_reserve(&trace->ops, bytes, err) &&
           engine_upload(cohort->device, places, (size_t)trace->field_count * sizeof *places,
                         &trace->places, err) &&
           ((trace->room = malloc(bytes)) || base_out_of_memory(err));
}

static bool enqueue_digest(void *context, device_buffer slots, gridstep_error *err)
{
    engine_trace *trace = context;
    const engine_model_member *member = member_of(trace);
    const uint64_t cells = (uint64_t)model_array_cells(member->model, 0);
    const uint64_t share = base_round_up(base_ceil_div(cells, trace->groups), 64);
    return device_launch(
        trace->ops.program, "digest", (device_range){trace->groups, trace->ops.group_size},
        DEVICE_ARGUMENTS(DEVICE_BUFFER(slots), DEVICE_BUFFER(member->cohort->constants),
                         DEVICE_BUFFER(trace->places), DEVICE_U32(trace->field_count),
                         DEVICE_U64(cells), DEVICE_U32(share), DEVICE_BUFFER(trace->ops.staging),
                         DEVICE_U32(trace->rows++)),
        false, err);
}

/* A model in which no field changes has no launches, and one digest. */
static bool collect(engine_trace *trace, uint64_t steps, uint64_t *hashes, gridstep_error *err)
{
    if (!trace->rows && !enqueue_digest(trace, (device_buffer){0}, err)) return false;
    const uint64_t *sums = trace->room;
    if (!device_read(trace->ops.device, trace->ops.staging, 0, trace->room,
                     trace->rows * trace->groups * sizeof *sums, err))
        return false;
    for (uint64_t i = 0; i < steps; i++) {
        const uint64_t *row = sums + BASE_MIN(i, trace->rows - 1) * trace->groups;
        hashes[i] = 0;
        for (size_t group = 0; group < trace->groups; group++) hashes[i] += row[group];
    }
    return true;
}

/* ---- Both ---- */

bool engine_trace_step(engine_trace *trace, uint64_t steps, uint64_t *hashes,
                       gridstep_progress_fn *on_progress, void *user, gridstep_error *err)
{
    gridstep_sim *sim = trace->sim;
    const engine_model_member *member = member_of(trace);
    if (member && !trace->room) {
        engine_trace_close(trace); /* what an earlier attempt left */
        if (!open_device_part(trace, member, err)) return false;
    }
    const uint64_t before = sim->report.step;
    trace->rows = 0;
    if (member) member->cohort->stepper.watch = (engine_watch){enqueue_digest, trace};
    const bool ok = gridstep_sim_step(sim, steps, on_progress, user, err) == GRIDSTEP_OK;
    if (member) member->cohort->stepper.watch = (engine_watch){0};
    const uint64_t taken = sim->report.step - before;
    if (!taken || sim->lost) return ok;
    if (member ? collect(trace, taken, hashes, err) : hash_on_host(trace, hashes, err)) return ok;
    sim->lost = true; /* or the steps would stand without their hashes */
    err->status = GRIDSTEP_DEVICE;
    return false;
}

void engine_trace_close(engine_trace *trace)
{
    engine_ops_close(&trace->ops);
    device_release(&trace->places);
    free(trace->room);
    trace->ops = (engine_ops){0};
    trace->room = NULL;
}
