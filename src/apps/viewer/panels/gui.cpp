#include "apps/viewer/panels/state.hpp"
extern "C" {
#include "apps/viewer/panels/gui.h"
}

#include <algorithm>
#include <imgui_internal.h>
#include <utility>

#include "apps/viewer/panels/dialogs.hpp"
#include "apps/viewer/panels/editor.hpp"
#include "apps/viewer/panels/events.hpp"
#include "apps/viewer/panels/examples.hpp"
#include "apps/viewer/panels/file_browser.hpp"
#include "apps/viewer/panels/panels.hpp"
#include "apps/viewer/panels/timeline.hpp"

struct viewer_gui {
    Gui g;
    Examples examples;
    Dialogs dialogs = {};
    FileBrowser browser = {};
    Editor editor = {};
    Timeline timeline = {};
    viewer_dialog last_dialog = VIEWER_NO_DIALOG;
    double laid_out_at = 0;
};

namespace
{

constexpr float ARROW_SPACING = 26;

void show_dialog(viewer_gui &gui)
{
    Gui &g = gui.g;
    g.is_new_dialog = g.ui.dialog != gui.last_dialog;
    gui.last_dialog = g.ui.dialog;
    g.dialog_count += g.is_new_dialog;
    if (g.is_new_dialog && g.ui.dialog) ImGui::ClearActiveID();
    if (g.ui.dialog == VIEWER_EXAMPLES) {
        gui.examples.show(g);
        return;
    }
    gui.examples.hide();
    if (g.ui.dialog >= VIEWER_OPEN_FILE && g.ui.dialog <= VIEWER_SAVE_FILM_FILE)
        gui.browser.show(g);
    else
        gui.dialogs.show(g);
}

void show_all(viewer_gui &gui)
{
    Gui &g = gui.g;
    Area rest = {{0, 0}, ImGui::GetIO().DisplaySize};
    show_menu_bar(g, rest);
    show_toolbar(g, rest);
    show_status(g, rest);
    gui.timeline.show(g, rest);
    gui.editor.show(g, rest);
    show_sidebar(g, rest);
    const auto whole = [](float pixels) { return static_cast<int>(pixels); };
    /* A tiling window manager may leave less room than the bars take. */
    if (rest.height() < 1) rest = {{0, 0}, ImGui::GetIO().DisplaySize};
    viewer_set_viewport(
        &g.ui, {whole(rest.low.x), whole(rest.low.y), whole(rest.width()), whole(rest.height())});
    g.ui.settings.view.arrow_spacing = whole(g.px(ARROW_SPACING));
    show_overlays(g, rest);
    show_notices(g, rest);
    show_dialog(gui);
}

void run_frame(viewer_gui &gui)
{
    viewer_ui &ui = gui.g.ui;
    ImGuiIO &io = ImGui::GetIO();
    const double now = base_now();
    io.DeltaTime = static_cast<float>(std::clamp(now - gui.laid_out_at, 1e-6, 10.0));
    gui.laid_out_at = now;
    gui.g.fonts.update(gui.g.density);
    feed_pointer(ui.pointer[0], ui.pointer[1]);
    io.AddInputCharactersUTF8(std::exchange(gui.g.next_text, "").c_str());
    ImGui::NewFrame();
    ui.is_over_widgets = io.WantCaptureMouse;
    ui.is_adjusting = false;
    if (gui.g.key == SDLK_ESCAPE) {
        ImGui::ClearActiveID();
        if (ui.has_menu) ImGui::ClosePopupToLevel(0, true);
    }
    show_all(gui);
    ui.has_menu = ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup);
    ImGui::Render();
    ui.is_typing = io.WantTextInput || (ui.dialog && ui.dialog != VIEWER_HELP);
    gui.g.key = 0;
}

} // namespace

viewer_gui *viewer_gui_create(viewer_ui *ui, void (*wake)(void *), void *context)
{
    ImGui::CreateContext();
    ImGuiIO &io = ImGui::GetIO();
    io.IniFilename = io.LogFilename = nullptr;
    io.ConfigInputTextCursorBlink = false; /* so that a window at rest needs no frames */
    io.BackendFlags |= ImGuiBackendFlags_RendererHasVtxOffset;
    connect_input();
    auto *gui = new viewer_gui{{*ui}, Examples(ui->options->sim, [=] { wake(context); })};
    apply_theme(gui->g);
    return gui;
}

void viewer_gui_destroy(viewer_gui *gui)
{
    delete gui;
    ImGui::DestroyContext();
}

/* A window that appears is measured in one frame and placed in the next, and its field gets the
 * keyboard in a third. */
void viewer_gui_lay_out(viewer_gui *gui)
{
    for (int i = 0; i < 4; i++) run_frame(*gui);
}

void viewer_gui_button(viewer_gui *gui, int button, bool is_down)
{
    feed_modifiers(SDL_GetModState());
    feed_button(button, is_down);
    viewer_gui_lay_out(gui);
}

void viewer_gui_wheel(viewer_gui *gui, int x, int y)
{
    feed_modifiers(SDL_GetModState());
    feed_wheel(x, y);
    run_frame(*gui);
}

/* A key is down for one frame, since SDL repeats those that are held. */
void viewer_gui_key(viewer_gui *gui, SDL_Keysym key, bool was_used)
{
    SDL_Keycode code = viewer_latin_key(key);
    gui->g.key = was_used && code != SDLK_ESCAPE ? 0 : code;
    /* In a dialog, Return presses a button, and the field keeps the keyboard. */
    if (was_used || (code == SDLK_RETURN && gui->g.ui.dialog)) code = 0;
    feed_modifiers(key.mod);
    feed_key(code, true);
    run_frame(*gui);
    feed_key(code, false);
    feed_modifiers(0);
    viewer_gui_lay_out(gui);
}

void viewer_gui_text(viewer_gui *gui, const char *text)
{
    gui->g.next_text += gui->g.fonts.need(text);
    viewer_gui_lay_out(gui);
}

void viewer_gui_draw(viewer_gui *gui, const viewer_canvas *canvas, float density)
{
    Gui &g = gui->g;
    ImGuiIO &io = ImGui::GetIO();
    const ImVec2 size = {static_cast<float>(canvas->width), static_cast<float>(canvas->height)};
    io.DisplaySize = size;
    if (density != g.density) {
        g.density = density;
        apply_theme(g);
    }
    run_frame(*gui);
    run_frame(*gui);
    if (g.fonts.is_outdated()) run_frame(*gui);
    viewer_draw_picture(canvas, &g.ui);
    rasterise(*ImGui::GetDrawData(), *canvas);
}

bool viewer_gui_is_over_text(const viewer_gui * /*gui*/)
{
    return ImGui::GetMouseCursor() == ImGuiMouseCursor_TextInput;
}

bool viewer_gui_has_news(viewer_gui *gui)
{
    return gui->examples.has_news();
}
