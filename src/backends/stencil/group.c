/* Forms groups of the stencil backend: allocates their buffers, and frees them. */
#include "backends/stencil/group.h"

#include <stdlib.h>
#include <string.h>

/* ---- Batching ---- */

static bool is_same_file(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

/* Whether the two are sure to have the same constants, which layout.c will then store once. */
static bool have_same_constants(const core_job *a, const core_job *b)
{
    const core_model *p = a->model, *q = b ? b->model : NULL;
    if (!q || p->code.nodes != q->code.nodes || memcmp(p->size, q->size, sizeof p->size) != 0)
        return false;
    bool *needed = calloc(p->code.count, sizeof *needed), is_same = needed != NULL;
    for (int i = p->field_count; is_same && i < p->array_count; i++) {
        is_same = is_same_file(p->arrays[i].file, q->arrays[i].file);
        needed[p->arrays[i].init] |= !p->arrays[i].file;
    }
    if (is_same) core_code_mark(&p->code, needed);
    for (size_t i = 0; is_same && i < p->code.count; i++) {
        const core_node *node = &p->code.nodes[i];
        if (needed[i] && node->op == CORE_LOOKUP)
            is_same = core_tables_hash(p) == core_tables_hash(q);
        if (needed[i] && node->op == CORE_RANDOM) is_same = a->seed == b->seed;
        if (needed[i] && node->op == CORE_PARAM)
            is_same = p->params[node->index].bits == q->params[node->index].bits;
    }
    free(needed);
    return is_same;
}

/* Whether one kernel serves both. The sides of weights are compiled in. */
static bool have_same_code(const core_model *a, const core_model *b)
{
    bool is_same = a->code.nodes == b->code.nodes;
    for (int i = 0; is_same && i < a->table_count; i++)
        is_same = memcmp(a->tables[i].radius, b->tables[i].radius, sizeof a->tables->radius) == 0;
    return is_same;
}

/* Adds a job's bytes in one of the stepper's buffers, and in the buffer of what never changes. */
static void add_bytes(const core_job *job, const core_job *earlier, uint64_t bytes[2])
{
    const core_model *model = job->model;
    if (model->table_values)
        bytes[1] +=
            base_round_up((uint64_t)model->table_values->count, 64) * core_type_size(model->type);
    const bool shares =
        model->array_count > model->field_count && have_same_constants(job, earlier);
    for (int i = 0; i < core_all_arrays(model); i++)
        if (!shares || i < model->field_count || i >= model->array_count)
            bytes[model->arrays[i].next == CORE_NONE] +=
                codegen_array_stride(model, i) * core_type_size(model->type);
}

uint64_t stencil_memory(const core_job *job, const core_job *earlier)
{
    uint64_t bytes[2] = {0};
    add_bytes(job, earlier, bytes);
    return 2 * bytes[0] + bytes[1];
}

void stencil_select(const core_job *const *jobs, size_t count, const backend_options *options,
                    bool *selected)
{
    const uint64_t largest = device_describe(options->device)->about.largest_buffer;
    uint64_t bytes[2] = {0};
    const core_job *earlier = NULL;
    for (size_t i = 0; i < count; i++) {
        if (!have_same_code(jobs[i]->model, jobs[0]->model)) continue;
        add_bytes(jobs[i], earlier, bytes);
        if (earlier && BASE_MAX(bytes[0], bytes[1]) > largest) break;
        selected[i] = true;
        earlier = jobs[i];
    }
}

/* ---- Creating ---- */

/* A member's two lists follow it, in one block of memory. */
static bool add_member(stencil_group *group, const core_job *job, uint64_t clock,
                       gridstep_error *err)
{
    const size_t arrays = (size_t)core_all_arrays(job->model),
                 fields = (size_t)job->model->field_count;
    stencil_member *member = calloc(1, sizeof *member + arrays * sizeof(uint64_t) +
                                           fields * sizeof(stencil_field_facts));
    if (!member) return base_out_of_memory(err);
    *member = (stencil_member){
        .group = group, .model = job->model, .seed = job->seed, .lag = clock - job->first_step};
    member->starts = (uint64_t *)(member + 1);
    member->facts = (stencil_field_facts *)(member->starts + arrays);
    group->members.at[group->members.count++] = member;
    return stencil_place_constants(member, err);
}

static uint64_t bytes_of(const stencil_group *group, uint64_t cells)
{
    return cells * core_type_size(group->stencil.model->type);
}

static bool analyse(stencil_group *group, gridstep_error *err)
{
    const size_t count = group->members.count;
    group->models = (const core_model **)calloc(count, sizeof(void *));
    group->running.members.at = (stencil_member **)calloc(count, sizeof(void *));
    group->chosen.members.at = (stencil_member **)calloc(count, sizeof(void *));
    group->nan_flags = calloc(3 * count, 2 * sizeof *group->nan_flags);
    if (!group->models || !group->running.members.at || !group->chosen.members.at ||
        !group->nan_flags)
        return base_out_of_memory(err);
    for (size_t i = 0; i < count; i++) group->models[i] = group->members.at[i]->model;
    return codegen_stencil_analyse(group->models, count, &group->stencil, err);
}

/* What the device's float32 lacks is done in integers, where that gives the reference's bits. */
static bool make_up_for_device(stencil_group *group, base_logger logger, gridstep_error *err)
{
    const device_profile *info = runtime_profile_of(group->device, &group->tuning);
    codegen_stencil *stencil = &group->stencil;
    const core_model *model = stencil->model;
    const uint32_t types = stencil->own_types | 1U << model->type;
    if (info->arithmetic_fault && (stencil->uses_float32 || core_is_real(model->type)))
        return base_fail(err, GRIDSTEP_DEVICE,
                         "%s (driver %s) %s, so this model's results would be wrong: update the "
                         "driver, or use another of `gridstep devices`",
                         info->about.name, info->about.driver, info->arithmetic_fault);
    if (!info->has_subnormal_float32 && types >> CORE_FLOAT32 & 1 && types >> CORE_FLOAT64 & 1)
        return base_fail(err, GRIDSTEP_DEVICE,
                         "%s has no subnormal float32 numbers, and so would convert float64 "
                         "differently: use one of those types, or another of `gridstep devices`",
                         info->about.name);
    if (model->type == CORE_FLOAT64) return true;
    stencil->lacks_subnormals = stencil->uses_float32 && !info->has_subnormal_float32;
    stencil->lacks_division = stencil->divides_float32 && !info->divides_float32_exactly;
    /* A compiler may turn that back into float32 division, which only a CPU does exactly. */
    stencil->divides_in_float64 = info->is_cpu && info->has_float64 && info->has_subnormal_float32;
    if (codegen_has_soft_arithmetic(stencil) && model->type == CORE_FLOAT32 &&
        !group->tuning.config.family)
        base_warn(logger,
                  "%s has no subnormal float32 numbers, so gridstep computes them itself, which is "
                  "slow; a model with `subnormals: flush` needs none",
                  info->about.name);
    return true;
}

static bool suits_device(const stencil_group *group, gridstep_error *err)
{
    const device_profile *info = device_describe(group->device);
    if ((group->stencil.model->type == CORE_FLOAT64 ||
         group->stencil.own_types >> CORE_FLOAT64 & 1) &&
        !info->has_float64)
        return base_fail(err, GRIDSTEP_DEVICE,
                         "%s has no float64: use type float32, or another of `gridstep devices`",
                         info->about.name);
    const int64_t *size = group->stencil.max_size;
    return backend_check_sums(group->stencil.model, size[0] * size[1] * size[2], err);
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
    const codegen_extent slots = stencil_place_slots(c, c->layout);
    return allocate(c, bytes_of(c, slots.pairs), false, &c->stepper.buffers[0], err) &&
           allocate(c, bytes_of(c, slots.pairs), true, &c->stepper.buffers[1], err) &&
           allocate(c, bytes_of(c, slots.singles), true, &c->singles, err) &&
           allocate(c, bytes_of(c, c->constant_cells), false, &c->constants, err) &&
           allocate(c, c->plan.scratch_bytes, true, &c->scratch, err) &&
           allocate(c, 2 * sizeof(uint64_t) * c->members.count, true, &c->flags_buffer, err);
}

bool stencil_create(const core_job *const *jobs, size_t count, const backend_options *options,
                    void **group, backend_info *info, gridstep_error *err)
{
    stencil_group *own = *group = malloc(sizeof *own);
    if (!own) return base_out_of_memory(err);
    *own =
        (stencil_group){.device = options->device,
                        .tuning = options->run.tuning,
                        .steps_to_come = options->run.steps_to_come,
                        .members.at = (stencil_member **)calloc(count, sizeof(void *)),
                        .stepper = {.device = options->device, .strategy = options->run.strategy}};
    bool ok = own->members.at || base_out_of_memory(err);
    for (size_t i = 0; ok && i < count; i++)
        ok = add_member(own, jobs[i], jobs[0]->first_step, err);
    stencil_forget_constants(own);
    if (!ok || !analyse(own, err) || !suits_device(own, err) ||
        !make_up_for_device(own, options->run.logger, err))
        return false;
    const core_model *model = jobs[0]->model;
    own->subnormals.are_slow = device_describe(own->device)->has_slow_subnormals &&
                               core_is_real(model->type) && !model->flushes && !model->pass_count &&
                               !own->stencil.lacks_subnormals && !own->stencil.lacks_division;
    own->ops = (runtime_ops){own->device, .group_size = stencil_job(own).target.group_size};
    if (!stencil_choose_plan(own, err) || !allocate_all(own, err)) {
        if (count == 1 && err->status == GRIDSTEP_NO_MEMORY)
            info->slab_rows = stencil_slab_rows(own);
        return false;
    }
    if (!stencil_write_tables(own, err)) return false;
    info->depth = own->plan.depth;
    info->work = own->plan.work;
    if (runtime_will_step(own->steps_to_come))
        runtime_build_ahead(own->device, stencil_steps_by_passes(own) ? &own->passes.plan.source
                                                                      : &own->plan.source);
    base_text source = {0};
    planner_stencil_ops_source(&own->stencil, own->layout, own->ops.group_size, &source);
    return runtime_build(own->device, &source, &own->ops.program, err);
}

void stencil_destroy(void *group)
{
    stencil_group *own = group;
    device_buffer *const buffers[] = {&own->singles,      &own->constants,    &own->scratch,
                                      &own->flags_buffer, &own->running.rows, &own->chosen.rows};
    for (size_t i = 0; i < BASE_COUNT(buffers); i++) device_release(buffers[i]);
    runtime_stepper_close(&own->stepper);
    device_program_free(own->program);
    device_program_free(own->subnormals.scaled);
    runtime_ops_close(&own->ops);
    stencil_digests_close(&own->digests);
    stencil_passes_close(&own->passes);

    for (size_t i = 0; i < own->members.count; i++) free(own->members.at[i]);
    free((void *)own->members.at);
    free((void *)own->running.members.at);
    free((void *)own->chosen.members.at);
    free((void *)own->models);
    free(own->nan_flags);
    base_text_free(&own->plan.source);
    base_text_free(&own->refitting.first_plan.source);
    codegen_stencil_free(&own->stencil);
    free(own);
}
