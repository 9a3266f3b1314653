/* Variants of one model on an OpenCL device. They lie in one arena and step in shared launches. A
 * lone simulation is a cohort of one.
 *
 * A kernel finds the members that it is to work on in a table, which has a row for each. */
#ifndef ENGINE_MODEL_COHORT_H
#define ENGINE_MODEL_COHORT_H

#include "engine/core/ops.h"
#include "engine/core/stepper.h"
#include "engine/models/fields.h"
#include "engine/models/subnormals.h"

typedef struct engine_model_cohort engine_model_cohort;

/* What a survey found in one field. */
typedef struct {
    model_field_census census;
    uint64_t first_fault; /* a cell, or UINT64_MAX */
    bool is_stale[2];     /* it has been written since the survey's first pass, and its second */
} engine_field_facts;

typedef struct {
    engine_fields base;
    engine_model_cohort *cohort;
    const model_stencil *model; /* borrowed */
    uint64_t seed;
    void *user; /* for whoever added it */

    uint64_t offset;   /* of its slots in each of the stepper's buffers, in cells */
    uint64_t *starts;  /* of each array in its buffer, likewise */
    uint64_t borrowed; /* a bit for each constant that belongs to an earlier member */
    engine_field_facts *facts;

    bool has_stopped; /* a value is not finite, so launches leave it out */
    int side;       /* the buffer that holds its slots, once it has stopped or is being replayed */
    uint64_t step;  /* the steps that it has taken, likewise */
    uint64_t lag;   /* the steps that it missed while it was stopped */
    int64_t addend; /* for its row of a table */
} engine_model_member;

/* Some of a cohort's members. */
typedef struct {
    engine_model_member **at;
    size_t count;
} engine_model_list;

typedef struct {
    device_buffer rows;
    engine_model_list members;
    uint64_t tasks[2]; /* of the plan's two kernels */
} engine_model_table;

struct engine_model_cohort {
    device_context *device;
    bool owns_device;
    engine_tuning tuning;
    uint64_t steps_to_come; /* as in engine_choices */

    engine_model_list members;
    size_t capacity;
    uint64_t slot_cells, constant_cells; /* in one of the stepper's buffers, and in `constants` */
    void *known_constants;               /* a tree for tsearch */

    /* The rest is from engine_model_cohort_open. */
    const model_stencil **models;
    codegen_stencil stencil;
    families_stencil_plan plan;
    uint64_t last_steps;     /* that were asked for at a time */
    double leftover_seconds; /* that those have spent in single steps, since they last differed */
    engine_ops ops;
    engine_stepper stepper;
    device_program *program; /* built when first needed */
    engine_subnormals subnormals;
    device_buffer constants, scratch, faults;
    engine_model_table running, chosen; /* those that have not stopped, and any for a moment */
    bool is_running_known;
    uint64_t *stamps; /* room for three copies of `faults`; two arrive while the device goes on */
    int glimpse;
    uint64_t
        surveyed[2]; /* for each pass, a bit for each field that has had it since the last step */
};

/* ---- model_cohort.c ---- */

/* Borrows the device. NULL if memory ran out. */
engine_model_cohort *engine_model_cohort_new(device_context *device, const engine_choices *choices);

/* Adds a member and takes its bytes from *room. With too few, *out is NULL unless `must`. */
bool engine_model_cohort_add(engine_model_cohort *cohort, const model_stencil *model, uint64_t seed,
                             bool must, uint64_t *room, engine_model_member **out,
                             gridstep_error *err);

/* Whether the buffers could hold one more such member. */
bool engine_model_cohort_takes(const engine_model_cohort *cohort, const model_stencil *model);

/* After the last member: plans, allocates, and builds all but the stepping kernels. */
bool engine_model_cohort_open(engine_model_cohort *cohort, gridstep_error *err);

/* Of a cohort that is open. */
families_stencil_job engine_model_job(const engine_model_cohort *cohort);

/* With its members. Accepts NULL. */
void engine_model_cohort_free(engine_model_cohort *cohort);

/* ---- field_layout.c ---- */

/* Finds room for a member's arrays, sharing the constants that an earlier one has too. With more
 * than `most` *bytes needed, it changes nothing. */
bool engine_model_place(engine_model_member *member, uint64_t most, uint64_t *bytes,
                        gridstep_error *err);
void engine_model_forget_constants(engine_model_cohort *cohort);

/* The buffer that holds an array, and which of the stepper's holds the slots. */
device_buffer engine_model_buffer(const engine_model_member *member, int array);
int engine_model_side(const engine_model_member *member);

/* Writes the rows of table->members. */
bool engine_model_table_write(engine_model_cohort *cohort, engine_model_table *table,
                              gridstep_error *err);

/* ---- field_ops.c ---- */

/* Starts an array from its `init`, in each member that neither has a file nor borrows it. */
bool engine_model_cohort_init(engine_model_cohort *cohort, int array, gridstep_error *err);

/* Brings its facts about a field up to date: all of them, or all but hash and mean. */
bool engine_model_survey(engine_model_member *member, int field, bool is_full, gridstep_error *err);

/* ---- field_steps.c ---- */

/* Takes the members that have not stopped run->steps further. One that makes a value that is not
 * finite stops just after that step. If none is left, run->done may be anything. */
bool engine_model_cohort_step(engine_model_cohort *cohort, engine_run *run, gridstep_error *err);

/* Leaves a member out of later launches, as it is now, at this step. */
void engine_model_stop(engine_model_member *member, uint64_t step);

/* Takes back a member that has stopped, when the others are at this step. */
bool engine_model_resume(engine_model_member *member, uint64_t step, gridstep_error *err);

/* ---- device_fields.c ---- */

extern const engine_fields_methods engine_member_methods;

#endif
