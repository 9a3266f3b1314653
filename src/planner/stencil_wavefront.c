/* Plans for kernels/families/stencil_wavefront.cl. */
#include <math.h>
#include <stdlib.h>

#include "compiler/codegen/wavefront.h"
#include "planner/stencil_cpu.h"

enum {
    MAX_PLACES = 2048, /* rows in the kernel's table of rings, and planes in those */
    MAX_TILE_X = 1 << 14,
    /* A load waits for a recent store to the same place in another page. So the planes lie this
     * many cache lines apart, modulo a page, which keeps any few of them far from each other. */
    PLANE_LINES = 25,
    PAGE_LINES = 64,
    /* These set the build time: the operations of all the stages, and those times the batch. */
    MAX_OPERATIONS = 3000,
    MAX_UNROLLED = 2000,
    MAX_HELD = 600, /* vectors that a stage declares; the compiler is very slow to drop thousands */
    MIN_CELLS = 2048, /* below this, passes.cl gains more by taking many steps in a launch */
    MAX_BATCH = 4,
    POINTERS = 12, /* to rows, that a stage's loop can afford */
    /* Costs, in operations on a vector. */
    COPY = 5,          /* to move a vector between a ring and the cache */
    ROW_COPY = 60,     /* for each row of those */
    ROW_START = 15,    /* for each row of a stage's batch */
    BATCH_START = 150, /* for each batch of a stage */
};

/* What a step does for each vector, summed over its stages. */
typedef struct {
    double accesses;  /* loads and stores */
    double rows_read; /* that it is the first of its batch to read */
    int hot_rows;     /* the most that one stage reads for a batch */
} step_work;

typedef struct {
    const planner_stencil_job *job;
    const codegen_wavefront *wavefront;
    planner_cpu_option option;
    uint64_t width, threads, batch;
    step_work work;
    uint64_t depth, ring_planes, row_shift;
    planner_extent tile;
    double cost;
} shape;

/* ---- Layout ---- */

/* In numbers, as stencil_wavefront_rings.cl has them. */
typedef struct {
    uint64_t pitch, plane, origin;
} layout;

static uint64_t along(planner_extent extent, int direction)
{
    return direction == CODEGEN_X      ? extent.x
           : direction == CODEGEN_ROWS ? extent.rows
                                       : extent.planes;
}

/* The cells that a ring holds outside the tile, past a side. A halo ends near a wall. */
static uint64_t margin_of(const shape *s, int side)
{
    const codegen_wavefront *w = s->wavefront;
    const int direction = side / 2;
    const uint64_t reach = (uint64_t)w->reach[side], tile = along(s->tile, direction);
    const uint64_t rest =
        base_round_up(along(planner_grid_extent(s->job->stencil), direction), tile) - tile;
    const uint64_t halo = s->depth * reach;
    return (w->wraps[direction] ? halo : BASE_MIN(halo, rest + reach)) +
           (uint64_t)(w->past[direction] + w->mirrored[direction]);
}

/* A stage loads whole vectors past the ends of a row. An odd number of cache lines spreads the rows
 * over a cache's sets. */
static layout layout_of(const shape *s)
{
    const uint64_t line =
        s->job->target.cpu.cache_line_bytes / planner_number_bytes(s->job->stencil);
    const uint64_t left = base_round_up(margin_of(s, 0), s->width);
    const uint64_t right = base_round_up(margin_of(s, 1), s->width);
    const uint64_t pitch = (base_ceil_div(left + s->tile.x + right, line) | 1) * line;
    const uint64_t above = margin_of(s, 2 * CODEGEN_ROWS);
    const uint64_t rows = above + s->tile.rows + margin_of(s, 2 * CODEGEN_ROWS + 1) + s->row_shift;
    const int reach = BASE_MAX(s->wavefront->reach[0], s->wavefront->reach[1]);
    const uint64_t spare = base_round_up((uint64_t)reach + 1, line);
    const uint64_t lines = (rows * pitch + 2 * spare) / line;
    return (layout){.pitch = pitch,
                    .plane = (lines + (PLANE_LINES - lines) % PAGE_LINES) * line,
                    .origin = spare + above * pitch + left};
}

/* For one thread. In three dimensions, much of it is never touched. */
static uint64_t scratch_bytes(const shape *s)
{
    return layout_of(s).plane * s->ring_planes * planner_number_bytes(s->job->stencil);
}

/* ---- Costs ---- */

static int rows_read(const codegen_stage *stage, int batch)
{
    int rows = 0;
    for (int i = 0; i < stage->input_count; i++)
        rows += codegen_span(&stage->inputs[i].reach, CODEGEN_PLANES) + batch - 1;
    return rows;
}

/* The most pointers to rows that a stage's loop needs. */
static int pointers_for(const codegen_wavefront *w, const codegen_rings *rings, int batch)
{
    int most = 0;
    for (const codegen_stage *stage = w->stages; stage < w->stages + w->stage_count; stage++) {
        int pointers = rows_read(stage, batch);
        for (int i = 0; i < stage->output_count; i++)
            pointers += batch * (rings->overwritten[stage->outputs[i]] == CORE_NONE);
        most = BASE_MAX(most, pointers);
    }
    return most;
}

/* The planes of a batch share their loads and hide each other's latency, but their pointers should
 * stay in registers. The second plane is worth a few that do not. */
static uint64_t batch_for(const shape *s)
{
    const codegen_wavefront *w = s->wavefront;
    codegen_rings rings;
    const bool is_assigned = codegen_assign_rings(w, 3, 1, &rings);
    free(rings.places);
    if (!is_assigned) return 1;
    int operations = 1, batch = BASE_CLAMP(MAX_UNROLLED / w->operations, 1, MAX_BATCH);
    for (int i = 0; i < w->stage_count; i++)
        operations = BASE_MAX(operations, w->stages[i].operations);
    while (batch > 1 &&
           (pointers_for(w, &rings, batch) > (batch == 2 ? 3 * POINTERS / 2 : POINTERS) ||
            batch * operations > (batch == 2 ? 400 : 80)))
        batch--;
    const uint64_t wanted = (uint64_t)batch * s->option.batch / 100;
    return BASE_CLAMP(wanted, 1, planner_grid_extent(s->job->stencil).planes);
}

static step_work work_of(const shape *s)
{
    step_work work = {0};
    for (const codegen_stage *stage = s->wavefront->stages;
         stage < s->wavefront->stages + s->wavefront->stage_count; stage++) {
        const int rows = rows_read(stage, (int)s->batch);
        work.accesses += 0.5 * (stage->reads + stage->input_count) + stage->output_count;
        work.rows_read += rows / (double)s->batch;
        work.hot_rows = BASE_MAX(work.hot_rows, rows);
    }
    return work;
}

/* A tile's mean side along a direction, with the halo of some steps. */
static double side_with_halo(const shape *s, int direction, double steps)
{
    const uint64_t grid = along(planner_grid_extent(s->job->stencil), direction);
    const double tiles = (double)base_ceil_div(grid, along(s->tile, direction));
    const int low = 2 * direction, reach = s->wavefront->reach[low] + s->wavefront->reach[low + 1];
    const double halos = s->wavefront->wraps[direction] ? 1 : 1 - 1 / tiles;
    const double halo = steps * reach * halos;
    if (direction != CODEGEN_X) return (double)grid / tiles + halo;
    /* Each end is rounded out to a whole vector. */
    const double width = (double)s->width;
    return ceil((double)grid / tiles / width) +
           (halo > 0 ? BASE_MAX(halo / width + halos, 2 * halos) : 0);
}

/* Depth spreads transfers and launches over more steps, but widens the halo and the rings. Infinite
 * if those do not fit the cache, unless `must_fit` is false. */
static double cost_of(const shape *s, bool must_fit)
{
    const planner_stencil_job *job = s->job;
    const device_cpu_profile *cpu = &job->target.cpu;
    const double depth = (double)s->depth, batch = (double)s->batch;
    const double mean_steps = (depth - (s->wavefront->stage_count == 1)) / 2;
    const double vectors = side_with_halo(s, CODEGEN_X, mean_steps);
    const double rows = side_with_halo(s, CODEGEN_ROWS, mean_steps);
    const double row_bytes = vectors * (double)(s->width * planner_number_bytes(job->stencil));
    const double bytes = (double)s->ring_planes * rows * row_bytes * 100 / (double)s->option.cache;
    const uint64_t room =
        must_fit ? 4 * cpu->l3_bytes * s->option.cache / 100 : PLANNER_MAX_CPU_SCRATCH;
    if ((must_fit && bytes > (double)cpu->l3_bytes) || scratch_bytes(s) > room) return INFINITY;

    const bool leaves_l1 = s->work.hot_rows * rows * row_bytes * 100 / (double)s->option.x >
                           (double)cpu->l1_stage_bytes;
    const double leaves_l2 = BASE_CLAMP(2 * bytes / (double)cpu->l2_bytes - 1.2, 0, 1);
    const double each = s->wavefront->operations + s->work.accesses +
                        s->work.rows_read * (0.7 * leaves_l1 + 3 * leaves_l2);
    const double stepping = side_with_halo(s, CODEGEN_PLANES, mean_steps) *
                            (rows * vectors * each +
                             (rows * ROW_START + BATCH_START) * s->wavefront->stage_count / batch);

    const double in_memory = planner_is_in_memory(job) *
                             (double)core_type_size(job->stencil->model->type) /
                             (double)planner_number_bytes(job->stencil);
    const double loading =
        side_with_halo(s, CODEGEN_PLANES, depth) * side_with_halo(s, CODEGEN_ROWS, depth) *
        (side_with_halo(s, CODEGEN_X, depth) * (COPY + in_memory * cpu->memory_load_cost) +
         ROW_COPY);
    const double storing =
        side_with_halo(s, CODEGEN_PLANES, 0) * side_with_halo(s, CODEGEN_ROWS, 0) *
        (side_with_halo(s, CODEGEN_X, 0) * (COPY + in_memory * cpu->memory_store_cost) + ROW_COPY);
    const double tile =
        stepping +
        (loading * s->wavefront->array_count + storing * job->stencil->field_slots) / depth;

    const planner_extent grid = planner_grid_extent(job->stencil);
    const uint64_t tiles = planner_grid_count(job->stencil) * base_ceil_div(grid.x, s->tile.x) *
                           base_ceil_div(grid.rows, s->tile.rows) *
                           base_ceil_div(grid.planes, s->tile.planes);
    const double cost =
        (double)base_ceil_div(tiles, s->threads) * tile * planner_vector_cost(job, s->width);
    return planner_with_sharing(cpu, cost + cpu->launch_cost / depth, s->threads, s->depth);
}

/* ---- Choosing a shape ---- */

/* The smallest tile is always a candidate at the first depth, whatever the cache. */
static void try_tiles(shape s, shape *best)
{
    const planner_extent grid = planner_grid_extent(s.job->stencil);
    for (uint64_t x = 8 * s.width; x <= MAX_TILE_X; x += x / 2) {
        for (uint64_t rows = 4; rows < 2 * grid.rows + 4; rows += rows / 4) {
            s.tile = (planner_extent){planner_even_piece(grid.x, x, s.width),
                                      planner_even_piece(grid.rows, rows, 1)};
            planner_cut_planes(s.job, s.threads, &s.tile);
            s.cost = cost_of(&s, best->cost < INFINITY);
            if (s.cost < best->cost) *best = s;
        }
        if (x >= grid.x) break;
    }
}

static bool try_depth(shape s, uint64_t depth, shape *best)
{
    if (depth * (uint64_t)s.wavefront->value_count > MAX_PLACES) return false;
    codegen_rings rings;
    const bool fits = codegen_assign_rings(s.wavefront, (int)depth, (int)s.batch, &rings) &&
                      rings.planes <= MAX_PLACES;
    free(rings.places);
    s.depth = depth;
    s.ring_planes = (uint64_t)rings.planes;
    s.row_shift = (uint64_t)rings.max_row_shift;
    if (fits) try_tiles(s, best);
    return fits;
}

/* If there is none, its depth is 0 and its cost infinite. */
static shape shape_for(const planner_stencil_job *job, const codegen_wavefront *wavefront,
                       planner_cpu_option option)
{
    static const uint64_t depths[] = {1, 2, 3, 4, 6, 8, 12, 16, 24, 32, PLANNER_MAX_CPU_STEPS};
    shape s = {job, wavefront, option, planner_cpu_width(job), .cost = INFINITY};
    s.batch = batch_for(&s);
    s.work = work_of(&s);
    s.threads = planner_cpu_threads(job, wavefront->operations);
    shape best = s;
    if (job->mode == PLANNER_ONE_STEP || job->tunables.depth)
        try_depth(s, job->mode == PLANNER_ONE_STEP ? 1 : job->tunables.depth, &best);
    else
        for (size_t i = 0; i < BASE_COUNT(depths) && try_depth(s, depths[i], &best); i++) continue;
    return best;
}

/* A mirror's ghost cells must all be copies of cells on the grid. */
static bool can_take(const planner_stencil_job *job, const codegen_wavefront *wavefront)
{
    const codegen_stencil *stencil = job->stencil;
    bool fits = !(job->must_be_in_place && job->has_slow_subnormals);
    fits &= !stencil->model->pass_count || stencil->cells >= MIN_CELLS * stencil->member_count ||
            job->tunables.depth;
    for (int axis = 0; axis < stencil->model->axes; axis++)
        fits &=
            stencil->min_size[axis] > wavefront->mirrored[codegen_direction(stencil->model, axis)];
    for (int i = 0; i < wavefront->stage_count; i++) {
        const codegen_stage *stage = &wavefront->stages[i];
        const int vectors =
            1 + 2 * (int)base_ceil_div((uint64_t)stage->held_cells, planner_cpu_width(job));
        fits &=
            stage->reads <= PLANNER_WIDE_READS &&
            stage->input_count * (stage->held_planes + 1) * stage->held_rows * vectors <= MAX_HELD;
    }
    return fits && wavefront->operations <= MAX_OPERATIONS;
}

/* ---- Source ---- */

/* Scaled arithmetic may have to do a task again, and so needs its input. */
static void write_plan(const shape *s, const codegen_rings *rings, planner_stencil_plan *out)
{
    const planner_stencil_job *job = s->job;
    const codegen_stencil *stencil = job->stencil;
    planner_stencil_plan plan = {.depth = (uint32_t)s->depth, .syncs = job->mode == PLANNER_SYNCED};
    plan.in_place = s->depth == 1 && !plan.syncs && !job->has_slow_subnormals;
    planner_start_plan(job, 1, s->width, &plan);
    plan.work = planner_cpu_work(stencil, s->wavefront->operations);
    planner_add_plain_tiles(stencil, s->tile, &plan);
    base_text *source = &plan.source;
    codegen_define(source, "DEPTH", s->depth);
    codegen_define(source, "BATCH", s->batch);
    codegen_define(source, "STREAMS", planner_is_in_memory(job));
    const layout rows = layout_of(s);
    codegen_define(source, "PITCH", rows.pitch);
    codegen_define(source, "PLANE_NUMBERS", rows.plane);
    codegen_define(source, "ORIGIN", rows.origin);
    uint64_t far = 0;
    for (int side = 0; side < CODEGEN_SIDES; side++) far = BASE_MAX(far, margin_of(s, side));
    codegen_define(source, "FAR", far + 2 * (s->width + s->batch));
    codegen_wavefront_tables(s->wavefront, rings, source);
    planner_add_file(source, "vectors.cl");
    planner_add_file(source, "stencil_wavefront_rings.cl");
    planner_add_file(source, "stencil_wavefront_memory.cl");
    for (int i = 0; i < s->wavefront->stage_count; i++) {
        if (!s->wavefront->stages[i].output_count) continue;
        codegen_wavefront_stage(s->wavefront, rings, i, plan.can_scale, source);
        planner_add_file(source, "stencil_wavefront_stage.cl");
    }
    planner_add_file(source, "stencil_wavefront.cl");
    plan.full.max_groups = s->threads;
    plan.scratch_bytes = s->threads * scratch_bytes(s);
    planner_add_advance(stencil, &plan.full, "step_wavefront", &plan);
    *out = plan;
}

double planner_wavefront(const planner_stencil_job *job, planner_cpu_option option,
                         planner_stencil_plan *plan)
{
    codegen_wavefront *wavefront = codegen_wavefront_make(job->stencil);
    if (!wavefront || !can_take(job, wavefront)) {
        codegen_wavefront_free(wavefront);
        return INFINITY;
    }
    shape s = shape_for(job, wavefront, option);
    if (plan && s.depth) {
        codegen_rings rings;
        if (codegen_assign_rings(wavefront, (int)s.depth, (int)s.batch, &rings))
            write_plan(&s, &rings, plan);
        else
            s.cost = INFINITY;
        free(rings.places);
    }
    codegen_wavefront_free(wavefront);
    return s.cost;
}
