/* Reads Life 1.05, which has blocks of rows, and Life 1.06, which has a cell a line. As in Golly, a
 * file may mix the two. Both give their cells in any order. */
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "formats/readers.h"

#define LIFE "B3/S23"

enum { CELL_COST = 4 }; /* in bytes of RLE that take as long to parse */

typedef struct {
    int64_t y, x, length;
} run;

typedef struct {
    scanner *s;
    int64_t row[CORE_AXES]; /* where the block's next row starts */
    int64_t indent;         /* of the block's rows, or -1 before the first */
    run *runs;
    size_t count, capacity;
    bool is_shuffled, is_normal;
} reader;

static int compare_runs(const void *first, const void *second)
{
    const run *a = first, *b = second;
    return a->y != b->y ? (a->y > b->y) - (a->y < b->y) : (a->x > b->x) - (a->x < b->x);
}

static bool add_cell(reader *r, int64_t x, int64_t y)
{
    const run cell = {y, x, 1};
    r->s->in->cost += CELL_COST;
    if (x > CORE_MAX_COORDINATE || y > CORE_MAX_COORDINATE)
        return scanner_refuse(r->s, "a cell is more than 10^18 from 0");
    if (r->count) {
        run *last = &r->runs[r->count - 1];
        if (last->y == y && last->x + last->length == x) {
            last->length++;
            return true;
        }
        r->is_shuffled |= compare_runs(last, &cell) > 0;
    }
    if (r->count == r->capacity) {
        const double bytes = 3.0 * (double)r->count * sizeof cell;
        run *runs = base_memory_fits(bytes)
                        ? base_grow(r->runs, &r->capacity, r->count + 1, sizeof cell)
                        : NULL;
        if (!runs)
            return base_fail(r->s->err, GRIDSTEP_NO_MEMORY,
                             "%s: the pattern needs at least %s of memory", r->s->in->name,
                             base_bytes(bytes).text);
        r->runs = runs;
    }
    r->runs[r->count++] = cell;
    r->s->in->cost += 2 * sizeof cell;
    return true;
}

static bool read_row(reader *r, int64_t indent)
{
    scanner *s = r->s;
    if (r->indent >= 0 && indent != r->indent)
        return scanner_refuse(s, "this row is not indented as the one above; write '.' for each "
                                 "dead cell, and remove the blanks");
    r->indent = indent;
    for (int64_t x = r->row[CORE_X]; !scanner_at_line_end(s); x++) {
        const int c = base_input_next(s->in);
        if (c == '*' || c == 'O' || c == 'o') {
            if (!add_cell(r, x, r->row[CORE_Y])) return false;
        } else if (c != '.') {
            if (scanner_is_blank(c)) scanner_skip_blanks(s);
            const int next = base_input_peek(s->in);
            if (scanner_is_blank(c) && (scanner_is_line_end(next) || next == '#')) break;
            return scanner_refuse(s, "a row of Life 1.05 is made of '.' and '*', but this has %s",
                                  scanner_symbol(c).text);
        }
    }
    r->row[CORE_Y]++;
    return true;
}

/* A bare #N says that the rule is Life. Files have it by default, so a later rule wins. */
static bool read_normal_rule(reader *r)
{
    const core_pattern *pattern = r->s->pattern;
    r->is_normal = true;
    return !pattern->rule || pattern->is_rule_from_comment ||
           scanner_set_rule(r->s, LIFE, strlen(LIFE));
}

static bool read_comment(reader *r, const char *line)
{
    const char *at = line;
    if (scanner_take(&at, "#P") && strchr("+-0123456789", *at)) {
        r->indent = -1;
        return !*at || scanner_is_point(at, r->row) ||
               scanner_refuse(r->s, "#P takes two whole numbers within 10^18 of 0, as in #P -5 3");
    }
    at = line;
    if (scanner_take_rule_tag(&at)) return scanner_set_rule(r->s, at, strlen(at));
    if (scanner_take_tag(&at, "#N")) return *at ? scanner_set_name(r->s, at) : read_normal_rule(r);
    return scanner_take(&at, "#Life 1.0") || scanner_keep_comment(r->s, line);
}

static bool read_line(reader *r)
{
    scanner *s = r->s;
    int64_t indent = 0;
    for (; scanner_is_blank(base_input_peek(s->in)); s->in->at++) indent++;
    const int first = base_input_peek(s->in);
    if (scanner_is_line_end(first)) return true;
    if (first && strchr(".*Oo", first)) return read_row(r, indent);
    char line[SCANNER_LONGEST_LINE];
    if (!scanner_need_line(s, line)) return false;
    if (first == '#') return read_comment(r, line);
    line[strcspn(line, "#")] = '\0';
    int64_t cell[CORE_AXES];
    if (scanner_is_point(line, cell)) return add_cell(r, cell[CORE_X], cell[CORE_Y]);
    return scanner_refuse(s,
                          "expected a row of '.' and '*', or a cell as two whole numbers within "
                          "10^18 of 0, but found '%s'",
                          base_printable(line).text);
}

static bool add_runs(reader *r)
{
    core_pattern *pattern = r->s->pattern;
    if (!r->count) return true;
    if (r->is_shuffled) qsort(r->runs, r->count, sizeof *r->runs, compare_runs);
    int64_t left = CORE_MAX_COORDINATE;
    const int64_t top = r->runs[0].y;
    for (size_t i = 0; i < r->count; i++) left = BASE_MIN(left, r->runs[i].x);
    pattern->position[CORE_X] = left;
    pattern->position[CORE_Y] = top;

    int64_t reached = left; /* blocks may overlap, and a cell may be listed twice */
    for (size_t i = 0; i < r->count; i++) {
        const run next = r->runs[i];
        const int64_t x = i && next.y == r->runs[i - 1].y ? BASE_MAX(next.x, reached) : next.x;
        reached = BASE_MAX(x, next.x + next.length);
        if (!scanner_add_run(r->s, x - left, next.y - top, reached - x, 1)) return false;
    }
    return true;
}

bool formats_read_life(scanner *s)
{
    reader r = {s, .indent = -1};
    s->pattern->placement = CORE_PLACE_AT_POSITION;
    s->pattern->has_position = true;
    bool ok = read_line(&r);
    while (ok && scanner_next_line(s)) ok = read_line(&r);
    ok = ok && base_input_ok(s->in, s->err) && add_runs(&r);
    free(r.runs);
    return ok && (!r.is_normal || s->pattern->rule || scanner_set_rule(s, LIFE, strlen(LIFE)));
}
