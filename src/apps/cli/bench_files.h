/* The cases of `gridstep bench` that time a snapshot or a picture. Their files are in the current
 * folder, since that of temporary files is often no disk. */
#ifndef CLI_BENCH_FILES_H
#define CLI_BENCH_FILES_H

#include "apps/cli/bench_trial.h"

/* For a trial that has its simulation. */
bool bench_file_warm_up(bench_trial *trial, gridstep_error *err);
bool bench_file_sample(bench_trial *trial, double *seconds, gridstep_error *err);

/* Removes the files. */
void bench_file_end(const bench_trial *trial);

#endif
