/* Turns the command line of `gridstep bench` into a list of cases. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "apps/cli/arguments.h"
#include "apps/cli/bench.h"
#include "apps/cli/cli.h"
#include "apps/cli/options.h"
#include "base/numbers.h"

enum { MAX_CASES = 10000, SOUP_SIDE = 4096 };

typedef struct {
    bench *b;
    cli_settings operands, names, inputs, rules, sizes, strategies;
    const char *boundary;
} request;

enum {
    REPEATS = CLI_FIRST_OPTION,
    STEPS,
    MILLISECONDS,
    RULE,
    SIZE,
    BOUNDARY,
    DEVICE,
    STRATEGY,
    TUNE,
    JSON
};

static bool is_case(const char *name)
{
    for (size_t i = 0; bench_case_at(i); i++)
        if (strcmp(bench_case_at(i)->name, name) == 0) return true;
    return false;
}

static bool is_input(const char *name)
{
    gridstep_example example;
    for (size_t i = 0; gridstep_example_at(i, &example); i++)
        if (strcmp(example.name, name) == 0) return true;
    return access(name, F_OK) == 0;
}

static bool take(void *context, int code, const char *value, gridstep_error *err)
{
    request *r = context;
    bench *b = r->b;
    uint64_t number[3];
    switch (code) {
    case CLI_OPERAND: return cli_add_setting(&r->operands, value, err);
    case REPEATS: return cli_parse_count(value, 1, BENCH_MAX_REPEATS, &b->repeats, err);
    case STEPS: return cli_parse_count(value, 1, INT64_MAX, &b->steps, err);
    case MILLISECONDS:
        if (!cli_parse_count(value, 1, 60000, number, err)) return false;
        b->seconds = (double)number[0] / 1000;
        return true;
    case RULE: return cli_add_setting(&r->rules, value, err);
    case SIZE: return cli_parse_size(value, number, err) && cli_add_setting(&r->sizes, value, err);
    case STRATEGY: return cli_add_setting(&r->strategies, value, err);
    case BOUNDARY: r->boundary = value; return true;
    case DEVICE: b->device = value; return true;
    case TUNE: b->tunes = true; return true;
    default: b->json = true; return true;
    }
}

static bool has_own_work(const request *r)
{
    return r->inputs.count || r->rules.count || r->sizes.count || r->boundary;
}

/* Some cases are named as their examples are. An option that says how to run one means the latter.
 */
static bool sort_operands(request *r, gridstep_error *err)
{
    const bool prefers_inputs = has_own_work(r);
    for (const char *const *name = r->operands.items; *name; name++) {
        const bool is_named = is_case(*name), is_own = is_input(*name);
        if (!is_named && !is_own)
            return base_invalid(
                err, "unknown case '%s', and no such file or example; see `gridstep bench --help`",
                *name);
        cli_add_setting(is_own && (prefers_inputs || !is_named) ? &r->inputs : &r->names, *name,
                        err);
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
    if (r->strategies.count > 1 && !has_own_work(r))
        return "several strategies need an input, a --rule or a --size";
    if (r->b->tunes && (r->strategies.count || r->b->steps))
        return "--tune chooses the strategy and the steps itself";
    for (size_t i = 0; r->b->tunes && bench_case_at(i); i++) {
        const bench_case *what = bench_case_at(i);
        if (is_wanted(r, what) &&
            (what->kind >= BENCH_WALL_TIME || what->members || what->strategy))
            return "--tune is for the cases that step one grid with any strategy";
    }
    return NULL;
}

static void add(bench *b, const bench_case *what, const bench_result **first)
{
    bench_result *r = &b->results[b->count++];
    r->trial = (bench_trial){*what, b->device, b->strategy, b->steps, b->seconds};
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

/* The choice that the lowest digit of *index makes, or NULL if there are none. */
static const char *choose(const cli_settings *values, size_t *index)
{
    const size_t count = BASE_MAX(values->count, 1), digit = *index % count;
    *index /= count;
    return values->items[digit];
}

/* Those of one input and size are related. */
static void add_own(const request *r, size_t count)
{
    const size_t related = BASE_MAX(r->strategies.count, 1) * BASE_MAX(r->rules.count, 1);
    const bench_result *first = NULL;
    for (size_t i = 0; i < count; i++) {
        size_t index = i;
        bench_case what = {.is_compared = i % related, .boundary = r->boundary};
        what.strategy = choose(&r->strategies, &index);
        what.rule = choose(&r->rules, &index);
        const char *size = choose(&r->sizes, &index);
        what.input = choose(&r->inputs, &index);
        what.name = what.input ? what.input : "soup";
        if (!what.input && !what.rule) what.rule = "B3/S23";
        if (!what.input && !strchr(what.rule, ':')) what.size[0] = SOUP_SIDE;
        if (size) cli_parse_size(size, what.size, &(gridstep_error){0});
        if (!what.is_compared) first = NULL;
        add(r->b, &what, &first);
    }
}

bool bench_parse(int argc, char **argv, bench *b, gridstep_error *err)
{
    static const struct option known[] = {
        {"repeats", required_argument, NULL, REPEATS},
        {"steps", required_argument, NULL, STEPS},
        {"milliseconds", required_argument, NULL, MILLISECONDS},
        {"rule", required_argument, NULL, RULE},
        {"size", required_argument, NULL, SIZE},
        {"boundary", required_argument, NULL, BOUNDARY},
        {"device", required_argument, NULL, DEVICE},
        {"strategy", required_argument, NULL, STRATEGY},
        {"tune", no_argument, NULL, TUNE},
        {"json", no_argument, NULL, JSON},
        {0},
    };
    *b = (bench){.repeats = 5, .seconds = 0.15};
    request r = {b};
    if (!cli_parse(argc, argv, known, take, &r, err) || !sort_operands(&r, err)) return false;
    const char *conflict = find_conflict(&r);
    if (conflict) return base_invalid(err, "%s", conflict);
    if (!b->device) b->device = getenv("GRIDSTEP_DEVICE");
    if (!b->device) b->device = "auto";
    b->strategy = r.strategies.count == 1 ? r.strategies.items[0] : "auto";
    b->has_names = r.names.count;

    size_t count = BASE_MAX(r.inputs.count, 1) * BASE_MAX(r.sizes.count, 1) *
                   BASE_MAX(r.rules.count, 1) * BASE_MAX(r.strategies.count, 1);
    if (count > MAX_CASES)
        return base_invalid(err, "that makes %zu cases; the limit is %d", count, MAX_CASES);
    while (!has_own_work(&r) && bench_case_at(count)) count++;
    b->results = calloc(count, sizeof *b->results);
    if (!b->results) return base_out_of_memory(err);
    if (has_own_work(&r))
        add_own(&r, count);
    else
        add_named(&r);
    return true;
}
