#include "compiler/language/syntax.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

const char *language_text_name(const language_syntax *syntax)
{
    return syntax->kind == LANGUAGE_INIT    ? "init"
           : syntax->kind <= LANGUAGE_RATES ? "update"
                                            : "expression";
}

bool language_item_holds(const language_item *item, const char *at)
{
    return (uintptr_t)at - (uintptr_t)item->text <= strlen(item->text);
}

/* An alias shares its anchor's members, so `visits` bounds the search. */
static const language_item *find_holder(const language_item *item, const char *at, int *visits)
{
    const language_item *found = language_item_holds(item, at) ? item : NULL;
    for (item = item->first; item && !found && ++*visits < 16 * LANGUAGE_MAX_ITEMS;
         item = item->next)
        found = find_holder(item, at, visits);
    return found;
}

language_offset language_place_of(const language_syntax *syntax, const char *at)
{
    const language_item *item = language_item_holds(syntax->item, at)
                                    ? syntax->item
                                    : find_holder(syntax->unit->root, at, &(int){0});
    return item ? language_offset_in(item, at) : syntax->item->place;
}

/* ---- Terms ---- */

bool language_add_term(language_syntax *syntax, language_term term)
{
    if (syntax->term_count + syntax->open_count == LANGUAGE_MAX_TERMS)
        return language_fail_at(syntax, term.word.text,
                                "more than %d names, numbers and operations", LANGUAGE_MAX_TERMS);
    language_term *open =
        base_grow(syntax->open, &syntax->open_capacity, syntax->open_count + 1, sizeof term);
    if (!open) return base_out_of_memory(syntax->source->err);
    syntax->open = open;
    open[syntax->open_count++] = term;
    return true;
}

bool language_add_op(language_syntax *syntax, language_op op, language_word word)
{
    return language_add_term(syntax, (language_term){op, word});
}

bool language_add_real(language_syntax *syntax, double value, language_word word)
{
    return language_add_term(syntax, (language_term){LANGUAGE_NUMBER, word, .number.real = value});
}

/* ---- Statements ---- */

/* Whether a hidden parameter holds the result of a reduction in this pass. */
static bool is_reduction(const language_syntax *syntax, int param)
{
    for (size_t i = syntax->statement_count; param >= syntax->unit->model->param_count && i--;)
        if (syntax->statements[i].param == param)
            return syntax->statements[i].store != CORE_TO_SCALAR;
    return false;
}

static void note_term(const language_syntax *syntax, const language_term *term,
                      language_statement *reader)
{
    const language_statement *other =
        term->op == LANGUAGE_STATEMENT ? &syntax->statements[term->index] : NULL;
    const bool is_per_cell = term->op == LANGUAGE_ARRAY || term->op == LANGUAGE_COORD ||
                             language_is_random(term->op) || (other && other->per_cell.text);
    const bool is_reduced = (other && other->reduced.text) ||
                            (term->op == LANGUAGE_PARAM && is_reduction(syntax, term->index));
    if (is_per_cell && !reader->per_cell.text) reader->per_cell = term->word;
    if (is_reduced && !reader->reduced.text) reader->reduced = term->word;
}

/* Cells and reductions are computed together, and scalars after them. */
static bool check_order(const language_syntax *syntax, const language_statement *statement)
{
    const bool is_single = syntax->kind != LANGUAGE_AT_POINTS && statement->param != CORE_NONE &&
                           statement->store == CORE_TO_SCALAR;
    const bool visits_cells = statement->array != CORE_NONE || statement->store != CORE_TO_SCALAR;
    if (is_single && statement->per_cell.text)
        return language_fail_at(syntax, statement->per_cell.text,
                                "'%s' differs from cell to cell, but one number is needed here; "
                                "reduce it with grid_sum, grid_mean, grid_min or grid_max",
                                language_printable(statement->per_cell).text);
    return !visits_cells || !statement->reduced.text ||
           language_fail_at(syntax, statement->reduced.text, LANGUAGE_NOT_REDUCED_YET,
                            language_printable(statement->reduced).text);
}

bool language_end_statement(language_syntax *syntax, language_statement statement, size_t first)
{
    if (syntax->statement_count == LANGUAGE_MAX_STATEMENTS)
        return language_fail_at(syntax, statement.name.text,
                                "the update has more than %d statements%s", LANGUAGE_MAX_STATEMENTS,
                                statement.is_hidden ? ", with its functions written out" : "");
    const size_t count = syntax->open_count - first;
    language_term *terms =
        base_grow(syntax->terms, &syntax->term_capacity, syntax->term_count + count, sizeof *terms);
    if (terms) syntax->terms = terms;
    language_statement *statements = base_grow(syntax->statements, &syntax->statement_capacity,
                                               syntax->statement_count + 1, sizeof statement);
    if (statements) syntax->statements = statements;
    if (!terms || !statements) return base_out_of_memory(syntax->source->err);

    statement.first = syntax->term_count;
    statement.end = syntax->term_count += count;
    memcpy(terms + statement.first, syntax->open + first, count * sizeof *terms);
    syntax->open_count = first;
    for (size_t i = statement.first; i < statement.end; i++)
        note_term(syntax, &terms[i], &statement);
    statements[syntax->statement_count++] = statement;
    return check_order(syntax, &statement);
}

bool language_take_operand(language_syntax *syntax, size_t first, language_word word,
                           language_term *read)
{
    *read = syntax->open[first];
    if (syntax->open_count == first + 1 &&
        (read->op == LANGUAGE_ARRAY || read->op == LANGUAGE_STATEMENT)) {
        syntax->open_count = first;
        return true;
    }
    *read = (language_term){LANGUAGE_STATEMENT, word, (int32_t)syntax->statement_count};
    return language_end_statement(syntax, language_temporary(word, true), first);
}

const language_term *language_sole_read(const language_syntax *syntax,
                                        const language_statement *statement)
{
    const language_term *term = &syntax->terms[statement->first];
    const bool is_read = term->op == LANGUAGE_ARRAY || term->op == LANGUAGE_STATEMENT;
    const bool is_shifted = term->offset[0] || term->offset[1] || term->offset[2];
    return is_read && !is_shifted && statement->end == statement->first + 1 ? term : NULL;
}

void language_syntax_free(language_syntax *syntax)
{
    free(syntax->terms);
    free(syntax->statements);
    free(syntax->open);
}
