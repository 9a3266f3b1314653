/* SIGINT and SIGTERM ask the program to stop at the next finished step. */
#ifndef CLI_SIGNALS_H
#define CLI_SIGNALS_H

void cli_signals_install(void);

/* Makes another signal count as SIGINT. */
void cli_signals_alias_interrupt(int number);

/* Makes SIGINT and SIGTERM end the program at once, for a command that has nothing to finish. */
void cli_signals_release(void);

/* The signal that asked the program to stop, or 0. */
int cli_signal(void);

#endif
