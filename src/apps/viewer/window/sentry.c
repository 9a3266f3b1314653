#include "apps/viewer/window/sentry.h"

#include <errno.h>
#include <limits.h>
#include <math.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/inotify.h>
#include <unistd.h>

#include "apps/cli/signals.h"
#include "base/clock.h"

/* An editor may write a file in several goes, so it is read once it has been left for this long. */
#define QUIET_SECONDS 0.08

struct viewer_sentry {
    pthread_t thread;
    bool has_thread;
    void (*wake)(void);
    sigset_t usual_mask;
    int bell, changes, watch;
    pthread_mutex_t lock;
    char name[NAME_MAX + 1]; /* under the lock */
    atomic_bool has_changed, must_stop;
};

/* A terminal that closes ends the session as SIGTERM does, so that no edit is lost. */
static void catch_hang_up(void)
{
    struct sigaction action;
    if (sigaction(SIGHUP, NULL, &action) == 0 && action.sa_handler == SIG_DFL &&
        sigaction(SIGTERM, NULL, &action) == 0)
        sigaction(SIGHUP, &action, NULL);
}

bool viewer_sentry_create(viewer_sentry **out, gridstep_error *err)
{
    viewer_sentry *s = *out = calloc(1, sizeof *s);
    if (!s) return base_out_of_memory(err);
    pthread_mutex_init(&s->lock, NULL);
    catch_hang_up();
    sigset_t own;
    sigemptyset(&own);
    sigaddset(&own, SIGINT);
    sigaddset(&own, SIGTERM);
    sigaddset(&own, SIGHUP);
    pthread_sigmask(SIG_BLOCK, &own, &s->usual_mask);
    s->watch = -1;
    s->changes = inotify_init1(IN_CLOEXEC | IN_NONBLOCK);
    s->bell = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    return s->bell >= 0 || base_fail(err, GRIDSTEP_IO, "cannot wait: %s", strerror(errno));
}

static bool read_changes(viewer_sentry *s)
{
    _Alignas(struct inotify_event) char events[4096];
    const ssize_t size = read(s->changes, events, sizeof events);
    bool is_ours = false;
    pthread_mutex_lock(&s->lock);
    for (ssize_t at = 0; at < size;) {
        const struct inotify_event *event = (const void *)(events + at);
        is_ours |= event->len && strcmp(event->name, s->name) == 0;
        at += (ssize_t)(sizeof *event + event->len);
    }
    pthread_mutex_unlock(&s->lock);
    return is_ours;
}

static void *stand_guard(void *sentry)
{
    viewer_sentry *s = sentry;
    const struct timespec quiet = {0, (long)(QUIET_SECONDS * 1e9)};
    struct pollfd sources[] = {{s->bell, POLLIN}, {s->changes, POLLIN}};
    for (double saved_at = INFINITY; !s->must_stop;) {
        ppoll(sources, 2, isinf(saved_at) ? NULL : &quiet, &s->usual_mask);
        eventfd_t rings = 0;
        eventfd_read(s->bell, &rings);
        if (sources[1].revents && read_changes(s)) saved_at = base_now();
        const bool has_settled = base_now() - saved_at >= QUIET_SECONDS;
        if (has_settled) {
            s->has_changed = true;
            saved_at = INFINITY;
        }
        if (rings || has_settled || cli_signal()) s->wake();
    }
    return NULL;
}

void viewer_sentry_ring(void *sentry)
{
    eventfd_write(((viewer_sentry *)sentry)->bell, 1);
}

bool viewer_sentry_start(viewer_sentry *sentry, void (*wake)(void), gridstep_error *err)
{
    sentry->wake = wake;
    const int failure = pthread_create(&sentry->thread, NULL, stand_guard, sentry);
    sentry->has_thread = !failure;
    return !failure ||
           base_fail(err, GRIDSTEP_NO_MEMORY, "cannot start a thread: %s", strerror(failure));
}

void viewer_sentry_destroy(viewer_sentry *sentry)
{
    if (!sentry) return;
    if (sentry->has_thread) {
        sentry->must_stop = true;
        viewer_sentry_ring(sentry);
        pthread_join(sentry->thread, NULL);
    }
    if (sentry->bell >= 0) close(sentry->bell);
    if (sentry->changes >= 0) close(sentry->changes);
    pthread_mutex_destroy(&sentry->lock);
    free(sentry);
}

/* The folder is watched, since many editors save by putting a new file in the old one's place. */
bool viewer_sentry_watch(viewer_sentry *sentry, const char *path)
{
    viewer_sentry *s = sentry;
    if (s->watch >= 0) inotify_rm_watch(s->changes, s->watch);
    s->watch = -1;
    char folder[PATH_MAX];
    char *slash = *path && realpath(path, folder) ? strrchr(folder, '/') : NULL;
    if (!slash) return !*path;
    pthread_mutex_lock(&s->lock);
    strncpy(s->name, slash + 1, NAME_MAX);
    pthread_mutex_unlock(&s->lock);
    slash[1] = '\0';
    s->watch = inotify_add_watch(s->changes, folder, IN_CLOSE_WRITE | IN_MOVED_TO);
    return s->watch >= 0;
}

bool viewer_sentry_saw_change(viewer_sentry *sentry)
{
    return atomic_exchange(&sentry->has_changed, false);
}
