#include "apps/cli/names.h"

#include <inttypes.h>
#include <string.h>

#include "base/numbers.h"

enum { MAX_WIDTH = 99 };

/* A run of plain text, or a placeholder. */
typedef struct {
    unsigned placeholder; /* 0 for plain text */
    const char *text;     /* the plain text, or the field */
    size_t length;        /* of the text, or a number's minimum digits */
} part;

static bool skip(const char **at, const char *word)
{
    const bool is_there = base_starts_with(*at, word);
    if (is_there) *at += strlen(word);
    return is_there;
}

static bool read_number(const char **at, unsigned placeholder, part *out)
{
    uint64_t width = 0;
    if (skip(at, ":")) {
        if (!base_scan_unsigned(at, MAX_WIDTH, &width)) return false;
        skip(at, "d"); /* as Python has it */
    }
    *out = (part){.placeholder = placeholder, .length = BASE_MAX(width, 1)};
    return skip(at, "}");
}

/* Takes the first part off the template. False at its end, and at braces that are wrong. */
static bool take_part(cli_template *name, part *out)
{
    const char *at = name->text;
    *out = (part){.text = at, .length = strcspn(at, name->placeholders ? "{" : "")};
    if (out->length) {
        at += out->length;
    } else if (name->placeholders & CLI_FIELD && skip(&at, "{field}")) {
        *out = (part){.placeholder = CLI_FIELD, .text = name->field, .length = strlen(name->field)};
    } else {
        const unsigned number = skip(&at, "{step") ? CLI_STEP : skip(&at, "{index") ? CLI_INDEX : 0;
        if (!(number & name->placeholders) || !read_number(&at, number, out)) return false;
    }
    name->text = at;
    return true;
}

static const char *allowed(unsigned placeholders)
{
    if (!(placeholders & CLI_STEP)) return "{index} or {index:04}";
    return placeholders & CLI_INDEX ? "{index}, {index:04}, {step}, {step:06} or {field}"
                                    : "{step}, {step:06} or {field}";
}

bool cli_template_check(const char *option, cli_template name, gridstep_error *err)
{
    cli_template rest = name;
    for (part p; take_part(&rest, &p);) {
    }
    if (name.placeholders & CLI_INDEX && !strstr(name.text, "{index"))
        return base_invalid(
            err, "%s %s: a sweep writes a file for each member, so put {index} in its name", option,
            name.text);
    return !*rest.text || base_invalid(err, "%s %s: braces must be %s", option, name.text,
                                       allowed(name.placeholders));
}

cli_template cli_template_file(cli_template name)
{
    const char *slash = strrchr(name.text, '/');
    if (slash) name.text = slash + 1;
    return name;
}

static unsigned placeholders_before(cli_template name, const char *end)
{
    unsigned found = 0;
    for (part p; name.text < end && take_part(&name, &p);) found |= p.placeholder;
    return found;
}

unsigned cli_template_in_folder(cli_template name)
{
    return placeholders_before(name, cli_template_file(name).text);
}

unsigned cli_template_in_file(cli_template name)
{
    return placeholders_before(cli_template_file(name), name.text + strlen(name.text));
}

void cli_template_fill(cli_template name, cli_numbers numbers, base_text *text)
{
    if (!*name.text) base_text_add(text, "%s", "");
    for (part p; take_part(&name, &p);) {
        if (p.text)
            base_text_add(text, "%.*s", (int)p.length, p.text);
        else
            base_text_add(text, "%0*" PRIu64, (int)p.length,
                          p.placeholder == CLI_STEP ? numbers.step : numbers.index);
    }
}

/* ---- Matching ---- */

typedef struct {
    cli_accept_fn *accept;
    const void *context;
    cli_numbers *numbers;
} matcher;

/* `known` has the placeholders that an earlier part has given a value. Where two numbers touch,
 * there is more than one way to share out the digits, so each is tried. */
static bool match(const matcher *m, cli_template name, const char *text, unsigned known)
{
    part p;
    for (;; text += p.length) {
        if (!take_part(&name, &p)) return !*text && m->accept(m->context, *m->numbers);
        if (!p.text) break;
        if (strncmp(text, p.text, p.length) != 0) return false;
    }
    uint64_t *number = p.placeholder == CLI_STEP ? &m->numbers->step : &m->numbers->index;
    uint64_t value = 0;
    for (size_t digits = 1; base_is_digit(text[digits - 1]) && value <= INT64_MAX / 10; digits++) {
        value = 10 * value + (uint64_t)(text[digits - 1] - '0');
        if (digits > p.length && *text == '0') break; /* zeros only pad */
        if (digits < p.length || (known & p.placeholder && *number != value)) continue;
        *number = value;
        if (match(m, name, text + digits, known | p.placeholder)) return true;
    }
    return false;
}

bool cli_template_match(cli_template name, const char *text, cli_accept_fn *accept,
                        const void *context, cli_numbers *numbers)
{
    return match(&(matcher){.accept = accept, .context = context, .numbers = numbers}, name, text,
                 0);
}
