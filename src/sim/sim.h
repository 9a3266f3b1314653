/* sim: the public handles. A simulation is a job, and a member of a launch group whose backend
 * holds its cells. This header has what every other file of `sim` and `features` builds on. */
#ifndef SIM_SIM_H
#define SIM_SIM_H

#include "backends/backend.h"
#include "core/tiles.h"
#include "sim/sightings.h"
#include "sim/stop.h"
#include "sim/structs.h"
#include "sim/voxel_cache.h"

/* Host copies of a group's rules, to step from again if a stop condition turns out to have held. */
typedef struct {
    gridstep_sim **copies; /* NULL if there are none; a member that has stopped has none */
    uint64_t clock;        /* the group's, when they were made */
    double cost;           /* the seconds that making them took */
    double age;            /* the seconds of stepping since */
    uint64_t steps;        /* to take before the conditions are looked at; 0 counts as 1 */
    bool lacks_room;
} sim_checkpoint;

/* What is known of a rule's first repeat. Its steps count from `origin`. */
typedef struct {
    gridstep_sim *origin; /* a host copy, made before the first step since the cells were changed */
    sim_sightings seen;   /* until there is a candidate */
    sim_candidate found;
    /* The last step that `seen` has, while the search is suspended; and the key of those hashes,
     * which is 0 at other times. */
    core_tiles ahead;
    uint64_t ahead_key;
    gridstep_sim *at_end; /* a host copy of the repeat, once that is confirmed */
    uint64_t collisions;
} sim_repeat;

typedef struct {
    gridstep_sim *sim;
    const core_job *job;
} sim_sought;

/* The cells that search_ahead.h steps. All is 0 if there are none. */
typedef struct {
    const backend_ops *backend;
    backend_options options;
    void *cells;
    core_job *jobs; /* they borrow from the members' own, and start at their origins */
    sim_sought *members;
    size_t count;
    uint64_t steps, block; /* those so far, and those to take next */
} sim_search;

/* Simulations that one backend steps together. It owns them. */
typedef struct {
    const backend_ops *backend;
    void *cells;               /* what the backend's `create` made */
    gridstep_context *context; /* held; NULL for a host copy */
    uint64_t clock;            /* see the backend's `step` */
    uint64_t batch_steps;      /* past its batch's only within a turn, or after one that failed */
    backend_options options;   /* that it was given */
    size_t count;              /* the simulations that `cells` has */
    size_t owned;              /* those, and after them the ones that shrink.h has dropped */
    gridstep_sim **sims;
    backend_progress *progress;
    sim_checkpoint checkpoint;
    sim_search search;
    sim_voxel_cache voxels;
    uint64_t collisions; /* of the search's hashes */
    bool makes_digests;  /* it is between the backend's begin_digests and end_digests */
} sim_group;

/* What is known of a field since it last changed. */
typedef struct {
    core_stats stats;
    backend_detail detail; /* 0 if nothing is */
} sim_known_stats;

/* The values of all probes after each step, a row a step. */
typedef struct {
    char *values;
    size_t row_bytes, capacity; /* the first is 0 if there are no probes */
    uint64_t first_step, steps;
} sim_traces;

/* See gridstep_sim_observe. */
typedef struct {
    uint64_t every; /* 0 if there is none */
    gridstep_row_fn *on_row;
    void *user;
} sim_observer;

struct gridstep_sim {
    core_job job;
    sim_group *group;
    size_t member; /* its place in the group */
    gridstep_report report;
    char *rule_name;
    base_text exact; /* the strings of the last gridstep_exact */
    base_logger logger;
    int nonfinite_field; /* the first that holds NaN or infinity, or CORE_NONE */
    const char *failure; /* why a loop of its model gave up, or NULL */
    sim_traces traces;
    sim_observer observer;
    sim_stop *stop;     /* a rule's condition, or NULL */
    sim_repeat *repeat; /* while it steps towards its first; otherwise NULL */
    /* A group of rules cannot leave a member behind. So one that has stopped is read from this host
     * copy, whose group is `group` from then on. So is any member while it is parked. */
    gridstep_sim *host_cells;
    uint64_t cell_bytes; /* as its batch reckoned them at its start */
    bool is_in_batch;
    bool is_lost;     /* a failure left the cells unknown */
    bool has_changed; /* since it started from its job */
    uint64_t changes; /* goes up whenever its arrays may have changed */
    sim_known_stats known[];
};

/* ---- Lifetime ---- */

/* Takes over the job, even on failure. The simulation has no group yet. */
bool sim_new(core_job *job, const runtime_options *options, gridstep_sim **out,
             gridstep_error *err);

/* For one that has no group. Accepts NULL. */
void sim_free(gridstep_sim *sim);

/* Makes a group that has no cells yet, and gives it the simulations. On failure they have none. */
bool sim_group_new(const backend_ops *backend, gridstep_context *context, gridstep_sim *const *sims,
                   size_t count, sim_group **out, gridstep_error *err);

/* The first destroys its simulations too. The second leaves them with no group. */
void sim_group_destroy(sim_group *group);
void sim_group_disband(sim_group *group);

/* Returns `ok`. Without it, *sim is destroyed and becomes NULL. */
bool sim_keep_if(bool ok, gridstep_sim **sim);

/* The report's name of a strategy, before a plan is known. */
const char *sim_strategy_name(const runtime_options *options);

/* Whether sim_is_finite would fail. */
bool sim_has_failed(const gridstep_sim *sim);

/* Whether stepping its group would take it further. */
static inline bool sim_is_running(const gridstep_sim *sim)
{
    return !sim_has_failed(sim) && !(sim->is_in_batch && sim->report.stopped);
}

static inline bool sim_any_runs(const sim_group *group)
{
    for (size_t i = 0; i < group->count; i++)
        if (sim_is_running(group->sims[i])) return true;
    return false;
}

/* Adds the launches, waits and fallbacks of steps that the report's own cells did not take. */
static inline void sim_add_launches(gridstep_report *report, const gridstep_report *work)
{
    report->launches += work->launches;
    report->finishes += work->finishes;
    report->fallbacks += work->fallbacks;
}

/* ---- Checks, each of which fails with a message ---- */

bool sim_has_cells(const gridstep_sim *sim, gridstep_error *err);

/* It also fails after a loop gave up. */
bool sim_is_finite(const gridstep_sim *sim, gridstep_error *err);

/* These two check that it has its cells, too. */
bool sim_is_rule(const gridstep_sim *sim, gridstep_error *err);
bool sim_is_of_model(const gridstep_sim *sim, gridstep_error *err);

/* Whether it is no host copy; and whether its step is its own too, and not a batch's. */
bool sim_can_change(const gridstep_sim *sim, gridstep_error *err);
bool sim_can_rewind(const gridstep_sim *sim, gridstep_error *err);

/* ---- Reading ---- */

bool sim_reduce(gridstep_sim *sim, int field, backend_detail detail, core_stats *stats,
                gridstep_error *err);

/* The stats of all fields and scalars together: the population, the live box and the hash. */
bool sim_measure(gridstep_sim *sim, core_stats *total, gridstep_error *err);

/* The state without its live box, which takes a reduction to find. */
core_state sim_cells(const gridstep_sim *sim);

/* The whole state. */
bool sim_state(gridstep_sim *sim, core_state *state, gridstep_error *err);

/* The grid, or along an unbounded axis the live cells' box. */
bool sim_extent(gridstep_sim *sim, core_block *extent, gridstep_error *err);

/* ---- Changing ---- */

/* Forgets what is known of the cells. After any change but a step, call sim_touch instead. */
void sim_forget_stats(gridstep_sim *sim);
void sim_touch(gridstep_sim *sim);

void sim_drop_checkpoint(sim_group *group);
void sim_drop_search(sim_group *group);
void sim_drop_repeat(gridstep_sim *sim);

/* Puts it at another step, once it has that step's cells. */
void sim_set_step(gridstep_sim *sim, uint64_t step);

/* Call it after the model's parameters were changed. */
bool sim_update_params(gridstep_sim *sim, gridstep_error *err);

/* Looks for NaN and infinity in the fields, after they were written. Finding one is no failure. */
bool sim_find_nonfinite(gridstep_sim *sim, gridstep_error *err);

#endif
