/* Sliders for a model's parameters, and for the slice of three dimensions. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "apps/viewer/panels/panels.h"
#include "base/numbers.h"

enum { LABEL = 18, TRACK = 18, SLIDER = LABEL + TRACK, NOTCHES = 200 };

/* A slider has its parameter's first value in the middle, and reaches 0 and twice that. */
static double reach_of(const viewer_parameter *parameter)
{
    const double reach = parameter->first_value != 0 ? fabs(parameter->first_value) : 1;
    return parameter->is_whole ? fmax(reach, 4) : reach;
}

double viewer_parameter_at(const viewer_parameter *parameter, double share)
{
    const double reach = reach_of(parameter),
                 value = parameter->first_value + (2 * share - 1) * reach;
    const double notch = parameter->is_whole ? 1 : pow(10, floor(log10(2 * reach / NOTCHES)));
    /* Through text, so that it is the very number that --set would give. */
    return strtod(base_strf("%.12g", round(value / notch) * notch + 0.0).text, NULL);
}

static void draw_slider(viewer_painter *painter, viewer_rect *inside, const char *name,
                        const char *value, double share, viewer_action action, const char *tip)
{
    viewer_rect label = viewer_take_top(painter, inside, LABEL);
    label.w -= viewer_text(painter, label, value, VIEWER_STYLE(VIEWER_TEXT, VIEWER_RIGHT));
    viewer_text(painter, label, name, VIEWER_STYLE(VIEWER_DIM));
    const viewer_rect track = viewer_take_top(painter, inside, TRACK);
    const float y = (float)track.y + (float)track.h / 2, width = 3 * painter->density;
    const viewer_point left = {(float)track.x + width, y},
                       right = {(float)(track.x + track.w) - width, y};
    const viewer_point at = {left.x + (float)BASE_CLAMP(share, 0, 1) * (right.x - left.x), y};
    viewer_line(&painter->canvas, left, right, width, 0xff3a4254);
    viewer_line(&painter->canvas, left, at, width, VIEWER_ACCENT);
    viewer_line(&painter->canvas, at, at, 11 * painter->density, VIEWER_TEXT);
    viewer_add_control(painter, track, action, tip);
}

void viewer_draw_slice(viewer_painter *painter, const viewer_ui *ui, viewer_rect *column)
{
    const viewer_view *view = &ui->settings.view;
    viewer_rect inside;
    if (!viewer_stack_card(painter, column, SLIDER, &inside)) return;
    const viewer_rect axis = {inside.x + viewer_px(painter, 36), inside.y - viewer_px(painter, 1),
                              viewer_px(painter, 22), viewer_px(painter, 20)};
    const double last = (double)ui->info.stats.extent.size[view->slice_axis] - 1;
    draw_slider(painter, &inside, "Slice", base_strf("%" PRId64, view->slice_at).text,
                (double)view->slice_at / fmax(last, 1), (viewer_action){VIEWER_SLIDE_SLICE},
                "Page Up and Page Down");
    viewer_button(painter, axis, base_strf("%c", 'x' + view->slice_axis).text, true,
                  (viewer_action){VIEWER_SLICE_AXIS}, "Slice across another axis (A)");
}

int viewer_parameters_height(const viewer_info *info)
{
    const int count = (int)info->parameter_count;
    return count ? count * SLIDER + LABEL + 2 * VIEWER_PADDING + VIEWER_GAP : 0;
}

void viewer_draw_parameters(viewer_painter *painter, viewer_ui *ui, viewer_rect *column)
{
    const int count = (int)ui->info.parameter_count;
    const int room =
        ((int)((float)column->h / painter->density) - 2 * VIEWER_PADDING - LABEL) / SLIDER;
    const int shown = BASE_MIN(count, room);
    viewer_rect inside;
    ui->hidden_parameters = count - shown;
    if (shown < 1 ||
        !viewer_stack_card(painter, column, shown * SLIDER + (shown < count ? LABEL : 0), &inside))
        return;
    const int first = BASE_MIN(ui->first_parameter, ui->hidden_parameters);
    for (int i = first; i < first + shown; i++) {
        const viewer_parameter *parameter = &ui->info.parameters[i];
        const viewer_action held = ui->drag.control.action;
        const double value = held.kind == VIEWER_SLIDE_PARAMETER && held.number == i
                                 ? ui->drag.value
                                 : parameter->value;
        draw_slider(painter, &inside, parameter->name, base_strf("%.6g", value).text,
                    0.5 + (value - parameter->first_value) / reach_of(parameter) / 2,
                    (viewer_action){VIEWER_SLIDE_PARAMETER, i}, "A right click puts it back");
    }
    if (shown < count)
        viewer_text(painter, inside, base_strf("Scroll for %d more", count - shown).text,
                    VIEWER_STYLE(VIEWER_DIM, VIEWER_CENTRE));
}
