#include "apps/viewer/panels/file_browser.hpp"

#include <algorithm>
#include <cmath>
#include <imgui_internal.h>
#include <unistd.h>

namespace
{

constexpr float BUTTON = 88;

struct Purpose {
    const char *title, *button;
    viewer_command_kind command;
};

Purpose purpose_of(viewer_dialog dialog)
{
    switch (dialog) {
    case VIEWER_SAVE_FILE: return {"Save as", "Save", VIEWER_DO_SAVE_AS};
    case VIEWER_SAVE_MODEL_FILE: return {"Save the model as", "Save", VIEWER_DO_SAVE_DRAFT};
    case VIEWER_SAVE_FILM_FILE: return {"Record a film", "Record", VIEWER_DO_RECORD};
    default: return {"Open", "Open", VIEWER_DO_OPEN};
    }
}

std::vector<gridstep_format> formats_for(viewer_dialog dialog, const viewer_info &info)
{
    if (dialog == VIEWER_SAVE_MODEL_FILE) return {{"model", ".yaml", GRIDSTEP_FILE_MODEL}};
    std::vector<gridstep_format> formats;
    gridstep_format format = {};
    for (size_t i = 0; dialog != VIEWER_OPEN_FILE && gridstep_format_at(i, &format); i++) {
        const bool is_film = format.kind == GRIDSTEP_FILE_FILM;
        if (dialog == VIEWER_SAVE_FILM_FILE ? is_film : !is_film && info.formats >> i & 1)
            formats.push_back(format);
    }
    return formats;
}

/* A name without any extension that gridstep knows. */
std::string stem_of(std::string name)
{
    if (base_has_extension(name.c_str(), ".gz")) name.resize(name.size() - 3);
    if (gridstep_file_kind_of(name.c_str()) != GRIDSTEP_FILE_UNKNOWN)
        name = name.substr(0, name.rfind('.'));
    return name;
}

/* True at a click. */
bool show_entry(Gui &g, const FolderEntry &entry, bool is_marked)
{
    const float left = ImGui::GetCursorPosX();
    ImGui::PushID(&entry);
    const bool is_clicked = ImGui::Selectable("", is_marked, ImGuiSelectableFlags_AllowDoubleClick);
    ImGui::PopID();
    ImGui::SameLine(left);
    if (g.fonts.has_icons)
        text(entry.is_folder ? colour::ACCENT : colour::DIM,
             g.fonts.need(entry.is_folder ? "\uf07b" : "\uf016"));
    ImGui::SameLine(left + g.px(22));
    text(colour::TEXT, g.fonts.need((entry.name + (entry.is_folder ? "/" : "")).c_str()));
    return is_clicked;
}

} // namespace

void FileBrowser::begin(const viewer_ui &ui)
{
    dialog = ui.dialog;
    formats = formats_for(dialog, ui.info);
    const char *usual = dialog == VIEWER_SAVE_FILM_FILE ? ".gif"
                        : ui.info.states                ? ".rle"
                                                        : ".snap";
    format = 0;
    for (size_t i = 0; i < formats.size(); i++)
        if (strcmp(formats[i].extension, usual) == 0) format = i;
    set_name(formats.empty() ? "" : stem_of(ui.info.name) + formats[format].extension);
    enter(is_folder(folder) ? folder : ".");
}

void FileBrowser::enter(const std::string &path)
{
    if (!list_folder(path, entries)) {
        mistake = "Cannot read " + path + ": " + strerror(errno);
        return;
    }
    folder = real_path(path);
    mistake.clear();
    if (formats.empty()) set_name("");
    filter();
}

/* When opening, what is typed narrows the list. */
void FileBrowser::filter()
{
    const std::string words = formats.empty() ? name : "";
    shown.clear();
    marked = -1;
    for (const FolderEntry &entry : entries) {
        const bool is_known = entry.is_folder || looks_like_pattern(entry.name) ||
                              gridstep_file_kind_of(entry.name.c_str()) != GRIDSTEP_FILE_UNKNOWN;
        if ((shows_all || (is_known && entry.name[0] != '.')) && matches(entry.name, words))
            shown.push_back(entry);
    }
}

void FileBrowser::set_name(const std::string &own)
{
    name = own;
    name_version++;
    if (ImGui::GetIO().WantTextInput) ImGui::ClearActiveID();
}

const gridstep_format *FileBrowser::format_of_name() const
{
    for (const gridstep_format &own : formats)
        if (base_has_extension(name.c_str(), own.extension)) return &own;
    return nullptr;
}

void FileBrowser::accept(Gui &g)
{
    const bool has_mark = marked >= 0;
    const std::string own = has_mark ? shown[static_cast<size_t>(marked)].name : name;
    if (own.empty()) return;
    std::string path = path_in(folder, own);
    if (is_folder(path)) {
        if (!has_mark) set_name("");
        enter(path);
        return;
    }
    /* A built-in example or an apgcode can be typed too. */
    const bool is_no_file =
        formats.empty() && own.find('/') == std::string::npos && access(path.c_str(), F_OK) != 0;
    if (is_no_file || (folder == real_path(".") && own[0] != '~')) path = own;
    if (!formats.empty() && gridstep_file_kind_of(own.c_str()) == GRIDSTEP_FILE_UNKNOWN)
        path += formats[format].extension;
    viewer_request(&g.ui, purpose_of(dialog).command, path.c_str());
}

void FileBrowser::show_places(Gui &g)
{
    if (icon_button(g, "\uf062", "Up")) enter(path_in(folder, ".."));
    tip("The folder above");
    ImGui::SameLine(0, g.px(2));
    if (icon_button(g, "\uf015", "Home")) enter(path_in(folder, "~"));
    tip("The home folder");
    ImGui::SameLine(0, g.px(2));
    if (icon_button(g, "\uf120", "Here")) enter(".");
    tip("The folder that gridstep was started in");
    ImGui::SameLine();
    const float right = ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x - g.px(88);
    text(colour::TEXT,
         g.fonts.need(shortened(folder, right - ImGui::GetCursorPosX() - g.px(8), true).c_str()));
    ImGui::SameLine(right);
    if (ImGui::Checkbox("All files", &shows_all)) filter();
}

/* True at a double click. */
bool FileBrowser::show_list(Gui &g)
{
    const int count = static_cast<int>(shown.size()),
              by = (g.key == SDLK_DOWN) - (g.key == SDLK_UP);
    const float row = ImGui::GetTextLineHeightWithSpacing();
    bool is_chosen = false;
    ImGui::PushStyleColor(ImGuiCol_ChildBg, colour::FIELD);
    ImGui::BeginChild(folder.c_str(), {0, -ImGui::GetFrameHeightWithSpacing() - row}, true);
    ImGui::PopStyleColor();
    if (by) {
        marked = std::clamp(marked + by, -1, count - 1);
        ImGui::SetScrollY(static_cast<float>(marked) * row - ImGui::GetWindowHeight() / 2);
    }
    if (!count) text(colour::DIM, "No files to show");
    ImGuiListClipper clipper;
    for (clipper.Begin(count, row); clipper.Step();) {
        for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; i++) {
            const FolderEntry &entry = shown[static_cast<size_t>(i)];
            if (!show_entry(g, entry, i == marked)) continue;
            marked = i;
            is_chosen = ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left);
            if (!entry.is_folder) set_name(entry.name);
        }
    }
    ImGui::EndChild();
    return is_chosen;
}

void FileBrowser::show_formats(const Gui &g)
{
    const auto label = [&](size_t i) {
        return base_strf("%s (%s)", formats[i].name, formats[i].extension);
    };
    if (const gridstep_format *own = format_of_name())
        format = static_cast<size_t>(own - formats.data());
    ImGui::SetNextItemWidth(-g.px(BUTTON + 8));
    if (ImGui::BeginCombo("##format", label(format).text, ImGuiComboFlags_HeightLarge)) {
        for (size_t i = 0; i < formats.size(); i++) {
            if (!ImGui::Selectable(label(i).text, i == format)) continue;
            format = i;
            marked = -1;
            if (!name.empty()) set_name(stem_of(name) + formats[i].extension);
        }
        ImGui::EndCombo();
    }
    ImGui::SameLine();
}

void FileBrowser::show(Gui &g)
{
    if (g.is_new_dialog) begin(g.ui);
    const Purpose purpose = purpose_of(dialog);
    begin_dialog(g, purpose.title, {720, 500});
    show_places(g);
    bool is_accepted = show_list(g);
    const char *hint =
        formats.empty() ? "A file, an example's name or an apgcode" : "The file's name";
    const float room = ImGui::GetContentRegionAvail().x - g.px(BUTTON + 8);
    if (dialog_field(g, name, hint, formats.empty() ? room : std::floor(0.6f * room), name_version))
        filter();
    ImGui::SameLine();
    if (!formats.empty()) show_formats(g);
    is_accepted |= default_button(g, purpose.button, {g.px(BUTTON), 0});
    if (!mistake.empty())
        text(colour::ERROR, mistake.c_str());
    else if (dialog == VIEWER_SAVE_FILM_FILE)
        text(colour::DIM, "It films this view as the run goes on, until you press F9 again.");
    end_dialog();
    if (is_accepted) accept(g);
}
