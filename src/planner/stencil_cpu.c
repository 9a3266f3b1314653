/* Plans for kernels/families/stencil_cpu.cl, and for stencil_rows.cl, which takes single steps. */
#include "planner/stencil_cpu.h"

#include <math.h>

enum {
    FIRST_CACHE = 26 << 10,    /* what one row of a batch may touch */
    THIRD_CACHE = 3 << 20,     /* what the ring may take in a solid */
    MAX_TUNED = 64 << 20,      /* and anywhere, at a depth that the knob asks for */
    WORK_PER_THREAD = 3 << 18, /* cells times operations that are worth waking a thread for */
    MAX_STEPS = 48,
    LINE_BYTES = 64,
    /* Costs. */
    TRANSFER = 32,  /* to load a vector of one slot, and to store it */
    SIDE = 16,      /* for each vector near a side, beyond its update */
    ROW_START = 40, /* for each row of a batch, in each step */
};

/* What the knob `shape` chooses from. The numbers are percentages of the usual. */
typedef struct {
    uint64_t batch, x, rows;
    bool is_flat, holds_nothing;
} variant;

static const variant variants[] = {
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
    bool is_folded;
    /* These follow from the depth. */
    uint64_t depth, sweep, ring, ring_rows, pitch;
    bool is_ring; /* a tile's rows need no halo */
    planner_extent tile;
} shape;

/* The size, at most `most`, at which equal pieces cover `whole`. */
static uint64_t even_piece(uint64_t whole, uint64_t most, uint64_t unit)
{
    return base_round_up(base_ceil_div(whole, base_ceil_div(whole, BASE_MAX(most, unit))), unit);
}

/* The cells in a vector. The wider kind is for rows that fill it. */
static uint64_t width_for(const planner_stencil_job *job)
{
    const uint64_t number = planner_number_bytes(job->stencil);
    const bool is_filled = (uint64_t)job->stencil->least[0] * number >= PLANNER_AVX512_BYTES;
    return (job->target.has_avx512 && is_filled ? PLANNER_AVX512_BYTES : PLANNER_VECTOR_BYTES) /
           number;
}

static shape start_shape(const planner_stencil_job *job, variant v)
{
    const codegen_stencil *stencil = job->stencil;
    const planner_extent reach = planner_reach(stencil);
    const uint64_t slots = (uint64_t)stencil->slots;
    const uint64_t work = base_saturating_mul(stencil->cells, (uint64_t)stencil->operations);
    const uint64_t steps = job->pace == PLANNER_ONE_STEP ? 1 : MAX_STEPS / 2;
    const uint64_t worthwhile =
        BASE_MAX(work / (WORK_PER_THREAD / steps), 1U + planner_must_share(job));
    shape s = {width_for(job), planner_number_bytes(stencil) * slots,
               job->strips ? job->strips : BASE_MIN(worthwhile, job->target.compute_units)};
    const bool is_light = planner_is_light(stencil);
    s.batch = is_light && reach.planes ? (reach.rows ? 2 : 4) * v.batch / 100 / slots : 1;
    s.batch = BASE_MAX(s.batch, 1);
    /* A constant is read in the grid's own order. */
    s.is_folded = reach.x && !stencil->uses_place && !v.is_flat;
    if (s.is_folded && is_light && reach.x == 1 && !v.holds_nothing)
        s.held_slots = stencil->along_slots;
    s.pad = s.is_folded ? reach.x : base_ceil_div(reach.x, s.width);
    s.drift = s.held_slots && !stencil->diagonal_slots && !stencil->edge_operations ? 0 : s.pad;
    return s;
}

/* Three vectors bring the held ones back to their registers, but another number may let a row do
 * without a halo. */
static void size_rows(const planner_stencil_job *job, variant v, shape *s)
{
    const planner_extent grid = planner_grid_extent(job->stencil);
    const planner_extent reach = planner_reach(job->stencil);
    const uint64_t margin = base_round_up(s->depth * reach.x, s->width);
    const uint64_t hot_rows = s->batch + 2 * reach.planes + 2 * s->batch * reach.rows;
    uint64_t widest = BASE_MAX(FIRST_CACHE / (hot_rows * s->cell_bytes), 6 * margin) * v.x / 100;
    if (grid.rows * grid.planes * planner_grid_count(job->stencil) < s->threads)
        widest = BASE_MIN(widest, base_ceil_div(grid.x, s->threads));
    s->tile.x = even_piece(grid.x, job->strips ? 10 * s->width : widest, 2 * s->width);

    const uint64_t unit = (uint64_t)job->stencil->unit[0];
    s->is_ring = s->is_folded && s->tile.x >= grid.x && unit % s->width == 0;
    s->sweep = s->held_slots ? 3 : 1;
    if (s->is_ring && unit / s->width % s->sweep)
        s->sweep = BASE_MIN(unit & -unit, 4 * s->width) / s->width;

    const uint64_t length = base_round_up((s->tile.x + 2 * margin) / s->width, s->sweep);
    /* An odd number of cache lines spreads the rows over a cache's sets. */
    const uint64_t line = LINE_BYTES / planner_number_bytes(job->stencil);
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
    uint64_t cuts = BASE_MAX(job->strips, 1);
    while (columns * cuts % s->threads && columns * cuts < 16 * s->threads) cuts++;
    s->tile.planes = base_ceil_div(grid.planes, planner_tuned_pieces(&job->target, cuts));
}

static void size_tile(const planner_stencil_job *job, variant v, shape *s)
{
    const planner_extent grid = planner_grid_extent(job->stencil);
    const planner_extent reach = planner_reach(job->stencil);
    size_rows(job, v, s);
    const uint64_t span = s->batch + 2 * reach.planes, halo = 2 * s->depth * reach.rows;
    const uint64_t fit =
        planner_second_cache(job) * v.rows / 100 / (span * s->pitch * s->cell_bytes);
    s->tile.rows =
        even_piece(grid.rows, job->strips ? 5 : BASE_MAX(fit, 2 * halo + 1) - halo / 2, 1);
    s->ring_rows = s->tile.rows + halo;
    s->ring = s->batch + 2 * s->depth * reach.planes;
    cut_planes(job, s);
}

static uint64_t scratch_bytes(const shape *s)
{
    return (s->ring * s->ring_rows + 1) * s->pitch * s->cell_bytes;
}

/* A tile's time for each step, over its cells. Depth spreads transfers and launches over more
 * steps, but widens the halo. */
static double cost_of(const codegen_stencil *stencil, const shape *s)
{
    const planner_extent grid = planner_grid_extent(stencil), reach = planner_reach(stencil);
    const double depth = (double)s->depth, x = (double)BASE_MIN(s->tile.x, grid.x);
    const double rows = (double)s->tile.rows, planes = (double)s->tile.planes;
    const double length = (x + (s->is_ring ? 0 : 2 * depth * (double)reach.x)) / (double)s->width;
    const double stepped =
        (rows + (depth - 1) * (double)reach.rows) * (planes + (depth - 1) * (double)reach.planes);
    const double loaded =
        (rows + 2 * depth * (double)reach.rows) * (planes + 2 * depth * (double)reach.planes);
    /* Only the tiles at the two ends of a row meet its sides. */
    const double sides = stencil->care[0] ? 2 * (double)s->sweep * x / (double)grid.x : 0;
    const double row = length * stencil->operations + sides * (stencil->edge_operations + SIDE);
    const double time = stepped * (row + ROW_START / (double)s->batch) +
                        loaded * (length + 4) * TRANSFER * stencil->slots / depth;
    return time * planner_vector_cost(stencil, s->width) / (x * rows * planes) +
           PLANNER_CPU_LAUNCH * (double)s->threads / depth / (double)stencil->cells;
}

static shape shape_for(const planner_stencil_job *job, variant v)
{
    const uint64_t depth = job->depth ? job->depth : job->target.knobs.depth;
    const uint64_t room =
        job->stencil->reach[2] && job->stencil->reach[1] ? THIRD_CACHE : planner_second_cache(job);
    shape best = start_shape(job, v);
    best.depth = BASE_MAX(depth, 1);
    size_tile(job, v, &best);
    for (shape s = best; !depth && s.depth++ < MAX_STEPS;) {
        size_tile(job, v, &s);
        /* Even a ring that spills is better than main memory. */
        if (s.depth > 2 && scratch_bytes(&s) > room * v.x / 100 * v.rows / 100) break;
        if (cost_of(job->stencil, &s) < cost_of(job->stencil, &best)) best = s;
    }
    return best;
}

/* A wide update gains nothing from a ring, where its form for the sides would be slow to compile.
 */
static bool takes_ring(const codegen_stencil *stencil)
{
    return !stencil->edge_code.failure && !planner_is_wide(stencil) &&
           stencil->operations + stencil->edge_operations <= PLANNER_MAX_IN_VECTORS;
}

/* In a wide update two vectors share a loop's look-ups, and one adds while the other waits. */
static uint64_t row_width(const planner_stencil_job *job)
{
    const uint64_t width = width_for(job), both = BASE_MIN(2 * width, 16);
    return planner_is_wide(job->stencil) && (uint64_t)job->stencil->least[0] >= both ? both : width;
}

double planner_ring_cost(const planner_stencil_job *job)
{
    const codegen_stencil *stencil = job->stencil;
    const shape s = shape_for(job, variants[0]);
    const double cells_each = (double)stencil->cells / (double)s.threads;
    if (takes_ring(stencil))
        return planner_with_sharing(cost_of(stencil, &s) * cells_each, s.threads, s.depth);
    if ((uint64_t)stencil->least[0] < s.width || job->pace == PLANNER_SYNCED) return INFINITY;
    const double cost = stencil->operations * cells_each * planner_vector_cost(stencil, s.width) /
                        (double)row_width(job);
    return planner_with_sharing(cost + PLANNER_CPU_LAUNCH, s.threads, 1);
}

static void plan_ring(const planner_stencil_job *job, shape s, planner_stencil_plan *out)
{
    *out = (planner_stencil_plan){job->pace == PLANNER_ONE_STEP ? 1 : (uint32_t)s.depth,
                                  .syncs = job->pace == PLANNER_SYNCED};
    planner_start_plan(job, 1, s.width, out);
    planner_add_tiles(job->stencil, s.tile, out);
    base_text *source = &out->source;
    codegen_define(source, "DEPTH", s.depth);
    codegen_define(source, "BATCH", s.batch);
    codegen_define(source, "RING", s.ring);
    codegen_define(source, "RING_ROWS", s.ring_rows);
    codegen_define(source, "PITCH", s.pitch);
    codegen_define(source, "FOLDED", s.is_folded);
    codegen_define(source, "PAD", s.pad);
    codegen_define(source, "DRIFT", s.drift);
    codegen_define(source, "SWEEP", s.sweep);
    codegen_define_mask(source, "HELD_SLOTS", s.held_slots);
    planner_add_file(source, "cells.cl");
    planner_add_file(source, "stencil_cpu_layout.cl");
    planner_add_file(source, "stencil_cpu.cl");
    out->full.most_groups = s.threads;
    out->scratch_bytes = s.threads * scratch_bytes(&s);
    planner_add_advance(job->stencil, &out->full, "take_tile", out);
}

/* Tiles are whole rows, unless the rows and planes that one reads would not stay in the cache. */
static void plan_single_steps(const planner_stencil_job *job, shape s, planner_stencil_plan *out)
{
    const planner_extent grid = planner_grid_extent(job->stencil);
    s.width = row_width(job);
    const uint64_t span = 2 * planner_reach(job->stencil).planes + 2;
    const uint64_t cells = planner_second_cache(job) / 2 / span / s.cell_bytes;
    s.tile.x = even_piece(grid.x, job->strips ? 2 * s.width : cells, s.width);
    s.tile.rows = even_piece(grid.rows, BASE_MAX(cells / s.tile.x, 16), 1);
    cut_planes(job, &s);
    *out = (planner_stencil_plan){1};
    planner_start_plan(job, 1, s.width, out);
    planner_add_plain_tiles(job->stencil, s.tile, out);
    planner_add_crossings(job->stencil, &out->source);
    planner_add_file(&out->source, "stencil_rows.cl");
    planner_add_advance(job->stencil, &out->full, "take_rows", out);
}

static bool plan(const planner_stencil_job *job, planner_stencil_plan *out)
{
    const codegen_stencil *stencil = job->stencil;
    const planner_knobs knobs = job->target.knobs;
    if (stencil->operations > PLANNER_MAX_IN_VECTORS || knobs.shape >= BASE_COUNT(variants) ||
        knobs.depth > 4 * MAX_STEPS)
        return false;
    const shape s = shape_for(job, variants[knobs.shape]);
    if (knobs.depth && scratch_bytes(&s) > MAX_TUNED) return false;
    const bool is_single =
        job->pace == PLANNER_ONE_STEP ||
        ((s.depth == 1 || !takes_ring(job->stencil)) && job->pace != PLANNER_SYNCED);
    if (is_single && (uint64_t)stencil->least[0] >= s.width)
        plan_single_steps(job, s, out);
    else if (takes_ring(job->stencil))
        plan_ring(job, s, out);
    else
        return false;
    return true;
}

const planner_stencil_entry planner_stencil_cpu = {"stencil-cpu", planner_suits_cpu, plan};
