/* The members of a sweep: all combinations of its inputs and its varied values. None is stored;
 * each is worked out from its index. */
#ifndef CLI_MEMBERS_H
#define CLI_MEMBERS_H

#include "apps/cli/options.h"
#include "apps/cli/vary.h"
#include "gridstep.h"

enum { CLI_MAX_AXES = GRIDSTEP_SHEET_MAX_AXES };

/* Start it as {0}, and end with cli_members_free. */
typedef struct {
    const cli_options *options;
    cli_vary axes[CLI_MAX_AXES]; /* the inputs first, if there are several */
    size_t axis_count;
    uint64_t count;
} cli_members;

bool cli_members_read(cli_members *members, const cli_options *options, gridstep_error *err);
void cli_members_free(cli_members *members);

/* The value that a member has on an axis. The result may lie in *scratch. */
const char *cli_member_value(const cli_members *members, uint64_t index, size_t axis,
                             base_str *scratch);

/* A member's INPUT, or NULL for a soup. */
const char *cli_member_input(const cli_members *members, uint64_t index);

/* A member's parameters, which own their lists of settings. Free them even after a failure. */
bool cli_member_params(const cli_members *members, uint64_t index, gridstep_sim_params *params,
                       gridstep_error *err);
void cli_member_params_free(gridstep_sim_params *params);

/* Puts such as "member 7 (F=0.01, k=0.06): " before a failure's message. Returns false. */
bool cli_member_prefix_error(const cli_members *members, uint64_t index, gridstep_error *err);

typedef enum {
    CLI_PRECHECK_NONE, /* it can start if the prechecked members can */
    CLI_PRECHECK_RULE, /* it differs from one that is started only in its rule */
    CLI_PRECHECK_START
} cli_precheck;

/* How much of this member must be tried in advance for every error in the sweep to show. */
cli_precheck cli_member_precheck(const cli_members *members, uint64_t index);

/* The axes, for a contact sheet. */
gridstep_sheet_axes cli_members_sheet_axes(const cli_members *members);

#endif
