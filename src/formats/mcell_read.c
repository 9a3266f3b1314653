/* Reads the format of Mirek Wojtowicz's MCell. */
#include <stdlib.h>
#include <string.h>

#include "formats/readers.h"

/* The starts of the two numeric tables that Golly knows. If the first goes on, it has marked states
 * whose numbers differ from LifeHistory's. */
#define HISTORY_TABLE "1,0,1,0,0,0,1,0,0,0,0,0,0,2,2,1,1,2,2,2,2,2,0,2,2,2,1,2,2,2,2,2"
#define LIFE_TABLE "1,0,0,0,0,0,1,0,0,0,0,0,0,0,0,1,1"

typedef struct {
    scanner *s;
    scanner_cursor cursor;
    int prefix; /* what it adds to the state that is being read */
    int64_t board[MODEL_AXES];
    bool wraps, is_larger_than_life, has_marks, has_cells;
    base_label game; /* if its rules are of a kind that Golly lacks */
} reader;

static int unmarked(int state)
{
    return state == 8 ? 4 : state == 3 ? 5 : state == 5 ? 3 : state;
}

static bool read_symbol(reader *r, int c)
{
    const int prefix = r->prefix;
    if (scanner_is_blank(c)) {
        scanner_skip_blanks(r->s);
        return true;
    }
    r->prefix = 0;
    if (c >= 'A' && c <= 'X') {
        const int state = prefix + c - 'A' + 1;
        return scanner_put_run(r->s, &r->cursor, r->has_marks ? unmarked(state) : state);
    }
    if (!prefix) {
        if (base_is_digit(c)) return scanner_add_digit(r->s, &r->cursor, c - '0');
        if (c == '.' || c == '$')
            return scanner_put_run(r->s, &r->cursor, c == '.' ? 0 : SCANNER_ROW_END);
        if (c >= 'a' && c <= 'j') r->prefix = 24 * (c - 'a' + 1);
    }
    return r->prefix ||
           scanner_refuse(r->s, "%s is not a cell; MCell has '.', '$', A to X, and aA to jO",
                          scanner_symbol(c).text);
}

static bool read_rule(reader *r, const char *text, bool is_for_golly)
{
    if (r->s->pattern->rule) return true;
    const char *rule = text;
    if (base_starts_with(text, LIFE_TABLE)) rule = "B3/S23";
    if (base_starts_with(text, HISTORY_TABLE)) rule = "LifeHistory";
    r->has_marks = base_starts_with(text, HISTORY_TABLE ",");
    if (rule == text && !is_for_golly && *r->game.text)
        scanner_warn(r->s, "this is a rule of MCell's game '%s', which gridstep lacks",
                     r->game.text);
    return scanner_set_rule(r->s, rule, strlen(rule));
}

static bool read_board(reader *r, const char *at)
{
    int64_t *board = r->board;
    return (scanner_take_coordinate(&at, &board[MODEL_X]) && scanner_take(&at, "x") &&
            scanner_take_coordinate(&at, &board[MODEL_Y]) && !*at && board[MODEL_X] >= 0 &&
            board[MODEL_Y] >= 0) ||
           scanner_refuse(r->s, "#BOARD takes a size, as in #BOARD 100x80");
}

static bool read_setting(reader *r, const char *line)
{
    const char *at = line;
    if (scanner_take(&at, "#RULE")) return read_rule(r, at, false);
    if (scanner_take(&at, "#GOLLY")) return read_rule(r, at, true);
    if (scanner_take(&at, "#BOARD")) return read_board(r, at);
    if (scanner_take(&at, "#WRAP")) {
        r->wraps = *at == '1';
        return ((*at == '0' || *at == '1') && !at[1]) || scanner_refuse(r->s, "#WRAP takes 0 or 1");
    }
    if (scanner_take(&at, "#GAME")) {
        r->is_larger_than_life = scanner_take_tag(&at, "Larger than Life");
        const bool is_known = r->is_larger_than_life || scanner_take_tag(&at, "Life") ||
                              scanner_take_tag(&at, "Generations");
        r->game = base_excerpt(is_known ? "" : at);
    } else if (scanner_take_tag(&at, "#D")) {
        scanner_keep_comment(r->s, line);
    } else if (scanner_take_tag(&at, "#N")) {
        return scanner_set_name(r->s, at);
    } else if (*line && *line != '#') {
        scanner_warn(r->s, "skipped a line that does not start with '#', as Golly does");
    }
    return true;
}

static bool read_line(reader *r)
{
    scanner *s = r->s;
    scanner_skip_blanks(s);
    if (base_input_starts_with(s->in, "#L") || base_input_starts_with(s->in, "#l")) {
        r->has_cells = true;
        for (s->in->at += 2; !scanner_at_line_end(s);)
            if (!read_symbol(r, base_input_next(s->in))) return false;
        return true;
    }
    char line[SCANNER_LONGEST_LINE];
    scanner_read_line(s, line);
    return read_setting(r, line);
}

/* Without a board, Golly gives Larger than Life the smallest that its radius allows. */
static void choose_board(reader *r)
{
    const char *at = r->s->pattern->rule;
    uint64_t radius;
    if (r->is_larger_than_life && at && scanner_take(&at, "R") &&
        base_scan_unsigned(&at, MODEL_MOST_RANGE, &radius))
        r->board[MODEL_X] = r->board[MODEL_Y] = 2 * (int64_t)radius;
}

/* Golly moves the cells as if their box began at the board's corner, though it may not. */
static bool place(reader *r)
{
    model_pattern *pattern = r->s->pattern;
    if (!r->board[MODEL_X] && !r->board[MODEL_Y]) choose_board(r);
    int64_t shift[MODEL_AXES];
    for (int axis = 0; axis < MODEL_AXES; axis++)
        shift[axis] = (r->board[axis] + 1 - pattern->cells.live.size[axis]) / 2;
    if (!r->board[MODEL_X] && !r->board[MODEL_Y]) return true;

    const bool moves = shift[MODEL_X] > 0 || shift[MODEL_Y] > 0;
    for (int axis = 0; axis < MODEL_AXES; axis++) {
        pattern->position[axis] = (moves ? shift[axis] : 0) - r->board[axis] / 2;
        if (r->board[axis])
            pattern->domain.axes[axis] =
                (model_axis){r->wraps ? MODEL_PERIODIC : MODEL_FIXED, r->board[axis]};
    }
    if (!pattern->rule || strchr(pattern->rule, ':')) return true;
    char *rule = base_format("%s%s", pattern->rule, model_domain_suffix(&pattern->domain).text);
    if (!rule) return base_out_of_memory(r->s->err);
    free(pattern->rule);
    pattern->rule = rule;
    return true;
}

bool formats_read_mcell(scanner *s)
{
    reader r = {s};
    s->pattern->placement = MODEL_PLACE_AT_POSITION;
    s->pattern->has_position = s->pattern->forgives_states = true;
    do {
        if (!read_line(&r)) return false;
    } while (scanner_next_line(s));
    if (r.cursor.has_count || r.prefix)
        return scanner_refuse(s, "the file ends inside a run; is it cut short?");
    if (!r.has_cells) scanner_warn(s, "there is no #L line, so the pattern is empty");
    return place(&r);
}
