/* Plans for kernels/families/life_cpu.cl. */
#include "planner/life_rows.h"

enum {
    MAX_STEPS = 32,
    MIN_WIDE = 1792,          /* cells in a row that gains by the wider vectors */
    FIRST_CACHE = 20 << 10,   /* what scratch rows can keep in a core's nearest cache */
    MAX_SCRATCH = 16 << 20,   /* for one strip; only enormously wide rows meet it */
    VECTORS_PER_STRIP = 1024, /* less work than this is not worth waking a thread for */
};

/* A form's variant is twice its circuit's cost, plus 1 for the wider vectors. */
static uint64_t segments_of(planner_form form)
{
    return 8 * (uint64_t)(form.variant % 2 ? PLANNER_AVX512_BYTES : PLANNER_VECTOR_BYTES);
}

static bool takes(const planner_job *job, bool is_forced, planner_form *form)
{
    planner_circuit_size size;
    if (job->target.knobs.depth > MAX_STEPS || !planner_size_circuit(job, &size)) return false;
    /* It reads rows through ordinary pointers, which see other groups' stores only on a CPU. */
    const bool syncs = job->pace == PLANNER_SYNCED && job->target.is_cpu;
    /* A brief job on the plane is spared a second build as it grows. */
    const bool would_gain = job->most[CORE_X] >= MIN_WIDE && !(job->grows && job->is_brief);
    const bool is_wide = job->target.has_avx512 && (is_forced || would_gain);
    *form = (planner_form){1, 2 * (uint32_t)size.cost + is_wide, syncs};
    return true;
}

/* As deep as the nearest cache allows. If that is too shallow to hide main memory, the rows live
 * in the next cache anyway, and the limit is how long a launch may keep Ctrl-C waiting, or on a
 * flat grid how much of the work is halo. */
static uint32_t depth_for(const planner_job *job, uint64_t row_bytes, uint64_t height)
{
    if (job->pace == PLANNER_ONE_STEP) return 1;
    const uint64_t step_bytes = 3 * row_bytes, cached = FIRST_CACHE / step_bytes;
    const bool is_roomy = job->target.has_avx512; /* such cores have larger caches */
    const uint64_t usual = cached >= (is_roomy ? 6 : 8)
                               ? BASE_CLAMP(cached, 8, MAX_STEPS)
                               : BASE_CLAMP(height / 2, 2, is_roomy ? 32 : 16);
    const uint64_t depth = job->target.knobs.depth ? job->target.knobs.depth : usual;
    return (uint32_t)BASE_MIN(depth, 1 + MAX_SCRATCH / step_bytes);
}

/* A strip wastes about `depth` rows. Where that is little, extra strips let a free core help a
 * slow one. */
static uint64_t strips_for(const planner_job *job, uint64_t cores, uint64_t row_work,
                           uint64_t height, uint64_t depth)
{
    if (job->strips) return job->strips;
    if (job->pace == PLANNER_SYNCED) return BASE_MIN(cores, height);
    const uint64_t per_core = BASE_CLAMP(height / (cores * 64 * depth), 1, 4);
    const uint64_t strips = BASE_CLAMP(row_work * height / VECTORS_PER_STRIP, 1, cores * per_core);
    return planner_tuned_pieces(&job->target, strips);
}

static planner_plan plan(const planner_job *job, planner_form form, uint32_t width, uint32_t height)
{
    const int planes = core_planes_for(job->rules[0]->states);
    const uint64_t cores = planner_share_of_units(job, width, height);
    const uint64_t length = base_ceil_div(width, segments_of(form));
    const uint64_t row_bytes = planner_row_bytes(segments_of(form), planes, width);
    const uint64_t row_work = (length + 2) * (form.variant / 2);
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
        .work = base_saturating_mul(row_work * segments_of(form) / 8, height),
        .row_bytes = row_bytes,
    };
}

bool planner_start_rows(const planner_job *job, planner_form form, uint64_t segments, int axis,
                        base_text *source, gridstep_error *err)
{
    if (!planner_start_life(job, form, segments, !axis, source, err)) return false;
    base_text_add(source, "#define TURNED %d\n", axis == CORE_Y);
    planner_add_file(source, "life_rows.cl");
    planner_add_file(source, "life_rows_layout.cl");
    return true;
}

static bool source(const planner_job *job, planner_form form, base_text *text, gridstep_error *err)
{
    if (!planner_start_rows(job, form, segments_of(form), CORE_X, text, err)) return false;
    base_text_add(text, "#define DEPTH %d\n", MAX_STEPS);
    planner_add_file(text, "blank.cl");
    planner_add_file(text, "life_cpu.cl");
    planner_add_file(text, "launches.cl");
    return true;
}

const planner_entry planner_life_cpu = {"life-cpu", planner_suits_all, takes, plan,
                                        source,     planner_life_data};
