/* The browser of the built-in patterns and models, and of an installed Golly's collection. */
#ifndef VIEWER_EXAMPLES_HPP
#define VIEWER_EXAMPLES_HPP

#include <future>

#include "apps/viewer/panels/thumbnails.hpp"
#include "apps/viewer/panels/widgets.hpp"

struct Example {
    std::string collection, name, input, description;
};

class Examples
{
  public:
    /* As for Thumbnails. */
    Examples(const gridstep_sim_params &params, std::function<void()> wake);

    void show(Gui &g);
    void hide();
    bool has_news();

  private:
    void filter();
    void show_collections(Gui &g);
    bool show_tile(Gui &g, const Example &example, bool is_marked);
    bool show_tiles(Gui &g, float width);
    bool show_details(Gui &g, const Example &example);

    Thumbnails thumbnails;
    std::future<std::vector<Example>> listing; /* made ahead, so that the dialog opens at once */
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
