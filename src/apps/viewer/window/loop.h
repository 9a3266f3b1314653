/* The window's event loop. It draws only after something has changed, and otherwise sleeps. */
#ifndef VIEWER_LOOP_H
#define VIEWER_LOOP_H

#include "apps/cli/options.h"
#include "apps/viewer/mailbox.h"
#include "apps/viewer/window/display.h"
#include "apps/viewer/window/watcher.h"

/* Returns when the user quits, a signal comes, or the worker ends, with the window hidden. */
bool viewer_loop(const cli_options *options, viewer_display *display, viewer_watcher *watcher,
                 viewer_mailbox *mailbox, gridstep_error *err);

#endif
