/* Initialises and reduces the arrays of all a launch group's members at once, with the kernels of
 * kernels/ops. */
#include <kernels/shared/model.h>
#include <stdlib.h>

#include "backends/stencil/group.h"

/* Writes the table of the chosen members, and finds the launch for one array of each. */
static bool range_for(stencil_group *group, int array, device_range *range, gridstep_error *err)
{
    const stencil_list chosen = group->chosen.members;
    uint64_t limit = 0, all = 0;
    for (size_t i = 0; i < chosen.count; i++) {
        const uint64_t cells = (uint64_t)core_array_cells(chosen.at[i]->model, array);
        limit = BASE_MAX(limit, cells);
        all += cells;
    }
    /* One large member among small ones must not be left to a single group. */
    const size_t peers = BASE_MAX(all / BASE_MAX(limit, 1), chosen.count / 32 + 1);
    *range = runtime_share_range(group->device, group->ops.group_size, limit, peers);
    range->members = chosen.count;
    return stencil_table_write(group, &group->chosen, err);
}

bool stencil_group_init(stencil_group *group, int array, gridstep_error *err)
{
    stencil_list *chosen = &group->chosen.members;
    chosen->count = 0;
    for (size_t i = 0; i < group->members.count; i++) {
        stencil_member *member = group->members.at[i];
        if (!member->model->arrays[array].file && !(member->borrowed >> array & 1))
            chosen->at[chosen->count++] = member;
        member->is_flushed = false;
    }
    if (!chosen->count) return true;
    group->reduced[0] = group->reduced[1] = 0;
    const device_buffer to = stencil_buffer(chosen->at[0], array);
    device_range range;
    return range_for(group, array, &range, err) &&
           device_launch(
               group->ops.program, "init", range,
               DEVICE_ARGUMENTS(DEVICE_BUFFER(group->stepper.buffers[group->stepper.current]),
                                DEVICE_BUFFER(group->stepper.buffers[!group->stepper.current]),
                                DEVICE_BUFFER(group->singles), DEVICE_BUFFER(group->constants),
                                DEVICE_BUFFER(group->chosen.rows), DEVICE_U32(array),
                                DEVICE_BUFFER(to),
                                DEVICE_U32(group->stencil.model->arrays[array].axis)),
               false, err);
}

static bool flush_field(stencil_group *group, const backend_progress *members, int field, int side,
                        gridstep_error *err)
{
    stencil_list *chosen = &group->chosen.members;
    chosen->count = 0;
    for (size_t i = 0; i < group->members.count; i++) {
        stencil_member *member = group->members.at[i];
        if (!member->is_flushed && !members[i].is_stopped && stencil_side(member, field) == side)
            chosen->at[chosen->count++] = member;
    }
    device_range range;
    return !chosen->count ||
           (range_for(group, field, &range, err) &&
            device_launch(group->ops.program, "flush_field", range,
                          DEVICE_ARGUMENTS(DEVICE_BUFFER(group->stepper.buffers[side]),
                                           DEVICE_BUFFER(group->chosen.rows), DEVICE_U32(field)),
                          false, err));
}

/* A narrower type has no value that is subnormal in the model's. */
bool stencil_flush_sources(stencil_group *group, uint64_t steps, const backend_progress *members,
                           gridstep_error *err)
{
    const core_model *model = group->stencil.model;
    const codegen_layout *layout = group->layout;
    if (!steps || !model->flushes || !layout->copies) return true;
    for (int field = 0; field < model->field_count; field++) {
        const int slot = group->stencil.slot_of[field];
        if (slot == CORE_NONE || model->arrays[field].own_type ||
            !(codegen_flips_with_copies(layout, UINT64_C(1) << slot) & layout->copies))
            continue;
        if (!flush_field(group, members, field, 0, err) ||
            !flush_field(group, members, field, 1, err))
            return false;
    }
    for (size_t i = 0; i < group->members.count; i++)
        group->members.at[i]->is_flushed |= !members[i].is_stopped;
    return true;
}

/* ---- Reductions ---- */

double stencil_value_of_rank(core_type type, int64_t rank)
{
    if (!core_is_real(type)) return (double)rank;
    return rank < 0 ? -core_value_of(type, (uint64_t)~rank) : core_value_of(type, (uint64_t)rank);
}

static void combine_results(stencil_member *member, int field, bool second_pass,
                            const stencil_partial_stats *groups, size_t count)
{
    stencil_partial_stats all = {.min = INT64_MAX, .max = INT64_MIN, .first_fault = UINT64_MAX};
    core_sum sum = 0;
    for (const stencil_partial_stats *group = groups; group < groups + count; group++) {
        all.min = BASE_MIN(all.min, group->min);
        all.max = BASE_MAX(all.max, group->max);
        all.hash += group->hash;
        all.first_fault = BASE_MIN(all.first_fault, group->first_fault);
        sum += (core_sum)group->high_sum * (INT64_C(1) << 32) + (uint64_t)group->low_sum;
    }
    const core_model *model = member->model;
    stencil_field_facts *facts = &member->facts[field];
    facts->is_stale[second_pass] = false;
    if (second_pass) {
        facts->stats.hash = all.hash;
        facts->stats.sum = sum;
        facts->stats.mean = core_mean(sum, (int)member->addend, core_array_cells(model, field));
    } else {
        facts->stats.min = stencil_value_of_rank(core_array_type(model, field), all.min);
        facts->stats.max = stencil_value_of_rank(core_array_type(model, field), all.max);
        facts->first_fault = all.first_fault;
    }
}

static bool reduce_chosen(stencil_group *group, int field, bool second_pass, gridstep_error *err)
{
    const stencil_list chosen = group->chosen.members;
    runtime_ops *ops = &group->ops;
    device_range range;
    if (!chosen.count) return true;
    if (!range_for(group, field, &range, err)) return false;
    const device_buffer values = stencil_buffer(chosen.at[0], field);
    const core_model *model = chosen.at[0]->model; /* a slab is its group's only member */
    const int64_t *origin = model->origin, row = core_row_values(model, field);
    const size_t bytes = chosen.count * range.groups * sizeof(stencil_partial_stats);
    stencil_partial_stats *found = malloc(bytes);
    const bool ok =
        (found || base_out_of_memory(err)) && runtime_ops_reserve(ops, bytes, err) &&
        device_launch(
            ops->program, "reduce", range,
            DEVICE_ARGUMENTS(DEVICE_BUFFER(values), DEVICE_BUFFER(group->chosen.rows),
                             DEVICE_U32(field),
                             DEVICE_U32(core_array_type(chosen.at[0]->model, field)),
                             DEVICE_U32(second_pass), DEVICE_U32(origin[0]), DEVICE_U32(origin[1]),
                             DEVICE_U32(origin[2]), DEVICE_U64(model->halo[0] * row),
                             DEVICE_U64(model->halo[1] * row), DEVICE_BUFFER(ops->staging)),
            false, err) &&
        device_read(ops->device, ops->staging, 0, found, bytes, err);
    for (size_t i = 0; ok && i < chosen.count; i++)
        combine_results(chosen.at[i], field, second_pass, found + i * range.groups, range.groups);
    free(found);
    return ok;
}

/* Members that have stopped may lie in either buffer. */
static bool reduce_list(stencil_list members, int field, bool second_pass, gridstep_error *err)
{
    stencil_group *group = members.at[0]->group;
    stencil_list *chosen = &group->chosen.members;
    for (int side = 0; side < 2; side++) {
        chosen->count = 0;
        for (size_t i = 0; i < members.count; i++) {
            stencil_member *member = members.at[i];
            stencil_field_facts *facts = &member->facts[field];
            if (stencil_side(member, field) != side) continue;
            if (second_pass && (facts->is_stale[0] || facts->first_fault != UINT64_MAX)) continue;
            if (second_pass)
                member->addend = core_mean_shift(core_array_type(member->model, field),
                                                 facts->stats.min, facts->stats.max);
            chosen->at[chosen->count++] = member;
        }
        if (!reduce_chosen(group, field, second_pass, err)) return false;
    }
    return true;
}

/* The first call after a step reduces every member. A member that has been written to since is
 * reduced alone, or filling each member in turn would take quadratic time. */
static bool reduce_field(stencil_member *member, int field, bool second_pass, gridstep_error *err)
{
    stencil_group *group = member->group;
    if (group->reduced[second_pass] >> field & 1)
        return !member->facts[field].is_stale[second_pass] ||
               reduce_list((stencil_list){&member, 1}, field, second_pass, err);
    if (!reduce_list(group->members, field, second_pass, err)) return false;
    group->reduced[second_pass] |= UINT64_C(1) << field;
    return true;
}

bool stencil_reduce(stencil_member *member, int field, bool is_full, gridstep_error *err)
{
    return reduce_field(member, field, false, err) &&
           (!is_full || reduce_field(member, field, true, err));
}
