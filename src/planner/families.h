/* families: the forms of kernel that step a rule. Each says which devices and jobs it suits, plans
 * the work for a grid, and supplies its source text. Depends on codegen; never calls OpenCL.
 *
 * A family steps its own layout of the cells, on a grid whose axes each wrap or are fixed; the
 * engine makes every other grid out of those. Its file defines the functions that
 * kernels/common/launches.cl names, and gets batches and barriers from there. Sizes are arguments,
 * so one program serves many grids. */
#ifndef PLANNER_FAMILIES_H
#define PLANNER_FAMILIES_H

#include "core/rule.h"

/* The kernels hold a side's length in 32 bits, with room for a halo. It is Golly's limit too. */
#define PLANNER_MAX_SIDE INT64_C(2000000000)

/* A job that takes no longer than this with a kernel that is quick to build gets that kernel. */
#define PLANNER_BRIEF_SECONDS 0.25

/* A periodic width that is a multiple of this wastes nothing in any family. */
enum { PLANNER_WIDTH_UNIT = 256 };

/* What `bench --tune` varies, where 0 leaves the choice to the family. No setting may change a
 * result. A family that cannot honour one declines the job, and one without such a choice ignores
 * it. */
typedef struct {
    uint32_t shape;  /* which of the family's arrangements of lanes and cells, from 1 */
    uint32_t depth;  /* the steps in a launch or round */
    uint32_t pieces; /* to cut the work into, as a percentage of the family's own choice */
} planner_knobs;

enum { PLANNER_MAX_SHAPES = 12 };

/* On any CPU, and on one with AVX-512. */
enum { PLANNER_VECTOR_BYTES = 32, PLANNER_AVX512_BYTES = 64 };

/* What a device reports, and what has been found to suit it. */
typedef struct {
    bool is_cpu;
    bool has_ptx; /* takes NVIDIA's inline assembly */
    uint32_t compute_units;
    size_t largest_group;
    uint64_t local_memory; /* bytes for one work-group */
    planner_knobs knobs;
    uint32_t subgroup_lanes; /* that can be expected to shuffle words; 0 if none can */
    bool has_avx512;         /* the forms for it are right on any other device too */
} planner_target;

typedef enum {
    PLANNER_ONE_STEP, /* in a launch */
    PLANNER_BLOCKED,  /* several, with no barrier across work-groups */
    PLANNER_SYNCED,   /* with one, unless a single group holds each grid */
    PLANNER_FASTEST   /* either of the last two */
} planner_pace;

/* The grids that are to step together: the members of a cohort, or a single one. */
typedef struct {
    planner_target target;
    const core_rule *const *rules; /* distinct. Several have the same planes, radius and shape */
    size_t rule_count;
    core_domain domain; /* for its boundaries; an axis that is not fixed wraps */
    planner_pace pace;

    uint32_t members;
    uint32_t most[CORE_AXES], least[CORE_AXES]; /* of the members' sides */
    uint32_t side_bits[CORE_AXES];              /* those sides, or-ed together */
    double cells;                               /* of all the members */
    bool grows;                                 /* the sizes will change */
    bool is_window;                             /* few of the members may be awake at once */

    bool is_brief; /* a slow build would take longer than any family's steps */

    /* For tests; 0 leaves each to the family. */
    uint32_t strips; /* how many pieces to cut a grid into */
    int fan_in;
} planner_job;

/* With the job's rules, boundaries and pace, this must settle the source text. */
typedef struct {
    size_t group_size;
    uint32_t variant; /* the family's own */
    bool syncs;       /* launches have a barrier across groups */
} planner_form;

/* For one member. */
typedef struct {
    uint32_t depth;             /* the steps in a launch or round; it may be given fewer */
    uint32_t pitch, strip_rows; /* they reach the kernel, and mean what the family likes */
    uint32_t mend_interval;     /* the most steps between two runs of `mend`; 0 if it needs none */
    uint64_t pieces;            /* of work, for a work-group each */
    uint64_t buffer_bytes;      /* in each of the two buffers; the plain layout fits too */
    uint64_t scratch_bytes;     /* for one work-group */
    uint64_t work;              /* in a step, as the bytes of a Life grid that would take as long */
    /* Not 0 if each row's cells take so many bytes of their own, one row after another in the
     * middle of the buffer. Some rows can then be converted without the rest. */
    uint64_t row_bytes;
} planner_plan;

/* Words that a kernel reads a rule from. Start it as {0}; the caller frees `words`. */
typedef struct {
    uint32_t *words;
    size_t count, capacity;
} planner_data;

/* Appends `count` zeros and returns them, or NULL if memory ran out. */
uint32_t *planner_data_add(planner_data *data, size_t count);

typedef struct {
    const char *name;
    bool (*suits)(const planner_target *target);
    /* False if the job is beyond this family. With `is_forced` unset, also if a later family would
     * be quicker. */
    bool (*takes)(const planner_job *job, bool is_forced, planner_form *form);
    planner_plan (*plan)(const planner_job *job, planner_form form, uint32_t width,
                         uint32_t height);
    bool (*source)(const planner_job *job, planner_form form, base_text *source,
                   gridstep_error *err);
    /* Appends what the kernel is to find at `data` for members with this rule. May be NULL. */
    bool (*data)(const planner_job *job, planner_form form, const core_rule *rule,
                 planner_data *data, gridstep_error *err);
} planner_entry;

/* In order of preference; NULL past the last. */
const planner_entry *planner_at(size_t index);

/* Whether even the slowest family would be through with this much work in a moment. */
bool planner_is_brief(const planner_target *target, uint64_t steps, double cells);

/* NULL if none takes the job. */
const planner_entry *planner_choose(const planner_job *job, planner_form *form);

/* The source of kernels/ops for rules. Only a grid with a rim `folds`. */
void planner_ops_source(size_t group_size, bool folds, base_text *source);

#endif
