#include "apps/viewer/window/watcher.h"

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

/* An editor may save a file in several writes, so it is read only after this long without one. */
#define QUIET_SECONDS 0.08

struct viewer_watcher {
    pthread_t thread;
    bool has_thread;
    void (*wake)(void);
    sigset_t old_mask;
    int event_fd, changes, watch;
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

bool viewer_watcher_create(viewer_watcher **out, gridstep_error *err)
{
    viewer_watcher *s = *out = calloc(1, sizeof *s);
    if (!s) return base_out_of_memory(err);
    pthread_mutex_init(&s->lock, NULL);
    catch_hang_up();
    sigset_t own;
    sigemptyset(&own);
    sigaddset(&own, SIGINT);
    sigaddset(&own, SIGTERM);
    sigaddset(&own, SIGHUP);
    pthread_sigmask(SIG_BLOCK, &own, &s->old_mask);
    s->watch = -1;
    s->changes = inotify_init1(IN_CLOEXEC | IN_NONBLOCK);
    s->event_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    return s->event_fd >= 0 || base_fail(err, GRIDSTEP_IO, "cannot wait: %s", strerror(errno));
}

static bool read_changes(viewer_watcher *s)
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

static void *watch_loop(void *watcher)
{
    viewer_watcher *s = watcher;
    const struct timespec quiet = {0, (long)(QUIET_SECONDS * 1e9)};
    struct pollfd sources[] = {{s->event_fd, POLLIN}, {s->changes, POLLIN}};
    for (double saved_at = INFINITY; !s->must_stop;) {
        ppoll(sources, 2, isinf(saved_at) ? NULL : &quiet, &s->old_mask);
        eventfd_t notifications = 0;
        eventfd_read(s->event_fd, &notifications);
        if (sources[1].revents && read_changes(s)) saved_at = base_now();
        const bool has_settled = base_now() - saved_at >= QUIET_SECONDS;
        if (has_settled) {
            s->has_changed = true;
            saved_at = INFINITY;
        }
        if (notifications || has_settled || cli_signal()) s->wake();
    }
    return NULL;
}

void viewer_watcher_notify(void *watcher)
{
    eventfd_write(((viewer_watcher *)watcher)->event_fd, 1);
}

bool viewer_watcher_start(viewer_watcher *watcher, void (*wake)(void), gridstep_error *err)
{
    watcher->wake = wake;
    const int failure = pthread_create(&watcher->thread, NULL, watch_loop, watcher);
    watcher->has_thread = !failure;
    return !failure ||
           base_fail(err, GRIDSTEP_NO_MEMORY, "cannot start a thread: %s", strerror(failure));
}

void viewer_watcher_destroy(viewer_watcher *watcher)
{
    if (!watcher) return;
    if (watcher->has_thread) {
        watcher->must_stop = true;
        viewer_watcher_notify(watcher);
        pthread_join(watcher->thread, NULL);
    }
    if (watcher->event_fd >= 0) close(watcher->event_fd);
    if (watcher->changes >= 0) close(watcher->changes);
    pthread_mutex_destroy(&watcher->lock);
    free(watcher);
}

/* The folder is watched, since many editors save by putting a new file in the old one's place. */
bool viewer_watcher_watch(viewer_watcher *watcher, const char *path)
{
    viewer_watcher *s = watcher;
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

bool viewer_watcher_saw_change(viewer_watcher *watcher)
{
    return atomic_exchange(&watcher->has_changed, false);
}
