/* Golly's .rule files: their sections, @TREE and @COLORS. An older .table or .tree file is one such
 * section without its heading. */
#include "core/rules/rule_file.h"

#include <stdlib.h>
#include <string.h>

#include "base/c_locale.h"
#include "core/rules/rule_tree.h"

static char *cut_line(core_lines *lines)
{
    char *line = lines->rest + strspn(lines->rest, " \t"), *end = line + strcspn(line, "\r\n");
    lines->rest = end + (end[0] == '\r' && end[1] == '\n' ? 2 : *end != '\0');
    lines->number++;
    char *comment = memchr(line, '#', (size_t)(end - line));
    if (comment) end = comment;
    while (end > line && (base_isspace(end[-1]) || end[-1] == ';')) end--;
    *end = '\0';
    return line;
}

char *core_lines_next(core_lines *lines)
{
    while (*lines->rest && *base_skip_blanks(lines->rest) != '@') {
        char *line = cut_line(lines);
        if (*line) return line;
    }
    return NULL;
}

/* The next section's heading, or NULL. */
static const char *next_section(core_lines *lines)
{
    while (core_lines_next(lines)) continue;
    return *lines->rest ? cut_line(lines) : NULL;
}

const char *core_lines_setting(const char *line, const char *key)
{
    if (base_strncasecmp(line, key, strlen(key)) != 0) return NULL;
    const char *mark = base_skip_blanks(line + strlen(key));
    return *mark == ':' || *mark == '=' ? base_skip_blanks(mark + 1) : NULL;
}

bool core_lines_states(const char *value, int *states, gridstep_error *err)
{
    uint64_t number;
    if (!base_scan_unsigned(&value, CORE_MAX_STATES, &number) || *value || number < 2)
        return base_invalid(err, "the number of states is from 2 to %d", CORE_MAX_STATES);
    *states = (int)number;
    return true;
}

static bool scan_field(const char **at, uint64_t limit, uint64_t *number)
{
    *at += strspn(*at, " \t,");
    return base_scan_unsigned(at, limit, number);
}

typedef struct {
    core_diagram diagram;
    core_words nodes; /* the diagram's number for each of the file's */
    uint64_t neighbours, stated_nodes;
} tree_reader;

static bool read_node(tree_reader *r, const char *at, gridstep_error *err)
{
    const int states = r->diagram.states;
    uint64_t level, entry;
    if (!states || !r->neighbours)
        return base_invalid(err, "a tree starts with num_states= and num_neighbors=");
    if (!scan_field(&at, r->neighbours + 1, &level) || !level)
        return base_invalid(err, "expected a node, which starts with its level from 1 to %d",
                            (int)r->neighbours + 1);
    uint32_t node[CORE_MAX_STATES + 1] = {(uint32_t)level};
    for (int state = 0; state < states; state++) {
        if (!scan_field(&at, UINT32_MAX, &entry))
            return base_invalid(err, "a node has its level and then %d numbers", states);
        if (level == 1 && entry >= (uint64_t)states)
            return base_invalid(err, "state %u is not below num_states", (unsigned)entry);
        if (level > 1 && (entry >= r->nodes.count ||
                          *core_pool_at(&r->diagram.nodes, r->nodes.words[entry]) != level - 1))
            return base_invalid(err, "%u is not an earlier node of level %d", (unsigned)entry,
                                (int)level - 1);
        node[1 + state] = level == 1 ? (uint32_t)entry : r->nodes.words[entry];
    }
    if (*at) return base_invalid(err, "a node has its level and then only %d numbers", states);
    core_words_add(&r->nodes, core_diagram_add(&r->diagram, node));
    if (r->nodes.failed || r->diagram.nodes.failed) return base_out_of_memory(err);
    return core_diagram_entries(&r->diagram) <= CORE_MAX_ENTRIES ||
           base_invalid(err, "a tree is limited to %d entries", CORE_MAX_ENTRIES);
}

static bool read_tree_line(tree_reader *r, const char *line, gridstep_error *err)
{
    const char *states = core_lines_setting(line, "num_states");
    const char *neighbours = core_lines_setting(line, "num_neighbors");
    const char *nodes = core_lines_setting(line, "num_nodes");
    if (!states && !neighbours && !nodes) return read_node(r, line, err);
    if (r->nodes.count) return base_invalid(err, "a tree's settings come before its nodes");
    if (states) return core_lines_states(states, &r->diagram.states, err);
    if (nodes)
        return (base_scan_unsigned(&nodes, UINT32_MAX, &r->stated_nodes) && !*nodes) ||
               base_invalid(err, "num_nodes is a number below 2^32");
    r->neighbours = strcmp(neighbours, "4") == 0 ? 4 : strcmp(neighbours, "8") == 0 ? 8 : 0;
    return r->neighbours || base_invalid(err, "num_neighbors is 4 or 8");
}

static bool finish_tree(tree_reader *r, core_rule *rule, gridstep_error *err)
{
    if (!r->nodes.count) return base_invalid(err, "the tree has no nodes");
    if (r->stated_nodes && r->stated_nodes != r->nodes.count)
        return base_invalid(err, "num_nodes is %u, but the tree has %zu nodes",
                            (unsigned)r->stated_nodes, r->nodes.count);
    const uint32_t root = r->nodes.words[r->nodes.count - 1];
    if (*core_pool_at(&r->diagram.nodes, root) != r->neighbours + 1)
        return base_invalid(err, "the last node must be of level %d", (int)r->neighbours + 1);
    return core_rule_set_diagram(rule, &r->diagram, root, 0, err);
}

static bool read_tree(core_lines *lines, core_rule *rule, gridstep_error *err)
{
    tree_reader r = {0};
    bool ok = true;
    for (const char *line; ok && (line = core_lines_next(lines));)
        ok = read_tree_line(&r, line, err);
    ok = ok && finish_tree(&r, rule, err);
    core_pool_free(&r.diagram.nodes);
    free(r.nodes.words);
    return ok;
}

/* From the first three of `ends` at state 1 to the others at the last state. */
static void set_gradient(core_rule *rule, const uint64_t ends[6])
{
    const int last = BASE_MAX(rule->states - 2, 1);
    for (int step = 0; step < rule->states - 1; step++)
        for (int i = 0; i < 3; i++)
            rule->colours[1 + step][i] =
                (uint8_t)(((int)ends[i] * (last - step) + (int)ends[3 + i] * step + last / 2) /
                          last);
}

/* Colours cannot change a result, so as in Golly a line that makes no sense is passed over, and the
 * states that are left out, if they have no colours yet, run from red to yellow on dark grey. */
static void read_colours(core_lines *lines, core_rule *rule)
{
    if (!rule->has_colours) {
        memset(rule->colours[0], 48, sizeof rule->colours[0]);
        set_gradient(rule, (uint64_t[]){255, 0, 0, 255, 255, 0});
    }
    for (const char *at; (at = core_lines_next(lines));) {
        uint64_t numbers[6];
        int count = 0;
        while (count < 6 && scan_field(&at, UINT8_MAX, &numbers[count])) count++;
        if (count < 4) continue;
        rule->has_colours = true;
        if (count == 6) set_gradient(rule, numbers);
        for (int i = 0; count < 6 && i < 3; i++)
            rule->colours[numbers[0]][i] = (uint8_t)numbers[1 + i];
    }
}

static bool is_heading(const char *line, const char *name)
{
    line = base_skip_blanks(line + 1);
    return strcspn(line, " \t") == strlen(name) && base_strncasecmp(line, name, strlen(name)) == 0;
}

/* The heading that a .table or .tree file would have, by its first setting. Else NULL. */
static const char *implied_heading(const char *line)
{
    static const char *const settings[][2] = {
        {"n_states", "@TABLE"},   {"neighborhood", "@TABLE"}, {"neighbourhood", "@TABLE"},
        {"symmetries", "@TABLE"}, {"num_states", "@TREE"},    {"num_neighbors", "@TREE"},
        {"num_nodes", "@TREE"},
    };
    for (size_t i = 0; line && i < BASE_COUNT(settings); i++)
        if (core_lines_setting(line, settings[i][0])) return settings[i][1];
    return NULL;
}

static bool is_colours_heading(const char *line)
{
    return is_heading(line, "COLORS") || is_heading(line, "COLOURS");
}

bool core_take_colours(const char *text, core_rule *rule, gridstep_error *err)
{
    char *copy = strdup(text);
    if (!copy) return base_out_of_memory(err);
    core_lines lines = {copy};
    const char *heading;
    do heading = next_section(&lines);
    while (heading && !is_colours_heading(heading));
    if (heading) read_colours(&lines, rule);
    free(copy);
    return true;
}

bool core_is_style_file(const char *text)
{
    char *copy = base_strcasestr(text, "_states") ? NULL : strdup(text);
    core_lines lines = {copy};
    bool has_style = false, has_more = false;
    for (const char *heading; copy && (heading = next_section(&lines));) {
        const bool is_style = is_colours_heading(heading) || is_heading(heading, "ICONS") ||
                              is_heading(heading, "NAMES");
        has_style |= is_style;
        has_more |= !is_style && !is_heading(heading, "RULE");
    }
    free(copy);
    return has_style && !has_more;
}

/* The colours come second, wherever they are, since a gradient depends on the number of states.
 * Each pass cuts its text into lines, so each starts from a fresh copy. */
static bool read_sections(const char *source, size_t lines_before, char *text, core_rule *rule,
                          gridstep_error *err)
{
    const size_t size = strlen(text) + 1;
    const char *heading = implied_heading(core_lines_next(&(core_lines){.rest = text}));
    core_lines lines = {memcpy(text, rule->file_text, size), lines_before};
    while (!heading || !(is_heading(heading, "TABLE") || is_heading(heading, "TREE"))) {
        heading = next_section(&lines);
        if (!heading) return base_invalid(err, "%s: there is no @TABLE or @TREE section", source);
    }
    if (!(is_heading(heading, "TREE") ? read_tree : core_read_table)(&lines, rule, err))
        return base_fail(err, err->status, "%s:%zu: %s", source, BASE_MAX(lines.number, 1),
                         err->message);
    return core_take_colours(rule->file_text, rule, err);
}

/* The file's name without its folder or extension, made fit for an RLE header. */
static char *name_of(const char *path)
{
    const char *slash = strrchr(path, '/'), *start = slash ? slash + 1 : path;
    const char *dot = strrchr(start, '.');
    char *name = strndup(start, dot && dot > start ? (size_t)(dot - start) : strlen(start));
    for (char *c = name; c && *c; c++)
        if ((unsigned char)*c <= ' ' || *c == ':') *c = '_';
    return name;
}

bool core_compile_rule_text(const char *path, const char *source, size_t lines_before,
                            const char *text, size_t size, const core_rule **out,
                            gridstep_error *err)
{
    if (memchr(text, '\0', size))
        return base_invalid(err, "%s: it holds zero bytes; a rule file is ASCII or UTF-8 text",
                            source);
    core_rule *rule = core_rule_new();
    if (!rule) return base_out_of_memory(err);
    const size_t mark = size >= 3 && memcmp(text, BASE_BYTE_ORDER_MARK, 3) == 0 ? 3 : 0;
    rule->name = name_of(path);
    rule->file_text = strndup(text + mark, size - mark);
    char *copy = strndup(text + mark, size - mark);
    const bool ok = rule->name && rule->file_text && copy
                        ? read_sections(source, lines_before, copy, rule, err)
                        : base_out_of_memory(err);
    free(copy);
    if (ok) *out = rule;
    if (!ok) core_rule_release(rule);
    return ok;
}

bool core_rule_compile(const char *path, const char *text, size_t size, const core_rule **rule,
                       gridstep_error *err)
{
    return core_compile_rule_text(path, path, 0, text, size, rule, err);
}
