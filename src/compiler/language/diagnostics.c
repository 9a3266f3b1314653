#include "compiler/language/diagnostics.h"

#include <string.h>

#include "compiler/language/lexer.h"
#include "compiler/language/names.h"

static bool starts_line_comment(const char *at)
{
    return *at == '#' || base_starts_with(at, "//");
}

/* ---- Joined lines ---- */

/* Whether the file has a line break just before this character of the text. */
static bool starts_source_line(const language_syntax *syntax, const char *at)
{
    const language_offset before = language_offset_in(syntax->item, at - 1),
                          own = language_offset_in(syntax->item, at);
    return *at != ' ' && own > before && memchr(syntax->source->text + before, '\n', own - before);
}

bool language_check_joined_lines(const language_syntax *syntax)
{
    if (syntax->source->is_stored) return true;
    bool in_comment = false;
    for (const char *at = syntax->item->text; *at; at++) {
        if (!in_comment && base_starts_with(at, "/*")) {
            at = strstr(at + 2, "*/");
            if (!at) return true;
            at++;
        } else if (*at == '\n' || starts_line_comment(at)) {
            in_comment = *at != '\n';
        } else if (in_comment && starts_source_line(syntax, at)) {
            return language_fail_at(syntax, at,
                                    "YAML joins this line to the comment above it; to keep the "
                                    "lines apart, write '%s: |' before them, with no '>' or quotes",
                                    language_text_name(syntax));
        }
    }
    return true;
}

/* ---- Floor division ---- */

/* Whether a comment reads as the rest of an expression. Two operands in a row, or an unknown
 * name, mean that it is prose. */
static bool is_code(const language_syntax *syntax, const core_model *model, const char *text)
{
    int operands = 0;
    bool follows_operand = false, has_unknown_name = false;
    const char *at = base_skip_blanks(text);
    for (; *at && !strchr(";\n", *at) && !starts_line_comment(at); at = base_skip_blanks(at)) {
        const language_token token = language_lex(at);
        const bool is_name = token.kind == LANGUAGE_TOKEN_NAME;
        const bool is_operand = is_name || token.kind == LANGUAGE_TOKEN_NUMBER;
        if (is_operand ? follows_operand : token.kind != LANGUAGE_TOKEN_OPERATOR) return false;
        language_number number;
        if (is_operand)
            has_unknown_name |= is_name ? !language_is_known(syntax, model, token.word)
                                        : !language_parse_number(token.word, &number);
        operands += is_operand;
        follows_operand = is_operand;
        at = language_token_end(token);
    }
    /* The name of an axis is a usual label for a line of a stencil, and an unlikely divisor. */
    const language_word all = language_trim((language_word){text, (size_t)(at - text)});
    const bool is_label = all.length == 1 && strchr("xyz", *all.text);
    return operands && (*at == ';' || (!has_unknown_name && !is_label));
}

bool language_check_floor_division(const language_syntax *syntax, const core_model *model,
                                   const char *after)
{
    const char *at = base_skip_blanks(after);
    if (syntax->source->is_stored || !base_starts_with(at, "//") || !is_code(syntax, model, at + 2))
        return true;
    const bool divides_integers = !core_is_real(model->type) && !language_is_before_start(syntax);
    return language_fail_at(syntax, at,
                            "'//' starts a comment, and does not divide; write %s, or start a "
                            "comment such as this with '#'",
                            divides_integers ? "a / b, which rounds integers towards 0"
                                             : "floor(a / b)");
}
