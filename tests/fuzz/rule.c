/* A rule with its grid. Its canonical name must mean the same, and be its own canonical name. */
#include <stdlib.h>
#include <string.h>

#include "core/rule.h"
#include "fuzz.h"

static char *name_of(const core_rule *rule, const core_domain *domain)
{
    return base_format("%s%s", rule->name, core_rule_suffix(rule, domain).text);
}

void fuzz_one(const uint8_t *data, size_t size)
{
    char *text = strndup((const char *)data, size), *name = NULL, *second_name = NULL;
    gridstep_error err = {0};
    const core_rule *rule = NULL, *second = NULL;
    core_domain domain;
    if (core_rule_parse(text, &rule, &domain, &err)) {
        name = name_of(rule, &domain);
        if (!core_rule_parse(name, &second, &domain, &err)) abort();
        second_name = name_of(second, &domain);
        if (!core_rule_equal(rule, second) || strcmp(name, second_name) != 0) abort();
    } else if (err.status != GRIDSTEP_INVALID || !base_starts_with(err.message, "rule '")) {
        abort();
    }
    core_rule_release(rule);
    core_rule_release(second);
    gridstep_error_clear(&err);
    free(text);
    free(name);
    free(second_name);
}
