/* A run that was killed leaves rows past its last checkpoint, the last of them perhaps cut short.
 * The next run takes those steps again, and maybe in another way. In between, a spreadsheet may
 * have saved the file with other separators, quotes or line ends. */
#include "apps/cli/stats_resume.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "apps/cli/csv.h"
#include "apps/cli/values.h"
#include "base/lines.h"

/* Both are far more than a model with the most fields needs. */
enum { MAX_COLUMNS = 1024, MAX_LINE = 1 << 16 };

typedef struct {
    char *cells[MAX_COLUMNS];
    size_t count;
} row;

typedef struct {
    base_lines lines;
    const char *header;
    row names;                   /* of this run's columns */
    size_t columns[MAX_COLUMNS]; /* where the file has each of them */
    char separator[2];           /* empty until the file's header is read */
    uint64_t start, next_step;
    FILE *to;
} reader;

static void split(char *line, const char *separator, row *out)
{
    for (out->count = 0; line && out->count < MAX_COLUMNS; out->count++)
        out->cells[out->count] = cli_csv_unquote(strsep(&line, separator));
}

static bool read_header(reader *r, char *line, gridstep_error *err)
{
    const char *separator = strpbrk(line, ",;\t");
    *r->separator = *(separator ? separator : ",");
    row found;
    split(line, r->separator, &found);
    for (size_t i = 0; i < r->names.count; i++) {
        size_t at = 0;
        while (at < found.count && strcmp(found.cells[at], r->names.cells[i]) != 0) at++;
        /* Case is ignored only if no name matches exactly, since a model may have both `u` and `U`.
         */
        for (size_t other = 0; at == found.count && other < found.count; other++)
            if (strcasecmp(found.cells[other], r->names.cells[i]) == 0) at = other;
        if (at == found.count)
            return base_invalid(err, "there is no column '%s'; expected the header %s",
                                r->names.cells[i], r->header);
        r->columns[i] = at;
    }
    return found.count == r->names.count ||
           base_invalid(err, "it has more columns than this run writes, which are %s", r->header);
}

/* Where semicolons separate the cells, a comma is the decimal point. A population has no fraction,
 * so a comma in it may be a thousands separator. */
static bool check_number(const reader *r, char *cell, const char *name, gridstep_error *err)
{
    const base_str typed = base_printable(cell);
    char *comma = strchr(cell, ','), *end;
    if (comma && *r->separator == ';' && strcmp(name, "population") != 0) *comma = '.';
    strtod(cell, &end);
    return (end != cell && !*end) ||
           base_invalid(err, "'%s' in column '%s' is not a number", typed.text, name);
}

static bool parse_row(const reader *r, char *line, row *found, uint64_t *step, gridstep_error *err)
{
    split(line, r->separator, found);
    if (found->count != r->names.count)
        return base_invalid(err, "expected %zu cells, but this row has %zu", r->names.count,
                            found->count);
    if (!cli_parse_count(found->cells[r->columns[0]], 0, INT64_MAX, step, err))
        return base_invalid(err, "the step %s", err->message);
    for (size_t i = 1; i < found->count; i++)
        if (!check_number(r, found->cells[r->columns[i]], r->names.cells[i], err)) return false;
    return true;
}

static bool read_row(reader *r, char *line, gridstep_error *err)
{
    row found;
    uint64_t step = 0;
    const bool is_row = parse_row(r, line, &found, &step, err);
    if (!r->lines.has_end) {
        /* A row that was cut short may have lost digits, which matters only if the run will not
         * write it again. */
        gridstep_error_clear(err);
        return !is_row || step >= r->start ||
               base_invalid(err, "the last row has no line end, so it may be cut short; end the "
                                 "line if the row is whole, or else delete it");
    }
    if (!is_row || step > r->start) return is_row;
    if (step < r->next_step)
        return base_invalid(err, "step %" PRIu64 " follows step %" PRIu64 "; sort the rows by step",
                            step, r->next_step - 1);
    fprintf(r->to, "%" PRIu64, step);
    for (size_t i = 1; i < found.count; i++) fprintf(r->to, ",%s", found.cells[r->columns[i]]);
    fputc('\n', r->to);
    r->next_step = step + 1;
    return true;
}

static bool read_line(reader *r, gridstep_error *err)
{
    const base_lines *lines = &r->lines;
    const bool has_header = *r->separator;
    /* After a power cut, a file may end in zeros. */
    if (strlen(lines->text) < lines->length || lines->length == MAX_LINE)
        return (has_header && !lines->has_end) ||
               base_invalid(err, "it is not CSV in UTF-8, with the header %s", r->header);
    char *line = cli_csv_trim_row(lines->text);
    if (!*line) return true;
    if (has_header) return read_row(r, line, err);
    return (!lines->has_end && base_starts_with(r->header, line)) || read_header(r, line, err);
}

static bool read_lines(reader *r, gridstep_error *err)
{
    bool ok = true;
    while (ok && base_lines_next(&r->lines)) ok = read_line(r, err);
    if (!ok)
        base_set_error(err, err->status, "%s:%" PRIu64 ": cannot append to it: %s",
                       r->lines.in->name, r->lines.number, err->message);
    return base_lines_close(&r->lines, err) && ok;
}

bool cli_stats_copy_rows(const char *path, const char *header, uint64_t start, FILE *to,
                         uint64_t *next_step, gridstep_error *err)
{
    if (access(path, F_OK) != 0 && errno == ENOENT) return true;
    base_input in;
    if (!base_input_open(&in, path, err)) return false;
    reader r = {
        .lines = {.in = &in, .max_length = MAX_LINE}, .header = header, .start = start, .to = to};
    char *names = strdup(header);
    split(names, ",", &r.names);
    const bool ok = names ? read_lines(&r, err) : base_out_of_memory(err);
    *next_step = r.next_step;
    free(names);
    base_input_close(&in);
    return ok;
}
