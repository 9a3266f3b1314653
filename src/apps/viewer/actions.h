/* All that a key or a control can ask for. */
#ifndef VIEWER_ACTIONS_H
#define VIEWER_ACTIONS_H

/* The comments name what an action's number means. */
typedef enum {
    VIEWER_NOTHING,
    VIEWER_COMMAND, /* a viewer_command_kind without arguments */
    VIEWER_RUN,
    VIEWER_SPEED, /* levels faster */
    VIEWER_FIT,
    VIEWER_FOLLOW,
    VIEWER_ZOOM,    /* octaves nearer */
    VIEWER_PAN_X,   /* the direction */
    VIEWER_PAN_Y,   /* the direction */
    VIEWER_PALETTE, /* the direction */
    VIEWER_FIELD,   /* the direction */
    VIEWER_SLICE,   /* the direction */
    VIEWER_SLICE_AXIS,
    VIEWER_KEEP_RANGE,
    VIEWER_LINES,
    VIEWER_CARDS,
    VIEWER_FULL_SCREEN,
    VIEWER_TOOL,  /* a viewer_tool */
    VIEWER_BRUSH, /* the direction */
    VIEWER_STATE, /* the state */
    VIEWER_SELECT_ALL,
    VIEWER_EDIT_SELECTION, /* a viewer_command_kind */
    VIEWER_PASTE,
    VIEWER_DIALOG,  /* a viewer_dialog */
    VIEWER_EXAMPLE, /* its index */
    VIEWER_ESCAPE,
    VIEWER_QUIT,

    /* These are dragged. */
    VIEWER_SLIDE_PARAMETER, /* its index */
    VIEWER_SLIDE_SLICE,
    VIEWER_SLIDE_PEN_VALUE
} viewer_action_kind;

typedef struct {
    viewer_action_kind kind;
    int number;
} viewer_action;

typedef enum { VIEWER_PEN, VIEWER_ERASER, VIEWER_HAND, VIEWER_SELECTOR } viewer_tool;

typedef enum {
    VIEWER_NO_DIALOG,
    VIEWER_HELP,
    VIEWER_EXAMPLES,
    VIEWER_RULE_PROMPT,
    VIEWER_OPEN_PROMPT
} viewer_dialog;

#endif
