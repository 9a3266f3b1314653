/* Edits a rule's cells by the block: copies them as text, pastes patterns, erases, and sows soups.
 */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "features/editing/pattern.h"
#include "formats/apgcode.h"
#include "formats/formats.h"
#include "formats/writers.h"
#include "sim/load.h"
#include "sim/regions.h"

enum { MAX_TEXT_CELLS = 1 << 24 };

/* ---- Copying ---- */

static bool write_rle(const formats_view *view, char **text, gridstep_error *err)
{
    char name[] = "the clipboard";
    size_t size;
    base_output out = {open_memstream(text, &size), name};
    if (!out.stream) return base_out_of_memory(err);
    bool ok = formats_write_rle(&out, view, err);
    ok = (fclose(out.stream) == 0 || base_out_of_memory(err)) && ok;
    if (ok) return true;
    free(*text);
    *text = NULL;
    return false;
}

enum { MAX_TEXT_SQUARES = 1 << 21 };

/* Makes *view show only the live cells of the region, which it puts in *tiles. */
static bool gather(gridstep_sim *sim, const gridstep_region *region, formats_view *view,
                   core_tiles *tiles, gridstep_error *err)
{
    core_state *state = &view->state;
    if (!sim_is_rule(sim, err) || (region && !sim_block_of_cells(region, &view->region, err)) ||
        !sim_state(sim, state, err))
        return false;
    const core_box box =
        region ? core_box_intersect(core_box_of(view->region), state->live) : state->live;
    tiles->planes = state->cells.planes;
    const core_dag *dag = state->cells.dag;
    if (dag && core_dag_is_crowded(dag, box, MAX_TEXT_SQUARES))
        return base_invalid(err, "that is too much for the clipboard; copy a part, or save");
    if (!core_tiles_gather(tiles, state->cells, box, err)) return false;
    core_tiles_clip(tiles, box);
    state->cells = core_tiles_rows(tiles);
    return core_tiles_measure(tiles, &state->live) <= MAX_TEXT_CELLS ||
           base_invalid(err, "the clipboard is limited to 2^24 live cells; copy a part, or save");
}

gridstep_status gridstep_sim_rle(gridstep_sim *sim, const gridstep_region *region, char **text,
                                 gridstep_error *err)
{
    gridstep_error inner = {0};
    formats_view view = {0};
    core_tiles tiles = {0};
    *text = NULL;
    const bool ok = gather(sim, region, &view, &tiles, &inner) && write_rle(&view, text, &inner);
    core_tiles_free(&tiles);
    return base_return_status(ok, &inner, err);
}

static bool note_states(void *highest, const core_word *word, gridstep_error *err)
{
    (void)err;
    unsigned state;
    for (uint64_t rest = word->alive; rest;) {
        rest &= ~core_word_same_state(word, __builtin_ctzll(rest), &state);
        *(uint8_t *)highest = (uint8_t)BASE_MAX(*(uint8_t *)highest, state);
    }
    return true;
}

gridstep_status gridstep_sim_pattern(gridstep_sim *sim, const gridstep_region *region,
                                     gridstep_pattern **out, gridstep_error *err)
{
    gridstep_error inner = {0};
    formats_view view = {0};
    core_tiles tiles = {0};
    gridstep_pattern *pattern = calloc(1, sizeof *pattern);
    const bool ok = (pattern || base_out_of_memory(&inner)) &&
                    gather(sim, region, &view, &tiles, &inner) &&
                    core_each_word(view.state.cells, view.state.live, note_states,
                                   &pattern->parsed.highest_state, &inner);
    if (ok) core_pattern_take_tiles(&pattern->parsed, &tiles);
    if (!ok) gridstep_pattern_destroy(pattern);
    *out = ok ? pattern : NULL;
    core_tiles_free(&tiles);
    return base_return_status(ok, &inner, err);
}

/* ---- Pasting ---- */

/* The readers refuse whatever would lose or move a cell, so their warnings can be left out. */
static bool parse(const char *text, gridstep_pattern *pattern, gridstep_error *err)
{
    base_input in = base_input_of_memory("the clipboard", text, strlen(text));
    if (formats_is_apgcode(text) && !formats_open_apgcode(text, NULL, &in, err)) return false;
    core_pattern *parsed = &pattern->parsed;
    const char *name = in.name;
    const bool ok = formats_read(&in, (base_logger){0}, parsed, err);
    base_input_close(&in);
    const core_rule_places places = {.embedded = core_pattern_rules(parsed, name)};
    return ok && (!parsed->rule_error || base_invalid(err, "%s", parsed->rule_error)) &&
           (!places.embedded.text ||
            core_rule_find(parsed->rule, &places, &pattern->rule, &(core_domain){0}, err)) &&
           (core_cells_population(&parsed->cells) <= MAX_TEXT_CELLS ||
            base_invalid(err, "the clipboard is limited to 2^24 live cells; open it as a file"));
}

gridstep_status gridstep_pattern_parse(const char *text, gridstep_pattern **out,
                                       gridstep_error *err)
{
    gridstep_error inner = {0};
    gridstep_pattern *pattern = calloc(1, sizeof *pattern);
    const bool ok = pattern ? parse(text, pattern, &inner) : base_out_of_memory(&inner);
    if (!ok) gridstep_pattern_destroy(pattern);
    *out = ok ? pattern : NULL;
    return base_return_status(ok, &inner, err);
}

typedef struct {
    core_patch patch;
    int64_t shift[CORE_AXES];
} paster;

static bool paste_word(void *context, const core_word *word, gridstep_error *err)
{
    paster *p = context;
    core_word moved = *word;
    moved.x += p->shift[CORE_X];
    moved.y += p->shift[CORE_Y];
    return core_patch_add(&p->patch, &moved, err);
}

static bool paste(gridstep_sim *sim, const gridstep_pattern *pattern, const int64_t corner[2],
                  gridstep_error *err)
{
    if (!sim_is_rule(sim, err)) return false;
    if (BASE_MIN(corner[CORE_X], corner[CORE_Y]) < -2 * CORE_MAX_COORDINATE ||
        BASE_MAX(corner[CORE_X], corner[CORE_Y]) > 2 * CORE_MAX_COORDINATE)
        return base_invalid(err, "a pattern must be pasted within 2 * 10^18 of 0");
    if (pattern->rule && !core_rule_equal(pattern->rule, sim->job.rule))
        return base_invalid(err, "the pattern has its own @RULE, which is not this grid's; save it "
                                 "as a file and open that");
    if (pattern->parsed.highest_state >= sim->report.states)
        return base_invalid(err, "the pattern has cells in state %d, but the rule's highest is %d",
                            pattern->parsed.highest_state, (int)sim->report.states - 1);
    core_cells cells = pattern->parsed.cells;
    const core_box box = core_cells_box(&cells);
    const core_box target = {{corner[CORE_X], corner[CORE_Y]},
                             {box.size[CORE_X], box.size[CORE_Y]}};
    if (!core_box_contains(core_domain_extent(&sim->job.domain, target), target))
        return base_invalid(err,
                            "the pattern is %" PRId64 "x%" PRId64
                            ", and some of it would be off the grid there",
                            box.size[CORE_X], box.size[CORE_Y]);
    paster p = {sim_patch_for(sim),
                {corner[CORE_X] - box.origin[CORE_X], corner[CORE_Y] - box.origin[CORE_Y]}};
    const bool ok = core_each_word(core_cells_rows(&cells), box, paste_word, &p, err) &&
                    sim_patch(sim, &p.patch, err);
    core_patch_free(&p.patch);
    return ok;
}

gridstep_status gridstep_sim_paste(gridstep_sim *sim, const gridstep_pattern *pattern,
                                   const int64_t corner[2], gridstep_error *err)
{
    gridstep_error inner = {0};
    return base_return_status(paste(sim, pattern, corner, &inner), &inner, err);
}

/* ---- Erasing and soups ---- */

static bool erase(gridstep_sim *sim, const gridstep_region *region, gridstep_error *err)
{
    core_block block;
    if (!sim_is_rule(sim, err) || !sim_block_of_cells(region, &block, err)) return false;
    core_patch patch = sim_patch_for(sim);
    patch.erased = core_box_of(block);
    return sim_patch(sim, &patch, err);
}

gridstep_status gridstep_sim_erase(gridstep_sim *sim, const gridstep_region *region,
                                   gridstep_error *err)
{
    gridstep_error inner = {0};
    return base_return_status(erase(sim, region, &inner), &inner, err);
}

static bool sow(gridstep_sim *sim, double density, const uint64_t size[3], uint64_t seed,
                gridstep_error *err)
{
    int64_t sides[CORE_AXES] = {0};
    for (int axis = 0; size && axis < CORE_AXES; axis++)
        sides[axis] = (int64_t)BASE_MIN(size[axis] ? size[axis] : size[0], CORE_MAX_COORDINATE);
    core_start start = {.soup.seed = seed, .cells = core_tiles_rows(&(core_tiles){.planes = 1})};
    if (!sim_is_rule(sim, err) || !sim_can_rewind(sim, err) ||
        !core_soup_place(&start.soup, density, sides, &sim->job.domain, err))
        return false;
    sim->report.step = 0;
    return sim_load_cells(sim, start, err);
}

gridstep_status gridstep_sim_soup(gridstep_sim *sim, double density, const uint64_t size[3],
                                  uint64_t seed, gridstep_error *err)
{
    gridstep_error inner = {0};
    return base_return_status(sow(sim, density, size, seed, &inner), &inner, err);
}
