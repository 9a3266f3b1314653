/* The status line. */
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "apps/cli/figures.h"
#include "apps/viewer/panels/panels.h"
#include "base/numbers.h"

/* Widths go up in steps of this many units, so that changing figures do not shake the line. */
enum { WIDTH_STEP = 24, SPACING = 14 };

static void advance(viewer_rect *row, int pixels)
{
    row->x += pixels;
    row->w -= pixels;
}

/* It is left out if it does not fit. */
static void entry(const viewer_kit *kit, viewer_rect *row, const char *before, const char *value,
                  const char *after)
{
    const char *parts[] = {before, value, after};
    int width = viewer_px(kit, SPACING);
    for (int i = 0; i < 3; i++) width += viewer_text_width(kit, VIEWER_PLAIN, parts[i]);
    if (width > row->w) return;
    viewer_rect rest = *row;
    for (int i = 0; i < 3; i++)
        advance(&rest,
                viewer_text(kit, rest, parts[i], VIEWER_STYLE(i == 1 ? VIEWER_TEXT : VIEWER_DIM)));
    advance(row, (int)base_round_up((uint64_t)width, (uint64_t)viewer_px(kit, WIDTH_STEP)));
}

static void name(const viewer_kit *kit, const viewer_facts *f, viewer_rect *row)
{
    viewer_rect room = *row;
    room.w = BASE_MIN(room.w / 5, viewer_px(kit, 220));
    const base_label label = base_label_of("%.90s%s", f->name, f->is_edited ? "*" : "");
    room.x +=
        viewer_text(kit, room, label.text, VIEWER_STYLE(VIEWER_TEXT, VIEWER_LEFT, VIEWER_BOLD)) +
        viewer_px(kit, 10);
    base_label about = base_label_of("%.90s", f->rule);
    for (uint64_t axis = 0; !f->states && axis < f->axes; axis++)
        about = base_label_of("%s%s%" PRIu64, about.text, axis ? VIEWER_TIMES : "",
                              f->glance.extent.size[axis]);
    room.x += viewer_text(kit, room, about.text, VIEWER_STYLE(VIEWER_DIM));
    advance(row, room.x - row->x + viewer_px(kit, WIDTH_STEP));
}

static void probe(const viewer_kit *kit, const viewer_ui *ui, viewer_rect *row)
{
    const viewer_facts *f = &ui->facts;
    if (!viewer_rect_has(ui->stage, ui->pointer[0], ui->pointer[1]) || isnan(f->probe_value))
        return;
    base_label place = {""};
    for (uint64_t axis = 0; axis < f->axes; axis++)
        place = base_label_of("%s%s%" PRId64, place.text, axis ? ", " : "", f->probe[axis]);
    entry(kit, row, base_label_of("%.20s(%s) = ", f->field, place.text).text,
          base_label_of("%.6g", f->probe_value).text, "");
}

static void rate(const viewer_kit *kit, const viewer_ui *ui, viewer_rect *row, double now)
{
    const viewer_facts *f = &ui->facts;
    if (now >= viewer_ui_overdue_at(ui)) {
        entry(kit, row, "", "working" VIEWER_ELLIPSIS, "");
    } else if (!ui->is_running) {
        entry(kit, row, "paused", "", "");
    } else if (f->steps_per_second > 0) {
        entry(kit, row, "", cli_metric(f->steps_per_second).text, " steps/s");
        if (row->w > viewer_px(kit, 480))
            entry(kit, row, "", cli_metric(f->updates_per_second).text, " cells/s");
    }
}

static base_label zoom_of(double scale)
{
    return scale >= 1 ? base_label_of("%.3g:1", scale)
                      : base_label_of("1:%s", cli_metric(1 / scale).text);
}

void viewer_draw_status(viewer_kit *kit, const viewer_ui *ui, viewer_rect bar, double now)
{
    const viewer_facts *f = &ui->facts;
    viewer_fill(&kit->canvas, bar, VIEWER_BAR);
    viewer_fill(&kit->canvas, (viewer_rect){0, bar.y, bar.w, (int)kit->density}, VIEWER_EDGE);
    viewer_add_spot(kit, bar, (viewer_action){VIEWER_NOTHING}, NULL);
    if (!f->subject) return;
    viewer_rect row = bar;
    viewer_take_left(kit, &row, 12);
    viewer_take_right(kit, &row, 12);
    name(kit, f, &row);
    entry(kit, &row, "step ", viewer_grouped(f->step).text, "");
    if (f->states)
        entry(kit, &row, "population ", viewer_grouped(f->glance.population).text, "");
    else
        entry(kit, &row, "range ",
              base_label_of("%s to %s", viewer_end_label(f->glance.min, f->glance.max).text,
                            viewer_end_label(f->glance.max, f->glance.min).text)
                  .text,
              "");
    rate(kit, ui, &row, now);
    probe(kit, ui, &row);
    const base_label zoom = zoom_of(ui->wish.look.camera.scale);
    row.w -= viewer_text(kit, row, zoom.text, VIEWER_STYLE(VIEWER_TEXT, VIEWER_RIGHT)) +
             viewer_px(kit, SPACING);
    advance(&row, BASE_MAX(row.w - viewer_px(kit, 240), 0));
    viewer_text(kit, row, f->device, VIEWER_STYLE(VIEWER_DIM, VIEWER_RIGHT));
}
