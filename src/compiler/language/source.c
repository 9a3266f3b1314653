#include "compiler/language/source.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/c_locale.h"
#include "base/numbers.h"

enum { SHOWN_BEFORE = 100, SHOWN_AFTER = 60, MAX_SUGGESTION_LENGTH = 63 };

bool language_load(base_input *in, language_source *source, gridstep_error *err)
{
    *source = (language_source){in->name, .text = malloc(LANGUAGE_MAX_BYTES + 1), .err = err};
    if (!source->text) return base_out_of_memory(err);
    base_input_skip_bom(in);
    for (int c = base_input_next(in); c != BASE_INPUT_END; c = base_input_next(in)) {
        if (source->length == LANGUAGE_MAX_BYTES)
            return base_invalid(err, "%s: a model can have at most 1 MiB of text", in->name);
        if (c == '\r' && base_input_peek(in) == '\n') in->at++;
        source->text[source->length++] = (char)(c == '\r' ? '\n' : c);
    }
    source->text[source->length] = '\0';
    return base_input_ok(in, err);
}

static size_t count_characters(const char *from, const char *to)
{
    size_t count = 0;
    for (; from < to; from++) count += !language_continues_character(*from);
    return count;
}

/* Adds the line from `start` to `end`, or the part around `at` if it is long, and a caret. */
static void quote_line(base_text *message, const char *start, const char *at, const char *end)
{
    const char *from = at - BASE_MIN(at - start, SHOWN_BEFORE);
    const char *to = at + BASE_MIN(end - at, SHOWN_AFTER);
    while (from < at && language_continues_character(*from)) from++;
    while (to > at && to < end && language_continues_character(*to)) to--;
    const char *cut = from > start ? "..." : "";
    base_text_add(message, "\n%s", cut);
    for (const char *c = from; c < to; c++) {
        const bool is_control = (unsigned char)*c < ' ' || *c == 0x7F;
        base_text_add(message, "%c", *c == '\t' ? ' ' : is_control ? '?' : *c);
    }
    base_text_add(message, "%s\n%*s^", to < end ? "..." : "",
                  (int)(strlen(cut) + count_characters(from, at)), "");
}

static void locate(base_text *message, const language_source *source, language_offset place,
                   const char *cause)
{
    const char *last = source->text + source->length;
    /* The end of the file is shown as the end of its last line. */
    while (last > source->text && last[-1] == '\n') last--;
    const char *at = source->text + BASE_MIN(place, last - source->text);
    const char *start = source->text, *end = at;
    size_t line = 1;
    for (const char *c = start; c < at; c++) {
        if (*c != '\n') continue;
        line++;
        start = c + 1;
    }
    while (end < last && *end != '\n') end++;
    base_text_add(message, "%s:%zu:%zu: %s", source->name, line, count_characters(start, at) + 1,
                  cause);
    quote_line(message, start, at, end);
}

void language_report(const language_source *source, language_offset place, const char *format, ...)
{
    char cause[512];
    va_list args;
    va_start(args, format);
    base_vsnprintf(cause, sizeof cause, format, args);
    va_end(args);
    base_text message = {0};
    if (source->text)
        locate(&message, source, place, cause);
    else
        base_text_add(&message, "%s: %s", source->name, cause);
    if (base_text_ok(&message, source->err))
        base_set_error(source->err, GRIDSTEP_INVALID, "%s", message.data);
    base_text_free(&message);
}

language_word language_word_of(const char *text)
{
    return (language_word){text, strlen(text)};
}

language_word language_trim(language_word word)
{
    for (; word.length && strchr(" \t\n", *word.text); word.length--) word.text++;
    while (word.length && strchr(" \t\n", word.text[word.length - 1])) word.length--;
    return word;
}

bool language_word_is(language_word word, const char *text)
{
    return strlen(text) == word.length && memcmp(word.text, text, word.length) == 0;
}

base_str language_printable(language_word word)
{
    return base_printable(base_strf("%.*s", (int)word.length, word.text).text);
}

int language_find(language_word word, const char *const *names)
{
    for (int i = 0; names[i]; i++)
        if (language_word_is(word, names[i])) return i;
    return -1;
}

int language_find_keyword(language_word word, const char *const *names)
{
    base_str lower = base_strf("%.*s", (int)word.length, word.text);
    for (char *c = lower.text; *c; c++) *c = base_tolower(*c);
    return language_find(language_word_of(lower.text), names);
}

/* Edit distance. A change of case costs 1; an insertion, deletion, substitution or transposition
 * costs 3. */
static size_t edit_cost(language_word a, language_word b)
{
    size_t rows[3][MAX_SUGGESTION_LENGTH + 1] = {{0}};
    for (size_t j = 0; j <= b.length; j++) rows[0][j] = 3 * j;
    for (size_t i = 1; i <= a.length; i++) {
        size_t *row = rows[i % 3];
        const size_t *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        row[0] = 3 * i;
        for (size_t j = 1; j <= b.length; j++) {
            const char p = a.text[i - 1], q = b.text[j - 1];
            const size_t change = p == q ? 0 : (p ^ q) == ('a' ^ 'A') ? 1 : 3;
            row[j] = BASE_MIN(above[j - 1] + change, BASE_MIN(above[j], row[j - 1]) + 3);
            if (i > 1 && j > 1 && p == b.text[j - 2] && q == a.text[i - 2])
                row[j] = BASE_MIN(row[j], two_above[j - 2] + 3);
        }
    }
    return rows[a.length % 3][b.length];
}

void language_consider(language_suggestion *suggestion, language_word known)
{
    const size_t longer = BASE_MAX(known.length, suggestion->typed.length);
    if (longer > MAX_SUGGESTION_LENGTH) return;
    const size_t cost = edit_cost(suggestion->typed, known);
    /* A word that differs in more than half of its letters is not a typo. */
    if (2 * cost > 3 * longer || (suggestion->best.text && cost >= suggestion->cost)) return;
    suggestion->best = known;
    suggestion->cost = cost;
}

void language_consider_all(language_suggestion *suggestion, const char *const *names)
{
    for (; *names; names++) language_consider(suggestion, language_word_of(*names));
}

base_str language_hint(const language_suggestion *suggestion, const char *otherwise)
{
    if (!suggestion->best.text) return base_strf("%s", otherwise);
    return base_strf("; did you mean '%.*s'?", (int)suggestion->best.length, suggestion->best.text);
}

language_advice language_choices(language_word typed, const char *const *names)
{
    language_suggestion suggestion = {typed};
    language_consider_all(&suggestion, names);
    language_advice advice;
    snprintf(advice.text, sizeof advice.text, "%s", language_hint(&suggestion, "; expected ").text);
    for (int i = 0; !suggestion.best.text && names[i]; i++) {
        const size_t used = strlen(advice.text);
        const char *joint = names[i + 1] ? ", " : " or ";
        snprintf(advice.text + used, sizeof advice.text - used, "%s%s", i ? joint : "", names[i]);
    }
    return advice;
}

bool language_words_equal(language_word a, language_word b)
{
    return a.length == b.length && memcmp(a.text, b.text, a.length) == 0;
}
