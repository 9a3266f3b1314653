/* Reads RLE as Golly does. Where Golly would silently skip or misread something, this reads what
 * was plainly meant, warns, or refuses; docs/files.md has the list. */
#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "formats/formats.h"

enum { LONGEST_LINE = 4096, MOST_WARNINGS = 10 };

typedef struct {
    base_input *in;
    base_warner warner;
    model_pattern *pattern;
    gridstep_error *err;
    uint64_t line, warnings;
    int64_t x, y;
    int64_t count;     /* the digits read so far; NO_COUNT if none */
    bool has_preamble; /* a line other than #CXRLE has been seen */
    bool has_header, has_cells, ended;
    bool looks_like_rle; /* a count, $ or ! has been seen, which no picture in text has */
} reader;

enum { NO_COUNT = -1 };

static bool refuse(const reader *r, const char *cause)
{
    return base_invalid(r->err, "%s:%" PRIu64 ": %s", r->in->name, r->line, cause);
}

static void warn(reader *r, const char *cause)
{
    if (++r->warnings > MOST_WARNINGS) return;
    base_warn(r->warner, "%s:%" PRIu64 ": %s%s", r->in->name, r->line, cause,
              r->warnings == MOST_WARNINGS ? " (no more warnings for this file)" : "");
}

static bool is_line_end(int c)
{
    return c == '\n' || c == '\r' || c == BASE_INPUT_END;
}

static void skip_blanks(base_input *in)
{
    for (int c = base_input_peek(in); c == ' ' || c == '\t'; c = base_input_peek(in)) in->at++;
}

/* Reads up to the line's end, without its last blanks. False if the line was too long to keep
 * whole. */
static bool read_line(base_input *in, char line[LONGEST_LINE])
{
    size_t length = 0;
    bool whole = true;
    while (!is_line_end(base_input_peek(in))) {
        const int c = base_input_next(in);
        whole = whole && length + 1 < LONGEST_LINE;
        if (whole) line[length++] = (char)(c ? c : '?');
    }
    while (length && isblank((unsigned char)line[length - 1])) length--;
    line[length] = '\0';
    return whole;
}

/* Moves past `word` in any case, and the blanks around it. */
static bool take(const char **text, const char *word)
{
    const char *at = base_skip_blanks(*text);
    if (strncasecmp(at, word, strlen(word)) != 0) return false;
    *text = base_skip_blanks(at + strlen(word));
    return true;
}

static bool take_key(const char **text, const char *key)
{
    const char *at = *text;
    if (!take(&at, key) || !take(&at, "=")) return false;
    *text = at;
    return true;
}

static bool set_rule(reader *r, const char *text, size_t length)
{
    while (length && strchr(" \t,", text[length - 1])) length--;
    if (!length) return true;
    free(r->pattern->rule);
    r->pattern->rule = strndup(text, length);
    r->pattern->rule_line = r->line;
    return r->pattern->rule || base_out_of_memory(r->err);
}

static bool read_extension(reader *r, const char *at)
{
    model_pattern *pattern = r->pattern;
    while (*at) {
        if (take_key(&at, "Pos")) {
            pattern->has_position =
                base_scan_signed(&at, MODEL_MAX_COORDINATE, &pattern->position[MODEL_X]) &&
                take(&at, ",") &&
                base_scan_signed(&at, MODEL_MAX_COORDINATE, &pattern->position[MODEL_Y]);
            if (!pattern->has_position || (*at && !isblank((unsigned char)*at)))
                return refuse(r, "Pos must be two whole numbers within 10^18 of 0, as in Pos=-5,3");
        } else if (take_key(&at, "Gen")) {
            if (!base_scan_unsigned(&at, MODEL_MAX_STEP, &pattern->step) ||
                (*at && !isblank((unsigned char)*at)))
                return refuse(r, "Gen must be a whole number below 2^63");
        } else {
            warn(r, "skipped a word that is neither Pos= nor Gen=");
            at += strcspn(at, " \t");
        }
        at = base_skip_blanks(at);
    }
    return true;
}

static bool read_grid(reader *r, const char *at)
{
    int64_t size[MODEL_AXES];
    if (!base_scan_signed(&at, MODEL_MAX_COORDINATE, &size[MODEL_X]) || !take(&at, "x") ||
        !base_scan_signed(&at, MODEL_MAX_COORDINATE, &size[MODEL_Y]) || size[MODEL_X] < 1 ||
        size[MODEL_Y] < 1)
        return refuse(r, "expected a size and a boundary, such as 40x30 periodic,fixed");
    model_domain_resize(&r->pattern->domain, size);
    return model_domain_set_boundary(&r->pattern->domain, base_skip_blanks(at), r->err) ||
           refuse(r, r->err->message);
}

static bool read_comment(reader *r)
{
    char line[LONGEST_LINE];
    read_line(r->in, line);
    const char *at = line;
    if (take(&at, "#CXRLE")) {
        if (!r->has_preamble) return read_extension(r, at);
        warn(r, "ignored this #CXRLE line, as Golly does: it counts only at the top of the file");
    }
    r->has_preamble = true;
    if (take(&at, FORMATS_RLE_GRID)) return read_grid(r, at);
    if (!base_starts_with(line, "#r ")) return true;
    at = base_skip_blanks(line + 2);
    return set_rule(r, at, strlen(at));
}

/* A rule's suffix holds a comma, so the value runs to the comma before the next key. */
static size_t rule_length(const char *text)
{
    const size_t length = strcspn(text, "=#");
    const char *comma = text[length] == '=' ? memrchr(text, ',', length) : NULL;
    return comma ? (size_t)(comma - text) : length;
}

static bool read_header_field(reader *r, const char **at)
{
    const bool is_x = take_key(at, "x");
    if (is_x || take_key(at, "y")) {
        uint64_t size;
        if (!base_scan_unsigned(at, MODEL_MAX_COORDINATE, &size))
            return refuse(r, "the header's x and y must be whole numbers from 0 to 10^18");
        r->pattern->size[is_x ? MODEL_X : MODEL_Y] = (int64_t)size;
        return true;
    }
    if (take_key(at, "rule")) {
        const char *rule = *at;
        *at += rule_length(rule);
        return set_rule(r, rule, (size_t)(*at - rule));
    }
    const size_t length = strcspn(*at, ",");
    if (!isalpha((unsigned char)**at) || !memchr(*at, '=', length))
        return refuse(r, "expected a header such as x = 3, y = 3, rule = B3/S23");
    warn(r, "skipped a header field that is not x, y or rule");
    *at += length;
    return true;
}

static bool read_header(reader *r)
{
    char line[LONGEST_LINE];
    if (r->has_header || r->has_cells)
        return refuse(r, "a header after the pattern has begun; is a '!' missing before it?");
    if (!read_line(r->in, line)) return refuse(r, "the header is longer than 4095 characters");
    line[strcspn(line, "#")] = '\0';
    if (strpbrk(line, "$!")) return refuse(r, "the cells must start on the line after the header");
    r->has_header = r->has_preamble = true;
    for (const char *at = line; *at; at += strspn(at, " \t,"))
        if (!read_header_field(r, &at)) return false;
    return true;
}

static bool header_is_next(base_input *in)
{
    if (tolower(base_input_peek(in)) != 'x') return false;
    const size_t known = base_input_look(in, LONGEST_LINE);
    size_t i = 1;
    while (i < known && isblank(in->at[i])) i++;
    return i < known && in->at[i] == '=';
}

/* Applies the pending count to a row end ('$'), to dead cells ('b') or to live ones ('o'). */
static bool read_run(reader *r, char kind)
{
    if (r->count == 0) warn(r, "a count of 0 is read as 1, as Golly does");
    const int64_t count = BASE_MAX(r->count, 1), x = r->x;
    r->count = NO_COUNT;
    r->has_cells = true;
    if (kind == '$') {
        r->looks_like_rle = true;
        r->x = 0;
        r->y += count;
    } else {
        r->x += count;
    }
    if (r->x > MODEL_MAX_COORDINATE || r->y > MODEL_MAX_COORDINATE)
        return refuse(r, "the pattern is more than 10^18 cells across");
    if (kind != 'o' || model_cells_add_run(&r->pattern->cells, x, r->y, count, 1, r->err))
        return true;
    return base_fail(r->err, r->err->status, "%s:%" PRIu64 ": %s", r->in->name, r->line,
                     r->err->message);
}

static bool read_digit(reader *r, int digit)
{
    const int64_t count = BASE_MAX(r->count, 0);
    if (count > (MODEL_MAX_COORDINATE - digit) / 10) return refuse(r, "a count is above 10^18");
    r->count = count * 10 + digit;
    r->looks_like_rle = true;
    return true;
}

static bool is_state_letter(int c)
{
    return c >= 'A' && c <= 'X';
}

/* Everything but the digits, b, o and $ that make up nearly all of a file. */
static bool read_rare_symbol(reader *r, int c)
{
    const bool is_prefix = c >= 'p' && c <= 'y';
    if (c == '!') {
        r->ended = r->looks_like_rle = true;
        return true;
    }
    if (c == ' ' || c == '\t') {
        skip_blanks(r->in);
        return r->count == NO_COUNT || is_line_end(base_input_peek(r->in)) ||
               refuse(r, "a blank after a count, which Golly would drop: remove one of them");
    }
    const base_label symbol =
        c > ' ' && c <= '~' ? base_label_of("'%c'", c) : base_label_of("byte 0x%02x", (unsigned)c);
    if (c < ' ' || !r->has_header)
        return refuse(
            r, base_label_of("not RLE: expected a header, or b, o and $, but found %s", symbol.text)
                   .text);
    if (is_state_letter(c) || (is_prefix && is_state_letter(base_input_peek(r->in))))
        return refuse(
            r, base_label_of("%s is a state above 1, but the rule has two, b and o", symbol.text)
                   .text);
    if (is_prefix) {
        warn(r, base_label_of("read %s as a live cell, as Golly does", symbol.text).text);
        return read_run(r, 'o');
    }
    if (c == '#') {
        warn(r, "took '#' after cells as the start of a comment");
        char comment[LONGEST_LINE];
        read_line(r->in, comment);
        return true;
    }
    if (r->count != NO_COUNT)
        return refuse(r, base_label_of("%s follows a count; expected b, o or $", symbol.text).text);
    warn(r, base_label_of("skipped %s, which is not a cell", symbol.text).text);
    return true;
}

static bool read_cells(reader *r)
{
    bool ok = true;
    while (ok && !r->ended && !is_line_end(base_input_peek(r->in))) {
        const int c = base_input_next(r->in);
        if (base_is_digit(c))
            ok = read_digit(r, c - '0');
        else if (c == 'o' || c == 'A')
            ok = read_run(r, 'o');
        else if (c == 'b' || c == '.')
            ok = read_run(r, 'b');
        else
            ok = c == '$' ? read_run(r, '$') : read_rare_symbol(r, c);
    }
    return ok;
}

static bool check_ending(reader *r)
{
    if (!r->has_header && !r->looks_like_rle)
        return refuse(r, r->has_cells ? "not RLE: there is no header, count, $ or !"
                                      : "there is no pattern in it");
    if (r->ended) return true;
    if (r->count != NO_COUNT) return refuse(r, "the file ends inside a run; is it cut short?");
    if (r->y + r->has_cells < r->pattern->size[MODEL_Y])
        warn(r, "there is no '!', and fewer rows than the header says; is the file cut short?");
    return true;
}

bool formats_read_rle(base_input *in, base_warner warner, model_pattern *pattern,
                      gridstep_error *err)
{
    reader r = {in, warner, pattern, err, .line = 1, .count = NO_COUNT};
    for (;; r.line++) {
        skip_blanks(in);
        if (base_input_peek(in) == '#') {
            if (!read_comment(&r)) return false;
        } else if (!(header_is_next(in) ? read_header(&r) : read_cells(&r))) {
            return false;
        }
        if (r.ended) break;
        if (base_input_next(in) == '\r' && base_input_peek(in) == '\n') in->at++;
        if (base_input_peek(in) == BASE_INPUT_END) break;
    }
    return check_ending(&r);
}
