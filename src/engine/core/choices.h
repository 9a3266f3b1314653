/* Where and how to run, whatever is run. */
#ifndef ENGINE_CHOICES_H
#define ENGINE_CHOICES_H

#include "device/device.h"
#include "families/stencils.h"

/* ENGINE_AUTO is ENGINE_BLOCKED or ENGINE_GLOBAL_SYNC, as the plan finds. */
typedef enum {
    ENGINE_FINISH_EACH,
    ENGINE_QUEUED,
    ENGINE_BLOCKED,
    ENGINE_GLOBAL_SYNC,
    ENGINE_AUTO
} engine_strategy;

const char *engine_strategy_name(engine_strategy strategy);

/* How the unbounded plane is stored. Tiles that are asked for start with no room to spare. */
typedef enum { ENGINE_CHEAPER, ENGINE_BOXES, ENGINE_TILES, ENGINE_IN_TURNS } engine_plane;

/* Lets a test run a kernel form that the device would not choose. {0} chooses as usual. */
typedef struct {
    const families_entry *family;
    bool portable;    /* no vendor's assembly */
    int vector_bytes; /* 64 for the forms that suit AVX-512, and 32 for those of other CPUs */
    families_knobs knobs;
    int fan_in;
    uint32_t strips;
    const families_stencil_entry *stencil_family; /* it is an error if this declines */
    uint32_t depth;
    size_t digest_group;        /* the work-group size of kernels/ops/digest.cl */
    engine_plane plane;         /* with a family, ENGINE_CHEAPER means boxes */
    struct engine_trial *trial; /* the tuner's, or NULL */
    device_context *device;     /* to share, since NVIDIA takes long to open one */
} engine_tuning;

typedef struct {
    const char *device;
    engine_strategy strategy;
    engine_tuning tuning;
    base_warner warner;
    gridstep_profiler *profiler; /* or NULL */
    uint64_t steps_to_come;      /* 0 if that is not known */
    double cells_to_come;        /* the most that a rule's live cells can spread over in those */
    const struct engine_maker *maker; /* or NULL */
} engine_choices;

/* Fills in the device and the strategy from a caller's strings, which may be NULL. */
bool engine_choose(const char *device, const char *strategy, engine_choices *choices,
                   gridstep_error *err);

/* A run of no steps announces one. */
static inline bool engine_will_step(uint64_t steps_to_come)
{
    return steps_to_come > 1;
}

bool engine_wants_reference(const engine_choices *choices);
bool engine_open_device(const engine_choices *choices, device_context **out, gridstep_error *err);

/* One call of gridstep_sim_step. Whoever steps adds what it does to `report`. */
typedef struct {
    uint64_t steps, done;
    gridstep_progress_fn *on_progress;
    void *user;
    gridstep_report *report;
    bool lost; /* set if a failure left the cells unknown */
} engine_run;

/* Tells the caller that `finished` steps are. Fails with GRIDSTEP_CANCELLED if it wants no more. */
bool engine_run_continues(const engine_run *run, uint64_t finished, gridstep_error *err);

#endif
