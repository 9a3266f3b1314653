/* Plans for kernels/families/life_tile.cl. Times are in a GPU's cycles for one step, and were
 * fitted to an H200. */
#include <math.h>

#include "planner/life.h"

enum {
    HALO = 32,
    WARP = 32,
    FULL_LANES = 4 * WARP, /* a warp for each of a compute unit's schedulers */
    MAX_LANES = 1024,
    SURE_LANES = 256,                 /* that any GPU has the registers for */
    MAX_ROOMY_LANES = 3 * FULL_LANES, /* that gain from all of a compute unit's registers */
    QUICK_ROWS = 4,
    GROWN_ROWS = 12,
    TINY_CELLS = 128 * 128,

    MIN_CYCLES = 90,     /* to trade words, however few there are */
    ROUND_CYCLES = 100,  /* a step's share of a barrier across groups, or of a launch */
    GROUP_CYCLES = 10,   /* and for each of a compute unit's groups */
    BRIEF_CYCLES = 1000, /* so few that a compute unit holds all its groups at once */
};

/* The cycles that a scheduler takes for a warp's operation, of which 2 are the arithmetic. */
#define OPERATION_CYCLES 2.4
/* For a larger group than that. */
#define CRAMPED_FACTOR 1.1

/* By the knob for shapes. Taller lanes repeat less work, but leave more of a GPU idle. */
static const uint32_t lane_rows[] = {2, 4, 6, 8, 10, 12, 14, 16, 20, 24};

/* A form's variant. */
typedef struct {
    uint32_t rows, signs, cost;
    bool is_ragged, is_short[CORE_AXES];
} shape;

static uint32_t variant_of(shape s)
{
    return (uint32_t)(s.is_ragged | s.is_short[CORE_X] << 1 | s.is_short[CORE_Y] << 2) |
           s.signs << 3 | s.rows << 5 | s.cost << 10;
}

static shape shape_of(uint32_t variant)
{
    return (shape){variant >> 5 & 31,
                   variant >> 3 & 3,
                   variant >> 10,
                   variant & 1,
                   {variant & 2, variant & 4}};
}

static bool suits(const planner_target *target)
{
    return !target->is_cpu && target->largest_group >= SURE_LANES;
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

/* The tile of at most this many lanes that covers a grid in the fewest; of several, the widest. */
static tiling tile_for(uint64_t lanes, uint64_t rows, uint64_t width, uint64_t height)
{
    tiling best = {.tiles = UINT64_MAX};
    for (uint64_t across = 1; across <= BASE_MIN(lanes, base_ceil_div(width, 32)); across++) {
        const uint64_t down = BASE_MIN(lanes / across, base_ceil_div(height, rows));
        const uint64_t tiles = tiles_along(width, across, 32) * tiles_along(height, down, rows);
        if (tiles <= best.tiles) best = (tiling){across, down, tiles};
    }
    return best;
}

/* HELD. Local memory also has the two places past the sides, and the crew's note. */
static uint64_t lanes_held(const planner_job *job, shape s, uint64_t group_size)
{
    const uint64_t place = 2 * sizeof(uint32_t) * s.rows * s.signs, spare = 2 * place + 128;
    return BASE_MIN((BASE_MAX(job->target.local_memory, spare) - spare) / place, group_size);
}

/* ---- Choosing a form ---- */

typedef struct {
    uint64_t lanes, tiles;
    shape s;
    double cycles; /* infinite if it cannot be */
    bool syncs;
} candidate;

static bool is_allowed(const planner_job *job, planner_circuit_size size, uint64_t lanes, shape s)
{
    const uint64_t load = (uint64_t)size.planes * s.cost;
    /* Large groups leave a lane few registers. Tall lanes need many, and take long to build. */
    const uint64_t most = job->target.has_ptx && load <= 2 ? MAX_LANES : SURE_LANES;
    if (lanes > BASE_MIN(most, job->target.largest_group) ||
        lanes_held(job, s, lanes) + WARP <= lanes || (s.rows > QUICK_ROWS && s.rows * load > 24))
        return false;
    /* Each form is a build, so tests get one, and grids that change their size one of two. */
    if (job->strips)
        return lanes == SURE_LANES && (job->target.knobs.shape || s.rows == QUICK_ROWS);
    if (!job->grows) return !job->is_window || s.rows == QUICK_ROWS;
    return s.rows == QUICK_ROWS ? lanes == SURE_LANES
                                : s.rows == GROWN_ROWS && lanes == BASE_MIN(most, MAX_ROOMY_LANES);
}

/* Whether some member wraps round in the middle of a lane, for all that is known. */
static bool may_split(const planner_job *job, int axis, uint32_t unit)
{
    const bool is_known = job->least[axis] == job->most[axis] || __builtin_popcount(unit) == 1;
    return !is_known || job->side_bits[axis] % unit;
}

/* A small pattern's box soon passes through every case, so it gets a form that serves them all. */
static void fit_edges(const planner_job *job, tiling tile, shape *s)
{
    const bool serves_all = job->strips || (job->grows && s->rows == QUICK_ROWS);
    const bool is_uniform = !serves_all && job->least[CORE_X] == job->most[CORE_X] &&
                            job->least[CORE_Y] == job->most[CORE_Y];
    const uint32_t units[] = {32, s->rows};
    const uint64_t lanes[] = {tile.across, tile.down};
    for (int axis = 0; axis < CORE_AXES; axis++) {
        const bool splits = job->domain.axes[axis].boundary != CORE_FIXED &&
                            (serves_all || may_split(job, axis, units[axis]));
        const bool spans = lanes[axis] * units[axis] >= job->most[axis];
        s->is_short[axis] = splits && (spans || !is_uniform);
        if (axis == CORE_X) s->is_ragged = splits && !(spans && is_uniform);
    }
}

static double groups_per_unit(const planner_job *job, candidate c)
{
    return ceil((double)c.tiles * job->members / job->target.compute_units);
}

static double cycles_of(const planner_job *job, planner_circuit_size size, candidate c)
{
    const uint32_t edge_work =
        2 * c.s.signs * (uint32_t)(c.s.is_short[CORE_X] + c.s.is_short[CORE_Y]);
    const double operations =
        c.s.rows * (planner_word_operations(job, size) + 2 * c.s.signs + edge_work) + 8 * c.s.signs;
    const double per_unit = groups_per_unit(job, c);
    const double turns = ceil(per_unit * (double)c.lanes / FULL_LANES) *
                         (c.lanes > MAX_ROOMY_LANES ? CRAMPED_FACTOR : 1);
    const double own = MIN_CYCLES + OPERATION_CYCLES * operations * turns;
    return c.tiles == 1 ? own : own + ROUND_CYCLES + GROUP_CYCLES * per_unit;
}

static candidate consider(const planner_job *job, planner_circuit_size size, uint64_t lanes,
                          uint32_t rows)
{
    candidate c = {lanes, .s = {rows, (uint32_t)size.signs, (uint32_t)size.cost},
                   .cycles = INFINITY};
    if (!is_allowed(job, size, lanes, c.s)) return c;
    const tiling tile =
        tile_for(lanes_held(job, c.s, lanes), rows, job->most[CORE_X], job->most[CORE_Y]);
    if (tile.tiles >= UINT32_MAX) return c;
    c.tiles = tile.tiles;
    fit_edges(job, tile, &c.s);
    c.cycles = cycles_of(job, size, c);
    /* A crew with fewer groups than tiles may share them unevenly between the compute units. */
    const bool is_even = groups_per_unit(job, c) <= 2 || c.cycles < BRIEF_CYCLES;
    c.syncs = (job->grows || job->strips || c.tiles > 1) &&
              planner_life_syncs(job, job->grows || is_even);
    if (c.tiles > 1 && !c.syncs) c.cycles = fmax(c.cycles, (double)PLANNER_LAUNCH_CYCLES / HALO);
    return c;
}

/* It would wait longer for a second build than any form takes to step it. */
static bool keeps_one_form(const planner_job *job)
{
    return job->grows && job->is_brief;
}

/* Whoever asks for a barrier across groups gets one, unless the grid is tiny. */
static bool is_better(const planner_job *job, candidate a, candidate b)
{
    if (keeps_one_form(job) && a.tiles) return a.s.rows > b.s.rows;
    const bool wants_crew =
        job->pace == PLANNER_SYNCED && job->members == 1 && job->cells > TINY_CELLS;
    if (wants_crew && a.tiles && b.tiles && a.syncs != b.syncs) return a.syncs;
    return a.cycles < b.cycles;
}

static candidate choose(const planner_job *job, planner_circuit_size size)
{
    const planner_knobs knobs = job->target.knobs;
    const uint64_t least_lanes = job->target.has_ptx ? WARP : 2 * WARP;
    candidate best = {.cycles = INFINITY};
    for (size_t i = 0; i < BASE_COUNT(lane_rows); i++) {
        if (knobs.shape && knobs.shape != i + 1) continue;
        for (uint64_t lanes = least_lanes; lanes <= MAX_LANES;
             lanes += BASE_MIN(lanes, FULL_LANES)) {
            const candidate c = consider(job, size, lanes, lane_rows[i]);
            if (is_better(job, c, best)) best = c;
        }
    }
    if (!knobs.pieces || !best.tiles) return best;
    return consider(job, size,
                    base_round_up(base_ceil_div(best.lanes * 100, knobs.pieces), least_lanes),
                    best.s.rows);
}

static bool takes(const planner_job *job, bool is_forced, planner_form *form)
{
    planner_circuit_size size;
    if (job->pace == PLANNER_ONE_STEP || !planner_has_one_outside(job) ||
        !planner_size_circuit(job, &size))
        return false;
    const candidate best = choose(job, size);
    *form = (planner_form){best.lanes, variant_of(best.s), best.syncs};
    return best.cycles <
           (is_forced || keeps_one_form(job) ? INFINITY : planner_stream_cycles(job, size));
}

/* ---- Plans and source ---- */

static planner_plan plan(const planner_job *job, planner_form form, uint32_t width, uint32_t height)
{
    const shape s = shape_of(form.variant);
    const uint64_t lanes =
        job->strips ? BASE_MIN(64 + 32 * job->strips, form.group_size) : form.group_size;
    const tiling tile = tile_for(lanes_held(job, s, lanes), s.rows, width, height);
    const uint64_t work = tile.tiles * form.group_size * s.rows * sizeof(uint32_t) * s.cost;
    /* A few milliseconds' worth, whether the device is full or nearly idle. */
    const uint64_t unlimited =
        BASE_CLAMP((UINT64_C(1) << 34) / job->members / (work + 1), HALO, 1 << 14);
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

static bool source(const planner_job *job, planner_form form, base_text *text, gridstep_error *err)
{
    if (job->target.has_ptx && form.group_size <= MAX_ROOMY_LANES)
        base_text_add(text, "#define MAX_REGISTERS %d\n", form.group_size > SURE_LANES ? 168 : 255);
    if (!planner_start_life(job, form, 32, CORE_X, text, err)) return false;
    const shape s = shape_of(form.variant);
    base_text_add(text, "#define ROWS %u\n#define HALO %d\n#define HELD %u\n", s.rows, HALO,
                  (uint32_t)lanes_held(job, s, form.group_size));
    base_text_add(text, "#define RAGGED %d\n#define SHORT_X %d\n#define SHORT_Y %d\n", s.is_ragged,
                  s.is_short[CORE_X], s.is_short[CORE_Y]);
    planner_add_file(text, "life_tile.cl");
    planner_add_file(text, "as_plain.cl");
    planner_add_file(text, "launches.cl");
    return true;
}

const planner_entry planner_life_tile = {"life-tile", suits,  takes,
                                         plan,        source, planner_life_data};
