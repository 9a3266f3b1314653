/* Reads a grid of numbers in text as states. Like a .npy array, it is a torus of its own size. */
#include <string.h>

#include "formats/number_rows.h"
#include "formats/readers.h"

/* ---- Recognising one ---- */

/* Rows of two whole numbers, which Life 1.06 has too. */
typedef struct {
    bool is_all, is_any_no_state;
    unsigned corners; /* a bit for each of (0, 0), (1, 0), (0, 1) and (1, 1) that was seen */
    bool has_repeat;
} pairs;

static void note_pair(pairs *p, char *line, int states)
{
    int64_t point[CORE_AXES];
    line[strcspn(line, "#")] = '\0';
    p->is_all = p->is_all && scanner_is_point(line, point);
    if (!p->is_all) return;
    const int64_t x = point[CORE_X], y = point[CORE_Y];
    p->is_any_no_state |= BASE_MIN(x, y) < 0 || BASE_MAX(x, y) >= states;
    if (BASE_MIN(x, y) < 0 || BASE_MAX(x, y) > 1) return;
    const unsigned corner = 1U << (x + 2 * y);
    p->has_repeat |= (p->corners & corner) != 0;
    p->corners |= corner;
}

/* Whether it is a line of RLE or of a picture, which no title of a grid would be. */
static bool is_other_pattern(const char *line)
{
    return scanner_is_header(line) || !line[strspn(line, "0123456789bo$!.O* \t")] ||
           (strpbrk(line, "$!") && !strpbrk(line, " \t,;"));
}

formats_numbers formats_look_for_numbers(const scanner *s)
{
    const size_t known = base_input_lookahead(s->in, BASE_INPUT_LOOKAHEAD);
    base_input ahead = base_input_of_memory(s->in->name, s->in->at, known);
    gridstep_error ignored = {0};
    scanner peek = {.in = &ahead, .err = &ignored};
    number_rows rows = {.s = &peek};
    pairs p = {.is_all = true};
    bool has_row = false, has_wide_row = false, has_title = false;
    do {
        char line[SCANNER_LONGEST_LINE], copy[SCANNER_LONGEST_LINE];
        scanner_read_line(&peek, line);
        const bool is_cut = known == BASE_INPUT_LOOKAHEAD && ahead.at == ahead.end;
        if (!*line || number_rows_is_comment(line) || (is_cut && has_row)) continue;
        if (!number_rows_split(&rows, memcpy(copy, line, strlen(line) + 1))) break;
        const number_line *facts = &rows.facts;
        if (!facts->fields) continue;
        /* The rule in an RLE header may be mostly numbers between commas. */
        const bool is_row = 2 * facts->numbers > facts->fields && !scanner_is_header(line);
        if (is_row || !line[strspn(line, "0123456789")]) {
            has_row = true;
            has_wide_row |= facts->numbers > 1;
            note_pair(&p, line, BASE_MAX(s->pattern->expected_states, 2));
        } else if (!has_wide_row && is_other_pattern(line)) {
            has_row = false;
            break;
        } else {
            has_title |= !has_row;
        }
    } while ((p.is_all || !has_wide_row) && scanner_next_line(&peek));
    number_rows_free(&rows);
    gridstep_error_clear(&ignored);
    if (!has_row) return FORMATS_NO_NUMBERS;
    if (!p.is_all) return FORMATS_NUMBER_GRID;
    if (p.is_any_no_state) return has_title ? FORMATS_NUMBER_GRID : FORMATS_COORDINATES;
    return p.has_repeat ? FORMATS_NUMBER_GRID : FORMATS_GRID_OR_COORDINATES;
}

/* ---- Reading it ---- */

static bool add_row(const number_rows *rows, int64_t y)
{
    const scanner *s = rows->s;
    uint8_t states[1024];
    for (size_t x = 0; x < rows->width; x++) {
        const double value = rows->values[x];
        if (!(value >= 0 && value <= UINT8_MAX && value == (uint8_t)value))
            return scanner_refuse(
                s, "value %zu is %.17g, but a state is a whole number from 0 to 255", x + 1, value);
        const size_t last = x % sizeof states;
        states[last] = (uint8_t)value;
        core_pattern_note_state(s->pattern, (core_state_location){s->line, .state = states[last]});
        if ((last + 1 == sizeof states || x + 1 == rows->width) &&
            !scanner_add_states(s, (int64_t)(x - last), y, states, last + 1))
            return false;
    }
    return true;
}

/* pandas numbers the columns in a first row. That can be distinguished from cells only if it
 * goes well past the rule's states. */
static bool is_column_numbers(const number_rows *rows)
{
    const core_pattern *pattern = rows->s->pattern;
    const int states = BASE_MAX(pattern->expected_states, 2);
    return rows->height == 1 && !rows->index_fields && rows->facts.counts_up && !pattern->rule &&
           rows->values[rows->width - 1] > states;
}

bool formats_read_number_grid(scanner *s)
{
    core_pattern *pattern = s->pattern;
    number_rows rows = {.s = s, .splits_digits = true};
    bool ok, has_row;
    while ((ok = number_rows_next(&rows, &has_row)) && has_row) {
        ok = is_column_numbers(&rows) || add_row(&rows, pattern->size[CORE_Y]++);
        if (!ok) break;
    }
    pattern->size[CORE_X] = (int64_t)rows.width;
    number_rows_free(&rows);
    if (!ok) return false;
    if (!pattern->size[CORE_Y]) return scanner_refuse(s, "there is no row of states in it");
    core_domain_resize(&pattern->domain, pattern->size);
    pattern->states_hint =
        "; give a rule with more states, or start a list of coordinates with '#Life 1.06'";
    return true;
}
