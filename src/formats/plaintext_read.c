/* Reads a picture in text. Under a first line that starts with '!', digits are counts, as in Golly.
 *
 * A bare picture with no dots has blanks for its dead cells. In any other, blanks are only layout,
 * and must be the same in every row, since otherwise they might be cells. */
#include <string.h>

#include "formats/readers.h"

typedef struct {
    scanner *s;
    scanner_cursor cursor;
    bool is_bare, has_dots;
    int alive;            /* the symbol of the last live cell */
    bool has_dead_blanks; /* so far */
    int64_t indent, gap;  /* blanks before every row and between its cells; -1 until known */
    int64_t blanks;       /* since the last cell */
} reader;

typedef struct {
    bool dot, hash, other;
} symbols_seen;

/* Looks through the lookahead buffer, outside comments. */
static symbols_seen look_at_symbols(base_input *in, const char *comment_marks)
{
    const size_t known = base_input_lookahead(in, BASE_INPUT_LOOKAHEAD);
    symbols_seen seen = {0};
    bool in_comment = false;
    for (size_t i = 0; i < known; i++) {
        const int c = in->at[i];
        in_comment = !scanner_is_line_end(c) && (in_comment || (c && strchr(comment_marks, c)));
        if (in_comment || scanner_is_line_end(c) || scanner_is_blank(c)) continue;
        if (c == '@' && i + 1 < known && in->at[i + 1] == 'R') break; /* @RULE */
        *(c == '.' ? &seen.dot : c == '#' ? &seen.hash : &seen.other) = true;
    }
    return seen;
}

bool formats_draws_with_hashes(base_input *in)
{
    const symbols_seen seen = look_at_symbols(in, "!");
    return seen.dot && seen.hash && !seen.other;
}

static bool read_comment(scanner *s)
{
    char line[SCANNER_LONGEST_LINE];
    scanner_read_line(s, line);
    const char *at = line;
    if (*line == '#' && strchr(line, '.') && !line[strspn(line, "#.O*")])
        return scanner_refuse(s, "this line could be a comment or a row; '#' is a live cell only "
                                 "in a picture of '#' and '.' alone, so write O");
    if (scanner_take(&at, FORMATS_PLAINTEXT_NOTE "place:")) return scanner_read_extension(s, at);
    if (scanner_take(&at, FORMATS_PLAINTEXT_NOTE "grid:")) return scanner_read_grid(s, at);
    if (scanner_take(&at, FORMATS_PLAINTEXT_NOTE "rule:"))
        return scanner_set_rule(s, at, strlen(at));
    at++;
    if (!s->pattern->name && scanner_take(&at, "Name:")) return scanner_set_name(s, at);
    return scanner_read_comment(s, line);
}

static void take_blanks(reader *r)
{
    base_input *in = r->s->in;
    for (; scanner_is_blank(base_input_peek(in)); in->at++) r->blanks++;
}

static bool refuse_blanks(const reader *r)
{
    return scanner_refuse(r->s, "the blanks in this picture could be dead cells or only spacing; "
                                "write '.' for each dead cell, and remove the blanks");
}

/* Interprets any blanks before the next cell as dead cells or as layout. */
static bool interpret_blanks(reader *r)
{
    const int64_t blanks = r->blanks;
    r->blanks = 0;
    if (r->cursor.has_count)
        return !blanks || scanner_refuse(r->s, "a blank after a count; remove one of them");
    if (r->is_bare && !r->has_dots) {
        r->has_dead_blanks |= blanks > 0;
        r->cursor.count = blanks;
        return !blanks || scanner_put_run(r->s, &r->cursor, 0);
    }
    int64_t *expected = r->cursor.x ? &r->gap : &r->indent;
    if (*expected < 0) *expected = r->cursor.x && !r->has_dots ? 0 : blanks;
    return blanks == *expected || refuse_blanks(r);
}

/* Takes the dots and live cells that make up nearly all of a file. */
static bool read_plain_cells(reader *r)
{
    uint8_t states[2048];
    base_input *in = r->s->in;
    const size_t max_count = BASE_MIN(sizeof states, (size_t)(in->end - in->at));
    const unsigned char *text = in->at;
    const int alive = r->alive;
    size_t count = 0;
    for (; count < max_count && (text[count] == '.') != (text[count] == alive); count++)
        states[count] = text[count] != '.';
    if (r->cursor.x > CORE_MAX_COORDINATE - (int64_t)count) return true;
    if (r->has_dead_blanks && memchr(text, '.', count)) return refuse_blanks(r);
    in->at += count;
    r->cursor.x += (int64_t)count;
    return scanner_add_states(r->s, r->cursor.x - (int64_t)count, r->cursor.y, states, count);
}

static bool put_cell(reader *r, int c)
{
    if (c == '.' && r->has_dead_blanks) return refuse_blanks(r);
    if (r->cursor.has_count && r->cursor.count == 1)
        return scanner_refuse(r->s, "1 could be a count or a live cell; write O for a live cell");
    if (c != '.') r->alive = c;
    return scanner_put_run(r->s, &r->cursor, c != '.');
}

static bool read_last_comment(const reader *r)
{
    char rest[SCANNER_LONGEST_LINE];
    scanner_read_line(r->s, rest);
    while (!scanner_at_line_end(r->s)) r->s->in->at++;
    return !*rest || rest[strspn(rest, ".O*")] ||
           scanner_refuse(r->s, "'!' among the cells; remove it");
}

static bool read_symbol(reader *r, int c)
{
    scanner *s = r->s;
    if (c == '!') return read_last_comment(r);
    if (!interpret_blanks(r)) return false;
    if (c == r->alive || (c && strchr(r->is_bare ? ".Oo*Xx@" : ".Oo*Xx", c))) return put_cell(r, c);
    if (r->is_bare)
        return scanner_refuse(s,
                              "not a pattern in any format that gridstep knows: a picture in text "
                              "is made of '.' and 'O' or '*', but this has %s",
                              scanner_symbol(c).text);
    if (base_is_digit(c) && (c != '0' || r->cursor.has_count))
        return scanner_add_digit(s, &r->cursor, c - '0');
    return scanner_refuse(s, "plaintext is made of '.' and 'O' or '*', but this has %s%s",
                          scanner_symbol(c).text,
                          c == '=' || c == '$' ? "; in RLE a comment starts with '#'" : "");
}

static bool read_row(reader *r)
{
    scanner *s = r->s;
    if (r->is_bare && !r->cursor.y && scanner_at_line_end(s)) return true;
    while (!scanner_at_line_end(s)) {
        if (!read_symbol(r, base_input_next(s->in))) return false;
        const bool is_tight = r->gap == 0 || (r->is_bare && !r->has_dots);
        if (is_tight && s->pattern->highest_state && !r->cursor.has_count && !read_plain_cells(r))
            return false;
        take_blanks(r);
    }
    if (r->cursor.has_count) return scanner_refuse(s, "the row ends in a count");
    int64_t *size = s->pattern->size;
    size[CORE_X] = BASE_MAX(size[CORE_X], r->cursor.x);
    if (r->cursor.x) size[CORE_Y] = r->cursor.y + 1;
    return scanner_put_run(s, &r->cursor, SCANNER_ROW_END);
}

static bool is_comment_mark(const reader *r, int c)
{
    return c == '!' || (c == '#' && r->alive != '#');
}

bool formats_read_plaintext(scanner *s)
{
    const bool has_hashes = formats_draws_with_hashes(s->in);
    reader r = {.s = s,
                .has_dots = has_hashes || look_at_symbols(s->in, "!#").dot,
                .alive = has_hashes ? '#' : 'O',
                .indent = -1,
                .gap = -1};
    s->pattern->placement = CORE_PLACE_AT_ORIGIN;
    bool is_first = true;
    do {
        r.blanks = 0;
        take_blanks(&r);
        const int c = base_input_peek(s->in);
        if (is_first) r.is_bare = c != '!';
        is_first = false;
        if (!(is_comment_mark(&r, c) ? read_comment(s) : read_row(&r))) return false;
    } while (scanner_next_line(s));
    return s->pattern->size[CORE_X] || s->pattern->has_position ||
           scanner_refuse(s, "there is no pattern in it");
}
