/* Plans for kernels/families/life_gpu.cl. */
#include "families/life.h"

enum {
    BLOCK_CELLS = 128,
    BLOCK_BYTES = 16,
    SEAM_CELLS = 64, /* copied to each side of the seam; see life_gpu_layout.cl */
    WARP = 32,
    PORTABLE_GROUP = 64,
};

static bool suits(const families_target *target)
{
    return !target->is_cpu && target->largest_group >= PORTABLE_GROUP;
}

static size_t group_size(const families_target *target)
{
    return target->has_ptx ? 4 * WARP : PORTABLE_GROUP;
}

static bool takes(const families_job *job, bool is_forced, families_form *form)
{
    (void)is_forced;
    families_circuit_size size;
    *form = (families_form){group_size(&job->target), .syncs = job->pace == FAMILIES_SYNCED};
    return families_size_circuit(job, &size);
}

/* Eight stages take nearly all of the 255 registers that NVIDIA gives a lane. Others give fewer. */
static uint32_t depth_for(const families_job *job)
{
    if (job->pace == FAMILIES_ONE_STEP) return 1;
    return job->target.has_ptx ? 8 : 4;
}

/* The lanes of a work-group that are not a team's halo. */
static uint64_t working_lanes(const families_target *target)
{
    const uint64_t group = group_size(target), team = target->has_ptx ? WARP : group;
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
static uint64_t strip_rows_for(const families_job *job, uint64_t blocks, uint32_t width,
                               uint32_t height)
{
    if (job->strips) return base_ceil_div(height, job->strips);
    if (job->pace == FAMILIES_ONE_STEP) return rows_to_fill(job, 1024, blocks, width, height);
    const uint64_t rows = rows_to_fill(job, 256, blocks, width, height);
    /* Where waste would be most of the work, it pays to leave half of the lanes unused. */
    return rows > depth_for(job) ? rows : rows_to_fill(job, 128, blocks, width, height);
}

static families_plan plan(const families_job *job, families_form form, uint32_t width,
                          uint32_t height)
{
    (void)form;
    const bool has_seam = job->domain.axes[MODEL_X].boundary != MODEL_FIXED && width % BLOCK_CELLS;
    const uint64_t blocks = base_ceil_div(width + (has_seam ? 2 * SEAM_CELLS : 0), BLOCK_CELLS);
    const uint64_t strip_rows = base_round_up(strip_rows_for(job, blocks, width, height), 2);
    const uint64_t lanes = base_ceil_div(height, strip_rows) * (blocks + 2);
    return (families_plan){
        .depth = depth_for(job),
        .pitch = (uint32_t)blocks,
        .strip_rows = (uint32_t)strip_rows,
        .mend_interval = has_seam ? SEAM_CELLS : 0,
        .pieces = base_ceil_div(lanes - 2, working_lanes(&job->target)),
        .buffer_bytes = blocks * BLOCK_BYTES * height,
        .work = blocks * BLOCK_BYTES * height,
    };
}

static bool source(const families_job *job, families_form form, base_text *text,
                   gridstep_error *err)
{
    if (!families_start_life(job, form, "uint", MODEL_X, text, err)) return false;
    base_text_add(text, "#define DEPTH %u\n", depth_for(job));
    families_add_file(text, "lanes.cl");
    families_add_file(text, "life_gpu_layout.cl");
    families_add_file(text, "life_gpu.cl");
    families_add_file(text, "launches.cl");
    return true;
}

const families_entry families_life_gpu = {"life-gpu", suits,  takes,
                                          plan,       source, families_life_data};
