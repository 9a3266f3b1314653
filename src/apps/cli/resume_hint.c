#include "apps/cli/resume_hint.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "apps/cli/number_format.h"
#include "apps/cli/values.h"

static void add_word(base_text *line, const char *word)
{
    static const char plain[] = BASE_NAME_LETTERS "+,-./:=@";
    const char *quote = *word && !word[strspn(word, plain)] ? "" : "'";
    base_text_add(line, " %s", quote);
    for (; *word; word++) base_text_add(line, *word == '\'' ? "'\\'%c" : "%c", *word);
    base_text_add(line, "%s", quote);
}

static void add_option(base_text *line, const char *option, const char *value)
{
    if (!value) return;
    add_word(line, option);
    add_word(line, value);
}

static void add_count(base_text *line, const char *option, uint64_t count)
{
    if (count) base_text_add(line, " %s %" PRIu64, option, count);
}

/* A film, a space-time picture or a trace cannot be appended to, so the resumed run gets a new name
 * for it. */
static void add_renamed(base_text *line, const char *option, const char *name, uint64_t step)
{
    const char *dot = strrchr(name, '.');
    char *fresh = base_format("%.*s-from-%" PRIu64 "%s", (int)(dot - name), name, step, dot);
    line->failed |= !fresh;
    add_option(line, option, fresh);
    free(fresh);
}

/* A series keeps its name, and is continued. */
static void add_outputs(base_text *line, const cli_outputs *outputs, uint64_t step)
{
    const cli_output *const end = outputs->items + outputs->count;
    for (const cli_output *item = outputs->items; item < end; item++) {
        if (item > outputs->items && item[-1].pattern == item->pattern)
            continue; /* another {field} */
        if (item->film || item->history)
            add_renamed(line, "-o", item->pattern, step);
        else
            add_option(line, "-o", item->pattern);
    }
}

static void add_number(base_text *line, const char *option, double number)
{
    if (number != 0) base_text_add(line, " %s %s", option, cli_exactly(number).text);
}

static void add_camera(base_text *line, const gridstep_view *view)
{
    if (view->kind == GRIDSTEP_VIEW_SLICE) return;
    add_option(line, "--view", cli_view_name(view->kind));
    add_number(line, "--azimuth", view->azimuth);
    add_number(line, "--elevation", view->elevation);
    add_number(line, "--zoom", view->zoom);
    add_number(line, "--orbit", view->orbit);
    add_number(line, "--opacity", view->opacity);
    if (view->has_level) base_text_add(line, " --level %s", cli_exactly(view->level).text);
    add_count(line, "--pixels", view->size[0]);
    if (view->size[1]) base_text_add(line, "x%" PRIu64, view->size[1]);
}

static void add_view(base_text *line, const cli_options *o)
{
    const gridstep_region *r = &o->region;
    const double *range = o->save.range;
    if (r->size[0])
        base_text_add(line, " --region %" PRId64 ",%" PRId64 ",%" PRIu64 ",%" PRIu64, r->origin[0],
                      r->origin[1], r->size[0], r->size[1]);
    if (range[0] < range[1])
        base_text_add(line, " --range %s:%s", cli_exactly(range[0]).text,
                      cli_exactly(range[1]).text);
    add_option(line, "--field", o->save.field);
    add_option(line, "--slice", o->save.slice);
    add_option(line, "--palette", o->save.palette);
    add_count(line, "--scale", o->save.scale);
    add_count(line, "--fps", o->fps);
    add_camera(line, &o->view);
}

/* The options that define the initial state are left out, since the snapshot holds that state. */
static void add_options(base_text *line, const cli_job *job, uint64_t step)
{
    const cli_options *o = job->options;
    if (o->has_steps || o->has_until) add_count(line, "--until", job->last_step);
    add_option(line, "--stop", o->sim.stop);
    if (o->until_stable) base_text_add(line, " --until-stable");
    add_count(line, "--every", o->every);
    add_outputs(line, &job->outputs, step);
    for (size_t i = 0; i < o->traces.count; i++)
        add_renamed(line, "--trace", o->traces.items[i], step);
    add_view(line, o);
    add_option(line, "--stats", o->stats);
    if (o->stats_every != (o->every ? o->every : 1))
        add_count(line, "--stats-every", o->stats_every);
    add_option(line, "--device", o->sim.device);
    add_option(line, "--strategy", o->sim.strategy);
    base_text_add(line, "%s%s%s", o->verify ? " --verify" : "", o->profile ? " --profile" : "",
                  o->json ? " --json" : "");
}

void cli_print_resume_hint(const cli_job *job)
{
    const uint64_t step = cli_report_of(job->sim).step;
    if (step == job->last_step || cli_report_of(job->sim).stopped) return;
    base_text input = {0}, line = {0};
    if (cli_outputs_find_snapshot(&job->outputs, step, &input)) {
        if (job->options->launcher) base_text_add(&line, " %s", job->options->launcher);
        add_word(&line, program_invocation_name);
        add_option(&line, "run", input.data);
        add_options(&line, job, step);
        if (!line.failed) fprintf(stderr, "gridstep: to go on:%s\n", line.data);
    } else {
        fputs("gridstep: with -o FILE.snap, a run can go on from where it stopped\n", stderr);
    }
    base_text_free(&input);
    base_text_free(&line);
}
