/* The exit statuses of all three programs. */
#ifndef CLI_EXIT_STATUS_H
#define CLI_EXIT_STATUS_H

enum {
    CLI_EXIT_DONE = 0,
    CLI_EXIT_DIFFERENT = 1,
    CLI_EXIT_USAGE = 2,
    CLI_EXIT_SYSTEM = 3,
    CLI_EXIT_NOT_FINITE = 4,
    CLI_EXIT_SIGNAL = 128 /* plus its number */
};

#endif
