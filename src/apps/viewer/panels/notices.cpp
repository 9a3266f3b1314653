/* The cards that float over the grid: what a pattern is, and messages. */
#include <algorithm>
#include <cmath>
#include <sstream>

#include "apps/viewer/panels/panels.hpp"

namespace
{

constexpr float MARGIN = 12, NAME = 96, VALUE = 240, MESSAGE = 720;
constexpr ImU32 ERROR_EDGE = colour::rgb(0xc5635e);

void show_identity(Gui &g, Area viewport)
{
    ImGui::SetNextWindowPos({viewport.low.x + g.px(MARGIN), viewport.low.y + g.px(MARGIN)});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, g.px(4));
    ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, 1);
    ImGui::Begin("identity", nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_AlwaysAutoResize |
                     ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoFocusOnAppearing |
                     ImGuiWindowFlags_NoBringToFrontOnFocus);
    ImGui::PopStyleVar(2);
    std::istringstream lines(g.ui.identity);
    std::string code;
    if (!*g.ui.identity) text(colour::TEXT, "Looking for a repeat…");
    for (std::string name, value; std::getline(lines, name, '\t') && std::getline(lines, value);) {
        text(colour::DIM, name.c_str());
        ImGui::SameLine(g.px(NAME));
        text(colour::TEXT, shortened(value.substr(0, 200), g.px(VALUE)).c_str());
        if (name == "apgcode") code = value;
    }
    if (!code.empty()) {
        if (ImGui::Button("Copy the apgcode")) ImGui::SetClipboardText(code.c_str());
        ImGui::SameLine();
    }
    if (ImGui::Button(*g.ui.identity ? "Close" : "Cancel")) viewer_close_identity(&g.ui);
    ImGui::End();
}

/* Takes its place from the top or the foot of the room. */
void show_message(Gui &g, Area &room, const char *words, bool is_error, bool is_on_top = false)
{
    const float padding = g.px(9),
                wrap = std::min(g.px(MESSAGE), room.width() - 2 * g.px(MARGIN)) - 2 * padding;
    /* A message of several lines points at a column of a file. */
    ImGui::PushFont(strchr(words, '\n') ? g.fonts.mono : ImGui::GetFont());
    const ImVec2 size = ImGui::CalcTextSize(g.fonts.need(words), nullptr, false, wrap);
    const float gap = g.px(8), height = size.y + 2 * padding;
    const float top =
        is_on_top ? room.take_top(height + gap).low.y + gap : room.take_bottom(height + gap).low.y;
    const ImVec2 low = {std::floor(room.low.x + (room.width() - size.x) / 2) - padding, top};
    const ImVec2 high = {low.x + size.x + 2 * padding, top + height};
    ImDrawList &list = *ImGui::GetBackgroundDrawList();
    list.AddRectFilled(low, high, is_error ? colour::rgb(0x3b2226) : colour::PANEL, g.px(4));
    list.AddRect(low, high, is_error ? ERROR_EDGE : colour::EDGE, g.px(4));
    list.AddText(ImGui::GetFont(), ImGui::GetFontSize(), {low.x + padding, low.y + padding},
                 colour::TEXT, words, nullptr, wrap);
    ImGui::PopFont();
}

} // namespace

void show_notices(Gui &g, Area viewport)
{
    const viewer_ui &ui = g.ui;
    if (ui.identity) show_identity(g, viewport);
    if (*ui.info.error_text) show_message(g, viewport, ui.info.error_text, true, true);
    if (ui.is_pasting && ui.preview.text)
        show_message(g, viewport,
                     "Click to paste.  > and < turn it, H and Y flip it, and Esc cancels.", false);
    for (size_t i = ui.toasts.count; i--;)
        show_message(g, viewport, ui.toasts.items[i].text, ui.toasts.items[i].is_error);
}
