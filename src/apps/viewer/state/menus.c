#include "apps/viewer/state/menus.h"

enum {
    RULES = VIEWER_FOR_RULES,
    MODELS = VIEWER_FOR_MODELS,
    SOLIDS = VIEWER_FOR_3D,
    REPEATS = VIEWER_REPEATS,
    TYPING = VIEWER_WHILE_TYPING,
    GROUP = VIEWER_STARTS_GROUP,
    UNLISTED = VIEWER_UNLISTED,
    ALL_THE_WAY = 100
};

/* clang-format off */
const viewer_menu_item viewer_menu_items[] = {
    {"File", "Open…", "Ctrl+O", {VIEWER_DIALOG, VIEWER_OPEN_FILE}, TYPING},
    {"File", "Examples…", "E", {VIEWER_DIALOG, VIEWER_EXAMPLES}},
    {"File", "Save", "Ctrl+S", {VIEWER_SAVE}, GROUP | TYPING},
    {"File", "Save as…", "Ctrl+Shift+S", {VIEWER_DIALOG, VIEWER_SAVE_FILE}},
    {"File", "Save a picture of the view", "Ctrl+P", {VIEWER_COMMAND, VIEWER_DO_PICTURE}},
    {"File", "Record a film…", "F9", {VIEWER_RECORD}},
    {"File", "Quit", "Ctrl+Q Ctrl+W", {VIEWER_QUIT}, GROUP | TYPING},

    {"Edit", "Undo", "Ctrl+Z", {VIEWER_COMMAND, VIEWER_DO_UNDO}, REPEATS},
    {"Edit", "Redo", "Ctrl+Y Ctrl+Shift+Z", {VIEWER_COMMAND, VIEWER_DO_REDO}, REPEATS},
    {"Edit", "Cut", "Ctrl+X", {VIEWER_EDIT_SELECTION, VIEWER_DO_CUT}, RULES | GROUP},
    {"Edit", "Copy as RLE", "Ctrl+C", {VIEWER_EDIT_SELECTION, VIEWER_DO_COPY}, RULES},
    {"Edit", "Paste", "Ctrl+V", {VIEWER_PASTE}, RULES},
    {"Edit", "Clear the selection", "Delete Backspace", {VIEWER_EDIT_SELECTION, VIEWER_DO_ERASE}, RULES},
    {"Edit", "Select all", "Ctrl+A", {VIEWER_SELECT_ALL}, RULES},
    {"Edit", "Deselect or cancel", "Escape", {VIEWER_ESCAPE}, TYPING},
    {"Edit", "Turn clockwise", ">", {VIEWER_TURN, GRIDSTEP_CLOCKWISE}, RULES | GROUP},
    {"Edit", "Turn anticlockwise", "<", {VIEWER_TURN, GRIDSTEP_ANTICLOCKWISE}, RULES},
    {"Edit", "Flip left to right", "H", {VIEWER_TURN, GRIDSTEP_FLIP_X}, RULES},
    {"Edit", "Flip top to bottom", "Y", {VIEWER_TURN, GRIDSTEP_FLIP_Y}, RULES},
    {"Edit", "Fill at random", "Ctrl+5", {VIEWER_EDIT_SELECTION, VIEWER_DO_FILL}, RULES},
    {"Edit", "Identify", "Ctrl+I", {VIEWER_EDIT_SELECTION, VIEWER_DO_IDENTIFY}, RULES | GROUP},
    {"Edit", "Move the selection left", "Ctrl+Left", {VIEWER_NUDGE_X, -1}, RULES | REPEATS | UNLISTED},
    {"Edit", "Move the selection right", "Ctrl+Right", {VIEWER_NUDGE_X, 1}, RULES | REPEATS | UNLISTED},
    {"Edit", "Move the selection up", "Ctrl+Up", {VIEWER_NUDGE_Y, -1}, RULES | REPEATS | UNLISTED},
    {"Edit", "Move the selection down", "Ctrl+Down", {VIEWER_NUDGE_Y, 1}, RULES | REPEATS | UNLISTED},

    {"Tools", "Pen", "D F2", {VIEWER_TOOL, VIEWER_PEN}},
    {"Tools", "Eraser", "X", {VIEWER_TOOL, VIEWER_ERASER}},
    {"Tools", "Line", "J", {VIEWER_TOOL, VIEWER_LINE_TOOL}},
    {"Tools", "Rectangle", "O", {VIEWER_TOOL, VIEWER_OUTLINE_TOOL}},
    {"Tools", "Filled rectangle", "Shift+O", {VIEWER_TOOL, VIEWER_BLOCK_TOOL}},
    {"Tools", "Flood fill", "U", {VIEWER_TOOL, VIEWER_FLOOD_TOOL}},
    {"Tools", "Move the view", "M F5", {VIEWER_TOOL, VIEWER_HAND}, GROUP},
    {"Tools", "Select", "S F4", {VIEWER_TOOL, VIEWER_SELECTOR}, RULES},
    {"Tools", "Line cut", "C", {VIEWER_TOOL, VIEWER_CUT_TOOL}, MODELS},
    {"Tools", "Larger brush", ".", {VIEWER_BRUSH, 1}, GROUP},
    {"Tools", "Smaller brush", ",", {VIEWER_BRUSH, -1}},

    {"Run", "Run or pause", "Return", {VIEWER_RUN}},
    {"Run", "One step", "Space", {VIEWER_COMMAND, VIEWER_DO_STEP}, REPEATS},
    {"Run", "One frame", "Tab", {VIEWER_COMMAND, VIEWER_DO_FRAME}, REPEATS},
    {"Run", "One step back", "B", {VIEWER_COMMAND, VIEWER_DO_STEP_BACK}, REPEATS | GROUP},
    {"Run", "One frame back", "Shift+B", {VIEWER_COMMAND, VIEWER_DO_FRAME_BACK}, REPEATS},
    {"Run", "Go to a step…", "G", {VIEWER_DIALOG, VIEWER_STEP_PROMPT}},
    {"Run", "Back to the start", "Ctrl+R", {VIEWER_COMMAND, VIEWER_DO_RESET}},
    {"Run", "Faster", "+ =", {VIEWER_SPEED, 1}, GROUP},
    {"Run", "Slower", "- _", {VIEWER_SPEED, -1}},
    {"Run", "Full speed", "*", {VIEWER_SPEED, ALL_THE_WAY}},
    {"Run", "New random start", "N", {VIEWER_COMMAND, VIEWER_DO_SOUP}, GROUP},
    {"Run", "Change the rule…", "R", {VIEWER_DIALOG, VIEWER_RULE_PROMPT}, RULES},

    {"View", "Zoom in", "]", {VIEWER_ZOOM, 1}},
    {"View", "Zoom out", "[", {VIEWER_ZOOM, -1}},
    {"View", "Fit", "F", {VIEWER_FIT}},
    {"View", "Follow the pattern", "T", {VIEWER_FOLLOW}, RULES},
    {"View", "Next palette", "P", {VIEWER_PALETTE, 1}, GROUP},
    {"View", "Previous palette", "Shift+P", {VIEWER_PALETTE, -1}},
    {"View", "Grid lines", "L", {VIEWER_LINES}},
    {"View", "Plots and sliders", "I", {VIEWER_SIDEBAR}, GROUP},
    {"View", "Full screen", "F11", {VIEWER_FULL_SCREEN}, TYPING},
    {"View", "Pan left", "Left", {VIEWER_PAN_X, -1}, REPEATS | UNLISTED},
    {"View", "Pan right", "Right", {VIEWER_PAN_X, 1}, REPEATS | UNLISTED},
    {"View", "Pan up", "Up", {VIEWER_PAN_Y, -1}, REPEATS | UNLISTED},
    {"View", "Pan down", "Down", {VIEWER_PAN_Y, 1}, REPEATS | UNLISTED},

    {"Model", "Edit the model", "Ctrl+E", {VIEWER_EDITOR}, MODELS | TYPING},
    {"Model", "Apply the changes", "Ctrl+Return", {VIEWER_COMMAND, VIEWER_DO_APPLY}, MODELS | TYPING},
    {"Model", "Save the model", "", {VIEWER_SAVE_MODEL}, MODELS},
    {"Model", "Save the model as…", "", {VIEWER_DIALOG, VIEWER_SAVE_MODEL_FILE}, MODELS},
    {"Model", "Next field or constant", "V", {VIEWER_FIELD, 1}, MODELS | GROUP},
    {"Model", "Previous field or constant", "Shift+V", {VIEWER_FIELD, -1}, MODELS},
    {"Model", "Keep the range of colours", "K", {VIEWER_KEEP_RANGE}, MODELS},
    {"Model", "Arrows", "W", {VIEWER_ARROWS}, MODELS},
    {"Model", "Show a slice", "", {VIEWER_SOLID, GRIDSTEP_VIEW_SLICE}, SOLIDS | GROUP},
    {"Model", "Show the volume", "", {VIEWER_SOLID, GRIDSTEP_VIEW_VOLUME}, SOLIDS},
    {"Model", "Show an isosurface", "", {VIEWER_SOLID, GRIDSTEP_VIEW_SURFACE}, SOLIDS},
    {"Model", "Next 3D view", "Z", {VIEWER_SOLID, -1}, SOLIDS},
    {"Model", "Next slice", "PageUp", {VIEWER_SLICE, 1}, SOLIDS | REPEATS | GROUP},
    {"Model", "Previous slice", "PageDown", {VIEWER_SLICE, -1}, SOLIDS | REPEATS},
    {"Model", "Slice across another axis", "A", {VIEWER_SLICE_AXIS}, SOLIDS},

    {"Help", "Find a command…", "Ctrl+K", {VIEWER_DIALOG, VIEWER_COMMANDS}, TYPING},
    {"Help", "Keys and mouse", "? F1", {VIEWER_DIALOG, VIEWER_HELP}},
    {NULL},
};
/* clang-format on */

const viewer_menu_item *viewer_item_for_key(const char *key)
{
    for (const viewer_menu_item *item = viewer_menu_items; item->menu; item++) {
        for (const char *own = item->keys; *own; own += strspn(own, " ")) {
            const size_t length = strcspn(own, " ");
            if (length == strlen(key) && memcmp(own, key, length) == 0) return item;
            own += length;
        }
    }
    return NULL;
}

const viewer_menu_item *viewer_item_for_action(viewer_action action)
{
    for (const viewer_menu_item *item = viewer_menu_items; item->menu; item++)
        if (item->action.kind == action.kind && item->action.number == action.number) return item;
    return NULL;
}

bool viewer_item_applies(const viewer_ui *ui, const viewer_menu_item *item)
{
    const viewer_info *f = &ui->info;
    return !(item->flags & RULES && !f->states) && !(item->flags & MODELS && !f->field_count) &&
           !(item->flags & SOLIDS && f->axes != 3);
}

bool viewer_is_on(const viewer_ui *ui, viewer_action action)
{
    const viewer_view *view = &ui->settings.view;
    switch (action.kind) {
    case VIEWER_TOOL: return (int)ui->tool == action.number;
    case VIEWER_SOLID: return ui->info.axes == 3 && (int)view->solid.kind == action.number;
    case VIEWER_FOLLOW: return ui->is_following;
    case VIEWER_KEEP_RANGE: return view->range[0] < view->range[1];
    case VIEWER_LINES: return view->has_lines;
    case VIEWER_ARROWS: return view->has_arrows;
    case VIEWER_SIDEBAR: return ui->has_sidebar;
    case VIEWER_FULL_SCREEN: return ui->is_full_screen;
    case VIEWER_EDITOR: return ui->editor.is_open;
    case VIEWER_RECORD: return ui->is_recording;
    default: return false;
    }
}
