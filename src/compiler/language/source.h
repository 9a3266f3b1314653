/* The text of a model or of an option, and messages that point into it. */
#ifndef LANGUAGE_SOURCE_H
#define LANGUAGE_SOURCE_H

#include "base/input.h"
#include "base/text.h"

enum { LANGUAGE_MAX_BYTES = 1 << 20 };

/* A byte offset into the source. */
typedef uint32_t language_offset;

typedef struct {
    const char *name;
    char *text; /* without a BOM, and with \n for every line end; NULL for an option */
    size_t length;
    gridstep_error *err;
    /* The text comes from a snapshot, which must always open, so likely mistakes are not
     * rejected. */
    bool is_stored;
} language_source;

/* The caller frees source->text, even after a failure. */
bool language_load(base_input *in, language_source *source, gridstep_error *err);

/* Sets the source's error to "FILE:LINE:COLUMN: cause", the line and a caret; for an option, to
 * "NAME: cause". The arguments may include the current message. */
void language_report(const language_source *source, language_offset place, const char *format, ...)
    BASE_PRINTF(3, 4);

#define language_fail(...) (language_report(__VA_ARGS__), base_false())

static inline bool language_continues_character(char c)
{
    return ((unsigned char)c & 0xC0) == 0x80;
}

/* A piece of a string, with no zero byte after it. */
typedef struct {
    const char *text;
    size_t length;
} language_word;

language_word language_word_of(const char *text);
language_word language_trim(language_word word);
bool language_word_is(language_word word, const char *text);
bool language_words_equal(language_word a, language_word b);
base_str language_printable(language_word word);

/* The word's index in a NULL-terminated list, or -1. */
int language_find(language_word word, const char *const *names);

/* language_find, ignoring case. The list is in lower case. */
int language_find_keyword(language_word word, const char *const *names);

/* Finds the known name nearest to a misspelt word. Start it as {word}. */
typedef struct {
    language_word typed, best;
    size_t cost;
} language_suggestion;

void language_consider(language_suggestion *suggestion, language_word known);
void language_consider_all(language_suggestion *suggestion, const char *const *names);

/* "; did you mean 'x'?", or `otherwise` if nothing was near. */
base_str language_hint(const language_suggestion *suggestion, const char *otherwise);

/* "; did you mean 'x'?" for the nearest of a NULL-terminated list, or the whole list if none is
 * near. */
typedef struct {
    char text[256];
} language_advice;

language_advice language_choices(language_word typed, const char *const *names);

#endif
