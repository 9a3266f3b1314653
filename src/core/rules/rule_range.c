/* The spellings of Larger than Life: Golly's, Kellie Evans's, lifelib's, and HROT's lists. */
#include <stdlib.h>
#include <string.h>

#include "core/rule.h"

enum { MAX_NUMBER = 1000000000 };

/* Indexed by core_shape. */
static const char shape_letters[] = "mnc";

typedef struct {
    uint64_t radius, states;
    bool counts_middle;
    core_shape shape;
    const char *birth, *survival; /* the first count of each list in the text */
    bool is_pairs;                /* a list is "low,high", as Evans writes it */
} range_notation;

static bool scan_word(const char **at, const char *word)
{
    const bool found = base_starts_with(*at, word);
    if (found) *at += strlen(word);
    return found;
}

static bool scan_number(const char **at, uint64_t *number)
{
    return base_scan_unsigned(at, MAX_NUMBER, number);
}

/* One item of a list: "3", "3..5", "3-5" or "3t5". */
static bool scan_span(const char **at, bool is_pair, uint64_t span[2])
{
    if (!scan_number(at, &span[0])) return false;
    span[1] = span[0];
    if (is_pair) return scan_word(at, ",") && scan_number(at, &span[1]);
    const bool has_end = scan_word(at, "..") || scan_word(at, "-") || scan_word(at, "t");
    return !has_end || scan_number(at, &span[1]);
}

/* Moves to the next item, if the list has one. */
static bool scan_comma(const char **at)
{
    return **at == ',' && base_is_digit((*at)[1]) && scan_word(at, ",");
}

static bool skip_list(const char **at)
{
    uint64_t span[2];
    if (!base_is_digit(**at)) return true;
    do {
        if (!scan_span(at, false, span)) return false;
    } while (scan_comma(at));
    return true;
}

static bool scan_field(char letter, const char **at, range_notation *rule, gridstep_error *err)
{
    if (letter == 'r' || letter == 'c' || letter == 'g')
        return scan_number(at, letter == 'r' ? &rule->radius : &rule->states) ||
               base_invalid(err, "%c is followed by a number", letter - 'a' + 'A');
    if (letter == 'm') {
        rule->counts_middle = scan_word(at, "1");
        return rule->counts_middle || scan_word(at, "0") || base_invalid(err, "M is 0 or 1");
    }
    if (letter == 'n') {
        const char *found = **at ? strchr(shape_letters, *(*at)++) : NULL;
        if (!found)
            return base_invalid(err, "the neighbourhoods supported are NM (Moore), NN (von "
                                     "Neumann) and NC (circular)");
        rule->shape = (core_shape)(found - shape_letters);
        return true;
    }
    *(letter == 'b' ? &rule->birth : &rule->survival) = *at;
    return skip_list(at) || base_invalid(err, "%c is followed by counts such as 34..58 or 2,5-7",
                                         letter - 'a' + 'A');
}

static bool scan_fields(const char *at, range_notation *rule, gridstep_error *err)
{
    static const char letters[] = "rcmsbn";
    rule->counts_middle = !strchr(at, ','); /* lifelib's r5b34t45s34t58 */
    if (rule->counts_middle && !strchr(at, 't'))
        return base_invalid(err, "expected a rule such as R5,C0,M1,S34..58,B34..45,NM");
    for (unsigned seen = 0; *at; scan_word(&at, ",")) {
        const char *found = strchr(letters, *at == 'g' ? 'c' : *at);
        if (!found)
            return base_invalid(err, "'%s' is out of place in a rule such as %s",
                                base_printable(at).text, "R5,C0,M1,S34..58,B34..45,NM");
        if (seen >> (found - letters) & 1)
            return base_invalid(err, "%c is given twice", *found - 'a' + 'A');
        seen |= 1U << (found - letters);
        const char letter = *at++;
        if (!scan_field(letter, &at, rule, err)) return false;
    }
    return (rule->birth && rule->survival) ||
           base_invalid(err, "the counts for %s are missing", rule->birth ? "S" : "B");
}

static bool scan_evans(const char *at, range_notation *rule, gridstep_error *err)
{
    uint64_t span[2];
    *rule = (range_notation){.counts_middle = true, .is_pairs = true};
    bool ok = scan_number(&at, &rule->radius) && scan_comma(&at);
    rule->birth = at;
    ok = ok && scan_span(&at, true, span) && scan_comma(&at);
    rule->survival = at;
    return (ok && scan_span(&at, true, span) && !*at) ||
           base_invalid(err, "expected five numbers: the range, and the least and most counts for "
                             "birth and then for survival");
}

/* Marks the counts as they are written. */
static bool mark_list(const range_notation *spelling, uint8_t outcome, core_range *range,
                      gridstep_error *err)
{
    const char *at = outcome == CORE_BORN ? spelling->birth : spelling->survival;
    const char letter = outcome == CORE_BORN ? 'B' : 'S';
    const uint32_t max_count = range->cells - !spelling->counts_middle;
    uint64_t span[2];
    while (scan_span(&at, spelling->is_pairs, span)) {
        if (span[0] > span[1])
            return base_invalid(err, "%c%d..%d runs backwards", letter, (int)span[0], (int)span[1]);
        if (span[1] > max_count)
            return base_invalid(err, "%c goes up to %d, but the neighbourhood has only %u cells",
                                letter, (int)span[1], max_count);
        for (uint64_t count = span[0]; count <= span[1]; count++) range->outcomes[count] |= outcome;
        if (spelling->is_pairs || !scan_comma(&at)) break;
    }
    return true;
}

/* Finds the next run of marked counts from span[0] on. */
static bool find_span(const core_range *range, uint8_t outcome, uint32_t span[2])
{
    while (span[0] <= range->cells && !(range->outcomes[span[0]] & outcome)) span[0]++;
    span[1] = span[0];
    while (span[1] < range->cells && range->outcomes[span[1] + 1] & outcome) span[1]++;
    return span[0] <= range->cells;
}

static bool find_only_span(const core_range *range, uint8_t outcome, uint32_t span[2])
{
    span[0] = 0;
    return find_span(range, outcome, span) &&
           !find_span(range, outcome, (uint32_t[2]){span[1] + 1});
}

/* HROT never counts the middle cell. */
static void name_list(base_text *name, const core_range *range, uint8_t outcome)
{
    const uint32_t middle = outcome == CORE_SURVIVES;
    const char *comma = "";
    for (uint32_t span[2] = {0}; find_span(range, outcome, span); span[0] = span[1] + 1) {
        base_text_add(name, "%s%u", comma, span[0] - middle);
        if (span[1] > span[0]) base_text_add(name, "-%u", span[1] - middle);
        comma = ",";
    }
}

/* Makes the outcomes count the middle cell, and drops the two that no cell can meet. */
static void count_the_middle(core_range *range, bool counts_middle)
{
    uint8_t *outcomes = range->outcomes;
    for (uint32_t count = range->cells; !counts_middle && count > 0; count--)
        outcomes[count] = (outcomes[count] & CORE_BORN) | (outcomes[count - 1] & CORE_SURVIVES);
    outcomes[0] &= CORE_BORN;
    outcomes[range->cells] &= CORE_SURVIVES;
}

/* The name uses the older notation wherever possible, since every version of Golly reads it. */
static bool finish(const range_notation *spelling, core_rule *rule, gridstep_error *err)
{
    core_range *range = &rule->range;
    const int shape = shape_letters[range->shape] - 'a' + 'A';
    uint32_t s[2], b[2];
    const bool is_simple =
        find_only_span(range, CORE_SURVIVES, s) && find_only_span(range, CORE_BORN, b);
    count_the_middle(range, spelling->counts_middle);
    base_text name = {0};
    if (is_simple) {
        base_text_add(&name, "R%d,C%d,M%d,S%u..%u,B%u..%u,N%c", rule->radius,
                      rule->states > 2 ? rule->states : 0, spelling->counts_middle, s[0], s[1],
                      b[0], b[1], shape);
    } else {
        base_text_add(&name, "R%d,C%d,S", rule->radius, rule->states);
        name_list(&name, range, CORE_SURVIVES);
        base_text_add(&name, ",B");
        name_list(&name, range, CORE_BORN);
        if (range->shape != CORE_SQUARE) base_text_add(&name, ",N%c", shape);
    }
    return core_rule_take_name(rule, &name, err);
}

bool core_is_range_rule(const char *lower)
{
    uint64_t number;
    const char *at = lower;
    if (scan_number(&at, &number)) return *at == ',';
    if (scan_word(&at, "g") && !scan_number(&at, &number)) return false;
    return at[0] == 'r' && base_is_digit(at[1]);
}

bool core_parse_range_rule(const char *lower, core_rule *rule, gridstep_error *err)
{
    range_notation spelling = {0};
    if (!(base_is_digit(*lower) ? scan_evans : scan_fields)(lower, &spelling, err)) return false;
    if (spelling.radius < 1 || spelling.radius > CORE_MAX_RANGE)
        return base_invalid(err, "the range is from 1 to %d", CORE_MAX_RANGE);
    if (spelling.states > CORE_MAX_STATES)
        return base_invalid(err, "a rule has at most %d states", CORE_MAX_STATES);
    rule->kind = CORE_RANGE;
    rule->states = BASE_MAX((int)spelling.states, 2);
    rule->radius = (int)spelling.radius;
    rule->symmetries = CORE_MIRROR_X | CORE_MIRROR_Y | CORE_QUARTER_TURN;

    core_range *range = &rule->range;
    range->shape = spelling.shape;
    for (int dy = -rule->radius; dy <= rule->radius; dy++)
        range->cells += 2 * (uint32_t)core_range_reach(range->shape, rule->radius, dy) + 1;
    range->outcomes = calloc(range->cells + 1, 1);
    if (!range->outcomes) return base_out_of_memory(err);
    return mark_list(&spelling, CORE_SURVIVES, range, err) &&
           mark_list(&spelling, CORE_BORN, range, err) && finish(&spelling, rule, err);
}
