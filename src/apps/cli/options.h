/* The command-line options of all three programs: the struct that holds their values, and the table
 * that declares them. Parsing, --help and shell completion all read that table, so a new option is
 * one member here and one row in options.c. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include "base/text.h"
#include "gridstep.h"

typedef enum {
    CLI_RUN = 1 << 0,
    CLI_VIEW = 1 << 1,
    CLI_SWEEP = 1 << 2,
    CLI_RECORD = 1 << 3,
    CLI_CHECK = 1 << 4,
    CLI_DIFF = 1 << 5,
    CLI_INFO = 1 << 6,
    CLI_BENCH = 1 << 7,
    CLI_DEVICES = 1 << 8,
    CLI_LIST = 1 << 9,
    CLI_IDENTIFY = 1 << 10,
    CLI_CENSUS = 1 << 11,
    CLI_RUN_LIKE = CLI_RUN | CLI_VIEW | CLI_SWEEP | CLI_RECORD /* all take the options of `run` */
} cli_command;

/* ---- The values ---- */

enum { CLI_MAX_OUTPUTS = 64, CLI_MAX_VALUES = 256, CLI_MAX_REPEATS = 100 };

/* The values of a repeated option, followed by a NULL. */
typedef struct {
    const char *items[CLI_MAX_VALUES + 1];
    size_t count;
} cli_values;

/* The strings lie in argv. An option that was not given is 0 or NULL. */
typedef struct {
    cli_command command;
    const char **operands; /* the arguments that are not options */
    size_t operand_count;

    gridstep_sim_params sim;
    cli_values set, init; /* `sim` points into these two and rules_dir */
    base_text rules_dir;
    uint64_t steps, until;

    cli_values outputs;
    const char *recording; /* the -o of `record`, which is left out of `outputs` */
    uint64_t every, fps;
    gridstep_region region;
    gridstep_view view; /* its struct_size is 0 without --view */
    uint64_t pixels[3];
    gridstep_save_params save; /* without the region and the view; see cli_save_params */

    const char *stats;
    uint64_t stats_every;
    cli_values traces;

    /* Under gridstep-mpi, the shell words that started its processes, such as "mpirun -n 4". */
    const char *launcher;

    /* sweep */
    cli_values vary;
    const char *table, *sheet;

    /* census, which has a table and a sheet too */
    uint64_t soups;
    const char *symmetry, *checkpoint;

    /* check and diff */
    gridstep_compare_params compare;
    const char *model, *junit;

    /* bench */
    cli_values rules, sizes, strategies;
    uint64_t repeats, milliseconds;

    /* Flags, and whether an option was given */
    bool until_stable, crop, verify, profile, json, paused, quit, update, tune;
    bool has_soup, has_seed, has_steps, has_until, has_tolerance, has_level, has_camera;
    bool prints_data; /* an output goes to standard output, so the summary must not */
} cli_options;

#define CLI_NO_LENGTH "say how far to run, with --steps N or --until N"

/* The parameters for writing arrays and pictures. They point into *options. */
static inline gridstep_save_params cli_save_params(const cli_options *options)
{
    gridstep_save_params params = options->save;
    params.region = options->region.size[0] ? &options->region : NULL;
    params.view = options->view.struct_size ? &options->view : NULL;
    return params;
}

/* For --every and --stats-every, where 0 means never. */
static inline bool cli_is_multiple(uint64_t step, uint64_t every)
{
    return every && step % every == 0;
}

static inline uint64_t cli_steps_to_multiple(uint64_t step, uint64_t every)
{
    return every ? every - step % every : UINT64_MAX;
}

/* ---- The table ---- */

/* How an option's argument is parsed, and so the type of its member in cli_options. */
typedef enum {
    CLI_FLAG,        /* bool; takes no argument */
    CLI_TEXT,        /* const char * */
    CLI_REPORT_PATH, /* const char *, a file that can be written */
    CLI_PNG_PATH,    /* const char *, a .png file that can be written */
    CLI_TEXTS,       /* cli_values */
    CLI_OUTPUTS,     /* cli_values, with at most CLI_MAX_OUTPUTS */
    CLI_FOLDERS,     /* base_text, joined with colons */
    CLI_COUNT,       /* uint64_t, from `min` to `max` */
    CLI_BYTES,       /* uint64_t */
    CLI_SIZE,        /* uint64_t[3] */
    CLI_FRACTION,    /* double */
    CLI_TOLERANCE,   /* double */
    CLI_NUMBER,      /* double */
    CLI_POSITIVE,    /* double */
    CLI_VIEW_KIND,   /* gridstep_view */
    CLI_RANGE,       /* double[2] */
    CLI_REGION       /* gridstep_region */
} cli_value_type;

/* The lists of options in the pages of --help. Each list is in the order of the table. */
typedef enum {
    CLI_HELP_NONE,
    CLI_HELP_MORE_TEXT, /* has no options; it only splits a text that is too long for ISO C */
    CLI_HELP_RUN_LENGTH,
    CLI_HELP_RUN_RULE,
    CLI_HELP_RUN_MODEL,
    CLI_HELP_RUN_OUTPUT,
    CLI_HELP_RUN_VOLUME,
    CLI_HELP_RUN_DEVICE,
    CLI_HELP_VIEW,
    CLI_HELP_SWEEP,
    CLI_HELP_RECORD,
    CLI_HELP_CHECK_CHANGE,
    CLI_HELP_CHECK_TOLERANCE,
    CLI_HELP_CHECK_OUTPUT,
    CLI_HELP_DIFF,
    CLI_HELP_IDENTIFY,
    CLI_HELP_CENSUS,
    CLI_HELP_BENCH,
    CLI_HELP_MPI
} cli_help_section;

typedef struct {
    cli_help_section section;
    const char *text;     /* NULL to share the line and the text of the section's next option */
    const char *argument; /* if this section shows another than the option's; "" for none */
} cli_option_help;

enum { CLI_MAX_HELP_SECTIONS = 7 };

typedef struct {
    const char *name;     /* without the dashes */
    const char *argument; /* as --help shows it; NULL for a flag */
    unsigned commands;    /* the cli_command bits of those that take it */
    cli_value_type type;
    size_t value;      /* the offset in cli_options of its value */
    size_t given;      /* the offset of a bool that is set when it is given, or 0 */
    size_t bench_list; /* the offset of a cli_values for all the values that `bench` gets, or 0 */
    uint64_t min, max;
    char letter;         /* its short form, or 0 */
    const char *choices; /* what shell completion offers, separated by spaces */
    cli_option_help help[CLI_MAX_HELP_SECTIONS];
} cli_option;

/* Ends with a row that has no name. */
extern const cli_option cli_option_table[];

/* The library's messages name members of its params structs, and users must read options instead.
 * This rewrites such as "params->rules_dir" to "--rules-dir" in place, and returns `message`, which
 * may be NULL. */
char *cli_name_options(char *message);

/* Applies cli_name_options to an error's message, if it has one. */
void cli_name_options_in_error(gridstep_error *err);

#endif
