#include "apps/viewer/panels/dialogs.hpp"

#include <algorithm>
#include <vector>

namespace
{

void help_row(const Gui &g, const char *words, const char *keys)
{
    text(colour::DIM,
         shortened(words, ImGui::GetContentRegionAvail().x - ImGui::CalcTextSize(keys).x - g.px(10))
             .c_str());
    right_text(colour::TEXT, keys);
}

void help_menu(Gui &g, const char *menu)
{
    bold_text(g, menu);
    for (const viewer_menu_item *item = viewer_menu_items; item->menu; item++)
        if (strcmp(item->menu, menu) == 0 && *item->keys && !(item->flags & VIEWER_UNLISTED))
            help_row(g, item->label, key_of(*item).c_str());
    ImGui::Spacing();
}

void show_help(Gui &g)
{
    begin_dialog(g, "Keys and mouse", {1120, 464});
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {g.px(8), g.px(4)});
    ImGui::PushStyleVar(ImGuiStyleVar_CellPadding, {g.px(14), 0});
    if (ImGui::BeginTable(
            "keys", std::clamp(static_cast<int>(ImGui::GetWindowWidth() / g.px(250)), 1, 4))) {
        for (const auto &menus : {std::pair{"File", "Run"}, {"Edit", "Help"}, {"View", "Model"}}) {
            ImGui::TableNextColumn();
            help_menu(g, menus.first);
            help_menu(g, menus.second);
        }
        ImGui::TableNextColumn();
        help_menu(g, "Tools");
        bold_text(g, "On the grid");
        help_row(g, "Zoom", "Wheel");
        help_row(g, "Pan", "Right drag, arrows");
        help_row(g, "Erase", "Shift+drag");
        help_row(g, "State to draw", "0 to 9");
        help_row(g, "Move a selection", "Drag it");
        help_row(g, "Nudge it", "Ctrl+arrows");
        help_row(g, "Orbit in 3D", "Drag, arrows");
        ImGui::EndTable();
    }
    ImGui::PopStyleVar(2);
    end_dialog();
}

/* Leaves the cursor where a row of buttons ends at the dialog's lower right corner. */
void place_buttons(float width)
{
    const ImVec2 room = ImGui::GetContentRegionAvail(), at = ImGui::GetCursorPos();
    ImGui::SetCursorPos({at.x + std::max(room.x - width, 0.0f),
                         at.y + std::max(room.y - ImGui::GetFrameHeight(), 0.0f)});
}

std::string question_text(const viewer_ui &ui)
{
    const viewer_command &command = ui.question.command;
    if (ui.question.about == viewer_question::VIEWER_ASK_REPLACE)
        return command.text + std::string(" exists already.");
    if (ui.question.about == viewer_question::VIEWER_ASK_EDITS)
        return std::string(command.kind == VIEWER_DO_RESET ? "Going back to the start"
                                                           : "A new random start") +
               " drops what you have drawn. Saving puts it in a new snapshot.";
    return std::string("The model's text has changes. Saving writes them to ") +
           (viewer_editor_has_file(&ui) ? ui.info.model_path : "a new file") + ".";
}

void show_question(Gui &g)
{
    const bool replaces = g.ui.question.about == viewer_question::VIEWER_ASK_REPLACE;
    const std::string words = question_text(g.ui);
    const float lines = ImGui::CalcTextSize(words.c_str(), nullptr, false, g.px(408)).y / g.density;
    begin_dialog(g, replaces ? "Replace the file?" : "Save your changes?", {440, 96 + lines});
    wrapped_text(colour::TEXT, g.fonts.need(words.c_str()));
    const ImVec2 size = {g.px(100), 0};
    place_buttons((replaces ? 2.0f : 3.0f) * (size.x + g.px(8)) - g.px(8));
    const bool goes_on = !replaces && (ImGui::Button("Discard", size) || g.key == SDLK_d);
    if (!replaces) ImGui::SameLine();
    const bool cancels = ImGui::Button("Cancel", size);
    ImGui::SameLine();
    const bool agrees = default_button(g, replaces ? "Replace" : "Save", size);
    end_dialog();
    if (goes_on || agrees)
        viewer_answer_question(&g.ui, goes_on || replaces ? VIEWER_GO_ON : VIEWER_SAVE_FIRST);
    if (cancels) viewer_answer_question(&g.ui, VIEWER_CANCEL);
}

/* Those whose own name matches come before those that need their menu's. */
std::vector<const viewer_menu_item *> commands_matching(const viewer_ui &ui,
                                                        const std::string &words)
{
    std::vector<const viewer_menu_item *> found;
    for (const viewer_menu_item *item = viewer_menu_items; item->menu; item++)
        if (viewer_item_applies(&ui, item) &&
            matches(item->menu + std::string(" ") + item->label, words))
            found.push_back(item);
    std::stable_partition(found.begin(), found.end(),
                          [&](const auto *item) { return matches(item->label, words); });
    return found;
}

} // namespace

void Dialogs::show_commands(Gui &g)
{
    begin_dialog(g, "Find a command", {520, 420});
    const bool is_typed = dialog_field(g, typed, "Type a word of its name", -FLT_MIN);
    const auto found = commands_matching(g.ui, typed);
    const int count = static_cast<int>(found.size()),
              by = (g.key == SDLK_DOWN) - (g.key == SDLK_UP);
    marked = is_typed || !count ? 0 : (marked + by + count) % count;
    const viewer_menu_item *chosen = nullptr;
    ImGui::BeginChild("commands", {}, true);
    if (!count) text(colour::DIM, "No command has those words");
    for (int i = 0; const viewer_menu_item *item : found) {
        const bool is_marked = i++ == marked;
        if (ImGui::Selectable(item->label, is_marked) || (is_marked && g.key == SDLK_RETURN))
            chosen = item;
        if (is_marked && (by || is_typed || g.is_new_dialog)) ImGui::SetScrollHereY();
        ImGui::SameLine(g.px(280));
        text(colour::DIM, item->menu);
        right_text(colour::DIM, key_of(*item).c_str());
    }
    ImGui::EndChild();
    end_dialog();
    if (!chosen) return;
    g.ui.dialog = VIEWER_NO_DIALOG;
    g.ui.is_typing = false;
    viewer_do_action(&g.ui, chosen->action);
}

bool Dialogs::show_prompt(Gui &g, const char *title, const char *help, const char *button)
{
    begin_dialog(g, title, {480, 152});
    if (dialog_field(g, typed, "", -FLT_MIN)) mistake.clear();
    wrapped_text(mistake.empty() ? colour::DIM : colour::ERROR,
                 mistake.empty() ? help : mistake.c_str());
    place_buttons(g.px(100));
    const bool is_done = default_button(g, button, {g.px(100), 0});
    end_dialog();
    return is_done && !typed.empty();
}

void Dialogs::show_step_prompt(Gui &g)
{
    if (!show_prompt(g, "Go to a step",
                     "Earlier or later, such as 5206 or 1e6. With + or −, from this step.", "Go"))
        return;
    std::string number = typed;
    std::erase_if(number, [](char c) { return c == ' ' || c == '_'; });
    /* The status line shows steps with commas. */
    for (size_t at = 0; (at = number.find(',', at)) != std::string::npos; at++)
        if (strspn(&number[at + 1], "0123456789") == 3) number.erase(at, 1);
    const char sign = number[0] == '+' || number[0] == '-' ? number[0] : '\0';
    const uint64_t now = g.ui.info.step, most = sign == '-' ? now : INT64_MAX - (sign ? now : 0);
    uint64_t count = 0;
    gridstep_error err = {};
    if (cli_parse_count(number.c_str() + (sign != 0), 0, most, &count, &err)) {
        g.send({.kind = VIEWER_DO_GO_TO,
                .step = sign == '-' ? now - count : count + (sign ? now : 0)});
        g.ui.dialog = VIEWER_NO_DIALOG;
    } else {
        mistake = err.message;
    }
    gridstep_error_clear(&err);
}

void Dialogs::show(Gui &g)
{
    if (g.is_new_dialog) *this = {};
    if (g.is_new_dialog && g.ui.dialog == VIEWER_RULE_PROMPT) typed = g.ui.info.rule;
    switch (g.ui.dialog) {
    case VIEWER_HELP: show_help(g); break;
    case VIEWER_COMMANDS: show_commands(g); break;
    case VIEWER_QUESTION: show_question(g); break;
    case VIEWER_STEP_PROMPT: show_step_prompt(g); break;
    case VIEWER_RULE_PROMPT:
        if (!show_prompt(g, "Change the rule",
                         "Such as B36/S23, B2/S/3 or WireWorld. The cells stay.", "Change"))
            break;
        viewer_ui_send_text(&g.ui, {.kind = VIEWER_DO_RULE}, typed.c_str());
        g.ui.dialog = VIEWER_NO_DIALOG;
        break;
    default: break;
    }
}
