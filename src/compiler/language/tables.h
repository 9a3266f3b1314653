/* Reads a model's `tables`, `points` and `weights`. */
#ifndef LANGUAGE_TABLES_H
#define LANGUAGE_TABLES_H

#include "compiler/language/unit.h"

typedef enum { LANGUAGE_TABLES, LANGUAGE_POINTS, LANGUAGE_WEIGHTS } language_table_kind;

/* `mapping` may be NULL. Paths are relative to `folder`. */
bool language_read_tables(language_unit *unit, const language_item *mapping,
                          language_table_kind kind, const char *folder);

#endif
