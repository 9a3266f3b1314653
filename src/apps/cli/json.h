/* JSON on standard output. A NULL value means that memory ran out. */
#ifndef CLI_JSON_H
#define CLI_JSON_H

#include <jansson.h>

#include "apps/cli/cli.h"

/* Watches Jansson's allocations, since a value that could not be made looks like one that is
 * rightly left out. Call it before any other use of Jansson. */
void cli_json_begin(void);

/* Prints an object's keys and values without its braces, and frees it. Reals get six digits, but
 * under the keys that hold a simulation's values as many as it takes to read them back. */
bool cli_json_put_entries(FILE *to, json_t *object, gridstep_error *err);

/* Prints an object as a line, and frees it. Returns the exit status. */
int cli_print_json(json_t *object);

/* Moves the keys of `more` to `object`. */
json_t *cli_json_join(json_t *object, json_t *more);

/* A whole number of any length, given in decimal. Only this file's functions can print it. */
json_t *cli_json_integer(const char *digits);

/* A string, with '?' for each byte that is not UTF-8, as a file's name need not be. */
json_t *cli_json_text(const char *text);

#endif
