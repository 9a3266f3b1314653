/* Plans for kernels/families/stencil_gpu.cl. Of the layouts, depths and cuts that fit, it takes
 * those that a model of a GPU finds quickest. On an H200 the model is mostly within a fifth. It
 * underrates updates whose cells share terms. */
#include <math.h>

#include "planner/lanes.h"
#include "planner/stencil_gpu_shape.h"

enum {
    MAX_DEPTH = 12,
    MAX_WAVES = 8,        /* of groups, one after another on a compute unit */
    CREW_GROUPS = 8,      /* on a compute unit; see crew_for in src/runtime/stepper.c */
    BYTES_PER_CYCLE = 13, /* a compute unit's share of what memory moves */
    CACHE_WAIT = 30,      /* cycles in each plane that nothing hides */
    MEMORY_WAIT = 130,
    BARRIER_WAIT = 50,
};

typedef planner_gpu_shape shape;

typedef struct {
    shape shape;
    double busy, cycles; /* of a round's work, and for each step */
    double mean_cycles;  /* with the steps that are left over */
} choice;

static bool suits(const planner_target *target)
{
    return !target->is_cpu && target->largest_group >= 256;
}

/* ---- Time ---- */

/* The groups that a compute unit holds at once. Each quarter of it has its own registers. */
static uint64_t resident_groups(const shape *s, uint64_t registers)
{
    const uint64_t warps = 4 * (PLANNER_REGISTERS / 4 / PLANNER_WARP / registers);
    return warps * PLANNER_WARP / s->group;
}

/* The planes that a group steps before its tile's first comes out. */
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

/* For a plane of each of a compute unit's groups. In a cycle it issues instructions for four warps,
 * and trades for one. Those and memory overlap, though never perfectly. */
static double plane_cycles(const shape *s, uint64_t groups)
{
    if (!groups) return 0;
    const uint64_t warps = groups * s->group / PLANNER_WARP;
    const double issuing = 1.05 * (double)base_ceil_div(warps, 4) * s->instructions;
    const double trading = (double)warps * s->trades;
    const double moving = (double)(groups * s->group) * s->bytes / BYTES_PER_CYCLE;
    const double waiting = 0.22 * s->instructions + (s->is_cached ? CACHE_WAIT : MEMORY_WAIT) +
                           (s->letters ? BARRIER_WAIT : 0);
    return cbrt(pow(issuing, 3) + pow(trading, 3) + pow(moving, 3)) + waiting;
}

/* Of the busiest compute unit, if it holds so many groups together. */
static double busy_cycles(const planner_stencil_job *job, const shape *s, uint64_t together)
{
    const codegen_stencil *stencil = job->stencil;
    const uint64_t cuts = base_ceil_div(planner_grid_extent(stencil).planes, s->tile.planes);
    const uint64_t each = base_ceil_div(columns_of(stencil, s) * cuts, job->target.compute_units);
    const uint64_t waves = each / together;
    return PLANNER_MEMORY_WAIT +
           (double)(s->tile.planes + lead_of(stencil, s)) *
               ((double)waves * plane_cycles(s, together) + plane_cycles(s, each % together));
}

/* ---- Choosing ---- */

/* Cuts the planes into about so many tiles, each of whole turns. */
static choice cut(const planner_stencil_job *job, shape s, uint64_t cuts)
{
    const uint64_t planes = planner_grid_extent(job->stencil).planes;
    const uint64_t lead = lead_of(job->stencil, &s), together = resident_groups(&s, s.allowance);
    s.tile.planes = base_round_up(base_ceil_div(planes, cuts) + lead, s.turn) - lead;
    double busy = busy_cycles(job, &s, together);
    /* Only NVIDIA's compiler can be held to an allowance. With another, hedge. */
    if (!job->target.has_ptx)
        busy = (busy + busy_cycles(job, &s, resident_groups(&s, PLANNER_MAX_REGISTERS))) / 2;
    if (together > CREW_GROUPS && planner_wants_barrier(job, busy))
        busy = busy_cycles(job, &s, CREW_GROUPS);
    const double cycles = planner_round_cycles(job, busy) / (double)s.depth;
    return (choice){s, busy, cycles, planner_mean_cycles(job, cycles, s.depth)};
}

/* A cut wastes a lead of planes, and too few tiles leave compute units idle. */
static choice cut_best(const planner_stencil_job *job, shape s)
{
    if (job->strips) return cut(job, s, job->strips);
    const uint64_t columns = columns_of(job->stencil, &s);
    uint64_t best = 1;
    double least = INFINITY;
    for (uint64_t each = 1; each <= MAX_WAVES * resident_groups(&s, s.allowance); each++) {
        const uint64_t cuts = BASE_MAX(each * job->target.compute_units / columns, 1);
        const double busy = cut(job, s, cuts).busy;
        if (busy < least) best = cuts;
        least = BASE_MIN(least, busy);
    }
    const uint32_t percentage = job->target.knobs.pieces;
    return cut(job, s, percentage ? base_ceil_div(best * percentage, 100) : best);
}

/* A line has none: stencil_block.cl holds one with far less waste. */
static const planner_layout *layout_at(int axes, size_t index)
{
    static const planner_layout sheets[] = {{4, 1, 128, 1}, {4, 1, 64, 1}, {4, 1, 32, 1},
                                            {2, 1, 128, 1}, {2, 1, 64, 1}, {2, 1, 32, 1},
                                            {1, 1, 128, 1}};
    static const planner_layout solids[] = {
        {4, 4, 16, 16}, {4, 4, 32, 8},  {4, 5, 32, 8},  {4, 2, 16, 16}, {2, 5, 32, 8},
        {2, 4, 32, 8},  {2, 4, 16, 16}, {2, 3, 16, 16}, {2, 2, 16, 16}, {2, 1, 16, 16}};
    if (axes == 2) return index < BASE_COUNT(sheets) ? &sheets[index] : NULL;
    return axes == 3 && index < BASE_COUNT(solids) ? &solids[index] : NULL;
}

static void weigh_layouts(const planner_stencil_job *job, uint64_t depth, choice *best)
{
    const uint32_t only = job->target.knobs.shape;
    const planner_layout *form;
    for (size_t i = 0; (form = layout_at(job->stencil->model->axes, i)); i++) {
        shape s;
        if ((only && only != i + 1) || !planner_make_gpu_shape(job, *form, depth, &s)) continue;
        const choice entrant = cut_best(job, s);
        if (entrant.mean_cycles < best->mean_cycles) *best = entrant;
    }
}

/* Without a depth if nothing fits. A tuner's depth is kept, and a test's is lowered until it fits.
 */
static choice choose(const planner_stencil_job *job)
{
    const uint32_t tuned = job->target.knobs.depth;
    const uint64_t most = tuned ? tuned : job->depth ? job->depth : MAX_DEPTH;
    choice best = {.mean_cycles = INFINITY};
    for (uint64_t depth = most; depth >= BASE_MAX(tuned, 2); depth--) {
        weigh_layouts(job, depth, &best);
        if (job->depth && best.shape.depth) break;
    }
    return best;
}

static bool plan(const planner_stencil_job *job, planner_stencil_plan *out)
{
    const codegen_stencil *stencil = job->stencil;
    if (job->pace == PLANNER_ONE_STEP || stencil->edge_code.failure) return false;
    const choice best = choose(job);
    const shape *s = &best.shape;
    if (!s->depth) return false;

    *out = (planner_stencil_plan){(uint32_t)s->depth, .cycles = best.cycles,
                                  .rest_cycles = planner_rest_cycles(job), .unrolled = s->unrolled,
                                  .syncs = planner_wants_barrier(job, best.busy)};
    base_text *source = &out->source;
    if (job->target.has_ptx) codegen_define(source, "MAX_REGISTERS", s->allowance);
    planner_start_plan(job, s->group, 1, out);
    planner_add_tiles(stencil, s->tile, out);
    planner_define_gpu_shape(job, s, source);
    planner_add_lanes(&job->target, s->group, source);
    planner_add_patches(stencil, s->run.x, source);
    planner_add_file(source, "stencil_gpu_rims.cl");
    planner_add_file(source, "stencil_gpu.cl");
    planner_add_advance(stencil, &out->full, "take_tile", out);

    out->rest.group_size = planner_stencil_group_size(&job->target);
    base_text_add(source, "#undef GROUP\n#define GROUP %zu\n", out->rest.group_size);
    planner_add_direct(stencil, &out->rest, out);
    return true;
}

const planner_stencil_entry planner_stencil_gpu = {"stencil-gpu", suits, plan};
