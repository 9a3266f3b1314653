#include "apps/cli/vary.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "apps/cli/csv.h"
#include "apps/cli/number_format.h"
#include "apps/cli/values.h"
#include "base/input.h"
#include "base/memory.h"
#include "base/numbers.h"

enum { LONGEST_FILE = 256 << 20 };

static bool read_name(cli_vary *vary, gridstep_error *err)
{
    static const char *const words[] = {[CLI_VARY_SEED] = "seed",
                                        [CLI_VARY_SOUP] = "soup",
                                        [CLI_VARY_SIZE] = "size",
                                        [CLI_VARY_RULE] = "rule"};
    for (cli_vary_kind kind = CLI_VARY_SEED; kind <= CLI_VARY_RULE; kind++)
        if (strcmp(vary->name, words[kind]) == 0) vary->kind = kind;
    if (base_starts_with(vary->name, "init.")) vary->kind = CLI_VARY_INIT;
    const bool has_prefix = vary->kind == CLI_VARY_INIT || base_starts_with(vary->name, "set.");
    vary->target = has_prefix ? strchr(vary->name, '.') + 1 : vary->name;
    return (*vary->target && !vary->target[strspn(vary->target, BASE_NAME_LETTERS)]) ||
           base_invalid(err, "the name must be a parameter, seed, soup, rule, size or init.FIELD");
}

static bool parse_real(const char *text, long double *value, gridstep_error *err)
{
    char *end;
    *value = strtold(text, &end);
    return (end != text && !*end && isfinite((double)*value)) ||
           base_invalid(err, "'%s' is not a finite number", base_printable(text).text);
}

bool cli_vary_apply(const cli_vary *vary, const char *value, gridstep_sim_params *params,
                    gridstep_error *err)
{
    switch (vary->kind) {
    case CLI_VARY_SEED:
        params->has_seed = true;
        return cli_parse_count(value, 0, UINT64_MAX, &params->seed, err);
    case CLI_VARY_SOUP: return cli_parse_fraction(value, &params->soup, err);
    case CLI_VARY_SIZE: return cli_parse_size(value, params->size, err);
    case CLI_VARY_RULE: params->rule = value; return true;
    default: return true;
    }
}

static bool check_value(const cli_vary *vary, const char *value, gridstep_error *err)
{
    long double unused;
    if (!*value) return base_invalid(err, "a value is empty");
    return vary->kind == CLI_VARY_PARAMETER
               ? parse_real(value, &unused, err)
               : cli_vary_apply(vary, value, &(gridstep_sim_params){0}, err);
}

/* ---- Lists ---- */

static bool add_value(cli_vary *vary, size_t *capacity, cli_value value, gridstep_error *err)
{
    if (!check_value(vary, value.text, err)) return false;
    cli_value *list = base_grow(vary->list, capacity, vary->count + 1, sizeof *list);
    if (!list) return base_out_of_memory(err);
    vary->list = list;
    list[vary->count++] = value;
    return true;
}

static bool read_list(cli_vary *vary, char *rest, const char *separator, gridstep_error *err)
{
    for (size_t capacity = 0; rest;)
        if (!add_value(vary, &capacity, (cli_value){cli_csv_trim(strsep(&rest, separator))}, err))
            return false;
    return true;
}

/* A line may end in LF, CR LF or CR. *rest becomes NULL after the last. */
static char *cut_line(char **rest)
{
    const bool has_two_ends = base_starts_with(*rest + strcspn(*rest, "\r\n"), "\r\n");
    char *line = strsep(rest, "\r\n");
    if (has_two_ends) ++*rest;
    return line;
}

/* A spreadsheet's errors start with '#' too, but stand where a value was meant to be. */
static bool is_comment(const char *line)
{
    static const char *const errors[] = {"#DIV/0!", "#N/A",  "#NAME?", "#NULL!",
                                         "#NUM!",   "#REF!", "#VALUE!"};
    for (size_t i = 0; i < BASE_COUNT(errors); i++)
        if (strcmp(line, errors[i]) == 0) return false;
    return *line == '#';
}

/* The file may be one column of a spreadsheet: with a header, quotes, and empty columns after it.
 */
static bool read_lines(cli_vary *vary, char *rest, gridstep_error *err)
{
    size_t capacity = 0;
    for (uint64_t line = 1; rest; line++) {
        char *text = cli_csv_trim_row(cut_line(&rest));
        if (!*text || is_comment(text)) continue;
        text = cli_csv_unquote(text);
        if (!vary->count && strcasecmp(text, vary->name) == 0) continue;
        if (!add_value(vary, &capacity, (cli_value){text, line}, err))
            return base_fail(err, err->status, "%s:%" PRIu64 ": %s%s", vary->file, line,
                             err->message,
                             strchr(text, ',') ? "; write one value a line, with no commas" : "");
    }
    return vary->count || base_invalid(err, "%s has no values", vary->file);
}

static bool read_file(cli_vary *vary, const char *path, gridstep_error *err)
{
    base_input in;
    if (!base_input_open(&in, path, err)) return false;
    vary->path = path;
    vary->file = in.name;
    base_input_skip_bom(&in);
    base_text text = {0};
    const bool ok = base_input_read_all(&in, LONGEST_FILE, "a file of values", &text, err) &&
                    (strlen(text.data) == text.length ||
                     base_invalid(err, "%s is not UTF-8 text with a value a line", in.name));
    base_input_close(&in);
    vary->storage = text.data;
    return ok && read_lines(vary, vary->storage, err);
}

/* ---- Ranges ---- */

static bool parse_whole(const char *text, long double *value, gridstep_error *err)
{
    uint64_t size = 0;
    const bool ok = cli_parse_count(text + (*text == '-'), 0, UINT64_C(1) << 53, &size, err);
    *value = *text == '-' ? -(long double)size : (long double)size;
    return ok || base_invalid(err,
                              "A..B takes whole numbers up to 2^53, not '%s'; LOW:HIGH:COUNT takes "
                              "fractions",
                              base_printable(text).text);
}

static bool read_whole_range(cli_vary *vary, char *text, gridstep_error *err)
{
    char *dots = strstr(text, "..");
    *dots = '\0';
    if (!parse_whole(cli_csv_trim(text), &vary->low, err) ||
        !parse_whole(cli_csv_trim(dots + 2), &vary->high, err))
        return false;
    if (vary->low > vary->high) return base_invalid(err, "in A..B, the smaller number comes first");
    vary->is_whole = true;
    vary->count = (uint64_t)(vary->high - vary->low) + 1;
    return true;
}

static bool read_spaced_range(cli_vary *vary, char *text, gridstep_error *err)
{
    char *low = strsep(&text, ":"), *high = strsep(&text, ":");
    if (!text || strchr(text, ':'))
        return base_invalid(err, "evenly spaced values are LOW:HIGH:COUNT, such as 0:1:11");
    if (!parse_real(cli_csv_trim(low), &vary->low, err) ||
        !parse_real(cli_csv_trim(high), &vary->high, err))
        return false;
    return cli_parse_count(cli_csv_trim(text), vary->low == vary->high ? 1 : 2, CLI_MAX_MEMBERS,
                           &vary->count, err) ||
           base_invalid(err, "in LOW:HIGH:COUNT, the count %s", err->message);
}

/* If the first two values are whole numbers, all are; and any other limit is broken at an end
 * first. */
static bool check_range(const cli_vary *vary, gridstep_error *err)
{
    const uint64_t places[] = {0, vary->count > 1, vary->count - 1};
    base_str scratch;
    for (size_t i = 0; i < BASE_COUNT(places); i++)
        if (!check_value(vary, cli_vary_value(vary, places[i], &scratch), err)) return false;
    return true;
}

/* Fifteen digits hide the rounding, so that the third of 0:1:11 is 0.2, as someone would type it.
 */
static base_str value_in_range(const cli_vary *vary, uint64_t index)
{
    if (vary->is_whole) return base_strf("%" PRId64, (int64_t)vary->low + (int64_t)index);
    if (!index || index == vary->count - 1)
        return cli_exactly((double)(index ? vary->high : vary->low));
    const long double share = (long double)index / (long double)(vary->count - 1);
    const long double value = vary->low * (1 - share) + vary->high * share;
    const bool is_zero = vary->low * vary->high < 0 && fabsl(value) < 1e-15L * fabsl(vary->low);
    return base_strf("%.15Lg", is_zero ? 0 : value);
}

static bool read_values(cli_vary *vary, const char *values, gridstep_error *err)
{
    if (*values == '@') return read_file(vary, values + 1, err);
    char *text = vary->storage = strdup(values);
    if (!text) return base_out_of_memory(err);
    const bool is_list = vary->kind >= CLI_VARY_RULE || strchr(text, ',');
    if (!is_list && strstr(text, ".."))
        return read_whole_range(vary, text, err) && check_range(vary, err);
    if (!is_list && strchr(text, ':'))
        return read_spaced_range(vary, text, err) && check_range(vary, err);
    return read_list(vary, text, vary->kind == CLI_VARY_RULE ? ";" : ",", err);
}

bool cli_vary_parse(const char *text, cli_vary *vary, gridstep_error *err)
{
    const char *equals = strchr(text, '=');
    if (!equals || equals == text)
        return base_invalid(err, "--vary: '%s' is not NAME=VALUES, such as F=0.01:0.06:6",
                            base_printable(text).text);
    vary->name = strndup(text, (size_t)(equals - text));
    if (!vary->name) return base_out_of_memory(err);
    return (read_name(vary, err) && read_values(vary, equals + 1, err)) ||
           base_fail(err, err->status, "--vary %s: %s", base_printable(vary->name).text,
                     err->message);
}

bool cli_vary_of_inputs(const char *const *inputs, size_t count, cli_vary *vary,
                        gridstep_error *err)
{
    *vary = (cli_vary){CLI_VARY_INPUT, strdup("input"), "input", count,
                       calloc(count, sizeof *vary->list)};
    if (!vary->name || !vary->list) return base_out_of_memory(err);
    for (size_t i = 0; i < count; i++) vary->list[i].text = inputs[i];
    return true;
}

const char *cli_vary_value(const cli_vary *vary, uint64_t index, base_str *scratch)
{
    if (vary->list) return vary->list[index].text;
    *scratch = value_in_range(vary, index);
    return scratch->text;
}

void cli_vary_free(cli_vary *vary)
{
    free(vary->name);
    free(vary->list);
    free(vary->storage);
}
