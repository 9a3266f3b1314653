#include "apps/cli/options.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

/* The offset of a member of cli_options. It does not compile if the member has another type. */
// NOLINTBEGIN(bugprone-macro-parentheses): a type cannot be put in parentheses
#define OFFSET(c_type, member)                                                                     \
    _Generic(((cli_options *)NULL)->member, c_type : offsetof(cli_options, member))
// NOLINTEND(bugprone-macro-parentheses)

#define VALUE(value_type, c_type, member) .type = (value_type), .value = OFFSET(c_type, member)
#define GIVEN(member) .given = OFFSET(bool, member)
#define BENCH_LIST(member) .bench_list = OFFSET(cli_values, member)
#define FLAG(member) VALUE(CLI_FLAG, bool, member)
#define TEXT(member) VALUE(CLI_TEXT, const char *, member)
#define TEXTS(member) VALUE(CLI_TEXTS, cli_values, member)
#define SIZE(member) VALUE(CLI_SIZE, uint64_t *, member)
#define COUNT(member, low, high) VALUE(CLI_COUNT, uint64_t, member), .min = (low), .max = (high)
#define TOLERANCE(member) VALUE(CLI_TOLERANCE, double, member), GIVEN(has_tolerance)
#define CAMERA(value_type, member) VALUE(value_type, double, view.member), GIVEN(has_camera)
#define ALL_COMMANDS UINT_MAX
#define SIMULATING (CLI_RUN_LIKE | CLI_IDENTIFY)

/* Each row has the name, the argument, the commands, where the value goes, and the help. */
// clang-format off
const cli_option cli_option_table[] = {
    /* How long to run, and how often */
    {"tune", NULL, CLI_BENCH, FLAG(tune), .help = {
        {CLI_HELP_BENCH,
         "instead, try other plans, and keep the best in the cache for\n"
         "later runs. Alone, it tunes eight of the cases"}}},
    {"repeats", "N", CLI_BENCH, COUNT(repeats, 1, CLI_MAX_REPEATS), .help = {
        {CLI_HELP_BENCH, "default 5"}}},
    {"milliseconds", "N", CLI_BENCH, COUNT(milliseconds, 1, 60000), .help = {
        {CLI_HELP_BENCH, "the least length of a repeat (default: 150)"}}},
    {"paused", NULL, CLI_VIEW, FLAG(paused), .help = {
        {CLI_HELP_VIEW, "wait at the start"}}},
    {"steps", "N", SIMULATING | CLI_BENCH, COUNT(steps, 0, INT64_MAX), GIVEN(has_steps), .help = {
        {CLI_HELP_RUN_LENGTH, "take N steps; 0 converts a file; 1e6 and 2^40 are numbers too"},
        {CLI_HELP_VIEW},
        {CLI_HELP_IDENTIFY, "how soon the first repeat must come (default: 2^21, or\n"
         "fewer steps for a pattern that is large or grows)", "LIMIT"},
        {CLI_HELP_BENCH, "in each repeat, instead"}}},
    {"until", "N", CLI_RUN_LIKE, COUNT(until, 0, INT64_MAX), GIVEN(has_until), .help = {
        {CLI_HELP_RUN_LENGTH, "stop at step N, counting from the input's Gen="},
        {CLI_HELP_VIEW, "pause there (default: go on for ever)"}}},
    {"stop", "CONDITION", CLI_RUN_LIKE, TEXT(sim.stop), .help = {
        {CLI_HELP_RUN_LENGTH,
         "end after the first step at which this holds, as in\n"
         "'population == 0' for a rule or 'grid_max(u) < 1' for a\n"
         "model; --steps is then a ceiling"},
        {CLI_HELP_VIEW}}},
    {"until-stable", NULL, CLI_RUN | CLI_SWEEP, FLAG(until_stable), .help = {
        {CLI_HELP_RUN_LENGTH,
         "end a rule's run at its first repeat, and report the period\n"
         "and the cycle's start; --steps is then a ceiling. On the\n"
         "plane a repeat may have moved, but gliders that escape from\n"
         "a soup keep it from ever repeating"}}},
    {"quit", NULL, CLI_VIEW, FLAG(quit), .help = {
        {CLI_HELP_VIEW, "and then write the outputs and the summary, and exit"}}},

    /* What to run */
    {"soups", "N", CLI_CENSUS, COUNT(soups, 1, GRIDSTEP_CENSUS_MAX_SOUPS), .help = {
        {CLI_HELP_CENSUS, "how many, with those of the checkpoint"}}},
    {"model", "FILE", CLI_CHECK, TEXT(model), .help = {
        {CLI_HELP_CHECK_CHANGE, "replay this model instead"}}},
    {"set", "NAME=VALUE", CLI_RUN_LIKE | CLI_CHECK, TEXTS(set), .help = {
        {CLI_HELP_RUN_MODEL, "change a parameter or a scalar's start; may be repeated"},
        {CLI_HELP_CHECK_CHANGE, "change a parameter; may be repeated"}}},
    {"init", "NAME=FILE", CLI_RUN_LIKE, TEXTS(init), .help = {
        {CLI_HELP_RUN_MODEL,
         "start a field, constant or table from a .npy, or from a grid\n"
         "of numbers in text; may be repeated"}}},
    {"rule", "RULE", SIMULATING | CLI_CHECK | CLI_BENCH | CLI_CENSUS, TEXT(sim.rule),
     BENCH_LIST(rules), .help = {
        {CLI_HELP_RUN_RULE,
         "replaces the input's rule and grid (default B3/S23):\n"
         "  B36/S23, B2/S34H, B1/S1V   counts of 8, 6 or 4 neighbours\n"
         "  B2-a/S12, MAP..., W110     Hensel, MAP and Wolfram rules\n"
         "  345/2/4, B2/S345/C4        Generations\n"
         "  R5,C0,M1,S34..58,B34..45,NM   Larger than Life, or HROT\n"
         "  B2o/S2m34H, M0,8,4,3,...   isotropic hexagonal, and Margolus\n"
         "  'B3/S1237|B2/S'            two rules in turn\n"
         "  LifeHistory, B36/S23Super, JvN29   with more states\n"
         "  3D5..7/6, BusyBoxes        in three dimensions\n"
         "  WireWorld, HighLife, FILE.rule   by name, or a file\n"
         "A suffix gives a grid: :T100,50 a torus (:T100+5,50 shifted,\n"
         ":T0,50 a tube), :P a plane, :K100*,50 a Klein bottle, :C a\n"
         "cross-surface, :S100 a sphere"},
        {CLI_HELP_CENSUS, "Life-like or isotropic, with no B0 (default B3/S23)"},
        {CLI_HELP_CHECK_CHANGE, "replay this rule instead; --rules-dir DIR says where to look"}}},
    {"rules-dir", "DIR", SIMULATING | CLI_CHECK, VALUE(CLI_FOLDERS, base_text, rules_dir),
     .help = {
        {CLI_HELP_RUN_RULE,
         "look here for NAME.rule, .table or .tree, after the pattern's\n"
         "folder and before $GRIDSTEP_RULES and Golly's; may be repeated"}}},
    {"size", "WxH", SIMULATING | CLI_BENCH, SIZE(sim.size), BENCH_LIST(sizes), .help = {
        {CLI_HELP_RUN_RULE,
         "a bounded grid; W alone is a square. Without one, a\n"
         "pattern lives on the unbounded plane"},
        {CLI_HELP_RUN_MODEL, NULL, ""}}},
    {"boundary", "B", SIMULATING | CLI_BENCH, TEXT(sim.boundary),
     .choices = "periodic fixed nearest reflect symmetric antisymmetric", .help = {
        {CLI_HELP_RUN_RULE,
         "periodic (or torus; the default), fixed (or dead), fixed:V\n"
         "for state V outside, nearest or reflect; B,B for x and y"},
        {CLI_HELP_RUN_MODEL,
         "replace the model's; B may also be symmetric, antisymmetric\n"
         "or fixed:EXPRESSION", ""}}},
    {"crop", NULL, SIMULATING, FLAG(crop), .help = {
        {CLI_HELP_RUN_RULE,
         "drop the input's live cells that lie off the grid, which\n"
         "are otherwise an error"}}},
    {"soup", "DENSITY", SIMULATING, VALUE(CLI_FRACTION, double, sim.soup), GIVEN(has_soup),
     .help = {
        {CLI_HELP_RUN_RULE, "start from random cells, with this share (0 to 1) not 0"}}},
    {"soup-size", "WxH", SIMULATING | CLI_CENSUS, SIZE(sim.soup_size), .help = {
        {CLI_HELP_CENSUS, "of the random part (default 16x16)"},
        {CLI_HELP_RUN_RULE, "default: all of a bounded grid, or 16x16 of the plane"}}},
    {"symmetry", "S", CLI_CENSUS, TEXT(symmetry), .choices = "C1 C2 C4 D2 D4 D8", .help = {
        {CLI_HELP_CENSUS, "C1 (none; the default), C2, C4, D2, D4 or D8"}}},
    {"seed", "N", SIMULATING | CLI_CENSUS, COUNT(sim.seed, 0, UINT64_MAX), GIVEN(has_seed),
     .help = {
        {CLI_HELP_CENSUS, "of the first soup (default 0); the next has N + 1"},
        {CLI_HELP_RUN_RULE, "for the soup (default 0)"},
        {CLI_HELP_RUN_MODEL, "for random()"}}},

    /* What to write */
    {"field", "NAME", CLI_RUN_LIKE | CLI_DIFF, TEXT(save.field), .help = {
        {CLI_HELP_RUN_MODEL, "the field or constant to write (default: the first field;\n"
         "in a .npz, .vti, .pvd or .nc, all)"},
        {CLI_HELP_DIFF,
         "compare only this field (default: all, or against a .npy\n"
         "the first)"}}},
    {"range", "LOW:HIGH", CLI_RUN_LIKE, VALUE(CLI_RANGE, double *, save.range), .help = {
        {CLI_HELP_RUN_MODEL, "the values at the ends of a picture's colours"}}},
    {"slice", "z=N", CLI_RUN_LIKE, TEXT(save.slice), .help = {
        {CLI_HELP_RUN_MODEL, "the plane that a picture of a 3D model shows; or x=, y="}}},
    {"output", "FILE", CLI_RUN_LIKE | CLI_CENSUS, VALUE(CLI_OUTPUTS, cli_values, outputs),
     .letter = 'o', .help = {
        {CLI_HELP_CENSUS, "write the first soup, as a pattern"},
        {CLI_HELP_RUN_OUTPUT,
         ".npy, .npz, .png, .snap (all that it takes to go on), a .gif\n"
         "or .mp4 film, or a .nc series; for rules .rle, .mc, .cells,\n"
         "or - to print RLE; for models .vti, or a .pvd series of them.\n"
         "A 3D rule also takes .rle3.\n"
         "May be repeated. {step}, {step:06} and {field} are filled in.\n"
         "A 1D model's .png has a row a step, or each --every"},
        {CLI_HELP_RECORD,
         "the recording. Any other -o is written as by `gridstep run`", "GOLDEN.snap"}}},
    {"checkpoint", "FILE", CLI_CENSUS, TEXT(checkpoint), .help = {
        {CLI_HELP_CENSUS,
         "go on from this file if it exists, and write it twice a\n"
         "minute, at the end and when interrupted"}}},
    {"every", "N", CLI_RUN_LIKE, COUNT(every, 1, INT64_MAX), .help = {
        {CLI_HELP_RUN_OUTPUT,
         "also write the outputs at each multiple of N steps. Without\n"
         "{step}, a file is replaced and a film or series gains a frame"},
        {CLI_HELP_RECORD,
         "store a frame at each multiple of N, besides the first and the\n"
         "last (default: about 7, evenly spaced, of 32 MiB at most)"}}},
    {"fps", "N", CLI_RUN_LIKE, COUNT(fps, 1, 240), .help = {
        {CLI_HELP_RUN_OUTPUT, "a film's frames a second (default 25)"}}},
    {"region", "X,Y,W,H", CLI_RUN_LIKE, VALUE(CLI_REGION, gridstep_region, region), .help = {
        {CLI_HELP_RUN_OUTPUT,
         "what arrays and pictures show (default: the grid, or the\n"
         "live cells' box on the plane)"}}},
    {"scale", "N", CLI_RUN_LIKE, COUNT(save.scale, 1, 1024), .help = {
        {CLI_HELP_RUN_OUTPUT, "draw a cell as N by N pixels (default 1; more in a small film)"}}},
    {"palette", "NAME", CLI_RUN_LIKE, TEXT(save.palette), .help = {
        {CLI_HELP_RUN_OUTPUT,
         "ocean, ember, ice, moss, grey, paper, balance or split\n"
         "(default: a rule's own colours, or ocean)"}}},
    {"stats", "FILE.csv", CLI_RUN_LIKE, TEXT(stats), .help = {
        {CLI_HELP_RUN_OUTPUT,
         "write the population, or each field's min, max and mean; a\n"
         "run that starts past step 0 appends"}}},
    {"trace", "PROBE=FILE", CLI_RUN | CLI_SWEEP | CLI_RECORD, TEXTS(traces), .help = {
        {CLI_HELP_RUN_OUTPUT,
         "write a probe's values after each step, as .npy or .csv; may\n"
         "be repeated"}}},
    {"stats-every", "N", CLI_RUN_LIKE, COUNT(stats_every, 1, INT64_MAX), .help = {
        {CLI_HELP_RUN_OUTPUT, "a row at each multiple of N (default: --every, or 1)"}}},

    /* Pictures in three dimensions */
    {"view", "KIND", CLI_RUN_LIKE, VALUE(CLI_VIEW_KIND, gridstep_view, view),
     .choices = "slice volume surface", .help = {
        {CLI_HELP_RUN_VOLUME,
         "slice (the default), volume or surface. The last two draw\n"
         "a 3D rule's live cells as cubes"}}},
    {"azimuth", "DEGREES", CLI_RUN_LIKE, CAMERA(CLI_NUMBER, azimuth), .help = {
        {CLI_HELP_RUN_VOLUME, "move the camera to its right, from a three-quarter view"}}},
    {"elevation", "DEGREES", CLI_RUN_LIKE, CAMERA(CLI_NUMBER, elevation), .help = {
        {CLI_HELP_RUN_VOLUME, "move it up; 65 looks straight down"}}},
    {"zoom", "FACTOR", CLI_RUN_LIKE, CAMERA(CLI_POSITIVE, zoom), .help = {
        {CLI_HELP_RUN_VOLUME, "1 fits the box"}}},
    {"orbit", "DEGREES", CLI_RUN_LIKE, CAMERA(CLI_NUMBER, orbit), .help = {
        {CLI_HELP_RUN_VOLUME,
         "turn so far with each frame of a film; with --steps 0, the\n"
         "film is one whole turn"}}},
    {"level", "VALUE", CLI_RUN_LIKE, VALUE(CLI_NUMBER, double, view.level), GIVEN(has_level),
     .help = {
        {CLI_HELP_RUN_VOLUME, "the value on a surface, or the one that is clear in a volume"}}},
    {"opacity", "FACTOR", CLI_RUN_LIKE, CAMERA(CLI_POSITIVE, opacity), .help = {
        {CLI_HELP_RUN_VOLUME, "of a volume (default 1)"}}},
    {"pixels", "WxH", CLI_RUN_LIKE, SIZE(pixels), GIVEN(has_camera), .help = {
        {CLI_HELP_RUN_VOLUME, "the size of such a picture or film (default 800x600)"}}},

    /* How to run it */
    {"device", "D", SIMULATING | CLI_CHECK | CLI_BENCH | CLI_CENSUS, TEXT(sim.device),
     .choices = "auto gpu cpu reference", .help = {
        {CLI_HELP_RUN_DEVICE,
         "auto, gpu, cpu, an index or part of a name from `gridstep\n"
         "devices`, or reference (default: $GRIDSTEP_DEVICE, or auto)"},
        {CLI_HELP_CHECK_CHANGE, "as for `gridstep run`"},
        {CLI_HELP_CENSUS, "as for `gridstep run`, but not the reference"},
        {CLI_HELP_BENCH},
        {CLI_HELP_MPI,
         "where D fits several devices of one make, a machine's ranks\n"
         "take them in turn; there is no reference"}}},
    {"strategy", "S", CLI_RUN_LIKE | CLI_CHECK | CLI_BENCH, TEXT(sim.strategy),
     BENCH_LIST(strategies), .choices = "auto hashlife global-sync blocked queued finish-each", .help = {
        {CLI_HELP_RUN_DEVICE,
         "auto (the fastest), hashlife (jumps ahead on the plane),\n"
         "global-sync (many steps a launch, with barriers across\n"
         "work-groups), blocked (several steps a launch), queued (one),\n"
         "or finish-each (one, and a wait)"},
        {CLI_HELP_CHECK_CHANGE,
         "default: queued. With auto, blocked or global-sync it also\n"
         "goes from frame to frame at full speed"},
        {CLI_HELP_BENCH}}},
    {"memory", "SIZE", CLI_RUN_LIKE | CLI_CHECK, VALUE(CLI_BYTES, uint64_t, sim.memory), .help = {
        {CLI_HELP_RUN_DEVICE,
         "such as 512M: the most that HashLife's tables may take\n"
         "(default: half the machine's memory)"},
        {CLI_HELP_CHECK_CHANGE, "as for `gridstep run`"},
        {CLI_HELP_SWEEP,
         "also the most that the cells of one wave may take. Members\n"
         "that do not fit run in later waves (default: half the\n"
         "device's memory)"}}},
    {"verify", NULL, CLI_RUN_LIKE, FLAG(verify), .help = {
        {CLI_HELP_RUN_DEVICE, "also run the plain C reference, and compare"},
        {CLI_HELP_MPI, "is refused, since one rank would hold the whole grid"}}},

    /* Comparing */
    {"atol", "A", CLI_CHECK | CLI_DIFF, TOLERANCE(compare.atol), .help = {
        {CLI_HELP_CHECK_TOLERANCE},
        {CLI_HELP_DIFF}}},
    {"rtol", "R", CLI_CHECK | CLI_DIFF, TOLERANCE(compare.rtol), .help = {
        {CLI_HELP_CHECK_TOLERANCE, "|got - expected| up to A + R * |expected|, at every step"},
        {CLI_HELP_DIFF, "allow |b - a| up to A + R * |a| (default: no difference)"}}},
    {"update", NULL, CLI_CHECK, FLAG(update), .help = {
        {CLI_HELP_CHECK_OUTPUT, "record again, with those changes, in place of each file"}}},
    {"diff", "FILE.png", CLI_CHECK | CLI_DIFF, VALUE(CLI_PNG_PATH, const char *, compare.picture),
     .help = {
        {CLI_HELP_CHECK_OUTPUT,
         "a picture of expected, got and difference, for the first\n"
         "recording that differs"},
        {CLI_HELP_DIFF, "a picture of both and their difference, if there is one"}}},
    {"junit", "FILE.xml", CLI_CHECK, VALUE(CLI_REPORT_PATH, const char *, junit), .help = {
        {CLI_HELP_CHECK_OUTPUT, "a report for a CI server"}}},

    /* The summary */
    {"json", NULL, ALL_COMMANDS, FLAG(json), .help = {
        {CLI_HELP_RUN_OUTPUT, "print one JSON object instead of the summary"},
        {CLI_HELP_CHECK_OUTPUT, "print one JSON object instead of the lines"},
        {CLI_HELP_DIFF, "print one JSON object instead of the lines"},
        {CLI_HELP_CENSUS, "print one JSON object instead of the lines"},
        {CLI_HELP_IDENTIFY, "print one JSON object instead of the lines"},
        {CLI_HELP_BENCH, "as for `gridstep run`"},
        {CLI_HELP_MPI, "also has \"ranks\", and the cost of the \"halos\""}}},
    {"profile", NULL, CLI_RUN_LIKE, FLAG(profile), .help = {
        {CLI_HELP_RUN_OUTPUT,
         "say where the time went: start-up, build, transfers,\n"
         "kernels, gaps between them, and output"},
        {CLI_HELP_MPI, "tells of rank 0"}}},

    /* Sweeps */
    {"vary", "NAME=VALUES", CLI_SWEEP, TEXTS(vary), .help = {
        {CLI_HELP_SWEEP,
         "may be repeated, and wins over the option that it varies.\n"
         "NAME is a model's parameter, seed, soup, rule, size or\n"
         "init.FIELD (set.NAME is always a parameter). VALUES is\n"
         "  0.1,0.2,0.5     a list; rules are separated by ;\n"
         "  1..100          whole numbers, with both ends\n"
         "  0.01:0.06:11    LOW:HIGH:COUNT, evenly spaced, with both\n"
         "  @FILE           one value a line"}}},
    {"table", "FILE.csv", CLI_SWEEP | CLI_CENSUS, TEXT(table), .help = {
        {CLI_HELP_CENSUS, "write a row for each kind of object; - prints it"},
        {CLI_HELP_SWEEP,
         "write a row a member; - prints it. Without this or --json,\n"
         "a table to read is printed"}}},
    {"sheet", "FILE.png", CLI_SWEEP | CLI_CENSUS, TEXT(sheet), .help = {
        {CLI_HELP_CENSUS, "draw them, with their counts"},
        {CLI_HELP_SWEEP,
         "draw all members in one labelled picture: a map, if two\n"
         "names vary. --field, --range, --slice, --region and --scale\n"
         "apply to it"}}},
    {0},
};
// clang-format on

/* The option whose name is the first `length` letters of `member`, with - for _. Or NULL. */
static const cli_option *option_for_member(const char *member, size_t length)
{
    for (const cli_option *option = cli_option_table; option->name; option++) {
        size_t i = 0;
        while (i < length && option->name[i] == (member[i] == '_' ? '-' : member[i])) i++;
        if (i == length && !option->name[i]) return option;
    }
    return NULL;
}

char *cli_name_options(char *message)
{
    static const char prefix[] = "params->";
    for (char *at = message; at && (at = strstr(at, prefix)); at++) {
        const char *member = at + strlen(prefix);
        const size_t length = strspn(member, BASE_NAME_LETTERS);
        const char *rest = member + length;
        /* A user's text that only looks like a member is quoted, or is part of a file's name. */
        const bool is_users = (at > message && !strchr(" (", at[-1])) || *rest == '/' ||
                              (*rest == '.' && isalnum((unsigned char)rest[1]));
        const cli_option *option = is_users ? NULL : option_for_member(member, length);
        if (!option) continue;
        at[0] = at[1] = '-';
        memcpy(at + 2, option->name, length);
        memmove(at + 2 + length, rest, strlen(rest) + 1);
    }
    return message;
}

void cli_name_options_in_error(gridstep_error *err)
{
    char *message = err->message ? cli_name_options(strdup(err->message)) : NULL;
    if (message) base_set_error(err, err->status, "%s", message);
    free(message);
}
