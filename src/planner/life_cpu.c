/* Plans for kernels/families/life_cpu.cl. */
#include "planner/life_rows.h"

enum {
    MAX_STEPS = 32,
    MAX_SCRATCH = 16 << 20, /* bytes for one strip; only very wide rows reach it */
};

/* A variant's code is twice its circuit's cost, plus 1 for 64-byte vectors. */
static uint64_t segments_of(planner_variant variant)
{
    return 8 * (uint64_t)(variant.code % 2 ? PLANNER_AVX512_BYTES : PLANNER_VECTOR_BYTES);
}

static bool accepts(const planner_job *job, bool is_forced, planner_variant *variant)
{
    planner_circuit_size size;
    if (job->tunables.depth > MAX_STEPS || !planner_size_circuit(job, &size)) return false;
    /* It reads rows through ordinary pointers, which see other groups' stores only on a CPU. */
    const bool syncs = job->mode == PLANNER_SYNCED && job->target.is_cpu;
    /* A brief job on the plane keeps the narrow vectors, to avoid a second build as it grows. */
    const bool would_gain =
        job->max_size[CORE_X] >= job->target.cpu.life_wide_cells && !(job->grows && job->is_brief);
    const bool is_wide = job->target.has_avx512 && (is_forced || would_gain);
    *variant = (planner_variant){
        .group_size = 1, .code = 2 * (uint32_t)size.cost + is_wide, .syncs = syncs};
    return true;
}

/* As many steps as keep their scratch rows in L1. If that is too few to hide main memory, the rows
 * go to L2. The limit is then how long a launch may delay Ctrl-C or, on a flat grid, how much of
 * the work is halo. */
static uint32_t depth_for(const planner_job *job, uint64_t row_bytes, uint64_t height)
{
    const device_cpu_profile *cpu = &job->target.cpu;
    if (job->mode == PLANNER_ONE_STEP) return 1;
    const uint64_t step_bytes = 3 * row_bytes, cached = cpu->l1_life_bytes / step_bytes;

    const uint64_t preferred = cached >= cpu->life_min_l1_steps
                                   ? BASE_CLAMP(cached, 8, MAX_STEPS)
                                   : BASE_CLAMP(height / 2, 2, cpu->life_l2_steps);
    const uint64_t depth = job->tunables.depth ? job->tunables.depth : preferred;
    return (uint32_t)BASE_MIN(depth, 1 + MAX_SCRATCH / step_bytes);
}

/* A strip wastes about `depth` rows. Where that is little, extra strips let a free core help a
 * slow one. */
static uint64_t strips_for(const planner_job *job, uint64_t cores, uint64_t row_work,
                           uint64_t height, uint64_t depth)
{
    if (job->mode == PLANNER_SYNCED) return BASE_MIN(cores, height);
    const uint64_t per_core = BASE_CLAMP(height / (cores * 64 * depth), 1, 4);
    const uint64_t strips =
        BASE_CLAMP(row_work * height / job->target.cpu.thread_life_vectors, 1, cores * per_core);
    return planner_tuned_pieces(&job->tunables, strips);
}

static planner_plan plan(const planner_job *job, planner_variant variant, uint32_t width,
                         uint32_t height)
{
    const int planes = core_planes_for(job->rules[0]->states);
    const uint64_t cores = planner_share_of_units(job, width, height);
    const uint64_t length = base_ceil_div(width, segments_of(variant));
    const uint64_t row_bytes = planner_row_bytes(segments_of(variant), planes, width);
    const uint64_t row_work = (length + 2) * (variant.code / 2);
    const uint32_t depth = depth_for(job, row_bytes, height);
    const uint64_t strip_rows =
        base_ceil_div(height, strips_for(job, cores, row_work, height, depth));
    const uint64_t strips = base_ceil_div(height, strip_rows);
    return (planner_plan){
        .depth = depth,
        .pitch = (uint32_t)length,
        .strip_rows = (uint32_t)strip_rows,
        .pieces = strips,
        .buffer_bytes = row_bytes * height,
        .scratch_bytes = (3 * depth - 2) * row_bytes,
        .work = base_saturating_mul(row_work * segments_of(variant) / 8, height),
        .row_bytes = row_bytes,
    };
}

bool planner_start_rows(const planner_job *job, planner_variant variant, uint64_t segments,
                        int axis, base_text *source, gridstep_error *err)
{
    if (!planner_start_life(job, variant, segments, !axis, source, err)) return false;
    base_text_add(source, "#define TRANSPOSED %d\n", axis == CORE_Y);
    planner_add_file(source, "life_rows.cl");
    planner_add_file(source, "life_rows_layout.cl");
    return true;
}

static bool source(const planner_job *job, planner_variant variant, base_text *text,
                   gridstep_error *err)
{
    if (!planner_start_rows(job, variant, segments_of(variant), CORE_X, text, err)) return false;
    base_text_add(text, "#define DEPTH %d\n", MAX_STEPS);
    planner_add_file(text, "empty.cl");
    planner_add_file(text, "life_cpu.cl");
    planner_add_file(text, "launches.cl");
    return true;
}

const planner_family planner_life_cpu = {.name = "life-cpu",
                                         .suits = planner_suits_all,
                                         .accepts = accepts,
                                         .plan = plan,
                                         .source = source,
                                         .data = planner_life_data,
                                         .has_count = true};
