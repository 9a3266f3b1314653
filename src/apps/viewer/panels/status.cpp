/* The status line. */
#include <cmath>

#include "apps/viewer/panels/panels.hpp"

namespace
{

constexpr float HEIGHT = 26, SPACING = 14;
/* Widths go up by this many units, so that changing numbers do not shake the line. */
constexpr float WIDTH_STEP = 24;

/* Shows one entry, unless it does not fit. */
void entry(Gui &g, const std::string &before, const std::string &value, const char *after = "",
           ImU32 own = colour::TEXT)
{
    const float width = ImGui::CalcTextSize(g.fonts.need((before + value + after).c_str())).x;
    if (width > ImGui::GetContentRegionAvail().x) return;
    const float left = ImGui::GetCursorPosX(), step = g.px(WIDTH_STEP);
    text(colour::DIM, before.c_str());
    ImGui::SameLine(0, 0);
    text(own, value.c_str());
    ImGui::SameLine(0, 0);
    text(colour::DIM, after);
    ImGui::SameLine(left + std::ceil((width + g.px(SPACING)) / step) * step);
}

void show_name(Gui &g, float width)
{
    const viewer_info &f = g.ui.info;
    const bool is_edited = f.is_edited || g.ui.editor.is_changed;
    bold_text(g, (shortened(f.name, width) + (is_edited ? "*" : "")).c_str());
    ImGui::SameLine();
    std::string about = shortened(f.rule, width);
    for (uint64_t axis = 0; !f.states && axis < f.axes; axis++)
        about += (axis ? "×" : "") + std::to_string(f.stats.extent.size[axis]);
    entry(g, about, "");
}

void show_rate(Gui &g)
{
    const viewer_info &f = g.ui.info;
    if (f.is_recording)
        entry(g, "", "recording, " + grouped(f.frames) + " frames", "", colour::ERROR);
    if (base_now() >= viewer_ui_overdue_at(&g.ui)) {
        entry(g, "", "working…");
    } else if (!g.ui.is_running) {
        entry(g, f.is_stopped ? "stopped" : "paused", "");
    } else if (f.goal != UINT64_MAX) {
        entry(g, "going to ", grouped(f.goal));
    } else if (f.steps_per_second > 0) {
        entry(g, "", cli_metric(f.steps_per_second).text, " steps/s");
        if (ImGui::GetContentRegionAvail().x > g.px(560) && !f.is_tree)
            entry(g, "", cli_metric(f.updates_per_second).text, " cells/s");
    }
}

void show_pointer(Gui &g)
{
    const viewer_info &f = g.ui.info;
    const gridstep_region &selection = g.ui.selection;
    if (selection.size[0])
        entry(g, "selection ", grouped(selection.size[0]) + "×" + grouped(selection.size[1]));
    if (!viewer_ui_is_aimed(&g.ui) || std::isnan(f.probe_value)) return;
    std::string cell, place;
    bool has_units = false;
    for (uint64_t axis = 0; axis < f.axes; axis++) {
        const double at = static_cast<double>(f.probe[axis]) * f.spacing[axis];
        cell += (axis ? ", " : "") + std::to_string(f.probe[axis]);
        place += base_strf("%s%c = %.6g", axis ? ", " : "", "xyz"[axis], at).text;
        has_units |= f.spacing[axis] > 0 && f.spacing[axis] != 1;
    }
    entry(g, f.arrays[f.stats_field] + ("(" + cell + ") = "),
          base_strf("%.6g", f.probe_value).text);
    if (has_units) entry(g, "at ", place);
}

void show_device_and_zoom(const Gui &g)
{
    const viewer_view &view = g.ui.settings.view;
    const double scale = view.camera.scale;
    const base_str zoom = viewer_is_solid(&view) ? base_strf("%.0f%%", 100 * view.solid.zoom)
                          : scale >= 1           ? base_strf("%.3g:1", scale)
                                                 : base_strf("1:%s", cli_metric(1 / scale).text);
    const float room =
        ImGui::GetContentRegionAvail().x - ImGui::CalcTextSize(zoom.text).x - g.px(SPACING);
    const std::string device =
        room > g.px(100) ? shortened(g.ui.info.device, std::min(room, g.px(220))) : "";
    ImGui::SetCursorPosX(ImGui::GetCursorPosX() +
                         std::max(room - ImGui::CalcTextSize(device.c_str()).x, 0.0f));
    text(colour::DIM, device.c_str());
    right_text(colour::TEXT, zoom.text);
}

} // namespace

void show_status(Gui &g, Area &rest)
{
    const viewer_info &f = g.ui.info;
    const Area area = rest.take_bottom(g.px(HEIGHT));
    begin_docked("status", area, {g.px(12), g.px(5)}, colour::BAR,
                 ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
    if (f.epoch) {
        show_name(g, std::min(area.width() / 5, g.px(220)));
        entry(g, "step ", grouped(f.step));
        if (f.states)
            entry(g, "population ",
                  f.population < 1e15 ? grouped(f.stats.population)
                                      : base_strf("%.6g", f.population).text);
        else
            entry(g, "range ",
                  end_label(f.stats.min, f.stats.max) + " to " +
                      end_label(f.stats.max, f.stats.min));
        show_rate(g);
        show_pointer(g);
        show_device_and_zoom(g);
    } else {
        text(colour::DIM, "opening…");
    }
    ImGui::End();
}
