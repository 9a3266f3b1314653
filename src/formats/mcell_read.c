/* Reads the format of Mirek Wojtowicz's MCell. */
#include <stdio.h>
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
    int64_t board[CORE_AXES];
    uint64_t colours; /* #CCOLORS */
    bool wraps, has_marks, has_cells;
    bool has_table, has_golly_rule; /* the rule is a known numeric table, or is from #GOLLY */
    base_str game;                  /* if its rules are of a kind that Golly lacks */
    uint64_t game_line;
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

static bool has_only_zeros(const char *table)
{
    return !table[strspn(table, "0, ")];
}

/* A numeric table may go on over several lines. */
static bool read_rule(reader *r, const char *text)
{
    if (r->has_golly_rule || r->has_marks || (r->has_table && has_only_zeros(text))) return true;
    const char *rule = text;
    if (base_starts_with(text, LIFE_TABLE) && has_only_zeros(text + strlen(LIFE_TABLE)))
        rule = "B3/S23";
    if (base_starts_with(text, HISTORY_TABLE)) rule = "LifeHistory";
    r->has_marks = base_starts_with(text, HISTORY_TABLE ",");
    r->has_table = rule != text;
    return scanner_set_rule(r->s, rule, strlen(rule));
}

/* #GOLLY gives Golly's name for MCell's #RULE, so it overrides that without a comparison. */
static bool read_golly_rule(reader *r, const char *text)
{
    core_pattern *pattern = r->s->pattern;
    if (!*text) return true;
    if (!r->has_golly_rule) {
        free(pattern->rule);
        free(pattern->rule_error);
        pattern->rule = pattern->rule_error = NULL;
    }
    r->has_golly_rule = true;
    return scanner_set_rule(r->s, text, strlen(text));
}

static bool read_board(reader *r, const char *at)
{
    int64_t *board = r->board;
    return (scanner_take_coordinate(&at, &board[CORE_X]) && scanner_take(&at, "x") &&
            scanner_take_coordinate(&at, &board[CORE_Y]) && !*at && board[CORE_X] >= 0 &&
            board[CORE_Y] >= 0) ||
           scanner_refuse(r->s, "#BOARD takes a size, as in #BOARD 100x80");
}

static bool read_setting(reader *r, const char *line)
{
    const char *at = line;
    if (scanner_take(&at, "#RULE")) return read_rule(r, at);
    if (scanner_take(&at, "#GOLLY")) return read_golly_rule(r, at);
    if (scanner_take(&at, "#BOARD")) return read_board(r, at);
    if (scanner_take(&at, "#WRAP")) {
        r->wraps = *at == '1';
        return ((*at == '0' || *at == '1') && !at[1]) || scanner_refuse(r->s, "#WRAP takes 0 or 1");
    }
    if (scanner_take_tag(&at, "#D")) return scanner_keep_comment(r->s, line);
    if (scanner_take_tag(&at, "#N")) return scanner_set_name(r->s, at);
    if (scanner_take(&at, "#CCOLORS")) base_scan_unsigned(&at, CORE_MAX_STATES, &r->colours);
    if (scanner_take(&at, "#GAME")) {
        const bool is_known = scanner_take_tag(&at, "Larger than Life") ||
                              scanner_take_tag(&at, "Life") || scanner_take_tag(&at, "Generations");
        r->game = base_printable(is_known ? "" : at);
        r->game_line = r->s->line;
    }
    return !*line || *line == '#' ||
           scanner_refuse(r->s, "a line of MCell starts with '#'; put #L before cells, and #D "
                                "before a comment");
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

/* Other games write their rules as numbers too, which would pass for a rule of Life. */
static bool check_game(const reader *r)
{
    if (!*r->game.text || r->has_golly_rule || r->has_table) return true;
    char cause[256];
    snprintf(cause, sizeof cause,
             "gridstep lacks MCell's game '%s'; give the same rule with params->rule or in a "
             "#GOLLY line",
             r->game.text);
    return scanner_defer_rule_error(r->s, r->game_line, cause);
}

/* Under a two-state rule, MCell gives a live cell one of its #CCOLORS to show how old it is. */
static void merge_colours(const reader *r)
{
    core_pattern *pattern = r->s->pattern;
    if (pattern->highest_state < 2 || pattern->highest_state >= r->colours || pattern->rule_error)
        return;
    gridstep_error ignored = {0};
    const core_rule *rule = NULL;
    if (core_rule_parse(pattern->rule ? pattern->rule : "B3/S23", &rule, &(core_domain){0},
                        &ignored) &&
        rule->states == 2) {
        core_cells_limit(&pattern->cells, 2);
        pattern->highest_state = 1;
    }
    core_rule_release(rule);
    gridstep_error_clear(&ignored);
}

/* Golly moves the cells as if their box began at the board's corner, though it may not. They land
 * where it puts them, unless that would push some off a board that has room for all. */
static bool place(reader *r)
{
    core_pattern *pattern = r->s->pattern;
    const core_box live = pattern->cells.live;
    if (!r->board[CORE_X] && !r->board[CORE_Y]) return true;
    int64_t shift[CORE_AXES];
    for (int axis = 0; axis < CORE_AXES; axis++)
        shift[axis] = (r->board[axis] + 1 - live.size[axis]) / 2;

    const bool moves = shift[CORE_X] > 0 || shift[CORE_Y] > 0;
    for (int axis = 0; axis < CORE_AXES; axis++) {
        const int64_t side = r->board[axis];
        if (!moves) shift[axis] = 0;
        if (live.size[axis] <= side)
            shift[axis] = BASE_MIN(shift[axis], side - core_box_end(live, axis));
        pattern->position[axis] = shift[axis] - side / 2;
        if (side)
            pattern->domain.axes[axis] = (core_axis){r->wraps ? CORE_PERIODIC : CORE_FIXED, side};
    }
    if (!pattern->rule || strchr(pattern->rule, ':')) return true;
    char *rule = base_format("%s%s", pattern->rule, core_domain_suffix(&pattern->domain).text);
    if (!rule) return base_out_of_memory(r->s->err);
    free(pattern->rule);
    pattern->rule = rule;
    return true;
}

bool formats_read_mcell(scanner *s)
{
    reader r = {s};
    s->pattern->placement = CORE_PLACE_AT_POSITION;
    s->pattern->has_position = true;
    do {
        if (!read_line(&r)) return false;
    } while (scanner_next_line(s));
    if (r.cursor.has_count || r.prefix)
        return scanner_refuse(s, "the file ends inside a run; is it cut short?");
    if (!r.has_cells)
        return scanner_refuse(s, "there is no #L line of cells; is the file cut short?");
    if (!check_game(&r)) return false;
    merge_colours(&r);
    return place(&r);
}
