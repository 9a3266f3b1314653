#include "planner/stencil_source.h"

#include <assert.h>

#include "core/boundary.h"

enum { TINY_CELLS = 64 * 64 };

/* ---- Sizes ---- */

static planner_extent extent_of(int axes, uint64_t x, uint64_t y, uint64_t z)
{
    return axes == 3 ? (planner_extent){x, y, z} : (planner_extent){x, z, y};
}

planner_extent planner_grid_extent(const codegen_stencil *stencil)
{
    const int64_t *size = stencil->max_size;
    return extent_of(stencil->model->axes, (uint64_t)size[0], (uint64_t)size[1], (uint64_t)size[2]);
}

planner_extent planner_reach(const codegen_stencil *stencil)
{
    const int *reach = stencil->reach;
    return extent_of(stencil->model->axes, (uint64_t)reach[0], (uint64_t)reach[1],
                     (uint64_t)reach[2]);
}

uint64_t planner_grid_count(const codegen_stencil *stencil)
{
    const planner_extent grid = planner_grid_extent(stencil);
    return base_ceil_div(stencil->cells, base_saturating_mul(grid.x * grid.rows, grid.planes));
}

uint64_t planner_number_bytes(const codegen_stencil *stencil)
{
    return core_type_size(core_compute_type(stencil->model));
}

uint64_t planner_run(const codegen_stencil *stencil, int axis, uint64_t patch, uint64_t halo)
{
    uint64_t run = patch;
    while (patch % run || halo % run || (uint64_t)stencil->unit[axis] % run) run--;
    return run;
}

uint64_t planner_packet(const codegen_stencil *stencil, uint64_t run)
{
    uint64_t cells = PLANNER_PACKET_BYTES / planner_number_bytes(stencil);
    while (run % cells || (uint64_t)stencil->unit[0] % cells) cells /= 2;
    return cells;
}

bool planner_is_wide(const codegen_stencil *stencil)
{
    return stencil->reads > PLANNER_WIDE_READS;
}

bool planner_is_walled(const codegen_stencil *stencil, int axis)
{
    const core_model *model = stencil->model;
    for (int i = 0; i < model->array_count; i++)
        if (stencil->slot_of[i] != CORE_NONE &&
            model->arrays[i].edges[axis][0].kind == CORE_EDGE_PERIODIC)
            return false;
    return true;
}

uint64_t planner_local_bytes(const planner_stencil_job *job)
{
    return job->target.local_memory - 64;
}

uint64_t planner_stencil_tasks(const planner_launch *launch, const core_model *member)
{
    if (launch->span) return base_ceil_div((uint64_t)core_array_cells(member, 0), launch->span);
    uint64_t tiles = 1;
    for (int axis = 0; axis < CORE_MAX_AXES; axis++)
        tiles *= base_ceil_div((uint64_t)member->size[axis], launch->tile[axis]);
    return tiles;
}

/* ---- Time ---- */

double planner_direct_busy(const planner_stencil_job *job)
{
    const device_gpu_profile *gpu = &job->target.gpu;
    const codegen_stencil *stencil = job->stencil;
    const double bytes = 2 * stencil->slots * (double)core_type_size(stencil->model->type);
    const double memory = gpu->operations_per_byte * bytes;
    const int operations = stencil->operations + 40 + 6 * stencil->reads; /* as measured */
    const double arithmetic = operations * (double)planner_number_bytes(stencil) / 4;
    /* Memory and arithmetic overlap, though never perfectly. */
    const double cost = BASE_MAX(memory, arithmetic) + BASE_MIN(memory, arithmetic) / 4;
    return gpu->task_memory_cycles + cost * (double)stencil->cells / gpu->operations_per_cycle /
                                         (double)job->target.about.compute_units;
}

bool planner_must_share(const planner_stencil_job *job)
{
    const codegen_stencil *stencil = job->stencil;
    return job->mode == PLANNER_SYNCED && stencil->member_count == 1 && stencil->cells > TINY_CELLS;
}

/* Unless it is asked for, the grid barrier is used only on NVIDIA, where it has been measured. On a
 * CPU, spinning threads would take cores from other programs. */
bool planner_wants_barrier(const planner_stencil_job *job, double busy)
{
    return job->mode == PLANNER_SYNCED || (job->mode == PLANNER_FASTEST && job->target.has_ptx &&
                                           busy < job->target.gpu.max_round_cycles);
}

double planner_launch_cycles(const planner_stencil_job *job, double busy)
{
    const device_gpu_profile *gpu = &job->target.gpu;
    return BASE_MAX(busy + gpu->gap_cycles, gpu->launch_cycles);
}

double planner_round_cycles(const planner_stencil_job *job, double busy)
{
    return planner_wants_barrier(job, busy) ? busy + job->target.gpu.barrier_cycles
                                            : planner_launch_cycles(job, busy);
}

double planner_rest_cycles(const planner_stencil_job *job)
{
    return planner_launch_cycles(job, planner_direct_busy(job));
}

double planner_mean_cycles(const planner_stencil_job *job, double cycles, uint64_t depth)
{
    const uint64_t steps = job->steps_at_a_time;
    const double left_over = steps ? (double)(steps % depth) / (double)steps : 0;
    return cycles + left_over * (planner_rest_cycles(job) - cycles);
}

/* However small a member, each of its operations has to wait for the one before. */
uint64_t planner_cpu_work(const codegen_stencil *stencil, int operations)
{
    const uint64_t cells = BASE_MAX(stencil->cells, 64 * stencil->member_count);
    return base_saturating_mul(cells, (uint64_t)operations) / 4;
}

uint32_t planner_long_depth(double steps_that_fit)
{
    return (uint32_t)BASE_CLAMP(steps_that_fit, 8, 1 << 15);
}

/* ---- Source ---- */

void planner_start_stencil(const codegen_stencil *stencil, const codegen_layout *layout,
                           size_t group_size, size_t width, base_text *source)
{
    codegen_define(source, "WIDTH", width);
    codegen_define(source, "GROUP", group_size);
    codegen_stencil_constants(stencil, source);
    codegen_stencil_layout(stencil, layout, source);
    planner_add_prelude(source);
    planner_add_file(source, "barrier.h");
    planner_add_file(source, "grid_barrier.cl");
    planner_add_file(source, "hash.cl");
    planner_add_file(source, "field_bits.cl");
    planner_add_file(source, "values.cl");
    if (stencil->lacks_subnormals || stencil->lacks_division) {
        codegen_define(source, "LACKS_SUBNORMALS", stencil->lacks_subnormals);
        codegen_define(source, "FLUSHES_RESULTS", stencil->model->flushes);
        codegen_define(source, "WIDENS", stencil->divides_in_float64);
        planner_add_file(source, "soft_float.cl");
    }
    if (stencil->model->flushes) planner_add_file(source, "flush.cl");
    if (stencil->own_types) {
        codegen_define(source, "HAS_FLOAT64", stencil->own_types >> CORE_FLOAT64 & 1);
        planner_add_file(source, "stored.cl");
    }
    planner_add_file(source, "model.h");
    planner_add_file(source, "stencil.cl");
}

static codegen_style style_of(const planner_stencil_plan *plan)
{
    return plan->can_scale ? CODEGEN_SCALABLE : CODEGEN_PLAIN;
}

void planner_start_plan(const planner_stencil_job *job, size_t group_size, size_t width,
                        planner_stencil_plan *plan)
{
    assert(!plan->in_place || (plan->depth == 1 && !plan->syncs));
    plan->in_place &= !job->must_be_out_of_place;
    plan->full.group_size = plan->rest.group_size = group_size;
    const bool is_timed = !job->target.is_cpu && plan->cycles > 0;
    plan->work = is_timed ? (uint64_t)(job->target.gpu.work_per_cycle * plan->cycles)
                          : planner_cpu_work(job->stencil, job->stencil->operations);
    base_text *source = &plan->source;
    codegen_define(source, "PTX", job->target.has_ptx);
    codegen_define(source, "SYNCS", plan->syncs);
    codegen_define(source, "IN_PLACE", plan->in_place);
    codegen_define(source, "MAY_SET_MODE", !job->stencil->needs_subnormals);
    codegen_define(source, "ONE_MEMBER", job->stencil->member_count == 1);
    planner_start_stencil(job->stencil, planner_layout_of(job->stencil, plan), group_size, width,
                          source);
    /* A CPU has time to look things up while each addition waits for the one before. */
    plan->has_loops |= group_size == 1 && planner_is_wide(job->stencil);
    plan->can_scale = job->has_slow_subnormals && group_size == 1 && !plan->has_loops;
    if (plan->can_scale) planner_add_file(source, "scaled.cl");
    codegen_stencil_update(job->stencil, plan->has_loops ? CODEGEN_IN_LOOPS : style_of(plan),
                           source);
}

void planner_add_plain_tiles(const codegen_stencil *stencil, planner_extent tile,
                             planner_stencil_plan *plan)
{
    base_text *source = &plan->source;
    codegen_define(source, "TILE_X", tile.x);
    codegen_define(source, "TILE_ROWS", tile.rows);
    codegen_define(source, "TILE_PLANES", tile.planes);
    planner_add_file(source, "tiles.cl");
    const bool is_solid = stencil->model->axes == 3;
    plan->full.tile[0] = tile.x;
    plan->full.tile[1] = is_solid ? tile.rows : tile.planes;
    plan->full.tile[2] = is_solid ? tile.planes : tile.rows;
}

void planner_add_tiles(const codegen_stencil *stencil, planner_extent tile,
                       planner_stencil_plan *plan)
{
    codegen_stencil_edge_update(stencil, style_of(plan), &plan->source);
    planner_add_plain_tiles(stencil, tile, plan);
}

void planner_add_patches(const codegen_stencil *stencil, uint64_t run, base_text *source)
{
    codegen_define_mask(source, "ALONG_SLOTS", stencil->along_slots);
    codegen_define_mask(source, "DIAGONAL_SLOTS", stencil->diagonal_slots);
    for (int axis = 0; axis < CORE_MAX_AXES; axis++)
        codegen_define(source, base_strf("WALLED_%c", "XYZ"[axis]).text,
                       planner_is_walled(stencil, axis));
    codegen_define(source, "RUN_X", run);
    codegen_define(source, "PACKET", planner_packet(stencil, run));
    planner_add_file(source, "patches.cl");
}

void planner_add_advance(const codegen_stencil *stencil, planner_launch *launch, const char *take,
                         planner_stencil_plan *plan)
{
    base_text *source = &plan->source;
    const bool is_rest = launch == &plan->rest;
    launch->kernel = is_rest ? "advance_once" : "advance";
    base_text_add(source, "#define ADVANCE %s\n#define STEP_TASK %s\n", launch->kernel, take);
    codegen_define(source, "COLUMN", is_rest);
    codegen_define(source, "TASKS_EACH", planner_stencil_tasks(launch, stencil->model));
    codegen_define(source, "ROUND_STEPS", is_rest ? 1 : plan->depth);
    const uint64_t groups = BASE_MAX(launch->max_groups, 1);
    codegen_define(source, "SCRATCH_NUMBERS",
                   plan->scratch_bytes / groups / planner_number_bytes(stencil));
    planner_add_file(source, "tasks.cl");
}

static bool alters_values(const codegen_stencil *stencil)
{
    const core_model *model = stencil->model;
    for (int i = 0; i < model->array_count; i++)
        for (int side = 0; stencil->slot_of[i] != CORE_NONE && side < 2 * model->axes; side++)
            if (core_edge_alters_values(model->arrays[i].edges[side / 2][side % 2].kind))
                return true;
    return false;
}

void planner_add_offsets(const codegen_stencil *stencil, base_text *source)
{
    codegen_define(source, "ALTERS_VALUES", alters_values(stencil));
    codegen_define(source, "IS_WIDE", planner_is_wide(stencil));
    planner_add_file(source, "offsets.cl");
}

void planner_add_direct(const codegen_stencil *stencil, planner_launch *launch,
                        planner_stencil_plan *plan)
{
    const uint64_t cells = stencil->cells, each = cells / stencil->member_count;
    const uint64_t many = BASE_CLAMP(BASE_MIN(cells >> 19, each / launch->group_size), 1, 4);
    const uint64_t per_item = launch->group_size == 1 ? 1024 : many;
    launch->span = per_item * launch->group_size;
    codegen_define(&plan->source, "CELLS_PER_ITEM", per_item);
    planner_add_offsets(stencil, &plan->source);
    planner_add_file(&plan->source, "stencil_direct.cl");
    planner_add_advance(stencil, launch, "step_span", plan);
}
