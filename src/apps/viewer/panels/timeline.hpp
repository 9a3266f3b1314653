/* The bar under the grid: running, the steps so far, and the speed. */
#ifndef VIEWER_TIMELINE_HPP
#define VIEWER_TIMELINE_HPP

#include "apps/viewer/panels/widgets.hpp"

class Timeline
{
  public:
    void show(Gui &g, Area &rest);

  private:
    void show_slider(Gui &g, float width);

    uint64_t first = 0, last = 0; /* its ends, which stay while it is dragged */
    bool is_dragged = false;
};

#endif
