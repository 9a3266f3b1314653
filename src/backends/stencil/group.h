/* The stencil backend: models on an OpenCL device. The members of a group are variants of one
 * model, which lie side by side in the same buffers.
 *
 * A kernel finds the members that it is to work on in a table, which has a row for each. */
#ifndef STENCIL_GROUP_H
#define STENCIL_GROUP_H

#include "backends/backend.h"
#include "backends/stencil/pass_state.h"
#include "backends/stencil/subnormals.h"
#include "runtime/ops.h"
#include "runtime/stepper.h"

typedef struct stencil_group stencil_group;

/* What a reduction found in one field. */
typedef struct {
    core_stats stats;
    uint64_t first_fault; /* a cell, or UINT64_MAX */
    bool is_stale[2];     /* it has been written since the reduction's first pass, and its second */
} stencil_field_facts;

typedef struct {
    stencil_group *group;
    core_model *model; /* borrowed; its scalars are brought up to date after each run */
    uint64_t seed;

    uint64_t offset;   /* of its slots in each of the stepper's buffers, in cells */
    uint64_t tables;   /* of its table_values among the constants, likewise */
    uint64_t *starts;  /* of each array in its buffer, likewise */
    uint64_t borrowed; /* a bit for each constant that belongs to an earlier member */
    stencil_field_facts *facts;
    bool is_flushed; /* nothing has been written to it since stencil_flush_sources */

    bool has_stopped; /* a value is not finite, so launches leave it out */
    int side;      /* the buffer that holds its slots, once it has stopped or is being replayed */
    uint64_t step; /* the steps that it has taken, likewise */
    uint64_t lag;  /* the steps that it missed while it was stopped */
    uint64_t flipped; /* a bit for each slot that passes have left in the other buffer */
    int64_t addend;   /* for its row of a table */
} stencil_member;

/* Some of a launch group's members. */
typedef struct {
    stencil_member **at;
    size_t count;
} stencil_list;

typedef struct {
    device_buffer rows;
    stencil_list members;
    uint64_t tasks[2]; /* of the plan's two kernels */
} stencil_table;

/* What the digests of a recording need. */
typedef struct {
    runtime_ops ops; /* `staging` has a row of sums for each step, with one for each work-group */
    int fields[CORE_MAX_ARRAYS], field_count;
    device_buffer places; /* of those fields */
    size_t groups;
    uint32_t rows;
    uint64_t *sums; /* the host's copy of `staging`; with passes, the digests themselves */
    bool is_on;
} stencil_digests;

/* What refit.c keeps. */
typedef struct {
    uint64_t last_steps;     /* that were asked for at a time */
    double leftover_seconds; /* that those have spent outside full launches, since they differed */
    planner_stencil_plan first_plan; /* it has a family while another plan stands in for it */
    uint64_t fitted_steps;           /* for which that other one was made */
} stencil_refitting;

struct stencil_group {
    device_context *device;
    runtime_overrides tuning;
    uint64_t steps_to_come; /* as in runtime_options */

    stencil_list members;
    uint64_t constant_cells; /* in `constants` */
    void *known_constants;   /* a tree for tsearch */

    const core_model **models;
    codegen_stencil stencil;
    planner_stencil_plan plan;
    const codegen_layout *layout; /* one of the stencil's */
    stencil_refitting refitting;
    runtime_ops ops;
    core_type view_type; /* of the arrays that ops.view_program draws */
    runtime_stepper stepper;
    device_program *program; /* built when first needed */
    stencil_subnormals subnormals;
    stencil_digests digests;
    stencil_passes passes;
    uint64_t observed_every; /* the steps between calls of stencil_observe, or 0 */
    device_buffer singles, constants, scratch, flags_buffer;
    stencil_table running, chosen; /* those that have not stopped, and any for a moment */
    bool is_running_known;
    uint64_t *nan_flags; /* room for three copies of `flags_buffer`; two arrive while the device
                            goes on */
    int flag_copy;
    uint64_t
        reduced[2]; /* for each pass, a bit for each field that has had it since the last step */
};

/* Whether the kernel for passes steps the group, and not the stepper with a plan's kernels. */
static inline bool stencil_steps_by_passes(const stencil_group *group)
{
    return group->stencil.model->pass_count && !group->plan.family;
}

/* ---- group.c ---- */

/* The backend's calls of the same names. */
uint64_t stencil_memory(const core_job *job, const core_job *earlier);
void stencil_select(const core_job *const *jobs, size_t count, const backend_options *options,
                    bool *selected);
bool stencil_create(const core_job *const *jobs, size_t count, const backend_options *options,
                    void **group, backend_info *info, gridstep_error *err);
void stencil_destroy(void *group);

/* ---- plan.c ---- */

/* What the planner is told about the group. */
planner_stencil_job stencil_job(const stencil_group *group);

/* On a driver that is not known to allow the groups that were planned, builds a program now, while
 * its plan can still change. */
bool stencil_build_if_untested(stencil_group *group, const base_text *source, size_t group_size,
                               device_program **program, gridstep_error *err);

/* Sets the plan, if the group is to have one, and the layout. */
bool stencil_choose_plan(stencil_group *group, gridstep_error *err);

/* `slab_rows` of backend_info. */
int64_t stencil_slab_rows(stencil_group *group);

/* ---- refit.c ---- */

/* Call it before taking `total` steps, `steps` at a time. It may change the plan. */
bool stencil_refit(stencil_group *group, uint64_t steps, uint64_t total, gridstep_error *err);

/* ---- layout.c ---- */

/* Finds room for a member's arrays that never change, sharing those that an earlier one has too. */
bool stencil_place_constants(stencil_member *member, gridstep_error *err);
void stencil_forget_constants(stencil_group *group);

/* Places all the members' slots in this layout, and returns the room that they take. */
codegen_extent stencil_place_slots(stencil_group *group, const codegen_layout *layout);

/* The bytes of slots that a step reads and writes. */
uint64_t stencil_step_bytes(const stencil_group *group);

/* Writes the values of the tables that were placed. */
bool stencil_write_tables(const stencil_group *group, gridstep_error *err);

/* The buffer that holds an array, and which of the stepper's that is; 0 for another. */
device_buffer stencil_buffer(const stencil_member *member, int array);
int stencil_side(const stencil_member *member, int array);

/* Writes the rows of table->members. */
bool stencil_table_write(stencil_group *group, stencil_table *table, gridstep_error *err);

/* ---- ops.c ---- */

/* Starts an array from its `init`, in each member that neither has a file nor borrows it. */
bool stencil_group_init(stencil_group *group, int array, gridstep_error *err);

/* A copy is never stored, and so is not flushed on the way. Before any steps, this flushes the
 * sources in each running member that may hold subnormal numbers. */
bool stencil_flush_sources(stencil_group *group, uint64_t steps, const backend_progress *members,
                           gridstep_error *err);

/* The inverse of rank_of in kernels/common/field_bits.cl. */
double stencil_value_of_rank(core_type type, int64_t rank);

/* Brings its facts about a field up to date: all of them, or all but hash and mean. */
bool stencil_reduce(stencil_member *member, int field, bool is_full, gridstep_error *err);

/* ---- steps.c ---- */

/* The backend's `step`, for a group that is not stepped by passes. */
bool stencil_step(stencil_group *group, runtime_run *run, backend_progress *members,
                  gridstep_error *err);

/* Stops or resumes each member that the caller has spoilt or made finite since the last step. */
bool stencil_note_stopped(stencil_group *group, const runtime_run *run,
                          const backend_progress *members, gridstep_error *err);

/* Brings the table of the running members up to date. */
bool stencil_list_running(stencil_group *group, gridstep_error *err);

/* Leaves a member out of later launches, as it is now, at this step. */
void stencil_stop(stencil_member *member, uint64_t step);

/* ---- passes.c ---- */

/* Plans the kernel, unless it has been planned with these options last. */
bool stencil_passes_open(stencil_group *group, const planner_passes_options *options,
                         gridstep_error *err);
void stencil_passes_close(stencil_passes *passes);

/* The backend's `step`, for a group that is stepped by passes. */
bool stencil_passes_step(stencil_group *group, runtime_run *run, backend_progress *members,
                         gridstep_error *err);

/* For a plan that takes all the passes at once: takes members that have stopped just before a step
 * that fails, up to the end of the pass that fails. */
bool stencil_passes_replay(stencil_group *group, stencil_list failed, gridstep_error *err);

/* The parts of stencil_passes_step follow, from which single_passes.c makes these calls. */
extern const struct backend_pass_ops stencil_pass_ops;

/* Builds the program, and unless `steps` is 0 gives the device the members' states. */
bool stencil_passes_begin(stencil_group *group, const backend_progress *members, uint64_t steps,
                          gridstep_error *err);
bool stencil_passes_launch(stencil_group *group, uint64_t goal, uint32_t max_passes, bool marked,
                           runtime_run *run, gridstep_error *err);

/* These two need the last states in the first of the `copies`. */
bool stencil_passes_read_trace(const stencil_group *group, size_t member, char *to,
                               gridstep_error *err);
bool stencil_passes_end(stencil_group *group, runtime_run *run, backend_progress *members,
                        gridstep_error *err);

/* ---- observer.c ---- */

bool stencil_step_measured(void *group, runtime_run *run, uint64_t every, backend_progress *members,
                           gridstep_error *err);

/* Enqueues the row for the step that a run has come to. */
bool stencil_observe(stencil_group *group, runtime_run *run, gridstep_error *err);

/* The backend's `step` for a model with passes, which also adds to the group's digests. */
bool stencil_passes_digest(stencil_group *group, runtime_run *run, backend_progress *member,
                           gridstep_error *err);

/* ---- The backend's calls in render.c and digests.c ---- */

bool stencil_render(void *group, size_t member, core_image *image, gridstep_error *err);
runtime_array stencil_find_array(void *group, size_t member, int array);
bool stencil_begin_digests(void *group, const int *fields, int count, gridstep_error *err);
bool stencil_end_digests(void *group, uint64_t steps, uint64_t *digests, gridstep_error *err);
void stencil_digests_close(stencil_digests *digests);

#endif
