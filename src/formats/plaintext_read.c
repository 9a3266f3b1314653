/* Reads a picture in text. Golly has two readers for these, which differ over counts, blanks and
 * stray characters: one for a file that starts with a '!' comment, and one for a bare picture. */
#include <string.h>
#include <strings.h>

#include "formats/formats.h"
#include "formats/readers.h"

typedef struct {
    scanner *s;
    scanner_cursor cursor;
    bool is_bare;
    int alive;             /* the symbol of the last live cell */
    bool has_gap, has_dot; /* so far in this row */
} reader;

bool formats_draws_with_hashes(base_input *in)
{
    const size_t known = base_input_look(in, BASE_INPUT_LOOKAHEAD);
    bool has_dot = false, has_hash = false, in_comment = false;
    for (size_t i = 0; i < known; i++) {
        const int c = in->at[i];
        in_comment = !scanner_is_line_end(c) && (in_comment || c == '!');
        if (in_comment || scanner_is_line_end(c) || scanner_is_blank(c)) continue;
        if (c != '.' && c != '#') return false;
        *(c == '.' ? &has_dot : &has_hash) = true;
    }
    return has_dot && has_hash;
}

static bool read_comment(scanner *s)
{
    char line[SCANNER_LONGEST_LINE];
    scanner_read_line(s, line);
    const char *at = line;
    if (scanner_take(&at, FORMATS_PLAINTEXT_NOTE "place:")) return scanner_read_extension(s, at);
    if (scanner_take(&at, FORMATS_PLAINTEXT_NOTE "grid:")) return scanner_read_grid(s, at);
    if (scanner_take(&at, FORMATS_PLAINTEXT_NOTE "rule:"))
        return scanner_set_rule(s, at, strlen(at));
    at++;
    if (!s->pattern->name && scanner_take(&at, "Name:")) return scanner_set_name(s, at);
    if ((scanner_take(&at, "Rule:") || scanner_take_key(&at, "Rule")) &&
        strcasecmp(at, "B3/S23") != 0 && strcmp(at, "23/3") != 0)
        scanner_warn(s, "ignored the rule in this comment, as Golly does; give it with --rule");
    scanner_keep_comment(s, line);
    return true;
}

/* Takes the dots and live cells that make up nearly all of a file. */
static bool read_plain_cells(reader *r)
{
    uint8_t states[2048];
    base_input *in = r->s->in;
    const size_t most = BASE_MIN(sizeof states, (size_t)(in->end - in->at));
    const unsigned char *text = in->at;
    const int alive = r->alive;
    size_t count = 0, population = 0;
    for (; count < most && (text[count] == '.') != (text[count] == alive); count++)
        population += states[count] = text[count] != '.';
    if (r->cursor.x > MODEL_MAX_COORDINATE - (int64_t)count) return true;
    in->at += count;
    r->has_dot |= population < count;
    r->cursor.x += (int64_t)count;
    return scanner_add_states(r->s, r->cursor.x - (int64_t)count, r->cursor.y, states, count);
}

static bool put_live(reader *r, int c)
{
    if (r->has_gap && !r->is_bare)
        scanner_warn(r->s, "skipped the blanks in this row, as Golly does; a dead cell is '.'");
    else if (r->has_gap && r->has_dot)
        scanner_warn(r->s, "read the blanks in this row as dead cells, as Golly does");
    r->has_gap = false;
    r->alive = c;
    return scanner_put_run(r->s, &r->cursor, 1);
}

static bool read_blanks(reader *r)
{
    base_input *in = r->s->in;
    r->has_gap = true;
    if (r->cursor.has_count)
        return scanner_refuse(r->s, "a blank after a count; remove one of them");
    int64_t count = 1;
    for (; scanner_is_blank(base_input_peek(in)); in->at++) count++;
    if (!r->is_bare || scanner_at_line_end(r->s)) return true;
    r->cursor.count = count;
    return scanner_put_run(r->s, &r->cursor, 0);
}

static bool read_bare_symbol(reader *r, int c)
{
    if (c == '@') return put_live(r, c);
    if (c != ',' && c != '$')
        return scanner_refuse(r->s,
                              "not a pattern in any format that gridstep knows: a picture in text "
                              "is made of '.' and 'O' or '*', but this has %s",
                              scanner_symbol(c).text);
    scanner_warn(r->s, "read '%c' as %s, as Golly does", c,
                 c == '$' ? "ten dead cells" : "a dead cell");
    r->cursor.count = c == '$' ? 10 : 1;
    return scanner_put_run(r->s, &r->cursor, 0);
}

static bool read_symbol(reader *r, int c)
{
    scanner *s = r->s;
    r->has_dot |= c == '.';
    if (c == '.') return scanner_put_run(s, &r->cursor, 0);
    if (c == r->alive || (c && strchr("Oo*Xx", c))) return put_live(r, c);
    if (scanner_is_blank(c)) return read_blanks(r);
    if (c == '!') {
        scanner_warn(s, "took '!' after cells as the start of a comment");
        while (!scanner_at_line_end(s)) s->in->at++;
        return true;
    }
    if (r->is_bare) return read_bare_symbol(r, c);
    if (base_is_digit(c) && (c != '0' || r->cursor.has_count))
        return scanner_add_digit(s, &r->cursor, c - '0');
    if (c < ' ' || c > '~' || strchr("0#=$", c))
        return scanner_refuse(s, "plaintext is made of '.' and 'O' or '*', but this has %s%s",
                              scanner_symbol(c).text,
                              c == '=' || c == '$' ? "; in RLE a comment starts with '#'" : "");
    scanner_warn(s, "skipped %s, which is not a cell", scanner_symbol(c).text);
    r->cursor = (scanner_cursor){r->cursor.x, r->cursor.y};
    return true;
}

static bool read_row(reader *r)
{
    scanner *s = r->s;
    if (r->is_bare && !r->cursor.y && scanner_at_line_end(s)) return true;
    while (!scanner_at_line_end(s)) {
        const bool is_plain = s->pattern->highest_state && !r->cursor.has_count && !r->has_gap;
        if (is_plain && !read_plain_cells(r)) return false;
        if (!scanner_at_line_end(s) && !read_symbol(r, base_input_next(s->in))) return false;
    }
    if (r->cursor.has_count) return scanner_refuse(s, "the row ends in a count");
    int64_t *size = s->pattern->size;
    size[MODEL_X] = BASE_MAX(size[MODEL_X], r->cursor.x);
    if (r->cursor.x) size[MODEL_Y] = r->cursor.y + 1;
    return scanner_put_run(s, &r->cursor, SCANNER_ROW_END);
}

static bool is_comment_mark(const reader *r, int c)
{
    return c == '!' || (c == '#' && r->alive != '#');
}

bool formats_read_plaintext(scanner *s)
{
    reader r = {s, .is_bare = true, .alive = formats_draws_with_hashes(s->in) ? '#' : 'O'};
    s->pattern->placement = MODEL_PLACE_AT_ORIGIN;
    bool is_first = true;
    do {
        r.has_gap = r.has_dot = false;
        if (scanner_is_blank(base_input_peek(s->in))) {
            s->in->at++;
            if (!read_blanks(&r)) return false;
        }
        const int c = base_input_peek(s->in);
        if (is_first && c == '!') r.is_bare = false;
        is_first = false;
        if (!(is_comment_mark(&r, c) ? read_comment(s) : read_row(&r))) return false;
        r.cursor.x = 0;
    } while (scanner_next_line(s));
    return s->pattern->size[MODEL_X] || s->pattern->has_position ||
           scanner_refuse(s, "there is no pattern in it");
}
