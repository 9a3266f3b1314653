/* Parses a rule's text as notation or as a name, and its suffix as a grid. */
#include "core/rule.h"

#include <stdlib.h>
#include <string.h>

#include "base/c_locale.h"

enum { MAX_RULE_LENGTH = 4000, DEFAULT_RANGE_SIDE = 400 };

bool core_parse_notation(const char *text, const core_rule **out, gridstep_error *err)
{
    char plain[MAX_RULE_LENGTH + 1] = {0}, lower[MAX_RULE_LENGTH + 1] = {0};
    for (size_t length = 0; *text && length < MAX_RULE_LENGTH; text++) {
        if (base_isspace(*text)) continue;
        plain[length] = *text;
        lower[length++] = base_tolower(*text);
    }
    core_rule *rule = core_rule_new();
    if (!rule) return base_out_of_memory(err);
    const bool ok = strchr(plain, '|')             ? core_parse_alternating_rule(plain, rule, err)
                    : core_is_range_rule(lower)    ? core_parse_range_rule(lower, rule, err)
                    : core_is_margolus_rule(lower) ? core_parse_margolus_rule(lower, rule, err)
                                                   : core_parse_map_rule(plain, lower, rule, err);
    if (ok) *out = rule;
    if (!ok) core_rule_release(rule);
    return ok;
}

/* Whether a mistake in the notation is likelier than a missing file. */
static bool resembles_notation(const char *text)
{
    const bool has_tag = *text && strchr("BSWRGbswrg", *text);
    return !*text || strpbrk(text, "/,|") || base_is_digit(text[has_tag]) ||
           base_starts_with(text, "MAP");
}

/* As in Golly, what is not notation may be a file's name, however it looks. */
static bool resolve(const char *text, const core_rule_places *places, const core_rule **rule,
                    gridstep_error *err)
{
    gridstep_error notation = {0};
    bool ok =
        core_parse_notation(text, rule, &notation) || core_find_named(text, places, rule, err);
    if (ok && !*rule && resembles_notation(text))
        ok = base_fail(err, notation.status, "%s%s", notation.message,
                       *text && !strpbrk(text, "/,|") ? "; nor is there a .rule file of that name"
                                                      : "");
    else if (ok && !*rule)
        ok = core_fail_unknown_rule(text, places, err);
    gridstep_error_clear(&notation);
    return ok;
}

/* Golly gives Larger than Life no side shorter than twice its range, and no infinite one. */
static void enlarge_as_golly_does(const char *suffix, int radius, core_domain *domain)
{
    suffix = base_skip_blanks(suffix);
    const bool is_bare = !strpbrk(suffix, "0123456789");
    for (int axis = 0; axis < CORE_AXES; axis++) {
        core_axis *side = &domain->axes[axis];
        side->boundary = base_toupper(*suffix) == 'P' ? CORE_FIXED : CORE_PERIODIC;
        side->size = BASE_MAX(is_bare ? DEFAULT_RANGE_SIDE : side->size, 2 * (int64_t)radius);
    }
}

static bool read_suffix(const char *suffix, const core_rule *rule, core_domain *domain,
                        gridstep_error *err)
{
    if (!*base_skip_blanks(suffix)) return true;
    if (!core_domain_parse_suffix(suffix, domain, err)) return false;
    if (rule->kind != CORE_RANGE) return true;
    if (core_domain_is_warped(domain)) return core_rule_check_domain(rule, domain, err);
    enlarge_as_golly_does(suffix, rule->radius, domain);
    return true;
}

static bool prefix_error(const char *text, gridstep_error *err)
{
    return base_fail(err, err->status, "rule '%s': %s", base_printable(text).text, err->message);
}

/* `name` is `text` without its suffix. A path's messages name the file already. */
static bool find(const char *text, const char *name, const core_rule_places *places,
                 const core_rule **rule, gridstep_error *err)
{
    if (places && places->takes_paths && core_is_rule_path(name))
        return core_read_rule_file(name, rule, err);
    if (places && !core_find_embedded(name, &places->embedded, rule, err)) return false;
    if (*rule) return true;
    return ((strlen(name) <= MAX_RULE_LENGTH ||
             base_invalid(err, "it is longer than %d characters", MAX_RULE_LENGTH)) &&
            resolve(name, places, rule, err)) ||
           prefix_error(text, err);
}

bool core_rule_find(const char *text, const core_rule_places *places, const core_rule **out,
                    core_domain *domain, gridstep_error *err)
{
    *domain = (core_domain){0};
    const char *start = base_skip_blanks(text),
               *colon = core_is_rule_path(text) ? NULL : strrchr(text, ':');
    size_t length = colon ? (size_t)(colon - start) : strlen(start);
    while (length && base_isspace(start[length - 1])) length--;
    char *name = strndup(start, length);
    if (!name) return base_out_of_memory(err);

    const core_rule *rule = NULL;
    const bool ok =
        find(text, name, places, &rule, err) &&
        (!colon || read_suffix(colon + 1, rule, domain, err) || prefix_error(text, err));
    free(name);
    if (ok) *out = rule;
    if (!ok) core_rule_release(rule);
    return ok;
}

bool core_rule_parse(const char *text, const core_rule **rule, core_domain *domain,
                     gridstep_error *err)
{
    return core_rule_find(text, NULL, rule, domain, err);
}

bool core_rule_deserialise(const char *name, const char *text, size_t size, const core_rule **rule,
                           gridstep_error *err)
{
    if (!text) return core_rule_parse(name, rule, &(core_domain){0}, err);
    char *path = base_format("%s.rule", name);
    const bool ok = path ? core_rule_compile(path, text, size, rule, err) : base_out_of_memory(err);
    free(path);
    return ok;
}
