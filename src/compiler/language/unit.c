#include "compiler/language/unit.h"

#include <string.h>

#include "compiler/language/lexer.h"

int language_find_array(const core_model *model, language_word name)
{
    for (int i = 0; i < model->array_count; i++)
        if (language_word_is(name, model->arrays[i].name)) return i;
    return CORE_NONE;
}

int language_find_param(const core_model *model, language_word name)
{
    for (int i = 0; i < model->param_count; i++)
        if (language_word_is(name, model->params[i].name)) return i;
    return CORE_NONE;
}

int language_find_table(const core_model *model, language_word name)
{
    for (int i = 0; i < model->table_count; i++)
        if (language_word_is(name, model->tables[i].name)) return i;
    return CORE_NONE;
}

bool language_declare(const language_source *source, const core_model *model,
                      const language_item *key, char name[CORE_NAME_SIZE])
{
    const language_word word = language_word_of(key->text);
    if (!word.length || language_name_length(word.text) != word.length)
        return language_fail(source, key->place,
                             "'%s' cannot be a name: use letters, digits and _, with no digit "
                             "first%s",
                             language_printable(word).text,
                             strchr(word.text, ':') ? "; YAML needs a blank after a ':'" : "");
    if (word.length >= CORE_NAME_SIZE)
        return language_fail(source, key->place, "a name can have at most %d characters",
                             CORE_NAME_SIZE - 1);
    const int param = language_find_param(model, word);
    if (param != CORE_NONE || language_find_array(model, word) != CORE_NONE)
        return language_fail(source, key->place, "'%s' is also the name of a %s", key->text,
                             param == CORE_NONE               ? "field"
                             : model->params[param].is_scalar ? "scalar"
                                                              : "parameter");
    const int table = language_find_table(model, word);
    if (table != CORE_NONE)
        return language_fail(source, key->place, "'%s' is also the name of %s", key->text,
                             model->tables[table].is_weights ? "weights" : "a table or of points");
    memcpy(name, word.text, word.length + 1);
    return true;
}

bool language_add_hidden(const language_unit *unit, language_offset place, core_type type,
                         int *param)
{
    core_model *model = unit->model;
    if (model->hidden_params == CORE_MAX_HIDDEN_PARAMS)
        return language_fail(unit->source, place,
                             "the model is too large: its reductions, loops, tables and probes "
                             "need more than %d numbers",
                             CORE_MAX_HIDDEN_PARAMS);
    *param = model->param_count + model->hidden_params++;
    model->params[*param] = (core_param){.type = type, .formula = CORE_NONE};
    return true;
}

core_ref language_read_param(core_model *model, int param)
{
    return core_code_add(&model->code,
                         (core_node){CORE_PARAM, model->params[param].type, .index = param});
}
