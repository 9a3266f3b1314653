/* The look that all panels share, and the few widgets that they put together from Dear ImGui's. */
#ifndef VIEWER_WIDGETS_HPP
#define VIEWER_WIDGETS_HPP

#include <imgui.h>
#include <string>

#include "apps/viewer/panels/fonts.hpp"
#include "apps/viewer/panels/state.hpp"

namespace colour
{
constexpr ImU32 rgb(uint32_t code, uint32_t alpha = 0xff)
{
    return alpha << 24 | (code & 0xff) << 16 | (code & 0xff00) | code >> 16;
}
constexpr ImU32 BAR = rgb(0x1f2430), PANEL = rgb(0x242a38), FIELD = rgb(0x181c26),
                EDGE = rgb(0x3a4254), CHOSEN = rgb(0x2f5876), TEXT = rgb(0xe2e8f2),
                DIM = rgb(0x96a0b4), ACCENT = rgb(0x5cc8ff), ERROR = rgb(0xff7b72), NONE = 0;

constexpr ImU32 faded(ImU32 own, uint32_t alpha)
{
    return alpha << 24 | (own & 0xffffff);
}
inline ImU32 of(const uint8_t bytes[3])
{
    return IM_COL32(bytes[0], bytes[1], bytes[2], 0xff);
}
} // namespace colour

/* A part of the window, in pixels. Each `take` cuts a strip off it. */
struct Area {
    ImVec2 low, high;

    float width() const;
    float height() const;
    Area take_top(float pixels);
    Area take_bottom(float pixels);
    Area take_left(float pixels);
    Area take_right(float pixels);
};

/* What every panel is given. */
struct Gui {
    viewer_ui &ui;
    Fonts fonts = {};
    float density = 1;
    SDL_Keycode key = 0;        /* that has just gone down, if no action took it */
    bool is_new_dialog = false; /* in its first frame */
    int dialog_count = 0;       /* so far */
    std::string next_text = {}; /* to type in the next frame */
    double held_share = 0;      /* of the slider that is being dragged */

    /* From units of layout to whole pixels. */
    float px(float units) const;

    /* Hands a command to the worker. */
    void send(const viewer_command &command) const;
};

void apply_theme(const Gui &g);

/* Begins a window that stays in its place. ImGui::End ends it. */
void begin_docked(const char *name, Area area, ImVec2 padding, ImU32 background,
                  ImGuiWindowFlags flags = 0);

/* Dims the window, and begins a dialog in its middle, of at most that size in units. A click
 * beside it closes it. */
void begin_dialog(Gui &g, const char *title, ImVec2 size);
void end_dialog();

void text(ImU32 own, const char *words);
void wrapped_text(ImU32 own, const char *words);
void bold_text(Gui &g, const char *words);

/* On the same line as the last item, if there is room. */
void right_text(ImU32 own, const char *words);

/* Shortens text to a width, with an ellipsis at its end or its start. */
std::string shortened(std::string words, float width, bool keeps_end = false);

/* For the last item, while the pointer is on it. */
void tip(const char *words);

/* Shows an icon, or the word where there is no font of icons. */
bool icon_button(Gui &g, const char *icon, const char *word, bool is_on = false);

/* The same, which does an action of the menus, and names it and its key in a tip. */
void action_button(Gui &g, const char *icon, const char *word, viewer_action action);

/* The button that Return presses. */
bool default_button(Gui &g, const char *label, ImVec2 size = {});

/* A slider from 0 to 1. True when it is moved. */
bool slider(Gui &g, const char *id, double &share, float width);

/* A field for a number. True when another one was typed. */
bool number_field(const char *id, double &value, float width);

/* A dialog's field, which keeps the keyboard. A new `version` shows `words` anew, all selected.
 * True when the user has changed them. */
bool dialog_field(Gui &g, std::string &words, const char *hint, float width, int version = 0);

/* The first key of a menu's item, or nothing. */
std::string key_of(const viewer_menu_item &item);

/* Whether the text has each of the words, in any letter case. */
bool matches(const std::string &own, const std::string &words);

/* Such as "12,345". */
std::string grouped(uint64_t number);

/* One end of a range, which is 0 if it is negligible beside the other. */
double rounded_end(double end, double other);
std::string end_label(double end, double other);

#endif
