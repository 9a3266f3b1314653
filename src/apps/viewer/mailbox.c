#include "apps/viewer/mailbox.h"

#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "apps/cli/cli.h"
#include "apps/cli/options.h"
#include "base/memory.h"

enum { MAX_ERRORS = 10, MAX_NOTICES = MAX_ERRORS + VIEWER_PREVIEW + 1 };

struct viewer_mailbox {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    void (*wake)(void *);
    void *context;

    viewer_command *commands;
    size_t next, count, capacity;
    bool must_quit; /* after the commands */
    viewer_settings settings;
    bool has_settings, has_view;

    viewer_info info;
    viewer_picture picture;
    bool has_info, has_picture, has_ended;
    viewer_notice notices[MAX_NOTICES];
    size_t notice_count;
};

viewer_mailbox *viewer_mailbox_create(void (*wake)(void *), void *context)
{
    viewer_mailbox *box = calloc(1, sizeof *box);
    if (!box) return NULL;
    box->wake = wake;
    box->context = context;
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(&box->changed, &attributes);
    pthread_condattr_destroy(&attributes);
    pthread_mutex_init(&box->lock, NULL);
    return box;
}

void viewer_mailbox_destroy(viewer_mailbox *box)
{
    if (!box) return;
    for (size_t i = box->next; i < box->count; i++) free(box->commands[i].text);
    for (size_t i = 0; i < box->notice_count; i++) free(box->notices[i].text);
    free(box->commands);
    free(box->picture.pixels);
    pthread_cond_destroy(&box->changed);
    pthread_mutex_destroy(&box->lock);
    free(box);
}

static void swap_pictures(viewer_picture *a, viewer_picture *b)
{
    const viewer_picture held = *a;
    *a = *b;
    *b = held;
}

static bool has_command(const viewer_mailbox *box)
{
    return box->next < box->count || box->must_quit;
}

static viewer_notice take_notice(viewer_mailbox *box, size_t at)
{
    const viewer_notice taken = box->notices[at];
    memmove(box->notices + at, box->notices + at + 1, (--box->notice_count - at) * sizeof taken);
    return taken;
}

/* ---- The window's side ---- */

static bool push_command(viewer_mailbox *box, viewer_command command)
{
    if (command.kind == VIEWER_DO_QUIT) return box->must_quit = true;
    if (box->next == box->count) box->next = box->count = 0;
    viewer_command *grown = base_grow(box->commands, &box->capacity, box->count + 1, sizeof *grown);
    if (!grown) return false;
    box->commands = grown;
    grown[box->count++] = command;
    return true;
}

bool viewer_send(viewer_mailbox *box, viewer_command command)
{
    pthread_mutex_lock(&box->lock);
    const bool ok = push_command(box, command);
    pthread_cond_signal(&box->changed);
    pthread_mutex_unlock(&box->lock);
    if (!ok) free(command.text);
    return ok;
}

void viewer_send_settings(viewer_mailbox *box, const viewer_settings *settings)
{
    pthread_mutex_lock(&box->lock);
    const bool is_new_view = !viewer_views_equal(&settings->view, &box->settings.view);
    if (is_new_view || settings->speed != box->settings.speed ||
        memcmp(settings->probe, box->settings.probe, sizeof settings->probe) != 0) {
        box->settings = *settings;
        box->has_settings = true;
        box->has_view |= is_new_view;
        pthread_cond_signal(&box->changed);
    }
    pthread_mutex_unlock(&box->lock);
}

bool viewer_collect(viewer_mailbox *box, viewer_info *info, viewer_picture *picture)
{
    pthread_mutex_lock(&box->lock);
    const bool is_new = box->has_info;
    if (box->has_info) *info = box->info;
    if (box->has_picture) swap_pictures(picture, &box->picture);
    box->has_info = box->has_picture = false;
    pthread_mutex_unlock(&box->lock);
    return is_new;
}

bool viewer_next_notice(viewer_mailbox *box, viewer_notice *notice)
{
    pthread_mutex_lock(&box->lock);
    const bool has_one = box->notice_count > 0;
    if (has_one) *notice = take_notice(box, 0);
    pthread_mutex_unlock(&box->lock);
    return has_one;
}

bool viewer_has_ended(viewer_mailbox *box)
{
    pthread_mutex_lock(&box->lock);
    const bool has_ended = box->has_ended;
    pthread_mutex_unlock(&box->lock);
    return has_ended;
}

/* ---- The worker's side ---- */

viewer_settings viewer_wait_for_input(viewer_mailbox *box, double until)
{
    const double at = fmin(until, INT32_MAX);
    const struct timespec deadline = {(time_t)at, (long)((at - floor(at)) * 1e9)};
    pthread_mutex_lock(&box->lock);
    while (!box->has_settings && !has_command(box))
        if (pthread_cond_timedwait(&box->changed, &box->lock, &deadline) != 0) break;
    box->has_settings = box->has_view = false;
    const viewer_settings settings = box->settings;
    pthread_mutex_unlock(&box->lock);
    return settings;
}

bool viewer_next_command(viewer_mailbox *box, viewer_command *command)
{
    pthread_mutex_lock(&box->lock);
    const bool has_one = has_command(box);
    *command =
        box->next < box->count ? box->commands[box->next++] : (viewer_command){VIEWER_DO_QUIT};
    pthread_mutex_unlock(&box->lock);
    return has_one;
}

bool viewer_peek(viewer_mailbox *box, viewer_command_kind *kind)
{
    pthread_mutex_lock(&box->lock);
    const bool has_one = has_command(box);
    *kind = box->next < box->count ? box->commands[box->next].kind : VIEWER_DO_QUIT;
    pthread_mutex_unlock(&box->lock);
    return has_one;
}

bool viewer_has_input(viewer_mailbox *box)
{
    pthread_mutex_lock(&box->lock);
    const bool is_wanted = box->has_view || has_command(box);
    pthread_mutex_unlock(&box->lock);
    return is_wanted;
}

void viewer_publish(viewer_mailbox *box, const viewer_info *info, viewer_picture *picture)
{
    pthread_mutex_lock(&box->lock);
    const bool is_awake = box->has_info;
    /* Info that the window has not collected yet may have an earlier stale_from, which must be
     * kept. */
    const uint64_t uncollected = box->has_info ? box->info.stale_from : UINT64_MAX;
    box->info = *info;
    if (uncollected < info->stale_from) box->info.stale_from = uncollected;
    box->has_info = true;
    if (picture) swap_pictures(picture, &box->picture);
    box->has_picture |= picture != NULL;
    pthread_mutex_unlock(&box->lock);
    if (!is_awake) box->wake(box->context);
}

void viewer_post(viewer_mailbox *box, viewer_notice notice)
{
    if (!notice.text) return;
    pthread_mutex_lock(&box->lock);
    /* Only errors add up. Any other notice outdates the last of its kind. */
    size_t oldest = 0;
    while (oldest < box->notice_count && box->notices[oldest].kind != notice.kind) oldest++;
    if (oldest < box->notice_count &&
        (notice.kind != VIEWER_ERROR || box->notice_count >= MAX_ERRORS))
        free(take_notice(box, oldest).text);
    box->notices[box->notice_count++] = notice;
    pthread_mutex_unlock(&box->lock);
    box->wake(box->context);
}

void viewer_notify(viewer_mailbox *box, viewer_notice_kind kind, char *text)
{
    viewer_post(box, (viewer_notice){kind, kind == VIEWER_ERROR ? cli_name_options(text) : text});
}

void viewer_notify_and_print(viewer_mailbox *box, viewer_notice_kind kind, const char *text)
{
    cli_print_message("", text);
    viewer_notify(box, kind, strdup(text));
}

void viewer_end(viewer_mailbox *box)
{
    pthread_mutex_lock(&box->lock);
    box->has_ended = true;
    pthread_mutex_unlock(&box->lock);
    box->wake(box->context);
}
