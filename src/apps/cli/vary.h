/* One --vary NAME=VALUES. A value is always a text, so a member gets what the table shows. */
#ifndef CLI_VARY_H
#define CLI_VARY_H

#include "base/text.h"

#define CLI_MAX_MEMBERS UINT64_C(100000000)

typedef enum {
    CLI_VARY_PARAMETER,
    CLI_VARY_SEED,
    CLI_VARY_SOUP,
    CLI_VARY_SIZE,
    CLI_VARY_RULE, /* from here on, values are names, and have no ranges */
    CLI_VARY_INIT,
    CLI_VARY_INPUT /* the operands, which vary like the rest */
} cli_vary_kind;

typedef struct {
    const char *text;
    uint64_t line; /* in the file */
} cli_value;

/* Start it as {0}, and end with cli_vary_free. */
typedef struct {
    cli_vary_kind kind;
    char *name;
    const char *target; /* the name without "init." or "set." */
    uint64_t count;

    cli_value *list;  /* NULL for a range, whose values are worked out as they are needed */
    char *storage;    /* of the list's texts */
    const char *path; /* of the file that the list came from, or NULL */
    const char *file; /* its name in messages */
    bool is_whole;    /* A..B */
    long double low, high;
} cli_vary;

/* Borrows `text`. Every value is checked, as far as can be done without the model or the rule. */
bool cli_vary_parse(const char *text, cli_vary *vary, gridstep_error *err);
bool cli_vary_of_inputs(const char *const *inputs, size_t count, cli_vary *vary,
                        gridstep_error *err);

/* The result may lie in *scratch. */
const char *cli_vary_value(const cli_vary *vary, uint64_t index, base_str *scratch);

/* Puts a seed, a density, a size or a rule in its place, and ignores the other kinds. */
bool cli_vary_apply(const cli_vary *vary, const char *value, gridstep_sim_params *params,
                    gridstep_error *err);

void cli_vary_free(cli_vary *vary);

#endif
