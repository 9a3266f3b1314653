#include <ctype.h>
#include <string.h>

#include "model/rule_build.h"

enum { LONGEST_RULE = 4000 };

bool model_rule_parse(const char *text, const model_rule **out, model_domain *domain,
                      gridstep_error *err)
{
    char plain[LONGEST_RULE + 1] = {0}, lower[LONGEST_RULE + 1] = {0};
    size_t length = 0;
    const char *at = text;
    for (; *at && *at != ':' && length < LONGEST_RULE; at++) {
        if (*at == ' ' || *at == '\t') continue;
        plain[length] = *at;
        lower[length++] = (char)tolower((unsigned char)*at);
    }
    if (strcmp(lower, "life") == 0) strcpy(lower, "b3/s23");
    model_rule *rule = model_rule_new();
    if (!rule) return base_out_of_memory(err);
    *domain = (model_domain){0};
    if ((model_is_range_rule(lower) ? model_parse_range_rule(lower, rule, err)
                                    : model_parse_map_rule(plain, lower, rule, err)) &&
        (!*at || model_domain_parse_suffix(at + 1, domain, err))) {
        *out = rule;
        return true;
    }
    model_rule_release(rule);
    return base_invalid(err, "rule '%s': %s", base_excerpt(text).text, err->message);
}
