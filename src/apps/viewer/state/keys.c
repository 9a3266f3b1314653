/* The keyboard. A printable key goes by the character that it makes, so that it is where its label
 * says in any Latin layout. Where it makes another letter, it goes by its place on a US keyboard.
 */
#include <SDL.h>

#include "apps/viewer/state/input.h"
#include "apps/viewer/state/menus.h"
#include "base/numbers.h"

static bool is_ascii(SDL_Keycode key)
{
    return key > ' ' && key < SDLK_DELETE;
}

/* 0 if the key makes no character there. */
static char us_character(SDL_Scancode place, bool has_shift)
{
    /* In the order of the scancodes, with blanks for the keys from Return to the space bar. */
    static const char *const rows[] = {"abcdefghijklmnopqrstuvwxyz1234567890     -=[]\\#;'`,./",
                                       "abcdefghijklmnopqrstuvwxyz!@#$%^&*()     _+{}|~:\"~<>?"};
    if (place < SDL_SCANCODE_A || place > SDL_SCANCODE_SLASH) return 0;
    const char character = rows[has_shift][place - SDL_SCANCODE_A];
    return (char)(character == ' ' ? 0 : character);
}

/* Whether a US keyboard has a letter there that this layout has nowhere. A Greek one has a
 * semicolon in the place of Q. */
static bool stands_for_letter(SDL_Scancode place)
{
    return place >= SDL_SCANCODE_A && place <= SDL_SCANCODE_Z &&
           !SDL_GetScancodeFromKey(us_character(place, false));
}

SDL_Keycode viewer_latin_key(SDL_Keysym key)
{
    const char character = us_character(key.scancode, false);
    if (stands_for_letter(key.scancode)) return character;
    if (key.sym == SDLK_KP_ENTER) return SDLK_RETURN;
    /* A French keyboard has its digits under Shift. */
    return (is_ascii(key.sym) && !base_is_digit(character)) || !character ? key.sym : character;
}

static bool has_control(SDL_Keysym key)
{
    return key.mod & (KMOD_CTRL | KMOD_GUI);
}

/* Shift is ignored where it makes no other action. */
static bool press(viewer_ui *ui, const char *prefix, const char *key)
{
    const viewer_menu_item *item = NULL;
    if (ui->last_key.mod & KMOD_SHIFT)
        item = viewer_item_for_key(base_strf("%sShift+%s", prefix, key).text);
    if (!item) item = viewer_item_for_key(base_strf("%s%s", prefix, key).text);
    if (!item || (ui->is_typing && !(item->flags & VIEWER_WHILE_TYPING))) return false;
    /* A key that is held down must neither flicker a switch nor pile up work. */
    const viewer_action_kind kind = item->action.kind;
    const bool may_repeat =
        item->flags & VIEWER_REPEATS
            ? kind != VIEWER_COMMAND || !viewer_ui_is_ahead(ui)
            : kind == VIEWER_SPEED || kind == VIEWER_ZOOM || kind == VIEWER_BRUSH;
    if (!ui->is_key_held || may_repeat) viewer_do_action(ui, item->action);
    return true;
}

bool viewer_on_key(viewer_ui *ui, const SDL_KeyboardEvent *event)
{
    ui->last_key = event->keysym;
    ui->is_key_held = event->repeat;
    if (event->keysym.mod & KMOD_LALT) return true; /* Alt+Tab and the like are the desktop's */
    const SDL_Keycode key = viewer_latin_key(event->keysym);
    if (has_control(event->keysym)) return press(ui, "Ctrl+", SDL_GetKeyName(key));
    return !is_ascii(key) && press(ui, "", SDL_GetKeyName(key));
}

bool viewer_on_text(viewer_ui *ui, const char *text)
{
    const SDL_Keysym key = ui->last_key;
    if (has_control(key) && !(key.mod & (KMOD_ALT | KMOD_MODE))) return true;
    if (ui->is_typing) return false;
    const int character = *text & 0x80 || stands_for_letter(key.scancode)
                              ? us_character(key.scancode, key.mod & KMOD_SHIFT)
                              : *text;
    if (base_is_digit(character))
        viewer_do_action(ui, (viewer_action){VIEWER_STATE, character - '0'});
    else if (is_ascii(character))
        press(ui, "",
              (char[]){
                  (char)(character >= 'a' && character <= 'z' ? character - 'a' + 'A' : character),
                  0});
    return true;
}
