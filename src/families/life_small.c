/* Plans for kernels/families/life_small.cl. */
#include "families/life.h"

enum {
    BANDS = 4,
    VECTOR_BYTES = 32,
    MOST_BYTES = 200 << 10,  /* of each of a strip's two copies */
    SHARED_BYTES = 20 << 10, /* of a strip of Life that is worth waking a thread for */
    WIDEST = 1536,        /* beyond this, life_cpu.cl does not spend its time on the ends of rows */
    MOST_STEPS = 48,      /* with a halo */
    TINY_CELLS = 64 * 64, /* are not worth a barrier even when one is asked for */
};

static bool suits(const families_target *target)
{
    return target->is_cpu;
}

static uint64_t bytes_of(int planes, uint64_t width, uint64_t height)
{
    return base_ceil_div(width, 64) * (base_ceil_div(height, BANDS) + 2) * VECTOR_BYTES *
           (uint64_t)planes;
}

static bool takes(const families_job *job, bool is_forced, families_form *form)
{
    families_circuit_size size;
    if (job->least[MODEL_Y] < BANDS || !families_has_one_outside(job) ||
        !families_size_circuit(job, &size))
        return false;
    *form = (families_form){1, (uint32_t)size.cost};
    if (is_forced) return job->most[MODEL_X] <= 16 * WIDEST; /* or a strip is all halo */
    const bool fits = bytes_of(size.planes, job->most[MODEL_X], job->most[MODEL_Y]) <= MOST_BYTES;
    if (fits && job->members >= job->target.compute_units && job->members > 1) return true;
    /* A pattern on the plane would soon need another family, and so another build. */
    return job->most[MODEL_X] <= WIDEST && !job->grows &&
           (job->pace != FAMILIES_SYNCED || job->cells <= TINY_CELLS);
}

/* As few as fit the cache and give each thread the same number. */
static uint64_t strips_for(const families_job *job, uint64_t cores, uint64_t bytes, uint64_t work)
{
    if (job->strips) return job->strips;
    const uint64_t threads = BASE_CLAMP(work / SHARED_BYTES, 1, cores);
    const uint64_t strips = base_round_up(base_ceil_div(bytes, MOST_BYTES), threads);
    const uint32_t percentage = job->target.knobs.pieces;
    return percentage ? base_ceil_div(strips * percentage, 100) : strips;
}

/* A whole grid takes some tens of milliseconds' worth. A strip's halo is kept to a small share. */
static uint64_t depth_for(const families_job *job, uint64_t work, uint64_t strip_rows,
                          uint64_t height)
{
    if (job->pace == FAMILIES_ONE_STEP) return 1;
    if (strip_rows == height)
        return BASE_CLAMP((UINT64_C(1) << 29) / job->members / work, 8, 1 << 16);
    const uint64_t depth = job->target.knobs.depth;
    return BASE_MIN(depth ? depth : BASE_CLAMP(strip_rows / 12, 3, MOST_STEPS), height - 1);
}

static families_plan plan(const families_job *job, families_form form, uint32_t width,
                          uint32_t height)
{
    const int planes = model_planes_for(job->rules[0]->states);
    const uint64_t work = bytes_of(1, width, height) * form.variant;
    const uint64_t strip_rows =
        base_ceil_div(height, strips_for(job, families_share_of_units(job, width, height),
                                         bytes_of(planes, width, height), work));
    const uint64_t depth = depth_for(job, work, strip_rows, height);
    const uint64_t halo = strip_rows < height ? depth : 0;
    const uint64_t words = base_ceil_div(width, 64), row_bytes = 8 * words * (uint64_t)planes;
    return (families_plan){
        .depth = (uint32_t)depth,
        .pitch = (uint32_t)words,
        .strip_rows = (uint32_t)strip_rows,
        .pieces = base_ceil_div(height, strip_rows),
        .buffer_bytes = row_bytes * height,
        .scratch_bytes = 2 * bytes_of(planes, width, strip_rows + 2 * halo),
        .work = work,
        .row_bytes = row_bytes,
    };
}

static bool source(const families_job *job, families_form form, base_text *text,
                   gridstep_error *err)
{
    if (!families_start_life(job, form, "ulong4", MODEL_X, text, err)) return false;
    families_add_file(text, "life_small.cl");
    families_add_file(text, "launches.cl");
    return true;
}

const families_entry families_life_small = {"life-small", suits,  takes,
                                            plan,         source, families_life_data};
