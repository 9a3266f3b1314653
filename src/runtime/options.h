/* Where and how to run, whatever is run. */
#ifndef RUNTIME_OPTIONS_H
#define RUNTIME_OPTIONS_H

#include "device/device.h"
#include "planner/stencils.h"

/* RUNTIME_AUTO is RUNTIME_BLOCKED or RUNTIME_GLOBAL_SYNC, as the plan finds. */
typedef enum {
    RUNTIME_FINISH_EACH,
    RUNTIME_QUEUED,
    RUNTIME_BLOCKED,
    RUNTIME_GLOBAL_SYNC,
    RUNTIME_AUTO
} runtime_strategy;

const char *runtime_strategy_name(runtime_strategy strategy);

/* A kernel's second dimension counts members, and NVIDIA allows no more there. */
enum { RUNTIME_MAX_MEMBERS = 65535 };

/* How the unbounded plane is stored. Tiles that are asked for start with no room to spare. */
typedef enum { RUNTIME_CHEAPER, RUNTIME_BOXES, RUNTIME_TILES, RUNTIME_IN_TURNS } runtime_plane;

/* Lets a test run a kernel form that the device would not choose. {0} chooses as usual. */
typedef struct {
    const planner_entry *family;
    bool portable;    /* no vendor's assembly */
    int vector_bytes; /* 64 for the forms that suit AVX-512, and 32 for those of other CPUs */
    planner_knobs knobs;
    int fan_in;
    uint32_t strips;
    const planner_stencil_entry *stencil_family; /* it is an error if this declines */
    uint32_t depth;
    size_t digest_group;         /* the work-group size of kernels/ops/digest.cl */
    runtime_plane plane;         /* with a family, RUNTIME_CHEAPER means boxes */
    struct runtime_trial *trial; /* the tuner's, or NULL */
    device_context *device;      /* to share, since NVIDIA takes long to open one */
} runtime_tuning;

typedef struct {
    const char *device;
    runtime_strategy strategy;
    runtime_tuning tuning;
    base_warner warner;
    gridstep_profiler *profiler; /* or NULL */
    uint64_t steps_to_come;      /* 0 if that is not known */
    double cells_to_come;        /* the most that a rule's live cells can spread over in those */
    const struct runtime_maker *maker; /* or NULL */
} runtime_options;

/* Fills in the device and the strategy from a caller's strings, which may be NULL. */
bool runtime_choose(const char *device, const char *strategy, runtime_options *options,
                    gridstep_error *err);

/* A run of no steps announces one. */
static inline bool runtime_will_step(uint64_t steps_to_come)
{
    return steps_to_come > 1;
}

bool runtime_wants_reference(const runtime_options *options);
bool runtime_open_device(const runtime_options *options, device_context **out, gridstep_error *err);

/* One call of gridstep_sim_step. Whoever steps adds what it does to `report`. */
typedef struct {
    uint64_t steps, done;
    gridstep_progress_fn *on_progress;
    void *user;
    gridstep_report *report;
    bool lost; /* set if a failure left the cells unknown */
} runtime_run;

/* Tells the caller that `finished` steps are. Fails with GRIDSTEP_CANCELLED if it wants no more. */
bool runtime_run_continues(const runtime_run *run, uint64_t finished, gridstep_error *err);

#endif
