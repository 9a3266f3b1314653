/* Plans for kernels/families/stencil_gpu.cl. Of the layouts, depths and cuts that fit, it takes
 * those that a cost model finds quickest. On an H200 the model is mostly within a fifth. It
 * underrates updates whose cells share terms. */
#include <math.h>

#include "planner/lanes.h"
#include "planner/stencil_gpu_shape.h"

enum {
    MAX_DEPTH = 12,
    MAX_WAVES = 8, /* of groups, one after another on a compute unit */
};

/* Of the cycles that are estimated, those that a large grid with no constants really takes. It
 * matters only against other families. */
#define UNCACHED_SHARE 0.8

typedef planner_gpu_shape shape;

typedef struct {
    shape shape;
    double busy, cycles; /* of a round's work, and for each step */
    double mean_cycles;  /* with the steps that are left over */
} choice;

static bool suits(const device_profile *target)
{
    return !target->is_cpu && target->largest_group >= target->gpu.safe_lanes;
}

/* ---- Time ---- */

/* The groups that a compute unit holds at once. Each quarter of it has its own registers. */
static uint64_t resident_groups(const device_gpu_profile *gpu, const shape *s, uint64_t registers)
{
    const uint64_t warps = 4 * (gpu->unit_registers / 4 / gpu->warp_lanes / registers);
    return warps * gpu->warp_lanes / s->group;
}

/* The planes that a group steps before the first plane of its tile comes out. */
static uint64_t lead_of(const codegen_stencil *stencil, const shape *s)
{
    return s->depth * (planner_reach(stencil).planes + s->lag);
}

/* The tiles across a plane of all the members. */
static uint64_t columns_of(const codegen_stencil *stencil, const shape *s)
{
    const planner_extent grid = planner_grid_extent(stencil);
    return base_ceil_div(grid.x, s->tile.x) * base_ceil_div(grid.rows, s->tile.rows) *
           planner_grid_count(stencil);
}

/* The cycles for one plane of each of a compute unit's groups. In a cycle the unit issues
 * instructions for four warps, and exchanges words for one. Both overlap with memory, though never
 * perfectly. */
static double plane_cycles(const device_gpu_profile *gpu, const shape *s, uint64_t groups)
{
    if (!groups) return 0;
    const uint64_t warps = groups * s->group / gpu->warp_lanes;
    const double issuing = 1.05 * (double)base_ceil_div(warps, 4) * s->instructions;
    const double exchanging = (double)warps * s->exchanges;
    const double moving = (double)(groups * s->group) * s->bytes / gpu->bytes_per_cycle;
    /* Extra stores delay a barrier. A few pass unnoticed, unless a single buffer needs two
     * barriers. */
    const double delaying =
        s->buffers == 1 ? 2 * s->extra_pieces : fmax(s->extra_pieces - gpu->plane_free_pieces, 0);
    const double barrier = gpu->plane_barrier_cycles + delaying * gpu->plane_piece_cycles;
    const double waiting = 0.22 * s->instructions +
                           (s->is_cached ? gpu->plane_l2_cycles : gpu->plane_memory_cycles) +
                           (s->messages ? barrier : 0);
    return cbrt(pow(issuing, 3) + pow(exchanging, 3) + pow(moving, 3)) + waiting;
}

/* The cycles of the busiest compute unit, if it holds `together` groups at once. */
static double busy_cycles(const planner_stencil_job *job, const shape *s, uint64_t together)
{
    const codegen_stencil *stencil = job->stencil;
    const uint64_t cuts = base_ceil_div(planner_grid_extent(stencil).planes, s->tile.planes);
    const uint64_t each =
        base_ceil_div(columns_of(stencil, s) * cuts, job->target.about.compute_units);
    const uint64_t waves = each / together;
    return job->target.gpu.task_memory_cycles +
           (double)(s->tile.planes + lead_of(stencil, s)) *
               ((double)waves * plane_cycles(&job->target.gpu, s, together) +
                plane_cycles(&job->target.gpu, s, each % together));
}

/* ---- Choosing ---- */

/* Cuts the planes into about `cuts` tiles, each a whole number of unrolled iterations. */
static choice cut(const planner_stencil_job *job, shape s, uint64_t cuts)
{
    const device_gpu_profile *gpu = &job->target.gpu;
    const uint64_t planes = planner_grid_extent(job->stencil).planes;
    const uint64_t lead = lead_of(job->stencil, &s),
                   together = resident_groups(gpu, &s, s.register_limit);
    s.tile.planes = base_round_up(base_ceil_div(planes, cuts) + lead, s.unroll_planes) - lead;
    double busy = busy_cycles(job, &s, together);
    /* Only NVIDIA's compiler can be held to a register limit. For another, average in the worst
     * case. */
    if (!job->target.has_ptx)
        busy = (busy + busy_cycles(job, &s, resident_groups(gpu, &s, gpu->lane_registers))) / 2;
    if (together > gpu->barrier_groups && planner_wants_barrier(job, busy))
        busy = busy_cycles(job, &s, gpu->barrier_groups);
    const double cycles = planner_round_cycles(job, busy) / (double)s.depth;
    return (choice){s, busy, cycles, planner_mean_cycles(job, cycles, s.depth)};
}

/* Each cut wastes some leading planes, and too few tiles leave compute units idle. */
static choice cut_best(const planner_stencil_job *job, shape s)
{
    const uint64_t columns = columns_of(job->stencil, &s);
    uint64_t best = 1;
    double smallest = INFINITY;
    for (uint64_t each = 1;
         each <= MAX_WAVES * resident_groups(&job->target.gpu, &s, s.register_limit); each++) {
        const uint64_t cuts = BASE_MAX(each * job->target.about.compute_units / columns, 1);
        const double busy = cut(job, s, cuts).busy;
        if (busy < smallest) best = cuts;
        smallest = BASE_MIN(smallest, busy);
    }
    const uint32_t percentage = job->tunables.pieces;
    return cut(job, s, percentage ? base_ceil_div(best * percentage, 100) : best);
}

/* A 1D grid has no layout, since stencil_block.cl steps it with far less waste. */
static const planner_layout *layout_at(int axes, size_t index)
{
    static const planner_layout flat_layouts[] = {{4, 1, 128, 1}, {4, 1, 64, 1}, {4, 1, 32, 1},
                                                  {2, 1, 128, 1}, {2, 1, 64, 1}, {2, 1, 32, 1},
                                                  {1, 1, 128, 1}};
    static const planner_layout solids[] = {
        {4, 4, 16, 16}, {4, 4, 32, 8},  {4, 5, 32, 8},  {4, 2, 16, 16}, {2, 5, 32, 8},
        {2, 4, 32, 8},  {2, 4, 16, 16}, {2, 3, 16, 16}, {2, 2, 16, 16}, {2, 1, 16, 16}};
    if (axes == 2) return index < BASE_COUNT(flat_layouts) ? &flat_layouts[index] : NULL;
    return axes == 3 && index < BASE_COUNT(solids) ? &solids[index] : NULL;
}

static void evaluate_layouts(const planner_stencil_job *job, uint64_t depth, choice *best)
{
    const uint32_t only = job->tunables.shape;
    const planner_layout *layout;
    for (size_t i = 0; (layout = layout_at(job->stencil->model->axes, i)); i++) {
        shape s;
        if ((only && only != i + 1) || !planner_make_gpu_shape(job, *layout, depth, &s)) continue;
        const choice candidate_choice = cut_best(job, s);
        if (candidate_choice.mean_cycles < best->mean_cycles) *best = candidate_choice;
    }
}

/* The result's depth is 0 if nothing fits. */
static choice choose(const planner_stencil_job *job)
{
    const uint32_t tuned = job->tunables.depth;
    const uint64_t limit = tuned ? tuned : MAX_DEPTH;
    choice best = {.mean_cycles = INFINITY};
    for (uint64_t depth = limit; depth >= BASE_MAX(tuned, 2); depth--)
        evaluate_layouts(job, depth, &best);
    return best;
}

static bool plan(const planner_stencil_job *job, planner_stencil_plan *out)
{
    const codegen_stencil *stencil = job->stencil;
    if (job->mode == PLANNER_ONE_STEP || stencil->edge_code.failure) return false;
    const choice best = choose(job);
    const shape *s = &best.shape;
    if (!s->depth) return false;

    *out = (planner_stencil_plan){
        .depth = (uint32_t)s->depth,
        .cycles = best.cycles * (s->is_cached || stencil->uses_position ? 1 : UNCACHED_SHARE),
        .rest_seconds = planner_rest_cycles(job) / job->target.gpu.cycles_per_second,
        .unrolled = s->unrolled,
        .syncs = planner_wants_barrier(job, best.busy)};
    base_text *source = &out->source;
    if (job->target.has_ptx) codegen_define(source, "MAX_REGISTERS", s->register_limit);
    planner_start_plan(job, s->group, 1, out);
    planner_add_tiles(stencil, s->tile, out);
    planner_define_gpu_shape(job, s, source);
    planner_add_lanes(&job->target, s->group, source);
    planner_add_patches(stencil, s->run.x, source);
    planner_add_file(source, "stencil_gpu_halo.cl");
    planner_add_file(source, "stencil_gpu.cl");
    planner_add_advance(stencil, &out->full, "step_tile", out);

    out->rest.group_size = job->target.group_size;
    base_text_add(source, "#undef GROUP\n#define GROUP %zu\n", out->rest.group_size);
    planner_add_direct(stencil, &out->rest, out);
    return true;
}

const planner_stencil_family planner_stencil_gpu = {
    .name = "stencil-gpu", .suits = suits, .plan = plan};
