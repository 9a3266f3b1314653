#include "apps/cli/arguments.h"

#include <getopt.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "apps/cli/cli.h"
#include "apps/cli/values.h"
#include "base/output.h"

/* getopt_long's code for an operand, and for the first row of the table. */
enum { OPERAND = 1, FIRST_ROW = 256 };

/* ---- Storing values ---- */

bool cli_values_add(cli_values *values, const char *value, gridstep_error *err)
{
    if (values->count == CLI_MAX_VALUES)
        return base_invalid(err, "it can be given at most %d times", CLI_MAX_VALUES);
    values->items[values->count++] = value;
    return true;
}

static bool add_output(cli_values *outputs, const char *path, gridstep_error *err)
{
    if (outputs->count == CLI_MAX_OUTPUTS)
        return base_invalid(err, "a run is limited to %d outputs", CLI_MAX_OUTPUTS);
    return cli_values_add(outputs, path, err);
}

/* `folder` may itself be a list with colons, as $GRIDSTEP_RULES is. */
static bool add_folder(base_text *folders, const char *folder, gridstep_error *err)
{
    struct stat info;
    if (!strchr(folder, ':') && (stat(folder, &info) != 0 || !S_ISDIR(info.st_mode)))
        return base_invalid(err, "'%s' is not a folder", folder);
    base_text_add(folders, "%s%s", folders->length ? ":" : "", folder);
    return base_text_ok(folders, err);
}

static bool parse_value(const cli_option *option, const char *text, uint64_t min, void *value,
                        gridstep_error *err)
{
    switch (option->type) {
    case CLI_FLAG: *(bool *)value = true; break;
    case CLI_TEXT: *(const char **)value = text; break;
    case CLI_PNG_PATH:
    case CLI_REPORT_PATH:
        *(const char **)value = text;
        if (option->type == CLI_PNG_PATH && gridstep_file_kind_of(text) != GRIDSTEP_FILE_PICTURE)
            return base_invalid(err, "'%s' does not end in .png", text);
        return base_output_is_writable(text, err);
    case CLI_TEXTS: return cli_values_add(value, text, err);
    case CLI_OUTPUTS: return add_output(value, text, err);
    case CLI_FOLDERS: return add_folder(value, text, err);
    case CLI_COUNT: return cli_parse_count(text, min, option->max, value, err);
    case CLI_BYTES: return cli_parse_bytes(text, value, err);
    case CLI_SIZE: return cli_parse_size(text, value, err);
    case CLI_FRACTION: return cli_parse_fraction(text, value, err);
    case CLI_TOLERANCE: return cli_parse_tolerance(text, value, err);
    case CLI_NUMBER:
    case CLI_POSITIVE: return cli_parse_number(text, option->type == CLI_POSITIVE, value, err);
    case CLI_VIEW_KIND: return cli_parse_view(text, value, err);
    case CLI_RANGE: return cli_parse_range(text, value, err);
    case CLI_REGION: return cli_parse_region(text, value, err);
    }
    return true;
}

static void *member_at(cli_options *o, size_t offset)
{
    return (char *)o + offset;
}

static bool store(cli_options *o, const cli_option *option, const char *text, gridstep_error *err)
{
    if (!(option->commands & o->command))
        return base_invalid(err, "it is for `gridstep %s`",
                            option->commands & CLI_SWEEP ? "sweep" : "view");
    const bool is_bench = o->command == CLI_BENCH;
    const uint64_t min = is_bench ? 1 : option->min; /* there is nothing to time in 0 steps */
    if (option->given) *(bool *)member_at(o, option->given) = true;
    if (!parse_value(option, text, min, member_at(o, option->value), err)) return false;
    return !is_bench || !option->bench_list ||
           cli_values_add(member_at(o, option->bench_list), text, err);
}

static bool add_operand(cli_options *o, const char *text, gridstep_error *err)
{
    if (o->command & (CLI_DEVICES | CLI_LIST | CLI_CENSUS))
        return base_invalid(err, "unexpected argument '%s'", text);
    if (o->command & (CLI_RUN | CLI_RECORD | CLI_VIEW) && o->operand_count == 1)
        return base_invalid(err,
                            "two inputs, '%s' and '%s'; is an option missing? `gridstep sweep` "
                            "takes several",
                            o->operands[0], text);
    if (o->command == CLI_DIFF && o->operand_count == 2)
        return base_invalid(err, "'%s' is a third file; name two", text);
    o->operands[o->operand_count++] = text;
    return true;
}

/* ---- getopt_long ---- */

/* Lists a command's options for getopt_long, or returns NULL if memory ran out. The commands that
 * are like `run` know each other's options, so that they can say which command takes one. */
static struct option *list_long_options(cli_command command)
{
    const unsigned commands = command & CLI_RUN_LIKE ? CLI_RUN_LIKE : command;
    size_t rows = 0;
    while (cli_option_table[rows].name) rows++;
    struct option *list = calloc(rows + 1, sizeof *list);
    for (size_t row = 0, count = 0; list && row < rows; row++) {
        const cli_option *option = &cli_option_table[row];
        if (option->commands & commands)
            list[count++] = (struct option){
                .name = option->name,
                .has_arg = option->argument ? required_argument : no_argument,
                .val = FIRST_ROW + (int)row,
            };
    }
    return list;
}

/* "-" keeps the operands in their order, and ":" reports a missing argument. */
static base_str list_short_options(void)
{
    base_str letters = {"-:"};
    for (const cli_option *option = cli_option_table; option->name; option++)
        if (option->letter)
            letters =
                base_strf("%s%c%s", letters.text, option->letter, option->argument ? ":" : "");
    return letters;
}

/* The row for a code of getopt_long, or NULL. */
static const cli_option *option_for_code(cli_command command, int code)
{
    if (code >= FIRST_ROW) return &cli_option_table[code - FIRST_ROW];
    for (const cli_option *option = cli_option_table; code && option->name; option++)
        if (option->letter == code && option->commands & command) return option;
    return NULL;
}

/* getopt_long takes any unambiguous prefix, which a later option could make ambiguous. */
static bool is_abbreviated(const char *word, const char *name)
{
    return base_starts_with(word, "--") && strcspn(word + 2, "=") != strlen(name);
}

static bool read_arguments(int argc, char **argv, const struct option *long_options, cli_options *o,
                           gridstep_error *err)
{
    const base_str letters = list_short_options();
    while (optind < argc) {
        const char *word = argv[optind];
        const int code = getopt_long(argc, argv, letters.text, long_options, NULL);
        if (code == -1) break;
        if (code == OPERAND) {
            if (!add_operand(o, optarg, err)) return false;
            continue;
        }
        const bool is_misused = code == '?' || code == ':';
        const cli_option *option = option_for_code(o->command, is_misused ? optopt : code);
        if (!option)
            return base_invalid(err, "unknown option '%s'; see `gridstep %s --help`", word,
                                argv[0]);
        const char *name = option->name;
        if (is_abbreviated(word, name))
            return base_invalid(err, "unknown option '%s'; did you mean --%s?", word, name);
        if (is_misused)
            return base_invalid(err, "--%s %s value", name, code == ':' ? "needs a" : "takes no");
        if (!store(o, option, optarg, err))
            return base_fail(err, err->status, "--%s: %s", name, err->message);
    }
    for (; optind < argc; optind++) /* what follows "--" */
        if (!add_operand(o, argv[optind], err)) return false;
    return true;
}

/* ---- The commands that are like `run` ---- */

static int count_standard_outputs(const cli_options *o)
{
    int count = base_is_dash(o->stats) + base_is_dash(o->table);
    for (size_t i = 0; i < o->outputs.count; i++) count += base_is_dash(o->outputs.items[i]);
    return count;
}

/* A model may have a stop condition, which shows only once it has been read. */
static bool may_stop_itself(const cli_options *o)
{
    return o->sim.stop || o->until_stable ||
           (o->sim.input && gridstep_file_kind_of(o->sim.input) != GRIDSTEP_FILE_PATTERN);
}

static const char *find_conflict(const cli_options *o)
{
    if (!o->sim.input && !o->has_soup && o->command != CLI_VIEW)
        return "nothing to run: name a file or a built-in example, or give --soup";
    if (o->sim.input && o->has_soup) return "start from either an input or --soup, not both";
    if (o->sim.soup_size[0] && !o->has_soup) return "--soup-size needs --soup";
    if (!o->has_steps && !o->has_until && (o->command == CLI_VIEW ? o->quit : !may_stop_itself(o)))
        return CLI_NO_LENGTH;
    if (o->has_steps && o->has_until) return "give either --steps or --until, not both";
    if (o->stats_every && !o->stats) return "--stats-every needs --stats";
    if (base_is_dash(o->table) && o->json)
        return "only one of --table - and --json can have standard output";
    if (o->command != CLI_SWEEP && count_standard_outputs(o) + o->json > 1)
        return "only one of -o -, --stats - and --json can have standard output";
    return NULL;
}

/* The window can change between the kinds of view, so it takes the options of them all. */
static const char *find_view_conflict(const cli_options *o)
{
    const gridstep_view *view = &o->view;
    if (o->pixels[2]) return "--pixels takes a width and a height";
    if (view->orbit != 0 && fabs(view->orbit) < 0.01) return "--orbit is at least 0.01 degrees";
    if (o->command == CLI_VIEW) return NULL;
    if (view->kind == GRIDSTEP_VIEW_SLICE)
        return o->has_camera || o->has_level ? "--azimuth, --elevation, --zoom, --orbit, --level, "
                                               "--opacity and --pixels need "
                                               "--view volume or --view surface"
                                             : NULL;
    if (o->save.slice) return "--slice is only for --view slice";
    return o->save.scale ? "--scale is only for --view slice; give the size with --pixels" : NULL;
}

/* The first snapshot among the outputs is the recording. */
static bool take_recording(cli_options *o, gridstep_error *err)
{
    size_t kept = 0;
    for (size_t i = 0; i < o->outputs.count; i++) {
        if (!o->recording && gridstep_file_kind_of(o->outputs.items[i]) == GRIDSTEP_FILE_SNAPSHOT)
            o->recording = o->outputs.items[i];
        else
            o->outputs.items[kept++] = o->outputs.items[i];
    }
    o->outputs.count = kept;
    o->outputs.items[kept] = NULL;
    o->sim.will_record = true;
    if (!o->recording) return base_invalid(err, "name the recording, with -o FILE.snap");
    if (strstr(o->recording, "{step") || strstr(o->recording, "{field}"))
        return base_invalid(err, "-o %s: a recording is one file, for all steps and fields",
                            o->recording);
    return gridstep_check_output(o->recording, NULL, err) == GRIDSTEP_OK;
}

static bool complete_run_options(cli_options *o, gridstep_error *err)
{
    o->sim.input = o->operands[0];
    for (size_t i = 0; i < o->vary.count; i++)
        o->has_soup |= base_starts_with(o->vary.items[i], "soup=");
    const char *conflict = find_conflict(o);
    if (!conflict) conflict = find_view_conflict(o);
    if (conflict) return base_invalid(err, "%s", conflict);
    o->view.has_level = o->has_level;
    memcpy(o->view.size, o->pixels, sizeof o->view.size);
    if (o->command == CLI_RECORD && !take_recording(o, err)) return false;
    o->sim.trace = o->traces.count > 0;
    o->prints_data = count_standard_outputs(o) > 0;
    if (o->stats && !o->stats_every) o->stats_every = o->every ? o->every : 1;
    return true;
}

/* ---- All commands ---- */

bool cli_options_parse(cli_command command, int argc, char **argv, cli_options *options,
                       gridstep_error *err)
{
    *options = (cli_options){
        .command = command,
        .operands = (const char **)calloc((size_t)argc, sizeof(const char *)),
        .sim = *GRIDSTEP_SIM_PARAMS(.on_warning = cli_warn, .set = options->set.items,
                                    .init = options->init.items),
        .compare.struct_size = sizeof options->compare,
        .save.struct_size = sizeof options->save,
    };
    struct option *long_options = list_long_options(command);
    const bool ok = options->operands && long_options
                        ? read_arguments(argc, argv, long_options, options, err)
                        : base_out_of_memory(err);
    free(long_options);
    options->sim.rules_dir = options->rules_dir.data;
    options->sim.has_seed = options->has_seed;
    options->sim.crop = options->crop;
    options->sim.until_stable = options->until_stable;
    options->compare.has_tolerance = options->has_tolerance;
    return ok && (!(command & CLI_RUN_LIKE) || complete_run_options(options, err));
}

void cli_options_free(cli_options *options)
{
    base_text_free(&options->rules_dir);
    free((void *)options->operands);
}
