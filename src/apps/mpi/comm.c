/* MPI's own handler ends the job on any error, so no call's result is looked at. */
#include "apps/mpi/comm.h"

#include <mpi.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "apps/cli/cli.h"
#include "apps/cli/signals.h"
#include "base/clock.h"
#include "base/numbers.h"

/* MPI counts bytes in an int. */
enum { LARGEST_MESSAGE = 1 << 30 };

/* MPI_Wait spins, on a core that a CPU device or another rank could use. But a large message may
 * progress only while both ends poll it. So this spins for as long as the bytes should take, and
 * then sleeps between polls for a sixteenth of the time so far. */
static void wait_for(MPI_Request *requests, int count, size_t bytes)
{
    const double start = base_now(), spin_seconds = 100e-6 + (double)bytes / 2e9;
    for (;;) {
        int is_done;
        MPI_Testall(count, requests, &is_done, MPI_STATUSES_IGNORE);
        if (is_done) return;
        const double waited = base_now() - start;
        if (waited > spin_seconds)
            nanosleep(&(struct timespec){.tv_nsec = (long)BASE_MIN(waited / 16 * 1e9, 1e6)}, NULL);
    }
}

static void exchange(void *user, const gridstep_message *messages, size_t count)
{
    (void)user;
    size_t bytes = 0;
    for (size_t i = 0; i < count; i++) bytes += messages[i].size;
    MPI_Request *requests = calloc(count + bytes / LARGEST_MESSAGE + 1, sizeof(MPI_Request)),
                *next = requests;
    if (!requests) {
        fputs("gridstep: out of memory\n", stderr);
        MPI_Abort(MPI_COMM_WORLD, CLI_EXIT_SYSTEM);
        return;
    }
    for (const gridstep_message *p = messages; p < messages + count; p++) {
        for (size_t at = 0; at < p->size; at += LARGEST_MESSAGE) {
            const int size = (int)BASE_MIN(p->size - at, LARGEST_MESSAGE);
            if (p->is_outgoing)
                MPI_Isend((char *)p->bytes + at, size, MPI_BYTE, p->peer, 0, MPI_COMM_WORLD,
                          next++);
            else
                MPI_Irecv((char *)p->bytes + at, size, MPI_BYTE, p->peer, 0, MPI_COMM_WORLD,
                          next++);
        }
    }
    wait_for(requests, (int)(next - requests), bytes);
    free((void *)requests);
}

/* A signal to any rank also counts as true, and rank 0 acts as if it had received the signal. */
static bool any(void *user, bool is_set)
{
    const gridstep_comm *comm = user;
    int own[] = {is_set, cli_signal()}, all[2];
    MPI_Request request;
    MPI_Iallreduce(own, all, 2, MPI_INT, MPI_MAX, MPI_COMM_WORLD, &request);
    wait_for(&request, 1, 0);
    MPI_Wait(&request, MPI_STATUS_IGNORE); /* returns at once, and satisfies the analyser */
    if (comm->rank == 0 && all[1] && !cli_signal()) raise(all[1]);
    return all[0] || all[1];
}

bool mpi_join(gridstep_comm *comm, gridstep_error *err)
{
    *comm = (gridstep_comm){.exchange = exchange, .any = any, .user = comm};
    int threads;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_SERIALIZED, &threads);
    MPI_Comm_rank(MPI_COMM_WORLD, &comm->rank);
    MPI_Comm_size(MPI_COMM_WORLD, &comm->ranks);
    MPI_Comm machine;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    MPI_Comm_rank(machine, &comm->local_rank);
    MPI_Comm_size(machine, &comm->local_ranks);
    MPI_Comm_free(&machine);
    return threads >= MPI_THREAD_SERIALIZED ||
           base_fail(err, GRIDSTEP_DEVICE, "this MPI was built without support for threads");
}

void mpi_leave(void)
{
    MPI_Finalize();
}
