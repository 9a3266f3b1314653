/* Plans for kernels/families/stencil_cpu.cl, and for stencil_rows.cl, which takes single steps. */
#include "planner/stencil_cpu.h"

#include <math.h>

enum {
    MAX_TUNED = 64 << 20, /* scratch bytes, at a depth that a tunable asks for */
    MAX_STEPS = 48,
    /* Costs, in operations on a vector. */
    TRANSFER = 32,  /* to load a vector of one slot, and to store it */
    SIDE = 16,      /* for each vector near a side, beyond its update */
    ROW_START = 40, /* for each row of a batch, in each step */
};

/* What the tunable `shape` chooses from. The numbers are percentages of the default. */
typedef struct {
    uint64_t batch, x, rows;
    bool is_flat, holds_nothing;
} shape_option;

static const shape_option shape_options[] = {
    {100, 100, 100},
    {100, 200, 100},
    {100, 50, 100},
    {100, 100, 200},
    {100, 100, 50},
    {75, 100, 100},
    {150, 100, 100},
    {200, 100, 100, .holds_nothing = true},
    {100, 100, 100, .is_flat = true},
};

typedef struct {
    uint64_t width;      /* of a vector */
    uint64_t cell_bytes; /* of all the slots, in the ring */
    uint64_t threads, batch, held_slots, pad, drift;
    bool is_segmented;
    /* These follow from the depth. */
    uint64_t depth, sweep, ring, ring_rows, pitch;
    bool is_ring; /* a tile's rows need no halo */
    planner_extent tile;
} shape;

/* The size, at most `limit`, at which equal pieces cover `whole`. */
static uint64_t even_piece(uint64_t whole, uint64_t limit, uint64_t unit)
{
    return base_round_up(base_ceil_div(whole, base_ceil_div(whole, BASE_MAX(limit, unit))), unit);
}

/* The cells in a vector. The wider kind is for rows that fill it. */
static uint64_t width_for(const planner_stencil_job *job)
{
    const uint64_t number = planner_number_bytes(job->stencil);
    const bool is_filled = (uint64_t)job->stencil->min_size[0] * number >= PLANNER_AVX512_BYTES;
    return (job->target.has_avx512 && is_filled ? PLANNER_AVX512_BYTES : PLANNER_VECTOR_BYTES) /
           number;
}

static shape start_shape(const planner_stencil_job *job, shape_option v)
{
    const codegen_stencil *stencil = job->stencil;
    const planner_extent reach = planner_reach(stencil);
    const uint64_t slots = (uint64_t)stencil->slots;
    const uint64_t work = base_saturating_mul(stencil->cells, (uint64_t)stencil->operations);
    const uint64_t steps = job->mode == PLANNER_ONE_STEP ? 1 : MAX_STEPS / 2;
    const uint64_t worthwhile = BASE_MAX(work / (job->target.cpu.thread_stencil_work / steps),
                                         1U + planner_must_share(job));
    shape s = {.width = width_for(job),
               .cell_bytes = planner_number_bytes(stencil) * slots,
               .threads = BASE_MIN(worthwhile, job->target.about.compute_units)};
    const bool is_light = planner_is_light(stencil);
    s.batch = is_light && reach.planes ? (reach.rows ? 2 : 4) * v.batch / 100 / slots : 1;
    s.batch = BASE_MAX(s.batch, 1);
    /* Constants are read in the grid's own order, which rules out segments. */
    s.is_segmented = reach.x && !stencil->uses_position && !v.is_flat;
    if (s.is_segmented && is_light && reach.x == 1 && !v.holds_nothing)
        s.held_slots = stencil->along_slots;
    s.pad = s.is_segmented ? reach.x : base_ceil_div(reach.x, s.width);
    s.drift = s.held_slots && !stencil->diagonal_slots && !stencil->edge_operations ? 0 : s.pad;
    return s;
}

/* Sizes a tile along x. A sweep of three vectors brings the held ones back to their registers, but
 * another number may let a row do without a halo. */
static void size_rows(const planner_stencil_job *job, shape_option v, shape *s)
{
    const planner_extent grid = planner_grid_extent(job->stencil);
    const planner_extent reach = planner_reach(job->stencil);
    const uint64_t margin = base_round_up(s->depth * reach.x, s->width);
    const uint64_t hot_rows = s->batch + 2 * reach.planes + 2 * s->batch * reach.rows;
    uint64_t widest =
        BASE_MAX(job->target.cpu.l1_row_bytes / (hot_rows * s->cell_bytes), 6 * margin) * v.x / 100;
    if (grid.rows * grid.planes * planner_grid_count(job->stencil) < s->threads)
        widest = BASE_MIN(widest, base_ceil_div(grid.x, s->threads));
    s->tile.x = even_piece(grid.x, widest, 2 * s->width);

    const uint64_t unit = (uint64_t)job->stencil->unit[0];
    s->is_ring = s->is_segmented && s->tile.x >= grid.x && unit % s->width == 0;
    s->sweep = s->held_slots ? 3 : 1;
    if (s->is_ring && unit / s->width % s->sweep)
        s->sweep = BASE_MIN(unit & -unit, 4 * s->width) / s->width;

    const uint64_t length = base_round_up((s->tile.x + 2 * margin) / s->width, s->sweep);
    /* An odd number of cache lines spreads the rows over a cache's sets. */
    const uint64_t line = job->target.cpu.cache_line_bytes / planner_number_bytes(job->stencil);
    s->pitch =
        base_round_up((length + 2 * s->pad + s->depth * s->drift + s->width) * s->width, 2 * line) +
        line;
}

/* As few cuts along the planes as give each thread the same number of tiles. */
static void cut_planes(const planner_stencil_job *job, shape *s)
{
    const planner_extent grid = planner_grid_extent(job->stencil);
    const uint64_t columns = planner_grid_count(job->stencil) * base_ceil_div(grid.x, s->tile.x) *
                             base_ceil_div(grid.rows, s->tile.rows);
    uint64_t cuts = 1;
    while (columns * cuts % s->threads && columns * cuts < 16 * s->threads) cuts++;
    s->tile.planes = base_ceil_div(grid.planes, planner_tuned_pieces(&job->tunables, cuts));
}

static void size_tile(const planner_stencil_job *job, shape_option v, shape *s)
{
    const planner_extent grid = planner_grid_extent(job->stencil);
    const planner_extent reach = planner_reach(job->stencil);
    size_rows(job, v, s);
    const uint64_t span = s->batch + 2 * reach.planes, halo = 2 * s->depth * reach.rows;
    const uint64_t fit =
        job->target.cpu.l2_bytes * v.rows / 100 / (span * s->pitch * s->cell_bytes);
    s->tile.rows = even_piece(grid.rows, BASE_MAX(fit, 2 * halo + 1) - halo / 2, 1);
    s->ring_rows = s->tile.rows + halo;
    s->ring = s->batch + 2 * s->depth * reach.planes;
    cut_planes(job, s);
}

static uint64_t scratch_bytes(const shape *s)
{
    return (s->ring * s->ring_rows + 1) * s->pitch * s->cell_bytes;
}

/* A tile's cost for each step and cell. Depth spreads transfers and launches over more steps, but
 * widens the halo. */
static double cost_of(const planner_stencil_job *job, const shape *s)
{
    const codegen_stencil *stencil = job->stencil;
    const planner_extent grid = planner_grid_extent(stencil), reach = planner_reach(stencil);
    const double depth = (double)s->depth, x = (double)BASE_MIN(s->tile.x, grid.x);
    const double rows = (double)s->tile.rows, planes = (double)s->tile.planes;
    const double length = (x + (s->is_ring ? 0 : 2 * depth * (double)reach.x)) / (double)s->width;
    const double stepped =
        (rows + (depth - 1) * (double)reach.rows) * (planes + (depth - 1) * (double)reach.planes);
    const double loaded =
        (rows + 2 * depth * (double)reach.rows) * (planes + 2 * depth * (double)reach.planes);
    /* Only the tiles at the two ends of a row meet its sides. */
    const double sides = stencil->boundary_depth[0] ? 2 * (double)s->sweep * x / (double)grid.x : 0;
    const double row = length * stencil->operations + sides * (stencil->edge_operations + SIDE);
    const double time = stepped * (row + ROW_START / (double)s->batch) +
                        loaded * (length + 4) * TRANSFER * stencil->slots / depth;
    return time * planner_vector_cost(job, s->width) / (x * rows * planes) +
           job->target.cpu.launch_cost * (double)s->threads / depth / (double)stencil->cells;
}

static shape shape_for(const planner_stencil_job *job, shape_option v)
{
    const uint64_t depth = job->tunables.depth;
    const uint64_t max_bytes = job->stencil->reach[2] && job->stencil->reach[1]
                                   ? job->target.cpu.l3_bytes
                                   : job->target.cpu.l2_bytes;
    shape best = start_shape(job, v);
    best.depth = BASE_MAX(depth, 1);
    size_tile(job, v, &best);
    for (shape s = best; !depth && s.depth++ < MAX_STEPS;) {
        size_tile(job, v, &s);
        /* Even a ring that spills is better than main memory. */
        if (s.depth > 2 && scratch_bytes(&s) > max_bytes * v.x / 100 * v.rows / 100) break;
        if (cost_of(job, &s) < cost_of(job, &best)) best = s;
    }
    return best;
}

/* A wide update gains nothing from a ring, where its EDGE_UPDATE would be slow to compile.
 */
static bool can_use_ring(const codegen_stencil *stencil)
{
    return !stencil->edge_code.failure && !planner_is_wide(stencil) &&
           stencil->operations + stencil->edge_operations <= PLANNER_MAX_IN_VECTORS;
}

/* In a wide update two vectors share a loop's look-ups, and one adds while the other waits. */
static uint64_t row_width(const planner_stencil_job *job)
{
    const uint64_t width = width_for(job), both = BASE_MIN(2 * width, 16);
    return planner_is_wide(job->stencil) && (uint64_t)job->stencil->min_size[0] >= both ? both
                                                                                        : width;
}

double planner_ring_cost(const planner_stencil_job *job)
{
    const codegen_stencil *stencil = job->stencil;
    const shape s = shape_for(job, shape_options[0]);
    const double cells_each = (double)stencil->cells / (double)s.threads;
    if (can_use_ring(stencil))
        return planner_with_sharing(&job->target.cpu, cost_of(job, &s) * cells_each, s.threads,
                                    s.depth);
    if ((uint64_t)stencil->min_size[0] < s.width || job->mode == PLANNER_SYNCED) return INFINITY;
    const double cost = stencil->operations * cells_each * planner_vector_cost(job, s.width) /
                        (double)row_width(job);
    return planner_with_sharing(&job->target.cpu, cost + job->target.cpu.launch_cost, s.threads, 1);
}

static void plan_ring(const planner_stencil_job *job, shape s, planner_stencil_plan *out)
{
    *out = (planner_stencil_plan){.depth = job->mode == PLANNER_ONE_STEP ? 1 : (uint32_t)s.depth,
                                  .syncs = job->mode == PLANNER_SYNCED};
    planner_start_plan(job, 1, s.width, out);
    planner_add_tiles(job->stencil, s.tile, out);
    base_text *source = &out->source;
    codegen_define(source, "DEPTH", s.depth);
    codegen_define(source, "BATCH", s.batch);
    codegen_define(source, "RING", s.ring);
    codegen_define(source, "RING_ROWS", s.ring_rows);
    codegen_define(source, "PITCH", s.pitch);
    codegen_define(source, "SEGMENTED", s.is_segmented);
    codegen_define(source, "PAD", s.pad);
    codegen_define(source, "DRIFT", s.drift);
    codegen_define(source, "SWEEP", s.sweep);
    codegen_define_mask(source, "HELD_SLOTS", s.held_slots);
    planner_add_file(source, "vectors.cl");
    planner_add_file(source, "stencil_cpu_layout.cl");
    planner_add_file(source, "stencil_cpu.cl");
    out->full.max_groups = s.threads;
    out->scratch_bytes = s.threads * scratch_bytes(&s);
    planner_add_advance(job->stencil, &out->full, "step_tile", out);
}

/* Tiles are whole rows, unless the rows and planes that one reads would not stay in the cache. */
static void plan_single_steps(const planner_stencil_job *job, shape s, planner_stencil_plan *out)
{
    const planner_extent grid = planner_grid_extent(job->stencil);
    s.width = row_width(job);
    const uint64_t span = 2 * planner_reach(job->stencil).planes + 2;
    const uint64_t cells = job->target.cpu.l2_bytes / 2 / span / s.cell_bytes;
    s.tile.x = even_piece(grid.x, cells, s.width);
    s.tile.rows = even_piece(grid.rows, BASE_MAX(cells / s.tile.x, 16), 1);
    cut_planes(job, &s);
    *out = (planner_stencil_plan){.depth = 1};
    planner_start_plan(job, 1, s.width, out);
    planner_add_plain_tiles(job->stencil, s.tile, out);
    planner_add_offsets(job->stencil, &out->source);
    planner_add_file(&out->source, "stencil_rows.cl");
    planner_add_advance(job->stencil, &out->full, "step_rows", out);
}

static bool plan(const planner_stencil_job *job, planner_stencil_plan *out)
{
    const codegen_stencil *stencil = job->stencil;
    const planner_tunables tunables = job->tunables;
    if (stencil->operations > PLANNER_MAX_IN_VECTORS ||
        tunables.shape >= BASE_COUNT(shape_options) || tunables.depth > 4 * MAX_STEPS)
        return false;
    const shape s = shape_for(job, shape_options[tunables.shape]);
    if (tunables.depth && scratch_bytes(&s) > MAX_TUNED) return false;
    const bool is_single =
        job->mode == PLANNER_ONE_STEP ||
        ((s.depth == 1 || !can_use_ring(job->stencil)) && job->mode != PLANNER_SYNCED);
    if (is_single && (uint64_t)stencil->min_size[0] >= s.width)
        plan_single_steps(job, s, out);
    else if (can_use_ring(job->stencil))
        plan_ring(job, s, out);
    else
        return false;
    return true;
}

const planner_stencil_family planner_stencil_cpu = {
    .name = "stencil-cpu", .suits = planner_suits_cpu, .plan = plan};
