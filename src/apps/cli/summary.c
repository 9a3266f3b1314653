#include "apps/cli/summary.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "apps/cli/profile.h"
#include "apps/cli/progress.h"
#include "base/clock.h"

static bool list_scalars(cli_summary *summary, const gridstep_sim *sim, gridstep_error *err)
{
    cli_scalar scalar;
    for (uint64_t i = 0; cli_next_scalar(sim, &i, &scalar);) {
        if (!summary->scalars)
            summary->scalars = calloc(summary->report.variable_count - i + 1, sizeof scalar);
        if (!summary->scalars) return base_out_of_memory(err);
        summary->scalars[summary->scalar_count++] = scalar;
    }
    return true;
}

bool cli_summary_measure(cli_summary *summary, gridstep_sim *sim, gridstep_error *err)
{
    *summary = (cli_summary){.state.struct_size = sizeof summary->state,
                             .exact.struct_size = sizeof summary->exact,
                             .report = cli_report_of(sim)};
    if (gridstep_sim_measure(sim, &summary->state, err) != GRIDSTEP_OK) return false;
    const uint64_t count = summary->report.field_count;
    if (!count) return gridstep_sim_exact(sim, &summary->exact, err) == GRIDSTEP_OK;
    gridstep_field *fields = calloc(count, sizeof *fields);
    bool ok = fields || base_out_of_memory(err);
    for (uint64_t i = 0; ok && i < count; i++) {
        fields[i].struct_size = sizeof *fields;
        gridstep_variable field = {.struct_size = sizeof field};
        ok = gridstep_sim_variable(sim, i, &field, err) == GRIDSTEP_OK &&
             gridstep_sim_measure_field(sim, field.name, &fields[i], err) == GRIDSTEP_OK;
        summary->real_fields |= (uint64_t)cli_is_real(field.type) << i;
    }
    summary->fields = fields;
    ok = ok && list_scalars(summary, sim, err);
    if (!ok) cli_summary_free(summary);
    return ok;
}

void cli_summary_free(cli_summary *summary)
{
    free(summary->fields);
    free(summary->scalars);
    summary->fields = NULL;
    summary->scalars = NULL;
    summary->scalar_count = 0;
}

static json_t *value_json(const cli_summary *summary, uint64_t field, double value)
{
    return summary->real_fields >> field & 1 ? json_real(value) : json_integer((json_int_t)value);
}

static json_t *fields_json(const cli_summary *summary)
{
    json_t *fields = json_object();
    for (uint64_t i = 0; i < summary->report.field_count; i++) {
        const gridstep_field *f = &summary->fields[i];
        json_object_set_new(fields, f->name,
                            json_pack("{so so sf}", "min", value_json(summary, i, f->min), "max",
                                      value_json(summary, i, f->max), "mean", f->mean));
    }
    return fields;
}

/* NULL if there are none. */
static json_t *scalars_json(const cli_summary *summary)
{
    json_t *scalars = summary->scalar_count ? json_object() : NULL;
    for (size_t i = 0; i < summary->scalar_count; i++) {
        const cli_scalar *s = &summary->scalars[i];
        json_object_set_new(scalars, s->name,
                            s->is_whole ? json_integer((json_int_t)s->value) : json_real(s->value));
    }
    return scalars;
}

/* NULL unless a repeat was sought. */
static json_t *cycle_json(const gridstep_report *r, uint64_t value)
{
    return !r->until_stable ? NULL : r->period ? json_integer((json_int_t)value) : json_null();
}

json_t *cli_summary_json(const cli_summary *summary)
{
    const gridstep_report *r = &summary->report;
    const gridstep_region *extent = &summary->state.extent;
    const gridstep_exact *exact = &summary->exact;
    json_t *size = json_array(), *origin = json_array();
    for (uint64_t axis = 0; axis < r->axes; axis++) {
        json_array_append_new(size, r->rule ? cli_json_integer(exact->size[axis])
                                            : json_integer((json_int_t)extent->size[axis]));
        json_array_append_new(origin, r->rule ? cli_json_integer(exact->origin[axis])
                                              : json_integer(extent->origin[axis]));
    }
    // clang-format off
    return json_pack("{sI sI ss* so* so so so so* so* so* so* so* so* so*}",
        "steps", (json_int_t)r->steps,
        "step", (json_int_t)r->step,
        "rule", r->rule,
        "model", r->model ? json_string(r->model) : NULL,
        "size", size,
        "origin", origin,
        "hash", summary->state.lacks_hash ? json_null()
                                          : json_sprintf("%016" PRIx64, summary->state.hash),
        "population", r->rule ? cli_json_integer(exact->population) : NULL,
        "fields", r->model ? fields_json(summary) : NULL,
        "scalars", scalars_json(summary),
        "stopped", r->has_stop ? json_boolean(r->stopped) : NULL,
        "period", cycle_json(r, r->period),
        "start", cycle_json(r, r->start),
        "bit_portable", r->model ? json_boolean(r->bit_portable) : NULL);
    // clang-format on
}

static void print_step(const gridstep_report *r)
{
    printf("step        %" PRIu64 "%s\n", r->step,
           r->period         ? ", the first repeat"
           : r->stopped      ? ", where the stop condition holds"
           : r->until_stable ? ", before any repeat"
           : r->has_stop     ? ", before the stop condition holds"
                             : "");
    if (r->period)
        printf("period      %" PRIu64 "\nstart       %" PRIu64 "\n", r->period, r->start);
}

static void print_rule(const cli_summary *summary)
{
    const gridstep_report *r = &summary->report;
    const gridstep_exact *exact = &summary->exact;
    printf("rule        %s\n", r->rule);
    print_step(r);
    printf("population  %s\n", exact->population);
    printf("size        %sx%s at %s,%s\n", exact->size[0], exact->size[1], exact->origin[0],
           exact->origin[1]);
}

static void print_model(const cli_summary *summary)
{
    const gridstep_report *r = &summary->report;
    printf("model       %s\n", r->model);
    print_step(r);
    for (uint64_t axis = 0; axis < r->axes; axis++)
        printf("%s%" PRIu64, axis ? "x" : "size        ", summary->state.extent.size[axis]);
    putchar('\n');
    for (uint64_t i = 0; i < r->field_count; i++) {
        const gridstep_field *f = &summary->fields[i];
        const int digits = summary->real_fields >> i & 1 ? 6 : 10;
        printf("field %-5s min %.*g, max %.*g, mean %g\n", f->name, digits, f->min, digits, f->max,
               f->mean);
    }
    for (size_t i = 0; i < summary->scalar_count; i++) {
        const cli_scalar *s = &summary->scalars[i];
        printf("scalar      %s = %.*g\n", s->name, s->is_whole ? 10 : 6, s->value);
    }
}

void cli_summary_print(const cli_summary *summary)
{
    const gridstep_report *r = &summary->report;
    (r->model ? print_model : print_rule)(summary);
    if (summary->state.lacks_hash)
        puts("hash        none, since there are too many cells to list");
    else
        printf("hash        %016" PRIx64 "\n", summary->state.hash);
}

static double rate_of(const gridstep_report *report)
{
    return report->seconds > 0 ? report->cell_updates / report->seconds : 0;
}

cli_work cli_work_end(gridstep_report report, cli_verdict verdict, double started_at,
                      gridstep_profiler *profiler)
{
    cli_progress_erase();
    if (report.fallbacks)
        base_warn((base_logger){cli_warn},
                  "a barrier across work-groups timed out %" PRIu64 " time%s, so those steps were "
                  "redone with queued launches; the result is the same. Is the device shared?",
                  report.fallbacks, report.fallbacks > 1 ? "s" : "");
    cli_work work = {.report = report,
                     .total_seconds = base_now() - started_at,
                     .verdict = verdict,
                     .has_profile = profiler != NULL};
    if (!profiler) return work;
    work.profile = gridstep_profiler_read(profiler);
    work.total_seconds = 0;
    for (int i = 0; i < GRIDSTEP_PHASES; i++) work.total_seconds += work.profile.seconds[i];
    return work;
}

json_t *cli_work_json(const cli_work *work)
{
    const gridstep_report *r = &work->report;
    // clang-format off
    return json_pack("{ss ss sI sI sI sI sI s{sf sf} sf so* so*}",
        "device", r->device,
        "strategy", r->strategy,
        "launches", (json_int_t)r->launches,
        "finishes", (json_int_t)r->finishes,
        "steps_per_launch", (json_int_t)r->steps_per_launch,
        "work_groups", (json_int_t)r->work_groups,
        "fallbacks", (json_int_t)r->fallbacks,
        "seconds", "total", work->total_seconds, "stepping", r->seconds,
        "cell_updates_per_second", rate_of(r),
        "verified", work->verdict ? json_boolean(work->verdict == CLI_VERIFIED) : NULL,
        "profile", work->has_profile ? cli_profile_json(work) : NULL);
    // clang-format on
}

static void print_work(const cli_work *work)
{
    const gridstep_report *r = &work->report;
    printf("device      %s", r->device);
    const bool is_tree = strcmp(r->strategy, "hashlife") == 0;
    if (is_tree) {
        printf(" (%s)", r->strategy);
    } else if (r->launches) {
        printf(" (%s, %" PRIu64 " launch%s", r->strategy, r->launches, r->launches > 1 ? "es" : "");
        if (r->fallbacks)
            printf(", %" PRIu64 " fallback%s", r->fallbacks, r->fallbacks > 1 ? "s" : "");
        putchar(')');
    }
    printf("\ntime        %s", cli_duration(work->total_seconds).text);
    if (r->steps) printf(", of which %s stepping", cli_duration(r->seconds).text);
    if (r->steps && !is_tree) printf(" at %s cell updates/s", cli_metric(rate_of(r)).text);
    putchar('\n');
    if (work->verdict)
        printf("verify      %s the reference\n",
               work->verdict == CLI_VERIFIED ? "equal to" : "DIFFERENT from");
}

void cli_work_print(const cli_work *work, bool is_output_taken)
{
    if (!is_output_taken) print_work(work);
    if (work->has_profile) cli_profile_print(work, is_output_taken ? stderr : stdout);
}
