/* Plans for kernels/families/stencil_block.cl. It tries every way to cut each axis, and takes the
 * shape that a simple model of a GPU finds quickest. */
#include <math.h>

#include "planner/stencil_source.h"

enum {
    MAX_UNROLLED = 6000, /* operations in the loop, which bounds the time to compile it */
    MAX_WINDOW = 450,    /* numbers in and round a patch, likewise */
    WINDOW_WEIGHT = 6,   /* the operations that take as long to compile as one of those */
    MAX_PATCH = 16,      /* along an axis */
    MAX_CUTS = 64,
    BYTES_PER_CYCLE = 13, /* of blocks that a compute unit can load, and store the tiles of */
    BLOCK_WAIT = 1000,    /* cycles, to load one and store its tile */
    MOMENT = 1 << 23,     /* cycles in a long launch: five milliseconds or so */
    SAMPLES = 16          /* members whose sizes stand for all */
};

/* Along one axis. */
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
    uint64_t letters, boxes;
    uint64_t trades;    /* the words that a lane posts, fetches and shuffles in a step */
    uint64_t registers; /* in a lane */
} shape;

static bool suits(const planner_target *target)
{
    return !target->is_cpu && target->largest_group >= 256;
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
    const bool wants_halo = axis < BASE_MIN(stencil->model->axes, (int)job->strips);
    size_t count = 0;
    for (uint64_t patch = 1; patch <= MAX_PATCH && !wants_halo; patch++) {
        const uint64_t lanes = (uint64_t)stencil->most[axis] / patch;
        if ((uint64_t)stencil->unit[axis] % patch || lanes > 1024) continue;
        cuts[count++] = (cut){lanes, patch, true};
        if (lanes < PLANNER_WARP && power_above(lanes) > lanes)
            cuts[count++] = (cut){power_above(lanes), patch, true};
    }
    const uint64_t most_lanes = stencil->model->axes == 1 ? 256 : 32;
    for (uint64_t patch = 1; patch <= 8 && axis < stencil->model->axes; patch *= 2)
        for (uint64_t lanes = 4; lanes <= most_lanes; lanes *= 2) {
            cuts[count++] = (cut){lanes, patch};
            if (axis && lanes < most_lanes) cuts[count++] = (cut){lanes * 3 / 2, patch};
        }
    return count;
}

/* Fills in what follows from the cuts. */
static void count_trades(const planner_stencil_job *job, shape *s)
{
    const codegen_stencil *stencil = job->stencil;
    s->shuffles =
        job->target.has_ptx && PLANNER_WARP % s->cuts[0].lanes == 0 && s->group % PLANNER_WARP == 0;
    uint64_t core = 1, window = 1, faces[CORE_MAX_AXES];
    for (int axis = 0; axis < CORE_MAX_AXES; axis++) {
        const uint64_t patch = s->cuts[axis].patch, rim = 2 * (uint64_t)stencil->reach[axis];
        core *= !axis && s->shuffles ? patch : patch - BASE_MIN(patch, rim);
        window *= patch + rim;
        faces[axis] = s->cells / patch * rim;
    }
    const uint64_t corners = window - s->cells - faces[0] - faces[1] - faces[2];
    const uint64_t fetched = planner_count_slots(stencil->along_slots) * faces[0] +
                             planner_count_slots(stencil->across_slots) * (faces[1] + faces[2]) +
                             planner_count_slots(stencil->diagonal_slots) * corners;
    const uint64_t words = planner_number_bytes(stencil) / 4;
    s->letters =
        planner_count_slots(stencil->across_slots | (s->shuffles ? 0 : stencil->along_slots)) *
        (s->cells - core);
    s->trades = words * (s->letters + fetched);
    s->registers = words * ((uint64_t)stencil->slots * s->cells + fetched / 2 +
                            (uint64_t)stencil->model->param_count) +
                   32;
    const uint64_t box = 4 * words * s->letters * s->group, room = planner_local_room(job);
    s->boxes = 2 * box <= room ? 2 : box <= room;
    s->window = window * (uint64_t)stencil->slots;
}

static uint64_t operations_in(const codegen_stencil *stencil)
{
    return (uint64_t)BASE_MAX(stencil->operations, stencil->edge_operations);
}

/* False if it does not fit. */
static bool make_shape(const planner_stencil_job *job, cut x, cut y, cut z, shape *s)
{
    *s = (shape){{x, y, z},
                 .group = x.lanes * y.lanes * z.lanes,
                 .cells = x.patch * y.patch * z.patch,
                 .is_whole = x.is_whole && y.is_whole && z.is_whole};
    const bool has_ptx = job->target.has_ptx;
    if (s->group > BASE_MIN(job->target.largest_group, has_ptx ? 1024 : 256) ||
        s->cells * operations_in(job->stencil) > MAX_UNROLLED)
        return false;
    count_trades(job, s);
    return s->boxes && s->window <= MAX_WINDOW &&
           s->registers <=
               BASE_MIN(has_ptx ? 240 : 120, PLANNER_REGISTERS / base_round_up(s->group, 128));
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

/* Whether a lane's own stores would be so far apart that each used little of what memory moves. */
static bool is_staged(const planner_stencil_job *job, const shape *s)
{
    const uint64_t patch = s->cuts[0].patch, bytes = patch * planner_number_bytes(job->stencil);
    const uint64_t packets = patch / planner_packet(job->stencil, run_of(job->stencil, s, 0));
    return !s->is_whole && s->cuts[0].lanes >= 8 && (packets > 2 || bytes > PLANNER_PACKET_BYTES) &&
           2 * s->group * bytes <= planner_local_room(job);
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
        const bool is_known =
            planner_is_walled(stencil, axis) && !stencil->sizes_differ && stencil->faults_persist;
        share += 1 / (double)(is_known ? s->cuts[axis].patch : run_of(stencil, s, axis));
    }
    const double edges = (double)operations_in(stencil) - stencil->operations;
    return stencil->operations + edges * share / stencil->model->axes;
}

/* A compute unit issues four instructions a cycle, and trades one warp's word. While one group
 * waits for its trade or for memory, only another can fill the time, and never all of it. On an
 * H200 this is mostly within a tenth. */
static double busy_cycles(const planner_stencil_job *job, const shape *s, double tasks)
{
    const codegen_stencil *stencil = job->stencil;
    const double warps = (double)base_ceil_div(s->group, PLANNER_WARP);
    const double each = ceil(tasks / job->target.compute_units);
    const double room = floor(PLANNER_REGISTERS / (warps * PLANNER_WARP * (double)s->registers));
    const double waves = ceil(each / BASE_CLAMP(room, 1, 16)), together = each / waves;

    const double watches = stencil->faults_persist ? 0 : stencil->slots;
    const double words = (double)planner_number_bytes(stencil) / 4;
    const double arithmetic =
        (double)s->cells * (operations_for_each(stencil, s) + watches) * words;
    const double instructions = arithmetic + (double)s->trades + 10;
    const double trading = warps * (double)s->trades;
    const double alone = ceil(warps / 4) * arithmetic + 0.45 * trading + (s->letters ? 100 : 40) +
                         2.0 * stencil->operations;
    const double crowded = together * BASE_MAX(warps / 4 * instructions, trading) * 1.15;
    const double step = fmax(alone, crowded) + (together > 1 ? fmin(alone, crowded) / 4 : 0);

    const double bytes = (double)(s->group * s->cells * (uint64_t)stencil->slots) * 4 * words;
    /* Loads and stores are dearer if a width rules out the widest packets, or a patch has several.
     */
    const double packet = (double)planner_packet(stencil, run_of(stencil, s, 0));
    const double patch = (double)s->cuts[0].patch, most = BASE_MIN(patch, 4 / words);
    const double dearness = 1 + (most / packet - 1) / 4 + (patch > most ? 0.9 : 0);
    const double busy =
        waves * ((double)s->depth * step + BLOCK_WAIT) + each * bytes / BYTES_PER_CYCLE * dearness;
    return waves > 1 ? 1.15 * busy : busy;
}

typedef struct {
    shape shape;
    double busy, cycles;
} choice;

/* A block with no halo takes as many steps as fit in a moment. False if the halo is too deep. */
static bool weigh(const planner_stencil_job *job, shape s, choice *best)
{
    planner_launch launch = {0};
    if (!find_tile(job->stencil, &s, &launch)) return false;
    const double tasks = count_tasks(job->stencil, &launch);
    if (tasks < 2 && planner_must_share(job)) return true;
    if (s.is_whole)
        s.depth = planner_long_depth(job, MOMENT * (double)s.depth / busy_cycles(job, &s, tasks));
    const double busy = busy_cycles(job, &s, tasks);
    const double cycles = planner_round_cycles(job, busy) / (double)s.depth;
    if (cycles < best->cycles) *best = (choice){s, busy, cycles};
    return true;
}

static choice weigh_depths(const planner_stencil_job *job, shape s)
{
    static const uint64_t depths[] = {1,  2,  3,  4,  6,  8,  10,  12, 16,
                                      20, 24, 28, 32, 48, 64, 128, 256};
    const size_t count = BASE_COUNT(depths);
    choice best = {.cycles = INFINITY};
    for (size_t i = job->depth || s.is_whole ? count - 1 : 0; i < count; i++) {
        s.depth = job->depth ? job->depth : depths[i];
        if (!weigh(job, s, &best)) break;
    }
    return best;
}

/* Keeps `ranking` in order, the quickest first. */
static void rank(choice ranking[PLANNER_MAX_SHAPES], choice entrant)
{
    for (size_t i = 0; i < PLANNER_MAX_SHAPES; i++) {
        if (entrant.cycles >= ranking[i].cycles) continue;
        const choice displaced = ranking[i];
        ranking[i] = entrant;
        entrant = displaced;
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
                    rank(ranking, weigh_depths(job, s));
}

/* A tuner's shape is a place in the ranking. Without a depth if there is none. */
static choice choose(const planner_stencil_job *job)
{
    const planner_knobs knobs = job->target.knobs;
    choice ranking[PLANNER_MAX_SHAPES], tuned = {.cycles = INFINITY};
    if (knobs.shape > PLANNER_MAX_SHAPES) return tuned;
    rank_shapes(job, ranking);
    choice best = ranking[knobs.shape ? knobs.shape - 1 : 0];
    if (!knobs.depth || !best.shape.depth || best.shape.is_whole) return best;
    best.shape.depth = knobs.depth;
    weigh(job, best.shape, &tuned);
    return tuned;
}

static bool plan(const planner_stencil_job *job, planner_stencil_plan *out)
{
    const codegen_stencil *stencil = job->stencil;
    if (job->pace == PLANNER_ONE_STEP || stencil->edge_code.failure) return false;
    const choice best = choose(job);
    const shape *s = &best.shape;
    if (!s->depth) return false;

    *out = (planner_stencil_plan){(uint32_t)s->depth, .cycles = best.cycles,
                                  .unrolled =
                                      s->cells * operations_in(stencil) + WINDOW_WEIGHT * s->window,
                                  .syncs = !s->is_whole && planner_wants_barrier(job, best.busy)};
    planner_start_plan(job, s->group, 1, out);
    base_text *source = &out->source;
    codegen_stencil_edge_update(stencil, CODEGEN_PLAIN, source);
    for (int axis = 0; axis < CORE_MAX_AXES; axis++) {
        const char name = "XYZ"[axis];
        codegen_define(source, base_label_of("LANES_%c", name).text, s->cuts[axis].lanes);
        codegen_define(source, base_label_of("PATCH_%c", name).text, s->cuts[axis].patch);
        codegen_define(source, base_label_of("HALO_%c", name).text, halo_of(stencil, s, axis));
    }
    codegen_define(source, "SHUFFLES", s->shuffles);
    codegen_define(source, "LETTERS", s->letters);
    codegen_define(source, "BOXES", s->boxes);
    codegen_define_mask(source, "ACROSS_SLOTS", stencil->across_slots);
    codegen_define(source, "STAGED", is_staged(job, s));
    codegen_define(source, "RUN_Y", run_of(stencil, s, 1));
    codegen_define(source, "RUN_Z", run_of(stencil, s, 2));
    planner_add_patches(stencil, run_of(stencil, s, 0), source);
    planner_add_file(source, "stencil_block.cl");
    find_tile(stencil, s, &out->full);
    planner_add_advance(stencil, &out->full, "take_block", out);
    return true;
}

const planner_stencil_entry planner_stencil_block = {"stencil-block", suits, plan};
