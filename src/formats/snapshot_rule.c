/* A rule and its grid in a manifest. */
#include "formats/snapshot.h"

/* Only Golly's suffixes can say that a grid is twisted or shifted. */
static json_t *grid_json(const model_domain *domain)
{
    const base_label boundary = model_domain_is_warped(domain) ? model_domain_suffix(domain)
                                                               : model_domain_boundary_text(domain);
    return json_pack("{s[II] ss*}", "size", (json_int_t)domain->axes[MODEL_X].size,
                     (json_int_t)domain->axes[MODEL_Y].size, "boundary",
                     model_domain_has_bounds(domain) ? boundary.text : NULL);
}

bool snapshot_put_rule(json_t *manifest, const model_rule *rule, const model_domain *domain,
                       gridstep_error *err)
{
    return archive_merge(manifest,
                         json_pack("{so si so}", "rule", archive_text(rule->name), "states",
                                   rule->states, "grid", grid_json(domain)),
                         err) &&
           (!rule->file_text ||
            archive_merge(manifest, json_pack("{so}", "rule_file", archive_text(rule->file_text)),
                          err));
}

static bool blame(const archive *a, gridstep_error *err)
{
    return base_fail(err, err->status, "%s: %s", archive_name(a), err->message);
}

bool snapshot_get_rule(archive *a, const model_rule **rule, gridstep_error *err)
{
    const char *name, *text = NULL;
    size_t size = 0;
    return archive_unpack(a, archive_manifest(a), err, "{ss s?s%}", "rule", &name, "rule_file",
                          &text, &size) &&
           (model_rule_remake(name, text, size, rule, err) || blame(a, err));
}

bool snapshot_get_grid(archive *a, model_domain *domain, int *states, gridstep_error *err)
{
    json_int_t count, size[MODEL_AXES];
    const char *boundary = NULL;
    if (!archive_unpack(a, archive_manifest(a), err, "{sI s{s[II!] s?s}}", "states", &count, "grid",
                        "size", &size[MODEL_X], &size[MODEL_Y], "boundary", &boundary))
        return false;
    if (count < 2 || count > MODEL_MOST_STATES)
        return archive_damaged(a, err, "a rule has 2 to %d states", MODEL_MOST_STATES);
    *states = (int)count;
    *domain = (model_domain){0};
    for (int axis = 0; axis < MODEL_AXES; axis++) {
        if (size[axis] < 0 || size[axis] > MODEL_MAX_COORDINATE)
            return archive_damaged(a, err, "a grid's side is from 0 to 10^18");
        if (size[axis]) domain->axes[axis] = (model_axis){MODEL_PERIODIC, size[axis]};
    }
    return !boundary ||
           (*boundary == ':' ? model_domain_parse_suffix(boundary + 1, domain, err)
                             : model_domain_set_boundary(domain, boundary, err)) ||
           blame(a, err);
}

bool snapshot_get_step(archive *a, json_t *state, uint64_t *step, gridstep_error *err)
{
    json_int_t value;
    if (!archive_unpack(a, state, err, "{sI}", "step", &value)) return false;
    *step = (uint64_t)value;
    return value >= 0 || archive_damaged(a, err, "the step is negative");
}
