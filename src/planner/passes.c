#include "planner/passes.h"

#include <stdlib.h>

#include "compiler/codegen/passes.h"
#include "planner/convolve.h"
#include "planner/stencil_source.h"

enum {
    MAX_PASSES = 1 << 14,
    GROUPS_PER_UNIT = 4,  /* of a GPU; each has to merge the partial results of all */
    LONE_GROUP_CELLS = 4, /* for each lane, that take less time than a launch does */
    PASS_OVERHEAD_CELLS = 256
};

static size_t groups_for(const planner_stencil_job *job, uint64_t cells, uint64_t work)
{
    const device_profile *target = &job->target;
    const uint64_t members = job->stencil->member_count, units = target->about.compute_units;
    if (target->group_size == 1)
        return BASE_CLAMP(2 * work / target->cpu.thread_stencil_work, 1,
                          base_ceil_div(units, members));
    const uint64_t needed = base_ceil_div(cells, target->group_size);
    if (needed <= LONE_GROUP_CELLS && job->mode != PLANNER_ONE_STEP) return 1;
    return BASE_MIN(needed, base_ceil_div(GROUPS_PER_UNIT * units, members));
}

/* A lone work-group takes as many passes as fit in about 10 ms. */
static void plan_launches(const planner_stencil_job *job, uint64_t operations, planner_passes *plan)
{
    const codegen_stencil *stencil = job->stencil;
    const device_profile *target = &job->target;
    const uint64_t cells =
        (uint64_t)(stencil->max_size[0] * stencil->max_size[1] * stencil->max_size[2]);
    const uint64_t work = BASE_MAX(base_saturating_mul(cells + PASS_OVERHEAD_CELLS, operations),
                                   planner_convolution_work(stencil));
    plan->group_size = target->group_size;
    plan->groups = groups_for(job, cells, work);
    const uint64_t turns = base_ceil_div(stencil->member_count, target->about.compute_units);
    const uint64_t fit = target->cpu.launch_stencil_work / work / turns;
    plan->max_passes = plan->groups > 1 || job->mode == PLANNER_ONE_STEP
                           ? 1
                           : (uint32_t)BASE_CLAMP(fit, 1, MAX_PASSES);
    plan->work = base_saturating_mul(work / 4 + 1, plan->max_passes * stencil->member_count);
}

static size_t width_for(const planner_stencil_job *job, uint64_t operations)
{
    if (job->target.group_size > 1 || operations > PLANNER_MAX_IN_VECTORS) return 1;
    const uint64_t bytes = job->target.has_avx512 ? PLANNER_AVX512_BYTES : PLANNER_VECTOR_BYTES;
    const uint64_t width = bytes / planner_number_bytes(job->stencil);
    return (uint64_t)job->stencil->max_size[0] < width ? 1 : width;
}

static void write_source(const planner_stencil_job *job, const codegen_pass *all, size_t width,
                         planner_passes *plan)
{
    const codegen_stencil *stencil = job->stencil;
    base_text *source = &plan->source;
    codegen_define(source, "PTX", job->target.has_ptx);
    codegen_define(source, "MAY_SET_MODE", !stencil->needs_subnormals);
    codegen_define(source, "REDUCTIONS", (uint64_t)plan->reductions);
    const bool is_vast =
        stencil->max_size[0] * stencil->max_size[1] * stencil->max_size[2] > INT32_MAX;
    base_text_add(source, "#define CELL_INDEX %s\n", is_vast ? "ulong" : "uint");
    planner_limit_convolutions(job, source);
    planner_start_stencil(stencil, plan->group_size, width, source);
    planner_add_file(source, "passes.h");
    planner_add_file(source, "reductions.cl");
    planner_add_file(source, "pass_arrays.cl");
    for (int i = 0; i < stencil->model->pass_count; i++) {
        if (!all[i].has_cells || stencil->model->passes[i].kind == CORE_PASS_CONVOLVE) continue;
        const bool has_points = core_pass_has_points(&stencil->model->passes[i]);
        if (has_points)
            codegen_pass_points(stencil, i, source);
        else
            codegen_pass_cells(stencil, i, &all[i], source);
        planner_add_file(source, has_points ? "pass_points.cl" : "pass_cells.cl");
    }
    planner_add_convolutions(job, plan);
    codegen_pass_control(stencil, all, source);
    planner_add_file(source, "passes.cl");
}

planner_passes planner_plan_passes(const planner_stencil_job *job)
{
    const core_model *model = job->stencil->model;
    planner_passes plan = {.reductions = 1};
    codegen_pass *all = calloc((size_t)model->pass_count, sizeof *all);
    plan.source.failed = !all;
    uint64_t operations = 1;
    bool has_conditions = false;
    for (int i = 0; all && i < model->pass_count; i++) {
        plan.source.failed |= !codegen_analyse_pass(job->stencil, i, &all[i]);
        operations = BASE_MAX(operations, (uint64_t)all[i].operations);
        plan.reductions = BASE_MAX(plan.reductions, all[i].reductions);
        plan.passes_per_step += all[i].has_cells;
        has_conditions |= model->passes[i].condition != CORE_NONE;
    }
    if (has_conditions) plan.passes_per_step = 0;
    plan_launches(job, operations, &plan);
    if (!plan.source.failed) write_source(job, all, width_for(job, operations), &plan);
    free(all);
    return plan;
}
