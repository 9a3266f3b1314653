/* File names with placeholders. */
#ifndef CLI_NAMES_H
#define CLI_NAMES_H

#include "base/text.h"

/* What {step}, {index} and {field} stand for. NULL forbids one. */
typedef struct {
    const uint64_t *step, *index;
    const char *field;
} cli_blanks;

/* The numbers may be padded, as in {step:06}. `option` is for the message. */
bool cli_fill_in(const char *option, const char *pattern, cli_blanks blanks, base_text *name,
                 gridstep_error *err);

/* Whether a placeholder, given as "{index", is part of a folder's name. */
bool cli_names_folder(const char *pattern, const char *placeholder);

/* Fails unless each member of a sweep would get a file of its own. */
bool cli_check_indexed(const char *option, const char *pattern, gridstep_error *err);

#endif
