#include "engine/setup.h"

#include <inttypes.h>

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

static bool read_input(const gridstep_sim_params *params, base_input *in, engine_setup *setup,
                       gridstep_error *err)
{
    if (params->soup != 0)
        return base_invalid(err, "start from either %s or a soup, not both", in->name);
    const base_warner warner = {params->on_warning, params->user};
    const model_pattern *pattern = &setup->pattern;
    if (!formats_read(in, warner, &setup->pattern, err)) return false;
    return params->rule || !pattern->rule ||
           model_rule_parse(pattern->rule, &setup->problem.rule, &setup->problem.domain, err) ||
           base_invalid(err, "%s:%" PRIu64 ": %s", in->name, pattern->rule_line, err->message);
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

bool engine_setup_read(const gridstep_sim_params *params, base_input *in, engine_setup *setup,
                       gridstep_error *err)
{
    engine_problem *problem = &setup->problem;
    *setup = (engine_setup){.soup.seed = params->seed};
    int64_t soup_size[MODEL_AXES];
    if (params->set && *params->set)
        return base_invalid(err, "--set is for a model's parameters, and a rule has none");
    if (params->init && *params->init)
        return base_invalid(err,
                            "--init is for a model's fields; give a rule's array as the input");
    if ((params->rule && !model_rule_parse(params->rule, &problem->rule, &problem->domain, err)) ||
        (in && !read_input(params, in, setup, err)) ||
        (!problem->rule && !model_rule_parse("B3/S23", &problem->rule, &problem->domain, err)) ||
        !settle_domain(params, setup, err) || !read_size(params->soup_size, soup_size, err) ||
        !model_soup_place(&setup->soup, params->soup, soup_size, &problem->domain, err))
        return false;

    const uint64_t dropped = model_pattern_place(&setup->pattern, &problem->domain);
    if (dropped && in)
        base_warn((base_warner){params->on_warning, params->user},
                  "%s: dropped %" PRIu64 " live cell%s outside the grid", in->name, dropped,
                  dropped == 1 ? "" : "s");
    return true;
}

void engine_setup_free(engine_setup *setup)
{
    model_pattern_free(&setup->pattern);
    model_rule_release(setup->problem.rule);
    setup->problem.rule = NULL;
}
