#include "backends/distributed/threads.h"

#include <assert.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "backends/distributed/requests.h"

typedef struct {
    gridstep_comm comm;
    slab_threads *all;
    pthread_t thread;

    /* The exchange that it is in, if any. */
    const gridstep_message *messages;
    size_t count, waiting;
    size_t next[SLAB_MAX_THREADS][2]; /* by peer and direction: the earlier ones have been moved */
} thread_rank;

struct slab_threads {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    runtime_overrides tuning;
    int started; /* ranks, with the first */
    int voters, polls;
    bool votes, verdict;
    thread_rank ranks[];
};

/* The oldest message that waits to go this way, or NULL. */
static const gridstep_message *next_message(thread_rank *own, int peer, bool is_outgoing)
{
    for (size_t *i = &own->next[peer][is_outgoing]; *i < own->count; ++*i)
        if (own->messages[*i].peer == peer && own->messages[*i].is_outgoing == is_outgoing)
            return &own->messages[*i];
    return NULL;
}

static void move_messages(thread_rank *from, thread_rank *to)
{
    for (;;) {
        const gridstep_message *sent = next_message(from, to->comm.rank, true),
                               *received = next_message(to, from->comm.rank, false);
        if (!sent || !received) return;
        assert(sent->size == received->size);
        memcpy(received->bytes, sent->bytes, sent->size);
        from->next[to->comm.rank][true]++;
        to->next[from->comm.rank][false]++;
        from->waiting--;
        to->waiting--;
    }
}

static void exchange(void *user, const gridstep_message *messages, size_t count)
{
    thread_rank *own = user;
    slab_threads *all = own->all;
    pthread_mutex_lock(&all->lock);
    own->messages = messages;
    own->count = own->waiting = count;
    memset(own->next, 0, sizeof own->next);
    for (int peer = 0; peer < own->comm.ranks; peer++) {
        move_messages(own, &all->ranks[peer]);
        move_messages(&all->ranks[peer], own);
    }
    pthread_cond_broadcast(&all->changed);
    while (own->waiting) pthread_cond_wait(&all->changed, &all->lock);
    own->count = 0;
    pthread_mutex_unlock(&all->lock);
}

static bool any(void *user, bool value)
{
    const thread_rank *own = user;
    slab_threads *all = own->all;
    pthread_mutex_lock(&all->lock);
    const int poll = all->polls;
    all->votes |= value;
    if (++all->voters == own->comm.ranks) {
        all->verdict = all->votes;
        all->votes = false;
        all->voters = 0;
        all->polls++;
        pthread_cond_broadcast(&all->changed);
    }
    while (all->polls == poll) pthread_cond_wait(&all->changed, &all->lock);
    const bool verdict = all->verdict;
    pthread_mutex_unlock(&all->lock);
    return verdict;
}

static void *serve(void *context)
{
    const thread_rank *own = context;
    slab_serve(&own->comm, own->all->tuning);
    return NULL;
}

/* Each rank counts as alone on its machine, and so takes the same device. */
bool slab_threads_start(int ranks, runtime_overrides tuning, slab_threads **threads,
                        gridstep_error *err)
{
    assert(ranks <= SLAB_MAX_THREADS);
    slab_threads *all = *threads = malloc(sizeof *all + (size_t)ranks * sizeof *all->ranks);
    if (!all) return base_out_of_memory(err);
    *all = (slab_threads){.lock = PTHREAD_MUTEX_INITIALIZER,
                          .changed = PTHREAD_COND_INITIALIZER,
                          .tuning = tuning,
                          .started = 1};
    for (int rank = 0; rank < ranks; rank++)
        all->ranks[rank] = (thread_rank){.comm = {.rank = rank,
                                                  .ranks = ranks,
                                                  .local_ranks = 1,
                                                  .exchange = exchange,
                                                  .any = any,
                                                  .user = &all->ranks[rank]},
                                         .all = all};
    for (; all->started < ranks; all->started++) {
        thread_rank *own = &all->ranks[all->started];
        if (pthread_create(&own->thread, NULL, serve, own) != 0)
            return base_fail(err, GRIDSTEP_NO_MEMORY, "cannot start a thread for each slab");
    }
    return true;
}

const gridstep_comm *slab_threads_comm(const slab_threads *threads)
{
    return &threads->ranks[0].comm;
}

void slab_threads_end(slab_threads *threads)
{
    if (!threads) return;
    gridstep_comm started = threads->ranks[0].comm;
    started.ranks = threads->started;
    gridstep_comm_dismiss(&started);
    for (int rank = 1; rank < threads->started; rank++)
        pthread_join(threads->ranks[rank].thread, NULL);
    pthread_cond_destroy(&threads->changed);
    pthread_mutex_destroy(&threads->lock);
    free(threads);
}
