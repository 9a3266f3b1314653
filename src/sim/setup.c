#include "sim/setup.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "formats/formats.h"

#define DEFAULT_RULE "B3/S23"

static bool refuse_long_side(gridstep_error *err)
{
    return base_invalid(err, "a side is limited to %" PRId64 " cells", PLANNER_MAX_SIDE);
}

/* A single side makes a square, as it does in Golly's suffixes. */
static bool read_size(const uint64_t given[3], int64_t size[CORE_AXES], gridstep_error *err)
{
    if (given[2] > 1) return base_invalid(err, "a rule's grid has two dimensions, not three");
    if (!given[0] && given[1]) return base_invalid(err, "a size has a height but no width");
    if (BASE_MAX(given[0], given[1]) > CORE_MAX_COORDINATE) return refuse_long_side(err);
    size[CORE_X] = (int64_t)given[0];
    size[CORE_Y] = (int64_t)(given[1] ? given[1] : given[0]);
    return true;
}

/* Replaces the problem's rule and grid. */
static bool find_rule(const char *text, const gridstep_sim_params *params, const char *input,
                      sim_rule_cache *cache, sim_setup *setup, gridstep_error *err)
{
    const char *slash = input ? strrchr(input, '/') : NULL;
    char *folder = slash ? strndup(input, BASE_MAX((size_t)(slash - input), 1)) : strdup(".");
    if (!folder) return base_out_of_memory(err);
    const core_rule_places places = {folder, params->rules_dir, text == params->rule,
                                     core_pattern_rules(&setup->pattern, input)};
    backend_problem *problem = &setup->problem;
    core_rule_release(problem->rule);
    problem->rule = NULL;
    const bool ok =
        sim_rule_cache_find(cache, text, &places, &problem->rule, &problem->domain, err);
    free(folder);
    return ok;
}

/* Whether the text could name a rule that is embedded in the input. */
static bool is_plain_name(const char *rule)
{
    return strcspn(rule, "/,:") == strcspn(rule, ":") && !core_is_rule_path(rule);
}

static bool find_input_rule(const gridstep_sim_params *params, const char *input,
                            sim_rule_cache *cache, sim_setup *setup, gridstep_error *err)
{
    const core_pattern *pattern = &setup->pattern;
    if (pattern->rule_fault) return base_invalid(err, "%s", pattern->rule_fault);
    if (!pattern->rule) return find_rule(DEFAULT_RULE, params, NULL, cache, setup, err);
    if (find_rule(pattern->rule, params, input, cache, setup, err)) return true;
    const char *cure =
        pattern->is_rule_from_comment ? "; correct this comment, or give --rule" : "";
    /* A mistake in an embedded rule names its own line. */
    return !core_embedded_has(pattern->embedded_rules.data, pattern->rule) &&
           base_fail(err, err->status, "%s:%" PRIu64 ": %s%s", input, pattern->rule_line,
                     err->message, cure);
}

/* The user's rule is looked at first, so that a mistake in it is found before a long read. */
static bool read_rule_and_input(const gridstep_sim_params *params, base_input *in,
                                sim_rule_cache *cache, sim_setup *setup, gridstep_error *err)
{
    const char *given = params->rule;
    if (!in) return find_rule(given ? given : DEFAULT_RULE, params, NULL, cache, setup, err);
    const backend_problem *problem = &setup->problem;
    core_pattern *pattern = &setup->pattern;
    if (!given)
        pattern->expected_states = 2;
    else if (find_rule(given, params, in->name, cache, setup, err))
        pattern->expected_states = problem->rule->states;
    else if (is_plain_name(given))
        gridstep_error_clear(err);
    else
        return false;
    if (!formats_read(in, (base_warner){params->on_warning, params->user}, pattern, err))
        return false;
    const bool has_rule = given ? (problem->rule && !pattern->embedded_rules.data) ||
                                      find_rule(given, params, in->name, cache, setup, err)
                                : find_input_rule(params, in->name, cache, setup, err);
    return has_rule && core_pattern_check_states(pattern, problem->rule->states, in->name, err);
}

static bool settle_domain(const gridstep_sim_params *params, sim_setup *setup, gridstep_error *err)
{
    core_domain *domain = &setup->problem.domain;
    int64_t size[CORE_AXES];
    if (!read_size(params->size, size, err)) return false;
    if (!core_domain_has_bounds(domain)) *domain = setup->pattern.domain;
    if (size[CORE_X]) core_domain_resize(domain, size);
    return (!params->boundary || core_domain_set_boundary(domain, params->boundary, err)) &&
           core_rule_check_domain(setup->problem.rule, domain, err);
}

static bool suit_rules(const gridstep_sim_params *params, const char *input, gridstep_error *err)
{
    if (params->set && *params->set)
        return base_invalid(err, "--set is for a model's parameters, and a rule has none");
    if (params->init && *params->init)
        return base_invalid(err,
                            "--init is for a model's fields; give a rule's array as the input");
    return !input || params->soup == 0 ||
           base_invalid(err, "start from either %s or a soup, not both", input);
}

static bool place(sim_setup *setup, const char *input, base_warner warner, gridstep_error *err)
{
    const core_domain *domain = &setup->problem.domain;
    if (!setup->may_crop && !core_pattern_check_room(&setup->pattern, domain, input, err)) {
        /* Neither cure in that message would help a grid that is too long. */
        const int64_t longest = BASE_MAX(domain->axes[CORE_X].size, domain->axes[CORE_Y].size);
        return longest > PLANNER_MAX_SIDE && refuse_long_side(err);
    }
    const uint64_t dropped = core_pattern_place(&setup->pattern, domain);
    if (dropped)
        base_warn(warner, "%s: --crop dropped %" PRIu64 " live cell%s outside the grid", input,
                  dropped, dropped == 1 ? "" : "s");
    return true;
}

/* ---- Snapshots ---- */

/* A rule that was embedded in the pattern keeps its name, as for --rule NAME:T80,60. */
static bool find_resumed_rule(const gridstep_sim_params *params, archive *a, sim_rule_cache *cache,
                              sim_setup *setup, gridstep_error *err)
{
    const bool needs_saved = !params->rule || is_plain_name(params->rule);
    if (needs_saved && !snapshot_get_rule(a, &setup->problem.rule, err)) return false;
    if (!params->rule) return true;
    core_pattern *pattern = &setup->pattern;
    const char *text = needs_saved ? core_rule_embedded_text(setup->problem.rule) : NULL;
    if (text) base_text_add(&pattern->embedded_rules, "%s", text);
    pattern->embedded_line = 2; /* in the saved text, below its note */
    return base_text_ok(&pattern->embedded_rules, err) &&
           find_rule(params->rule, params, archive_name(a), cache, setup, err);
}

bool sim_setup_resume(const gridstep_sim_params *params, archive *a, sim_rule_cache *cache,
                      sim_setup *setup, gridstep_error *err)
{
    *setup = (sim_setup){.may_crop = params->crop != 0};
    if (params->seed || params->has_seed)
        base_warn((base_warner){params->on_warning, params->user},
                  "--seed has no effect on %s, since a rule uses it only for a soup",
                  archive_name(a));
    return suit_rules(params, archive_name(a), err) &&
           find_resumed_rule(params, a, cache, setup, err) &&
           snapshot_get_grid(a, &setup->pattern.domain, &(int){0}, err) &&
           snapshot_get_step(a, archive_manifest(a), &setup->pattern.step, err) &&
           settle_domain(params, setup, err);
}

bool sim_check_states(const core_rule *rule, const archive *a, const snapshot_cells *cells,
                      gridstep_error *err)
{
    return snapshot_highest_state(cells) < rule->states ||
           base_invalid(err, "%s: a cell's state is %d, but rule %s has only states 0 to %d",
                        archive_name(a), snapshot_highest_state(cells),
                        base_excerpt(rule->name).text, rule->states - 1);
}

bool sim_setup_take_cells(sim_setup *setup, archive *a, snapshot_cells *cells, base_warner warner,
                          gridstep_error *err)
{
    return snapshot_take_cells(cells, &setup->pattern, err) &&
           sim_check_states(setup->problem.rule, a, cells, err) &&
           place(setup, archive_name(a), warner, err);
}

static bool read_snapshot(const gridstep_sim_params *params, base_input *in, sim_rule_cache *cache,
                          sim_setup *setup, gridstep_error *err)
{
    archive *a;
    snapshot_cells *cells = NULL;
    const bool ok =
        archive_open(in, &a, err) && sim_setup_resume(params, a, cache, setup, err) &&
        snapshot_open_cells(a, "", &cells, err) &&
        sim_setup_take_cells(setup, a, cells, (base_warner){params->on_warning, params->user}, err);
    snapshot_close_cells(cells);
    archive_close(a);
    return ok;
}

/* ---- Arrays ---- */

bool sim_setup_array(const gridstep_sim_params *params, base_input *in, sim_setup *setup,
                     npy_cells *cells, gridstep_error *err)
{
    *setup = (sim_setup){.may_crop = params->crop != 0};
    *cells = (npy_cells){0};
    sim_rule_cache cache = {0};
    const bool ok = suit_rules(params, in->name, err) &&
                    find_rule(params->rule ? params->rule : DEFAULT_RULE, params, in->name, &cache,
                              setup, err) &&
                    npy_cells_open(cells, in, &setup->pattern, err) &&
                    settle_domain(params, setup, err);
    sim_rule_cache_free(&cache);
    return ok;
}

static bool end_array(sim_setup *setup, npy_cells *cells, base_warner warner, gridstep_error *err)
{
    base_input *in = cells->items.in;
    return npy_items_end(&cells->items, warner, err) &&
           core_pattern_check_states(&setup->pattern, setup->problem.rule->states, in->name, err);
}

bool sim_setup_load_array(sim_setup *setup, npy_cells *cells, backend_grid *grid,
                          base_warner warner, gridstep_error *err)
{
    const core_domain *domain = &setup->problem.domain;
    const core_box box = core_domain_place(domain, setup->pattern.size);
    core_rows rows;
    if (core_box_contains(core_domain_extent(domain, box), box))
        return npy_cells_rows(cells, box.origin, core_planes_for(setup->problem.rule->states),
                              &rows, err) &&
               grid->methods->load(grid, rows, box, err) && end_array(setup, cells, warner, err);
    if (!npy_cells_read_all(cells, err) || !end_array(setup, cells, warner, err) ||
        !place(setup, cells->items.in->name, warner, err))
        return false;
    core_cells *kept = &setup->pattern.cells;
    return grid->methods->load(grid, core_cells_rows(kept), core_cells_box(kept), err);
}

/* ---- Any input ---- */

bool sim_setup_read_cached(const gridstep_sim_params *params, base_input *in, sim_rule_cache *cache,
                           sim_setup *setup, gridstep_error *err)
{
    *setup = (sim_setup){.soup.seed = params->seed, .may_crop = params->crop != 0};
    if (archive_recognises(in)) return read_snapshot(params, in, cache, setup, err);
    int64_t soup_size[CORE_AXES];
    if (!suit_rules(params, in ? in->name : NULL, err) ||
        !read_rule_and_input(params, in, cache, setup, err) || !settle_domain(params, setup, err) ||
        !read_size(params->soup_size, soup_size, err) ||
        !core_soup_place(&setup->soup, params->soup, soup_size, &setup->problem.domain, err))
        return false;
    return !in || place(setup, in->name, (base_warner){params->on_warning, params->user}, err);
}

bool sim_setup_read(const gridstep_sim_params *params, base_input *in, sim_setup *setup,
                    gridstep_error *err)
{
    sim_rule_cache cache = {0};
    const bool ok = sim_setup_read_cached(params, in, &cache, setup, err);
    sim_rule_cache_free(&cache);
    return ok;
}

void sim_setup_free(sim_setup *setup)
{
    core_pattern_free(&setup->pattern);
    core_rule_release(setup->problem.rule);
    setup->problem.rule = NULL;
}
