#include "cli/options.h"

#include <string.h>

#include "cli/arguments.h"
#include "cli/cli.h"

enum {
    STEPS = CLI_FIRST_OPTION,
    UNTIL,
    RULE,
    SIZE,
    BOUNDARY,
    SOUP,
    SOUP_SIZE,
    SEED,
    SET,
    INIT,
    EVERY,
    REGION,
    SCALE,
    FIELD,
    RANGE,
    SLICE,
    STATS,
    STATS_EVERY,
    DEVICE,
    STRATEGY,
    VERIFY,
    JSON
};

static const struct option known[] = {
    {"steps", required_argument, NULL, STEPS},
    {"until", required_argument, NULL, UNTIL},
    {"rule", required_argument, NULL, RULE},
    {"size", required_argument, NULL, SIZE},
    {"boundary", required_argument, NULL, BOUNDARY},
    {"soup", required_argument, NULL, SOUP},
    {"soup-size", required_argument, NULL, SOUP_SIZE},
    {"seed", required_argument, NULL, SEED},
    {"set", required_argument, NULL, SET},
    {"init", required_argument, NULL, INIT},
    {"output", required_argument, NULL, 'o'},
    {"every", required_argument, NULL, EVERY},
    {"region", required_argument, NULL, REGION},
    {"scale", required_argument, NULL, SCALE},
    {"field", required_argument, NULL, FIELD},
    {"range", required_argument, NULL, RANGE},
    {"slice", required_argument, NULL, SLICE},
    {"stats", required_argument, NULL, STATS},
    {"stats-every", required_argument, NULL, STATS_EVERY},
    {"device", required_argument, NULL, DEVICE},
    {"strategy", required_argument, NULL, STRATEGY},
    {"verify", no_argument, NULL, VERIFY},
    {"json", no_argument, NULL, JSON},
    {0},
};

static bool add_setting(cli_settings *settings, const char *value, gridstep_error *err)
{
    if (settings->count == CLI_MOST_SETTINGS)
        return base_invalid(err, "it can be given at most %d times", CLI_MOST_SETTINGS);
    settings->items[settings->count++] = value;
    return true;
}

static bool take(void *context, int code, const char *value, gridstep_error *err)
{
    cli_options *o = context;
    switch (code) {
    case CLI_OPERAND:
        if (o->sim.input)
            return base_invalid(err, "two inputs, '%s' and '%s'; is an option missing?",
                                o->sim.input, value);
        o->sim.input = value;
        return true;
    case 'o':
        if (o->output_count == CLI_MOST_OUTPUTS)
            return base_invalid(err, "a run is limited to %d outputs", CLI_MOST_OUTPUTS);
        o->outputs[o->output_count++] = value;
        return true;
    case STEPS: o->has_steps = true; return cli_parse_count(value, 0, INT64_MAX, &o->steps, err);
    case UNTIL: o->has_until = true; return cli_parse_count(value, 0, INT64_MAX, &o->until, err);
    case SOUP: o->has_soup = true; return cli_parse_share(value, &o->sim.soup, err);
    case SIZE: return cli_parse_size(value, o->sim.size, err);
    case SOUP_SIZE: return cli_parse_size(value, o->sim.soup_size, err);
    case SEED: return cli_parse_count(value, 0, UINT64_MAX, &o->sim.seed, err);
    case EVERY: return cli_parse_count(value, 1, INT64_MAX, &o->every, err);
    case STATS_EVERY: return cli_parse_count(value, 1, INT64_MAX, &o->stats_every, err);
    case SCALE: return cli_parse_count(value, 1, 1024, &o->save.scale, err);
    case REGION: return cli_parse_region(value, &o->region, err);
    case RANGE: return cli_parse_range(value, o->save.range, err);
    case SET: return add_setting(&o->set, value, err);
    case INIT: return add_setting(&o->init, value, err);
    case FIELD: o->save.field = value; return true;
    case SLICE: o->save.slice = value; return true;
    case RULE: o->sim.rule = value; return true;
    case BOUNDARY: o->sim.boundary = value; return true;
    case STATS: o->stats = value; return true;
    case DEVICE: o->sim.device = value; return true;
    case STRATEGY: o->sim.strategy = value; return true;
    case VERIFY: o->verify = true; return true;
    default: o->json = true; return true;
    }
}

static int count_printed(const cli_options *o)
{
    int count = o->stats && strcmp(o->stats, "-") == 0;
    for (size_t i = 0; i < o->output_count; i++) count += strcmp(o->outputs[i], "-") == 0;
    return count;
}

static const char *find_conflict(const cli_options *o)
{
    if (!o->sim.input && !o->has_soup)
        return "nothing to run: name a file or a built-in example, or give --soup";
    if (o->sim.input && o->has_soup) return "start from either an input or --soup, not both";
    if (o->sim.soup_size[0] && !o->has_soup) return "--soup-size needs --soup";
    if (!o->has_steps && !o->has_until) return "say how far to run, with --steps N or --until N";
    if (o->has_steps && o->has_until) return "give either --steps or --until, not both";
    if (o->stats_every && !o->stats) return "--stats-every needs --stats";
    if (count_printed(o) + o->json > 1)
        return "only one of -o -, --stats - and --json can have standard output";
    return NULL;
}

bool cli_options_parse(int argc, char **argv, cli_options *options, gridstep_error *err)
{
    *options = (cli_options){
        .sim = *GRIDSTEP_SIM_PARAMS(.on_warning = cli_warn, .set = options->set.items,
                                    .init = options->init.items),
        .save.struct_size = sizeof options->save,
    };
    if (!cli_parse(argc, argv, known, take, options, err)) return false;
    const char *conflict = find_conflict(options);
    if (conflict) return base_invalid(err, "%s", conflict);
    options->sim.device = cli_device_choice(options->sim.device);
    options->prints_data = count_printed(options) > 0;
    if (options->stats && !options->stats_every)
        options->stats_every = options->every ? options->every : 1;
    return true;
}
