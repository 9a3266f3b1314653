#include "apps/viewer/panels/widgets.hpp"

#include <algorithm>
#include <cinttypes>
#include <cmath>
#include <imgui_stdlib.h>
#include <sstream>

/* ---- Layout ---- */

float Area::width() const
{
    return high.x - low.x;
}

float Area::height() const
{
    return high.y - low.y;
}

Area Area::take_top(float pixels)
{
    low.y += pixels;
    return {{low.x, low.y - pixels}, {high.x, low.y}};
}

Area Area::take_bottom(float pixels)
{
    high.y -= pixels;
    return {{low.x, high.y}, {high.x, high.y + pixels}};
}

Area Area::take_left(float pixels)
{
    low.x += pixels;
    return {{low.x - pixels, low.y}, {low.x, high.y}};
}

Area Area::take_right(float pixels)
{
    high.x -= pixels;
    return {{high.x, low.y}, {high.x + pixels, high.y}};
}

float Gui::px(float units) const
{
    return std::round(units * density);
}

void Gui::send(const viewer_command &command) const
{
    viewer_ui_send(&ui, command);
}

void apply_theme(const Gui &g)
{
    using namespace colour;
    ImGuiStyle &style = ImGui::GetStyle() = ImGuiStyle();
    style.WindowPadding = {10, 8};
    style.FramePadding = {8, 4};
    style.ItemSpacing = {8, 6};
    style.WindowMinSize = {1, 1};
    style.FrameRounding = style.PopupRounding = style.ChildRounding = 4;
    style.GrabRounding = 6;
    style.GrabMinSize = style.ScrollbarSize = 12;
    style.ScaleAllSizes(g.density);
    style.WindowBorderSize = 0;
    style.AntiAliasedLinesUseTex = false; /* which would need the texture to be interpolated */
    const auto set = [&](ImU32 own, std::initializer_list<ImGuiCol> uses) {
        for (const ImGuiCol use : uses) style.Colors[use] = ImGui::ColorConvertU32ToFloat4(own);
    };
    set(TEXT, {ImGuiCol_Text});
    set(DIM, {ImGuiCol_TextDisabled});
    set(BAR, {ImGuiCol_MenuBarBg});
    set(PANEL, {ImGuiCol_WindowBg});
    set(rgb(0x2a3142), {ImGuiCol_PopupBg});
    set(FIELD, {ImGuiCol_FrameBg, ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive});
    set(EDGE, {ImGuiCol_Border, ImGuiCol_Separator, ImGuiCol_Button, ImGuiCol_ScrollbarGrab,
               ImGuiCol_HeaderHovered});
    set(rgb(0x4a546a),
        {ImGuiCol_ButtonHovered, ImGuiCol_ScrollbarGrabHovered, ImGuiCol_ScrollbarGrabActive});
    set(CHOSEN,
        {ImGuiCol_Header, ImGuiCol_HeaderActive, ImGuiCol_ButtonActive, ImGuiCol_TextSelectedBg});
    set(ACCENT, {ImGuiCol_CheckMark});
    set(NONE, {ImGuiCol_ScrollbarBg, ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive});
}

void begin_docked(const char *name, Area area, ImVec2 padding, ImU32 background,
                  ImGuiWindowFlags flags)
{
    ImGui::SetNextWindowPos(area.low);
    ImGui::SetNextWindowSize({area.width(), area.height()});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, padding);
    ImGui::PushStyleColor(ImGuiCol_WindowBg, background);
    ImGui::Begin(name, nullptr,
                 flags | ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize |
                     ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoBringToFrontOnFocus |
                     ImGuiWindowFlags_NoFocusOnAppearing);
    ImGui::PopStyleColor();
    ImGui::PopStyleVar();
}

void begin_dialog(Gui &g, const char *title, ImVec2 size)
{
    const ImVec2 window = ImGui::GetIO().DisplaySize;
    size = {std::min(g.px(size.x), window.x - g.px(16)),
            std::min(g.px(size.y), window.y - g.px(16))};
    ImGui::SetNextWindowPos({0, 0});
    ImGui::SetNextWindowSize(window);
    if (g.is_new_dialog) ImGui::SetNextWindowFocus();
    ImGui::PushStyleColor(ImGuiCol_WindowBg, colour::rgb(0, 0x90));
    ImGui::Begin("dialog", nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove |
                     ImGuiWindowFlags_NoScrollWithMouse);
    bool closes = ImGui::IsWindowHovered() && ImGui::IsMouseClicked(ImGuiMouseButton_Left);
    ImGui::SetCursorPos(
        {std::floor((window.x - size.x) / 2), std::floor((window.y - size.y) * 0.4f)});
    ImGui::PushStyleColor(ImGuiCol_ChildBg, colour::PANEL);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {g.px(16), g.px(12)});
    ImGui::BeginChild(title, size, true);
    ImGui::PopStyleVar();
    ImGui::PopStyleColor(2);
    ImGui::AlignTextToFramePadding();
    bold_text(g, title);
    ImGui::SameLine(ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x - g.px(30));
    closes |= icon_button(g, "\uf00d", "×");
    if (closes) viewer_answer_question(&g.ui, VIEWER_CANCEL);
}

void end_dialog()
{
    ImGui::EndChild();
    ImGui::End();
}

/* ---- Text ---- */

void text(ImU32 own, const char *words)
{
    ImGui::PushStyleColor(ImGuiCol_Text, own);
    ImGui::TextUnformatted(words);
    ImGui::PopStyleColor();
}

void wrapped_text(ImU32 own, const char *words)
{
    ImGui::PushTextWrapPos();
    text(own, words);
    ImGui::PopTextWrapPos();
}

void bold_text(Gui &g, const char *words)
{
    ImGui::PushFont(g.fonts.bold);
    ImGui::TextUnformatted(g.fonts.need(words));
    ImGui::PopFont();
}

void right_text(ImU32 own, const char *words)
{
    ImGui::SameLine();
    const float spare = ImGui::GetContentRegionAvail().x - ImGui::CalcTextSize(words).x;
    ImGui::SetCursorPosX(ImGui::GetCursorPosX() + std::max(spare, 0.0f));
    text(own, spare < 0 ? "" : words);
}

std::string shortened(std::string words, float width, bool keeps_end)
{
    if (ImGui::CalcTextSize(words.c_str()).x <= width) return words;
    width -= ImGui::CalcTextSize("…").x;
    while (!words.empty() && ImGui::CalcTextSize(words.c_str()).x > width) {
        /* All but the first byte of a UTF-8 character begin with the bits 10. */
        size_t at = keeps_end ? 1 : words.size() - 1;
        while (at && (words[at] & 0xc0) == 0x80) at = keeps_end ? at + 1 : at - 1;
        words = keeps_end ? words.substr(at) : words.substr(0, at);
    }
    return keeps_end ? "…" + words : words + "…";
}

void tip(const char *words)
{
    if (ImGui::IsItemHovered() && !ImGui::IsItemActive()) ImGui::SetTooltip("%s", words);
}

std::string key_of(const viewer_menu_item &item)
{
    return {item.keys, strcspn(item.keys, " ")};
}

bool matches(const std::string &own, const std::string &words)
{
    std::istringstream stream(words);
    for (std::string word; stream >> word;)
        if (!strcasestr(own.c_str(), word.c_str())) return false;
    return true;
}

std::string grouped(uint64_t number)
{
    if (number < 1000) return std::to_string(number);
    return grouped(number / 1000) + base_strf(",%03" PRIu64, number % 1000).text;
}

double rounded_end(double end, double other)
{
    return std::abs(end) < 1e-9 * std::abs(other) ? 0 : end;
}

std::string end_label(double end, double other)
{
    return base_strf("%.4g", rounded_end(end, other)).text;
}

/* ---- Controls ---- */

bool icon_button(Gui &g, const char *icon, const char *word, bool is_on)
{
    const char *label = g.fonts.need(g.fonts.has_icons ? icon : word);
    const float width = std::max(g.px(30), ImGui::CalcTextSize(label).x + g.px(8));
    ImGui::PushID(word);
    ImGui::PushStyleColor(ImGuiCol_Button, is_on ? colour::CHOSEN : colour::NONE);
    ImGui::PushStyleColor(ImGuiCol_ButtonHovered, is_on ? colour::CHOSEN : colour::EDGE);
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0, ImGui::GetStyle().FramePadding.y});
    const bool is_pressed = ImGui::Button(label, {width, 0});
    ImGui::PopStyleVar();
    ImGui::PopStyleColor(2);
    ImGui::PopID();
    return is_pressed;
}

void action_button(Gui &g, const char *icon, const char *word, viewer_action action)
{
    const viewer_menu_item &item = *viewer_item_for_action(action);
    if (icon_button(g, icon, word, viewer_is_on(&g.ui, action))) viewer_do_action(&g.ui, action);
    tip(*item.keys ? base_strf("%s (%s)", item.label, key_of(item).c_str()).text : item.label);
}

bool default_button(Gui &g, const char *label, ImVec2 size)
{
    ImGui::PushStyleColor(ImGuiCol_Button, colour::rgb(0x2b74a8));
    ImGui::PushStyleColor(ImGuiCol_ButtonHovered, colour::rgb(0x3588c2));
    const bool is_pressed = ImGui::Button(label, size);
    ImGui::PopStyleColor(2);
    return is_pressed || g.key == SDLK_RETURN;
}

bool slider(Gui &g, const char *id, double &share, float width)
{
    const double ends[] = {0, 1};
    share = share > 0 ? std::min(share, 1.0) : 0;
    ImGui::SetNextItemWidth(width);
    for (const ImGuiCol use : {ImGuiCol_FrameBg, ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive})
        ImGui::PushStyleColor(use, colour::NONE);
    ImGui::SliderScalar(id, ImGuiDataType_Double, &share, &ends[0], &ends[1], "",
                        ImGuiSliderFlags_NoInput | ImGuiSliderFlags_NoRoundToFormat);
    ImGui::PopStyleColor(3);
    const bool is_active = ImGui::IsItemActive();
    /* What it stands for follows later, so only a moving pointer counts as a change. */
    const bool is_moved = is_active && (ImGui::IsItemActivated() || share != g.held_share);
    if (is_active) g.held_share = share;
    g.ui.is_adjusting |= is_active;

    const ImVec2 low = ImGui::GetItemRectMin(), high = ImGui::GetItemRectMax();
    const float radius = g.px(6), left = low.x + radius + 2, right = high.x - radius - 2;
    const float x = left + static_cast<float>(share) * (right - left);
    const float y = std::floor((low.y + high.y) / 2), half = g.px(2);
    ImDrawList &list = *ImGui::GetWindowDrawList();
    list.AddRectFilled({left - half, y - half}, {right + half, y + half}, colour::EDGE, half);
    list.AddRectFilled({left - half, y - half}, {x, y + half}, colour::rgb(0x3d8fc4), half);
    list.AddCircleFilled(
        {x, y}, radius, is_active || ImGui::IsItemHovered() ? colour::rgb(0xffffff) : colour::TEXT);
    return is_moved;
}

bool number_field(const char *id, double &value, float width)
{
    const std::string shown = base_strf("%.6g", value).text;
    std::string words = shown;
    ImGui::SetNextItemWidth(width);
    ImGui::InputText(id, &words, ImGuiInputTextFlags_AutoSelectAll);
    /* The field gives its text only while it has the keyboard. */
    static std::string typed;
    if (ImGui::IsItemEdited()) typed = words;
    if (!ImGui::IsItemDeactivatedAfterEdit()) return false;
    std::replace(typed.begin(), typed.end(), ',', '.');
    char *end = nullptr;
    const double number = strtod(typed.c_str(), &end);
    if (end == typed.c_str() || *base_skip_blanks(end) || !std::isfinite(number)) return false;
    value = number;
    return true;
}

bool dialog_field(Gui &g, std::string &words, const char *hint, float width, int version)
{
    const bool is_free = !ImGui::IsAnyItemActive() && !ImGui::IsAnyMouseDown() && !g.ui.has_menu;
    /* A field that Dear ImGui knows again would keep its old cursor. */
    ImGui::PushID(base_strf("%d %d", g.dialog_count, version).text);
    if (is_free) ImGui::SetKeyboardFocusHere();
    ImGui::SetNextItemWidth(width);
    const bool is_changed = ImGui::InputTextWithHint("##field", hint, &words);
    ImGui::PopID();
    g.fonts.need(words.c_str());
    return is_changed;
}
