/* A text file's metadata: its name, rule, grid, position and step. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/c_locale.h"
#include "formats/scanner.h"

enum { MAX_COMMENT_BYTES = 1 << 16, MAX_EMBEDDED_BYTES = 32 << 20 };

/* In bytes of plain RLE that take as long to parse. */
enum { RULE_COST = 1 << 16 };

/* ---- The rule ---- */

bool scanner_take_rule_tag(const char **text)
{
    const bool is_word = base_strncasecmp(*text, "#Rule", strlen("#Rule")) == 0;
    return scanner_take_tag(text, "#R") ||
           (!is_word && strchr(*text, '/') && scanner_take(text, "#R"));
}

/* NULL unless the text is notation or a built-in rule's name. */
static const core_rule *parse_rule(const char *text)
{
    gridstep_error ignored = {0};
    const core_rule *rule = NULL;
    core_rule_parse(text, &rule, &(core_domain){0}, &ignored);
    gridstep_error_clear(&ignored);
    return rule;
}

bool scanner_is_rule(const char *text)
{
    const core_rule *rule = parse_rule(text);
    const bool is_rule = rule != NULL;
    core_rule_release(rule);
    return is_rule;
}

/* Whether they are spellings of one rule, and name no two different grids. */
static bool rules_agree(const char *a, const char *b)
{
    const size_t length = strcspn(a, ":");
    const char *a_grid = a + length, *b_grid = b + strcspn(b, ":");
    if (*a_grid && *b_grid && base_strcasecmp(a_grid, b_grid) != 0) return false;
    if (b_grid == b + length && strncmp(a, b, length) == 0) return true;
    const core_rule *first = parse_rule(a), *second = parse_rule(b);
    const bool agree = first && second && core_rule_equal(first, second);
    core_rule_release(first);
    core_rule_release(second);
    return agree;
}

bool scanner_defer_rule_error(const scanner *s, uint64_t line, const char *cause)
{
    core_pattern *pattern = s->pattern;
    if (!pattern->rule_error)
        pattern->rule_error = base_format("%s:%" PRIu64 ": %s", s->in->name, line, cause);
    return pattern->rule_error || base_out_of_memory(s->err);
}

/* Reports a rule on this line that conflicts with the pattern's. */
static bool reject_second_rule(const scanner *s, const char *what, const char *name)
{
    char *cause = base_format("%s '%s' is not the rule '%s' of line %" PRIu64
                              "; remove one of them, or choose with params->rule",
                              what, base_printable(name).text,
                              base_printable(s->pattern->rule).text, s->pattern->rule_line);
    const bool ok =
        cause ? scanner_defer_rule_error(s, s->line, cause) : base_out_of_memory(s->err);
    free(cause);
    return ok;
}

bool scanner_set_rule(const scanner *s, const char *text, size_t length)
{
    core_pattern *pattern = s->pattern;
    while (length && strchr(" \t,", text[length - 1])) length--;
    if (!length || pattern->rule_error) return true;
    char *rule = strndup(text, length);
    if (!rule) return base_out_of_memory(s->err);
    s->in->cost += RULE_COST;
    if (pattern->rule && !pattern->is_rule_from_comment) {
        const bool agree = rules_agree(pattern->rule, rule);
        if (!agree || strchr(pattern->rule, ':')) {
            const bool ok = agree || reject_second_rule(s, "the rule", rule);
            free(rule);
            return ok;
        }
    }
    free(pattern->rule);
    pattern->rule = rule;
    pattern->rule_line = s->line;
    pattern->is_rule_from_comment = false;
    return true;
}

/* "Rule:" and "rule =" always announce one. Words such as "Rules:" may also start a sentence. */
static bool take_rule_from_comment(const scanner *s, const char *text)
{
    if (s->pattern->rule || !scanner_take(&text, "rule")) return true;
    const bool is_plain_key = !scanner_take(&text, "string") && !scanner_take(&text, "s");
    const bool has_mark = scanner_take(&text, ":") || scanner_take(&text, "=");
    char rule[SCANNER_LONGEST_LINE];
    size_t length = strcspn(text, "(");
    while (length && strchr(" \t.,;", text[length - 1])) length--;
    snprintf(rule, sizeof rule, "%.*s", (int)length, text);
    s->in->cost += RULE_COST;
    if (!length || !((is_plain_key && has_mark) || scanner_is_rule(rule))) return true;
    const bool ok = scanner_set_rule(s, rule, strlen(rule));
    s->pattern->is_rule_from_comment = true;
    return ok;
}

bool scanner_read_embedded_rules(const scanner *s)
{
    core_pattern *pattern = s->pattern;
    base_text *rules = &pattern->embedded_rules;
    if (!scanner_at_rule_file(s)) return true;
    pattern->embedded_line = s->line;
    if (!base_input_read_all(s->in, MAX_EMBEDDED_BYTES, "an embedded rule", rules, s->err))
        return false;
    if (strlen(rules->data) < rules->length)
        return scanner_refuse(s, "the rule that starts here holds zero bytes");
    base_str name;
    const size_t count = core_embedded_count(rules->data, &name);
    if (!count) {
        base_text_free(rules);
        return true;
    }
    if (!*name.text)
        return scanner_refuse(s, "a rule below the cells starts with a line such as @RULE MyRule");
    if (pattern->rule && core_embedded_has(rules->data, pattern->rule)) return true;
    if (pattern->rule) return reject_second_rule(s, "the @RULE", name.text);
    if (count == 1) return scanner_set_rule(s, name.text, strlen(name.text));
    return scanner_defer_rule_error(s, s->line,
                                    "several rules follow the cells; name one in the header, or "
                                    "choose with params->rule");
}

/* ---- The position, the step and the grid ---- */

/* `*line` is where the file stated it before, or 0. */
static bool state_once(const scanner *s, uint64_t *line, bool is_same, const char *what)
{
    if (*line && !is_same)
        return scanner_refuse(s, "line %" PRIu64 " gives another %s; remove one of them", *line,
                              what);
    *line = s->line;
    return true;
}

static bool set_position(const scanner *s, uint64_t *line, const int64_t point[CORE_AXES])
{
    core_pattern *pattern = s->pattern;
    if (!state_once(s, line, memcmp(pattern->position, point, sizeof pattern->position) == 0,
                    "position"))
        return false;
    memcpy(pattern->position, point, sizeof pattern->position);
    pattern->has_position = true;
    return true;
}

static bool ends_word(const char *at)
{
    return !*at || scanner_is_blank(*at);
}

bool scanner_read_extension(scanner *s, const char *text)
{
    for (const char *at = text; *at; at = base_skip_blanks(at)) {
        int64_t point[CORE_AXES];
        uint64_t step;
        if (scanner_take_key(&at, "Pos")) {
            if (!scanner_take_coordinate(&at, &point[CORE_X]) || !scanner_take(&at, ",") ||
                !base_scan_signed(&at, CORE_MAX_COORDINATE, &point[CORE_Y]) || !ends_word(at))
                return scanner_refuse(
                    s, "Pos must be two whole numbers within 10^18 of 0, as in Pos=-5,3");
            if (!set_position(s, &s->position_line, point)) return false;
        } else if (scanner_take_key(&at, "Gen")) {
            if (!base_scan_unsigned(&at, CORE_MAX_STEP, &step) || !ends_word(at))
                return scanner_refuse(s, "Gen must be a whole number below 2^63");
            if (!state_once(s, &s->step_line, step == s->pattern->step, "Gen")) return false;
            s->pattern->step = step;
        } else {
            return scanner_refuse(s, "expected only Pos=X,Y and Gen=N, but found '%s'",
                                  base_printable(at).text);
        }
    }
    return true;
}

bool scanner_read_grid(const scanner *s, const char *text)
{
    int64_t size[CORE_AXES];
    if (!scanner_take_coordinate(&text, &size[CORE_X]) || !scanner_take(&text, "x") ||
        !scanner_take_coordinate(&text, &size[CORE_Y]) || size[CORE_X] < 0 || size[CORE_Y] < 0)
        return scanner_refuse(s, "expected a size and a boundary, such as 40x30 periodic,fixed");
    core_domain *domain = &s->pattern->domain;
    for (int axis = 0; axis < CORE_AXES; axis++)
        domain->axes[axis] = (core_axis){size[axis] ? CORE_PERIODIC : CORE_UNBOUNDED, size[axis]};
    return core_domain_set_boundary(domain, text, s->err) || scanner_add_location(s);
}

/* ---- Comments ---- */

bool scanner_set_name(const scanner *s, const char *text)
{
    if (s->pattern->name || !*text) return true;
    s->pattern->name = strdup(text);
    return s->pattern->name || base_out_of_memory(s->err);
}

static bool add_rule_line(const scanner *s, const char *line)
{
    base_text *rules = &s->pattern->embedded_rules;
    if (!rules->data) s->pattern->embedded_line = s->line;
    base_text_add(rules, "%s\n", line);
    return base_text_ok(rules, s->err) && (rules->length <= MAX_EMBEDDED_BYTES ||
                                           scanner_refuse(s, "an embedded rule is limited to %s",
                                                          base_bytes(MAX_EMBEDDED_BYTES).text));
}

bool scanner_keep_comment(const scanner *s, const char *line)
{
    if (base_starts_with(line, FORMATS_RULE_NOTE))
        return add_rule_line(s, line + strlen(FORMATS_RULE_NOTE));
    base_text *comments = &s->pattern->comments;
    const char *text = line + (*line == '#' || *line == '!' || *line == '%');
    if (*line == '#' && base_isalpha(*text) && (!text[1] || text[1] == ' ')) text++;
    if (comments->length < MAX_COMMENT_BYTES)
        base_text_add(comments, "%s\n", text + (*text == ' '));
    return take_rule_from_comment(s, text);
}

bool scanner_read_comment(scanner *s, const char *line)
{
    const char *at = line;
    if (scanner_take(&at, "#CXRLE")) return scanner_read_extension(s, at);
    if (scanner_take(&at, FORMATS_RLE_NOTE "grid:")) return scanner_read_grid(s, at);
    if (!s->pattern->name && scanner_take_tag(&at, "#N")) return scanner_set_name(s, at);

    /* XLife gives the corner after #R, and Life32 after #P. Golly keeps such a line as a comment
     * when it saves the pattern at another place, so its Pos wins. */
    int64_t corner[CORE_AXES];
    const bool is_rule_tag = scanner_take_rule_tag(&at);
    if ((is_rule_tag || scanner_take_tag(&at, "#P")) && scanner_is_point(at, corner))
        return s->position_line || set_position(s, &s->corner_line, corner);
    if (is_rule_tag &&
        (line[1] == 'r' || !strchr(at, ' ') || strchr(at, '/') || scanner_is_rule(at)))
        return scanner_set_rule(s, at, strlen(at));
    return scanner_keep_comment(s, line);
}
