/* The menu bar, and the buttons under it. */
#include <span>

#include "apps/viewer/panels/panels.hpp"

namespace
{

constexpr float MENU_BAR = 26, TOOLBAR = 38;

void show_item(Gui &g, const viewer_menu_item &item)
{
    if (item.flags & VIEWER_UNLISTED) return;
    if (item.flags & VIEWER_STARTS_GROUP) ImGui::Separator();
    if (ImGui::MenuItem(item.label, key_of(item).c_str(), viewer_is_on(&g.ui, item.action),
                        viewer_item_applies(&g.ui, &item)))
        viewer_do_action(&g.ui, item.action);
}

struct Button {
    const char *icon, *word;
    viewer_action action;
};

constexpr Button FILES[] = {
    {"\uf07c", "Open", {VIEWER_DIALOG, VIEWER_OPEN_FILE}},
    {"\uf009", "Examples", {VIEWER_DIALOG, VIEWER_EXAMPLES}},
    {"\uf0c7", "Save", {VIEWER_SAVE}},
};
constexpr Button HISTORY[] = {
    {"\uf112", "Undo", {VIEWER_COMMAND, VIEWER_DO_UNDO}},
    {"\uf064", "Redo", {VIEWER_COMMAND, VIEWER_DO_REDO}},
};
constexpr Button TOOLS[] = {
    {"\uf040", "Pen", {VIEWER_TOOL, VIEWER_PEN}},
    {"\uf12d", "Erase", {VIEWER_TOOL, VIEWER_ERASER}},
    {"╱", "Line", {VIEWER_TOOL, VIEWER_LINE_TOOL}},
    {"\uf096", "Frame", {VIEWER_TOOL, VIEWER_OUTLINE_TOOL}},
    {"\uf0c8", "Block", {VIEWER_TOOL, VIEWER_BLOCK_TOOL}},
    {"\uf043", "Fill", {VIEWER_TOOL, VIEWER_FLOOD_TOOL}},
    {"\uf256", "Move", {VIEWER_TOOL, VIEWER_HAND}},
    {"\uf247", "Select", {VIEWER_TOOL, VIEWER_SELECTOR}},
    {"\uf201", "Cut", {VIEWER_TOOL, VIEWER_CUT_TOOL}},
};
constexpr Button VIEWS[] = {
    {"\uf010", "Out", {VIEWER_ZOOM, -1}},
    {"\uf00e", "In", {VIEWER_ZOOM, 1}},
    {"\uf0b2", "Fit", {VIEWER_FIT}},
};
constexpr Button CONTENTS[] = {
    {"\uf0e2", "Left", {VIEWER_TURN, GRIDSTEP_ANTICLOCKWISE}},
    {"\uf01e", "Right", {VIEWER_TURN, GRIDSTEP_CLOCKWISE}},
    {"\uf07e", "Flip x", {VIEWER_TURN, GRIDSTEP_FLIP_X}},
    {"\uf07d", "Flip y", {VIEWER_TURN, GRIDSTEP_FLIP_Y}},
    {"\uf074", "Random", {VIEWER_EDIT_SELECTION, VIEWER_DO_FILL}},
    {"\uf05a", "Identify", {VIEWER_EDIT_SELECTION, VIEWER_DO_IDENTIFY}},
    {"\uf121", "Model", {VIEWER_EDITOR}},
    {"\uf178", "Arrows", {VIEWER_ARROWS}},
    {"\uf1b2", "3D", {VIEWER_SOLID, -1}},
};
constexpr Button WINDOW[] = {
    {"\uf03d", "Film", {VIEWER_RECORD}},
    {"\uf002", "Find", {VIEWER_DIALOG, VIEWER_COMMANDS}},
    {"\uf1de", "Panel", {VIEWER_SIDEBAR}},
};

void show_buttons(Gui &g, std::span<const Button> buttons)
{
    for (const Button &button : buttons) {
        if (!viewer_item_applies(&g.ui, viewer_item_for_action(button.action))) continue;
        action_button(g, button.icon, button.word, button.action);
        ImGui::SameLine(0, g.px(2));
    }
}

void show_divider(const Gui &g)
{
    const ImVec2 at = ImGui::GetCursorScreenPos();
    ImGui::GetWindowDrawList()->AddRectFilled({at.x + g.px(5), at.y + g.px(4)},
                                              {at.x + g.px(6), at.y + g.px(24)}, colour::EDGE);
    ImGui::SetCursorPosX(ImGui::GetCursorPosX() + g.px(13));
}

} // namespace

void show_menu_bar(Gui &g, Area &rest)
{
    const float padding = (g.px(MENU_BAR) - ImGui::GetFontSize()) / 2;
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {g.px(8), padding});
    begin_docked("menus", rest.take_top(g.px(MENU_BAR)), {g.px(12), 0}, colour::BAR,
                 ImGuiWindowFlags_MenuBar | ImGuiWindowFlags_NoScrollbar);
    const bool is_shown = ImGui::BeginMenuBar();
    ImGui::PopStyleVar();
    for (const viewer_menu_item *item = viewer_menu_items; is_shown && item->menu;) {
        const char *menu = item->menu;
        const bool is_open = ImGui::BeginMenu(menu);
        for (; item->menu && strcmp(item->menu, menu) == 0; item++)
            if (is_open) show_item(g, *item);
        if (is_open) ImGui::EndMenu();
    }
    if (is_shown) ImGui::EndMenuBar();
    ImGui::End();
}

void show_toolbar(Gui &g, Area &rest)
{
    const Area area = rest.take_top(g.px(TOOLBAR));
    begin_docked("toolbar", area, {g.px(8), g.px(4)}, colour::BAR,
                 ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0, (g.px(28) - ImGui::GetFontSize()) / 2});
    for (const auto &group :
         std::initializer_list<std::span<const Button>>{FILES, HISTORY, TOOLS, VIEWS}) {
        show_buttons(g, group);
        show_divider(g);
    }
    show_buttons(g, CONTENTS);
    const float width = g.px(g.fonts.has_icons ? 104 : 136);
    ImGui::SetCursorPosX(std::max(ImGui::GetCursorPosX(), area.width() - width));
    show_buttons(g, WINDOW);
    ImGui::PopStyleVar();
    ImGui::End();
}
