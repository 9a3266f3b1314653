/* What `gridstep run` prints at the end. */
#ifndef CLI_SUMMARY_H
#define CLI_SUMMARY_H

#include "cli/cli.h"

typedef enum { CLI_UNVERIFIED, CLI_VERIFIED, CLI_DIFFERS } cli_verdict;

typedef struct {
    gridstep_state state;
    gridstep_report report;
    gridstep_field *fields; /* a model's */
    cli_verdict verdict;
    double total_seconds;
} cli_summary;

gridstep_report cli_report_of(const gridstep_sim *sim);

/* Fills in the state, the report and the fields. After success the caller frees the fields. */
bool cli_summary_measure(cli_summary *summary, gridstep_sim *sim, gridstep_error *err);

json_t *cli_summary_json(const cli_summary *summary);
void cli_summary_print(const cli_summary *summary);

#endif
