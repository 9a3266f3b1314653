/* SIGINT and SIGTERM ask the program to stop at the next finished step. */
#ifndef CLI_SIGNALS_H
#define CLI_SIGNALS_H

void cli_signals_install(void);

/* The signal that has asked, or 0. */
int cli_signal(void);

#endif
