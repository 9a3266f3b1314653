/* Plans for kernels/families/life_gpu.cl. Times are in a GPU's cycles, fitted to an H200. */
#include <math.h>

#include "planner/lanes.h"
#include "planner/life.h"

enum {
    BLOCK_CELLS = 128,
    BLOCK_BYTES = 16,
    SEAM_CELLS = 64, /* copied to each side of the seam; see life_gpu_layout.cl */
    MIN_GROUP = 64,
    SHAPES = 3,        /* each doubles the group */
    SQUAD_LANES = 128, /* a warp for each of a compute unit's schedulers */
    MAX_SQUADS = 16,   /* to try on a compute unit */
    DEPTHS = 16,
    COMPACT_COST = 8,

    PAIR_CYCLES = 21,    /* for each operation on a word, as a squad takes a pair through a stage */
    ROUND_CYCLES = 8000, /* to start and to end */
    CACHED_BYTES = 160 << 10, /* of a buffer, for each compute unit */
    SYNCED_CELLS = 1 << 19,   /* for each compute unit; past this a barrier gains nothing */
};

static bool suits(const planner_target *target)
{
    return !target->is_cpu && target->largest_group >= MIN_GROUP;
}

static size_t group_size(const planner_target *target)
{
    if (target->knobs.shape) return (size_t)MIN_GROUP << (target->knobs.shape - 1);
    return target->has_ptx ? SQUAD_LANES : MIN_GROUP;
}

static bool has_seam(const planner_job *job, uint32_t width)
{
    return job->domain.axes[CORE_X].boundary != CORE_FIXED && width % BLOCK_CELLS;
}

/* A form's variant is its depth and its circuit's cost. */
static uint32_t depth_of(planner_form form)
{
    return form.variant % DEPTHS;
}

static uint32_t cost_of(planner_form form)
{
    return form.variant / DEPTHS;
}

/* The stages that fit in a lane's registers. NVIDIA gives it 255, of which Life's eight take nearly
 * all. AMD gives as many but needs more besides, and Intel, whose teams are narrow, gives far
 * fewer. A CPU is only ever testing this form. */
static int stages_held(const planner_target *target, planner_circuit_size size)
{
    const bool is_narrow =
        target->is_cpu || (target->subgroup_lanes && target->subgroup_lanes < 32);
    const int spare = (target->has_ptx ? 192 : is_narrow ? 96 : 144) - 16 * size.planes;
    return spare / (4 * (size.planes + (size.seen > 1)) + size.signs * (size.is_counted ? 16 : 24));
}

/* A large circuit hides the wait for memory with fewer stages, and more would overflow the cache
 * for instructions. */
static uint32_t depth_for(const planner_job *job, planner_circuit_size size)
{
    if (job->pace == PLANNER_ONE_STEP) return 1;
    if (job->target.knobs.depth) return job->target.knobs.depth;
    const int most = (size.alternates && job->rule_count > 1 ? 6 : 16) / size.cost;
    return (uint32_t)BASE_MAX(BASE_MIN(stages_held(&job->target, size), most), 2);
}

/* A barrier costs less than a launch, which tells on a grid that takes only microseconds. But the
 * host waits for each launch that has barriers, so nothing else may cut those short. */
static planner_form form_for(const planner_job *job, planner_circuit_size size)
{
    const bool is_brief = job->cells <= (double)job->target.compute_units * SYNCED_CELLS;
    const bool is_cut = job->grows || has_seam(job, job->side_bits[CORE_X]);
    return (planner_form){group_size(&job->target),
                          (uint32_t)size.cost * DEPTHS + depth_for(job, size),
                          planner_life_syncs(job, is_brief && !is_cut)};
}

static bool takes(const planner_job *job, bool is_forced, planner_form *form)
{
    (void)is_forced;
    const planner_target *target = &job->target;
    planner_circuit_size size;
    if (target->knobs.shape > SHAPES || target->knobs.depth >= DEPTHS ||
        group_size(target) > target->largest_group || !planner_size_circuit(job, &size))
        return false;
    *form = form_for(job, size);
    return true;
}

/* ---- Cutting a grid into strips ---- */

typedef struct {
    uint64_t blocks, height;
    uint64_t working_lanes; /* of a work-group, that are not a team's halo */
    double units;           /* the compute units that fall to it */
} extent;

static extent extent_of(const planner_job *job, planner_form form, uint32_t width, uint32_t height)
{
    const uint64_t team = planner_team_lanes(&job->target, form.group_size);
    return (extent){base_ceil_div(width + 2 * SEAM_CELLS * has_seam(job, width), BLOCK_CELLS),
                    height, form.group_size / team * (team - 2),
                    (double)width * height / job->cells * job->target.compute_units};
}

typedef struct {
    uint64_t strip_rows, pieces;
    double pairs; /* that the busiest compute unit's squads take through each stage, in all */
} cutting;

static cutting cut_into(extent e, planner_form form, uint64_t strips)
{
    cutting c = {base_round_up(base_ceil_div(e.height, BASE_MAX(strips, 1)), 2)};
    c.pieces =
        base_ceil_div(base_ceil_div(e.height, c.strip_rows) * (e.blocks + 2) - 2, e.working_lanes);
    const double squads =
        ceil(ceil((double)c.pieces / e.units) * (double)form.group_size / SQUAD_LANES);
    c.pairs = squads * (double)(c.strip_rows + depth_of(form)) / 2;
    return c;
}

/* Gives each compute unit at most this many lanes, if one strip does not have more. */
static cutting cut_to_fill(extent e, planner_form form, double lanes)
{
    const uint64_t groups = (uint64_t)fmax(e.units * lanes / (double)form.group_size, 1);
    return cut_into(e, form, groups * e.working_lanes / (e.blocks + 2));
}

/* A strip wastes about DEPTH rows, so the fewest are best that keep every compute unit busy. That
 * takes two squads, one to work while the other waits for memory, unless the grid is in the cache.
 * More serve a grid that is so wide that a few strips cannot be shared evenly. */
static cutting cut(const planner_job *job, planner_form form, extent e)
{
    if (job->strips) return cut_into(e, form, job->strips);
    const double bytes = job->cells / 8 * core_planes_for(job->rules[0]->states);
    const bool is_cached =
        job->target.has_ptx && bytes <= (double)job->target.compute_units * CACHED_BYTES;
    int squads = job->pace == PLANNER_ONE_STEP ? MAX_SQUADS / 2 : is_cached ? 1 : 2;
    cutting best = cut_to_fill(e, form, squads * SQUAD_LANES);
    for (int more = squads / 2 * 2 + 2; more <= MAX_SQUADS; more += 2) {
        const cutting c = cut_to_fill(e, form, more * SQUAD_LANES);
        if (c.pairs * 1.03 >= best.pairs) continue;
        best = c;
        squads = more;
    }
    const uint32_t share = job->target.knobs.pieces;
    return share ? cut_to_fill(e, form, squads * SQUAD_LANES * (share / 100.0)) : best;
}

double planner_stream_cycles(const planner_job *job, planner_circuit_size size)
{
    const planner_form form = form_for(job, size);
    const cutting c = cut(job, form, extent_of(job, form, job->most[CORE_X], job->most[CORE_Y]));
    const double round =
        ROUND_CYCLES + c.pairs * depth_of(form) * PAIR_CYCLES * planner_word_operations(job, size);
    return (form.syncs ? round : fmax(round, PLANNER_LAUNCH_CYCLES)) / depth_of(form);
}

/* ---- Plans and source ---- */

static planner_plan plan(const planner_job *job, planner_form form, uint32_t width, uint32_t height)
{
    const uint64_t planes = (uint64_t)core_planes_for(job->rules[0]->states);
    const extent e = extent_of(job, form, width, height);
    const cutting c = cut(job, form, e);
    return (planner_plan){
        .depth = depth_of(form),
        .pitch = (uint32_t)e.blocks,
        .strip_rows = (uint32_t)c.strip_rows,
        .mend_interval = has_seam(job, width) ? SEAM_CELLS : 0,
        .pieces = c.pieces,
        .buffer_bytes = e.blocks * BLOCK_BYTES * height * planes,
        .work = base_saturating_mul(e.blocks * BLOCK_BYTES * height, cost_of(form)),
        .row_bytes = e.blocks * BLOCK_BYTES * planes,
    };
}

/* A CPU is slow to build this form, so only the smallest circuits are unrolled for it. A brief
 * job would gain less than the longer build takes. */
static bool is_compact(const planner_job *job)
{
    planner_circuit_size size;
    if (job->is_brief || !planner_size_circuit(job, &size)) return true;
    if (!job->target.is_cpu) return size.cost >= COMPACT_COST;
    return size.cost > 1 || size.planes > 1 || size.alternates;
}

static bool source(const planner_job *job, planner_form form, base_text *text, gridstep_error *err)
{
    if (!planner_start_life(job, form, 32, CORE_X, text, err)) return false;
    base_text_add(text, "#define DEPTH %u\n#define COMPACT %d\n", depth_of(form), is_compact(job));
    base_text_add(text, "#define SKIPS %d\n", !job->target.is_cpu);
    planner_add_lanes(&job->target, form.group_size, text);
    planner_add_file(text, "life_gpu_layout.cl");
    planner_add_file(text, "life_gpu.cl");
    planner_add_file(text, "launches.cl");
    return true;
}

const planner_entry planner_life_gpu = {"life-gpu", suits, takes, plan, source, planner_life_data};
