/* Plans for kernels/families/stencil_gpu.cl. Of the shapes and depths that fit in a lane's
 * registers and a group's local memory, it takes the one that a simple model finds quickest. */
#include "families/stencil_source.h"

enum {
    MOST_DEPTH = 12,
    LAUNCH_OPERATIONS = 1 << 27, /* that a GPU could do in the gap between two launches */
    MOST_UNROLLED = 12000,       /* operations in the loop, which bounds the time to compile it */
    STAGE_WAIT = 40,             /* cycles, for a trade */
};

typedef struct {
    families_extent patch;
    uint64_t lanes_x, lanes_rows, depth;
} shape;

static bool suits(const families_target *target)
{
    return !target->is_cpu && target->largest_group >= 256;
}

static uint64_t patch_cells(shape s)
{
    return s.patch.x * s.patch.rows * s.patch.planes;
}

static families_extent halo_of(const codegen_stencil *stencil, shape s)
{
    const families_extent reach = families_reach(stencil);
    return (families_extent){base_round_up(s.depth * reach.x, s.patch.x), s.depth * reach.rows,
                             s.depth * reach.planes};
}

static families_extent tile_of(const codegen_stencil *stencil, shape s)
{
    const families_extent halo = halo_of(stencil, s);
    return (families_extent){s.lanes_x * s.patch.x - 2 * halo.x,
                             s.lanes_rows * s.patch.rows - 2 * halo.rows, 1};
}

/* The cells of a window's plane that come from other lanes. */
static uint64_t rim_cells(const codegen_stencil *stencil, shape s)
{
    const families_extent reach = families_reach(stencil);
    return 2 * (reach.x * s.patch.rows + reach.rows * s.patch.x) *
           (uint64_t)__builtin_popcountll(stencil->sideways_slots);
}

static bool fits(const families_stencil_job *job, shape s)
{
    const codegen_stencil *stencil = job->stencil;
    const families_extent reach = families_reach(stencil), halo = halo_of(stencil, s);
    const uint64_t slots = (uint64_t)stencil->slots, rim = rim_cells(stencil, s);
    const uint64_t plane = slots * s.patch.x * s.patch.rows;
    const uint64_t kept =
        2 * reach.planes * plane + (stencil->sideways_plane ? 2 : 0) * reach.planes * rim;
    const uint64_t numbers = s.depth * kept + s.patch.planes * (3 * plane + rim);
    const uint64_t spare_lanes =
        base_ceil_div(reach.x, s.patch.x) + base_ceil_div(reach.rows, s.patch.rows) * s.lanes_x;
    const uint64_t mailboxes =
        2 * slots * patch_cells(s) * (s.lanes_x * s.lanes_rows + 2 * spare_lanes);
    const uint64_t window = slots * (s.patch.x + 2 * reach.x) * (s.patch.rows + 2 * reach.rows) *
                            (s.patch.planes + 2 * reach.planes);
    const uint64_t unrolled =
        patch_cells(s) * (uint64_t)(stencil->operations + stencil->edge_operations) + window;
    return 2 * halo.x < s.lanes_x * s.patch.x && 2 * halo.rows < s.lanes_rows * s.patch.rows &&
           numbers * families_number_bytes(stencil) / 4 <= (job->target.has_ptx ? 184 : 110) &&
           mailboxes * families_number_bytes(stencil) <= families_local_room(job) &&
           s.depth * unrolled <= MOST_UNROLLED;
}

/* In operations for each cell: trades, moves between registers, and a barrier. */
static double overhead_of(const codegen_stencil *stencil, shape s)
{
    const uint64_t moves =
        2 * families_reach(stencil).planes * (uint64_t)stencil->slots * s.patch.x * s.patch.rows;
    return (double)(2 * s.patch.planes * rim_cells(stencil, s) + moves + 8) /
           (double)patch_cells(s);
}

/* The time for one step of one cell, in operations, if the grid is cut into this many planes. */
static double cost_of(const codegen_stencil *stencil, shape s, uint64_t planes)
{
    const families_extent grid = families_grid_extent(stencil), tile = tile_of(stencil, s);
    const uint64_t held_x = base_ceil_div(grid.x, tile.x) * s.lanes_x * s.patch.x;
    const uint64_t held_rows = base_ceil_div(grid.rows, tile.rows) * s.lanes_rows * s.patch.rows;
    const uint64_t held_planes = planes + 2 * halo_of(stencil, s).planes;
    const double waste = (double)held_x / (double)grid.x * (double)held_rows / (double)grid.rows *
                         (double)held_planes / (double)planes;
    return families_cell_cost(stencil, (double)s.depth, overhead_of(stencil, s), waste);
}

static bool find_shape(const families_stencil_job *job, shape *best)
{
    static const shape lines[] = {{{4, 1, 1}, 128, 1}, {{2, 1, 1}, 128, 1}};
    static const shape sheets[] = {{{4, 1, 4}, 128, 1}, {{4, 1, 2}, 128, 1}, {{2, 1, 4}, 128, 1},
                                   {{4, 1, 1}, 128, 1}, {{2, 1, 2}, 128, 1}, {{2, 1, 1}, 128, 1}};
    static const shape solids[] = {
        {{4, 4, 1}, 16, 16}, {{4, 2, 1}, 16, 16}, {{2, 2, 1}, 16, 16}, {{2, 1, 1}, 16, 16}};
    const codegen_stencil *stencil = job->stencil;
    const int axes = stencil->model->axes;
    const shape *const lists[] = {lines, sheets, solids};
    const size_t counts[] = {BASE_COUNT(lines), BASE_COUNT(sheets), BASE_COUNT(solids)};

    const double launch = LAUNCH_OPERATIONS / (double)stencil->cells;
    const uint64_t planes = families_grid_extent(stencil).planes;
    double least = job->depth ? 1e30 : families_direct_cost(stencil) + launch;
    *best = (shape){0};
    for (size_t i = 0; i < counts[axes - 1]; i++) {
        shape s = lists[axes - 1][i];
        for (s.depth = 2; s.depth <= (job->depth ? job->depth : MOST_DEPTH) && fits(job, s);
             s.depth++) {
            const double cost =
                (job->depth ? 0 : cost_of(stencil, s, planes)) + launch / (double)s.depth;
            if (cost >= least) continue;
            least = cost;
            *best = s;
        }
    }
    return best->depth != 0;
}

/* A cut wastes two halos of planes, and too few tiles leave compute units idle. */
static uint64_t planes_for(const families_stencil_job *job, shape s, families_extent tile)
{
    static const uint64_t tiles_per_unit[] = {12, 6, 4, 3, 2, 1};
    const families_extent grid = families_grid_extent(job->stencil);
    if (job->strips) return base_ceil_div(grid.planes, job->strips);
    const uint64_t columns = base_ceil_div(grid.x, tile.x) * base_ceil_div(grid.rows, tile.rows) *
                             families_grid_count(job->stencil);
    uint64_t planes = 0;
    for (size_t i = 0; i < BASE_COUNT(tiles_per_unit); i++) {
        const uint64_t cuts = BASE_MAX(tiles_per_unit[i] * job->target.compute_units / columns, 1);
        planes = base_round_up(base_ceil_div(grid.planes, cuts), s.patch.planes);
        if (planes >= 2 * tiles_per_unit[i] * halo_of(job->stencil, s).planes) break;
    }
    return planes;
}

/* With too few tiles to keep the GPU busy, a round takes as long as one group's walk. */
static double busy_cycles(const families_stencil_job *job, shape s, uint64_t planes)
{
    const codegen_stencil *stencil = job->stencil;
    const uint64_t turns = base_ceil_div(planes + 2 * halo_of(stencil, s).planes, s.patch.planes);
    const double stage = (double)patch_cells(s) * (stencil->operations + overhead_of(stencil, s));
    const double walk = (double)turns * (stage + STAGE_WAIT);
    const double all = families_cycles_for(job, cost_of(stencil, s, planes));
    return FAMILIES_MEMORY_WAIT + (double)s.depth * (BASE_MAX(walk, all) + BASE_MIN(walk, all) / 4);
}

static bool plan(const families_stencil_job *job, families_stencil_plan *out)
{
    const codegen_stencil *stencil = job->stencil;
    shape s;
    if (job->pace == FAMILIES_ONE_STEP || stencil->edge_code.failure || !find_shape(job, &s))
        return false;
    families_extent tile = tile_of(stencil, s);
    tile.planes = planes_for(job, s, tile);

    const double busy = busy_cycles(job, s, tile.planes);
    *out = (families_stencil_plan){(uint32_t)s.depth, .syncs = families_wants_barrier(job, busy),
                                   .cycles = families_round_cycles(job, busy) / (double)s.depth};
    families_start_plan(job, s.lanes_x * s.lanes_rows, 1, out);
    families_add_tiles(stencil, tile, out);
    base_text *source = &out->source;
    codegen_define(source, "DEPTH", s.depth);
    codegen_define(source, "LANES_X", s.lanes_x);
    codegen_define(source, "LANES_ROWS", s.lanes_rows);
    codegen_define(source, "PATCH_X", s.patch.x);
    codegen_define(source, "PATCH_ROWS", s.patch.rows);
    codegen_define(source, "PATCH_PLANES", s.patch.planes);
    codegen_define(source, "SIDEWAYS_PLANE", (uint64_t)stencil->sideways_plane);
    codegen_define_mask(source, "SIDEWAYS_SLOTS", stencil->sideways_slots);
    families_add_file(source, "stencil_gpu.cl");
    families_add_advance(stencil, &out->full, "take_tile", out);
    families_add_direct(stencil, &out->rest, out);
    return true;
}

const families_stencil_entry families_stencil_gpu = {"stencil-gpu", suits, plan};
