#include "compiler/language/convolve.h"

#include <string.h>

#include "core/boundary.h"

static bool find_weights(const language_syntax *syntax, language_word name, int *weights)
{
    const core_model *model = syntax->unit->model;
    *weights = language_find_table(model, name);
    if (*weights != CORE_NONE && model->tables[*weights].is_weights) return true;
    language_suggestion suggestion = {name};
    for (int i = 0; i < model->table_count; i++)
        if (model->tables[i].is_weights)
            language_consider(&suggestion, language_word_of(model->tables[i].name));
    return language_fail_at(syntax, name.text, "unknown weights '%s'%s",
                            language_printable(name).text,
                            language_hint(&suggestion, "; name them under 'weights'").text);
}

bool language_add_convolution(language_syntax *syntax, language_word call, language_word weights,
                              size_t first)
{
    if (syntax->kind >= LANGUAGE_AT_POINTS)
        return language_fail_at(syntax, call.text,
                                "convolve cannot be used here; set a field with it in the update");
    language_statement result = language_temporary(call, true);
    result.is_convolution = true;
    if (!find_weights(syntax, weights, &result.weights) ||
        !language_end_statement(syntax, language_temporary(call, true), first))
        return false;
    const int32_t next = (int32_t)syntax->statement_count;
    const language_word reduced = syntax->statements[next - 1].reduced;
    if (reduced.text)
        return language_fail_at(syntax, reduced.text, LANGUAGE_NOT_REDUCED_YET,
                                language_printable(reduced).text);
    return language_add_term(syntax, (language_term){LANGUAGE_ARRAY, call, CORE_NONE}) &&
           language_end_statement(syntax, result, first) &&
           language_add_term(syntax, (language_term){LANGUAGE_STATEMENT, call, next});
}

static bool has_boundary(const core_array_spec *array, const core_edge edges[CORE_MAX_AXES][2])
{
    for (int side = 0; side < 2 * CORE_MAX_AXES; side++)
        if (!core_edges_equal(array->edges[side / 2][side % 2], edges[side / 2][side % 2]))
            return false;
    return true;
}

bool language_reuse_array(const language_syntax *syntax, language_word call,
                          const core_edge edges[CORE_MAX_AXES][2], uint64_t *candidates, int *array)
{
    core_model *model = syntax->unit->model;
    for (*array = model->array_count; *array < core_all_arrays(model); ++*array)
        if (*candidates >> *array & 1 && has_boundary(&model->arrays[*array], edges)) return true;
    if (*array == CORE_MAX_ARRAYS)
        return language_fail_at(
            syntax, call.text,
            "a model can have at most %d arrays, with those that hold its stages and convolutions",
            CORE_MAX_ARRAYS);
    model->hidden_arrays++;
    model->arrays[*array] = (core_array_spec){.axis = CORE_NONE, .next = CORE_NONE};
    memcpy(model->arrays[*array].edges, edges, sizeof model->arrays->edges);
    *candidates |= UINT64_C(1) << *array;
    return true;
}

/* The arrays of other passes' results are free again. */
bool language_place_convolution(const language_syntax *syntax, size_t statement,
                                const core_edge edges[CORE_MAX_AXES][2])
{
    uint64_t *results = &syntax->unit->convolution_results, candidates = *results;
    for (const language_statement *s = syntax->statements; s < syntax->statements + statement; s++)
        if (s->is_convolution) candidates &= ~(UINT64_C(1) << syntax->terms[s->first].index);
    language_term *read = &syntax->terms[syntax->statements[statement].first];
    const bool ok = language_reuse_array(syntax, read->word, edges, &candidates, &read->index);
    *results |= candidates;
    return ok;
}
