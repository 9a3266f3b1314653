/* `gridstep bench`: what it was asked to measure, and what it found. */
#ifndef CLI_BENCH_H
#define CLI_BENCH_H

#include "apps/cli/bench_cases.h"
#include "apps/cli/options.h"

typedef struct bench_result {
    bench_trial trial;
    const struct bench_result *first; /* of its related cases, if that is another */
    gridstep_error skipped;           /* why the device cannot run it */
    double samples[CLI_MAX_REPEATS];  /* sorted once they are all taken */
} bench_result;

typedef struct {
    const char *device, *strategy;
    uint64_t repeats, steps;
    double seconds;
    bool json, tunes, has_names;
    bench_result *results;
    size_t count;
    gridstep_device about; /* the device, once it is open */
} bench;

/* In bench_options.c. The caller frees the results and their texts, even after a failure. */
bool bench_parse(int argc, char **argv, bench *b, gridstep_error *err);

/* In bench_report.c. Returns the exit status. */
int bench_report(const bench *b, const char *device);

/* In bench_tune.c. It prints as it goes. */
bool bench_tune(const bench *b, gridstep_context *context, gridstep_error *err);

#endif
