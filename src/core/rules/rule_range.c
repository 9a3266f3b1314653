/* The spellings of Larger than Life: Golly's, Kellie Evans's, lifelib's, and HROT's lists. */
#include <stdlib.h>
#include <string.h>

#include "base/c_locale.h"
#include "core/rule.h"

enum { MAX_NUMBER = 1000000000 };

typedef struct {
    uint64_t radius, states;
    bool counts_middle;
    bool has_middle_field;        /* or its notation implies one, which HROT's does not */
    const char *neighbourhood;    /* what follows the N */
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
        rule->has_middle_field = true;
        rule->counts_middle = scan_word(at, "1");
        return rule->counts_middle || scan_word(at, "0") || base_invalid(err, "M is 0 or 1");
    }
    if (letter == 'n') {
        /* Hexadecimal digits could be taken for other fields, so they end the rule. */
        rule->neighbourhood = *at;
        *at += **at == '@' || **at == 'w' ? strlen(*at) : **at != 0;
        return true;
    }
    *(letter == 'b' ? &rule->birth : &rule->survival) = *at;
    return skip_list(at) || base_invalid(err, "%c is followed by counts such as 34..58 or 2,5-7",
                                         letter - 'a' + 'A');
}

static bool scan_fields(const char *at, range_notation *rule, gridstep_error *err)
{
    static const char letters[] = "rcmsbn";
    /* lifelib's r5b34t45s34t58 */
    rule->has_middle_field = rule->counts_middle = !strchr(at, ',');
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
    rule->has_middle_field = rule->counts_middle = rule->is_pairs = true;
    bool ok = scan_number(&at, &rule->radius) && scan_comma(&at);
    rule->birth = at;
    ok = ok && scan_span(&at, true, span) && scan_comma(&at);
    rule->survival = at;
    return (ok && scan_span(&at, true, span) && !*at) ||
           base_invalid(err, "expected five numbers: the range, and the least and most counts for "
                             "birth and then for survival");
}

/* ---- Counts ---- */

/* The counts as they are written. */
typedef struct {
    uint8_t *outcomes;
    uint32_t highest;
} count_lists;

static bool mark_list(const range_notation *spelling, uint8_t outcome, count_lists lists,
                      gridstep_error *err)
{
    const char *at = outcome == CORE_BORN ? spelling->birth : spelling->survival;
    const char letter = outcome == CORE_BORN ? 'B' : 'S';
    uint64_t span[2];
    while (scan_span(&at, spelling->is_pairs, span)) {
        if (span[0] > span[1])
            return base_invalid(err, "%c%d..%d runs backwards", letter, (int)span[0], (int)span[1]);
        if (span[1] > lists.highest)
            return base_invalid(err, "%c goes up to %d, but the neighbourhood's count only to %u",
                                letter, (int)span[1], lists.highest);
        for (uint64_t count = span[0]; count <= span[1]; count++) lists.outcomes[count] |= outcome;
        if (spelling->is_pairs || !scan_comma(&at)) break;
    }
    return true;
}

/* Finds the next run of marked counts from span[0] on. */
static bool find_span(count_lists lists, uint8_t outcome, uint32_t span[2])
{
    while (span[0] <= lists.highest && !(lists.outcomes[span[0]] & outcome)) span[0]++;
    span[1] = span[0];
    while (span[1] < lists.highest && lists.outcomes[span[1] + 1] & outcome) span[1]++;
    return span[0] <= lists.highest;
}

static bool find_only_span(count_lists lists, uint8_t outcome, uint32_t span[2])
{
    span[0] = 0;
    return find_span(lists, outcome, span) &&
           !find_span(lists, outcome, (uint32_t[2]){span[1] + 1});
}

/* Makes the counts include the extra middle cell, and drops the two that no cell can meet. */
static void count_the_middle(core_range *range, bool counts_middle)
{
    uint8_t *outcomes = range->outcomes;
    for (uint32_t count = range->cells; !counts_middle && count > 0; count--)
        outcomes[count] = (outcomes[count] & CORE_BORN) | (outcomes[count - 1] & CORE_SURVIVES);
    outcomes[0] &= CORE_BORN;
    outcomes[range->cells] &= CORE_SURVIVES;
}

/* What becomes of a cell's opposite, among the opposites of its neighbours. */
static unsigned opposite_outcome(const core_range *range, uint32_t count)
{
    const unsigned outcome = core_range_get(range, 0, range->cells - count);
    return (outcome & CORE_BORN ? CORE_SURVIVES : 0) | (outcome & CORE_SURVIVES ? CORE_BORN : 0);
}

/* Fills in the odd steps. With a background, that is alive at odd steps, and at even ones too if a
 * full neighbourhood survives. */
static void fill_parities(core_rule *rule)
{
    enum { BOTH = CORE_BORN | CORE_SURVIVES };
    core_range *range = &rule->range;
    const bool stays_alive = core_range_get(range, 0, range->cells) & CORE_SURVIVES;
    for (uint32_t count = 0; count <= range->cells; count++)
        core_range_set(range, 1, count,
                       rule->has_background
                           ? opposite_outcome(range, count) ^ (stays_alive ? BOTH : 0)
                           : core_range_get(range, 0, count));
    for (uint32_t count = 0; rule->has_background && count <= range->cells; count++)
        core_range_set(range, 0, count,
                       stays_alive ? core_range_get(range, 1, count)
                                   : core_range_get(range, 0, count) ^ BOTH);
}

/* ---- Names ---- */

static void name_list(base_text *name, count_lists lists, uint8_t outcome, uint32_t less)
{
    const char *comma = "";
    for (uint32_t span[2] = {0}; find_span(lists, outcome, span); span[0] = span[1] + 1) {
        base_text_add(name, "%s%u", comma, span[0] - less);
        if (span[1] > span[0]) base_text_add(name, "-%u", span[1] - less);
        comma = ",";
    }
}

/* The three neighbourhoods that every version of Golly has. */
static bool is_classic(const core_range *range)
{
    return range->neighbourhood.shape <= CORE_DISC;
}

/* A classic neighbourhood gets the notation with M wherever that can say it, since Golly 3 reads no
 * other. The rest keep their notation, as in Golly 5. HROT's never counts the extra middle cell. */
static bool name_rule(const range_notation *spelling, core_neighbourhood_text read,
                      count_lists written, core_rule *rule, gridstep_error *err)
{
    core_range *range = &rule->range;
    uint32_t s[2], b[2];
    const bool has_spans = (spelling->has_middle_field || is_classic(range)) &&
                           find_only_span(written, CORE_SURVIVES, s) &&
                           find_only_span(written, CORE_BORN, b);
    if (read.has_extra_middle) count_the_middle(range, spelling->counts_middle);
    base_text name = {0};
    base_text_add(&name, "R%d,C%d,", (int)spelling->radius,
                  rule->states > 2 || (is_classic(range) && !has_spans) ? rule->states : 0);
    if (has_spans) {
        base_text_add(&name, "M%d,S%u..%u,B%u..%u", spelling->counts_middle, s[0], s[1], b[0],
                      b[1]);
    } else {
        const count_lists lists = {range->outcomes, range->cells};
        base_text_add(&name, "S");
        name_list(&name, lists, CORE_SURVIVES, read.has_extra_middle);
        base_text_add(&name, ",B");
        name_list(&name, lists, CORE_BORN, 0);
    }
    if (has_spans || range->neighbourhood.shape != CORE_SQUARE) {
        base_text_add(&name, ",N");
        for (const char *at = spelling->neighbourhood; at < read.end; at++)
            base_text_add(&name, "%c", base_toupper(*at));
    }
    return core_rule_take_name(rule, &name, err);
}

/* ---- Rules ---- */

static unsigned symmetries_of(const core_neighbourhood *n)
{
    unsigned found = n->is_triangular ? 0 : CORE_MIRROR_X | CORE_MIRROR_Y | CORE_QUARTER_TURN;
    for (int y = -n->radius; n->weights && found && y <= n->radius; y++) {
        for (int x = -n->radius; x <= n->radius; x++) {
            const int weight = core_weight_at(n, x, y);
            if (weight != core_weight_at(n, -x, y)) found &= ~(unsigned)CORE_MIRROR_X;
            if (weight != core_weight_at(n, x, -y)) found &= ~(unsigned)CORE_MIRROR_Y;
            if (weight != core_weight_at(n, -y, x)) found &= ~(unsigned)CORE_QUARTER_TURN;
        }
    }
    return found;
}

static bool read_neighbourhood(const range_notation *spelling, core_rule *rule,
                               core_neighbourhood_text *read, gridstep_error *err)
{
    core_neighbourhood *n = &rule->range.neighbourhood;
    const char *text = spelling->neighbourhood;
    if (!core_neighbourhood_parse(text, (int)spelling->radius, rule->states, n, read, err))
        return false;
    if ((*text == '@' || *text == 'w') && read->end[*read->end == ','])
        return base_invalid(err, "'%s' follows the neighbourhood, which must end the rule",
                            base_printable(read->end).text);
    rule->radius = n->radius;
    rule->symmetries = symmetries_of(n);
    rule->range.cells = core_weight_sum(n, 1) * core_max_state_weight(n);
    rule->range.lowest = -(int32_t)(core_weight_sum(n, -1) * core_max_state_weight(n));
    return true;
}

static bool read_counts(const range_notation *spelling, core_neighbourhood_text read,
                        core_rule *rule, gridstep_error *err)
{
    core_range *range = &rule->range;
    /* NW gives the middle its own weight, but Golly still lets M1 raise the limit. */
    const count_lists written = {calloc((size_t)range->cells + 2, 1),
                                 range->cells - read.has_extra_middle + spelling->counts_middle};
    range->outcomes = written.outcomes;
    if (!range->outcomes) return base_out_of_memory(err);
    if (!mark_list(spelling, CORE_SURVIVES, written, err) ||
        !mark_list(spelling, CORE_BORN, written, err) ||
        !name_rule(spelling, read, written, rule, err))
        return false;
    rule->has_background =
        rule->states == 2 && range->outcomes[0] & CORE_BORN && !is_classic(range);
    fill_parities(rule);
    return true;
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
    range_notation spelling = {.neighbourhood = "m"};
    if (!(base_is_digit(*lower) ? scan_evans : scan_fields)(lower, &spelling, err)) return false;
    if (spelling.radius < 1 || spelling.radius > CORE_MAX_RANGE)
        return base_invalid(err, "the range is from 1 to %d", CORE_MAX_RANGE);
    if (spelling.states > CORE_MAX_STATES)
        return base_invalid(err, "a rule has at most %d states", CORE_MAX_STATES);
    rule->kind = CORE_RANGE;
    rule->states = BASE_MAX((int)spelling.states, 2);
    core_neighbourhood_text read;
    return read_neighbourhood(&spelling, rule, &read, err) &&
           read_counts(&spelling, read, rule, err);
}

bool core_rule_fit_domain(const core_rule **rule, const core_domain *domain, gridstep_error *err)
{
    const core_rule *old = *rule;
    const bool is_finite = core_domain_is_finite(domain);
    if (old->kind == CORE_RANGE && old->states == 2 && is_classic(&old->range) &&
        (is_finite ? old->has_background : !core_rule_is_quiescent(old))) {
        if (!core_parse_notation(old->name, rule, err)) return false;
        core_rule_release(old);
        core_rule *fresh = (core_rule *)*rule; /* nothing else refers to it yet */
        fresh->has_background = !is_finite;
        fill_parities(fresh);
    }
    return core_rule_check_domain(*rule, domain, err);
}
