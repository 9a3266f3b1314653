/* Plans for kernels/families/life_tile.cl. Times are in cycles for one step. */
#include <math.h>

#include "planner/lanes.h"
#include "planner/life.h"

enum {
    HALO = 32,
    QUICK_ROWS = 4,
    GROWN_ROWS = 12,
    MIN_SHUFFLED_ROWS = 8,
    MAX_UNSHUFFLED_ROWS = 24,
    MAX_ROWS = 30,
    TINY_CELLS = 128 * 128,
};

/* The rows in a lane, by the tunable `shape`. More repeat less work, but leave more of a GPU idle.
 */
static const uint32_t lane_rows[] = {2, 4, 6, 8, 10, 12, 14, 16, 20, 24, MAX_ROWS};

/* What a variant's code holds. */
typedef struct {
    uint32_t rows, class_bits, cost;
    bool is_ragged, is_short[CORE_AXES], shuffles;
} shape;

static uint32_t code_of(shape s)
{
    return (uint32_t)(s.is_ragged | s.is_short[CORE_X] << 1 | s.is_short[CORE_Y] << 2) |
           s.class_bits << 3 | s.rows << 5 | (uint32_t)s.shuffles << 10 | s.cost << 11;
}

static shape shape_of(uint32_t code)
{
    return (shape){.rows = code >> 5 & 31,
                   .class_bits = code >> 3 & 3,
                   .cost = code >> 11,
                   .is_ragged = code & 1,
                   .is_short = {code & 2, code & 4},
                   .shuffles = code >> 10 & 1};
}

/* The most lanes in a group that gains from all of a compute unit's registers. */
static uint64_t max_unspilled_lanes(const planner_job *job)
{
    return 3 * job->target.gpu.issue_lanes;
}

static bool suits(const device_profile *target)
{
    return !target->is_cpu && target->largest_group >= target->gpu.safe_lanes;
}

/* ---- Tiles ---- */

typedef struct {
    uint64_t across, down; /* lanes */
    uint64_t tiles;
} tiling;

static uint64_t tiles_along(uint64_t side, uint64_t lanes, uint64_t unit)
{
    if (lanes * unit >= side) return 1;
    const uint64_t halos = (uint64_t)2 * HALO;
    return lanes * unit > halos ? base_ceil_div(side, lanes * unit - halos) : UINT32_MAX;
}

/* The value of TILE_LANES. Local memory also holds the two entries past the sides, and the grid
 * barrier's variable. */
static uint64_t lanes_held(const planner_job *job, shape s, uint64_t group_size)
{
    const uint64_t shared_rows = s.shuffles ? 2 : s.rows;
    const uint64_t place = 2 * sizeof(uint32_t) * shared_rows * s.class_bits,
                   reserved = 2 * place + 128;
    return BASE_MIN((BASE_MAX(job->target.local_memory, reserved) - reserved) / place, group_size);
}

/* The tile that covers a grid with the fewest tiles. The widest wins a tie. To shuffle, a row of
 * lanes must lie within a warp. */
static tiling tile_for(const planner_job *job, shape s, uint64_t group_size, uint64_t width,
                       uint64_t height)
{
    const uint64_t lanes = lanes_held(job, s, group_size);
    tiling best = {.tiles = UINT64_MAX};
    for (uint64_t across = 1; across <= BASE_MIN(lanes, base_ceil_div(width, 32)); across++) {
        if (s.shuffles && job->target.gpu.warp_lanes % across) continue;
        const uint64_t down = BASE_MIN(lanes / across, base_ceil_div(height, s.rows));
        const uint64_t tiles = tiles_along(width, across, 32) * tiles_along(height, down, s.rows);
        if (tiles <= best.tiles) best = (tiling){across, down, tiles};
    }
    return best;
}

/* ---- Choosing a variant ---- */

typedef struct {
    uint64_t lanes, tiles;
    shape s;
    double cycles; /* infinite if it does not fit */
    bool syncs;
} candidate;

/* A brief job would wait longer for a second build than any variant takes to step it. */
static bool keeps_one_variant(const planner_job *job)
{
    return job->grows && job->is_brief;
}

/* Only NVIDIA's shuffles are certain. They cannot join the ends of a tile that spans the grid. */
static bool may_shuffle(const planner_job *job, uint32_t rows)
{
    return job->target.has_ptx && rows >= MIN_SHUFFLED_ROWS && !keeps_one_variant(job) &&
           job->min_size[CORE_X] > 32 * job->target.gpu.warp_lanes;
}

static bool is_allowed(const planner_job *job, planner_circuit_size size, uint64_t lanes, shape s)
{
    const device_gpu_profile *gpu = &job->target.gpu;
    const uint64_t load = (uint64_t)size.planes * s.cost;
    /* Large groups leave a lane few registers. Tall lanes need many, and take long to build. */
    const uint64_t limit = load <= 2 ? gpu->max_lanes : gpu->safe_lanes;
    if (lanes > BASE_MIN(limit, job->target.largest_group) ||
        lanes_held(job, s, lanes) + gpu->warp_lanes <= lanes ||
        (s.rows > QUICK_ROWS && s.rows * load > (s.shuffles ? MAX_ROWS : MAX_UNSHUFFLED_ROWS)))
        return false;
    /* Each variant is a build, so grids that change their size get one of three. */
    if (!job->grows) return !job->is_window || s.rows == QUICK_ROWS;
    if (s.shuffles) return s.rows == MAX_ROWS && lanes == gpu->safe_lanes;
    return s.rows == QUICK_ROWS
               ? lanes == gpu->safe_lanes
               : s.rows == GROWN_ROWS && lanes == BASE_MIN(limit, max_unspilled_lanes(job));
}

/* Whether some member may wrap round in the middle of a lane. */
static bool may_split(const planner_job *job, int axis, uint32_t unit)
{
    const bool is_known =
        job->min_size[axis] == job->max_size[axis] || __builtin_popcount(unit) == 1;
    return !is_known || job->side_bits[axis] % unit;
}

/* Chooses RAGGED, SHORT_X and SHORT_Y. A small growing box soon meets every case, so it gets them
 * all. */
static void fit_edges(const planner_job *job, tiling tile, shape *s)
{
    const bool serves_all = job->grows && s->rows == QUICK_ROWS;
    const bool is_uniform = !serves_all && job->min_size[CORE_X] == job->max_size[CORE_X] &&
                            job->min_size[CORE_Y] == job->max_size[CORE_Y];
    const uint32_t units[] = {32, s->rows};
    const uint64_t lanes[] = {tile.across, tile.down};
    for (int axis = 0; axis < CORE_AXES; axis++) {
        const bool splits = job->domain.axes[axis].boundary != CORE_FIXED &&
                            (serves_all || may_split(job, axis, units[axis]));
        const bool spans = lanes[axis] * units[axis] >= job->max_size[axis];
        s->is_short[axis] = splits && (spans || !is_uniform);
        if (axis == CORE_X) s->is_ragged = splits && !(spans && is_uniform);
    }
}

static double groups_per_unit(const planner_job *job, candidate c)
{
    return ceil((double)c.tiles * job->members / (double)job->target.about.compute_units);
}

static double cycles_of(const planner_job *job, planner_circuit_size size, candidate c)
{
    const device_gpu_profile *gpu = &job->target.gpu;
    const uint32_t edge_work =
        2 * c.s.class_bits * (uint32_t)(c.s.is_short[CORE_X] + c.s.is_short[CORE_Y]);
    const double operations =
        c.s.rows * (planner_word_operations(job, size) + 2 * c.s.class_bits + edge_work) +
        8 * c.s.class_bits;
    const double per_unit = groups_per_unit(job, c);
    const double turns = ceil(per_unit * (double)c.lanes / (double)gpu->issue_lanes) *
                         (c.lanes > max_unspilled_lanes(job) ? gpu->tile_spill_factor : 1) *
                         (c.s.shuffles ? gpu->tile_shuffle_factor : 1);
    const double own = gpu->tile_exchange_cycles + gpu->tile_operation_cycles * operations * turns;
    return c.tiles == 1 ? own : own + gpu->tile_round_cycles + gpu->tile_group_cycles * per_unit;
}

static candidate consider(const planner_job *job, planner_circuit_size size, uint64_t lanes,
                          uint32_t rows, bool shuffles)
{
    const device_gpu_profile *gpu = &job->target.gpu;
    candidate c = {
        lanes, .s = {rows, (uint32_t)size.class_bits, (uint32_t)size.cost, .shuffles = shuffles},
        .cycles = INFINITY};
    if ((shuffles && !may_shuffle(job, rows)) || !is_allowed(job, size, lanes, c.s)) return c;
    const tiling tile = tile_for(job, c.s, lanes, job->max_size[CORE_X], job->max_size[CORE_Y]);
    if (tile.tiles >= UINT32_MAX) return c;
    fit_edges(job, tile, &c.s);
    if (shuffles && (c.s.is_short[CORE_X] || c.s.is_short[CORE_Y])) return c;
    c.tiles = tile.tiles;
    c.cycles = cycles_of(job, size, c);
    /* A launch with the grid barrier has fewer groups than tiles, and may share them unevenly
     * between the compute units. */
    const bool is_even = groups_per_unit(job, c) <= 2 || c.cycles < gpu->tile_resident_cycles;
    c.syncs = (job->grows || c.tiles > 1) && planner_life_syncs(job, job->grows || is_even);
    if (c.tiles > 1 && !c.syncs) c.cycles = fmax(c.cycles, gpu->life_launch_cycles / HALO);
    return c;
}

/* A job that asks for the grid barrier gets it, unless the grid is tiny. */
static bool is_better(const planner_job *job, candidate a, candidate b)
{
    if (keeps_one_variant(job) && a.tiles) return a.s.rows > b.s.rows;
    const bool wants_barrier =
        job->mode == PLANNER_SYNCED && job->members == 1 && job->cells > TINY_CELLS;
    if (wants_barrier && a.tiles && b.tiles && a.syncs != b.syncs) return a.syncs;
    return a.cycles < b.cycles;
}

static candidate choose(const planner_job *job, planner_circuit_size size)
{
    const device_gpu_profile *gpu = &job->target.gpu;
    const planner_tunables tunables = job->tunables;
    const uint64_t min_lanes = gpu->min_lanes;
    candidate best = {.cycles = INFINITY};
    for (size_t i = 0; i < BASE_COUNT(lane_rows); i++) {
        if (tunables.shape && tunables.shape != i + 1) continue;
        for (uint64_t lanes = min_lanes; lanes <= gpu->max_lanes;
             lanes += BASE_MIN(lanes, gpu->issue_lanes)) {
            for (int shuffles = 0; shuffles < 2; shuffles++) {
                const candidate c = consider(job, size, lanes, lane_rows[i], shuffles);
                if (is_better(job, c, best)) best = c;
            }
        }
    }
    if (!tunables.pieces || !best.tiles) return best;
    return consider(job, size,
                    base_round_up(base_ceil_div(best.lanes * 100, tunables.pieces), min_lanes),
                    best.s.rows, best.s.shuffles);
}

static bool accepts(const planner_job *job, bool is_forced, planner_variant *variant)
{
    planner_circuit_size size;
    if (job->mode == PLANNER_ONE_STEP || !planner_has_one_outside(job) ||
        !planner_size_circuit(job, &size))
        return false;
    const candidate best = choose(job, size);
    *variant = (planner_variant){.group_size = best.lanes,
                                 .code = code_of(best.s),
                                 .syncs = best.syncs,
                                 .stops_at_sides = best.syncs && job->grows &&
                                                   !core_domain_has_bounds(&job->domain)};
    return best.cycles <
           (is_forced || keeps_one_variant(job) ? INFINITY : planner_stream_cycles(job, size));
}

/* ---- Plans and source ---- */

static planner_plan plan(const planner_job *job, planner_variant variant, uint32_t width,
                         uint32_t height)
{
    const shape s = shape_of(variant.code);
    const tiling tile = tile_for(job, s, variant.group_size, width, height);
    const uint64_t work = tile.tiles * variant.group_size * s.rows * sizeof(uint32_t) * s.cost;
    /* A few milliseconds' worth, whether the device is full or nearly idle. */
    const uint64_t unlimited =
        BASE_CLAMP(job->target.gpu.launch_life_work / job->members / (work + 1), HALO, 1 << 14);
    return (planner_plan){
        .depth = tile.tiles == 1 ? (uint32_t)unlimited : HALO,
        .pitch = (uint32_t)tile.across,
        .strip_rows = (uint32_t)tile.down,
        .pieces = tile.tiles,
        .buffer_bytes = 8 * base_ceil_div(width, 64) * height *
                        (uint64_t)core_planes_for(job->rules[0]->states),
        .work = work,
    };
}

static bool source(const planner_job *job, planner_variant variant, base_text *text,
                   gridstep_error *err)
{
    const device_gpu_profile *gpu = &job->target.gpu;
    if (job->target.has_ptx && variant.group_size <= max_unspilled_lanes(job))
        base_text_add(text, "#define MAX_REGISTERS %u\n",
                      (uint32_t)(variant.group_size > gpu->safe_lanes ? gpu->shared_registers
                                                                      : gpu->lane_registers));
    if (!planner_start_life(job, variant, 32, CORE_X, text, err)) return false;
    const shape s = shape_of(variant.code);
    base_text_add(text, "#define ROWS %u\n#define HALO %d\n#define TILE_LANES %u\n", s.rows, HALO,
                  (uint32_t)lanes_held(job, s, variant.group_size));
    base_text_add(text, "#define RAGGED %d\n#define SHORT_X %d\n#define SHORT_Y %d\n", s.is_ragged,
                  s.is_short[CORE_X], s.is_short[CORE_Y]);
    base_text_add(text, "#define SHUFFLED %d\n", s.shuffles);
    if (s.shuffles) planner_add_lanes(&job->target, variant.group_size, text);
    planner_add_file(text, "life_tile.cl");
    planner_add_file(text, "plain_pack.cl");
    planner_add_file(text, "launches.cl");
    return true;
}

const planner_family planner_life_tile = {.name = "life-tile",
                                          .suits = suits,
                                          .accepts = accepts,
                                          .plan = plan,
                                          .source = source,
                                          .data = planner_life_data,
                                          .has_count = true};
