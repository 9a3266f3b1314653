#include "cli/summary.h"

#include <inttypes.h>
#include <stdio.h>

#include "cli/progress.h"

gridstep_report cli_report_of(const gridstep_sim *sim)
{
    gridstep_report report = {.struct_size = sizeof report};
    gridstep_sim_report(sim, &report, NULL);
    return report;
}

static double rate_of(const gridstep_report *report)
{
    return report->seconds > 0 ? report->cell_updates / report->seconds : 0;
}

json_t *cli_summary_json(const cli_summary *summary)
{
    const gridstep_report *r = &summary->report;
    const gridstep_region *extent = &summary->state.extent;
    // clang-format off
    return json_pack("{sI sI ss s[II] s[II] ss sI ss ss sI sI sI sI si s{sf sf} sf so*}",
        "steps", (json_int_t)r->steps,
        "step", (json_int_t)r->step,
        "rule", r->rule,
        "size", (json_int_t)extent->size[0], (json_int_t)extent->size[1],
        "origin", (json_int_t)extent->origin[0], (json_int_t)extent->origin[1],
        "hash", base_label_of("%016" PRIx64, summary->state.hash).text,
        "population", (json_int_t)summary->state.population,
        "device", r->device,
        "strategy", r->strategy,
        "launches", (json_int_t)r->launches,
        "finishes", (json_int_t)r->finishes,
        "steps_per_launch", (json_int_t)r->steps_per_launch,
        "work_groups", (json_int_t)r->work_groups,
        "fallbacks", 0, /* no strategy has anything to fall back from */
        "seconds", "total", summary->total_seconds, "stepping", r->seconds,
        "cell_updates_per_second", rate_of(r),
        "verified", summary->verdict ? json_boolean(summary->verdict == CLI_VERIFIED) : NULL);
    // clang-format on
}

void cli_summary_print(const cli_summary *summary)
{
    const gridstep_report *r = &summary->report;
    const gridstep_region *extent = &summary->state.extent;
    printf("rule        %s\n", r->rule);
    printf("step        %" PRIu64 "\n", r->step);
    printf("population  %" PRIu64 "\n", summary->state.population);
    printf("size        %" PRIu64 "x%" PRIu64 " at %" PRId64 ",%" PRId64 "\n", extent->size[0],
           extent->size[1], extent->origin[0], extent->origin[1]);
    printf("hash        %016" PRIx64 "\n", summary->state.hash);
    printf("device      %s", r->device);
    if (r->launches)
        printf(" (%s, %" PRIu64 " launch%s)", r->strategy, r->launches,
               r->launches > 1 ? "es" : "");
    printf("\ntime        %s", cli_duration(summary->total_seconds).text);
    if (r->steps)
        printf(", of which %s stepping at %s cell updates/s", cli_duration(r->seconds).text,
               cli_metric(rate_of(r)).text);
    putchar('\n');
    if (summary->verdict)
        printf("verify      %s the reference\n",
               summary->verdict == CLI_VERIFIED ? "equal to" : "DIFFERENT from");
}
