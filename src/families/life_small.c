/* Plans for kernels/families/life_small.cl. */
#include "families/life.h"

enum {
    BANDS = 4,
    VECTOR_BYTES = 32,
    MOST_BYTES = 256 << 10, /* of a member; beyond that, streaming it wins */
    LONE_BYTES = 96 << 10,  /* of a grid that has no others to share the threads with */
    TINY_CELLS = 64 * 64,   /* are not worth a barrier even when one is asked for */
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
    if (is_forced) return true;
    const uint64_t bytes = bytes_of(size.planes, job->most[MODEL_X], job->most[MODEL_Y]);
    if (job->members >= job->target.compute_units && job->members > 1) return bytes <= MOST_BYTES;
    /* A pattern on the plane would soon need another family, and so another build. */
    return bytes <= LONE_BYTES && !job->grows &&
           (job->pace != FAMILIES_SYNCED || job->cells <= TINY_CELLS);
}

static families_plan plan(const families_job *job, families_form form, uint32_t width,
                          uint32_t height)
{
    const uint64_t bytes = bytes_of(model_planes_for(job->rules[0]->states), width, height);
    const uint64_t work = bytes_of(1, width, height) * form.variant;
    /* Some tens of milliseconds' worth. */
    const uint64_t depth = BASE_CLAMP((UINT64_C(1) << 29) / job->members / work, 8, 1 << 16);
    return (families_plan){
        .depth = job->pace == FAMILIES_ONE_STEP ? 1 : (uint32_t)depth,
        .pitch = (uint32_t)base_ceil_div(width, 64),
        .strip_rows = (uint32_t)base_ceil_div(height, BANDS),
        .pieces = 1,
        .buffer_bytes = bytes,
        .scratch_bytes = bytes,
        .work = work,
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
