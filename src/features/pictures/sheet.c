/* Takes the thumbnails for a contact sheet from simulations, and finds what they have in common. */
#include "formats/sheet.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "sim/picture.h"

enum { NAME, FIELD, SLICE, STEP, PARTS };

/* Something for the title, if the members agree on it. */
typedef struct {
    base_str text;
    bool is_known, differs;
} title_part;

struct gridstep_sheet {
    sheet page;
    gridstep_save_params params;
    title_part parts[PARTS];
};

static bool create(const gridstep_sheet_axes *axes, const gridstep_save_params *params,
                   gridstep_sheet **out, gridstep_error *err)
{
    gridstep_save_params own = {0};
    *out = NULL;
    if (params && !sim_take_struct(params, &own, sizeof own, err)) return false;
    params = &own;
    if (axes->count > GRIDSTEP_SHEET_MAX_AXES)
        return base_invalid(err, "a sheet is limited to %d axes", GRIDSTEP_SHEET_MAX_AXES);
    uint64_t count = 1;
    for (size_t i = 0; i < axes->count; i++) count = base_saturating_mul(count, axes->counts[i]);
    if (count > GRIDSTEP_SHEET_MAX_MEMBERS)
        return base_invalid(err, "a sheet is limited to %d members, and this has %" PRIu64,
                            GRIDSTEP_SHEET_MAX_MEMBERS, count);
    if (!count) return base_invalid(err, "a sheet needs at least one member");
    const formats_palette *palette;
    if (!formats_find_palette(params->palette, &palette, err)) return false;
    gridstep_sheet *s = *out = calloc(1, sizeof *s);
    if (!s) return base_out_of_memory(err);
    s->params = *params;
    s->page = (sheet){*axes,
                      calloc(count, sizeof(sheet_member)),
                      (int)count,
                      .range = {params->range[0], params->range[1]},
                      .scale = params->scale,
                      .palette = palette};
    if (s->page.members) return true;
    free(s);
    *out = NULL;
    return base_out_of_memory(err);
}

gridstep_status gridstep_sheet_create(const gridstep_sheet_axes *axes,
                                      const gridstep_save_params *params, gridstep_sheet **out,
                                      gridstep_error *err)
{
    gridstep_error inner = {0};
    return base_return_status(create(axes, params, out, &inner), &inner, err);
}

static void note(title_part *f, base_str text)
{
    f->differs |= f->is_known && strcmp(f->text.text, text.text) != 0;
    f->is_known = true;
    f->text = text;
}

/* A member that is not finite gets only the size of its picture. */
static bool take_thumbnail(gridstep_sheet *s, sheet_member *member, gridstep_sim *sim,
                           gridstep_error *err)
{
    const core_job *job = &sim->job;
    const bool is_line = sim->report.axes == 1;
    formats_view view;
    if (!(member->is_nonfinite ? sim_view_check(sim, &s->params, &view, err)
                               : sim_view(sim, &s->params, &view, err)))
        return false;
    note(&s->parts[NAME], base_printable(job->model ? job->model->name : job->rule->name));
    if (job->model)
        note(&s->parts[FIELD], base_printable(job->model->arrays[view.first_field].name));
    if (sim->report.axes == 3 && !formats_shows_volume(&view))
        note(&s->parts[SLICE], base_strf("%c=%" PRId64, 'x' + view.slice_axis, view.slice_at));
    const core_box box = formats_picture_box(&view);
    member->picture =
        (thumbnail){.cells = {box.size[CORE_X], box.size[CORE_Y]}, .is_line = is_line};
    if (formats_shows_volume(&view)) {
        const int side = sheet_thumbnail_side(s->page.count, false);
        member->picture.cells[0] = member->picture.cells[1] =
            sim_volume_thumbnail_side(&view, side);
    }
    if (member->is_nonfinite) return true;
    note(&s->parts[STEP], base_strf("step %" PRIu64, member->step));
    const bool ok = sim_thumbnail(sim, &view, sheet_thumbnail_side(s->page.count, is_line),
                                  &member->picture, err);
    member->picture.is_boundless =
        job->rule && !s->params.region && !core_domain_has_bounds(&job->domain);
    member->has_died_out = core_box_is_empty(core_box_of(view.region));
    return ok;
}

static bool add_member(gridstep_sheet *s, uint64_t index, gridstep_sim *sim, gridstep_error *err)
{
    if (index >= (uint64_t)s->page.count)
        return base_invalid(err, "there is no member %" PRIu64 "; the sheet has %d", index,
                            s->page.count);
    sheet_member *member = &s->page.members[index];
    thumbnail_free(&member->picture);
    *member = (sheet_member){.is_nonfinite = sim_has_failed(sim), .step = sim->report.step};
    if (take_thumbnail(s, member, sim, err)) return true;
    thumbnail_free(&member->picture);
    *member = (sheet_member){0};
    return false;
}

gridstep_status gridstep_sheet_add(gridstep_sheet *s, uint64_t index, gridstep_sim *sim,
                                   gridstep_error *err)
{
    gridstep_error inner = {0};
    return base_return_status(add_member(s, index, sim, &inner), &inner, err);
}

static bool save(const gridstep_sheet *s, const char *path, gridstep_error *err)
{
    sheet page = s->page;
    if (!s->parts[FIELD].differs) page.field = s->parts[FIELD].text;
    for (int i = 0; i < PARTS; i++) {
        const title_part *f = &s->parts[i];
        if (i == FIELD || !f->is_known || f->differs) continue;
        page.title =
            base_strf("%s%s%s", page.title.text, *page.title.text ? ", " : "", f->text.text);
    }
    return sheet_save(&page, path, err);
}

gridstep_status gridstep_sheet_save(const gridstep_sheet *s, const char *path, gridstep_error *err)
{
    gridstep_error inner = {0};
    return base_return_status(save(s, path, &inner), &inner, err);
}

void gridstep_sheet_destroy(gridstep_sheet *s)
{
    if (!s) return;
    for (int i = 0; i < s->page.count; i++) thumbnail_free(&s->page.members[i].picture);
    free(s->page.members);
    free(s);
}
