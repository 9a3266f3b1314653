/* Plans for kernels/families/life_small.cl and life_thin.cl, which both hold strips of a plain grid
 * in the cache. */
#include "families/life_rows.h"

enum {
    BANDS = 4,
    MOST_BYTES = 200 << 10,  /* of each of a strip's two copies */
    SHARED_BYTES = 20 << 10, /* of a strip of Life that is worth waking a thread for */
    WIDEST = 1792,        /* beyond this, life_cpu.cl does not spend its time on the ends of rows */
    MOST_STEPS = 48,      /* with a halo */
    TINY_CELLS = 64 * 64, /* are not worth a barrier even when one is asked for */
};

static uint64_t bytes_of(int planes, uint64_t width, uint64_t height)
{
    return base_ceil_div(width, 64) * (base_ceil_div(height, BANDS) + 2) * FAMILIES_VECTOR_BYTES *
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
    const uint64_t bytes = bytes_of(size.planes, job->most[MODEL_X], job->most[MODEL_Y]);
    if (bytes <= MOST_BYTES && job->members >= job->target.compute_units && job->members > 1)
        return true;
    const bool is_for_one_thread = bytes * form->variant / SHARED_BYTES < 2;
    /* A pattern on the plane would soon need another family, and so another build. */
    return (job->most[MODEL_X] <= WIDEST || is_for_one_thread) && !job->grows &&
           (job->pace != FAMILIES_SYNCED || job->cells <= TINY_CELLS);
}

/* As few from `least` up as give each thread the same number. */
static uint64_t strips_for(const families_job *job, uint64_t cores, uint64_t least, uint64_t work)
{
    if (job->strips) return job->strips;
    const uint64_t threads = BASE_CLAMP(work / SHARED_BYTES, 1, cores);
    return families_tuned_pieces(&job->target, base_round_up(least, threads));
}

/* A whole grid takes some tens of milliseconds' worth. */
static uint64_t steps_in_a_moment(const families_job *job, uint64_t work)
{
    return BASE_CLAMP((UINT64_C(1) << 29) / job->members / work, 8, 1 << 16);
}

/* Cuts a side into strips, whose halo `usual` keeps to a small share. */
static families_plan plan_strips(const families_job *job, const uint32_t sides[MODEL_AXES],
                                 uint64_t work, int axis, uint64_t strip, uint64_t usual,
                                 uint64_t most)
{
    const uint64_t words = base_ceil_div(sides[MODEL_X], 64);
    const uint64_t row_bytes = 8 * words * (uint64_t)model_planes_for(job->rules[0]->states);
    const uint64_t depth =
        job->pace == FAMILIES_ONE_STEP ? 1
        : strip >= sides[axis]
            ? steps_in_a_moment(job, work)
            : BASE_MIN(job->target.knobs.depth ? job->target.knobs.depth : usual, most);
    return (families_plan){
        .depth = (uint32_t)depth,
        .pitch = (uint32_t)words,
        .strip_rows = (uint32_t)strip,
        .pieces = base_ceil_div(sides[axis], strip),
        .buffer_bytes = row_bytes * sides[MODEL_Y],
        .work = work,
        .row_bytes = row_bytes,
    };
}

static families_plan plan(const families_job *job, families_form form, uint32_t width,
                          uint32_t height)
{
    const int planes = model_planes_for(job->rules[0]->states);
    const uint64_t work = bytes_of(1, width, height) * form.variant;
    const uint64_t rows = base_ceil_div(
        height, strips_for(job, families_share_of_units(job, width, height),
                           base_ceil_div(bytes_of(planes, width, height), MOST_BYTES), work));
    families_plan made = plan_strips(job, (uint32_t[]){width, height}, work, MODEL_Y, rows,
                                     BASE_CLAMP(rows / 12, 3, MOST_STEPS), height - 1);
    made.scratch_bytes = 2 * bytes_of(planes, width, rows + (made.pieces > 1 ? 2 * made.depth : 0));
    return made;
}

static bool source(const families_job *job, families_form form, base_text *text,
                   gridstep_error *err)
{
    if (!families_start_life(job, form, UINT64_C(64) * BANDS, MODEL_X, text, err)) return false;
    families_add_file(text, "life_small.cl");
    families_add_file(text, "as_plain.cl");
    families_add_file(text, "launches.cl");
    return true;
}

const families_entry families_life_small = {"life-small", families_suits_cpu, takes, plan,
                                            source,       families_life_data};

/* ---- life-thin ---- */

enum {
    SEGMENTS = 8 * FAMILIES_VECTOR_BYTES,
    LONGEST = 120,  /* vectors in a row; more gains little, and is slower to load */
    THICKEST = 400, /* beyond this, the rows that fit the cache are short */
    ROW_ENDS = 5,   /* what closing a row costs, in vectors */
};

static int long_axis(const families_job *job)
{
    return job->most[MODEL_Y] > job->most[MODEL_X] ? MODEL_Y : MODEL_X;
}

/* The most cells of the long axis that a strip may hold. */
static uint64_t longest_strip(int planes, uint64_t rows)
{
    return SEGMENTS *
           BASE_CLAMP(MOST_BYTES / (rows * FAMILIES_VECTOR_BYTES * (uint64_t)planes), 4, LONGEST);
}

/* Whether a step takes fewer vectors than life_small.cl's, whose shifts make each a fifth dearer.
 */
static bool is_thin(const families_job *job, int planes)
{
    const int axis = long_axis(job);
    const uint64_t rows = job->most[!axis], side = job->most[axis];
    const uint64_t strips = base_ceil_div(side, longest_strip(planes, rows));
    const uint64_t vectors = rows * (base_ceil_div(side, SEGMENTS) + strips * ROW_ENDS);
    const uint64_t others =
        bytes_of(1, job->most[MODEL_X], job->most[MODEL_Y]) / FAMILIES_VECTOR_BYTES;
    return rows <= THICKEST && (5 * vectors < 6 * others || job->least[MODEL_Y] < BANDS);
}

/* A form's variant is twice its circuit's cost, plus its long axis. */
static bool takes_thin(const families_job *job, bool is_forced, families_form *form)
{
    families_circuit_size size;
    if (!families_has_one_outside(job) || !families_size_circuit(job, &size)) return false;
    *form = (families_form){1, 2 * (uint32_t)size.cost + (uint32_t)long_axis(job)};
    if (is_forced) return job->most[!long_axis(job)] <= 4 * THICKEST;
    return !job->grows && job->pace != FAMILIES_ONE_STEP && job->pace != FAMILIES_SYNCED &&
           is_thin(job, size.planes);
}

static families_plan plan_thin(const families_job *job, families_form form, uint32_t width,
                               uint32_t height)
{
    const int planes = model_planes_for(job->rules[0]->states), axis = (int)(form.variant % 2);
    const uint32_t sides[] = {width, height};
    const uint64_t side = sides[axis], rows = sides[!axis];
    const uint64_t work = rows * (base_ceil_div(side, SEGMENTS) + ROW_ENDS) *
                          FAMILIES_VECTOR_BYTES * (form.variant / 2);
    const uint64_t strips = strips_for(job, families_share_of_units(job, width, height),
                                       base_ceil_div(side, longest_strip(planes, rows)), work);
    const uint64_t strip = base_round_up(base_ceil_div(side, strips), 64);
    const uint64_t usual = BASE_MIN(strip / 48, steps_in_a_moment(job, work));
    families_plan made =
        plan_strips(job, sides, work, axis, strip, base_round_up(usual, 64), side / 64 * 64);
    const uint64_t held = strip + (made.pieces > 1 ? 2 * base_round_up(made.depth, 64) : 0);
    made.scratch_bytes = (2 * rows + 2) * families_row_bytes(SEGMENTS, planes, held);
    return made;
}

static bool thin_source(const families_job *job, families_form form, base_text *text,
                        gridstep_error *err)
{
    if (!families_start_rows(job, form, SEGMENTS, (int)(form.variant % 2), text, err)) return false;
    families_add_file(text, "life_thin.cl");
    families_add_file(text, "as_plain.cl");
    families_add_file(text, "launches.cl");
    return true;
}

const families_entry families_life_thin = {"life-thin", families_suits_cpu, takes_thin,
                                           plan_thin,   thin_source,        families_life_data};
