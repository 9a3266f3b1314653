/* The names that a template gets in the course of a run or a sweep. There may be 10^20 of them, so
 * they are reasoned about, and listed only where that does not settle the question. */
#ifndef CLI_NAME_SET_H
#define CLI_NAME_SET_H

#include "apps/cli/names.h"

typedef struct {
    uint64_t first, last;
} cli_step_range;

/* When each member writes: at the multiples of `every` in its range, and at the last step. Members
 * with one input follow each other, and share their range. A run has one input and one member. */
typedef struct {
    uint64_t every; /* or 0 */
    uint64_t input_count, members_per_input;
    cli_step_range *ranges; /* by input */
} cli_schedule;

typedef struct {
    cli_template name;
    const cli_schedule *schedule;
    const bool *is_written; /* by input, since models differ in their fields; NULL if for all */
    bool has_steps;         /* without {step}, each member has one name, with step 0 */
    cli_numbers low, high;  /* only the numbers within these count */
} cli_name_set;

/* Moves *at on to the first numbers of the set that are not before it, by index and then by step.
 * False if there are none. To list a set, start at {0} and add 1 to the step each time. */
bool cli_name_set_seek(const cli_name_set *set, cli_numbers *at);

bool cli_name_set_has(const cli_name_set *set, cli_numbers numbers);

/* The numbers of one of its longest names. It must have a name. */
cli_numbers cli_name_set_longest(const cli_name_set *set);

/* Whether `text` is one of its names, and with which numbers. */
bool cli_name_set_find(const cli_name_set *set, const char *text, cli_numbers *numbers);

typedef enum {
    CLI_NAMES_DIFFER,
    CLI_NAMES_REPEAT,
    CLI_NAMES_UNDECIDED /* two sets are so alike and so large that it would take too long to tell */
} cli_names_verdict;

typedef struct {
    cli_names_verdict verdict;
    size_t sets[2]; /* which may be the same */
    cli_numbers numbers[2];
} cli_names_repeat;

/* Looks for a name that occurs twice, in one set or in two. */
bool cli_name_sets_compare(const cli_name_set *sets, size_t count, cli_names_repeat *repeat,
                           gridstep_error *err);

#endif
