/* What the stencil families share, private to this folder. */
#ifndef PLANNER_STENCIL_SOURCE_H
#define PLANNER_STENCIL_SOURCE_H

#include "planner/source.h"
#include "planner/stencils.h"

extern const planner_stencil_entry planner_stencil_block, planner_stencil_gpu, planner_stencil_box,
    planner_stencil_cpu, planner_stencil_direct;

enum { PLANNER_MAX_IN_VECTORS = 6000 }; /* operations; more would take too long to compile */

/* A GPU, as the cost models see it. */
enum {
    PLANNER_WARP = 32,
    PLANNER_REGISTERS = 65536, /* in a compute unit */
    PLANNER_PACKET_BYTES = 16  /* in its widest load or store */
};

/* ---- Sizes ---- */

/* A number for each direction of kernels/common/tiles.cl. */
typedef struct {
    uint64_t x, rows, planes;
} planner_extent;

/* The longest side along each. */
planner_extent planner_grid_extent(const codegen_stencil *stencil);
planner_extent planner_reach(const codegen_stencil *stencil);

/* How many grids of that extent the members amount to; at least 1. */
uint64_t planner_grid_count(const codegen_stencil *stencil);

uint64_t planner_number_bytes(const codegen_stencil *stencil);

static inline uint64_t planner_count_slots(uint64_t mask)
{
    return (uint64_t)__builtin_popcountll(mask);
}

/* The cells in a run of kernels/common/patches.cl, and in a packet of such a run along x. */
uint64_t planner_run(const codegen_stencil *stencil, int axis, uint64_t patch, uint64_t halo);
uint64_t planner_packet(const codegen_stencil *stencil, uint64_t run);

/* Whether the update reads so many cells that each copy of it takes long to compile. */
bool planner_is_wide(const codegen_stencil *stencil);

/* Whether no slot wraps round this axis. */
bool planner_is_walled(const codegen_stencil *stencil, int axis);

/* The local memory that the barrier leaves for a family. */
uint64_t planner_local_room(const planner_stencil_job *job);

/* ---- Time ---- */

enum { PLANNER_MEMORY_WAIT = 1500 }; /* a GPU's cycles, to load a task's cells and store them */

/* The cycles of a step that goes through memory: of its work, and with its launch. */
double planner_direct_busy(const planner_stencil_job *job);
double planner_rest_cycles(const planner_stencil_job *job);

/* For a step, given those of one in a full launch, if job->steps_at_a_time leaves some over. */
double planner_mean_cycles(const planner_stencil_job *job, double cycles, uint64_t depth);

/* Whether a lone grid must be shared between groups, so that a barrier has something to do. */
bool planner_must_share(const planner_stencil_job *job);

/* Whether a GPU's rounds that take this many cycles each are to be parted by barriers. */
bool planner_wants_barrier(const planner_stencil_job *job, double busy);

/* The cycles from the start of one such round or launch to that of the next. */
double planner_round_cycles(const planner_stencil_job *job, double busy);

/* In a step, as the stepper counts it. */
uint64_t planner_cpu_work(const codegen_stencil *stencil);

/* The steps in a launch that keeps whole grids on chip. */
uint32_t planner_long_depth(const planner_stencil_job *job, double steps_in_a_moment);

/* ---- Source ---- */

/* Given a plan with its depth, `syncs` and `cycles`, starts its source, up to the update. */
void planner_start_plan(const planner_stencil_job *job, size_t group_size, size_t width,
                        planner_stencil_plan *plan);

/* Adds tiles.cl, and sets the tile of plan->full. */
void planner_add_plain_tiles(const codegen_stencil *stencil, planner_extent tile,
                             planner_stencil_plan *plan);

/* The same, with EDGE_UPDATE. */
void planner_add_tiles(const codegen_stencil *stencil, planner_extent tile,
                       planner_stencil_plan *plan);

void planner_add_crossings(const codegen_stencil *stencil, base_text *source);

/* Adds patches.cl, and the masks of the slots that are read along x and diagonally. */
void planner_add_patches(const codegen_stencil *stencil, uint64_t run, base_text *source);

/* Adds the kernel for plan->full or plan->rest, whose tasks the function `take` does. */
void planner_add_advance(const codegen_stencil *stencil, planner_launch *launch, const char *take,
                         planner_stencil_plan *plan);

/* Adds stencil_direct.cl, as the kernel for plan->full or plan->rest. */
void planner_add_direct(const codegen_stencil *stencil, planner_launch *launch,
                        planner_stencil_plan *plan);

#endif
