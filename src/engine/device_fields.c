/* A model's arrays on an OpenCL device. */
#include <stdlib.h>

#include "base/clock.h"
#include "engine/field_ops.h"
#include "engine/fields.h"
#include "engine/stepper.h"

/* The device's two fault words; ADVANCE_PARAMETERS in kernels/common/stencil.cl explains them. */
typedef struct {
    uint64_t stamps[2];
} fault_words;

typedef struct {
    engine_fields base;
    engine_model_problem problem;
    device_context *device;
    codegen_stencil stencil;
    families_stencil_plan plan;
    engine_ops ops;
    engine_stepper stepper;
    device_program *program; /* built when first needed */
    device_buffer constants, params, scratch, faults;
    fault_words glimpses[2]; /* copies that arrive while the device goes on, used in turn */
    int glimpse;
} device_fields;

static device_fields *own(engine_fields *fields)
{
    return (device_fields *)fields;
}

static size_t cell_size(const device_fields *f)
{
    return model_type_size(f->problem.model->type);
}

static engine_field locate(const device_fields *f, int array)
{
    const bool changes = f->stencil.slot_of[array] != MODEL_NONE;
    return (engine_field){f->problem.model, array,
                          changes ? f->stepper.buffers[f->stepper.current] : f->constants,
                          f->stencil.start[array]};
}

static bool init(engine_fields *fields, int array, gridstep_error *err)
{
    device_fields *f = own(fields);
    const engine_field to = locate(f, array);
    const uint64_t cells = (uint64_t)model_array_cells(to.model, array);
    return device_launch(f->ops.program, "init", engine_ops_range(&f->ops, cells),
                         DEVICE_ARGUMENTS(DEVICE_BUFFER(f->stepper.buffers[f->stepper.current]),
                                          DEVICE_BUFFER(f->constants), DEVICE_BUFFER(f->params),
                                          DEVICE_U64(f->problem.seed), DEVICE_U32(array),
                                          DEVICE_BUFFER(to.buffer), DEVICE_U64(to.start),
                                          DEVICE_U64(cells),
                                          DEVICE_U32(to.model->arrays[array].axis)),
                         false, err);
}

static bool write_array(engine_fields *fields, int array, const void *values, gridstep_error *err)
{
    const device_fields *f = own(fields);
    const engine_field to = locate(f, array);
    return device_write(f->device, to.buffer, to.start * cell_size(f), values,
                        (size_t)model_array_cells(to.model, array) * cell_size(f), err);
}

static bool read_array(engine_fields *fields, int array, int64_t first, int64_t count, void *values,
                       gridstep_error *err)
{
    const device_fields *f = own(fields);
    const engine_field from = locate(f, array);
    return device_read(f->device, from.buffer, (from.start + (uint64_t)first) * cell_size(f),
                       values, (size_t)count * cell_size(f), err);
}

static bool find_fault(engine_fields *fields, model_fault *fault, gridstep_error *err)
{
    device_fields *f = own(fields);
    *fault = (model_fault){.field = MODEL_NONE};
    for (int i = 0; i < f->problem.model->field_count && fault->field == MODEL_NONE; i++)
        if (!engine_field_find_fault(&f->ops, locate(f, i), fault, err)) return false;
    return true;
}

static bool census(engine_fields *fields, int field, model_field_census *result,
                   gridstep_error *err)
{
    return engine_field_census(&own(fields)->ops, locate(own(fields), field), result, err);
}

/* ---- Stepping ---- */

static uint64_t stamp_in(fault_words words)
{
    return words.stamps[0] | words.stamps[1];
}

static bool advance(void *context, engine_launch *launch, gridstep_error *err)
{
    device_fields *f = context;
    const bool is_full = launch->steps == f->plan.depth;
    const families_launch how = is_full ? f->plan.full : f->plan.rest;
    if (!is_full && !f->plan.rest_takes_many) launch->steps = 1;
    launch->groups = how.groups;

    /* A marked launch waits for the one before, and so for the glimpse that went before that. */
    const bool glimpses = launch->marked && model_is_real(f->problem.model->type);
    f->glimpse ^= glimpses;
    const uint64_t stamp = 2 * (launch->time + 1) + (uint64_t)f->stepper.current;
    const bool ok =
        (!glimpses || device_read_later(f->device, f->faults, &f->glimpses[f->glimpse],
                                        sizeof(fault_words), err)) &&
        device_launch(f->program, how.kernel, (device_range){how.groups, how.group_size},
                      DEVICE_ARGUMENTS(DEVICE_BUFFER(launch->in), DEVICE_BUFFER(launch->out),
                                       DEVICE_BUFFER(f->constants), DEVICE_BUFFER(f->params),
                                       DEVICE_BUFFER(f->scratch), DEVICE_BUFFER(f->faults),
                                       DEVICE_U64(f->problem.seed), DEVICE_U64(launch->time),
                                       DEVICE_U64(stamp), DEVICE_U32(launch->steps)),
                      launch->marked, err);
    launch->is_last = ok && glimpses && stamp_in(f->glimpses[!f->glimpse]);
    return ok;
}

/* Waits for the queue, and takes the stamp of the launch that made a fault, or 0. */
static bool take_stamp(device_fields *f, uint64_t *stamp, gridstep_error *err)
{
    fault_words words = {{0}};
    const bool ok = device_read(f->device, f->faults, 0, &words, sizeof words, err);
    f->glimpses[0] = f->glimpses[1] = (fault_words){{0}};
    *stamp = stamp_in(words);
    return ok && (!*stamp || device_clear(f->device, f->faults, sizeof words, err));
}

/* Goes back to the input of the bad launch, and takes its steps singly up to the bad one. */
static bool replay(device_fields *f, const engine_kernel *kernel, uint64_t stamp, engine_run *run,
                   gridstep_error *err)
{
    gridstep_report uncounted = *run->report;
    engine_run again = {UINT64_MAX, stamp / 2 - 1 - run->report->step, .report = &uncounted};
    f->stepper.current = (int)(stamp % 2);
    stamp = 0;
    for (uint32_t i = 0; i < f->plan.depth && !stamp; i++)
        if (!engine_stepper_enqueue(&f->stepper, kernel, 1, &again, err) ||
            !take_stamp(f, &stamp, err))
            return false;
    run->done = again.done;
    return stamp || base_fail(err, GRIDSTEP_DEVICE,
                              "%s made a value that is not finite, but not "
                              "when it took the same steps again",
                              f->base.device_name);
}

static bool prepare(device_fields *f, gridstep_error *err)
{
    if (f->program) return true;
    uint64_t stamp; /* taking it waits for the starting values */
    return base_text_ok(&f->plan.source, err) &&
           device_build(f->device, f->plan.source.data, &f->program, err) &&
           take_stamp(f, &stamp, err);
}

static bool step(engine_fields *fields, engine_run *run, bool *went_bad, gridstep_error *err)
{
    device_fields *f = own(fields);
    *went_bad = false;
    if (!f->stencil.slots) {
        run->done = run->steps;
        return true;
    }
    if (!prepare(f, err)) return false;
    const uint64_t cells = (uint64_t)model_array_cells(f->problem.model, 0);
    const engine_kernel kernel = {advance, f, f->plan.depth,
                                  base_saturating_mul(cells, (uint64_t)f->stencil.operations) / 4 +
                                      1};
    const double start = base_now();
    const bool enqueued = engine_stepper_enqueue(&f->stepper, &kernel, run->steps, run, err);
    const bool ended = engine_stepper_end(&f->stepper, run, err);
    run->report->seconds += base_now() - start;

    uint64_t stamp = 0;
    run->lost =
        !ended || !take_stamp(f, &stamp, err) || (stamp && !replay(f, &kernel, stamp, run, err));
    run->report->cell_updates += (double)cells * (double)run->done;
    *went_bad = stamp != 0;
    return !run->lost && (enqueued || *went_bad);
}

/* ---- Starting and ending ---- */

static void destroy(engine_fields *fields)
{
    device_fields *f = own(fields);
    device_buffer *const buffers[] = {&f->stepper.buffers[0],
                                      &f->stepper.buffers[1],
                                      &f->constants,
                                      &f->params,
                                      &f->scratch,
                                      &f->faults};
    for (size_t i = 0; i < BASE_COUNT(buffers); i++) device_release(buffers[i]);
    device_program_free(f->program);
    engine_ops_close(&f->ops);
    device_close(f->device);
    base_text_free(&f->plan.source);
    codegen_stencil_free(&f->stencil);
    free(f);
}

static bool suits_device(device_fields *f, gridstep_error *err)
{
    const device_info *info = device_describe(f->device);
    const model_stencil *model = f->problem.model;
    if (model->type == MODEL_FLOAT64 && !info->has_float64)
        return base_fail(err, GRIDSTEP_DEVICE,
                         "%s has no float64: use type float32, or another of `gridstep devices`",
                         info->about.name);
    bool has_float32 = false;
    for (size_t i = 0; i < model->code.count; i++)
        has_float32 |= model->code.nodes[i].type == MODEL_FLOAT32;
    f->base.bit_portable = (!has_float32 || info->has_subnormal_float32) &&
                           (!f->stencil.divides_float32 || info->divides_float32_exactly);

    const double fields = (double)f->stencil.slot_stride * f->stencil.slots * (double)cell_size(f);
    const double constants = (double)f->stencil.constant_cells * (double)cell_size(f);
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

static bool choose_plan(device_fields *f, gridstep_error *err)
{
    const engine_tuning tuning = f->problem.tuning;
    const families_stencil_job job = {engine_target_of(f->device, tuning), &f->stencil,
                                      f->problem.strategy >= ENGINE_BLOCKED, tuning.strips,
                                      tuning.depth};
    f->ops = (engine_ops){f->device, .group_size = families_stencil_group_size(&job.target)};
    if (!f->stencil.slots) return true;
    if (tuning.stencil_family)
        return tuning.stencil_family->plan(&job, &f->plan) ||
               base_invalid(err, "%s declines this model", tuning.stencil_family->name);
    f->plan = families_stencil_choose(&job);
    return true;
}

/* A kernel gets a null pointer for a buffer of no size. */
static bool allocate(device_fields *f, uint64_t bytes, device_buffer *buffer, gridstep_error *err)
{
    return !bytes || device_allocate(f->device, bytes, buffer, err);
}

static bool allocate_all(device_fields *f, gridstep_error *err)
{
    const model_stencil *model = f->problem.model;
    model_bits params[MODEL_MOST_PARAMS] = {0};
    for (int i = 0; i < model->param_count; i++) params[i] = model->params[i].bits;
    const uint64_t field_bytes = f->stencil.slot_stride * (uint64_t)f->stencil.slots * cell_size(f);
    /* Clearing also makes a lazy driver find the memory now, rather than in the first step. */
    return allocate(f, field_bytes, &f->stepper.buffers[0], err) &&
           allocate(f, field_bytes, &f->stepper.buffers[1], err) &&
           allocate(f, f->stencil.constant_cells * cell_size(f), &f->constants, err) &&
           allocate(f, f->plan.scratch_bytes, &f->scratch, err) &&
           allocate(f, sizeof params, &f->params, err) &&
           allocate(f, sizeof(fault_words), &f->faults, err) &&
           device_write(f->device, f->params, 0, params, sizeof params, err) &&
           device_clear(f->device, f->faults, f->faults.bytes, err) &&
           (!field_bytes || device_clear(f->device, f->stepper.buffers[1], field_bytes, err)) &&
           (!f->scratch.bytes || device_clear(f->device, f->scratch, f->scratch.bytes, err));
}

static bool build_ops(device_fields *f, gridstep_error *err)
{
    base_text source = {0};
    families_stencil_ops_source(&f->stencil, f->ops.group_size, &source);
    return engine_build(f->device, &source, &f->ops.program, err);
}

bool engine_device_fields(const engine_model_problem *problem, const engine_choices *choices,
                          engine_fields **out, gridstep_error *err)
{
    static const engine_fields_methods methods = {init,       write_array, read_array, step,
                                                  find_fault, census,      destroy};
    device_fields *f = calloc(1, sizeof *f);
    if (!f) return base_out_of_memory(err);
    f->problem = *problem;
    if (!codegen_stencil_study(problem->model, &f->stencil, err) ||
        !engine_open_device(choices, &f->device, err) || !suits_device(f, err) ||
        !choose_plan(f, err) || !allocate_all(f, err) || !build_ops(f, err)) {
        destroy(&f->base);
        return false;
    }
    f->stepper.device = f->device;
    f->stepper.strategy = problem->strategy;
    f->base.methods = &methods;
    f->base.device_name = device_describe(f->device)->about.name;
    *out = &f->base;
    return true;
}
