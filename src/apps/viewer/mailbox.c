#include "apps/viewer/mailbox.h"

#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

enum { MAX_NOTICES = 16 };

struct viewer_mailbox {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    void (*wake)(void *);
    void *context;

    viewer_command *commands;
    size_t next, count, capacity;
    bool must_quit; /* after the commands */
    viewer_wish wish;
    bool has_wish, has_look;

    viewer_facts facts;
    viewer_picture picture;
    bool has_facts, has_picture, has_ended;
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

static viewer_notice pop_notice(viewer_mailbox *box)
{
    const viewer_notice first = box->notices[0];
    memmove(box->notices, box->notices + 1, --box->notice_count * sizeof first);
    return first;
}

/* ---- The window's side ---- */

static bool push_command(viewer_mailbox *box, viewer_command command)
{
    if (command.verb == VIEWER_DO_QUIT) return box->must_quit = true;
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

void viewer_wish_for(viewer_mailbox *box, const viewer_wish *wish)
{
    pthread_mutex_lock(&box->lock);
    const bool is_new_look = !viewer_looks_equal(&wish->look, &box->wish.look);
    if (is_new_look || wish->speed != box->wish.speed ||
        memcmp(wish->probe, box->wish.probe, sizeof wish->probe) != 0) {
        box->wish = *wish;
        box->has_wish = true;
        box->has_look |= is_new_look;
        pthread_cond_signal(&box->changed);
    }
    pthread_mutex_unlock(&box->lock);
}

bool viewer_collect(viewer_mailbox *box, viewer_facts *facts, viewer_picture *picture)
{
    pthread_mutex_lock(&box->lock);
    const bool is_new = box->has_facts;
    if (box->has_facts) *facts = box->facts;
    if (box->has_picture) swap_pictures(picture, &box->picture);
    box->has_facts = box->has_picture = false;
    pthread_mutex_unlock(&box->lock);
    return is_new;
}

bool viewer_next_notice(viewer_mailbox *box, viewer_notice *notice)
{
    pthread_mutex_lock(&box->lock);
    const bool has_one = box->notice_count > 0;
    if (has_one) *notice = pop_notice(box);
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

viewer_wish viewer_await(viewer_mailbox *box, double until)
{
    const double at = fmin(until, INT32_MAX);
    const struct timespec deadline = {(time_t)at, (long)((at - floor(at)) * 1e9)};
    pthread_mutex_lock(&box->lock);
    while (!box->has_wish && !has_command(box))
        if (pthread_cond_timedwait(&box->changed, &box->lock, &deadline) != 0) break;
    box->has_wish = box->has_look = false;
    const viewer_wish wish = box->wish;
    pthread_mutex_unlock(&box->lock);
    return wish;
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

bool viewer_is_wanted(viewer_mailbox *box)
{
    pthread_mutex_lock(&box->lock);
    const bool is_wanted = box->has_look || has_command(box);
    pthread_mutex_unlock(&box->lock);
    return is_wanted;
}

void viewer_publish(viewer_mailbox *box, const viewer_facts *facts, viewer_picture *picture)
{
    pthread_mutex_lock(&box->lock);
    const bool is_awake = box->has_facts;
    /* Facts that the window has not collected yet may have told it to drop more. */
    const uint64_t unheard = box->has_facts ? box->facts.stale_from : UINT64_MAX;
    box->facts = *facts;
    if (unheard < facts->stale_from) box->facts.stale_from = unheard;
    box->has_facts = true;
    if (picture) swap_pictures(picture, &box->picture);
    box->has_picture |= picture != NULL;
    pthread_mutex_unlock(&box->lock);
    if (!is_awake) box->wake(box->context);
}

void viewer_notify(viewer_mailbox *box, viewer_tone tone, char *text)
{
    if (!text) return;
    pthread_mutex_lock(&box->lock);
    if (box->notice_count == MAX_NOTICES) free(pop_notice(box).text);
    box->notices[box->notice_count++] = (viewer_notice){tone, text};
    pthread_mutex_unlock(&box->lock);
    box->wake(box->context);
}

void viewer_announce(viewer_mailbox *box, viewer_tone tone, const char *text)
{
    fprintf(stderr, "gridstep: %s\n", text);
    viewer_notify(box, tone, strdup(text));
}

void viewer_end(viewer_mailbox *box)
{
    pthread_mutex_lock(&box->lock);
    box->has_ended = true;
    pthread_mutex_unlock(&box->lock);
    box->wake(box->context);
}
