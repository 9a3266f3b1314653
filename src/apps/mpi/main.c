/* Rank 0 does gridstep's command on a simulation whose cells are spread over the ranks, and the
 * others serve it. So one process reads the input, writes the outputs, prints, and has an exit
 * status. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "apps/cli/cli.h"
#include "apps/cli/help.h"
#include "apps/cli/json.h"
#include "apps/cli/run.h"
#include "apps/cli/signals.h"
#include "apps/mpi/comm.h"
#include "base/cores.h"
#include "base/numbers.h"

static const cli_help_part help[] = {
    {"Usage: mpirun -n N gridstep-mpi run [INPUT] (--steps N | --until N) [OPTIONS]\n"
     "       mpirun -n N gridstep-mpi (record | check | census) ...\n"
     "\n"
     "Step one bounded grid on several devices and machines. The grid is cut along its\n"
     "last axis into a slab for each rank, and the result is that of `gridstep run`,\n"
     "bit for bit. Only rank 0 opens files.\n"
     "The commands `record` and `check` are gridstep's too, on such slabs.\n"
     "`census` shares its soups out among the ranks, and gives the same counts.\n"
     "\n"
     "The options and exit statuses are those of `gridstep run --help`, but for these:\n",
     CLI_HELP_MPI, 20},
    {"\n"
     "SIGUSR2 stops the run as Ctrl-C stops `gridstep run`, with status 130. Send it to\n"
     "mpirun, which after a Ctrl-C of its own allows a second for writing and exits with 1.\n"
     "\n"
     "Environment:\n"
     "  GRIDSTEP_HALO_STEPS  the steps between two exchanges (default: chosen by cost)\n"
     "\n"
     "Examples:\n"
     "  mpirun -n 4 gridstep-mpi run --soup 0.5 --size 131072 --steps 1000 -o life.snap\n"
     "  mpirun -n 8 gridstep-mpi run life.snap --until 1e6 --every 1e4 -o life.snap\n"},
};

static gridstep_comm world; /* a process has only one */

static json_t *json(const gridstep_report *report)
{
    const gridstep_halo_costs costs = report->halos;
    // clang-format off
    return json_pack("{si s{sI sI sI s{sf sf sf sf}}}",
        "ranks", world.ranks,
        "halos",
            "steps", (json_int_t)costs.steps_per_exchange,
            "rows", (json_int_t)costs.halo_rows,
            "exchanges", (json_int_t)costs.exchanges,
            "seconds", "interior", costs.interior, "edges", costs.edges,
                "transfers", costs.transfers, "waiting", costs.waiting);
    // clang-format on
}

static int run_root(int argc, char **argv)
{
    if (argc == 0) {
        cli_write_help(stderr, help);
        return CLI_EXIT_USAGE;
    }
    if (strcmp(argv[0], "check") == 0) return cli_check_with(argc, argv, &world);
    if (strcmp(argv[0], "census") == 0) return cli_census_with(argc, argv, &world);
    const bool records = strcmp(argv[0], "record") == 0;
    if (!records && strcmp(argv[0], "run") != 0) {
        fprintf(stderr,
                "gridstep: gridstep-mpi has the commands run, record, check and census, not '%s'\n",
                argv[0]);
        return CLI_EXIT_USAGE;
    }
    const base_str launcher = base_strf("mpirun -n %d", world.ranks);
    const cli_run_hooks hooks = {.comm = &world, .json = json, .launcher = launcher.text};
    return cli_run_with(records ? CLI_RECORD : CLI_RUN, argc, argv, &hooks);
}

/* PoCL starts a thread for each core of the machine, whatever share of them this rank has. */
static void share_cores(void)
{
    const int share = (int)BASE_MAX(sysconf(_SC_NPROCESSORS_ONLN) / world.local_ranks, 1);
    const int usable = base_usable_cores(share);
    setenv("POCL_MAX_PTHREAD_COUNT", base_strf("%d", BASE_MIN(share, usable)).text, 0);
}

static int run_rank(int argc, char **argv)
{
    const bool is_census = argc > 0 && strcmp(argv[0], "census") == 0;
    if (world.rank > 0) {
        (is_census ? gridstep_census_serve : gridstep_comm_serve)(&world);
        return CLI_EXIT_DONE;
    }
    const int status = run_root(argc, argv);
    (is_census ? gridstep_census_dismiss : gridstep_comm_dismiss)(&world);
    return status;
}

/* mpi_leave waits for all the ranks, so each has cleaned up before rank 0's exit status can make
 * the launcher kill it. */
static int run_job(int argc, char **argv)
{
    gridstep_error err = {0};
    int status = CLI_EXIT_DONE;
    if (mpi_join(&world, &err)) {
        share_cores();
        /* Open MPI's mpirun keeps SIGINT and SIGTERM for itself: it kills the ranks and exits with
         * 1. This signal it passes on, and then it waits for the ranks and gives their status. */
        cli_signals_alias_interrupt(SIGUSR2);
        cli_json_begin();
        cli_begin_command();
        status = cli_end_command(run_rank(argc, argv));
    } else if (world.rank == 0) {
        status = cli_fail(&err);
    }
    gridstep_error_clear(&err);
    mpi_leave();
    return status;
}

/* --help does not start MPI, so the rank comes from the launcher's environment. */
static bool is_first_rank(void)
{
    const char *rank = getenv("PMIX_RANK");
    if (!rank) rank = getenv("PMI_RANK");
    return !rank || strcmp(rank, "0") == 0;
}

int main(int argc, char **argv)
{
    cli_reserve_standard_streams();
    if (cli_wants_help(argc - 1, argv + 1) || (argc > 1 && strcmp(argv[1], "help") == 0))
        return is_first_rank() ? cli_print_help(help) : CLI_EXIT_DONE;
    if (argc > 1 && strcmp(argv[1], "--version") == 0)
        return is_first_rank() ? cli_print_version() : CLI_EXIT_DONE;
    return run_job(argc - 1, argv + 1);
}
