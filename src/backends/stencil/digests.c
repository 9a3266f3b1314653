/* Makes the digest of each step for a recording. A kernel is queued behind every launch, and the
 * host reads the results of many steps at once. For a model with passes, observer.c does that. */
#include <stdlib.h>
#include <string.h>

#include "backends/stencil/group.h"
#include "planner/digest.h"

void stencil_digests_close(stencil_digests *digests)
{
    runtime_ops_close(&digests->ops);
    device_release(&digests->places);
    free(digests->sums);
    *digests = (stencil_digests){0};
}

/* Among the parameters of kernels/ops/digest.cl. */
static uint64_t buffer_index(const stencil_group *group, int field)
{
    const int slot = group->stencil.slot_of[field];
    if (slot == CORE_NONE) return 3;
    return group->layout->singles >> slot & 1 ? 2 : group->layout->copies >> slot & 1;
}

/* A CPU's thread needs many cells to be worth waking, and a GPU's work-item a few loads. */
static bool prepare(stencil_group *group, const int *fields, int count, gridstep_error *err)
{
    stencil_digests *d = &group->digests;
    const stencil_member *member = group->members.at[0];
    const core_model *model = member->model;
    const uint64_t cells = (uint64_t)core_array_cells(model, 0);
    const size_t group_size = (size_t)1 << (63 - __builtin_clzll(group->ops.group_size));
    stencil_digests_close(d);
    d->ops = (runtime_ops){.device = group->device, .group_size = group_size};
    const device_profile *profile = device_describe(group->device);
    const uint64_t each =
        group_size == 1 ? profile->cpu.thread_digest_cells : profile->gpu.digest_cells;
    d->groups = runtime_ops_range(&d->ops, cells / each).groups;
    d->groups = BASE_MAX(d->groups, base_ceil_div(cells, INT32_MAX));

    uint64_t places[CORE_MAX_ARRAYS];
    for (int i = 0; i < count; i++)
        places[i] = 4 * member->starts[fields[i]] * core_type_size(model->type) +
                    buffer_index(group, fields[i]);
    const size_t bytes = BACKEND_MAX_DIGESTS * d->groups * sizeof *d->sums;
    base_text source = {0};
    planner_digest_source(model->type, group_size, &source);
    if (!runtime_build(group->device, &source, &d->ops.program, err) ||
        !runtime_ops_reserve(&d->ops, bytes, err) ||
        !runtime_upload(group->device, places, (size_t)count * sizeof *places, &d->places, err))
        return false;
    d->sums = malloc(bytes);
    if (!d->sums) return base_out_of_memory(err);
    memcpy(d->fields, fields, (size_t)count * sizeof *fields);
    d->field_count = count;
    return true;
}

/* The stepper has not yet made `slots` its current buffer. */
static bool enqueue_digest(void *group, device_buffer slots, gridstep_error *err)
{
    stencil_group *own = group;
    stencil_digests *d = &own->digests;
    const uint64_t cells = (uint64_t)core_array_cells(own->members.at[0]->model, 0);
    const uint64_t share = base_round_up(base_ceil_div(cells, d->groups), 64);
    return device_launch(
        d->ops.program, "digest", (device_range){d->groups, d->ops.group_size},
        DEVICE_ARGUMENTS(DEVICE_BUFFER(slots),
                         DEVICE_BUFFER(own->stepper.buffers[own->stepper.current]),
                         DEVICE_BUFFER(own->singles), DEVICE_BUFFER(own->constants),
                         DEVICE_BUFFER(d->places), DEVICE_U32(d->field_count), DEVICE_U64(cells),
                         DEVICE_U32(share), DEVICE_BUFFER(d->ops.staging), DEVICE_U32(d->rows++)),
        false, err);
}

bool stencil_begin_digests(void *group, const int *fields, int count, gridstep_error *err)
{
    stencil_group *own = group;
    stencil_digests *d = &own->digests;
    const bool is_prepared =
        d->field_count == count && memcmp(d->fields, fields, (size_t)count * sizeof *fields) == 0;
    d->rows = 0;
    if (own->stencil.model->pass_count) {
        memcpy(d->fields, fields, (size_t)count * sizeof *fields);
        d->field_count = count;
        if (!d->sums) d->sums = calloc(BACKEND_MAX_DIGESTS, sizeof *d->sums);
        d->is_on = d->sums != NULL;
        return d->is_on || base_out_of_memory(err);
    }
    if (!is_prepared && !prepare(own, fields, count, err)) return false;
    own->stepper.watch = (runtime_watch){enqueue_digest, own};
    return true;
}

bool stencil_end_digests(void *group, uint64_t steps, uint64_t *digests, gridstep_error *err)
{
    stencil_group *own = group;
    stencil_digests *d = &own->digests;
    own->stepper.watch = (runtime_watch){0};
    if (d->is_on) memcpy(digests, d->sums, steps * sizeof *digests);
    d->is_on = false;
    if (!steps || own->stencil.model->pass_count) return true;
    /* A model in which no field changes has no launches, and one digest for all steps. */
    if ((!d->rows && !enqueue_digest(own, (device_buffer){0}, err)) ||
        !device_read(own->device, d->ops.staging, 0, d->sums, d->rows * d->groups * sizeof *d->sums,
                     err))
        return false;
    for (uint64_t i = 0; i < steps; i++) {
        const uint64_t *row = d->sums + BASE_MIN(i, d->rows - 1) * d->groups;
        digests[i] = 0;
        for (size_t n = 0; n < d->groups; n++) digests[i] += row[n];
    }
    return true;
}
