/* Plans for kernels/families/life_gpu.cl. Times are in cycles. An "issue set" is one warp for each
 * of a compute unit's schedulers. */
#include <math.h>

#include "planner/lanes.h"
#include "planner/life.h"

enum {
    BLOCK_CELLS = 128,
    BLOCK_BYTES = 16,
    WRAP_HALO_CELLS = 64, /* copied to each end of a wrapping row; see life_gpu_layout.cl */
    MIN_GROUP = 64,
    SHAPES = 3,          /* each doubles the group */
    MAX_ISSUE_SETS = 16, /* to try on a compute unit */
    DEPTHS = 16,
    COMPACT_COST = 8,
};

static bool suits(const device_profile *target)
{
    return !target->is_cpu && target->largest_group >= MIN_GROUP;
}

static size_t group_size(const planner_job *job)
{
    if (job->tunables.shape) return (size_t)MIN_GROUP << (job->tunables.shape - 1);
    return job->target.gpu.life_lanes;
}

static bool has_wrap_halo(const planner_job *job, uint32_t width)
{
    return job->domain.axes[CORE_X].boundary != CORE_FIXED && width % BLOCK_CELLS;
}

/* A variant's code holds its depth and its circuit's cost. */
static uint32_t depth_of(planner_variant variant)
{
    return variant.code % DEPTHS;
}

static uint32_t cost_of(planner_variant variant)
{
    return variant.code / DEPTHS;
}

/* The stages that fit in a lane's registers. */
static int stages_held(const device_profile *target, planner_circuit_size size)
{
    const int registers = (int)target->gpu.life_registers - 16 * size.planes;
    return registers /
           (4 * (size.planes + (size.seen > 1)) + size.class_bits * (size.is_totalistic ? 16 : 24));
}

/* A large circuit hides the wait for memory with fewer stages, and more would overflow the cache
 * for instructions. */
static uint32_t depth_for(const planner_job *job, planner_circuit_size size)
{
    if (job->mode == PLANNER_ONE_STEP) return 1;
    if (job->tunables.depth) return job->tunables.depth;
    const int limit = (size.alternates && job->rule_count > 1 ? 6 : 16) / size.cost;
    return (uint32_t)BASE_MAX(BASE_MIN(stages_held(&job->target, size), limit), 2);
}

/* The grid barrier costs less than a launch, which matters on a grid that takes only microseconds.
 * But the host waits for each launch that has barriers, so it pays only if nothing else cuts the
 * launches short. */
static planner_variant variant_for(const planner_job *job, planner_circuit_size size)
{
    const bool is_brief = job->cells <= (double)job->target.about.compute_units *
                                            (double)job->target.gpu.life_barrier_cells;
    const bool is_cut = job->grows || has_wrap_halo(job, job->side_bits[CORE_X]);
    return (planner_variant){.group_size = group_size(job),
                             .code = (uint32_t)size.cost * DEPTHS + depth_for(job, size),
                             .syncs = planner_life_syncs(job, is_brief && !is_cut)};
}

static bool accepts(const planner_job *job, bool is_forced, planner_variant *variant)
{
    (void)is_forced;

    planner_circuit_size size;
    if (job->tunables.shape > SHAPES || job->tunables.depth >= DEPTHS ||
        group_size(job) > job->target.largest_group || !planner_size_circuit(job, &size))
        return false;
    *variant = variant_for(job, size);
    return true;
}

/* ---- Cutting a grid into strips ---- */

typedef struct {
    uint64_t blocks, height;
    uint64_t working_lanes; /* of a work-group, that are not a subgroup's halo */
    double units;           /* its share of the compute units */
    double issue_lanes;
} extent;

static extent extent_of(const planner_job *job, planner_variant variant, uint32_t width,
                        uint32_t height)
{
    const uint64_t subgroup = planner_exchange_lanes(&job->target, variant.group_size);
    return (extent){
        base_ceil_div(width + 2 * WRAP_HALO_CELLS * has_wrap_halo(job, width), BLOCK_CELLS), height,
        variant.group_size / subgroup * (subgroup - 2),
        (double)width * height / job->cells * (double)job->target.about.compute_units,
        (double)job->target.gpu.issue_lanes};
}

typedef struct {
    uint64_t strip_rows, pieces;
    double pairs; /* of rows that the busiest compute unit's issue sets take through each stage */
} partition;

static partition cut_into(extent e, planner_variant variant, uint64_t strips)
{
    partition c = {base_round_up(base_ceil_div(e.height, BASE_MAX(strips, 1)), 2)};
    c.pieces =
        base_ceil_div(base_ceil_div(e.height, c.strip_rows) * (e.blocks + 2) - 2, e.working_lanes);
    const double issue_sets =
        ceil(ceil((double)c.pieces / e.units) * (double)variant.group_size / e.issue_lanes);
    c.pairs = issue_sets * (double)(c.strip_rows + depth_of(variant)) / 2;
    return c;
}

/* Gives each compute unit at most this many lanes, if one strip does not have more. */
static partition cut_to_fill(extent e, planner_variant variant, double lanes)
{
    const uint64_t groups = (uint64_t)fmax(e.units * lanes / (double)variant.group_size, 1);
    return cut_into(e, variant, groups * e.working_lanes / (e.blocks + 2));
}

/* A strip wastes about DEPTH rows, so the best cut has the fewest strips that keep every compute
 * unit busy. That takes two issue sets, one to work while the other waits for memory, unless the
 * grid is in the cache. More help a grid that is so wide that a few strips cannot be shared evenly.
 */
static partition cut(const planner_job *job, planner_variant variant, extent e)
{
    const double bytes = job->cells / 8 * core_planes_for(job->rules[0]->states);
    const bool is_cached =
        bytes <= (double)job->target.about.compute_units * (double)job->target.gpu.unit_l2_bytes;
    int issue_sets = job->mode == PLANNER_ONE_STEP ? MAX_ISSUE_SETS / 2 : is_cached ? 1 : 2;
    partition best = cut_to_fill(e, variant, issue_sets * e.issue_lanes);
    for (int more = issue_sets / 2 * 2 + 2; more <= MAX_ISSUE_SETS; more += 2) {
        const partition c = cut_to_fill(e, variant, more * e.issue_lanes);
        if (c.pairs * 1.03 >= best.pairs) continue;
        best = c;
        issue_sets = more;
    }
    const uint32_t share = job->tunables.pieces;
    return share ? cut_to_fill(e, variant, issue_sets * e.issue_lanes * (share / 100.0)) : best;
}

double planner_stream_cycles(const planner_job *job, planner_circuit_size size)
{
    const device_gpu_profile *gpu = &job->target.gpu;
    const planner_variant variant = variant_for(job, size);
    const partition c =
        cut(job, variant, extent_of(job, variant, job->max_size[CORE_X], job->max_size[CORE_Y]));
    const double round = gpu->life_round_cycles + c.pairs * depth_of(variant) *
                                                      gpu->life_pair_cycles *
                                                      planner_word_operations(job, size);
    return (variant.syncs ? round : fmax(round, gpu->life_launch_cycles)) / depth_of(variant);
}

/* ---- Plans and source ---- */

static planner_plan plan(const planner_job *job, planner_variant variant, uint32_t width,
                         uint32_t height)
{
    const uint64_t planes = (uint64_t)core_planes_for(job->rules[0]->states);
    const extent e = extent_of(job, variant, width, height);
    const partition c = cut(job, variant, e);
    return (planner_plan){
        .depth = depth_of(variant),
        .pitch = (uint32_t)e.blocks,
        .strip_rows = (uint32_t)c.strip_rows,
        .wrap_halo_steps = has_wrap_halo(job, width) ? WRAP_HALO_CELLS : 0,
        .pieces = c.pieces,
        .buffer_bytes = e.blocks * BLOCK_BYTES * height * planes,
        .work = base_saturating_mul(e.blocks * BLOCK_BYTES * height, cost_of(variant)),
        .row_bytes = e.blocks * BLOCK_BYTES * planes,
    };
}

/* A CPU is slow to build this kernel, so only the smallest circuits are unrolled for it. A brief
 * job would gain less than the longer build takes. */
static bool is_compact(const planner_job *job)
{
    planner_circuit_size size;
    if (job->is_brief || !planner_size_circuit(job, &size)) return true;
    if (!job->target.is_cpu) return size.cost >= COMPACT_COST;
    return size.cost > 1 || size.planes > 1 || size.alternates;
}

static bool source(const planner_job *job, planner_variant variant, base_text *text,
                   gridstep_error *err)
{
    if (!planner_start_life(job, variant, 32, CORE_X, text, err)) return false;
    base_text_add(text, "#define DEPTH %u\n#define COMPACT %d\n", depth_of(variant),
                  is_compact(job));
    base_text_add(text, "#define SKIPS %d\n", !job->target.is_cpu);
    planner_add_lanes(&job->target, variant.group_size, text);
    planner_add_file(text, "life_gpu_layout.cl");
    planner_add_file(text, "life_gpu.cl");
    planner_add_file(text, "launches.cl");
    return true;
}

const planner_family planner_life_gpu = {.name = "life-gpu",
                                         .suits = suits,
                                         .accepts = accepts,
                                         .plan = plan,
                                         .source = source,
                                         .data = planner_life_data,
                                         .has_count = true};
