/* The passes that work at points: injections and probes. */
#ifndef LANGUAGE_POINTS_H
#define LANGUAGE_POINTS_H

#include "compiler/language/syntax.h"

/* These fill in a pass, and its text, which has no item yet. */
bool language_parse_injection(const language_item *item, core_pass *pass, language_syntax *text);
bool language_parse_probe(const language_item *item, core_pass *pass, language_syntax *text,
                          core_probe *probe);

#endif
