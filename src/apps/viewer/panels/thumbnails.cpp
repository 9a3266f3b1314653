#include "apps/viewer/panels/thumbnails.hpp"

#include <algorithm>
#include <cinttypes>
#include <cmath>
#include <sstream>

namespace
{

/* A model runs for this long at most, and for so many steps to each cell of its longest side. */
constexpr double STEPPING_SECONDS = 0.3;
constexpr uint64_t STEPS_A_CELL = 8;
constexpr double FILLED_SHARE = 0.85, LARGEST_CELL = 1.0 / 9;
constexpr size_t FULL_LINE = 55; /* in bytes */

using Sim = std::unique_ptr<gridstep_sim, decltype(&gridstep_sim_destroy)>;

Sim open(const gridstep_sim_params &params, gridstep_error *err)
{
    gridstep_sim *sim = nullptr;
    gridstep_sim_create(&params, &sim, err);
    return {sim, gridstep_sim_destroy};
}

/* Joins the lines that were broken only for their length, since the panel is narrower. */
std::string reflowed(const std::string &comments)
{
    std::istringstream lines(comments);
    std::string all;
    bool is_broken = false;
    for (std::string line; std::getline(lines, line);) {
        line.erase(0, line.find_first_not_of(' '));
        if (!all.empty()) all += is_broken && !line.empty() ? ' ' : '\n';
        all += line;
        is_broken = line.size() >= FULL_LINE;
    }
    return all;
}

/* A model's comments are the lines that its file starts with. */
std::string comments_of(const std::string &input, const gridstep_sim *sim)
{
    std::string comments;
    const char *model = gridstep_sim_model_text(sim);
    std::istringstream lines(model ? model : "");
    for (std::string line; std::getline(lines, line) && line.starts_with('#');)
        comments += line.substr(1) + '\n';
    gridstep_description *about = nullptr;
    if (!model) gridstep_describe(input.c_str(), nullptr, nullptr, &about, nullptr);
    if (about && about->comments) comments = about->comments;
    gridstep_description_destroy(about);
    return reflowed(comments);
}

std::string facts_of(const gridstep_report &report, const gridstep_stats &stats)
{
    const gridstep_region &box = report.rule ? stats.live : report.grid;
    std::string facts = report.rule ? report.rule + std::string(", ") : "";
    for (uint64_t axis = 0; axis < report.axes; axis++)
        facts += base_strf("%s%" PRIu64, axis ? "×" : "", box.size[axis]).text;
    return facts;
}

bool render(gridstep_sim *sim, Thumbnail &own, gridstep_error *err)
{
    const gridstep_report report = cli_report_of(sim);
    gridstep_stats stats = {.struct_size = sizeof stats};
    if (gridstep_sim_stats(sim, nullptr, &stats, err) != GRIDSTEP_OK) return false;
    own.facts = facts_of(report, stats);
    const int size[2] = {own.texture.width, own.texture.height};
    const gridstep_region &region = report.rule && stats.population ? stats.live : stats.extent;
    const viewer_box box = {{region.origin[0], region.origin[1]}, {region.size[0], region.size[1]}};
    double scale = std::min(viewer_fitting_scale(box, size, report.rule ? FILLED_SHARE : 1),
                            size[1] * LARGEST_CELL);
    if (report.rule && scale > 1) scale = std::floor(scale);
    const viewer_camera camera = viewer_camera_on(box, size, scale);
    const gridstep_view volume = {.struct_size = sizeof volume, .kind = GRIDSTEP_VIEW_VOLUME};
    const gridstep_render_params params = {
        .struct_size = sizeof params,
        .size = {static_cast<uint64_t>(size[0]),
                 static_cast<uint64_t>(report.axes == 1 ? 1 : size[1])},
        .origin = {camera.origin[0], report.axes == 1 ? 0 : camera.origin[1]},
        .offset = {camera.offset[0], report.axes == 1 ? 0 : camera.offset[1]},
        .scale = scale,
        .off_grid = uint32_t{VIEWER_OFF_GRID} << 8 | 0xff,
        .palette = report.rule && !report.has_colours ? VIEWER_RULE_PALETTE : nullptr,
        .view = report.axes == 3 ? &volume : nullptr,
    };
    own.texture.height = static_cast<int>(params.size[1]);
    own.pixels.resize(4 * params.size[0] * params.size[1]);
    return gridstep_sim_render(sim, &params, own.pixels.data(), own.pixels.size(), nullptr, err) ==
           GRIDSTEP_OK;
}

} // namespace

Thumbnails::Thumbnails(const gridstep_sim_params &params, std::function<void()> on_news)
    : device(params.device), rules_dir(params.rules_dir), wake(std::move(on_news))
{
}

Thumbnails::~Thumbnails()
{
    is_closing = true;
    want({}, 0, 0);
    if (thread.joinable()) thread.join();
}

void Thumbnails::want(const std::vector<std::string> &inputs, int width, int height)
{
    const std::lock_guard lock(mutex);
    if (inputs == wanted && !is_closing) return;
    wanted = inputs;
    wanted_size = {nullptr, width, height, true};
    if (!thread.joinable() && !wanted.empty()) thread = std::thread(&Thumbnails::work, this);
    changed.notify_one();
}

std::shared_ptr<const Thumbnail> Thumbnails::find(const std::string &input)
{
    const std::lock_guard lock(mutex);
    const auto found = done.find(input);
    return found == done.end() ? nullptr : found->second;
}

bool Thumbnails::has_news()
{
    return is_new.exchange(false);
}

/* Everything gets a first picture before any model is run. */
const std::string *Thumbnails::next(bool &is_refinement) const
{
    for (const bool refines : {false, true}) {
        is_refinement = refines;
        for (const std::string &input : wanted) {
            const auto found = done.find(input);
            if (found == done.end() || (refines && !found->second->is_final)) return &input;
        }
    }
    return nullptr;
}

void Thumbnails::work()
{
    std::unique_lock lock(mutex);
    while (!is_closing) {
        bool is_refinement = false;
        const std::string *first = next(is_refinement);
        if (!first) {
            changed.wait(lock);
            continue;
        }
        const std::string input = *first;
        const Texture size = wanted_size;
        lock.unlock();
        const auto own = std::make_shared<Thumbnail>(draw(input, size, is_refinement));
        own->texture.bytes = own->pixels.data();
        lock.lock();
        done[input] = own;
        is_new = true;
        wake();
    }
}

void Thumbnails::develop(gridstep_sim *sim) const
{
    const gridstep_region grid = cli_report_of(sim).grid;
    const uint64_t most = cli_report_of(sim).axes == 3
                              ? grid.size[0] / 2
                              : STEPS_A_CELL * std::max(grid.size[0], grid.size[1]);
    for (gridstep_report now = cli_report_of(sim);
         !is_closing && !now.stopped && now.step < most && now.seconds < STEPPING_SECONDS;
         now = cli_report_of(sim))
        if (gridstep_sim_step(sim, now.step / 2 + 1, nullptr, nullptr, nullptr) != GRIDSTEP_OK)
            return;
}

/* The first picture is drawn on the host, so that it waits for no kernel to be built. */
Thumbnail Thumbnails::draw(const std::string &input, Texture size, bool is_refinement)
{
    Thumbnail own = {.texture = size};
    gridstep_sim_params params = {.struct_size = sizeof params,
                                  .input = input.c_str(),
                                  .rules_dir = rules_dir,
                                  .device = is_refinement ? device : "reference"};
    gridstep_error err = {};
    /* A tree holds a vast pattern in little memory, but not every rule has one. */
    params.strategy = "hashlife";
    Sim sim = open(params, nullptr);
    params.strategy = nullptr;
    if (!sim) sim = open(params, &err);
    if (sim && is_refinement) develop(sim.get());
    if (sim && render(sim.get(), own, &err)) {
        own.comments = comments_of(input, sim.get());
        own.is_final = is_refinement || cli_report_of(sim.get()).rule;
    } else {
        own.pixels.clear();
        own.error = err.message;
    }
    gridstep_error_clear(&err);
    return own;
}
