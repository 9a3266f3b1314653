/* Reads text line by line, whether lines end in LF, CR LF or CR. */
#ifndef BASE_LINES_H
#define BASE_LINES_H

#include "base/input.h"

/* Start it as {.in = ..., .max_length = ...}, and end with base_lines_close. */
typedef struct {
    base_input *in;
    size_t max_length; /* the rest of a longer line is skipped */

    /* The line that was read last. */
    char *text; /* without its line end, or a byte order mark */
    size_t length;
    uint64_t number; /* from 1 */
    bool has_end;    /* only the last line can lack one */

    size_t capacity;
    bool is_out_of_memory;
} base_lines;

/* False after the last line, or a failure. */
bool base_lines_next(base_lines *lines);

/* Frees the line, and fails if reading did. The input stays open. */
bool base_lines_close(base_lines *lines, gridstep_error *err);

#endif
