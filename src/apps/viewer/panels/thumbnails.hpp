/* Draws examples and reads their comments, on a thread of its own. */
#ifndef VIEWER_THUMBNAILS_HPP
#define VIEWER_THUMBNAILS_HPP

#include <atomic>
#include <condition_variable>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "apps/viewer/panels/raster.hpp"
#include "apps/viewer/panels/state.hpp"

struct Thumbnail {
    std::vector<uint8_t> pixels; /* none if it cannot be shown */
    Texture texture;
    std::string facts, comments, error;
    bool is_final = true; /* a model is first shown at its start, and later after some steps */
};

class Thumbnails
{
  public:
    /* Takes the device and the folders of rules from `params`, whose strings it borrows. */
    Thumbnails(const gridstep_sim_params &params, std::function<void()> on_news);
    Thumbnails(const Thumbnails &) = delete;
    Thumbnails &operator=(const Thumbnails &) = delete;
    ~Thumbnails();

    /* Replaces the list of inputs to draw, the most urgent first. The size is in pixels. */
    void want(const std::vector<std::string> &inputs, int width, int height);

    /* NULL until it is there. */
    std::shared_ptr<const Thumbnail> find(const std::string &input);
    bool has_news();

  private:
    void work();
    const std::string *next(bool &is_refinement) const;
    Thumbnail draw(const std::string &input, Texture size, bool is_refinement);
    void develop(gridstep_sim *sim) const;

    const char *device, *rules_dir;
    std::function<void()> wake;
    std::atomic<bool> is_closing = false, is_new = false;
    std::thread thread;

    std::mutex mutex; /* for the rest */
    std::condition_variable changed;
    std::vector<std::string> wanted;
    Texture wanted_size;
    std::map<std::string, std::shared_ptr<const Thumbnail>> done;
};

#endif
