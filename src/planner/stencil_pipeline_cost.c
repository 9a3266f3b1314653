/* The weights here were fitted to some hundreds of plans of twenty models on an H200. */
#include "planner/stencil_pipeline_cost.h"

#include <math.h>

#include "planner/lanes.h"

enum {
    MAX_UNROLL = 4,
    MAX_INSTRUCTIONS = 6000,     /* in an iteration, which bounds the time to compile it */
    SLOW_PATH_INSTRUCTIONS = 20, /* that lie in the loop for each division */
    FETCH_CYCLES = 4,            /* for each instruction, the first time in a launch */
    MAX_PREFETCHED = 7,          /* arrays; with more, enough loads are in flight without */
    MAX_WAVES = 8,               /* of groups, one after another on a compute unit */
    OTHER_REGISTERS = 24,        /* beside the cells */
    KEY_REGISTERS = 20,          /* for the rounds of the random generator */
    SECTOR_BYTES = 32,           /* memory is slow to write a part of one */
};

#define AT_ONCE_SLOWDOWN 1.15 /* of local memory against shuffles; see sends_at_once */

typedef planner_pipeline_design design;

/* What a lane does in an iteration. */
typedef struct {
    double instructions;
    uint64_t cells, loads, loaded_words, kept_words, sent_words;
    uint64_t fields, arrays;         /* that are stepped, and that are read from memory */
    double read_bytes, stored_bytes; /* for each cell */
    double lead_in_bytes;            /* likewise, read before a tile's planes and after them */
    uint64_t divisions;
    bool draws;
} work;

/* ---- Work ---- */

static double operation_cost(const codegen_pipeline *p, const codegen_value *value)
{
    const double words = codegen_value_words(p, value);
    switch (value->node.op) {
    case CORE_NEG:
    case CORE_ABS:
    case CORE_BITCAST: return 0;
    case CORE_FLUSH: return !value->node.index;
    case CORE_LOOKUP: return 8;
    case CORE_DIV:
    case CORE_SQRT: return 14 * words;
    case CORE_REM: return 30;
    case CORE_NARROW: return 4;
    case CORE_RANDOM:
        return value->node.bits == CORE_RANDOM_FAST ? 4 + 70 / fmin(fmax(p->run[0] / 2.0, 1), 4)
                                                    : 70;
    case CORE_ADD:
    case CORE_SUB:
    case CORE_MUL:
    case CORE_FMA: return words;
    default: return 1.5 * words; /* fewer units compare and select */
    }
}

static double value_cost(const codegen_pipeline *p, const codegen_value *value)
{
    if (value->is_recomputed) return value->varies_by_plane && value->kind == CODEGEN_OPERATION;
    switch (value->kind) {
    case CODEGEN_OPERATION: return operation_cost(p, value);
    case CODEGEN_LOAD: return 3;
    case CODEGEN_UNPACK: return core_item_size(p->stencil->model, value->node.index) < 4 ? 3 : 0;
    case CODEGEN_EXCHANGE: return 2 * codegen_value_words(p, value);
    default: return 0;
    }
}

static void count_memory(const codegen_pipeline *p, work *w)
{
    const core_model *model = p->stencil->model;
    for (int array = 0; array < model->array_count; array++) {
        w->fields += model->stages->next[array] != CORE_NONE;
        int first = INT32_MAX, last = INT32_MIN;
        for (const codegen_value *load = p->values; load < p->values + p->count; load++) {
            if (!load->is_needed || load->kind != CODEGEN_LOAD || load->node.index != array)
                continue;
            first = BASE_MIN(first, -load->before[CODEGEN_PLANES]);
            last = BASE_MAX(last, load->after[CODEGEN_PLANES]);
        }
        if (first > last || model->arrays[array].axis != CORE_NONE) continue;
        w->arrays++;
        w->read_bytes += (double)core_item_size(model, array);
        w->lead_in_bytes += (last - first) * (double)core_item_size(model, array);
    }
    for (const codegen_result *result = p->results; result < p->results + p->result_count;
         result++) {
        w->instructions += result->is_checked;
        if (!result->is_stored) continue;
        w->instructions += core_item_size(model, result->field) < 4 ? 2 : 0;
        w->instructions += 3.0 / codegen_packet_cells(p, result->field);
        w->stored_bytes += (double)core_item_size(model, result->field) / (double)w->cells;
    }
}

static work count_work(const codegen_pipeline *p)
{
    const int *patch = p->shape.patch;
    work w = {.cells = (uint64_t)(patch[0] * patch[1] * patch[2]),
              .sent_words = (uint64_t)codegen_sent_words(p)};
    for (const codegen_value *value = p->values; value < p->values + p->count; value++) {
        if (!value->is_needed) continue;
        const uint64_t words = (uint64_t)codegen_value_words(p, value);
        w.instructions += value_cost(p, value);
        w.kept_words += (uint64_t)value->kept * words;
        w.loads += value->kind == CODEGEN_LOAD;
        w.loaded_words += value->kind == CODEGEN_LOAD ? words : 0;
        w.divisions += value->node.op == CORE_DIV && !value->is_recomputed;
        w.draws |= value->node.op == CORE_RANDOM;
    }
    count_memory(p, &w);
    return w;
}

/* Such a loop has several barriers. They cost little only if a work-group is a single warp. */
static bool sends_at_once(const codegen_pipeline *p, const work *w)
{
    return w->sent_words && p->shape.sends && !p->shape.send_delay;
}

/* ---- Room ---- */

/* Unrolling saves moving what is kept, until the loop outgrows the instruction cache. It also takes
 * registers, which in three dimensions are better spent on warps. */
static uint64_t unroll_of(const planner_stencil_job *job, const work *w)
{
    const double fitting = 0.65 * (double)job->target.gpu.cached_instructions / w->instructions;
    const bool is_solid = job->stencil->model->axes == 3;
    if (!w->kept_words || (is_solid && w->divisions)) return 1;
    return BASE_CLAMP((uint64_t)fitting, 1, is_solid || w->divisions ? 2 : MAX_UNROLL);
}

static uint64_t registers_of(const codegen_pipeline *p, const work *w, uint64_t unroll)
{
    const uint64_t words = planner_number_bytes(p->stencil) / 4;
    const uint64_t cells = w->cells / (uint64_t)p->shape.patch[CODEGEN_PLANES];
    const uint64_t loaded = BASE_MAX(w->loaded_words, w->arrays * cells * words);
    const bool overlaps = p->shape.load_delay || p->shape.steps > 1;
    const uint64_t working = cells * words * (6 + (overlaps ? 3 * w->fields : 0)) / 2;
    return OTHER_REGISTERS + w->kept_words + loaded + working +
           (unroll > 1 && !overlaps ? loaded / 4 : 0) +
           (w->draws ? KEY_REGISTERS * (uint64_t)p->shape.steps : 0);
}

/* The most registers for a lane, if each scheduler is to hold this many warps. */
static uint64_t registers_for(const device_gpu_profile *gpu, uint64_t warps)
{
    return BASE_MIN(gpu->unit_registers / gpu->issue_lanes / BASE_MAX(warps, 1) / 8 * 8,
                    gpu->lane_registers);
}

static uint64_t warps_with(const device_gpu_profile *gpu, uint64_t registers)
{
    uint64_t warps = gpu->busy_lanes / gpu->issue_lanes;
    while (warps > 2 && registers_for(gpu, warps) < registers) warps--;
    return warps;
}

/* The warps that a scheduler has room for. A compiler that cannot be held to a limit spends about a
 * fifth more registers on an unrolled loop, and a loop that divides gains too little for that. */
static uint64_t fit_warps(const planner_stencil_job *job, const work *w, uint64_t registers,
                          uint64_t *unroll)
{
    const uint64_t held = warps_with(&job->target.gpu, registers);
    if (job->target.has_ptx || *unroll == 1) return held;
    const uint64_t unheld = warps_with(&job->target.gpu, registers + registers / 5);
    if (unheld == held || !w->divisions) return unheld;
    *unroll = 1;
    return held;
}

uint64_t planner_pipeline_tile_x(const codegen_stencil *stencil, const design *d, int halo_lanes)
{
    const uint64_t patch = (uint64_t)d->shape.patch[CODEGEN_X];
    const uint64_t unit = BASE_MAX(SECTOR_BYTES / core_type_size(stencil->model->type), patch);
    if (2 * (uint64_t)halo_lanes > d->lanes_x) return 0;
    const uint64_t cells = (d->lanes_x - (uint64_t)halo_lanes) * patch;
    return cells < unit ? cells : cells / unit * unit;
}

/* Lanes that exchange must be in one subgroup. Others lie in long rows, unless they share the rows
 * above and below through the cache, or the grid is narrow. */
static void arrange_lanes(const planner_stencil_job *job, const codegen_pipeline *p, const work *w,
                          design *d)
{
    const device_gpu_profile *gpu = &job->target.gpu;
    const int *patch = p->shape.patch, row_reach = p->reach[CODEGEN_ROWS] - patch[CODEGEN_ROWS] + 1;
    const bool is_solid = job->stencil->model->axes == 3;
    const uint64_t group = row_reach > 2 && d->register_limit <= gpu->paired_registers
                               ? gpu->safe_lanes
                               : gpu->issue_lanes;
    const uint64_t patches = base_ceil_div(planner_grid_extent(job->stencil).x, (uint64_t)patch[0]);
    /* With several steps in shorter rows, NVIDIA's cards at times ran at half speed. */
    const bool is_long = !is_solid && p->shape.steps > 1 && patches >= 4 * gpu->issue_lanes;
    const uint64_t sharing = sends_at_once(p, w) ? gpu->warp_lanes
                             : is_long           ? gpu->issue_lanes
                                                 : gpu->min_lanes;
    d->lanes_x = w->sent_words    ? planner_exchange_lanes(&job->target, sharing)
                 : !is_solid      ? group
                 : !w->kept_words ? 2 * gpu->warp_lanes
                 : row_reach > 1  ? gpu->warp_lanes / 2
                                  : gpu->warp_lanes;
    while (!w->sent_words && d->lanes_x > (is_solid ? 8 : gpu->min_lanes) &&
           base_round_up(patches, d->lanes_x) > patches + patches / 8)
        d->lanes_x /= 2;
    d->lanes_rows = is_solid && !sends_at_once(p, w) ? group / d->lanes_x : 1;
    d->tile = (planner_extent){planner_pipeline_tile_x(job->stencil, d, p->halo[0] + p->halo[1]),
                               d->lanes_rows * (uint64_t)patch[CODEGEN_ROWS]};
}

/* ---- Time ---- */

/* The cycles in which a compute unit steps this many tiles together. Issuing instructions, loading
 * from the cache, memory and each warp's own waits all overlap, though never perfectly. */
static double tile_cycles(const device_gpu_profile *gpu, const codegen_pipeline *p, const work *w,
                          const design *d, uint64_t groups)
{
    if (!groups) return 0;
    const double planes = (double)d->tile.planes, patch = p->shape.patch[CODEGEN_PLANES];
    const double iterations = planes / patch + p->lead_in;
    const uint64_t warps = base_ceil_div(groups * d->lanes_x * d->lanes_rows, gpu->warp_lanes);
    /* A long loop with branches waits for its instructions, and one of several steps in 3D for its
     * many loads. */
    const double length = w->instructions * (double)d->unroll +
                          (double)(w->kept_words + SLOW_PATH_INSTRUCTIONS * w->divisions);
    const double instructions =
        (w->instructions + 1.2 * (double)w->kept_words / (double)d->unroll) *
        pow(fmax(length / (0.65 * (double)gpu->cached_instructions), 1),
            w->divisions ? 0.6 : 0.05) *
        (p->stencil->model->axes == 3 && p->shape.steps > 1 ? 1.2 : 1);
    const double issuing = 0.93 * (double)base_ceil_div(warps, 4) * instructions * iterations;
    const double loading =
        (double)warps * (3.4 * (double)w->loads + (double)w->sent_words) * iterations;

    const double own = (double)(d->tile.x * d->tile.rows);
    const double halo = (double)(d->lanes_x * d->tile.rows) * p->shape.patch[CODEGEN_X] - own;
    const double bytes = (own + 1.3 * halo) * (w->read_bytes * planes + w->lead_in_bytes * patch) +
                         1.25 * own * planes * w->stored_bytes;
    const double moving = (double)groups * bytes / gpu->pipeline_bytes_per_cycle;

    const double wait = p->shape.load_delay  ? gpu->plane_memory_cycles
                        : d->prefetch_planes ? gpu->load_l2_cycles
                                             : gpu->load_memory_cycles;
    const double waiting = (0.7 * instructions + wait) * iterations + 2 * gpu->task_memory_cycles;
    return cbrt(pow(issuing, 3) + pow(loading, 3) + pow(moving, 3) + pow(waiting, 3)) *
           (sends_at_once(p, w) ? AT_ONCE_SLOWDOWN : 1);
}

static uint64_t columns_of(const codegen_stencil *stencil, const design *d)
{
    const planner_extent grid = planner_grid_extent(stencil);
    return base_ceil_div(grid.x, d->tile.x) * base_ceil_div(grid.rows, d->tile.rows) *
           planner_grid_count(stencil);
}

/* Cuts the planes into about `cuts` tiles, each a whole number of unrolled iterations. */
static void cut(const planner_stencil_job *job, const codegen_pipeline *p, const work *w,
                uint64_t together, uint64_t cuts, design *d)
{
    const device_gpu_profile *gpu = &job->target.gpu;
    const uint64_t planes = planner_grid_extent(job->stencil).planes, lead = (uint64_t)p->lead_in;
    const uint64_t patch = (uint64_t)p->shape.patch[CODEGEN_PLANES];
    d->tile.planes =
        (base_round_up(base_ceil_div(planes, cuts * patch) + lead, d->unroll) - lead) * patch;
    const uint64_t each =
        base_ceil_div(columns_of(job->stencil, d) * base_ceil_div(planes, d->tile.planes),
                      job->target.about.compute_units);
    const uint64_t waves = each / together,
                   lanes = BASE_MIN(each, together) * d->lanes_x * d->lanes_rows;
    d->register_limit = registers_for(gpu, base_ceil_div(lanes, gpu->issue_lanes));
    const double busy = (double)waves * tile_cycles(gpu, p, w, d, together) +
                        tile_cycles(gpu, p, w, d, each % together) +
                        0.06 * tile_cycles(gpu, p, w, d, BASE_MIN(each, together)) +
                        FETCH_CYCLES * (double)d->unrolled;
    d->cycles = planner_mean_cycles(job, planner_launch_cycles(job, busy) / p->shape.steps,
                                    (uint64_t)p->shape.steps);
}

/* Each cut wastes a lead-in, and too few tiles leave compute units idle. In three dimensions the
 * tiles are kept short, or neighbours would drift too far apart to share their halos in the cache.
 */
static void cut_best(const planner_stencil_job *job, const codegen_pipeline *p, const work *w,
                     uint64_t warps, design *d)
{
    const device_gpu_profile *gpu = &job->target.gpu;
    const uint64_t together = BASE_MAX(warps * gpu->issue_lanes / (d->lanes_x * d->lanes_rows), 1);
    const uint64_t planes = planner_grid_extent(job->stencil).planes, lead = (uint64_t)p->lead_in;
    const uint64_t longest =
        job->stencil->model->axes == 3 || !lead ? 2 * lead * (lead + 2) : planes;
    const uint64_t fewest = base_ceil_div(planes, BASE_MAX(longest, 1));
    uint64_t best = fewest;
    double least = INFINITY;
    for (uint64_t each = 1; each <= MAX_WAVES * together; each++) {
        const uint64_t cuts =
            BASE_MAX(each * job->target.about.compute_units / columns_of(job->stencil, d), fewest);
        cut(job, p, w, together, cuts, d);
        if (d->cycles < least) best = cuts;
        least = BASE_MIN(least, d->cycles);
    }
    cut(job, p, w, together, planner_tuned_pieces(&job->tunables, best), d);
}

/* Spilling registers costs far more than low occupancy. So it takes as many warps as have room, or
 * one fewer if the tiles suit that better. */
bool planner_design_pipeline(const planner_stencil_job *job, const codegen_pipeline *p,
                             design *best)
{
    const device_gpu_profile *gpu = &job->target.gpu;
    const work w = count_work(p);
    design d = {p->shape, .unroll = unroll_of(job, &w), .cycles = INFINITY};
    if (job->target.has_ptx && w.kept_words && w.arrays <= MAX_PREFETCHED)
        d.prefetch_planes = job->stencil->model->axes == 3 ? 1 : 2 * (uint64_t)p->shape.patch[2];
    const uint64_t registers = registers_of(p, &w, d.unroll);
    if (w.instructions > MAX_INSTRUCTIONS ||
        registers > (job->tunables.depth ? gpu->lane_registers : gpu->pipeline_registers))
        return false;
    const uint64_t most = fit_warps(job, &w, registers, &d.unroll);
    d.unrolled = (uint64_t)w.instructions * d.unroll;
    *best = d;
    for (uint64_t warps = most; warps >= BASE_MAX(most - 1, 2); warps--) {
        d.register_limit = registers_for(gpu, warps);
        arrange_lanes(job, p, &w, &d);
        if (!d.tile.x) return false;
        cut_best(job, p, &w, warps, &d);
        if (d.cycles < 0.99 * best->cycles) *best = d;
    }
    return true;
}
