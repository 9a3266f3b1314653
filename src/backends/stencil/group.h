/* Variants of one model on an OpenCL device. They lie in one arena and step in shared launches. A
 * lone simulation is a launch group of one.
 *
 * A kernel finds the members that it is to work on in a table, which has a row for each. */
#ifndef STENCIL_GROUP_H
#define STENCIL_GROUP_H

#include "backends/fields.h"
#include "backends/stencil/subnormals.h"
#include "runtime/ops.h"
#include "runtime/stepper.h"

typedef struct stencil_group stencil_group;

/* What a survey found in one field. */
typedef struct {
    core_field_stats stats;
    uint64_t first_fault; /* a cell, or UINT64_MAX */
    bool is_stale[2];     /* it has been written since the survey's first pass, and its second */
} stencil_field_facts;

typedef struct {
    backend_fields base;
    stencil_group *group;
    const core_model *model; /* borrowed */
    uint64_t seed;
    void *user; /* for whoever added it */

    uint64_t offset;   /* of its slots in each of the stepper's buffers, in cells */
    uint64_t *starts;  /* of each array in its buffer, likewise */
    uint64_t borrowed; /* a bit for each constant that belongs to an earlier member */
    stencil_field_facts *facts;

    bool has_stopped; /* a value is not finite, so launches leave it out */
    int side;       /* the buffer that holds its slots, once it has stopped or is being replayed */
    uint64_t step;  /* the steps that it has taken, likewise */
    uint64_t lag;   /* the steps that it missed while it was stopped */
    int64_t addend; /* for its row of a table */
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

struct stencil_group {
    device_context *device;
    bool owns_device;
    runtime_tuning tuning;
    uint64_t steps_to_come; /* as in runtime_options */

    stencil_list members;
    size_t capacity;
    uint64_t slot_cells, constant_cells; /* in one of the stepper's buffers, and in `constants` */
    void *known_constants;               /* a tree for tsearch */

    /* The rest is from stencil_group_open. */
    const core_model **models;
    codegen_stencil stencil;
    planner_stencil_plan plan;
    uint64_t last_steps;     /* that were asked for at a time */
    double leftover_seconds; /* that those have spent in single steps, since they last differed */
    runtime_ops ops;
    runtime_stepper stepper;
    device_program *program; /* built when first needed */
    stencil_subnormals subnormals;
    device_buffer constants, scratch, faults;
    stencil_table running, chosen; /* those that have not stopped, and any for a moment */
    bool is_running_known;
    uint64_t *stamps; /* room for three copies of `faults`; two arrive while the device goes on */
    int glimpse;
    uint64_t
        surveyed[2]; /* for each pass, a bit for each field that has had it since the last step */
};

/* ---- model_cohort.c ---- */

/* Borrows the device. NULL if memory ran out. */
stencil_group *stencil_group_new(device_context *device, const runtime_options *options);

/* Adds a member and takes its bytes from *room. With too few, *out is NULL unless `must`. */
bool stencil_group_add(stencil_group *group, const core_model *model, uint64_t seed, bool must,
                       uint64_t *room, stencil_member **out, gridstep_error *err);

/* Whether the buffers could hold one more such member. */
bool stencil_group_takes(const stencil_group *group, const core_model *model);

/* After the last member: plans, allocates, and builds all but the stepping kernels. */
bool stencil_group_open(stencil_group *group, gridstep_error *err);

/* Of a launch group that is open. */
planner_stencil_job stencil_job(const stencil_group *group);

/* With its members. Accepts NULL. */
void stencil_group_free(stencil_group *group);

/* ---- field_layout.c ---- */

/* Finds room for a member's arrays, sharing the constants that an earlier one has too. With more
 * than `most` *bytes needed, it changes nothing. */
bool stencil_place(stencil_member *member, uint64_t most, uint64_t *bytes, gridstep_error *err);
void stencil_forget_constants(stencil_group *group);

/* The buffer that holds an array, and which of the stepper's holds the slots. */
device_buffer stencil_buffer(const stencil_member *member, int array);
int stencil_side(const stencil_member *member);

/* Writes the rows of table->members. */
bool stencil_table_write(stencil_group *group, stencil_table *table, gridstep_error *err);

/* ---- field_ops.c ---- */

/* Starts an array from its `init`, in each member that neither has a file nor borrows it. */
bool stencil_group_init(stencil_group *group, int array, gridstep_error *err);

/* Brings its facts about a field up to date: all of them, or all but hash and mean. */
bool stencil_reduce(stencil_member *member, int field, bool is_full, gridstep_error *err);

/* ---- field_steps.c ---- */

/* Takes the members that have not stopped run->steps further. One that makes a value that is not
 * finite stops just after that step. If none is left, run->done may be anything. */
bool stencil_group_step(stencil_group *group, runtime_run *run, gridstep_error *err);

/* Leaves a member out of later launches, as it is now, at this step. */
void stencil_stop(stencil_member *member, uint64_t step);

/* Takes back a member that has stopped, when the others are at this step. */
bool stencil_resume(stencil_member *member, uint64_t step, gridstep_error *err);

/* ---- device_fields.c ---- */

extern const backend_fields_methods stencil_member_methods;

#endif
