#include "apps/cli/help.h"

#include <string.h>

#include "apps/cli/cli.h"
#include "base/numbers.h"

const cli_help_part cli_general_help[] = {
    {"gridstep steps grids by Golly's rules or your own stencils, on a GPU or a CPU.\n"
     "\n"
     "Usage: gridstep COMMAND [OPTIONS]\n"
     "\n"
     "  run       step a pattern, a soup or a model, and write the results\n"
     "  view      the same in a window, where you can steer and draw\n"
     "  sweep     step many together, with a table and a contact sheet of the results\n"
     "  record    store a run, with a hash of every step, as a golden\n"
     "  check     replay goldens, and name the first step and cell that differ\n"
     "  diff      compare two saved states, in any formats\n"
     "  identify  find a pattern's period, speed and apgcode\n"
     "  census    run random soups, and count the objects that they leave\n"
     "  info      describe a file without running it\n"
     "  list      name the built-in examples\n"
     "  devices   name the OpenCL devices\n"
     "  bench     measure speed and memory\n"
     "\n"
     "Examples:\n"
     "  gridstep run glider --steps 4 -o -\n"
     "  gridstep run gosper-gun --steps 1000 -o out.png\n"
     "  gridstep run gray-scott --steps 2000 --field v -o spots.png\n"
     "  gridstep run --soup 0.5 --size 4096x4096 --steps 1e3 --json\n"
     "  gridstep sweep --soup 0.4 --size 64 --vary seed=1..10 --steps 500\n"
     "\n"
     "`gridstep COMMAND --help` gives a command's options, and `gridstep --version`\n"
     "the release. `gridstep-mpi` runs one grid across several devices or machines.\n"},
};

const cli_help_part cli_run_help[] = {
    {"Usage: gridstep run [INPUT] (--steps N | --until N) [OPTIONS]\n"
     "\n"
     "Steps a grid and writes the results. INPUT is a pattern, a .npy array, a model\n"
     "(.yaml), a snapshot to go on from, a built-in example (see `gridstep list`), or\n"
     "- for standard input.\n"
     "Patterns are known by their content: RLE, plaintext, Life 1.05 and 1.06,\n"
     "macrocell, MCell, a grid of numbers such as CSV, or a PNG in two colours. Any of\n"
     "them may be gzipped.\n"
     "\n"
     "How far:\n",
     CLI_HELP_RUN_LENGTH, 21},
    {"\n"
     "For a rule:\n",
     CLI_HELP_RUN_RULE, 21},
    {"\n"
     "For a model:\n",
     CLI_HELP_RUN_MODEL, 21},
    {"\n"
     "What to write:\n",
     CLI_HELP_RUN_OUTPUT, 21},
    {"\n"
     "Pictures and films of a grid with three axes:\n",
     CLI_HELP_RUN_VOLUME, 21},
    {"\n"
     "How to run it (the result is the same):\n",
     CLI_HELP_RUN_DEVICE, 21},
    {"\n"
     "Environment:\n"
     "  GRIDSTEP_RULES       folders of rule files, separated by colons\n"
     "  GRIDSTEP_CACHE_DIR   where built kernels are kept\n"
     "  GRIDSTEP_PORTABLE    1 to use no vendor's assembly, subgroups or AVX-512 forms\n"
     "  GRIDSTEP_SPIN_LIMIT  how many times a work-group looks at a barrier before it\n"
     "                       gives up, and queued launches take over (default: about a\n"
     "                       second's worth)\n"
     "  GRIDSTEP_SLOW_SUBNORMALS  1 or 0: whether the CPU is slow at subnormal numbers,\n"
     "                       and so gets other kernels for them (default: 1 on Intel's)\n"
     "\n"
     "Exit status: 0 done, 1 --verify found a difference, 2 bad usage or input, 3 the\n"
     "device or the system failed, 4 a field became NaN or infinite, 130 or 143\n"
     "interrupted (the outputs are written).\n"
     "\n"
     "Examples:\n"
     "  gridstep run gosper-gun --steps 1000 -o gun.png --scale 3 -o gun.rle\n"
     "  gridstep run gun.rle --until 1500 -o - | gridstep run - --steps 0 -o gun.npy\n"
     "  gridstep run acorn --steps 300 --every 100 -o acorn-{step:03}.png\n"
     "  gridstep run --soup 0.3 --size 640x480 --rule B36/S23 --steps 100 --verify\n"
     "  gridstep run acorn --steps 2000 --every 500 -o acorn.snap\n"
     "  gridstep run acorn.snap --until 5206 -o acorn.snap\n"
     "  gridstep run r-pentomino --until 1103 --stats population.csv\n"
     "  gridstep run gray-scott --steps 500 --set F=0.04 -o {field}.npy -o both.vti\n"},
};

const cli_help_part cli_view_help[] = {
    {"Usage: gridstep view [INPUT] [OPTIONS]\n"
     "\n"
     "Shows a run in a window, or a demo without INPUT or --soup. Its menus name the\n"
     "keys, and Ctrl+K finds a command. It takes the options in `gridstep run --help`,\n"
     "and Ctrl+S writes the -o outputs.\n"
     "\n",
     CLI_HELP_VIEW, 24},
    {"\n"
     "Exit status: as for `gridstep run`, and 3 without a display.\n"},
};

const cli_help_part cli_sweep_help[] = {
    {"Usage: gridstep sweep [INPUT...] [--vary NAME=VALUES]... (--steps N | --until N)\n"
     "\n"
     "Steps many runs together on one device. The members are all combinations of the\n"
     "inputs and the varied values, numbered from 0, with the last --vary changing\n"
     "fastest. Each gives the same bits as its own `gridstep run`.\n"
     "\n",
     CLI_HELP_SWEEP, 22},
    {"\n"
     "It also takes every option in `gridstep run --help`. The names of -o and --stats\n"
     "need {index}, or {index:04} to pad it.\n"
     "\n"
     "A member that becomes NaN or infinite is marked in the results, the others finish,\n"
     "and the exit status is 4. A sweep has at most 10^8 members, and a sheet 10^6.\n"
     "\n"
     "Examples:\n"
     "  gridstep sweep heat --size 64 --vary alpha=0.05:0.25:5 --steps 200 --table -\n"
     "  gridstep sweep glider acorn --vary 'rule=Life;HighLife' --steps 99 -o {index}.rle\n"
     "  gridstep sweep --size 64 --vary soup=0.1:0.9:9 --vary seed=1..4 --steps 100 \\\n"
     "      --sheet soups.png\n"},
};

const cli_help_part cli_record_help[] = {
    {"Usage: gridstep record [INPUT] (--steps N | --until N) -o GOLDEN.snap [OPTIONS]\n"
     "\n"
     "Runs as `gridstep run` does, with any of its options, and stores the start, a hash\n"
     "of every step and some whole frames for `gridstep check`. The file is also an\n"
     "ordinary snapshot of the last step. It is written only if the run ends.\n"
     "\n",
     CLI_HELP_RECORD, 18},
    {"\n"
     "A recording has at most 10000 frames, and 10^7 steps unless HashLife takes them.\n"
     "That records only the frames of a long run or a large pattern.\n"
     "\n"
     "Example:\n"
     "  gridstep record heat --size 48x32 --steps 200 -o heat.snap\n"},
};

const cli_help_part cli_check_help[] = {
    {"Usage: gridstep check (GOLDEN.snap | FOLDER)... [OPTIONS]\n"
     "\n"
     "Replays recordings, and names the first step, field and cell that differ in each.\n"
     "A folder stands for all the .snap files below it.\n"
     "\n"
     "What to change; the start and the seed stay as they were recorded:\n",
     CLI_HELP_CHECK_CHANGE, 21},
    {"\n"
     "What to allow (default: no difference at all):\n",
     CLI_HELP_CHECK_TOLERANCE, 21},
    {"\n"
     "What to write:\n",
     CLI_HELP_CHECK_OUTPUT, 21},
    {"\n"
     "Exit status: 0 all agree or were updated, 1 a difference, 2 bad usage, a bad file\n"
     "or nothing to check, 3 the device or the system failed, 4 a field became NaN or\n"
     "infinite during --update. The highest wins.\n"
     "\n"
     "Examples:\n"
     "  gridstep record heat --size 48x32 --steps 200 -o heat.snap\n"
     "  gridstep check heat.snap --device reference --junit report.xml\n"
     "  gridstep check heat.snap --set alpha=0.2000001 --atol 1e-4\n"},
};

const cli_help_part cli_diff_help[] = {
    {"Usage: gridstep diff A B [OPTIONS]\n"
     "\n"
     "Compares two saved states: how many cells differ, the first, and the largest\n"
     "difference. Each is a pattern, a .npy array, a .vti file, a snapshot, a built-in\n"
     "pattern, or - for standard input. It needs no device.\n"
     "\n",
     CLI_HELP_DIFF, 22},
    {"\n"
     "Exit status: 0 the same, 1 different cells, sizes or fields, 2 bad usage or input.\n"
     "\n"
     "Examples:\n"
     "  gridstep run acorn --steps 100 -o acorn.rle -o acorn.npy\n"
     "  gridstep diff acorn.rle acorn.npy\n"},
};

const cli_help_part cli_identify_help[] = {
    {"Usage: gridstep identify INPUT [OPTIONS]\n"
     "\n"
     "Finds when a pattern first repeats, up to translation, and says whether it is a\n"
     "still life, an oscillator or a spaceship, or dies. INPUT is any pattern that\n"
     "`gridstep run` takes, and so may be an apgcode.\n"
     "\n",
     CLI_HELP_IDENTIFY, 21},
    {"\n"
     "It also takes --rule, --rules-dir, --size, --boundary, --crop, --soup, --soup-size,\n"
     "--seed and --device, as in `gridstep run --help`.\n"
     "\n"
     "Exit status: 0 done, even if no repeat was found, 2 bad usage or input, 3 the\n"
     "device or the system failed, 130 or 143 interrupted.\n"
     "\n"
     "Examples:\n"
     "  gridstep identify lwss\n"
     "  gridstep identify xp15_4r4z4r4 --json\n"},
};

const cli_help_part cli_census_help[] = {
    {"Usage: gridstep census --soups N [OPTIONS]\n"
     "\n"
     "Runs random soups on the plane until they settle, and counts the objects that\n"
     "they leave. Rare ones are named on standard error as they are found.\n"
     "\n",
     CLI_HELP_CENSUS, 23},
    {"\n"
     "Exit status: 0 done, 2 bad usage or input, 3 the device or the system failed,\n"
     "130 or 143 interrupted. The soups that were finished are reported in any case.\n"
     "\n"
     "Examples:\n"
     "  gridstep census --soups 200\n"
     "  gridstep census --soups 100 --symmetry D8 --sheet objects.png\n"},
};

const cli_help_part cli_info_help[] = {
    {"Usage: gridstep info FILE... [--json]\n"
     "\n"
     "Describes patterns, .npy arrays, models and rule files without running them or\n"
     "opening a device. FILE may also be a built-in example, or - for standard input.\n"
     "--json prints an object for each, on a line of its own.\n"
     "\n"
     "Example:\n"
     "  gridstep info gosper-gun gray-scott\n"},
};

const cli_help_part cli_bench_help[] = {
    {"Usage: gridstep bench [CASE...] [OPTIONS]\n"
     "       gridstep bench [INPUT...] [--rule R] [--size S] [--boundary B] [OPTIONS]\n"
     "\n"
     "Measures each case: a warm-up, then repeats in which related cases take turns.\n"
     "The spread is (largest - smallest) / median, and `relative` is a case's speed\n"
     "over that of the first related one. Alone, it runs all that the device can.\n"
     "The second form measures work of your own. --rule, --size and --strategy may be\n"
     "repeated there. Without an INPUT the start is a half-full soup, of 4096x4096\n"
     "unless you say.\n"
     "\n"
     "Whole runs:\n"
     "  small-run             1000 steps of 256x256, from a process's start to its exit\n"
     "  memory-65536          the peak resident memory of a run of 65536x65536\n"
     "  gun-run, gun-memory   both for 10^5 steps of the Gosper gun, on the plane\n"
     "  acorn-run, acorn-memory   and for 10^6 steps of the acorn\n"
     "  hashlife-soup         the time of a step, over 2^20 of a soup of 1024x1024\n"
     "Time a step, for the first 1000 of a 4096x4096 soup:\n"
     "  soup-torus            on a torus\n"
     "    soup-plane          on the plane\n"
     "  check-512-run         30000 queued steps of heat at 512x512, and related to it:\n"
     "    check-512           `gridstep check` on a recording of the same\n"
     "Cell updates a second, for rules:\n"
     "  life-4096             Life at 4096x4096, and related to it:\n"
     "    life-4099x4093      at an awkward size\n"
     "    life-4096-fixed     with a fixed boundary\n"
     "    highlife-4096       B36/S23\n"
     "    life-batch          4096 soups of 64x64 together, for 1000 steps\n"
     "  stable-sweep          a whole sweep of those soups, with --until-stable\n"
     "  stable-waves          the same with 32768 soups of 32x32, in several waves\n"
     "  census                soups a second in a long census; its steps are soups\n"
     "  census-100000         a whole `gridstep census` of so many\n"
     "  life-16384, life-65536\n"
     "  brain-16384, wireworld-16384   Brian's Brain and WireWorld\n"
     "  ltl5-16384, ltl15-16384        Larger than Life, with radius 5 and 15\n"
     "  hensel-2048, generations-2048, ltl5-2048, wireworld-2048\n"
     "  hexagonal-8192, alternating-8192, margolus-8192\n"
     "  ltl5-hexagonal, ltl5-triangular, ltl3-gaussian, ltl2-custom, ltl1-weighted\n"
     "                        other neighbourhoods, at 8192x8192\n"
     "  history-4096, super-4096, investigator-4096   Life with more states\n"
     "  hutton-4096           a variant of von Neumann's automaton\n"
     "  life-3d-256, busy-boxes-256    rules in three dimensions\n",
     CLI_HELP_MORE_TEXT},
    {"Cell updates a second, for models:\n"
     "  heat-8192, heat-16384  the 5-point stencil in float32\n"
     "  heat-float64          the same in float64, at 16384x16384\n"
     "  heat-3d               the 7-point stencil in float32, at 768x352x1280\n"
     "  heat-3d-float64       the same in float64\n"
     "  box-16384             a weighted 3x3 box in float32\n"
     "  gray-scott            two fields in float32, at 8192x8192\n"
     "    gray-scott-queued   at one step a launch\n"
     "  gray-scott-4096       the same at 4096x4096\n"
     "    gray-scott-batch    1024 members of 128x128, each with its own F\n"
     "The same at odd sizes, each related to the round size beside it:\n"
     "  life-16383, brain-16383, ltl5-16383, ltl5-16387, heat-8191, gray-scott-8191\n"
     "  heat-3d-odd           at 767x351x1279\n"
     "Cell updates a second, for real workloads:\n"
     "  acoustic-2d, acoustic-3d   waves of order 8, at 8192x8192 or 512x512x512\n"
     "  fdtd-3d               Maxwell's equations, at 384x384x384\n"
     "  shallow-water         finite volumes with Rusanov's flux, at 8192x8192\n"
     "  lbm-d2q9, lbm-d3q19   lattice-Boltzmann flow, at 8192x8192 or 256x256x256\n"
     "    lbm-d3q19-float16   with its fields stored as float16\n"
     "  cahn-hilliard-rk4     four stages written out in one update, at 4096x4096\n"
     "    cahn-hilliard-integrate   the same with `integrate`\n"
     "  ising                 Metropolis's method with random(), at 16384x16384\n"
     "    ising-fast          the built-in model, with fast_random()\n"
     "  lenia                 a sum of 516 terms within radius 13, at 4096x4096\n"
     "    lenia-4096          the built-in model, with `convolve`\n"
     "Time a step, for models with passes:\n"
     "  acoustic-1000, acoustic-4096   waves at 1000x500 or 4096x4096, a step a launch\n"
     "    receivers-1000, receivers-4096   with 500 receivers\n"
     "    adaptive-1000, adaptive-4096     with a time step from a reduction\n"
     "    stats-1000, stats-4096           with statistics after every step\n"
     "  shot-record, cavity-64   the built-in models, from their starts\n"
     "  poisson-256           a whole solve by conjugate gradients\n"
     "Time a step, for small grids:\n"
     "  heat-256-queued       256x256, at one step a launch\n"
     "    heat-256-sync       with global-sync\n"
     "    heat-256            with --strategy\n"
     "  life-256, life-1024\n"
     "Time a frame:\n"
     "  render-65536          Life at 65536x65536 to 1920x1080 pixels on the host\n"
     "  volume-256, surface-256   heat at 256x256x256, as it turns, to as many pixels\n"
     "  haze-256, cubes-256   the slowest volumes: a thin haze, and scattered cells\n"
     "Snapshots, in the current folder:\n"
     "  copy-life             copying one of 16384x16384 Life and syncing, and beside it:\n"
     "    save-life, load-life\n"
     "  copy-field            the same for a float32 field of 4096x4096\n"
     "    save-field, load-field\n"
     "\n",
     CLI_HELP_BENCH, 20},
    {"\n"
     "Examples:\n"
     "  gridstep bench life-4096 --repeats 3\n"
     "  gridstep bench heat --size 256 --strategy queued --strategy auto --repeats 1\n"},
};

const cli_help_part cli_devices_help[] = {
    {"Usage: gridstep devices [--json]\n"
     "\n"
     "Names the OpenCL devices, for --device.\n"},
};

const cli_help_part cli_list_help[] = {
    {"Usage: gridstep list [--json]\n"
     "\n"
     "Names the built-in examples, for `gridstep run`.\n"},
};

bool cli_wants_help(int argc, char **argv)
{
    for (int i = 0; i < argc && strcmp(argv[i], "--") != 0; i++)
        if (strcmp(argv[i], "--help") == 0 || strcmp(argv[i], "-h") == 0) return true;
    return false;
}

/* Writes such as "-o, --output FILE", and returns its length. */
static int write_label(FILE *to, const cli_option *option, const cli_option_help *help)
{
    const char *argument = help->argument ? help->argument : option->argument;
    int length = 0;
    if (option->letter && help->argument)
        length += fprintf(to, "-%c", option->letter);
    else if (option->letter)
        length += fprintf(to, "-%c, --%s", option->letter, option->name);
    else
        length += fprintf(to, "--%s", option->name);
    return argument && *argument ? length + fprintf(to, " %s", argument) : length;
}

static void write_section(FILE *to, cli_help_section section, int column)
{
    int length = 0; /* of the line so far */
    for (const cli_option *option = cli_option_table; option->name; option++) {
        for (size_t i = 0; i < CLI_MAX_HELP_SECTIONS; i++) {
            const cli_option_help *help = &option->help[i];
            if (help->section != section) continue;
            length += fprintf(to, length ? ", " : "  ");
            length += write_label(to, option, help);
            for (const char *line = help->text; line; length = 0) {
                const int width = (int)strcspn(line, "\n");
                fprintf(to, "%*s%.*s\n", BASE_MAX(column - length, 2), "", width, line);
                line = line[width] ? line + width + 1 : NULL;
            }
        }
    }
}

void cli_write_help(FILE *to, const cli_help_part *page)
{
    for (; page->section; page++) {
        fputs(page->text, to);
        write_section(to, page->section, page->column);
    }
    fputs(page->text, to);
}

int cli_print_help(const cli_help_part *page)
{
    cli_write_help(stdout, page);
    return cli_flush_output(CLI_EXIT_DONE);
}

int cli_print_version(void)
{
    printf("gridstep %s\n", gridstep_version());
    return cli_flush_output(CLI_EXIT_DONE);
}

int cli_print_completions(cli_command command)
{
    for (const cli_option *option = cli_option_table; option->name; option++) {
        if (!(option->commands & command)) continue;
        const char *argument = option->argument ? option->argument : "";
        if (option->letter) printf("-%c %s\n", option->letter, argument);
        printf("--%s %s %s\n", option->name, argument, option->choices ? option->choices : "");
    }
    return cli_flush_output(CLI_EXIT_DONE);
}
