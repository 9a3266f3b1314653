#include "apps/viewer/panels/editor.hpp"

#include <algorithm>
#include <cmath>
#include <imgui_stdlib.h>

namespace
{

constexpr int SETTLED = 4; /* frames, after which the field has the keyboard */
constexpr float GRIP = 8;  /* the width of the edge that can be dragged */

/* A character of Unicode's private area, in UTF-8. */
std::string placeholder(size_t index)
{
    return {'\xee', static_cast<char>(0x80 | index >> 6), static_cast<char>(0x80 | (index & 0x3f))};
}
constexpr size_t MAX_PLACEHOLDERS = 4096;

/* Where a message such as "m.yaml:3:14: ..." points, counted from 1; or at line 0. */
struct Mistake {
    int line = 0, column = 0;
    const char *words;

    explicit Mistake(const char *message) : words(message)
    {
        for (const char *at = strchr(message, ':'); at && !line; at = strchr(at + 1, ':')) {
            char *end = nullptr;
            const long row = strtol(at + 1, &end, 10);
            if (at[1] == ' ' || *end != ':') continue;
            line = static_cast<int>(row);
            if (end[1] != ' ') column = static_cast<int>(strtol(end + 1, &end, 10));
            words = end + strspn(end, ": ");
        }
    }
};

size_t line_start(const std::string &words, size_t at)
{
    return at ? words.rfind('\n', at - 1) + 1 : 0;
}

} // namespace

/* Dear ImGui's text fields would destroy characters beyond U+FFFF, so others stand for them. */
void Editor::load(Gui &g)
{
    version = g.ui.editor.version;
    cursor = seen_cursor = 0;
    words.clear();
    long_characters.clear();
    for (const char *at = g.ui.editor.text; *at;) {
        uint32_t code = 0;
        const std::string own(at, std::max<size_t>(base_decode_utf8(at, &code), 1));
        at += own.size();
        const bool is_replaced = code > 0xffff && long_characters.size() < MAX_PLACEHOLDERS;
        words += is_replaced ? placeholder(long_characters.size()) : own;
        if (is_replaced) long_characters.push_back(own);
    }
    g.fonts.need(words.c_str());
}

void Editor::store(Gui &g)
{
    std::string own = g.fonts.need(words.c_str());
    for (size_t i = 0; i < long_characters.size(); i++)
        for (size_t at = 0; (at = own.find(placeholder(i), at)) != std::string::npos;)
            own.replace(at, 3, long_characters[i]);
    viewer_editor_type(&g.ui, own.c_str());
}

/* YAML allows no tabs, and a new line is most often indented like the last. */
void Editor::indent(Gui &g) const
{
    size_t count = g.key == SDLK_TAB ? 2 : 0;
    if (g.key == SDLK_RETURN && cursor) count = strspn(&words[line_start(words, cursor - 1)], " ");
    g.next_text.append(count, ' ');
}

void Editor::show_margin(const Gui &g, ImVec2 origin, float width, int lines) const
{
    ImDrawList &list = *ImGui::GetWindowDrawList();
    const Mistake mistake(g.ui.info.draft_error);
    const float height = ImGui::GetFontSize(), letter = ImGui::CalcTextSize("0").x;
    const int first = static_cast<int>(ImGui::GetScrollY() / height);
    const int last =
        std::min(first + static_cast<int>(ImGui::GetWindowHeight() / height) + 2, lines);
    size_t start = 0;
    for (int line = 1; line <= last; start = words.find('\n', start) + 1, line++) {
        if (line < first) continue;
        const float y = origin.y + static_cast<float>(line - 1) * height;
        const bool is_wrong = line == std::min(mistake.line, lines);
        const std::string number = std::to_string(line);
        list.AddText({origin.x - letter * static_cast<float>(number.size() + 1), y},
                     is_wrong ? colour::ERROR : colour::faded(colour::DIM, 0x90), number.c_str());
        if (!is_wrong) continue;
        list.AddRectFilled({origin.x, y}, {origin.x + width, y + height},
                           colour::faded(colour::ERROR, 0x30));
        if (!mistake.column) continue;
        const size_t at = std::min(start + static_cast<size_t>(mistake.column - 1), words.size());
        const auto letters =
            static_cast<float>(std::max<size_t>(strspn(&words[at], BASE_NAME_LETTERS), 1));
        const float x = origin.x + letter * static_cast<float>(mistake.column - 1);
        list.AddRectFilled({x, y + height - g.px(1)}, {x + letter * letters, y + height + g.px(1)},
                           colour::ERROR);
    }
}

void Editor::scroll_to_cursor(const Gui &g, float margin) const
{
    const char *all = words.c_str(), *at = all + std::min(cursor, words.size());
    const float x =
        ImGui::CalcTextSize(all + line_start(words, static_cast<size_t>(at - all)), at).x;
    const float y = ImGui::GetFontSize() * static_cast<float>(std::count(all, at, '\n'));
    const ImVec2 size = ImGui::GetWindowSize();
    ImGui::SetScrollX(std::max(std::min(ImGui::GetScrollX(), x), x + margin + g.px(40) - size.x));
    ImGui::SetScrollY(std::max(std::min(ImGui::GetScrollY(), y), y + g.px(48) - size.y));
}

/* The field is as large as its text, and the window around it scrolls, so that the margin and the
 * marks move with it. */
void Editor::show_text(Gui &g, float height)
{
    ImGui::PushFont(g.fonts.mono);
    ImGui::PushStyleColor(ImGuiCol_ChildBg, colour::FIELD);
    ImGui::BeginChild("text", {0, height}, false, ImGuiWindowFlags_HorizontalScrollbar);
    ImGui::PopStyleColor();
    const int lines = static_cast<int>(std::count(words.begin(), words.end(), '\n')) + 1;
    const float margin = ImGui::CalcTextSize("0000 ").x;
    ImGui::SetCursorPos({margin, g.px(6)});
    const ImVec2 room = ImGui::GetContentRegionAvail();
    const ImVec2 size = {std::max(room.x, ImGui::CalcTextSize(words.c_str()).x + g.px(16)),
                         std::max(room.y, ImGui::GetFontSize() * static_cast<float>(lines + 1))};
    show_margin(g, ImGui::GetCursorScreenPos(), size.x, lines);

    ImGui::PushStyleColor(ImGuiCol_FrameBg, colour::NONE);
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0, 0});
    ImGui::PushID(static_cast<int>(version));
    if (!age) ImGui::SetKeyboardFocusHere();
    const auto note_cursor = [](ImGuiInputTextCallbackData *data) {
        *static_cast<size_t *>(data->UserData) = static_cast<size_t>(data->CursorPos);
        return 0;
    };
    if (ImGui::InputTextMultiline("##model", &words, size,
                                  ImGuiInputTextFlags_CallbackAlways |
                                      ImGuiInputTextFlags_NoHorizontalScroll,
                                  note_cursor, &cursor))
        store(g);
    g.ui.editor.has_focus = ImGui::IsItemActive();
    ImGui::PopID();
    ImGui::PopStyleVar();
    ImGui::PopStyleColor();
    if (g.ui.editor.has_focus && g.key) indent(g);
    if (cursor != seen_cursor || age < SETTLED) scroll_to_cursor(g, margin);
    seen_cursor = cursor;
    ImGui::EndChild();
    ImGui::PopFont();
}

void Editor::show_grip(const Gui &g, Area area)
{
    const Area grip = area.take_right(g.px(GRIP));
    ImGui::PushClipRect(grip.low, grip.high, false);
    ImGui::SetCursorScreenPos(grip.low);
    ImGui::InvisibleButton("grip", {grip.width(), std::max(grip.height(), 1.0f)});
    if (ImGui::IsItemHovered() || ImGui::IsItemActive())
        ImGui::GetWindowDrawList()->AddRectFilled({grip.high.x - g.px(3), grip.low.y}, grip.high,
                                                  colour::ACCENT);
    ImGui::PopClipRect();
    if (ImGui::IsItemActive())
        share =
            std::clamp((ImGui::GetMousePos().x + grip.width() / 2) / ImGui::GetIO().DisplaySize.x,
                       0.2f, 0.85f);
}

void Editor::show(Gui &g, Area &rest)
{
    viewer_ui &ui = g.ui;
    ui.editor.has_focus = false;
    if (!ui.editor.is_open || !ui.editor.text) {
        age = 0;
        return;
    }
    if (version != ui.editor.version) load(g);
    const Area area = rest.take_left(std::floor(share * rest.width()));
    begin_docked("editor", area, {g.px(10), g.px(8)}, colour::PANEL,
                 ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
    /* Giving the keyboard to a field scrolls the windows around it, which is undone. */
    ImGui::SetScrollX(0);
    ImGui::SetScrollY(0);
    const auto button = [&](const char *label, bool is_enabled, const char *help) {
        ImGui::BeginDisabled(!is_enabled);
        const bool is_pressed = ImGui::Button(label);
        ImGui::EndDisabled();
        tip(help);
        ImGui::SameLine();
        return is_pressed;
    };
    const bool is_applied = strcmp(ui.editor.text, ui.editor.running) == 0;
    if (button("Apply", !is_applied, "Go on with this model, from the present state (Ctrl+Return)"))
        viewer_do_action(&ui, {VIEWER_COMMAND, VIEWER_DO_APPLY});
    if (button("Save", ui.editor.is_changed || !viewer_editor_has_file(&ui),
               "Write the model's file (Ctrl+S)"))
        viewer_editor_save(&ui);
    if (button("Revert", !is_applied, "Go back to the text of the model that runs"))
        viewer_editor_revert(&ui);
    ImGui::SameLine(std::max(area.width() - g.px(40), ImGui::GetCursorPosX()));
    if (icon_button(g, "\uf00d", "×")) ui.editor.is_open = false;

    const Mistake mistake(ui.info.draft_error);
    std::string foot = is_applied ? "This is the model that runs."
                                  : "Ctrl+Return applies the changes, and keeps the state.";
    if (ui.editor.is_outdated)
        foot = "The model was replaced since you changed this text. Revert shows it.";
    /* The rest of the message quotes the line, which is marked already. */
    if (*mistake.words)
        foot = (mistake.line ? "Line " + std::to_string(mistake.line) + ": " : "") +
               std::string(mistake.words, strcspn(mistake.words, "\n"));
    const float foot_height =
        ImGui::CalcTextSize(foot.c_str(), nullptr, false, ImGui::GetContentRegionAvail().x).y;
    show_text(g,
              -std::max(foot_height, 2 * ImGui::GetFontSize()) - ImGui::GetStyle().ItemSpacing.y);
    wrapped_text(*mistake.words ? colour::ERROR : colour::DIM, g.fonts.need(foot.c_str()));
    show_grip(g, area);
    ImGui::End();
    age = std::min(age + 1, SETTLED);
}
