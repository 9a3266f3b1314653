/* What the readers of a .rule file's sections share. */
#ifndef CORE_RULES_RULE_FILE_H
#define CORE_RULES_RULE_FILE_H

#include "core/rule.h"

/* Cuts a text into lines, in place. */
typedef struct {
    char *rest;
    size_t number; /* of the line last given, which is the one that a failure is about */
} core_lines;

/* The section's next line that says anything, without its comment, a final ';' or the blanks round
 * it. NULL at the section's end. */
char *core_lines_next(core_lines *lines);

/* If the line is `key: value` or `key = value`, in any case and spacing, the value. Else NULL. */
const char *core_lines_setting(const char *line, const char *key);

bool core_lines_states(const char *value, int *states, gridstep_error *err);

/* Reads a @TABLE section into a zeroed rule. Its messages do not say where. */
bool core_read_table(core_lines *lines, core_rule *rule, gridstep_error *err);

#endif
