/* What `gridstep bench` measures, and how. */
#ifndef CLI_BENCH_CASES_H
#define CLI_BENCH_CASES_H

#include "base/text.h"
#include "gridstep_rig.h"

typedef enum {
    BENCH_RATE,      /* cell updates a second while stepping */
    BENCH_STEP_TIME, /* seconds a step */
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
    const char *rule; /* with its grid; without an input, the start is a half-full soup */
    uint64_t steps;   /* 0 to have them chosen by the device's speed */
    const char *input, *text, *boundary;
    uint64_t size[3];
    const char *strategy; /* whatever --strategy says */
    uint32_t members;     /* of a batch, each with its own seed; 0 for a lone simulation */
    bench_file_work file; /* what a wall time is of, if not of a whole run */
    uint64_t soup_side;   /* of a soup that each sample starts afresh, since its cost changes */
} bench_case;

static inline bool bench_is_whole_run(const bench_case *what)
{
    return what->kind >= BENCH_WALL_TIME && !what->file;
}

/* NULL past the last. */
const bench_case *bench_case_at(size_t index);

/* A case on its way to being measured. */
typedef struct {
    bench_case what;
    const char *device, *strategy;
    uint64_t steps; /* in one sample; 0 to let the warm-up choose */
    double seconds; /* that it aims for */
    gridstep_rig *rig;
    gridstep_sim *sim; /* one of these two, unless it is a whole run */
    gridstep_batch *batch;
    const char *ran; /* the strategy that did */
    char *golden;    /* a temporary file, if it is checked */
} bench_trial;

base_label bench_work_of(const bench_case *what);
gridstep_sim_params bench_params_of(const bench_trial *trial);

bool bench_warm_up(bench_trial *trial, gridstep_error *err);
bool bench_sample(bench_trial *trial, double *value, gridstep_error *err);

/* Frees the cells. */
void bench_end(bench_trial *trial);

#endif
