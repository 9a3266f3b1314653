/* The sidebar's plots. */
#include <algorithm>
#include <cmath>
#include <vector>

#include "apps/viewer/panels/panels.hpp"

namespace
{

constexpr float HEIGHT = 64, CUT_HEIGHT = 110;
constexpr ImU32 COLOURS[VIEWER_MAX_CURVES] = {colour::ACCENT, colour::rgb(0xffb454),
                                              colour::rgb(0x8fdc7a), colour::rgb(0xe08cf0)};

struct Point {
    double x, y;
};
using Curve = std::vector<Point>;

/* Maps values into a part of the window. */
struct Axes {
    Area area;
    Point low = {HUGE_VAL, HUGE_VAL}, high = {-HUGE_VAL, -HUGE_VAL};

    void include(Point p)
    {
        low = {std::min(low.x, p.x), std::min(low.y, p.y)};
        high = {std::max(high.x, p.x), std::max(high.y, p.y)};
    }

    ImVec2 place(Point p) const
    {
        /* A least span keeps the rounding errors of a conserved mean from filling the plot. */
        const double span = std::max({high.y - low.y, 1e-3 * std::abs(high.y), 1e-300});
        const double x = high.x > low.x ? (p.x - low.x) / (high.x - low.x) : 0;
        const double y = 0.5 - (p.y - (low.y / 2 + high.y / 2)) / span;
        return {area.low.x + static_cast<float>(x) * area.width(),
                area.low.y + static_cast<float>(y) * area.height()};
    }
};

const Point &nearest(const Curve &curve, double x)
{
    return *std::min_element(curve.begin(), curve.end(), [&](Point a, Point b) {
        return std::abs(a.x - x) < std::abs(b.x - x);
    });
}

void draw_curve(const Gui &g, const Axes &axes, const Curve &curve, ImU32 own, double mark)
{
    ImDrawList &list = *ImGui::GetWindowDrawList();
    for (size_t i = 1; i < curve.size(); i++) {
        list.PathLineTo(axes.place(curve[i - 1]));
        list.PathLineTo(axes.place(curve[i]));
        list.PathStroke(own, 0, 1.3f * g.density);
    }
    if (!std::isnan(mark)) list.AddCircleFilled(axes.place(nearest(curve, mark)), g.px(3), own);
}

/* Takes their room from the plot's left side. */
void label_ends(const Gui &g, Axes &axes)
{
    const std::string top = end_label(axes.high.y, axes.low.y),
                      bottom = end_label(axes.low.y, axes.high.y);
    if (top == bottom) return;
    const float width =
        std::max(ImGui::CalcTextSize(top.c_str()).x, ImGui::CalcTextSize(bottom.c_str()).x);
    const Area own = axes.area.take_left(std::ceil(width / g.px(16)) * g.px(16) + g.px(4));
    ImDrawList &list = *ImGui::GetWindowDrawList();
    const ImU32 dim = colour::faded(colour::DIM, 0xc0);
    list.AddText({own.low.x, own.low.y - g.px(4)}, dim, top.c_str());
    list.AddText({own.low.x, own.high.y + g.px(4) - ImGui::GetFontSize()}, dim, bottom.c_str());
}

/* A dot marks each curve at `mark`, unless that is NaN, or under the pointer. */
void show_chart(Gui &g, const std::string &name, const std::string &value,
                std::vector<Curve> curves, const char *along, double mark, float height = HEIGHT)
{
    const float width = ImGui::GetContentRegionAvail().x;
    text(colour::DIM,
         shortened(name, width - ImGui::CalcTextSize(value.c_str()).x - g.px(10)).c_str());
    right_text(colour::TEXT, value.c_str());
    ImGui::Dummy({width, g.px(height)});
    if (!ImGui::IsItemVisible()) return;
    const ImVec2 low = ImGui::GetItemRectMin(), high = ImGui::GetItemRectMax();
    ImDrawList &list = *ImGui::GetWindowDrawList();
    list.AddRectFilled(low, high, colour::FIELD, g.px(4));
    Axes axes = {{{low.x + g.px(5), low.y + g.px(6)}, {high.x - g.px(5), high.y - g.px(6)}}};
    for (Curve &curve : curves) {
        std::erase_if(curve, [](Point p) { return !std::isfinite(p.y); });
        if (curve.empty()) return;
        for (const Point p : curve) axes.include(p);
    }
    label_ends(g, axes);
    if (ImGui::IsItemHovered()) {
        const double share = (ImGui::GetMousePos().x - axes.area.low.x) / axes.area.width();
        mark = nearest(curves[0], axes.low.x + share * (axes.high.x - axes.low.x)).x;
        std::string words = base_strf("%s %.12g:", along, mark).text;
        for (const Curve &curve : curves) words += base_strf("  %.6g", nearest(curve, mark).y).text;
        tip(words.c_str());
    }
    for (size_t i = 0; i < curves.size(); i++) draw_curve(g, axes, curves[i], COLOURS[i], mark);
}

void show_run(Gui &g, const std::string &name, const std::string &value, const viewer_plot &plot)
{
    Curve curve;
    for (size_t i = 0; i < plot.count; i++)
        curve.push_back({static_cast<double>(plot.samples[i].step), plot.samples[i].value});
    show_chart(g, name, value, {curve}, "Step", static_cast<double>(g.ui.info.step));
}

Curve curve_of(const float *values, size_t count, double first, double pitch)
{
    Curve curve;
    for (size_t i = 0; i < count; i++)
        curve.push_back({first + static_cast<double>(i) * pitch, values[i]});
    return curve;
}

void show_probe(Gui &g, const viewer_probe &probe)
{
    const std::string name = std::string("Probe ") + probe.name;
    const auto step = static_cast<double>(g.ui.info.step),
               length = static_cast<double>(probe.length);
    if (probe.points > VIEWER_MAX_CURVES) {
        show_chart(g, name, grouped(probe.points) + " points",
                   {curve_of(probe.curves[0], probe.length, 0,
                             static_cast<double>(probe.points) / length)},
                   "Point", NAN);
        return;
    }
    std::vector<Curve> curves;
    for (uint64_t i = 0; i < probe.points; i++)
        curves.push_back(curve_of(probe.curves[i], probe.length, step - length + 1, 1));
    show_chart(g, name, base_strf("%.5g", curves[0].back().y).text, curves, "Step", step);
}

} // namespace

void show_cut(Gui &g)
{
    const viewer_picture &picture = g.ui.picture;
    const viewer_info &f = g.ui.info;
    if (!g.ui.settings.view.has_cut || !picture.cut_length) return;
    double length = 0;
    for (int axis = 0; axis < 3; axis++) {
        const auto cells =
            static_cast<double>(picture.view.cut[1][axis] - picture.view.cut[0][axis]);
        length = std::hypot(length, cells * (f.spacing[axis] > 0 ? f.spacing[axis] : 1));
    }
    const double pitch = length / std::max(static_cast<double>(picture.cut_length) - 1, 1.0);
    show_chart(g, std::string("Cut of ") + f.arrays[picture.view.field],
               base_strf("length %.5g", length).text,
               {curve_of(picture.cut, picture.cut_length, 0, pitch)}, "Distance", NAN, CUT_HEIGHT);
}

void show_plots(Gui &g)
{
    const viewer_info &f = g.ui.info;
    if (f.states)
        show_run(g, "Population",
                 f.population < 1e15 ? grouped(f.stats.population)
                                     : base_strf("%.6g", f.population).text,
                 g.ui.plot);
    else
        show_run(g, std::string("Mean of ") + f.arrays[f.stats_field],
                 base_strf("%.5g", f.stats.mean).text, g.ui.plot);
    for (size_t i = 0; i < g.ui.scalars.count; i++) {
        const viewer_parameter &scalar = f.scalars[i];
        show_run(g, scalar.name, base_strf("%.*g", scalar.is_whole ? 10 : 5, scalar.value).text,
                 g.ui.scalars.of[i].plot);
    }
    if (f.scalar_count > VIEWER_MAX_SCALARS)
        ImGui::TextDisabled("%zu more scalars are not plotted",
                            f.scalar_count - VIEWER_MAX_SCALARS);
    for (size_t i = 0; i < f.probe_count; i++)
        if (f.probes[i].length && f.probes[i].points) show_probe(g, f.probes[i]);
}
