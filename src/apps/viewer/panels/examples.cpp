#include "apps/viewer/panels/examples.hpp"

#include <algorithm>
#include <cmath>
#include <sstream>

#include "apps/viewer/panels/folders.hpp"

namespace
{

constexpr float TILE_WIDTH = 136, TILE_HEIGHT = 96, GAP = 6, COLLECTIONS = 210, DETAILS = 300;
constexpr int MAX_DEPTH = 4;
const char *const BUILT_IN = "Built in";

/* Golly's folders are the collections, with all that is below them. */
void collect_folder(const std::string &path, const std::string &collection, int depth,
                    std::vector<Example> &all)
{
    std::vector<FolderEntry> entries;
    if (depth > MAX_DEPTH || !list_folder(path, entries)) return;
    for (const FolderEntry &entry : entries) {
        const std::string own = path_in(path, entry.name);
        if (entry.is_folder)
            collect_folder(own, depth ? collection : entry.name, depth + 1, all);
        else if (looks_like_pattern(own))
            all.push_back({collection, entry.name.substr(0, entry.name.find('.')), own,
                           depth > 1 ? path.substr(path.rfind('/') + 1) : ""});
    }
}

std::vector<Example> collect(const std::string &data_folders)
{
    std::vector<Example> all;
    gridstep_example example = {};
    for (size_t i = 0; gridstep_example_at(i, &example); i++)
        all.push_back({BUILT_IN, example.name, example.name, example.description});
    const size_t built_in = all.size();
    std::istringstream folders(data_folders);
    for (std::string folder; all.size() == built_in && std::getline(folders, folder, ':');)
        collect_folder(folder + "/golly/Patterns", "Other", 0, all);
    return all;
}

} // namespace

Examples::Examples(const gridstep_sim_params &params, std::function<void()> wake)
    : thumbnails(params, std::move(wake)), chosen_collection(BUILT_IN)
{
    const char *own = getenv("XDG_DATA_DIRS");
    listing = std::async(std::launch::async, collect,
                         std::string(own && *own ? own : "/usr/local/share:/usr/share"));
}

void Examples::hide()
{
    thumbnails.want({}, 0, 0);
}

bool Examples::has_news()
{
    return thumbnails.has_news();
}

/* A search covers every collection, and lists what has that very name first. */
void Examples::filter()
{
    shown.clear();
    for (const Example &each : all)
        if (typed.empty()
                ? each.collection == chosen_collection
                : matches(each.name + " " + each.description + " " + each.collection, typed))
            shown.push_back(&each);
    std::stable_partition(shown.begin(), shown.end(),
                          [&](const Example *each) { return each->name == typed; });
    marked = 0;
    must_scroll = true;
}

void Examples::show_collections(Gui &g)
{
    ImGui::BeginChild("collections", {g.px(COLLECTIONS), 0}, true);
    for (size_t i = 0; i < collections.size(); i++) {
        if (i == 1) {
            ImGui::Spacing();
            text(colour::DIM, "From Golly");
        }
        if (!ImGui::Selectable(g.fonts.need(collections[i].c_str()),
                               typed.empty() && collections[i] == chosen_collection))
            continue;
        chosen_collection = collections[i];
        typed.clear();
        filter();
    }
    if (collections.size() == 1)
        wrapped_text(colour::DIM, "Install Golly to browse its patterns here too.");
    ImGui::EndChild();
    ImGui::SameLine();
}

/* True at a click. */
bool Examples::show_tile(Gui &g, const Example &example, bool is_marked)
{
    const float gap = g.px(GAP);
    const ImVec2 size = {g.px(TILE_WIDTH), g.px(TILE_HEIGHT)};
    ImGui::PushID(example.input.c_str());
    ImGui::InvisibleButton("tile", {size.x + 2 * gap, size.y + 3 * gap + ImGui::GetFontSize()});
    ImGui::PopID();
    if (!ImGui::IsItemVisible()) return false;
    visible.push_back(example.input);
    ImDrawList &list = *ImGui::GetWindowDrawList();
    const ImVec2 corner = ImGui::GetItemRectMin();
    const ImVec2 low = {corner.x + gap, corner.y + gap}, high = {low.x + size.x, low.y + size.y};
    if (is_marked || ImGui::IsItemHovered())
        list.AddRectFilled(corner, ImGui::GetItemRectMax(),
                           is_marked ? colour::CHOSEN : colour::EDGE, g.px(4));
    const auto &own = in_use.emplace_back(thumbnails.find(example.input));
    if (own && !own->pixels.empty()) {
        list.AddImage(own->texture.id(), low, high);
    } else {
        list.AddRectFilled(low, high, colour::FIELD);
        list.AddText({low.x + gap, low.y + gap}, colour::DIM, own ? "Cannot be run" : "…");
    }
    const std::string name = shortened(g.fonts.need(example.name.c_str()), size.x);
    list.AddText(
        {low.x + std::floor((size.x - ImGui::CalcTextSize(name.c_str()).x) / 2), high.y + gap},
        colour::TEXT, name.c_str());
    return ImGui::IsItemClicked();
}

/* True at a double click. */
bool Examples::show_tiles(Gui &g, float width)
{
    ImGui::BeginChild("tiles", {width, 0}, false, ImGuiWindowFlags_AlwaysVerticalScrollbar);
    const int columns = std::max(
        static_cast<int>(ImGui::GetContentRegionAvail().x / g.px(TILE_WIDTH + 2 * GAP)), 1);
    const int by = columns * ((g.key == SDLK_DOWN) - (g.key == SDLK_UP)) + (g.key == SDLK_RIGHT) -
                   (g.key == SDLK_LEFT);
    const size_t next = marked + static_cast<size_t>(by);
    must_scroll |= by != 0;
    if (next < shown.size()) marked = next;
    bool is_chosen = false;
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, 0});
    for (size_t i = 0; i < shown.size(); i++) {
        if (i % static_cast<size_t>(columns)) ImGui::SameLine();
        if (show_tile(g, *shown[i], i == marked)) {
            marked = i;
            is_chosen = ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left);
        }
        if (i == marked && must_scroll) ImGui::SetScrollHereY();
    }
    ImGui::PopStyleVar();
    must_scroll = false;
    if (shown.empty()) text(colour::DIM, "No example has those words");
    ImGui::EndChild();
    return is_chosen;
}

/* True if it is to be opened. */
bool Examples::show_details(Gui &g, const Example &example)
{
    ImGui::SameLine();
    ImGui::BeginGroup();
    ImGui::BeginChild(example.input.c_str(), {0, -ImGui::GetFrameHeightWithSpacing()});
    ImGui::PushTextWrapPos();
    bold_text(g, example.name.c_str());
    const auto own = thumbnails.find(example.input);
    if (own)
        text(own->error.empty() ? colour::DIM : colour::ERROR,
             own->error.empty() ? own->facts.c_str() : own->error.c_str());
    if (!own || own->comments.find(example.description) == std::string::npos)
        text(colour::TEXT, example.description.c_str());
    if (own) text(colour::TEXT, g.fonts.need(own->comments.c_str()));
    ImGui::PopTextWrapPos();
    ImGui::EndChild();
    const bool is_chosen = default_button(g, "Open", {-FLT_MIN, 0});
    ImGui::EndGroup();
    return is_chosen;
}

void Examples::show(Gui &g)
{
    if (listing.valid()) {
        all = listing.get();
        for (const Example &each : all)
            if (collections.empty() || collections.back() != each.collection)
                collections.push_back(each.collection);
    }
    if (g.is_new_dialog && (shown.empty() || !typed.empty())) {
        typed.clear();
        filter();
    }
    visible.clear();
    in_use.clear();
    begin_dialog(g, "Examples", {1164, 700});
    if (dialog_field(g, typed, "Search", -FLT_MIN)) filter();
    const float width = ImGui::GetContentRegionAvail().x;
    if (width > g.px(760)) show_collections(g);
    bool is_chosen = show_tiles(g, -std::min(g.px(DETAILS), width / 3));
    if (!shown.empty()) {
        is_chosen |= show_details(g, *shown[marked]);
        visible.insert(visible.begin(), shown[marked]->input);
    }
    end_dialog();
    thumbnails.want(visible, static_cast<int>(g.px(TILE_WIDTH)),
                    static_cast<int>(g.px(TILE_HEIGHT)));
    if (is_chosen) viewer_request(&g.ui, VIEWER_DO_OPEN, shown[marked]->input.c_str());
}
