/* The panel in which a model's text is edited. */
#ifndef VIEWER_EDITOR_HPP
#define VIEWER_EDITOR_HPP

#include <vector>

#include "apps/viewer/panels/widgets.hpp"

class Editor
{
  public:
    void show(Gui &g, Area &rest);

  private:
    void load(Gui &g);
    void store(Gui &g);
    void indent(Gui &g) const;
    void show_grip(const Gui &g, Area area);
    void show_text(Gui &g, float height);
    void show_margin(const Gui &g, ImVec2 origin, float width, int lines) const;
    void scroll_to_cursor(const Gui &g, float margin) const;

    std::string words;
    std::vector<std::string> long_characters; /* see load */
    unsigned version = 0;
    size_t cursor = 0, seen_cursor = 0; /* in bytes */
    int age = 0;                        /* in frames since it was opened */
    float share = 0.45f;                /* of the window's width */
};

#endif
