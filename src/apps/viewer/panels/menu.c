/* The menu of built-in examples. */
#include "apps/viewer/panels/panels.h"
#include "base/numbers.h"

enum { WIDTH = 860, ROW = 24, NAME = 140 };

int viewer_example_count(void)
{
    gridstep_example example;
    int count = 0;
    while (gridstep_example_at((size_t)count, &example)) count++;
    return count;
}

void viewer_draw_examples(viewer_painter *painter, const viewer_ui *ui)
{
    const int count = viewer_example_count();
    viewer_rect inside = viewer_begin_dialog(painter, "Examples", WIDTH, count * ROW + 1);
    const int shown = BASE_MIN(inside.h / viewer_px(painter, ROW), count);
    const int first = BASE_CLAMP(ui->example - shown / 2, 0, count - shown);
    gridstep_example example;
    for (int i = first; i < first + shown && gridstep_example_at((size_t)i, &example); i++) {
        viewer_rect row = viewer_take_top(painter, &inside, ROW);
        const bool is_marked = i == ui->example;
        viewer_button(painter, row, "", is_marked, (viewer_action){VIEWER_EXAMPLE, i}, NULL);
        viewer_take_left(painter, &row, VIEWER_GAP);
        viewer_text(painter, viewer_take_left(painter, &row, NAME), example.name,
                    VIEWER_STYLE(is_marked ? VIEWER_ACCENT : VIEWER_TEXT));
        viewer_text(painter, row, example.description, VIEWER_STYLE(VIEWER_DIM));
    }
}
