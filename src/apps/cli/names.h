/* File names with placeholders. */
#ifndef CLI_NAMES_H
#define CLI_NAMES_H

#include "base/text.h"

/* The placeholders, as bits of a set. */
enum { CLI_INDEX = 1, CLI_STEP = 2, CLI_FIELD = 4 };

/* What {index} and {step} stand for. */
typedef struct {
    uint64_t index, step;
} cli_numbers;

typedef struct {
    const char *text;
    unsigned placeholders; /* those that it may have; with none, its braces are plain text */
    const char *field;     /* what {field} stands for */
} cli_template;

/* Fails at braces that are none of its placeholders. `option` is for the message. The other calls
 * take only templates that have passed. */
bool cli_template_check(const char *option, cli_template name, gridstep_error *err);

/* The placeholders in its folder, and those in its last part. */
unsigned cli_template_in_folder(cli_template name);
unsigned cli_template_in_file(cli_template name);

/* What follows its last slash. */
cli_template cli_template_file(cli_template name);

/* Adds the name to *text. The numbers may be padded, as in {step:06}. */
void cli_template_fill(cli_template name, cli_numbers numbers, base_text *text);

/* Calls `accept` for each way in which the template gives `text`, until it returns true. A number
 * for which the template has no placeholder is passed on from *numbers, which in the end has those
 * that were accepted. */
typedef bool cli_accept_fn(const void *context, cli_numbers numbers);
bool cli_template_match(cli_template name, const char *text, cli_accept_fn *accept,
                        const void *context, cli_numbers *numbers);

#endif
