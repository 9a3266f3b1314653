/* Lowers the terms of an expression that read no array and no statement. */
#ifndef LANGUAGE_TERMS_H
#define LANGUAGE_TERMS_H

#include "compiler/language/typecheck.h"

/* Gives the int64 coordinate of the cell at which an expression is evaluated. */
typedef core_ref language_coordinate(void *context, int axis);

typedef struct {
    const language_syntax *syntax;
    language_checker checker;
    language_coordinate *coordinate;
    void *context;
} language_terms;

language_terms language_terms_for(const language_syntax *syntax, core_code *code,
                                  language_coordinate *coordinate, void *context);

/* The int64 cells along an axis, which the model need not have. */
core_ref language_side(const language_terms *terms, int axis);

/* Replaces operands[0] with the term's value. */
bool language_lower_term(const language_terms *terms, const language_term *term,
                         language_value *operands);

/* What `read` gives for a cell past a fixed side, if its values have this type. Only a side with a
 * formula needs `cell`. */
core_ref language_outside_term(const language_terms *terms, const language_term *read,
                               core_edge side, const core_ref cell[CORE_MAX_AXES], core_type type);

/* Given the value of a statement's expression, makes it the value that later statements read.
 * Returns it in the type of what the statement sets, if that is anything. */
core_ref language_end_terms(const language_terms *terms, const language_statement *statement,
                            language_value *value);

#endif
