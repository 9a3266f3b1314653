#include "apps/viewer/panels/timeline.hpp"

#include <algorithm>
#include <cmath>

namespace
{

constexpr float HEIGHT = 30, SPEED = 108, LAST_STEP = 72, NARROW = 560;

std::string speed_label(double speed)
{
    if (std::isinf(speed)) return "full speed";
    if (speed == 1) return "1 step/s";
    return (speed < 1e6 ? grouped(static_cast<uint64_t>(speed)) : cli_metric(speed).text) +
           std::string(speed < 1e4 ? " steps/s" : "/s");
}

void centred_text(const std::string &words, float width)
{
    const float left = ImGui::GetCursorPosX();
    ImGui::SetCursorPosX(left + std::floor((width - ImGui::CalcTextSize(words.c_str()).x) / 2));
    text(colour::DIM, words.c_str());
    ImGui::SameLine(left + width);
}

} // namespace

void Timeline::show_slider(Gui &g, float width)
{
    const viewer_info &f = g.ui.info;
    if (!is_dragged) {
        first = f.timeline[0];
        last = std::max(f.timeline[1], f.goal == UINT64_MAX ? 0 : f.goal);
    }
    const auto span = static_cast<double>(last - first);
    double share = last > first ? static_cast<double>(f.step - first) / span : 0;
    const bool is_moved = slider(g, "##timeline", share, width);
    is_dragged = ImGui::IsItemActive();
    const uint64_t step = std::min(first + static_cast<uint64_t>(std::round(share * span)), last);
    if (is_moved) g.send({.kind = VIEWER_DO_GO_TO, .step = step});
    if (is_dragged) ImGui::SetTooltip("Step %s", grouped(step).c_str());
    tip("Drag to any step so far");
}

void Timeline::show(Gui &g, Area &rest)
{
    const Area area = rest.take_bottom(g.px(HEIGHT));
    begin_docked("timeline", area, {g.px(8), g.px(5)}, colour::BAR,
                 ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
    const auto button = [&](const char *icon, const char *word, viewer_action action) {
        action_button(g, icon, word, action);
        ImGui::SameLine(0, g.px(2));
    };
    button("\uf049", "Start", {VIEWER_COMMAND, VIEWER_DO_RESET});
    button("\uf048", "Back", {VIEWER_COMMAND, VIEWER_DO_STEP_BACK});
    button(g.ui.is_running ? "\uf04c" : "\uf04b", g.ui.is_running ? "Pause" : "Run", {VIEWER_RUN});
    button("\uf051", "Step", {VIEWER_COMMAND, VIEWER_DO_STEP});
    const bool is_wide = area.width() > g.px(NARROW);
    show_slider(g, ImGui::GetContentRegionAvail().x - (is_wide ? g.px(LAST_STEP + SPEED + 64) : 0));
    if (is_wide) {
        ImGui::SameLine(0, 0);
        centred_text(last < 10000000 ? grouped(last) : cli_metric(static_cast<double>(last)).text,
                     g.px(LAST_STEP));
        button("\uf068", "−", {VIEWER_SPEED, -1});
        centred_text(speed_label(g.ui.settings.speed), g.px(SPEED));
        button("\uf067", "+", {VIEWER_SPEED, 1});
    }
    ImGui::End();
}
