#include "compiler/language/points.h"

#include "compiler/language/names.h"
#include "compiler/language/statements.h"

static bool find_points(const language_unit *unit, const language_item *item, int *points)
{
    const core_model *model = unit->model;
    const language_word name = language_item_word(item);
    *points = language_find_table(model, name);
    if (*points != CORE_NONE && model->tables[*points].is_points) return true;
    language_suggestion suggestion = {name};
    for (int i = 0; i < model->table_count; i++)
        if (model->tables[i].is_points)
            language_consider(&suggestion, language_word_of(model->tables[i].name));
    return language_fail(unit->source, item->place, "unknown points '%s'%s",
                         language_printable(name).text,
                         language_hint(&suggestion, "; name them under 'points'").text);
}

/* Makes the text one statement that adds weight * value to the target. */
static bool parse_sum(const language_item *value, const language_item *at, language_term target,
                      core_pass *pass, language_syntax *text)
{
    const language_unit *unit = text->unit;
    text->item = value;
    const language_word word = target.word = language_item_word(value);
    language_statement statement = language_temporary(word, true);
    *(target.op == LANGUAGE_ARRAY ? &statement.array : &statement.param) = target.index;
    if (!find_points(unit, at, &pass->points) ||
        !language_add_hidden(unit, at->place, CORE_INT64, &pass->number) ||
        !language_add_hidden(unit, at->place, unit->model->type, &pass->weight))
        return false;
    text->index = pass->number;
    return language_add_term(text, target) &&
           language_add_term(text, (language_term){LANGUAGE_PARAM, word, pass->weight}) &&
           language_parse_item(text, value) && language_add_op(text, LANGUAGE_MUL, word) &&
           language_add_op(text, LANGUAGE_ADD, word) && language_end_statement(text, statement, 0);
}

bool language_parse_injection(const language_item *item, core_pass *pass, language_syntax *text)
{
    enum { INJECT, INTO, AT, KEYS };
    static const char *const keys[KEYS + 1] = {"inject", "into", "at"};
    const core_model *model = text->unit->model;
    const language_item *values[KEYS];
    if (!language_take_keys(text->source, item, keys, values)) return false;
    if (!values[INTO] || !values[AT])
        return language_fail(
            text->source, item->place,
            "'inject' needs a field and points beside it, as in into: u and at: source");
    const language_word name = language_item_word(values[INTO]);
    const int field = language_find_array(model, name);
    if (field == CORE_NONE || field >= model->field_count) {
        language_suggestion suggestion = {name};
        language_consider_arrays(&suggestion, model, model->field_count);
        return language_fail(text->source, values[INTO]->place, "unknown field '%s'%s",
                             language_printable(name).text, language_hint(&suggestion, "").text);
    }
    pass->kind = CORE_PASS_INJECT;
    return parse_sum(values[INJECT], values[AT], (language_term){LANGUAGE_ARRAY, .index = field},
                     pass, text);
}

bool language_parse_probe(const language_item *item, core_pass *pass, language_syntax *text,
                          core_probe *probe)
{
    enum { VALUE, AT, KEYS };
    static const char *const keys[KEYS + 1] = {"value", "at"};
    const language_unit *unit = text->unit;
    const language_item *values[KEYS] = {0};
    /* A probe's name is not used in expressions, so it may be a field's too. */
    if (!language_declare(text->source, &(core_model){0}, item->key, probe->name) ||
        (item->shape == LANGUAGE_MAPPING && !language_take_keys(text->source, item, keys, values)))
        return false;
    if (!values[VALUE] || !values[AT])
        return language_fail(text->source, item->place,
                             "a probe needs a value and points, as in {value: u, at: receivers}");
    language_term sum = {LANGUAGE_PARAM};
    pass->kind = CORE_PASS_SAMPLE;
    const bool ok = language_add_hidden(unit, item->place, unit->model->type, &sum.index) &&
                    parse_sum(values[VALUE], values[AT], sum, pass, text);
    probe->points = pass->points;
    return ok;
}
