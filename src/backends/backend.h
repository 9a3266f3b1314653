/* The backend interface. A backend holds the cells of a launch group, which is one or more jobs
 * that step together, and steps them. A simulation is one member of such a group.
 *
 * Nothing above a backend asks which one it is. It asks whether an optional call is there, and
 * otherwise does the work on the host. */
#ifndef BACKEND_H
#define BACKEND_H

#include "core/image.h"
#include "core/patch.h"
#include "core/state.h"
#include "runtime/options.h"
#include "runtime/volume.h"

typedef struct {
    runtime_options run;
    device_context *device;    /* borrowed; open if the backend `uses_device` */
    const gridstep_comm *comm; /* or NULL */
    int64_t slab_rows;         /* as in backend_info */
    uint64_t memory;           /* as in gridstep_sim_params */
    bool is_batch;             /* of several simulations */
    /* For backend_open_device. The context outlives the group. */
    device_context *(*open_device)(gridstep_context *context, bool prefers_cpu,
                                   gridstep_error *err);
    gridstep_context *context;
} backend_options;

/* For a backend that does not say that it `uses_device`, and finds that it needs one. */
static inline bool backend_open_device(backend_options *options, bool prefers_cpu,
                                       gridstep_error *err)
{
    options->device = options->open_device(options->context, prefers_cpu, err);
    return options->device != NULL;
}

/* What a new group says about itself. It starts with the device's name, if there is one. */
typedef struct {
    const char *device_name; /* lives as long as the group does */
    uint64_t depth, work;    /* as in runtime_kernel, from a backend that has `locate` */
    gridstep_halo_costs halos;
    /* If `create` fails because a lone job fits the device's memory but not its largest buffer: the
     * most rows that would fit. Otherwise 0. */
    int64_t slab_rows;
} backend_info;

/* A number in a row of statistics. A rule's row is its population. A model's is the min, max and
 * mean of each field, as `reduce` gives them, and then the value of each scalar. */
typedef union {
    uint64_t population;
    double value;
    uint64_t hash; /* from `step_hashed` */
} backend_number;

/* `model` is NULL for a rule. */
static inline size_t backend_row_length(const core_model *model)
{
    return model ? 3 * (size_t)model->field_count + (size_t)core_scalar_count(model) : 1;
}

/* Whether cells that have moved along this axis count as a repeat. */
static inline bool backend_may_move(const core_domain *domain, int axis)
{
    return !domain->axes[axis].size && !core_domain_is_warped(domain);
}

/* One member in a call of `step`. */
typedef struct {
    uint64_t step;       /* its own count, which the backend advances */
    double cell_updates; /* which the backend adds to */
    /* It is not stepped. The backend sets this if it makes NaN or infinity, or with one of the
     * rest. */
    bool is_stopped;
    bool has_met_stop;   /* its model's stop condition held */
    const char *failure; /* the message of a CORE_PASS_FAIL */
    char
        *trace; /* gets the probes' values after each step that does not fail; it may be moved on */
    backend_number *rows; /* for `step_measured`: room for run->steps / every rows, all 0 */
    /* Gets the population of each row that has UINT64_MAX, in decimal and with a blank after it. */
    base_text *large_populations;
} backend_progress;

static inline void backend_advance(backend_progress *member, uint64_t steps, double cells)
{
    member->step += steps;
    member->cell_updates += cells * (double)steps;
}

/* How much of core_stats is wanted. A backend may give more. */
typedef enum {
    BACKEND_BOUNDS = 1, /* all but the hash, the sum and the mean, which cost the most */
    BACKEND_ALL,        /* of a field that is finite */
    BACKEND_SUMS        /* the hash and the sum of a slab, given the whole grid's min and max */
} backend_detail;

/* Rows of an array in a device buffer. A row is all the cells at one place on the last axis. */
typedef struct {
    device_buffer buffer;
    uint64_t offset;    /* in bytes */
    uint64_t row_bytes; /* 0 for a constant that has no such rows */
} backend_rows;

/* `group` is what `create` made. A rule has the one array 0. */
typedef struct {
    /* ---- Before there is a group ---- */

    bool (*accepts)(const core_job *job, const backend_options *options);
    bool uses_device;
    bool can_jump; /* it may take many steps for the cost of few, and hold a tree of any size */

    /* No fewer bytes than the job's cells will take. `earlier` is NULL or another job of the batch,
     * and what the two could share is left out. */
    uint64_t (*memory)(const core_job *job, const core_job *earlier);

    /* Optional: marks the jobs that are to step with jobs[0], and that one. Default: no others. */
    void (*select)(const core_job *const *jobs, size_t count, const backend_options *options,
                   bool *selected);

    /* Optional: whether the job would be over before a GPU was ready. */
    bool (*prefers_cpu)(const core_job *job, const backend_options *options);

    /* The group borrows the jobs, and has no cells until each array is started or written. The
     * caller destroys *group unless it is NULL, even after a failure. */
    bool (*create)(const core_job *const *jobs, size_t count, const backend_options *options,
                   void **group, backend_info *info, gridstep_error *err);
    void (*destroy)(void *group);

    /* ---- Cells ---- */

    /* Replaces a whole array of `count` members, from `first` on. A rule's cells come from
     * `starts`, and are soups only if that is all the members. A model's array is computed from its
     * `init`, in all the members that have no file for it. */
    bool (*start)(void *group, int array, size_t first, size_t count, const core_start *starts,
                  gridstep_error *err);

    /* Takes the members run->steps further, and waits for them; with 0 it only builds. The group's
     * clock, run->report->step, starts as the first job's first_step.
     *
     * A member that makes NaN or infinity stops just after that step, which is no failure. If all
     * have stopped, run->done may fall short. A model's scalars are left in its job. */
    bool (*step)(void *group, runtime_run *run, backend_progress *members, gridstep_error *err);

    /* Fills in state->cells for a rule, or state->read and state->owner for a model. */
    void (*read)(void *group, size_t member, core_state *state);

    /* For a model: replaces `count` values of an array, in C order, from its value `first` on. */
    bool (*write)(void *group, size_t member, int array, int64_t first, int64_t count,
                  const void *values, gridstep_error *err);

    bool (*reduce)(void *group, size_t member, int field, backend_detail detail, core_stats *stats,
                   gridstep_error *err);

    /* ---- Optional ---- */

    /* As `step`, but it also fills in a row for each member after every `every` steps, without
     * waiting for the device in between. run->steps is a multiple of `every`, and gives at most
     * BACKEND_MAX_ROWS rows. A member needs rows up to the step that it ends at, even if the run is
     * cut short, but none for a step that failed. It ends by reading them, as run->skips_finish is
     * set. It is not called while digests are made. */
    bool (*step_measured)(void *group, runtime_run *run, uint64_t every, backend_progress *members,
                          gridstep_error *err);

    /* For rules: as `step_measured` with a row after each step, which has the hash of
     * reference/repeat_hash.h in place of the population. */
    bool (*step_hashed)(void *group, runtime_run *run, uint64_t key, backend_progress *members,
                        gridstep_error *err);

    /* Reads or writes a block of a model's array, and moves none of the cells round it. */
    bool (*move_block)(void *group, size_t member, int array, core_block block, void *values,
                       bool is_write, gridstep_error *err);

    /* Draws a picture where the cells lie. */
    bool (*render)(void *group, size_t member, core_image *image, gridstep_error *err);

    /* Where a model's array can be read on the device, until the next call that changes any. */
    runtime_array (*find_array)(void *group, size_t member, int array);

    /* Changes some cells of a rule that is alone in its group, where they lie. Unless the device
     * fails, a failure changes none. */
    bool (*patch)(void *group, const core_patch *patch, gridstep_error *err);

    /* Is called when a job's parameters have changed. */
    bool (*update_params)(void *group, gridstep_error *err);

    /* Between these two, a model that is alone in its group takes up to
     * BACKEND_MAX_DIGESTS steps, and the digest of those fields and of its scalars is made behind
     * each. One without passes must have neither scalars nor types of the fields' own. The second
     * gives them, unless `steps` is 0. */
    bool (*begin_digests)(void *group, const int *fields, int count, gridstep_error *err);
    bool (*end_digests)(void *group, uint64_t steps, uint64_t *digests, gridstep_error *err);

    /* With these two, a job that is alone in its group can be a slab of a larger grid. The first
     * gives an array's place, where it may be read and written until the next step. The second
     * enqueues a copy of some rows from or to `other`. */
    bool (*locate)(void *group, int array, backend_rows *rows, gridstep_error *err);
    bool (*copy_rows)(void *group, int array, int64_t first, int64_t count, backend_rows other,
                      bool is_incoming, gridstep_error *err);

    /* With these too, so can a model that has passes. */
    const struct backend_pass_ops *passes;
} backend_ops;

/* A batch's steps_to_come is 0 unless they are this many. Its rules may then step one by one as
 * trees, instead of sharing their launches. */
enum { BACKEND_FAR_STEPS = 1 << 22 };

enum { BACKEND_MAX_DIGESTS = 1024, BACKEND_MAX_ROWS = 4096 };

/* The first backend in the table that accepts the job. */
const backend_ops *backend_for(const core_job *job, const backend_options *options);

#endif
