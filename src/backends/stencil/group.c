/* Making a launch group of models, and ending it. */
#include "backends/stencil/group.h"

#include <stdlib.h>

#include "base/memory.h"
#include "runtime/plans.h"

stencil_group *stencil_group_new(device_context *device, const runtime_options *options)
{
    stencil_group *group = malloc(sizeof *group);
    if (group)
        *group = (stencil_group){device, .tuning = options->tuning,
                                 .steps_to_come = options->steps_to_come,
                                 .stepper = {device, options->strategy}};
    return group;
}

/* ---- Members ---- */

/* Its two lists follow it, in one block of memory. */
static stencil_member *new_member(stencil_group *group, const core_model *model, uint64_t seed)
{
    const size_t arrays = (size_t)model->array_count, fields = (size_t)model->field_count;
    stencil_member *member = calloc(1, sizeof *member + arrays * sizeof(uint64_t) +
                                           fields * sizeof(stencil_field_facts));
    if (!member) return NULL;
    const char *device_name = device_describe(group->device)->about.name;
    *member = (stencil_member){{&stencil_member_methods, device_name}, group, model, seed};
    member->starts = (uint64_t *)(member + 1);
    member->facts = (stencil_field_facts *)(member->starts + arrays);
    return member;
}

bool stencil_group_add(stencil_group *group, const core_model *model, uint64_t seed, bool must,
                       uint64_t *room, stencil_member **out, gridstep_error *err)
{
    *out = NULL;
    stencil_list *all = &group->members;
    void *grown = base_grow((void *)all->at, &group->capacity, all->count + 1, sizeof(void *));
    if (grown) all->at = (stencil_member **)grown;
    stencil_member *member = grown ? new_member(group, model, seed) : NULL;
    if (!member) return base_out_of_memory(err);
    const uint64_t most = must ? UINT64_MAX : *room;
    uint64_t bytes = 0;
    const bool ok = stencil_place(member, most, &bytes, err);
    if (!ok || bytes > most) {
        free(member);
        return ok;
    }
    *room -= BASE_MIN(bytes, *room);
    *out = all->at[all->count++] = member;
    return true;
}

bool stencil_group_takes(const stencil_group *group, const core_model *model)
{
    uint64_t slots = group->slot_cells, constants = group->constant_cells;
    for (int i = 0; i < model->array_count; i++)
        *(model->arrays[i].next == CORE_NONE ? &constants : &slots) +=
            codegen_array_stride(model, i);
    const uint64_t bytes = BASE_MAX(slots, constants) * core_type_size(model->type);
    return group->members.count < RUNTIME_MAX_MEMBERS &&
           bytes <= device_describe(group->device)->about.largest_buffer;
}

/* ---- Opening ---- */

static uint64_t bytes_of(const stencil_group *group, uint64_t cells)
{
    return cells * core_type_size(group->stencil.model->type);
}

static bool study(stencil_group *group, gridstep_error *err)
{
    const size_t count = group->members.count;
    group->models = (const core_model **)calloc(count, sizeof(void *));
    group->running.members.at = (stencil_member **)calloc(count, sizeof(void *));
    group->chosen.members.at = (stencil_member **)calloc(count, sizeof(void *));
    group->stamps = calloc(3 * count, 2 * sizeof *group->stamps);
    if (!group->models || !group->running.members.at || !group->chosen.members.at || !group->stamps)
        return base_out_of_memory(err);
    for (size_t i = 0; i < count; i++) group->models[i] = group->members.at[i]->model;
    return codegen_stencil_study(group->models, count, &group->stencil, err);
}

static bool is_bit_portable(const codegen_stencil *stencil, const device_info *info)
{
    const core_code *code = &stencil->model->code;
    bool has_float32 = false;
    for (size_t i = 0; i < code->count; i++) has_float32 |= code->nodes[i].type == CORE_FLOAT32;
    return (!has_float32 || info->has_subnormal_float32) &&
           (!stencil->divides_float32 || info->divides_float32_exactly);
}

static bool suits_device(const stencil_group *group, gridstep_error *err)
{
    const device_info *info = device_describe(group->device);
    if (group->stencil.model->type == CORE_FLOAT64 && !info->has_float64)
        return base_fail(err, GRIDSTEP_DEVICE,
                         "%s has no float64: use type float32, or another of `gridstep devices`",
                         info->about.name);
    const double fields = (double)bytes_of(group, group->slot_cells);
    const double constants = (double)bytes_of(group, group->constant_cells);
    if (BASE_MAX(fields, constants) <= (double)info->about.largest_buffer &&
        2 * fields + constants <= (double)info->about.memory)
        return true;
    return base_fail(err, GRIDSTEP_NO_MEMORY,
                     "the model needs %s of memory, in buffers of up to %s; %s has %s, and its "
                     "largest buffer is %s",
                     base_bytes(2 * fields + constants).text,
                     base_bytes(BASE_MAX(fields, constants)).text, info->about.name,
                     base_bytes((double)info->about.memory).text,
                     base_bytes((double)info->about.largest_buffer).text);
}

planner_stencil_job stencil_job(const stencil_group *group)
{
    const runtime_tuning tuning = group->tuning;
    return (planner_stencil_job){runtime_target_of(group->device, tuning),
                                 &group->stencil,
                                 runtime_pace_of(group->stepper.strategy),
                                 tuning.strips,
                                 tuning.depth,
                                 group->steps_to_come,
                                 .has_slow_subnormals = group->subnormals.are_slow};
}

static bool choose_plan(stencil_group *group, gridstep_error *err)
{
    const core_model *model = group->stencil.model;
    group->subnormals.are_slow = device_describe(group->device)->has_slow_subnormals &&
                                 core_is_real(model->type) && !model->flushes;
    const planner_stencil_job job = stencil_job(group);
    group->ops =
        (runtime_ops){group->device, .group_size = planner_stencil_group_size(&job.target)};
    return !group->stencil.slots ||
           runtime_plan_models(group->device, &group->tuning, job, &group->plan, err);
}

/* A kernel gets a null pointer for a buffer of no size. Clearing also makes a lazy driver find the
 * memory now, rather than in the first step. */
static bool allocate(stencil_group *group, uint64_t bytes, bool clears, device_buffer *buffer,
                     gridstep_error *err)
{
    return !bytes || (device_allocate(group->device, bytes, buffer, err) &&
                      (!clears || device_clear(group->device, *buffer, bytes, err)));
}

static bool allocate_all(stencil_group *c, gridstep_error *err)
{
    return allocate(c, bytes_of(c, c->slot_cells), false, &c->stepper.buffers[0], err) &&
           allocate(c, bytes_of(c, c->slot_cells), true, &c->stepper.buffers[1], err) &&
           allocate(c, bytes_of(c, c->constant_cells), false, &c->constants, err) &&
           allocate(c, c->plan.scratch_bytes, true, &c->scratch, err) &&
           allocate(c, 2 * sizeof(uint64_t) * c->members.count, true, &c->faults, err);
}

bool stencil_group_open(stencil_group *group, gridstep_error *err)
{
    stencil_forget_constants(group);
    if (!study(group, err) || !suits_device(group, err) || !choose_plan(group, err) ||
        !allocate_all(group, err))
        return false;
    const bool is_portable = is_bit_portable(&group->stencil, device_describe(group->device));
    for (size_t i = 0; i < group->members.count; i++)
        group->members.at[i]->base.bit_portable = is_portable;
    if (runtime_will_step(group->steps_to_come))
        runtime_build_ahead(group->device, &group->plan.source);
    base_text source = {0};
    planner_stencil_ops_source(&group->stencil, group->ops.group_size, &source);
    return runtime_build(group->device, &source, &group->ops.program, err);
}

void stencil_group_free(stencil_group *group)
{
    if (!group) return;
    device_buffer *const buffers[] = {&group->constants, &group->scratch, &group->faults,
                                      &group->running.rows, &group->chosen.rows};
    for (size_t i = 0; i < BASE_COUNT(buffers); i++) device_release(buffers[i]);
    runtime_stepper_close(&group->stepper);
    device_program_free(group->program);
    device_program_free(group->subnormals.scaled);
    runtime_ops_close(&group->ops);
    if (group->owns_device) device_close(group->device);

    for (size_t i = 0; i < group->members.count; i++) free(group->members.at[i]);
    free((void *)group->members.at);
    free((void *)group->running.members.at);
    free((void *)group->chosen.members.at);
    free((void *)group->models);
    free(group->stamps);
    stencil_forget_constants(group);
    base_text_free(&group->plan.source);
    codegen_stencil_free(&group->stencil);
    free(group);
}
