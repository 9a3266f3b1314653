/* Plans for kernels/families/stencil_pipeline.cl. It writes out the loop for each patch and depth,
 * and takes the one that stencil_pipeline_cost.c finds quickest. */
#include <math.h>

#include "planner/lanes.h"
#include "planner/stencil_pipeline_cost.h"

enum { MAX_STEPS = 12 };

/* The costs were fitted with PTX, and so with shuffles, prefetching and a limit on registers. */
#define PORTABLE_SLOWDOWN 1.15

typedef planner_pipeline_design design;

static bool suits(const device_profile *target)
{
    return !target->is_cpu && target->largest_group >= target->gpu.safe_lanes;
}

/* ---- Choosing ---- */

/* A patch along x and the rows, or NULL past the last. Only bytes have room for a long one. */
static const int *patch_at(const core_model *model, size_t index)
{
    static const int flat[][2] = {{16, 1}, {8, 1}, {4, 1}, {2, 1}, {1, 1}};
    static const int solid[][2] = {{16, 1}, {8, 1}, {8, 2}, {4, 1}, {2, 1},
                                   {1, 1},  {4, 2}, {4, 4}, {2, 2}};
    if (model->type != CORE_UINT8) index += model->axes == 2 ? 2 : 3;
    if (model->axes == 2) return index < BASE_COUNT(flat) ? flat[index] : NULL;
    return index < BASE_COUNT(solid) ? solid[index] : NULL;
}

/* A later design must be clearly quicker, since the costs are rough and the simple ones come first.
 * False if it does not fit. */
static bool try_shape(const planner_stencil_job *job, codegen_pipeline_shape shape, design *best)
{
    codegen_pipeline pipeline;
    design d;
    const bool fits = codegen_pipeline_make(job->stencil, shape, &pipeline) &&
                      planner_design_pipeline(job, &pipeline, &d);
    if (fits && d.cycles < 0.94 * best->cycles) *best = d;
    codegen_pipeline_free(&pipeline);
    return fits;
}

/* Lanes that wait for a plane have little else to do in two dimensions, and so load it early.
 * In three there are too many loads for that, and there may be too few registers to delay what is
 * sent, which then takes more barriers. */
static bool try_steps(const planner_stencil_job *job, codegen_pipeline_shape shape, design *best)
{
    const bool is_flat = job->stencil->model->axes == 2;
    shape.in_place = shape.steps == 1 && !job->must_be_out_of_place;
    shape.load_delay = is_flat;
    shape.exchanges = false;
    bool fits = (shape.steps == 1 || !is_flat) && try_shape(job, shape, best);
    shape.exchanges = true;
    fits |= try_shape(job, shape, best);
    if (shape.send_delay && !is_flat) {
        shape.send_delay = 0;
        fits |= try_shape(job, shape, best);
    }
    shape.load_delay = 0;
    return fits || (is_flat && shape.steps == 1 && try_shape(job, shape, best));
}

/* The result has no steps if nothing fits. */
static design choose(const planner_stencil_job *job)
{
    static const int depths[] = {1, 2, 3, 4, 6, 8};
    const core_model *model = job->stencil->model;
    const int tuned = job->mode == PLANNER_ONE_STEP ? 1 : (int)job->tunables.depth;
    const bool alternates = codegen_takes_parity(model);
    design best = {.cycles = INFINITY};
    const int *patch;
    for (size_t i = 0; (patch = patch_at(model, i)); i++) {
        if (job->tunables.shape && job->tunables.shape != i + 1) continue;
        /* With two planes in a patch, it is known which of them is even. */
        codegen_pipeline_shape shape = {{patch[0], patch[1], 1 + alternates},
                                        .sends = !job->target.has_ptx,
                                        .send_delay = !job->target.has_ptx,
                                        .time_parity = alternates ? 0 : CORE_NONE};
        for (size_t n = 0; n < (tuned ? 1 : BASE_COUNT(depths)); n++) {
            shape.steps = tuned ? tuned : depths[n];
            if (shape.steps > MAX_STEPS || !try_steps(job, shape, &best)) break;
        }
    }
    return best;
}

/* Roughly, for kernels/families/passes.cl, in which a pass reads two arrays and writes one for each
 * field. */
static double passes_cycles(const planner_stencil_job *job)
{
    const codegen_stencil *stencil = job->stencil;
    const double bytes =
        3.0 * stencil->field_slots * (double)(stencil->cells * planner_number_bytes(stencil));
    const double busy =
        bytes / job->target.gpu.bytes_per_cycle / (double)job->target.about.compute_units;
    return (stencil->model->pass_count - 1) * planner_launch_cycles(job, busy);
}

/* ---- Source ---- */

/* What the kernel must allow for, to run any of its loops. */
typedef struct {
    int halo[2], reach[CODEGEN_DIRECTIONS], run[CODEGEN_DIRECTIONS];
    uint64_t sent_words;
} demands;

static uint64_t gap_of(const demands *all)
{
    return (uint64_t)all->halo[0] + (uint64_t)all->halo[1];
}

static bool add_loop(const codegen_stencil *stencil, codegen_pipeline_shape shape, const char *name,
                     demands *all, base_text *source)
{
    codegen_pipeline pipeline;
    const bool ok = codegen_pipeline_make(stencil, shape, &pipeline);
    if (ok) {
        codegen_pipeline_print(&pipeline, name, source);
        all->sent_words = BASE_MAX(all->sent_words, (uint64_t)codegen_sent_words(&pipeline));
        for (int i = 0; i < 2; i++) all->halo[i] = BASE_MAX(all->halo[i], pipeline.halo[i]);
        for (int d = 0; d < CODEGEN_DIRECTIONS; d++) {
            all->reach[d] = BASE_MAX(all->reach[d], pipeline.reach[d]);
            all->run[d] = pipeline.run[d];
        }
    }
    codegen_pipeline_free(&pipeline);
    return ok;
}

/* Defines LOOP_<name>. If that depends on the parity of the time, it has a loop for each. */
static bool add_loops(const codegen_stencil *stencil, codegen_pipeline_shape shape,
                      const char *name, demands *all, base_text *source)
{
    if (shape.time_parity == CORE_NONE) return add_loop(stencil, shape, name, all, source);
    base_text_add(source, "#define LOOP_%s if (start %% 2) LOOP_%s_1 else LOOP_%s_0\n", name, name,
                  name);
    for (shape.time_parity = 0; shape.time_parity < 2; shape.time_parity++)
        if (!add_loop(stencil, shape, base_strf("%s_%d", name, shape.time_parity).text, all,
                      source))
            return false;
    return true;
}

static void define_constants(const planner_stencil_job *job, const design *d, const demands *all,
                             base_text *source)
{
    const core_model *model = job->stencil->model;
    static const char *const names[] = {"X", "ROWS", "PLANES"};
    const int lanes[] = {(int)d->lanes_x, (int)d->lanes_rows, 1}, *patch = d->shape.patch;
    bool wraps[CODEGEN_DIRECTIONS] = {0};
    for (int axis = 0; axis < model->axes; axis++)
        wraps[codegen_direction(model, axis)] = model->stages->wraps[axis];
    for (int i = 0; i < CODEGEN_DIRECTIONS; i++) {
        base_text_add(source, "#define PATCH_%s %d\n", names[i], patch[i]);
        base_text_add(source, "#define RUN_%s %d\n", names[i], all->run[i]);
        base_text_add(source, "#define WRAPS_%s %d\n", names[i], wraps[i]);
        base_text_add(source, "#define FAR_%s %d\n", names[i], all->reach[i] + lanes[i] * patch[i]);
    }
    const uint32_t subgroup = planner_shuffle_lanes(&job->target);
    codegen_define(source, "LANES_X", d->lanes_x);
    codegen_define(source, "LANES_ROWS", d->lanes_rows);
    codegen_define(source, "HALO_LANES", (uint64_t)all->halo[0]);
    codegen_define(source, "SENT_WORDS", all->sent_words);
    codegen_define(source, "SENT_GAP", gap_of(all));
    codegen_define(source, "ROWS_IN_SUBGROUP", subgroup && subgroup % d->lanes_x == 0);
    codegen_define(source, "PREFETCH_PLANES", d->prefetch_planes);
    codegen_define(source, "UNROLL", d->unroll);
    codegen_define(source, "DIVIDES_QUICKLY", !model->flushes);
}

static void add_kernel(const codegen_stencil *stencil, planner_launch *launch, const char *function,
                       planner_stencil_plan *plan)
{
    base_text_add(&plan->source, "#define LOCAL_MEMORY sent_words\n");
    planner_add_advance(stencil, launch, function, plan);
}

static void write_plan(const planner_stencil_job *job, const design *d, const demands *all,
                       const char *loops, planner_stencil_plan *out)
{
    const codegen_stencil *stencil = job->stencil;
    const size_t group = d->lanes_x * d->lanes_rows;
    *out = (planner_stencil_plan){
        .depth = (uint32_t)d->shape.steps,
        .cycles = d->cycles * (job->target.has_ptx ? 1 : PORTABLE_SLOWDOWN),
        .rest_seconds = d->cycles * d->shape.steps / job->target.gpu.cycles_per_second,
        .unrolled = d->unrolled,
        .in_place = d->shape.in_place};
    base_text *source = &out->source;
    if (job->target.has_ptx) codegen_define(source, "MAX_REGISTERS", d->register_limit);
    planner_start_plan(job, group, 1, out);
    planner_add_plain_tiles(stencil, d->tile, out);
    define_constants(job, d, all, source);
    base_text_add(source, "%s", loops);
    planner_add_lanes(&job->target, group, source);
    planner_add_file(source, "division.cl");
    planner_add_file(source, "packed.cl");
    planner_add_file(source, "stencil_pipeline.cl");
    add_kernel(stencil, &out->full, "step_tile", out);
    if (out->depth == 1) return;
    out->rest = out->full;
    add_kernel(stencil, &out->rest, "step_tile_once", out);
}

/* The design saw only the loop for even times, and another may exchange more. */
static bool can_exchange(const planner_stencil_job *job, const design *d, const demands *all)
{
    const uint64_t words = all->sent_words, gap = gap_of(all);
    if (!d->shape.sends) return !words || d->lanes_x <= planner_shuffle_lanes(&job->target);
    return 4 * (words * (d->lanes_x * d->lanes_rows + gap) + gap) < planner_local_bytes(job);
}

/* A lane finds its cell within a plane in 32 bits. */
static bool plan(const planner_stencil_job *job, planner_stencil_plan *out)
{
    const codegen_stencil *stencil = job->stencil;
    const planner_extent grid = planner_grid_extent(stencil);
    if (!stencil->model->stages || stencil->model->axes < 2 || job->mode == PLANNER_SYNCED ||
        grid.x * grid.rows > UINT32_MAX)
        return false;
    design d = choose(job);
    if (!d.shape.steps ||
        (stencil->model->pass_count > 2 && !job->tunables.depth && d.cycles > passes_cycles(job)))
        return false;
    codegen_pipeline_shape single = d.shape;
    single.steps = 1;
    demands all = {0};
    base_text loops = {0};
    bool ok = add_loops(stencil, d.shape, "full", &all, &loops) &&
              (d.shape.steps == 1 || add_loops(stencil, single, "single", &all, &loops));
    d.tile.x = planner_pipeline_tile_x(stencil, &d, all.halo[0] + all.halo[1]);
    ok &= d.tile.x && !loops.failed && can_exchange(job, &d, &all);
    if (ok) write_plan(job, &d, &all, loops.data, out);
    base_text_free(&loops);
    return ok;
}

const planner_stencil_family planner_stencil_pipeline = {
    .name = "stencil-pipeline", .suits = suits, .plan = plan, .takes_stages = true};
