/* The dialog that chooses a file to open, or a name and a format to save in. */
#ifndef VIEWER_FILE_BROWSER_HPP
#define VIEWER_FILE_BROWSER_HPP

#include "apps/viewer/panels/folders.hpp"
#include "apps/viewer/panels/widgets.hpp"

class FileBrowser
{
  public:
    void show(Gui &g);

  private:
    void begin(const viewer_ui &ui);
    void enter(const std::string &path);
    void filter();
    void set_name(const std::string &own);
    const gridstep_format *format_of_name() const;
    void accept(Gui &g);
    void show_places(Gui &g);
    bool show_list(Gui &g);
    void show_formats(const Gui &g);

    viewer_dialog dialog = VIEWER_NO_DIALOG;
    std::string folder, name, mistake;
    int name_version = 0;
    std::vector<FolderEntry> entries, shown;
    int marked = -1; /* among those that are shown */
    bool shows_all = false;
    std::vector<gridstep_format> formats; /* none for opening */
    size_t format = 0;
};

#endif
