#include "formats/snapshot_rule.h"

/* Only Golly's suffixes can say that a grid is twisted or shifted. */
static json_t *grid_json(const core_domain *domain)
{
    const base_str boundary = core_domain_is_warped(domain) ? core_domain_suffix(domain)
                                                            : core_domain_boundary_text(domain);
    return json_pack("{s[II] ss*}", "size", (json_int_t)domain->axes[CORE_X].size,
                     (json_int_t)domain->axes[CORE_Y].size, "boundary",
                     core_domain_has_bounds(domain) ? boundary.text : NULL);
}

bool snapshot_put_rule(json_t *manifest, const core_rule *rule, const core_domain *domain,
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

static bool prefix_error(const archive *a, gridstep_error *err)
{
    return base_fail(err, err->status, "%s: %s", archive_name(a), err->message);
}

bool snapshot_get_rule(archive *a, const core_rule **rule, gridstep_error *err)
{
    const char *name, *text = NULL;
    size_t size = 0;
    return archive_unpack(a, archive_manifest(a), err, "{ss s?s%}", "rule", &name, "rule_file",
                          &text, &size) &&
           (core_rule_deserialise(name, text, size, rule, err) || prefix_error(a, err));
}

bool snapshot_get_grid(archive *a, core_domain *domain, int *states, gridstep_error *err)
{
    json_int_t count, size[CORE_AXES];
    const char *boundary = NULL;
    if (!archive_unpack(a, archive_manifest(a), err, "{sI s{s[II!] s?s}}", "states", &count, "grid",
                        "size", &size[CORE_X], &size[CORE_Y], "boundary", &boundary))
        return false;
    if (count < 2 || count > CORE_MAX_STATES)
        return archive_damaged(a, err, "a rule has 2 to %d states", CORE_MAX_STATES);
    *states = (int)count;
    *domain = (core_domain){0};
    for (int axis = 0; axis < CORE_AXES; axis++) {
        if (size[axis] < 0 || size[axis] > CORE_MAX_COORDINATE)
            return archive_damaged(a, err, "a grid's side is from 0 to 10^18");
        if (size[axis]) domain->axes[axis] = (core_axis){CORE_PERIODIC, size[axis]};
    }
    return !boundary ||
           (*boundary == ':' ? core_domain_parse_suffix(boundary + 1, domain, err)
                             : core_domain_set_boundary(domain, boundary, err)) ||
           prefix_error(a, err);
}

bool snapshot_get_step(archive *a, json_t *state, uint64_t *step, gridstep_error *err)
{
    json_int_t value;
    if (!archive_unpack(a, state, err, "{sI}", "step", &value)) return false;
    *step = (uint64_t)value;
    return value >= 0 || archive_damaged(a, err, "the step is negative");
}
