/* Takes the thumbnails for a contact sheet from simulations, and finds what they have in common. */
#include "formats/sheet.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "sim/cell_pictures.h"
#include "sim/field_pictures.h"
#include "sim/model_sim.h"
#include "sim/rule_sim.h"

enum { NAME, FIELD, SLICE, STEP, FACTS };

/* Something for the title, if the members agree on it. */
typedef struct {
    base_label text;
    bool is_known, differs;
} fact;

struct gridstep_sheet {
    sheet page;
    gridstep_save_params params;
    fact facts[FACTS];
};

bool gridstep_sheet_create(const gridstep_sheet_axes *axes, const gridstep_save_params *params,
                           gridstep_sheet **out, gridstep_error *err)
{
    uint64_t count = 1;
    for (size_t i = 0; i < axes->count; i++) count = base_saturating_mul(count, axes->counts[i]);
    if (count > GRIDSTEP_SHEET_MAX_MEMBERS)
        return base_invalid(err, "a sheet is limited to %d members, and this has %" PRIu64,
                            GRIDSTEP_SHEET_MAX_MEMBERS, count);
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

static void learn(fact *f, base_label text)
{
    f->differs |= f->is_known && strcmp(f->text.text, text.text) != 0;
    f->is_known = true;
    f->text = text;
}

static bool add_rule(gridstep_sheet *s, sheet_member *member, gridstep_sim *sim,
                     gridstep_error *err)
{
    const backend_problem *problem = &sim_as_rule(sim)->problem;
    core_stats stats;
    if (!sim_rule_stats(sim, &stats, err)) return false;
    const gridstep_region *r = s->params.region;
    const core_box region = r ? sim_box_of(r) : core_domain_extent(&problem->domain, stats.live);
    learn(&s->facts[NAME], base_excerpt(problem->rule->name));
    const bool ok =
        sim_cells_thumbnail(sim, region, s->page.palette,
                            sheet_thumbnail_side(s->page.count, false), &member->picture, err);
    member->picture.is_boundless = !r && !core_domain_has_bounds(&problem->domain);
    member->has_died_out = core_box_is_empty(region);
    return ok;
}

static bool add_model(gridstep_sheet *s, sheet_member *member, gridstep_sim *sim,
                      gridstep_error *err)
{
    formats_view view;
    if (!sim_model_view(sim_as_model(sim), &s->params, &view, err)) return false;
    learn(&s->facts[NAME], base_excerpt(sim->report.model));
    learn(&s->facts[FIELD], base_excerpt(view.fields[view.first_field].name));
    if (view.axes == 3)
        learn(&s->facts[SLICE], base_label_of("%c=%" PRId64, 'x' + view.slice_axis, view.slice_at));
    member->picture = thumbnail_frame(&view);
    return member->has_blown_up ||
           sim_field_thumbnail(sim_as_model(sim)->fields, &view,
                               sheet_thumbnail_side(s->page.count, view.axes == 1),
                               &member->picture, err);
}

bool gridstep_sheet_add(gridstep_sheet *s, uint64_t index, gridstep_sim *sim, gridstep_error *err)
{
    sheet_member *member = &s->page.members[index];
    gridstep_fault fault;
    thumbnail_free(&member->picture);
    member->has_blown_up = gridstep_sim_fault(sim, &fault);
    member->step = sim->report.step;
    if (!member->has_blown_up) learn(&s->facts[STEP], base_label_of("step %" PRIu64, member->step));
    if ((sim->report.model ? add_model : add_rule)(s, member, sim, err)) return true;
    thumbnail_free(&member->picture);
    *member = (sheet_member){0};
    return false;
}

bool gridstep_sheet_save(const gridstep_sheet *s, const char *path, gridstep_error *err)
{
    sheet page = s->page;
    if (!s->facts[FIELD].differs) page.field = s->facts[FIELD].text;
    for (int i = 0; i < FACTS; i++) {
        const fact *f = &s->facts[i];
        if (i == FIELD || !f->is_known || f->differs) continue;
        page.title =
            base_label_of("%s%s%s", page.title.text, *page.title.text ? ", " : "", f->text.text);
    }
    return sheet_save(&page, path, err);
}

void gridstep_sheet_destroy(gridstep_sheet *s)
{
    if (!s) return;
    for (int i = 0; i < s->page.count; i++) thumbnail_free(&s->page.members[i].picture);
    free(s->page.members);
    free(s);
}
