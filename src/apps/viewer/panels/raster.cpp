#include "apps/viewer/panels/raster.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

ImTextureID Texture::id() const
{
    return std::bit_cast<ImTextureID>(this);
}

namespace
{

struct Target {
    const viewer_canvas &canvas;
    const Texture &texture;
    ImVec4 clip; /* left, top, right and bottom */

    uint32_t *row(int y) const
    {
        return canvas.pixels + ptrdiff_t{y} * canvas.stride;
    }
};

/* The first pixel whose middle is not before an edge. So shapes that share one do not overlap. */
int first_pixel(float edge, float low, float high)
{
    return static_cast<int>(std::ceil(std::clamp(edge, low, std::max(low, high)) - 0.5f));
}

uint32_t rgb_of(ImU32 colour)
{
    return (colour & 0xff) << 16 | (colour & 0xff00) | (colour >> 16 & 0xff);
}

uint32_t blend(uint32_t under, uint32_t over, uint32_t alpha)
{
    const uint32_t share = alpha + (alpha >> 7), rest = 256 - share;
    return (((over & 0xff00ff) * share + (under & 0xff00ff) * rest) >> 8 & 0xff00ff) |
           (((over & 0xff00) * share + (under & 0xff00) * rest) >> 8 & 0xff00);
}

void fill_span(uint32_t *row, int from, int to, ImU32 colour)
{
    const uint32_t rgb = rgb_of(colour), alpha = colour >> 24;
    if (alpha == 0xff && from < to) std::fill(row + from, row + to, rgb);
    for (int x = from; alpha < 0xff && x < to; x++) row[x] = blend(row[x], rgb, alpha);
}

/* A glyph, an image or a plain rectangle, between two opposite corners. */
void draw_rectangle(const Target &t, const ImDrawVert &a, const ImDrawVert &b)
{
    const int left = first_pixel(a.pos.x, t.clip.x, t.clip.z);
    const int right = first_pixel(b.pos.x, t.clip.x, t.clip.z);
    const auto texel = [&](size_t axis, int pixel, int side) {
        const float share =
            (static_cast<float>(pixel) + 0.5f - a.pos[axis]) / (b.pos[axis] - a.pos[axis]);
        const float at =
            (a.uv[axis] + share * (b.uv[axis] - a.uv[axis])) * static_cast<float>(side);
        return ptrdiff_t{std::clamp(static_cast<int>(at), 0, side - 1)};
    };
    const int bottom = first_pixel(b.pos.y, t.clip.y, t.clip.w);
    for (int y = first_pixel(a.pos.y, t.clip.y, t.clip.w); y < bottom; y++) {
        uint32_t *row = t.row(y);
        if (a.uv.x == b.uv.x) {
            fill_span(row, left, right, a.col);
            continue;
        }
        const ptrdiff_t line = texel(1, y, t.texture.height) * t.texture.width;
        for (int x = left; x < right; x++) {
            const ptrdiff_t at = line + texel(0, x, t.texture.width);
            const uint8_t *own = t.texture.bytes + (t.texture.has_colours ? 4 * at : at);
            row[x] = t.texture.has_colours
                         ? static_cast<uint32_t>(own[0] << 16 | own[1] << 8 | own[2])
                         : blend(row[x], rgb_of(a.col), *own * (a.col >> 24) / 0xff);
        }
    }
}

float edge_at(ImVec2 top, ImVec2 bottom, float y)
{
    return top.x + (bottom.x - top.x) * (y - top.y) / (bottom.y - top.y);
}

/* The colour inside a triangle, such as one that fades a smooth edge out. */
ImU32 colour_at(const std::array<ImDrawVert, 3> &v, float x, float y)
{
    const auto area = [&](size_t i) {
        const ImVec2 p = v[(i + 1) % 3].pos, q = v[(i + 2) % 3].pos;
        return std::abs((p.x - x) * (q.y - y) - (q.x - x) * (p.y - y));
    };
    const std::array<float, 3> weights = {area(0), area(1), area(2)};
    const float scale = 1 / std::max(weights[0] + weights[1] + weights[2], 1e-12f);
    ImU32 colour = 0;
    for (int shift = 0; shift < 32; shift += 8) {
        float sum = 0;
        for (size_t i = 0; i < 3; i++)
            sum += weights[i] * static_cast<float>(v[i].col >> shift & 0xff);
        colour |= static_cast<ImU32>(sum * scale + 0.25f) << shift;
    }
    return colour;
}

/* No triangle has a texture, but as half of a rectangle. */
void draw_triangle(const Target &t, std::array<ImDrawVert, 3> v)
{
    std::sort(v.begin(), v.end(), [](const auto &a, const auto &b) { return a.pos.y < b.pos.y; });
    const bool is_plain = v[0].col == v[1].col && v[0].col == v[2].col;
    const int bottom = first_pixel(v[2].pos.y, t.clip.y, t.clip.w);
    for (int y = first_pixel(v[0].pos.y, t.clip.y, t.clip.w); y < bottom; y++) {
        const float middle = static_cast<float>(y) + 0.5f;
        const size_t upper = middle < v[1].pos.y ? 0 : 1;
        const float a = edge_at(v[0].pos, v[2].pos, middle);
        const float b = edge_at(v[upper].pos, v[upper + 1].pos, middle);
        const int left = first_pixel(std::min(a, b), t.clip.x, t.clip.z);
        const int right = first_pixel(std::max(a, b), t.clip.x, t.clip.z);
        if (is_plain) fill_span(t.row(y), left, right, v[0].col);
        for (int x = left; !is_plain && x < right; x++)
            fill_span(t.row(y), x, x + 1, colour_at(v, static_cast<float>(x) + 0.5f, middle));
    }
}

bool is_rectangle(const ImDrawVert *vertices, const ImDrawIdx *i)
{
    const ImDrawVert &a = vertices[i[0]], &b = vertices[i[1]], &c = vertices[i[2]],
                     &d = vertices[i[5]];
    return i[3] == i[0] && i[4] == i[2] && a.pos.y == b.pos.y && b.pos.x == c.pos.x &&
           c.pos.y == d.pos.y && d.pos.x == a.pos.x && a.pos.x < c.pos.x && a.pos.y < c.pos.y &&
           a.col == b.col && a.col == c.col && a.col == d.col;
}

void draw_command(const ImDrawList &list, const ImDrawCmd &command, const viewer_canvas &canvas)
{
    const ImVec4 own = command.ClipRect;
    const Target t = {canvas,
                      *std::bit_cast<const Texture *>(command.GetTexID()),
                      {std::max(own.x, 0.0f), std::max(own.y, 0.0f),
                       std::min(own.z, static_cast<float>(canvas.width)),
                       std::min(own.w, static_cast<float>(canvas.height))}};
    const ImDrawVert *vertices = list.VtxBuffer.Data + command.VtxOffset;
    const ImDrawIdx *i = list.IdxBuffer.Data + command.IdxOffset, *end = i + command.ElemCount;
    for (; i < end; i += 3) {
        if (end - i >= 6 && is_rectangle(vertices, i)) {
            draw_rectangle(t, vertices[i[0]], vertices[i[2]]);
            i += 3;
        } else {
            draw_triangle(t, {vertices[i[0]], vertices[i[1]], vertices[i[2]]});
        }
    }
}

} // namespace

void rasterise(const ImDrawData &data, const viewer_canvas &canvas)
{
    for (int i = 0; i < data.CmdListsCount; i++)
        for (const ImDrawCmd &command : data.CmdLists[i]->CmdBuffer)
            draw_command(*data.CmdLists[i], command, canvas);
}
