/* The work that a run or a sweep did, which the summary and --profile report. */
#ifndef CLI_WORK_H
#define CLI_WORK_H

#include "gridstep.h"

typedef enum { CLI_UNVERIFIED, CLI_VERIFIED, CLI_DIFFERS } cli_verdict;

typedef struct {
    gridstep_report report;
    double total_seconds;
    cli_verdict verdict;
    bool has_profile;
    gridstep_profile profile;
} cli_work;

#endif
