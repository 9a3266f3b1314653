#include "apps/cli/late_signal.h"

#include <stdio.h>

#include "apps/cli/progress.h"
#include "apps/cli/signals.h"
#include "base/clock.h"
#include "base/output.h"

#define GRACE_SECONDS 1.0

/* A base_output_watch_fn. What is sent down a pipe cannot be taken back, so that is finished too.
 */
static bool may_continue(void *context, const base_output *out, gridstep_error *err)
{
    cli_late_signal *watch = context;
    if (!cli_signal()) return true;
    if (watch->seen_at == 0) watch->seen_at = base_now();
    if (base_now() - watch->seen_at < GRACE_SECONDS) return true;
    if (out->target && !watch->must_finish)
        return base_fail(err, GRIDSTEP_CANCELLED, "interrupted, so %s is not written", out->name);
    cli_progress_erase();
    fprintf(stderr, "gridstep: finishing %s; a second signal ends the program at once\n",
            out->name);
    cli_late_signal_watch(NULL);
    return true;
}

void cli_late_signal_watch(cli_late_signal *watch)
{
    base_output_watch(watch ? may_continue : NULL, watch);
}
