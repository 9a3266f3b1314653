/* Sliders for a model's parameters, and for the slice of three dimensions. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "apps/viewer/panels/panels.h"
#include "base/numbers.h"

enum { LABEL = 18, TRACK = 18, SLIDER = LABEL + TRACK, NOTCHES = 200 };

/* A slider has its parameter's first value in the middle, and reaches 0 and twice that. */
static double reach_of(const viewer_knob *knob)
{
    const double reach = knob->first_value != 0 ? fabs(knob->first_value) : 1;
    return knob->is_whole ? fmax(reach, 4) : reach;
}

double viewer_knob_at(const viewer_knob *knob, double share)
{
    const double reach = reach_of(knob), value = knob->first_value + (2 * share - 1) * reach;
    const double notch = knob->is_whole ? 1 : pow(10, floor(log10(2 * reach / NOTCHES)));
    /* Through text, so that it is the very number that --set would give. */
    return strtod(base_label_of("%.12g", round(value / notch) * notch + 0.0).text, NULL);
}

static void draw_slider(viewer_kit *kit, viewer_rect *inside, const char *name, const char *value,
                        double share, viewer_action action, const char *tip)
{
    viewer_rect label = viewer_take_top(kit, inside, LABEL);
    label.w -= viewer_text(kit, label, value, VIEWER_STYLE(VIEWER_TEXT, VIEWER_RIGHT));
    viewer_text(kit, label, name, VIEWER_STYLE(VIEWER_DIM));
    const viewer_rect track = viewer_take_top(kit, inside, TRACK);
    const float y = (float)track.y + (float)track.h / 2, width = 3 * kit->density;
    const viewer_point left = {(float)track.x + width, y},
                       right = {(float)(track.x + track.w) - width, y};
    const viewer_point at = {left.x + (float)BASE_CLAMP(share, 0, 1) * (right.x - left.x), y};
    viewer_line(&kit->canvas, left, right, width, 0xff3a4254);
    viewer_line(&kit->canvas, left, at, width, VIEWER_ACCENT);
    viewer_line(&kit->canvas, at, at, 11 * kit->density, VIEWER_TEXT);
    viewer_add_spot(kit, track, action, tip);
}

void viewer_draw_slice(viewer_kit *kit, const viewer_ui *ui, viewer_rect *column)
{
    const viewer_look *look = &ui->wish.look;
    viewer_rect inside;
    if (!viewer_stack_card(kit, column, SLIDER, &inside)) return;
    const viewer_rect axis = {inside.x + viewer_px(kit, 36), inside.y - viewer_px(kit, 1),
                              viewer_px(kit, 22), viewer_px(kit, 20)};
    const double last = (double)ui->facts.glance.extent.size[look->slice_axis] - 1;
    draw_slider(kit, &inside, "Slice", base_label_of("%" PRId64, look->slice_at).text,
                (double)look->slice_at / fmax(last, 1), (viewer_action){VIEWER_SLIDE_SLICE},
                "Page Up and Page Down");
    viewer_button(kit, axis, base_label_of("%c", 'x' + look->slice_axis).text, true,
                  (viewer_action){VIEWER_SLICE_AXIS}, "Slice across another axis (A)");
}

void viewer_draw_knobs(viewer_kit *kit, viewer_ui *ui, viewer_rect *column)
{
    const int count = (int)ui->facts.knob_count;
    const int room = ((int)((float)column->h / kit->density) - 2 * VIEWER_PADDING - LABEL) / SLIDER;
    const int shown = BASE_MIN(count, room);
    viewer_rect inside;
    ui->hidden_knobs = count - shown;
    if (shown < 1 ||
        !viewer_stack_card(kit, column, shown * SLIDER + (shown < count ? LABEL : 0), &inside))
        return;
    const int first = BASE_MIN(ui->first_knob, ui->hidden_knobs);
    for (int i = first; i < first + shown; i++) {
        const viewer_knob *knob = &ui->facts.knobs[i];
        const viewer_action held = ui->drag.spot.action;
        const double value =
            held.kind == VIEWER_SLIDE_KNOB && held.number == i ? ui->drag.value : knob->value;
        draw_slider(kit, &inside, knob->name, base_label_of("%.6g", value).text,
                    0.5 + (value - knob->first_value) / reach_of(knob) / 2,
                    (viewer_action){VIEWER_SLIDE_KNOB, i}, "A right click puts it back");
    }
    if (shown < count)
        viewer_text(kit, inside, base_label_of("Scroll for %d more", count - shown).text,
                    VIEWER_STYLE(VIEWER_DIM, VIEWER_CENTRE));
}
