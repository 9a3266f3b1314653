/* Plans for kernels/families/life_tile.cl. Times are in a GPU's cycles for one step, and were
 * fitted to an H100. */
#include "families/life.h"

enum {
    ROWS = 4,
    HALO = 32,
    WARP = 32,
    MOST_LANES = 1024,
    GROWING_LANES = 256, /* for a grid whose size will change, since each group size is a build */
    TINY_CELLS = 128 * 128,

    LANE_CYCLES = 170,    /* however few lanes there are */
    BARRIER_CYCLES = 110, /* the share of a barrier across groups, and of a launch */
    LAUNCH_CYCLES = 250,
    STREAM_CYCLES = 1250, /* the least that life_gpu.cl takes */
    STREAM_CELLS = 190,   /* that a unit streams in each further cycle */
};

typedef struct {
    uint64_t across, down; /* lanes */
    uint64_t tiles;
} tiling;

static bool suits(const families_target *target)
{
    return !target->is_cpu && target->largest_group >= GROWING_LANES;
}

static uint64_t tiles_along(uint64_t side, uint64_t lanes, uint64_t unit)
{
    if (lanes * unit >= side) return 1;
    const uint64_t halos = (uint64_t)2 * HALO;
    return lanes * unit > halos ? base_ceil_div(side, lanes * unit - halos) : UINT32_MAX;
}

/* The tile of at most this many lanes that covers a grid in the fewest. */
static tiling tile_for(uint64_t lanes, uint64_t width, uint64_t height)
{
    tiling best = {.tiles = UINT64_MAX};
    for (uint64_t across = 1; across <= BASE_MIN(lanes, base_ceil_div(width, 32)); across++) {
        const uint64_t down = BASE_MIN(lanes / across, base_ceil_div(height, ROWS));
        const uint64_t tiles = tiles_along(width, across, 32) * tiles_along(height, down, ROWS);
        if (tiles < best.tiles) best = (tiling){across, down, tiles};
    }
    return best;
}

static bool has_room(const families_job *job, families_circuit_size size, uint64_t lanes)
{
    const uint64_t sheets = 2 * sizeof(uint32_t) * ROWS * (uint64_t)size.signs * (lanes + 2);
    /* The largest groups leave a lane few registers. */
    const uint64_t most =
        job->target.has_ptx && size.planes * size.cost <= 2 ? MOST_LANES : GROWING_LANES;
    return lanes <= BASE_MIN(most, job->target.largest_group) &&
           sheets + 256 <= job->target.local_memory;
}

/* Only NVIDIA's barrier has been tried on a GPU, so no other is used unless it is asked for. */
static bool may_sync(const families_job *job)
{
    return job->pace == FAMILIES_SYNCED || (job->pace == FAMILIES_FASTEST && job->target.has_ptx);
}

static double cycles_of(const families_job *job, uint64_t lanes, uint64_t tiles)
{
    const uint64_t per_unit =
        base_ceil_div(base_saturating_mul(tiles, job->members), job->target.compute_units);
    const double own = BASE_MAX((double)per_unit * (double)lanes, LANE_CYCLES);
    if (tiles == 1) return own;
    return own + (may_sync(job) ? BARRIER_CYCLES : LAUNCH_CYCLES);
}

/* The variant is twice the circuit's cost, plus RAGGED. */
static bool takes(const families_job *job, bool is_forced, families_form *form)
{
    families_circuit_size size;
    if (job->pace == FAMILIES_ONE_STEP || !families_has_one_outside(job) ||
        !families_size_circuit(job, &size))
        return false;
    const uint64_t width = job->most[MODEL_X], height = job->most[MODEL_Y];
    const bool wants_crew =
        job->pace == FAMILIES_SYNCED && job->members == 1 && width * height > TINY_CELLS;
    const double stream = STREAM_CYCLES + job->cells / job->target.compute_units / STREAM_CELLS;
    double least = is_forced ? 1e30 : stream;
    *form = (families_form){0};
    for (uint64_t lanes = job->target.has_ptx ? WARP : 2 * WARP; has_room(job, size, lanes);
         lanes *= 2) {
        const uint64_t tiles = tile_for(lanes, width, height).tiles;
        const double cycles = cycles_of(job, lanes, tiles);
        const bool is_settled = job->grows || job->strips;
        if (tiles >= UINT32_MAX || cycles >= least || (is_settled && lanes != GROWING_LANES) ||
            (wants_crew && tiles == 1 && form->group_size))
            continue;
        least = cycles;
        const bool is_ragged =
            is_settled || job->side_bits[MODEL_X] % 32 || job->side_bits[MODEL_Y] % ROWS;
        *form = (families_form){lanes, 2 * (uint32_t)size.cost + is_ragged,
                                may_sync(job) && (is_settled || tiles > 1)};
    }
    return form->group_size != 0;
}

static families_plan plan(const families_job *job, families_form form, uint32_t width,
                          uint32_t height)
{
    const tiling tile =
        tile_for(job->strips ? 64 + 32 * job->strips : form.group_size, width, height);
    const uint64_t work =
        tile.tiles * form.group_size * ROWS * sizeof(uint32_t) * (form.variant / 2);
    /* A few milliseconds' worth, whether the device is full or nearly idle. */
    const uint64_t unlimited =
        BASE_CLAMP((UINT64_C(1) << 34) / job->members / (work + 1), HALO, 1 << 14);
    return (families_plan){
        .depth = tile.tiles == 1 ? (uint32_t)unlimited : HALO,
        .pitch = (uint32_t)tile.across,
        .strip_rows = (uint32_t)tile.down,
        .pieces = tile.tiles,
        .buffer_bytes = 8 * base_ceil_div(width, 64) * height *
                        (uint64_t)model_planes_for(job->rules[0]->states),
        .work = work,
    };
}

static bool source(const families_job *job, families_form form, base_text *text,
                   gridstep_error *err)
{
    if (!families_start_life(job, form, "uint", MODEL_X, text, err)) return false;
    base_text_add(text, "#define ROWS %d\n#define HALO %d\n#define RAGGED %u\n", ROWS, HALO,
                  form.variant % 2);
    families_add_file(text, "life_tile.cl");
    families_add_file(text, "launches.cl");
    return true;
}

const families_entry families_life_tile = {"life-tile", suits,  takes,
                                           plan,        source, families_life_data};
