/* What the stencil families share, private to this folder. */
#ifndef FAMILIES_STENCIL_SOURCE_H
#define FAMILIES_STENCIL_SOURCE_H

#include "families/source.h"
#include "families/stencils.h"

extern const families_stencil_entry families_stencil_block, families_stencil_gpu,
    families_stencil_box, families_stencil_cpu, families_stencil_direct;

enum { FAMILIES_MOST_IN_VECTORS = 6000 }; /* operations; more would take too long to compile */

/* A GPU, as the cost models see it. */
enum {
    FAMILIES_WARP = 32,
    FAMILIES_REGISTERS = 65536, /* in a compute unit */
    FAMILIES_PACKET_BYTES = 16  /* in its widest load or store */
};

/* ---- Sizes ---- */

/* A number for each direction of kernels/common/tiles.cl. */
typedef struct {
    uint64_t x, rows, planes;
} families_extent;

/* The longest side along each. */
families_extent families_grid_extent(const codegen_stencil *stencil);
families_extent families_reach(const codegen_stencil *stencil);

/* How many grids of that extent the members amount to; at least 1. */
uint64_t families_grid_count(const codegen_stencil *stencil);

uint64_t families_number_bytes(const codegen_stencil *stencil);

static inline uint64_t families_count_slots(uint64_t mask)
{
    return (uint64_t)__builtin_popcountll(mask);
}

/* The cells in a run of kernels/common/patches.cl, and in a packet of such a run along x. */
uint64_t families_run(const codegen_stencil *stencil, int axis, uint64_t patch, uint64_t halo);
uint64_t families_packet(const codegen_stencil *stencil, uint64_t run);

/* Whether the update reads so many cells that each copy of it takes long to compile. */
bool families_is_wide(const codegen_stencil *stencil);

/* Whether no slot wraps round this axis. */
bool families_is_walled(const codegen_stencil *stencil, int axis);

/* The local memory that the barrier leaves for a family. */
uint64_t families_local_room(const families_stencil_job *job);

/* ---- Time ---- */

enum { FAMILIES_MEMORY_WAIT = 1500 }; /* a GPU's cycles, to load a task's cells and store them */

/* The cycles of a step that goes through memory: of its work, and with its launch. */
double families_direct_busy(const families_stencil_job *job);
double families_rest_cycles(const families_stencil_job *job);

/* For a step, given those of one in a full launch, if job->steps_at_a_time leaves some over. */
double families_mean_cycles(const families_stencil_job *job, double cycles, uint64_t depth);

/* Whether a lone grid must be shared between groups, so that a barrier has something to do. */
bool families_must_share(const families_stencil_job *job);

/* Whether a GPU's rounds that take this many cycles each are to be parted by barriers. */
bool families_wants_barrier(const families_stencil_job *job, double busy);

/* The cycles from the start of one such round or launch to that of the next. */
double families_round_cycles(const families_stencil_job *job, double busy);

/* In a step, as the stepper counts it. */
uint64_t families_cpu_work(const codegen_stencil *stencil);

/* The steps in a launch that keeps whole grids on chip. */
uint32_t families_long_depth(const families_stencil_job *job, double steps_in_a_moment);

/* ---- Source ---- */

/* Given a plan with its depth, `syncs` and `cycles`, starts its source, up to the update. */
void families_start_plan(const families_stencil_job *job, size_t group_size, size_t width,
                         families_stencil_plan *plan);

/* Adds tiles.cl, and sets the tile of plan->full. */
void families_add_plain_tiles(const codegen_stencil *stencil, families_extent tile,
                              families_stencil_plan *plan);

/* The same, with EDGE_UPDATE. */
void families_add_tiles(const codegen_stencil *stencil, families_extent tile,
                        families_stencil_plan *plan);

void families_add_crossings(const codegen_stencil *stencil, base_text *source);

/* Adds patches.cl, and the masks of the slots that are read along x and diagonally. */
void families_add_patches(const codegen_stencil *stencil, uint64_t run, base_text *source);

/* Adds the kernel for plan->full or plan->rest, whose tasks the function `take` does. */
void families_add_advance(const codegen_stencil *stencil, families_launch *launch, const char *take,
                          families_stencil_plan *plan);

/* Adds stencil_direct.cl, as the kernel for plan->full or plan->rest. */
void families_add_direct(const codegen_stencil *stencil, families_launch *launch,
                         families_stencil_plan *plan);

#endif
