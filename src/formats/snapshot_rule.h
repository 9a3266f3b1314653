/* The rule, the grid and the step in a snapshot's manifest. */
#ifndef FORMATS_SNAPSHOT_RULE_H
#define FORMATS_SNAPSHOT_RULE_H

#include "core/rule.h"
#include "formats/archive.h"

bool snapshot_put_rule(json_t *manifest, const core_rule *rule, const core_domain *domain,
                       gridstep_error *err);

/* The caller releases *rule, even after a failure. */
bool snapshot_get_rule(archive *a, const core_rule **rule, gridstep_error *err);
bool snapshot_get_grid(archive *a, core_domain *domain, int *states, gridstep_error *err);

/* `state` is the manifest, or the object of another state. */
bool snapshot_get_step(archive *a, json_t *state, uint64_t *step, gridstep_error *err);

#endif
