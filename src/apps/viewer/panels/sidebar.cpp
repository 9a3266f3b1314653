/* The panel beside the grid: colours, the pen, the view of three axes, parameters and plots. */
#include <algorithm>
#include <cmath>

#include "apps/viewer/panels/panels.hpp"

namespace
{

constexpr float WIDTH = 264, NUMBER = 92, LABEL = 72;
constexpr double NOTCHES = 200, MAX_RADIUS = 1024;

float full_width()
{
    return ImGui::GetContentRegionAvail().x;
}

/* Leaves the cursor where the control goes. */
void label(const Gui &g, const char *name, float control_width)
{
    const float room = full_width() - control_width;
    ImGui::AlignTextToFramePadding();
    text(colour::DIM, shortened(name, room - g.px(4)).c_str());
    ImGui::SameLine(ImGui::GetCursorPosX() + room);
    ImGui::SetNextItemWidth(control_width);
}

bool labelled_number(const Gui &g, const char *name, double &value)
{
    label(g, name, g.px(NUMBER));
    ImGui::PushID(name);
    const bool is_typed = number_field("##value", value, g.px(NUMBER));
    ImGui::PopID();
    return is_typed;
}

/* A slider that sits close under the line before it. */
bool slider_below(Gui &g, const char *name, double &share)
{
    ImGui::PushID(name);
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0, 0});
    ImGui::SetCursorPosY(ImGui::GetCursorPosY() - g.px(4));
    const bool is_moved = slider(g, "##slider", share, full_width());
    ImGui::PopStyleVar();
    ImGui::PopID();
    return is_moved;
}

/* A number with a slider between two ends. It may be typed beyond them. */
bool ranged_number(Gui &g, const char *name, double &value, double low, double high, double notch)
{
    const bool is_typed = labelled_number(g, name, value);
    double share = (value - low) / (high - low);
    if (!slider_below(g, name, share)) return is_typed;
    /* Through text, so that it is the very number that would be typed. */
    value = strtod(
        base_strf("%.12g", std::round((low + share * (high - low)) / notch) * notch + 0.0).text,
        nullptr);
    return true;
}

double notch_of(double span)
{
    return std::pow(10, std::floor(std::log10(span / NOTCHES)));
}

bool choose_array(const Gui &g, const char *name, uint64_t &index)
{
    const viewer_info &f = g.ui.info;
    const uint64_t before = index;
    label(g, name, full_width() - g.px(LABEL));
    if (!ImGui::BeginCombo(base_strf("##%s", name).text, f.arrays[index])) return false;
    for (uint64_t i = 0; i < f.field_count + f.constant_count; i++) {
        if (ImGui::Selectable(f.arrays[i], i == before)) index = i;
        if (i >= f.field_count) right_text(colour::DIM, "constant");
    }
    ImGui::EndCombo();
    return index != before;
}

/* ---- Colours ---- */

void choose_palette(const Gui &g)
{
    const char *&chosen = g.ui.settings.view.palette;
    const char *own = "the rule's own", *present = chosen ? chosen : g.ui.info.palette;
    label(g, "Palette", full_width() - g.px(LABEL));
    if (!ImGui::BeginCombo("##palette", present ? present : own)) return;
    if (!g.ui.info.palette && ImGui::Selectable(own, !present)) chosen = nullptr;
    for (size_t i = 0; const char *name = gridstep_palette_name(i); i++)
        if (ImGui::Selectable(name, present && strcmp(name, present) == 0)) chosen = name;
    ImGui::EndCombo();
}

void show_colour_bar(const Gui &g)
{
    viewer_ui &ui = g.ui;
    const viewer_info &f = ui.info;
    ImGui::InvisibleButton("colours", {full_width(), g.px(20)});
    tip("Click to choose what to draw");
    const Area bar = {ImGui::GetItemRectMin(), ImGui::GetItemRectMax()};
    const auto count = static_cast<float>(f.states ? f.states : uint64_t{GRIDSTEP_COLOURS});
    const double low = f.states ? -0.5 : f.range[0], span = f.states ? count : f.range[1] - low;
    if (ImGui::IsItemActive()) {
        const double value =
            low + span * std::clamp((ImGui::GetMousePos().x - bar.low.x) / bar.width(), 0.0f, 1.0f);
        ui.pen_value = f.states ? std::clamp(std::round(value), 0.0, count - 1.0) + 0.0 : value;
    }
    ImDrawList &list = *ImGui::GetWindowDrawList();
    const float top = bar.low.y + g.px(3), bottom = bar.high.y - g.px(3);
    for (int i = 0; i < static_cast<int>(count); i++) {
        const float x = bar.low.x + bar.width() * static_cast<float>(i) / count;
        list.AddRectFilled({x, top}, {x + bar.width() / count + 0.01f, bottom},
                           colour::of(f.colours[i]));
    }
    list.AddRect({bar.low.x, top}, {bar.high.x, bottom}, colour::EDGE);
    const double pen = viewer_ui_pen_value(&ui, false);
    const auto share = static_cast<float>(std::fmin(std::fmax((pen - low) / span, 0.03), 0.97));
    const ImVec2 at = {bar.low.x + share * bar.width(), (top + bottom) / 2};
    list.AddCircleFilled(at, g.px(10), colour::PANEL);
    list.AddCircleFilled(at, g.px(8), colour::TEXT);
    list.AddCircleFilled(at, g.px(6), colour::of(viewer_ui_colour(&ui, pen)));
}

void show_range(Gui &g)
{
    const float width = g.px(NUMBER), right = ImGui::GetCursorPosX() + full_width() - width;
    const double *shown = g.ui.info.range;
    double range[2] = {rounded_end(shown[0], shown[1]), rounded_end(shown[1], shown[0])};
    bool is_typed = number_field("##low", range[0], width);
    ImGui::SameLine((ImGui::GetCursorPosX() + width + right - g.px(30)) / 2);
    const bool is_kept = viewer_is_on(&g.ui, {VIEWER_KEEP_RANGE});
    action_button(g, is_kept ? "\uf023" : "\uf09c", "Keep", {VIEWER_KEEP_RANGE});
    ImGui::SameLine(right);
    is_typed |= number_field("##high", range[1], width);
    if (is_typed && range[0] < range[1]) std::copy(range, range + 2, g.ui.settings.view.range);
}

void show_colours(Gui &g)
{
    viewer_ui &ui = g.ui;
    viewer_view &view = ui.settings.view;
    uint64_t field = view.field;
    if (!ui.info.states && choose_array(g, "Field", field)) viewer_set_field(&ui, field);
    choose_palette(g);
    show_colour_bar(g);
    if (!ui.info.states) show_range(g);
    if (!view.has_arrows) return;
    choose_array(g, "Across", view.arrow_fields[0]);
    choose_array(g, "Down", view.arrow_fields[1]);
}

/* ---- Tools ---- */

void show_tool(Gui &g)
{
    viewer_ui &ui = g.ui;
    if (ui.tool == VIEWER_SELECTOR && ranged_number(g, "Density of a fill", ui.density, 0, 1, 0.01))
        ui.density = std::clamp(ui.density, 0.0, 1.0);
    if (ui.tool > VIEWER_FLOOD_TOOL || viewer_is_solid(&ui.settings.view)) return;
    const auto states = static_cast<double>(ui.info.states);
    double value = viewer_ui_pen_value(&ui, false);
    if (labelled_number(g, ui.info.states ? "State to draw" : "Value to draw", value))
        ui.pen_value = ui.info.states ? std::clamp(std::round(value), 0.0, states - 1) : value;
    if (labelled_number(g, "Brush radius", ui.radius))
        ui.radius = std::clamp(ui.radius, 0.0, MAX_RADIUS);
}

/* ---- Three axes ---- */

/* Buttons that share a line, of which one is chosen. */
bool choose(const Gui &g, std::initializer_list<const char *> names, int &chosen)
{
    const int before = chosen;
    const auto count = static_cast<float>(names.size());
    const float width = std::floor((full_width() - (count - 1) * g.px(2)) / count);
    int i = 0;
    for (const char *name : names) {
        if (i) ImGui::SameLine(0, g.px(2));
        ImGui::PushStyleColor(ImGuiCol_Button, i == before ? colour::CHOSEN : colour::FIELD);
        if (ImGui::Button(name, {width, 0})) chosen = i;
        ImGui::PopStyleColor();
        i++;
    }
    return chosen != before;
}

void show_solid(Gui &g)
{
    viewer_ui &ui = g.ui;
    const viewer_info &f = ui.info;
    gridstep_view &solid = ui.settings.view.solid;
    int kind = solid.kind, axis = ui.settings.view.slice_axis;
    if (choose(g, {"Slice", "Volume", "Surface"}, kind))
        viewer_set_solid(&ui, static_cast<gridstep_view_kind>(kind));
    if (solid.kind == GRIDSTEP_VIEW_SLICE) {
        if (choose(g, {"x", "y", "z"}, axis)) viewer_set_slice_axis(&ui, axis);
        auto at = static_cast<double>(ui.settings.view.slice_at);
        const auto last = static_cast<double>(f.grid.size[axis] - 1);
        if (ranged_number(g, "Slice at", at, 0, last, 1))
            viewer_set_slice(&ui, std::llround(std::clamp(at, 0.0, last)));
        return;
    }
    double level = solid.has_level ? solid.level : f.level;
    if (ranged_number(g, solid.kind == GRIDSTEP_VIEW_SURFACE ? "Level" : "Clear at", level,
                      f.range[0], f.range[1], notch_of(f.range[1] - f.range[0]))) {
        solid.has_level = true;
        solid.level = level;
    }
    if (solid.kind != GRIDSTEP_VIEW_VOLUME) return;
    double opacity = solid.opacity > 0 ? solid.opacity : 1;
    if (labelled_number(g, "Opacity", opacity)) solid.opacity = std::clamp(opacity, 1e-6, 1e6);
    double share = 0.5 + std::log10(opacity) / 4;
    if (slider_below(g, "Opacity", share)) solid.opacity = std::pow(10, 4 * (share - 0.5));
}

/* ---- Parameters ---- */

/* Its slider has the first value in the middle, and reaches 0 and twice that. */
void show_parameter(Gui &g, size_t index)
{
    const viewer_parameter &p = g.ui.info.parameters[index];
    const double size = p.first_value != 0 ? std::abs(p.first_value) : 1;
    const double reach = p.is_whole ? std::max(size, 4.0) : size;
    double value = p.value;
    ImGui::PushID(static_cast<int>(index));
    bool is_set = ranged_number(g, p.name, value, p.first_value - reach, p.first_value + reach,
                                p.is_whole ? 1 : notch_of(2 * reach));
    ImGui::PopID();
    const bool continues = ImGui::IsItemActive() && !ImGui::IsItemActivated();
    tip("A right click puts it back");
    if (ImGui::IsItemClicked(ImGuiMouseButton_Right)) {
        value = p.first_value;
        is_set = true;
    }
    if (is_set)
        g.send({.kind = VIEWER_DO_SET_PARAMETER,
                .continues = continues,
                .index = index,
                .value = value});
}

/* False if the user has folded it away. */
bool heading(const Gui &g, const char *name)
{
    ImGui::Spacing();
    ImGui::PushFont(g.fonts.bold);
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {g.px(2), 0});
    const bool is_open = ImGui::TreeNodeEx(name, ImGuiTreeNodeFlags_DefaultOpen |
                                                     ImGuiTreeNodeFlags_NoTreePushOnOpen |
                                                     ImGuiTreeNodeFlags_SpanAvailWidth);
    ImGui::PopStyleVar();
    ImGui::PopFont();
    return is_open;
}

} // namespace

void show_sidebar(Gui &g, Area &rest)
{
    const viewer_info &f = g.ui.info;
    if (!g.ui.has_sidebar || rest.width() < g.px(WIDTH + 200)) return;
    begin_docked("sidebar", rest.take_right(g.px(WIDTH)), {g.px(12), g.px(10)}, colour::PANEL);
    if (g.ui.settings.view.epoch) {
        show_cut(g);
        show_colours(g);
        show_tool(g);
        if (f.axes == 3 && heading(g, "3D view")) show_solid(g);
        if (f.parameter_count && heading(g, "Parameters"))
            for (size_t i = 0; i < f.parameter_count; i++) show_parameter(g, i);
        if (heading(g, "Plots")) show_plots(g);
    }
    ImGui::End();
}
