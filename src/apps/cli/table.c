#include "apps/cli/table.h"

#include <assert.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "apps/cli/csv.h"
#include "apps/cli/progress.h"
#include "base/memory.h"
#include "base/numbers.h"

enum { NUMBER_WIDTH = 12, HASH_WIDTH = 16, WIDEST_VALUE = 48 };

static const char *const measures[] = {"min", "max", "mean"};

static const char *status_of(const cli_result *result)
{
    static const char *const names[] = {"ok", "blown-up", "stopped", "failed", "unconverged"};
    return result->verdict == CLI_DIFFERS ? "differs" : names[result->outcome];
}

/* ---- JSON ---- */

static json_t *value_json(const cli_vary *vary, const char *text)
{
    if (vary->kind > CLI_VARY_SOUP) return cli_json_text(text);
    const char *rest = text;
    int64_t whole;
    if (base_scan_signed(&rest, INT64_MAX, &whole) && !*rest) return json_integer(whole);
    const double real = strtod(text, NULL);
    if (vary->kind != CLI_VARY_SEED) return json_real(real);
    /* A JSON reader may round integers from 2^53 up, so a larger seed is a string. */
    return real < 0x1p53 ? json_integer((json_int_t)real) : cli_json_text(text);
}

static json_t *identity_json(const cli_table *table, uint64_t index)
{
    const cli_members *members = table->members;
    const char *input = members->options->sim.input;
    json_t *values = json_object();
    for (size_t axis = 0; axis < members->axis_count; axis++) {
        const cli_vary *vary = &members->axes[axis];
        base_str scratch;
        const char *value = cli_member_value(members, index, axis, &scratch);
        if (vary->kind == CLI_VARY_INPUT)
            input = value;
        else
            json_object_set_new(values, vary->name, value_json(vary, value));
    }
    return json_pack("{sI so* so}", "index", (json_int_t)index, "input",
                     input ? cli_json_text(input) : NULL, "values", values);
}

static json_t *failure_json(const cli_result *result)
{
    const gridstep_report *report = &result->summary.report;
    json_t *cell = report->nonfinite_field ? json_array() : NULL;
    for (uint64_t axis = 0; cell && axis < report->axes; axis++)
        json_array_append_new(cell, json_integer(report->nonfinite_cell[axis]));
    return json_pack("{sI sI sn so ss* so*}", "steps", (json_int_t)report->steps, "step",
                     (json_int_t)report->step, "hash", "error",
                     cli_json_text(result->error.message), "field", report->nonfinite_field, "cell",
                     cell);
}

static bool put_json(const cli_table *table, uint64_t index, const cli_result *result, FILE *to,
                     gridstep_error *err)
{
    json_t *verified = result->verdict ? json_boolean(result->verdict == CLI_VERIFIED) : NULL;
    json_t *row =
        cli_json_join(identity_json(table, index),
                      json_pack("{ss so*}", "status", status_of(result), "verified", verified));
    fputs(index ? ",\n{" : "{\"members\": [\n{", to);
    const bool ok = cli_json_put_entries(
        to,
        cli_json_join(row, result->error.status ? failure_json(result)
                                                : cli_summary_json(&result->summary)),
        err);
    fputc('}', to);
    return ok;
}

/* ---- Lines of cells ---- */

typedef struct {
    FILE *to;
    bool is_csv, has_begun;
    int padding; /* spaces to write if another cell follows */
} line;

static int count_characters(const char *text)
{
    int count = 0;
    for (; *text; text++) count += ((unsigned char)*text & 0xc0) != 0x80;
    return count;
}

static void put_cell(line *l, int width, const char *text)
{
    if (l->is_csv) {
        if (l->has_begun) fputc(',', l->to);
        cli_csv_put(l->to, text);
    } else if (*text) {
        fprintf(l->to, "%*s", l->padding, "");
        for (const char *c = text; *c; c++) fputc((unsigned char)*c < ' ' ? '?' : *c, l->to);
        l->padding = BASE_MAX(width - count_characters(text), 0) + 2;
    } else {
        l->padding += width + 2;
    }
    l->has_begun = true;
}

static base_str measure_title(const cli_table *table, size_t field, size_t measure)
{
    return base_strf("%s_%s", table->fields.items[field], measures[measure]);
}

static int measure_width(const cli_table *table, size_t field)
{
    return BASE_MAX(NUMBER_WIDTH, (int)strlen(measure_title(table, field, 2).text));
}

static bool is_built_in(const cli_table *table, const char *name)
{
    static const char *const own[] = {"index", "input",  "step", "population",
                                      "hash",  "status", "error"};
    bool is_taken = false;
    for (size_t i = 0; i < BASE_COUNT(own); i++) is_taken |= strcmp(name, own[i]) == 0;
    for (size_t i = 0; i < 3 * table->fields.count; i++)
        is_taken |= strcmp(name, measure_title(table, i / 3, i % 3).text) == 0;
    return is_taken;
}

static base_str scalar_title(const cli_table *table, size_t column)
{
    const char *name = table->scalars.items[column];
    return base_strf("%s%s", is_built_in(table, name) ? "scalar." : "", name);
}

static int scalar_width(const cli_table *table, size_t column)
{
    return BASE_MAX(NUMBER_WIDTH, (int)strlen(scalar_title(table, column).text));
}

/* A parameter may have the name of another column. */
static base_str axis_title(const cli_table *table, const cli_vary *vary)
{
    bool is_taken = is_built_in(table, vary->name);
    for (size_t i = 0; i < table->scalars.count; i++)
        is_taken |= strcmp(vary->name, table->scalars.items[i]) == 0;
    return base_strf("%s%s", is_taken && vary->kind == CLI_VARY_PARAMETER ? "set." : "",
                     vary->name);
}

static int digits_of(uint64_t number)
{
    return snprintf(NULL, 0, "%" PRIu64, number);
}

static int index_width(const cli_table *table)
{
    return BASE_MAX((int)strlen("index"), digits_of(table->members->count - 1));
}

static int step_width(const cli_table *table)
{
    const cli_options *o = table->members->options;
    return BASE_MAX(6, digits_of(o->has_until ? o->until : o->steps));
}

static void put_header(const cli_table *table, line l)
{
    put_cell(&l, index_width(table), "index");
    for (size_t axis = 0; axis < table->members->axis_count; axis++)
        put_cell(&l, table->widths[axis], axis_title(table, &table->members->axes[axis]).text);
    put_cell(&l, step_width(table), "step");
    if (table->members->options->until_stable) {
        put_cell(&l, step_width(table), "period");
        put_cell(&l, step_width(table), "start");
    }
    if (table->has_rules) put_cell(&l, NUMBER_WIDTH, "population");
    for (size_t i = 0; i < 3 * table->fields.count; i++)
        put_cell(&l, measure_width(table, i / 3), measure_title(table, i / 3, i % 3).text);
    for (size_t i = 0; i < table->scalars.count; i++)
        put_cell(&l, scalar_width(table, i), scalar_title(table, i).text);
    put_cell(&l, HASH_WIDTH, "hash");
    put_cell(&l, 0, "status");
    if (l.is_csv) put_cell(&l, 0, "error");
    fputc('\n', l.to);
}

static void put_field(const cli_table *table, size_t column, const cli_summary *summary, line *l)
{
    const gridstep_field *field = NULL;
    for (uint64_t i = 0; summary->fields && i < summary->report.field_count; i++)
        if (strcmp(summary->fields[i].name, table->fields.items[column]) == 0)
            field = &summary->fields[i];
    for (int i = 0; i < 3; i++) {
        base_str text = {""};
        if (field) {
            const double value = (const double[]){field->min, field->max, field->mean}[i];
            text = l->is_csv ? cli_exactly(value) : base_strf("%g", value);
        }
        put_cell(l, measure_width(table, column), text.text);
    }
}

static void put_scalar(const cli_table *table, size_t column, const cli_summary *summary, line *l)
{
    base_str text = {""};
    for (size_t i = 0; i < summary->scalar_count; i++) {
        const cli_scalar *s = &summary->scalars[i];
        if (strcmp(s->name, table->scalars.items[column]) == 0)
            text = l->is_csv || s->is_whole ? cli_exactly(s->value) : base_strf("%g", s->value);
    }
    put_cell(l, scalar_width(table, column), text.text);
}

static void put_cycle(const cli_table *table, const gridstep_report *r, line *l)
{
    put_cell(l, step_width(table), r->period ? base_strf("%" PRIu64, r->period).text : "");
    put_cell(l, step_width(table), r->period ? base_strf("%" PRIu64, r->start).text : "");
}

static void put_row(const cli_table *table, uint64_t index, const cli_result *result, line l)
{
    const cli_summary *summary = &result->summary;
    const bool is_measured = !result->error.status;
    if (!index) put_header(table, l);
    put_cell(&l, index_width(table), base_strf("%" PRIu64, index).text);
    for (size_t axis = 0; axis < table->members->axis_count; axis++) {
        base_str scratch;
        put_cell(&l, table->widths[axis], cli_member_value(table->members, index, axis, &scratch));
    }
    put_cell(&l, step_width(table), base_strf("%" PRIu64, summary->report.step).text);
    if (table->members->options->until_stable) put_cycle(table, &summary->report, &l);
    if (table->has_rules)
        put_cell(&l, NUMBER_WIDTH,
                 is_measured && summary->report.rule ? summary->exact.population : "");
    for (size_t i = 0; i < table->fields.count; i++) put_field(table, i, summary, &l);
    for (size_t i = 0; i < table->scalars.count; i++) put_scalar(table, i, summary, &l);
    const base_str hash = base_strf("%016" PRIx64, summary->state.hash);
    put_cell(&l, HASH_WIDTH, is_measured && !summary->state.lacks_hash ? hash.text : "");
    put_cell(&l, 0, status_of(result));
    put_cell(&l, 0, is_measured ? "" : result->error.message);
    fputc('\n', l.to);
}

/* ---- The table ---- */

/* Only the first values of a very long axis are measured. */
static int axis_width(const cli_table *table, const cli_vary *vary)
{
    int width = count_characters(axis_title(table, vary).text);
    base_str scratch;
    for (uint64_t i = 0; i < BASE_MIN(vary->count, 1000000); i++) {
        const int own = count_characters(cli_vary_value(vary, i, &scratch));
        width = BASE_MAX(width, own);
    }
    return BASE_MIN(width, WIDEST_VALUE);
}

bool cli_table_open(cli_table *table, const cli_members *members, gridstep_error *err)
{
    table->members = members;
    return !members->options->table || base_output_open(&table->csv, members->options->table, err);
}

static bool add_name(cli_names *names, const char *name, gridstep_error *err)
{
    for (size_t i = 0; i < names->count; i++)
        if (strcmp(names->items[i], name) == 0) return true;
    char **items = (char **)base_grow((void *)names->items, &names->capacity, names->count + 1,
                                      sizeof(char *));
    if (items) names->items = items;
    char *copy = items ? strdup(name) : NULL;
    if (!copy) return base_out_of_memory(err);
    items[names->count++] = copy;
    return true;
}

static void free_names(cli_names *names)
{
    for (size_t i = 0; i < names->count; i++) free(names->items[i]);
    free((void *)names->items);
}

bool cli_table_expect(cli_table *table, const gridstep_sim *sim, gridstep_error *err)
{
    if (table->has_begun) return true;
    const gridstep_report report = cli_report_of(sim);
    table->has_rules |= report.rule != NULL;
    for (uint64_t i = 0; i < report.field_count; i++)
        if (!add_name(&table->fields, cli_field_name(sim, i), err)) return false;
    cli_scalar scalar;
    for (uint64_t i = 0; cli_next_scalar(sim, &i, &scalar);)
        if (!add_name(&table->scalars, scalar.name, err)) return false;
    return true;
}

/* A row has a line of cells, or JSON, or with --table and --json both. */
static FILE *stream_of_lines(const cli_table *table)
{
    return table->members->options->table ? table->csv.stream : stdout;
}

static void put_line(const cli_table *table, uint64_t index, const cli_result *result, FILE *to)
{
    const cli_options *o = table->members->options;
    if (o->table || !o->json) put_row(table, index, result, (line){to, .is_csv = o->table != NULL});
}

/* Its text is the line, a NUL and the JSON. */
static bool hold_row(cli_table *table, uint64_t index, const cli_result *result,
                     gridstep_error *err)
{
    assert(index - table->rows < CLI_MAX_HELD_ROWS);
    if (!table->held) table->held = (char **)calloc(CLI_MAX_HELD_ROWS, sizeof(char *));
    char *text = NULL;
    size_t length;
    FILE *to = table->held ? open_memstream(&text, &length) : NULL;
    if (!to) return base_out_of_memory(err);
    put_line(table, index, result, to);
    fputc('\0', to);
    bool ok = !table->members->options->json || put_json(table, index, result, to, err);
    const bool is_whole = !ferror(to);
    ok = ((fclose(to) == 0 && is_whole && text) || base_out_of_memory(err)) && ok;
    if (ok) table->held[index % CLI_MAX_HELD_ROWS] = text;
    if (!ok) free(text);
    return ok;
}

static void put_held_rows(cli_table *table)
{
    for (; cli_table_has(table, table->rows); table->rows++) {
        char **text = &table->held[table->rows % CLI_MAX_HELD_ROWS];
        fputs(*text, stream_of_lines(table));
        fputs(*text + strlen(*text) + 1, stdout);
        free(*text);
        *text = NULL;
    }
}

bool cli_table_add(cli_table *table, uint64_t index, const cli_result *result, gridstep_error *err)
{
    const cli_options *o = table->members->options;
    const bool needs_widths = !o->table && !o->json && !table->has_begun;
    for (size_t axis = 0; needs_widths && axis < table->members->axis_count; axis++)
        table->widths[axis] = axis_width(table, &table->members->axes[axis]);
    table->has_begun = true;
    if (index != table->rows) return hold_row(table, index, result, err);
    cli_progress_erase();
    put_line(table, index, result, stream_of_lines(table));
    const bool ok = !o->json || put_json(table, index, result, stdout, err);
    table->rows++;
    put_held_rows(table);
    return ok && (!o->table || base_output_check(&table->csv, err));
}

bool cli_table_has(const cli_table *table, uint64_t index)
{
    return index < table->rows || (table->held && index - table->rows < CLI_MAX_HELD_ROWS &&
                                   table->held[index % CLI_MAX_HELD_ROWS]);
}

bool cli_table_end(cli_table *table, gridstep_error *err)
{
    const cli_options *o = table->members->options;
    if (o->json) fputs("\n], ", stdout);
    if (!o->table && !o->json) putchar('\n');
    return !o->table || base_output_commit(&table->csv, err);
}

void cli_table_free(cli_table *table)
{
    base_output_discard(&table->csv);
    free_names(&table->fields);
    free_names(&table->scalars);
    for (size_t i = 0; table->held && i < CLI_MAX_HELD_ROWS; i++) free(table->held[i]);
    free((void *)table->held);
}
