#include "planner/passes.h"

#include <stdlib.h>

#include "compiler/codegen/passes.h"
#include "planner/convolve.h"
#include "planner/stencil_source.h"

enum {
    MAX_PASSES = 1 << 14,
    LONE_GROUP_CELLS = 4, /* for each lane, that take less time than a launch does */
    SYNCED_CELLS = 64,    /* for each lane, up to which waiting is quicker than a launch */
    MIN_PACKET_ROW = 32,
    MAX_PACKET_OPERATIONS = 400,
    OBSERVER_OPERATIONS = 15,
    SMALL_SAMPLE_POINTS = 2048,
    SMALL_INJECTION_POINTS = 2,
    MAX_SHARED_POINTS = 1 << 19,
    PASS_OVERHEAD_CELLS = 256
};

/* The work-groups of each of a GPU's compute units. With PTX they are held to their share of the
 * registers, so all run at once. A transform hides its waits best with more and smaller shares. */
static uint64_t groups_per_unit(const planner_stencil_job *job, bool syncs)
{
    if (!job->target.has_ptx) return syncs ? 1 : 4;
    return job->stencil->model->type == CORE_FLOAT32 && planner_convolution_work(job->stencil) ? 4
                                                                                               : 2;
}

/* Unless that is asked for, groups wait for each other only on NVIDIA, as with the grid barrier. */
static bool wants_to_sync(const planner_stencil_job *job, uint64_t cells)
{
    const device_profile *target = &job->target;
    const uint64_t members = job->stencil->member_count, units = target->about.compute_units;
    return members < units && (job->mode == PLANNER_SYNCED ||
                               (job->mode == PLANNER_FASTEST && target->has_ptx &&
                                cells * members <= SYNCED_CELLS * units * target->group_size));
}

/* The cells that a GPU's lane takes at once. A small grid needs all the lanes that it can get. */
static uint64_t packet_for(const planner_stencil_job *job)
{
    const codegen_stencil *stencil = job->stencil;
    const device_profile *target = &job->target;
    if (target->group_size == 1 || stencil->sizes_differ || stencil->max_size[0] < MIN_PACKET_ROW ||
        stencil->cells < 4 * target->about.compute_units * target->group_size)
        return 1;
    return PLANNER_PACKET_BYTES / planner_number_bytes(stencil);
}

static size_t groups_for(const planner_stencil_job *job, uint64_t cells, uint64_t work, bool syncs)
{
    const device_profile *target = &job->target;
    const uint64_t members = job->stencil->member_count, units = target->about.compute_units;
    if (target->group_size == 1)
        return planner_must_share(job)
                   ? units
                   : BASE_CLAMP(2 * work / target->cpu.thread_stencil_work, 1,
                                syncs ? units / members : base_ceil_div(units, members));
    const uint64_t needed = base_ceil_div(cells, target->group_size);
    if (needed <= LONE_GROUP_CELLS && job->mode != PLANNER_ONE_STEP) return 1;
    const uint64_t all = groups_per_unit(job, syncs) * units;
    return BASE_MIN(needed, syncs ? all / members : base_ceil_div(all, members));
}

/* A launch that can take many passes takes as many as fit in about 10 ms. */
static void plan_launches(const planner_stencil_job *job, const planner_passes_options *options,
                          uint64_t operations, planner_passes *plan)
{
    const codegen_stencil *stencil = job->stencil;
    const device_profile *target = &job->target;
    const uint64_t cells =
        (uint64_t)(stencil->max_size[0] * stencil->max_size[1] * stencil->max_size[2]);
    const uint64_t work = BASE_MAX(base_saturating_mul(cells + PASS_OVERHEAD_CELLS, operations),
                                   planner_convolution_work(stencil));
    plan->group_size = target->group_size;
    const bool syncs = !options->leaves_open && wants_to_sync(job, cells);
    plan->groups = groups_for(job, cells, work, syncs);
    /* Only on these devices is one group known to see what the others have just stored. */
    plan->last_group_ends =
        plan->groups > 1 && !options->leaves_open && (syncs || target->has_ptx || target->is_cpu);
    plan->syncs = syncs && plan->last_group_ends;
    const uint64_t turns = base_ceil_div(stencil->member_count, target->about.compute_units);
    const uint64_t fit = target->cpu.launch_stencil_work * plan->groups / work / turns;
    plan->max_passes = (plan->groups > 1 && !plan->syncs) || job->mode == PLANNER_ONE_STEP
                           ? 1
                           : (uint32_t)BASE_CLAMP(fit, 1, MAX_PASSES);
    plan->work = base_saturating_mul(work / 4 + 1, plan->max_passes * stencil->member_count);
}

static size_t width_for(const planner_stencil_job *job, uint64_t operations)
{
    if (job->target.group_size > 1 || operations > PLANNER_MAX_IN_VECTORS ||
        codegen_has_soft_arithmetic(job->stencil))
        return 1;
    const uint64_t bytes = job->target.has_avx512 ? PLANNER_AVX512_BYTES : PLANNER_VECTOR_BYTES;
    const uint64_t width = bytes / planner_number_bytes(job->stencil);
    return (uint64_t)job->stencil->max_size[0] < width ? 1 : width;
}

static void write_source(const planner_stencil_job *job, const codegen_layout *layout,
                         const planner_passes_options *options, const codegen_pass *all,
                         size_t width, planner_passes *plan)
{
    const codegen_stencil *stencil = job->stencil;
    base_text *source = &plan->source;
    if (job->target.has_ptx)
        base_text_add(source, "#define MAX_REGISTERS %03d\n",
                      (int)(job->target.gpu.unit_registers / job->target.gpu.safe_lanes /
                            groups_per_unit(job, true)));
    codegen_define(source, "PTX", job->target.has_ptx);
    codegen_define(source, "REDUX", job->target.has_ptx && job->target.has_redux);
    codegen_define(source, "MAY_SET_MODE", !stencil->needs_subnormals);
    codegen_define(source, "REDUCTIONS", (uint64_t)plan->reductions);
    codegen_define(source, "OBSERVED", (uint64_t)plan->observed);
    codegen_define(source, "LAST_GROUP_ENDS", plan->last_group_ends);
    codegen_define(source, "SYNCS", plan->syncs);
    const bool is_vast =
        stencil->max_size[0] * stencil->max_size[1] * stencil->max_size[2] > INT32_MAX;
    base_text_add(source, "#define CELL_INDEX %s\n", is_vast ? "ulong" : "uint");
    planner_start_stencil(stencil, layout, plan->group_size, width, source);
    planner_add_file(source, "passes.h");
    planner_add_file(source, "reductions.cl");
    planner_add_file(source, "pass_arrays.cl");
    const uint64_t packet = packet_for(job);
    codegen_define(source, "PACKET", packet);
    if (packet > 1) planner_add_file(source, "pass_packets.cl");
    for (int i = 0; i < stencil->model->pass_count; i++) {
        if (!all[i].has_cells || stencil->model->passes[i].kind == CORE_PASS_CONVOLVE) continue;
        const bool has_points = core_pass_has_points(&stencil->model->passes[i]);
        if (has_points) {
            codegen_pass_points(stencil, i, !all[i].is_small, source);
        } else {
            codegen_define(source, "PASS_PACKETS",
                           packet > 1 && all[i].operations <= MAX_PACKET_OPERATIONS);
            codegen_pass_cells(stencil, i, &all[i], source);
        }
        planner_add_file(source, has_points ? "pass_points.cl" : "pass_cells.cl");
    }
    plan->scratch_bytes = planner_add_convolutions(job, plan->groups, source);
    if (plan->observed) {
        codegen_define(source, "DIGESTS", options->digests);
        codegen_pass_observer(stencil, options->fields, options->field_count, all, source);
        planner_add_file(source, "digest_terms.cl");
        planner_add_file(source, "pass_observer.cl");
    }
    planner_add_file(source, "pass_partials.cl");
    planner_add_file(source, "pass_groups.cl");
    codegen_pass_control(stencil, all, source);
    planner_add_file(source, "passes.cl");
}

/* Whether a pass is outside every loop. */
static bool runs_once(const core_model *model, int pass)
{
    for (int i = 0; i < model->pass_count; i++)
        if (model->passes[i].kind == CORE_PASS_JUMP &&
            (i < pass) == (model->passes[i].target > pass))
            return false;
    return true;
}

/* The last pass that stores a field, if that is an update which each step runs once; or CORE_NONE.
 */
static int find_last_update(const core_model *model)
{
    int last = CORE_NONE;
    for (int i = 0; i < model->pass_count; i++)
        for (int n = 0; n < model->passes[i].store_count; n++) {
            const core_store store = model->passes[i].stores[n];
            if (store.kind == CORE_TO_ARRAY && store.index < model->field_count) last = i;
        }
    const bool is_update = last != CORE_NONE && model->passes[last].kind == CORE_PASS_UPDATE;
    return is_update && runs_once(model, last) ? last : CORE_NONE;
}

/* Sharing out an injection's cells takes time that grows as the square of the points. */
static bool is_small(const planner_stencil_job *job, const core_pass *pass, bool is_serial)
{
    if (!core_pass_has_points(pass)) return false;
    int64_t points = 0;
    for (size_t i = 0; i < job->stencil->member_count; i++)
        points = BASE_MAX(
            points, core_table_shape(job->stencil->members[i], pass->points, CORE_TABLE_ROWS));
    if (pass->kind == CORE_PASS_SAMPLE) return points <= SMALL_SAMPLE_POINTS;
    return is_serial || job->target.group_size == 1 || points <= SMALL_INJECTION_POINTS ||
           points > MAX_SHARED_POINTS;
}

static bool analyse(const planner_stencil_job *job, const codegen_layout *layout,
                    const planner_passes_options *options, int observed, codegen_pass *all)
{
    const codegen_stencil *stencil = job->stencil;
    const core_model *model = stencil->model;
    bool fuses = options->fuses;
    for (int i = 0; i < model->field_count; i++) fuses &= !model->arrays[i].own_type;
    const int fused = fuses ? find_last_update(model) : CORE_NONE;
    for (int i = 0; i < model->pass_count; i++) {
        if (!codegen_analyse_pass(stencil, &model->passes[i], &all[i])) return false;
        all[i].is_small = is_small(job, &model->passes[i], all[i].is_serial);
        all[i].flips = options->flips_all && all[i].has_cells
                           ? codegen_first_slots(stencil->slots)
                           : codegen_flips_with_copies(layout, all[i].flips);
        if (i == fused || model->passes[i].kind == CORE_PASS_TICK) all[i].observed = observed;
        all[i].operations += OBSERVER_OPERATIONS * all[i].observed;
    }
    return true;
}

static uint64_t count_passes(const core_model *model, const codegen_pass *all,
                             const planner_passes *plan)
{
    uint64_t count = 0;
    bool is_observed = false;
    for (int i = 0; i < model->pass_count; i++) {
        if (model->passes[i].condition != CORE_NONE) return 0;
        count += (all[i].has_cells || (all[i].observed && !is_observed)) &&
                 !(all[i].is_small && plan->last_group_ends);
        is_observed |= all[i].observed > 0;
    }
    return count;
}

planner_passes planner_plan_passes(const planner_stencil_job *job, const codegen_layout *layout,
                                   const planner_passes_options *options)
{
    const core_model *model = job->stencil->model;
    planner_passes plan = {.reductions = 1,
                           .observed = options->digests ? 1 : options->field_count};
    codegen_pass *all = calloc((size_t)model->pass_count, sizeof *all);
    plan.source.failed = !all || !analyse(job, layout, options, plan.observed, all);
    uint64_t operations = 1;
    for (int i = 0; !plan.source.failed && i < model->pass_count; i++) {
        operations = BASE_MAX(operations, (uint64_t)all[i].operations);
        plan.reductions = BASE_MAX(plan.reductions, all[i].reductions + all[i].observed);
    }
    plan_launches(job, options, operations, &plan);
    if (!plan.source.failed) {
        plan.passes_per_step = count_passes(model, all, &plan);
        write_source(job, layout, options, all, width_for(job, operations), &plan);
    }
    free(all);
    return plan;
}
