/* The browser of the built-in patterns and models, and of an installed Golly's collection. */
#ifndef VIEWER_EXAMPLES_HPP
#define VIEWER_EXAMPLES_HPP

#include "apps/viewer/panels/thumbnails.hpp"
#include "apps/viewer/panels/widgets.hpp"

class Examples
{
  public:
    /* As for Thumbnails. */
    Examples(const gridstep_sim_params &params, std::function<void()> wake);

    void show(Gui &g);
    void hide();
    bool has_news();

  private:
    struct Example {
        std::string collection, name, input, description;
    };

    void collect();
    void collect_folder(const std::string &path, const std::string &collection, int depth);
    void filter();
    void show_collections(Gui &g);
    bool show_tile(Gui &g, const Example &example, bool is_marked);
    bool show_tiles(Gui &g, float width);
    bool show_details(Gui &g, const Example &example);

    Thumbnails thumbnails;
    std::vector<Example> all;
    std::vector<std::string> collections;
    std::string chosen_collection, typed;
    std::vector<const Example *> shown;
    size_t marked = 0;
    bool must_scroll = false;
    std::vector<std::string> visible;
    std::vector<std::shared_ptr<const Thumbnail>> in_use; /* until the frame is drawn */
};

#endif
