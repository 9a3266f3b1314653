/* A case of `gridstep bench`, and its state while it is being measured. */
#ifndef CLI_BENCH_TRIAL_H
#define CLI_BENCH_TRIAL_H

#include "base/text.h"
#include "gridstep.h"

typedef enum {
    BENCH_RATE,      /* cell updates a second while stepping */
    BENCH_STEP_TIME, /* seconds a step */
    BENCH_SOUP_RATE, /* soups a second, in a census that goes on from sample to sample */
    BENCH_WALL_TIME, /* seconds from the start of a `gridstep run` to its exit */
    BENCH_MEMORY     /* the peak resident bytes of one */
} bench_kind;

typedef enum { BENCH_NO_FILE, BENCH_COPY, BENCH_SAVE, BENCH_LOAD, BENCH_RENDER } bench_file_work;

typedef struct {
    const char *name;
    bench_kind kind;
    bool is_compared; /* with the case before it, so the two take turns */
    bool is_checked;  /* a whole run that is recorded once, and then timed as `gridstep check` */
    bool is_tuned;    /* by a --tune that names no case */
    bool is_for_gpus; /* so slow elsewhere that it runs only if it is named */
    const char *rule; /* with its grid; without an input, the start is a half-full soup */
    uint64_t steps;   /* 0 to have them chosen by the device's speed */
    const char *input, *text, *boundary;
    void (*write_text)(base_text *); /* of a model that is generated */
    uint64_t size[3];
    const char *strategy; /* overrides --strategy */
    uint32_t members;     /* of a batch, each with its own seed; 0 for a lone simulation */
    bench_file_work file; /* what a wall time is of, if not of a whole run */
    gridstep_view view;   /* of BENCH_RENDER, without its struct_size */
    uint64_t soup_side;
    bool is_fresh;     /* each sample starts afresh, since its cost changes */
    bool traces;       /* its model's probes */
    bool until_stable; /* a whole run is then a sweep of `members` seeds */
    bool is_census;    /* a whole run is then a census of `members` soups */
    bool has_stats;    /* after every step */
} bench_case;

static inline bool bench_is_whole_run(const bench_case *what)
{
    return what->kind >= BENCH_WALL_TIME && !what->file;
}

/* A case that is being measured. */
typedef struct {
    bench_case what;
    base_text text; /* what write_text wrote */
    const char *device, *strategy;
    uint64_t steps; /* in one sample; 0 to let the warm-up choose */
    double seconds; /* that a sample aims for */
    gridstep_context *context;
    gridstep_sim *sim; /* one of these two, unless it is a whole run */
    gridstep_batch *batch;
    gridstep_census *census; /* instead of either, for soups; `steps` then counts those */
    const char *ran;         /* the strategy that ran */
    char *recording;         /* a temporary file, if it is checked */
} bench_trial;

#endif
