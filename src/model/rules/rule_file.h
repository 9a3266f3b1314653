/* What the readers of a .rule file's sections share. */
#ifndef MODEL_RULE_FILE_H
#define MODEL_RULE_FILE_H

#include "model/rule.h"

/* Cuts a text into lines, in place. */
typedef struct {
    char *rest;
    size_t number; /* of the line last given, which is the one that a failure is about */
} model_lines;

/* The section's next line that says anything, without its comment, a final ';' or the blanks round
 * it. NULL at the section's end. */
char *model_lines_next(model_lines *lines);

/* If the line is `key: value` or `key = value`, in any case and spacing, the value. Else NULL. */
const char *model_lines_setting(const char *line, const char *key);

bool model_lines_states(const char *value, int *states, gridstep_error *err);

/* Reads a @TABLE section into a zeroed rule. Its messages do not say where. */
bool model_read_table(model_lines *lines, model_rule *rule, gridstep_error *err);

#endif
