/* Parses an init or the update into a syntax tree. */
#ifndef LANGUAGE_PARSER_H
#define LANGUAGE_PARSER_H

#include "compiler/language/syntax.h"

/* Fills in a syntax whose first three members are set. The model gives the names. The caller frees
 * `terms` and `statements`, even after a failure. */
bool language_parse(language_syntax *syntax, const core_model *model);

#endif
