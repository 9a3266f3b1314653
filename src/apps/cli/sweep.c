/* gridstep sweep */
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

#include "apps/cli/arguments.h"
#include "apps/cli/chunk.h"
#include "apps/cli/number_format.h"
#include "apps/cli/signals.h"
#include "base/clock.h"
#include "base/numbers.h"

enum { MAX_CHUNK_SIZE = 1 << 16, MAX_WARNINGS = 10, MAX_NOT_FINITE_SHOWN = 5 };

typedef struct {
    char *messages[MAX_WARNINGS];
    size_t count;
    bool has_overflowed;
} warnings;

typedef struct {
    cli_sweep_state shared;
    cli_table table;
    warnings warned;
    double started_at;
    uint64_t *indices; /* of the members to try to fit in the next chunk */
    size_t max_chunk_size;
    uint64_t next; /* the first member that waits */

    /* Totals of the chunks so far. */
    gridstep_report total;
    char device[256];
    uint64_t chunks, not_finite_count;
    cli_verdict verdict;
} sweep;

/* A gridstep_warning_fn that drops repeats, since thousands of members may give the same warning.
 */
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

/* Each member of a chunk keeps the files of --stats and --trace open. */
static size_t find_max_chunk_size(const cli_options *options)
{
    enum { RESERVED_FILES = 128 };
    struct rlimit files;
    const size_t each = options->traces.count + (options->stats != NULL);
    if (!each || getrlimit(RLIMIT_NOFILE, &files) != 0) return MAX_CHUNK_SIZE;
    const struct rlimit max_chunk_size = {BASE_MIN(files.rlim_max, MAX_CHUNK_SIZE), files.rlim_max};
    if (files.rlim_cur < max_chunk_size.rlim_cur && setrlimit(RLIMIT_NOFILE, &max_chunk_size) == 0)
        files = max_chunk_size;
    return (BASE_CLAMP(files.rlim_cur, RESERVED_FILES + each, MAX_CHUNK_SIZE) - RESERVED_FILES) /
           each;
}

static bool open_sheet(cli_sweep_state *shared, gridstep_error *err)
{
    const char *path = shared->options.sheet;
    if (gridstep_file_kind_of(path) != GRIDSTEP_FILE_PICTURE)
        return base_invalid(err, "--sheet %s: end the name in .png", path);
    const gridstep_sheet_axes axes = cli_members_sheet_axes(&shared->members);
    const gridstep_save_params view = cli_save_params(&shared->options);
    return gridstep_sheet_create(&axes, &view, &shared->sheet, err) == GRIDSTEP_OK &&
           base_output_is_writable(path, err);
}

/* Lists the files that belong to the whole sweep. Each member adds its own when it is prechecked.
 */
static bool list_files(cli_sweep_state *shared, gridstep_error *err)
{
    const cli_options *o = &shared->options;
    const cli_members *members = &shared->members;
    const uint64_t inputs = BASE_MAX(o->operand_count, 1);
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
    cli_sweep_state *shared = &s->shared;
    cli_options *o = &shared->options;
    o->sim.on_warning = warn_once;
    o->sim.user = &s->warned;
    o->sim.expected_steps = o->has_until ? o->until : o->steps;
    s->max_chunk_size = find_max_chunk_size(o);
    s->indices = calloc(s->max_chunk_size, sizeof *s->indices);
    if (o->profile) shared->profiler = gridstep_profiler_create(s->started_at);
    if (!s->indices || (o->profile && !shared->profiler)) return base_out_of_memory(err);
    if (gridstep_context_create(
            GRIDSTEP_CONTEXT_PARAMS(.device = o->sim.device, .on_warning = o->sim.on_warning,
                                    .user = o->sim.user, .profiler = shared->profiler,
                                    .keep_inputs = true),
            &shared->context, err) != GRIDSTEP_OK)
        return false;
    o->sim.context = shared->context;
    return cli_members_read(&shared->members, o, err) && cli_job_check(o, err) &&
           list_files(shared, err) && (!o->sheet || open_sheet(shared, err)) &&
           cli_table_open(&s->table, &shared->members, err);
}

/* Halves the chunk until it fits: a shared device may have less free memory than it reported. */
static bool open_chunk(sweep *s, cli_chunk *chunk, size_t count, gridstep_error *err)
{
    gridstep_profiler_enter(s->shared.profiler, GRIDSTEP_START_UP);
    while (!cli_chunk_open(chunk, &s->shared, s->indices, count, err)) {
        cli_chunk_close(chunk);
        if (err->status != GRIDSTEP_NO_MEMORY || count == 1) return false;
        gridstep_error_clear(err);
        count /= 2;
    }
    const cli_members *members = &s->shared.members;
    cli_files *files = s->shared.files;
    for (size_t i = 0; i < chunk->count; i++) {
        const cli_job *job = &chunk->runs[i]->job;
        if (!cli_table_expect(&s->table, job->sim, err)) return false;
        if (!files->is_checked &&
            !cli_job_list_files(job, cli_member_input(members, job->index), files, err))
            return cli_member_prefix_error(members, job->index, err);
    }
    return true;
}

/* ---- Prechecks: an error in a late chunk must show before the first chunk has run ---- */

static bool try_rule(const cli_sweep_state *shared, uint64_t index, gridstep_error *err)
{
    gridstep_sim_params params;
    const bool ok =
        cli_member_params(&shared->members, index, &params, err) &&
        (gridstep_sim_validate(&params, err) == GRIDSTEP_OK ||
         cli_member_prefix_error(&shared->members, index, err)) &&
        gridstep_rule_sources(&params, cli_files_add_source, shared->files, err) == GRIDSTEP_OK;
    cli_member_params_free(&params);
    return ok;
}

/* Creates and destroys as many of the members in s->indices as fit, and leaves the rest there. */
static bool try_starting(sweep *s, size_t *count, gridstep_error *err)
{
    cli_chunk chunk;
    const bool ok = open_chunk(s, &chunk, *count, err);
    *count -= chunk.count;
    memmove(s->indices, s->indices + chunk.count, *count * sizeof *s->indices);
    cli_chunk_close(&chunk);
    return ok;
}

/* Prechecks the members after the first chunk, which is closed if its memory is needed. */
static bool try_later_members(sweep *s, cli_chunk *first, gridstep_error *err)
{
    const cli_members *members = &s->shared.members;
    size_t count = 0;
    for (uint64_t index = first->count; (index < members->count || count) && !cli_signal();) {
        if (index == members->count || count == s->max_chunk_size) {
            cli_chunk_close(first);
            if (!try_starting(s, &count, err)) return false;
            continue;
        }
        const cli_precheck precheck = cli_member_precheck(members, index);
        if (precheck == CLI_PRECHECK_RULE && !try_rule(&s->shared, index, err)) {
            /* An earlier member that is still to be tried may fail too, and is the one to name. */
            cli_chunk_close(first);
            while (count && try_starting(s, &count, err)) continue;
            return false;
        }
        if (precheck == CLI_PRECHECK_START) s->indices[count++] = index;
        index++;
    }
    return true;
}

/* ---- Chunks ---- */

/* Lists the members that wait, as far as the table can hold their rows. Some of those after the
 * first have a row already if a chunk had to start again. */
static size_t list_waiting(sweep *s, size_t most)
{
    const uint64_t end = BASE_MIN(s->shared.members.count, s->table.rows + CLI_MAX_HELD_ROWS);
    size_t count = 0;
    for (uint64_t index = s->next; index < end && count < most; index++)
        if (!cli_table_has(&s->table, index)) s->indices[count++] = index;
    return count;
}

static bool open_next_chunk(sweep *s, cli_chunk *chunk, size_t most, gridstep_error *err)
{
    s->next = s->table.rows;
    return open_chunk(s, chunk, list_waiting(s, BASE_MIN(most, s->max_chunk_size)), err);
}

static bool carry_over(sweep *s, cli_chunk *chunk, size_t most, gridstep_error *err)
{
    gridstep_profiler_enter(s->shared.profiler, GRIDSTEP_START_UP);
    const size_t room = BASE_MIN(most, s->max_chunk_size - cli_chunk_running(chunk));
    return cli_chunk_carry_over(chunk, s->indices, list_waiting(s, room), err);
}

static void add_work(sweep *s, gridstep_report chunk)
{
    gridstep_report *total = &s->total;
    snprintf(s->device, sizeof s->device, "%s", chunk.device);
    total->device = s->device;
    total->strategy = chunk.strategy;
    total->work_groups = chunk.work_groups;
    total->steps = BASE_MAX(total->steps, chunk.steps);
    total->steps_per_launch = BASE_MAX(total->steps_per_launch, chunk.steps_per_launch);
    total->launches += chunk.launches;
    total->finishes += chunk.finishes;
    total->fallbacks += chunk.fallbacks;
    total->seconds += chunk.seconds;
    total->cell_updates += chunk.cell_updates;
    total->bytes_moved += chunk.bytes_moved;
}

static bool add_results(sweep *s, const cli_chunk *chunk, gridstep_error *err)
{
    s->chunks += chunk->count > chunk->carried;
    for (size_t i = 0; i < chunk->count; i++) {
        cli_member_run *r = chunk->runs[i];
        if (!r->is_over || r->is_in_table) continue;
        r->is_in_table = true;
        const gridstep_report *own = &r->result.summary.report;
        s->total.steps = BASE_MAX(s->total.steps,
                                  own->stopped ? r->job.last_step - r->job.first_step : own->steps);
        if (!cli_table_add(&s->table, r->job.index, &r->result, err)) return false;
        s->verdict = BASE_MAX(s->verdict, r->result.verdict);
        if (!cli_is_model_failure(r->result.error.status) ||
            s->not_finite_count++ >= MAX_NOT_FINITE_SHOWN)
            continue;
        gridstep_error shown = {0};
        base_set_error(&shown, GRIDSTEP_NOT_FINITE, "%s", r->result.error.message);
        cli_member_prefix_error(&s->shared.members, r->job.index, &shown);
        cli_fail(&shown);
    }
    /* Once the reader has gone, as `head` does, later chunks would be wasted. */
    if (fflush(stdout) != 0 || ferror(stdout))
        return base_fail(err, GRIDSTEP_IO, "cannot write standard output: %s", strerror(errno));
    return !chunk->stopped.status ||
           base_fail(err, chunk->stopped.status, "%s", chunk->stopped.message);
}

static base_str label_of(const sweep *s, const cli_chunk *chunk)
{
    const size_t added = chunk->count - chunk->carried;
    const uint64_t number = s->chunks + (added > 0);
    const uint64_t later =
        base_ceil_div(s->shared.members.count - s->next, added ? added : chunk->count);
    if (number + later == 1) return base_strf("stepping");
    return base_strf("wave %" PRIu64 "/%" PRIu64, number, number + later);
}

/* Runs a chunk, and each that it is carried over into. */
static bool run_chunk(sweep *s, cli_chunk *chunk, gridstep_error *err)
{
    const size_t first_size = chunk->count;
    bool ok, has_results;
    do {
        s->next = BASE_MAX(s->next, chunk->runs[chunk->count - 1]->job.index + 1);
        has_results = cli_chunk_run(chunk, label_of(s, chunk).text, s->next, err);
        ok = has_results && add_results(s, chunk, err);
    } while (ok && cli_chunk_running(chunk) && (ok = carry_over(s, chunk, 4 * first_size, err)));
    add_work(s, cli_report_of_batch(chunk->batch));
    if (has_results) return ok;
    /* A member that has saved over its input cannot start again. */
    if (err->status != GRIDSTEP_NO_MEMORY || s->shared.files->replaces_inputs) return false;
    warn_once(&s->warned,
              "a wave's patterns outgrew the device, so it starts again with half as many");
    gridstep_error_clear(err);
    s->max_chunk_size = BASE_MAX(BASE_MIN(chunk->count, s->max_chunk_size) / 2, 1);
    return true;
}

static bool run_chunks(sweep *s, gridstep_error *err)
{
    cli_chunk chunk = {0};
    bool ok = open_next_chunk(s, &chunk, s->max_chunk_size, err);
    size_t latest = chunk.count;
    ok = ok && try_later_members(s, &chunk, err);
    /* A signal cuts the prechecks short, and then not all the files are known. */
    ok = ok && (cli_signal() || cli_files_check(s->shared.files, err));
    while (ok && s->shared.files->is_checked && s->table.rows < s->shared.members.count &&
           (chunk.batch || !cli_signal())) {
        /* Offering far more members than will fit would only waste time. */
        ok = chunk.batch || open_next_chunk(s, &chunk, 4 * latest, err);
        latest = chunk.count;
        ok = ok && run_chunk(s, &chunk, err);
        cli_chunk_close(&chunk);
    }
    cli_chunk_close(&chunk);
    return ok;
}

/* ---- Ending ---- */

static bool summarise(const sweep *s, gridstep_error *err)
{
    const cli_options *o = &s->shared.options;
    const cli_work work = cli_work_end(s->total, s->verdict, s->started_at, s->shared.profiler);
    if (o->json) {
        json_t *counts =
            json_pack("{sI sI sI}", "steps", (json_int_t)s->total.steps, "waves",
                      (json_int_t)s->chunks, "blown_up", (json_int_t)s->not_finite_count);
        const bool ok =
            cli_json_put_entries(stdout, cli_json_join(counts, cli_work_json(&work)), err);
        puts("}");
        return ok;
    }
    if (!o->prints_data) {
        printf("members     %" PRIu64, s->table.rows);
        if (s->chunks > 1) printf(" in %" PRIu64 " waves", s->chunks);
        if (s->not_finite_count) printf(", of which %" PRIu64 " blew up", s->not_finite_count);
        putchar('\n');
    }
    cli_work_print(&work, o->prints_data);
    return true;
}

/* The members that ran keep their results, whatever stopped the others. */
static int keep_results(sweep *s, int status)
{
    const cli_sweep_state *shared = &s->shared;
    gridstep_error err = {0};
    gridstep_profiler_enter(shared->profiler, GRIDSTEP_OUTPUT);
    if (!cli_table_end(&s->table, &err)) status = cli_fail(&err);
    if (shared->sheet &&
        gridstep_sheet_save(shared->sheet, shared->options.sheet, &err) != GRIDSTEP_OK)
        status = cli_fail(&err);
    if (!summarise(s, &err)) status = cli_fail(&err);
    fflush(stdout);
    if (s->not_finite_count > MAX_NOT_FINITE_SHOWN)
        fprintf(stderr, "gridstep: %" PRIu64 " more blew up; the table has them all\n",
                s->not_finite_count - MAX_NOT_FINITE_SHOWN);
    if (status || cli_signal())
        fprintf(stderr,
                "gridstep: %s; the results hold %" PRIu64 " of %" PRIu64
                " members, each at its last finished step\n",
                cli_signal() ? "interrupted" : "stopped", s->table.rows, shared->members.count);
    return status;
}

static int finish(sweep *s, bool ok, gridstep_error *err)
{
    /* A signal makes a read of standard input fail, which is not worth a message. */
    int status = ok || (cli_signal() && !s->table.rows) ? CLI_EXIT_DONE : cli_fail(err);
    if (s->table.rows) status = keep_results(s, status);
    if (status) return status;
    if (cli_signal()) return CLI_EXIT_SIGNAL + cli_signal();
    if (s->verdict == CLI_DIFFERS) return CLI_EXIT_DIFFERENT;
    return s->not_finite_count ? CLI_EXIT_NOT_FINITE : CLI_EXIT_DONE;
}

int cli_sweep(int argc, char **argv)
{
    sweep s = {.started_at = base_now()};
    gridstep_error err = {0};
    const bool ok = cli_options_parse(CLI_SWEEP, argc, argv, &s.shared.options, &err) &&
                    prepare(&s, &err) && run_chunks(&s, &err);
    const int status = finish(&s, ok, &err);
    cli_table_free(&s.table);
    gridstep_sheet_destroy(s.shared.sheet);
    cli_files_destroy(s.shared.files);
    gridstep_context_destroy(s.shared.context);
    gridstep_profiler_destroy(s.shared.profiler);
    cli_members_free(&s.shared.members);
    cli_options_free(&s.shared.options);
    for (size_t i = 0; i < s.warned.count; i++) free(s.warned.messages[i]);
    free(s.indices);
    gridstep_error_clear(&err);
    return status;
}
