/* The list of keys, which window/keys.c binds. */
#include <string.h>

#include "apps/viewer/panels/panels.h"
#include "base/numbers.h"

enum { WIDTH = 780, KEYS = 148, ROW = 24, MIN_ROW = 16, HEADS = 3, GAP = 6 };

/* A row without keys is a heading. Two spaces separate the keys. */
static const struct {
    const char *keys, *words;
} rows[] = {
    {NULL, "Run"},
    {"Return", "Run or pause"},
    {"Space", "One step"},
    {"Tab", "One frame's worth of steps"},
    {"+  -  *", "Faster, slower, full speed"},
    {"Ctrl+R", "Back to the start"},
    {NULL, "Look"},
    {"Wheel  [  ]", "Zoom"},
    {"Right drag  Arrows", "Pan"},
    {"F  T", "Fit, or keep following"},
    {"P", "Next palette"},
    {"L", "Grid lines"},
    {"I", "Plot and sliders"},
    {"F11", "Full screen"},
    {NULL, "Models"},
    {"V", "Next field"},
    {"K", "Keep the range of colours"},
    {"PgUp  PgDn", "Move the slice"},
    {"A", "Slice across another axis"},

    {NULL, "Edit"},
    {"D  X  M  S", "Draw, erase, move, select"},
    {"Shift+drag", "Erase"},
    {",  .", "Smaller or larger brush"},
    {"0 to 9", "The state to draw"},
    {"Ctrl+Z  Ctrl+Y", "Undo, redo"},
    {"Ctrl+A", "Select all"},
    {"Ctrl+C  Ctrl+X", "Copy or cut, as RLE"},
    {"Ctrl+V", "Paste at the pointer"},
    {"Delete", "Clear the selection"},
    {NULL, "Start anew"},
    {"N", "A new soup"},
    {"R", "Type a rule"},
    {"E", "Pick an example"},
    {NULL, "Files"},
    {"Ctrl+O", "Open a file, or drop one here"},
    {"Ctrl+S", "Save the outputs, or a snapshot"},
    {"Ctrl+P", "Save a picture"},
    {"Ctrl+Q", "Quit"},
};

static void draw_keys(const viewer_painter *painter, viewer_rect room, const char *keys)
{
    const int margin = viewer_px(painter, 2);
    for (; *keys; keys += strspn(keys, " ")) {
        const char *gap = strstr(keys, "  ");
        const int length = (int)(gap ? (size_t)(gap - keys) : strlen(keys));
        const base_str key = base_strf("%.*s", length, keys);
        const int width = viewer_text_width(painter, VIEWER_PLAIN, key.text) + 4 * margin;
        const viewer_rect cap = {room.x, room.y + margin / 2, BASE_MAX(width, room.h - margin),
                                 room.h - margin};
        viewer_fill_round(&painter->canvas, cap, 2 * margin, VIEWER_EDGE);
        viewer_text(painter, cap, key.text, VIEWER_STYLE(VIEWER_TEXT, VIEWER_CENTRE));
        room.x += cap.w + 2 * margin;
        keys += length;
    }
}

void viewer_draw_help(viewer_painter *painter)
{
    const size_t half = BASE_COUNT(rows) / 2;
    viewer_rect inside =
        viewer_begin_dialog(painter, "Keys", WIDTH, HEADS * GAP + (int)half * ROW - GAP);
    viewer_take_top(painter, &inside, -GAP);
    /* A small window squeezes the rows before it loses any. */
    const int room = (int)((float)inside.h / painter->density) - HEADS * GAP;
    const int height = BASE_CLAMP(room / (int)half, MIN_ROW, ROW);
    const viewer_rect left = {inside.x, inside.y, inside.w / 2 - viewer_px(painter, GAP), inside.h};
    viewer_rect columns[] = {left, {inside.x + inside.w - left.w, left.y, left.w, left.h}};
    for (size_t i = 0; i < BASE_COUNT(rows); i++) {
        viewer_rect *column = &columns[i >= half];
        if (!rows[i].keys) viewer_take_top(painter, column, GAP);
        viewer_rect row = viewer_take_top(painter, column, height);
        if (column->h < -row.h / 2) continue;
        if (rows[i].keys) draw_keys(painter, viewer_take_left(painter, &row, KEYS), rows[i].keys);
        viewer_text(painter, row, rows[i].words,
                    rows[i].keys ? VIEWER_STYLE(VIEWER_DIM)
                                 : VIEWER_STYLE(VIEWER_ACCENT, VIEWER_LEFT, VIEWER_BOLD));
    }
}
