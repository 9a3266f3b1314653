/* What the window and the worker share. Its lock is held only to copy or swap, so the window never
 * waits for the device. */
#ifndef VIEWER_MAILBOX_H
#define VIEWER_MAILBOX_H

#include "apps/viewer/messages.h"
#include "base/error.h"

typedef struct viewer_mailbox viewer_mailbox;

/* Any thread may call `wake` to have the window collect updates. NULL if memory ran out. */
viewer_mailbox *viewer_mailbox_create(void (*wake)(void *), void *context);
void viewer_mailbox_destroy(viewer_mailbox *box);

/* ---- The window's side ---- */

/* Takes the command's text. False if memory ran out, which it cannot for VIEWER_DO_QUIT. */
bool viewer_send(viewer_mailbox *box, viewer_command command);
void viewer_send_settings(viewer_mailbox *box, const viewer_settings *settings);

/* Updates the info and the picture, if there are newer ones. */
bool viewer_collect(viewer_mailbox *box, viewer_info *info, viewer_picture *picture);
bool viewer_next_notice(viewer_mailbox *box, viewer_notice *notice);
bool viewer_has_ended(viewer_mailbox *box);

/* ---- The worker's side ---- */

/* Sleeps until there is a command or new settings, or until a time of base_now, which may be
 * infinite. Returns the latest settings. */
viewer_settings viewer_wait_for_input(viewer_mailbox *box, double until);
bool viewer_next_command(viewer_mailbox *box, viewer_command *command);

/* Gives the kind of the next command, and leaves it there. False if there is none. */
bool viewer_peek(viewer_mailbox *box, viewer_command_kind *kind);

/* Whether a command or a new view is waiting. */
bool viewer_has_input(viewer_mailbox *box);

/* Publishes the info. Swaps the picture, unless it is NULL, for an unused one. */
void viewer_publish(viewer_mailbox *box, const viewer_info *info, viewer_picture *picture);

/* Both take the text, which may be NULL. */
void viewer_post(viewer_mailbox *box, viewer_notice notice);
void viewer_notify(viewer_mailbox *box, viewer_notice_kind kind, char *text);

/* Shows a message both in the window and on standard error. */
void viewer_notify_and_print(viewer_mailbox *box, viewer_notice_kind kind, const char *text);

void viewer_end(viewer_mailbox *box);

#endif
