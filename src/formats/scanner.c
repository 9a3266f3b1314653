#include "formats/scanner.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/c_locale.h"
#include "formats/vti.h"

enum { MAX_WARNINGS = 10, MAX_CAUSE_LENGTH = 512, DOS_END = 0x1a };

/* In bytes of plain RLE that take as long to parse. */
enum { DIGIT_COST = 2, RUN_COST = 16, LINE_COST = 16, WARNING_COST = 64 };

void scanner_report(const scanner *s, const char *format, ...)
{
    char cause[MAX_CAUSE_LENGTH];
    va_list args;
    va_start(args, format);
    base_vsnprintf(cause, sizeof cause, format, args);
    va_end(args);
    base_set_error(s->err, GRIDSTEP_INVALID, "%s:%" PRIu64 ": %s", s->in->name, s->line, cause);
}

void scanner_warn(scanner *s, const char *format, ...)
{
    s->in->cost += WARNING_COST;
    if (++s->warnings > MAX_WARNINGS) return;
    char cause[MAX_CAUSE_LENGTH];
    va_list args;
    va_start(args, format);
    base_vsnprintf(cause, sizeof cause, format, args);
    va_end(args);
    base_warn(s->logger, "%s:%" PRIu64 ": %s%s", s->in->name, s->line, cause,
              s->warnings == MAX_WARNINGS ? " (no more warnings for this file)" : "");
}

base_str scanner_symbol(int c)
{
    return c >= ' ' && c <= '~' ? base_strf("'%c'", c) : base_strf("byte 0x%02x", (unsigned)c);
}

bool scanner_add_location(const scanner *s)
{
    return base_fail(s->err, s->err->status, "%s:%" PRIu64 ": %s", s->in->name, s->line,
                     s->err->message);
}

void scanner_skip_blanks(const scanner *s)
{
    base_input *in = s->in;
    while (scanner_is_blank(base_input_peek(in))) {
        const unsigned char *at = in->at;
        while (at < in->end && scanner_is_blank(*at)) at++;
        in->at = at;
    }
}

/* How many of the buffered bytes come before a line end. */
static size_t buffered_line_length(const base_input *in)
{
    const unsigned char *at = in->at;
    while (at < in->end && *at != '\n' && *at != '\r') at++;
    return (size_t)(at - in->at);
}

bool scanner_at_rule_file(const scanner *s)
{
    const int first = base_input_peek(s->in);
    if (first != '@' && !scanner_is_blank(first)) return false;
    char start[64] = "";
    const size_t known = base_input_lookahead(s->in, sizeof start - 1);
    memcpy(start, s->in->at, known);
    const char *at = start;
    return *base_skip_blanks(at) == '@' &&
           (scanner_take(&at, "@RULE") || scanner_take(&at, "@TABLE") ||
            scanner_take(&at, "@TREE"));
}

bool scanner_next_line(scanner *s)
{
    base_input *in = s->in;
    while (!scanner_at_line_end(s)) in->at += buffered_line_length(in);
    if (base_input_next(in) == '\r') {
        /* A CRLF file that went through a second conversion has two CRs. */
        if (base_input_peek(in) == '\r' && base_input_starts_with(in, "\r\n")) in->at++;
        if (base_input_peek(in) == '\n') in->at++;
    }
    in->cost += LINE_COST;
    const int next = base_input_peek(in);
    if (next == BASE_INPUT_END || (next == DOS_END && base_input_lookahead(in, 2) == 1))
        return false;
    s->line++;
    return !scanner_at_rule_file(s);
}

bool scanner_read_line(const scanner *s, char line[SCANNER_LONGEST_LINE])
{
    base_input *in = s->in;
    size_t length = 0;
    scanner_skip_blanks(s);
    for (; length + 1 < SCANNER_LONGEST_LINE && !scanner_at_line_end(s); in->at++)
        line[length++] = (char)(*in->at ? *in->at : '?');
    in->cost += length + LINE_COST;
    scanner_skip_blanks(s);
    while (length && scanner_is_blank(line[length - 1])) length--;
    line[length] = '\0';
    return scanner_at_line_end(s);
}

bool scanner_need_line(const scanner *s, char line[SCANNER_LONGEST_LINE])
{
    return scanner_read_line(s, line) || *line == '#' ||
           scanner_refuse(s, "the line is longer than %d characters", SCANNER_LONGEST_LINE - 1);
}

bool scanner_take(const char **text, const char *word)
{
    const char *at = base_skip_blanks(*text);
    if (base_strncasecmp(at, word, strlen(word)) != 0) return false;
    *text = base_skip_blanks(at + strlen(word));
    return true;
}

bool scanner_take_tag(const char **text, const char *tag)
{
    const char *at = *text;
    if (!scanner_take(&at, tag) || (*at && !scanner_is_blank(at[-1]))) return false;
    *text = at;
    return true;
}

bool scanner_take_key(const char **text, const char *key)
{
    const char *at = *text;
    if (!scanner_take(&at, key) || !scanner_take(&at, "=")) return false;
    *text = at;
    return true;
}

bool scanner_is_header(const char *text)
{
    return scanner_take_key(&text, "x") || scanner_take_key(&text, "y") ||
           scanner_take_key(&text, "rule");
}

bool scanner_take_coordinate(const char **text, int64_t *value)
{
    if (!base_scan_signed(text, CORE_MAX_COORDINATE, value)) return false;
    *text = base_skip_blanks(*text);
    return true;
}

bool scanner_is_point(const char *text, int64_t point[CORE_AXES])
{
    return scanner_take_coordinate(&text, &point[CORE_X]) &&
           (scanner_take(&text, ",") || scanner_is_blank(text[-1])) &&
           scanner_take_coordinate(&text, &point[CORE_Y]) && !*text;
}

/* Charges the input for the memory that the cells have gained since they took `before` bytes. */
static bool account(const scanner *s, size_t before, bool ok)
{
    s->in->cost += RUN_COST + 2 * (core_cells_bytes(&s->pattern->cells) - before);
    return ok || scanner_add_location(s);
}

bool scanner_add_run(const scanner *s, int64_t x, int64_t y, int64_t length, uint8_t state)
{
    core_cells *cells = &s->pattern->cells;
    const size_t before = core_cells_bytes(cells);
    core_pattern_note_state(s->pattern, (core_state_location){s->line, .state = state});
    return account(s, before, core_cells_add_run(cells, x, y, length, state, s->err));
}

bool scanner_add_states(const scanner *s, int64_t x, int64_t y, const uint8_t *states, size_t count)
{
    core_cells *cells = &s->pattern->cells;
    const size_t before = core_cells_bytes(cells);
    return account(s, before, core_cells_add_states(cells, x, y, states, count, s->err));
}

bool scanner_add_bits(const scanner *s, int64_t x, int64_t y, const uint64_t *words, size_t count)
{
    core_cells *cells = &s->pattern->cells;
    const size_t before = core_cells_bytes(cells);
    return account(s, before, core_cells_add_bits(cells, x, y, words, count, s->err));
}

bool scanner_add_digit(const scanner *s, scanner_cursor *cursor, int digit)
{
    if (cursor->count > (CORE_MAX_COORDINATE - digit) / 10)
        return scanner_refuse(s, "a count is above 10^18: such a run would need over 111 PiB");
    cursor->count = cursor->count * 10 + digit;
    cursor->has_count = true;
    s->in->cost += DIGIT_COST;
    return true;
}

bool scanner_put_run(const scanner *s, scanner_cursor *cursor, int state)
{
    if (cursor->has_count && !cursor->count)
        return scanner_refuse(s, "a count of 0, which some programs read as 1 and others as no "
                                 "cells; remove the count, or the whole run");
    const int64_t count = BASE_MAX(cursor->count, 1), x = cursor->x, y = cursor->y;
    *cursor =
        state == SCANNER_ROW_END ? (scanner_cursor){0, y + count} : (scanner_cursor){x + count, y};
    s->in->cost += RUN_COST;
    if (cursor->x > CORE_MAX_COORDINATE || cursor->y > CORE_MAX_COORDINATE)
        return scanner_refuse(s, "the pattern is more than 10^18 cells across");
    if (state > UINT8_MAX) return scanner_refuse(s, "state %d is above 255", state);
    return state <= 0 || scanner_add_run(s, x, y, count, (uint8_t)state);
}

bool scanner_refuse_foreign(const scanner *s)
{
    static const char *const known[][2] = {
        {"\x1f\x8b", "gzip data inside gzip data; unpack it first"},
        {"PK\x03\x04", "a ZIP archive; unpack it and name the pattern in it"},
        {"BZh9", "bzip2 data; unpack it first"},
        {"\3757zXZ", "xz data; unpack it first"},
        {"\xff\xfe", "UTF-16 text; save it as UTF-8"},
        {"\xfe\xff", "UTF-16 text; save it as UTF-8"},
        {"\xff\xd8\xff", "a JPEG picture; save it as a PNG in black and white"},
        {"GIF8", "a GIF picture; save it as a PNG in black and white"},
        {"{\\rtf", "rich text; save it as plain text"},
        {FORMATS_VTI_START, "a VTK image, which only `gridstep diff` reads; use a .snap or .npy"},
        {"<", "a web page or XML; save the pattern itself"},
        {"```", "text in a Markdown fence; remove the lines of backticks"},
    };
    for (size_t i = 0; i < BASE_COUNT(known); i++)
        if (base_input_starts_with(s->in, known[i][0]))
            return scanner_refuse(s, "this is %s", known[i][1]);
    return true;
}
