#include "cli/stats.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"
#include "base/text.h"
#include "cli/figures.h"
#include "cli/summary.h"

static base_text header_of(const gridstep_sim *sim)
{
    const gridstep_report report = cli_report_of(sim);
    base_text header = {0};
    base_text_add(&header, "step%s", report.rule ? ",population" : "");
    for (uint64_t i = 0; i < report.field_count; i++) {
        const char *name = gridstep_sim_field_name(sim, i);
        base_text_add(&header, ",%s_min,%s_max,%s_mean", name, name, name);
    }
    return header;
}

/* Whether the line is a step and then a number for each of the header's other columns. */
static bool scan_row(const char *at, const char *header, uint64_t *step)
{
    if (!base_scan_unsigned(&at, INT64_MAX, step)) return false;
    for (; (header = strchr(header, ',')); header++) {
        if (*at++ != ',') return false;
        char *end;
        strtod(at, &end);
        if (end == at) return false;
        at = end;
    }
    return !*at;
}

/* A run that was killed leaves rows past its last checkpoint, the last of them perhaps cut short.
 * This run takes those steps again, and maybe in another way. */
static bool copy_rows(cli_stats *stats, FILE *old, const char *path, const char *header,
                      gridstep_error *err)
{
    const uint64_t start = cli_report_of(stats->sim).step;
    char line[1 << 14]; /* room for the longest header */
    for (uint64_t number = 1; fgets(line, sizeof line, old); number++) {
        line[strcspn(line, "\r\n")] = '\0';
        const char *at =
            line +
            (base_starts_with(line, BASE_BYTE_ORDER_MARK) ? strlen(BASE_BYTE_ORDER_MARK) : 0);
        if (!*at || (number == 1 && strcmp(at, header) == 0)) continue;
        uint64_t step;
        const bool is_row = number > 1 && scan_row(at, header, &step);
        if (!is_row && (number == 1 || !feof(old)))
            return base_invalid(err, "%s:%" PRIu64 ": cannot append to it: expected %s", path,
                                number, header);
        if (!is_row || step > start) continue;
        fprintf(stats->out.stream, "%s\n", line);
        stats->first_new_step = step + 1;
    }
    return !ferror(old) || base_fail(err, GRIDSTEP_IO, "cannot read %s: %s", path, strerror(errno));
}

static bool begin(cli_stats *stats, const char *path, const char *header, gridstep_error *err)
{
    fprintf(stats->out.stream, "%s\n", header);
    if (!cli_report_of(stats->sim).step || !stats->out.target) return true;
    FILE *old = fopen(path, "re");
    if (!old)
        return errno == ENOENT ||
               base_fail(err, GRIDSTEP_IO, "cannot read %s: %s", path, strerror(errno));
    const bool ok = copy_rows(stats, old, path, header, err);
    fclose(old);
    return ok;
}

bool cli_stats_open(cli_stats *stats, const char *path, gridstep_sim *sim, gridstep_error *err)
{
    *stats = (cli_stats){.sim = sim};
    base_text header = header_of(sim);
    const bool ok = base_text_ok(&header, err) && base_output_open(&stats->out, path, err) &&
                    begin(stats, path, header.data, err);
    base_text_free(&header);
    return ok;
}

static bool put_population(cli_stats *stats, gridstep_error *err)
{
    gridstep_state state = {.struct_size = sizeof state};
    if (gridstep_sim_measure(stats->sim, &state, err) != GRIDSTEP_OK) return false;
    fprintf(stats->out.stream, ",%" PRIu64, state.population);
    return true;
}

static bool put_field(cli_stats *stats, const char *name, gridstep_error *err)
{
    gridstep_field field = {.struct_size = sizeof field};
    if (gridstep_sim_measure_field(stats->sim, name, &field, err) != GRIDSTEP_OK) return false;
    fprintf(stats->out.stream, ",%s,%s,%s", cli_exactly(field.min).text,
            cli_exactly(field.max).text, cli_exactly(field.mean).text);
    return true;
}

bool cli_stats_add(cli_stats *stats, uint64_t step, gridstep_error *err)
{
    if (step < stats->first_new_step) return true;
    stats->first_new_step = step + 1;
    const gridstep_report report = cli_report_of(stats->sim);
    fprintf(stats->out.stream, "%" PRIu64, step);
    bool ok = !report.rule || put_population(stats, err);
    for (uint64_t i = 0; ok && i < report.field_count; i++)
        ok = put_field(stats, gridstep_sim_field_name(stats->sim, i), err);
    fputc('\n', stats->out.stream);
    return ok && base_output_check(&stats->out, err);
}
