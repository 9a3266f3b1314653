/* The list of stencil families, and the direct one. */
#include <math.h>

#include "planner/stencil_source.h"

#define CYCLES_A_SECOND 1.7e9

const planner_stencil_entry *planner_stencil_at(size_t index)
{
    static const planner_stencil_entry *const all[] = {&planner_stencil_block, &planner_stencil_gpu,
                                                       &planner_stencil_box, &planner_stencil_cpu,
                                                       &planner_stencil_direct};
    return index < BASE_COUNT(all) ? all[index] : NULL;
}

bool planner_stencil_plan_by(const planner_stencil_entry *family, const planner_stencil_job *job,
                             planner_stencil_plan *plan)
{
    if (!family->plan(job, plan)) return false;
    plan->family = family;
    return true;
}

static planner_stencil_plan choose_fastest(const planner_stencil_job *job)
{
    planner_stencil_plan best = {.cycles = INFINITY};
    for (size_t i = 0; planner_stencil_at(i) && best.cycles > 0; i++) {
        const planner_stencil_entry *family = planner_stencil_at(i);
        planner_stencil_plan plan;
        if (!family->suits(&job->target) || !planner_stencil_plan_by(family, job, &plan)) continue;
        const bool is_better = plan.cycles < best.cycles;
        base_text_free(is_better ? &best.source : &plan.source);
        if (is_better) best = plan;
    }
    return best;
}

static bool is_brief(const planner_stencil_job *job, double cycles)
{
    return job->steps_to_come &&
           cycles * (double)job->steps_to_come <= PLANNER_BRIEF_SECONDS * CYCLES_A_SECOND;
}

planner_stencil_plan planner_stencil_choose(const planner_stencil_job *job)
{
    planner_stencil_plan fastest = choose_fastest(job);
    if (job->pace != PLANNER_FASTEST || !job->steps_to_come ||
        fastest.unrolled <= PLANNER_SLOW_BUILD)
        return fastest;
    planner_stencil_job plain_job = *job;
    plain_job.pace = PLANNER_ONE_STEP;
    planner_stencil_plan plain = choose_fastest(&plain_job);
    const bool will_do = is_brief(job, plain.cycles);
    base_text_free(will_do ? &fastest.source : &plain.source);
    return will_do ? plain : fastest;
}

double planner_leftover_seconds(const planner_stencil_plan *plan, uint64_t steps)
{
    if (plan->rest_cycles <= 0) return 0;
    return (double)(steps % plan->depth) * plan->rest_cycles / CYCLES_A_SECOND;
}

bool planner_stencil_refit(const planner_stencil_job *job, planner_stencil_plan *plan)
{
    planner_stencil_plan other;
    if (!planner_stencil_plan_by(plan->family, job, &other)) return false;
    const bool is_better = planner_mean_cycles(job, other.cycles, other.depth) <
                           0.85 * planner_mean_cycles(job, plan->cycles, plan->depth);
    base_text_free(is_better ? &plan->source : &other.source);
    if (is_better) *plan = other;
    return is_better;
}

size_t planner_stencil_group_size(const planner_target *target)
{
    return target->is_cpu ? 1 : BASE_MIN(256, target->largest_group);
}

/* A link of a loop takes three 16-bit offsets and a number, of a GPU's 64 KiB of constants. */
static bool tables_fit(const codegen_stencil *stencil)
{
    return (uint64_t)stencil->operations * (6 + planner_number_bytes(stencil)) <= 48 << 10;
}

static bool plan_direct(const planner_stencil_job *job, planner_stencil_plan *plan)
{
    const codegen_stencil *stencil = job->stencil;
    const double busy = planner_direct_busy(job);
    *plan = (planner_stencil_plan){1, .syncs = planner_wants_barrier(job, busy),
                                   .cycles = planner_round_cycles(job, busy)};
    plan->has_loops =
        planner_is_wide(stencil) && is_brief(job, plan->cycles) && tables_fit(stencil);
    planner_start_plan(job, planner_stencil_group_size(&job->target), 1, plan);
    planner_add_direct(stencil, &plan->full, plan);
    return true;
}

const planner_stencil_entry planner_stencil_direct = {"stencil-direct", planner_suits_all,
                                                      plan_direct};
