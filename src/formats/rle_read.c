/* Reads RLE, extended and with any number of states. */
#include <string.h>

#include "base/c_locale.h"
#include "formats/readers.h"

#define STATE_LETTERS "ABCDEFGHIJKLMNOPQRSTUVWX"

/* read_short_runs takes runs of up to these lengths, and about this many cells at once. */
enum { MAX_LIVE_RUN = 32, MAX_DEAD_RUN = 999, BATCH = 4096 };

/* What a character does in a run such as "12pA". {0} leaves it to read_symbol. */
typedef struct {
    uint32_t ends_run;               /* a mask of all ones, or 0 */
    uint16_t min_count, count_range; /* the counts so far that it may follow */
    uint8_t prefix_range;            /* the prefixes that it may follow */
    uint8_t scale, digit;            /* turn the count so far into the next one */
    uint8_t state, prefix;
} symbol;

typedef struct {
    scanner *s;
    scanner_cursor cursor;
    bool has_header, has_cells, has_rows, ended;
    uint64_t mark_line; /* of the first x, y or z that is a cell, or 0 */
    symbol symbols[256];
    uint8_t states[BATCH + MAX_DEAD_RUN + MAX_LIVE_RUN]; /* all 0 between batches */
    /* used instead of `states` while there are two states */
    uint64_t bits[(BATCH + MAX_DEAD_RUN) / 64 + 3];
} reader;

static bool read_comment(reader *r)
{
    char line[SCANNER_LONGEST_LINE];
    scanner_read_line(r->s, line);
    return scanner_read_comment(r->s, line);
}

/* A rule may hold commas and equals signs, so it runs to the comma before the next key. */
static size_t rule_length(const char *text)
{
    for (const char *comma = text; (comma = strchr(comma, ',')); comma++) {
        const char *key = base_skip_blanks(comma + 1), *end = key;
        while (base_isalpha(*end) || *end == '_') end++;
        if (end > key && *base_skip_blanks(end) == '=') return (size_t)(comma - text);
    }
    return strlen(text);
}

/* For a field that is not x, y or rule. Others, such as "fps = 10", only say how to show it. */
static bool may_be_rule_or_position(const char *field)
{
    static const char *const starts[] = {"ru", "pos", "gen", "off", "orig", "x", "y"};
    const char *value = strchr(field, '=');
    if (!value) return true;
    value = base_skip_blanks(value + 1);
    if (strchr(value, '/') || scanner_is_rule(value)) return true;
    if (!value[strspn(value, "0 \t")]) return false;
    for (size_t i = 0; i < BASE_COUNT(starts); i++)
        if (scanner_take(&field, starts[i])) return true;
    return scanner_take_key(&field, "h") || scanner_take_key(&field, "v") ||
           scanner_take_key(&field, "r");
}

static bool read_header_field(scanner *s, const char **at)
{
    const bool is_x = scanner_take_key(at, "x");
    if (is_x || scanner_take_key(at, "y")) {
        uint64_t size;
        if (!base_scan_unsigned(at, CORE_MAX_COORDINATE, &size))
            return scanner_refuse(s, "the header's x and y must be whole numbers from 0 to 10^18");
        s->pattern->size[is_x ? CORE_X : CORE_Y] = (int64_t)size;
        return true;
    }
    if (scanner_take_key(at, "rule")) {
        const char *rule = *at;
        *at += rule_length(rule);
        return scanner_set_rule(s, rule, (size_t)(*at - rule));
    }
    const size_t length = strcspn(*at, ",");
    if (!base_isalpha(**at) || !memchr(*at, '=', length))
        return scanner_refuse(s, "expected a header such as x = 3, y = 3, rule = B3/S23");
    const base_str field = base_strf("%.*s", (int)length, *at);
    if (may_be_rule_or_position(field.text))
        return scanner_refuse(s,
                              "'%s' is no field of a header; a rule follows 'rule =', and a "
                              "position goes in a line such as #CXRLE Pos=-5,3 Gen=100",
                              base_printable(field.text).text);
    scanner_warn(s, "skipped '%s' in the header", base_printable(field.text).text);
    *at += length;
    return true;
}

static bool read_header(reader *r)
{
    char line[SCANNER_LONGEST_LINE];
    if (r->has_header || r->has_cells)
        return scanner_refuse(r->s, "a header after the pattern has begun; a file has one, all on "
                                    "one line, above its cells");
    if (!scanner_need_line(r->s, line)) return false;
    /* A comment may follow, but N# is a neighbourhood of Larger than Life. */
    char *comment = line + strcspn(line, "#");
    while (*comment && comment - line > 2 && base_strncasecmp(comment - 2, ",N", 2) == 0)
        comment += 1 + strcspn(comment + 1, "#");
    *comment = '\0';
    if (strpbrk(line, "$!"))
        return scanner_refuse(r->s, "the cells must start on the line after the header");
    r->has_header = true;
    for (const char *at = line; *at; at += strspn(at, " \t,"))
        if (!read_header_field(r->s, &at)) return false;
    return true;
}

static bool header_is_next(base_input *in)
{
    const int first = base_input_peek(in) | ('a' - 'A');
    if (first != 'x' && first != 'y' && first != 'r') return false;
    char start[64] = "";
    const size_t known = base_input_lookahead(in, sizeof start - 1);
    memcpy(start, in->at, known);
    return scanner_is_header(start);
}

static void list_symbols(symbol symbols[256])
{
    enum { LIVE = MAX_LIVE_RUN + 1, DEAD = MAX_DEAD_RUN + 1 };
    for (uint8_t i = 0; i < 10; i++) {
        symbols['0' + i] = (symbol){
            .min_count = i == 0, .count_range = DEAD, .prefix_range = 1, .scale = 10, .digit = i};
        symbols['p' + i] = (symbol){
            .count_range = LIVE, .prefix_range = 1, .scale = 1, .prefix = (uint8_t)(24 * (i + 1))};
    }
    for (uint8_t i = 0; i < 24; i++)
        symbols['A' + i] =
            (symbol){UINT32_MAX, .count_range = LIVE, .prefix_range = UINT8_MAX, .state = i + 1};
    symbols['b'] = symbols['.'] = (symbol){UINT32_MAX, .count_range = DEAD, .prefix_range = 1};
    symbols['o'] = (symbol){UINT32_MAX, .count_range = LIVE, .prefix_range = 1, .state = 1};
}

/* The fast path for the short runs that make up nearly all of a large file. It stops before any
 * other run. Digits and letters alternate unpredictably, so one branchless path handles both: as
 * bytes it always stores the longest live run, and the next run overwrites the excess. Bits
 * start at the cursor's position in its word. Returns the number of cells. */
static inline unsigned take_short_runs(reader *r, bool as_bits, const unsigned char **stop)
{
    const unsigned highest = r->s->pattern->highest_state;
    const unsigned char *at = r->s->in->at, *end = r->s->in->end;
    const unsigned first = as_bits ? (unsigned)(r->cursor.x % 64) : 0;
    unsigned count = 0, prefix = 0, cells = first;
    for (; at < end && cells < BATCH; at++) {
        const symbol *c = &r->symbols[*at];
        const unsigned state = prefix + c->state, length = (count + !count) & c->ends_run;
        if (prefix >= c->prefix_range || count - c->min_count >= c->count_range || state > highest)
            break;
        if (as_bits) {
            const uint64_t run = ((uint64_t)state << length % 64) - state;
            r->bits[cells / 64] |= run << cells % 64;
            r->bits[cells / 64 + 1] = run >> 1 >> (63 - cells % 64);
        } else {
            memset(r->states + cells, (int)state, MAX_LIVE_RUN);
        }
        cells += length;
        count = count * c->scale + c->digit;
        prefix = c->prefix;
    }
    *stop = at;
    return cells - first;
}

static bool read_short_runs(reader *r)
{
    const bool as_bits = r->s->pattern->highest_state == 1;
    const unsigned char *at;
    const unsigned cells = as_bits ? take_short_runs(r, true, &at) : take_short_runs(r, false, &at);
    const int64_t x = r->cursor.x, y = r->cursor.y;
    const size_t words = (size_t)(x % 64 + cells) / 64 + 1;
    bool ok = true;
    if (cells && x <= CORE_MAX_COORDINATE - cells) {
        while (!r->symbols[at[-1]].ends_run) at--;
        r->s->in->at = at;
        r->has_cells = true;
        ok = as_bits ? scanner_add_bits(r->s, x - x % 64, y, r->bits, words)
                     : scanner_add_states(r->s, x, y, r->states, cells);
        r->cursor.x += cells;
    }
    if (as_bits)
        memset(r->bits, 0, words * sizeof *r->bits);
    else
        memset(r->states, 0, cells + MAX_LIVE_RUN);
    return ok;
}

static bool put_run(reader *r, int state)
{
    r->has_cells = true;
    r->has_rows |= state == SCANNER_ROW_END;
    return scanner_put_run(r->s, &r->cursor, state);
}

static bool is_state_letter(int c)
{
    return c >= 'A' && c <= 'X';
}

/* Glider syntheses use x, y and z to set some live cells apart. */
static bool put_mark(reader *r)
{
    if (!r->mark_line) r->mark_line = r->s->line;
    return put_run(r, 1);
}

/* A prefix takes its letter, even from the next line. */
static bool read_prefixed(reader *r, int c)
{
    enum { MAX_GAP = 64 };
    base_input *in = r->s->in;
    const size_t known = base_input_lookahead(in, MAX_GAP);
    size_t gap = 0;
    while (gap < known && (scanner_is_line_end(in->at[gap]) || scanner_is_blank(in->at[gap])))
        gap++;
    if (gap == known || !is_state_letter(in->at[gap])) {
        if (c == 'x' || c == 'y') return put_mark(r);
        if (!r->has_header)
            return scanner_refuse(r->s, "not RLE: there is no header, and '%c' is not a cell", c);
        return scanner_refuse(
            r->s, "'%c' is not a cell; write o for a live one, or a state such as %cA", c, c);
    }
    if (gap) scanner_warn(r->s, "joined '%c' to the next letter; Golly reads two cells", c);
    for (scanner_skip_blanks(r->s); scanner_at_line_end(r->s); scanner_skip_blanks(r->s))
        scanner_next_line(r->s);
    return put_run(r, r->symbols[c].prefix + r->symbols[base_input_next(in)].state);
}

/* Whether the text has a cell, and nothing that cells are not written with. */
static bool is_only_runs(const char *text)
{
    const bool has_two_states = strpbrk(text, "bo") && !text[strspn(text, "0123456789boxyz$!")];
    return has_two_states || (strpbrk(text, ".$") && strpbrk(text, STATE_LETTERS) &&
                              !text[strspn(text, "0123456789.pqrstuvwxy$!" STATE_LETTERS)]);
}

static bool read_stray(reader *r, int c)
{
    scanner *s = r->s;
    if (c == 0xc2 && base_input_peek(s->in) == 0xa0 && !r->cursor.has_count) {
        s->in->at++; /* the no-break space of text that was copied from a web page */
        return true;
    }
    if (c < ' ' || !r->has_header)
        return scanner_refuse(s, "not RLE: expected a header, or b, o and $, but found %s",
                              scanner_symbol(c).text);
    if (c == '=') return scanner_refuse(s, "'=' among the cells; is this a header?");
    if (r->cursor.has_count)
        return scanner_refuse(s, "%s follows a count; expected b, o or $", scanner_symbol(c).text);
    if (c != '#')
        return scanner_refuse(s,
                              "%s is not a cell; write b for a dead one or o for a live one, or "
                              "remove it",
                              scanner_symbol(c).text);
    const bool has_blank = scanner_is_blank(base_input_peek(s->in));
    char rest[SCANNER_LONGEST_LINE];
    scanner_read_line(s, rest);
    if (strpbrk(rest, "$!") ? is_only_runs(rest) : !has_blank && is_only_runs(rest))
        return scanner_refuse(s,
                              "'#' among the cells; remove it, or put the comment on its own line");
    scanner_warn(s, "took '#' after cells as the start of a comment; Golly reads on");
    while (!scanner_at_line_end(s)) s->in->at++;
    return true;
}

static bool read_symbol(reader *r, int c)
{
    const symbol known = r->symbols[c];
    if (base_is_digit(c)) return scanner_add_digit(r->s, &r->cursor, c - '0');
    if (known.ends_run) return put_run(r, known.state);
    if (known.prefix) return read_prefixed(r, c);
    if (c == '$') return put_run(r, SCANNER_ROW_END);
    if (c == '!') {
        r->ended = true;
        return true;
    }
    if (c == 'z') return put_mark(r);
    if (!scanner_is_blank(c)) return read_stray(r, c);
    scanner_skip_blanks(r->s);
    return !r->cursor.has_count || scanner_at_line_end(r->s) ||
           scanner_refuse(r->s,
                          "a blank after a count, which Golly would drop: remove one of them");
}

static bool read_cells(reader *r)
{
    while (!r->ended && !scanner_at_line_end(r->s)) {
        if (!r->cursor.has_count && !read_short_runs(r)) return false;
        if (!scanner_at_line_end(r->s) && !read_symbol(r, *r->s->in->at++)) return false;
    }
    return true;
}

static bool check_ending(reader *r)
{
    scanner *s = r->s;
    if (!r->has_header && !r->has_cells)
        return scanner_refuse(s, "there is no pattern %s",
                              scanner_at_rule_file(s)
                                  ? "above this rule; give a rule file with params->rule"
                                  : "in it");
    if (r->ended) return true;
    if (!r->has_header && !r->has_rows && s->pattern->highest_state != 1)
        return scanner_refuse(s, "not RLE: there is no header, $ or !");
    if (r->cursor.has_count)
        return scanner_refuse(s, "the file ends inside a run; is it cut short?");
    if (r->cursor.y + r->has_cells < s->pattern->size[CORE_Y])
        return scanner_refuse(s,
                              "there is no '!', and fewer rows than the header says; is the file "
                              "cut short? If it is whole, end it with '!'");
    return true;
}

/* What follows the '!' is prose, up to any rule file. Golly's own collection has a second pattern
 * there, so that cannot be refused. */
static bool read_trailer(scanner *s)
{
    bool is_first = true;
    if (scanner_at_rule_file(s)) return true;
    do {
        char line[SCANNER_LONGEST_LINE];
        scanner_read_line(s, line);
        if (is_first && is_only_runs(line) && strpbrk(line, "$!"))
            return scanner_refuse(s, "more cells follow the '!' that ends the pattern; remove "
                                     "that '!', or them");
        const char *at = line;
        if (scanner_take_key(&at, "x") && base_is_digit(*at))
            scanner_warn(s, "another pattern starts here; only the first in a file is read");
        is_first &= !*line;
    } while (scanner_next_line(s));
    return true;
}

bool formats_read_rle(scanner *s)
{
    reader r = {s};
    list_symbols(r.symbols);
    s->pattern->states_hint = "; in RLE those are b and o, and capital letters are other states";
    do {
        scanner_skip_blanks(s);
        const int first = base_input_peek(s->in);
        if (first == '#' || (first == '!' && !r.has_header && !r.has_cells)) {
            if (!read_comment(&r)) return false;
        } else if (!(header_is_next(s->in) ? read_header(&r) : read_cells(&r))) {
            return false;
        }
    } while (!r.ended && scanner_next_line(s));
    if (r.mark_line && s->pattern->highest_state > 1) {
        s->line = r.mark_line;
        return scanner_refuse(s, "x, y or z marks a live cell only where there are two states; "
                                 "here, write the state's letter");
    }
    return check_ending(&r) && (!r.ended || read_trailer(s));
}
