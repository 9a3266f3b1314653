/* All that a key, a menu or a button can ask for. */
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
    VIEWER_SOLID, /* a gridstep_view_kind, or -1 for the next */
    VIEWER_KEEP_RANGE,
    VIEWER_LINES,
    VIEWER_ARROWS,
    VIEWER_SIDEBAR,
    VIEWER_FULL_SCREEN,
    VIEWER_TOOL,  /* a viewer_tool */
    VIEWER_BRUSH, /* the direction */
    VIEWER_STATE, /* the state */
    VIEWER_SELECT_ALL,
    VIEWER_EDIT_SELECTION, /* a viewer_command_kind */
    VIEWER_TURN,           /* a gridstep_turn */
    VIEWER_NUDGE_X,        /* the direction */
    VIEWER_NUDGE_Y,        /* the direction */
    VIEWER_PASTE,
    VIEWER_EDITOR,
    VIEWER_SAVE_MODEL,
    VIEWER_SAVE,
    VIEWER_RECORD,
    VIEWER_DIALOG, /* a viewer_dialog */
    VIEWER_ESCAPE,
    VIEWER_QUIT
} viewer_action_kind;

typedef struct {
    viewer_action_kind kind;
    int number;
} viewer_action;

typedef enum {
    VIEWER_PEN,
    VIEWER_ERASER,
    VIEWER_LINE_TOOL,
    VIEWER_OUTLINE_TOOL,
    VIEWER_BLOCK_TOOL,
    VIEWER_FLOOD_TOOL, /* the last that paints */
    VIEWER_HAND,
    VIEWER_SELECTOR,
    VIEWER_CUT_TOOL
} viewer_tool;

typedef enum {
    VIEWER_NO_DIALOG,
    VIEWER_HELP,
    VIEWER_COMMANDS,
    VIEWER_EXAMPLES,
    VIEWER_RULE_PROMPT,
    VIEWER_STEP_PROMPT,
    VIEWER_OPEN_FILE,
    VIEWER_SAVE_FILE,
    VIEWER_SAVE_MODEL_FILE,
    VIEWER_SAVE_FILM_FILE,
    VIEWER_QUESTION
} viewer_dialog;

#endif
