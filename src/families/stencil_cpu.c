/* Plans for kernels/families/stencil_cpu.cl. */
#include "families/stencil_source.h"

enum {
    FIRST_CACHE = 26 << 10,   /* what one step of a batch may touch */
    SECOND_CACHE = 400 << 10, /* what the rings may take */
    WORK_PER_THREAD = 1 << 15 /* cells times operations that are worth waking a thread for */
};

static bool suits(const families_target *target)
{
    return target->is_cpu;
}

typedef struct {
    uint64_t width;      /* of a vector */
    uint64_t cell_bytes; /* of all the slots, in a ring */
    uint64_t phases, sweep, depth, batch, ring, margin_x, margin_rows;
    families_extent tile;
} shape;

/* The size, at most `most`, at which equal pieces cover `whole`. */
static uint64_t even_piece(uint64_t whole, uint64_t most, uint64_t unit)
{
    return base_round_up(base_ceil_div(whole, base_ceil_div(whole, BASE_MAX(most, unit))), unit);
}

static uint64_t work_of(const codegen_stencil *stencil)
{
    return base_saturating_mul(stencil->cells, (uint64_t)stencil->operations);
}

/* Deep enough to hide memory behind the arithmetic, but with a halo that stays a small share of a
 * tile, and of a thin grid. On a small grid launches cost more than any halo. */
static uint64_t depth_for(const codegen_stencil *stencil, uint64_t cell_bytes)
{
    const model_stencil *model = stencil->model;
    uint64_t depth = BASE_CLAMP(48 * cell_bytes / (uint64_t)stencil->operations, 4, 32);
    for (int axis = 0; axis < model->axes; axis++) {
        uint64_t halo = model->axes == 3 ? 4 : 32;
        if (work_of(stencil) > WORK_PER_THREAD)
            halo = BASE_MIN(halo, (uint64_t)stencil->most[axis]);
        if (stencil->reach[axis]) depth = BASE_MIN(depth, halo / (uint64_t)stencil->reach[axis]);
    }
    return BASE_MAX(depth, 1);
}

static shape shape_for(const families_stencil_job *job)
{
    const codegen_stencil *stencil = job->stencil;
    const families_extent reach = families_reach(stencil);
    const uint64_t slots = (uint64_t)stencil->slots;
    const uint64_t number_bytes = families_number_bytes(stencil);
    shape s = {FAMILIES_VECTOR_BYTES / number_bytes, number_bytes * slots};
    s.depth = job->depth ? job->depth : depth_for(stencil, s.cell_bytes);
    /* A batch shares loads, which matters only for a light update, and it needs registers. */
    const bool is_light = reach.planes && stencil->operations < 40;
    s.batch = is_light ? BASE_MAX((reach.rows ? 2 : 4) / slots, 1) : 1;
    /* A constant is read in the grid's own order, so it rules out phases. */
    s.phases = is_light && slots == 1 && reach.x && !stencil->uses_place ? 2 : 1;
    s.sweep = s.phases * s.width;
    s.ring = s.batch + (s.depth + 1) * reach.planes;
    s.margin_x = base_round_up(s.depth * reach.x, s.sweep) + base_round_up(reach.x, s.sweep);
    s.margin_rows = s.depth * reach.rows;
    return s;
}

static void size_tile(const families_stencil_job *job, uint64_t threads, shape *s)
{
    const families_extent grid = families_grid_extent(job->stencil);
    const families_extent reach = families_reach(job->stencil);
    /* A step works on a row of each plane that it reads and writes, and on their neighbours. */
    const uint64_t hot_rows = 2 * (s->batch + reach.planes + s->batch * reach.rows);
    uint64_t widest = BASE_MAX(FIRST_CACHE / (hot_rows * s->cell_bytes), 6 * s->margin_x);
    if (grid.rows > 1) widest = BASE_MIN(widest, 8 * s->margin_x + 64);
    const uint64_t grids = families_grid_count(job->stencil);
    if (grid.planes * grids < threads) widest = BASE_MIN(widest, base_ceil_div(grid.x, threads));
    s->tile.x = even_piece(grid.x, job->strips ? 3 * s->sweep : widest, s->sweep);

    const uint64_t row_bytes = 2 * s->ring * (s->tile.x + 2 * s->margin_x) * s->cell_bytes;
    const uint64_t ring_rows = BASE_MAX(SECOND_CACHE / row_bytes, 8 * s->margin_rows);
    s->tile.rows = even_piece(grid.rows, job->strips ? 5 : ring_rows - 2 * s->margin_rows, 1);

    /* As few cuts along the planes as give each thread the same number of tiles. */
    const uint64_t columns =
        grids * base_ceil_div(grid.x, s->tile.x) * base_ceil_div(grid.rows, s->tile.rows);
    uint64_t cuts = BASE_MAX(job->strips, 1);
    while (columns * cuts % threads && columns * cuts < 16 * threads) cuts++;
    s->tile.planes = base_ceil_div(grid.planes, cuts);
}

static bool plan(const families_stencil_job *job, families_stencil_plan *out)
{
    const codegen_stencil *stencil = job->stencil;
    if (stencil->edge_code.failure ||
        stencil->operations + stencil->edge_operations > FAMILIES_MOST_IN_VECTORS)
        return false;
    const uint64_t worthwhile =
        BASE_MAX(work_of(stencil) / WORK_PER_THREAD, 1U + families_must_share(job));
    const uint64_t threads =
        job->strips ? job->strips : BASE_MIN(worthwhile, job->target.compute_units);
    shape s = shape_for(job);
    size_tile(job, threads, &s);
    const uint64_t pitch = s.tile.x + 2 * s.margin_x, ring_rows = s.tile.rows + 2 * s.margin_rows;

    *out = (families_stencil_plan){job->pace == FAMILIES_ONE_STEP ? 1 : (uint32_t)s.depth,
                                   .syncs = job->pace == FAMILIES_SYNCED};
    families_start_plan(job, 1, s.width, out);
    families_add_tiles(stencil, s.tile, out);
    base_text *source = &out->source;
    codegen_define(source, "DEPTH", s.depth);
    codegen_define(source, "BATCH", s.batch);
    codegen_define(source, "PHASES", s.phases);
    codegen_define(source, "SWEEP", s.sweep);
    codegen_define(source, "RING", s.ring);
    codegen_define(source, "RING_ROWS", ring_rows);
    codegen_define(source, "PITCH", pitch);
    codegen_define(source, "MARGIN_X", s.margin_x);
    families_add_file(source, "stencil_cpu.cl");
    out->full.most_groups = threads;
    out->scratch_bytes = threads * 2 * s.ring * ring_rows * pitch * s.cell_bytes;
    families_add_advance(stencil, &out->full, "take_tile", out);
    return true;
}

const families_stencil_entry families_stencil_cpu = {"stencil-cpu", suits, plan};
