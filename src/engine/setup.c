#include "engine/setup.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "formats/formats.h"

/* A single side makes a square, as it does in Golly's suffixes. */
static bool read_size(const uint64_t given[3], int64_t size[MODEL_AXES], gridstep_error *err)
{
    if (given[2] > 1) return base_invalid(err, "a rule's grid has two dimensions, not three");
    if (!given[0] && given[1]) return base_invalid(err, "a size has a height but no width");
    if (BASE_MAX(given[0], given[1]) > MODEL_MAX_COORDINATE)
        return base_invalid(err, "a side is limited to %" PRId64 " cells", FAMILIES_MAX_SIDE);
    size[MODEL_X] = (int64_t)given[0];
    size[MODEL_Y] = (int64_t)(given[1] ? given[1] : given[0]);
    return true;
}

static bool find_rule(const char *text, const gridstep_sim_params *params, const base_input *in,
                      engine_rule_cache *cache, engine_problem *problem, gridstep_error *err)
{
    const char *slash = in ? strrchr(in->name, '/') : NULL;
    char *folder = slash ? strndup(in->name, BASE_MAX((size_t)(slash - in->name), 1)) : strdup(".");
    if (!folder) return base_out_of_memory(err);
    const model_rule_places places = {folder, params->rules_dir, text == params->rule};
    const bool ok =
        engine_rule_cache_find(cache, text, &places, &problem->rule, &problem->domain, err);
    free(folder);
    return ok;
}

/* The user's rule is looked at first, so that a mistake in it is found before a long read. */
static bool read_rule_and_input(const gridstep_sim_params *params, base_input *in,
                                engine_rule_cache *cache, engine_setup *setup, gridstep_error *err)
{
    const base_warner warner = {params->on_warning, params->user};
    engine_problem *problem = &setup->problem;
    model_pattern *pattern = &setup->pattern;
    if (params->rule && !find_rule(params->rule, params, in, cache, problem, err)) return false;
    if (in && params->soup != 0)
        return base_invalid(err, "start from either %s or a soup, not both", in->name);
    if (in && !formats_read(in, warner, pattern, err)) return false;
    if (in && !problem->rule && pattern->rule &&
        !find_rule(pattern->rule, params, in, cache, problem, err))
        return base_fail(err, err->status, "%s:%" PRIu64 ": %s", in->name, pattern->rule_line,
                         err->message);
    if (!problem->rule && !find_rule("B3/S23", params, NULL, cache, problem, err)) return false;
    return !in || model_pattern_fit(pattern, problem->rule->states, in->name, warner, err);
}

static bool settle_domain(const gridstep_sim_params *params, engine_setup *setup,
                          gridstep_error *err)
{
    model_domain *domain = &setup->problem.domain;
    int64_t size[MODEL_AXES];
    if (!read_size(params->size, size, err)) return false;
    if (!model_domain_has_bounds(domain)) *domain = setup->pattern.domain;
    if (size[MODEL_X]) model_domain_resize(domain, size);
    return (!params->boundary || model_domain_set_boundary(domain, params->boundary, err)) &&
           model_rule_check_domain(setup->problem.rule, domain, err);
}

bool engine_setup_read_cached(const gridstep_sim_params *params, base_input *in,
                              engine_rule_cache *cache, engine_setup *setup, gridstep_error *err)
{
    engine_problem *problem = &setup->problem;
    *setup = (engine_setup){.soup.seed = params->seed};
    int64_t soup_size[MODEL_AXES];
    if (params->set && *params->set)
        return base_invalid(err, "--set is for a model's parameters, and a rule has none");
    if (params->init && *params->init)
        return base_invalid(err,
                            "--init is for a model's fields; give a rule's array as the input");
    if (!read_rule_and_input(params, in, cache, setup, err) || !settle_domain(params, setup, err) ||
        !read_size(params->soup_size, soup_size, err) ||
        !model_soup_place(&setup->soup, params->soup, soup_size, &problem->domain, err))
        return false;

    const uint64_t dropped = model_pattern_place(&setup->pattern, &problem->domain);
    if (dropped && in)
        base_warn((base_warner){params->on_warning, params->user},
                  "%s: dropped %" PRIu64 " live cell%s outside the grid", in->name, dropped,
                  dropped == 1 ? "" : "s");
    return true;
}

bool engine_setup_read(const gridstep_sim_params *params, base_input *in, engine_setup *setup,
                       gridstep_error *err)
{
    engine_rule_cache cache = {0};
    const bool ok = engine_setup_read_cached(params, in, &cache, setup, err);
    engine_rule_cache_free(&cache);
    return ok;
}

void engine_setup_free(engine_setup *setup)
{
    model_pattern_free(&setup->pattern);
    model_rule_release(setup->problem.rule);
    setup->problem.rule = NULL;
}
