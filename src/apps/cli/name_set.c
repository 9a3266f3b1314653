/* Two names can be equal only if their numbers have digits in the same places. So each set is cut
 * into subsets in which the index has one count of digits, and the step another. Within a subset,
 * different numbers give different names, and every name lies, character by character, between that
 * of its smallest numbers (such as "c10-100.png") and that of its largest ("c99-999.png"). Only
 * subsets whose bounds overlap can share a name, and with a separator between numbers few do. */
#include "apps/cli/name_set.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/numbers.h"

/* The work that a comparison may take, which is about a second. Comparing bounds counts as 1. */
enum { MAX_WORK = 1 << 28, WORK_FOR_A_NAME = 1 << 7 };

/* ---- One set ---- */

/* The first step from `from` on at which this input's members write, or UINT64_MAX. */
static uint64_t next_step(const cli_name_set *set, uint64_t input, uint64_t from)
{
    if (set->is_written && !set->is_written[input]) return UINT64_MAX;
    if (!set->has_steps) return from ? UINT64_MAX : 0;
    const cli_step_range range = set->schedule->ranges[input];
    const uint64_t every = set->schedule->every;
    from = BASE_MAX(from, BASE_MAX(range.first, set->low.step));
    if (from > range.last) return UINT64_MAX;
    const uint64_t step = every ? BASE_MIN(base_round_up(from, every), range.last) : range.last;
    return step <= set->high.step ? step : UINT64_MAX;
}

bool cli_name_set_seek(const cli_name_set *set, cli_numbers *at)
{
    const uint64_t per_input = set->schedule->members_per_input;
    if (at->index < set->low.index) *at = (cli_numbers){.index = set->low.index};
    while (at->index <= set->high.index) {
        const uint64_t input = at->index / per_input, step = next_step(set, input, at->step);
        if (step != UINT64_MAX) {
            at->step = step;
            return true;
        }
        /* If one member has no step at all, neither have the others with its input. */
        *at = (cli_numbers){.index = at->step ? at->index + 1 : (input + 1) * per_input};
    }
    return false;
}

bool cli_name_set_has(const cli_name_set *set, cli_numbers numbers)
{
    return numbers.index >= set->low.index && numbers.index <= set->high.index &&
           next_step(set, numbers.index / set->schedule->members_per_input, numbers.step) ==
               numbers.step;
}

static bool accept_member(const void *set, cli_numbers numbers)
{
    return cli_name_set_has(set, numbers);
}

bool cli_name_set_find(const cli_name_set *set, const char *text, cli_numbers *numbers)
{
    *numbers = set->low;
    return cli_template_match(set->name, text, accept_member, set, numbers);
}

static size_t length_of(const cli_name_set *set, cli_numbers numbers)
{
    base_text name = {0};
    cli_template_fill(set->name, numbers, &name);
    const size_t length = name.length;
    base_text_free(&name);
    return length;
}

cli_numbers cli_name_set_longest(const cli_name_set *set)
{
    const cli_schedule *schedule = set->schedule;
    cli_numbers best = {0};
    size_t longest = 0;
    for (cli_numbers at = {0}; cli_name_set_seek(set, &at);) {
        const uint64_t input = at.index / schedule->members_per_input;
        const cli_numbers last = {
            .index = BASE_MIN((input + 1) * schedule->members_per_input - 1, set->high.index),
            .step = set->has_steps ? BASE_MIN(schedule->ranges[input].last, set->high.step) : 0};
        const size_t length = length_of(set, last);
        if (length >= longest) best = last;
        longest = BASE_MAX(longest, length);
        at = (cli_numbers){.index = last.index + 1};
    }
    return best;
}

/* ---- Subsets ---- */

typedef struct {
    size_t set;
    cli_numbers low, high;
    char *min_name, *max_name; /* the bounds of its names */
} subset;

typedef struct {
    const cli_name_set *sets;
    subset *subsets;
    size_t count, capacity;
    uint64_t work;
} comparison;

/* The greatest number with as many digits. 0 stands alone, as no other number starts with it. */
static uint64_t with_all_nines(uint64_t number)
{
    uint64_t nines = 0;
    while (nines < number) nines = 10 * nines + 9;
    return nines;
}

static cli_name_set set_of(const comparison *c, const subset *s)
{
    cli_name_set set = c->sets[s->set];
    set.low = s->low;
    set.high = s->high;
    return set;
}

static char *name_of(cli_template name, cli_numbers numbers)
{
    base_text text = {0};
    cli_template_fill(name, numbers, &text);
    if (text.failed) base_text_free(&text);
    return text.data;
}

/* A range is widened to all the numbers with as many digits, so that each digit is within bounds.
 */
static uint64_t widen_down(uint64_t low, uint64_t high)
{
    return low == high ? low : with_all_nines(low) / 10 + 1;
}

static uint64_t widen_up(uint64_t low, uint64_t high)
{
    return low == high ? high : with_all_nines(high);
}

static bool add_subset(comparison *c, subset s, gridstep_error *err)
{
    const cli_name_set set = set_of(c, &s);
    if (!cli_name_set_seek(&set, &(cli_numbers){0})) return true;
    subset *subsets = base_grow(c->subsets, &c->capacity, c->count + 1, sizeof s);
    if (!subsets) return base_out_of_memory(err);
    c->subsets = subsets;
    s.min_name = name_of(set.name, (cli_numbers){.index = widen_down(s.low.index, s.high.index),
                                                 .step = widen_down(s.low.step, s.high.step)});
    s.max_name = name_of(set.name, (cli_numbers){.index = widen_up(s.low.index, s.high.index),
                                                 .step = widen_up(s.low.step, s.high.step)});
    subsets[c->count++] = s;
    return (s.min_name && s.max_name) || base_out_of_memory(err);
}

static bool add_subsets(comparison *c, size_t number, gridstep_error *err)
{
    const cli_numbers low = c->sets[number].low, high = c->sets[number].high;
    subset s = {.set = number};
    for (s.low.index = low.index; s.low.index <= high.index; s.low.index = s.high.index + 1) {
        s.high.index = BASE_MIN(with_all_nines(s.low.index), high.index);
        for (s.low.step = low.step; s.low.step <= high.step; s.low.step = s.high.step + 1) {
            s.high.step = BASE_MIN(with_all_nines(s.low.step), high.step);
            if (!add_subset(c, s, err)) return false;
        }
    }
    return true;
}

/* ---- Comparing ---- */

/* As strcmp, but with all digits alike. */
static int compare_but_for_digits(const char *a, const char *b)
{
    for (;; a++, b++) {
        const int x = base_is_digit(*a) ? '0' : (unsigned char)*a;
        const int y = base_is_digit(*b) ? '0' : (unsigned char)*b;
        if (x != y || !x) return x - y;
    }
}

static int by_min_name(const void *first, const void *second)
{
    const subset *a = first, *b = second;
    int order = compare_but_for_digits(a->min_name, b->min_name);
    if (!order) order = strcmp(a->min_name, b->min_name);
    return order ? order : (a->set > b->set) - (a->set < b->set);
}

static bool bounds_overlap(const subset *a, const subset *b)
{
    for (size_t i = 0; a->min_name[i]; i++)
        if (a->min_name[i] > b->max_name[i] || b->min_name[i] > a->max_name[i]) return false;
    return true;
}

/* Looks for each subset's names in the other. It alternates between them, so that it ends when the
 * smaller does. */
static bool search(comparison *c, const subset *a, const subset *b, cli_names_repeat *repeat,
                   gridstep_error *err)
{
    const cli_name_set sets[2] = {set_of(c, a), set_of(c, b)};
    cli_numbers at[2] = {{0}};
    for (int side = 0; c->work < MAX_WORK && cli_name_set_seek(&sets[side], &at[side]);
         side = !side) {
        char *name = name_of(sets[side].name, at[side]);
        if (!name) return base_out_of_memory(err);
        repeat->numbers[side] = at[side];
        const bool is_in_both = cli_name_set_find(&sets[!side], name, &repeat->numbers[!side]);
        free(name);
        if (is_in_both) {
            repeat->verdict = CLI_NAMES_REPEAT;
            break;
        }
        c->work += WORK_FOR_A_NAME;
        at[side].step++;
    }
    return true;
}

static bool compare_subsets(comparison *c, cli_names_repeat *repeat, gridstep_error *err)
{
    qsort(c->subsets, c->count, sizeof *c->subsets, by_min_name);
    const subset *const end = c->subsets + c->count;
    for (const subset *a = c->subsets; a < end; a++) {
        for (const subset *b = a + 1;
             b < end && compare_but_for_digits(a->min_name, b->min_name) == 0 &&
             strcmp(b->min_name, a->max_name) <= 0;
             b++) {
            repeat->sets[0] = a->set;
            repeat->sets[1] = b->set;
            if (bounds_overlap(a, b) && !search(c, a, b, repeat, err)) return false;
            if (!repeat->verdict && ++c->work >= MAX_WORK) repeat->verdict = CLI_NAMES_UNDECIDED;
            if (repeat->verdict) return true;
        }
    }
    return true;
}

bool cli_name_sets_compare(const cli_name_set *sets, size_t count, cli_names_repeat *repeat,
                           gridstep_error *err)
{
    *repeat = (cli_names_repeat){.verdict = CLI_NAMES_DIFFER};
    comparison c = {.sets = sets};
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) ok = add_subsets(&c, i, err);
    ok = ok && (!c.count || compare_subsets(&c, repeat, err));
    for (size_t i = 0; i < c.count; i++) {
        free(c.subsets[i].min_name);
        free(c.subsets[i].max_name);
    }
    free(c.subsets);
    return ok;
}
