/* The desktop's own fonts, found by fontconfig, and drawn at the screen's density. */
#ifndef VIEWER_FONTS_HPP
#define VIEWER_FONTS_HPP

#include <list>
#include <set>
#include <vector>

#include "apps/viewer/panels/raster.hpp"

class Fonts
{
  public:
    ImFont *bold = nullptr, *mono = nullptr;
    bool has_icons = false; /* those of Font Awesome 4 */

    Fonts();
    Fonts(const Fonts &) = delete;
    Fonts &operator=(const Fonts &) = delete;
    ~Fonts();

    /* Returns the UTF-8 text, whose characters the next update adds if they are new. Only Latin-1
     * is there from the start, since drawing all of Unicode would take seconds. */
    const char *need(const char *text);
    bool is_outdated() const;

    /* Call between frames. */
    void update(float density);

  private:
    ImFont *add(const char *name, float size);

    std::set<ImWchar> characters;
    size_t built_count = 0;
    float built_density = 0;
    std::list<std::vector<ImWchar>> ranges; /* which the atlas borrows */
    Texture texture;
};

#endif
