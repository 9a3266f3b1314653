#include "apps/cli/stats.h"

#include <inttypes.h>

#include "apps/cli/number_format.h"
#include "apps/cli/stats_resume.h"
#include "apps/cli/summary.h"
#include "base/text.h"

static base_text header_of(const gridstep_sim *sim)
{
    const gridstep_report report = cli_report_of(sim);
    base_text header = {0};
    base_text_add(&header, "step%s", report.rule ? ",population" : "");
    for (uint64_t i = 0; i < report.field_count; i++) {
        const char *name = cli_field_name(sim, i);
        base_text_add(&header, ",%s_min,%s_max,%s_mean", name, name, name);
    }
    cli_scalar scalar;
    for (uint64_t i = 0; cli_next_scalar(sim, &i, &scalar);)
        base_text_add(&header, ",%s", scalar.name);
    return header;
}

static bool begin(cli_stats *stats, const char *path, const char *header, uint64_t start,
                  gridstep_error *err)
{
    fprintf(stats->out.stream, "%s\n", header);
    return !start || !stats->out.target ||
           cli_stats_copy_rows(path, header, start, stats->out.stream, &stats->first_new_step, err);
}

bool cli_stats_open(cli_stats *stats, const char *path, gridstep_sim *sim, gridstep_error *err)
{
    return cli_stats_reopen(stats, path, sim, cli_report_of(sim).step, err);
}

bool cli_stats_reopen(cli_stats *stats, const char *path, gridstep_sim *sim, uint64_t last_kept,
                      gridstep_error *err)
{
    *stats = (cli_stats){.sim = sim};
    base_text header = header_of(sim);
    const bool ok = base_text_ok(&header, err) && base_output_open(&stats->out, path, err) &&
                    begin(stats, path, header.data, last_kept, err);
    base_text_free(&header);
    return ok;
}

static bool add_population(gridstep_sim *sim, base_text *row, gridstep_error *err)
{
    gridstep_state state = {.struct_size = sizeof state};
    if (gridstep_sim_measure(sim, &state, err) != GRIDSTEP_OK) return false;
    base_text_add(row, ",%" PRIu64, state.population);
    return true;
}

static bool add_field(gridstep_sim *sim, const char *name, base_text *row, gridstep_error *err)
{
    gridstep_field field = {.struct_size = sizeof field};
    if (gridstep_sim_measure_field(sim, name, &field, err) != GRIDSTEP_OK) return false;
    base_text_add(row, ",%s,%s,%s", cli_exactly(field.min).text, cli_exactly(field.max).text,
                  cli_exactly(field.mean).text);
    return true;
}

/* The row is written only once all of it is known, since measuring may fail. */
bool cli_stats_add(cli_stats *stats, uint64_t step, gridstep_error *err)
{
    if (step < stats->first_new_step) return true;
    stats->first_new_step = step + 1;
    const gridstep_report report = cli_report_of(stats->sim);
    base_text row = {0};
    bool ok = !report.rule || add_population(stats->sim, &row, err);
    for (uint64_t i = 0; ok && i < report.field_count; i++)
        ok = add_field(stats->sim, cli_field_name(stats->sim, i), &row, err);
    cli_scalar scalar;
    for (uint64_t i = 0; cli_next_scalar(stats->sim, &i, &scalar);)
        base_text_add(&row, ",%s", cli_exactly(scalar.value).text);
    ok = ok && base_text_ok(&row, err);
    if (ok) fprintf(stats->out.stream, "%" PRIu64 "%s\n", step, row.data);
    base_text_free(&row);
    return ok && base_output_check(&stats->out, err);
}
