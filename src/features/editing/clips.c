/* Cells and fields on the host: patterns to paste, text to copy, and states to go back to. */
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "features/editing/live.h"
#include "formats/formats.h"

enum { MAX_TEXT_CELLS = 1 << 24 };

gridstep_clip_facts gridstep_clip_describe(const gridstep_clip *clip)
{
    return clip->facts;
}

gridstep_clip *gridstep_clip_hold(gridstep_clip *clip)
{
    if (clip) clip->holds++;
    return clip;
}

static void empty_out(gridstep_clip *clip)
{
    core_pattern_free(&clip->pattern);
    core_rule_release(clip->rule);
    core_bitmap_free(&clip->bitmap);
    core_tiles_free(&clip->tiles);
    core_model_free(clip->model);
    for (int i = 0; i < CORE_MAX_ARRAYS; i++) free(clip->fields[i]);
}

void gridstep_clip_destroy(gridstep_clip *clip)
{
    if (!clip || clip->holds--) return;
    empty_out(clip);
    free(clip);
}

static bool keep_if(bool ok, gridstep_clip **clip)
{
    if (ok) return true;
    gridstep_clip_destroy(*clip);
    *clip = NULL;
    return false;
}

/* ---- Text ---- */

static bool compile_embedded_rule(gridstep_clip *clip, const char *name, gridstep_error *err)
{
    const core_rule_places places = {.embedded = core_pattern_rules(&clip->pattern, name)};
    return !places.embedded.text ||
           core_rule_find(clip->pattern.rule, &places, &clip->rule, &(core_domain){0}, err);
}

bool gridstep_clip_parse(const char *text, gridstep_clip **out, gridstep_error *err)
{
    gridstep_clip *clip = *out = calloc(1, sizeof *clip);
    if (!clip) return base_out_of_memory(err);
    base_input in = base_input_of_memory("the clipboard", text, strlen(text));
    const core_cells *cells = &clip->pattern.cells;
    const core_pattern *pattern = &clip->pattern;
    /* The readers refuse whatever would lose or move a cell, so their warnings can be left out. */
    const bool ok =
        formats_read(&in, (base_warner){0}, &clip->pattern, err) &&
        (!pattern->rule_fault || base_invalid(err, "%s", pattern->rule_fault)) &&
        compile_embedded_rule(clip, in.name, err) &&
        (core_cells_population(cells) <= MAX_TEXT_CELLS ||
         base_invalid(err, "the clipboard is limited to 2^24 live cells; open it as a file"));
    base_input_close(&in);
    clip->facts = (gridstep_clip_facts){sim_region_of(core_cells_box(cells)),
                                        core_cells_bytes(cells), clip->rule ? NULL : pattern->rule};
    return keep_if(ok, out);
}

static bool write_rle(const formats_frame *frame, char **text, gridstep_error *err)
{
    char name[] = "the clipboard";
    size_t size;
    base_output out = {open_memstream(text, &size), name};
    if (!out.stream) return base_out_of_memory(err);
    bool ok = formats_write_rle(&out, frame, err);
    ok = (fclose(out.stream) == 0 || base_out_of_memory(err)) && ok;
    if (ok) return true;
    free(*text);
    *text = NULL;
    return false;
}

bool gridstep_sim_rle(gridstep_sim *sim, const gridstep_region *region, char **text,
                      gridstep_error *err)
{
    *text = NULL;
    core_stats stats;
    if (!edit_live_is_rule(sim, err) || (region && !gridstep_check_region(region, err)) ||
        !edit_live_count(sim, &stats, err))
        return false;
    const core_box box = region ? core_box_intersect(sim_box_of(region), stats.live) : stats.live;
    const backend_problem *problem = &sim_as_rule(sim)->problem;
    core_tiles tiles = {core_planes_for(problem->rule->states)};
    formats_frame frame = {core_tiles_rows(&tiles), .rule = problem->rule,
                           .domain = problem->domain, .step = sim->report.step};
    bool ok = core_tiles_gather(&tiles, sim_rule_rows(sim), box, err);
    core_tiles_clip(&tiles, box);
    ok = ok &&
         (core_tiles_measure(&tiles, &frame.live) <= MAX_TEXT_CELLS ||
          base_invalid(err, "the clipboard is limited to 2^24 live cells; copy a part, or save")) &&
         write_rle(&frame, text, err);
    core_tiles_free(&tiles);
    return ok;
}

/* ---- States of rules ---- */

static bool copy_cells(gridstep_sim *sim, gridstep_clip *clip, gridstep_error *err)
{
    core_stats stats;
    if (!edit_live_count(sim, &stats, err)) return false;
    const core_rows cells = sim_rule_rows(sim);
    /* Whole rows come from a device as they lie. */
    const core_box rows = core_domain_extent(&sim_as_rule(sim)->problem.domain, stats.live);
    const bool is_dense = !cells.lend && (double)stats.population * 4096 > core_box_area(rows);
    clip->states = (int)sim->report.states;
    clip->live = stats.live;
    clip->tiles.planes = cells.planes;
    const bool ok = is_dense ? core_bitmap_copy(&clip->bitmap, cells, rows, err)
                             : core_tiles_gather(&clip->tiles, cells, stats.live, err);
    clip->facts.region = sim_region_of(stats.live);
    clip->facts.bytes = is_dense ? (uint64_t)core_bitmap_bytes(rows, cells.planes)
                                 : clip->tiles.word_capacity * sizeof(uint64_t);
    return ok;
}

static bool restore_cells(gridstep_sim *sim, const gridstep_clip *clip, gridstep_error *err)
{
    const core_domain *domain = &sim_as_rule(sim)->problem.domain;
    if (clip->states > (int)sim->report.states ||
        !core_box_contains(core_domain_extent(domain, clip->live), clip->live))
        return base_invalid(err, "that state does not fit this rule and its grid");
    core_bitmap bitmap = clip->bitmap;
    core_tiles tiles = clip->tiles;
    return edit_live_load(sim, bitmap.words ? core_bitmap_rows(&bitmap) : core_tiles_rows(&tiles),
                          clip->live, err);
}

/* ---- States of models ---- */

static bool copy_fields(sim_model_sim *sim, gridstep_clip *clip, gridstep_error *err)
{
    const core_model *model = sim->model;
    const size_t bytes = sim_array_bytes(model, 0);
    clip->facts.region = gridstep_sim_shape(&sim->base).grid;
    clip->facts.bytes = bytes * (size_t)model->field_count;
    if (!base_memory_has(2 * (double)clip->facts.bytes))
        return base_fail(err, GRIDSTEP_NO_MEMORY,
                         "no memory for a copy of the fields, which are %s",
                         base_bytes((double)clip->facts.bytes).text);
    clip->model = core_model_variant(model);
    if (!clip->model) return base_out_of_memory(err);
    for (int i = 0; i < model->field_count; i++) {
        clip->fields[i] = malloc(bytes);
        if (!clip->fields[i]) return base_out_of_memory(err);
        if (!backend_fields_read(sim->fields, i, 0, core_array_cells(model, i), clip->fields[i],
                                 err))
            return false;
    }
    return true;
}

static bool have_alike_fields(const core_model *a, const core_model *b)
{
    return a->type == b->type && memcmp(a->size, b->size, sizeof a->size) == 0;
}

/* Those that are of the same name. */
static bool put_fields(sim_model_sim *sim, const gridstep_clip *clip, gridstep_error *err)
{
    const core_model *model = sim->model, *old = clip->model;
    bool ok = sim->has_changed = true;
    for (int i = 0; i < model->field_count; i++)
        for (int j = 0; ok && j < old->field_count; j++)
            if (strcmp(model->arrays[i].name, old->arrays[j].name) == 0)
                ok = backend_fields_write_all(sim->fields, model, i, clip->fields[j], err);
    sim->base.lost = !ok;
    return ok && sim_model_find_fault(sim, err);
}

static bool restore_fields(sim_model_sim *sim, const gridstep_clip *clip, gridstep_error *err)
{
    const core_model *model = sim->model, *old = clip->model;
    if (!have_alike_fields(model, old))
        return base_invalid(err, "that state is of a model with another size or type");
    bool ok = put_fields(sim, clip, err);
    for (int i = 0; i < model->param_count; i++)
        for (const core_param *p = old->params; ok && p < old->params + old->param_count; p++)
            if (strcmp(model->params[i].name, p->name) == 0 && model->params[i].type == p->type)
                ok = gridstep_sim_set_parameter(
                         &sim->base, p->name, core_value_of(p->type, p->bits), err) == GRIDSTEP_OK;
    return ok;
}

/* ---- Both ---- */

bool gridstep_sim_copy(gridstep_sim *sim, gridstep_clip **out, gridstep_error *err)
{
    gridstep_clip *clip = *out = calloc(1, sizeof *clip);
    if (!clip) return base_out_of_memory(err);
    clip->is_state = true;
    clip->step = sim->report.step;
    return keep_if(sim_has_cells(sim, err) &&
                       (sim->report.rule ? copy_cells(sim, clip, err)
                                         : copy_fields(sim_as_model(sim), clip, err)),
                   out);
}

bool gridstep_sim_restore(gridstep_sim *sim, const gridstep_clip *clip, gridstep_error *err)
{
    if (!clip->is_state || (clip->model ? !sim->report.model : !sim->report.rule))
        return base_invalid(err, "that is not the state of a %s",
                            sim->report.rule ? "rule" : "model");
    const bool ok =
        clip->model ? restore_fields(sim_as_model(sim), clip, err) : restore_cells(sim, clip, err);
    if (ok) sim->report.step = clip->step;
    return ok;
}

bool edit_inherit_fields(sim_model_sim *heir, sim_model_sim *old, gridstep_error *err)
{
    if (!have_alike_fields(heir->model, old->model) || old->fault.field != CORE_NONE) return true;
    gridstep_clip clip = {0};
    const bool ok = copy_fields(old, &clip, err) && put_fields(heir, &clip, err);
    heir->base.report.step = old->base.report.step;
    empty_out(&clip);
    return ok;
}
