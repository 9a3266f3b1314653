/* Reads RLE3: a line "3D size=N pos=X,Y,Z gen=G", a header as in RLE, and runs in which '/' starts
 * the next plane. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "formats/life3d.h"

typedef struct {
    scanner s;
    life3d_pattern *pattern;
    bool skips_rule, has_header, has_ended;
    int64_t corner[CORE_MAX_AXES], stated_depth;
    int64_t at[CORE_MAX_AXES]; /* from the corner */
    scanner_cursor pending;    /* only its count */
} reader;

static bool is_first_line(const char *line)
{
    return scanner_take_tag(&line, "3D");
}

static bool is_header(const char *line)
{
    return scanner_take_key(&line, "x");
}

bool formats_is_rle3(base_input *in)
{
    if (base_has_extension(in->name, ".rle3")) return true;
    const size_t known = base_input_lookahead(in, BASE_INPUT_LOOKAHEAD);
    base_input ahead = base_input_of_memory(in->name, in->at, known);
    base_input_skip_bom(&ahead);
    scanner s = {&ahead};
    char line[SCANNER_LONGEST_LINE];
    do scanner_read_line(&s, line);
    while ((!*line || *line == '#') && scanner_next_line(&s));
    /* "3D" alone would be three cells of ordinary RLE. */
    return is_first_line(line) && strchr(line, '=');
}

static bool take_number(const reader *r, const char **at, const char *key, uint64_t limit,
                        int64_t *value)
{
    uint64_t number;
    if (!base_scan_unsigned(at, limit, &number) || (**at && !strchr(" \t,", **at)))
        return scanner_refuse(&r->s, "%s is a whole number from 0 to %" PRIu64, key, limit);
    *value = (int64_t)number;
    *at += strspn(*at, " \t,");
    return true;
}

static bool take_setting(reader *r, const char **at)
{
    life3d_pattern *pattern = r->pattern;
    int64_t number = 0;
    if (scanner_take_key(at, "version"))
        return take_number(r, at, "version", INT64_MAX, &number) &&
               (number == 1 || scanner_refuse(&r->s, "only version 1 of RLE3 is known"));
    if (scanner_take_key(at, "size")) {
        const bool ok = take_number(r, at, "size", LIFE3D_MAX_SIDE, &number);
        pattern->side = BASE_MAX(number, LIFE3D_MIN_SIDE);
        return ok;
    }
    if (scanner_take_key(at, "gen")) {
        const bool ok = take_number(r, at, "gen", CORE_MAX_STEP, &number);
        pattern->step = (uint64_t)number;
        return ok;
    }
    if (scanner_take_key(at, "pos")) {
        for (int axis = 0; axis < CORE_MAX_AXES; axis++)
            if (!take_number(r, at, "each of pos=X,Y,Z", LIFE3D_MAX_SIDE, &r->corner[axis]))
                return false;
        return true;
    }
    const size_t length = strcspn(*at, " \t");
    scanner_warn(&r->s, "'%s' is not version=, size=, pos= or gen=, and is skipped",
                 base_printable(base_strf("%.*s", (int)length, *at).text).text);
    *at = base_skip_blanks(*at + length);
    return true;
}

static bool read_header(reader *r, const char *at)
{
    r->has_header = true;
    int64_t unused;
    while (*at) {
        if (scanner_take_key(&at, "rule"))
            return r->skips_rule || !*at || life3d_parse_rule(at, &r->pattern->rule, r->s.err) ||
                   scanner_add_location(&r->s);
        const bool is_depth = scanner_take_key(&at, "z");
        if (!is_depth && !scanner_take_key(&at, "x") && !scanner_take_key(&at, "y"))
            return scanner_refuse(&r->s, "expected a header such as x=3 y=3 z=2 rule=3D5..7/6");
        if (!take_number(r, &at, "each side", LIFE3D_MAX_SIDE,
                         is_depth ? &r->stated_depth : &unused))
            return false;
    }
    return true;
}

static void widen(core_block *live, int axis, int64_t first, int64_t count)
{
    const int64_t end = live->size[axis] ? live->origin[axis] + live->size[axis] : 0;
    live->origin[axis] = live->size[axis] ? BASE_MIN(live->origin[axis], first) : first;
    live->size[axis] = BASE_MAX(end, first + count) - live->origin[axis];
}

static bool add_run(reader *r, int64_t count)
{
    life3d_pattern *pattern = r->pattern;
    int64_t index = 0;
    for (int axis = CORE_MAX_AXES - 1; axis >= 0; axis--) {
        const int64_t first = r->corner[axis] + r->at[axis], length = axis ? 1 : count;
        if (first + length > pattern->side)
            return scanner_refuse(&r->s, "a live cell lies outside the grid of size=%" PRId64,
                                  pattern->side);
        widen(&pattern->live, axis, first, length);
        index = index * pattern->side + first;
    }
    memset(pattern->cells + index, 1, (size_t)count);
    return true;
}

static bool read_symbol(reader *r, int c)
{
    if (base_is_digit(c)) return scanner_add_digit(&r->s, &r->pending, c - '0');
    const bool has_count = r->pending.has_count;
    /* Any larger count leaves the grid just as well, and this one cannot overflow. */
    const int64_t count = has_count ? BASE_MIN(r->pending.count, LIFE3D_MAX_SIDE + 1) : 1;
    r->pending = (scanner_cursor){0};
    if (!count) return scanner_refuse(&r->s, "a count is 0");
    if (scanner_is_blank(c) || c == '!') {
        r->has_ended = c == '!';
        return !has_count || scanner_refuse(&r->s, "a count has no symbol after it");
    }
    const int axis = c == '/' ? 2 : c == '$';
    if (!axis && c != 'b' && c != 'o')
        return scanner_refuse(&r->s, "%s is not a cell; RLE3 has b, o, '$', '/' and '!'",
                              scanner_symbol(c).text);
    if (c == 'o' && !add_run(r, count)) return false;
    memset(r->at, 0, (size_t)axis * sizeof *r->at);
    r->at[axis] += count;
    return true;
}

static bool read_runs(reader *r)
{
    life3d_pattern *pattern = r->pattern;
    if (!pattern->cells)
        pattern->cells = calloc((size_t)(pattern->side * pattern->side), (size_t)pattern->side);
    if (!pattern->cells) return base_out_of_memory(r->s.err);
    while (!r->has_ended && !scanner_at_line_end(&r->s)) {
        const int c = base_input_next(r->s.in);
        if (scanner_is_blank(c)) scanner_skip_blanks(&r->s);
        if (scanner_is_blank(c) && scanner_at_line_end(&r->s)) break;
        if (!read_symbol(r, c)) return false;
    }
    return true;
}

static bool read_line(reader *r)
{
    scanner *s = &r->s;
    scanner_skip_blanks(s);
    if (scanner_at_line_end(s)) return true;
    char line[SCANNER_LONGEST_LINE] = "";
    memcpy(line, s->in->at, base_input_lookahead(s->in, 16));
    line[strcspn(line, "\r\n")] = '\0';
    const bool is_setting = is_first_line(line) || is_header(line);
    if (r->has_ended && is_first_line(line)) scanner_warn(s, "a second pattern is not read");
    if (*line != '#' && (r->has_ended || !is_setting)) return r->has_ended || read_runs(r);

    if (!scanner_need_line(s, line)) return false;
    const char *at = line;
    if (*line == '#')
        return !s->pattern->name && scanner_take_tag(&at, "#N") ? scanner_set_name(s, at)
                                                                : scanner_keep_comment(s, line);
    if (r->has_header || r->pattern->cells)
        return scanner_refuse(s, "the 3D line and then the header come once, above the cells");
    if (!scanner_take_tag(&at, "3D")) return read_header(r, at);
    while (*at)
        if (!take_setting(r, &at)) return false;
    return true;
}

static bool read_lines(reader *r)
{
    base_input_skip_bom(r->s.in);
    if (!scanner_refuse_foreign(&r->s)) return false;
    do
        if (!read_line(r)) return false;
    while (scanner_next_line(&r->s));
    if (!r->pattern->cells) return scanner_refuse(&r->s, "there are no cells, not even a '!'");
    return r->has_ended || (!r->pending.has_count && r->at[2] + 1 >= r->stated_depth) ||
           scanner_refuse(&r->s, "the file is cut short: it ends with no '!'");
}

bool formats_read_rle3(base_input *in, base_logger logger, bool skips_rule, life3d_pattern *pattern,
                       gridstep_error *err)
{
    /* These are the defaults of 3D.lua: its largest grid, and 3D5..7/6. */
    *pattern = (life3d_pattern){LIFE3D_GOLLY_SIDE, .rule = {.survival = 7 << 5, .birth = 1 << 6}};
    reader r = {{in, logger, &pattern->labels, err, .line = 1}, pattern, skips_rule};
    return read_lines(&r) ? base_input_finish(in, err) : base_input_ok(in, err) && base_false();
}

void life3d_pattern_free(life3d_pattern *pattern)
{
    free(pattern->cells);
    core_pattern_free(&pattern->labels);
}
