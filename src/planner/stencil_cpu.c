/* The family for large grids on a CPU. It chooses between three kernels, and plans the one that
 * takes single steps, kernels/families/stencil_rows.cl. */
#include "planner/stencil_cpu.h"

#include <math.h>

enum { WAVEFRONT_SHAPE = 1, OTHER_SHAPE };

static const planner_cpu_option options[] = {
    {100, 100, 100},
    [WAVEFRONT_SHAPE] = {100, 100, 100, PLANNER_WAVEFRONT},
    [OTHER_SHAPE] = {100, 100, 100, PLANNER_NO_WAVEFRONT},
    {100, 200, 100},
    {100, 50, 100},
    {100, 100, 200},
    {100, 100, 50},
    {50, 100, 100},
    {150, 100, 100},
};

/* The wider kind of vector is for rows that fill it. */
uint64_t planner_cpu_width(const planner_stencil_job *job)
{
    const uint64_t number = planner_number_bytes(job->stencil);
    const bool is_filled = (uint64_t)job->stencil->min_size[0] * number >= PLANNER_AVX512_BYTES;
    return (job->target.has_avx512 && is_filled ? PLANNER_AVX512_BYTES : PLANNER_VECTOR_BYTES) /
           number;
}

uint64_t planner_cpu_threads(const planner_stencil_job *job, int operations)
{
    const uint64_t work = base_saturating_mul(job->stencil->cells, (uint64_t)operations);
    const uint64_t steps = job->mode == PLANNER_ONE_STEP ? 1 : PLANNER_MAX_CPU_STEPS / 2;
    const uint64_t worthwhile = BASE_MAX(work / (job->target.cpu.thread_stencil_work / steps),
                                         1U + planner_must_share(job));
    return BASE_MIN(worthwhile, job->target.about.compute_units);
}

/* As few cuts as give each thread the same number of tiles. */
void planner_cut_planes(const planner_stencil_job *job, uint64_t threads, planner_extent *tile)
{
    const planner_extent grid = planner_grid_extent(job->stencil);
    const uint64_t columns = planner_grid_count(job->stencil) * base_ceil_div(grid.x, tile->x) *
                             base_ceil_div(grid.rows, tile->rows);
    uint64_t cuts = 1;
    while (columns * cuts % threads && columns * cuts < 16 * threads) cuts++;
    tile->planes = base_ceil_div(grid.planes, planner_tuned_pieces(&job->tunables, cuts));
}

bool planner_is_in_memory(const planner_stencil_job *job)
{
    const codegen_stencil *stencil = job->stencil;
    const double arrays = stencil->model->array_count + stencil->field_slots;
    return (double)stencil->cells * arrays * (double)core_type_size(stencil->model->type) >
           (double)job->target.cpu.shared_cache_bytes;
}

/* ---- Single steps ---- */

/* Costs, in operations on a vector. */
enum {
    CACHED = 5,      /* for a vector of an array that is in a cache */
    ROW_START = 150, /* for each row */
    END_READ = 25,   /* at its ends, for each read and each cell of the radius */
};

/* In a wide update two vectors share a loop's look-ups, and one adds while the other waits. */
static uint64_t row_width(const planner_stencil_job *job)
{
    const uint64_t width = planner_cpu_width(job), both = BASE_MIN(2 * width, 16);
    return planner_is_wide(job->stencil) && (uint64_t)job->stencil->min_size[0] >= both ? both
                                                                                        : width;
}

/* A store first fetches what it overwrites, unless that has just been read. */
static double rows_cost(const planner_stencil_job *job, uint64_t threads)
{
    const codegen_stencil *stencil = job->stencil;
    const device_cpu_profile *cpu = &job->target.cpu;

    const double arrays = stencil->model->array_count + stencil->slots -
                          (double)planner_count_slots(stencil->in_place.singles) -
                          2 * (double)planner_count_slots(stencil->in_place.copies);
    const double narrowing =
        (double)core_type_size(stencil->model->type) / (double)planner_number_bytes(stencil);
    /* The hardware prefetches long rows well. */
    const double memory = planner_is_in_memory(job) * arrays * narrowing * cpu->memory_load_cost *
                          (stencil->model->axes < 3 ? 0.75 : 1);
    const double arithmetic = planner_update_cost(stencil) + 0.5 * stencil->reads + CACHED * arrays;
    const double row_ends = ROW_START + END_READ * stencil->reads * stencil->reach[0];
    const double each = BASE_MAX(memory, arithmetic) + BASE_MIN(memory, arithmetic) / 4 +
                        row_ends * (double)row_width(job) / (double)stencil->max_size[0];
    const double cost = each * planner_vector_cost(job, planner_cpu_width(job)) *
                        (double)stencil->cells / (double)threads / (double)row_width(job);
    return planner_with_sharing(cpu, cost + cpu->launch_cost, threads, 1);
}

/* Tiles are whole rows, unless the rows and planes that one reads would not stay in the cache. */
static void plan_rows(const planner_stencil_job *job, uint64_t threads, planner_stencil_plan *out)
{
    const codegen_stencil *stencil = job->stencil;
    const planner_extent grid = planner_grid_extent(stencil);
    const uint64_t width = row_width(job), span = 2 * planner_reach(stencil).planes + 2;
    const uint64_t cells = job->target.cpu.l2_bytes / 2 / span /
                           (planner_number_bytes(stencil) * (uint64_t)stencil->slots);
    planner_extent tile = {planner_even_piece(grid.x, cells, width)};
    tile.rows = planner_even_piece(grid.rows, BASE_MAX(cells / tile.x, 16), 1);
    planner_cut_planes(job, threads, &tile);
    *out = (planner_stencil_plan){.depth = 1, .in_place = true};
    planner_start_plan(job, 1, width, out);
    planner_add_plain_tiles(stencil, tile, out);
    planner_add_offsets(stencil, &out->source);
    planner_add_file(&out->source, "stencil_rows.cl");
    planner_add_advance(stencil, &out->full, "step_rows", out);
}

/* As planner_ring. */
static double rows(const planner_stencil_job *job, planner_stencil_plan *plan)
{
    const codegen_stencil *stencil = job->stencil;
    const bool must_block = job->mode != PLANNER_ONE_STEP && job->tunables.depth > 1;
    if (stencil->model->pass_count || stencil->operations > PLANNER_MAX_IN_VECTORS ||
        (uint64_t)stencil->min_size[0] < planner_cpu_width(job) || job->mode == PLANNER_SYNCED ||
        must_block)
        return INFINITY;
    const uint64_t threads = planner_cpu_threads(job, stencil->operations);
    if (plan) plan_rows(job, threads, plan);
    return rows_cost(job, threads);
}

/* ---- Choosing ---- */

static double wavefront(const planner_stencil_job *job, planner_cpu_option option,
                        planner_stencil_plan *plan)
{
    const double cost = planner_wavefront(job, option, plan);
    if (plan && cost < INFINITY) plan->shape = WAVEFRONT_SHAPE;
    return cost;
}

/* The ring is the quickest for the few models that it takes. */
static double choose(const planner_stencil_job *job, planner_cpu_option option,
                     planner_stencil_plan *plan)
{
    if (option.kernel == PLANNER_WAVEFRONT) return wavefront(job, option, plan);
    const double ring = planner_ring(job, option, plan);
    if (ring < INFINITY) return ring;
    const double single = rows(job, NULL);
    /* A wide update is quicker to build in the loops of single steps. */
    const bool is_brief =
        planner_is_wide(job->stencil) && job->steps_to_come &&
        single * job->target.cpu.cost_seconds * (double)job->steps_to_come <= PLANNER_BRIEF_SECONDS;
    const bool is_passed_over =
        is_brief || (option.kernel == PLANNER_NO_WAVEFRONT && single < INFINITY);
    return is_passed_over || single < planner_wavefront(job, option, NULL)
               ? rows(job, plan)
               : wavefront(job, option, plan);
}

double planner_cpu_cost(const planner_stencil_job *job)
{
    return choose(job, options[0], NULL);
}

static bool plan(const planner_stencil_job *job, planner_stencil_plan *out)
{
    if (job->tunables.shape >= BASE_COUNT(options) ||
        job->tunables.depth > 4 * PLANNER_MAX_CPU_STEPS ||
        choose(job, options[job->tunables.shape], out) == INFINITY)
        return false;
    if (!out->shape) out->shape = OTHER_SHAPE;
    if (out->depth == 1) return true;
    planner_stencil_job single = *job;
    single.mode = PLANNER_ONE_STEP;
    const double cost = planner_cpu_cost(&single);
    out->rest_seconds = cost < INFINITY ? cost * job->target.cpu.cost_seconds : 0;
    return true;
}

const planner_stencil_family planner_stencil_cpu = {
    .name = "stencil-cpu", .suits = planner_suits_cpu, .plan = plan, .takes_stages = true};
