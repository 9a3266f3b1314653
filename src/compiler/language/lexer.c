#include "compiler/language/lexer.h"

#include <string.h>

#include "base/numbers.h"

static bool is_letter(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
}

size_t language_name_length(const char *text)
{
    size_t length = 0;
    while (is_letter(text[length]) || (length && base_is_digit(text[length]))) length++;
    return length;
}

/* Takes letters too, so that a message can quote the whole of "2u" or "1.0f". */
static size_t number_length(const char *text)
{
    const bool is_hex = base_starts_with(text, "0x") || base_starts_with(text, "0X");
    for (size_t length = 1;; length++) {
        const char c = text[length], before = text[length - 1];
        const bool signs_exponent =
            (c == '+' || c == '-') && (before == 'e' || before == 'E') && !is_hex;
        if (!is_letter(c) && !base_is_digit(c) && c != '.' && !signs_exponent) return length;
    }
}

/* Stops at a comment that never ends. */
static const char *skip_space(const char *at)
{
    for (;;) {
        at += strspn(at, " \t\n\r");
        const char *close = base_starts_with(at, "/*") ? strstr(at + 2, "*/") : NULL;
        if (close)
            at = close + 2;
        else if (*at == '#' || base_starts_with(at, "//"))
            at += strcspn(at, "\n");
        else
            return at;
    }
}

language_token language_lex(const char *at)
{
    static const char *const pairs[] = {"<=", ">=", "==", "!=", "&&", "||", "<<",
                                        ">>", "**", "+=", "-=", "*=", "/=", NULL};
    at = skip_space(at);
    if (!*at) return (language_token){LANGUAGE_TOKEN_END, {at, 0}};
    if (base_starts_with(at, "/*")) return (language_token){LANGUAGE_TOKEN_OPEN_COMMENT, {at, 2}};
    const size_t name = language_name_length(at);
    if (name) return (language_token){LANGUAGE_TOKEN_NAME, {at, name + (at[name] == '\'')}};
    if (base_is_digit(at[*at == '.']))
        return (language_token){LANGUAGE_TOKEN_NUMBER, {at, number_length(at)}};
    const language_word pair = {at, 2};
    if (language_find(pair, pairs) >= 0) return (language_token){LANGUAGE_TOKEN_OPERATOR, pair};
    const bool is_sign = strchr("+-*/%<>=!~&|^?:;,()[]", *at);
    return (language_token){is_sign ? LANGUAGE_TOKEN_OPERATOR : LANGUAGE_TOKEN_INVALID, {at, 1}};
}
