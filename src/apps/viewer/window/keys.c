/* The keyboard. Printable keys go by the character that they make, so that they work in any layout.
 * panels/help.c describes them. */
#include <ctype.h>

#include "apps/viewer/panels/panels.h"
#include "apps/viewer/window/input.h"
#include "base/numbers.h"

enum { ALL_THE_WAY = 100 };

typedef struct {
    SDL_Keycode key;
    viewer_action action;
} binding;

static const binding characters[] = {
    {'+', {VIEWER_SPEED, 1}},
    {'=', {VIEWER_SPEED, 1}},
    {'-', {VIEWER_SPEED, -1}},
    {'_', {VIEWER_SPEED, -1}},
    {'*', {VIEWER_SPEED, ALL_THE_WAY}},
    {']', {VIEWER_ZOOM, 1}},
    {'[', {VIEWER_ZOOM, -1}},
    {'.', {VIEWER_BRUSH, 1}},
    {',', {VIEWER_BRUSH, -1}},
    {'?', {VIEWER_DIALOG, VIEWER_HELP}},
    {'a', {VIEWER_SLICE_AXIS}},
    {'d', {VIEWER_TOOL, VIEWER_PEN}},
    {'e', {VIEWER_DIALOG, VIEWER_EXAMPLES}},
    {'f', {VIEWER_FIT}},
    {'i', {VIEWER_CARDS}},
    {'k', {VIEWER_KEEP_RANGE}},
    {'l', {VIEWER_LINES}},
    {'m', {VIEWER_TOOL, VIEWER_HAND}},
    {'n', {VIEWER_COMMAND, VIEWER_DO_SOUP}},
    {'p', {VIEWER_PALETTE, 1}},
    {'P', {VIEWER_PALETTE, -1}},
    {'r', {VIEWER_DIALOG, VIEWER_RULE_PROMPT}},
    {'s', {VIEWER_TOOL, VIEWER_SELECTOR}},
    {'t', {VIEWER_FOLLOW}},
    {'v', {VIEWER_FIELD, 1}},
    {'V', {VIEWER_FIELD, -1}},
    {'x', {VIEWER_TOOL, VIEWER_ERASER}},
    {0},
};

static const binding plain_keys[] = {
    {SDLK_RETURN, {VIEWER_RUN}},
    {SDLK_KP_ENTER, {VIEWER_RUN}},
    {SDLK_SPACE, {VIEWER_COMMAND, VIEWER_DO_STEP}},
    {SDLK_TAB, {VIEWER_COMMAND, VIEWER_DO_FRAME}},
    {SDLK_LEFT, {VIEWER_PAN_X, -1}},
    {SDLK_RIGHT, {VIEWER_PAN_X, 1}},
    {SDLK_UP, {VIEWER_PAN_Y, -1}},
    {SDLK_DOWN, {VIEWER_PAN_Y, 1}},
    {SDLK_PAGEUP, {VIEWER_SLICE, 1}},
    {SDLK_PAGEDOWN, {VIEWER_SLICE, -1}},
    {SDLK_DELETE, {VIEWER_EDIT_SELECTION, VIEWER_DO_ERASE}},
    {SDLK_BACKSPACE, {VIEWER_EDIT_SELECTION, VIEWER_DO_ERASE}},
    {SDLK_ESCAPE, {VIEWER_ESCAPE}},
    {SDLK_F1, {VIEWER_DIALOG, VIEWER_HELP}},
    {SDLK_F2, {VIEWER_TOOL, VIEWER_PEN}},
    {SDLK_F4, {VIEWER_TOOL, VIEWER_SELECTOR}},
    {SDLK_F5, {VIEWER_TOOL, VIEWER_HAND}},
    {SDLK_F11, {VIEWER_FULL_SCREEN}},
    {0},
};

static const binding control_keys[] = {
    {'a', {VIEWER_SELECT_ALL}},
    {'c', {VIEWER_EDIT_SELECTION, VIEWER_DO_COPY}},
    {'o', {VIEWER_DIALOG, VIEWER_OPEN_PROMPT}},
    {'p', {VIEWER_COMMAND, VIEWER_DO_PICTURE}},
    {'q', {VIEWER_QUIT}},
    {'r', {VIEWER_COMMAND, VIEWER_DO_RESET}},
    {'s', {VIEWER_COMMAND, VIEWER_DO_SAVE}},
    {'v', {VIEWER_PASTE}},
    {'w', {VIEWER_QUIT}},
    {'x', {VIEWER_EDIT_SELECTION, VIEWER_DO_CUT}},
    {'y', {VIEWER_COMMAND, VIEWER_DO_REDO}},
    {'z', {VIEWER_COMMAND, VIEWER_DO_UNDO}},
    {0},
};

static viewer_action find(const binding *bindings, SDL_Keycode key)
{
    while (bindings->key && bindings->key != key) bindings++;
    return bindings->action;
}

static bool is_prompting(const viewer_ui *ui)
{
    return ui->dialog == VIEWER_RULE_PROMPT || ui->dialog == VIEWER_OPEN_PROMPT;
}

/* type_in_prompt and move_in_menu return whether they used the key. */
static bool type_in_prompt(viewer_ui *ui, SDL_Keycode key, viewer_action action)
{
    viewer_prompt *prompt = &ui->prompt;
    if (action.kind == VIEWER_RUN) {
        const viewer_command_kind kind =
            ui->dialog == VIEWER_RULE_PROMPT ? VIEWER_DO_RULE : VIEWER_DO_OPEN;
        if (*prompt->text) viewer_ui_send_text(ui, (viewer_command){kind}, prompt->text);
        ui->dialog = VIEWER_NO_DIALOG;
    } else if (action.kind == VIEWER_PASTE) {
        char *text = SDL_GetClipboardText();
        viewer_prompt_insert(prompt, text);
        SDL_free(text);
    } else if (action.kind == VIEWER_SELECT_ALL) {
        prompt->is_selected = true;
    } else if (action.kind == VIEWER_PAN_X) {
        viewer_prompt_move(prompt, action.number);
    } else if (key == SDLK_HOME || key == SDLK_END) {
        viewer_prompt_move(prompt, key == SDLK_HOME ? -VIEWER_PROMPT_SIZE : VIEWER_PROMPT_SIZE);
    } else if (key == SDLK_BACKSPACE || key == SDLK_DELETE) {
        viewer_prompt_erase(prompt, key == SDLK_DELETE ? 1 : -1);
    }
    return action.kind != VIEWER_ESCAPE && action.kind != VIEWER_QUIT;
}

static bool move_in_menu(viewer_ui *ui, viewer_action action)
{
    const int count = viewer_example_count();
    if (action.kind == VIEWER_RUN)
        viewer_do_action(ui, (viewer_action){VIEWER_EXAMPLE, ui->example});
    else if (action.kind == VIEWER_PAN_Y)
        ui->example = (ui->example + action.number + count) % count;
    else
        return false;
    return true;
}

void viewer_on_key(viewer_ui *ui, const SDL_KeyboardEvent *event)
{
    const SDL_Keycode key = event->keysym.sym;
    const bool has_control = event->keysym.mod & (KMOD_CTRL | KMOD_GUI);
    if (event->keysym.mod & KMOD_LALT) return; /* Alt+Tab and the like are the desktop's */
    viewer_action action = find(has_control ? control_keys : plain_keys, key);
    if (has_control && key == 'z' && event->keysym.mod & KMOD_SHIFT) action.number = VIEWER_DO_REDO;
    if (is_prompting(ui) && type_in_prompt(ui, key, action)) return;
    if (ui->dialog == VIEWER_EXAMPLES && move_in_menu(ui, action)) return;
    /* A key that is held down must neither flicker a switch nor pile up work. */
    const bool may_repeat = action.kind == VIEWER_PAN_X || action.kind == VIEWER_PAN_Y ||
                            action.kind == VIEWER_SLICE ||
                            (action.kind == VIEWER_COMMAND && action.number <= VIEWER_DO_REDO &&
                             !viewer_ui_is_ahead(ui));
    if (!event->repeat || may_repeat) viewer_do_action(ui, action);
}

void viewer_on_text(viewer_ui *ui, const char *text)
{
    if (is_prompting(ui)) {
        viewer_prompt_insert(&ui->prompt, text);
        return;
    }
    const int character = (unsigned char)*text;
    viewer_action action = find(characters, character);
    if (!action.kind) action = find(characters, tolower(character));
    if (base_is_digit(character)) action = (viewer_action){VIEWER_STATE, character - '0'};
    viewer_do_action(ui, action);
}
