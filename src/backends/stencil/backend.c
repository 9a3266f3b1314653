/* The stencil backend's calls on the members of a group. */
#include "backends/stencil/group.h"

static stencil_member *member_of(void *group, size_t member)
{
    const stencil_group *own = group;
    return own->members.at[member];
}

static uint64_t offset_of(const stencil_member *member, int array, int64_t index)
{
    return member->starts[array] * core_type_size(member->model->type) +
           (uint64_t)index * core_item_size(member->model, array);
}

static void note_written(stencil_member *member, int array)
{
    member->is_flushed = false;
    if (array < member->model->field_count)
        member->facts[array] = (stencil_field_facts){.is_stale = {true, true}};
}

static bool accepts(const core_job *job, const backend_options *options)
{
    (void)options;
    return job->model != NULL;
}

static bool start(void *group, int array, size_t first, size_t count, const core_start *starts,
                  gridstep_error *err)
{
    (void)first;
    (void)count;
    (void)starts;
    return stencil_group_init(group, array, err);
}

static bool step(void *group, runtime_run *run, backend_progress *members, gridstep_error *err)
{
    stencil_group *own = group;
    if (!stencil_flush_sources(own, run->steps, members, err)) return false;
    if (own->digests.is_on) return stencil_passes_digest(own, run, members, err);
    return (stencil_steps_by_passes(own) ? stencil_passes_step : stencil_step)(own, run, members,
                                                                               err);
}

static bool read_values(void *owner, int array, int64_t first, int64_t count, void *values,
                        gridstep_error *err)
{
    const stencil_member *member = owner;
    return device_read(member->group->device, stencil_buffer(member, array),
                       offset_of(member, array, first), values,
                       (size_t)count * core_item_size(member->model, array), err);
}

static void read_state(void *group, size_t member, core_state *state)
{
    state->read = read_values;
    state->owner = member_of(group, member);
}

static bool write_values(void *group, size_t index, int array, int64_t first, int64_t count,
                         const void *values, gridstep_error *err)
{
    stencil_member *member = member_of(group, index);
    if (member->borrowed >> array & 1) return true; /* its owner gets the same values */
    note_written(member, array);
    return device_write(member->group->device, stencil_buffer(member, array),
                        offset_of(member, array, first), values,
                        (size_t)count * core_item_size(member->model, array), err);
}

static bool move_block(void *group, size_t index, int array, core_block block, void *values,
                       bool is_write, gridstep_error *err)
{
    stencil_member *member = member_of(group, index);
    if (is_write) note_written(member, array);
    int64_t size[CORE_MAX_AXES];
    core_array_size(member->model, array, size);
    const uint64_t item = core_item_size(member->model, array);
    device_rows rows = {.bytes = (uint64_t)block.size[0] * item,
                        .count = (uint64_t)block.size[1],
                        .pitch = (uint64_t)size[0] * item};
    for (char *host = values; block.size[2]--; block.origin[2]++, host += rows.count * rows.bytes) {
        rows.offset = offset_of(member, array, core_index_of(size, block.origin));
        if (!device_move_rows(member->group->device, stencil_buffer(member, array), rows, host,
                              is_write, err))
            return false;
    }
    return true;
}

/* The sum's scale comes from min and max, so those of the whole grid stand in for the slab's. */
static bool reduce_sums(stencil_member *member, int field, core_stats *stats, gridstep_error *err)
{
    stencil_field_facts *facts = &member->facts[field];
    if (!stencil_reduce(member, field, false, err)) return false;
    const core_stats own = facts->stats;
    facts->stats = *stats;
    facts->is_stale[1] = true;
    const bool ok = stencil_reduce(member, field, true, err);
    *stats = facts->stats;
    facts->stats = own;
    return ok;
}

static bool reduce(void *group, size_t index, int field, backend_detail detail, core_stats *stats,
                   gridstep_error *err)
{
    stencil_member *member = member_of(group, index);
    if (detail == BACKEND_SUMS) return reduce_sums(member, field, stats, err);
    if (!stencil_reduce(member, field, detail == BACKEND_ALL, err)) return false;
    const uint64_t cell = member->facts[field].first_fault;
    *stats = member->facts[field].stats;
    if (cell == UINT64_MAX) return true;
    core_bits bits = 0;
    const bool ok = read_values(member, field, (int64_t)cell, 1, &bits, err);
    *stats =
        (core_stats){.has_nonfinite = true,
                     .nonfinite_cell = (int64_t)cell,
                     .nonfinite_value = core_value_of(core_array_type(member->model, field), bits)};
    return ok;
}

/* They are in the table of the running members. */
static bool update_params(void *group, gridstep_error *err)
{
    (void)err;
    stencil_group *own = group;
    own->is_running_known = false;
    return true;
}

static bool locate(void *group, int array, backend_rows *rows, gridstep_error *err)
{
    (void)err;
    stencil_member *member = member_of(group, 0);
    const uint64_t row_values = (uint64_t)core_row_values(member->model, array);
    note_written(member, array);
    *rows = (backend_rows){stencil_buffer(member, array), offset_of(member, array, 0),
                           row_values * core_item_size(member->model, array)};
    return true;
}

static bool copy_rows(void *group, int array, int64_t first, int64_t count, backend_rows other,
                      bool is_incoming, gridstep_error *err)
{
    backend_rows own;
    if (!locate(group, array, &own, err)) return false;
    own.offset += (uint64_t)first * own.row_bytes;
    const backend_rows from = is_incoming ? other : own, to = is_incoming ? own : other;
    return device_copy(member_of(group, 0)->group->device, from.buffer, from.offset, to.buffer,
                       to.offset, (uint64_t)count * own.row_bytes, err);
}

const backend_ops stencil_backend = {
    .accepts = accepts,
    .uses_device = true,
    .memory = stencil_memory,
    .select = stencil_select,
    .create = stencil_create,
    .destroy = stencil_destroy,
    .start = start,
    .step = step,
    .step_measured = stencil_step_measured,
    .read = read_state,
    .write = write_values,
    .move_block = move_block,
    .reduce = reduce,
    .render = stencil_render,
    .find_array = stencil_find_array,
    .update_params = update_params,
    .begin_digests = stencil_begin_digests,
    .end_digests = stencil_end_digests,
    .locate = locate,
    .copy_rows = copy_rows,
    .passes = &stencil_pass_ops,
};
