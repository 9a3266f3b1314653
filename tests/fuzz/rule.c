/* A rule with its grid. Its canonical name must mean the same, and be its own canonical name.
 * Larger than Life may take one more round: without a count that no cell can meet, a list may be a
 * span. */
#include <stdlib.h>
#include <string.h>

#include "core/rule.h"
#include "fuzz.h"

static char *name_of(const core_rule *rule, const core_domain *domain)
{
    return base_format("%s%s", rule->name, core_rule_suffix(rule, domain).text);
}

static void check_name(const core_rule *rule, const char *name, bool may_change)
{
    gridstep_error err = {0};
    const core_rule *second;
    core_domain domain;
    REQUIRE(core_rule_parse(name, &second, &domain, &err) && core_rule_equal(rule, second));
    char *second_name = name_of(second, &domain);
    if (strcmp(name, second_name) != 0) {
        REQUIRE(may_change);
        check_name(second, second_name, false);
    }
    core_rule_release(second);
    free(second_name);
}

void fuzz_one(const uint8_t *data, size_t size)
{
    char *text = strndup((const char *)data, size), *name = NULL;
    gridstep_error err = {0};
    const core_rule *rule = NULL;
    core_domain domain;
    if (core_rule_parse(text, &rule, &domain, &err)) {
        name = name_of(rule, &domain);
        check_name(rule, name, rule->kind == CORE_RANGE);
    } else {
        REQUIRE(err.status == GRIDSTEP_INVALID && base_starts_with(err.message, "rule '"));
    }
    core_rule_release(rule);
    gridstep_error_clear(&err);
    free(text);
    free(name);
}
