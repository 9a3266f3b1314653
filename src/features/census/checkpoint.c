/* Saves and loads a census, as the lines of text that docs/how-to/census.md describes. */
#include <inttypes.h>
#include <string.h>

#include "base/output.h"
#include "features/census/census.h"
#include "formats/apgcode.h"

static const char first_line[] = "gridstep census 1";

enum { SETTINGS = 3 };

/* The lines that say which soups these are. */
static base_str setting(const gridstep_census *census, int line)
{
    const census_soups *soups = &census->search.soups;
    if (line == 0) return base_strf("rule %s", census->rule->name);
    if (line == 1) return base_strf("seed %" PRIu64, census->search.first_seed);
    return base_strf("soup %" PRIu32 "x%" PRIu32 " %s", soups->size[CORE_X], soups->size[CORE_Y],
                     soups->symmetry_name);
}

void census_write_findings(const census_findings *found, uint64_t first_seed, base_text *text)
{
    for (size_t i = 0; i < found->tally.count; i++) {
        const gridstep_census_object *object = found->tally.objects[i];
        if (object->count)
            base_text_add(text, "%s %" PRIu64 " %" PRIu64 "\n", object->apgcode, object->count,
                          object->sample + first_seed);
    }
    for (size_t i = 0; i < found->unsettled_count; i++)
        base_text_add(text, "unsettled %" PRIu64 "\n", found->unsettled[i]);
    base_text_add(text, "soups %" PRIu64 "\nend\n", found->soups);
}

gridstep_status gridstep_census_save(const gridstep_census *census, const char *path,
                                     gridstep_error *err)
{
    gridstep_error inner = {0};
    base_text text = {0};
    base_output out;
    base_text_add(&text, "%s\n", first_line);
    for (int i = 0; i < SETTINGS; i++) base_text_add(&text, "%s\n", setting(census, i).text);
    census_write_findings(&census->found, census->search.first_seed, &text);
    bool ok = base_text_ok(&text, &inner) && base_output_open(&out, path, &inner);
    if (ok) fputs(text.data, out.stream);
    ok = ok && base_output_commit(&out, &inner);
    base_text_free(&text);
    return base_return_status(ok, &inner, err);
}

/* ---- Loading ---- */

static bool next_line(base_lines *lines)
{
    while (base_lines_next(lines)) {
        while (lines->length && strchr(" \t", lines->text[lines->length - 1]))
            lines->text[--lines->length] = 0;
        if (lines->length) return true;
    }
    return false;
}

static bool check_settings(const gridstep_census *census, base_lines *lines, gridstep_error *err)
{
    const char *name = lines->in->name;
    if (!next_line(lines) || strcmp(lines->text, first_line) != 0)
        return base_invalid(err, "%s does not start with '%s', as a census's checkpoint does", name,
                            first_line);
    for (int i = 0; i < SETTINGS; i++) {
        const base_str own = setting(census, i);
        if (!next_line(lines)) return base_invalid(err, "%s is cut short", name);
        if (strcmp(lines->text, own.text) != 0)
            return base_invalid(err, "%s is of a census with '%s', and this one has '%s'", name,
                                base_printable(lines->text).text, own.text);
    }
    return true;
}

static bool is_damaged(const base_lines *lines, gridstep_error *err)
{
    return base_invalid(err, "%s: line %" PRIu64 " is damaged", lines->in->name, lines->number);
}

/* A line is a word and one or two numbers. */
static bool read_line(base_lines *lines, uint64_t first_seed, census_findings *found,
                      gridstep_error *err)
{
    char *word = lines->text, *end = word + strspn(word, BASE_NAME_LETTERS);
    const char *rest = end;
    uint64_t numbers[2] = {0};
    int count = 0;
    bool is_number = true;
    while (is_number && count < 2 && *rest == ' ') {
        rest++;
        is_number = base_scan_unsigned(&rest, UINT64_MAX, &numbers[count++]);
    }
    if (!is_number || *rest) count = 0;
    *end = 0;
    if (count == 2 && formats_is_apgcode(word)) {
        gridstep_census_object *object = census_object_named(&found->tally, word);
        if (!object) return base_out_of_memory(err);
        if (numbers[0] > INT64_MAX - object->count) return is_damaged(lines, err);
        census_count(object, numbers[0], numbers[1] - first_seed);
        return true;
    }
    if (count == 1 && strcmp(word, "unsettled") == 0) {
        if (!census_reserve_unsettled(found, 1, err)) return false;
        found->unsettled[found->unsettled_count++] = numbers[0];
        return true;
    }
    found->soups = numbers[0];
    return (count == 1 && strcmp(word, "soups") == 0 && numbers[0] <= GRIDSTEP_CENSUS_MAX_SOUPS) ||
           is_damaged(lines, err);
}

bool census_read_findings(base_lines *lines, uint64_t first_seed, census_findings *found,
                          gridstep_error *err)
{
    while (next_line(lines)) {
        if (strcmp(lines->text, "end") == 0) return true;
        if (!read_line(lines, first_seed, found, err)) return false;
    }
    return base_invalid(err, "%s is cut short", lines->in->name);
}

/* The search would run such a soup again, and count its objects twice. */
static bool check_seeds(const census_findings *found, uint64_t first_seed, const char *name,
                        gridstep_error *err)
{
    bool ok = true;
    for (size_t i = 0; i < found->tally.count; i++)
        ok &= found->tally.objects[i]->sample < found->soups;
    for (size_t i = 0; i < found->unsettled_count; i++)
        ok &= found->unsettled[i] - first_seed < found->soups;
    return ok ||
           base_invalid(err, "%s is damaged: it has seeds that are not among its %" PRIu64 " soups",
                        name, found->soups);
}

static bool load(gridstep_census *census, const char *path, gridstep_error *err)
{
    base_input in;
    if (!base_input_open(&in, path, err)) return false;
    base_lines lines = {.in = &in, .max_length = CENSUS_MAX_LINE};
    census_findings found = {0};
    bool ok = check_settings(census, &lines, err) &&
              census_read_findings(&lines, census->search.first_seed, &found, err) &&
              check_seeds(&found, census->search.first_seed, in.name, err);
    ok = base_lines_close(&lines, err) && ok;
    base_input_close(&in);
    census_free_findings(ok ? &census->found : &found);
    if (ok) census->found = found;
    return ok;
}

gridstep_status gridstep_census_load(gridstep_census *census, const char *path, gridstep_error *err)
{
    gridstep_error inner = {0};
    return base_return_status(load(census, path, &inner), &inner, err);
}
