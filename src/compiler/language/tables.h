/* Reads a model's `tables` and `points`. */
#ifndef LANGUAGE_TABLES_H
#define LANGUAGE_TABLES_H

#include "compiler/language/unit.h"

/* `mapping` may be NULL. Paths are relative to `folder`. */
bool language_read_tables(language_unit *unit, const language_item *mapping, bool are_points,
                          const char *folder);

#endif
