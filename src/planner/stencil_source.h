/* The sizes, costs and source text that the stencil families share. */
#ifndef PLANNER_STENCIL_SOURCE_H
#define PLANNER_STENCIL_SOURCE_H

#include "planner/source.h"
#include "planner/stencil_plan.h"

extern const planner_stencil_family planner_stencil_block, planner_stencil_gpu, planner_stencil_box,
    planner_stencil_cpu, planner_stencil_pipeline, planner_stencil_direct;

enum { PLANNER_MAX_IN_VECTORS = 6000 }; /* operations; more would take too long to compile */

enum { PLANNER_WIDE_READS = 256 }; /* see planner_is_wide */

enum { PLANNER_PACKET_BYTES = 16 }; /* in the widest load or store of a lane */

/* ---- Sizes ---- */

/* A number for each direction of kernels/common/tiles.cl. */
typedef struct {
    uint64_t x, rows, planes;
} planner_extent;

/* The members' longest side, and the stencil's radius, in each direction. */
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

/* For the families that may keep a grid whole: each further 100% of `pieces` forces one cut. */
static inline uint32_t planner_min_cuts(const planner_stencil_job *job)
{
    return job->tunables.pieces ? (job->tunables.pieces - 1) / 100 : 0;
}

/* The tasks of one member. */
uint64_t planner_stencil_tasks(const planner_launch *launch, const core_model *member);

/* The local memory that the barrier leaves for a family. */
uint64_t planner_local_bytes(const planner_stencil_job *job);

/* ---- Time ---- */

/* The operations of an update, for a GPU's kernel that has few warps. There each division makes the
 * others wait, since it has a branch to a slow path. */
static inline double planner_serial_operations(const codegen_stencil *stencil)
{
    return stencil->operations + 40.0 * stencil->divisions;
}

/* The cycles of a single step through memory: without its launch, and with it. */
double planner_direct_busy(const planner_stencil_job *job);
double planner_rest_cycles(const planner_stencil_job *job);

/* The mean cycles of a step, given `cycles` in a full launch, with those that job->steps_at_a_time
 * leaves over. */
double planner_mean_cycles(const planner_stencil_job *job, double cycles, uint64_t depth);

/* Whether a single grid must be shared between groups, because the grid barrier was asked for. */
bool planner_must_share(const planner_stencil_job *job);

/* Whether rounds that take `busy` cycles each are to be separated by the grid barrier. */
bool planner_wants_barrier(const planner_stencil_job *job, double busy);

/* The cycles from the start of one launch to that of the next; and the same for such a round, if it
 * gets the barrier. */
double planner_launch_cycles(const planner_stencil_job *job, double busy);
double planner_round_cycles(const planner_stencil_job *job, double busy);

/* The work in a step, given the operations in a cell's update; see device_profile.h. */
uint64_t planner_cpu_work(const codegen_stencil *stencil, int operations);

/* The steps in a launch that keeps whole grids on chip, given those that fit its time. */
uint32_t planner_long_depth(double steps_that_fit);

/* ---- Source ---- */

/* Starts any program for models, up to and including stencil.cl. */
void planner_start_stencil(const codegen_stencil *stencil, const codegen_layout *layout,
                           size_t group_size, size_t width, base_text *source);

/* Given a plan with its depth, `syncs`, `in_place` and `cycles`, starts its source, up to the
 * update. */
void planner_start_plan(const planner_stencil_job *job, size_t group_size, size_t width,
                        planner_stencil_plan *plan);

/* Adds tiles.cl, and sets the tile of plan->full. */
void planner_add_plain_tiles(const codegen_stencil *stencil, planner_extent tile,
                             planner_stencil_plan *plan);

/* As planner_add_plain_tiles, and adds EDGE_UPDATE. */
void planner_add_tiles(const codegen_stencil *stencil, planner_extent tile,
                       planner_stencil_plan *plan);

void planner_add_offsets(const codegen_stencil *stencil, base_text *source);

/* Adds patches.cl, and the masks of the slots that are read along x and diagonally. */
void planner_add_patches(const codegen_stencil *stencil, uint64_t run, base_text *source);

/* Adds the kernel for plan->full or plan->rest, whose tasks the function `take` does. */
void planner_add_advance(const codegen_stencil *stencil, planner_launch *launch, const char *take,
                         planner_stencil_plan *plan);

/* Adds stencil_direct.cl, as the kernel for plan->full or plan->rest. */
void planner_add_direct(const codegen_stencil *stencil, planner_launch *launch,
                        planner_stencil_plan *plan);

#endif
