/* A member of a launch group as the arrays of a model. */
#include "backends/stencil/group.h"

static stencil_member *own(backend_fields *fields)
{
    return (stencil_member *)fields;
}

static size_t cell_size(const stencil_member *member)
{
    return core_type_size(member->model->type);
}

static bool init(backend_fields *fields, int array, gridstep_error *err)
{
    return stencil_group_init(own(fields)->group, array, err);
}

static bool write_array(backend_fields *fields, int array, int64_t first, int64_t count,
                        const void *values, gridstep_error *err)
{
    const stencil_member *member = own(fields);
    if (array < member->model->field_count)
        member->facts[array] = (stencil_field_facts){.is_stale = {true, true}};
    return device_write(member->group->device, stencil_buffer(member, array),
                        (member->starts[array] + (uint64_t)first) * cell_size(member), values,
                        (size_t)count * cell_size(member), err);
}

static bool read_array(backend_fields *fields, int array, int64_t first, int64_t count,
                       void *values, gridstep_error *err)
{
    const stencil_member *member = own(fields);
    return device_read(member->group->device, stencil_buffer(member, array),
                       (member->starts[array] + (uint64_t)first) * cell_size(member), values,
                       (size_t)count * cell_size(member), err);
}

/* For a launch group of one. It is stepped only while it is finite, which it may have been made
 * again. */
static bool step(backend_fields *fields, runtime_run *run, bool *went_bad, gridstep_error *err)
{
    stencil_member *member = own(fields);
    member->step = run->report->step; /* which may have been set back since it stopped */
    if (member->has_stopped && !stencil_resume(member, run->report->step, err)) return false;
    const bool ok = stencil_group_step(member->group, run, err);
    *went_bad = member->has_stopped;
    if (*went_bad) run->done = member->step - run->report->step;
    run->report->cell_updates += (double)core_array_cells(member->model, 0) * (double)run->done;
    return ok || (*went_bad && !run->lost);
}

static bool find_fault(backend_fields *fields, core_fault *fault, gridstep_error *err)
{
    stencil_member *member = own(fields);
    const core_model *model = member->model;
    *fault = (core_fault){.field = CORE_NONE};
    for (int i = 0; i < model->field_count && core_is_real(model->type); i++) {
        if (!stencil_reduce(member, i, false, err)) return false;
        if (member->facts[i].first_fault == UINT64_MAX) continue;
        const int64_t cell = (int64_t)member->facts[i].first_fault;
        core_bits bits = 0;
        if (!read_array(fields, i, cell, 1, &bits, err)) return false;
        *fault = (core_fault){i, cell, core_value_of(model->type, bits)};
        break;
    }
    return true;
}

static bool stats(backend_fields *fields, int field, core_field_stats *result, gridstep_error *err)
{
    const bool ok = stencil_reduce(own(fields), field, true, err);
    *result = own(fields)->facts[field].stats;
    return ok;
}

/* A batch's members go with their launch group. */
static void destroy(backend_fields *fields)
{
    if (own(fields)->group->owns_device) stencil_group_free(own(fields)->group);
}

static backend_array_place locate(backend_fields *fields, int array)
{
    const stencil_member *member = own(fields);
    return (backend_array_place){&member->group->ops, stencil_buffer(member, array),
                                 member->starts[array]};
}

static void reread_params(backend_fields *fields)
{
    own(fields)->group->is_running_known = false;
}

const backend_fields_methods stencil_member_methods = {
    init, write_array, read_array, step, find_fault, stats, destroy, locate, reread_params};

bool backend_device_fields(const backend_model_problem *problem, const runtime_options *options,
                           backend_fields **out, gridstep_error *err)
{
    device_context *device;
    if (!runtime_open_device(options, &device, err)) return false;
    stencil_group *group = stencil_group_new(device, options);
    if (!group) {
        device_close(device);
        return base_out_of_memory(err);
    }
    group->owns_device = true;
    stencil_member *member;
    if (!stencil_group_add(group, problem->model, problem->seed, true, &(uint64_t){0}, &member,
                           err) ||
        !stencil_group_open(group, err)) {
        stencil_group_free(group);
        return false;
    }
    *out = &member->base;
    return true;
}
