#include "apps/cli/options.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "apps/cli/arguments.h"
#include "apps/cli/cli.h"
#include "gridstep_regression.h"

enum {
    STEPS = CLI_FIRST_OPTION,
    UNTIL,
    RULE,
    RULES_DIR,
    SIZE,
    BOUNDARY,
    CROP,
    SOUP,
    SOUP_SIZE,
    SEED,
    SET,
    INIT,
    EVERY,
    REGION,
    SCALE,
    PALETTE,
    FPS,
    FIELD,
    RANGE,
    SLICE,
    STATS,
    STATS_EVERY,
    DEVICE,
    STRATEGY,
    VERIFY,
    PROFILE,
    JSON,
    PAUSED, /* these two are for a window */
    QUIT,
    VARY, /* this and the rest are for a sweep */
    TABLE,
    SHEET,
    MEMORY
};

static const struct option known[] = {
    {"steps", required_argument, NULL, STEPS},
    {"until", required_argument, NULL, UNTIL},
    {"rule", required_argument, NULL, RULE},
    {"rules-dir", required_argument, NULL, RULES_DIR},
    {"size", required_argument, NULL, SIZE},
    {"boundary", required_argument, NULL, BOUNDARY},
    {"crop", no_argument, NULL, CROP},
    {"soup", required_argument, NULL, SOUP},
    {"soup-size", required_argument, NULL, SOUP_SIZE},
    {"seed", required_argument, NULL, SEED},
    {"set", required_argument, NULL, SET},
    {"init", required_argument, NULL, INIT},
    {"output", required_argument, NULL, 'o'},
    {"every", required_argument, NULL, EVERY},
    {"region", required_argument, NULL, REGION},
    {"scale", required_argument, NULL, SCALE},
    {"palette", required_argument, NULL, PALETTE},
    {"fps", required_argument, NULL, FPS},
    {"field", required_argument, NULL, FIELD},
    {"range", required_argument, NULL, RANGE},
    {"slice", required_argument, NULL, SLICE},
    {"stats", required_argument, NULL, STATS},
    {"stats-every", required_argument, NULL, STATS_EVERY},
    {"device", required_argument, NULL, DEVICE},
    {"strategy", required_argument, NULL, STRATEGY},
    {"verify", no_argument, NULL, VERIFY},
    {"profile", no_argument, NULL, PROFILE},
    {"json", no_argument, NULL, JSON},
    {"paused", no_argument, NULL, PAUSED},
    {"quit", no_argument, NULL, QUIT},
    {"vary", required_argument, NULL, VARY},
    {"table", required_argument, NULL, TABLE},
    {"sheet", required_argument, NULL, SHEET},
    {"memory", required_argument, NULL, MEMORY},
    {0},
};

bool cli_add_setting(cli_settings *settings, const char *value, gridstep_error *err)
{
    if (settings->count == CLI_MAX_SETTINGS)
        return base_invalid(err, "it can be given at most %d times", CLI_MAX_SETTINGS);
    settings->items[settings->count++] = value;
    return true;
}

static bool add_input(cli_options *o, const char *input, gridstep_error *err)
{
    if (o->input_count && !o->is_sweep)
        return base_invalid(err,
                            "two inputs, '%s' and '%s'; is an option missing? `gridstep sweep` "
                            "takes several",
                            o->sim.input, input);
    o->inputs[o->input_count++] = input;
    o->sim.input = o->inputs[0];
    return true;
}

/* Each of the folders may itself be a list, as $GRIDSTEP_RULES is. */
bool cli_add_rules_dir(base_text *folders, const char *folder, gridstep_error *err)
{
    struct stat info;
    if (!strchr(folder, ':') && (stat(folder, &info) != 0 || !S_ISDIR(info.st_mode)))
        return base_invalid(err, "'%s' is not a folder", folder);
    base_text_add(folders, "%s%s", folders->length ? ":" : "", folder);
    return base_text_ok(folders, err);
}

static bool take(void *context, int code, const char *value, gridstep_error *err)
{
    cli_options *o = context;
    if (code >= VARY && !o->is_sweep) return base_invalid(err, "it is for `gridstep sweep`");
    if ((code == PAUSED || code == QUIT) && !o->is_view)
        return base_invalid(err, "it is for `gridstep view`");
    switch (code) {
    case CLI_OPERAND: return add_input(o, value, err);
    case 'o':
        if (o->output_count == CLI_MAX_OUTPUTS)
            return base_invalid(err, "a run is limited to %d outputs", CLI_MAX_OUTPUTS);
        o->outputs[o->output_count++] = value;
        return true;
    case STEPS: o->has_steps = true; return cli_parse_count(value, 0, INT64_MAX, &o->steps, err);
    case UNTIL: o->has_until = true; return cli_parse_count(value, 0, INT64_MAX, &o->until, err);
    case SOUP: o->has_soup = true; return cli_parse_share(value, &o->sim.soup, err);
    case SIZE: return cli_parse_size(value, o->sim.size, err);
    case SOUP_SIZE: return cli_parse_size(value, o->sim.soup_size, err);
    case SEED:
        o->sim.has_seed = true;
        return cli_parse_count(value, 0, UINT64_MAX, &o->sim.seed, err);
    case EVERY: return cli_parse_count(value, 1, INT64_MAX, &o->every, err);
    case STATS_EVERY: return cli_parse_count(value, 1, INT64_MAX, &o->stats_every, err);
    case SCALE: return cli_parse_count(value, 1, 1024, &o->save.scale, err);
    case FPS: return cli_parse_count(value, 1, 240, &o->fps, err);
    case REGION: return cli_parse_region(value, &o->region, err);
    case RANGE: return cli_parse_range(value, o->save.range, err);
    case SET: return cli_add_setting(&o->set, value, err);
    case INIT: return cli_add_setting(&o->init, value, err);
    case VARY:
        o->has_soup |= base_starts_with(value, "soup=");
        return cli_add_setting(&o->vary, value, err);
    case MEMORY: return cli_parse_bytes(value, &o->memory, err);
    case RULES_DIR: return cli_add_rules_dir(&o->rules_dir, value, err);
    case TABLE: o->table = value; return true;
    case SHEET: o->sheet = value; return true;
    case PROFILE: o->profile = true; return true;
    case FIELD: o->save.field = value; return true;
    case PALETTE: o->save.palette = value; return true;
    case SLICE: o->save.slice = value; return true;
    case RULE: o->sim.rule = value; return true;
    case BOUNDARY: o->sim.boundary = value; return true;
    case CROP: o->sim.crop = true; return true;
    case STATS: o->stats = value; return true;
    case DEVICE: o->sim.device = value; return true;
    case STRATEGY: o->sim.strategy = value; return true;
    case PAUSED: o->paused = true; return true;
    case QUIT: o->quit = true; return true;
    case VERIFY: o->verify = true; return true;
    default: o->json = true; return true;
    }
}

static int count_printed(const cli_options *o)
{
    int count = base_is_dash(o->stats) + base_is_dash(o->table);
    for (size_t i = 0; i < o->output_count; i++) count += base_is_dash(o->outputs[i]);
    return count;
}

static const char *find_conflict(const cli_options *o)
{
    if (!o->sim.input && !o->has_soup && !o->is_view)
        return "nothing to run: name a file or a built-in example, or give --soup";
    if (o->sim.input && o->has_soup) return "start from either an input or --soup, not both";
    if (o->sim.soup_size[0] && !o->has_soup) return "--soup-size needs --soup";
    if (!o->has_steps && !o->has_until && (!o->is_view || o->quit))
        return "say how far to run, with --steps N or --until N";
    if (o->has_steps && o->has_until) return "give either --steps or --until, not both";
    if (o->stats_every && !o->stats) return "--stats-every needs --stats";
    if (base_is_dash(o->table) && o->json)
        return "only one of --table - and --json can have standard output";
    if (!o->is_sweep && count_printed(o) + o->json > 1)
        return "only one of -o -, --stats - and --json can have standard output";
    return NULL;
}

/* The first snapshot among the outputs is the recording. */
static bool take_golden(cli_options *o, gridstep_error *err)
{
    size_t kept = 0;
    for (size_t i = 0; i < o->output_count; i++) {
        if (!o->golden && gridstep_is_snapshot(o->outputs[i]))
            o->golden = o->outputs[i];
        else
            o->outputs[kept++] = o->outputs[i];
    }
    o->output_count = kept;
    if (!o->sim.strategy) o->sim.strategy = GRIDSTEP_RECORDING_STRATEGY;
    if (!o->golden) return base_invalid(err, "name the recording, with -o FILE.snap");
    if (strstr(o->golden, "{step") || strstr(o->golden, "{field}"))
        return base_invalid(err, "-o %s: a recording is one file, for all steps and fields",
                            o->golden);
    return gridstep_check_output(o->golden, err);
}

bool cli_options_parse(int argc, char **argv, cli_options *options, gridstep_error *err)
{
    *options = (cli_options){
        .sim = *GRIDSTEP_SIM_PARAMS(.on_warning = cli_warn, .set = options->set.items,
                                    .init = options->init.items),
        .save.struct_size = sizeof options->save,
        .is_view = strcmp(argv[0], "view") == 0,
        .is_sweep = strcmp(argv[0], "sweep") == 0,
        .inputs = (const char **)calloc((size_t)argc, sizeof(const char *)),
    };
    if (!options->inputs) return base_out_of_memory(err);
    if (!cli_parse(argc, argv, known, take, options, err)) return false;
    const char *conflict = find_conflict(options);
    if (conflict) return base_invalid(err, "%s", conflict);
    if (strcmp(argv[0], "record") == 0 && !take_golden(options, err)) return false;
    options->sim.rules_dir = options->rules_dir.data;
    options->prints_data = count_printed(options) > 0;
    if (options->stats && !options->stats_every)
        options->stats_every = options->every ? options->every : 1;
    return true;
}

void cli_options_free(cli_options *options)
{
    base_text_free(&options->rules_dir);
    free((void *)options->inputs);
}
