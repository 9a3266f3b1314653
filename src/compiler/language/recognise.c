/* Tells a model from a pattern by its first line. */
#include <string.h>

#include "base/numbers.h"
#include "compiler/language/language.h"
#include "compiler/language/lexer.h"
#include "compiler/language/source.h"

static bool is_key(const char *line)
{
    const bool is_quoted = *line == '"' || *line == '\'';
    const char *at = line + is_quoted;
    const size_t length = language_name_length(at);
    at += length;
    if (!length || (is_quoted && *at++ != *line)) return false;
    return *base_skip_blanks(at) == ':';
}

bool language_recognises(base_input *in)
{
    const size_t size = base_input_look(in, BASE_INPUT_LOOKAHEAD);
    size_t at = base_input_starts_with(in, BASE_BYTE_ORDER_MARK) ? 3 : 0;
    while (at < size) {
        char start[128] = {0};
        size_t length = 0;
        for (; at < size && in->at[at] != '\n' && in->at[at] != '\r'; at++)
            if (length + 1 < sizeof start) start[length++] = (char)in->at[at];
        at++;
        const char *line = base_skip_blanks(start + (base_starts_with(start, "---") ? 3 : 0));
        if (*line && *line != '#' && !base_starts_with(line, "%YAML"))
            return *line == '{' || is_key(line);
    }
    return false;
}
