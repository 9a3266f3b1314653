#include "apps/viewer/window/display.h"

#include <SDL.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"

enum { DEFAULT_WIDTH = 1280, DEFAULT_HEIGHT = 800, MIN_WIDTH = 400, MIN_HEIGHT = 280 };

struct viewer_display {
    SDL_Window *window;
    SDL_Renderer *renderer;
    SDL_Texture *texture;
    int size[2]; /* the texture's */
    float zoom;  /* of the layout, where the system does not scale windows itself */
    SDL_Cursor *cursors[VIEWER_CURSORS];
    bool is_full;
};

static bool fail(const char *what, gridstep_error *err)
{
    return base_fail(err, GRIDSTEP_DEVICE, "cannot %s: %s", what, SDL_GetError());
}

static bool has_driver(const char *name)
{
    return strcmp(SDL_GetCurrentVideoDriver(), name) == 0;
}

static bool is_set(const char *variable)
{
    const char *value = getenv(variable);
    return value && *value;
}

static bool start_video(gridstep_error *err)
{
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
    SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
    SDL_setenv("SDL_VIDEO_X11_WMCLASS", "gridstep", 0);
    /* Left to itself, SDL falls back to drivers that show nothing, or that take over a console. */
    if (!is_set("SDL_VIDEODRIVER"))
        SDL_setenv("SDL_VIDEODRIVER", is_set("WAYLAND_DISPLAY") ? "x11,wayland" : "x11", 1);
    if (SDL_Init(SDL_INIT_VIDEO) != 0)
        return base_fail(err, GRIDSTEP_DEVICE,
                         "there is no display to open a window on (%s); `gridstep run` needs none",
                         SDL_GetError());
    /* A frame is one copy, which X does from shared memory. Without a GPU, OpenGL would take cores
     * from stepping to do the same. */
    if (has_driver("x11")) {
        SDL_SetHint(SDL_HINT_RENDER_DRIVER, "software");
        SDL_SetHint(SDL_HINT_FRAMEBUFFER_ACCELERATION, "0");
    }
    return true;
}

static float choose_zoom(void)
{
    const char *own = getenv("GRIDSTEP_UI_SCALE");
    float zoom = own ? strtof(own, NULL) : 0, dots_per_inch;
    if (!(zoom > 0) && has_driver("x11") && SDL_GetDisplayDPI(0, NULL, &dots_per_inch, NULL) == 0)
        zoom = floorf(dots_per_inch / 48 + 0.25f) / 2;
    return zoom > 1 ? fminf(zoom, 4) : 1;
}

bool viewer_display_open(viewer_display **out, gridstep_error *err)
{
    viewer_display *d = *out = calloc(1, sizeof *d);
    if (!d) return base_out_of_memory(err);
    if (!start_video(err)) return false;
    d->zoom = choose_zoom();
    SDL_Rect screen = {0, 0, DEFAULT_WIDTH, DEFAULT_HEIGHT};
    SDL_GetDisplayUsableBounds(0, &screen);
    const int width = BASE_MIN((int)(DEFAULT_WIDTH * d->zoom), screen.w * 15 / 16);
    const int height = BASE_MIN((int)(DEFAULT_HEIGHT * d->zoom), screen.h * 15 / 16);
    d->window = SDL_CreateWindow("gridstep", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, width,
                                 height, SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
    if (!d->window) return fail("open a window", err);
    d->renderer = SDL_CreateRenderer(d->window, -1, 0);
    if (!d->renderer) return fail("draw in the window", err);
    SDL_SetWindowMinimumSize(d->window, MIN_WIDTH, MIN_HEIGHT);
    d->cursors[VIEWER_ARROW] = SDL_CreateSystemCursor(SDL_SYSTEM_CURSOR_ARROW);
    d->cursors[VIEWER_CROSS] = SDL_CreateSystemCursor(SDL_SYSTEM_CURSOR_CROSSHAIR);
    d->cursors[VIEWER_BEAM] = SDL_CreateSystemCursor(SDL_SYSTEM_CURSOR_IBEAM);
    d->cursors[VIEWER_GRAB] = SDL_CreateSystemCursor(SDL_SYSTEM_CURSOR_SIZEALL);
    return true;
}

void viewer_display_hide(viewer_display *display)
{
    SDL_HideWindow(display->window);
}

void viewer_display_close(viewer_display *display)
{
    if (!display) return;
    for (int i = 0; i < VIEWER_CURSORS; i++) SDL_FreeCursor(display->cursors[i]);
    if (display->renderer) SDL_DestroyRenderer(display->renderer);
    if (display->window) SDL_DestroyWindow(display->window);
    SDL_Quit();
    free(display);
}

void viewer_display_wake(void)
{
    SDL_PushEvent(&(SDL_Event){.type = SDL_USEREVENT});
}

bool viewer_display_begin(viewer_display *display, viewer_canvas *canvas, gridstep_error *err)
{
    viewer_display *d = display;
    int width, height, pitch;
    if (SDL_GetRendererOutputSize(d->renderer, &width, &height) != 0) return fail("draw", err);
    if (!d->texture || width != d->size[0] || height != d->size[1]) {
        if (d->texture) SDL_DestroyTexture(d->texture);
        d->texture = SDL_CreateTexture(d->renderer, SDL_PIXELFORMAT_RGB888,
                                       SDL_TEXTUREACCESS_STREAMING, width, height);
        d->size[0] = width;
        d->size[1] = height;
    }
    void *pixels;
    if (!d->texture || SDL_LockTexture(d->texture, NULL, &pixels, &pitch) != 0)
        return fail("draw", err);
    *canvas = (viewer_canvas){pixels, pitch / (int)sizeof(uint32_t), width, height};
    return true;
}

void viewer_display_present(viewer_display *display)
{
    SDL_UnlockTexture(display->texture);
    SDL_RenderCopy(display->renderer, display->texture, NULL, NULL);
    SDL_RenderPresent(display->renderer);
}

float viewer_display_ratio(const viewer_display *display)
{
    int width, pixels = 0;
    SDL_GetWindowSize(display->window, &width, NULL);
    SDL_GetRendererOutputSize(display->renderer, &pixels, NULL);
    return pixels > width ? roundf(4 * (float)pixels / (float)width) / 4 : 1;
}

float viewer_display_density(const viewer_display *display)
{
    return display->zoom * viewer_display_ratio(display);
}

void viewer_display_set_title(viewer_display *display, const char *title)
{
    if (strcmp(title, SDL_GetWindowTitle(display->window)) != 0)
        SDL_SetWindowTitle(display->window, title);
}

void viewer_display_set_full_screen(viewer_display *display, bool is_full)
{
    if (is_full != display->is_full)
        SDL_SetWindowFullscreen(display->window, is_full ? SDL_WINDOW_FULLSCREEN_DESKTOP : 0);
    display->is_full = is_full;
}

void viewer_display_set_cursor(viewer_display *display, viewer_cursor cursor)
{
    SDL_Cursor *wanted = display->cursors[cursor];
    if (wanted && wanted != SDL_GetCursor()) SDL_SetCursor(wanted);
}
