#include "apps/cli/signals.h"

#include <signal.h>
#include <stdatomic.h>
#include <time.h>
#include <unistd.h>

#include "apps/cli/exit_status.h"
#include "apps/cli/pocl.h"

static atomic_int received;
static atomic_long received_at;

static void leave(int number)
{
    cli_pocl_clean_up(); // NOLINT(bugprone-signal-handler,cert-sig30-c): it is written to be safe
    _exit(CLI_EXIT_SIGNAL + number);
}

static void on_signal(int number)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    const long milliseconds = now.tv_sec * 1000 + now.tv_nsec / 1000000;
    if (!received) {
        received_at = milliseconds;
        received = number;
    } else if (milliseconds - received_at > 1000) {
        /* A second signal exits at once. Two within a second count as one, since `timeout` and
         * `mpirun` send them in pairs. */
        leave(number);
    }
}

void cli_signals_install(void)
{
    const struct sigaction stop = {.sa_handler = on_signal};
    sigaction(SIGINT, &stop, NULL);
    sigaction(SIGTERM, &stop, NULL);
    /* A closed pipe or a file size limit is then a failed write, with a message. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
}

static void on_alias(int number)
{
    (void)number;
    on_signal(SIGINT);
}

void cli_signals_alias_interrupt(int number)
{
    sigaction(number, &(const struct sigaction){.sa_handler = on_alias}, NULL);
}

void cli_signals_release(void)
{
    signal(SIGINT, leave);
    signal(SIGTERM, leave);
}

int cli_signal(void)
{
    return received;
}
