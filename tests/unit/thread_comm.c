#include "thread_comm.h"

#include <pthread.h>

#include "backends/distributed/requests.h"
#include "check.h"

enum { MAX_POSTED = 256 };

typedef struct {
    gridstep_comm comm;
    runtime_overrides tuning;
    pthread_t thread;
} member;

typedef struct {
    gridstep_message message;
    int rank;
} posting;

static struct {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    member members[THREAD_COMM_MAX_RANKS];
    posting posted[MAX_POSTED]; /* that wait for their other end, the oldest first */
    size_t posted_count, waiting[THREAD_COMM_MAX_RANKS];
    int voters, polls;
    bool votes, verdict;
} job = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER};

static void post(int rank, gridstep_message own)
{
    for (posting *p = job.posted; p < job.posted + job.posted_count; p++) {
        const gridstep_message other = p->message;
        if (p->rank != own.peer || other.peer != rank || other.is_outgoing == own.is_outgoing)
            continue;
        if (other.size != own.size) abort();
        memcpy((own.is_outgoing ? other : own).bytes, (own.is_outgoing ? own : other).bytes,
               own.size);
        job.waiting[p->rank]--;
        memmove(p, p + 1, (size_t)(job.posted + --job.posted_count - p) * sizeof *p);
        return;
    }
    if (job.posted_count == MAX_POSTED) abort();
    job.posted[job.posted_count++] = (posting){own, rank};
    job.waiting[rank]++;
}

static void exchange(void *user, const gridstep_message *messages, size_t count)
{
    const int rank = ((const gridstep_comm *)user)->rank;
    pthread_mutex_lock(&job.lock);
    for (size_t i = 0; i < count; i++) post(rank, messages[i]);
    pthread_cond_broadcast(&job.changed);
    while (job.waiting[rank]) pthread_cond_wait(&job.changed, &job.lock);
    pthread_mutex_unlock(&job.lock);
}

static bool any(void *user, bool value)
{
    pthread_mutex_lock(&job.lock);
    const int poll = job.polls;
    job.votes |= value;
    if (++job.voters == ((const gridstep_comm *)user)->ranks) {
        job.verdict = job.votes;
        job.votes = false;
        job.voters = 0;
        job.polls++;
        pthread_cond_broadcast(&job.changed);
    }
    while (job.polls == poll) pthread_cond_wait(&job.changed, &job.lock);
    const bool verdict = job.verdict;
    pthread_mutex_unlock(&job.lock);
    return verdict;
}

static void *serve(void *context)
{
    const member *m = context;
    slab_serve(&m->comm, m->tuning);
    return NULL;
}

const gridstep_comm *thread_comm_start(int ranks, runtime_overrides tuning)
{
    for (int rank = ranks; rank--;) {
        member *m = &job.members[rank];
        *m = (member){{rank, ranks, rank, ranks, exchange, any, &m->comm}, tuning};
        if (rank) assert_int_equal(pthread_create(&m->thread, NULL, serve, m), 0);
    }
    return &job.members[0].comm;
}

void thread_comm_end(void)
{
    gridstep_comm_dismiss(&job.members[0].comm);
    for (int rank = 1; rank < job.members[0].comm.ranks; rank++)
        pthread_join(job.members[rank].thread, NULL);
    assert_int_equal(job.posted_count, 0);
}
