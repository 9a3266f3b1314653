#include "model/rule.h"

#include <ctype.h>
#include <string.h>

enum { LONGEST_RULE = 200 };

typedef struct {
    char letter; /* 'b', 's', or 0 if the list has none */
    uint16_t counts;
} count_list;

static count_list scan_list(const char **text)
{
    count_list list = {0};
    if (**text == 'b' || **text == 's') list.letter = *(*text)++;
    for (; **text >= '0' && **text <= '8'; ++*text) list.counts |= (uint16_t)(1 << (**text - '0'));
    return list;
}

/* Says why parsing stopped at `rest`, naming the family of rules if it is a known one. */
static const char *obstacle(const char *text, const char *rest)
{
    if (text[0] == 'r' && base_is_digit(text[1])) return "Larger than Life is not supported";
    if (text[0] == 'w' && base_is_digit(text[1])) return "Wolfram's rules are not supported";
    if (base_starts_with(text, "map")) return "MAP rules are not supported";
    if (rest > text && *rest == '9') return "a cell has only 8 neighbours";
    if (rest > text && *rest == '/') return "Generations rules are not supported";
    if (rest > text && (strcmp(rest, "v") == 0 || strcmp(rest, "h") == 0))
        return "von Neumann and hexagonal neighbourhoods are not supported";
    if (rest > text && base_is_digit(rest[-1]) && *rest && strchr("-aceijknqrtwyz", *rest))
        return "non-totalistic rules are not supported";
    return "expected counts for birth and survival, such as B3/S23";
}

static bool parse_counts(const char *text, model_rule *rule, gridstep_error *err)
{
    if (strcmp(text, "life") == 0) {
        *rule = MODEL_LIFE;
        return true;
    }
    const char *at = text;
    const count_list first = scan_list(&at);
    const bool has_slash = *at == '/';
    at += has_slash;
    const count_list second = scan_list(&at);
    const bool is_bare = !has_slash && !first.letter && !second.letter;
    if (*at || is_bare || (first.letter && first.letter == second.letter))
        return base_invalid(err, "%s", obstacle(text, at));

    /* With no letters at all, survival comes first. */
    const bool birth_first = first.letter == 'b' || second.letter == 's';
    rule->birth = birth_first ? first.counts : second.counts;
    rule->survival = birth_first ? second.counts : first.counts;
    return !(rule->birth & 1) || base_invalid(err, "rules with B0 are not supported");
}

static bool parse_rule(const char *text, model_rule *rule, model_domain *domain,
                       gridstep_error *err)
{
    char plain[LONGEST_RULE + 1] = {0}; /* in lower case and without blanks */
    size_t length = 0;
    for (; *text; text++) {
        if (*text == ' ' || *text == '\t') continue;
        if (length == LONGEST_RULE)
            return base_invalid(err, "it is longer than %d characters", LONGEST_RULE);
        plain[length++] = (char)tolower((unsigned char)*text);
    }
    char *colon = strchr(plain, ':');
    if (colon) *colon = '\0';
    *domain = (model_domain){0};
    return parse_counts(plain, rule, err) &&
           (!colon || model_domain_parse_suffix(colon + 1, domain, err));
}

bool model_rule_parse(const char *text, model_rule *rule, model_domain *domain, gridstep_error *err)
{
    return parse_rule(text, rule, domain, err) ||
           base_invalid(err, "rule '%s': %s", base_excerpt(text).text, err->message);
}

static base_label digits_of(uint16_t counts)
{
    base_label digits = {""};
    char *end = digits.text;
    for (int n = 0; n <= 8; n++)
        if (counts >> n & 1) *end++ = (char)('0' + n);
    return digits;
}

base_label model_rule_name(model_rule rule, const model_domain *domain)
{
    const base_label suffix = domain ? model_domain_suffix(domain) : (base_label){""};
    return base_label_of("B%s/S%s%s", digits_of(rule.birth).text, digits_of(rule.survival).text,
                         suffix.text);
}
