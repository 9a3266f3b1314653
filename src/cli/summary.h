/* What `gridstep run` prints at the end. */
#ifndef CLI_SUMMARY_H
#define CLI_SUMMARY_H

#include "cli/cli.h"

typedef enum { CLI_UNVERIFIED, CLI_VERIFIED, CLI_DIFFERS } cli_verdict;

typedef struct {
    gridstep_state state;
    gridstep_report report;
    cli_verdict verdict;
    double total_seconds;
} cli_summary;

gridstep_report cli_report_of(const gridstep_sim *sim);

json_t *cli_summary_json(const cli_summary *summary);
void cli_summary_print(const cli_summary *summary);

#endif
