#include "engine/bits.h"

#include <inttypes.h>

#include "engine/circuits.h"

bool engine_bits_open(engine_bits *bits, const engine_problem *problem, device_context *device,
                      gridstep_error *err)
{
    const engine_tuning tuning = problem->tuning;
    const families_target target = engine_target_of(device, tuning);
    *bits = (engine_bits){
        .problem = *problem,
        .stepper = {device, problem->strategy},
        .job = {target, problem->domain, problem->strategy >= ENGINE_BLOCKED, tuning.strips},
        .family = tuning.family ? tuning.family : families_choose(&target),
    };
    bits->ops = (engine_ops){device, .group_size = bits->family->group_size(&target)};
    base_text source = {0};
    families_ops_source(bits->ops.group_size, &source);
    return engine_build(device, &source, &bits->ops.program, err);
}

static void release_pair(device_buffer pair[2])
{
    device_release(&pair[0]);
    device_release(&pair[1]);
}

void engine_bits_close(engine_bits *bits)
{
    release_pair(bits->stepper.buffers);
    device_release(&bits->scratch);
    device_program_free(bits->program);
    engine_ops_close(&bits->ops);
}

/* ---- Buffers ---- */

/* The present buffers count too: they are freed only once the new ones are filled. */
static bool fits(const engine_bits *bits, double buffer_bytes)
{
    const gridstep_device *about = &device_describe(bits->ops.device)->about;
    return buffer_bytes <= (double)about->largest_buffer &&
           2 * (buffer_bytes + (double)bits->stepper.buffers[0].bytes) <= (double)about->memory;
}

static bool plan_box(const engine_bits *bits, model_box box, families_plan *plan,
                     gridstep_error *err)
{
    const int64_t width = box.size[MODEL_X], height = box.size[MODEL_Y];
    const bool is_plannable = BASE_MAX(width, height) <= FAMILIES_MAX_SIDE;
    if (is_plannable) *plan = bits->family->plan(&bits->job, (uint32_t)width, (uint32_t)height);
    const double bytes = is_plannable ? (double)plan->buffer_bytes : model_box_area(box) / 8;
    if (bytes > (double)bits->stepper.buffers[0].bytes && !fits(bits, bytes)) {
        const gridstep_device *about = &device_describe(bits->ops.device)->about;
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

static bool allocate_pair(const engine_bits *bits, uint64_t bytes, device_buffer pair[2],
                          gridstep_error *err)
{
    /* A pattern that has outgrown its buffers once will do so again. */
    const uint64_t roomy = base_round_up(bytes + bytes / 4, 8);
    if (bits->stepper.buffers[0].bytes && fits(bits, (double)roomy)) bytes = roomy;
    return device_allocate(bits->ops.device, bytes, &pair[0], err) &&
           device_allocate(bits->ops.device, bytes, &pair[1], err);
}

static bool reserve_scratch(engine_bits *bits, uint64_t bytes, gridstep_error *err)
{
    if (bytes <= bits->scratch.bytes) return true;
    device_buffer larger;
    if (!device_allocate(bits->ops.device, bytes, &larger, err)) return false;
    device_release(&bits->scratch);
    bits->scratch = larger;
    return true;
}

static int plain_index(const engine_bits *bits)
{
    return bits->layout == ENGINE_PLAIN ? bits->stepper.current : !bits->stepper.current;
}

bool engine_bits_move(engine_bits *bits, model_box box, bool keep, gridstep_error *err)
{
    families_plan plan;
    engine_plain old;
    if (!plan_box(bits, box, &plan, err) || !reserve_scratch(bits, plan.scratch_bytes, err) ||
        (keep && !engine_bits_plain(bits, &old, err)))
        return false;

    const int next = !plain_index(bits);
    const bool grows = plan.buffer_bytes > bits->stepper.buffers[0].bytes;
    device_buffer larger[2] = {{0}}, *pair = grows ? larger : bits->stepper.buffers;
    if ((grows && !allocate_pair(bits, plan.buffer_bytes, larger, err)) ||
        (keep && !engine_ops_crop(&bits->ops, old, (engine_plain){pair[next], box}, err))) {
        release_pair(larger);
        return false;
    }
    if (grows) {
        release_pair(bits->stepper.buffers); /* OpenCL keeps them until the copy is done */
        bits->stepper.buffers[0] = larger[0];
        bits->stepper.buffers[1] = larger[1];
    }
    bits->box = box;
    bits->plan = plan;
    bits->stepper.current = next;
    bits->layout = ENGINE_PLAIN;
    return true;
}

/* ---- Layouts ---- */

#define SHAPE_OF(bits)                                                                             \
    DEVICE_U32((bits)->box.size[MODEL_X]), DEVICE_U32((bits)->box.size[MODEL_Y]),                  \
        DEVICE_U32((bits)->plan.pitch)

/* Runs `arrange` or `restore`, from the current buffer into the other. */
static bool convert(engine_bits *bits, const char *kernel, gridstep_error *err)
{
    return device_launch(
        bits->program, kernel, engine_ops_range(&bits->ops, bits->plan.buffer_bytes / 8),
        DEVICE_ARGUMENTS(DEVICE_BUFFER(bits->stepper.buffers[bits->stepper.current]),
                         DEVICE_BUFFER(bits->stepper.buffers[!bits->stepper.current]),
                         SHAPE_OF(bits)),
        false, err);
}

bool engine_bits_plain(engine_bits *bits, engine_plain *cells, gridstep_error *err)
{
    if (bits->layout == ENGINE_ARRANGED) {
        if (!convert(bits, "restore", err)) return false;
        bits->layout = ENGINE_BOTH;
    }
    *cells = (engine_plain){bits->stepper.buffers[plain_index(bits)], bits->box};
    return true;
}

static bool arrange(engine_bits *bits, gridstep_error *err)
{
    if (bits->layout != ENGINE_PLAIN) return true;
    if (!convert(bits, "arrange", err)) return false;
    bits->stepper.current = !bits->stepper.current;
    bits->layout = ENGINE_BOTH;
    bits->steps_until_mend = 0;
    return true;
}

/* ---- Stepping ---- */

static bool build(engine_bits *bits, gridstep_error *err)
{
    const int forced = bits->problem.tuning.fan_in;
    model_counts counts;
    model_map_counts(&bits->problem.rule->maps[0], &counts);
    const codegen_circuit circuit =
        engine_circuit(counts, forced ? forced : families_fan_in(&bits->job.target));
    if (!codegen_prove(&circuit, counts))
        return base_fail(err, GRIDSTEP_DEVICE, "a bug in gridstep: the circuit for %s is wrong",
                         bits->problem.rule->name);
    base_text source = {0};
    bits->family->source(&bits->job, &circuit, &source);
    return engine_build(bits->ops.device, &source, &bits->program, err);
}

bool engine_bits_begin(engine_bits *bits, gridstep_error *err)
{
    if (!bits->program && !build(bits, err)) return false;
    if (bits->layout != ENGINE_PLAIN) return true;
    uint64_t word; /* reading it waits until the starting cells are made and arranged */
    return arrange(bits, err) &&
           device_read(bits->ops.device, bits->stepper.buffers[0], 0, &word, sizeof word, err);
}

static bool mend_for(engine_bits *bits, uint32_t steps, gridstep_error *err)
{
    if (!bits->plan.mend_interval) return true;
    if (bits->steps_until_mend < steps) {
        const uint64_t rows = (uint64_t)bits->box.size[MODEL_Y];
        if (!device_launch(
                bits->program, "mend", engine_ops_range(&bits->ops, rows),
                DEVICE_ARGUMENTS(DEVICE_BUFFER(bits->stepper.buffers[bits->stepper.current]),
                                 SHAPE_OF(bits)),
                false, err))
            return false;
        bits->steps_until_mend = bits->plan.mend_interval;
    }
    bits->steps_until_mend -= steps;
    return true;
}

static bool advance(void *context, engine_launch *launch, gridstep_error *err)
{
    engine_bits *bits = context;
    launch->groups = bits->plan.groups;
    if (!mend_for(bits, launch->steps, err) ||
        !device_launch(
            bits->program, "advance", (device_range){launch->groups, bits->ops.group_size},
            DEVICE_ARGUMENTS(DEVICE_BUFFER(launch->in), DEVICE_BUFFER(launch->out),
                             DEVICE_BUFFER(bits->scratch), SHAPE_OF(bits),
                             DEVICE_U32(bits->plan.strip_rows), DEVICE_U32(launch->steps)),
            launch->marked, err))
        return false;
    bits->layout = ENGINE_ARRANGED;
    return true;
}

bool engine_bits_enqueue(engine_bits *bits, uint64_t steps, engine_run *run, gridstep_error *err)
{
    const engine_kernel kernel = {advance, bits, bits->plan.depth, bits->plan.buffer_bytes};
    return arrange(bits, err) && engine_stepper_enqueue(&bits->stepper, &kernel, steps, run, err);
}
