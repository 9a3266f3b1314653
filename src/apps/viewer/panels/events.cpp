#include "apps/viewer/panels/events.hpp"

#include <SDL.h>
#include <imgui.h>
#include <string>

namespace
{

constexpr struct {
    SDL_Keycode sdl;
    ImGuiKey own;
} KEYS[] = {
    {SDLK_LEFT, ImGuiKey_LeftArrow},
    {SDLK_RIGHT, ImGuiKey_RightArrow},
    {SDLK_UP, ImGuiKey_UpArrow},
    {SDLK_DOWN, ImGuiKey_DownArrow},
    {SDLK_PAGEUP, ImGuiKey_PageUp},
    {SDLK_PAGEDOWN, ImGuiKey_PageDown},
    {SDLK_HOME, ImGuiKey_Home},
    {SDLK_END, ImGuiKey_End},
    {SDLK_INSERT, ImGuiKey_Insert},
    {SDLK_DELETE, ImGuiKey_Delete},
    {SDLK_BACKSPACE, ImGuiKey_Backspace},
    {SDLK_RETURN, ImGuiKey_Enter},
    {SDLK_a, ImGuiKey_A},
    {SDLK_c, ImGuiKey_C},
    {SDLK_v, ImGuiKey_V},
    {SDLK_x, ImGuiKey_X},
    {SDLK_y, ImGuiKey_Y},
    {SDLK_z, ImGuiKey_Z},
};

/* The text has to outlive the call. */
const char *clipboard_text()
{
    static std::string text;
    char *own = SDL_GetClipboardText();
    text = own;
    SDL_free(own);
    return text.c_str();
}

} // namespace

void connect_input()
{
    ImGuiIO &io = ImGui::GetIO();
#if IMGUI_VERSION_NUM < 18700
    for (const auto &key : KEYS) io.KeyMap[key.own] = key.own;
#else
    io.ConfigInputTrickleEventQueue = false;
#endif
#if IMGUI_VERSION_NUM < 19110
    io.GetClipboardTextFn = [](void *) { return clipboard_text(); };
    io.SetClipboardTextFn = [](void *, const char *text) { SDL_SetClipboardText(text); };
#else
    ImGuiPlatformIO &platform = ImGui::GetPlatformIO();
    platform.Platform_GetClipboardTextFn = [](ImGuiContext *) { return clipboard_text(); };
    platform.Platform_SetClipboardTextFn = [](ImGuiContext *, const char *text) {
        SDL_SetClipboardText(text);
    };
#endif
}

void feed_pointer(int x, int y)
{
#if IMGUI_VERSION_NUM < 18700
    ImGui::GetIO().MousePos = {static_cast<float>(x), static_cast<float>(y)};
#else
    ImGui::GetIO().AddMousePosEvent(static_cast<float>(x), static_cast<float>(y));
#endif
}

void feed_button(int button, bool is_down)
{
    const int own = button == SDL_BUTTON_LEFT    ? ImGuiMouseButton_Left
                    : button == SDL_BUTTON_RIGHT ? ImGuiMouseButton_Right
                                                 : ImGuiMouseButton_Middle;
#if IMGUI_VERSION_NUM < 18700
    ImGui::GetIO().MouseDown[own] = is_down;
#else
    ImGui::GetIO().AddMouseButtonEvent(own, is_down);
#endif
}

void feed_wheel(int x, int y)
{
#if IMGUI_VERSION_NUM < 18700
    ImGui::GetIO().MouseWheelH -= static_cast<float>(x);
    ImGui::GetIO().MouseWheel += static_cast<float>(y);
#else
    ImGui::GetIO().AddMouseWheelEvent(static_cast<float>(-x), static_cast<float>(y));
#endif
}

void feed_modifiers(int modifiers)
{
    const bool has_control = modifiers & (KMOD_CTRL | KMOD_GUI), has_shift = modifiers & KMOD_SHIFT;
#if IMGUI_VERSION_NUM < 18700
    ImGui::GetIO().KeyCtrl = has_control;
    ImGui::GetIO().KeyShift = has_shift;
#else
    ImGui::GetIO().AddKeyEvent(ImGuiMod_Ctrl, has_control);
    ImGui::GetIO().AddKeyEvent(ImGuiMod_Shift, has_shift);
#endif
}

void feed_key(SDL_Keycode key, bool is_down)
{
    for (const auto &known : KEYS) {
        if (known.sdl != key) continue;
#if IMGUI_VERSION_NUM < 18700
        ImGui::GetIO().KeysDown[known.own] = is_down;
#else
        ImGui::GetIO().AddKeyEvent(known.own, is_down);
#endif
    }
}
