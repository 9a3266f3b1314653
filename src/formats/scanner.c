#include "formats/scanner.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

enum { MAX_WARNINGS = 10, LONGEST_CAUSE = 512, DOS_END = 0x1a };

/* These take about as long as so many bytes of tidy cells. */
enum { DIGIT_BURDEN = 2, RUN_BURDEN = 16, LINE_BURDEN = 16, WARNING_BURDEN = 64 };

void scanner_report(const scanner *s, const char *format, ...)
{
    char cause[LONGEST_CAUSE];
    va_list args;
    va_start(args, format);
    vsnprintf(cause, sizeof cause, format, args);
    va_end(args);
    base_set_error(s->err, GRIDSTEP_INVALID, "%s:%" PRIu64 ": %s", s->in->name, s->line, cause);
}

void scanner_warn(scanner *s, const char *format, ...)
{
    s->in->burden += WARNING_BURDEN;
    if (++s->warnings > MAX_WARNINGS) return;
    char cause[LONGEST_CAUSE];
    va_list args;
    va_start(args, format);
    vsnprintf(cause, sizeof cause, format, args);
    va_end(args);
    base_warn(s->warner, "%s:%" PRIu64 ": %s%s", s->in->name, s->line, cause,
              s->warnings == MAX_WARNINGS ? " (no more warnings for this file)" : "");
}

base_label scanner_symbol(int c)
{
    return c >= ' ' && c <= '~' ? base_label_of("'%c'", c)
                                : base_label_of("byte 0x%02x", (unsigned)c);
}

bool scanner_blame_line(const scanner *s)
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

/* How many of the bytes at hand come before a line end. */
static size_t length_at_hand(const base_input *in)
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
    const size_t known = base_input_look(s->in, sizeof start - 1);
    memcpy(start, s->in->at, known);
    const char *at = start;
    return *base_skip_blanks(at) == '@' &&
           (scanner_take(&at, "@RULE") || scanner_take(&at, "@TABLE") ||
            scanner_take(&at, "@TREE"));
}

bool scanner_next_line(scanner *s)
{
    base_input *in = s->in;
    while (!scanner_at_line_end(s)) in->at += length_at_hand(in);
    if (base_input_next(in) == '\r') {
        /* A CRLF file that went through a second conversion has two CRs. */
        if (base_input_peek(in) == '\r' && base_input_starts_with(in, "\r\n")) in->at++;
        if (base_input_peek(in) == '\n') in->at++;
    }
    in->burden += LINE_BURDEN;
    const int next = base_input_peek(in);
    if (next == BASE_INPUT_END || (next == DOS_END && base_input_look(in, 2) == 1)) return false;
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
    in->burden += length + LINE_BURDEN;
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
    if (strncasecmp(at, word, strlen(word)) != 0) return false;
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

/* Ends an addition to the cells, which took `before` bytes. */
static bool account(const scanner *s, size_t before, bool ok)
{
    s->in->burden += RUN_BURDEN + 2 * (core_cells_bytes(&s->pattern->cells) - before);
    return ok || scanner_blame_line(s);
}

bool scanner_add_run(const scanner *s, int64_t x, int64_t y, int64_t length, uint8_t state)
{
    core_cells *cells = &s->pattern->cells;
    const size_t before = core_cells_bytes(cells);
    core_pattern_saw(s->pattern, (core_sighting){s->line, .state = state});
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
    s->in->burden += DIGIT_BURDEN;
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
    s->in->burden += RUN_BURDEN;
    if (cursor->x > CORE_MAX_COORDINATE || cursor->y > CORE_MAX_COORDINATE)
        return scanner_refuse(s, "the pattern is more than 10^18 cells across");
    if (state > UINT8_MAX) return scanner_refuse(s, "state %d is above 255", state);
    return state <= 0 || scanner_add_run(s, x, y, count, (uint8_t)state);
}
