/* Draws Dear ImGui's triangles into a frame in memory. SDL's software renderer cannot: it moves
 * vertices to whole pixels, which breaks smooth edges. */
#ifndef VIEWER_RASTER_HPP
#define VIEWER_RASTER_HPP

#include <imgui.h>

#include "apps/viewer/paint/canvas.h"

/* What an ImTextureID points to. A pixel is a byte of coverage, or red, green, blue and alpha. */
struct Texture {
    const uint8_t *bytes = nullptr;
    int width = 0, height = 0;
    bool has_colours = false;

    ImTextureID id() const;
};

void rasterise(const ImDrawData &data, const viewer_canvas &canvas);

#endif
