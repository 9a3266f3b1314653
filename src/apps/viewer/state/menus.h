/* The one table of actions, from which the keys, the menus, the command palette, the buttons' tips
 * and the list of keys are all made. */
#ifndef VIEWER_MENUS_H
#define VIEWER_MENUS_H

#include "apps/viewer/state/ui.h"

enum {
    VIEWER_FOR_RULES = 1 << 0,
    VIEWER_FOR_MODELS = 1 << 1,
    VIEWER_FOR_3D = 1 << 2,
    VIEWER_REPEATS = 1 << 3,      /* while its key is held down */
    VIEWER_WHILE_TYPING = 1 << 4, /* its key works in a dialog or a text field too */
    VIEWER_STARTS_GROUP = 1 << 5,
    VIEWER_UNLISTED = 1 << 6 /* in the menus, though the command palette has it */
};

typedef struct {
    const char *menu, *label;
    const char *keys; /* such as "Ctrl+Y Ctrl+Shift+Z"; the first is the one to show */
    viewer_action action;
    unsigned flags;
} viewer_menu_item;

/* In the menus' order. Ends with a row that has no menu. */
extern const viewer_menu_item viewer_menu_items[];

/* Each is NULL if there is none. */
const viewer_menu_item *viewer_item_for_key(const char *key);
const viewer_menu_item *viewer_item_for_action(viewer_action action);

/* Whether it suits what is open. */
bool viewer_item_applies(const viewer_ui *ui, const viewer_menu_item *item);

/* Whether it is a switch that is on. */
bool viewer_is_on(const viewer_ui *ui, viewer_action action);

#endif
