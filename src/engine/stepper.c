#include "engine/stepper.h"

#include <inttypes.h>

#include "engine/circuits.h"

bool engine_stepper_open(engine_stepper *stepper, const engine_problem *problem,
                         device_context *device, gridstep_error *err)
{
    const device_info *info = device_describe(device);
    const engine_tuning tuning = problem->tuning;
    const families_target target = {
        .is_cpu = info->is_cpu,
        .has_ptx = info->has_ptx && !tuning.portable,
        .compute_units = (uint32_t)info->about.compute_units,
        .largest_group = info->largest_group,
    };
    *stepper = (engine_stepper){
        .problem = *problem,
        .job = {target, problem->domain, problem->strategy == ENGINE_BLOCKED, tuning.strips},
        .family = tuning.family ? tuning.family : families_choose(&target),
    };
    return engine_ops_open(&stepper->ops, device, stepper->family->group_size(&target), err);
}

static void release_pair(device_buffer pair[2])
{
    device_release(&pair[0]);
    device_release(&pair[1]);
}

void engine_stepper_close(engine_stepper *stepper)
{
    release_pair(stepper->buffers);
    device_release(&stepper->scratch);
    device_program_free(stepper->program);
    engine_ops_close(&stepper->ops);
}

/* ---- Buffers ---- */

/* The stepper's present buffers count too: they are freed only once the new ones are filled. */
static bool fits(const engine_stepper *stepper, double buffer_bytes)
{
    const gridstep_device *about = &device_describe(stepper->ops.device)->about;
    return buffer_bytes <= (double)about->largest_buffer &&
           2 * (buffer_bytes + (double)stepper->buffers[0].bytes) <= (double)about->memory;
}

static bool plan_box(const engine_stepper *stepper, model_box box, families_plan *plan,
                     gridstep_error *err)
{
    const int64_t width = box.size[MODEL_X], height = box.size[MODEL_Y];
    const bool is_plannable = BASE_MAX(width, height) <= FAMILIES_MAX_SIDE;
    if (is_plannable)
        *plan = stepper->family->plan(&stepper->job, (uint32_t)width, (uint32_t)height);
    const double bytes = is_plannable ? (double)plan->buffer_bytes : model_box_area(box) / 8;
    if (bytes > (double)stepper->buffers[0].bytes && !fits(stepper, bytes)) {
        const gridstep_device *about = &device_describe(stepper->ops.device)->about;
        return base_fail(err, GRIDSTEP_NO_MEMORY,
                         "%" PRId64 "x%" PRId64 " cells need %s of memory, as two buffers of %s; "
                         "%s has %s, and its largest buffer is %s",
                         width, height, base_bytes(2 * bytes).text, base_bytes(bytes).text,
                         about->name, base_bytes((double)about->memory).text,
                         base_bytes((double)about->largest_buffer).text);
    }
    return is_plannable ||
           base_invalid(err, "%" PRId64 "x%" PRId64 " cells: a side is limited to %" PRId64, width,
                        height, FAMILIES_MAX_SIDE);
}

static bool allocate_pair(const engine_stepper *stepper, uint64_t bytes, device_buffer pair[2],
                          gridstep_error *err)
{
    /* A pattern that has outgrown its buffers once will do so again. */
    const uint64_t roomy = base_round_up(bytes + bytes / 4, 8);
    if (stepper->buffers[0].bytes && fits(stepper, (double)roomy)) bytes = roomy;
    return device_allocate(stepper->ops.device, bytes, &pair[0], err) &&
           device_allocate(stepper->ops.device, bytes, &pair[1], err);
}

static bool reserve_scratch(engine_stepper *stepper, uint64_t bytes, gridstep_error *err)
{
    if (bytes <= stepper->scratch.bytes) return true;
    device_buffer larger;
    if (!device_allocate(stepper->ops.device, bytes, &larger, err)) return false;
    device_release(&stepper->scratch);
    stepper->scratch = larger;
    return true;
}

static int plain_index(const engine_stepper *stepper)
{
    return stepper->layout == ENGINE_PLAIN ? stepper->current : !stepper->current;
}

bool engine_stepper_move(engine_stepper *stepper, model_box box, bool keep, gridstep_error *err)
{
    families_plan plan;
    engine_plain old;
    if (!plan_box(stepper, box, &plan, err) || !reserve_scratch(stepper, plan.scratch_bytes, err) ||
        (keep && !engine_stepper_plain(stepper, &old, err)))
        return false;

    const int next = !plain_index(stepper);
    const bool grows = plan.buffer_bytes > stepper->buffers[0].bytes;
    device_buffer larger[2] = {{0}}, *pair = grows ? larger : stepper->buffers;
    if ((grows && !allocate_pair(stepper, plan.buffer_bytes, larger, err)) ||
        (keep && !engine_ops_crop(&stepper->ops, old, (engine_plain){pair[next], box}, err))) {
        release_pair(larger);
        return false;
    }
    if (grows) {
        release_pair(stepper->buffers); /* OpenCL keeps them until the copy is done */
        stepper->buffers[0] = larger[0];
        stepper->buffers[1] = larger[1];
    }
    stepper->box = box;
    stepper->plan = plan;
    stepper->current = next;
    stepper->layout = ENGINE_PLAIN;
    return true;
}

/* ---- Layouts ---- */

#define SHAPE_OF(stepper)                                                                          \
    DEVICE_U32((stepper)->box.size[MODEL_X]), DEVICE_U32((stepper)->box.size[MODEL_Y]),            \
        DEVICE_U32((stepper)->plan.pitch)

/* Runs `arrange` or `restore`, from the current buffer into the other. */
static bool convert(engine_stepper *stepper, const char *kernel, gridstep_error *err)
{
    return device_launch(
        stepper->program, kernel, engine_ops_range(&stepper->ops, stepper->plan.buffer_bytes / 8),
        DEVICE_ARGUMENTS(DEVICE_BUFFER(stepper->buffers[stepper->current]),
                         DEVICE_BUFFER(stepper->buffers[!stepper->current]), SHAPE_OF(stepper)),
        false, err);
}

bool engine_stepper_plain(engine_stepper *stepper, engine_plain *cells, gridstep_error *err)
{
    if (stepper->layout == ENGINE_ARRANGED) {
        if (!convert(stepper, "restore", err)) return false;
        stepper->layout = ENGINE_BOTH;
    }
    *cells = (engine_plain){stepper->buffers[plain_index(stepper)], stepper->box};
    return true;
}

static bool arrange(engine_stepper *stepper, gridstep_error *err)
{
    if (stepper->layout != ENGINE_PLAIN) return true;
    if (!convert(stepper, "arrange", err)) return false;
    stepper->current = !stepper->current;
    stepper->layout = ENGINE_BOTH;
    stepper->steps_until_mend = 0;
    return true;
}

/* ---- Stepping ---- */

static bool build(engine_stepper *stepper, gridstep_error *err)
{
    const int forced = stepper->problem.tuning.fan_in;
    const codegen_circuit circuit = engine_circuit(
        stepper->problem.rule, forced ? forced : families_fan_in(&stepper->job.target));
    if (!codegen_prove(&circuit, stepper->problem.rule))
        return base_fail(err, GRIDSTEP_DEVICE, "a bug in gridstep: the circuit for %s is wrong",
                         model_rule_name(stepper->problem.rule, NULL).text);
    base_text source = {0};
    stepper->family->source(&stepper->job, &circuit, &source);
    const bool ok = base_text_ok(&source, err) &&
                    device_build(stepper->ops.device, source.data, &stepper->program, err);
    base_text_free(&source);
    return ok;
}

bool engine_stepper_begin(engine_stepper *stepper, gridstep_error *err)
{
    stepper->unmarked_launches = stepper->steps_at_mark = 0;
    if (!stepper->program && !build(stepper, err)) return false;
    if (stepper->layout != ENGINE_PLAIN) return true;
    uint64_t word; /* reading it waits until the starting cells are made and arranged */
    return arrange(stepper, err) &&
           device_read(stepper->ops.device, stepper->buffers[0], &word, sizeof word, err);
}

static bool mend_for(engine_stepper *stepper, uint32_t steps, gridstep_error *err)
{
    if (!stepper->plan.mend_interval) return true;
    if (stepper->steps_until_mend < steps) {
        const uint64_t rows = (uint64_t)stepper->box.size[MODEL_Y];
        if (!device_launch(stepper->program, "mend", engine_ops_range(&stepper->ops, rows),
                           DEVICE_ARGUMENTS(DEVICE_BUFFER(stepper->buffers[stepper->current]),
                                            SHAPE_OF(stepper)),
                           false, err))
            return false;
        stepper->steps_until_mend = stepper->plan.mend_interval;
    }
    stepper->steps_until_mend -= steps;
    return true;
}

static bool advance(engine_stepper *stepper, uint32_t steps, bool marked, engine_run *run,
                    gridstep_error *err)
{
    const device_range range = {stepper->plan.groups, stepper->ops.group_size};
    if (!mend_for(stepper, steps, err) ||
        !device_launch(stepper->program, "advance", range,
                       DEVICE_ARGUMENTS(DEVICE_BUFFER(stepper->buffers[stepper->current]),
                                        DEVICE_BUFFER(stepper->buffers[!stepper->current]),
                                        DEVICE_BUFFER(stepper->scratch), SHAPE_OF(stepper),
                                        DEVICE_U32(stepper->plan.strip_rows), DEVICE_U32(steps)),
                       marked, err)) {
        run->lost = true;
        return false;
    }
    stepper->current = !stepper->current;
    stepper->layout = ENGINE_ARRANGED;
    run->done += steps;
    run->report->launches++;
    run->report->work_groups = range.groups;
    run->report->steps_per_launch = BASE_MAX(run->report->steps_per_launch, steps);
    return true;
}

static bool finish(engine_stepper *stepper, engine_run *run, gridstep_error *err)
{
    run->report->finishes++;
    if (!device_finish(stepper->ops.device, err)) run->lost = true;
    return !run->lost;
}

/* A pending launch takes memory and delays Ctrl-C, so no more than twice this many are pending:
 * at most 256, and on large grids only some tens of milliseconds' worth. */
static uint64_t launches_per_mark(const engine_stepper *stepper)
{
    const uint64_t bytes_stepped = UINT64_C(1) << (stepper->job.target.is_cpu ? 29 : 34);
    return BASE_CLAMP(bytes_stepped / stepper->plan.buffer_bytes / stepper->plan.depth, 1, 256);
}

bool engine_stepper_enqueue(engine_stepper *stepper, uint64_t steps, engine_run *run,
                            gridstep_error *err)
{
    const bool finishes_each = stepper->problem.strategy == ENGINE_FINISH_EACH;
    const uint64_t end = run->done + steps, pace = launches_per_mark(stepper);
    bool ok = arrange(stepper, err);
    while (ok && run->done < end) {
        const bool marked = !finishes_each && ++stepper->unmarked_launches >= pace;
        ok = advance(stepper, (uint32_t)BASE_MIN(stepper->plan.depth, end - run->done), marked, run,
                     err);
        if (ok && finishes_each)
            ok = finish(stepper, run, err) && engine_run_continues(run, run->done, err);
        if (ok && marked) {
            ok = engine_run_continues(run, stepper->steps_at_mark, err);
            stepper->steps_at_mark = run->done;
            stepper->unmarked_launches = 0;
        }
    }
    return ok;
}

bool engine_stepper_end(engine_stepper *stepper, engine_run *run, gridstep_error *err)
{
    return stepper->problem.strategy == ENGINE_FINISH_EACH || finish(stepper, run, err);
}
