/* The small dialogs: the list of keys, the command palette, prompts and questions. */
#ifndef VIEWER_DIALOGS_HPP
#define VIEWER_DIALOGS_HPP

#include "apps/viewer/panels/widgets.hpp"

class Dialogs
{
  public:
    /* Shows the one that is open, if any. */
    void show(Gui &g);

  private:
    void show_commands(Gui &g);
    bool show_prompt(Gui &g, const char *title, const char *help, const char *button);
    void show_step_prompt(Gui &g);

    std::string typed, mistake;
    int marked = 0; /* among the commands that match */
};

#endif
