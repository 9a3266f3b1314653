/* Plans for kernels/families/stencil_ring.cl. */
#include <math.h>

#include "planner/stencil_cpu.h"

enum {
    /* Costs, in operations on a vector. */
    TRANSFER = 32,  /* to load a vector of one slot, and to store it */
    ROW_START = 40, /* for each batch, in each step */
};

typedef struct {
    uint64_t width;      /* of a vector */
    uint64_t cell_bytes; /* of all the slots, in the ring */
    uint64_t threads, batch, drift;
    /* These follow from the depth. */
    uint64_t depth, sweep, ring, pitch;
    bool has_halo; /* at the ends of a tile's rows */
    planner_extent tile;
} shape;

static bool suits(const planner_stencil_job *job)
{
    const codegen_stencil *stencil = job->stencil;
    return job->mode != PLANNER_ONE_STEP && !stencil->model->pass_count &&
           stencil->model->axes < 3 && stencil->reach[0] == 1 && planner_is_light(stencil) &&
           !stencil->edge_operations && !stencil->uses_position;
}

/* A sweep of three vectors brings the held ones back to their registers, but another number may let
 * a row do without a halo. */
static void size_tile(const planner_stencil_job *job, planner_cpu_option option, shape *s)
{
    const planner_extent grid = planner_grid_extent(job->stencil);
    const uint64_t reach = planner_reach(job->stencil).planes;
    const uint64_t margin = base_round_up(s->depth, s->width), hot_rows = s->batch + 2 * reach;
    uint64_t widest =
        BASE_MAX(job->target.cpu.l1_row_bytes / (hot_rows * s->cell_bytes), 6 * margin) * option.x /
        100;
    if (grid.planes * planner_grid_count(job->stencil) < s->threads)
        widest = BASE_MIN(widest, base_ceil_div(grid.x, s->threads));
    s->tile = (planner_extent){planner_even_piece(grid.x, widest, 2 * s->width), 1};
    planner_cut_planes(job, s->threads, &s->tile);

    const uint64_t unit = (uint64_t)job->stencil->unit[0];
    s->has_halo = s->tile.x < grid.x || unit % s->width;
    s->sweep = 3;
    if (!s->has_halo && unit / s->width % s->sweep)
        s->sweep = BASE_MIN(unit & -unit, 4 * s->width) / s->width;

    const uint64_t length = base_round_up((s->tile.x + 2 * margin) / s->width, s->sweep);
    /* An odd number of cache lines spreads the rows over a cache's sets. */
    const uint64_t line = job->target.cpu.cache_line_bytes / planner_number_bytes(job->stencil);
    s->pitch =
        base_round_up((length + 2 + s->depth * s->drift + s->width) * s->width, 2 * line) + line;
    s->ring = s->batch + 2 * s->depth * reach;
}

static uint64_t scratch_bytes(const shape *s)
{
    return (s->ring + 1) * s->pitch * s->cell_bytes;
}

/* A tile's cost for each step and cell. Depth spreads transfers and launches over more steps, but
 * widens the halo. */
static double cost_of(const planner_stencil_job *job, const shape *s)
{
    const codegen_stencil *stencil = job->stencil;
    const double depth = (double)s->depth, reach = (double)planner_reach(stencil).planes;
    const double x = (double)BASE_MIN(s->tile.x, (uint64_t)stencil->max_size[0]);
    const double planes = (double)s->tile.planes;
    const double length = (x + (s->has_halo ? 2 * depth : 0)) / (double)s->width;
    const double time =
        (planes + (depth - 1) * reach) *
            (length * stencil->operations + ROW_START / (double)s->batch) +
        (planes + 2 * depth * reach) * (length + 4) * TRANSFER * stencil->slots / depth;
    return time * planner_vector_cost(job, s->width) / (x * planes) +
           job->target.cpu.launch_cost * (double)s->threads / depth / (double)stencil->cells;
}

static shape shape_for(const planner_stencil_job *job, planner_cpu_option option)
{
    const codegen_stencil *stencil = job->stencil;
    const uint64_t slots = (uint64_t)stencil->slots, depth = job->tunables.depth;
    const uint64_t batch = planner_reach(stencil).planes ? 4 * option.batch / 100 / slots : 1;
    shape best = {.width = planner_cpu_width(job),
                  .cell_bytes = planner_number_bytes(stencil) * slots,
                  .threads = planner_cpu_threads(job, stencil->operations),
                  .batch = BASE_MAX(batch, 1),
                  .drift = stencil->diagonal_slots != 0,
                  .depth = depth ? depth : 2};
    size_tile(job, option, &best);
    for (shape s = best; !depth && s.depth++ < PLANNER_MAX_CPU_STEPS;) {
        size_tile(job, option, &s);
        if (scratch_bytes(&s) > job->target.cpu.l2_bytes * option.x / 100 * option.cache / 100)
            break;
        if (cost_of(job, &s) < cost_of(job, &best)) best = s;
    }
    return best;
}

static void write_plan(const planner_stencil_job *job, const shape *s, planner_stencil_plan *out)
{
    *out =
        (planner_stencil_plan){.depth = (uint32_t)s->depth, .syncs = job->mode == PLANNER_SYNCED};
    planner_start_plan(job, 1, s->width, out);
    planner_add_plain_tiles(job->stencil, s->tile, out);
    base_text *source = &out->source;
    codegen_define(source, "DEPTH", s->depth);
    codegen_define(source, "BATCH", s->batch);
    codegen_define(source, "RING", s->ring);
    codegen_define(source, "PITCH", s->pitch);
    codegen_define(source, "DRIFT", s->drift);
    codegen_define(source, "SWEEP", s->sweep);
    codegen_define_mask(source, "HELD_SLOTS", job->stencil->along_slots);
    planner_add_file(source, "vectors.cl");
    planner_add_file(source, "stencil_ring.cl");
    out->full.max_groups = s->threads;
    out->scratch_bytes = s->threads * scratch_bytes(s);
    planner_add_advance(job->stencil, &out->full, "step_tile", out);
}

double planner_ring(const planner_stencil_job *job, planner_cpu_option option,
                    planner_stencil_plan *plan)
{
    if (!suits(job)) return INFINITY;
    const shape s = shape_for(job, option);
    if (scratch_bytes(&s) > PLANNER_MAX_CPU_SCRATCH) return INFINITY;
    if (plan) write_plan(job, &s, plan);
    const double cost = cost_of(job, &s) * (double)job->stencil->cells / (double)s.threads;
    return planner_with_sharing(&job->target.cpu, cost, s.threads, s.depth);
}
