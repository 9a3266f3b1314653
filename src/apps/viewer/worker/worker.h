/* The thread that owns the simulation. It executes the window's commands, steps at the speed that
 * the window has set, and sends pictures. With nothing to do, it sleeps. */
#ifndef VIEWER_WORKER_H
#define VIEWER_WORKER_H

#include "apps/cli/options.h"
#include "apps/viewer/mailbox.h"

typedef struct viewer_worker viewer_worker;

/* Borrows the options and the mailbox. */
bool viewer_worker_start(const cli_options *options, viewer_mailbox *mailbox, double started_at,
                         viewer_worker **out, gridstep_error *err);

/* Tells it to quit if it has not, waits for it, and returns the program's exit status. */
int viewer_worker_finish(viewer_worker *worker);

#endif
