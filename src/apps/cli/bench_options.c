/* Turns the command line of `gridstep bench` into a list of cases. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "apps/cli/arguments.h"
#include "apps/cli/bench.h"
#include "apps/cli/cli.h"
#include "apps/cli/values.h"
#include "base/numbers.h"

enum { MAX_CASES = 10000, SOUP_SIDE = 4096, DEFAULT_REPEATS = 5, DEFAULT_MILLISECONDS = 150 };

typedef struct {
    bench *b;
    cli_options options;
    cli_values names, inputs; /* the operands that are named cases, and the other operands */
} request;

static bool is_case(const char *name)
{
    for (size_t i = 0; bench_case_at(i); i++)
        if (strcmp(bench_case_at(i)->name, name) == 0) return true;
    return false;
}

/* The last test finds an apgcode, or a pattern in a bundle. */
static bool is_input(const request *r, const char *name)
{
    gridstep_example example;
    for (size_t i = 0; gridstep_example_at(i, &example); i++)
        if (strcmp(example.name, name) == 0) return true;
    const gridstep_sim_params *params =
        GRIDSTEP_SIM_PARAMS(.input = name, .rule = r->options.rules.items[0]);
    return access(name, F_OK) == 0 ||
           (!base_is_dash(name) && gridstep_sim_validate(params, NULL) == GRIDSTEP_OK);
}

static bool has_own_work(const request *r)
{
    return r->inputs.count || r->options.rules.count || r->options.sizes.count ||
           r->options.sim.boundary;
}

/* Some cases have the name of an example. With --rule, --size or --boundary, such a name means the
 * example. */
static bool sort_operands(request *r, gridstep_error *err)
{
    const bool prefers_inputs = has_own_work(r);
    for (const char *const *name = r->options.operands; *name; name++) {
        const bool is_named = is_case(*name), is_own = is_input(r, *name);
        if (!is_named && !is_own)
            return base_invalid(
                err, "unknown case '%s', and no such file or example; see `gridstep bench --help`",
                *name);
        cli_values *list = is_own && (prefers_inputs || !is_named) ? &r->inputs : &r->names;
        if (!cli_values_add(list, *name, err)) return false;
    }
    return true;
}

static bool is_wanted(const request *r, const bench_case *what)
{
    for (size_t i = 0; i < r->names.count; i++)
        if (strcmp(r->names.items[i], what->name) == 0) return true;
    return !r->names.count && !has_own_work(r) && (!r->b->tunes || what->is_tuned);
}

static const char *find_conflict(const request *r)
{
    if (r->names.count && has_own_work(r))
        return "a named case has its own input, rule, size and boundary";
    if (r->options.strategies.count > 1 && !has_own_work(r))
        return "several strategies need an input, a --rule or a --size";
    if (r->b->tunes && (r->options.strategies.count || r->b->steps))
        return "--tune chooses the strategy and the steps itself";
    for (size_t i = 0; r->b->tunes && bench_case_at(i); i++) {
        const bench_case *what = bench_case_at(i);
        if (is_wanted(r, what) &&
            (what->kind >= BENCH_SOUP_RATE || what->members || what->strategy))
            return "--tune is for the cases that step one grid with any strategy";
    }
    return NULL;
}

static void add(bench *b, const bench_case *what, const bench_result **first)
{
    bench_result *r = &b->results[b->count++];
    r->trial = (bench_trial){.what = *what,
                             .device = b->device,
                             .strategy = b->strategy,
                             .steps = b->steps,
                             .seconds = b->seconds};
    r->first = *first;
    if (!what->is_compared) *first = r;
}

static void add_named(const request *r)
{
    const bench_result *first = NULL;
    for (size_t i = 0; bench_case_at(i); i++) {
        if (!bench_case_at(i)->is_compared) first = NULL;
        if (is_wanted(r, bench_case_at(i))) add(r->b, bench_case_at(i), &first);
    }
}

/* Treats *index as a mixed-radix number: removes its lowest digit, and returns the value that the
 * digit selects, or NULL if there are no values. */
static const char *choose(const cli_values *values, size_t *index)
{
    const size_t count = BASE_MAX(values->count, 1), digit = *index % count;
    *index /= count;
    return values->items[digit];
}

/* Adds every combination of the user's values. Cases with the same input and size are related. */
static void add_own(const request *r, size_t count)
{
    const size_t related =
        BASE_MAX(r->options.strategies.count, 1) * BASE_MAX(r->options.rules.count, 1);
    const bench_result *first = NULL;
    for (size_t i = 0; i < count; i++) {
        size_t index = i;
        bench_case what = {.is_compared = i % related, .boundary = r->options.sim.boundary};
        what.strategy = choose(&r->options.strategies, &index);
        what.rule = choose(&r->options.rules, &index);
        const char *size = choose(&r->options.sizes, &index);
        what.input = choose(&r->inputs, &index);
        what.name = what.input ? what.input : "soup";
        if (!what.input && !what.rule) what.rule = "B3/S23";
        if (!what.input && !strchr(what.rule, ':')) what.size[0] = SOUP_SIDE;
        if (size) cli_parse_size(size, what.size, &(gridstep_error){0});
        if (!what.is_compared) first = NULL;
        add(r->b, &what, &first);
    }
}

static bool list_cases(request *r, gridstep_error *err)
{
    const cli_options *o = &r->options;
    bench *b = r->b;
    *b = (bench){
        .device = o->sim.device ? o->sim.device : getenv("GRIDSTEP_DEVICE"),
        .strategy = o->strategies.count == 1 ? o->sim.strategy : "auto",
        .repeats = o->repeats ? o->repeats : DEFAULT_REPEATS,
        .steps = o->steps,
        .seconds = (double)(o->milliseconds ? o->milliseconds : DEFAULT_MILLISECONDS) / 1000,
        .json = o->json,
        .tunes = o->tune,
    };
    if (!b->device) b->device = "auto";
    if (!sort_operands(r, err)) return false;
    const char *conflict = find_conflict(r);
    if (conflict) return base_invalid(err, "%s", conflict);
    b->has_names = r->names.count;

    size_t count = BASE_MAX(r->inputs.count, 1) * BASE_MAX(r->options.sizes.count, 1) *
                   BASE_MAX(r->options.rules.count, 1) * BASE_MAX(r->options.strategies.count, 1);
    if (count > MAX_CASES)
        return base_invalid(err, "that makes %zu cases; the limit is %d", count, MAX_CASES);
    while (!has_own_work(r) && bench_case_at(count)) count++;
    b->results = calloc(count, sizeof *b->results);
    if (!b->results) return base_out_of_memory(err);
    if (has_own_work(r))
        add_own(r, count);
    else
        add_named(r);
    for (size_t i = 0; i < b->count; i++) {
        bench_trial *trial = &b->results[i].trial;
        if (!trial->what.write_text) continue;
        trial->what.write_text(&trial->text);
        if (!base_text_ok(&trial->text, err)) return false;
        trial->what.text = trial->text.data;
    }
    return true;
}

bool bench_parse(int argc, char **argv, bench *b, gridstep_error *err)
{
    *b = (bench){0};
    request r = {.b = b};
    const bool ok =
        cli_options_parse(CLI_BENCH, argc, argv, &r.options, err) && list_cases(&r, err);
    cli_options_free(&r.options);
    return ok;
}
