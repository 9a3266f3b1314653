/* What is drawn on the grid: the selection, the tool's outline, arrows and the line of a cut. */
#include <algorithm>
#include <cmath>

#include "apps/viewer/panels/panels.hpp"

namespace
{

constexpr ImU32 SELECTION = colour::rgb(0x4bd77a), PASTE = colour::rgb(0xffa030),
                LIGHT = colour::rgb(0xffffff, 0xe0), SHADOW = colour::rgb(0, 0x90);
/* In pixels. A float is still exact there. */
constexpr double FARTHEST = 1e6;

struct Overlay {
    const Gui &g;
    const viewer_ui &ui;
    const viewer_view &view;
    Area viewport;
    ImDrawList &list;

    /* `part` is how far into the cell. */
    float pixel(int axis, int64_t cell, double part) const
    {
        const double at = viewer_camera_pixel(&view.camera, axis, cell) + part * view.camera.scale;
        return static_cast<float>(std::clamp(at, -FARTHEST, FARTHEST)) +
               (axis ? viewport.low.y : viewport.low.x);
    }

    ImVec2 point(const int64_t cell[3], double part = 0.5) const
    {
        /* A model with one axis has its present in the bottom row. */
        return {pixel(0, cell[viewer_grid_axis(&view, 0)], part),
                ui.info.axes == 1 ? viewport.high.y - g.px(2)
                                  : pixel(1, cell[viewer_grid_axis(&view, 1)], part)};
    }

    Area area_of(const gridstep_region &region) const
    {
        int64_t end[3];
        for (int axis = 0; axis < 3; axis++)
            end[axis] = region.origin[axis] + static_cast<int64_t>(region.size[axis]);
        const ImVec2 low = point(region.origin, 0), high = point(end, 0);
        return {{std::round(low.x), std::round(low.y)},
                {std::round(std::max(high.x, low.x + 1)), std::round(std::max(high.y, low.y + 1))}};
    }

    float brush_radius(double radius) const
    {
        return static_cast<float>(std::clamp((radius + 0.5) * view.camera.scale, 0.75, 1e4));
    }

    void box(const gridstep_region &region, ImU32 own) const;
    void stroke(ImVec2 from, ImVec2 to, double radius, ImU32 own) const;
    void shape() const;
    void brush() const;
    void cut() const;
    void arrow(ImVec2 middle, ImVec2 half) const;
    void arrows() const;
};

void Overlay::box(const gridstep_region &region, ImU32 own) const
{
    const Area area = area_of(region);
    const float line = g.px(1);
    list.AddRectFilled(area.low, area.high, colour::faded(own, 0x28));
    list.AddRect({area.low.x - line, area.low.y - line}, {area.high.x + line, area.high.y + line},
                 own, 0, 0, line);
}

void Overlay::stroke(ImVec2 from, ImVec2 to, double radius, ImU32 own) const
{
    const float r = brush_radius(radius);
    for (const ImVec2 end : {from, to}) {
        if (radius > 0)
            list.AddCircleFilled(end, r, own);
        else
            list.AddRectFilled({end.x - r, end.y - r}, {end.x + r, end.y + r}, own);
    }
    if (from.x != to.x || from.y != to.y)
        list.AddLine(from, to, own, radius > 0 ? 2 * r : std::max(r, 1.0f));
}

void Overlay::shape() const
{
    const viewer_drag &drag = ui.drag;
    const ImU32 own = colour::of(viewer_ui_colour(&ui, drag.value));
    const ImVec2 a = point(drag.start), b = point(drag.cell);
    if (drag.tool == VIEWER_LINE_TOOL) stroke(a, b, ui.radius, own);
    if (drag.tool == VIEWER_BLOCK_TOOL) {
        const Area area = area_of(viewer_region_between(drag.start, drag.cell));
        list.AddRectFilled(area.low, area.high, colour::faded(own, 0xc0));
        list.AddRect(area.low, area.high, LIGHT);
    }
    if (drag.tool != VIEWER_OUTLINE_TOOL) return;
    const float r = brush_radius(ui.radius);
    const ImVec2 low = {std::min(a.x, b.x), std::min(a.y, b.y)},
                 high = {std::max(a.x, b.x), std::max(a.y, b.y)};
    for (const float x : {a.x, b.x})
        list.AddRectFilled({x - r, low.y - r}, {x + r, high.y + r}, own);
    for (const float y : {a.y, b.y})
        list.AddRectFilled({low.x - r, y - r}, {high.x + r, y + r}, own);
}

void Overlay::brush() const
{
    if (ui.tool > VIEWER_OUTLINE_TOOL || ui.radius == 0 || ui.is_pasting ||
        !viewer_ui_is_aimed(&ui))
        return;
    int64_t cell[3];
    viewer_cell_at(&ui, ui.pointer[0], ui.pointer[1], cell);
    list.AddCircle(point(cell), brush_radius(ui.radius) + g.density, SHADOW, 0, g.density);
    list.AddCircle(point(cell), brush_radius(ui.radius), LIGHT, 0, g.density);
}

void Overlay::cut() const
{
    const ImVec2 from = point(view.cut[0]), to = point(view.cut[1]);
    list.AddLine(from, to, SHADOW, g.px(4));
    list.AddLine(from, to, LIGHT, g.px(2));
    list.AddCircleFilled(from, g.px(5), SHADOW);
    list.AddCircleFilled(from, g.px(4), LIGHT);
}

void Overlay::arrow(ImVec2 middle, ImVec2 half) const
{
    const float length = std::hypot(half.x, half.y);
    if (!(length >= 0.5f)) return;
    const float head = std::min(g.px(5), length) / length;
    const ImVec2 end = {middle.x + half.x, middle.y + half.y};
    const ImVec2 back = {end.x - head * half.x, end.y - head * half.y};
    const ImVec2 side = {-half.y * head / 2, half.x * head / 2};
    /* A dark edge keeps it visible on any palette. */
    for (const auto &[own, width] : {std::pair{colour::rgb(0, 0x60), 2.6f}, {LIGHT, 1.0f}}) {
        list.PathLineTo({middle.x - half.x, middle.y - half.y});
        list.PathLineTo(back);
        list.PathStroke(own, 0, width * g.density);
    }
    list.AddTriangleFilled(end, {back.x + side.x, back.y + side.y},
                           {back.x - side.x, back.y - side.y}, LIGHT);
}

/* The longest in view nearly reaches the next. */
void Overlay::arrows() const
{
    const viewer_arrows &own = ui.picture.arrows;
    const int count = own.count[0] * own.count[1];
    double longest = 0;
    for (int i = 0; i < count; i++)
        longest = std::fmax(longest, std::hypot(own.values[0][i], own.values[1][i]));
    if (longest == 0 || std::isinf(longest)) return;
    const double scale = 0.48 * static_cast<double>(own.pitch) * view.camera.scale / longest;
    for (int i = 0; i < count; i++)
        arrow({pixel(0, own.first[0] + i % own.count[0] * own.pitch, 0.5),
               pixel(1, own.first[1] + i / own.count[0] * own.pitch, 0.5)},
              {static_cast<float>(scale * own.values[0][i]),
               static_cast<float>(scale * own.values[1][i])});
}

} // namespace

void show_overlays(Gui &g, Area viewport)
{
    const viewer_ui &ui = g.ui;
    const Overlay o = {g, ui, ui.settings.view, viewport, *ImGui::GetBackgroundDrawList()};
    if (!o.view.epoch || viewer_is_solid(&o.view)) return;
    o.list.PushClipRect(viewport.low, viewport.high);
    if (o.view.has_arrows) o.arrows();
    for (size_t i = 0; i < ui.pending_stroke_count; i++) {
        const gridstep_stroke &s = ui.pending_strokes[i].stroke;
        o.stroke(o.point(s.from), o.point(s.to), s.radius,
                 colour::of(viewer_ui_colour(&ui, s.value)));
    }
    if (ui.drag.button) o.shape();
    gridstep_region selection = ui.selection;
    for (int axis = 0; ui.drag.moves_selection && axis < 2; axis++)
        selection.origin[axis] += ui.drag.cell[axis] - ui.drag.start[axis];
    if (selection.size[0]) o.box(selection, SELECTION);
    if (ui.is_pasting && ui.preview.text) o.box(viewer_paste_region(&ui), PASTE);
    if (o.view.has_cut) o.cut();
    o.brush();
    o.list.PopClipRect();
}
