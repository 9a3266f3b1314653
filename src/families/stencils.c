/* The list of stencil families, and the direct one. */
#include <math.h>

#include "families/stencil_source.h"

#define CYCLES_A_SECOND 1.7e9

const families_stencil_entry *families_stencil_at(size_t index)
{
    static const families_stencil_entry *const all[] = {
        &families_stencil_block, &families_stencil_gpu, &families_stencil_box,
        &families_stencil_cpu, &families_stencil_direct};
    return index < BASE_COUNT(all) ? all[index] : NULL;
}

bool families_stencil_plan_by(const families_stencil_entry *family, const families_stencil_job *job,
                              families_stencil_plan *plan)
{
    if (!family->plan(job, plan)) return false;
    plan->family = family;
    return true;
}

static families_stencil_plan choose_fastest(const families_stencil_job *job)
{
    families_stencil_plan best = {.cycles = INFINITY};
    for (size_t i = 0; families_stencil_at(i) && best.cycles > 0; i++) {
        const families_stencil_entry *family = families_stencil_at(i);
        families_stencil_plan plan;
        if (!family->suits(&job->target) || !families_stencil_plan_by(family, job, &plan)) continue;
        const bool is_better = plan.cycles < best.cycles;
        base_text_free(is_better ? &best.source : &plan.source);
        if (is_better) best = plan;
    }
    return best;
}

static bool is_brief(const families_stencil_job *job, double cycles)
{
    return job->steps_to_come &&
           cycles * (double)job->steps_to_come <= FAMILIES_BRIEF_SECONDS * CYCLES_A_SECOND;
}

families_stencil_plan families_stencil_choose(const families_stencil_job *job)
{
    families_stencil_plan fastest = choose_fastest(job);
    if (job->pace != FAMILIES_FASTEST || !job->steps_to_come ||
        fastest.unrolled <= FAMILIES_SLOW_BUILD)
        return fastest;
    families_stencil_job plain_job = *job;
    plain_job.pace = FAMILIES_ONE_STEP;
    families_stencil_plan plain = choose_fastest(&plain_job);
    const bool will_do = is_brief(job, plain.cycles);
    base_text_free(will_do ? &fastest.source : &plain.source);
    return will_do ? plain : fastest;
}

double families_leftover_seconds(const families_stencil_plan *plan, uint64_t steps)
{
    if (plan->rest_cycles <= 0) return 0;
    return (double)(steps % plan->depth) * plan->rest_cycles / CYCLES_A_SECOND;
}

bool families_stencil_refit(const families_stencil_job *job, families_stencil_plan *plan)
{
    families_stencil_plan other;
    if (!families_stencil_plan_by(plan->family, job, &other)) return false;
    const bool is_better = families_mean_cycles(job, other.cycles, other.depth) <
                           0.85 * families_mean_cycles(job, plan->cycles, plan->depth);
    base_text_free(is_better ? &plan->source : &other.source);
    if (is_better) *plan = other;
    return is_better;
}

size_t families_stencil_group_size(const families_target *target)
{
    return target->is_cpu ? 1 : BASE_MIN(256, target->largest_group);
}

/* A link of a loop takes three 16-bit offsets and a number, of a GPU's 64 KiB of constants. */
static bool tables_fit(const codegen_stencil *stencil)
{
    return (uint64_t)stencil->operations * (6 + families_number_bytes(stencil)) <= 48 << 10;
}

static bool plan_direct(const families_stencil_job *job, families_stencil_plan *plan)
{
    const codegen_stencil *stencil = job->stencil;
    const double busy = families_direct_busy(job);
    *plan = (families_stencil_plan){1, .syncs = families_wants_barrier(job, busy),
                                    .cycles = families_round_cycles(job, busy)};
    plan->has_loops =
        families_is_wide(stencil) && is_brief(job, plan->cycles) && tables_fit(stencil);
    families_start_plan(job, families_stencil_group_size(&job->target), 1, plan);
    families_add_direct(stencil, &plan->full, plan);
    return true;
}

const families_stencil_entry families_stencil_direct = {"stencil-direct", families_suits_all,
                                                        plan_direct};
