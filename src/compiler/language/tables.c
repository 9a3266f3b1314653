#include "compiler/language/tables.h"

#include <stdlib.h>

#include "compiler/language/starts.h"

static const struct {
    const char *key, *example;
} kinds[] = {{"tables", "{gain: [1, 0.5]}"},
             {"points", "{source: [[10, 20]]}"},
             {"weights", "{disc: {radius: 5, init: \"r <= 5\"}}"}};

typedef struct {
    language_unit *unit;
    core_table *table;
} reader;

/* The tables' formulas lie one after another, and there is room for a whole document of them. */
static bool add_formula(const reader *r, const language_item *item)
{
    core_model *model = r->unit->model;
    const int at = r->table->first_formula + r->table->formula_count++;
    if (at == LANGUAGE_MAX_ITEMS)
        return language_fail(r->unit->source, item->place,
                             "a model can list at most %d values; put them in a file",
                             LANGUAGE_MAX_ITEMS);
    if (!model->table_formulas)
        model->table_formulas = calloc(LANGUAGE_MAX_ITEMS, sizeof(core_ref));
    if (!model->table_formulas) return base_out_of_memory(r->unit->source->err);
    const bool is_weight = r->table->is_weights && r->table->formula_count == 1;
    return (is_weight ? language_compile_weight
                      : language_compile_formula)(r->unit, item, &model->table_formulas[at]);
}

/* A row of one column may be a bare number. */
static bool add_row(const reader *r, const language_item *row)
{
    const bool is_list = row->shape == LANGUAGE_LIST;
    const int count = is_list ? row->count : 1, columns = r->table->formula_columns;
    if (count != columns || !count)
        return language_fail(r->unit->source, row->place,
                             r->table->is_points
                                 ? "this point has %d coordinates, but the model has %d axes"
                                 : "this row has %d values, but the first has %d",
                             count, columns);
    if (!is_list) return add_formula(r, row);
    for (const language_item *value = row->first; value; value = value->next)
        if (!add_formula(r, value)) return false;
    return true;
}

static bool read_list(const reader *r, const language_item *list)
{
    const language_item *row = list->first;
    if (!row) return language_fail(r->unit->source, list->place, "'%s' is empty", r->table->name);
    const bool is_nested = row->shape == LANGUAGE_LIST;
    if (!r->table->is_points) r->table->formula_columns = is_nested ? row->count : 1;
    if (!is_nested && r->table->formula_columns > 1) return add_row(r, list); /* a single point */
    for (; row; row = row->next)
        if (!add_row(r, row)) return false;
    return true;
}

static bool set_file(const reader *r, const char *path, const char *folder)
{
    r->table->file = base_format("%s%s", *path == '/' ? "" : folder, path);
    return r->table->file || base_out_of_memory(r->unit->source->err);
}

static bool read_keys(const reader *r, const language_item *item, const char *folder)
{
    enum { PATH, FROM, TO, COUNT, KEYS };
    const char *const keys[KEYS + 1] = {"file", r->table->is_points ? "from" : NULL, "to", "count"};
    const language_source *source = r->unit->source;
    const language_item *values[KEYS] = {0};
    if (!language_take_keys(source, item, keys, values)) return false;
    r->table->is_line = item->count == 3 && !values[PATH];
    if (values[FROM] && values[TO] && values[COUNT] && r->table->is_line)
        return add_row(r, values[FROM]) && add_row(r, values[TO]) && add_formula(r, values[COUNT]);
    if (!values[PATH] || item->count > 1 || !*values[PATH]->text)
        return language_fail(
            source, item->place, "'%s' needs a list%s or a file, as in {file: NAME.npy}",
            r->table->name, r->table->is_points ? ", or 'from', 'to' and 'count'," : "");
    return set_file(r, values[PATH]->text, folder);
}

static bool add_radii(const reader *r, const language_item *radius)
{
    const int axes = r->unit->model->axes;
    const bool is_list = radius->shape == LANGUAGE_LIST;
    if (is_list && radius->count != axes)
        return language_fail(r->unit->source, radius->place,
                             "a radius is one number, or one for each of the %d axes", axes);
    const language_item *item = is_list ? radius->first : radius;
    for (int axis = 0; axis < axes; axis++, item = is_list ? item->next : item)
        if (!add_formula(r, item)) return false;
    return true;
}

static bool read_weights(const reader *r, const language_item *item, const char *folder)
{
    enum { PATH, RADIUS, INIT, NORMALIZE, KEYS };
    static const char *const keys[KEYS + 1] = {"file", "radius", "init", "normalize"};
    const language_source *source = r->unit->source;
    const language_item *values[KEYS] = {0};
    if ((item->shape == LANGUAGE_MAPPING && !language_take_keys(source, item, keys, values)) ||
        !language_read_truth(source, values[NORMALIZE], &r->table->normalizes))
        return false;
    if (values[PATH] && *values[PATH]->text && !values[RADIUS] && !values[INIT])
        return set_file(r, values[PATH]->text, folder);
    if (values[PATH] || !values[RADIUS] || !values[INIT])
        return language_fail(source, item->place,
                             "'%s' needs either a 'radius' and an 'init', or a 'file', as in "
                             "{radius: 5, init: \"r <= 5\"} or {file: NAME.npy}",
                             r->table->name);
    return add_formula(r, values[INIT]) && add_radii(r, values[RADIUS]);
}

static bool read_table(language_unit *unit, const language_item *item, language_table_kind kind,
                       const char *folder)
{
    core_model *model = unit->model;
    if (model->table_count == CORE_MAX_TABLES)
        return language_fail(unit->source, item->key->place,
                             "a model can have at most %d tables, sets of points and weights",
                             CORE_MAX_TABLES);
    if (kind != LANGUAGE_TABLES && !core_is_real(model->type))
        return language_fail(unit->source, item->key->place,
                             "%s need a model of type float32 or float64", kinds[kind].key);
    const reader r = {unit, &model->tables[model->table_count]};
    *r.table = (core_table){.is_points = kind == LANGUAGE_POINTS,
                            .is_weights = kind == LANGUAGE_WEIGHTS,
                            .formula_columns = model->axes,
                            .params = core_all_params(model)};
    if (model->table_count)
        r.table->first_formula = r.table[-1].first_formula + r.table[-1].formula_count;
    if (!language_declare(unit->source, model, item->key, r.table->name)) return false;
    model->table_count++;
    for (int i = 0; i < CORE_TABLE_PARAMS; i++)
        if (!language_add_hidden(unit, item->place, CORE_INT64, &(int){0})) return false;
    if (kind == LANGUAGE_WEIGHTS) return read_weights(&r, item, folder);
    return item->shape == LANGUAGE_LIST ? read_list(&r, item) : read_keys(&r, item, folder);
}

bool language_read_tables(language_unit *unit, const language_item *mapping,
                          language_table_kind kind, const char *folder)
{
    if (!mapping || mapping->shape == LANGUAGE_NULL) return true;
    if (mapping->shape != LANGUAGE_MAPPING)
        return language_fail(unit->source, mapping->place,
                             "'%s' must hold names and values, as in %s", kinds[kind].key,
                             kinds[kind].example);
    for (const language_item *item = mapping->first; item; item = item->next)
        if (!read_table(unit, item, kind, folder)) return false;
    return true;
}
