#include "features/regression/trace.h"

#include <stdlib.h>

#include "backends/reference/digest.h"
#include "backends/stencil/group.h"
#include "features/regression/state.h"
#include "planner/digest.h"
#include "sim/model_sim.h"

enum { WINDOW_VALUES = 1 << 14 };

regression_trace regression_trace_of(gridstep_sim *sim, const core_model *like)
{
    regression_trace trace = {sim, .field_count = like ? like->field_count : 0};
    for (int i = 0; i < trace.field_count; i++)
        trace.fields[i] = regression_field_named(sim_as_model(sim)->model, like->arrays[i].name);
    return trace;
}

/* NULL unless it is a model on a device. */
static stencil_member *member_of(const regression_trace *trace)
{
    backend_fields *fields = trace->field_count ? sim_as_model(trace->sim)->fields : NULL;
    return fields && fields->methods == &stencil_member_methods ? (stencil_member *)fields : NULL;
}

uint64_t regression_trace_block(const regression_trace *trace)
{
    return member_of(trace) ? REGRESSION_TRACE_BLOCK : 1;
}

/* ---- On the host ---- */

static bool hash_on_host(regression_trace *trace, uint64_t *hash, gridstep_error *err)
{
    gridstep_state state = {0};
    if (!trace->field_count) {
        const bool ok = trace->sim->methods->measure(trace->sim, &state, err);
        *hash = state.hash;
        return ok;
    }
    const sim_model_sim *sim = sim_as_model(trace->sim);
    const int64_t cells = core_array_cells(sim->model, 0);
    if (!trace->room) trace->room = malloc(WINDOW_VALUES * sizeof(double));
    if (!trace->room) return base_out_of_memory(err);
    *hash = 0;
    for (int i = 0; i < trace->field_count; i++) {
        for (int64_t first = 0; first < cells; first += WINDOW_VALUES) {
            const int64_t count = BASE_MIN(cells - first, WINDOW_VALUES);
            if (!backend_fields_read(sim->fields, trace->fields[i], first, count, trace->room, err))
                return false;
            *hash += reference_digest(sim->model->type, trace->room, (uint64_t)(i * cells + first),
                                      (size_t)count);
        }
    }
    return true;
}

/* ---- On a device ---- */

/* A CPU's thread needs a long stretch to be worth waking, and a GPU's work-item a few loads. */
static bool open_device_part(regression_trace *trace, const stencil_member *member,
                             gridstep_error *err)
{
    const stencil_group *group = member->group;
    const core_model *model = member->model;
    const uint64_t cells = (uint64_t)core_array_cells(model, 0);
    const size_t asked =
        group->tuning.digest_group ? group->tuning.digest_group : group->ops.group_size;
    const size_t group_size = (size_t)1 << (63 - __builtin_clzll(asked));
    trace->ops = (runtime_ops){group->device, .group_size = group_size};
    trace->groups = runtime_ops_range(&trace->ops, cells / (group_size == 1 ? 1 << 15 : 4)).groups;
    trace->groups = BASE_MAX(trace->groups, base_ceil_div(cells, INT32_MAX));

    uint64_t places[CORE_MAX_ARRAYS];
    for (int i = 0; i < trace->field_count; i++)
        places[i] = 2 * member->starts[trace->fields[i]] +
                    (model->arrays[trace->fields[i]].next == CORE_NONE);
    const size_t bytes = REGRESSION_TRACE_BLOCK * trace->groups * sizeof(uint64_t);
    base_text source = {0};
    planner_digest_source(model->type, group_size, &source);
    return runtime_build(group->device, &source, &trace->ops.program, err) &&
           runtime_ops_reserve(&trace->ops, bytes, err) &&
           runtime_upload(group->device, places, (size_t)trace->field_count * sizeof *places,
                          &trace->places, err) &&
           ((trace->room = malloc(bytes)) || base_out_of_memory(err));
}

static bool enqueue_digest(void *context, device_buffer slots, gridstep_error *err)
{
    regression_trace *trace = context;
    const stencil_member *member = member_of(trace);
    const uint64_t cells = (uint64_t)core_array_cells(member->model, 0);
    const uint64_t share = base_round_up(base_ceil_div(cells, trace->groups), 64);
    return device_launch(
        trace->ops.program, "digest", (device_range){trace->groups, trace->ops.group_size},
        DEVICE_ARGUMENTS(DEVICE_BUFFER(slots), DEVICE_BUFFER(member->group->constants),
                         DEVICE_BUFFER(trace->places), DEVICE_U32(trace->field_count),
                         DEVICE_U64(cells), DEVICE_U32(share), DEVICE_BUFFER(trace->ops.staging),
                         DEVICE_U32(trace->rows++)),
        false, err);
}

/* A model in which no field changes has no launches, and one digest. */
static bool collect(regression_trace *trace, uint64_t steps, uint64_t *hashes, gridstep_error *err)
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

bool regression_trace_step(regression_trace *trace, uint64_t steps, uint64_t *hashes,
                           gridstep_progress_fn *on_progress, void *user, gridstep_error *err)
{
    gridstep_sim *sim = trace->sim;
    const stencil_member *member = member_of(trace);
    if (member && !trace->room) {
        regression_trace_close(trace); /* what an earlier attempt left */
        if (!open_device_part(trace, member, err)) return false;
    }
    const uint64_t before = sim->report.step;
    trace->rows = 0;
    if (member) member->group->stepper.watch = (runtime_watch){enqueue_digest, trace};
    const bool ok = gridstep_sim_step(sim, steps, on_progress, user, err) == GRIDSTEP_OK;
    if (member) member->group->stepper.watch = (runtime_watch){0};
    const uint64_t taken = sim->report.step - before;
    if (!taken || sim->lost) return ok;
    if (member ? collect(trace, taken, hashes, err) : hash_on_host(trace, hashes, err)) return ok;
    sim->lost = true; /* or the steps would stand without their hashes */
    err->status = GRIDSTEP_DEVICE;
    return false;
}

void regression_trace_close(regression_trace *trace)
{
    runtime_ops_close(&trace->ops);
    device_release(&trace->places);
    free(trace->room);
    trace->ops = (runtime_ops){0};
    trace->room = NULL;
}
