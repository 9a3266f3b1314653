/* What `gridstep bench` measures, and how. */
#ifndef CLI_BENCH_CASES_H
#define CLI_BENCH_CASES_H

#include "apps/cli/bench_trial.h"

/* NULL past the last. */
const bench_case *bench_case_at(size_t index);

base_str bench_work_of(const bench_case *what);
gridstep_sim_params bench_params_of(const bench_trial *trial);

bool bench_warm_up(bench_trial *trial, gridstep_error *err);
bool bench_sample(bench_trial *trial, double *value, gridstep_error *err);

/* Frees the cells. */
void bench_end(bench_trial *trial);

#endif
