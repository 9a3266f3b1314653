/* Rule files that are embedded in a pattern file, below its cells. */
#include "core/rules/rule_embedded.h"

#include <stdlib.h>
#include <string.h>

#include "base/c_locale.h"
#include "core/rule.h"

/* The first line of such a rule's file_text. It is kept in the text because snapshots and MPI
 * messages hold nothing else of a rule. */
#define EMBEDDED_NOTE "# This rule was embedded in a pattern file.\n"

/* ASCII's file separator starts a line above a rule that was a file of its own. A digit follows,
 * for the lines that were added to that file, and then its path. */
#define FILE_MARK '\x1c'

/* From one @RULE line to the next. Start it with `end` at the text, and the rest 0. */
typedef struct {
    const char *start, *end;
    size_t lines_before, lines;
    const char *mark; /* the last line that starts with FILE_MARK, or NULL */
    base_str name;
} section;

static bool is_heading(const char *line, const char *heading)
{
    return base_strncasecmp(base_skip_blanks(line), heading, strlen(heading)) == 0;
}

static bool is_mark(const char *line)
{
    return line[0] == FILE_MARK && base_is_digit(line[1]);
}

static const char *next_line(const char *line)
{
    const char *end = line + strcspn(line, "\r\n");
    return end + (base_starts_with(end, "\r\n") ? 2 : *end != '\0');
}

/* Fit for an RLE header and for a file's name. Golly also writes a slash as '_'. */
static base_str flat_name(const char *text, size_t length)
{
    while (length && (unsigned char)text[length - 1] <= ' ') length--;
    base_str name = base_strf("%.*s", (int)BASE_MIN(length, sizeof name.text), text);
    for (char *c = name.text; (c = strpbrk(c, "/\\:, \t"));) *c = '_';
    return name;
}

/* Passes over sections with no table or tree, which only give a known rule colours or icons. */
static bool next_section(section *s)
{
    bool has_body = false;
    while (!has_body && *s->end) {
        *s = (section){s->end, s->end, s->lines_before + s->lines, .mark = s->mark};
        if (is_mark(s->start)) s->mark = s->start, s->lines_before = 0;
        do {
            has_body |= is_heading(s->end, "@TABLE") || is_heading(s->end, "@TREE");
            s->end = next_line(s->end);
            s->lines++;
        } while (*s->end && !is_mark(s->end) && !is_heading(s->end, "@RULE"));
    }
    if (has_body && is_heading(s->start, "@RULE")) {
        const char *name = base_skip_blanks(base_skip_blanks(s->start) + strlen("@RULE"));
        s->name = flat_name(name, strcspn(name, "#\r\n"));
    }
    return has_body;
}

size_t core_embedded_count(const char *text, base_str *first_name)
{
    size_t count = 0;
    for (section s = {.end = text}; next_section(&s); count++)
        if (!count) *first_name = s.name;
    return count;
}

/* The exact name wins over one that is only spelt differently. */
static bool find_section(const char *text, const char *spelling, section *found)
{
    const base_str name = flat_name(spelling, strcspn(spelling, ":"));
    *found = (section){0};
    for (section s = {.end = text}; text && next_section(&s);) {
        const bool is_exact = strcmp(name.text, s.name.text) == 0;
        if (is_exact || (!found->start && core_names_match(name.text, "", s.name.text))) *found = s;
        if (is_exact) break;
    }
    return found->start != NULL;
}

bool core_embedded_has(const char *text, const char *spelling)
{
    section found;
    return find_section(text, spelling, &found);
}

bool core_find_embedded(const char *name, const core_embedded_rules *embedded,
                        const core_rule **rule, gridstep_error *err)
{
    section s;
    *rule = NULL;
    if (!find_section(embedded->text, name, &s)) return true;
    char *path = base_format("%s.rule", s.name.text);
    char *text = base_format(EMBEDDED_NOTE "%.*s", (int)(s.end - s.start), s.start);
    char *source = s.mark ? strndup(s.mark + 2, strcspn(s.mark + 2, "\r\n")) : NULL;
    /* The note is line 0 of a rule that starts a file, so this may wrap round below 0. */
    const size_t lines_before_note =
        s.lines_before - 2 + (s.mark ? (size_t)('0' - s.mark[1]) : embedded->line);
    const bool ok = path && text && (source || !s.mark)
                        ? core_compile_rule_text(path, source ? source : embedded->file,
                                                 lines_before_note, text, strlen(text), rule, err)
                        : base_out_of_memory(err);
    free(source);
    free(path);
    free(text);
    return ok;
}

bool core_embed_rule_file(base_text *rules, const char *path, const char *file_name,
                          const base_text *file, gridstep_error *err)
{
    const char *text = file->data;
    if (strlen(text) < file->length)
        return base_invalid(err, "%s: it holds zero bytes; a rule file is ASCII or UTF-8 text",
                            path);
    if (base_starts_with(text, BASE_BYTE_ORDER_MARK)) text += strlen(BASE_BYTE_ORDER_MARK);
    const bool has_name = is_heading(text, "@RULE");
    const char *heading = has_name                                  ? ""
                          : base_has_extension(file_name, ".table") ? "@TABLE\n"
                          : base_has_extension(file_name, ".tree")  ? "@TREE\n"
                                                                    : "";
    const base_str name = flat_name(file_name, (size_t)(strrchr(file_name, '.') - file_name));
    base_text_add(rules, "%c%d%s\n@RULE %s\n%s%s\n", FILE_MARK, !has_name + (*heading != '\0'),
                  path, name.text, heading, has_name ? next_line(text) : text);
    return base_text_ok(rules, err);
}

const char *core_rule_embedded_text(const core_rule *rule)
{
    const char *text = rule->file_text;
    return text && base_starts_with(text, EMBEDDED_NOTE) ? text + strlen(EMBEDDED_NOTE) : NULL;
}
