/* gridstep sweep */
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

#include "apps/cli/figures.h"
#include "apps/cli/signals.h"
#include "apps/cli/wave.h"
#include "base/clock.h"
#include "base/numbers.h"

enum { LARGEST_WAVE = 1 << 16, MAX_WARNINGS = 10, MAX_BLOW_UPS_TOLD = 5 };

typedef struct {
    char *messages[MAX_WARNINGS];
    size_t count;
    bool has_overflowed;
} warnings;

typedef struct {
    cli_shared shared;
    cli_table table;
    warnings warned;
    double started_at;
    uint64_t *indices; /* of the members that a wave is offered */
    size_t most;       /* members in a wave */

    /* Of the waves so far. */
    gridstep_report total;
    char device[256];
    uint64_t waves, blown_up;
    cli_verdict verdict;
} sweep;

/* A gridstep_warning_fn. Thousands of members may have the same to say. */
static void warn_once(void *user, const char *message)
{
    warnings *w = user;
    for (size_t i = 0; i < w->count; i++)
        if (w->messages[i] && strcmp(w->messages[i], message) == 0) return;
    if (w->count < MAX_WARNINGS) {
        w->messages[w->count++] = strdup(message);
        cli_warn(NULL, message);
    } else if (!w->has_overflowed) {
        w->has_overflowed = true;
        cli_warn(NULL, "further warnings are left out");
    }
}

/* ---- Preparing ---- */

/* With --stats, each member of a wave keeps a file open. */
static size_t largest_wave(const cli_options *options)
{
    enum { SPARE_FILES = 128 };
    struct rlimit files;
    if (!options->stats || getrlimit(RLIMIT_NOFILE, &files) != 0) return LARGEST_WAVE;
    const struct rlimit most = {BASE_MIN(files.rlim_max, LARGEST_WAVE), files.rlim_max};
    if (files.rlim_cur < most.rlim_cur && setrlimit(RLIMIT_NOFILE, &most) == 0) files = most;
    return BASE_CLAMP(files.rlim_cur, SPARE_FILES + 1, LARGEST_WAVE) - SPARE_FILES;
}

static bool open_sheet(cli_shared *shared, gridstep_error *err)
{
    const char *path = shared->options.sheet;
    if (!base_has_extension(path, ".png"))
        return base_invalid(err, "--sheet %s: end the name in .png", path);
    const gridstep_sheet_axes axes = cli_members_sheet_axes(&shared->members);
    const gridstep_save_params view = cli_view_of(&shared->options);
    return gridstep_sheet_create(&axes, &view, &shared->sheet, err) &&
           base_output_possible(path, err);
}

/* Lists what is the whole sweep's. The members add their own files as they are tried. */
static bool list_files(cli_shared *shared, gridstep_error *err)
{
    const cli_options *o = &shared->options;
    const cli_members *members = &shared->members;
    const uint64_t inputs = BASE_MAX(o->input_count, 1);
    cli_files *files = shared->files = cli_files_create(inputs, members->count / inputs, o->every);
    if (!files) return base_out_of_memory(err);
    files->shares_inputs = members->count > 1;
    for (const cli_vary *vary = members->axes; vary < members->axes + members->axis_count; vary++) {
        /* A member has a file to itself only if that file is all that varies. */
        if (vary->kind >= CLI_VARY_INIT && vary->count == members->count)
            files->shares_inputs = false;
        files->sizes_vary |= vary->kind == CLI_VARY_RULE;
        const cli_input_file values = {.path = vary->path, .role = "the --vary values"};
        if (!cli_files_add_input(files, values, err)) return false;
    }
    return cli_files_add_report(files, "--table", o->table, err) &&
           cli_files_add_report(files, "--sheet", o->sheet, err);
}

static bool prepare(sweep *s, gridstep_error *err)
{
    cli_shared *shared = &s->shared;
    cli_options *o = &shared->options;
    o->sim.on_warning = warn_once;
    o->sim.user = &s->warned;
    s->most = largest_wave(o);
    s->indices = calloc(s->most, sizeof *s->indices);
    shared->shelf = gridstep_shelf_create();
    if (o->profile) shared->profiler = gridstep_profiler_create(s->started_at);
    if (!s->indices || !shared->shelf || (o->profile && !shared->profiler))
        return base_out_of_memory(err);
    return cli_members_read(&shared->members, o, err) && cli_job_check(o, err) &&
           list_files(shared, err) && (!o->sheet || open_sheet(shared, err)) &&
           cli_table_open(&s->table, &shared->members, err);
}

/* A device may have less to give than it said, as when it is shared. */
static bool open_wave(sweep *s, cli_wave *wave, size_t count, gridstep_error *err)
{
    gridstep_profiler_enter(s->shared.profiler, GRIDSTEP_START_UP);
    while (!cli_wave_open(wave, &s->shared, s->indices, count, err)) {
        cli_wave_close(wave);
        if (err->status != GRIDSTEP_NO_MEMORY || count == 1) return false;
        gridstep_error_clear(err);
        count /= 2;
    }
    const cli_members *members = &s->shared.members;
    cli_files *files = s->shared.files;
    for (size_t i = 0; i < wave->count; i++) {
        const cli_job *job = &wave->runners[i].job;
        if (!cli_table_expect(&s->table, job->sim, err)) return false;
        if (!files->is_checked &&
            !cli_job_list_files(job, cli_member_input(members, job->index), files, err))
            return cli_member_blame(members, job->index, err);
    }
    return true;
}

/* ---- Trials: a mistake in a late wave must show before the first has run ---- */

static bool try_rule(const cli_shared *shared, uint64_t index, gridstep_error *err)
{
    gridstep_sim_params params;
    const bool ok =
        cli_member_params(&shared->members, index, &params, err) &&
        (gridstep_check_rule(&params, shared->shelf, err) ||
         cli_member_blame(&shared->members, index, err)) &&
        gridstep_rule_sources(&params, params.input, cli_files_add_source, shared->files, err);
    cli_member_params_free(&params);
    return ok;
}

/* Starts some of the members that s->indices holds, and leaves the rest there. */
static bool try_starting(sweep *s, size_t *count, gridstep_error *err)
{
    cli_wave wave;
    const bool ok = open_wave(s, &wave, *count, err);
    *count -= wave.count;
    memmove(s->indices, s->indices + wave.count, *count * sizeof *s->indices);
    cli_wave_close(&wave);
    return ok;
}

/* Closes the first wave if its memory is needed. */
static bool try_later_members(sweep *s, cli_wave *first, gridstep_error *err)
{
    const cli_members *members = &s->shared.members;
    size_t count = 0;
    for (uint64_t index = first->count; (index < members->count || count) && !cli_signal();) {
        if (index == members->count || count == s->most) {
            cli_wave_close(first);
            if (!try_starting(s, &count, err)) return false;
            continue;
        }
        const cli_trial trial = cli_member_trial(members, index);
        if (trial == CLI_TRIAL_RULE && !try_rule(&s->shared, index, err)) return false;
        if (trial == CLI_TRIAL_START) s->indices[count++] = index;
        index++;
    }
    return true;
}

/* ---- Waves ---- */

static bool open_next_wave(sweep *s, cli_wave *wave, size_t most, gridstep_error *err)
{
    const uint64_t next = s->table.rows;
    const size_t count = BASE_MIN(BASE_MIN(most, s->most), s->shared.members.count - next);
    for (size_t i = 0; i < count; i++) s->indices[i] = next + i;
    return open_wave(s, wave, count, err);
}

static void add_work(sweep *s, gridstep_report wave)
{
    gridstep_report *total = &s->total;
    snprintf(s->device, sizeof s->device, "%s", wave.device);
    total->device = s->device;
    total->strategy = wave.strategy;
    total->work_groups = wave.work_groups;
    total->steps = BASE_MAX(total->steps, wave.steps);
    total->steps_per_launch = BASE_MAX(total->steps_per_launch, wave.steps_per_launch);
    total->launches += wave.launches;
    total->finishes += wave.finishes;
    total->fallbacks += wave.fallbacks;
    total->seconds += wave.seconds;
    total->cell_updates += wave.cell_updates;
    total->bytes_moved += wave.bytes_moved;
}

static bool add_results(sweep *s, const cli_wave *wave, gridstep_error *err)
{
    s->waves++;
    for (const cli_runner *r = wave->runners; r < wave->runners + wave->count; r++) {
        if (!cli_table_add(&s->table, &r->result, err)) return false;
        s->verdict = BASE_MAX(s->verdict, r->result.verdict);
        if (r->result.outcome != CLI_BLOWN_UP || s->blown_up++ >= MAX_BLOW_UPS_TOLD) continue;
        gridstep_error told = {0};
        base_set_error(&told, GRIDSTEP_NOT_FINITE, "%s", r->result.error.message);
        cli_member_blame(&s->shared.members, r->job.index, &told);
        cli_fail(&told);
    }
    /* Once the reader has gone, as `head` does, later waves would be wasted. */
    if (fflush(stdout) != 0 || ferror(stdout))
        return base_fail(err, GRIDSTEP_IO, "cannot write standard output: %s", strerror(errno));
    return !wave->stopped.status ||
           base_fail(err, wave->stopped.status, "%s", wave->stopped.message);
}

static bool run_wave(sweep *s, cli_wave *wave, gridstep_error *err)
{
    const uint64_t waves =
        s->waves + base_ceil_div(s->shared.members.count - s->table.rows, wave->count);
    const base_label label = base_label_of("wave %" PRIu64 "/%" PRIu64, s->waves + 1, waves);
    const bool ok = cli_wave_run(wave, waves > 1 ? label.text : "stepping", err);
    add_work(s, cli_report_of_batch(wave->batch));
    if (ok) return add_results(s, wave, err);
    /* A member that has saved over its input cannot start again. */
    if (err->status != GRIDSTEP_NO_MEMORY || s->shared.files->replaces_inputs) return false;
    warn_once(&s->warned,
              "a wave's patterns outgrew the device, so it starts again with half as many");
    gridstep_error_clear(err);
    s->most = wave->count / 2;
    return true;
}

static bool run_waves(sweep *s, gridstep_error *err)
{
    cli_wave wave = {0};
    bool ok = open_next_wave(s, &wave, s->most, err);
    size_t latest = wave.count;
    ok = ok && try_later_members(s, &wave, err);
    /* A signal cuts the trials short, and then not all the files are known. */
    ok = ok && (cli_signal() || cli_files_check(s->shared.files, err));
    while (ok && s->shared.files->is_checked && s->table.rows < s->shared.members.count &&
           (wave.batch || !cli_signal())) {
        /* Offering far more members than will fit would only waste time. */
        ok = (wave.batch || open_next_wave(s, &wave, 4 * latest, err)) && run_wave(s, &wave, err);
        latest = wave.count;
        cli_wave_close(&wave);
    }
    cli_wave_close(&wave);
    return ok;
}

/* ---- Ending ---- */

static bool summarise(const sweep *s, gridstep_error *err)
{
    const cli_options *o = &s->shared.options;
    const cli_work work = cli_work_end(s->total, s->verdict, s->started_at, s->shared.profiler);
    if (o->json) {
        json_t *counts = json_pack("{sI sI sI}", "steps", (json_int_t)s->total.steps, "waves",
                                   (json_int_t)s->waves, "blown_up", (json_int_t)s->blown_up);
        const bool ok = cli_json_put_entries(cli_json_join(counts, cli_work_json(&work)), err);
        puts("}");
        return ok;
    }
    if (!o->prints_data) {
        printf("members     %" PRIu64, s->table.rows);
        if (s->waves > 1) printf(" in %" PRIu64 " waves", s->waves);
        if (s->blown_up) printf(", of which %" PRIu64 " blew up", s->blown_up);
        putchar('\n');
    }
    cli_work_print(&work, o->prints_data);
    return true;
}

/* The members that ran keep their results, whatever stopped the others. */
static int keep_results(sweep *s, int status)
{
    const cli_shared *shared = &s->shared;
    gridstep_error err = {0};
    gridstep_profiler_enter(shared->profiler, GRIDSTEP_OUTPUT);
    if (!cli_table_end(&s->table, &err)) status = cli_fail(&err);
    if (shared->sheet && !gridstep_sheet_save(shared->sheet, shared->options.sheet, &err))
        status = cli_fail(&err);
    if (!summarise(s, &err)) status = cli_fail(&err);
    fflush(stdout);
    if (s->blown_up > MAX_BLOW_UPS_TOLD)
        fprintf(stderr, "gridstep: %" PRIu64 " more blew up; the table has them all\n",
                s->blown_up - MAX_BLOW_UPS_TOLD);
    if (status || cli_signal())
        fprintf(stderr,
                "gridstep: %s; the results hold %" PRIu64 " of %" PRIu64
                " members, each at its last finished step\n",
                cli_signal() ? "interrupted" : "stopped", s->table.rows, shared->members.count);
    return status;
}

static int conclude(sweep *s, bool ok, gridstep_error *err)
{
    /* A signal makes a wait for standard input fail, which is no news. */
    int status = ok || (cli_signal() && !s->table.rows) ? CLI_EXIT_DONE : cli_fail(err);
    if (s->table.rows) status = keep_results(s, status);
    if (status) return status;
    if (cli_signal()) return CLI_EXIT_SIGNAL + cli_signal();
    if (s->verdict == CLI_DIFFERS) return CLI_EXIT_DIFFERENT;
    return s->blown_up ? CLI_EXIT_NOT_FINITE : CLI_EXIT_DONE;
}

int cli_sweep(int argc, char **argv)
{
    sweep s = {.started_at = base_now()};
    gridstep_error err = {0};
    const bool ok = cli_options_parse(argc, argv, &s.shared.options, &err) && prepare(&s, &err) &&
                    run_waves(&s, &err);
    const int status = conclude(&s, ok, &err);
    cli_table_free(&s.table);
    gridstep_sheet_destroy(s.shared.sheet);
    gridstep_profiler_destroy(s.shared.profiler);
    cli_files_destroy(s.shared.files);
    gridstep_shelf_destroy(s.shared.shelf);
    cli_members_free(&s.shared.members);
    cli_options_free(&s.shared.options);
    for (size_t i = 0; i < s.warned.count; i++) free(s.warned.messages[i]);
    free(s.indices);
    gridstep_error_clear(&err);
    return status;
}
