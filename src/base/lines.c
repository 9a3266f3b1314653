#include "base/lines.h"

#include <stdlib.h>

#include "base/memory.h"

static bool reserve(base_lines *lines, size_t size)
{
    if (size <= lines->capacity) return true;
    char *text = base_grow(lines->text, &lines->capacity, size, 1);
    if (text) lines->text = text;
    lines->is_out_of_memory = !text;
    return text != NULL;
}

bool base_lines_next(base_lines *lines)
{
    base_input *in = lines->in;
    if (!lines->number) base_input_skip_bom(in);
    int c = base_input_next(in);
    if (c == BASE_INPUT_END || !reserve(lines, 1)) return false;
    for (lines->length = 0; c != BASE_INPUT_END && c != '\n' && c != '\r';
         c = base_input_next(in)) {
        if (lines->length == lines->max_length) continue;
        if (!reserve(lines, lines->length + 2)) return false;
        lines->text[lines->length++] = (char)c;
    }
    if (c == '\r' && base_input_peek(in) == '\n') in->at++;
    lines->text[lines->length] = '\0';
    lines->has_end = c != BASE_INPUT_END;
    lines->number++;
    return true;
}

bool base_lines_close(base_lines *lines, gridstep_error *err)
{
    free(lines->text);
    lines->text = NULL;
    return lines->is_out_of_memory ? base_out_of_memory(err) : base_input_ok(lines->in, err);
}
