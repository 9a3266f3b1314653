/* Name resolution for the inits and the update. */
#ifndef LANGUAGE_NAMES_H
#define LANGUAGE_NAMES_H

#include "compiler/language/syntax.h"

/* CORE_NONE if there is none of that name. */
int language_find_statement(const language_syntax *syntax, language_word name);

/* Whether the name is in scope for the next statement. */
bool language_is_known(const language_syntax *syntax, const core_model *model, language_word name);

void language_consider_arrays(language_suggestion *suggestion, const core_model *model, int count);
void language_consider_params(language_suggestion *suggestion, const core_model *model);

/* Fills in a term from its `word`: a name that is read, or a function that is called. */
bool language_resolve_name(const language_syntax *syntax, const core_model *model,
                           language_term *term);
bool language_resolve_function(const language_syntax *syntax, language_term *term);

/* Checks that the next statement may have its `name`, and sets its `array` or `param`. */
bool language_resolve_target(const language_syntax *syntax, const core_model *model,
                             language_statement *statement);

/* The same for a rate, whose `name` is the du of du/dt. */
bool language_resolve_rate(const language_syntax *syntax, const core_model *model,
                           language_statement *statement);

bool language_is_primed(language_word name);

/* A hint on what to write instead of another language's keyword, or NULL if the word is not one. */
const char *language_keyword_hint(language_word word);

/* Fails, for a word that language_keyword_hint knows. */
bool language_refuse_keyword(const language_syntax *syntax, language_word word);

#endif
