/* The list of stencil families, and the direct one. */
#include "planner/stencils.h"

#include <math.h>

#include "planner/stencil_source.h"

const planner_stencil_family *planner_stencil_family_at(size_t index)
{
    static const planner_stencil_family *const all[] = {
        &planner_stencil_block, &planner_stencil_gpu, &planner_stencil_pipeline,
        &planner_stencil_box,   &planner_stencil_cpu, &planner_stencil_direct};
    return index < BASE_COUNT(all) ? all[index] : NULL;
}

bool planner_stencil_plan_by(const planner_stencil_family *family, const planner_stencil_job *job,
                             planner_stencil_plan *plan)
{
    const core_model *model = job->stencil->model;
    if (model->pass_count && !(family->takes_stages && model->stages)) return false;
    /* Unrolled, such arithmetic would be far too slow to compile. */
    if (codegen_has_soft_arithmetic(job->stencil) && family != &planner_stencil_direct)
        return false;
    planner_stencil_job own = *job;
    if (job->must_be_in_place) own.mode = PLANNER_ONE_STEP;
    planner_stencil_plan made;
    if (!family->plan(&own, &made)) return false;
    if (job->must_be_in_place && !made.in_place) {
        base_text_free(&made.source);
        return false;
    }
    *plan = made;
    plan->family = family;
    return true;
}

static planner_stencil_plan choose_fastest(const planner_stencil_job *job)
{
    planner_stencil_plan best = {.cycles = INFINITY};
    for (size_t i = 0; planner_stencil_family_at(i) && best.cycles > 0; i++) {
        const planner_stencil_family *family = planner_stencil_family_at(i);
        planner_stencil_plan plan;
        if (job->target.excluded_families >> i & 1 || !family->suits(&job->target) ||
            !planner_stencil_plan_by(family, job, &plan))
            continue;
        const bool is_better = plan.cycles < best.cycles;
        base_text_free(is_better ? &best.source : &plan.source);
        if (is_better) best = plan;
    }
    return best;
}

static bool is_brief(const planner_stencil_job *job, double cycles)
{
    return job->steps_to_come && cycles * (double)job->steps_to_come <=
                                     PLANNER_BRIEF_SECONDS * job->target.gpu.cycles_per_second;
}

planner_stencil_plan planner_stencil_choose(const planner_stencil_job *job)
{
    planner_stencil_plan fastest = choose_fastest(job);
    if (job->mode != PLANNER_FASTEST || !job->steps_to_come ||
        fastest.unrolled <= PLANNER_SLOW_BUILD)
        return fastest;
    planner_stencil_job plain_job = *job;
    plain_job.mode = PLANNER_ONE_STEP;
    planner_stencil_plan plain = choose_fastest(&plain_job);
    const bool will_do = is_brief(job, plain.cycles);
    base_text_free(will_do ? &fastest.source : &plain.source);
    return will_do ? plain : fastest;
}

/* A CPU's kernels take any number of steps, but their tiles are shaped for many. */
static bool refit_for_cpu(planner_stencil_job job, const planner_stencil_plan *plan,
                          planner_stencil_plan *other)
{
    if (job.mode == PLANNER_SYNCED || 2 * job.steps_at_a_time > plan->depth) return false;
    job.tunables = (planner_tunables){.depth = (uint32_t)job.steps_at_a_time};
    if (job.steps_at_a_time == 1) job.mode = PLANNER_ONE_STEP;
    return planner_stencil_plan_by(plan->family, &job, other);
}

bool planner_stencil_refit(const planner_stencil_job *job, const planner_stencil_plan *plan,
                           planner_stencil_plan *other)
{
    planner_stencil_job own = *job;
    own.must_be_out_of_place = true;
    if (plan->family == &planner_stencil_cpu) return refit_for_cpu(own, plan, other);
    if (!planner_stencil_plan_by(plan->family, &own, other)) return false;
    const bool is_better = planner_mean_cycles(job, other->cycles, other->depth) <
                           0.85 * planner_mean_cycles(job, plan->cycles, plan->depth);
    if (!is_better) base_text_free(&other->source);
    return is_better;
}

void planner_stencil_ops_source(const codegen_stencil *stencil, const codegen_layout *layout,
                                size_t group_size, base_text *source)
{
    planner_start_stencil(stencil, layout, group_size, 1, source);
    codegen_define(source, "FLUSHES", stencil->model->flushes && layout->copies);
    codegen_stencil_inits(stencil, source);
    planner_add_file(source, "init.cl");
    base_text_add(source, "#define FIELD_TYPES(CASE)");
    for (core_type type = 0; type < CORE_TYPES; type++)
        if (type == stencil->model->type || stencil->own_types >> type & 1)
            base_text_add(source, " CASE(%d)", type);
    base_text_add(source, "\n");
    planner_add_file(source, "reduce.cl");
}

/* Each term of a loop takes three 16-bit offsets and a number, in constant memory. */
static bool tables_fit(const planner_stencil_job *job)
{
    const codegen_stencil *stencil = job->stencil;
    return (uint64_t)stencil->operations * (6 + planner_number_bytes(stencil)) <=
           job->target.gpu.constant_bytes;
}

static bool plan_direct(const planner_stencil_job *job, planner_stencil_plan *plan)
{
    const codegen_stencil *stencil = job->stencil;
    const double busy = planner_direct_busy(job);
    /* Between barriers, loads bypass the compute unit's cache. */
    const double synced = 1.7 * busy + job->target.gpu.barrier_cycles;
    const double queued = planner_launch_cycles(job, busy);
    const bool syncs =
        planner_wants_barrier(job, busy) && (job->mode == PLANNER_SYNCED || synced < queued);
    *plan = (planner_stencil_plan){.depth = 1, .syncs = syncs, .cycles = syncs ? synced : queued};
    plan->in_place = !plan->syncs;
    /* Arithmetic in software gains nothing by unrolling, and would take many minutes to compile. */
    const bool is_soft = codegen_has_soft_arithmetic(stencil) || job->target.fma_missigns_zero;
    plan->has_loops =
        planner_is_wide(stencil) && (is_soft || is_brief(job, plan->cycles)) && tables_fit(job);
    planner_start_plan(job, job->target.group_size, 1, plan);
    planner_add_direct(stencil, &plan->full, plan);
    return true;
}

const planner_stencil_family planner_stencil_direct = {
    .name = "stencil-direct", .suits = planner_suits_all, .plan = plan_direct};
