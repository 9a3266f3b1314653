#include "cli/names.h"

#include <inttypes.h>
#include <string.h>

#include "base/numbers.h"

static bool skip(const char **at, const char *word)
{
    const bool is_there = base_starts_with(*at, word);
    if (is_there) *at += strlen(word);
    return is_there;
}

static bool add_number(const char **at, uint64_t number, base_text *name)
{
    uint64_t digits = 0;
    if (skip(at, ":")) {
        if (!base_scan_unsigned(at, 99, &digits)) return false;
        skip(at, "d"); /* as Python has it */
    }
    base_text_add(name, "%0*" PRIu64, (int)digits, number);
    return skip(at, "}");
}

/* Adds what the placeholder at *at stands for, and moves past it. */
static bool add_placeholder(const char **at, cli_blanks blanks, base_text *name)
{
    if (blanks.step && skip(at, "{step")) return add_number(at, *blanks.step, name);
    if (blanks.index && skip(at, "{index")) return add_number(at, *blanks.index, name);
    if (!blanks.field || !skip(at, "{field}")) return false;
    base_text_add(name, "%s", blanks.field);
    return true;
}

static const char *allowed(cli_blanks blanks)
{
    if (!blanks.step) return "{index} or {index:04}";
    return blanks.index ? "{index}, {index:04}, {step}, {step:06} or {field}"
                        : "{step}, {step:06} or {field}";
}

bool cli_fill_in(const char *option, const char *pattern, cli_blanks blanks, base_text *name,
                 gridstep_error *err)
{
    for (const char *at = pattern;;) {
        const size_t plain = strcspn(at, "{");
        base_text_add(name, "%.*s", (int)plain, at);
        at += plain;
        if (!*at) return base_text_ok(name, err);
        if (!add_placeholder(&at, blanks, name))
            return base_invalid(err, "%s %s: braces must be %s", option, pattern, allowed(blanks));
    }
}

bool cli_names_folder(const char *pattern, const char *placeholder)
{
    const char *at = strstr(pattern, placeholder);
    return at && strchr(at, '/');
}

bool cli_check_indexed(const char *option, const char *pattern, gridstep_error *err)
{
    return strstr(pattern, "{index") ||
           base_invalid(err,
                        "%s %s: a sweep writes a file for each member, so put {index} in its name",
                        option, pattern);
}
