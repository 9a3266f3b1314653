/* Answers a signal that comes while a run's last outputs are being written.
 *
 * One that came earlier asked for those outputs, and they are all written. A later one asks not to
 * be kept waiting, so a file that takes another second is given up. A file that a run can go on
 * from is finished even so, with a word on how to insist. */
#ifndef CLI_LATE_SIGNAL_H
#define CLI_LATE_SIGNAL_H

#include <stdbool.h>

typedef struct {
    bool must_finish;
    double seen_at; /* when the file's writer first met the signal; start it as 0 */
} cli_late_signal;

/* Watches the file that this thread writes next, until it is called with NULL. */
void cli_late_signal_watch(cli_late_signal *watch);

#endif
