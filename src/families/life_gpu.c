/* Plans for kernels/families/life_gpu.cl. */
#include "families/lanes.h"
#include "families/life.h"

enum {
    BLOCK_CELLS = 128,
    BLOCK_BYTES = 16,
    SEAM_CELLS = 64, /* copied to each side of the seam; see life_gpu_layout.cl */
    WARP = 32,
    PORTABLE_GROUP = 64,
    DEPTHS = 16,
    COMPACT_COST = 8,
    SYNCED_CELLS = 1 << 19, /* of Life for each compute unit; past this a barrier gains nothing */
};

static bool suits(const families_target *target)
{
    return !target->is_cpu && target->largest_group >= PORTABLE_GROUP;
}

static size_t group_size(const families_target *target)
{
    return target->has_ptx ? 4 * WARP : PORTABLE_GROUP;
}

static bool has_seam(const families_job *job, uint32_t width)
{
    return job->domain.axes[MODEL_X].boundary != MODEL_FIXED && width % BLOCK_CELLS;
}

/* A form's variant is its depth and its circuit's cost. */
static uint32_t depth_of(families_form form)
{
    return form.variant % DEPTHS;
}

static uint32_t cost_of(families_form form)
{
    return form.variant / DEPTHS;
}

/* NVIDIA gives a lane 255 registers, and Life's eight stages take nearly all. Others give fewer. A
 * large circuit hides the wait for memory with fewer stages, and more would overflow the cache for
 * instructions. */
static uint32_t depth_for(const families_job *job, families_circuit_size size)
{
    if (job->pace == FAMILIES_ONE_STEP) return 1;
    const int spare = (job->target.has_ptx ? 192 : 96) - 16 * size.planes;
    const int stage =
        4 * (size.planes + (size.seen > 1)) + size.signs * (size.is_counted ? 16 : 24);
    const int most = (size.alternates ? 6 : 16) / size.cost;
    return (uint32_t)BASE_MAX(BASE_MIN(spare / stage, most), 2);
}

/* A barrier costs less than a launch, which tells on a grid that takes only microseconds. But the
 * host waits for each launch that has barriers, so nothing else may cut those short. */
static bool syncs(const families_job *job, families_circuit_size size)
{
    if (job->pace != FAMILIES_FASTEST) return job->pace == FAMILIES_SYNCED;
    return job->target.has_ptx && !job->grows && !has_seam(job, job->side_bits[MODEL_X]) &&
           job->cells * size.planes * size.cost <= (double)job->target.compute_units * SYNCED_CELLS;
}

static bool takes(const families_job *job, bool is_forced, families_form *form)
{
    (void)is_forced;
    families_circuit_size size;
    if (!families_size_circuit(job, &size)) return false;
    *form = (families_form){group_size(&job->target),
                            (uint32_t)size.cost * DEPTHS + depth_for(job, size), syncs(job, size)};
    return true;
}

/* The lanes of a work-group that are not a team's halo. */
static uint64_t working_lanes(const families_target *target)
{
    const uint64_t group = group_size(target), team = families_team_lanes(target, group);
    return group / team * (team - 2);
}

/* The strips' height at which they give each compute unit this many lanes, and no more. */
static uint64_t rows_to_fill(const families_job *job, uint64_t lanes, uint64_t blocks,
                             uint32_t width, uint32_t height)
{
    const uint64_t groups =
        families_share_of_units(job, width, height) * lanes / group_size(&job->target);
    return base_ceil_div(height, BASE_MAX(groups * working_lanes(&job->target) / (blocks + 2), 1));
}

/* A strip wastes about DEPTH rows, so there are only as many as can all run at once. */
static uint64_t strip_rows_for(const families_job *job, uint32_t depth, uint64_t blocks,
                               uint32_t width, uint32_t height)
{
    if (job->strips) return base_ceil_div(height, job->strips);
    if (job->pace == FAMILIES_ONE_STEP) return rows_to_fill(job, 1024, blocks, width, height);
    const uint64_t rows = rows_to_fill(job, 256, blocks, width, height);
    /* Where waste would be most of the work, it pays to leave half of the lanes unused. */
    return rows > depth ? rows : rows_to_fill(job, 128, blocks, width, height);
}

static families_plan plan(const families_job *job, families_form form, uint32_t width,
                          uint32_t height)
{
    const uint64_t planes = (uint64_t)model_planes_for(job->rules[0]->states);
    const uint32_t copied = has_seam(job, width) ? SEAM_CELLS : 0;
    const uint64_t blocks = base_ceil_div(width + 2 * copied, BLOCK_CELLS);
    const uint64_t strip_rows =
        base_round_up(strip_rows_for(job, depth_of(form), blocks, width, height), 2);
    const uint64_t lanes = base_ceil_div(height, strip_rows) * (blocks + 2);
    return (families_plan){
        .depth = depth_of(form),
        .pitch = (uint32_t)blocks,
        .strip_rows = (uint32_t)strip_rows,
        .mend_interval = copied,
        .pieces = base_ceil_div(lanes - 2, working_lanes(&job->target)),
        .buffer_bytes = blocks * BLOCK_BYTES * height * planes,
        .work = base_saturating_mul(blocks * BLOCK_BYTES * height, cost_of(form)),
        .row_bytes = blocks * BLOCK_BYTES * planes,
    };
}

/* The portable form is slow to build, so only the smallest circuits are unrolled in it. */
static bool is_compact(const families_job *job)
{
    families_circuit_size size;
    if (!families_size_circuit(job, &size)) return true;
    return job->target.has_ptx ? size.cost >= COMPACT_COST
                               : size.cost > 1 || size.planes > 1 || size.alternates;
}

static bool source(const families_job *job, families_form form, base_text *text,
                   gridstep_error *err)
{
    if (!families_start_life(job, form, "uint", MODEL_X, text, err)) return false;
    base_text_add(text, "#define DEPTH %u\n#define COMPACT %d\n", depth_of(form), is_compact(job));
    families_add_lanes(&job->target, form.group_size, text);
    families_add_file(text, "life_gpu_layout.cl");
    families_add_file(text, "life_gpu.cl");
    families_add_file(text, "launches.cl");
    return true;
}

const families_entry families_life_gpu = {"life-gpu", suits,  takes,
                                          plan,       source, families_life_data};
