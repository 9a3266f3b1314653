#include "formats/number_rows.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/c_locale.h"
#include "base/memory.h"

#define DIGITS "0123456789"

enum { MAX_LINE_BYTES = 256 << 20, MAX_TITLES = 1000, MAX_NUMBER_LENGTH = 400 };

/* In bytes of RLE that take as long to parse. */
enum { NUMBER_COST = 16 };

void number_rows_free(number_rows *rows)
{
    free(rows->values);
    base_text_free(&rows->line);
}

/* ---- Fields ---- */

typedef struct {
    const char *start, *end;
} field;

/* Moves *at past the field and its separator. A separator of ' ' stands for any blanks. */
static field take_field(const char **at, char separator)
{
    const char *padding = separator == '\t' ? " " : " \t";
    const char ends[] = {separator, separator == ' ' ? '\t' : '\0', '\0'};
    const char *start = *at + strspn(*at, padding);
    const char *quote = *start == '"' ? strchr(start + 1, '"') : NULL;
    const char *end = quote ? quote : start;
    end += strcspn(end, ends);
    *at = end + (*end != '\0');
    while (end > start && scanner_is_blank(end[-1])) end--;
    return quote && quote + 1 == end ? (field){start + 1, quote} : (field){start, end};
}

/* Such as "1,234", whose comma may as well divide thousands. */
static bool may_be_thousands(const char *text)
{
    text += *text == '-' || *text == '+';
    const size_t before = strspn(text, DIGITS);
    return *text != '0' && before >= 1 && before <= 3 && strspn(text + before + 1, DIGITS) == 3 &&
           !text[before + 4];
}

static bool parse_number(number_rows *rows, field f, char separator, double *value)
{
    const size_t length = (size_t)(f.end - f.start);
    if (length == 1 && base_is_digit(*f.start)) {
        *value = *f.start - '0';
        return true;
    }
    if (!length || length > MAX_NUMBER_LENGTH) return false;
    char text[MAX_NUMBER_LENGTH + 1], *end;
    *(char *)mempcpy(text, f.start, length) = '\0';
    *value = base_strcasecmp(text, "true") == 0;
    if (*value == 1 || base_strcasecmp(text, "false") == 0) return true;
    char *comma = separator == ' ' ? NULL : strchr(text, ',');
    const bool is_sure_comma = comma && !may_be_thousands(text);
    if (comma) *comma = '.';
    *value = base_strtod(text, &end);
    if (*end) return false;
    rows->facts.has_comma |= comma != NULL;
    rows->facts.has_sure_comma |= is_sure_comma;
    rows->facts.has_point |= !comma && strchr(text, '.');
    return true;
}

static void note_bad_field(number_line *facts, field f)
{
    const char *first = f.start + strspn(f.start, "+-(.");
    facts->near_numbers += first < f.end && base_is_digit(*first);
    facts->empty += f.start == f.end;
    facts->starts_empty |= f.start == f.end && facts->fields == 1;
    if (facts->first_bad) return;
    facts->first_bad = facts->fields;
    for (const char *c = f.start; c < f.end; c++)
        facts->is_bad_past_ascii |= (unsigned char)*c > 0x7f;
    const int length = (int)BASE_MIN(f.end - f.start, (int)sizeof facts->bad_text);
    facts->bad_text = base_printable(base_strf("%.*s", length, f.start).text);
}

static bool make_room(number_rows *rows, size_t count)
{
    if (count <= rows->capacity) return true;
    double *values = base_grow(rows->values, &rows->capacity, count, sizeof *values);
    if (values) rows->values = values;
    return values || base_out_of_memory(rows->s->err);
}

/* A field that is no number gets NaN. With an index, the first field may be any text. */
static bool split_at(number_rows *rows, const char *line, char separator, bool has_index)
{
    number_line *facts = &rows->facts;
    *facts = (number_line){.counts_up = true};
    double last = 0;
    for (const char *at = line; *at;) {
        if (!make_room(rows, facts->fields + 1)) return false;
        const field f = take_field(&at, separator);
        double *value = &rows->values[facts->fields++];
        if (parse_number(rows, f, separator, value)) {
            facts->counts_up &= facts->numbers ? *value == last + 1 : *value == 0 || *value == 1;
            facts->numbers++;
            facts->near_numbers++;
            last = *value;
            continue;
        }
        *value = NAN;
        if (!has_index || facts->fields > 1) note_bad_field(facts, f);
    }
    facts->counts_up &= facts->numbers > 1 && !facts->has_point && !facts->has_comma;
    rows->s->in->cost += NUMBER_COST * facts->fields;
    return true;
}

/* ---- Lines ---- */

/* Such as #N/A or #DIV/0!. */
static bool is_spreadsheet_error(const char *text)
{
    const size_t length = strspn(text + 1, "ABCDEFGHIJKLMNOPQRSTUVWXYZ/0");
    return base_starts_with(text, "#N/A") ||
           (length > 2 && (text[1 + length] == '!' || text[1 + length] == '?'));
}

bool number_rows_is_comment(const char *line)
{
    return *line == '!' || *line == '%' || (*line == '#' && !is_spreadsheet_error(line));
}

typedef struct {
    bool has_separator; /* after the last field */
    bool is_wrapped;    /* it opens a bracket that it does not close */
} line_ends;

/* Removes a comment, the brackets that Python prints round a row, and separators at the end. */
static char *trim(char *line, line_ends *ends)
{
    char *hash = strchr(line, '#');
    char *end = hash && !is_spreadsheet_error(hash) ? hash : line + strlen(line);
    const bool opens = *base_skip_blanks(line) == '[';
    bool closes = false;
    ends->has_separator = end > line && strchr("\t,;", end[-1]);
    for (; end > line && strchr(" \t,;]", end[-1]); end--) closes |= end[-1] == ']';
    *end = '\0';
    if (opens) line += strspn(line, " \t[");
    ends->is_wrapped = opens && !closes && *line;
    return line;
}

static char separator_of(const char *line)
{
    const char *text = base_skip_blanks(line);
    if (strchr(text, ';')) return ';';
    const bool has_tabs = strchr(text, '\t') || (*line == '\t' && !strpbrk(text, " ,"));
    if (has_tabs && !strstr(text, ",\t")) return '\t';
    return strchr(text, ',') ? ',' : ' ';
}

static bool split(number_rows *rows, const char *line, bool has_index)
{
    const char separator = separator_of(line);
    if (!split_at(rows, line, separator, has_index)) return false;
    /* numpy.loadtxt takes any mixture of tabs and spaces. A tab alone may end an empty cell. */
    if (separator != '\t' || !rows->facts.first_bad || !strchr(line, ' ')) return true;
    return split_at(rows, line, ' ', has_index) &&
           (!rows->facts.first_bad || split_at(rows, line, '\t', has_index));
}

bool number_rows_split(number_rows *rows, char *line)
{
    return split(rows, trim(line, &(line_ends){0}), false);
}

static bool split_digits(number_rows *rows, const char *line)
{
    line = base_skip_blanks(line);
    const size_t count = strspn(line, DIGITS);
    if (line[count])
        return scanner_refuse(rows->s, "the rows above have a digit for each cell, but this has %s",
                              scanner_symbol((unsigned char)line[count]).text);
    if (!make_room(rows, count)) return false;
    for (size_t i = 0; i < count; i++) rows->values[i] = line[i] - '0';
    rows->facts = (number_line){.fields = count, .numbers = count};
    return true;
}

static bool read_line(number_rows *rows)
{
    base_input *in = rows->s->in;
    base_text *line = &rows->line;
    line->length = 0;
    do {
        size_t count = 0;
        while (in->at + count < in->end && !scanner_is_line_end(in->at[count])) count++;
        if (line->length + count > MAX_LINE_BYTES)
            return scanner_refuse(rows->s, "a row of numbers is limited to %s; use a .npy file",
                                  base_bytes(MAX_LINE_BYTES).text);
        char *data = base_grow(line->data, &line->capacity, line->length + count + 1, 1);
        if (!data) return base_out_of_memory(rows->s->err);
        line->data = data;
        for (; count; count--, in->at++) data[line->length++] = (char)(*in->at ? *in->at : '?');
        data[line->length] = '\0';
    } while (!scanner_at_line_end(rows->s));
    return true;
}

/* ---- Rows ---- */

static bool refuse_field(scanner *s, uint64_t line, const number_line *facts, const char *advice)
{
    s->line = line;
    if (!*facts->bad_text.text)
        return scanner_refuse(s, "value %zu is empty; write a number, such as 0, in every cell",
                              facts->first_bad);
    if (facts->is_bad_past_ascii)
        return scanner_refuse(s,
                              "value %zu has a character outside ASCII, such as a typographic "
                              "minus or space; write a number such as -1234.5%s",
                              facts->first_bad, advice);
    return scanner_refuse(s, "value %zu is '%s', which is not a number such as 0 or -1234.5%s",
                          facts->first_bad, facts->bad_text.text, advice);
}

static bool keep_comment(const scanner *s, const char *line)
{
    char start[SCANNER_LONGEST_LINE];
    snprintf(start, sizeof start, "%s", line);
    return !s->pattern || scanner_keep_comment(s, start);
}

/* A name of a column starts with a letter, and is none of the words for a missing value. */
static bool is_like_value(const char *line)
{
    static const char *const missing[] = {"n/a", "na", "null", "none"};
    for (size_t i = 0; i < BASE_COUNT(missing); i++)
        if (base_strcasecmp(line, missing[i]) == 0) return true;
    return !strchr(BASE_NAME_LETTERS "\"'", *line);
}

/* Skips a line above the first row. check_titles decides later, once the width is known, whether
 * it was a row with a mistake in it. */
static bool pass_title(number_rows *rows, const char *line)
{
    const number_line *facts = &rows->facts;
    const bool is_index =
        facts->starts_empty && facts->empty == 1 && facts->fields > 2 &&
        (!facts->numbers || (facts->counts_up && facts->numbers + 1 == facts->fields));
    if (!is_index && facts->numbers + facts->empty == facts->fields)
        return refuse_field(rows->s, rows->s->line, facts, "");
    rows->index_fields = is_index ? facts->fields : 0;
    rows->is_index_counted = is_index && facts->numbers;
    if (facts->near_numbers > rows->suspect.near_numbers) {
        rows->suspect = *facts;
        rows->suspect_line = rows->s->line;
    }
    rows->titles++;
    rows->may_lack_first = facts->fields == 1 && is_like_value(base_skip_blanks(line));
    rows->names = facts->empty || facts->numbers ? 0 : facts->fields;
    return keep_comment(rows->s, base_skip_blanks(line));
}

static bool check_titles(const number_rows *rows)
{
    const number_line *suspect = &rows->suspect;
    const bool is_like_row = 2 * suspect->near_numbers >= rows->width || suspect->starts_empty;
    const bool is_names = rows->is_index_counted && suspect->starts_empty && suspect->counts_up;
    return !suspect->near_numbers || !is_like_row || is_names ||
           refuse_field(rows->s, rows->suspect_line, suspect,
                        "; if this line is a title, start it with '#'");
}

/* Splits a line that may be the first row, and finds whether it is. */
static bool find_first_row(number_rows *rows, const char *line, bool *is_row)
{
    const number_line *facts = &rows->facts;
    const char *text = base_skip_blanks(line);
    rows->is_digits = rows->splits_digits && text[1] && !text[strspn(text, DIGITS)];
    *is_row = true;
    if (rows->is_digits) return split_digits(rows, line);
    if (rows->index_fields) {
        if (!split(rows, line, true)) return false;
        if (!facts->first_bad && facts->fields == rows->index_fields) return true;
        rows->index_fields = rows->is_index_counted = false;
    }
    if (!split(rows, line, false)) return false;
    *is_row = !facts->first_bad;
    return *is_row || pass_title(rows, line);
}

static bool check_decimal_marks(number_rows *rows)
{
    if (rows->facts.has_point) rows->point_line = rows->s->line;
    if (rows->facts.has_comma) rows->comma_line = rows->s->line;
    rows->has_sure_comma |= rows->facts.has_sure_comma;
    return !rows->point_line || !rows->comma_line ||
           scanner_refuse(rows->s,
                          "line %" PRIu64 " has a number with a point, and line %" PRIu64
                          " one with a comma; write them with no mark between thousands",
                          rows->point_line, rows->comma_line);
}

static bool take_row(number_rows *rows)
{
    scanner *s = rows->s;
    const number_line *facts = &rows->facts;
    if (rows->empty_row_line)
        return refuse_field(s, rows->empty_row_line, &(number_line){.first_bad = 1}, "");
    if (facts->first_bad) return refuse_field(s, s->line, facts, "");
    const bool has_index = rows->index_fields != 0;
    const size_t width = facts->fields - has_index;
    if (!rows->height) rows->width = width;
    if (!rows->height && !check_titles(rows)) return false;
    if (width != rows->width)
        return scanner_refuse(s,
                              "this row has %zu value%s, but the first has %zu; write a number "
                              "in every cell",
                              width, width == 1 ? "" : "s", rows->width);
    /* A line such as ",0,1" above rows that are not numbered was a row with an empty cell. */
    const double offset = rows->values[0] - (double)rows->height;
    if (rows->is_index_counted && !isnan(offset) && offset != 0 && offset != 1)
        return refuse_field(s, rows->suspect_line, &rows->suspect, "");
    if (has_index) memmove(rows->values, rows->values + 1, width * sizeof *rows->values);
    rows->height++;
    return check_decimal_marks(rows);
}

static bool take_line(number_rows *rows, bool *is_row)
{
    scanner *s = rows->s;
    *is_row = false;
    const char *text = base_skip_blanks(rows->line.data);
    if (number_rows_is_comment(text)) return keep_comment(s, text);
    const bool is_separators = *text == ',' || *text == ';';
    line_ends ends;
    const char *line = trim(rows->line.data, &ends);
    if (!*line) {
        /* Spreadsheets leave these above and below. Between rows, one is a row of empty cells. */
        if (is_separators && rows->height) rows->empty_row_line = s->line;
        return true;
    }
    *is_row = true;
    const bool ok = !rows->height     ? find_first_row(rows, line, is_row)
                    : rows->is_digits ? split_digits(rows, line)
                                      : split(rows, line, rows->index_fields != 0);
    if (!ok || !*is_row) return ok;
    if (!rows->height && ends.has_separator && rows->names > rows->facts.fields)
        return refuse_field(s, s->line, &(number_line){.first_bad = rows->facts.fields + 1}, "");
    return ends.is_wrapped ? scanner_refuse(s, "the row's '[' has no ']'; put each row on one line")
                           : take_row(rows);
}

bool number_rows_next(number_rows *rows, bool *has_row)
{
    scanner *s = rows->s;
    *has_row = false;
    while (rows->titles < MAX_TITLES && (!rows->has_started || scanner_next_line(s))) {
        rows->has_started = true;
        if (!read_line(rows) || !take_line(rows, has_row)) return false;
        if (*has_row) return true;
    }
    if (!rows->height && rows->suspect.near_numbers > 1)
        return refuse_field(s, rows->suspect_line, &rows->suspect, "");
    if (!rows->comma_line || rows->has_sure_comma) return true;
    s->line = rows->comma_line;
    return scanner_refuse(s, "the comma in a number such as 1,234 could mark decimals or "
                             "thousands; write 1.234 or 1234");
}
