/* Making a cohort of models, and ending it. */
#include "engine/models/model_cohort.h"

#include <stdlib.h>

#include "base/memory.h"
#include "engine/core/plans.h"
#include "engine/roster.h"

engine_model_cohort *engine_model_cohort_new(device_context *device, const engine_choices *choices)
{
    engine_model_cohort *cohort = malloc(sizeof *cohort);
    if (cohort)
        *cohort = (engine_model_cohort){device, .tuning = choices->tuning,
                                        .steps_to_come = choices->steps_to_come,
                                        .stepper = {device, choices->strategy}};
    return cohort;
}

/* ---- Members ---- */

/* Its two lists follow it, in one block of memory. */
static engine_model_member *new_member(engine_model_cohort *cohort, const model_stencil *model,
                                       uint64_t seed)
{
    const size_t arrays = (size_t)model->array_count, fields = (size_t)model->field_count;
    engine_model_member *member =
        calloc(1, sizeof *member + arrays * sizeof(uint64_t) + fields * sizeof(engine_field_facts));
    if (!member) return NULL;
    const char *device_name = device_describe(cohort->device)->about.name;
    *member = (engine_model_member){{&engine_member_methods, device_name}, cohort, model, seed};
    member->starts = (uint64_t *)(member + 1);
    member->facts = (engine_field_facts *)(member->starts + arrays);
    return member;
}

bool engine_model_cohort_add(engine_model_cohort *cohort, const model_stencil *model, uint64_t seed,
                             bool must, uint64_t *room, engine_model_member **out,
                             gridstep_error *err)
{
    *out = NULL;
    engine_model_list *all = &cohort->members;
    void *grown = base_grow((void *)all->at, &cohort->capacity, all->count + 1, sizeof(void *));
    if (grown) all->at = (engine_model_member **)grown;
    engine_model_member *member = grown ? new_member(cohort, model, seed) : NULL;
    if (!member) return base_out_of_memory(err);
    const uint64_t most = must ? UINT64_MAX : *room;
    uint64_t bytes = 0;
    const bool ok = engine_model_place(member, most, &bytes, err);
    if (!ok || bytes > most) {
        free(member);
        return ok;
    }
    *room -= BASE_MIN(bytes, *room);
    *out = all->at[all->count++] = member;
    return true;
}

bool engine_model_cohort_takes(const engine_model_cohort *cohort, const model_stencil *model)
{
    uint64_t slots = cohort->slot_cells, constants = cohort->constant_cells;
    for (int i = 0; i < model->array_count; i++)
        *(model->arrays[i].next == MODEL_NONE ? &constants : &slots) +=
            codegen_array_stride(model, i);
    const uint64_t bytes = BASE_MAX(slots, constants) * model_type_size(model->type);
    return cohort->members.count < ENGINE_MOST_MEMBERS &&
           bytes <= device_describe(cohort->device)->about.largest_buffer;
}

/* ---- Opening ---- */

static uint64_t bytes_of(const engine_model_cohort *cohort, uint64_t cells)
{
    return cells * model_type_size(cohort->stencil.model->type);
}

static bool study(engine_model_cohort *cohort, gridstep_error *err)
{
    const size_t count = cohort->members.count;
    cohort->models = (const model_stencil **)calloc(count, sizeof(void *));
    cohort->running.members.at = (engine_model_member **)calloc(count, sizeof(void *));
    cohort->chosen.members.at = (engine_model_member **)calloc(count, sizeof(void *));
    cohort->stamps = calloc(3 * count, 2 * sizeof *cohort->stamps);
    if (!cohort->models || !cohort->running.members.at || !cohort->chosen.members.at ||
        !cohort->stamps)
        return base_out_of_memory(err);
    for (size_t i = 0; i < count; i++) cohort->models[i] = cohort->members.at[i]->model;
    return codegen_stencil_study(cohort->models, count, &cohort->stencil, err);
}

static bool is_bit_portable(const codegen_stencil *stencil, const device_info *info)
{
    const model_code *code = &stencil->model->code;
    bool has_float32 = false;
    for (size_t i = 0; i < code->count; i++) has_float32 |= code->nodes[i].type == MODEL_FLOAT32;
    return (!has_float32 || info->has_subnormal_float32) &&
           (!stencil->divides_float32 || info->divides_float32_exactly);
}

static bool suits_device(const engine_model_cohort *cohort, gridstep_error *err)
{
    const device_info *info = device_describe(cohort->device);
    if (cohort->stencil.model->type == MODEL_FLOAT64 && !info->has_float64)
        return base_fail(err, GRIDSTEP_DEVICE,
                         "%s has no float64: use type float32, or another of `gridstep devices`",
                         info->about.name);
    const double fields = (double)bytes_of(cohort, cohort->slot_cells);
    const double constants = (double)bytes_of(cohort, cohort->constant_cells);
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

families_stencil_job engine_model_job(const engine_model_cohort *cohort)
{
    const engine_tuning tuning = cohort->tuning;
    return (families_stencil_job){engine_target_of(cohort->device, tuning),
                                  &cohort->stencil,
                                  engine_pace_of(cohort->stepper.strategy),
                                  tuning.strips,
                                  tuning.depth,
                                  cohort->steps_to_come,
                                  .has_slow_subnormals = cohort->subnormals.are_slow};
}

static bool choose_plan(engine_model_cohort *cohort, gridstep_error *err)
{
    const model_stencil *model = cohort->stencil.model;
    cohort->subnormals.are_slow = device_describe(cohort->device)->has_slow_subnormals &&
                                  model_is_real(model->type) && !model->flushes;
    const families_stencil_job job = engine_model_job(cohort);
    cohort->ops =
        (engine_ops){cohort->device, .group_size = families_stencil_group_size(&job.target)};
    return !cohort->stencil.slots ||
           engine_plan_models(cohort->device, &cohort->tuning, job, &cohort->plan, err);
}

/* A kernel gets a null pointer for a buffer of no size. Clearing also makes a lazy driver find the
 * memory now, rather than in the first step. */
static bool allocate(engine_model_cohort *cohort, uint64_t bytes, bool clears,
                     device_buffer *buffer, gridstep_error *err)
{
    return !bytes || (device_allocate(cohort->device, bytes, buffer, err) &&
                      (!clears || device_clear(cohort->device, *buffer, bytes, err)));
}

static bool allocate_all(engine_model_cohort *c, gridstep_error *err)
{
    return allocate(c, bytes_of(c, c->slot_cells), false, &c->stepper.buffers[0], err) &&
           allocate(c, bytes_of(c, c->slot_cells), true, &c->stepper.buffers[1], err) &&
           allocate(c, bytes_of(c, c->constant_cells), false, &c->constants, err) &&
           allocate(c, c->plan.scratch_bytes, true, &c->scratch, err) &&
           allocate(c, 2 * sizeof(uint64_t) * c->members.count, true, &c->faults, err);
}

bool engine_model_cohort_open(engine_model_cohort *cohort, gridstep_error *err)
{
    engine_model_forget_constants(cohort);
    if (!study(cohort, err) || !suits_device(cohort, err) || !choose_plan(cohort, err) ||
        !allocate_all(cohort, err))
        return false;
    const bool is_portable = is_bit_portable(&cohort->stencil, device_describe(cohort->device));
    for (size_t i = 0; i < cohort->members.count; i++)
        cohort->members.at[i]->base.bit_portable = is_portable;
    if (engine_will_step(cohort->steps_to_come))
        engine_build_ahead(cohort->device, &cohort->plan.source);
    base_text source = {0};
    families_stencil_ops_source(&cohort->stencil, cohort->ops.group_size, &source);
    return engine_build(cohort->device, &source, &cohort->ops.program, err);
}

void engine_model_cohort_free(engine_model_cohort *cohort)
{
    if (!cohort) return;
    device_buffer *const buffers[] = {&cohort->constants, &cohort->scratch, &cohort->faults,
                                      &cohort->running.rows, &cohort->chosen.rows};
    for (size_t i = 0; i < BASE_COUNT(buffers); i++) device_release(buffers[i]);
    engine_stepper_close(&cohort->stepper);
    device_program_free(cohort->program);
    device_program_free(cohort->subnormals.scaled);
    engine_ops_close(&cohort->ops);
    if (cohort->owns_device) device_close(cohort->device);

    for (size_t i = 0; i < cohort->members.count; i++) free(cohort->members.at[i]);
    free((void *)cohort->members.at);
    free((void *)cohort->running.members.at);
    free((void *)cohort->chosen.members.at);
    free((void *)cohort->models);
    free(cohort->stamps);
    engine_model_forget_constants(cohort);
    base_text_free(&cohort->plan.source);
    codegen_stencil_free(&cohort->stencil);
    free(cohort);
}
