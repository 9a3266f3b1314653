#include "backends/stencil/subnormal_check.h"

#include <math.h>

#include "backends/reference/evaluate.h"
#include "backends/reference/reference.h"
#include "base/clock.h"

enum {
    SAMPLED_CELLS = 128,
    BUFFERS = 4,
    MAX_OPERATIONS = 1000, /* in an update; sampling a longer one would take too long */
    /* The work between samples, for each thread: about 5 and 80 ms. */
    MIN_INTERVAL = 1 << 25,
    MAX_INTERVAL = 1 << 29
};

/* A build takes longer than this, but it is cached for the runs that follow. */
#define WORTH_A_BUILD_SECONDS 0.05

static bool is_product(core_op op)
{
    return op == CORE_MUL || op == CORE_FMA || op == CORE_DIV || op == CORE_SQRT;
}

/* A sum is slow only where normal numbers cancel, and a product of 0 never is. */
static bool is_slow(const core_node *node, const reference_evaluator *evaluator, core_ref ref)
{
    bool has_subnormal = false, has_zero_factor = false;
    for (int a = 0; a < core_arity(node->op); a++) {
        const core_bits bits = evaluator->values[node->args[a]][0];
        has_subnormal |= core_is_subnormal(node->type, bits);
        has_zero_factor |= a < 2 && core_value_of(node->type, bits) == 0;
    }
    const bool gives_subnormal = core_is_subnormal(node->type, evaluator->values[ref][0]);
    if (node->op == CORE_ADD || node->op == CORE_SUB) return gives_subnormal && !has_subnormal;
    return is_product(node->op) && (gives_subnormal || has_subnormal) && !has_zero_factor;
}

/* What the sampled cells showed. */
typedef struct {
    int slow, max_slow; /* slow operations: in all the cells, and in any one */
    bool is_safe;       /* no field is 0, and no value is anywhere near the subnormal range */
    double loss;        /* the seconds lost in a step, beyond what scaling would cost */
} sample_results;

static bool is_safe(const core_node *node, core_bits bits, const codegen_stencil *stencil)
{
    if (!core_is_real(node->type)) return true;
    const double size = fabs(core_value_of(node->type, bits));
    if (size == 0) return node->op != CORE_READ || stencil->slot_of[node->index] == CORE_NONE;
    return size > (node->type == CORE_FLOAT32 ? 0x1p-60 : 0x1p-480);
}

/* Updates a random cell of a random member on the host, and looks at each operation in that. */
static void sample_cell(const stencil_group *group, const device_mapping maps[BUFFERS],
                        reference_evaluator *evaluator, uint64_t time, uint64_t random,
                        sample_results *found)
{
    const stencil_member *member = group->running.members.at[random % group->running.members.count];
    const core_model *model = member->model;
    reference_state state = {.model = model, .seed = member->seed, .time = time};
    for (int i = 0; i < model->array_count; i++)
        for (int n = 0; n < BUFFERS; n++)
            if (maps[n].buffer.handle == stencil_buffer(member, i).handle)
                state.arrays[i] =
                    (char *)maps[n].bytes + member->starts[i] * core_type_size(model->type);
    int64_t cell[CORE_MAX_AXES];
    for (int axis = 0; axis < CORE_MAX_AXES; axis++)
        cell[axis] =
            (int64_t)(reference_absorb(random, (uint64_t)axis) % (uint64_t)model->size[axis]);
    reference_evaluate(evaluator, &state, cell, 1);
    int slow = 0;
    for (core_ref i = 0; i < (core_ref)model->code.count; i++) {
        if (!evaluator->needed[i]) continue;
        slow += is_slow(&model->code.nodes[i], evaluator, i);
        found->is_safe &= is_safe(&model->code.nodes[i], evaluator->values[i][0], &group->stencil);
    }
    found->slow += slow;
    found->max_slow = BASE_MAX(found->max_slow, slow);
}

static bool sample(stencil_group *group, uint64_t time, sample_results *found, gridstep_error *err)
{
    const core_model *model = group->stencil.model;
    core_ref roots[CORE_MAX_ARRAYS] = {0};
    for (int i = 0; i < model->field_count; i++) roots[i] = model->arrays[i].next;
    reference_evaluator evaluator;
    if (!reference_evaluator_make(&evaluator, &model->code, roots, model->field_count, err))
        return false;
    const device_buffer buffers[BUFFERS] = {group->stepper.buffers[0], group->stepper.buffers[1],
                                            group->singles, group->constants};
    device_mapping maps[BUFFERS] = {0};
    bool ok = true;
    for (int i = 0; ok && i < BUFFERS; i++)
        ok = device_map(group->device, buffers[i], &maps[i], err);
    *found = (sample_results){.is_safe = true};
    for (uint64_t n = 0; ok && n < SAMPLED_CELLS; n++)
        sample_cell(group, maps, &evaluator, time, reference_absorb(time, n), found);
    for (int i = 0; i < BUFFERS; i++) device_unmap(group->device, maps[i]);
    int scaled = group->stencil.slots;
    for (size_t i = 0; i < model->code.count; i++)
        scaled += evaluator.needed[i] && is_product(model->code.nodes[i].op);
    reference_evaluator_free(&evaluator);

    /* One cell is enough to hold up its whole vector. */
    const device_profile *profile = device_describe(group->device);
    const double lanes = (profile->has_avx512 ? 64.0 : 32.0) / (double)core_type_size(model->type);
    const double slow_in_vector = BASE_MIN(lanes * found->slow / SAMPLED_CELLS, found->max_slow);
    found->loss =
        (slow_in_vector * profile->cpu.subnormal_seconds - scaled * profile->cpu.scaling_seconds) *
        (double)group->stencil.cells / lanes;
    return ok;
}

/* The steps until the next sample, in whole launches. A value that decays takes as long to become
 * subnormal as it took to stop being safe, so the steps so far say how many more can go unchecked.
 */
static uint64_t interval(const stencil_group *group, bool are_safe)
{
    const uint64_t threads = device_describe(group->device)->about.compute_units;
    const uint64_t work = BASE_MAX(group->plan.work / threads, 1);
    const uint64_t steps = BASE_CLAMP(group->subnormals.steps / (are_safe ? 1 : 6),
                                      MIN_INTERVAL / work, MAX_INTERVAL / work);
    return base_round_up(BASE_MAX(steps, 1), group->plan.depth);
}

static bool build_scaled(stencil_group *group, gridstep_report *report, gridstep_error *err)
{
    const double start = base_now();
    base_text source = {0};
    base_text_add(&source, "#define SCALED 1\n%s", group->plan.source.data);
    const bool ok = runtime_build(group->device, &source, &group->subnormals.scaled, err);
    report->seconds -= base_now() - start; /* the caller is timing the steps, without builds */
    return ok;
}

static bool choose_program(stencil_group *group, const runtime_run *run, uint64_t steps_left,
                           gridstep_error *err)
{
    stencil_subnormals *s = &group->subnormals;
    sample_results found;
    if (!sample(group, run->report->step + run->done, &found, err)) return false;
    const double loss = found.loss;
    s->due = s->steps + interval(group, found.is_safe);
    s->are_met = loss > 0;
    if (s->are_met && !s->scaled && group->plan.can_scale) {
        const uint64_t announced = group->steps_to_come - BASE_MIN(s->steps, group->steps_to_come);
        if (s->seconds_lost + loss * (double)BASE_MAX(steps_left, announced) >
                WORTH_A_BUILD_SECONDS &&
            !build_scaled(group, run->report, err))
            return false;
        s->seconds_lost += loss * (double)(s->due - s->steps);
    }
    s->uses_scaled = s->are_met && s->scaled;
    return true;
}

bool stencil_watch_subnormals(stencil_group *group, const runtime_run *run, uint64_t *steps,
                              gridstep_error *err)
{
    stencil_subnormals *s = &group->subnormals;
    if (!s->are_slow || !*steps || group->stencil.operations > MAX_OPERATIONS) return true;
    if (s->steps >= s->due && !choose_program(group, run, *steps, err)) return false;
    *steps = BASE_MIN(*steps, base_round_up(s->due - s->steps, group->plan.depth));
    s->steps += *steps;
    return true;
}
