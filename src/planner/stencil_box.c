/* Plans for kernels/families/stencil_box.cl. */
#include <inttypes.h>
#include <math.h>

#include "planner/stencil_cpu.h"

enum {
    AXES = CORE_MAX_AXES,
    FIRST_CACHE = 32 << 10,
    MAX_BYTES = 2 << 20,
    MAX_STEPS = 1024, /* with a halo */
    MOMENT = 1 << 26, /* a thread's work in about ten milliseconds */
    /* Costs. */
    TRANSFER = 40,      /* to load a vector of one array, and to store it */
    ROW_TRANSFER = 200, /* and for each row of them; three times that if it is part of the grid's */
    STEP_START = 40,
};

typedef struct {
    uint64_t depth, tile[AXES], halo[AXES], tiles;
    int fold;
    uint64_t width; /* of a vector */
    /* These follow. */
    uint64_t threads, vectors[AXES], block[AXES], pitch[AXES + 1];
    double cost;
} shape;

static uint64_t frame_of(const codegen_stencil *stencil, int axis)
{
    return (uint64_t)BASE_MAX(stencil->reach[axis], stencil->care[axis]);
}

static uint64_t bytes_of(const codegen_stencil *stencil, const shape *s)
{
    return base_saturating_mul(s->pitch[AXES], s->width * planner_number_bytes(stencil) *
                                                   (uint64_t)stencil->model->array_count);
}

/* ---- Choosing a shape ---- */

/* The largest up to `most` that overhangs little. */
static uint64_t block_for(uint64_t vectors, uint64_t most)
{
    while (most > 1 && 12 * base_round_up(vectors, most) > 13 * vectors) most--;
    return BASE_MAX(most, 1);
}

static void lay_out(const codegen_stencil *stencil, shape *s)
{
    for (int axis = 0; axis < AXES; axis++)
        s->vectors[axis] = base_ceil_div(
            BASE_MIN((uint64_t)stencil->most[axis], s->tile[axis] + 2 * s->halo[axis]),
            axis == s->fold ? s->width : 1);
    const uint64_t together = planner_is_light(stencil) ? 8 / (uint64_t)stencil->slots : 1;
    s->block[1] = block_for(s->vectors[1], BASE_MIN(together, 4));
    s->block[0] = block_for(s->vectors[0], together / s->block[1]);
    s->block[2] = s->pitch[0] = 1;
    for (int axis = 0; axis < AXES; axis++) {
        const uint64_t side =
            base_round_up(s->vectors[axis], s->block[axis]) + 3 * frame_of(stencil, axis);
        /* An odd pitch spreads the rows over a cache's sets. */
        s->pitch[axis + 1] = base_saturating_mul(s->pitch[axis], side) | 1;
    }
}

/* Like planner_ring_cost. A frame takes a pass of its own, which is dear outside the cache. */
static double cost_of(const planner_stencil_job *job, const shape *s)
{
    const codegen_stencil *stencil = job->stencil;
    const uint64_t bytes = bytes_of(stencil, s);
    const double spill = bytes > planner_second_cache(job) ? 3 : bytes > FIRST_CACHE;
    double made = 1, framing = 0;
    for (int axis = 0; axis < AXES; axis++) {
        made *= (double)base_round_up(s->vectors[axis], s->block[axis]);
        framing += ((axis == s->fold ? 8 : 4) + 8 * spill) * (double)frame_of(stencil, axis) /
                   (double)s->vectors[axis];
    }
    const double transfer = TRANSFER + ROW_TRANSFER *
                                           (s->tile[0] < (uint64_t)stencil->most[0] ? 3.0 : 1) /
                                           (double)s->vectors[0];
    const double each = stencil->operations + stencil->slots * (framing + spill) +
                        stencil->model->array_count * transfer / (double)s->depth;
    const uint64_t turns = base_ceil_div(s->tiles * planner_grid_count(stencil), s->threads);
    const double cost =
        (double)turns * (made * each * planner_vector_cost(stencil, s->width) + STEP_START) +
        PLANNER_CPU_LAUNCH / (double)s->depth;
    return planner_with_sharing(cost, s->threads, s->depth);
}

static void try_width(const planner_stencil_job *job, shape s, uint64_t vector_bytes, uint64_t room,
                      shape *best)
{
    s.width = vector_bytes / planner_number_bytes(job->stencil);
    lay_out(job->stencil, &s);
    s.cost = cost_of(job, &s);
    if (bytes_of(job->stencil, &s) <= room && s.cost < best->cost) *best = s;
}

/* The knob `shape` names the axis to fold. */
static void try_folds(const planner_stencil_job *job, shape s, shape *best)
{
    const codegen_stencil *stencil = job->stencil;
    const int wanted = (int)job->target.knobs.shape - 1;
    s.threads = BASE_MIN(s.tiles * stencil->member_count, job->target.compute_units);
    if (s.tiles == 1)
        s.depth = planner_long_depth(job, (double)(MOMENT * s.threads) /
                                              (double)planner_cpu_work(stencil));
    for (s.fold = 0; s.fold < stencil->model->axes; s.fold++) {
        if (wanted >= 0 && s.fold != wanted) continue;
        try_width(job, s, PLANNER_VECTOR_BYTES, MAX_BYTES, best);
        /* Wider vectors only wait for the second cache, and leave a solid mostly frame. */
        if (job->target.has_avx512 && stencil->model->axes < 3)
            try_width(job, s, PLANNER_AVX512_BYTES, FIRST_CACHE, best);
    }
}

/* A box ends at a wall or goes round, for all of its arrays alike. */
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
    uint64_t most = 0, halo = 0;
    for (int axis = 0; axis < AXES; axis++) {
        const uint64_t own =
            (s->depth - 1) * (uint64_t)stencil->reach[axis] + frame_of(stencil, axis);
        const uint64_t room = (s->tile[axis] - 1) / (own + 1);
        if (!room || room < most || !can_cut(stencil, axis)) continue;
        chosen = axis;
        most = room;
        halo = own;
    }
    if (chosen < 0) return false;
    const uint64_t side = (uint64_t)stencil->most[chosen],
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
    const uint32_t least_cuts = BASE_MAX(job->strips, planner_must_share(job));
    shape best = {.cost = INFINITY};
    for (uint64_t d = depth ? depth : 4; d <= (depth ? depth : MAX_STEPS); d += d / 2 + 1) {
        shape s = {d, .tiles = 1};
        for (int axis = 0; axis < AXES; axis++) s.tile[axis] = (uint64_t)stencil->most[axis];
        for (uint32_t i = 0; i < least_cuts; i++) cut_again(stencil, &s);
        do try_folds(job, s, &best);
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
    uint64_t walls[AXES], frames[AXES];
    for (int axis = 0; axis < AXES; axis++) {
        walls[axis] = planner_is_walled(stencil, axis);
        frames[axis] = frame_of(stencil, axis);
    }
    codegen_define(source, "FOLD", (uint64_t)s->fold);
    define_list(source, "TILES", s->tile);
    define_list(source, "HALOS", s->halo);
    define_list(source, "WALLS", walls);
    define_list(source, "FRAMES", frames);
    define_list(source, "PITCHES", s->pitch);
    codegen_define(source, "BOX_VECTORS", s->pitch[AXES]);
    codegen_define(source, "SPARE_PITCH", base_round_up(s->vectors[0], s->width));
    codegen_define(source, "BLOCK_X", s->block[0]);
    codegen_define(source, "BLOCK_Y", s->block[1]);
}

static bool plan(const planner_stencil_job *job, planner_stencil_plan *out)
{
    const codegen_stencil *stencil = job->stencil;
    if (job->pace == PLANNER_ONE_STEP || stencil->operations > PLANNER_MAX_IN_VECTORS) return false;
    const uint64_t depth = job->depth ? job->depth : job->target.knobs.depth;
    const shape s = shape_for(job, depth);
    if (s.cost >= (depth ? INFINITY : planner_ring_cost(job))) return false;

    const uint64_t spare_bytes =
        (s.vectors[0] + 2 * s.width) * s.width * planner_number_bytes(stencil);
    *out = (planner_stencil_plan){(uint32_t)s.depth, .full.most_groups = s.threads,
                                  .syncs = job->pace == PLANNER_SYNCED && s.tiles > 1};
    for (int axis = 0; axis < AXES; axis++) out->full.tile[axis] = s.tile[axis];
    out->scratch_bytes = s.threads * base_round_up(bytes_of(stencil, &s) + spare_bytes, 128);
    planner_start_plan(job, 1, s.width, out);
    define_shape(stencil, &s, &out->source);
    define_constants(stencil, &out->source);
    planner_add_file(&out->source, "cells.cl");
    planner_add_file(&out->source, "stencil_box_layout.cl");
    planner_add_file(&out->source, "stencil_box.cl");
    planner_add_advance(stencil, &out->full, "take_box", out);
    return true;
}

const planner_stencil_entry planner_stencil_box = {"stencil-box", planner_suits_cpu, plan};
