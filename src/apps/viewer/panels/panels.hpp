/* The parts of the window that keep no state of their own. Each is laid out anew in every frame. */
#ifndef VIEWER_PANELS_HPP
#define VIEWER_PANELS_HPP

#include "apps/viewer/panels/widgets.hpp"

/* Each of these takes its place from what is left of the window. */
void show_menu_bar(Gui &g, Area &rest); /* toolbar.cpp */
void show_toolbar(Gui &g, Area &rest);
void show_status(Gui &g, Area &rest);  /* status.cpp */
void show_sidebar(Gui &g, Area &rest); /* sidebar.cpp */

/* charts.cpp, in the sidebar. */
void show_cut(Gui &g);
void show_plots(Gui &g);

/* overlays.cpp: what is drawn on the grid. */
void show_overlays(Gui &g, Area viewport);

/* notices.cpp: what a pattern is, and messages. */
void show_notices(Gui &g, Area viewport);

#endif
