/* Plans for kernels/families/stencil_whole.cl. */
#include "families/stencil_source.h"

enum {
    /* For both copies. Beyond this, streaming makes up for its halo, which is dearest in a solid.
     */
    MOST_BYTES = 400 << 10,
    MOST_SOLID_BYTES = 1200 << 10,
    MOMENT = 1 << 26,  /* a thread's work in about ten milliseconds */
    LONE_WORK = 170000 /* cells times operations that one thread does best alone */
};

static bool suits(const families_target *target)
{
    return target->is_cpu;
}

/* A thread takes whole members, so there must be enough to go round, or little to share. */
static bool keeps_threads_busy(const families_stencil_job *job)
{
    const codegen_stencil *stencil = job->stencil;
    const uint64_t grids = families_grid_count(stencil);
    return 3 * grids >= 2 * (uint64_t)job->target.compute_units ||
           stencil->cells / grids * (uint64_t)stencil->operations <= LONE_WORK;
}

static bool plan(const families_stencil_job *job, families_stencil_plan *out)
{
    const codegen_stencil *stencil = job->stencil;
    const uint64_t number_bytes = families_number_bytes(stencil), slots = (uint64_t)stencil->slots;
    const uint64_t width = FAMILIES_VECTOR_BYTES / number_bytes;
    const uint64_t batch =
        stencil->reach[1] && stencil->operations < 40 ? BASE_MAX(4 / slots, 1) : 1;
    const uint64_t frame[] = {base_round_up((uint64_t)stencil->reach[0], width),
                              (uint64_t)stencil->reach[1], (uint64_t)stencil->reach[2]};
    const uint64_t pitch = base_round_up((uint64_t)stencil->most[0], width) + 2 * frame[0];
    const uint64_t plane =
        pitch * (base_round_up((uint64_t)stencil->most[1], batch) + 2 * frame[1]);
    const uint64_t numbers = base_saturating_mul(plane, (uint64_t)stencil->most[2] + 2 * frame[2]);
    const uint64_t most_bytes = stencil->model->axes == 3 ? MOST_SOLID_BYTES : MOST_BYTES;
    if (job->pace == FAMILIES_ONE_STEP || stencil->operations > FAMILIES_MOST_IN_VECTORS ||
        numbers > most_bytes / (2 * slots * number_bytes) || families_must_share(job) ||
        !(job->depth || keeps_threads_busy(job)))
        return false;

    const uint64_t threads = BASE_MIN(families_grid_count(stencil), job->target.compute_units);
    const double steps = (double)(MOMENT * threads) / (double)families_cpu_work(stencil);
    *out = (families_stencil_plan){families_long_depth(job, steps), .full.stretch = numbers};
    families_start_plan(job, 1, width, out);
    base_text *source = &out->source;
    const uint64_t slot_numbers = base_round_up(numbers, 32) + 16; /* not in the same cache sets */
    codegen_define(source, "PITCH", pitch);
    codegen_define(source, "PLANE_PITCH", plane);
    codegen_define(source, "SLOT_NUMBERS", slot_numbers);
    codegen_define(source, "CORNER", frame[2] * plane + frame[1] * pitch + frame[0]);
    codegen_define(source, "BATCH", batch);
    codegen_define(source, "CONSTANT_REACH", (uint64_t)stencil->constant_reach);
    families_add_file(source, "cells.cl");
    families_add_file(source, "stencil_whole.cl");
    out->full.most_groups = BASE_MIN(stencil->member_count, job->target.compute_units);
    out->scratch_bytes = out->full.most_groups * 2 * slots * slot_numbers * number_bytes;
    families_add_advance(stencil, &out->full, "take_grid", out);
    return true;
}

const families_stencil_entry families_stencil_whole = {"stencil-whole", suits, plan};
