/* Plans for kernels/families/stencil_block.cl. It tries every way to cut each axis, and takes the
 * shape that a simple cost model finds quickest. */
#include <math.h>

#include "planner/stencil_source.h"

enum {
    MAX_UNROLLED = 6000, /* operations in the loop, which bounds the time to compile it */
    MAX_WINDOW = 450,    /* numbers in and round a patch, for the same reason */
    WINDOW_WEIGHT = 6,   /* the operations that take as long to compile as one such number */
    MAX_PATCH = 16,      /* along an axis */
    MAX_CUTS = 64,
    SAMPLES = 16 /* members whose sizes stand for all */
};

/* How the block is cut along one axis. */
typedef struct {
    uint64_t lanes, patch;
    bool is_whole; /* the block holds the whole side, and needs no halo */
} cut;

typedef struct {
    cut cuts[CORE_MAX_AXES];
    uint64_t depth;
    uint64_t group, cells; /* the lanes, and the cells of a patch */
    bool shuffles, is_whole;
    uint64_t window; /* the numbers in and round a patch */
    uint64_t messages, buffers;
    uint64_t exchanges; /* the words that a lane writes, reads and shuffles in a step */
    uint64_t registers; /* in a lane */
} shape;

static bool suits(const device_profile *target)
{
    return !target->is_cpu && target->largest_group >= target->gpu.safe_lanes;
}

/* ---- Shapes ---- */

static uint64_t power_above(uint64_t n)
{
    uint64_t power = 1;
    while (power < n) power *= 2;
    return power;
}

static size_t list_cuts(const planner_stencil_job *job, int axis, cut cuts[MAX_CUTS])
{
    const codegen_stencil *stencil = job->stencil;
    const bool wants_halo = axis < BASE_MIN(stencil->model->axes, (int)planner_min_cuts(job));
    size_t count = 0;
    for (uint64_t patch = 1; patch <= MAX_PATCH && !wants_halo; patch++) {
        const uint64_t lanes = (uint64_t)stencil->max_size[axis] / patch;
        if ((uint64_t)stencil->unit[axis] % patch || lanes > 1024) continue;
        cuts[count++] = (cut){lanes, patch, true};
        if (lanes < job->target.gpu.warp_lanes && power_above(lanes) > lanes)
            cuts[count++] = (cut){power_above(lanes), patch, true};
    }
    const uint64_t max_lanes = stencil->model->axes == 1 ? 256 : 32;
    for (uint64_t patch = 1; patch <= 8 && axis < stencil->model->axes; patch *= 2)
        for (uint64_t lanes = 4; lanes <= max_lanes; lanes *= 2) {
            cuts[count++] = (cut){lanes, patch};
            if (axis && lanes < max_lanes) cuts[count++] = (cut){lanes * 3 / 2, patch};
        }
    return count;
}

/* Fills in what follows from the cuts. */
static void count_exchanges(const planner_stencil_job *job, shape *s)
{
    const device_gpu_profile *gpu = &job->target.gpu;
    const codegen_stencil *stencil = job->stencil;
    s->shuffles = job->target.has_ptx && gpu->warp_lanes % s->cuts[0].lanes == 0 &&
                  s->group % gpu->warp_lanes == 0;
    uint64_t core = 1, window = 1, faces[CORE_MAX_AXES];
    for (int axis = 0; axis < CORE_MAX_AXES; axis++) {
        const uint64_t patch = s->cuts[axis].patch, edges = 2 * (uint64_t)stencil->reach[axis];
        core *= !axis && s->shuffles ? patch : patch - BASE_MIN(patch, edges);
        window *= patch + edges;
        faces[axis] = s->cells / patch * edges;
    }
    const uint64_t corners = window - s->cells - faces[0] - faces[1] - faces[2];
    const uint64_t fetched = planner_count_slots(stencil->along_slots) * faces[0] +
                             planner_count_slots(stencil->across_slots) * (faces[1] + faces[2]) +
                             planner_count_slots(stencil->diagonal_slots) * corners;
    const uint64_t words = planner_number_bytes(stencil) / 4;
    s->messages =
        planner_count_slots(stencil->across_slots | (s->shuffles ? 0 : stencil->along_slots)) *
        (s->cells - core);
    s->exchanges = words * (s->messages + fetched);
    s->registers = words * ((uint64_t)stencil->slots * s->cells + fetched / 2 +
                            (uint64_t)stencil->model->param_count) +
                   32;
    const uint64_t buffer_bytes = 4 * words * s->messages * s->group,
                   room = planner_local_bytes(job);
    s->buffers = 2 * buffer_bytes <= room ? 2 : buffer_bytes <= room;
    s->window = window * (uint64_t)stencil->slots;
}

static uint64_t operations_in(const codegen_stencil *stencil)
{
    return (uint64_t)BASE_MAX(stencil->operations, stencil->edge_operations);
}

/* False if it does not fit. */
static bool make_shape(const planner_stencil_job *job, cut x, cut y, cut z, shape *s)
{
    const device_gpu_profile *gpu = &job->target.gpu;
    *s = (shape){{x, y, z},
                 .group = x.lanes * y.lanes * z.lanes,
                 .cells = x.patch * y.patch * z.patch,
                 .is_whole = x.is_whole && y.is_whole && z.is_whole};

    if (s->group > BASE_MIN(job->target.largest_group, gpu->max_lanes) ||
        s->cells * operations_in(job->stencil) > MAX_UNROLLED)
        return false;
    count_exchanges(job, s);
    return s->buffers && s->window <= MAX_WINDOW &&
           s->registers <=
               BASE_MIN(gpu->block_registers,
                        gpu->unit_registers / base_round_up(s->group, gpu->issue_lanes));
}

static uint64_t halo_of(const codegen_stencil *stencil, const shape *s, int axis)
{
    const cut c = s->cuts[axis];
    const uint64_t reach = s->depth * (uint64_t)stencil->reach[axis];
    return c.is_whole ? 0 : base_round_up(BASE_MAX(reach, 1), c.patch);
}

static uint64_t run_of(const codegen_stencil *stencil, const shape *s, int axis)
{
    return planner_run(stencil, axis, s->cuts[axis].patch, halo_of(stencil, s, axis));
}

/* Whether to store through local memory, because the lanes' own stores would be badly coalesced. */
static bool is_staged(const planner_stencil_job *job, const shape *s)
{
    const uint64_t patch = s->cuts[0].patch, bytes = patch * planner_number_bytes(job->stencil);
    const uint64_t packets = patch / planner_packet(job->stencil, run_of(job->stencil, s, 0));
    return !s->is_whole && s->cuts[0].lanes >= 8 && (packets > 2 || bytes > PLANNER_PACKET_BYTES) &&
           2 * s->group * bytes <= planner_local_bytes(job);
}

/* False if the halo leaves nothing. */
static bool find_tile(const codegen_stencil *stencil, const shape *s, planner_launch *launch)
{
    for (int axis = 0; axis < CORE_MAX_AXES; axis++) {
        const uint64_t block = s->cuts[axis].lanes * s->cuts[axis].patch;
        if (block <= 2 * halo_of(stencil, s, axis)) return false;
        launch->tile[axis] = block - 2 * halo_of(stencil, s, axis);
    }
    return true;
}

/* ---- Time ---- */

static double count_tasks(const codegen_stencil *stencil, const planner_launch *launch)
{
    const size_t count = stencil->member_count;
    const size_t samples = stencil->sizes_differ ? BASE_MIN(count, SAMPLES) : 1;
    double tasks = 0;
    for (size_t i = 0; i < samples; i++)
        tasks += (double)planner_stencil_tasks(
            launch, stencil->members[(2 * i + 1) * count / (2 * samples)]);
    return tasks * (double)count / (double)samples;
}

/* A boundary costs only the cells that the compiler cannot tell are off it; see patches.cl. */
static double operations_for_each(const codegen_stencil *stencil, const shape *s)
{
    double share = 0;
    for (int axis = 0; axis < stencil->model->axes; axis++) {
        const bool is_known = planner_is_walled(stencil, axis) && !stencil->sizes_differ &&
                              stencil->non_finite_persists;
        share += 1 / (double)(is_known ? s->cuts[axis].patch : run_of(stencil, s, axis));
    }
    const double edges = (double)operations_in(stencil) - stencil->operations;
    return planner_serial_operations(stencil) + edges * share / stencil->model->axes;
}

/* The cycles of a round on the busiest compute unit, which in a cycle issues four instructions and
 * exchanges one warp's word. While one group waits for an exchange or for memory, only another can
 * fill the time, and never all of it. On an H200 this is mostly within a tenth. */
static double busy_cycles(const planner_stencil_job *job, const shape *s, double tasks)
{
    const device_gpu_profile *gpu = &job->target.gpu;
    const codegen_stencil *stencil = job->stencil;
    const double warps = (double)base_ceil_div(s->group, gpu->warp_lanes);
    const double each = ceil(tasks / (double)job->target.about.compute_units);
    const double room = floor((double)gpu->unit_registers /
                              (warps * (double)gpu->warp_lanes * (double)s->registers));
    const double waves = ceil(each / BASE_CLAMP(room, 1, 16)), together = each / waves;

    const double watches = stencil->non_finite_persists ? 0 : stencil->slots;
    const double words = (double)planner_number_bytes(stencil) / 4;
    const double arithmetic =
        (double)s->cells * (operations_for_each(stencil, s) + watches) * words;
    const double instructions = arithmetic + (double)s->exchanges + 10;
    const double exchanging = warps * (double)s->exchanges;
    const double alone = ceil(warps / 4) * arithmetic + 0.45 * exchanging +
                         (s->messages ? 100 : 40) + 2.0 * stencil->operations;
    const double crowded = together * BASE_MAX(warps / 4 * instructions, exchanging) * 1.15;
    const double step = fmax(alone, crowded) + (together > 1 ? fmin(alone, crowded) / 4 : 0);

    const double bytes = (double)(s->group * s->cells * (uint64_t)stencil->slots) * 4 * words;
    /* Loads and stores are slower if a width rules out the widest packets, or a patch has several.
     */
    const double packet = (double)planner_packet(stencil, run_of(stencil, s, 0));
    const double patch = (double)s->cuts[0].patch, limit = BASE_MIN(patch, 4 / words);
    const double packet_penalty = 1 + (limit / packet - 1) / 4 + (patch > limit ? 0.9 : 0);
    const double busy = waves * ((double)s->depth * step + gpu->block_memory_cycles) +
                        each * bytes / gpu->bytes_per_cycle * packet_penalty;
    return waves > 1 ? 1.15 * busy : busy;
}

typedef struct {
    shape shape;
    double busy, cycles;
} choice;

/* Keeps the shape in *best if it is faster. A block with no halo takes as many steps as fit in a
 * long launch. False if the halo is too deep. */
static bool evaluate(const planner_stencil_job *job, shape s, choice *best)
{
    planner_launch launch = {0};
    if (!find_tile(job->stencil, &s, &launch)) return false;
    const double tasks = count_tasks(job->stencil, &launch);
    if (tasks < 2 && planner_must_share(job)) return true;
    if (s.is_whole)
        s.depth = planner_long_depth(job->target.gpu.long_launch_cycles * (double)s.depth /
                                     busy_cycles(job, &s, tasks));
    const double busy = busy_cycles(job, &s, tasks);
    const double cycles = planner_round_cycles(job, busy) / (double)s.depth;
    if (cycles < best->cycles) *best = (choice){s, busy, cycles};
    return true;
}

static choice evaluate_depths(const planner_stencil_job *job, shape s)
{
    static const uint64_t depths[] = {1,  2,  3,  4,  6,  8,  10,  12, 16,
                                      20, 24, 28, 32, 48, 64, 128, 256};
    const size_t count = BASE_COUNT(depths);
    choice best = {.cycles = INFINITY};
    for (size_t i = s.is_whole ? count - 1 : 0; i < count; i++) {
        s.depth = depths[i];
        if (!evaluate(job, s, &best)) break;
    }
    return best;
}

/* Keeps `ranking` in order, the quickest first. */
static void rank(choice ranking[PLANNER_MAX_SHAPES], choice candidate_choice)
{
    for (size_t i = 0; i < PLANNER_MAX_SHAPES; i++) {
        if (candidate_choice.cycles >= ranking[i].cycles) continue;
        const choice displaced = ranking[i];
        ranking[i] = candidate_choice;
        candidate_choice = displaced;
    }
}

static void rank_shapes(const planner_stencil_job *job, choice ranking[PLANNER_MAX_SHAPES])
{
    cut cuts[CORE_MAX_AXES][MAX_CUTS];
    size_t counts[CORE_MAX_AXES];
    for (int axis = 0; axis < CORE_MAX_AXES; axis++)
        counts[axis] = list_cuts(job, axis, cuts[axis]);
    for (size_t i = 0; i < PLANNER_MAX_SHAPES; i++) ranking[i] = (choice){.cycles = INFINITY};
    shape s;
    for (size_t x = 0; x < counts[0]; x++)
        for (size_t y = 0; y < counts[1]; y++)
            for (size_t z = 0; z < counts[2]; z++)
                if (make_shape(job, cuts[0][x], cuts[1][y], cuts[2][z], &s))
                    rank(ranking, evaluate_depths(job, s));
}

/* The tunable `shape` is a place in the ranking. The result's depth is 0 if nothing fits. */
static choice choose(const planner_stencil_job *job)
{
    const planner_tunables tunables = job->tunables;
    choice ranking[PLANNER_MAX_SHAPES], tuned = {.cycles = INFINITY};
    if (tunables.shape > PLANNER_MAX_SHAPES) return tuned;
    rank_shapes(job, ranking);
    choice best = ranking[tunables.shape ? tunables.shape - 1 : 0];
    if (!tunables.depth || !best.shape.depth || best.shape.is_whole) return best;
    best.shape.depth = tunables.depth;
    evaluate(job, best.shape, &tuned);
    return tuned;
}

static bool plan(const planner_stencil_job *job, planner_stencil_plan *out)
{
    const codegen_stencil *stencil = job->stencil;
    if (job->mode == PLANNER_ONE_STEP || stencil->edge_code.failure) return false;
    const choice best = choose(job);
    const shape *s = &best.shape;
    if (!s->depth) return false;

    *out = (planner_stencil_plan){.depth = (uint32_t)s->depth,
                                  .cycles = best.cycles,
                                  .unrolled =
                                      s->cells * operations_in(stencil) + WINDOW_WEIGHT * s->window,
                                  .syncs = !s->is_whole && planner_wants_barrier(job, best.busy)};
    planner_start_plan(job, s->group, 1, out);
    base_text *source = &out->source;
    codegen_stencil_edge_update(stencil, CODEGEN_PLAIN, source);
    for (int axis = 0; axis < CORE_MAX_AXES; axis++) {
        const char name = "XYZ"[axis];
        codegen_define(source, base_strf("LANES_%c", name).text, s->cuts[axis].lanes);
        codegen_define(source, base_strf("PATCH_%c", name).text, s->cuts[axis].patch);
        codegen_define(source, base_strf("HALO_%c", name).text, halo_of(stencil, s, axis));
    }
    codegen_define(source, "SHUFFLES", s->shuffles);
    codegen_define(source, "NUMBERS_SENT", s->messages);
    codegen_define(source, "EXCHANGE_BUFFERS", s->buffers);
    codegen_define_mask(source, "ACROSS_SLOTS", stencil->across_slots);
    codegen_define(source, "STAGED", is_staged(job, s));
    codegen_define(source, "RUN_Y", run_of(stencil, s, 1));
    codegen_define(source, "RUN_Z", run_of(stencil, s, 2));
    planner_add_patches(stencil, run_of(stencil, s, 0), source);
    planner_add_file(source, "stencil_block.cl");
    find_tile(stencil, s, &out->full);
    planner_add_advance(stencil, &out->full, "step_block", out);
    return true;
}

const planner_stencil_family planner_stencil_block = {
    .name = "stencil-block", .suits = suits, .plan = plan};
