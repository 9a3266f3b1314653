#include "planner/strips.h"

enum {
    VECTOR_LANES = 8,
    MIN_GROUP = 64,
    WIDE_GROUP = 512,
    SHAPES = 5,      /* each doubles the group */
    SPARE_ROWS = 16, /* at each end of a strip that takes several steps */
    FEW_STEPS = 3,   /* in a launch, to pay for making it */
    MAX_STEPS = 1024,
    MAX_SCRATCH = 1 << 30,
    LIFE_COST = 4, /* of a byte, in operations on a lane */

    THREAD_MIN_COST = 1 << 15,    /* of a step; less is not worth waking a thread for */
    THREAD_LAUNCH_COST = 1 << 24, /* some milliseconds */
    THREAD_CACHE = 256 << 10,     /* for a strip's rows */
    UNIT_LANES = 1024,            /* the work-items that keep a GPU's compute unit busy */
    UNIT_BRIEF_COST = 1 << 19,    /* about as long as the wait for a launch */
    UNIT_WHOLE_COST = 1 << 22,    /* the dearest step that is left to one group */
    UNIT_LAUNCH_COST = 1 << 28,
};

bool planner_suits_groups(const planner_target *target)
{
    return !target->is_cpu && target->largest_group >= MIN_GROUP;
}

static uint32_t lanes_of(planner_form form)
{
    return form.group_size == 1 ? VECTOR_LANES : 1;
}

/* Of a strip that is not the whole grid. */
static uint32_t most_depth(const planner_job *job)
{
    return BASE_MAX(SPARE_ROWS / (uint32_t)job->rules[0]->radius, 1);
}

static uint32_t pad_rows_of(const planner_job *job)
{
    return most_depth(job) * (uint32_t)job->rules[0]->radius;
}

static uint32_t runs_of(const planner_job *job, planner_stride stride)
{
    const uint32_t planes = (uint32_t)core_planes_for(job->rules[0]->states);
    return planes + (stride.is_ranked ? 2 : stride.marks_live && planes > 1);
}

/* One member, as the kernel sees it. */
typedef struct {
    uint64_t columns, height, pitch, row_bytes;
    uint64_t cost; /* of a step, if one work-group takes it */
} extent;

static extent extent_of(const planner_job *job, planner_form form, planner_stride stride,
                        uint32_t width, uint32_t height)
{
    extent e = {base_ceil_div(width, 32 * (uint64_t)lanes_of(form)), height};
    e.pitch = e.columns * lanes_of(form) + 2 * (uint64_t)stride.pad_words;
    e.row_bytes = 4 * e.pitch * runs_of(job, stride);
    const uint64_t rows_cost = base_saturating_mul(e.columns * height, stride.cost);
    e.cost = BASE_MIN(rows_cost, UINT64_MAX / 64) +
             BASE_MAX(e.columns, form.group_size) * stride.start_cost;
    return e;
}

static uint64_t bytes_of(const planner_job *job, extent e, uint64_t rows)
{
    return (rows + 2 * (uint64_t)pad_rows_of(job)) * e.row_bytes;
}

/* Whether a step is over so soon that the wait for the next launch would matter. */
static bool is_brief(const planner_job *job, planner_stride stride)
{
    return job->cells / 32 * stride.cost < (double)UNIT_BRIEF_COST * job->target.compute_units;
}

/* The size of a group that has about a word of a row, or a few of a small grid, for each lane. */
static size_t group_size_for(const planner_job *job, planner_stride stride)
{
    if (job->target.knobs.shape) return (size_t)MIN_GROUP << (job->target.knobs.shape - 1);
    if (job->target.is_cpu) return MIN_GROUP;
    const uint64_t columns = base_ceil_div(job->most[CORE_X], 32);
    const bool is_crowded = job->members >= job->target.compute_units;
    const uint64_t rows_each = stride.start_cost ? 16 : 4;
    size_t size = 256;
    if (!job->grows && job->target.has_ptx && stride.start_cost && columns >= 512)
        size = WIDE_GROUP;
    while (size > MIN_GROUP &&
           (size > job->target.largest_group ||
            (!job->grows && is_crowded && size * rows_each > columns * job->most[CORE_Y])))
        size /= 2;
    return size;
}

/* A barrier is cheaper than a launch of few steps, but slows long walks across wide rows. It also
 * lets a lone grid of look-ups, however small, have more than one group. */
static bool gains_by_barrier(const planner_job *job, planner_form form, planner_stride stride)
{
    if (!stride.start_cost && job->members == 1) return true;
    return form.group_size < WIDE_GROUP &&
           planner_strips_plan(job, form, stride, job->most[CORE_X], job->most[CORE_Y]).depth <
               FEW_STEPS;
}

bool planner_strips_form(const planner_job *job, planner_stride stride, bool in_groups,
                         planner_form *form)
{
    const planner_target *target = &job->target;
    if (target->knobs.shape > (in_groups ? SHAPES : 1) || target->knobs.depth > most_depth(job))
        return false;
    *form = (planner_form){in_groups ? group_size_for(job, stride) : 1,
                           .syncs = job->pace == PLANNER_SYNCED};
    if (job->pace == PLANNER_FASTEST && target->has_ptx && !job->grows && is_brief(job, stride))
        form->syncs = gains_by_barrier(job, *form, stride);
    return form->group_size <= target->largest_group;
}

/* Where they waste little, extra strips let a free core help a slow one and fit in its cache. */
static uint64_t strips_for_threads(const planner_job *job, planner_stride stride, extent e,
                                   uint64_t cores)
{
    const uint64_t useful = BASE_CLAMP(e.cost / THREAD_MIN_COST, 1, cores);
    const uint64_t least_rows = 128 + 16 * (uint64_t)stride.start_cost / stride.cost;
    const uint64_t cached_rows = THREAD_CACHE / e.row_bytes;
    const uint64_t wanted = BASE_MAX(base_ceil_div(e.height, BASE_MAX(cached_rows, 1) * useful),
                                     job->pace == PLANNER_SYNCED || useful == 1 ? 1 : 4);
    return useful * BASE_CLAMP(e.height / (useful * least_rows), 1, wanted);
}

/* Walks down a column are as long as they can be with the device still full. Without them, strips
 * are short, so that none that is crowded with cells keeps the rest waiting. */
static uint64_t strips_for_groups(planner_form form, planner_stride stride, extent e,
                                  uint64_t units)
{
    const uint64_t words = e.columns * e.height;
    if (words <= form.group_size || (units == 1 && e.cost <= UNIT_WHOLE_COST)) return 1;
    const uint64_t resident = units * BASE_MAX(UNIT_LANES / form.group_size, 1);
    const uint64_t rows_each = BASE_MAX(stride.start_cost / stride.cost, 1);
    const uint64_t least = BASE_MIN(units, base_ceil_div(2 * words, form.group_size));
    const uint64_t full = words / (form.group_size * (stride.start_cost ? rows_each : 4));
    const uint64_t strips = BASE_CLAMP(full, least, stride.start_cost ? resident : 16 * resident);
    return strips > units ? strips - strips % units : strips;
}

static uint64_t strip_rows_for(const planner_job *job, planner_form form, planner_stride stride,
                               uint32_t width, uint32_t height)
{
    if (job->strips) return base_ceil_div(height, job->strips);
    const extent e = extent_of(job, form, stride, width, height);
    const uint64_t units = planner_share_of_units(job, width, height);
    uint64_t strips = form.group_size > 1 ? strips_for_groups(form, stride, e, units)
                                          : strips_for_threads(job, stride, e, units);
    if (job->target.knobs.pieces) strips = strips * job->target.knobs.pieces / 100;
    return base_ceil_div(height, BASE_MAX(strips, form.syncs && units > 1 ? 2 : 1));
}

/* As many steps as keep a launch short, if all the members were like this one. */
static uint64_t depth_of_whole(const planner_job *job, planner_form form, extent e, double cells)
{
    const double turns = BASE_MAX(job->cells / cells / job->target.compute_units, 1);
    const double budget = form.group_size > 1 ? UNIT_LAUNCH_COST : THREAD_LAUNCH_COST;
    return (uint64_t)BASE_CLAMP(budget / turns / (double)e.cost, 1, MAX_STEPS);
}

/* Spare rows may cost a thread an eighth more work, and a group only lanes that were idle. */
static uint64_t depth_of_strip(const planner_job *job, planner_form form, planner_stride stride,
                               extent e, uint64_t strip_rows)
{
    const uint64_t radius = (uint64_t)job->rules[0]->radius, most = most_depth(job);
    if (job->target.knobs.depth) return job->target.knobs.depth;
    if (job->strips) return most;
    if (form.group_size > 1 && !is_brief(job, stride)) return 1;
    const uint64_t spare = form.group_size == 1 ? strip_rows / 8 : form.group_size / e.columns / 2;
    return BASE_MIN(1 + spare / radius, most);
}

/* Every group of a launch gets as much scratch space as the greediest member asks for. */
static double most_groups(const planner_job *job, planner_form form, planner_stride stride)
{
    if (form.group_size == 1) return 8.0 * job->target.compute_units;
    const uint32_t width = job->most[CORE_X], height = job->most[CORE_Y];
    const uint64_t strip_rows = strip_rows_for(job, form, stride, width, height);
    return (double)job->members * (double)base_ceil_div(height, BASE_MAX(strip_rows, 1));
}

planner_plan planner_strips_plan(const planner_job *job, planner_form form, planner_stride stride,
                                 uint32_t width, uint32_t height)
{
    const extent e = extent_of(job, form, stride, width, height);
    const uint64_t strip_rows = strip_rows_for(job, form, stride, width, height);
    const uint64_t scratch_bytes = 2 * bytes_of(job, e, strip_rows);
    uint64_t depth = strip_rows == height ? depth_of_whole(job, form, e, (double)width * height)
                                          : depth_of_strip(job, form, stride, e, strip_rows);
    if (job->pace == PLANNER_ONE_STEP ||
        (double)scratch_bytes * most_groups(job, form, stride) > MAX_SCRATCH)
        depth = 1;
    return (planner_plan){
        .depth = (uint32_t)depth,
        .pitch = (uint32_t)e.pitch,
        .strip_rows = (uint32_t)strip_rows,
        .pieces = base_ceil_div(height, strip_rows),
        .buffer_bytes = bytes_of(job, e, height),
        .scratch_bytes = depth > 1 ? scratch_bytes : 0,
        .work = e.cost * lanes_of(form) / LIFE_COST,
        .row_bytes = e.row_bytes,
    };
}

void planner_start_strips(const planner_job *job, planner_form form, planner_stride stride,
                          base_text *source)
{
    planner_start_rule(job, form, source);
    base_text_add(source, "#define LANES %u\n#define RADIUS %d\n#define RANKED %d\n",
                  lanes_of(form), job->rules[0]->radius, stride.is_ranked);
    base_text_add(source, "#define RUNS %u\n#define SEEN_RUNS %s\n", runs_of(job, stride),
                  stride.marks_live ? "1" : "RUNS");
    base_text_add(source, "#define PAD_WORDS %u\n#define PAD_ROWS %u\n", stride.pad_words,
                  pad_rows_of(job));
    planner_add_file(source, "padded.cl");
}

void planner_end_strips(base_text *source)
{
    planner_add_file(source, "strips.cl");
    planner_add_file(source, "launches.cl");
}
