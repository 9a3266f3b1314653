/* Plans for kernels/families/stencil_cpu.cl. */
#include "families/stencil_source.h"

enum {
    VECTOR_BYTES = 32,
    FIRST_CACHE = 26 << 10,   /* what one step of a batch may touch */
    SECOND_CACHE = 400 << 10, /* what the rings may take */
    MOST_OPERATIONS = 6000,   /* more would take too long to compile in vectors */
    WORK_PER_THREAD = 1 << 15 /* cells times operations that are worth waking a thread for */
};

static bool suits(const families_target *target)
{
    return target->is_cpu;
}

/* The size, at most `most`, at which equal pieces cover `whole`. */
static uint64_t even_piece(uint64_t whole, uint64_t most, uint64_t unit)
{
    return base_round_up(base_ceil_div(whole, base_ceil_div(whole, BASE_MAX(most, unit))), unit);
}

/* Deep enough to hide memory behind the arithmetic, but with a halo that stays a small share. */
static uint64_t depth_for(const families_stencil_job *job, uint64_t cell_bytes)
{
    if (job->depth) return job->depth;
    const codegen_stencil *stencil = job->stencil;
    const families_extent reach = families_reach(stencil);
    const uint64_t farthest = BASE_MAX(BASE_MAX(reach.x, reach.rows), BASE_MAX(reach.planes, 1));
    const uint64_t hiding = 48 * cell_bytes / (uint64_t)stencil->operations;
    const uint64_t widest_halo = stencil->model->axes == 3 ? 4 : 32;
    return BASE_CLAMP(BASE_MAX(hiding, 4), 1, BASE_MAX(widest_halo / farthest, 1));
}

static bool plan(const families_stencil_job *job, families_stencil_plan *out)
{
    const codegen_stencil *stencil = job->stencil;
    const uint64_t operations = (uint64_t)stencil->operations;
    if (stencil->edge_code.failure ||
        stencil->operations + stencil->edge_operations > MOST_OPERATIONS)
        return false;
    const families_extent grid = families_grid_extent(stencil), reach = families_reach(stencil);
    const uint64_t number_bytes = model_type_size(model_compute_type(stencil->model));
    const uint64_t width = VECTOR_BYTES / number_bytes,
                   cell_bytes = number_bytes * (uint64_t)stencil->slots;
    const uint64_t depth = depth_for(job, cell_bytes);
    const bool shares_loads = reach.planes && operations < 40;
    const uint64_t batch =
        shares_loads ? BASE_CLAMP(4 / ((uint64_t)stencil->slots << (grid.rows > 1)), 1, 4) : 1;
    const uint64_t ring = batch + (depth + 1) * reach.planes;
    const uint64_t margin_x = base_round_up(depth * reach.x, width) + base_round_up(reach.x, width);

    /* A step works on a row of each plane that it reads and writes, and on their neighbours. */
    const uint64_t hot_rows = 2 * (batch + reach.planes + batch * reach.rows);
    families_extent tile;
    tile.x = even_piece(grid.x,
                        job->strips ? 3 * width
                                    : BASE_MAX(FIRST_CACHE / (hot_rows * cell_bytes), 6 * margin_x),
                        width);
    if (grid.rows > 1 && !job->strips)
        tile.x = even_piece(grid.x, BASE_MIN(tile.x, 8 * margin_x + 64), width);
    const uint64_t pitch = tile.x + 2 * margin_x, margin_rows = depth * reach.rows;
    const uint64_t cached_rows = SECOND_CACHE / (2 * ring * pitch * cell_bytes);
    tile.rows = even_piece(
        grid.rows, job->strips ? 5 : BASE_MAX(cached_rows, 8 * margin_rows) - 2 * margin_rows, 1);

    /* As few cuts along the planes as give each thread the same number of tiles. */
    const uint64_t columns = base_ceil_div(grid.x, tile.x) * base_ceil_div(grid.rows, tile.rows);
    const uint64_t work = grid.x * grid.rows * grid.planes / WORK_PER_THREAD * operations;
    const uint64_t threads =
        job->strips ? job->strips : BASE_CLAMP(work, 1, job->target.compute_units);
    uint64_t cuts = job->strips ? job->strips : 1;
    while (columns * cuts % threads && columns * cuts < 16 * threads) cuts++;
    tile.planes = base_ceil_div(grid.planes, cuts);

    base_text source = {0};
    families_start_stencil(stencil, 1, width, &source);
    codegen_stencil_update(stencil, &source);
    const uint64_t tiles = families_add_tiles(stencil, tile, &source);
    families_define(&source, "DEPTH", depth);
    families_define(&source, "BATCH", batch);
    families_define(&source, "RING", ring);
    families_define(&source, "RING_ROWS", tile.rows + 2 * margin_rows);
    families_define(&source, "PITCH", pitch);
    families_define(&source, "MARGIN_X", margin_x);
    families_add_file(&source, "stencil_cpu.cl");
    const families_launch launch = {"advance", BASE_MIN(tiles, threads), 1};
    *out = (families_stencil_plan){
        .depth = job->blocked ? (uint32_t)depth : 1,
        .full = launch,
        .rest = launch,
        .rest_takes_many = true,
        .scratch_bytes =
            launch.groups * 2 * ring * (tile.rows + 2 * margin_rows) * pitch * cell_bytes,
        .source = source,
    };
    return true;
}

const families_stencil_entry families_stencil_cpu = {"stencil-cpu", suits, plan};
