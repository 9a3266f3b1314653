/* Plans for kernels/families/stencil_box.cl. */
#include <inttypes.h>
#include <math.h>

#include "planner/stencil_cpu.h"

enum {
    AXES = CORE_MAX_AXES,
    MAX_BYTES = 2 << 20,
    MAX_STEPS = 1024, /* with a halo */
    /* Costs, in operations on a vector. */
    TRANSFER = 40, /* to load a vector of one array, and to store it */
    ROW_TRANSFER =
        200, /* for each row of them; three times that if the tile is narrower than the grid */
    STEP_START = 40,
};

typedef struct {
    uint64_t depth, tile[AXES], halo[AXES], tiles;
    int segment_axis;
    uint64_t width; /* of a vector */
    /* lay_out and cost_of fill in the rest. */
    uint64_t threads, vectors[AXES], block[AXES], pitch[AXES + 1];
    double cost;
} shape;

static uint64_t border_of(const codegen_stencil *stencil, int axis)
{
    return (uint64_t)BASE_MAX(stencil->reach[axis], stencil->boundary_depth[axis]);
}

static uint64_t bytes_of(const codegen_stencil *stencil, const shape *s)
{
    return base_saturating_mul(s->pitch[AXES], s->width * planner_number_bytes(stencil) *
                                                   (uint64_t)stencil->model->array_count);
}

/* ---- Choosing a shape ---- */

/* The largest block, up to `limit`, that wastes at most a twelfth more vectors. */
static uint64_t block_for(uint64_t vectors, uint64_t limit)
{
    while (limit > 1 && 12 * base_round_up(vectors, limit) > 13 * vectors) limit--;
    return BASE_MAX(limit, 1);
}

static void lay_out(const codegen_stencil *stencil, shape *s)
{
    for (int axis = 0; axis < AXES; axis++)
        s->vectors[axis] = base_ceil_div(
            BASE_MIN((uint64_t)stencil->max_size[axis], s->tile[axis] + 2 * s->halo[axis]),
            axis == s->segment_axis ? s->width : 1);
    const uint64_t together = planner_is_light(stencil) ? 8 / (uint64_t)stencil->slots : 1;
    s->block[1] = block_for(s->vectors[1], BASE_MIN(together, 4));
    s->block[0] = block_for(s->vectors[0], together / s->block[1]);
    s->block[2] = s->pitch[0] = 1;
    for (int axis = 0; axis < AXES; axis++) {
        const uint64_t side =
            base_round_up(s->vectors[axis], s->block[axis]) + 3 * border_of(stencil, axis);
        /* An odd pitch spreads the rows over a cache's sets. */
        s->pitch[axis + 1] = base_saturating_mul(s->pitch[axis], side) | 1;
    }
}

/* The cost of a step, to compare with planner_cpu_cost. Filling the border is a separate pass,
 * which is slow outside the cache. */
static double cost_of(const planner_stencil_job *job, const shape *s)
{
    const device_cpu_profile *cpu = &job->target.cpu;
    const codegen_stencil *stencil = job->stencil;
    const uint64_t bytes = bytes_of(stencil, s);
    const double spill = bytes > cpu->l2_bytes ? 3 : bytes > cpu->l1_bytes;
    double made = 1, border_cost = 0;
    for (int axis = 0; axis < AXES; axis++) {
        made *= (double)base_round_up(s->vectors[axis], s->block[axis]);
        border_cost += ((axis == s->segment_axis ? 8 : 4) + 8 * spill) *
                       (double)border_of(stencil, axis) / (double)s->vectors[axis];
    }
    const double transfer = TRANSFER + ROW_TRANSFER *
                                           (s->tile[0] < (uint64_t)stencil->max_size[0] ? 3.0 : 1) /
                                           (double)s->vectors[0];
    /* `operations` counts 4 for a read of a constant, but here that lies in the box too. */
    const int constants = stencil->model->array_count - stencil->slots;
    const double update = BASE_MAX(planner_update_cost(stencil) - 3 * constants, 1);
    const double each = update + stencil->slots * (border_cost + spill) +
                        stencil->model->array_count * transfer / (double)s->depth;
    const uint64_t turns = base_ceil_div(s->tiles * planner_grid_count(stencil), s->threads);
    const double cost =
        (double)turns * (made * each * planner_vector_cost(job, s->width) + STEP_START) +
        cpu->launch_cost / (double)s->depth;
    return planner_with_sharing(cpu, cost, s->threads, s->depth);
}

static void try_width(const planner_stencil_job *job, shape s, uint64_t vector_bytes, uint64_t room,
                      shape *best)
{
    s.width = vector_bytes / planner_number_bytes(job->stencil);
    lay_out(job->stencil, &s);
    s.cost = cost_of(job, &s);
    if (bytes_of(job->stencil, &s) <= room && s.cost < best->cost) *best = s;
}

/* Tries each axis as SEGMENT_AXIS, or the one that the tunable `shape` names. */
static void try_axes(const planner_stencil_job *job, shape s, shape *best)
{
    const codegen_stencil *stencil = job->stencil;
    const int wanted = (int)job->tunables.shape - 1;
    s.threads = BASE_MIN(s.tiles * stencil->member_count, job->target.about.compute_units);
    if (s.tiles == 1)
        s.depth = planner_long_depth((double)(job->target.cpu.launch_stencil_work * s.threads) /
                                     (double)planner_cpu_work(stencil, stencil->operations));
    for (s.segment_axis = 0; s.segment_axis < stencil->model->axes; s.segment_axis++) {
        if (wanted >= 0 && s.segment_axis != wanted) continue;
        try_width(job, s, PLANNER_VECTOR_BYTES, MAX_BYTES, best);
        /* Outside L1, wider vectors only wait for the cache. In 3D they leave a box mostly border.
         */
        if (job->target.has_avx512 && stencil->model->axes < 3)
            try_width(job, s, PLANNER_AVX512_BYTES, job->target.cpu.l1_bytes, best);
    }
}

/* An axis can be cut only if all arrays end at a wall there, or all wrap. */
static bool can_cut(const codegen_stencil *stencil, int axis)
{
    const core_model *model = stencil->model;
    const bool is_walled = planner_is_walled(stencil, axis);
    for (int i = 0; i < model->array_count; i++)
        if ((stencil->slot_of[i] != CORE_NONE || stencil->constant_reach) &&
            (model->arrays[i].edges[axis][0].kind == CORE_EDGE_PERIODIC) == is_walled)
            return false;
    return true;
}

/* Shortens the side that is longest for its halo. False if none is longer than that. */
static bool cut_again(const codegen_stencil *stencil, shape *s)
{
    int chosen = -1;
    uint64_t limit = 0, halo = 0;
    for (int axis = 0; axis < AXES; axis++) {
        const uint64_t own =
            (s->depth - 1) * (uint64_t)stencil->reach[axis] + border_of(stencil, axis);
        const uint64_t room = (s->tile[axis] - 1) / (own + 1);
        if (!room || room < limit || !can_cut(stencil, axis)) continue;
        chosen = axis;
        limit = room;
        halo = own;
    }
    if (chosen < 0) return false;
    const uint64_t side = (uint64_t)stencil->max_size[chosen],
                   cuts = base_ceil_div(side, s->tile[chosen]);
    s->tile[chosen] = BASE_MIN(base_ceil_div(side, cuts + 1 + cuts / 8), s->tile[chosen] - 1);
    s->halo[chosen] = halo;
    s->tiles = base_saturating_mul(s->tiles / cuts, base_ceil_div(side, s->tile[chosen]));
    return true;
}

/* Its cost is infinite if none fits. */
static shape shape_for(const planner_stencil_job *job, uint64_t depth)
{
    const codegen_stencil *stencil = job->stencil;
    const uint32_t min_cuts = BASE_MAX(planner_min_cuts(job), planner_must_share(job));
    shape best = {.cost = INFINITY};
    for (uint64_t d = depth ? depth : 4; d <= (depth ? depth : MAX_STEPS); d += d / 2 + 1) {
        shape s = {d, .tiles = 1};
        for (int axis = 0; axis < AXES; axis++) s.tile[axis] = (uint64_t)stencil->max_size[axis];
        for (uint32_t i = 0; i < min_cuts; i++) cut_again(stencil, &s);
        do try_axes(job, s, &best);
        while (cut_again(stencil, &s));
    }
    return best;
}

/* ---- Source ---- */

static void define_list(base_text *source, const char *name, const uint64_t values[AXES])
{
    base_text_add(source, "#define %s {%" PRIu64 ", %" PRIu64 ", %" PRIu64 "}\n", name, values[0],
                  values[1], values[2]);
}

static void define_constants(const codegen_stencil *stencil, base_text *source)
{
    const int arrays = stencil->model->array_count;
    codegen_define(source, "CONSTANTS", (uint64_t)(arrays - stencil->slots));
    for (int i = 0, place = stencil->slots; i < arrays; i++)
        if (stencil->slot_of[i] == CORE_NONE)
            base_text_add(source, "#define PLACE_OF_ARRAY_%d %d\n", i, place++);
    base_text_add(source, "#define CONSTANT_ARRAYS");
    for (int i = 0; i < arrays; i++)
        if (stencil->slot_of[i] == CORE_NONE) base_text_add(source, " ARRAY_%d,", i);
    base_text_add(source, "\n");
}

static void define_shape(const codegen_stencil *stencil, const shape *s, base_text *source)
{
    uint64_t walls[AXES], borders[AXES];
    for (int axis = 0; axis < AXES; axis++) {
        walls[axis] = planner_is_walled(stencil, axis);
        borders[axis] = border_of(stencil, axis);
    }
    codegen_define(source, "SEGMENT_AXIS", (uint64_t)s->segment_axis);
    define_list(source, "TILES", s->tile);
    define_list(source, "HALOS", s->halo);
    define_list(source, "WALLS", walls);
    define_list(source, "BORDERS", borders);
    define_list(source, "PITCHES", s->pitch);
    codegen_define(source, "BOX_VECTORS", s->pitch[AXES]);
    codegen_define(source, "STAGING_PITCH", base_round_up(s->vectors[0], s->width));
    codegen_define(source, "BLOCK_X", s->block[0]);
    codegen_define(source, "BLOCK_Y", s->block[1]);
}

static bool plan(const planner_stencil_job *job, planner_stencil_plan *out)
{
    const codegen_stencil *stencil = job->stencil;
    if (job->mode == PLANNER_ONE_STEP || stencil->operations > PLANNER_MAX_IN_VECTORS ||
        stencil->own_types)
        return false;
    const uint64_t depth = job->tunables.depth;
    const shape s = shape_for(job, depth);
    if (s.cost >= (depth ? INFINITY : planner_cpu_cost(job))) return false;

    const uint64_t staging_bytes =
        (s.vectors[0] + 2 * s.width) * s.width * planner_number_bytes(stencil);
    *out = (planner_stencil_plan){.depth = (uint32_t)s.depth,
                                  .full.max_groups = s.threads,
                                  .syncs = job->mode == PLANNER_SYNCED && s.tiles > 1};
    for (int axis = 0; axis < AXES; axis++) out->full.tile[axis] = s.tile[axis];
    out->scratch_bytes = s.threads * base_round_up(bytes_of(stencil, &s) + staging_bytes, 128);
    planner_start_plan(job, 1, s.width, out);
    define_shape(stencil, &s, &out->source);
    define_constants(stencil, &out->source);
    planner_add_file(&out->source, "vectors.cl");
    planner_add_file(&out->source, "stencil_box_layout.cl");
    planner_add_file(&out->source, "stencil_box.cl");
    planner_add_advance(stencil, &out->full, "step_box", out);
    return true;
}

const planner_stencil_family planner_stencil_box = {
    .name = "stencil-box", .suits = planner_suits_cpu, .plan = plan};
